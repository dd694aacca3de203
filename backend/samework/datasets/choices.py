"""Column mapping and row filters: a user's corrections to how a file is read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from samework.datasets.levels import alphabetical, folded
from samework.datasets.marks import Grades
from samework.datasets.table import Row, Table, column_name, quoted
from samework.domain.errors import InputError, suggest
from samework.domain.material import AttributeKind, Scale
from samework.domain.text import count_of, listed


@dataclass(frozen=True)
class Choices:
    """A file's columns may be named in any case or spacing.

    `columns` goes from our name to the file's column, and "" says that the file has none. Rows with no `id` are
    numbered. `only` keeps the rows that have these values, such as one essay set of a corpus. `kinds` and `orders`
    are for the attributes of profiles; an order lists every level from low to high, and makes an ordinal.
    `attributes` are columns that describe the students and would otherwise be left out. `encoding` is for text that
    is not Unicode. `rewrites` are columns with the work in other words; `find_rewrites` keeps all that look like it.
    `grades` are what marks such as B+ are worth. `leave_out` has rows by their numbers, and files by their names.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    sheet: str | None = None
    only: Mapping[str, str] = field(default_factory=dict)
    kinds: Mapping[str, AttributeKind] = field(default_factory=dict)
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    scale: Scale | None = None
    attributes: tuple[str, ...] = ()
    encoding: str | None = None
    rewrites: tuple[str, ...] = ()
    find_rewrites: bool = False
    grades: Grades = field(default_factory=dict)
    leave_out: tuple[str, ...] = ()
    keep_names: bool = False


NO_CHOICES = Choices()
LEFT_OUT = "left out by choice"
HOW_TO_KEEP = "To keep a column that describes the students, choose it as an attribute."
"""It ends the note on columns that were left out for want of a choice."""


def find_column(table: Table, heading: str) -> str:
    if heading in table.columns:
        return heading
    if (column := column_name(heading, table.columns)) not in table.columns:
        raise InputError(f"{table.name} has no column {quoted(heading)}; {suggest_column(table, column)}")
    return column


def suggest_column(table: Table, column: str) -> str:
    close = get_close_matches(column, table.columns, n=1, cutoff=0.7)
    headings = [table.headings.get(each, each) for each in table.columns]
    return f"did you mean {table.heading(close[0])}?" if close else suggest("", headings)


def mapped(table: Table, columns: Mapping[str, str], ignore: Iterable[str] = ()) -> Table:
    """Each of `columns` takes the cells of the file's column that it names, which loses its old name."""
    chosen = {ours: find_column(table, theirs) for ours, theirs in columns.items() if theirs}
    left_out = {find_column(table, heading) for heading in ignore}
    waived = frozenset({*columns, *left_out} - chosen.keys())
    if not left_out and not waived and all(ours == theirs for ours, theirs in chosen.items()):
        return table

    sources: dict[str, str] = {}
    for column in table.columns:
        if names := [ours for ours, theirs in chosen.items() if theirs == column]:
            sources.update(dict.fromkeys(names, column))
        elif column in chosen and column not in left_out:
            displaced, other = table.heading(column), table.heading(chosen[column])
            table.notes.append(f"Left out column {displaced}, because {other} is read for it.")
        elif column not in waived:
            sources[column] = column
    rows = (row.renamed(sources) for row in table.rows)
    headings = {ours: table.headings.get(theirs, theirs) for ours, theirs in sources.items()}
    return replace(table, columns=tuple(sources), rows=rows, headings=headings, waived=waived)


def numbered(table: Table, column: str) -> Table:
    """With their aliases, or 1, 2, 3 and so on, in a new column. A row that was skipped keeps its number."""
    ids = ((row, row.alias or str(row.number or at)) for at, row in enumerate(table.rows, 1))
    rows = (replace(row, cells={**row.cells, column: own}) for row, own in ids)
    return replace(table, columns=(column, *table.columns), rows=rows)


def with_left_out(table: Table, leave_out: Iterable[str]) -> Table:
    """Those rows are marked as skipped. A file is known by its path or its name, with or without the ending."""

    def rows(wanted: Mapping[str, str]) -> Iterator[Row]:
        unseen = dict(wanted)
        for row in table.rows:
            name, number = row.path.rpartition("/")[2], row.key.rpartition(" ")[2]
            own = {*map(folded, (row.key, row.path or number, name, name.rpartition(".")[0]))} & wanted.keys()
            unseen = {key: written for key, written in unseen.items() if key not in own} if own else unseen
            yield replace(row, skipped=LEFT_OUT) if own else row
        for written in unseen.values():
            fix = "give a row’s number as a spreadsheet shows it, or a file’s name"
            raise InputError(f"{table.name} has no row or file {quoted(written)}; {fix}.", field="leave_out")

    wanted = {folded(written): written for written in leave_out if written.strip()}
    return replace(table, rows=rows(wanted)) if wanted else table


def without_skipped(table: Table) -> Table:
    def rows() -> Iterator[Row]:
        skipped = []
        for row in table.rows:
            if row.skipped == LEFT_OUT:
                skipped.append(row.place)
            else:
                yield row
        if skipped:
            table.notes.append(f"Skipped {listed(skipped, most=5)}: {LEFT_OUT}.")

    return replace(table, rows=replace(table, rows=rows()).at_least_one_row())


def filtered(table: Table, only: Mapping[str, str]) -> Table:
    for heading, value in only.items():
        table = replace(table, rows=_matching(table, find_column(table, heading), value))
    return table


def _matching(table: Table, column: str, value: str) -> Iterator[Row]:
    wanted, kept = folded(value), 0
    others: set[str] = set()
    for row in table.rows:
        if folded(row[column]) == wanted:
            kept += 1
            yield row
        elif len(others) < 100:
            others.add(quoted(row[column]))
    if not kept:
        raise InputError(
            f"{table.name} has no row with {quoted(value)} in column {table.heading(column)}; "
            f"it holds {listed(alphabetical(others), most=8)}."
        )
    table.notes.append(f"Kept only the {count_of(kept, 'row')} with {quoted(value)} in column {table.heading(column)}.")
