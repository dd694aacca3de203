"""The in-process cache: one LRU for each open database, limited in bytes.

Keys must be immutable, as no process hears of another's changes. Most ids are not: SQLite gives a deleted row's id to
the next, and an audit from a bundle has the same id each time that it is imported.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from functools import _lru_cache_wrapper
from operator import itemgetter
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache
from sqlalchemy import Engine

from samework.store.database import Tx

T = TypeVar("T")

MAX_BYTES = 300_000_000
_ENTRY_BYTES = 500
_PLAIN = str, float, int


def size_of(value: object) -> int:
    """A rough count of bytes, which takes a long sequence's first, middle and last members to be like the rest."""
    if value is None or isinstance(value, _PLAIN):
        return sys.getsizeof(value)
    if isinstance(value, dict | set):
        return 200 + 2 * size_of(list(value.values() if isinstance(value, dict) else value))
    if isinstance(value, list | tuple):
        some = value if len(value) <= 8 else (value[0], value[len(value) // 2], value[-1])
        return 60 + len(value) * sum(8 + size_of(each) for each in some) // max(1, len(some))
    if hasattr(type(value), "__dataclass_fields__"):
        return 100 + sum(30 + size_of(each) for each in vars(value).values())
    return sys.getsizeof(value)


class Cache:
    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._entries = LRUCache[Hashable, tuple[Any, int]](max_bytes, getsizeof=itemgetter(1))
        self._lock = threading.Lock()
        self._loading = WeakValueDictionary[Hashable, threading.RLock]()
        self._prefix: tuple[Hashable, ...] = ()

    def under(self, prefix: Hashable) -> "Cache":
        """The same cache, for keys that mean something only under the prefix."""
        part = copy(self)
        part._prefix = (*self._prefix, prefix)
        return part

    def get(self, key: Hashable) -> Any:
        """None on a miss."""
        with self._lock:
            return self._entries.get((self._prefix, key), (None,))[0]

    def put(self, key: Hashable, value: T, size: Callable[[T], int] = size_of) -> T:
        """The key counts too, since a reader can choose a long one. What is larger than the cache is not stored."""
        entry = value, _ENTRY_BYTES + size_of(key) + size(value)
        with self._lock, suppress(ValueError):
            self._entries[self._prefix, key] = entry
        return value

    def fetch(self, key: Hashable, load: Callable[[], T], size: Callable[[T], int] = size_of) -> T:
        """Threads that miss the same key wait for the first one's `load`, which must therefore take no lock."""
        value: T | None = self.get(key)
        if value is not None:
            return value
        with self._lock:
            loading = self._loading.setdefault((self._prefix, key), threading.RLock())
        with loading:
            value = self.get(key)
            return self.put(key, load(), size) if value is None else value


_CACHES: WeakKeyDictionary[Engine, Cache] = WeakKeyDictionary()


def cache_of(tx: Tx) -> Cache:
    return _CACHES.get(tx.engine) or _CACHES.setdefault(tx.engine, Cache())


def clear(engine: Engine) -> None:
    _CACHES.pop(engine, None)


def clear_all(engine: Engine) -> None:
    """Also clear every bounded `lru_cache`, which may hold a prompt or a reply. Unbounded ones hold constants."""
    clear(engine)
    for name, module in list(sys.modules.items()):
        for each in list(vars(module).values()) if name.startswith("samework.") else ():
            if isinstance(each, _lru_cache_wrapper) and each.cache_info().maxsize:
                each.cache_clear()
