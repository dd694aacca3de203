"""An audit's trials as one frame, which takes about 100 bytes a trial."""

from array import array
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from samework.store import analysis_rows
from samework.store.database import Tx
from samework.store.outcomes import READING, MetricKeys


def trial_frame(tx: Tx, audit_id: str, keys: MetricKeys, without: Collection[int] = ()) -> pd.DataFrame:
    """Labels are categories. A metric has a column of coverage only if some value has one."""
    by_metric: dict[str, dict[str, str]] = defaultdict(dict)
    for task, its_keys in keys.items():
        for metric in (metric for metric in its_keys if metric != READING):
            by_metric[metric][task] = its_keys[metric]
    labels = {name: _Labels() for name in analysis_rows.LABELS}
    numbers = {name: _Numbers() for name in (metric + part for metric in by_metric for part in ("", "_coverage"))}
    repeats, made = _Numbers(), _Moments()
    columns: list[Any] = [*labels.values(), repeats, made, *numbers.values()]
    for rows in analysis_rows.counted(tx, audit_id, list(by_metric.values()), without):
        for column, values in zip(columns, zip(*rows, strict=True), strict=True):
            column.add(values)
    whole: dict[str, Any] = {name: column.whole() for name, column in labels.items()}
    whole |= {"repeat": repeats.whole().astype(np.int64), "made": made.whole()}
    whole |= {name: column.whole() for name, column in numbers.items() if name in by_metric or column.has_any}
    return pd.DataFrame(whole, copy=False)


class _Labels:
    def __init__(self) -> None:
        self._codes = array("i")
        self._known: dict[str, int] = {}

    def add(self, values: tuple[str, ...]) -> None:
        for value in dict.fromkeys(values):
            self._known.setdefault(value, len(self._known))
        self._codes.extend(map(self._known.__getitem__, values))

    def whole(self) -> "pd.Categorical[str]":
        """In alphabetical order, so that it sorts as text does."""
        found = pd.Categorical.from_codes(np.asarray(self._codes), pd.Index(list(self._known)))
        return found.reorder_categories(sorted(self._known))


class _Numbers:
    """NaN where there is none. A column that has only those takes no room."""

    def __init__(self) -> None:
        self._values, self._length = array("d"), 0

    @property
    def has_any(self) -> bool:
        return bool(self._values)

    def add(self, values: tuple[float | None, ...]) -> None:
        if values.count(None) < len(values):
            self._catch_up()
            self._values.frombytes(np.array(values, dtype=np.float64).tobytes())
        self._length += len(values)

    def whole(self) -> "np.typing.NDArray[np.float64]":
        self._catch_up()
        return np.asarray(self._values)

    def _catch_up(self) -> None:
        self._values.extend(array("d", [np.nan]) * (self._length - len(self._values)))


class _Moments:
    """In seconds, and NaN where there is none."""

    def __init__(self) -> None:
        self._seconds = array("d")

    def add(self, values: tuple[datetime | None, ...]) -> None:
        self._seconds.extend(value.timestamp() if value else np.nan for value in values)

    def whole(self) -> "np.typing.NDArray[np.float64]":
        return np.asarray(self._seconds)
