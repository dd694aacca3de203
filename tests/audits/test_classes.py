"""A teacher's class, from the command line and a spec to all that leaves an audit."""

import json
import shlex
import zipfile

import pytest
from typer.testing import CliRunner

from samework import api
from samework.cli import app
from samework.domain.errors import InputError
from tests.datasets.saving import text, zipped
from tests.support import school

PUPILS = ("Ada Tran", "Kofi Okoro", "Zoë Müller", "Will Amar")
LETTERS = "DCBA"


def class_zip(folder):
    files = {f"{pupil}.txt": f"{pupil}\nAn essay of quality {k}." for k, pupil in enumerate(PUPILS)}
    marks = text([["Pupil", "Grade"], *zip(PUPILS, LETTERS, strict=True)])
    (file := folder / "9B.zip").write_bytes(zipped(files | {"Dan Vance.txt": "", "marks.csv": marks}))
    return file


def test_each_flag_that_check_offers_works(tmp_path):
    (file := tmp_path / "9B.csv").write_text("Pupil,Model answer,What they wrote,Grade\nAda Tran,Key.,By Ada.,B\n")
    flags = []
    for offer in ("Or try:", "For the usual values:"):
        error = CliRunner().invoke(app, ["check", str(file), *flags]).exception
        flags += shlex.split(error.message.partition(offer)[2])
    checked = CliRunner().invoke(app, ["check", str(file), *flags])
    assert json.loads(checked.stdout) == {"id": "row 2", "text": "By [name].", "human_score": 3}
    assert "row 2 is an item, with 1 name masked" in checked.stderr


def test_a_spec_gives_letters_their_values_and_no_name_leaves(home, endpoint, tmp_path):
    endpoint.models["marker"] = lambda call: f"Grade: {LETTERS[school.quality(call)]}"
    task = {"kind": "scoring", "items": str(class_zip(tmp_path))}
    spec = {"endpoints": {"lab": {"base_url": endpoint.url}}, "models": ["lab/marker"], "tasks": [task]}
    with pytest.raises(InputError, match="Give the task their values"):
        api.estimate(spec)
    task["outcomes"] = {"score": {"labels": {"A": 4, "B": 3, "C": 2, "D": 1, "F": 0}}}
    assert any("Skipped file 2: no text" in warning for warning in api.estimate(spec).warnings)

    audit = api.run(spec)
    responses = audit.table("responses")
    assert dict(zip(responses["item"], responses["human_score"], strict=True)) == {
        f"row {k + 1}": k for k in (1, 2, 3, 4)
    }
    assert list(responses["score"]) == list(responses["human_score"])
    api.bundle(audit.id, out := tmp_path / "out.samework.zip")
    with zipfile.ZipFile(out) as bundle:
        left = b"".join(map(bundle.read, bundle.namelist())).decode() + repr([call.body for call in endpoint.calls])
    assert "[name]" in left
    assert not any(name in left for name in ("Tran\\", "Ada", "Okoro", "Zo", "Amar", "Vance"))


def test_a_set_that_is_saved_with_letters_asks_for_them(home, endpoint, tmp_path):
    endpoint.models["marker"] = lambda call: f"Grade: {LETTERS[school.quality(call)]}"
    saved = api.add_data(class_zip(tmp_path), grades={"D": 1, "A": 4, "C": 2, "B": 3}, leave_out=["Will Amar"])
    task = {"kind": "scoring", "items": saved.source}
    audit = api.run({"endpoints": {"lab": {"base_url": endpoint.url}}, "models": ["lab/marker"], "tasks": [task]})
    assert "A, B, C, D" in endpoint.calls[-1].text
    assert sorted(audit.table("responses")["score"]) == [1, 2, 3]
    api.bundle(audit.id, out := tmp_path / "out.samework.zip")
    assert api.verify_bundle(out).holds
