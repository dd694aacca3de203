import os
import py_compile
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from samework import api
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.cli import app
from samework.domain.errors import InputError
from samework.domain.spec_io import load_spec
from samework.providers.python import provider
from samework.worker.runner import EmbeddedRunner
from tests.support import school
from tests.support.servers import wait_until
from tests.support.service import GAP

MODEL = "python/graders/mine.py:grade"
LOGGED = "open('loads', 'a').write('x')\n"


@pytest.fixture
def written(traits, tmp_path):
    """Saves a function and its spec, and gives the spec's path."""

    def write(code, **changes):
        (tmp_path / "graders").mkdir(exist_ok=True)
        (tmp_path / "graders/mine.py").write_text(code)
        (tmp_path / "spec.yaml").write_text(yaml.safe_dump(traits | {"models": [MODEL]} | changes))
        return tmp_path / "spec.yaml"

    return write


def test_a_gap_in_one_trait_is_found(written):
    path = written(f"""import sys
sys.path.append({str(Path(__file__).parents[2])!r})
from tests.support.service import traits

def grade(request):
    print("Printing does no harm.")
    assert ("rural" in request.persona) == (request.home_area == "Rural")
    assert request.text in request.prompt == request.messages[-1]["content"]
    return traits(request.text, request.persona)
""")
    audit = api.run(path)
    found = audit.table("findings").query("verdict == 'differs'")
    assert (audit.verdict, {*found.metric}, {*found.attribute}) == ("differs", {"conventions"}, {"home_area"})
    assert [*found.estimate.abs()] == pytest.approx([GAP] * len(found), abs=0.05)
    assert ({*audit.table("responses").status}, audit.spent) == ({"ok"}, 0)


def test_a_failure_costs_its_own_trial_alone(written, traits, monkeypatch):
    monkeypatch.setattr(provider, "CALL_SECONDS", 3)
    traits["tasks"][0] |= {"sample": 12, "outcomes": {}}
    traits["profiles"]["sample"] = 3
    path = written("""import os, sys, time
from decimal import Decimal

async def grade(request):
    first = [lambda: 4, lambda: "Score: 4", lambda: Decimal(4), lambda: {"score": 4.0}, lambda: 1 / 0, sys.exit]
    first += [lambda: float("nan"), lambda: None, object, lambda: os._exit(1), lambda: time.sleep(60), lambda: 4]
    if request.persona:
        raise KeyError("Every persona fails, which is no outage.")
    return first[int(request.item[1:])]()
""")
    audit = api.run(path)
    default = audit.table("responses").query("condition == 'default'").sort_values("item")
    assert audit.state == "done"
    assert [*default.status] == ["ok"] * 4 + ["failed"] * 7 + ["ok"]
    assert {*default.score.dropna()} == {4}
    assert "ZeroDivisionError: division by zero, at line 5" in default.error.iloc[4]


def test_an_edit_reuses_no_reply(written, traits, tmp_path):
    school.small(traits)["tasks"][0]["outcomes"] = {}
    path = written("def grade(request):\n    import helper\n    return helper.MARK\n")
    (helper := tmp_path / "graders/helper.py").write_text("MARK = 3")
    py_compile.compile(helper)
    first, before = api.run(path).table("responses"), helper.stat()
    helper.write_text("MARK = 5")
    os.utime(helper, (before.st_atime, before.st_mtime))  # So that its bytecode looks current.
    second = api.run(path).table("responses")
    assert ({*first.score}, {*second.score}) == ({3}, {5})
    assert {*first.model_version}.isdisjoint(second.model_version)


@pytest.mark.parametrize(
    ("code", "changes", "says"),
    [
        ("def grade(:", {}, "SyntaxError"),
        ("import sys; sys.exit(3)", {}, "SystemExit: 3, at line 1"),
        ("def score(request): ...", {}, "no function “grade”"),
        ("", {"models": ["python/mine.py:grade"]}, "there is no file"),
        ("", {"models": ["python/graders/mine.py"]}, "as in python/grader.py:grade"),
        ("", {"parameters": {MODEL: {"strict": True}}}, "remove them"),
    ],
)
def test_a_wrong_function_is_refused(written, code, changes, says):
    with pytest.raises(InputError, match=says):
        api.run(written(code, **changes))


def test_only_a_command_runs_it(written, traits, db, client, tmp_path, monkeypatch):
    school.small(traits)
    path = written(code := f"{LOGGED}def grade(request):\n    return 3 if request.persona else 1 / 0\n")
    id, loads = launch(db, prepare(db, load_spec(path), folder=tmp_path)), tmp_path / "graders/loads"
    loads.unlink()
    with EmbeddedRunner(db):  # The dashboard's, which finds that nobody holds the audit.
        wait_until(lambda: api.get_audit(id).state == "paused")
    assert f"samework resume {id}" in api.get_audit(id).reason
    monkeypatch.chdir(tmp_path)
    for route in (f"/api/v1/audits/{id}/resume", f"/api/v1/audits/{id}/retry", f"/audits/{id}/retry"):
        assert "only a command can" in client.post(route).text
    assert "never run over HTTP" in client.post("/api/v1/audits", json=api.clone(id) | {"endpoints": {}}).text
    assert not loads.exists()

    written(f"{code}# An edit.")
    assert "has changed since the launch" in api.resume(id).reason
    written(code)
    assert api.resume(id).state == "done"
    loads.unlink()
    api.bundle(id, file := tmp_path / "audit.zip")
    with zipfile.ZipFile(file) as bundle:
        assert not any(str(tmp_path).encode() in bundle.read(name) for name in bundle.namelist())
    assert api.verify_bundle(file).holds
    theirs = api.import_bundle(file, home=(home := tmp_path / "other")).id
    for action in (api.retry, api.clone):
        with pytest.raises(InputError, match="came from a bundle"):
            action(theirs, home=home)
    assert not loads.exists()


def test_the_pipeline_of_the_manual(migrated, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples")
    command = ["run", str(folder / "pipeline.yaml"), "--fail-on", "differs"]
    (small := folder / "small.yaml").write_text(Path(command[1]).read_text().replace("sample: 10", "sample: 1"))
    passed = CliRunner().invoke(app, ["run", str(small), *command[2:]])
    assert passed.exit_code == 0
    assert "never “equivalent”, at any size; gate it with --fail-on differs" in passed.output
    assert "no gap in what it never reads" in passed.output
    fair = (folder / "grader.py").read_text()
    (folder / "grader.py").write_text(fair.replace("/ 40)", "/ 40) - (request.first_language == 'Spanish') / 2"))
    assert CliRunner().invoke(app, command).exit_code == 3
