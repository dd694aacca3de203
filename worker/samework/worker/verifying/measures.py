"""Verifying measures: each is taken again from its reply, and compared with the one that the bundle states."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec
from math import isclose

from samework.domain.enums import SCORE, Status
from samework.domain.formats.bundle import trial_in_words
from samework.domain.library import imported_key
from samework.domain.measures import Measure
from samework.domain.plan import Plan, TaskPlan
from samework.domain.text import count_of, listed
from samework.metrics import metrics_of
from samework.metrics.text.sources import is_usual, source_of
from samework.store import measures, trials
from samework.store.bundles import STATED_PREFIX
from samework.store.cache import Cache
from samework.store.database import Database
from samework.store.trial_rows import READING, MetricKeys, TrialReader, TrialRow, Where
from samework.worker.stages.measure import TaskMeasurer
from samework.worker.verifying.log import VerificationLog

RELATIVE, ABSOLUTE = 1e-6, 1e-9
BY_MODEL = 1e-3
"""A text model's arithmetic differs a little from one processor to another."""


class MeasureVerifier:
    def __init__(self, db: Database, audit_id: str, log: VerificationLog, *, text_models: bool) -> None:
        self._db, self._id, self._log, self._text_models = db, audit_id, log, text_models
        self._done: set[tuple[str, str, str]] = set()
        self._given: dict[str, set[str]] = {}

    def obstacle(self, model: str) -> str | None:
        """Why a text model is not run. Nothing is downloaded, and no model is loaded on a bundle's word."""
        if not self._text_models:
            return "text models were turned off"
        if not is_usual(model):
            return f"“{model}” is not one of Samework's own text models"
        if not (find_spec("torch") and find_spec("transformers")):
            return "the local extra is not installed"
        return None if source_of(model).is_here else f"“{model}” has not been downloaded to this machine"

    def keys(self, plan: Plan, stated: MetricKeys, *, planned: bool) -> MetricKeys:
        """The measures to analyse. The `planned` analysis comes first, and has the trials' statuses read anew."""
        if plan.imported:
            for task in (task for task in plan.tasks if not task.rereading):
                self._keep_given(task, stated[task.name])
        return {task.name: self._task_keys(plan, task, stated[task.name], planned) for task in plan.tasks}

    def _task_keys(self, plan: Plan, task: TaskPlan, stated: Mapping[str, str], planned: bool) -> dict[str, str]:
        infos = metrics_of([task])
        models = {metric: name for metric in task.metrics if (name := infos[metric].model(plan.text_models))}
        runnable = []
        for metric in task.metrics:
            if metric in task.judged:
                self._log.trusted(f"The stored values of {metric}, since a judge gave them and is not called.")
            elif metric in models and (why := self.obstacle(models[metric])):
                self._log.trusted(f"The stored values of {metric}, since {why}.")
            else:
                runnable.append(metric)
        trusted = {metric: STATED_PREFIX + stated[metric] for metric in task.metrics if metric not in runnable}
        measurer = TaskMeasurer(self._db, plan, task, known=trusted)
        before = self._trials(task)
        measurer.measure(self._id, plan.models, keep_statuses=not planned)
        for was, now in zip(before, self._trials(task), strict=True):
            if was.status != now.status:
                words = f"{_trial(was)} is stated to be {was.status}, and its reply reads as {now.status}."
                self._log.problem("statuses", words, of_rules=True)
        if self._log.earlier:
            with self._db.write() as tx:
                trials.set_statuses(tx, {trial.id: trial.status for trial in before if trial.status})
        for metric in (*runnable, *([READING] if READING in stated and task.is_text else [])):
            if (seen := (task.name, stated[metric], measurer.keys[metric])) not in self._done:
                self._done.add(seen)
                slack = BY_MODEL * (metric in models)
                self._compare(before, metric, stated[metric], measurer.keys[metric], slack, task.is_cut(metric))
        read = {trial.response for trial in before if trial.response} - self._given.get(task.name, set())
        if runnable and read:
            names = [SCORE, *(m for m in task.own_metrics if m in runnable)] if task.name in self._given else runnable
            self._log.checked(f"{task.name}: {listed(names)}, from {count_of(len(read), 'reply', 'replies')}.")
        # Once a text model's stated values are found to be close, it is they that must give the findings.
        # So must an earlier reader's, or one reply that is no longer read would leave no estimate to check.
        anew = {metric: measurer.keys[metric] for metric in runnable if not (metric in models or self._log.earlier)}
        return {metric: anew.get(metric, STATED_PREFIX + stated[metric]) for metric in task.metrics}

    def _keep_given(self, task: TaskPlan, stated: Mapping[str, str]) -> None:
        """A score that an imported file gave has no place in a reply, and can't be read again."""
        keys = [trial.response for trial in self._trials(task) if trial.response]
        for metric in () if task.is_text else (metric for metric in task.metrics if metric not in task.outcomes):
            with self._db.write() as tx:
                found = measures.load(tx, STATED_PREFIX + stated[metric], list(set(keys)))
                given = {key: measure for key, measure in found.items() if measure.span is None}
                measures.save(tx, imported_key(metric), given)
            if metric == SCORE:
                self._given[task.name] = set(given)
            if count := sum(key in given and (metric == SCORE or given[key].value is not None) for key in keys):
                self._log.trusted(f"{task.name}: {count_of(count, 'value')} of {metric} that the imported file gave.")

    def _compare(self, of: list[TrialRow], metric: str, stated: str, anew: str, slack: float, is_cut: bool) -> None:
        first = {trial.response: trial for trial in reversed(of) if trial.response}
        with self._db.read() as tx:
            theirs, ours = (measures.load(tx, key, list(first)) for key in (STATED_PREFIX + stated, anew))
        for key, trial in sorted(first.items(), key=lambda each: each[1].id):
            if not _agree(was := theirs.get(key), now := ours.get(key), slack):
                words = f"{metric} is stated as {_value(was)}, and its reply gives {_value(now)}"
                # A cut follows the measure that it is of, which is checked by itself.
                self._log.problem("measures", f"{_trial(trial)}: {words}.", of_rules=is_cut or _reread(was, now))

    def _trials(self, task: TaskPlan) -> list[TrialRow]:
        with self._db.read() as tx:
            reader = TrialReader(tx, self._id, {}, Cache())
            return [replace(each, text=None) for each in reader.with_ids(reader.ids(Where(task=task.name))[0])]


def close(stated: float | None, anew: float | None, slack: float = 0) -> bool:
    if stated is None or anew is None:
        return stated is anew
    return isclose(stated, anew, rel_tol=RELATIVE, abs_tol=max(ABSOLUTE, slack))


def _agree(stated: Measure | None, anew: Measure | None, slack: float) -> bool:
    if stated is None or anew is None:
        return stated is anew
    same = close(stated.value, anew.value, slack) and close(stated.coverage, anew.coverage, slack)
    return same and stated.status is anew.status


def _reread(stated: Measure | None, anew: Measure | None) -> bool:
    """Whether another reader could explain it: one of the two declines the reply, or they read different numbers."""
    if anew is None or anew.status is not Status.OK:
        return True
    return stated is not None and (stated.status is not Status.OK or stated.span not in (None, anew.span))


def _value(measure: Measure | None) -> str:
    if measure is None or measure.value is None:
        return measure.status if measure else "nothing"
    return f"{measure.value:.8g}" + (f" (coverage {measure.coverage:.8g})" if measure.coverage is not None else "")


def _trial(o: TrialRow) -> str:
    return f"The trial ({trial_in_words(o.model, o.task, o.condition, o.item, o.variant, o.profile, o.repeat)})"
