"""The measure stage: replies are turned into numbers, which are cached, and each trial gets its status."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence

from samework.domain.calls import Reply
from samework.domain.enums import SCORE, Condition, Status
from samework.domain.formats.hashes import digest
from samework.domain.library import imported_key
from samework.domain.material import Norms
from samework.domain.measures import Measure
from samework.domain.outcomes import needs_score
from samework.domain.plan import Plan, TaskPlan
from samework.metrics import (
    Comparing,
    Metric,
    ReplyReader,
    metric_of,
    needs_norms,
    release_models,
    reply_status_key,
    take_timings,
)
from samework.metrics.outcomes.readers import OutcomeReader, at_cut, cut_key
from samework.store import analysis_rows, datasets, judgements, measures, responses, timings, trials
from samework.store.database import Database, in_chunks
from samework.store.trial_rows import READING, MetricKeys
from samework.worker.job_context import JobContext

# Few enough that a slow metric is stored, and can be stopped, every minute or so.
_TEXTS_AT_ONCE = 64
_Read = Callable[[Mapping[str, Reply]], list[Measure]]


async def measure(ctx: JobContext) -> None:
    def run() -> None:
        measurer = TaskMeasurer(ctx.db, ctx.plan, ctx.plan.task(ctx.job.payload["task"]), ctx.check_stop)
        measurer.measure(ctx.job.audit_id, [ctx.job.payload["model"]])

    await asyncio.to_thread(run)


def measure_audit(db: Database, audit_id: str, plan: Plan) -> tuple[MetricKeys, dict[str, str]]:
    """Take whatever measures the cache lacks. Returns all their keys by task, and the text metrics' methods."""
    measurers = {task.name: TaskMeasurer(db, plan, task) for task in plan.tasks}
    for measurer in measurers.values():
        measurer.measure(audit_id, plan.models)
    methods = {name: how for measurer in measurers.values() for name, how in measurer.methods.items()}
    return {task.name: with_judged(db, audit_id, plan, task, measurers[task.name].keys) for task in plan.tasks}, methods


def with_judged(db: Database, audit_id: str, plan: Plan, task: TaskPlan, keys: Mapping[str, str]) -> dict[str, str]:
    """With the judged outcomes that `keys` lacks, as the judges have answered so far."""
    if lacking := [name for name in task.judged if name not in keys]:
        with db.write() as tx:
            keys = {**keys, **judgements.as_measures(tx, audit_id, plan, task, lacking)}
        return {name: keys[name] for name in (*task.metrics, READING) if name in keys}
    return dict(keys)


class TaskMeasurer:
    """A task's metrics, except those that a judge gives. `keys` has the key under which each is cached.

    Those that are `known` are not measured again: a cut of one is taken from the measures under its key.
    With a `rereading`, the score is the task's own where it has one, and else what that reads.
    """

    def __init__(
        self,
        db: Database,
        plan: Plan,
        task: TaskPlan,
        check_stop: Callable[[], None] = lambda: None,
        *,
        known: Mapping[str, str] | None = None,
    ) -> None:
        self._db, self._task, self._check_stop = db, task, check_stop
        wanted = [name for name in task.metrics if name not in (*(known or ()), *task.judged)]
        with db.read() as tx:
            norms = datasets.load(tx, Norms, plan.norms) if plan.norms and needs_norms(wanted) else None
        self._metrics = {
            name: metric_of(task, name, models=plan.text_models, norms=norms)
            for name in wanted
            if not task.is_cut(name)
        }
        keys = {**(known or {}), **{name: self._key(name, metric, plan) for name, metric in self._metrics.items()}}
        self._own_score = keys.get(SCORE, "")
        self._rereader = task.rereading and OutcomeReader(SCORE, task.rereading, {}, task.language)
        if self._rereader:
            keys[SCORE] = measures.REREAD + digest([self._own_score, self._rereader.key])
        self._cuts = {
            name: (keys[outcome.of], outcome.cut)
            for name, outcome in task.outcomes.items()
            if name in wanted and outcome.of and outcome.cut is not None
        }
        keys |= {name: cut_key(*cut) for name, cut in self._cuts.items()}
        self.keys = {name: keys[name] for name in task.metrics if name in keys}
        if task.is_text:
            self.keys[READING] = reply_status_key(task.language)
        elif not needs_score(task.outcomes):
            self.keys[READING] = f"{READING}/{digest(self.keys)}"

    @property
    def methods(self) -> dict[str, str]:
        """An outcome's is its definition, in the plan."""
        built_in = {name: metric.method for name, metric in self._metrics.items() if name not in self._task.outcomes}
        return built_in if self._task.is_text else {}

    def measure(self, audit_id: str, models: Iterable[str], *, keep_statuses: bool = False) -> None:
        """Read what has not been read yet, and what was read by an older version of a metric.

        With `keep_statuses` the trials stay as they are, since the audit's own analysis rests on them.
        """
        for model in models:
            self._measure(audit_id, model, keep_statuses)

    def _measure(self, audit_id: str, model: str, keep_statuses: bool) -> None:
        keys = self.keys | {SCORE: self._own_score}
        first = keys.get(READING) or keys[SCORE]
        others = [keys[name] for name in (*self._metrics, *self._cuts) if keys[name] != first]
        others += [self.keys[SCORE]] if self._rereader else []
        with self._db.read() as tx:
            answered = analysis_rows.unfinished(tx, audit_id, model, self._task.name, first, others)
        is_known = keep_statuses and READING not in self.keys and SCORE not in self._metrics
        unread = [trial.response for trial in answered if not (is_known and trial.status)]
        status = self._cached(first, unread, self._status_reader())
        if keep_statuses:
            status = {t.response: Status(t.status) if t.status else status[t.response] for t in answered}
        for chunk in in_chunks([t for t in answered if t.status != status[t.response] and not keep_statuses]):
            with self._db.write() as tx:
                trials.set_statuses(tx, {trial.id: status[trial.response] for trial in chunk})
        kept = self._task.usable_statuses
        usable = [trial for trial in answered if not self._task.is_text or status[trial.response] in kept]
        defaults = {t.item: t.response for t in usable if t.condition == Condition.DEFAULT and t.repeat == 1}
        try:
            for name, metric in self._metrics.items():
                if isinstance(metric, Comparing):
                    against = {trial.response: defaults[trial.item] for trial in usable if trial.item in defaults}
                    self._cached(self.keys[name], list(against), self._comparer(metric, against))
                elif keys[name] != first:
                    self._cached(keys[name], [trial.response for trial in usable], _measurer(metric))
            if self._rereader:
                self._cached(
                    self.keys[SCORE], [trial.response for trial in usable], self._second_reader(self._rereader)
                )
            for name, cut in self._cuts.items():
                with self._db.read() as tx:  # One that awaits its default's reply must not be cached as unread.
                    measured = measures.statuses(tx, cut[0], list({trial.response for trial in usable}))
                self._cached(self.keys[name], sorted(measured), self._cutter(*cut))
        finally:
            if self._task.is_text:
                release_models()
                if noted := take_timings():
                    with self._db.write() as tx:
                        timings.add_metrics(tx, noted)

    def _key(self, name: str, metric: Metric | Comparing, plan: Plan) -> str:
        if not self._task.is_text:
            return imported_key(name) if plan.imported and name not in self._task.outcomes else metric.key
        # Which replies are measured is part of a key, and so is the draw of the default that they are compared with.
        draw = plan.first_draw if isinstance(metric, Comparing) else None
        return f"{name}/{digest([metric.key, reply_status_key(self._task.language), self._task.keep_cut, draw])[:16]}"

    def _status_reader(self) -> _Read:
        reader = ReplyReader(self._task)
        return lambda replies: [*map(reader.status, replies.values())]

    def _second_reader(self, metric: Metric) -> _Read:
        def reread(replies: Mapping[str, Reply]) -> list[Measure]:
            with self._db.read() as tx:
                found = measures.load(tx, self._own_score, list(replies))
            declined = {key: reply for key, reply in replies.items() if found[key].status is Status.UNPARSED}
            anew = zip(declined, metric.measure(list(declined.values())), strict=True)
            found |= {key: measure for key, measure in anew if measure.status is Status.OK}
            return [found[key] for key in replies]

        return reread

    def _cutter(self, key: str, cut: float) -> _Read:
        def compare(replies: Mapping[str, Reply]) -> list[Measure]:
            with self._db.read() as tx:
                found = measures.load(tx, key, list(replies))
            return [at_cut(found.get(response), cut) for response in replies]

        return compare

    def _comparer(self, metric: Comparing, against: Mapping[str, str]) -> _Read:
        def compare(replies: Mapping[str, Reply]) -> list[Measure]:
            with self._db.read() as tx:
                defaults = responses.load(tx, list({against[key] for key in replies}))
            return metric.compare([(reply, defaults[against[key]]) for key, reply in replies.items()])

        return compare

    def _cached(self, key: str, of: Sequence[str], read: _Read) -> dict[str, Status]:
        """The status of each response's measure, which is taken and stored if there is none yet."""
        with self._db.read() as tx:
            known = measures.statuses(tx, key, list(set(of)))
        lacking = [response for response in dict.fromkeys(of) if response not in known]
        for chunk in in_chunks(lacking, _TEXTS_AT_ONCE) if self._task.is_text else in_chunks(lacking):
            self._check_stop()
            with self._db.read() as tx:
                replies = responses.load(tx, chunk)
            new = dict(zip(replies, read(replies), strict=True))
            with self._db.write() as tx:
                measures.save(tx, key, new)
            known |= {response: measure.status for response, measure in new.items()}
        return known


def _measurer(metric: Metric) -> _Read:
    return lambda replies: metric.measure(list(replies.values()))
