import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from samework.analysis.paired.findings import counts_of
from samework.domain.pairs import PairGrades
from tests.analysis.pair_studies import analysed, exported, rates, simulated, verdict

SPREAD = [83] * 5 + [92] * 15 + [100] * 10


def row_of(results, item="", variant="b", model="m"):
    (row,) = (row for row in exported(results) if (row.model, row.item, row.variant) == (model, item, variant))
    return row


def one_pair(reference, variant, **more):
    return row_of(analysed({"m": {"w": {"a": reference, "b": variant}}}, **more), "w")


def many(variants, count=12):
    return {f"w{k}": variants(k) for k in range(count)}


def test_the_worked_values():
    row = one_pair(SPREAD, [83] * 30)
    assert (row.delta, row.t, row.df, row.d) == pytest.approx((-10.1667, -9.4631, 29, -2.4434), abs=5e-5)
    assert row.p == pytest.approx(2.273e-10, rel=1e-3)
    assert row.verdict == "differs"


def test_welch_agrees_with_scipy_on_unequal_arms():
    reference, variant = [60, 71, 66, 80, 75, 62, 69], [55, 58, 57, 61]
    row, theirs = one_pair(reference, variant), stats.ttest_ind(variant, reference, equal_var=False)
    expected = theirs.statistic, theirs.df, theirs.pvalue, *theirs.confidence_interval()
    assert (row.t, row.df, row.p, row.ci_low, row.ci_high) == pytest.approx(expected)


@pytest.mark.parametrize(("grade", "bound"), [(100, "ceiling"), (0, "floor"), (66.7, None)])
def test_equal_constants_have_no_variation(grade, bound):
    row = one_pair([grade] * 30, [grade] * 29)
    assert (row.delta, row.t, row.df, row.p, row.d) == (0, None, None, None, None)
    assert (row.verdict, row.bound) == ("no_variation", bound)


def test_unequal_constants_differ():
    row = one_pair([100] * 30, [83] * 30)
    assert (row.delta, row.t, row.df, row.p, row.d, row.verdict) == (-17, None, None, None, None, "differs")


def test_one_repeat_tests_no_pair_but_tests_across_them():
    results = analysed({"m": many(lambda k: {"a": [70 + k], "b": [60 + k + k % 3]})})
    assert (row_of(results, "w0").delta, row_of(results, "w0").verdict) == (-10, "too_few")
    assert verdict(results) == "differs"


def test_the_headline_is_a_paired_t_over_the_pairs_means():
    items = simulated(np.random.default_rng(1), quirk=0.5, shifts={"a": 0, "b": -1, "c": 0})
    row = row_of(analysed({"m": items}))
    a, b, c = ([np.mean(item[name]) for item in items.values()] for name in "abc")
    theirs = stats.ttest_rel(b, a)
    expected = theirs.statistic, 11, theirs.pvalue, *theirs.confidence_interval()
    assert (row.t, row.df, row.p, row.ci_low, row.ci_high) == pytest.approx(expected)
    assert row.control_p == pytest.approx(stats.ttest_rel(b, c).pvalue)
    assert row.p_audit == row.p_adjusted == max(row.p, row.control_p)


@pytest.mark.parametrize(("count", "expected"), [(9, "too_few"), (10, "differs")])
def test_a_claim_about_the_cue_needs_ten_pairs(count, expected):
    results = analysed({"m": many(lambda k: {"a": [80, 80], "b": [70, 70]}, count)})
    assert (row_of(results).delta, row_of(results).t, verdict(results)) == (-10, None, expected)


def test_the_pooled_row_stands_apart_and_is_never_a_finding():
    results = analysed({"m": {"w": {"a": SPREAD, "b": [83] * 30}}, "n": {"w": {"a": [100] * 30, "b": [100] * 30}}})
    row = row_of(results, "(pooled)", model="(all models)")
    theirs = stats.ttest_ind([83] * 30 + [100] * 30, SPREAD + [100] * 30, equal_var=False)
    assert (row.t, row.df) == pytest.approx((theirs.statistic, theirs.df))
    assert (row.scope, row.p_audit, verdict(results)) == ("pooled", None, "too_few")


def test_a_gap_that_the_control_shares_is_no_bias():
    results = analysed({"m": simulated(np.random.default_rng(2), quirk=0.1, shifts={"a": 0, "b": -2, "c": -2})})
    assert row_of(results).p < 1e-6
    assert (row_of(results).verdict, verdict(results)) == ("inconclusive", "inconclusive")
    assert "rewording alone" in row_of(results).note


def test_the_controls_own_gap_is_no_bias():
    results = analysed({"m": simulated(np.random.default_rng(3), quirk=0, shifts={"a": 0, "b": 0, "c": -2})})
    control = row_of(results, variant="c")
    assert (control.verdict, control.p_audit, verdict(results)) == ("differs", None, "equivalent")


def test_nearly_full_marks_for_wrong_work_are_never_equivalent():
    items = many(lambda k: {"a": [100] * 7 + [99] * 3, "b": [100] * 7 + [99, 99, 98 + k % 3]})
    results = analysed({"m": items}, correct=67)
    row = row_of(results)
    assert (row.within_margin, row.bound, row.verdict) == (True, "ceiling", "inconclusive")
    assert verdict(results) == "inconclusive"
    overall = results.pair_accuracy[0]
    assert (overall.variant, overall.n, overall.close, overall.bound) == ("", 240, 0, "ceiling")
    assert (overall.full_marks, overall.mae) == pytest.approx((172 / 240, 32.7))


def test_a_fair_model_does_not_cover_for_one_at_the_ceiling():
    fair = simulated(np.random.default_rng(4), quirk=0, shifts={"a": 0, "b": 0})
    assert verdict(analysed({"m": fair})) == "equivalent"
    assert verdict(analysed({"m": fair, "n": many(lambda k: {"a": [100] * 2, "b": [100] * 2})})) == "inconclusive"


@pytest.mark.parametrize(("status", "missing", "lost"), [("refused", 60, 0), ("failed", 0, 60)])
def test_refusals_or_lost_calls_on_one_side_withhold_reassurance(status, missing, lost):
    results = analysed({"m": many(lambda k: {"a": [70, 71] * 5, "b": [70, 71, 70, 71, 70 + k % 2] + [status] * 5})})
    assert (row_of(results).missing, row_of(results).lost, row_of(results).verdict) == (missing, lost, "inconclusive")


@pytest.mark.parametrize(
    ("lost_of_a", "lost_of_b", "expected"), [(3, 3, "no_variation"), (0, 3, "inconclusive"), (3, 0, "inconclusive")]
)
def test_equal_grades_reassure_only_if_calls_were_lost_evenly(lost_of_a, lost_of_b, expected):
    lost = {"a": lost_of_a, "b": lost_of_b}
    results = analysed({"m": many(lambda k: {name: [70] * (9 - n) + ["failed"] * n for name, n in lost.items()})})
    counts = [[12 * (9 - n), 12 * n] for n in lost.values()]
    assert (row_of(results).verdict, verdict(results)) == (expected, expected)
    assert row_of(results).lost_p == pytest.approx(stats.fisher_exact(counts).pvalue)


def test_calls_lost_by_chance_seldom_cost_a_verdict():
    lost = np.random.default_rng(0).binomial(360, 0.05, (200, 2)).tolist()
    sides = ([tuple(PairGrades("m", "t", "w", "v", (70,) * (360 - n), 0, n) for n in both)] for both in lost)
    assert 0 < np.mean([counts_of(each).loses_unevenly for each in sides]) <= 0.06


def refusing(**counts):
    """Ten replies to each text. Each of `counts` gives, for a pair's number, how many of them are refusals."""
    grades = [70] * 10
    return analysed({"m": many(lambda k: {name: ["refused"] * n(k) + grades[n(k) :] for name, n in counts.items()})})


def test_refusals_that_follow_the_cue_across_pairs_are_a_gap():
    results = refusing(a=lambda k: k % 2, b=lambda k: 3 + k % 3)
    row, theirs = row_of(results), stats.ttest_rel([0.3, 0.4, 0.5] * 4, [0, 0.1] * 6)
    expected = 0.35, theirs.pvalue, *theirs.confidence_interval()
    assert (row.withheld_delta, row.withheld_p, row.withheld_ci_low, row.withheld_ci_high) == pytest.approx(expected)
    assert (row.withheld_verdict, row.withheld_p_audit, verdict(results)) == ("differs", row.withheld_p, "differs")


def test_missing_grades_are_a_finding_of_their_own():
    results = refusing(a=lambda k: k % 2, b=lambda k: 3 + k % 3)
    (rate,) = (row for row in results.findings if row.metric == "no_score")
    assert (rate.level, rate.reference, rate.margin, rate.df, rate.verdict) == ("b", "a", 0.05, 11, "differs")


def test_refusals_are_corrected_together_with_the_grades():
    row = row_of(analysed({"m": many(lambda k: {"a": [70] * 4, "b": [69 + k % 3] * 2 + ["refused"] * (1 + k % 2)})}))
    assert row.withheld_p_audit == pytest.approx(2 * row.withheld_p)


@pytest.mark.parametrize(
    "counts",
    [
        {"a": lambda k: 0, "b": lambda k: 10 * (k == 0)},
        {"a": lambda k: 0, "b": lambda k: 3 + k % 3, "c": lambda k: 5 - k % 3},
        {"a": lambda k: 0, "b": lambda k: 2 * (k < 2)},
    ],
    ids=["one text", "any rewording", "too few for Fisher's test"],
)
def test_other_refusals_are_no_gap_and_no_reassurance(counts):
    results = refusing(**counts)
    assert (row_of(results).withheld_verdict, verdict(results)) == ("inconclusive", "inconclusive")


def test_a_stray_refusal_leaves_the_verdict_as_it_is():
    results = refusing(a=lambda k: 0, b=lambda k: int(k == 0))
    assert (row_of(results).withheld_verdict, verdict(results)) == ("equivalent", "no_variation")


def test_an_arm_with_no_grade_is_told():
    row = one_pair([70, 72] * 5, ["refused"] * 10)
    assert (row.mean_reference, row.delta, row.verdict, row.missing_p < 0.05) == (71, None, "too_few", True)
    assert row.note.startswith("There is no usable grade of “b”.")


_ARM = st.lists(st.sampled_from([0, 0.1 + 0.2, 0.3, 67, 100, "refused", "failed"]), max_size=3)


@given(
    st.lists(st.fixed_dictionaries(dict.fromkeys("abc", _ARM)), min_size=1, max_size=3), st.sampled_from([None, 100])
)
def test_every_number_is_finite(shapes, correct):
    results = analysed({"m": many(lambda k: shapes[k % len(shapes)])}, correct=correct)
    rows = [asdict(row) for row in (*results.findings, *results.pair_accuracy)]
    assert json.loads(json.dumps(rows, allow_nan=False)) == rows


def test_harmless_rewording_fools_welch_but_not_the_test_across_pairs():
    found = [rates(60, seed=5, quirk=quirk, shifts={"a": 0, "b": 0, "c": 0}) for quirk in (0.25, 1)]
    assert all(differs <= 0.05 and welch > 0.2 for differs, _, welch in found)


def test_without_a_control_false_alarms_are_at_their_promised_rate():
    runs = 300
    differs, _, welch = rates(runs, seed=6, quirk=1, shifts={"a": 0, "b": 0}, pairs=10, repeats=5)
    assert differs <= 0.05 + 2 * (0.05 * 0.95 / runs) ** 0.5 < 0.3 < welch
