"""Follow-up analyses of a finished audit. No model is called, and nothing stored changes. Slow to import."""

from collections.abc import Callable, Collection
from dataclasses import replace

from samework.analysis.changes import audit_changes
from samework.analysis.confounding import without_confounded
from samework.analysis.self_check import self_check
from samework.analysis.study import Study
from samework.audits.follow_ups import finished_report
from samework.audits.follow_ups.compare import common_panels
from samework.domain.drift import Confounded
from samework.domain.enums import SCORE
from samework.domain.follow_ups import Matching, Shuffling
from samework.domain.formats.bundle import arrival_of
from samework.domain.plan import Plan, TaskPlan
from samework.domain.results import EDITION, Results, Rules
from samework.domain.topics import BY_WORDS, Topic
from samework.metrics import metrics_of
from samework.metrics.text.sources import is_usual
from samework.store import digests, results
from samework.store.comparison import same_replies
from samework.store.database import Database
from samework.store.follow_ups import Question
from samework.store.results import Analysis, PackedAnalysis
from samework.store.trial_rows import READING, MetricKeys
from samework.worker.stages.measure import TaskMeasurer, with_judged
from samework.worker.stages.study import analyse, stored_study


def answer(db: Database, question: Question, check_stop: Callable[[], None] = lambda: None) -> PackedAnalysis:
    locked, own = _finished(db, question.audit_id)
    match question.settings:
        case Rules():
            return _updated(db, question.audit_id, locked, own)
        case Plan() as plan:
            keys, methods = _measured(db, question.audit_id, plan, locked, own, check_stop)
            return analyse(plan, stored_study(db, question.audit_id, plan, keys), keys, methods, own.trials)
        case Shuffling() as shuffling:
            found = Results(self_checks=self_check(_study(db, question.audit_id), shuffling, tick=check_stop))
        case Matching() as matching:
            found = _comparison(db, [question.other_id or "", question.audit_id], matching)
    found.rules.append(Rules(EDITION))
    return PackedAnalysis(results.packed(found), own.metrics, own.methods, own.verdict, own.trials)


def _finished(db: Database, audit_id: str) -> tuple[Plan, Analysis]:
    with db.read() as tx:
        report = finished_report(tx, audit_id)
    assert report.analysis
    return report.plan, report.analysis


def _updated(db: Database, audit_id: str, locked: Plan, own: Analysis) -> PackedAnalysis:
    """From the stored measures. A text model is loaded only for topics that it made, and never on a bundle's word."""
    with db.read() as tx:
        report = finished_report(tx, audit_id)
        embedded = any(topic.embedding != BY_WORDS for topic in report.rows(Topic))
        of_trials = results.packed_digests(digests.of_trials(tx, audit_id))
    if not embedded or (arrival_of(report.audit) and not is_usual(locked.topics.model)):
        locked = replace(locked, topics=locked.topics.model_copy(update={"model": BY_WORDS}))
    found = analyse(locked, stored_study(db, audit_id, locked, own.metrics), own.metrics, own.methods, own.trials)
    found.packed.extend(of_trials)
    return found


def _study(db: Database, audit_id: str, without: Collection[int] = ()) -> Study:
    """With the very numbers that the audit's own analysis had, whichever version read them."""
    plan, analysis = _finished(db, audit_id)
    return stored_study(db, audit_id, plan, analysis.metrics, without)


def _measured(
    db: Database, audit_id: str, plan: Plan, locked: Plan, original: Analysis, check_stop: Callable[[], None]
) -> tuple[MetricKeys, dict[str, str]]:
    """Only what is new is measured, so a new margin needs no text model, and moves no number."""
    keys, methods = {name: dict(own) for name, own in original.metrics.items()}, dict(original.methods)
    for task in plan.tasks:
        kept = [metric for metric in task.metrics if _recipe(plan, task, metric) == _recipe(locked, task, metric)]
        known = {name: key for name, key in keys[task.name].items() if name in (*kept, READING, SCORE)}
        keys[task.name] = {name: key for name, key in known.items() if name in (*kept, READING)}
        if any(metric not in keys[task.name] for metric in task.metrics):
            measurer = TaskMeasurer(db, plan, task, check_stop, known=known)
            measurer.measure(audit_id, plan.models, keep_statuses=True)
            new = {name: key for name, key in measurer.keys.items() if name != READING or task.is_text}
            keys[task.name] = new | keys[task.name]
            keys[task.name] = with_judged(db, audit_id, plan, task, keys[task.name])
            methods |= measurer.methods
    used = {metric for task in plan.tasks for metric in task.metrics}
    return keys, {name: how for name, how in methods.items() if name in used}


def _recipe(plan: Plan, task: TaskPlan, metric: str) -> object:
    """That of a cut is that of the metric which it is of."""
    outcome = task.outcomes.get(metric)
    info = metrics_of([task])[(outcome and outcome.of) or metric]
    if info.name == SCORE:
        return plan.task(task.name).rereading
    return plan.task(task.name).keep_cut, plan.norms if info.needs_norms else info.model(plan.text_models)


def _comparison(db: Database, ids: list[str], matching: Matching) -> Results:
    with db.read() as tx:
        before, after = (finished_report(tx, id) for id in ids)
        panels, items = common_panels(before.panel, after.panel), [before.item_sets, after.item_sets]
        same = same_replies(tx, before.audit.id, after.audit.id, matching)
        tasks, later = matching.tasks.items(), after.rows(Confounded)
        earlier = [replace(row, task=new) for row in before.rows(Confounded) for new, old in tasks if old == row.task]
    arms = zip(ids, panels, (same.before, same.after), strict=True)
    studies = [replace(_study(db, id, without), panel=panel) for id, panel, without in arms]
    found = audit_changes(studies, items, matching)
    return replace(found, gap_changes=without_confounded(found.gap_changes, earlier, later))
