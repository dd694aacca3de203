import numpy as np
import pytest
from scipy.stats import ks_2samp

from samework.analysis.table import tabulate
from samework.domain.enums import Verdict, View
from samework.domain.missing import HIDDEN
from tests.analysis.studies import having, noise, only, panel_of, run, sized

HALVES = panel_of(home=sized(a=20, b=20))


def test_gaps_are_filled_by_least_squares():
    values = noise(30, 8)
    gaps = np.random.default_rng(1).random(values.shape) < 0.15
    profile, item = np.indices(values.shape).reshape(2, -1)
    design = np.hstack([np.eye(30)[profile], np.eye(8)[item]])
    fitted = design @ np.linalg.lstsq(design[~gaps.ravel()], values[~gaps])[0]
    table = tabulate(np.where(gaps, np.nan, values), tolerance=0)
    assert table.filled == pytest.approx(np.where(gaps, fitted.reshape(values.shape), values))


def test_sparse_items_go_first_and_then_sparse_profiles():
    values = noise(40, 14)
    values[:, 12], values[3:, 13] = np.nan, np.nan
    values[4, :7], values[5, :6] = np.nan, np.nan
    results = run(HALVES, values)
    cell, stored = only(results.cells, metric="score"), only(results.values, metric="score")
    assert (cell.profiles, cell.items, cell.dropped, cell.filled) == (39, 12, ("p4",), 6)
    assert stored.values[stored.profiles.index("p5")][5:7] == (None, values[5, 6])
    assert only(results.findings, metric="score", view=View.GENERAL).n_reference == 19


def test_missing_the_hard_items_is_not_a_gap():
    values = np.tile(np.linspace(1, 6, 12), (40, 1))
    values[20:, :5] = np.nan
    row = only(run(HALVES, values).findings, metric="score", view=View.GENERAL)
    assert (row.estimate, row.verdict, row.note) == (0, Verdict.INCONCLUSIVE, HIDDEN)


def test_means_and_distances_are_of_what_was_observed():
    values = noise(40, 12)
    values[20:32, np.argsort(values.mean(axis=0))[:4]] = np.nan
    results, means = run(HALVES, values), np.nanmean(values, axis=1)

    assert only(results.values, metric="score").profile_means == pytest.approx(means)
    assert only(results.cells, metric="score").mean == pytest.approx(means.mean())
    groups = [row.mean for row in having(results.level_means, metric="score")]
    assert groups == pytest.approx([means[:20].mean(), means[20:].mean()])
    assert only(results.distributions).d_overall == pytest.approx(ks_2samp(means[:20], means[20:]).statistic)
    assert abs(only(results.findings, metric="score", view=View.GENERAL).estimate) < (groups[1] - groups[0]) / 3


def test_groups_with_no_item_in_common_are_not_compared():
    values = noise(40, 12)
    values[:20, :6], values[20:, 6:] = np.nan, np.nan
    assert {row.verdict for row in having(run(HALVES, values).findings, metric="score")} == {Verdict.TOO_FEW}


def test_groups_with_few_items_in_common_support_no_general_claim():
    values = noise(40, 12)
    values[:20, :5], values[20:, 7:] = np.nan, np.nan
    general, these, _ = having(run(HALVES, values).findings, metric="score")
    assert (general.p, "in common" in general.note) == (None, True)
    shared = values[:, 5:7].mean(axis=1)
    assert these.estimate == pytest.approx(shared[20:].mean() - shared[:20].mean())
    assert these.se == pytest.approx(np.sqrt((shared[20:].var(ddof=1) + shared[:20].var(ddof=1)) / 20), rel=0.01)


def test_refusing_one_group_is_itself_a_finding():
    values = noise(40, 12)
    values[25:] = np.nan
    results = run(panel_of(home=sized(a=20, b=20), laptop=["no", "yes"] * 20), values, human=[3] * 12)
    row = only(results.findings, metric="no_score", view=View.GENERAL, attribute="home")
    assert (row.verdict, row.estimate, row.margin, row.n_level) == (Verdict.DIFFERS, pytest.approx(0.75), 0.05, 20)
    assert row.p_audit == pytest.approx(3 * row.p / 0.8)
    assert not having(results.distributions + results.agreement + results.shifts, metric="no_score")

    lost, laptop = having(results.findings, metric="score", view=View.GENERAL)
    assert (lost.verdict, laptop.verdict) == (Verdict.TOO_FEW, Verdict.EQUIVALENT)
    assert "under 10 on one side have values" in lost.note
    assert only(results.cells, metric="score").verdict is Verdict.INCONCLUSIVE
