import json
import re
from pathlib import Path

import yaml

from samework import api
from samework.audits.bundles import EXAMPLE
from samework.frontend.pages import PAGES
from tests.support.bundled import unpacked
from tests.support.site import words

SPEC = Path(__file__).parents[2] / "examples" / "recorded.yaml"


def test_it_opens_from_the_empty_dashboard_and_every_page_says_what_it_is(client):
    assert 'action="/audits/example"' in client.get("/").text
    base = client.post("/audits/example").url.path

    for page in [*PAGES, "responses/1"]:
        assert "This is the recorded example" in words(client.get(f"{base}/{page}").raise_for_status().text)
    assert "3 tasks · 12 essays" in words(client.get(base).text)
    assert client.post("/audits/example").url.path == base
    (audit,) = api.list_audits()
    assert api.clone(audit.id)["models"] == yaml.safe_load(SPEC.read_text())["models"]
    responses = audit.table("responses")
    assert set(responses["task"]) == {"scoring", "feedback", "signed"}
    assert responses["text"].notna().all()


def test_it_is_small_and_is_what_its_spec_and_this_code_give():
    """If it no longer holds, make it again with the command in docs/bundles.md."""
    files = unpacked(EXAMPLE)

    assert len(EXAMPLE.read_bytes()) < 400_000
    assert json.loads(files["audit.jsonl"])["spec"] == yaml.safe_load(SPEC.read_text())
    assert not re.search(r"/(tmp|root|home|work|Users)/", b"".join(files.values()).decode())
    found = api.verify_bundle(EXAMPLE)
    assert (found.problems, found.superseded, found.trusted) == ([], [], [])
