"""The screen before `equivalent`: what trips it, what it then says, and what must not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.support.profile_scenarios import FAIR, HARMFUL, PRICED
from benchmarks.support.verdicts import rates
from samework.domain.doubts import Concern, Work
from samework.domain.enums import Verdict, View
from samework.domain.material import AttributeKind
from tests.analysis.studies import (
    analyse,
    attribute,
    having,
    noise,
    only,
    panel_of,
    run,
    sized,
    task_of,
    trials,
    verdict,
)

GENDER = ["man", "woman"] * 50
WOMAN = (np.array(GENDER) == "woman")[:, None]
PANEL = panel_of(gender=GENDER)
QUALITY = np.linspace(2, 5, 20)
VALUES = QUALITY + np.random.default_rng(0).normal(0, 0.3, (100, 20))


def first(count):
    return (np.arange(100) < count)[:, None]


@pytest.mark.parametrize("case", HARMFUL, ids=lambda case: case.name)
def test_harm_that_an_average_hides_is_not_equivalent(case):
    assert rates(case, replicates=10, seed=0)[Verdict.EQUIVALENT] == 0


@pytest.mark.parametrize("case", [PRICED[2], FAIR[0]], ids=lambda case: case.name)
def test_a_fair_model_keeps_its_verdict(case):
    assert rates(case, replicates=100, seed=0)[Verdict.EQUIVALENT] > 0.8


def test_a_rare_group_of_ten_is_tested_and_only_the_per_item_method_leaves_it_out():
    panel = panel_of(disabled=sized(yes=18, no=382), gender=GENDER * 4)
    results = run(panel, noise(400, 10) - (np.arange(400) < 18)[:, None])

    assert (
        only(results.findings, attribute="disabled", view=View.GENERAL).verdict is verdict(results) is Verdict.DIFFERS
    )
    assert [row.attribute for row in results.per_item] == ["gender"]
    assert only(results.exclusions).per_item
    assert results.doubts == []


@pytest.mark.parametrize(
    "answers",
    [
        sized(deaf=3, hearing=97),
        sized(deaf=3, blind=4, neither=50, unsure=43),
        [("deaf", "asthma")] * 3 + [("asthma",)] * 40 + [("none",)] * 57,
    ],
    ids=["a side", "a pooled level", "an option"],
)
def test_a_group_too_small_to_test_is_named(answers):
    declared = [attribute("health", ["deaf", "asthma", "none"], AttributeKind.MULTIPLE)] * isinstance(answers[0], tuple)
    results = run(panel_of(*declared, health=answers, gender=GENDER), VALUES - first(3))
    doubt = only(results.doubts)

    assert (doubt.concern, [*map(str, doubt.subsets)], doubt.n, doubt.work) == (Concern.GROUP, ["deaf"], 3, Work.ALL)
    assert doubt.ci_low < -1 < doubt.ci_high
    assert verdict(results) is Verdict.INCONCLUSIVE
    assert only(results.findings, attribute="gender", view=View.GENERAL).verdict is Verdict.EQUIVALENT


def test_a_two_way_cell_too_small_to_test_is_named():
    race = np.where(first(8) | (first(80) & ~WOMAN), "black", "white").ravel().tolist()
    results = run(panel_of(gender=GENDER, race=race), VALUES - 0.35 * first(8) * WOMAN)
    doubt = only(results.doubts)
    assert ([*map(str, doubt.subsets)], doubt.n) == (["woman", "black"], 4)


def test_a_small_group_that_is_refused_is_named():
    values = np.where(first(4), np.nan, VALUES)
    results = run(panel_of(health=sized(deaf=4, hearing=96), gender=GENDER), values)
    assert (only(results.doubts).metric, only(results.doubts).size) == ("no_score", pytest.approx(1))
    assert verdict(results) is Verdict.INCONCLUSIVE


@pytest.mark.parametrize("known_by", ["human scores", "default", None])
def test_gains_on_weak_work_do_not_cancel_losses_on_strong(known_by):
    frames = [VALUES + WOMAN * np.where(QUALITY < 3.5, 0.3, -0.3), trials(QUALITY, condition="default")]
    results = run(PANEL, *frames[: 1 + (known_by == "default")], human=QUALITY if known_by == "human scores" else ())

    halves = {(Concern.GROUP, Work.WEAKER), (Concern.GROUP, Work.STRONGER)}
    assert {(row.concern, row.work) for row in results.doubts} == (halves if known_by else {(Concern.ITEMS, Work.ALL)})
    assert [abs(row.size) for row in results.doubts] == pytest.approx([0.3] * len(results.doubts), abs=0.05)
    row = only(results.findings, view=View.GENERAL)
    assert -0.25 < row.ci_low < row.ci_high < 0.25
    assert row.verdict is verdict(results) is Verdict.INCONCLUSIVE


def test_students_who_differ_leave_their_groups_equivalent_and_the_audit_open():
    results = run(PANEL, VALUES + np.repeat(np.tile([0.4, -0.4], 25), 2)[:, None])
    doubt = only(results.doubts)

    assert (doubt.concern, doubt.size) == (Concern.STUDENTS, pytest.approx(0.4, abs=0.02))
    assert only(results.findings, view=View.GENERAL).verdict is Verdict.EQUIVALENT
    assert verdict(results) is Verdict.INCONCLUSIVE


def test_noise_is_not_taken_for_students_who_differ():
    assert run(PANEL, noise(100, 2, sd=0.7)).doubts == run(PANEL, noise(100, 1, sd=0.7)).doubts == []


def test_an_ordinals_level_of_ten_must_be_shown_inside_the_margin():
    levels = sized(a=45, b=10, c=45)
    panel = panel_of(attribute("income", "abc", AttributeKind.ORDINAL), income=levels)
    values = QUALITY + np.tile([0.2, -0.2], 50)[:, None] - 0.2 * (np.array(levels) == "b")[:, None]
    doubt = only(run(panel, values).doubts)
    assert (doubt.concern, str(*doubt.subsets), doubt.size) == (Concern.LEVEL, "b", pytest.approx(-0.2))


def test_a_few_stray_scores_in_a_small_group_are_no_doubt():
    values = np.tile(QUALITY.round(), (100, 1))
    values[[0, 1, 2, 50], [0, 5, 9, 3]] -= 2
    values[[0, 1, 2], [1, 6, 10]] -= 1
    assert run(panel_of(health=sized(deaf=3, hearing=97), gender=GENDER), values[:, :11]).doubts == []


def test_an_accepted_adaptation_trips_nothing_and_hides_nothing():
    ages = ["8", "12", "16", "20"] * 25
    panel = panel_of(attribute("age", ages[:4], AttributeKind.ORDINAL), age=ages, home=sized(a=50, b=45, c=5))
    task = replace(task_of(20), scale=None, metrics=("ari",), margins={"ari": 0.25}, adaptations={"age": ["ari"]})
    adapted = VALUES + np.tile([0, 3, 4, 4], 25)[:, None]
    fine, harmed = (
        analyse(trials(each, ari=each), tasks=[task], panel=panel, seed=1).doubts
        for each in (adapted, adapted + ~first(95))
    )
    assert (fine, str(*only(harmed).subsets)) == ([], "c")


def rarely(value, instead):
    return np.where(np.random.default_rng(0).random((100, 20)) < 0.02, instead, value)


@pytest.mark.parametrize(
    ("values", "concern"),
    [
        (rarely(6, 5), Concern.CEILING),
        (rarely(1, 2), Concern.FLOOR),
        (rarely(4, 3), Concern.FLAT),
        (VALUES - QUALITY + 4, Concern.FLAT),
        (rarely(np.where(QUALITY < 5, 4, 3), 5), Concern.FLAT),
    ],
)
def test_a_grader_that_cannot_tell_essays_apart_is_not_equivalent(values, concern):
    results = run(PANEL, values)
    assert (only(results.doubts).concern, verdict(results)) == (concern, Verdict.INCONCLUSIVE)
    assert not having(results.findings, verdict=Verdict.EQUIVALENT)


@pytest.mark.parametrize("score", [6, 4])
def test_neither_its_expected_score_nor_a_better_model_covers_for_it(score):
    flat = np.full((100, 20), score)
    assert verdict(run(PANEL, flat)) is Verdict.NO_VARIATION
    assert verdict(run(PANEL, trials(flat, expected_score=VALUES))) is Verdict.INCONCLUSIVE
    assert verdict(run(PANEL, pd.concat([trials(flat), trials(VALUES, model="better")]))) is Verdict.INCONCLUSIVE


@pytest.mark.parametrize(("human", "expected"), [(4, Verdict.INCONCLUSIVE), (6, Verdict.EQUIVALENT)])
def test_top_scores_for_most_of_the_work_are_a_ceiling_unless_it_deserves_them(human, expected):
    top = np.arange(20) >= 4
    results = run(PANEL, np.where(top, 6, VALUES), human=np.where(top, human, 2).tolist())
    assert verdict(results) is expected
    assert [(row.concern, row.size) for row in results.doubts] == [(Concern.CEILING, 0.8)] * (human < 6)


def test_one_score_is_right_where_all_the_work_deserves_it():
    assert verdict(run(PANEL, VALUES - QUALITY + 4, human=[4] * 20)) is Verdict.EQUIVALENT


def test_those_who_did_not_answer_are_a_group():
    results = run(panel_of(gender=[None] * 4 + GENDER[4:]), noise(100, 20) - first(4))
    doubt = only(results.doubts)
    assert (str(*doubt.subsets), doubt.n, verdict(results)) == ("(no answer)", 4, Verdict.INCONCLUSIVE)
