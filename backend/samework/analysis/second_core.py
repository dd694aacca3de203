"""Work that a second process does while the analysis goes on. A thread would be slower than none."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_IDLE_SECONDS = 60
"""So the process ends even if this one is killed."""


@contextmanager
def second_core(*, wanted: bool) -> Iterator[Callable[[Callable[[], T]], Callable[[], T]]]:
    """Gives a function that takes a computation and returns a call for its result, which lasts until the block ends."""
    if not wanted:
        yield lambda compute: compute
        return
    from loky import ProcessPoolExecutor  # Python's own would run the user's script again.

    process = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_ignore_signals)
    try:
        yield lambda compute: process.submit(compute).result
    finally:
        process.shutdown(kill_workers=True)


def _ignore_signals() -> None:
    """They reach the whole process group, and an audit that is interrupted must not fail for it."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
