"""One response in a log, and the picking of its parts out of JSON that may lack any of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from samework.datasets.formats.base import cell_text
from samework.datasets.formats.json_files import Object
from samework.datasets.table import column_name

_OURS = {"model", "text", "score", "prompt", "status", "error", "repeat", "model_version"}


@dataclass(frozen=True)
class Entry:
    place: str
    cells: Mapping[str, str]


def part(value: object, *keys: str) -> object:
    for key in keys:
        value = dict(value).get(key) if isinstance(value, Object) else None
    return value


def cell(value: object, *keys: str) -> str:
    return cell_text(part(value, *keys)) or ""


def parts(value: object, *keys: str) -> list[object]:
    return found if isinstance(found := part(value, *keys), list) else []


def own_cells(value: object, prefix: str) -> dict[str, str]:
    """A user's variables. One with a name that the log itself needs, such as `text`, is given the `prefix`."""
    return {f"{prefix}_{name}" if name in _OURS else name: text for name, text in _flat(value, "") if name}


def _flat(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Object):
        for key, inner in value:
            yield from _flat(inner, f"{path} {key}")
    else:
        yield column_name(path), cell(value)
