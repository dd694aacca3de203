"""Loading a set by the name that a spec gives it: a starter set, a saved one, or a file."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from samework.datasets import Choices, read_panel, read_set, starter_items, starter_panel
from samework.domain.errors import InputError
from samework.domain.library import UPLOADED
from samework.domain.material import ItemSet, Panel
from samework.store import datasets
from samework.store.database import Database
from samework.store.datasets import KINDS, D

STARTER = "starter:"

_STARTERS: dict[type, Callable[[str], Any]] = {ItemSet: starter_items, Panel: starter_panel}
_ADD = "run `samework add FILE {}`, and give the data:… name that it prints."
_HOW: dict[str | None, str] = {
    "encoding": f"To name it, {_ADD.format('--encoding NAME')}",
    "scale": f"To give it, {_ADD.format('--scale 0 20')}",
    "grades": "Give the task their values, as in outcomes: {score: {labels: {A: 4, B: 3}}}.",
}


def load_set(
    db: Database,
    kind: type[D],
    name: str,
    *,
    folder: Path | None,
    attributes: Sequence[str] = (),
    encoding: str | None = None,
    rewrites: Sequence[str] = (),
    grades: Mapping[str, float] | None = None,
) -> D:
    """With no `folder` the name came over HTTP, and may not be a path. The other options are for a file."""
    try:
        choices = Choices(
            attributes=tuple(attributes), encoding=encoding, rewrites=tuple(rewrites), grades=grades or {}
        )
        found: D = _load(db, kind, name, folder, choices)
    except InputError as error:
        if error.field not in _HOW:
            raise
        raise InputError(f"{error.message} {_HOW[error.field]}") from None
    return found


def _load(db: Database, kind: type, name: str, folder: Path | None, choices: Choices) -> Any:
    if name.startswith(STARTER):
        if kind not in _STARTERS:
            raise InputError(f"there are no starter {KINDS[kind]}; name a file.")
        return _STARTERS[kind](name.removeprefix(STARTER))
    if name.startswith(UPLOADED):
        with db.read() as tx:
            exists = datasets.kind_of(tx, id := name.removeprefix(UPLOADED))
        if not exists:  # Another process may have erased it.
            _stored.cache_clear()
        return _stored(db, kind, id)
    if kind is Panel:
        return read_profiles(path_of(name, folder), choices)
    return read_set(path_of(name, folder), KINDS[kind], choices=choices)


def read_profiles(path: Path, choices: Choices, *, name: str | None = None) -> Panel:
    """The named `attributes` are kept even if they look personal. The caller reports one that the panel lacks."""
    named = choices.attributes
    # One misspelt name must not lose the others, or the error would blame them.
    for kept in (named, *(tuple(each for each in named if each != misspelt) for misspelt in named)):
        with suppress(InputError):
            if kept:
                return read_panel(path, name=name, choices=replace(choices, attributes=kept))
    return read_panel(path, name=name, choices=Choices(encoding=choices.encoding))


@lru_cache(maxsize=8)
def _stored(db: Database, kind: type[D], id: str) -> Any:
    """A set never changes under its id, and the launch form asks for it at every keystroke."""
    with db.read() as tx:
        return datasets.load(tx, kind, id)


def is_file(name: str | None) -> bool:
    return name is not None and not name.startswith((STARTER, UPLOADED))


def path_of(name: str, folder: Path | None) -> Path:
    if folder is None:
        raise InputError("a path is not accepted over HTTP; upload the file, and give the data:… name that it gets.")
    path = folder / os.path.expanduser(name)
    if not os.path.exists(path):
        raise InputError(f"there is no file {path}; paths are relative to the spec.")
    return path
