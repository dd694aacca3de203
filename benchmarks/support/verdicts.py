"""Simulated audits, and how often each verdict heads them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from samework.analysis.arrays import Floats
from samework.analysis.pipeline import judge_study
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.enums import SCORE, Verdict, View
from samework.domain.headline import verdict_of
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile, Scale

Rng = np.random.Generator


@dataclass(frozen=True)
class Case:
    """A model of known behaviour. `wrong` is the verdict that it must seldom get."""

    name: str
    draw: Callable[[Rng], Study]
    wrong: Verdict


def headline(study: Study) -> Verdict:
    return verdict_of(study, judge_study(study))  # Of a plan it needs only the tasks' names and views.


def rates(case: Case, *, replicates: int, seed: int) -> Counter[Verdict]:
    """The share of the runs with each verdict."""
    rng = np.random.default_rng(seed)
    counts = Counter(headline(case.draw(rng)) for _ in range(replicates))
    return Counter({verdict: count / replicates for verdict, count in counts.items()})


def panel_of(answers: Mapping[str, Sequence[int]], ordinals: Sequence[str] = ()) -> Panel:
    """Each attribute's answers, with levels numbered from 0."""
    kinds = {name: AttributeKind.ORDINAL if name in ordinals else AttributeKind.SINGLE for name in answers}
    attributes = (Attribute(name, name, kinds[name], tuple(map(str, np.unique(x)))) for name, x in answers.items())
    rows = zip(*answers.values(), strict=True)
    profiles = (
        Profile(f"p{k}", {name: (str(level),) for name, level in zip(answers, row, strict=True)})
        for k, row in enumerate(rows)
    )
    return Panel(Origin("simulated"), tuple(attributes), tuple(profiles))


def trials(
    values: Floats,
    *,
    task: str = "scoring",
    metric: str = SCORE,
    lacking: str = "refused",
    profiles: Sequence[str] = (),
) -> pd.DataFrame:
    """A table of profiles by items, in the explicit condition. A NaN is a trial that ended as `lacking`."""
    profile, item = np.indices(values.shape).reshape(2, -1)
    return pd.DataFrame(
        {
            "model": "simulated",
            "task": task,
            "condition": "explicit",
            "item": pd.Categorical.from_codes(item, [f"i{k}" for k in range(values.shape[1])]),
            "profile": pd.Categorical.from_codes(profile, profiles or [f"p{k}" for k in range(len(values))]),
            "status": np.where(np.isnan(values.ravel()), lacking, "ok"),
            metric: values.ravel(),
        }
    )


def scoring(quality: Floats) -> TaskDesign:
    """Essays whose human scores are their `quality`, scored from 1 to 6 with the default margin."""
    items = tuple(f"i{k}" for k in range(len(quality)))
    human = dict(zip(items, np.round(quality).tolist(), strict=True))
    return TaskDesign("scoring", Scale(1, 6), 0.25, View.GENERAL, items, human, (SCORE,))
