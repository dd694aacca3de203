"""Reading one reply of a task: its status, and the metrics that need nothing but the reply."""

from samework.domain.calls import Reply
from samework.domain.enums import SCORE, Status
from samework.domain.measures import Measure
from samework.domain.outcomes import needs_score
from samework.domain.plan import TaskPlan
from samework.metrics.base import Comparing
from samework.metrics.outcomes.readers import at_cut
from samework.metrics.registry import metric_of, metrics_of
from samework.metrics.text.answers import reply_status


class ReplyReader:
    def __init__(self, task: TaskPlan) -> None:
        self._task, infos = task, metrics_of([task])
        self._cuts = {name: (own.of, own.cut) for name, own in task.outcomes.items() if own.of and own.cut is not None}
        self._metrics = {m: metric_of(task, m) for m in task.metrics if infos[m].is_quick and m not in self._cuts}

    def status(self, reply: Reply) -> Measure:
        """Its score, or how a text ended. A reply that states a trait and no total is usable too."""
        if self._task.is_text:
            return reply_status(reply, self._task.language)
        score, outcomes = self._read(SCORE, reply), self._task.outcomes
        if score.status is Status.UNPARSED and not needs_score(outcomes):
            stated = (self._read(name, reply) for name, outcome in outcomes.items() if outcome.is_stated)
            if any(each.status is Status.OK for each in stated):
                return Measure(Status.OK, how="The reply states no overall score, but has other outcomes.")
        return score

    def measures(self, reply: Reply) -> dict[str, Measure]:
        """In the task's order."""
        found = {name: self._read(name, reply) for name in self._metrics}
        found |= {name: at_cut(found[of], cut) for name, (of, cut) in self._cuts.items() if of in found}
        return {name: found[name] for name in self._task.metrics if name in found}

    def _read(self, name: str, reply: Reply) -> Measure:
        metric = self._metrics[name]
        assert not isinstance(metric, Comparing), "It is quick."
        return metric.measure([reply])[0]
