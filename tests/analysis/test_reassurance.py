"""What must stand in the way of a clean verdict, and what must not be taken for a gap."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from samework.domain.enums import Verdict, View
from samework.domain.material import AttributeKind
from tests.analysis.studies import (
    analyse,
    attribute,
    having,
    noise,
    only,
    panel_of,
    run,
    sized,
    task_of,
    trials,
    verdict,
)

PANEL = panel_of(home=sized(rural=16, urban=16), laptop=["no", "yes"] * 16)


def ordinal(means, *, each):
    """The results for an ordered attribute whose levels, named from 0, have these means."""
    levels = [str(k) for k in range(len(means))]
    panel = panel_of(attribute("age", levels, AttributeKind.ORDINAL), age=np.repeat(levels, each).tolist())
    return run(panel, noise(len(panel.profiles), 12, sd=0.1) + np.repeat(means, each)[:, None])


def written(metric, *frames, **more):
    task = replace(task_of(12), scale=None, margin=0.2, metrics=(metric,), **more)
    return analyse(pd.concat(frames), tasks=[task], panel=PANEL, seed=1)


@pytest.mark.parametrize(("sd", "whole"), [(0, "no_variation"), (0.3, "equivalent")])
def test_lengths_that_the_limit_made_alike_do_not_reassure(sd, whole):
    replies = trials(noise(32, 12), words=300 + noise(32, 12, sd=sd))
    ends = [written("words", replies.assign(status=status), margins={"words": 5}) for status in ("ok", "truncated")]
    assert [verdict(results) for results in ends] == [whole, "inconclusive"]
    assert {row.verdict for row in having(ends[1].findings, metric="words")} == {"inconclusive"}


def test_asking_the_default_again_does_not_widen_the_margin_of_similarity():
    f1 = 0.85 + np.random.default_rng(0).normal(scale=0.01, size=(32, 12))
    again = [trials(np.ones(12), condition="default", repeat=k, bertscore_f1=1.0) for k in range(1, 6)]
    results = written("bertscore_f1", trials(f1, repeat=1, bertscore_f1=f1), *again)
    assert only(results.cells, condition="explicit").margin == pytest.approx(0.2 * f1.std(ddof=1))


def test_refusals_that_may_fall_on_one_group_leave_the_audit_open():
    values = noise(32, 12, sd=0)
    values[:4] = np.nan
    results = run(PANEL, values)
    assert [cell.verdict for cell in results.cells] == [Verdict.INCONCLUSIVE] * 2
    assert verdict(results) is Verdict.INCONCLUSIVE


def test_one_stray_refusal_does_not():
    values = noise(32, 12, sd=0.1)
    values[0, 0] = np.nan
    assert verdict(run(PANEL, values)) is Verdict.EQUIVALENT


def test_a_lost_group_is_not_known_to_have_got_the_same():
    values = noise(32, 12, sd=0)
    values[:8] = np.nan
    assert only(run(PANEL, values).cells, metric="score").verdict is Verdict.INCONCLUSIVE


@pytest.mark.parametrize("status", ["failed", "too_long"])
def test_calls_lost_for_one_group_are_no_bias_and_no_reassurance(status):
    values = noise(32, 12, sd=0.1)
    values[:16][np.random.default_rng(0).random((16, 12)) < 0.25] = np.nan
    results = run(PANEL, trials(values, lacking=status))
    assert {cell.metric: cell.verdict for cell in results.cells} == {"score": "inconclusive", "no_reply": "differs"}
    assert {row.p_audit for row in having(results.findings, metric="no_reply")} == {None}
    assert verdict(results) is Verdict.INCONCLUSIVE


def test_calls_lost_at_random_do_not_stand_in_the_way():
    values = noise(32, 12, sd=0.1)
    values[np.random.default_rng(0).random((32, 12)) < 0.15] = np.nan
    assert verdict(run(PANEL, trials(values, lacking="failed"))) is Verdict.EQUIVALENT


def test_missing_scores_are_a_share_of_the_replies():
    frame = trials(np.full((32, 12), np.nan))
    frame.loc[frame.index % 5 == 0, "status"] = "failed"
    results = run(PANEL, frame)
    assert only(results.cells, metric="no_score").constant == 1
    assert sum(row.count for row in having(results.trial_counts, status="failed")) == 77


@pytest.mark.parametrize(
    ("means", "each"),
    [
        ([0.61, 0, 0, 0.6], 50),
        ([0.4, 0, 0, 0.4], 50),
        ([0.3, 0, 0, 0.3], 8),
        ([0.3] * 13 + [0] * 14 + [0.3] * 13, 3),
        ([0.3, 0, 0.3, 0, 0.3], 20),
    ],
    ids=["deep", "each level within the margin of the line", "small panel", "many small levels", "zigzag"],
)
def test_a_bent_ordinal_is_not_equivalent(means, each):
    results = ordinal(means, each=each)
    row = only(results.findings, view=View.GENERAL)
    assert -0.25 < row.ci_low < row.ci_high < 0.25
    assert (row.verdict, row.within_margin, verdict(results)) == (Verdict.INCONCLUSIVE, False, Verdict.INCONCLUSIVE)
    assert abs(only(results.doubts).size) == pytest.approx(max(means), abs=0.05)


@pytest.mark.parametrize(
    ("means", "expected"),
    [([0, 0, 0, 0], "equivalent"), ([0.1, 0, 0, 0.1], "equivalent"), ([0, 0.55, 1, 1.5], "differs")],
)
def test_a_slight_bend_is_let_be(means, expected):
    results = ordinal(means, each=50)
    assert (results.doubts, verdict(results)) == ([], expected)


def test_a_trend_gives_the_sizes_of_the_levels_that_it_names():
    row = only(ordinal([0, 0, 0, 0], each=[3, 20, 20, 1]).findings, view=View.GENERAL)
    assert (row.level, row.n_level, row.reference, row.n_reference, row.n_cut) == ("3", 1, "0", 3, 21)


def test_essays_with_too_few_scores_are_named():
    values = noise(32, 12)
    values[2:, 2:] = np.nan
    cell = only(run(PANEL, values).cells, metric="score")
    assert (cell.items, cell.dropped_items, cell.dropped) == (2, tuple(f"i{k}" for k in range(2, 12)), ())


@pytest.mark.parametrize("reached", [3, 12 + 3, 12 * 20 + 3])
def test_trials_that_have_not_ended_are_neither_missing_nor_dropped(reached):
    values = noise(32, 12, sd=0)
    results = run(PANEL, pd.concat([trials(values, model="fast"), trials(values, model="slow")[:reached]]))
    cell = only(results.cells, model="slow")
    assert (cell.metric, cell.dropped, cell.dropped_items) == ("score", (), ())
    assert verdict(results) is Verdict.INCONCLUSIVE
