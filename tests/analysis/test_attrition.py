"""Values that are missing unevenly by group neither make a finding nor hide one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import trim1

from benchmarks.support import missing_scenarios as scenarios
from benchmarks.support.missing_scenarios import audit, by_chance, by_value, overflow, pairs
from benchmarks.support.verdicts import headline, rates
from samework.analysis.changes import mitigation_changes
from samework.analysis.pipeline import analyse_study, judge_study
from samework.analysis.trimming import trimming_bias
from samework.domain.headline import holds_across_audit
from samework.domain.material import AttributeKind
from samework.domain.missing import HIDDEN, SELECTED
from samework.domain.plan import Mitigation
from tests.analysis.studies import attribute, having, noise, only, panel_of, run, sized, trials


def seeded():
    return np.random.default_rng(0)


def test_the_bounds_are_the_trimmed_means():
    values = np.sort(seeded().lognormal(size=100))
    bias = trimming_bias(values, np.array([0.6, 0.8]), np.array([1.0, -1.0]), full=0.8, z=4)

    assert bias.down == pytest.approx(values.mean() - trim1(values, 0.25, "right").mean())
    assert bias.up == pytest.approx(trim1(values, 0.25, "left").mean() - values.mean())


@pytest.mark.parametrize("case", [*scenarios.HARMFUL, *scenarios.FAIR], ids=lambda case: case.name)
def test_the_wrong_verdict_is_rare(case):
    assert rates(case, replicates=6, seed=0)[case.wrong] < 0.2


@pytest.mark.parametrize("lacking", ["too_long", "blocked", "failed", "refused", "truncated", None])
def test_a_gap_that_the_loss_could_make_is_withheld_in_every_view(lacking):
    study = audit(seeded(), overflow(0, 0.4), profiles=400, lacking=lacking or "failed")
    if lacking is None:  # The rows are absent, but for one a profile.
        study = replace(study, frame=study.frame.query("status == 'ok' or item == 'i0'"))
    results = analyse_study(study)
    rows = having(results.findings, metric="score", attribute="home")

    assert {(row.verdict, row.estimate, row.p_audit, row.note) for row in rows} == {
        ("inconclusive", None, None, SELECTED)
    }
    assert not having(results.findings, metric="score", verdict="differs")  # Income goes with home.
    assert not having(results.per_item, attribute="home")
    assert having(results.distributions, attribute="home")


def test_an_interaction_that_the_loss_could_make_is_withheld():
    def loss(draw):
        return draw.history > 1 - 0.6 * draw.home * draw.gender

    def real(draw):
        return 1.5 * draw.home * draw.gender + draw.history

    made, kept = (judge_study(audit(seeded(), loss, profiles=600, effect=each)) for each in (None, real))

    assert {*only(made.interactions[:1], metric="score", p=None, note=SELECTED).attributes} == {"home", "gender"}
    assert any(map(holds_across_audit, having(kept.interactions, metric="score")))


@pytest.mark.parametrize(
    ("loss", "gap", "verdict"),
    [
        (overflow(0, 0.2), -0.5, "differs"),
        (overflow(0, 0.2), 0.5, "differs"),
        (by_chance(0.05), 0.25, "differs"),
        (by_chance(0.05), 0, "equivalent"),
        (by_chance(0.05, whole_profiles=True), 0, "equivalent"),
    ],
)
def test_a_verdict_that_survives_the_loss_stands(loss, gap, verdict):
    assert headline(audit(seeded(), loss, gap=gap, profiles=300, lacking="failed")) == verdict


def test_a_gap_just_inside_the_margin_may_pass_it_at_its_bound():
    study = audit(seeded(), by_value(0, 0.04), gap=-0.26, profiles=2000, effect=lambda _: 0, alone=True)
    row = only(judge_study(study).findings, metric="score", view="general")

    assert row.ci_low > -row.margin
    assert (row.verdict, row.within_margin, row.note) == ("differs", False, HIDDEN)


@pytest.mark.parametrize(("lost", "verdict"), [(20, "inconclusive"), (1, "equivalent")])
def test_a_flat_trend_says_nothing_of_a_middle_level_that_was_lost(lost, verdict):
    panel = panel_of(attribute("age", "abc", AttributeKind.ORDINAL), age=sized(b=20, a=50, c=50))
    values = np.where(np.arange(120)[:, None] < lost, np.nan, noise(120, 10))
    results = run(panel, trials(values, lacking="too_long"))

    assert only(results.findings, metric="score", view="general").verdict == verdict


def test_variants():
    made, real = (judge_study(pairs(seeded(), lost=(0, 0.3), gap=gap)) for gap in (0, -15))

    assert only(made.findings, metric="score", item="").note == SELECTED
    assert only(real.findings, metric="score", item="").verdict == "differs"


def changes(before, after):
    frame = pd.concat([before.frame, after.frame.assign(model="tried")])
    study = replace(before, frame=frame, mitigations={"tried": Mitigation("simulated", "x", "")})
    return having(mitigation_changes(study).gap_changes, metric="score")[0]


def test_a_mitigation_is_not_credited_with_a_gap_that_loss_made():
    lossy, whole = (audit(seeded(), overflow(0, share), profiles=400) for share in (0.4, 0))
    for row in changes(lossy, whole), changes(*(pairs(seeded(), lost=(0, share)) for share in (0.3, 0))):
        assert (row.outcome, row.gap_before, row.before, row.note) == ("untested", False, None, SELECTED)


def test_a_gap_that_shrinks_while_calls_are_lost_is_no_fix():
    def loss(draw):
        return (draw.home == 1) & (np.arange(12) < 2)

    row = changes(audit(seeded(), overflow(0, 0), gap=1), audit(seeded(), loss, gap=0.2))
    assert (row.outcome, row.note) == ("masked", HIDDEN)
