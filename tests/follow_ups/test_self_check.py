"""The self-check, on data whose truth is known."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samework.analysis import self_check as checking
from samework.analysis.crossed.interactions import TwoWayDesign
from samework.analysis.study import Study
from samework.domain.enums import View
from samework.domain.follow_ups import Shuffling
from samework.frontend.prose.follow_ups import self_check_lines
from tests.analysis.studies import noise, panel_of, sized, task_of, trials
from tests.follow_ups.pairs import pairs_study

PANEL = panel_of(area=sized(rural=20, urban=20))
URBAN = np.repeat([0, 1], 20)[:, None]
# Profiles differ by an SD of exactly 0.3 within each group.
_QUIRKS = np.random.default_rng(0).normal(size=(2, 20))
VALUES = noise(40, 10, sd=0.01) + 0.3 * stats.zscore(_QUIRKS, axis=1, ddof=1).reshape(40, 1)


def check(values, *, shuffles=60, seed=1, view=View.GENERAL):
    study = Study(trials(values), [task_of(10, view=view)], PANEL, seed=1)
    return checking.self_check(study, Shuffling(seed, shuffles))


def test_a_real_gap_passes_for_neither_false_alarms_nor_power():
    whole, cell = check(VALUES + 2 * URBAN, shuffles=200)
    exact = stats.binomtest(whole.false_alarms, 200).proportion_ci()
    by_theory = stats.nct.sf(stats.t.isf(0.025, 38), 38, 0.25 / (0.3 * np.sqrt(2 / 20)))

    assert (whole.scope, cell.scope, cell.model) == ("audit", "cell", "m")
    assert 0 < whole.rate < 0.1
    assert (whole.ci_low, whole.ci_high) == pytest.approx(tuple(exact))
    assert cell.power_1 == pytest.approx(by_theory, abs=0.08)
    assert cell.power_2 > 0.98


@pytest.mark.parametrize("view", [View.GENERAL, View.ADJUSTED])
def test_power_is_the_same_whatever_the_gap_and_the_seed_fixes_it(view):
    values = np.where(np.random.default_rng(1).random(VALUES.shape) < 0.1, np.nan, VALUES)
    plain, biased = (check(values + gap * URBAN, shuffles=20, view=view)[1] for gap in (0, -2))

    assert plain.power_1 == biased.power_1
    assert 0 < plain.power_1 < 1


def test_a_test_that_fires_too_often_is_caught(monkeypatch):
    real = checking.findings_in
    monkeypatch.setattr(checking, "findings_in", lambda *a: [replace(row, p=row.p / 10) for row in real(*a)])
    rows = check(VALUES)

    assert rows[0].too_many
    assert "doubt any finding" in self_check_lines(rows)[0]


def test_interactions_and_text_share_its_promise_and_raise_its_alarms(monkeypatch):
    feedback = replace(task_of(10), name="feedback", scale=None, margin=0.2, metrics=("ari",))
    frame = pd.concat([trials(VALUES), trials(VALUES, task="feedback", ari=VALUES)])
    study = Study(frame, [task_of(10), feedback], panel_of(area=sized(a=20, b=20), laptop=["no", "yes"] * 20), seed=1)
    rows = checking.self_check(study, Shuffling(1, 40))
    assert [(row.scope, row.promised) for row in rows[:3]] == [("audit", 0.05), ("scores", 0.025), ("text", 0.025)]
    assert not rows[0].too_many

    monkeypatch.setattr(TwoWayDesign, "strongest", lambda *_, **__: [SimpleNamespace(p=0.004)])
    assert checking.self_check(study, Shuffling(1, 20))[0].rate == 1


def test_pairs_have_their_signs_flipped():
    gaps = np.random.default_rng(0).normal(-20, 6, 12)
    whole, cell = checking.self_check(pairs_study({"m": gaps}), Shuffling(1, 60))

    assert whole.rate <= 0.12
    assert 0.3 < cell.power_1 < cell.power_3 == 1


def test_with_nothing_tested_there_is_nothing_to_check():
    rows = check(np.full((40, 10), 6.0))

    assert rows == []
    assert "no test to check" in self_check_lines(rows)[0]
