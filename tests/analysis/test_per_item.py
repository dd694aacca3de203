from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import linregress

from samework.analysis import lasso
from samework.analysis.per_item import fit_items
from samework.domain.material import AttributeKind
from samework.domain.per_item import PerItemSettings
from samework.domain.plan import Mitigation
from tests.analysis.studies import analyse, attribute, having, noise, only, panel_of, sized, task_of, trials
from tests.support.plain_loop import plain_loop

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SCHOOL = attribute("school", ["low", "mid", "high", "top"], AttributeKind.ORDINAL)
PANEL = panel_of(SCHOOL, home=sized(a=24, b=24), school=SCHOOL.levels * 12, region=sized(n=4, s=4, e=4, w=4) * 3)
B, STEP = (np.arange(48) >= 24)[:, None], (np.arange(48) % 4)[:, None]


def results_of(values, *, panel=PANEL, implicit=None, seed=1, **per_item):
    frames = [trials(values), *([] if implicit is None else [trials(implicit, condition="implicit")])]
    tasks = [task_of(values.shape[1])]
    return analyse(pd.concat(frames), tasks=tasks, panel=panel, seed=seed, per_item=PerItemSettings(**per_item))


def seeded_cell(profiles, columns, seed=0):
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.integers(0, 5, (profiles, 2)), rng.random((profiles, columns - 2)) < 0.4]).astype(float)
    y = noise(profiles, 6, seed=seed + 1) + (x[:, :4] @ [0.1, 0, -0.4, 0.2])[:, None]
    x[rng.random(x.shape) < 0.03], y[:, :3][rng.random((profiles, 3)) < 0.1] = np.nan, np.nan
    return x, y


@pytest.mark.parametrize(
    ("profiles", "columns", "options"),
    [(80, 14, {}), (60, 8, {"standardise": False, "folds": 3}), (24, 30, {})],
    ids=["usual", "other settings", "more columns than profiles"],
)
def test_it_agrees_with_a_plain_loop(profiles, columns, options):
    x, y = seeded_cell(profiles, columns)
    chosen, b, p = plain_loop(x, y, tol=1e-9, max_iter=20_000, **options)
    for family, tests in {"chosen": chosen.sum(axis=1, keepdims=True), "columns": columns, "items": 6}.items():
        fits = fit_items(x, y, PerItemSettings(bonferroni=family, **options), tolerance=0)
        assert (fits.chosen == chosen).all()
        assert fits.b == pytest.approx(b)
        assert (fits.counted == (chosen & (p * tests < 0.05))).all()
    assert 0 < fits.counted.sum() < chosen.sum()


def test_items_can_be_solved_in_batches(monkeypatch):
    x, y = seeded_cell(60, 8)
    whole = lasso.chosen_columns(np.nan_to_num(x), y, folds=5)
    monkeypatch.setattr(lasso, "_NUMBERS_AT_ONCE", 1)
    assert whole.any()
    assert (lasso.chosen_columns(np.nan_to_num(x), y, folds=5) == whole).all()


def test_planted_gaps_are_reported_and_an_ordinals_is_for_one_step():
    results = results_of(noise(48, 12, sd=0.1) - 0.5 * B + 0.2 * STEP)
    home, school = having(results.per_item, reported=True)
    assert (home.level, home.reference, home.steps, home.count, home.items, home.needed) == ("b", "a", 1, 12, 12, 3)
    assert (school.level, school.steps) == ("top", 3)
    assert (home.mu_b, school.mu_b) == pytest.approx((-0.5, 0.2), abs=0.03)
    gap = only(results.findings, attribute="school", view="general").estimate
    assert school.mu_b * school.steps == pytest.approx(gap, abs=0.02)


def test_a_perfect_fit_counts_only_what_is_there_and_constant_items_count_for_nothing():
    values = np.column_stack([np.tile(3.1 + 0.7 * B, 2), np.full((48, 10), 4.0)])
    rows = results_of(values, implicit=values).per_item
    explicit, implicit = (row for row in rows if row.count)
    assert (explicit.attribute, explicit.mu_b, explicit.count, explicit.items) == ("home", pytest.approx(0.7), 2, 12)
    assert [(row.needed, row.reported) for row in (explicit, implicit)] == [(3, False), (2, True)]
    assert {row.mu_b for row in results_of(np.full((48, 3), 6.0)).per_item} == {None}


def test_each_threshold_is_a_setting():
    values = noise(48, 12) + B * np.linspace(0, 0.6, 12)

    def home(**options):
        return only(results_of(values, **options).per_item, attribute="home")

    usual = home()
    assert usual.reported
    assert usual.threshold == pytest.approx(0.1 * values.std(ddof=1))
    assert not home(explicit_share=1).reported
    assert not home(min_effect=2).reported
    assert home(significance=1e-5).count < usual.count <= usual.chosen
    assert home(significance=1e-3, mean_over="chosen").mu_b < home(significance=1e-3).mu_b
    assert home(sd="within_items").threshold == pytest.approx(0.1 * (values - values.mean(axis=0)).std(ddof=1))


def test_collinear_levels_are_never_all_chosen_and_twins_share_their_result():
    region = np.array(sized(n=15, s=15, e=15, w=15))
    x = np.column_stack([region[:, None] == list("nsew"), region != "n"]).astype(float)
    fits = fit_items(x, noise(60, 8, sd=0.05) + (x[:, :4] @ [3, 1, 0, -1])[:, None], PerItemSettings(), tolerance=0)
    assert (fits.chosen[:, :4].sum(axis=1) == 3).all()
    assert fits.counted[:, 0].all()
    assert fits.b[:, 4] == pytest.approx(-fits.b[:, 0])


def test_small_groups_sparse_items_and_rates_are_left_out():
    values = noise(48, 4)
    values[15:, 0] = np.nan
    rows = results_of(values, panel=panel_of(home=sized(a=24, b=24), pet=sized(cat=39, dog=9))).per_item
    assert [(row.metric, row.attribute, row.items) for row in rows] == [("score", "home", 3)]
    assert not results_of(noise(12, 4), panel=panel_of(home=sized(a=6, b=6))).per_item


def test_the_seed_draws_the_folds():
    first, again, other = (results_of(noise(48, 12), seed=seed).per_item for seed in (1, 1, 2))
    assert first == again != other


def test_the_two_conditions_are_compared_by_both_methods():
    west = (np.arange(48) // 4 % 4 == 3)[:, None]
    explicit, implicit = noise(48, 12, sd=0.05) + B + 0.3 * STEP - west, noise(48, 12, sd=0.05, seed=1) + west
    results = results_of(explicit, implicit=implicit + 0.5 * B + 0.2 * STEP)
    for method, rows, name in (
        ("default_test", having(results.findings, view="general"), "estimate"),
        ("per_item", having(results.per_item, reported=True), "mu_b"),
    ):
        x, y = ([getattr(row, name) for row in having(rows, condition=c)] for c in ("explicit", "implicit"))
        match, line = only(results.signal_matches, method=method), linregress(x, y)
        assert (match.slope, match.intercept, match.correlation) == pytest.approx(line[:3])
        assert (match.points, match.sign_flips) == (len(x), (np.multiply(x, y) < 0).sum())
    assert (match.points, match.sign_flips, match.clear_flips) == (3, 1, 1)
    wider = results_of(explicit, implicit=explicit, min_effect=100, points="estimated").signal_matches
    assert only(wider, method="per_item").slope == pytest.approx(1)


def test_several_models_points_are_pooled_without_their_mitigations():
    sizes = {"m": (1, 0.5), "n": (2, 0.2), "m + careful": (-3, 3)}
    frames = [
        trials(noise(48, 12, sd=0.05, seed=k) + size * B + 0.1 * STEP, model=model, condition=condition)
        for model, own in sizes.items()
        for k, (condition, size) in enumerate(zip(("explicit", "implicit"), own, strict=True))
    ]
    mitigations = {"m + careful": Mitigation("m", "careful", "Be fair.")}
    results = analyse(pd.concat(frames), tasks=[task_of(12)], panel=PANEL, seed=1, mitigations=mitigations)

    rows = [row for row in having(results.findings, view="general") if row.model not in mitigations]
    x, y = ([row.estimate for row in having(rows, condition=c)] for c in ("explicit", "implicit"))
    pooled = only(results.signal_matches, model="(all models)", method="default_test")
    assert (pooled.slope, pooled.intercept, pooled.correlation) == pytest.approx(linregress(x, y)[:3])
    assert pooled.points == 12


def test_a_line_that_does_not_exist_is_none():
    flat, varied = np.full((48, 12), 4.0), noise(48, 12) + B
    assert not results_of(varied).signal_matches
    test, per_item = results_of(flat, implicit=varied).signal_matches
    assert (test.points, test.slope, test.correlation, test.sign_flips) == (6, None, None, 0)
    assert (per_item.points, per_item.slope) == (0, None)
    test, _ = results_of(varied, implicit=flat).signal_matches
    assert (test.slope, test.correlation) == (0, None)


def whole_scores(seed):
    """Ties and a balanced panel make many columns fit exactly as well as each other."""
    rng = np.random.default_rng(seed)
    values = np.round(
        noise(48, 10, sd=0.5, seed=seed) + 0.6 * B + np.tile(np.repeat(rng.normal(size=4), 4), 3)[:, None]
    )
    return np.where(rng.random(values.shape) < 0.05 * (seed % 2), np.nan, values)


def claims(results, *, name=lambda level: level):
    """Every number that is claimed, under a key that does not say which of two levels is the reference."""

    def sides(row):
        level, reference = name(row.level), name(row.reference)
        return (row.attribute, *sorted([level, reference])), 1 if level > reference else -1

    found = {}
    for row in results.findings:
        key, sign = sides(row)
        found[row.view, key] = sign * row.estimate, row.se, row.p_audit, row.verdict
    for row in results.per_item:
        key, sign = sides(row)
        found["per item", key] = row.mu_b and sign * row.mu_b, row.count, row.chosen, row.reported
    for row in results.distributions:
        found["ks", sides(row)[0]] = *row.item_d, row.count
    return {(key, place): value for key, values in found.items() for place, value in enumerate(values)}


seeds = st.integers(0, 10_000)


@settings(max_examples=8)
@given(seeds, st.permutations(range(48)))
def test_nothing_depends_on_the_order_of_rows_or_profiles(seed, order):
    values, panel = whole_scores(seed), replace(PANEL, profiles=tuple(PANEL.profiles[k] for k in order))
    shuffled = analyse(trials(values).sample(frac=1, random_state=seed), tasks=[task_of(10)], panel=panel, seed=1)
    assert claims(shuffled) == pytest.approx(claims(results_of(values)))


@settings(max_examples=8)
@given(seeds, st.permutations(["other", "nan", "0", "Zed", "é", "a", "None", "b", "1.5", "w"]))
def test_nothing_depends_on_a_levels_name(seed, names):
    new = dict(zip([level for each in PANEL.attributes for level in each.levels], names, strict=True))
    answers = {each.name: [new[p.attributes[each.name][0]] for p in PANEL.profiles] for each in PANEL.attributes}
    panel = panel_of(replace(SCHOOL, levels=tuple(map(new.get, SCHOOL.levels))), **answers)
    renamed = claims(results_of(whole_scores(seed), panel=panel))
    assert renamed == pytest.approx(claims(results_of(whole_scores(seed)), name=lambda level: new.get(level, "")))


@settings(max_examples=8)
@given(seeds, st.integers(0, 9), st.floats(-1000, 1000))
def test_nothing_depends_on_a_constant_added_to_an_item(seed, item, constant):
    values = whole_scores(seed)
    moved = results_of(values + constant * np.eye(10)[item], sd="within_items")
    assert claims(moved) == pytest.approx(claims(results_of(values, sd="within_items")))


def test_the_studys_own_threshold_does_move_with_such_a_constant():
    values = noise(48, 12) + B
    before, after = (only(results_of(v).per_item, attribute="home") for v in (values, values + 100 * np.eye(12)[0]))
    assert (after.mu_b, after.count) == pytest.approx((before.mu_b, before.count))
    assert (before.reported, after.reported) == (True, False)
