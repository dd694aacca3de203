"""A whole audit on paper, before any model is contacted."""

from collections.abc import Sequence
from dataclasses import dataclass

from samework.design.conditions import design_contexts
from samework.design.panel import shape_panel
from samework.design.prompts import default_wording
from samework.design.tasks import Task, design_task
from samework.domain.calls import Sampling
from samework.domain.contexts import Context
from samework.domain.errors import InputError
from samework.domain.material import ItemSet, Panel
from samework.domain.spec import Spec
from samework.domain.words import Condition

MOST_TRIALS = 10_000_000


@dataclass(frozen=True)
class Design:
    spec: Spec
    tasks: tuple[Task, ...]
    panel: Panel
    contexts: tuple[Context, ...]
    system_prompt: str
    warnings: tuple[str, ...]

    @property
    def conditions(self) -> tuple[Condition, ...]:
        used = {context.condition for context in self.contexts}
        return tuple(condition for condition in Condition if condition in used)

    @property
    def stimuli(self) -> list[Context]:
        """The contexts that differ from each other, and so need calls."""
        return [context for context in self.contexts if context.same_as is None]

    @property
    def trials_per_context(self) -> int:
        return len(self.spec.models) * sum(len(task.messages) * task.plan.repeats for task in self.tasks)

    @property
    def trials(self) -> int:
        return self.trials_per_context * len(self.contexts)

    @property
    def writer_prompt(self) -> str:
        return default_wording()["system"]

    @property
    def writer_sampling(self) -> Sampling:
        return Sampling(self.spec.histories.max_tokens, temperature=0.0)

    @property
    def writer(self) -> str | None:
        """The model that writes the replies that histories lack, if any do."""
        if any(context.unwritten for context in self.contexts):
            return self.spec.histories.writer or self.spec.models[0]
        return None


def design_audit(spec: Spec, item_sets: Sequence[ItemSet], panel: Panel) -> Design:
    """`item_sets` has one set for each of the spec's tasks."""
    if spec.system_prompt is not None and not spec.system_prompt.strip():
        message = "it can't be blank, since many models would then add their own; leave it out for the default."
        raise InputError(message, field="system_prompt")
    warnings: list[str] = []
    panel = shape_panel(panel, spec, warnings)
    tasks = []
    for position, items in enumerate(item_sets):
        its_warnings: list[str] = []
        tasks.append(design_task(spec, position, items, balanced=panel.balanced, warnings=its_warnings))
        warnings += [f"{spec.tasks[position].label}: {each}" if len(item_sets) > 1 else each for each in its_warnings]
    contexts = tuple(design_contexts(spec, panel, warnings))
    system_prompt = spec.system_prompt or default_wording()["system"]
    design = Design(spec, tuple(tasks), panel, contexts, system_prompt, tuple(warnings))
    if design.trials > MOST_TRIALS:
        message = f"this makes {design.trials:,} trials and the limit is {MOST_TRIALS:,}; sample fewer essays."
        raise InputError(message, field="tasks[0].sample")
    return design
