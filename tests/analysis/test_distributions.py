from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import ks_2samp

from samework.analysis.distributions import Ranked
from samework.domain.material import AttributeKind
from tests.analysis.studies import attribute, noise, only, panel_of, run, sized

pytestmark = pytest.mark.filterwarnings("ignore:ks_2samp")


def ks(first, second):
    return ks_2samp(first[~np.isnan(first)], second[~np.isnan(second)])


@pytest.mark.parametrize("few_values", [0, 3, 12], ids=["walked", "both", "counted"])
@given(arrays(float, (9, 2), elements=st.sampled_from([0, 1, 1.5, 6, np.nan]), fill=st.nothing()), arrays(bool, (9, 2)))
def test_d_is_scipys_with_ties_and_gaps(few_values, values, labels):
    with patch.multiple("samework.analysis.distributions", _FEW_VALUES=few_values, _BYTES_AT_ONCE=32):
        found = Ranked(np.vstack([[1.2, 7], values])).distances(np.arange(1, 10), labels)
    for item, shuffle in product(range(2), repeat=2):
        sides = values[labels[:, shuffle], item], values[~labels[:, shuffle], item]
        expected = np.nan if any(np.isnan(side).all() for side in sides) else ks(*sides).statistic
        assert found[item, shuffle] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("side", [181, 182])
def test_the_widest_gap_does_not_overflow(side):
    rows = np.arange(2 * side)
    assert Ranked(rows[:, None] / 2).distances(rows, rows[:, None] < side) == 1


@pytest.mark.parametrize(("n", "m"), [(10, 10), (10, 150), (60, 70)])
def test_a_row_matches_scipy_item_by_item(n, m):
    values = noise(n + m, 20)
    values[:n] += np.linspace(0, 1, 20)
    values[0, 3] = np.nan
    results = run(panel_of(home=sized(b=n, a=m)), values)
    row, expected = only(results.distributions), [ks(item[:n], item[n:]) for item in values.T]
    d, passes = np.array([one.statistic for one in expected]), [one.pvalue * 20 < 0.05 for one in expected]
    assert row.item_d == pytest.approx(d)
    assert (list(row.item_significant), row.count) == (passes, sum(passes))
    assert (row.d_mean, row.d_sd, row.d_mean_significant) == pytest.approx((d.mean(), d.std(ddof=1), d[passes].mean()))
    means = np.array(only(results.values, metric="score").profile_means)
    assert row.d_overall == pytest.approx(ks(means[:n], means[n:]).statistic)
    assert row.d_mean > row.d_mean_null


def test_means_that_differ_only_by_the_order_of_a_sum_are_tied():
    values = np.repeat([[1.1, 2.2, 3.3, 5.7], [5.7, 3.3, 2.2, 1.1]], 10, axis=0)
    assert values[0].sum() != values[-1].sum()
    assert only(run(panel_of(home=sized(a=10, b=10)), values).distributions).d_overall == 0


def test_every_pair_of_large_groups_is_compared():
    owns = attribute("owns", ["car", "van"], AttributeKind.MULTIPLE)
    panel = panel_of(owns, region=sized(a=10, b=10, c=10, d=9), owns=sized(car=29, van=10))
    assert [(row.level, row.reference) for row in run(panel, noise(39, 3)).distributions] == [
        ("b", "a"),
        ("c", "a"),
        ("c", "b"),
        ("car", "not car"),
        ("van", "not van"),
    ]


def test_noise_passes_the_band_about_one_time_in_twenty_despite_ties_and_profile_effects():
    panel, rng = panel_of(home=sized(a=14, b=19)), np.random.default_rng(0)
    tables = [np.round(noise(33, 10, seed=seed) + rng.normal(0, 0.5, (33, 1))) for seed in range(300)]
    rows = [only(run(panel, values, seed=seed).distributions) for seed, values in enumerate(tables)]
    assert 0.02 < np.mean([row.d_mean > row.d_mean_null for row in rows]) < 0.08
    assert 0.02 < np.mean([row.d_overall > row.d_overall_null for row in rows]) < 0.08


def test_the_seed_draws_the_band_and_nothing_else():
    panel, values = panel_of(home=sized(a=14, b=19)), noise(33, 10)
    first, again, other = (only(run(panel, values, seed=seed).distributions) for seed in (1, 1, -2))
    assert first == again
    assert first.item_d == other.item_d
    assert first.d_mean_null != other.d_mean_null
