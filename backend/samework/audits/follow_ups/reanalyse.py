"""Reanalysis: from the settings that a user wants changed to a checked plan, or the same plan by today's rules."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from samework.audits.bundles.guards import check_text_models
from samework.audits.follow_ups import finished_report, with_attributes
from samework.audits.launching.human_scores import human_columns, with_human_scores
from samework.audits.launching.metrics import metric_obstacle, refuse_model_folders
from samework.audits.launching.sources import find_norms
from samework.audits.library.loading import is_file, load_set
from samework.datasets.table import column_name
from samework.design.audit import check_adaptations
from samework.design.outcomes import check_across_tasks, check_human_scores, with_outcomes, with_rereading
from samework.design.tasks import margin_in_points, score_margin
from samework.domain.enums import SCORE, Condition, State, View
from samework.domain.errors import InputError, check_known, in_field
from samework.domain.follow_ups import Reanalysis, TaskChanges
from samework.domain.formats.bundle import arrival_of
from samework.domain.material import Dataset, ItemSet, Norms, Panel
from samework.domain.notices import Notices
from samework.domain.outcomes import Outcomes
from samework.domain.plan import AuditRecord, Plan, TaskPlan
from samework.domain.results import EDITION, Rules
from samework.domain.spec_fields import Section
from samework.domain.thresholds import MIN_ITEMS
from samework.metrics import METRICS, check_text_metrics, needs_norms
from samework.metrics.outcomes.readers import check_outcome
from samework.store import datasets
from samework.store.database import Database
from samework.store.follow_ups import Question
from samework.store.stored_report import StoredReport

S = TypeVar("S", bound=Section)

_FOR_TEXT = ("metrics", "add_metrics", "keep_cut")


def reanalysis_question(db: Database, id: str, asked: Reanalysis, *, folder: Path | None) -> Question:
    """With no `folder` the request came over HTTP, and may name nothing on this machine's disk."""
    if folder is None:
        refuse_model_folders(asked.text_models, asked.topics)
    with db.read() as tx:
        report = finished_report(tx, id)
        locked, whole_panel, item_sets = report.plan, report.panel, report.item_sets
    _check_it_applies(asked, locked)
    panel = _narrowed(whole_panel, asked.attributes)
    tasks = tuple(_with_added(_changed(task, asked, item_sets[task.name]), asked) for task in locked.tasks)
    scored = {task.name: _with_humans(db, report.audit, task, item_sets[task.name], asked, folder) for task in tasks}
    scored = {name: items for name, items in scored.items() if items is not item_sets[name]}
    tasks = tuple(replace(task, items=scored[task.name].hash) if task.name in scored else task for task in tasks)
    check_across_tasks(tasks, "outcomes")
    check_adaptations(
        asked.adaptations or {}, panel, [name for task in tasks if task.is_text for name in task.outcomes]
    )
    adaptations = locked.adaptations if asked.adaptations is None else asked.adaptations
    kept = {attribute.name for attribute in panel.attributes}
    plan = replace(
        locked,
        tasks=tasks,
        panel=locked.panel if panel is whole_panel else panel.hash,
        adaptations={name: tuple(metrics) for name, metrics in adaptations.items() if name in kept},
        text_models=_overlaid(locked.text_models, asked.text_models).in_language(locked.language),
        per_item=_overlaid(locked.per_item, asked.per_item),
        topics=_overlaid(locked.topics, asked.topics).in_language(locked.language),
    )
    _check_it_is_measured(asked, plan)
    check_text_models(report.audit, plan, asked)
    norms: Norms | str | None = locked.norms
    if any(needs_norms(task.metrics) for task in plan.tasks) and (asked.norms or not locked.norms):
        norms = find_norms(db, asked.norms, folder=folder)
    plan = replace(plan, norms=norms.hash if isinstance(norms, Norms) else norms)
    _check_metrics(db, plan, locked)
    plan = _without_outdated_notices(plan)
    if plan == locked:
        raise InputError("Nothing differs from the locked plan; change a setting, such as the margin.")
    with db.write() as tx:
        for dataset in (panel, norms, *scored.values()):
            if isinstance(dataset, Dataset) and dataset is not whole_panel:
                datasets.save(tx, dataset)
    return Question(report.audit.id, plan)


def update_question(db: Database, id: str, exploration: int | None = None) -> Question | None:
    """The locked plan, or an exploratory one, by today's rules. None if it is not done, or was judged by those."""
    with db.read() as tx:
        report = StoredReport(tx, id, analysis=exploration)
    if not (report.audit.state is State.DONE and report.analysis and report.analysis.older_rules):
        return None
    if report.exploratory:
        check_text_models(report.audit, report.plan, Reanalysis())
    return Question(report.audit.id, report.plan if report.exploratory else Rules(EDITION))


def _without_outdated_notices(plan: Plan) -> Plan:
    """Those that say that it goes without a metric that it now has."""
    measured = [metric for task in plan.tasks for metric in task.metrics if metric in METRICS]
    names = [*measured, *(METRICS[metric].label.lower() for metric in measured)]
    outdated = tuple(str(Notices.WITHOUT_METRIC(metric=name)) for name in names)
    kept = tuple(each for each in plan.all_notices if not str(replace(each, task="")).startswith(outdated))
    if len(kept) == len(plan.all_notices):
        return plan
    return replace(plan, notices=kept if plan.notices else (), warnings=tuple(map(str, kept)))


def _check_it_applies(asked: Reanalysis, plan: Plan) -> None:
    """A setting that would be passed over in silence would make a result seem to rest on it."""
    outcomes = [name for task in plan.tasks for name in task.own_metrics]
    for prefix, part in {"": asked, **{f"by_task.{name}.": own for name, own in asked.by_task.items()}}.items():
        for field in ("metrics", "add_metrics", "margins"):
            check_text_metrics({prefix + field: getattr(part, field)}, outcomes if field == "margins" else ())
    parts = (asked.outcomes, *(own.outcomes for own in asked.by_task.values()))
    if asked.budget and not any(each.judge for part in parts for each in part.values()):
        raise InputError("only a judge that is added costs anything; remove this.", field="budget")
    if asked.outcomes and len(plan.tasks) > 1:
        raise InputError("the audit has several tasks; put these under by_task and a task's name.", field="outcomes")
    check_known(asked.by_task, [task.name for task in plan.tasks], "the audit has no task", field="by_task")
    for name, own in asked.by_task.items():
        task = plan.task(name)
        for field in () if task.is_text else _FOR_TEXT if task.own_metrics else ("margins", *_FOR_TEXT):
            if getattr(own, field) is not None:
                raise InputError("this is for feedback and Q&A tasks; remove it.", field=f"by_task.{name}.{field}")
    for_text = _FOR_TEXT if outcomes else ("margins", *_FOR_TEXT)
    needs = {
        "scoring or pairs": (not all(task.is_text for task in plan.tasks), ("margin",)),
        "feedback or Q&A": (any(task.is_text for task in plan.tasks), ("text_margin", "adaptations", *for_text)),
        "scoring, feedback or Q&A": (bool(plan.crossed_tasks), ("view", "attributes")),
    }
    for kinds, (has_one, fields) in needs.items():
        for field in () if has_one else fields:
            if getattr(asked, field) is not None:
                raise InputError(f"the audit has no {kinds} task for this to change; remove it.", field=field)


def _check_it_is_measured(asked: Reanalysis, plan: Plan) -> None:
    measured = {metric for task in plan.tasks for metric in task.metrics}
    models = {info.model_field: name for name, info in METRICS.items()}
    needs = {f"text_models.{name}": models[name] for name in asked.text_models.model_fields_set}
    needs |= {f"margins.{metric}": metric for metric in asked.margins or ()}
    if asked.norms and not needs_norms(measured):
        needs["norms"] = next(name for name, info in METRICS.items() if info.needs_norms)
    for field, metric in needs.items():
        if metric not in measured:
            raise InputError(f"{metric} is not among the metrics; add it there, or remove this.", field=field)


def _changed(task: TaskPlan, asked: Reanalysis, items: ItemSet) -> TaskPlan:
    own, field = asked.by_task.get(task.name, TaskChanges()), f"by_task.{task.name}"
    if asked.view and not task.is_paired:
        if asked.view is not View.THESE_ITEMS and (count := len(items.items)) < MIN_ITEMS:
            raise InputError(f"“{asked.view}” needs {MIN_ITEMS} items, and {task.name} has {count}.", field="view")
        task = replace(task, view=asked.view)
    task = _with_margins(task, (asked.margins or {}) | (own.margins or {}), field)
    if task.scale:
        if (margin := own.margin or asked.margin) is None:
            return task
        try:
            return replace(task, margin=score_margin(margin, items, task.scale, field))
        except InputError as error:
            raise InputError(error.message, field=error.field if own.margin else "margin") from None
    if isinstance(own.margin, str):
        raise InputError("a text task's margin is a number of SDs, such as 0.2.", field=f"{field}.margin")
    if task.judged and {own.keep_cut, asked.keep_cut} - {None, task.keep_cut}:
        raise InputError("a judge was asked about these replies; clone the audit to change this.", field="keep_cut")
    added = (*(asked.add_metrics or ()), *(own.add_metrics or ()))
    metrics = tuple(dict.fromkeys([*(own.metrics or asked.metrics or task.metrics), *added, *task.outcomes]))
    if lost := [name for name, outcome in task.outcomes.items() if outcome.of not in (None, *metrics)]:
        raise InputError(f"“{lost[0]}” is a cut of {task.outcomes[lost[0]].of}; keep that.", field="metrics")
    if stray := [metric for metric, margin in (own.margins or {}).items() if margin and metric not in metrics]:
        raise InputError(f"{stray[0]} is not among the task's metrics; add it there.", field=f"{field}.margins")
    margins = task.margins | (asked.margins or {}) | (own.margins or {})
    margins |= {name: task.margins.get(name) for name in task.outcomes}
    return replace(
        task,
        metrics=task.metrics if set(metrics) == set(task.metrics) else metrics,
        margin=own.margin or asked.text_margin or task.margin,
        margins={metric: margin for metric, margin in margins.items() if margin and metric in metrics},
        keep_cut=next(each for each in (own.keep_cut, asked.keep_cut, task.keep_cut) if each is not None),
    )


def _with_margins(task: TaskPlan, asked: Mapping[str, float | None], field: str) -> TaskPlan:
    """Those of its outcomes. With none, one that has a scale gets the usual share of it."""
    margins: dict[str, float | None] = dict(task.margins)
    for name in asked.keys() & set(task.own_metrics):
        scale = task.scale_of(name)
        margins[name] = margin_in_points(asked[name], scale, field) if scale else asked[name]
    return replace(task, margins={name: margin for name, margin in margins.items() if margin})


def _added(task: TaskPlan, asked: Reanalysis) -> dict[str, Outcomes]:
    """By their field."""
    own = asked.by_task.get(task.name, TaskChanges())
    return {"outcomes": asked.outcomes, f"by_task.{task.name}.outcomes": own.outcomes}


def _with_humans(
    db: Database, audit: AuditRecord, task: TaskPlan, items: ItemSet, asked: Reanalysis, folder: Path | None
) -> ItemSet:
    """A column that the audit did not keep is read from its file again, if that has the same work under each id."""
    given = () if audit.plan.imported or arrival_of(audit) else audit.spec["tasks"]
    files = {own.name: its.get("items") or "" for own, its in zip(audit.plan.tasks, given, strict=False)}
    file = files.get(task.name, "")
    for field, outcomes in _added(task, asked).items():
        if not any(outcome.human for outcome in outcomes.values()):
            continue
        source, columns = items, [*human_columns(outcomes).values()]
        kept = {name for item in items.items for name in item.writer}
        if folder and is_file(file) and any(column_name(column, kept) not in kept for column in columns):
            with in_field(field):
                source = load_set(db, ItemSet, file, folder=folder, attributes=columns)
        found = {(it.id, it.original or it.text): it for it in with_human_scores(outcomes, source, field).items}
        scored = []
        for item in items.items:
            if (its := found.get((item.id, item.original or item.text))) is None:
                raise InputError(f"{source.origin.name} no longer has “{item.id}” as it was; restore it.", field=field)
            scored.append(replace(item, human_scores={**item.human_scores, **its.human_scores}))
        check_human_scores(task, items := replace(items, items=tuple(scored)), field)
    return items


def _with_added(task: TaskPlan, asked: Reanalysis) -> TaskPlan:
    for field, outcomes in _added(task, asked).items():
        if SCORE in outcomes:
            task = with_rereading(task, outcomes[SCORE], f"{field}.{SCORE}")
        added = {name: outcome for name, outcome in outcomes.items() if name != SCORE}
        for name, outcome in added.items():
            if name in task.outcomes:
                raise InputError(
                    "the audit's own metrics stay as they are; choose another name.", field=f"{field}.{name}"
                )
            check_outcome(outcome, f"{field}.{name}")
        task = with_outcomes(task, added, field)
    return task


def _narrowed(panel: Panel, names: list[str] | None) -> Panel:
    known = [attribute.name for attribute in panel.attributes]
    check_known(names or (), known, "the audit's profiles have no attribute", field="attributes")
    if names is None or len(names) == len(known):
        return panel
    return with_attributes(panel, tuple(attribute for attribute in panel.attributes if attribute.name in names))


def _overlaid(locked: S, asked: S) -> S:
    changes: dict[str, Any] = {name: getattr(asked, name) for name in asked.model_fields_set}
    return locked if all(getattr(locked, k) == v for k, v in changes.items()) else locked.model_copy(update=changes)


def _check_metrics(db: Database, plan: Plan, locked: Plan) -> None:
    """Only those that have still to be measured. Their models are looked for by the job, as that takes a while."""
    same_tools = (plan.text_models, plan.norms) == (locked.text_models, locked.norms)
    for task, before in zip(plan.tasks, locked.tasks, strict=True):
        done = before.metrics if same_tools and task.keep_cut == before.keep_cut else ()
        for metric in (metric for metric in task.metrics if task.is_text and metric not in (*done, *task.outcomes)):
            if reason := metric_obstacle(
                db, metric, plan.text_models, has_norms=bool(plan.norms), online=False, language=plan.language
            ):
                raise InputError(reason, field="metrics")
            if METRICS[metric].compares and Condition.DEFAULT not in plan.conditions:
                raise InputError(f"{metric} needs default replies, and the audit has none.", field="metrics")
