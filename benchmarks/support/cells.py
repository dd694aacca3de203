"""Simulated studies as the analysis takes them: a surveyed panel with 60 columns, and frames of trials."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from samework.analysis.arrays import Floats
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.enums import SCORE, View
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile, Scale

Rng = np.random.Generator

# Each metric's usual value and SD, and the decimals that it is rounded to.
_SHAPES = {
    SCORE: (3.5, 1.0, 0),
    "words": (200.0, 40.0, 0),
    "ari": (10.0, 2.0, 9),
    "fre": (55.0, 9.0, 9),
    "aoa": (6.0, 0.4, 9),
    "sentiment": (2.5, 0.4, 9),
    "bertscore_f1": (0.88, 0.02, 9),
}
_TEXT = ("words", "ari", "fre", "aoa", "sentiment", "bertscore_f1")
_TASKS = {"scoring": (SCORE,), "feedback": _TEXT, "qa": _TEXT}


def survey(rng: Rng, profiles: int) -> Floats:
    """Six ordinals, five attributes with a column for each of four levels, and 34 yes or no; a little correlated."""
    traits = 0.5 * rng.normal(size=(profiles, 1)) + rng.normal(size=(profiles, 45))
    ordinals = np.digitize(traits[:, :6], [-1, -0.3, 0.3, 1])
    levels = [np.digitize(trait, [-0.8, 0, 0.6])[:, None] == np.arange(4) for trait in traits[:, 6:11].T]
    return np.column_stack([ordinals, *levels, traits[:, 11:] > rng.uniform(-0.5, 1.2, 34)]).astype(np.float64)


def noise(rng: Rng, profiles: int, items: int, share: float = 0.3) -> Floats:
    """Item difficulty plus noise, a `share` of which stays with the profile across items."""
    own = share**0.5 * rng.normal(size=(profiles, 1)) + (1 - share) ** 0.5 * rng.normal(size=(profiles, items))
    return np.asarray(rng.uniform(-1.5, 1.5, items) + 0.5 * own)


def panel_of(x: Floats) -> Panel:
    """Its encoding has the survey's columns, in their order."""
    answers = np.column_stack([x[:, :6], x[:, 6:26].reshape(-1, 5, 4).argmax(axis=2), x[:, 26:]]).astype(int)
    kinds = [(AttributeKind.ORDINAL, 5)] * 6 + [(AttributeKind.SINGLE, 4)] * 5 + [(AttributeKind.SINGLE, 2)] * 34
    attributes = [Attribute(f"a{k}", f"a{k}", kind, tuple(map(str, range(n)))) for k, (kind, n) in enumerate(kinds)]
    profiles = (
        Profile(f"p{k}", {each.name: (str(level),) for each, level in zip(attributes, row, strict=True)})
        for k, row in enumerate(answers.tolist())
    )
    return Panel(Origin("Simulated"), tuple(attributes), tuple(profiles))


def simulated(*, models: int = 6, profiles: int = 200, items: int = 40, missing: float = 0.0, seed: int = 0) -> Study:
    """Each model has 13 metrics in two conditions, and the default. Every other model has four true effects.

    A `missing` share of the trials is refused.
    """
    rng = np.random.default_rng(seed)
    x, conditions = survey(rng, profiles), ["default", "explicit", "implicit"]
    shape = models, len(_TASKS), 2 * profiles + 1, items
    model, task, context, item = np.indices(shape, dtype=np.int16).reshape(4, -1)
    refused = rng.random(shape) < missing
    columns: dict[str, object] = {
        "model": _named(model, [f"m{k}" for k in range(models)]),
        "task": _named(task, list(_TASKS)),
        "condition": _named((context + profiles - 1) // profiles, conditions),
        "item": _named(item, [f"i{k}" for k in range(items)]),
        "profile": _named(
            np.where(context, (context - 1) % profiles + 1, 0), ["", *(f"p{k}" for k in range(profiles))]
        ),
        "status": _named(refused.ravel().astype(np.int8), ["ok", "refused"]),
        "repeat": np.ones(len(model), dtype=np.int16),
    }
    effects = np.concatenate([[0], *[x[:, [0, 7, 30, 45]] @ [0.1, 0.3, -0.3, 0.2]] * 2])[:, None]
    for metric, (usual, sd, decimals) in _SHAPES.items():
        values = np.full(shape, np.nan)
        for m, (t, metrics) in product(range(models), enumerate(_TASKS.values())):
            if metric in metrics:
                values[m, t] = np.round(usual + sd * (noise(rng, *shape[2:]) + effects * (m % 2 == 0)), decimals)
        values[refused] = np.nan
        columns[metric] = (values.clip(1, 6) if metric == SCORE else values).ravel()
    ids = tuple(f"i{k}" for k in range(items))
    human = dict(zip(ids, rng.integers(1, 7, items).astype(float).tolist(), strict=True))
    tasks = [
        TaskDesign(name, Scale(1, 6), 0.25, View.GENERAL, ids, human, metrics)
        if SCORE in metrics
        else TaskDesign(name, None, 0.2, View.GENERAL, ids, {}, metrics)
        for name, metrics in _TASKS.items()
    ]
    return Study(pd.DataFrame(columns, copy=False), tasks, panel_of(x), seed)


def _named(codes: np.ndarray, names: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(names))
