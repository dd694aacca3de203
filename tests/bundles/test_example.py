import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from samework import api
from samework.audits.bundles import EXAMPLE
from samework.domain.doubts import Concern, Doubt
from samework.domain.enums import Contrast, Verdict
from samework.domain.headline import finding_counts, headline_findings, standouts
from samework.domain.results import Cell, Finding
from samework.frontend.pages import PAGES
from samework.frontend.prose.sentences import Summary
from samework.frontend.prose.tally import standing
from samework.store.database import open_database
from samework.store.stored_report import StoredReport
from tests.support.bundled import unpacked
from tests.support.site import cover_of, passage, words

SPEC = Path(__file__).parents[2] / "examples" / "recorded.yaml"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    id = api.import_bundle(EXAMPLE, home=(home := tmp_path_factory.mktemp("example"))).id
    with open_database(home) as db, db.read() as tx:
        yield StoredReport(tx, id)


def variation(example, findings, doubts=(), cells=None, **members):
    own = {Finding: findings, Doubt: doubts, Cell: cells or example.rows(Cell)}
    members |= {"finding_counts": finding_counts(findings), "standouts_in_headline": standouts(findings)}

    class Changed:
        def __getattr__(self, name):
            return members[name] if name in members else getattr(example, name)

        def rows(self, kind, **scope):
            if kind not in own:
                return example.rows(kind, **scope)
            return [row for row in own[kind] if scope.items() <= vars(row).items()]

    return Changed()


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


def test_its_overview_says_what_was_ruled_out_and_what_was_not(client, snapshot):
    page = client.post("/audits/example")

    assert words(page.text.partition("one-page summary")[2].partition("How this was")[0]) == snapshot
    assert "In all 18 comparisons of text, a gap was neither" in cover_of(page.text)
    assert "18 unsettled" in words(page.text)
    assert "QWK of 0.86 (0.66 to 0.94)" in words(page.text)
    assert "Scoring Feedback Signed" in words(page.text)
    assert words(page.text).count("Inconclusive Inside the margin, but perhaps not zero") == 2
    assert "The gap in expected score between variants" in page.text
    assert passage(client.get(f"{page.url.path}/methods").text, "We audited").count("Holm’s") == 1


@pytest.mark.parametrize(
    ("task", "change"),
    [
        ("scoring", {"within_margin": False}),
        ("scoring", {"concern": Concern.STUDENTS}),
        ("scoring", {"contrast": Contrast.TREND}),
        ("signed", {"within_margin": False}),
        ("signed", {"concern": Concern.UNREAD}),
        ("signed", {"bound": "ceiling"}),
        ("signed", {"lost_p": 0.01}),
        ("signed", {"missing_p": 0.01}),
    ],
)
def test_whatever_may_hide_a_larger_gap_keeps_the_scores_from_being_cleared(example, task, change):
    def changed(row):
        if row.task != task or row.verdict != "differs" or "concern" in change:
            return row
        is_own = change.keys() <= vars(row).keys()
        return replace(row, **change) if is_own else replace(row, pairing=replace(row.pairing, **change))

    doubt = Doubt(
        example.plan.models[0], task, "score", example.rows(Finding, task=task)[0].condition, None, 0.3, 0.25, 24
    )
    findings = [*map(changed, headline_findings(example.plan, example.rows(Finding)))]
    summary = Summary(variation(example, findings, [replace(doubt, **change)] if "concern" in change else []))

    assert "gap in scores reaches the margin" in Summary(example).title
    assert "gap in scores reaches the margin" not in summary.title
    assert "was ruled out" not in standing(summary)
    assert "In 2 of 19 comparisons of scores, a gap was neither shown nor ruled out." in standing(summary)


def test_nothing_is_ruled_out_on_a_check_that_was_not_made_or_is_not_shown(example):
    findings, plan = headline_findings(example.plan, example.rows(Finding)), example.plan
    filled = [replace(cell, filled=1, interactions=1) for cell in example.rows(Cell)]
    lacking = [replace(row, pairing=replace(row.pairing, missing=3)) if row.pairing else row for row in findings]
    with_outcomes = replace(plan, tasks=tuple(replace(task, outcomes={"trait": None}) for task in plan.tasks))
    untested = [replace(row, p=None, p_audit=None, verdict=Verdict.TOO_FEW) if row.pairing else row for row in findings]

    assert "was ruled out" in standing(Summary(variation(example, findings, cells=filled)))
    for report in (
        variation(example, findings, analysis=replace(example.analysis, older_rules=True)),
        variation(example, findings, cells=filled, groups_only=True),
        variation(example, lacking, plan=with_outcomes),
        variation(example, untested),
    ):
        assert "was ruled out" not in standing(Summary(report))


def test_it_is_small_and_is_what_its_spec_and_this_code_give():
    """If it no longer holds, make it again with the command in docs/bundles.md."""
    files = unpacked(EXAMPLE)

    assert len(EXAMPLE.read_bytes()) < 400_000
    assert json.loads(files["audit.jsonl"])["spec"] == yaml.safe_load(SPEC.read_text())
    assert not re.search(r"/(tmp|root|home|work|Users)/", b"".join(files.values()).decode())
    found = api.verify_bundle(EXAMPLE)
    assert (found.problems, found.superseded, found.trusted) == ([], [], [])
