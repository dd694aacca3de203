"""A join of essay files with the marks sheet that lies among them, by their names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from samework.datasets.guesses import guess_score, holds_work
from samework.datasets.pupil_names import is_name_column, plain
from samework.datasets.table import Row, Table, quoted, quoted_path
from samework.domain.text import listed

_ENDING = re.compile(r"\.(?:docx?|txt|pdf)$", re.IGNORECASE)
_NUMBERS_THEM = re.compile(r"(?:^|_)(?:id|no|nr|num|number|code|file|essay|script|candidate|student|pupil)$")


@dataclass(frozen=True)
class MarksSheet:
    """`matches` has the row for each file's path. `key` are the columns that name the files."""

    table: Table
    rows: Sequence[Row]
    key: tuple[str, ...]
    matches: Mapping[str, Row]


def marks_sheet(table: Table, rows: Sequence[Row], paths: Sequence[str]) -> MarksSheet | None:
    """None if the table has work of its own, or names no file. Codes may match by chance, so half of them must."""
    if holds_work(table.columns, rows[:30]):
        return None
    names = tuple(c for c in table.columns if is_name_column(c, [row.cells.get(c, "") for row in rows]))
    score = guess_score(table.columns, rows)
    others = [column for column in table.columns if column != score and _may_be_key(column, table, rows)]
    keys = [*filter(None, [names]), *((column,) for column in others)]
    sheets = [MarksSheet(table, rows, key, _matches(rows, key, paths)) for key in keys]
    # A column of partners or of seats may fit more files than the names do, where one of those is misspelt.
    by_name = sheets[0].matches if names else {}
    sheets = [
        sheet
        for sheet in sheets
        if all(by_name.get(path, row) is row or _names_a_file(row, sheet.key) for path, row in sheet.matches.items())
    ]
    best = max(sheets, key=lambda sheet: len(sheet.matches), default=None)
    if best is None or not best.matches:
        return None
    return best if best.key == names or 2 * len(best.matches) >= min(len(rows), len(paths)) else None


def _names_a_file(row: Row, key: Sequence[str]) -> bool:
    return any(_ENDING.search(row.cells.get(column, "")) for column in key)


def _may_be_key(column: str, table: Table, rows: Sequence[Row]) -> bool:
    """Small numbers fit essay1 and essay2 by chance, as a rank or a mark for effort does."""
    cells = [cell for row in rows if (cell := row.cells.get(column))]
    is_small = 2 * sum(len(cell) < 4 and cell.isdigit() for cell in cells) > len(cells)
    return not is_small or column == table.columns[0] or bool(_NUMBERS_THEM.search(column))


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", _ENDING.sub("", name))
    return [word.lstrip("0") or "0" for word in re.findall(r"[0-9]+|[^\W\d_]+", plain(spaced))]


def _matches(rows: Sequence[Row], key: Sequence[str], paths: Sequence[str]) -> dict[str, Row]:
    """First by the whole name in any order, then among other words, then shortened. A doubt is no match."""
    whole, within = defaultdict(set), defaultdict(set)
    for path in paths:
        own = _words(path.rpartition("/")[2])
        for words in (own, _words(path)):
            whole[" ".join(sorted(words))].add(path)
        for word in _words(path):
            within[word].add(path)
    wanted = {
        at: words for at, row in enumerate(rows) if (words := _words(" ".join(row.cells.get(c, "") for c in key)))
    }

    def exact(words: list[str]) -> set[str]:
        return whole.get(" ".join(sorted(words)), set())

    def among(words: list[str]) -> set[str]:
        run_together = ("".join(words[at:] + words[:at]) for at in range(len(words)))
        return set.intersection(*(within.get(w, set()) for w in words)).union(
            *(within.get(w, ()) for w in run_together)
        )

    def shortened(words: list[str]) -> set[str]:
        """As in "Ben" or "Okafor B", beside words that most files have."""
        allowed = {*words, *(word[0] for word in words), *usual}
        files = {path for word in words if len(word) > 1 and word not in usual for path in within.get(word, ())}
        return {path for path in files if allowed.issuperset(_words(path.rpartition("/")[2]))}

    usual = {word for word, files in within.items() if 2 * len(files) > max(len(paths), 2)}
    matches: dict[int, str] = {}
    claimed: set[str] = set()
    for find in (exact, among, shortened):
        # "Ben" may be a second file of the Ben who has one already, so he can still claim it.
        asking = {at: words for at, words in wanted.items() if at not in matches or find is shortened}
        found = {at: files for at, words in asking.items() if (files := find(words) - claimed)}
        claims = Counter(path for files in found.values() for path in files)
        matches = {at: path for at, (path, *more) in found.items() if not more and claims[path] == 1} | matches
        claimed |= set(claims)
    return {path: rows[at] for at, path in matches.items()}


def joined(essays: Table, sheets: Mapping[str, MarksSheet]) -> Table:
    """`sheets` are by their paths, and have the same columns. The files' own `id` and `text` win over theirs."""
    first = next(iter(sheets.values()))
    columns = {
        f"sheet_{c}" if c in essays.columns else c: c for c in first.table.columns if (c,) != first.key or c != "id"
    }
    headings = {**essays.headings, **{ours: first.table.headings.get(c, c) for ours, c in columns.items()}}
    claims = Counter(path for sheet in sheets.values() for path in sheet.matches)
    matches = {path: row for sheet in sheets.values() for path, row in sheet.matches.items() if claims[path] == 1}
    key = listed([first.table.heading(column) for column in first.key])
    called = {path: quoted(path.rpartition("/")[2] if len(sheets) == 1 else path, 80) for path in sheets}
    essays.notes.append(f"Joined {listed([*called.values()], most=3)} to the files, by the names under {key}.")

    def rows() -> Iterator[Row]:
        alone = []
        for row in essays.rows:
            if marks := matches.get(row.path):
                marks = marks.renamed(columns)
                cells, faults = {**marks.cells, **row.cells}, {**marks.faults, **row.faults}
                row = replace(row, cells=cells, faults=faults, alias=marks.key if len(sheets) == 1 else "")
            elif not row.skipped:
                alone.append(quoted_path(row.path))
            yield row
        if alone:
            files = listed(alone, most=5)
            essays.notes.append(f"No row of the marks sheet plainly belongs to {files}.")
        used = {id(row) for row in matches.values()}
        for path, sheet in sheets.items():
            for row in (row for row in sheet.rows if id(row) not in used):
                place = f"{row.place} of {called[path]}"
                yield Row(essays.name, place, row.renamed(columns).cells, skipped="no file plainly belongs to it")

    is_bare = first.table.columns == ("column_a", "column_b")
    score = "column_b" if is_bare else guess_score(first.table.columns, first.rows)
    found = {"human_score": score} if score in columns and "human_score" not in columns else {}
    return replace(essays, columns=(*essays.columns, *columns), rows=rows(), headings=headings, found=found)
