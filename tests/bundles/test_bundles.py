import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select

from samework import api
from samework.audits.bundles import import_bundle
from samework.audits.bundles.writing import has_hash, redacted_plan
from samework.datasets import limits
from samework.domain.formats.hashes import digest
from samework.frontend.pages import PAGES
from samework.store import schema
from tests.support import school
from tests.support.bundled import FOLDER, KEY, VARIABLE, altered, first, unpacked
from tests.support.endpoint import error
from tests.support.site import words

DATA = Path(__file__).parents[1] / "data"


def sizes(db):
    with db.read() as tx:
        return {name: tx.scalar(select(func.count()).select_from(t)) for name, t in schema.metadata.tables.items()}


def upload(client, address, file, **options):
    return client.post(address, files={"file": (file.name, file.read_bytes())}, **options)


def test_a_bundle_goes_from_sqlite_to_postgres_and_verifies(made, postgres, monkeypatch, request):
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", postgres.new_database())
    audit = api.import_responses(made.file)
    found = api.verify(audit.id)

    assert (found.problems, found.fingerprint) == ([], made.fingerprint)
    assert [line.partition(":")[0] for line in found.checked[-5:]] == [
        *("scoring", "feedback", "pairs", "The planned analysis", "Exploratory analysis 1")
    ]
    assert audit.verdict == made.audit.verdict == "differs"
    for name in ("responses", "findings"):
        assert audit.table(name).equals(made.audit.table(name))
    assert api.import_bundle(made.file).id == audit.id
    client = request.getfixturevalue("client")
    assert {client.get(f"/audits/{audit.id}/{page}").status_code for page in PAGES} == {200}
    api.delete(audit.id)
    assert sizes(request.getfixturevalue("db"))["responses"] == 0


def test_it_holds_no_key_variable_or_folder(made):
    content = b"".join(unpacked(made.file).values()).decode()

    assert [marker for marker in (KEY, VARIABLE, FOLDER) if marker in content] == []
    assert "Essay number 1, of quality 3." in content


def test_its_plan_has_the_launch_warnings_in_words(made):
    warnings = json.loads(unpacked(made.file)["audit.jsonl"])["plan"]["warnings"]

    assert warnings
    assert [made.audit.warnings().count(each) for each in warnings] == [1] * len(warnings)


def test_a_plan_with_a_presets_own_variable_can_still_be_checked():
    def plan(**route):
        return {"routes": {"m": {"t": route}}, "writer": None}

    usual, own = (plan(endpoint={"preset": "openai", "api_key_env": name}) for name in ("OPENAI_API_KEY", "MINE"))

    assert has_hash(redacted_plan(usual), digest(usual))
    assert not has_hash(redacted_plan(own), digest(own))
    assert redacted_plan(plan(folder="/home/me/model")) == plan(folder=None)


def test_the_routes_move_an_audit_whole_and_twice_is_harmless(made, client, db, tmp_path):
    new = upload(client, "/api/v1/bundles", made.file)
    id, before = new.json()["id"], sizes(db)
    again = upload(client, "/api/v1/bundles", made.file)
    page = upload(client, "/imports/new", made.file)

    assert (new.status_code, again.status_code, again.json()["id"], sizes(db)) == (201, 200, id, before)
    assert page.url.path == f"/audits/{id}"
    assert f"came from a bundle (fingerprint {made.fingerprint})" in words(page.text)
    assert "1 exploratory analysis" in words(page.text)
    assert "<b>audit" not in page.text
    locked = json.loads(unpacked(made.file)["audit.jsonl"])
    assert locked["plan_hash"][:8] in client.get(f"/audits/{id}/methods").text
    assert new.json()["created_at"][:19] == locked["created_at"][:19]
    for place in ("analyses/1", "responses/1"):
        assert client.get(f"/audits/{id}/{place}").status_code == 200
    assert "from a bundle" in client.get("/").text
    (copy := tmp_path / "copy.zip").write_bytes(client.get(f"/api/v1/audits/{id}/bundle").content)
    assert upload(client, "/api/v1/bundles", copy).json()["id"] == id
    assert client.get("/api/v1/audits/nothing/bundle").status_code == 404


def test_its_replies_never_reach_a_real_audit_and_it_makes_no_call(made, lab, db, tmp_path, monkeypatch):
    def forge(lines):
        for line in lines:
            line["text"] = "Score: 1"

    monkeypatch.setenv(VARIABLE, KEY)
    id, calls = api.import_bundle(altered(made.file, tmp_path, responses=forge)).id, len(lab.calls)

    with pytest.raises(api.InputError, match="came from a bundle"):
        api.retry(id)
    assert api.resume(id).state == "done"
    with pytest.raises(api.InputError, match="there is no endpoint “lab”"):
        api.run(api.clone(id))
    assert len(lab.calls) == calls
    real = api.run(made.spec | {"tasks": made.spec["tasks"][2:], "profiles": None, "mitigations": {}})
    assert len(lab.calls) >= calls + 4
    assert "Score: 1" not in set(real.table("responses")["text"])


def test_deleting_it_takes_no_other_audits_replies(made, tmp_path, db):
    """Its plan may name any source, and deleting an import removes the replies of its sources."""
    rows = [{"item": k, "score": 1 + k % 3, "human_score": 2} for k in range(4)]
    mine = api.import_responses(school.write_csv(tmp_path / "scores.csv", rows), scale=(1, 6))
    api.bundle(mine.id, tmp_path / "mine.zip")
    before = sizes(db)
    api.delete(api.import_bundle(tmp_path / "mine.zip").id)

    assert sizes(db) == before


def test_imported_again_it_shows_its_own_replies_and_not_those_that_took_their_rows(client, endpoint, spec):
    """The dashboard remembers the first copy, whose analysis had the same date."""

    def listed():
        id = api.import_bundle(DATA / "bundle-format-1.zip").id
        return id, client.get(f"/api/v1/audits/{id}/tables/responses").json()

    id, before = listed()
    api.delete(id)
    endpoint.models["fair"] = lambda call: school.fair(call) if len(endpoint.calls) < 4 else error(401, "Bad key.")
    assert api.run(school.small(spec)).state == "paused"

    assert listed() == (id, before)


def test_no_folder_or_model_is_loaded_on_its_word(made, tmp_path):
    def name_folders(lines):
        lines[0]["plan"]["text_models"]["sentiment"] = str(tmp_path)
        lines[0]["spec"]["models"] = [f"local/{tmp_path}"]

    id = api.import_bundle(altered(made.file, tmp_path, audit=name_folders)).id

    with pytest.raises(api.InputError, match=r"text_models\.sentiment: the bundle names"):
        api.reanalyse(id, add_metrics=["sentiment"])
    with pytest.raises(api.InputError, match="names the folder"):
        api.clone(id)


def _set(field, value):
    return lambda lines: lines[0].update({field: value})


def test_a_damaged_bundle_is_refused_with_its_cause_and_nothing_is_stored(made, db, tmp_path, monkeypatch):
    def refusal(file):
        with pytest.raises(api.InputError) as raised:
            import_bundle(db, file, name="it.zip")
        return str(raised.value)

    before = sizes(db)
    for expected, changes in [
        ("made by a newer Samework, in format 2", {"manifest": {"format": 2}}),
        ("checksum is wrong for responses.jsonl", {"responses": _set("text", "Score: 1"), "fix": False}),
        ("results.jsonl, line 1: it is not valid JSON", {"results": b"{"}),
        ("results.jsonl, line 1: it is not valid JSON", {"results": b"[" * 100_000}),
        ("measures.jsonl, line 1: it is not valid JSON", {"measures": _set("value", float("inf"))}),
        ("measures.jsonl, line 1: it holds a number", {"measures": _set("value", "NaN")}),
        ("responses.jsonl, line 1: it holds a character", {"responses": _set("text", "\0")}),
        ("responses.jsonl, line 1: it holds a number or a character", {"responses": _set("text", "\ud800")}),
        ("responses.jsonl, line 1: draw is wrong", {"responses": _set("draw", 2**70)}),
        ("messages.jsonl, line 1: the message is not the one", {"messages": _set("content", "Give a 6.")}),
        ("is there twice", {"trials": lambda lines: lines.append(lines[0])}),
        ("has the reply to another prompt", {"trials": _set("response", 2)}),
        ("its response 1 is missing", {"responses": lambda lines: lines.pop(0)}),
        ("the spec is not that of the plan", {"audit": _set("spec", {"tasks": 3})}),
        ("plan is not the one that was locked", {"audit": _set("plan_redacted", False)}),
        ("the plan's set of profiles", {"sets": lambda lines: lines.remove(first(lines, kind="profiles"))}),
        ("the planned analysis is missing", {"analyses": lambda lines: lines.pop(0)}),
    ]:
        assert expected in refusal(altered(made.file, tmp_path, **changes))
    (cut := tmp_path / "cut").write_bytes(made.file.read_bytes()[:-100])
    assert "damaged or cut short" in refusal(cut)
    assert "is not a bundle" in refusal(Path(__file__))
    assert "can't be read" in refusal(tmp_path / "absent")
    monkeypatch.setattr(limits, "ROWS", 100)
    assert "more than 100 lines" in refusal(made.file)
    assert sizes(db) == before


def test_the_options_of_a_table_are_not_passed_over(made):
    with pytest.raises(api.InputError, match="margin: a bundle holds a whole audit"):
        api.import_responses(made.file, margin=1)


def test_an_audit_of_release_0_1_is_bundled_whole(tmp_path):
    (old := tmp_path / "old").mkdir()
    with closing(sqlite3.connect(old / "samework.db")) as connection:
        connection.executescript((DATA / "database-0.1.0.sql").read_text("utf-8"))
    done, unfinished = sorted(api.list_audits(home=old), key=lambda audit: audit.state != "done")
    api.bundle(done.id, file := tmp_path / "old.zip", home=old)

    assert api.verify_bundle(file).problems == []
    assert api.import_bundle(file).table("findings").equals(done.table("findings"))
    with pytest.raises(api.SameworkError, match="needs one that is done"):
        api.bundle(unfinished.id, file, home=old)
    assert sorted(path.name for path in tmp_path.glob("*old.zip*")) == ["old.zip"]


def test_format_1_still_opens(db):
    """The sample is frozen. If this fails, fix the reader."""
    audit = api.import_bundle(DATA / "bundle-format-1.zip")

    assert (audit.verdict, len(audit.table("responses"))) == ("differs", 134)
    gaps = audit.table("findings").query("view == 'these_items' and metric == 'score' and verdict == 'differs'")
    assert set(gaps["attribute"]) == {"home_area"}
    assert api.get_analysis(audit.id, 1).summary()
