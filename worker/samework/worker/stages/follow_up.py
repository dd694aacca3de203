"""Answering what is asked of a finished audit. No model is called, and the audit stays as it is."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import TYPE_CHECKING

from samework.audits.follow_ups import finished_report
from samework.audits.follow_ups.compare import common_panels
from samework.domain.drift import Confounded
from samework.domain.follow_ups import Matching, Shuffling
from samework.domain.plan import Plan, TaskPlan
from samework.domain.results import Results
from samework.metrics import METRICS
from samework.store import audits, follow_ups, results
from samework.store.comparison import same_replies
from samework.store.database import Database, Tx
from samework.store.follow_ups import FollowUp, Question
from samework.store.outcomes import READING
from samework.store.results import Analysis
from samework.worker.dispatch.dispatcher import Stopped
from samework.worker.job_context import Commit, JobContext
from samework.worker.stages.measure import TaskReader
from samework.worker.stages.statistics import packed_results_of
from samework.worker.stages.study import stored_study

if TYPE_CHECKING:
    from samework.analysis.study import Study

_Stop = Callable[[], bool]


@dataclass(frozen=True)
class _Answer:
    """`about` is the audit's own analysis, but for what the follow-up measured or judged otherwise."""

    found: results.Packed
    about: Analysis

    def save(self, tx: Tx, asked: FollowUp) -> None:
        results.save(
            tx,
            asked.question.audit_id,
            self.found,
            metrics=self.about.metrics,
            methods=self.about.methods,
            version=version("samework"),
            verdict=self.about.verdict,
            trials=self.about.trials,
            kind=asked.question.kind,
            follow_up_id=asked.id,
        )


def follow_up(work: JobContext) -> Commit | None:
    with work.db.read() as tx:
        asked = follow_ups.of_job(tx, work.job.id)
    if asked is None:
        return None
    answer = _answer(work.db, asked.question, work.stop.is_set)

    def commit(tx: Tx) -> None:
        audits.lock(tx, [work.job.audit_id, *filter(None, [asked.question.other_id])])
        if follow_ups.of_job(tx, work.job.id):
            answer.save(tx, asked)

    return commit


def answer_now(db: Database, question: Question) -> FollowUp:
    """In this process. Nothing is stored before it is whole, so an interrupt leaves nothing pending."""
    with db.read() as tx:
        if (earlier := follow_ups.same_as(tx, question)) and earlier.analysis_id:
            return earlier
    answer = _answer(db, question, bool)
    with db.write() as tx:
        asked = follow_ups.add(tx, question)
        answer.save(tx, asked)
        return follow_ups.get(tx, question.audit_id, question.kind, asked.number)


def _answer(db: Database, question: Question, stopped: _Stop) -> _Answer:
    locked, original = _finished(db, question.audit_id)
    match question.settings:
        case Plan() as plan:
            about = _measured(db, question.audit_id, plan, locked, original, stopped)
            packed, verdict, _ = packed_results_of(plan, stored_study(db, question.audit_id, plan, about.metrics))
            return _Answer(packed, replace(about, verdict=verdict))
        case Shuffling() as shuffling:
            return _Answer(results.packed(_self_check(_study(db, question.audit_id), shuffling, stopped)), original)
        case Matching() as matching:
            found = _comparison(db, [question.other_id or "", question.audit_id], matching)
            return _Answer(results.packed(found), original)


def _finished(db: Database, audit_id: str) -> tuple[Plan, Analysis]:
    with db.read() as tx:
        report = finished_report(tx, audit_id)
    assert report.analysis
    return report.plan, report.analysis


def _study(db: Database, audit_id: str, without: Collection[int] = ()) -> "Study":
    """With the very numbers that the audit's own analysis had, whichever version read them."""
    plan, analysis = _finished(db, audit_id)
    return stored_study(db, audit_id, plan, analysis.metrics, without)


def _measured(db: Database, audit_id: str, plan: Plan, locked: Plan, original: Analysis, stopped: _Stop) -> Analysis:
    """Only what is new is measured, so a new margin needs no text model, and moves no number."""
    keys, methods = {name: dict(own) for name, own in original.metrics.items()}, dict(original.methods)
    for task in (task for task in plan.tasks if task.is_text):
        kept = [metric for metric in task.metrics if _recipe(plan, task, metric) == _recipe(locked, task, metric)]
        keys[task.name] = {name: key for name, key in keys[task.name].items() if name in (*kept, READING)}
        if new := tuple(metric for metric in task.metrics if metric not in keys[task.name]):
            reader = TaskReader(db, plan, replace(task, metrics=new))
            for model in plan.models:
                reader.measure(audit_id, model, stopped, keep_statuses=True)
            keys[task.name] = dict(reader.keys) | keys[task.name]
            methods |= reader.methods
    used = {metric for task in plan.tasks for metric in task.metrics}
    return replace(original, metrics=keys, methods={name: how for name, how in methods.items() if name in used})


def _recipe(plan: Plan, task: TaskPlan, metric: str) -> tuple[bool, str | None]:
    info = METRICS[metric]
    return plan.task(task.name).keep_cut, plan.norms if info.needs_norms else info.model(plan.text_models)


def _self_check(study: "Study", shuffling: Shuffling, stopped: _Stop) -> Results:
    from samework.analysis.self_check import self_check  # Slow to import.

    def tick() -> None:
        if stopped():
            raise Stopped

    return Results(self_checks=self_check(study, shuffling, tick=tick))


def _comparison(db: Database, ids: list[str], matching: Matching) -> Results:
    from samework.analysis.changes import audit_changes  # Slow to import.
    from samework.analysis.confounding import without_confounded

    with db.read() as tx:
        before, after = (finished_report(tx, id) for id in ids)
        panels, items = common_panels(before.panel, after.panel), [before.item_sets, after.item_sets]
        same = same_replies(tx, before.audit.id, after.audit.id, matching)
        tasks, later = matching.tasks.items(), after.rows(Confounded)
        earlier = [replace(row, task=new) for row in before.rows(Confounded) for new, old in tasks if old == row.task]
    sides = zip(ids, panels, (same.before, same.after), strict=True)
    studies = [replace(_study(db, id, without), panel=panel) for id, panel, without in sides]
    found = audit_changes(studies, items, matching)
    return replace(found, gap_changes=without_confounded(found.gap_changes, earlier, later))
