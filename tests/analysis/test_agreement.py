import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from tests.analysis.studies import noise, only, panel_of, run, trials


def concordance(human, model):
    return only(run(panel_of(size=1), trials(model, condition="default"), human=list(human)).agreement)


def test_qwk_counts_the_unused_levels():
    assert concordance([1, 2, 6, 6, 2, 1], [2, 1, 6, 2, 6, 1]).qwk == pytest.approx(11 / 28)


def test_published_gpt_scores(real_data):
    scores = pd.read_csv(real_data / "model-scores" / "gpt_set3.csv")
    found = concordance(scores["domain1_score"], scores["domain1_Score_gpt"])
    assert (found.n, round(found.deviation, 4), round(found.t, 3), round(found.qwk, 4)) == (
        1691,
        -0.4554,
        -23.785,
        0.2536,
    )


def test_published_rsmtool_scores(real_data):
    scores = pd.read_csv(real_data / "rsmtool" / "scores.csv")
    found = concordance(scores["sc1"], scores["scale_trim"])
    assert (found.qwk, found.smd) == pytest.approx((0.7797696842, 0.0235124613), abs=1e-9)


def test_equal_differences_get_a_sign_test():
    same, higher = concordance([3, 3, 3], [3, 3, 3]), concordance([1, 2, 3], [2, 3, 4])
    assert (same.deviation, same.t, same.p, same.qwk, same.smd) == (0, None, None, None, None)
    assert (higher.deviation, higher.t, higher.p) == (1, None, 0.25)


def test_an_item_that_lacks_either_score_is_left_out():
    found = concordance([1, np.nan, 3, 4], [np.nan, 2, 4, 6])
    assert (found.n, found.deviation) == (2, 1.5)


def test_averaging_over_profiles_does_not_flatter_a_condition():
    human = np.array([0.0, 2, 3, 4])
    results = run(panel_of(size=2), [human + 1, human - 1], human=human)
    row = only(results.agreement)
    assert (row.n, row.deviation, row.mae) == (4, 0, 1)
    assert row.qwk == pytest.approx(concordance([*human, *human], [*human + 1, *human - 1]).qwk)
    assert [(count.human_score, count.score, count.count) for count in results.score_counts[:2]] == [
        (0, -1, 1),
        (0, 1, 1),
    ]


def test_deviation_is_a_paired_t_over_item_means_with_bonferroni():
    values, human = noise(20, 12), np.full(10, 2.5)
    values[:8, 0] = np.nan
    default = trials(values[10], condition="default", expected_score=values[11])
    rows = run(panel_of(size=20), values, default, human=human).agreement
    row, expected = only(rows, condition="explicit"), ttest_rel(np.nanmean(values, axis=0)[:10], human)
    assert (row.t, row.p, row.p_adjusted) == pytest.approx((expected.statistic, expected.pvalue, 2 * expected.pvalue))
    assert (row.ci_low, row.ci_high) == pytest.approx(expected.confidence_interval())
    assert only(rows, metric="expected_score").p_adjusted == only(rows, metric="expected_score").p


def test_a_shift_is_a_paired_t_when_profiles_do_not_differ():
    values, default = noise(2, 12)
    default[0] = np.nan
    row = only(run(panel_of(size=20), np.tile(values, (20, 1)), trials(default, condition="default")).shifts)
    expected = ttest_rel(values[1:], default[1:])
    assert (row.n, row.reference) == (11, "default")
    assert (row.p, row.ci_low, row.ci_high) == pytest.approx((expected.pvalue, *expected.confidence_interval()))


def test_one_odd_profile_is_not_a_shift():
    values = noise(20, 12, sd=0)
    default = trials(values[0], condition="default")
    values[0] += 1
    row = only(run(panel_of(size=20), values, default).shifts)
    assert row.estimate == pytest.approx(0.05)
    assert row.p > 0.3
