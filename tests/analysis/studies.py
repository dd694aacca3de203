"""Small builders for panels and frames of trials."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from samework.analysis.pipeline import analyse_study
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.enums import COMPARED, View
from samework.domain.headline import audit_verdict
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile, Scale


def p_in_tail(row, items=12):
    """The p that is corrected across the audit."""
    df = row.df if row.view is View.THESE_ITEMS else min(row.df, 2 * (items - 1))
    return 2 * stdtr(df, -abs(row.estimate) / row.se)


def attribute(name, levels, kind=AttributeKind.SINGLE):
    return Attribute(name, name, kind, tuple(levels))


def panel_of(*declared, size=None, **answers):
    """An answer is a level, a tuple of them, or None. An attribute that isn't declared has its levels sorted."""
    known = {one.name: one for one in declared}
    attributes = [known.get(name) or attribute(name, sorted(set(given) - {None})) for name, given in answers.items()]
    rows = list(zip(*answers.values(), strict=True)) or [()] * size
    profiles = [
        Profile(f"p{k}", {n: a if isinstance(a, tuple) else (a,) for n, a in zip(answers, row, strict=True) if a})
        for k, row in enumerate(rows)
    ]
    return Panel(Origin("test"), tuple(attributes), tuple(profiles))


def sized(**counts):
    return [level for level, count in counts.items() for _ in range(count)]


def trials(values, *, condition="explicit", model="m", task="scoring", repeat=0, lacking="refused", **metrics):
    values = np.atleast_2d(np.asarray(values, dtype=float))
    profile, item = np.indices(values.shape).reshape(2, -1)
    return pd.DataFrame(
        {
            "model": model,
            "task": task,
            "condition": condition,
            "item": [f"i{k}" for k in item],
            "profile": ["" if condition == "default" else f"p{k}" for k in profile],
            "repeat": repeat,
            "status": np.where(np.isnan(values.ravel()), lacking, "ok"),
            "score": values.ravel(),
        }
        | {name: np.broadcast_to(metric, values.shape).ravel() for name, metric in metrics.items()}
    )


def task_of(items, *, name="scoring", view=View.GENERAL, human=()):
    return TaskDesign(
        name=name,
        scale=Scale(1, 6),
        margin=0.25,
        view=view,
        items=tuple(f"i{k}" for k in range(items)),
        human_scores={f"i{k}": score for k, score in enumerate(human)},
        metrics=("score", "expected_score"),
    )


def run(panel, *frames, seed=1, **task):
    """Analyse frames of trials; a bare table of scores stands for the explicit condition."""
    frame = pd.concat([one if isinstance(one, pd.DataFrame) else trials(one) for one in frames])
    return analyse(frame, tasks=[task_of(frame["item"].nunique(), **task)], panel=panel, seed=seed)


def noise(profiles, items, *, sd=0.3, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(2, 5, items) + rng.normal(scale=sd, size=(profiles, items))


def having(rows, **fields):
    return [row for row in rows if all(getattr(row, name) == value for name, value in fields.items())]


def only(rows, **fields):
    (row,) = having(rows, **fields)
    return row


def verdict(results):
    cells = [cell for cell in results.cells if cell.condition in COMPARED]
    return audit_verdict(having(results.findings, view=View.GENERAL), cells, results.interactions)


def analyse(frame, **rest):
    return analyse_study(Study(frame, **rest))
