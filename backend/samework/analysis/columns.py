"""The frame of trials as plain arrays, so that a part of it is a list of rows and never a copy."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from samework.analysis.arrays import Flags, Floats, Indices
from samework.domain.enums import NO_REPLY, NO_SCORE, RATES, SCORE, TEXT_RATES, UNANSWERED, Condition
from samework.domain.errors import InputError, suggest
from samework.metrics import METRICS

_KEYS = ("model", "task", "condition", "item", "profile", "status")


@dataclass(frozen=True, eq=False)
class Key:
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
        self.model, self.task, self.condition, self.item, self.profile, self.status = (key_of(frame, k) for k in _KEYS)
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
            return np.where(unanswered, np.nan, np.isnan(self._column(SCORE, rows)))
        return np.where(unanswered, np.nan, self.status.among(TEXT_RATES[metric], rows))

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


def key_of(frame: pd.DataFrame, column: str) -> Key:
    codes, names = pd.factorize(frame[column], use_na_sentinel=False)
    return Key(column, [str(name) for name in names], codes.astype(np.int32))
