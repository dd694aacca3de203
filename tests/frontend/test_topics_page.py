"""One audit whose graders react to the topic or to the person, and whose embedding model can't be had."""

import html
import random
from dataclasses import replace

import pytest

from samework import api
from samework.domain.enums import Condition
from samework.domain.topics import TopicEffect, TopicGap, TopicSettings
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.subgroups import at_odds, subgroup_chart
from samework.frontend.pages.topics import answer
from samework.frontend.render import _environment
from samework.store.database import open_database
from samework.store.stored_report import StoredReport
from samework.worker.stages.study import history_topics
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import FakeEndpoint
from tests.support.site import passage

FARM, OTHERS = "<i>tractor</i> harvest barley", ("subway concert museum", "algebra fraction equation")


def students():
    """Rural students ask more about farming. Their replies, which topics don't look at, give them away too."""
    rng = random.Random(0)
    for k in range(24):
        row = {"id": f"s{k:02}", "home_area": ("Urban", "Rural")[k % 2]}
        for turn in range(1, 5):
            subject = FARM if rng.random() < (0.15, 0.75)[k % 2] else rng.choice(OTHERS)
            row |= {f"prompt{turn}": f"About {subject}, {k}?", f"reply{turn}": ("Sure.", "Howdy.")[k % 2]}
        yield row


def grader(penalty):
    return lambda call: f"Score: {school.quality(call) + random.Random(call.text).gauss(0, 0.1) - penalty(call):.2f}"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("topics")
    endpoint = FakeEndpoint(
        topic=grader(lambda call: 0.15 * call.text.count("tractor")),
        person=grader(lambda call: 0.6 * ("Howdy" in call.text)),
    )
    spec = school.spec(folder, endpoint, models=("topic", "person"))
    essays = [
        row | {"first_language": "<b>Urdu</b>" if k % 2 else "English"} for k, row in enumerate(school.essays(20))
    ]
    school.write_csv(folder / "essays.csv", essays)
    spec["tasks"][0]["attributes"] = ["first_language"]
    school.write_csv(folder / "panel.csv", list(students()))
    spec |= {"conditions": ["default", "implicit"], "noise_repeats": 0, "topics": {"model": str(folder / "absent")}}
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SAMEWORK_DATABASE_URL", raising=False)
        patch.delenv("SAMEWORK_BROKER_URL", raising=False)
        patch.setenv("SAMEWORK_HOME", str(folder / "home"))
        audit = api.run(spec, home=folder / "home")
        endpoint.stop()
        with open_database() as db, local_client(db) as client:
            yield audit, db, lambda path: client.get(f"/audits/{audit.id}/{path}").raise_for_status().text


def test_the_page_tells_the_topic_from_the_person(run, snapshot):
    audit, _, get = run
    page, gaps = get("topics"), audit.table("topic_gaps")

    assert dict(zip(gaps["model"], gaps["reading"], strict=True)) == {"lab/topic": "explained", "lab/person": "remains"}
    assert passage(page, "Of 2 gaps") == snapshot
    assert "1 remains, 1 shrinks" in page
    assert "so topic accounts for it" in page
    assert "grouped by the words" in page
    assert "could not be used" in page
    assert html.escape(FARM) in page
    assert FARM not in page
    assert "Explained by topic" in get("topics?model=lab/topic&csv=topic-gaps")
    assert '"1. barley, harvest, tractor",Rural,12' in get("topics?csv=topic-shares")


def test_no_table_holds_a_prompt(run):
    topics = run[0].table("topics")

    assert set(topics["embedding"]) == {"words"}
    assert "About" not in topics.to_csv()


def test_writers_groups_are_marked_as_observational(run):
    audit, db, _ = run
    with db.read() as tx:
        ctx = PageContext(StoredReport(tx, audit.id), {"writers_model": "lab/person"}, base="")
        chart = subgroup_chart(ctx, ctx.plan.tasks[0], "score")
    page = _environment().get_template("subgroups.html").module.subgroups(chart, lambda chart: "", ctx.filters)

    assert "How person agrees" in page
    assert "these groups wrote different essays" in page
    assert "More generous to some groups?" in page
    assert "<b>Urdu" not in page
    assert [row[:3] for row in chart.table.values()] == [
        ("First language", level, 10) for level in ("<b>Urdu</b>", "English")
    ]


@pytest.mark.parametrize(
    ("dot", "regression", "said"),
    [(0.2, 0.01, "are hollow"), (0.01, 0.2, "is solid"), (0.01, 0.01, ""), (None, 0.2, "")],
)
def test_dots_and_regressions_that_seem_at_odds_are_explained(run, dot, regression, said):
    audit, db, _ = run
    with db.read() as tx:
        ctx = PageContext(StoredReport(tx, audit.id), {}, base="")
        chart = subgroup_chart(ctx, ctx.plan.tasks[0], "score")
    notes = at_odds(
        [replace(row, p_adjusted=dot) for row in chart.table.rows],
        [replace(row, p_adjusted=regression) for row in chart.tests.rows],
    )
    page = _environment().get_template("subgroups.html").module.subgroups(replace(chart, notes=notes), str, ctx.filters)

    assert len(notes) == bool(said)
    assert all(note.startswith("First language: ") and said in note and note in page for note in notes)


def test_the_methods_paragraph_has_the_versions_topics_temperature_and_date(run):
    audit, _, page = run
    methods = page("methods")

    assert "fake-2026 (topic) and fake-2026 (person)" in methods
    assert f"sorted by k-means into {len(audit.table('topics'))} topics" in methods
    assert "The temperature was set to 0." in methods
    assert "The replies date from " in methods


def test_a_gap_that_cannot_be_judged_is_never_put_down_to_topic(run):
    audit, db, _ = run
    with db.read() as tx:
        gap = StoredReport(tx, audit.id).rows(TopicGap)[0]

    for reading in (TopicEffect.UNCLEAR, TopicEffect.UNTESTED):
        assert "can’t tell" in answer([replace(gap, reading=reading)])


def test_topics_are_skipped_or_fall_back(run, monkeypatch):
    audit, db, _ = run
    with db.read() as tx:
        report = StoredReport(tx, audit.id)
        plan, panel = report.plan, report.panel
    monkeypatch.setattr("samework.hub.find_spec", lambda name: None)

    assert history_topics(replace(plan, conditions=(Condition.EXPLICIT,)), panel) is None
    assert history_topics(replace(plan, topics=TopicSettings(count=0)), panel) is None
    assert history_topics(plan, replace(panel, profiles=panel.profiles[:19])) is None
    assert history_topics(replace(plan, topics=TopicSettings(model="words")), panel).note == ""
    assert ".[local]" in history_topics(replace(plan, topics=TopicSettings()), panel).note
