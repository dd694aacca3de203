"""Imported responses: from a table or a log to the tasks, students and trials of an audit."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

from samework.datasets.choices import Choices, filtered, find_column
from samework.datasets.files import file_errors, open_table
from samework.datasets.imported.columns import KNOWN, ColumnRoles, roles_of
from samework.datasets.imported.logs import log_table
from samework.datasets.imported.panels import contexts_of
from samework.datasets.imported.records import Records, Spool
from samework.datasets.imported.roles import check_roles
from samework.datasets.imported.scores import numbers_of, settle_marks
from samework.datasets.imported.students import Clusters, Students, students_of
from samework.datasets.imported.tasks import TaskRows, as_variants, cue_columns, material_of, number_repeats, tasks_of
from samework.datasets.imported.wide import ScoreColumn
from samework.datasets.table import Table, column_name
from samework.domain.calls import Context
from samework.domain.enums import Condition
from samework.domain.errors import InputError, UnavailableError
from samework.domain.library import ImportOptions
from samework.domain.material import NO_PROFILES, ItemSet, Panel, Scale
from samework.domain.notices import Notice, Notices
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS

_SAMPLED = 50
_IN_MEMORY = 16_000_000


@dataclass(frozen=True)
class ResponseFile:
    """`material` is by task, and has no scale yet. `numbers` has the value of each cell that is one.

    `described` are the columns that were read as attributes. `notices` say what was assumed or left out.
    `clusters` has the profiles that share a name, or a part of one. `scales` are those that were stated.
    """

    records: Records
    tasks: Sequence[TaskRows]
    material: Mapping[str, ItemSet]
    panel: Panel
    contexts: Sequence[Context]
    numbers: Mapping[str, float]
    described: tuple[str, ...]
    notices: tuple[Notice, ...]
    clusters: Clusters
    scales: Mapping[ScoreColumn, Scale | None]


@contextmanager
def read_responses(
    path: Path, *, name: str, options: ImportOptions, panel: Panel | None = None
) -> Iterator[ResponseFile]:
    """The texts can be read until the block ends. `panel` holds the profiles' attributes, if the file does not."""
    with SpooledTemporaryFile(_IN_MEMORY) as scratch:
        with _open(path, name, options) as table:
            sample = list(islice(table.rows, _SAMPLED))
            layout = roles_of(table, sample, options, has_panel=panel is not None)
            table = replace(table, rows=chain(sample, table.rows))
            chosen = options.attributes
            if chosen and not panel:
                chosen = [find_column(table, heading) for heading in chosen]
            try:
                records = Records(table, layout, Spool(scratch), chosen=() if panel else chosen or ())
            except OSError as error:
                problem = f"{name} can't be read ({error.strerror}); check that no disk is full."
                raise UnavailableError(problem) from None

        tasks = tasks_of(records, options.task)
        crossed = [row for task in tasks if not task.is_paired for row in task.rows]
        said = len(records.notices)
        students = students_of(records, crossed, chosen, panel)
        check_roles(records, options, tasks, students)
        if "variant" not in options.columns and _are_few_personas(records, tasks, students):
            lower = (
                bool(students.described) and set(students.used) == set(students.described) and not layout.has("profile")
            )
            tasks = [as_variants(records, task, lower=lower) for task in tasks]
            records.notices[said:] = [Notices.PERSONAS_AS_VARIANTS(count=len(students.panel.profiles))]
            students, crossed = replace(students, panel=NO_PROFILES, clusters={}), []
        scales = settle_marks(records, options, students.described)
        numbers = numbers_of(records, Scale(*options.scale) if options.scale else None)
        material = {task.name: material_of(records, task, numbers, students.writers) for task in tasks}
        number_repeats(records)
        contexts = contexts_of(records, students.panel)
        used = (*students.used, *(cue_columns(records) if len(crossed) < len(records.all) else ()))
        if unread := [column for column in layout.spare if column not in used]:
            noun = "column" + "s" * (len(unread) > 1)
            records.notices.append(Notices.UNREAD_COLUMNS(count=len(unread), noun=noun, columns=layout.named(*unread)))
        notes = (*records.notes, *(panel.origin.notes if panel else ()))
        notices = (*records.notices, *(Notices.PROSE(text=note) for note in notes))
        yield ResponseFile(
            records,
            tasks,
            material,
            students.panel,
            contexts,
            numbers,
            students.described,
            notices,
            students.clusters,
            scales,
        )


def _are_few_personas(records: Records, tasks: Sequence[TaskRows], students: Students) -> bool:
    """Too few to make groups of, on items enough to compare them in pairs."""
    conditions = {row.condition for row in records.all}
    sides = len(students.panel.profiles) + (Condition.DEFAULT in conditions)
    if students.given or records.layout.is_export or len(conditions - {Condition.DEFAULT}) != 1:
        return False
    return 1 < sides <= MIN_GROUP and all(
        not task.is_paired
        and len({row.profile for row in task.rows}) > 1
        and len({row.item for row in task.rows}) >= MIN_ITEMS
        for task in tasks
    )


def preview_columns(path: Path, *, name: str, options: ImportOptions) -> ColumnRoles:
    """The columns and first rows, however the rest of the file or of `options` may be wrong."""
    with _open(path, name, options.model_copy(update={"only": {}}), preview=True) as table:
        sample = table.first_rows(_SAMPLED)
        try:
            return roles_of(table, sample, options)
        except InputError:
            return roles_of(table, sample, ImportOptions())


@contextmanager
def _open(path: Path, name: str, options: ImportOptions, *, preview: bool = False) -> Iterator[Table]:
    with file_errors(name):
        if log := log_table(path, name):
            yield filtered(log, options.only)
            return
    named = [*options.columns.values(), *(options.attributes or ()), *options.ignore]
    known = [*KNOWN, *(column_name(heading, KNOWN) for heading in named if heading)]
    choices = Choices(sheet=options.sheet, encoding=options.encoding)
    with open_table(path, name=name, known=known, choices=choices, preview=preview) as table:
        if table.source.format.startswith(("Essay files", "Word")):
            raise InputError(f"{name} holds pieces of work, not a table of responses; choose a table or a log.")
        yield filtered(table, options.only)
