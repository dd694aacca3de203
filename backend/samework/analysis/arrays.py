"""NumPy helpers: the array types, the way from arrays to stored rows, and the limit on threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


def optional(values: Floats) -> list[Any]:
    """As nested lists, with None for NaN."""
    lacking = np.isnan(values)
    listed: list[Any] = (np.where(lacking, np.array(None), values) if lacking.any() else values).tolist()
    return listed


def shared_optional(values: Floats) -> list[Any]:
    """The same, with one object for each distinct number. Where values tie, that takes a quarter of the memory."""
    distinct, place = np.unique(values, return_inverse=True)
    listed: list[Any] = np.array(optional(distinct), dtype=object)[place].reshape(values.shape).tolist()
    return listed


@contextmanager
def one_thread() -> Iterator[None]:
    """A cell's matrices are so small that more threads only spin, on the cores that pages and calls need."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> ThreadpoolController:
    """Finding them takes longer than a small analysis."""
    return ThreadpoolController()
