"""Class lists: which rows of a teacher's file are work, and that work without the pupils' names."""

import re
from ast import literal_eval
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from posixpath import commonprefix
from statistics import median_low
from warnings import catch_warnings

from samework.datasets.choices import LEFT_OUT, Choices
from samework.datasets.formats.essay_files import IDS_HAVE_FOLDERS
from samework.datasets.marks import is_no_mark, mark, says_absent, sums_up
from samework.datasets.personal import has_address
from samework.datasets.pupil_names import (
    MASK,
    Name,
    NameMask,
    is_name_column,
    name_in_cell,
    names_in_labels,
    signed_names,
)
from samework.datasets.table import Row, RowReading, Several, Table, quoted, quoted_path, tidy
from samework.domain.errors import InputError
from samework.domain.text import count_of, listed

_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_LIST = re.compile(rf"\[\s*(?:(?:{_STRING})\s*,?\s*)*+\]")
_PERHAPS = re.compile(r"^column_|(?:^|_)(?:name|student|pupil|learner)(?:_|$)")
_OTHERS = re.compile(
    r"teacher|marker|parent|school|tit[lru]|titel|headline|heading|them[ae]|topic|subject|prompt|assignment|task|book|model"
)
_ESSAY = 100
"""The typical length from which the work is prose, where “absent” or “average” is no answer to a question."""
_LISTED = 300


def class_work(table: Table, uses: Mapping[str, str], choices: Choices, rewrites: Sequence[str]) -> tuple[Table, bool]:
    """Also whether the ids are names, and must give way to numbers.

    `uses` has the file's column for each of ours. `rewrites` are the columns with the work in other words.
    """
    text, id_column = uses["text"], uses.get("id", "")
    rows, told, perhaps = _held(table, {*uses.values(), *rewrites, *choices.attributes})
    rows = _with_paragraphs_joined(rows, text, table.notes)
    is_prose = median_low([len(work) for row in rows if (work := row.cells.get(text))] or [0]) >= _ESSAY
    told, perhaps = [column for column in told if column != text], perhaps if is_prose else []
    others = [c for c in table.columns if is_prose and c not in (*uses.values(), *rewrites) and not _OTHERS.search(c)]
    labels = [
        c
        for c in (id_column, *told, *perhaps[:1])
        if c and c != text and 2 * sum(bool(r.cells.get(c)) for r in rows) > len(rows)
    ]
    rows = [replace(row, skipped=row.skipped or _why_no_work(row, uses, labels, is_prose=is_prose)) for row in rows]
    names, named = _names(rows, text, id_column, told, perhaps, [id_column, *others] if is_prose else [])
    has_names = bool(named) and not choices.keep_names
    has_files = any(row.path for row in rows)
    renumber = has_names and (id_column in named or not id_column or (id_column == "id" and has_files))
    rows = [replace(row, alias=row.alias or row.key if renumber else "") for row in rows]

    masked = rows
    if has_names:
        masked = _masked(rows, names, [text, *rewrites], uses.get("assignment", ""), named, table.notes)
    table.reading.has_names = bool(named)
    folder = commonprefix([row.path for row in rows if row.path]).rfind("/") + 1  # That all the files are in.
    for at, (row, now, name) in enumerate(zip(rows, masked, names, strict=True)):
        work, own_id = now.cells.get(text, ""), row.cells.get(id_column, "")
        hidden = work.count(MASK) - row.cells.get(text, "").count(MASK)
        if at < _LISTED or row.skipped or hidden:
            item = "" if row.skipped else row.alias or (own_id if id_column else str(row.number))
            who = "" if row.path and row.skipped else " ".join(name) or ("" if row.path else own_id)
            table.reading.rows.append(
                RowReading(row.key, row.path[folder:] or row.key, who, item, work[:200], row.skipped, hidden)
            )

    _note_skipped(table, rows)
    if renumber:
        table.notes[:] = [*(note for note in table.notes if note != IDS_HAVE_FOLDERS), _whose_each_is(rows)]
    if has_names:
        # Notes are stored, and go wherever the audit does.
        aliases = {quoted(cell): MASK for row in rows for column in named if (cell := row.cells.get(column))}
        aliases |= {quoted_path(row.path): row.key for row in rows if row.path}
        table.notes[:] = [_without_names(note, aliases) for note in table.notes]
        if len(rows) == 1 and has_files and rows[0].path.startswith(table.name):
            table = replace(table, name=f"One essay ({rows[0].path.rpartition('.')[2]})")
    return replace(table, rows=(row for row in masked if not row.skipped)), renumber


def _whose_each_is(rows: Sequence[Row]) -> str:
    """The key to the ids is the teacher's own file, since no name is kept."""
    work = [row for row in rows if not row.skipped]
    keys = [
        f"“{row.alias}” is {what}"
        for what, its in (
            ("that place in the file", (row for row in work if not row.path)),
            ("that place in the marks sheet", (row for row in work if row.alias != row.key)),
            ("that file in the order of their names", (row for row in work if row.path and row.alias == row.key)),
        )
        for row in islice(its, 1)
    ]
    return f"No id names a pupil: item {listed(keys)}. Keep the original, to tell whose each is."


def _without_names(note: str, aliases: Mapping[str, str]) -> str:
    """Files of work go by their numbers. Any other may be a pupil's too, so only its ending is told."""
    if re.match(r"Left out [0-9,]+ files? ", note):
        endings = sorted(set(re.findall(r"(\.\w{1,5})”", note)))
        return f"{note.partition(': ')[0]}{f' ({listed(endings)})' if endings else ''}."
    for written in (each for each in aliases if each in note):
        note = note.replace(written, aliases[written])
    return note


def changes_the_work(note: str) -> bool:
    """Whether a note tells of work that was skipped or changed, which whoever launches from a file must hear."""
    return bool(re.match(r"Skipped [^:]*: |Pupils’ names |No (marks|row)\b|.* is (a cue|taken for a cue)", note))


def _held(table: Table, read: Collection[str]) -> tuple[list[Row], list[str], list[str]]:
    """The rows, the columns that tell who wrote each, and those that may. Other long cells go, to spare the memory."""
    shared = cache(str)  # One copy of a text that many rows have, such as their assignment.
    rows = []
    for number, row in enumerate(table.rows, 1):
        cells = {
            c: v if isinstance(v, Several) else shared(v) for c, v in row.cells.items() if c in read or 0 < len(v) < 100
        }
        rows.append(replace(row, cells=cells, number=row.number or number))
    work = [row for row in rows[:_LISTED] if not row.skipped]
    cells_of = {column: [row.cells.get(column, "") for row in work] for column in table.columns}
    told = [column for column, its in cells_of.items() if is_name_column(column, its) or has_address(its)]
    if {"author", "writer"} & {*told} and any(_PERHAPS.search(column) for column in told):
        told = [column for column in told if column not in ("author", "writer")]  # Of the book that was reviewed.
    # Under any other heading, only the cells can tell.
    perhaps = [c for c in table.columns if c not in read and (c == table.columns[0] or _PERHAPS.search(c))]
    return rows, told, [column for column in perhaps if column not in told and not _OTHERS.search(column)]


def _with_paragraphs_joined(rows: list[Row], column: str, notes: list[str]) -> list[Row]:
    """Where every text is a list of sentences, as JSON holds them or a data frame prints them. `['a']` may be code."""
    parts: dict[str, Sequence[str]] = {}
    for cell in filter(None, (row.cells.get(column) for row in rows)):
        if isinstance(cell, Several):
            parts[cell] = cell.parts
        elif _LIST.fullmatch(cell):
            try:
                with catch_warnings(action="ignore"):
                    parts[cell] = [tidy(literal_eval(each)) for each in re.findall(_STRING, cell)]
            except (SyntaxError, ValueError):
                return rows
        elif not any(isinstance(row.cells.get(column), Several) for row in rows[:_LISTED]):
            return rows
    sentences = [part.count(" ") > 1 for its in parts.values() for part in its if part]
    if 2 * sum(sentences) <= len(sentences) and not any(isinstance(cell, Several) for cell in parts):
        return rows
    notes.append("The work is in lists, whose parts are joined as paragraphs.")
    joined = {cell: "\n\n".join(filter(None, its)) for cell, its in parts.items()}
    return [replace(r, cells={**r.cells, column: joined.get(cell := r.cells.get(column, ""), cell)}) for r in rows]


def _why_no_work(row: Row, uses: Mapping[str, str], labels: Sequence[str], *, is_prose: bool) -> str:
    """`labels` are the columns that say whose most rows are. A short answer may be any word, so it stays."""
    if uses["text"] in row.faults:
        return ""
    work, score = row.cells.get(uses["text"], ""), row.cells.get(uses.get("human_score", ""), "")
    is_labelled = any(row.cells.get(column) for column in labels) or not labels
    # A pupil who answers 4 may be of "average" ability, so among short answers only a label makes a summary.
    telling = row.cells if is_prose or not work or not is_labelled else labels
    if (not work or mark(work) or sums_up(work)) and any(sums_up(row.cells.get(column, "")) for column in telling):
        return "a summary of the others"
    if not work:
        return "a mark, but no work" if mark(score) else "no work"
    if (says_absent(work) and (is_prose or says_absent(score))) or (is_prose and is_no_mark(work)):
        return "no work"
    if not is_labelled and len(work) < 2 * _ESSAY and sum(map(bool, row.cells.values())) == 1 and is_prose:
        return "a note, with no pupil or mark"
    return ""


def _names(
    rows: Sequence[Row], text: str, id_column: str, told: Sequence[str], perhaps: Sequence[str], others: Sequence[str]
) -> tuple[list[Name], list[str]]:
    """Each row's pupil, and the columns that tell of one. Those who handed nothing in may be named by the others.

    The `others` tell only if the work is signed with what they hold.
    """
    texts = [row.cells.get(text, "") for row in rows]
    found: dict[str, list[Name]] = {}
    for column in dict.fromkeys(filter(None, [id_column, *told, *perhaps])):
        cells = [row.cells.get(column, "") for row in rows]
        if column == "id" and any(row.path for row in rows):
            continue
        if has_address(cells):
            found[column] = [name if len(name := name_in_cell(c.partition("@")[0])) > 1 else () for c in cells]
        elif column in told:
            found[column] = [() if sums_up(cell) else name_in_cell(cell) for cell in cells]
        elif column != text and any(own := names_in_labels(cells, texts, are_files=False)):
            found[column] = own
    for column in others:
        is_own = column and column not in found and column != text and not (column == "id" and rows[0].path)
        if is_own and any(own := signed_names([row.cells.get(column, "") for row in rows], texts)):
            found[column] = own
    if files := [at for at, row in enumerate(rows) if row.path]:
        guessed = names_in_labels([rows[at].path for at in files], [texts[at] for at in files], are_files=True)
        # The marks sheet knows the name, where a file's may have a title beside it.
        by_row = {at: name for at, name in zip(files, guessed, strict=True) if not any(f[at] for f in found.values())}
        if any(by_row.values()):
            found[""] = [by_row.get(at, ()) for at in range(len(rows))]
    names = [tuple(dict.fromkeys(word for each in found.values() for word in each[at])) for at in range(len(rows))]
    return names, list(found)


def _masked(
    rows: list[Row],
    names: Sequence[Name],
    wordings: Sequence[str],
    assignment: str,
    named: Sequence[str],
    notes: list[str],
) -> list[Row]:
    """`wordings` are the columns of the work and its rewrites. Names that a file varies on purpose stay."""
    text = wordings[0]
    mask = NameMask((name, row.cells.get(text, "")) for row, name in zip(rows, names, strict=True))
    masked, varied, without_pupils = [], 0, cache(lambda task: mask(task, ()))
    for row, name in zip(rows, names, strict=True):
        addresses = [cell for column in named if has_address([cell := row.cells.get(column, "")])]
        before = {column: row.cells[column] for column in wordings if row.cells.get(column) and column not in named}
        after = {column: mask(cell, name, addresses) for column, cell in before.items()}
        is_varied = len({cell.count(MASK) > 0 for cell in after.values()}) > 1
        varied += is_varied
        if task := row.cells.get(assignment):
            after[assignment] = without_pupils(task)
        masked.append(row if is_varied or row.skipped else replace(row, cells={**row.cells, **after}))

    changed = [
        (old.cells[text], new.cells[text]) for old, new in zip(rows, masked, strict=True) if old.cells != new.cells
    ]
    originals = defaultdict(set)
    for old, new in changed:
        originals[new].add(old)
    if 2 * sum(len(olds) for new, olds in originals.items() if len(olds) > 1 and len(new) > _ESSAY) > max(len(rows), 3):
        notes.append("Most texts differ from another only in a name, which is taken for a cue and is not masked.")
        return rows
    if changed:
        notes.append(f"Pupils’ names are masked as {MASK} in {count_of(len(changed), 'item')}.")
    if varied:
        notes.append(
            f"In {count_of(varied, 'item')} only some wordings have the name, so it is a cue and is not masked."
        )
    return masked


def _note_skipped(table: Table, rows: Sequence[Row]) -> None:
    skipped = defaultdict(list)
    for row in rows:
        if row.skipped:
            skipped[row.skipped].append(quoted_path(row.path) if row.path else row.place)
    notes = [f"Skipped {listed(places, most=5)}: {why}." for why, places in skipped.items()]
    if all(row.skipped for row in rows):
        field = "leave_out" if LEFT_OUT in skipped else None
        raise InputError(f"{table.name} has no work to read. {' '.join(notes)}", field=field)
    table.notes.extend(notes)
