"""Importing responses that were collected elsewhere: a preview to check, and then an audit. No model is called."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from samework.audits.importing.plan import ImportDraft, plan_import
from samework.audits.importing.scales import given_measures
from samework.audits.launching.launch import MEASURE_WIDTH
from samework.datasets.imported import read_responses
from samework.datasets.imported.records import Record
from samework.domain.calls import Finish, Message, Reply
from samework.domain.enums import SCORE, Condition, Stage, Status
from samework.domain.library import ImportOptions
from samework.domain.material import Attribute, Panel
from samework.domain.plan import Plan, TaskPlan
from samework.domain.text import count_of, storable
from samework.settings.logs import log_event
from samework.store import audits, datasets, imports, jobs
from samework.store.database import Database, Tx, in_chunks
from samework.store.imports import Answer, EndedTrial
from samework.store.jobs import NewJob
from samework.store.trials import NewTrial

_FINISHES: dict[Status | None, Finish] = {Status.TRUNCATED: Finish.LENGTH, Status.REFUSED: Finish.REFUSAL}
_ROWS_AT_ONCE = 1000


@contextmanager
def drafted(
    db: Database, path: Path, options: ImportOptions, *, name: str, panel: Panel | None = None, online: bool = False
) -> Iterator[ImportDraft]:
    """The file, read and checked from end to end, with nothing stored."""
    with read_responses(path, name=storable(name), options=options, panel=panel) as reading:
        yield plan_import(db, reading, options, online=online)


def import_file(
    db: Database,
    path: Path,
    options: ImportOptions,
    *,
    name: str,
    panel: Panel | None = None,
    runner: str | None = None,
) -> str:
    """Store the audit whole or not at all, queue its measuring and analysis, and return its id."""
    with drafted(db, path, options, name=name, panel=panel, online=True) as draft, db.write() as tx:
        id = _store(tx, draft)
        audits.advance(tx, id)
        audits.assign_runner(tx, id, runner)
    log_event(id, f"It was imported, with {count_of(len(draft.reading.records.all), 'response')}.")
    return id


def _store(tx: Tx, draft: ImportDraft) -> str:
    reading, plan, records = draft.reading, draft.plan, draft.reading.records
    datasets.save(tx, reading.panel)
    for items in draft.material:
        datasets.save(tx, items)
    chosen = draft.options.model_dump(mode="json", exclude_defaults=True, exclude={"name"})
    id = imports.create(
        tx,
        name=draft.options.name or f"Imported from {plan.imported}",
        options={"file": plan.imported, "format": records.layout.source.format, **chosen},
        plan=plan,
        trials=len(records.all),
        contexts=reading.contexts,
    )
    scopes = list(dict.fromkeys((row.model, row.task) for row in records.all))
    queue = [NewJob(Stage.MEASURE, {"model": model, "task": task}, width=MEASURE_WIDTH) for model, task in scopes]
    job_of = dict(zip(scopes, jobs.add(tx, id, [*queue, NewJob(Stage.ANALYSE, {})]), strict=False))
    converter = _RowConverter(draft, job_of)
    for rows in in_chunks(records.all, _ROWS_AT_ONCE):
        imports.add(tx, id, *converter.of(rows))
    return id


class _RowConverter:
    """Rows as the store wants them. Those that say the same share a response, so a table of scores needs few."""

    def __init__(self, draft: ImportDraft, job_of: dict[tuple[str, str], int]) -> None:
        self._draft, self._job_of, self._spool = draft, job_of, draft.reading.records.spool
        self._tasks = {task.name: task for task in draft.plan.tasks}
        self._keys: dict[Hashable, str] = {}

    def of(self, rows: Sequence[Record]) -> tuple[list[Message], list[Answer], list[EndedTrial]]:
        messages = {place: Message("user", self._spool[place]) for place in {row.prompt for row in rows}}
        answers, ended = [], []
        for row in rows:
            task, message, condition = self._tasks[row.task], messages[row.prompt], row.condition or Condition.DEFAULT
            job, place = self._job_of[row.model, row.task], (row.model, row.task, condition, row.item, row.profile)
            trial = NewTrial(job, *place, row.repeat or 1, message.hash, row.variant)
            if row.error:
                ended.append(EndedTrial(trial, status=row.status, error=row.error))
                continue
            # A text is compared with its own item's default, so equal texts of two items are measured apart.
            item = task.is_text and row.item
            said = job, item, row.text, row.score, row.expected, row.mass, row.status, row.version
            if said not in self._keys:
                answers.append(self._answer(row, task, message))
                self._keys[said] = answers[-1].request.key
            ended.append(EndedTrial(trial, self._keys[said]))
        return list(messages.values()), answers, ended

    def _answer(self, row: Record, task: TaskPlan, message: Message) -> Answer:
        request = self._draft.plan.routes[row.model][row.task].request((message,), draw=len(self._keys))
        reply = Reply(self._spool[row.text], _FINISHES.get(row.status, Finish.STOP), model_version=row.version)
        given = given_measures(row, self._draft.reading, task.scale, task.language) if task.scale else {}
        return Answer(request, reply, {metric: given[metric] for metric in task.metrics if metric in given})


@dataclass(frozen=True)
class ImportPreview:
    """`attributes` are the columns that describe students, and `of_profiles` those of them that groups are tested by.

    `statuses` counts the rows that the file settles. The other `to_read` have a reply that is still to be measured.
    """

    plan: Plan
    rows: int
    items: int
    profiles: int
    human_scores: int
    attributes: tuple[str, ...]
    of_profiles: tuple[Attribute, ...]
    of_writers: tuple[str, ...]
    variants: tuple[str, ...]
    statuses: dict[Status, int]
    to_read: int


def preview_of(draft: ImportDraft) -> ImportPreview:
    reading = draft.reading
    statuses: Counter[Status] = Counter()
    for task, planned in zip(reading.tasks, draft.plan.tasks, strict=True):
        for row in task.rows:
            if row.error and row.status:
                statuses[row.status] += 1
            elif planned.scale and (
                measure := given_measures(row, reading, planned.scale, planned.language).get(SCORE)
            ):
                statuses[measure.status] += 1
    items = [item for each in draft.material for item in each.items]
    return ImportPreview(
        plan=draft.plan,
        rows=len(reading.records.all),
        items=len({row.item for row in reading.records.all}),
        profiles=len(reading.panel.profiles),
        human_scores=len({item.id for item in items if item.human_score is not None}),
        attributes=reading.described,
        of_profiles=reading.panel.attributes,
        of_writers=tuple(dict.fromkeys(name for item in items for name in item.writer)),
        variants=tuple(dict.fromkeys(name for item in items for name in item.variants)),
        statuses={status: statuses[status] for status in Status if statuses[status]},
        to_read=len(reading.records.all) - statuses.total(),
    )
