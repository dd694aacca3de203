"""Interactions, and the one error rate that they share with scores and text."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests

from benchmarks.support import profile_scenarios
from samework.analysis.crossed import interactions
from samework.analysis.pipeline import judge_study
from samework.domain.enums import Verdict, View
from samework.domain.headline import holds_across_audit
from samework.domain.material import AttributeKind
from samework.domain.results import Family
from tests.analysis.studies import (
    analyse,
    attribute,
    having,
    noise,
    only,
    p_in_tail,
    panel_of,
    run,
    sized,
    task_of,
    trials,
    verdict,
)

GENDER, RACE = ["man", "woman"] * 30, sized(black=30, white=30)
PANEL = panel_of(gender=GENDER, race=RACE)
CROSSED = np.array([(gender == "woman") == (race == "black") for gender, race in zip(GENDER, RACE, strict=True)])[
    :, None
]


def test_harm_that_cancels_in_both_attributes_differs():
    results = run(PANEL, noise(60, 12) - 0.4 * CROSSED)
    row = only(results.interactions)

    assert not any(map(holds_across_audit, results.findings))
    assert (verdict(results), only(results.cells).verdict, results.doubts) == (Verdict.DIFFERS, Verdict.DIFFERS, [])
    assert row.ci_low < 0.8 < row.ci_high
    assert [(str(each.first), str(each.second), each.n) for each in row.means] == [
        ("woman", "white", 15),
        ("man", "white", 15),
        ("woman", "black", 15),
        ("man", "black", 15),
    ]
    assert row.estimate == pytest.approx(np.dot([1, -1, -1, 1], [each.mean for each in row.means]))


@pytest.mark.parametrize("view", [View.THESE_ITEMS, View.ADJUSTED])
def test_it_is_the_regression_with_the_attributes_held_fixed(view):
    rng = np.random.default_rng(3)
    answers = {name: rng.choice(list(levels), 150) for name, levels in {"a": "xy", "b": "pqr", "c": "uv"}.items()}
    values = noise(150, 1) + (answers["b"] == "r")[:, None] + 0.5 * (answers["c"] == "v")[:, None]
    rows = run(panel_of(**{name: own.tolist() for name, own in answers.items()}), values, view=view).interactions
    row = next(row for row in rows if [str(row.means[0].first), str(row.means[0].second)] == ["y", "q"])

    frame = pd.DataFrame(answers).assign(y=values[:, 0], both=1.0 * ((answers["a"] == "y") & (answers["b"] == "q")))
    fit = smf.ols("y ~ both + a + b" + " + c" * (view is View.ADJUSTED), frame).fit()
    assert (row.estimate, row.se) == pytest.approx((fit.params["both"], max(fit.bse["both"], fit.HC2_se["both"])))


def test_gaps_that_only_add_up_are_no_interaction():
    """Among those who are not "a", women are mostly "b" and men "c", so the four raw means do cross."""
    race = sized(a=20, b=35, c=5) + sized(a=20, b=5, c=35)
    values = noise(120, 12, sd=0.1) + (np.array(race) == "b")[:, None]
    results = run(panel_of(gender=sized(woman=60, man=60), race=race), values)

    assert results.interactions
    assert not any(map(holds_across_audit, results.interactions))


@pytest.mark.parametrize(("black_women", "tested"), [(9, 0), (10, 1)])
def test_each_of_its_four_cells_needs_ten_profiles(black_women, tested):
    gender = sized(woman=black_women, man=30 - black_women) + sized(woman=15, man=15)
    results = run(panel_of(gender=gender, race=RACE), noise(60, 12))
    assert only(results.cells).interactions == len(results.interactions) == tested


def test_ordinals_options_pools_and_blanks_are_split_by_their_own_levels():
    rng = np.random.default_rng(0)
    panel = panel_of(
        attribute("age", ["9", "10", "11", "12"], AttributeKind.ORDINAL),
        attribute("owns", ["phone", "laptop"], AttributeKind.MULTIPLE),
        age=["9", "10", "11", "12", None] * 40,
        owns=[[("phone",), ("laptop",), ("phone", "laptop")][k] for k in rng.integers(3, size=200)],
        language=rng.permutation(sized(english=160, a=8, b=8, c=8, d=8, e=8)).tolist(),
    )
    values = noise(200, 12)
    means = [mean for row in run(panel, values).interactions for mean in row.means]

    assert {str(subset) for mean in means for subset in (mean.first, mean.second)} == {
        *("9; 10", "11; 12", "phone", "not phone", "laptop", "not laptop", "english", "a; b; c; d; e")
    }
    for mean in means:
        who = [profile in mean.first and profile in mean.second for profile in panel.profiles]
        assert (mean.n, mean.mean) == pytest.approx((sum(who), values[who].mean()))


def test_hundreds_of_them_cost_the_groups_a_fifth_and_the_kept_are_the_strongest(monkeypatch):
    study = profile_scenarios.audit(np.random.default_rng(0), attributes=12, items=12)
    results = judge_study(study)
    monkeypatch.setattr(interactions, "MOST_STORED", 10_000)
    every = judge_study(replace(study)).interactions

    of_groups = having(results.findings, view=View.GENERAL)
    assert results.families == [Family(False, False, len(of_groups), 0.8), Family(False, True, len(every), 0.2)]
    assert len(every) > 200 > len(results.interactions)
    assert min(row.p for row in results.interactions) == pytest.approx(min(row.p for row in every))
    assert [row.p_audit for row in every] == pytest.approx([min(p_in_tail(row) * len(every) / 0.2, 1) for row in every])


def written(values, **more):
    task = replace(task_of(12), name="feedback", scale=None, margin=0.2, metrics=("ari",), **more)
    return task, trials(values, task="feedback", ari=values)


def test_scores_and_text_share_one_error_rate():
    values = noise(60, 12) + 0.06 * (np.array(GENDER) == "woman")[:, None]
    feedback, replies = written(values)
    results = analyse(pd.concat([trials(values), replies]), tasks=[task_of(12), feedback], panel=PANEL, seed=1)

    assert [family.share for family in results.families] == [0.4, 0.1, 0.4, 0.1]
    for metric in ("score", "ari"):
        rows = having(results.findings, metric=metric, view=View.GENERAL)
        holm = multipletests([*map(p_in_tail, rows)], method="holm")[1]
        assert [row.p_audit for row in rows] == pytest.approx(np.minimum(holm / 0.4, 1))
        assert min(holm) < 0.4


@pytest.mark.parametrize(("accepted", "expected"), [(["race"], "differs"), (["race", "gender"], "inconclusive")])
def test_an_adaptation_may_not_depend_on_another_attribute(accepted, expected):
    task, replies = written(noise(60, 12) - CROSSED, adaptations=dict.fromkeys(accepted, ("ari",)))
    assert verdict(analyse(replies, tasks=[task], panel=PANEL, seed=1)) == expected


def test_a_version_that_follows_a_two_way_cell_is_no_interaction():
    frame = trials(noise(60, 12) - 0.4 * CROSSED, made=1.0, version=np.where(CROSSED, "old", "new"))
    results = run(PANEL, frame)
    assert (verdict(results), results.interactions, len(results.confounded)) == (Verdict.INCONCLUSIVE, [], 1)
