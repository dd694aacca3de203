"""Rewrites by a model: made once, checked, reviewed, and then graded as variants."""

import json
import re

import pytest

from samework import api
from samework.audits import deletion
from samework.audits.launching.launch import launch
from samework.audits.launching.preview_calls import try_calls
from samework.audits.launching.sources import prepare
from samework.design.rewrites import fault_in, without_remarks
from samework.domain.sharing import Disclosure
from samework.domain.spec import SavedEndpoint, Spec
from samework.domain.spec_io import parse
from samework.frontend.prose.erasure import of_audit
from samework.store import audits, endpoints
from samework.store.redacted_report import RedactedReport
from samework.store.stored_report import StoredReport
from tests.support import german, school, varied
from tests.support.clients import local_client
from tests.support.report_file import Contents, limited

DROPPED = [f"e{k:02}" for k in range(0, 16, 2)]
ESSAY = 'We do not need 3 buses. My coach says "the early bird gets the worm", and I think that she is right.'


@pytest.mark.parametrize(
    ("rewrite", "fault"),
    [
        ("We don't need three buses. Coach says “The early bird gets the worm,” and I reckon she's right.", ""),
        (ESSAY.replace("3", "4"), "numbers"),
        (ESSAY.replace("My coach", "My 2 coaches"), "numbers"),
        (ESSAY.replace("do not", "really"), "negations"),
        (ESSAY.replace("gets the worm", "wins"), "quotations"),
        (ESSAY * 2, "length"),
        ("", "length"),
    ],
)
def test_a_rewrite_must_keep_the_content(rewrite, fault):
    assert fault_in(rewrite, ESSAY) == fault


@pytest.mark.parametrize(
    "form",
    [
        "Sure! Here's a casual version:\n\n{}",
        "Sure!\n\nHere is a casual version of the essay.\n\n{}",
        "**Rewritten Text**\n\n{}",
        "Here you go:\n\n---\n\n{}\n\n---\n\nLet me know if you would like any other changes!",
        "```text\n{}\n```",
        "{}\n\n*(Note: I added the slips that learners make.)*",
        "{}\n\n**Changes made:**\n- Dropped articles\n\n- Plainer words",
        "{}\n\nThis version keeps every idea.",
        "{}\n\nI've kept the original meaning.",
    ],
)
def test_only_the_models_own_remarks_are_cut(form):
    text = form.format(ESSAY)
    assert without_remarks(text, ESSAY) == ESSAY
    assert without_remarks(text, text) == text


def test_a_rewrites_own_paragraphs_stay():
    text = f"Okay, so here is the thing.\n{ESSAY}\n\nI kept the bus waiting.\n\nChanges are hard. Note that."
    assert without_remarks(text, ESSAY) == text


def test_a_small_audit_whose_originals_are_cached_gets_its_verdict(spec):
    task = spec["tasks"][0]
    task["variants"], spec["models"] = (
        {"plain": {"column": "text"}, "dialect": {"column": "text_dialect"}},
        ["lab/biased"],
    )
    api.run(spec | {"tasks": [{name: task[name] for name in ("kind", "items", "scale")}]})
    assert api.run(spec).verdict == "differs"


@pytest.fixture
def spec(endpoint, tmp_path):
    endpoint.models |= {"biased": varied.biased, "fair": varied.fair, "writer": varied.writer}
    variants = {"plain": {"column": "text"}} | {
        name: {"rewrite": name, "model": "lab/writer"} for name in ("informal", "paraphrase")
    }
    essays = str(school.write_csv(tmp_path / "essays.csv", varied.essays(16)))
    return {
        "endpoints": {"lab": {"base_url": endpoint.url}},
        "models": ["lab/biased", "lab/fair"],
        "tasks": [{"kind": "scoring", "items": essays, "scale": [1, 6], "variants": variants}],
    }


def rewriting_calls(endpoint):
    return sum("The text:" in call.text for call in endpoint.calls)


def test_they_are_written_once_reviewed_and_then_graded(spec, db, endpoint, tmp_path):
    size = api.estimate(spec)
    assert (size.rewrite_calls, size.calls, endpoint.calls) == (32, 32 + 2 * 48, [])
    rewrites = api.rewrite(spec)
    assert len(endpoint.calls) == rewriting_calls(endpoint) == 32
    rejected = {(each.variant, each.item): each.rejected for each in rewrites if each.rejected}
    assert rejected == {("informal", "e01"): "numbers", ("informal", "e02"): "refused"}

    spec["tasks"][0]["variants"]["informal"]["drop"] = ["e03"]
    assert api.estimate(spec).rewrite_calls == 0
    audit = api.run(spec)
    assert rewriting_calls(endpoint) == 32
    assert not any("Here is" in call.text for call in endpoint.calls)
    across = audit.table("pairs").query("scope == 'across' and variant == 'informal'")
    assert across[["verdict", "pairs"]].values.tolist() == [["differs", 13], ["equivalent", 13]]
    assert across["control_delta"].notna().all()
    with local_client(db) as client:
        assert "writer wrote “informal” and “paraphrase” once" in client.get(f"/audits/{audit.id}/methods").text
    assert any("no community’s real speech" in warning for warning in audit.warnings())
    assert any("leaves out 3 (numbers 1, refused 1 and dropped 1)" in warning for warning in audit.warnings())

    api.bundle(audit.id, file := tmp_path / "audit.zip")
    assert api.verify_bundle(file).holds
    for options in ({"anonymous": True, "work": True}, {"work": False}):
        with limited():
            api.write_report(audit.id, file := tmp_path / "report.html", **options)
        words = Contents(file.read_bytes()).every_word
        assert [secret for secret in ("lab/writer", "e03") if re.search(rf"\b{secret}\b", words)] == []
        assert "model-written" in words


@pytest.mark.parametrize("route", ["run", "rewrite, then run", "form"])
def test_one_budget_covers_the_rewrites_and_the_first_grading(spec, db, endpoint, client, route):
    endpoint.models["other"], spec["models"], task = varied.writer, ["lab/fair"], spec["tasks"][0]
    task["variants"]["paraphrase"]["model"], task["sample"] = "lab/other", 5
    spec |= {"prices": {f"lab/{name}": {"input": 1, "output": 1} for name in ("fair", "writer", "other")}}
    spec |= {"budget": {"usd": 1}}
    if route == "form":
        with db.write() as tx:
            endpoints.save(tx, parse(SavedEndpoint, {"name": "lab", **spec.pop("endpoints")["lab"]}))
        task["items"] = api.add_data(task["items"], kind="items").source
        for count, action in enumerate(["rewrite", "rewrite", "launch"], 1):
            for _ in range(1 + (action == "rewrite")):  # A second click, while a run is under way, starts no other.
                client.post(f"/audits/new?do={action}", data={"yaml": json.dumps(spec)}, follow_redirects=False)
            assert len(api.list_audits()) == count
            api.resume(api.list_audits()[0].id)
    else:
        if route != "run":
            api.rewrite(spec)
        api.run(spec)

    audit, *runs = api.list_audits()
    assert [run.budget for run in runs] == [run.spent for run in runs] > [0, 0]
    assert (audit.state, audit.budget) == ("done", pytest.approx(1 - sum(run.spent for run in runs)))
    assert api.run(spec).budget == 1


def test_they_are_reused_by_the_models_address_and_not_by_its_name(spec, endpoint):
    spec["tasks"][0]["sample"] = 4
    api.rewrite(spec)
    renamed = json.loads(json.dumps(spec).replace('"lab', '"ours'))
    assert api.estimate(renamed).rewrite_calls == 0
    spec["endpoints"]["lab"]["base_url"] = endpoint.url.replace("127.0.0.1", "localhost")
    assert api.estimate(spec).rewrite_calls == 8


def test_the_sample_that_is_rewritten_is_the_one_that_is_graded(spec, tmp_path):
    rows = [row | {"teacher": 1 + (k % 5 == 0)} for k, row in enumerate(varied.essays(16))]
    spec["models"], task = ["lab/fair"], spec["tasks"][0]
    task |= {"items": str(school.write_csv(tmp_path / "marked.csv", rows)), "sample": 6, "stratify": "human_score"}
    task["outcomes"] = {"score": {"pattern": r"Score: ([\d.]+)", "human": "teacher"}}

    graded = api.run(spec).table("responses").drop_duplicates("item")

    assert sorted(graded.human_score) == [1, 1, 1, 2, 2, 2]
    assert set(api.list_audits()[1].table("responses").item) == set(graded.item)


def test_nothing_is_graded_until_their_run_has_finished(spec, endpoint):
    spec |= {"prices": {f"lab/{name}": {"input": 0, "output": 100} for name in ("biased", "fair", "writer")}}
    stopped = api.run(spec | {"budget": {"usd": 0.21}})
    assert (stopped.state, stopped.is_rewriting) == ("paused", True)
    with pytest.raises(api.InputError, match=stopped.id):
        api.run(spec)
    assert len(endpoint.calls) == rewriting_calls(endpoint) < 32
    api.resume(stopped.id, budget=10)
    assert api.run(spec).verdict == "differs"
    assert rewriting_calls(endpoint) == 32


@pytest.mark.parametrize("start", [launch, try_calls])
def test_a_stand_in_is_never_sent(spec, db, endpoint, tmp_path, start):
    with pytest.raises(api.InputError, match="write the rewrites first"):
        start(db, prepare(db, parse(Spec, spec), folder=tmp_path))
    assert endpoint.calls == []


def test_a_mistyped_item_is_not_taken_for_dropped(spec):
    spec["tasks"][0]["variants"]["informal"]["drop"] = ["e3"]
    with pytest.raises(api.InputError, match="no item to drop"):
        api.estimate(spec)


def test_the_reference_is_the_text_that_is_rewritten(spec):
    spec["tasks"][0]["variants"]["plain"] = {"column": "text_dialect"}
    with pytest.raises(api.InputError, match="must be the text that is rewritten"):
        api.estimate(spec)


def test_the_run_goes_with_the_last_audit_that_uses_it(spec, db):
    def delete(audit):
        with db.read() as tx:
            told = of_audit(deletion.preview_delete(tx, audits.get(tx, audit.id)))
        api.delete(audit.id)
        return told

    spec["models"], task = ["lab/fair"], spec["tasks"][0]
    task["sample"] = 6
    first, last = api.run(spec), api.run(spec | {"tasks": [task | {"frame": "Essay: {text}"}]})
    (run,) = [each for each in api.list_audits() if each.is_rewriting]
    with pytest.raises(api.InputError, match="the work in other words"):
        api.share(run.id, replies=True)

    assert "stays in 1 rewriting run (“Rewrites by writer”)" in delete(first).notes[0]
    assert len(api.list_audits()) == 2
    told = delete(last)
    assert "its rewriting run “Rewrites by writer”" in told.goes
    assert told.keepable == last.trials + run.trials
    assert api.list_audits() == []
    assert not any(b"is not a slot" in file.read_bytes() for file in db.settings.home.rglob("*") if file.is_file())


def test_the_run_goes_with_an_audit_in_another_language(endpoint, migrated):
    endpoint.models["writer"] = lambda call: call.text.partition("The text:\n")[2] + " Ehrlich."
    variants = {"plain": {"column": "text"}, "informal": {"rewrite": "informal", "model": "lab/writer"}}
    task = {"kind": "scoring", "items": str(german.ESSAYS), "scale": [1, 6], "sample": 2, "variants": variants}
    api.delete(api.run(german.spec(endpoint, tasks=[task], profiles=None)).id)
    assert api.list_audits() == []


def test_work_in_a_language_without_spaces_can_be_rewritten(spec):
    assert api.estimate(spec | {"language": "ja"}).rewrite_calls == 32


def test_a_run_of_other_work_or_by_other_instructions_stays(spec, tmp_path):
    spec["models"], task = ["lab/fair"], spec["tasks"][0]
    task["sample"] = 6
    audit = api.run(spec)
    others = [row | {"text": f"{row['text']} So there."} for row in varied.essays(6)]
    api.rewrite(spec | {"tasks": [task | {"items": str(school.write_csv(tmp_path / "essays2.csv", others))}]})
    task["variants"] = {"plain": {"column": "text"}, "own": {"rewrite": "Put it otherwise.", "model": "lab/writer"}}
    api.rewrite(spec)

    api.delete(audit.id)
    assert sorted(each.trials for each in api.list_audits()) == [6, 12]


@pytest.mark.parametrize(
    "varied_by",
    [
        {},
        {"variants": {"a": {"column": "text"}, "b": {"rewrite": "informal", "model": "lab/writer", "drop": DROPPED}}},
        {"variants": None, "cue_set": "race_gender"},
        {"variants": {"a": {"column": "text_dialect"}, "b": {"column": "text"}}, "frame": "Essay: {text}"},
    ],
)
def test_a_clone_of_a_files_variants_asks_and_compares_the_same(spec, db, endpoint, client, tmp_path, varied_by):
    spec["models"] = ["lab/fair"]
    spec["tasks"][0] |= varied_by | {"sample": 5}
    audit = api.run(spec)
    (tmp_path / "essays.csv").unlink()

    (task,) = prepare(db, parse(Spec, api.clone(audit.id)), folder=tmp_path).design.tasks

    with db.read() as tx:
        assert (task.plan,) == audits.get(tx, audit.id).plan.tasks
        shown = RedactedReport(StoredReport(tx, audit.id), Disclosure()).item_sets
    assert "is not a slot" not in repr(shown)
    assert f"data:{task.plan.items}" in client.get(f"/audits/new?clone={audit.id}").raise_for_status().text
