"""The early pause: an audit whose first replies can't be read stops before the rest are paid for."""

import asyncio
from dataclasses import dataclass, field

from samework.domain.calls import Reply
from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.domain.plan import TaskPlan
from samework.metrics import reply_status, strip_thinking
from samework.metrics.scores.score import Score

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


def reading_of(task: TaskPlan, reply: Reply) -> Measure:
    """Its score, or how a text ended."""
    return Score(task.scale).measure([reply])[0] if task.scale else reply_status(reply)


def is_usable(task: TaskPlan, reading: Measure) -> bool:
    return reading.status is Status.OK or (task.keep_cut and reading.status is Status.TRUNCATED)


@dataclass
class UnreadableWatch:
    """Watches one model and task in one worker. It gives its reason once, so an audit that is resumed goes on."""

    model: str
    task: TaskPlan
    left: int = FIRST
    _unreadable: list[tuple[Reply, Measure]] = field(default_factory=list)

    async def see(self, reply: Reply) -> str | None:
        """The reason to pause. The reply that it quotes is on a line of its own, which is kept out of the log."""
        if self.left <= 0:
            return None
        reading = await asyncio.to_thread(reading_of, self.task, reply)
        self.left -= 1
        if not is_usable(self.task, reading):
            self._unreadable.append((reply, reading))
        if self.left > 0:
            return None
        unreadable, self._unreadable = self._unreadable, []
        if len(unreadable) <= _MOST_UNREADABLE:
            return None
        statuses = [reading.status for _, reading in unreadable]
        status = max(statuses, key=statuses.count)
        reply, reading = unreadable[statuses.index(status)]
        usual = (
            "ask for the reply in English"
            if self.task.is_text
            else "insist in the prompt on “Score: N”, or choose another model"
        )
        text = " ".join((strip_thinking(reply.text) or reply.text)[: 4 * _SHOWN].split())
        return (
            f"{len(statuses)} of the first {FIRST} replies of {self.model} in “{self.task.name}” can’t be used. "
            f"To fix that, clone the audit and {_FIXES.get(status, usual)}; or resume to pay for the rest as it is.\n"
            f"For example: “{text[:_SHOWN]}{'…' * (len(text) > _SHOWN)}” {reading.how}"
        )
