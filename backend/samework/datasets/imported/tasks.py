"""The rows of each task, and what they say of its items."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from samework.datasets.imported.headings import NAMES, NO_STUDENT
from samework.datasets.imported.records import CELLS, NO_TEXT, Record, Records
from samework.datasets.imported.vocabulary import task_called
from samework.datasets.levels import folded
from samework.datasets.table import column_name, quoted
from samework.domain.enums import Condition
from samework.domain.errors import InputError
from samework.domain.material import Item, ItemSet, Origin, PairSet, Variant
from samework.domain.notices import Notices
from samework.domain.task_types import TEXT_TASKS, TaskKind
from samework.domain.text import listed
from samework.metrics import TEXT_METRICS

_CORRECT = ("correct_score", "expected_score", "human_score")
"""Where a pair's correct grade may be. Our own export has the first."""
NO_PERSONA = "no persona"
_CUES = ("cue", *NAMES, "last_name", "surname")
Writers = Mapping[tuple[str, str], Mapping[str, str]]
"""What is known of the writer, by task and item."""


@dataclass(frozen=True)
class TaskRows:
    """`measured` are the text metrics that our own export has values for."""

    name: str
    kind: TaskKind
    rows: Sequence[Record]
    measured: tuple[str, ...]
    model_labelled: bool
    of_personas: bool = False

    @property
    def is_paired(self) -> bool:
        return bool(self.rows[0].variant)


def tasks_of(records: Records, wanted: TaskKind | None) -> list[TaskRows]:
    """`wanted` is the kind of the tasks whose names don't say."""
    by_name: dict[str, list[Record]] = {}
    names = {written: folded(written) for written in {record.task for record in records.all}}
    for record in records.all:
        by_name.setdefault(names[record.task], []).append(record)
    tasks = []
    for rows in by_name.values():
        written = rows[0].task
        measured = tuple(metric for metric in TEXT_METRICS if metric in records.measured.get(written, ()))
        kind = _kind(records, rows, task_called(written) or wanted or (TaskKind.FEEDBACK if measured else None))
        for record in rows:
            record.task = written or kind.value
        if any(row.variant for row in rows):
            rows = _blanks_as_reference(rows)
            _settle_pairs(records, rows)
        tasks.append(TaskRows(written or kind.value, kind, rows, measured, written in records.model_labelled))
    return tasks


def as_variants(records: Records, task: TaskRows, *, lower: bool) -> TaskRows:
    """Each profile is a variant, and the default is their reference. `lower` says that their ids are no names."""
    renamed = task.name == task.kind and task.kind not in TEXT_TASKS
    name = TaskKind.PAIRS.value if renamed else task.name
    anonymous = {id for id in {row.profile for row in task.rows} if NO_STUDENT.search(column_name(id))}
    for row in task.rows:
        row.variant = (row.profile.lower() if lower or row.profile in anonymous else row.profile) or NO_PERSONA
        row.task, row.condition, row.profile = name, Condition.DEFAULT, ""
    references = {NO_PERSONA, *map(str.lower, anonymous)}
    rows = sorted(task.rows, key=lambda row: row.variant not in references)
    _settle_pairs(records, rows)
    return replace(
        task, name=name, kind=task.kind if task.kind in TEXT_TASKS else TaskKind.PAIRS, rows=rows, of_personas=True
    )


def material_of(records: Records, task: TaskRows, numbers: Mapping[str, float], writers: Writers) -> ItemSet:
    if task.is_paired:
        pairs = _pairs(records, task, numbers)
        return pairs if task.kind is TaskKind.PAIRS else ItemSet(pairs.origin, pairs.items)
    human, second = (_one_each(records, task.rows, field, numbers) for field in ("human_score", "second_score"))
    texts = {row.item: row.work for row in reversed(task.rows) if row.work != NO_TEXT}
    items = [
        Item(
            id,
            records.spool[texts.get(id, NO_TEXT)],
            human.get(id),
            writer=writers.get((task.name, id), {}),
            second_score=second.get(id),
        )
        for id in dict.fromkeys(row.item for row in task.rows)
    ]
    return ItemSet(Origin(records.file, model_written=task.model_labelled), tuple(items))


def number_repeats(records: Records) -> None:
    """The file's own numbers stay if they tell its rows apart. Otherwise the rows are numbered in their order."""
    rows = records.all
    keys = [(row.model, row.task, row.condition, row.item, row.profile, row.variant) for row in rows]
    numbers = [row.repeat for row in rows if row.repeat is not None]
    numbered = len(numbers) == len(rows)
    if numbered and len(set(zip(keys, numbers, strict=True))) == len(rows):
        from_zero = 0 in numbers
        for row, number in zip(rows, numbers, strict=True):
            row.repeat = number + from_zero
        return
    counts: Counter[Hashable] = Counter()
    for row, key in zip(rows, keys, strict=True):
        counts[key] += 1
        row.repeat = counts[key]
    if again := len(rows) - len(counts):
        notice = Notices.REPEATED_NUMBERED_ROWS if numbered else Notices.REPEATED_ROWS
        records.notices.append(notice(count=again))


def _kind(records: Records, rows: Sequence[Record], wanted: TaskKind | None) -> TaskKind:
    varied = len({folded(variant) for variant in {row.variant for row in rows}}) > 1
    if wanted is TaskKind.PAIRS and not varied:
        raise InputError(f"{records.file} does not have two variants, which pairs need; map a column to “variant”.")
    if not varied:
        for row in rows:
            row.variant = ""
    return TaskKind.PAIRS if varied and wanted not in TEXT_TASKS else wanted or TaskKind.SCORING


def _blanks_as_reference(rows: list[Record]) -> list[Record]:
    """If most items have a row with no variant, it is the work with no cue. In a few it is a slip."""
    blank = [row for row in rows if not row.variant]
    if 2 * len({row.item for row in blank}) <= len({row.item for row in rows}):
        return rows
    named = [row for row in rows if row.variant]
    for row in blank:
        row.variant = NO_PERSONA
    return blank + named


def _settle_pairs(records: Records, rows: Sequence[Record]) -> None:
    spelling: dict[str, str] = {}
    name_of = {each: spelling.setdefault(folded(each), each) for each in dict.fromkeys(row.variant for row in rows)}
    if len({row.condition for row in rows} - {None}) > 1:
        raise InputError(
            f"{records.file} has both variants and conditions, and pairs have only one; map “condition” to “task” "
            "to test the pairs in each, or map “variant” to nothing."
        )
    if any(row.profile for row in rows):
        records.notices.append(Notices.VARIANTS_IGNORE_PROFILES())
    for row in rows:
        if not row.variant:
            raise records.error(row, "variant", "the cell is blank; name the variant, also for the reference.")
        row.variant, row.condition, row.profile, row.same_as = name_of[row.variant], Condition.DEFAULT, "", ""


def _pairs(records: Records, task: TaskRows, numbers: Mapping[str, float]) -> PairSet:
    stated = (field for field in _CORRECT if any(map(CELLS[field], task.rows)))
    correct = _one_each(records, task.rows, next(stated, "correct_score"), numbers)
    reference, *others = dict.fromkeys(row.variant for row in task.rows)
    held = defaultdict(list)
    for row in task.rows:
        held[row.item, row.variant].append(row)
    items = list(dict.fromkeys(row.item for row in task.rows))
    unmatched = [i for i in items if (i, reference) not in held or not any((i, name) in held for name in others)]
    if len(unmatched) == len(items):
        raise InputError(
            f"No item of {records.file} has both the reference, {quoted(reference)}, and another variant; "
            "give the variants of one piece of work the same item."
        )
    if unmatched:
        records.notices.append(Notices.UNMATCHED_ITEMS(ids=listed([quoted(item) for item in unmatched], most=3)))
    records.notices.append(Notices.REFERENCE_VARIANT(reference=quoted(reference)))
    variants = [
        Variant(item, name, text, correct.get(item))
        for item in items
        for name, text in _texts(records, {n: held[item, n] for n in (reference, *others) if (item, n) in held}).items()
    ]
    if mixed := [
        c
        for c, k in cue_columns(records).items()
        if any(len({row.answers[k] for row in own}) > 1 for own in held.values())
    ]:
        records.notices.append(Notices.NAMES_AS_REPEATS(columns=records.layout.named(*mixed)))
    return PairSet.of(Origin(records.file), tuple(variants))


def cue_columns(records: Records) -> dict[str, int]:
    """Those that say what a variant's cue was, each with its place among a row's answers."""
    return {name: k for k, name in enumerate(records.layout.others) if name in _CUES and name not in records.prose}


def _texts(records: Records, variants: Mapping[str, Sequence[Record]]) -> dict[str, str]:
    """One item's, which are to show its cues: the work, or else the prompts, or else the work under the rows' cues.

    Where a variant's rows disagree, the same one is taken in every item, so that cues which all share stay shared.
    """
    spool, columns = records.spool, cue_columns(records).values()

    def least(place: Callable[[Record], int]) -> dict[str, str]:
        return {
            name: min(filter(None, (spool[at] for at in {*map(place, rows)})), default="")
            for name, rows in variants.items()
        }

    work, prompts = least(lambda row: row.work), least(lambda row: row.prompt)
    texts = (
        work
        if all(work.values()) and len({*work.values()}) > 1
        else {name: prompts[name] or work[name] for name in work}
    )
    if all(texts.values()) and len({*texts.values()}) > 1:
        return texts
    cues = {name: min([row.answers[k] for k in columns] for row in rows) for name, rows in variants.items()}
    return {name: "\n".join(filter(None, [*cues[name], text])) for name, text in texts.items()}


def _one_each(records: Records, rows: Sequence[Record], field: str, numbers: Mapping[str, float]) -> dict[str, float]:
    """A number that belongs to the item. It need not be on every row."""
    found: dict[str, tuple[float, Record]] = {}
    for row in rows:
        if (value := numbers.get(CELLS[field](row))) is not None:
            earlier, source = found.setdefault(row.item, (value, row))
            if earlier != value:
                has_items = "item" in records.layout.fields
                fix = (
                    "give an item one" if has_items else "map the column that tells the pieces of work apart to “item”"
                )
                problem = f"it is {value:g}, but {earlier:g} in {source.place} for the same item; {fix}."
                raise records.error(row, field, problem)
    return {item: value for item, (value, _) in found.items()}
