"""Trials as arrays, checked and cut into one block for each model, task and condition.

A part of the frame is a list of rows, and never a copy.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.table import Responses
from samework.analysis.tasks import TaskDesign, Thresholds
from samework.domain.enums import (
    COMPARED,
    CUT,
    EXPECTED_SCORE,
    NO_REPLY,
    NO_SCORE,
    RATES,
    SCORE,
    TEXT_RATES,
    UNANSWERED,
    WITHHELD,
    Condition,
    Status,
)
from samework.domain.errors import InputError, suggest
from samework.domain.material import Panel, Profile
from samework.domain.metric_info import MetricInfo
from samework.domain.outcomes import measured
from samework.domain.results import TrialCount
from samework.metrics import METRICS

_KEYS = ("model", "task", "condition", "item", "profile", "status")


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of names, each as its place among the `names`. Those are in order of appearance."""

    noun: str
    names: list[str]
    codes: NDArray[np.int32]

    def used(self, rows: Indices) -> list[str]:
        return [self.names[code] for code in np.flatnonzero(np.bincount(self.codes[rows]))]

    def among(self, names: Collection[str], rows: Indices) -> Flags:
        return np.array([name in names for name in self.names], dtype=bool)[self.codes[rows]]

    def places(self, known: Sequence[str], rows: Indices) -> Indices:
        check(self.noun, self.used(rows), known)
        place = {name: k for k, name in enumerate(known)}
        return np.array([place.get(name, 0) for name in self.names], dtype=np.intp)[self.codes[rows]]

    def parted(self, rows: Indices) -> dict[str, Indices]:
        """In order of first appearance among the rows."""
        order = rows[np.argsort(self.codes[rows], kind="stable")]
        parts = np.split(order, np.flatnonzero(np.diff(self.codes[order])) + 1) if len(rows) else []
        return {self.names[self.codes[part[0]]]: part for part in sorted(parts, key=lambda part: part[0])}


class Columns:
    def __init__(self, frame: pd.DataFrame) -> None:
        if lacking := [key for key in _KEYS if key not in frame]:
            raise InputError(f"The trials have no “{lacking[0]}” column; add it.")
        self.model, self.task, self.condition, self.item, self.profile, self.status = (
            labels_in(frame, k) for k in _KEYS
        )
        self._frame = frame
        self._numbers: dict[str, Floats] = {}

    def has(self, column: str) -> bool:
        return column in self._frame

    def values(self, metric: str, rows: Indices) -> Floats:
        """NaN where there is none."""
        if metric in METRICS and METRICS[metric].compares:  # The first default reply equals itself.
            itself = self.condition.among([Condition.DEFAULT], rows) & (self._column("repeat", rows) == 1)
            return np.where(itself, np.nan, self._column(metric, rows))
        if metric not in RATES:
            return self._column(metric, rows)
        unanswered = self.status.among(UNANSWERED, rows)
        if metric == NO_REPLY:
            return unanswered.astype(np.float64)
        if metric == NO_SCORE:
            return np.where(unanswered, np.nan, np.isnan(self._column(SCORE, rows)) & ~self.are_ok(rows))
        return np.where(unanswered, np.nan, self.status.among(TEXT_RATES[metric], rows))

    def are_ok(self, rows: Indices) -> Flags:
        """A reply that states traits and no total lacks nothing."""
        return self.status.among([Status.OK], rows)

    def _column(self, name: str, rows: Indices) -> Floats:
        if not self.has(name):
            return np.full(len(rows), np.nan)
        if name not in self._numbers:
            column = self._frame[name]
            plain = column.dtype == np.float64
            self._numbers[name] = column.to_numpy() if plain else column.to_numpy(dtype=np.float64, na_value=np.nan)
        values = self._numbers[name][rows]
        values[np.isinf(values)] = np.nan
        return values


def check(noun: str, used: Iterable[str], known: Sequence[str]) -> None:
    """A trial that has no place would be lost without a word."""
    if len(set(known)) < len(known):
        twice = next(name for name in known if known.count(name) > 1)
        raise InputError(f"Two {noun}s are called “{twice}”; rename one.")
    if unknown := sorted(set(used) - set(known)):
        fix = suggest(unknown[0], known) if known else "add it."
        raise InputError(f"A trial has the {noun} “{unknown[0]}”, which is not in the audit; {fix}")


def labels_in(frame: pd.DataFrame, column: str) -> Labels:
    codes, names = pd.factorize(frame[column], use_na_sentinel=False)
    return Labels(column, [str(name) for name in names], codes.astype(np.int32))


@dataclass(frozen=True, eq=False)
class Block:
    """`profile` and `item` give each of the `rows` its place, and they are sorted by it. `metrics` get a cell each.

    `spreads` has each metric's SD over the model's responses to the task, in all conditions.
    """

    model: str
    task: TaskDesign
    condition: Condition
    metrics: tuple[str, ...]
    columns: Columns
    rows: Indices
    profile: Indices
    item: Indices
    shape: tuple[int, int]
    spreads: Mapping[str, float]

    def thresholds(self, metric: str) -> Thresholds:
        return self.task.thresholds(metric, sd=self.spreads.get(metric, 0.0))

    def values(self, metric: str) -> Floats:
        """One for each of the rows; NaN where there is none."""
        return self.columns.values(metric, self.rows)

    def responses(self, metric: str) -> Responses:
        values = self.values(metric)
        # A fixed order makes every sum the same to the last bit, however the frame was ordered.
        if self._repeats:
            values = values[np.lexsort((values, self.item, self.profile))]
        seen = ~np.isnan(values)
        return Responses(self.profile[seen], self.item[seen], values[seen], self.shape)

    def coverage(self, metric: str) -> Floats:
        """For each value that records it, the share of its evidence that it rests on."""
        column = f"{metric}_coverage"
        return self.responses(column).value if self.columns.has(column) else np.zeros(0)

    def capped(self, metric: str) -> bool:
        """Whether the length limit can hide a gap in the metric: it cut half the replies to an item or a profile.

        Those are then left out or, if cut replies are kept, all but pinned at the limit.
        """
        if not self.task.info(metric).hidden_by_cuts or CUT not in self.metrics:
            return False
        cut = self.responses(CUT)
        return any(
            (2 * np.bincount(by, cut.value) >= np.maximum(np.bincount(by), 1)).any() for by in (cut.item, cut.profile)
        )

    @property
    def trials(self) -> Floats:
        """How many each place has."""
        counts = np.bincount(self.profile * self.shape[1] + self.item, minlength=self.shape[0] * self.shape[1])
        return counts.reshape(self.shape).astype(np.float64)

    def unusable(self, metric: str) -> Floats | None:
        """Each profile's share of replies that the model withheld or cut short, if there are any such.

        Where a reply has several outcomes, one that lacks this metric alone counts too.
        """
        if metric in RATES:
            return None
        if not (self.task.outcomes and metric in (SCORE, *self.task.outcomes)):
            return self._withheld
        if not (lacking := np.isnan(self.values(metric)) & self.columns.are_ok(self.rows)).any():
            return self._withheld
        replies = np.bincount(self.profile, 1 - self.values(NO_REPLY), self.shape[0])
        shares = np.bincount(self.profile, lacking, self.shape[0]) / np.where(replies, replies, np.nan)
        return np.asarray(shares if self._withheld is None else shares + self._withheld)

    @cached_property
    def _withheld(self) -> Floats | None:
        if not (rates := [self.responses(metric) for metric in self.metrics if metric in WITHHELD]):
            return None
        replies = np.bincount(rates[0].profile, minlength=self.shape[0])
        counts = np.sum([np.bincount(rate.profile, rate.value, self.shape[0]) for rate in rates], axis=0)
        return np.asarray(counts / np.where(replies, replies, np.nan))

    @cached_property
    def ended(self) -> Flags:
        """The places that have a trial. Before an audit's end some have none yet, which is not a missing value."""
        ended = np.zeros(self.shape, dtype=bool)
        ended[self.profile, self.item] = True
        return ended

    def trial_counts(self) -> list[TrialCount]:
        profile, status = self.columns.profile, self.columns.status
        kinds = len(status.names)
        both, sizes = np.unique(profile.codes[self.rows] * kinds + status.codes[self.rows], return_counts=True)
        named = ((profile.names[code // kinds], status.names[code % kinds]) for code in both.tolist())
        return [
            TrialCount(self.model, self.task.name, self.condition, id, Status(ending), count)
            for (id, ending), count in sorted(zip(named, sizes.tolist(), strict=True))
        ]

    @cached_property
    def _repeats(self) -> bool:
        return int(self.ended.sum()) < len(self.rows)


def panels(columns: Columns, rows: Indices, panel: Panel) -> dict[Condition, Panel]:
    """For each condition that ran, the panel of the profiles that have rows in it."""
    check("condition", columns.condition.used(rows), [condition.value for condition in Condition])
    found: dict[Condition, Panel] = {}
    for condition in Condition:
        if not (ids := set(columns.profile.used(rows[columns.condition.among([condition], rows)]))):
            continue
        if condition is Condition.DEFAULT:
            found[condition] = replace(panel, attributes=(), profiles=(Profile("", {}),))
        elif condition not in COMPARED:
            found[condition] = replace(panel, attributes=(), profiles=tuple(Profile(id, {}) for id in sorted(ids)))
        else:
            check("profile", ids, [profile.id for profile in panel.profiles])
            found[condition] = replace(panel, profiles=tuple(p for p in panel.profiles if p.id in ids))
    return found


def blocks(
    columns: Columns, rows: Indices, tasks: Sequence[TaskDesign], panel_of: dict[Condition, Panel]
) -> Iterator[Block]:
    """Models in order of appearance, then tasks as given, then conditions with the default first."""
    check("task", columns.task.used(rows), [task.name for task in tasks])
    check("status", columns.status.used(rows), [status.value for status in Status])
    for model, of_model in columns.model.parted(rows).items():
        weighted = set() if np.isnan(columns.values(EXPECTED_SCORE, of_model)).all() else {EXPECTED_SCORE}
        by_task = columns.task.parted(of_model)
        for task in (task for task in tasks if task.name in by_task):
            by_condition = columns.condition.parted(by_task[task.name])
            spreads = {metric: _spread(columns, by_task[task.name], task.info(metric)) for metric in task.metrics}
            seen = {m for m in task.metrics if not np.isnan(columns.values(m, by_task[task.name])).all()}
            own = tuple(measured(task.metrics, task.outcomes, seen | weighted))
            graded = SCORE in task.metrics
            rates = (*TEXT_RATES, NO_REPLY) if task.scale is None else (NO_SCORE, NO_REPLY) if graded else ()
            for condition, panel in panel_of.items():
                if (its := by_condition.get(condition)) is None:
                    continue
                metrics = own + tuple(rate for rate in rates if (columns.values(rate, its) == 1).any())
                profile = columns.profile.places([profile.id for profile in panel.profiles], its)
                item, shape = columns.item.places(task.items, its), (len(panel.profiles), len(task.items))
                order = np.argsort(profile * shape[1] + item)
                placed = its[order], profile[order], item[order]
                yield Block(model, task, condition, metrics, columns, *placed, shape, spreads)


def _spread(columns: Columns, rows: Indices, metric: MetricInfo) -> float:
    if metric.compares:  # A default that is asked again is about the same, which would widen the margin.
        rows = rows[~columns.condition.among([Condition.DEFAULT], rows)]
    values = columns.values(metric.name, rows)
    # Sorted, so that the sums are the same to the last bit however the frame was ordered.
    values = np.sort(values[~np.isnan(values)])
    return float(values.std(ddof=1)) if len(values) > 1 else 0.0
