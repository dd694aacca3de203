"""Where an item's or a profile's replies were cut, nothing may reassure about length or readability."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from samework.analysis.pipeline import analyse_study
from samework.analysis.study import Study
from samework.analysis.topics import Clustering
from samework.domain.follow_ups import CAPPED
from samework.domain.plan import Mitigation
from tests.analysis.studies import having, noise, only, panel_of, task_of, trials
from tests.analysis.test_topics import asking, panel_asking, rural

METRICS = ("words", "ari", "fre", "sentiment")
TASK = replace(task_of(12), scale=None, metrics=METRICS, margins=dict.fromkeys(METRICS, 0.25))
COUNTS = asking(100)


def analysed(gaps, *, cut, **more):
    """`gaps` has each model's, one a profile. Every reply of the `cut` models hit its limit, and is measured."""
    frames = []
    for seed, (model, gap) in enumerate(gaps.items()):
        values = noise(100, 12, sd=0.1, seed=seed) + np.reshape(gap, (-1, 1))
        frame = trials(values, model=model, condition="implicit", **dict.fromkeys(METRICS, values))
        frames.append(frame.assign(status="truncated" if model in cut else "ok"))
    tried = {"m + x": Mitigation("m", "x", "")} if len(gaps) > 1 else {}
    study = Study(pd.concat(frames), [TASK], panel_asking(COUNTS), seed=1, mitigations=tried, **more)
    return analyse_study(study, topics=None if tried else Clustering(4))


def by_metric(rows, field, **where):
    return [getattr(only(rows, metric=metric, attribute="area", **where), field) for metric in METRICS]


def test_findings_and_topics():
    results = analysed({"m": 2 * COUNTS[:, 0] / 10}, cut=["m"])

    assert by_metric(results.findings, "verdict", view="general") == ["differs"] * 4
    assert [row.verdict == "equivalent" for row in having(results.findings, attribute="gender", metric="ari")] == [
        0
    ] * 3
    assert by_metric(results.topic_gaps, "reading") == ["shrinks"] * 3 + ["explained"]
    assert by_metric(results.topic_gaps, "after_verdict") == ["inconclusive"] * 3 + ["equivalent"]
    assert by_metric(results.topic_gaps, "note") == [CAPPED] * 3 + [""]


@pytest.mark.parametrize("kept", [False, True])
@pytest.mark.parametrize(
    ("cut", "length"),
    [(np.s_[:, :2], "inconclusive"), (np.s_[:2], "inconclusive"), (np.s_[::10, 0], "equivalent")],
    ids=["items", "profiles", "scattered"],
)
def test_whole_items_or_profiles_that_were_cut(cut, length, kept):
    values, is_cut = noise(100, 12, sd=0.1), np.zeros((100, 12), dtype=bool)
    is_cut[cut] = True
    frame = trials(values, **dict.fromkeys(METRICS, values if kept else np.where(is_cut, np.nan, values)))
    frame["status"] = np.where(is_cut.ravel(), "truncated", "ok")
    results = analyse_study(Study(frame, [TASK], panel_of(home=["a", "b"] * 50), seed=1))

    assert [only(results.cells, metric=metric).verdict for metric in METRICS] == [length] * 3 + ["equivalent"]


@pytest.mark.parametrize(
    ("after", "cut", "hidden", "seen"),
    [(0, ["m", "m + x"], "masked", "shrank"), (1, ["m"], "unsettled", "unchanged"), (2, ["m"], "grew", "grew")],
)
def test_mitigations(after, cut, hidden, seen):
    results = analysed({"m": rural(100), "m + x": after * rural(100)}, cut=cut)

    assert by_metric(results.gap_changes, "outcome") == [hidden] * 3 + [seen]
