"""A preview overlaps the request that saves its upload, which discards it."""

import json
import shutil
from itertools import count
from pathlib import Path

import pytest

from tests.support.site import words

PANEL = "id,band\na,Gold\nb,Tin\nc,Iron\n"
RESPONSES = "model,item,score\nm,a,1\nm,b,2\n"
LOG = json.dumps(
    {"version": 2, "status": "success", "eval": {"task": "t", "model": "m"}}
    | {"samples": [{"id": 1, "input": "Score it.", "output": {"completion": "Score: 3"}}]}
)


@pytest.mark.parametrize(
    ("page", "content", "more"),
    [("/data/new", PANEL, {"kind": "profiles"}), ("/imports/new", RESPONSES, {}), ("/imports/new", LOG, {})],
    ids=["set", "responses", "log"],
)
def test_whenever_the_file_goes_the_page_says_so(client, monkeypatch, page, content, more):
    accesses, goes_at = 0, None

    def counted(access):
        def call(path, *args, **kwargs):
            nonlocal accesses
            if path.name == "content" and (accesses := accesses + 1) == goes_at:
                shutil.rmtree(path.parent)
            return access(path, *args, **kwargs)

        return call

    for name in ("stat", "open"):
        monkeypatch.setattr(Path, name, counted(getattr(Path, name)))
    for turn in count(1):
        goes_at = None
        sent = client.post(page, files={"file": ("ours", content)}, data=more, follow_redirects=False)
        accesses, goes_at = 0, turn
        shown = client.get(sent.headers["location"])
        if accesses < turn:
            break
        assert "does not exist; check its name" in words(shown.text)
    assert turn > 3
