"""From the names in a spec to its items and profiles, and on to its design."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from samework.audits.models import Model, find_models
from samework.datasets import read_items, read_panel, starter_items, starter_panel
from samework.design.audit import Design, design_audit
from samework.domain.errors import InputError, in_field
from samework.domain.material import ItemSet, Panel
from samework.domain.spec import Spec
from samework.store import datasets
from samework.store.database import Database

D = TypeVar("D", ItemSet, Panel)

STARTER = "starter:"
UPLOADED = "data:"


@dataclass(frozen=True)
class Draft:
    """A spec with everything that it names looked up, and no model contacted."""

    design: Design
    models: dict[str, Model]


def prepare(db: Database, spec: Spec, *, folder: Path | None) -> Draft:
    """`folder` is what paths are relative to.

    None means that the spec came over HTTP. It may then name nothing on this machine's disk, and no address
    to send its student work and keys to.
    """
    if folder is None and spec.endpoints:
        message = "addresses are not accepted over HTTP; add the endpoint on the Models page, and use its name."
        raise InputError(message, field="endpoints")
    models = find_models(db, spec, folder=folder)
    item_sets = []
    for position, task in enumerate(spec.tasks):
        with in_field(f"tasks[{position}].items"):
            item_sets.append(_load(db, task.items, folder, ItemSet, starter_items, read_items))
    return Draft(design_audit(spec, item_sets, load_panel(db, spec.profiles.source, folder=folder)), models)


def load_panel(db: Database, name: str, *, folder: Path | None) -> Panel:
    with in_field("profiles.source"):
        return _load(db, name, folder, Panel, starter_panel, read_panel)


def read_file(path: Path, kind: str, *, name: str | None = None) -> ItemSet | Panel:
    if kind not in datasets.KINDS.values():
        raise InputError(f"“{kind}” is not a kind of file; use items or profiles.", field="kind")
    return read_items(path, name=name) if kind == "items" else read_panel(path, name=name)


def _load(
    db: Database, name: str, folder: Path | None, kind: type[D], starter: Callable[[str], D], read: Callable[[Path], D]
) -> D:
    if name.startswith(STARTER):
        return starter(name.removeprefix(STARTER))
    if name.startswith(UPLOADED):
        with db.read() as tx:
            return datasets.load(tx, kind, name.removeprefix(UPLOADED))
    if folder is None:
        raise InputError("a path is not accepted over HTTP; upload the file, and give the data:… name that it gets.")
    path = folder / os.path.expanduser(name)
    if not os.path.exists(path):
        raise InputError(f"there is no file {path}; paths are relative to the spec.")
    return read(path)
