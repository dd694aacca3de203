"""Other tools' logs, as tables."""

from collections.abc import Callable, Iterator
from pathlib import Path

from samework.datasets import limits
from samework.datasets.imported import inspect_logs, promptfoo
from samework.datasets.imported.entries import Entry
from samework.datasets.table import Row, Source, Table
from samework.domain.errors import InputError
from samework.domain.notices import Notice

LOGS = INSPECT, PROMPTFOO = "Inspect AI log", "promptfoo results"
_HEAD = 1 << 16


def log_table(path: Path, name: str) -> Table | None:
    """None if the file is no log. A folder is read for its Inspect logs, as each model has its own."""
    try:
        if path.is_dir():
            logs = [
                each for each in sorted(path.iterdir()) if each.is_file() and inspect_logs.is_log(each, _head(each))
            ]
            return _inspect(name, [(each, each.name) for each in logs]) if logs else None
        head = _head(path)
    except OSError:  # The reader of tables says why.
        return None
    if inspect_logs.is_log(path, head):
        return _inspect(name, [(path, name)])
    if promptfoo.is_results(head):
        limits.check_size(f"{name} is", path.stat().st_size, limits.FILE_BYTES)
        return _table(name, PROMPTFOO, lambda notices: promptfoo.entries(path, name, notices))
    return None


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def _inspect(name: str, logs: list[tuple[Path, str]]) -> Table:
    limits.check_size(f"{name} is", sum(path.stat().st_size for path, _ in logs), limits.FILE_BYTES)
    return _table(name, INSPECT, lambda notices: (e for log in logs for e in inspect_logs.entries(*log, notices)))


def _table(name: str, format: str, entries: Callable[[list[Notice]], Iterator[Entry]]) -> Table:
    """Entries may leave columns out, so the log is read twice: for its columns, then for its rows."""
    notices: list[Notice] = []
    columns: dict[str, None] = {}
    labels = set()
    for count, entry in enumerate(_checked(name, entries(notices)), 1):
        limits.check_count(f"{name} has", count, limits.ROWS, "responses")
        columns |= dict.fromkeys(column for column, cell in entry.cells.items() if cell or column == "text")
        limits.check_count(f"{name} has", len(columns), limits.COLUMNS, "columns")
        labels.add(tuple(entry.cells.get(column) for column in ("task_name", "prompt_label")))
    if not columns:
        raise InputError(f"{name} holds no responses; choose the log of a run that got some.")
    kept = [column for column in columns if len(labels) > 1 or column not in ("task_name", "prompt_label")]
    rows = (Row(name, entry.place, entry.cells) for entry in _checked(name, entries([])))
    return Table(name, tuple(kept), rows, [], source=Source(format), notices=notices)


def _checked(name: str, entries: Iterator[Entry]) -> Iterator[Entry]:
    try:
        yield from entries
    except UnicodeError:
        raise InputError(f"{name} is not UTF-8; use the file as the tool wrote it.") from None
