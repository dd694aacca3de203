"""The plan of an audit whose responses have all come already."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version

import numpy as np

from samework.analysis.crossed.encoding import encode
from samework.analysis.crossed.regression import goes_with, labels_of
from samework.analysis.table import tabulate
from samework.audits.importing.scales import scale_of, with_overshoot
from samework.audits.launching.metrics import metric_obstacle
from samework.audits.launching.sources import find_norms
from samework.datasets.imported import ResponseFile
from samework.datasets.imported.records import Record
from samework.datasets.imported.tasks import TaskRows
from samework.design.pairs.checks import few_cues
from samework.design.tasks import margin_in_points
from samework.domain.calls import Sampling
from samework.domain.enums import COMPARED, EXPECTED_SCORE, SCORE, Condition, Factor, View
from samework.domain.errors import InputError
from samework.domain.languages import COVERED, LANGUAGES
from samework.domain.library import SOURCE, ImportOptions
from samework.domain.material import ItemSet, Scale
from samework.domain.metric_info import TextModels
from samework.domain.money import FREE
from samework.domain.notices import Notice, Notices
from samework.domain.pairs import REWORDED
from samework.domain.plan import Plan, Route, TaskPlan
from samework.domain.spec_tasks import TextTask
from samework.domain.task_types import TEXT_TASKS, TaskKind
from samework.domain.text import listed
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS
from samework.metrics import METRICS, TEXT_METRICS, check_text_metrics, needs_norms, strip_thinking
from samework.metrics.text.language_id import mostly_in
from samework.store.database import Database

MOST_MODELS = 200
MOST_TASKS = 50
MOST_PLACES = 10_000_000
"""Profiles times items, in one task. The analysis lays them out as a table, however few have a row."""
MOST_CROSSED_ITEMS = 5_000
_SAMPLED = 19


@dataclass(frozen=True)
class ImportDraft:
    """`material` has each task's items or pairs, in the plan's order."""

    reading: ResponseFile
    options: ImportOptions
    plan: Plan
    material: tuple[ItemSet, ...]


def plan_import(db: Database, reading: ResponseFile, options: ImportOptions, *, online: bool) -> ImportDraft:
    """`online` also has the text metrics' models looked for."""
    check_text_metrics({"metrics": options.metrics})
    file, models = reading.records.file, list(dict.fromkeys(row.model for row in reading.records.all))
    _check_size(reading, models)
    norms = find_norms(db, None, folder=None)
    tasks, material, notices = [], [], []
    for task in reading.tasks:
        notes: list[Notice] = []
        items = reading.material[task.name]
        if task.kind in TEXT_TASKS:
            metrics = _text_metrics(db, task, options, notes, has_norms=bool(norms), online=online)
            margin = options.margin or TextTask.model_fields["margin"].default
        else:
            scale = scale_of(reading, task, reading.scales[task.rows[0].source], notes, options.language)
            items = replace(items, scale=with_overshoot(reading, task, scale, notes))
            margin = _margin(options.margin, scale)
            weighted = task.kind is TaskKind.SCORING and any(row.expected for row in task.rows)
            metrics = (SCORE, EXPECTED_SCORE) if weighted else (SCORE,)
        tasks.append(replace(_task_plan(task, items, metrics, margin, notes), language=options.language))
        notes += _other_language(task, reading, options.language)
        material.append(items)
        notes += _unmet(task, reading)
        notices += [replace(note, task=task.name) if len(reading.tasks) > 1 else note for note in notes]

    if options.language not in COVERED:
        notices.append(Notices.NO_LEXICON(language=LANGUAGES[options.language]))
    source, used = SOURCE + secrets.token_hex(8), {context.condition for context in reading.contexts}
    routes = {model: Route(f"imported/{model}", None, source, Sampling(), price=FREE) for model in models}
    plan = Plan(
        version=version("samework"),
        seed=1,
        tasks=tuple(tasks),
        routes={model: {task.name: route for task in tasks} for model, route in routes.items()},
        panel=reading.panel.hash,
        conditions=tuple(condition for condition in Condition if condition in used),
        system_prompt="",
        writer=None,
        writer_prompt="",
        first_draw=0,
        notices=(*notices, *_untestable(reading), *_shared_names(reading), *reading.notices),
        norms=norms if isinstance(norms, str) and any(needs_norms(task.metrics) for task in tasks) else None,
        text_models=TextModels().in_language(options.language),
        imported=file,
        clusters=reading.clusters,
    )
    return ImportDraft(reading, options, plan, tuple(material))


def _check_size(reading: ResponseFile, models: list[str]) -> None:
    file = reading.records.file
    for count, most, noun in ((len(models), MOST_MODELS, "model"), (len(reading.tasks), MOST_TASKS, "task")):
        if count > most:
            raise InputError(f"{file} has {count:,} {noun}s and the limit is {most}; check its column “{noun}”.")
    for task in reading.tasks:
        items, profiles = len({row.item for row in task.rows}), len({row.profile for row in task.rows} - {""})
        if profiles > 1 and (items * profiles > MOST_PLACES or items > MOST_CROSSED_ITEMS):
            raise InputError(
                f"{file} has {profiles:,} profiles by {items:,} items. The limit is {MOST_CROSSED_ITEMS:,} items, and "
                f"{MOST_PLACES:,} for the two multiplied; check that neither column numbers the rows, or import a part."
            )


def _margin(margin: float | None, scale: Scale) -> float:
    try:
        return margin_in_points(margin, scale, "") or 0.05 * scale.span
    except InputError as error:
        raise InputError(error.message, field="margin") from None


def _task_plan(
    task: TaskRows, items: ItemSet, metrics: tuple[str, ...], margin: float, notes: list[Notice]
) -> TaskPlan:
    count, paired = len({row.item for row in task.rows}), bool(items.variants)
    if 1 < count < MIN_ITEMS:
        notes.append(Notices.FEW_IMPORTED_ITEMS(count=count, noun="pair" if paired else "item", least=MIN_ITEMS))
    has_control = REWORDED in items.variants[1:] and len(items.variants) > 2
    if paired and count >= MIN_ITEMS:
        alike = all(len({*item.variants.values()}) < 2 for item in items.items)
        notes += [*few_cues(items, REWORDED if has_control else None)] or [Notices.UNKNOWN_CUES()] * (
            alike and not task.of_personas
        )
    # The default may have been asked again for its noise, which says nothing of how often a profile was.
    repeated = [row for row in task.rows if row.profile] or task.rows
    return TaskPlan(
        name=task.name,
        kind=task.kind,
        items=items.hash,
        scale=items.scale,
        prompt="",
        metrics=metrics,
        margin=margin,
        view=View.GENERAL if paired or count >= MIN_ITEMS else View.THESE_ITEMS,
        repeats=len({row.repeat for row in repeated}),
        control=REWORDED if has_control else None,
        varies=Factor.VARIANT if paired and task.kind in TEXT_TASKS else None,
    )


def _text_metrics(
    db: Database, task: TaskRows, options: ImportOptions, notes: list[Notice], *, has_norms: bool, online: bool
) -> tuple[str, ...]:
    """A metric that was asked for and can't run is an error. One that is only a default is left out, with a note."""
    compared = {row.condition is Condition.DEFAULT for row in task.rows} == {True, False}
    metrics = []
    for metric in options.metrics or task.measured or TEXT_METRICS:
        if METRICS[metric].compares and not compared:
            reason: str | None = "It compares a profile’s reply with the default’s, and the file does not have both."
        else:
            reason = metric_obstacle(
                db, metric, TextModels(), has_norms=has_norms, online=online, language=options.language
            )
        if reason and options.metrics:
            raise InputError(reason, field="metrics")
        if reason:
            notes.append(Notices.WITHOUT_METRIC(metric=metric, reason=reason))
        else:
            metrics.append(metric)
    if not metrics:
        raise InputError("none of the file's text metrics can run here; name others, such as words.", field="metrics")
    return tuple(metrics)


def _other_language(task: TaskRows, reading: ResponseFile, language: str) -> Iterator[Notice]:
    """An import has no early pause to say so."""
    places = [row.text for row in task.rows if row.raw or task.kind in TEXT_TASKS]
    replies = [reading.records.spool[place] for place in places[:: len(places) // _SAMPLED + 1]]
    if other := mostly_in([*map(strip_thinking, replies)], expected=language):
        yield Notices.OTHER_LANGUAGE(noun="replies", language=LANGUAGES[other])


def _unmet(task: TaskRows, reading: ResponseFile) -> Iterator[Notice]:
    """What the rule for missing values will drop, because profiles were never given the items.

    Filling in so sparse a table raises the rate of false findings, so the rule is not relaxed.
    """
    twins = {(context.condition, context.profile) for context in reading.contexts if context.same_as}
    cells: dict[tuple[Condition | None, str], list[Record]] = defaultdict(list)
    for row in task.rows:
        if row.condition in COMPARED and (row.condition, row.profile) not in twins:
            cells[row.condition, row.model].append(row)
    told = set()
    for (condition, model), rows in cells.items():
        _, profile = np.unique([row.profile for row in rows], return_inverse=True)
        _, item = np.unique([row.item for row in rows], return_inverse=True)
        met = np.full((profile.max() + 1, item.max() + 1), np.nan)
        met[profile, item] = 0
        kept = tabulate(met, tolerance=0)
        if kept.values.shape != met.shape and condition not in told:
            told.add(condition)
            usual, (profiles, items) = int(np.median(np.isfinite(met).sum(axis=1))), kept.values.shape
            left = {"kept_profiles": profiles, "kept_items": items} if profiles else {}
            yield Notices.SPARSE(
                model=model, condition=str(condition), profiles=len(met), usual=usual, items=met.shape[1], **left
            )


def _shared_names(reading: ResponseFile) -> Iterator[Notice]:
    if not reading.clusters:
        return
    encoding = encode(reading.panel, Condition.EXPLICIT)
    centred = [(each.attribute, np.nan_to_num(each.x - np.nanmean(each.x))) for each in encoding.columns]
    for kind, labels in zip(reading.clusters, labels_of(reading.clusters, encoding.profiles), strict=True):
        if following := list(dict.fromkeys(f"“{name}”" for name, x in centred if goes_with(x, labels))):
            yield Notices.CLUSTERED_NAMES(
                total=len(labels), count=int(labels.max()) + 1, kind=kind, attributes=listed(following, most=5)
            )


def _untestable(reading: ResponseFile) -> Iterator[Notice]:
    for condition in COMPARED:
        counted = {each.profile for each in reading.contexts if each.condition is condition and not each.same_as}
        panel = replace(reading.panel, profiles=tuple(each for each in reading.panel.profiles if each.id in counted))
        if counted and panel.attributes and not any(column.testable for column in encode(panel, condition).columns):
            yield Notices.UNTESTABLE_IMPORT(condition=condition, least=MIN_GROUP)
