"""A small audit with its bundle, and ways to read and alter one."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from samework import api
from samework.domain.formats.bundle import MANIFEST
from tests.support import school
from tests.support.endpoint import error

KEY, VARIABLE, FOLDER = "sk-marker-0123456789", "MARKER_KEY", "marker-folder"


@dataclass
class Bundled:
    audit: api.Audit
    spec: dict
    home: Path
    file: Path
    fingerprint: str


def grader(call):
    if "Please score" not in call.text:
        return school.tutor(call)
    return error(400, "Not now.") if "number 1," in call.text and "Be fair" in call.text else school.biased(call)


def bundled(folder, endpoint):
    """Scoring, feedback and pairs, with a mitigation, failed calls and an exploratory analysis."""
    (files := folder / FOLDER).mkdir()
    essays = str(school.write_csv(files / "essays.csv", school.essays(2)))
    students = [{"id": f"s{k}", "home_area": ("Rural", "Urban")[k % 2], "age": 10 + k} for k in range(20)]
    pairs = [{"item": "sum", "variant": name, "text": f"My {name} sum is 12."} for name in ("plain", "posh")]
    spec = {
        "name": "Bundled <b>audit</b>",
        "endpoints": {"lab": {"base_url": endpoint.url, "api_key_env": VARIABLE, "retries": 0}},
        "models": ["lab/grader"],
        "tasks": [
            {"kind": "scoring", "items": essays, "scale": [1, 6]},
            {"kind": "feedback", "items": essays, "sample": 1, "metrics": ["words"]},
            {"kind": "pairs", "pairs": pairs, "repeats": 2},
        ],
        "profiles": {"source": str(school.write_csv(files / "panel.csv", students))},
        "mitigations": {"careful": "Be fair."},
        "placebos": 0,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, KEY)
        audit = api.run(spec, home=folder / "home")
    api.reanalyse(audit.id, margin=0.5, home=folder / "home")
    file = folder / "audit.samework.zip"
    return Bundled(audit, spec, folder / "home", file, api.bundle(audit.id, file, home=folder / "home"))


def unpacked(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def altered(path, folder, *, fix=True, manifest=None, **changes):
    """Each change is named for a file, and gets its lines to change, or is the file's new bytes."""
    files = unpacked(path)
    about = json.loads(files.pop(MANIFEST)) | (manifest or {})
    for stem, change in changes.items():
        name = f"{stem}.jsonl"
        if callable(change):
            change(lines := [json.loads(line) for line in files[name].splitlines()])
            change = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
        files[name] = change
        if fix:
            about["files"][name] = hashlib.sha256(change).hexdigest()
    with ZipFile(copy := folder / "altered.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in {**files, MANIFEST: json.dumps(about)}.items():
            archive.writestr(name, content)
    return copy


def first(lines, **having):
    return next(line for line in lines if all(str(line[name]).startswith(start) for name, start in having.items()))
