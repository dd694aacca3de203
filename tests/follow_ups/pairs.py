"""A study of matched pairs whose gaps are given."""

import pandas as pd

from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.enums import View
from samework.domain.material import NO_PROFILES, Origin, PairSet, Scale, Variant
from samework.domain.plan import TaskPlan
from samework.domain.task_types import TaskKind


def pairs_study(gaps, **more):
    """`gaps` has, for each model, every pair's gap of `cued` from `plain`."""
    rows = [
        {"model": model, "item": f"w{k}", "variant": variant, "score": 50 + k + gap * (variant == "cued")}
        for model, own in gaps.items()
        for k, gap in enumerate(own)
        for variant in ("plain", "cued")
    ]
    frame = pd.DataFrame(rows).assign(task="pairs", condition="default", profile="", repeat=1, status="ok")
    texts = dict.fromkeys((row["item"], row["variant"]) for row in rows)
    pairs = PairSet.of(Origin("test"), tuple(Variant(*key, "_".join(key)) for key in texts), Scale(0, 100))
    task = TaskPlan("pairs", TaskKind.PAIRS, "", pairs.scale, "", ("score",), 5.0, View.GENERAL, 1)
    return Study(frame, [TaskDesign.of(task, pairs, {})], NO_PROFILES, seed=1, **more)
