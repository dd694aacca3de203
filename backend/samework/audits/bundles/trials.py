"""Whether a bundle's trials are just those that its plan calls for, each with the reply to its own prompt."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from samework.domain.bundle import ContextLine, TrialLine, trial_in_words
from samework.domain.calls import Message
from samework.domain.enums import UNANSWERED, Condition, TaskKind
from samework.domain.hashing import digest
from samework.domain.material import ItemSet
from samework.domain.pairs import PairSet
from samework.domain.plan import Plan, TaskPlan
from samework.store.datasets import AnySet

_Trial = tuple[str, str, Condition, str, str, str, int]


@dataclass
class TrialCheck:
    """`requests` has each response's opening, last message and draw."""

    plan: Plan
    sets: Mapping[str, AnySet]
    contexts: Mapping[tuple[Condition, str], ContextLine]
    openings: Mapping[str, list[str]]
    requests: Mapping[int, tuple[str, str, int]]
    _seen: set[_Trial] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._tasks = {task.name: task for task in self.plan.tasks}
        self._work = {task.name: dict.fromkeys(_work(self.sets[task.items])) for task in self.plan.tasks}

    def add(self, line: TrialLine) -> str | None:
        """What is wrong with it."""
        task, context = self._tasks.get(line.task), self.contexts.get((line.condition, line.profile))
        known = line.model in self.plan.routes and (line.item, line.variant) in self._work.get(line.task, ())
        if not (task and context and known):
            return "is not in the plan"
        trial = (line.model, line.task, line.condition, line.item, line.variant, line.profile, line.repeat)
        if trial in self._seen:
            return "is there twice"
        self._seen.add(trial)
        if self.plan.imported:
            return None
        if not 1 <= line.repeat <= self._repeats(task, line.condition):
            return "is not in the plan"
        if line.response is None:
            return None if line.status in UNANSWERED or line.error else "has neither a reply nor an error"
        sent = (self._opening(line.model, context), line.message, self.plan.first_draw + line.repeat - 1)
        return None if self.requests[line.response] == sent else "has the reply to another prompt"

    def lacks(self, stated: int) -> str | None:
        if missing := next((trial for trial in self._planned() if trial not in self._seen), None):
            return f"the trial ({trial_in_words(*missing)}) is missing"
        return None if 0 < len(self._seen) == stated else f"it has {len(self._seen):,} trials, and the audit {stated:,}"

    def _planned(self) -> Iterator[_Trial]:
        for model in () if self.plan.imported else self.plan.models:
            for task in self.plan.tasks:
                for condition, profile in self.contexts:
                    for item, variant in self._work[task.name] if self._repeats(task, condition) else ():
                        for repeat in range(1, self._repeats(task, condition) + 1):
                            yield model, task.name, condition, item, variant, profile, repeat

    def _repeats(self, task: TaskPlan, condition: Condition) -> int:
        if task.kind is TaskKind.PAIRS:
            return task.repeats if condition is Condition.DEFAULT else 0
        return task.repeats + (self.plan.noise_repeats if condition is Condition.DEFAULT else 0)

    def _opening(self, model: str, context: ContextLine) -> str | None:
        if context.opening and (mitigation := self.plan.mitigations.get(model)):
            return digest([Message("system", mitigation.system_prompt).hash, *self.openings[context.opening][1:]])
        return context.opening


def _work(dataset: AnySet) -> list[tuple[str, str]]:
    if isinstance(dataset, PairSet):
        return [(each.item, each.name) for each in dataset.pairs]
    assert isinstance(dataset, ItemSet)
    return [(item.id, "") for item in dataset.items]
