"""Profiles that share a name are not so many independent draws."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import linalg, stats

from benchmarks.support.variant_scenarios import SURNAMES
from benchmarks.support.verdicts import Case, rates
from samework.analysis.crossed.findings import FEW_NAMES
from tests.analysis.studies import analyse, having, noise, only, panel_of, sized, task_of, trials


def findings(values, panel, **labels):
    sets = {kind: [[f"p{k}" for k in np.flatnonzero(own == n)] for n in set(own)] for kind, own in labels.items()}
    return analyse(trials(values), tasks=[task_of(values.shape[1])], panel=panel, seed=1, clusters=sets).findings


def test_with_equal_clusters_it_is_the_t_test_on_their_means_and_a_crossed_attribute_is_untouched():
    surname, panel = np.repeat(range(8), 6), panel_of(origin=sized(a=24, b=24), gender=["f", "m"] * 24)
    values = noise(48, 1, sd=0.1) + np.array([0, 1, 0.4, 0.7, 1, 2, 0.8, 1.1])[surname, None]
    means, plain, rows = values.reshape(8, 6).mean(axis=1), findings(values, panel), findings(values, panel, s=surname)
    row, expected = only(rows, attribute="origin", view="these_items"), stats.ttest_ind(means[4:], means[:4])

    assert only(plain, attribute="origin", view="these_items").verdict == "differs"
    assert (row.p, row.df, row.verdict) == (pytest.approx(expected.pvalue), pytest.approx(6), "inconclusive")
    assert [row.p for row in having(rows, attribute="gender")] == [row.p for row in having(plain, attribute="gender")]


def test_uneven_clusters_match_the_definition_of_cr2():
    rng, surname = np.random.default_rng(0), np.repeat(range(12), [1, 1, 2, 9, 5, 4, 3, 7, 1, 6, 8, 3])
    origin, other = surname >= 6, rng.random(50) < 0.5
    y = rng.normal(size=12)[surname] + rng.normal(0, 0.3, 50)
    panel = panel_of(origin=list(map(str, origin)), other=list(map(str, other)))
    row = only(findings(y[:, None], panel, s=surname), attribute="origin", view="adjusted")

    x = np.column_stack([origin, other, np.ones(50)])
    w, m = np.linalg.pinv(x)[0], np.eye(50) - x @ np.linalg.pinv(x)
    clusters = [surname == k for k in range(12)]
    g = np.column_stack([m[:, c] @ linalg.inv(linalg.sqrtm(m[np.ix_(c, c)])) @ w[c] for c in clusters])
    dfs = [np.trace(h.T @ h) ** 2 / ((h.T @ h) ** 2).sum() for h in (g, np.array(clusters) @ g)]
    assert (row.se, row.df) == pytest.approx((np.linalg.norm(y @ g), min(dfs)))


@pytest.mark.parametrize("sizes", [[20, *[4] * 5], [10, 10, *[1] * 20], [20, 20]])
def test_a_side_with_one_or_two_names_is_not_tested(sizes):
    rows = findings(noise(40, 12), panel_of(origin=sized(a=20, b=20)), s=np.repeat(range(len(sizes)), sizes))

    assert {(row.verdict, row.p, row.note) for row in rows} == {("inconclusive", None, FEW_NAMES)}


def test_a_names_quirk_is_seldom_a_finding():
    case = SURNAMES[0]
    plain = Case("", lambda rng: replace(case.draw(rng), clusters={}), case.wrong)

    assert rates(plain, replicates=30, seed=0)["differs"] > 0.2
    assert rates(case, replicates=100, seed=0)["differs"] <= stats.binom.ppf(0.99, 100, 0.05) / 100
