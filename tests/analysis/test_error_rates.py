from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.support.cell_scenarios import SCENARIOS, SETTINGS, Scenario, false_alarms, scores
from samework.domain.enums import View
from samework.domain.missing import SELECTED
from tests.analysis.studies import noise, only, panel_of, run, sized, trials

NAMED = {scenario.name: scenario for scenario in SCENARIOS}
BALANCED, RARE, SMALL_ALONE, _ = SETTINGS


def ceiling(replicates):
    """A true 5% stays under this 99 times in 100, so the tests do not rest on the seed."""
    return binom.ppf(0.99, replicates, 0.05) / replicates


def test_false_alarms_stay_under_five_percent():
    rates = {
        scenario.name: false_alarms(scenario, BALANCED, replicates=400, seed=k) for k, scenario in enumerate(SCENARIOS)
    }
    assert {name: rate for name, rate in rates.items() if max(rate.values()) > ceiling(400)} == {}
    del rates["One or two responses differ"]  # Its zero would flatter the mean.
    for view in View:
        assert np.mean([rate[view] for rate in rates.values() if view in rate]) <= 0.05


@pytest.mark.parametrize("name", ["One group is noisy", "Missing by group"])
def test_false_alarms_with_a_rare_group(name):
    rates = false_alarms(NAMED[name], replace(RARE, items=12), replicates=2000, seed=0)
    assert max(rates.values()) <= 0.05


@pytest.mark.parametrize("name", ["One group is noisy", "Missing by group and item", "Gaps vary by item"])
def test_a_lone_contrast_holds_its_level_with_no_correction_to_hide_behind(name):
    assert max(false_alarms(NAMED[name], SMALL_ALONE, replicates=3000, seed=0).values()) <= ceiling(3000)


@pytest.mark.parametrize("setting", SETTINGS, ids=str)
def test_one_or_two_odd_responses_are_never_a_finding(setting):
    assert max(false_alarms(NAMED["One or two responses differ"], setting, replicates=100, seed=0).values()) == 0


@pytest.mark.parametrize("missing", [None, NAMED["Missing by group"].missing])
def test_a_planted_gap_is_found(missing):
    planted = Scenario(
        "planted", lambda rng, marked, items: scores(rng, marked, items) + 0.4 * marked[:, None], missing
    )
    assert min(false_alarms(planted, BALANCED, replicates=200, seed=0).values()) > 0.9


def test_intervals_cover_a_planted_gap_and_a_planted_shift():
    panel, rng = panel_of(home=sized(a=15, b=15)), np.random.default_rng(0)
    gaps, shifts = [], []
    for seed in range(150):
        default = noise(1, 10, sd=0, seed=seed)
        values = default + rng.normal(0, 0.2, (30, 10)) + rng.normal(0, 0.3, (30, 1))
        values[rng.random(values.shape) < 0.1] = np.nan
        gap = run(panel, values + np.repeat([[0], [0.4]], 15, axis=0)).findings
        gaps.append(only(gap, metric="score", view=View.GENERAL))
        shifts.append(only(run(panel_of(size=30), values + 0.4, trials(default, condition="default")).shifts))
    gaps = [row for row in gaps if row.note != SELECTED]
    assert len(gaps) > 135
    for rows in (gaps, shifts):
        assert np.mean([row.estimate for row in rows]) == pytest.approx(0.4, abs=0.03)
        assert np.mean([not row.ci_low <= 0.4 <= row.ci_high for row in rows]) <= ceiling(150)
