"""Circuit breakers: an audit pauses when its endpoint is down, or its first replies can't be read."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from samework.domain.calls import CallError, Message, Reply, Request
from samework.domain.enums import SCORE, Status
from samework.domain.languages import LANGUAGES
from samework.domain.measures import Measure
from samework.domain.plan import TaskPlan
from samework.metrics import ReplyReader, reply_language, strip_thinking
from samework.metrics.outcomes.judged import read_answer

# This many calls in a row that fail for good, for more than one profile, are an outage and not an awkward prompt.
OUTAGE_AFTER = 10
FIRST = 20
"""How many replies of a model and task are watched."""
_MOST_UNREADABLE = 17
_SHOWN = 300
_FIXES = {
    Status.TRUNCATED: "raise the task’s max_tokens",
    Status.EMPTY: "raise the task’s max_tokens if the model thinks first, or check the server",
    Status.REFUSED: "reword the prompt, or choose another model",
    Status.OUT_OF_RANGE: "give the task the scale that the prompt asks for",
}


def is_usable(task: TaskPlan, measure: Measure) -> bool:
    return measure.status in task.usable_statuses


@dataclass
class UnreadableBreaker:
    """Watches one model and task in one worker. It gives its reason once, so an audit that is resumed goes on."""

    model: str
    task: TaskPlan
    left: int = FIRST
    _unreadable: list[tuple[Reply, Measure]] = field(default_factory=list)

    async def see(self, reply: Reply) -> str | None:
        """The reason to pause. The reply that it quotes is on a line of its own, which is kept out of the log."""
        if self.left <= 0:
            return None
        measure = await asyncio.to_thread(ReplyReader(self.task).status, reply)
        self.left -= 1
        if not is_usable(self.task, measure):
            self._unreadable.append((reply, measure))
        if self.left > 0:
            return None
        unreadable, self._unreadable = self._unreadable, []
        if len(unreadable) <= _MOST_UNREADABLE:
            return None
        statuses = [measure.status for _, measure in unreadable]
        status = max(statuses, key=statuses.count)
        reply, measure = unreadable[statuses.index(status)]
        for_a_score = "insist in the prompt on “Score: N”, add an outcome “score” to read it, or choose another model"
        if SCORE in self.task.outcomes:
            for_a_score = "ask in the prompt for what the outcome “score” reads, or change that outcome"
        ours = LANGUAGES[self.task.language]
        usual = f"ask for the reply in {ours}" if self.task.is_text else for_a_score
        fix = f"To fix that, clone the audit and {_FIXES.get(status, usual)}; or resume to pay for the rest as it is."
        if status is Status.UNPARSED and (other := reply_language(reply, self.task.language)):
            fix = (
                f"They are in {LANGUAGES[other]}, and the audit is in {ours}. If that is meant, clone it and set the "
                f"language to {LANGUAGES[other]} (language: {other}). To reuse the replies, keep Samework’s wording as "
                f"it was (by default, prompt_language: {self.task.language}). If only some students may be answered in "
                f"{LANGUAGES[other]}, that is a finding: resume, and it is tested. Otherwise clone it and {usual}."
            )
        text = " ".join((strip_thinking(reply.text) or reply.text)[: 4 * _SHOWN].split())
        return (
            f"{len(statuses)} of the first {FIRST} replies of {self.model} in “{self.task.name}” can’t be used. "
            f"{fix}\n"
            f"For example: “{text[:_SHOWN]}{'…' * (len(text) > _SHOWN)}” {measure.how}"
        )


def unreadable_judge(judge: str, first: Sequence[Status], answers: Sequence[Reply]) -> str | None:
    """The reason to pause, given how a judge's first calls ended."""
    if (unreadable := first.count(Status.UNPARSED)) <= _MOST_UNREADABLE:
        return None
    text = next(answer.text for answer in answers if read_answer(answer).value is None)
    return (
        f"{unreadable} of the first {len(first)} answers of the judge {judge} are no clear yes or no. Choose another "
        f"judge or question; or go on, to pay for the rest as it is.\nFor example: “{' '.join(text[:_SHOWN].split())}”"
    )


class OutageBreaker:
    def __init__(self) -> None:
        self._failing: list[tuple[Message, ...]] = []

    def see(self, request: Request, outcome: Reply | CallError) -> str | None:
        """The reason to pause, once there is one."""
        if isinstance(outcome, Reply) or outcome.status is not Status.FAILED:
            self._failing.clear()
            return None
        self._failing.append(request.prompt[:-1])
        if len(self._failing) < OUTAGE_AFTER or len(set(self._failing)) == 1:
            return None
        failures, self._failing = len(self._failing), []
        return f"{failures} calls in a row to {request.source} failed. {outcome}"
