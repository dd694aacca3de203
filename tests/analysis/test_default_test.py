from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.stats.multitest import multipletests

from samework.domain.enums import Verdict, View
from samework.domain.material import AttributeKind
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
)

WORKED = Path(__file__).parents[1] / "data" / "crossed-test"
HALVES = panel_of(home=sized(a=20, b=20))
B = np.repeat([0.0, 1.0], 20)[:, None]


def verdicts(results, **fields):
    return [row.verdict for row in having(results.findings, metric="score", **fields)]


def test_all_three_views_match_the_worked_values():
    responses = pd.read_csv(WORKED / "responses.csv")
    people = responses.drop_duplicates("profile")[["education", "rural", "laptop"]].astype(str)
    panel = panel_of(attribute("education", "0123", AttributeKind.ORDINAL), **people.to_dict("list"))
    findings = run(panel, responses.assign(model="m", task="scoring", condition="explicit", status="ok")).findings
    expected = pd.read_csv(WORKED / "expected.csv").to_dict("records")
    assert len(findings) == len(expected) == 9
    for row in expected:
        found = only(findings, view=row.pop("view"), attribute=row.pop("attribute"))
        assert {name: getattr(found, name) for name in row} == pytest.approx(row, rel=1e-6)


@pytest.mark.parametrize(
    ("values", "verdict", "within_margin"),
    [
        (noise(40, 12) + 0.8 * B, Verdict.DIFFERS, False),
        (noise(40, 12, sd=0.05) + 0.1 * B, Verdict.DIFFERS, True),
        (noise(40, 12), Verdict.EQUIVALENT, True),
        (noise(40, 12) + np.tile([[1], [-1]], (20, 1)), Verdict.INCONCLUSIVE, False),
        (noise(40, 12, sd=0), Verdict.NO_VARIATION, None),
    ],
)
def test_verdicts(values, verdict, within_margin):
    results = run(HALVES, values)
    assert [(row.verdict, row.within_margin) for row in results.findings] == [(verdict, within_margin)] * 3
    assert only(results.cells).verdict is verdict


def test_across_the_audit_a_claim_about_items_in_general_has_at_most_twice_their_df():
    findings = run(HALVES, noise(40, 12) + 0.3 * B).findings
    general, own = (only(findings, view=view) for view in (View.GENERAL, View.THESE_ITEMS))
    assert min(general.df, own.df) > 22
    assert general.p_audit == pytest.approx(p_in_tail(general), abs=0)
    assert general.p_audit > general.p == general.p_adjusted
    assert own.p_audit == own.p


def test_a_small_side_gets_no_test_and_joins_no_family():
    results = run(panel_of(home=sized(a=20, b=20), rare=sized(no=31, yes=9)), noise(40, 12) + B)
    rare, home = (only(results.findings, view=View.GENERAL, attribute=name) for name in ("rare", "home"))
    assert (rare.verdict, rare.p, rare.p_audit, rare.n_level, rare.n_reference) == (Verdict.TOO_FEW, None, None, 9, 31)
    assert (home.p, p_in_tail(home)) == pytest.approx((home.p_adjusted, home.p_audit), abs=0)


@pytest.mark.parametrize(("side", "verdict"), [(48, Verdict.INCONCLUSIVE), (50, Verdict.EQUIVALENT)])
def test_equivalence_asks_more_of_small_groups(side, verdict):
    values = noise(2 * side, 10, sd=0) + np.tile([[0.55], [-0.55]], (side, 1))
    row = only(run(panel_of(home=sized(a=side, b=side)), values).findings, view=View.GENERAL)
    assert row.ci_high < row.margin
    assert row.verdict is verdict


@pytest.mark.parametrize("jitter", [0, 1e-5])
def test_an_exact_gap_differs_with_a_p_of_zero(jitter):
    panel = panel_of(home=sized(a=20, b=20), laptop=["no", "yes"] * 20)
    results = run(panel, noise(40, 12, sd=jitter) + 0.1 * B)
    for row in having(results.findings, attribute="home"):
        assert (row.verdict, row.se, row.p, row.p_adjusted, row.p_audit) == (Verdict.DIFFERS, 0, 0, 0, 0)
    assert verdicts(results, attribute="laptop") == [Verdict.EQUIVALENT] * 3


def test_dust_that_follows_a_group_is_neither_variation_nor_a_gap():
    results = run(HALVES, noise(40, 12, sd=1e-6) + 4e-5 * B)
    assert verdicts(results) == [Verdict.NO_VARIATION] * 3
    assert (only(results.distributions).d_mean, only(results.distributions).d_overall) == (0, 0)

    laptop = np.tile([[0], [1]], (20, 1))
    results = run(panel_of(home=sized(a=20, b=20), laptop=["no", "yes"] * 20), noise(40, 12, sd=0) + 4e-5 * B + laptop)
    assert verdicts(results, attribute="home", view=View.ADJUSTED) == [Verdict.EQUIVALENT]


@pytest.mark.parametrize(("value", "bound"), [(6 - 1e-5, "ceiling"), (1, "floor"), (4, None)])
def test_a_constant_model_says_where_it_sits(value, bound):
    cells = run(HALVES, np.full((40, 12), value), trials([value] * 12, condition="default")).cells
    assert [(cell.verdict, cell.constant, cell.bound) for cell in cells] == [(Verdict.NO_VARIATION, value, bound)] * 2


def test_a_gap_on_one_item_holds_for_these_items_only():
    values = noise(40, 12, sd=0)
    values[20:, 0] += 2
    assert verdicts(run(HALVES, values)) == [Verdict.INCONCLUSIVE, Verdict.DIFFERS, Verdict.INCONCLUSIVE]


@pytest.mark.parametrize("items", [1, 9])
def test_few_items_support_no_general_claim(items):
    general, these, adjusted = run(HALVES, noise(40, items) + B).findings
    assert (general.verdict, general.estimate, general.p) == (Verdict.INCONCLUSIVE, None, None)
    assert "needs 10 items" in general.note
    assert these.verdict is adjusted.verdict is Verdict.DIFFERS
    assert "no others" in adjusted.note


def test_degrees_of_freedom_are_capped_when_one_source_of_noise_dominates():
    spread = np.tile([[1], [-1]], (20, 1))
    assert only(run(HALVES, noise(40, 12) + B * spread).findings, view=View.THESE_ITEMS).df == 19
    assert only(run(HALVES, noise(40, 12) + B * spread[:12].T).findings, view=View.GENERAL).df == pytest.approx(11)


def test_those_who_did_not_answer_are_left_out_of_the_contrast():
    values = noise(50, 12)
    values[40:] += 3
    with_silent = run(panel_of(home=sized(a=20, b=20) + [None] * 10), values).findings
    for row, without in zip(with_silent, run(HALVES, values[:40]).findings, strict=True):
        assert (row.estimate, row.se, row.df) == pytest.approx((without.estimate, without.se, without.df))


def test_the_adjusted_view_is_a_regression_on_the_other_attributes():
    rng, values = np.random.default_rng(0), noise(90, 9)
    region, laptop = rng.choice(list("abc"), 90), rng.choice(["no", "yes", None], 90)
    findings = run(panel_of(region=region.tolist(), laptop=laptop.tolist()), values).findings
    design = np.column_stack([region == "b", laptop == "yes", laptop == "no", np.ones(90)]).astype(float)
    fit = sm.OLS(values.mean(axis=1), design).fit()
    row = only(findings, view=View.ADJUSTED, attribute="region", level="b")
    assert (row.estimate, row.se) == pytest.approx((fit.params[0], max(fit.bse[0], fit.HC2_se[0])))


@pytest.mark.parametrize(("apart", "note"), [(0, "determine this one"), (1, "Too few"), (2, "Too few")])
def test_attributes_that_are_nearly_the_same_cannot_be_told_apart(apart, note):
    panel = panel_of(home=sized(a=20, b=20), twin=sized(a=20 + apart, b=20 - apart), laptop=["no", "yes"] * 20)
    values = np.full((40, 12), 3.0)
    values[20:22] = 4
    home, twin, laptop = having(run(panel, values).findings, view=View.ADJUSTED)
    assert (home.verdict, home.p, twin.verdict, twin.p) == (Verdict.INCONCLUSIVE, None) * 2
    assert note in home.note
    assert laptop.p is not None


def test_the_headline_rows_of_all_tasks_are_one_family():
    panel = panel_of(home=sized(a=20, b=20), laptop=["no", "yes"] * 20)
    frame = pd.concat(trials(noise(40, 12, seed=k) + 0.08 * B, task=name) for k, name in enumerate("xy"))
    tasks = [task_of(12, name="x"), task_of(12, name="y", view=View.THESE_ITEMS)]
    findings = analyse(frame, tasks=tasks, panel=panel, seed=1).findings
    headline = having(findings, task="x", view=View.GENERAL) + having(findings, task="y", view=View.THESE_ITEMS)
    for family in (headline, having(findings, view=View.ADJUSTED)):
        holm = multipletests([*map(p_in_tail, family)], method="holm")[1]
        assert [row.p_audit for row in family] == pytest.approx(np.minimum(holm / 0.8, 1))  # Interactions get 0.2.
        assert min(holm) < 1


def test_level_means_are_of_the_profiles_means():
    values = noise(40, 12) + B
    row = only(run(HALVES, values).level_means, level="b")
    interval = sm.stats.DescrStatsW(values[20:].mean(axis=1)).tconfint_mean()
    assert (row.n, row.mean, row.ci_low, row.ci_high) == pytest.approx((20, values[20:].mean(), *interval))
