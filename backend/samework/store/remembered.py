"""What never changes, kept in the process once it has been read.

A key must name its value for good, as no process hears of another's changes. Most ids don't: SQLite gives a deleted
row's id to the next, and an audit from a bundle has the same id each time that it is imported.
"""

import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import _lru_cache_wrapper
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Engine

from samework.store.database import Tx

T = TypeVar("T")

MOST_BYTES = 300_000_000
_ENTRY = 1000


class Memory:
    """When it is full, it forgets what was used longest ago."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most, self.size = most_bytes, 0
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        """None if it is not there."""
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key)
            return self._kept[key][0]

    def put(self, key: Hashable, value: object, size: int = 0) -> None:
        """`size` is about how many bytes it holds."""
        size += _ENTRY
        with self._lock:
            self.size -= self._kept.pop(key, (None, 0))[1]
            if size <= self._most // 2:
                self._kept[key] = value, size
                self.size += size
            while self.size > self._most:
                self.size -= self._kept.popitem(last=False)[1][1]

    def recall(self, key: Hashable, load: Callable[[], T], size: Callable[[T], int]) -> T:
        value: T | None = self.get(key)
        if value is None:
            value = load()
            self.put(key, value, size(value))
        return value


_MEMORIES: WeakKeyDictionary[Engine, Memory] = WeakKeyDictionary()


def memory_of(tx: Tx) -> Memory:
    """Each open database has its own."""
    return _MEMORIES.get(tx.engine) or _MEMORIES.setdefault(tx.engine, Memory())


def forget(engine: Engine) -> None:
    _MEMORIES.pop(engine, None)


def forget_all(engine: Engine) -> None:
    """Also empty every function's bounded cache, which may hold a prompt or a reply. Unbounded ones hold constants."""
    forget(engine)
    for name, module in list(sys.modules.items()):
        for each in list(vars(module).values()) if name.startswith("samework.") else ():
            if isinstance(each, _lru_cache_wrapper) and each.cache_info().maxsize:
                each.cache_clear()


def size_of(value: object) -> int:
    """A rough count of bytes, which takes a long sequence's first, middle and last members to be like the rest."""
    if isinstance(value, str | bytes):
        return 50 + len(value)
    if isinstance(value, dict | set):
        return 200 + 2 * size_of(list(value.values() if isinstance(value, dict) else value))
    if isinstance(value, list | tuple):
        some = value if len(value) <= 3 else (value[0], value[len(value) // 2], value[-1])
        return 60 + len(value) * sum(8 + size_of(each) for each in some) // max(1, len(some))
    if hasattr(value, "__dataclass_fields__"):
        return 100 + sum(30 + size_of(each) for each in vars(value).values())
    return 24
