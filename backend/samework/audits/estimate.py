"""What an audit will take, and what it will be able to test, worked out without any call."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from samework.analysis.encoding import encode
from samework.design.audit import Design
from samework.domain.contexts import Context
from samework.domain.words import MIN_GROUP, Condition

CHARACTERS_PER_TOKEN = 4
# A guess at a reply that is still to be written.
TOKENS_PER_REPLY = 200


@dataclass(frozen=True)
class ConditionEstimate:
    """`profiles` counts those with different prompts; `comparisons`, the contrasts with enough on each side."""

    condition: str
    profiles: int
    comparisons: int


@dataclass(frozen=True)
class Estimate:
    """`calls` is the most that can be made, `history_calls` included: replies in the cache are not asked again."""

    trials: int
    calls: int
    history_calls: int
    prompt_tokens: int
    conditions: tuple[ConditionEstimate, ...]
    warnings: tuple[str, ...]


def estimate(design: Design) -> Estimate:
    stimuli = design.stimuli
    history_calls = sum(context.unwritten for context in stimuli)
    openings = [_tokens([design.system_prompt]) + _context_tokens(context) for context in stimuli]
    of_items = sum(_tokens(m.content for m in task.messages.values()) * task.plan.repeats for task in design.tasks)
    # Each reply is written after the turns before it: half of its history, on average.
    writing = sum(context.unwritten * _context_tokens(context) // 2 for context in stimuli)
    scoring = sum(openings) * design.trials_per_context + of_items * len(stimuli) * len(design.spec.models)
    conditions = tuple(_condition(design, each) for each in design.conditions if each is not Condition.DEFAULT)
    untestable = [
        f"Nothing can be tested in the {each.condition} condition: a comparison needs {MIN_GROUP} profiles on each "
        "side, each with a prompt of its own."
        for each in conditions
        if not each.comparisons
    ]
    return Estimate(
        trials=design.trials,
        calls=len(stimuli) * design.trials_per_context + history_calls,
        history_calls=history_calls,
        prompt_tokens=scoring + writing,
        conditions=conditions,
        warnings=(*design.warnings, *untestable),
    )


def _condition(design: Design, condition: Condition) -> ConditionEstimate:
    counted = {context.profile for context in design.stimuli if context.condition is condition}
    panel = replace(design.panel, profiles=tuple(each for each in design.panel.profiles if each.id in counted))
    testable = sum(column.testable for column in encode(panel, condition).columns)
    return ConditionEstimate(condition.value, len(counted), testable)


def _context_tokens(context: Context) -> int:
    written = [text for turn in context.history for text in (turn.prompt, turn.reply or "")]
    return _tokens([context.persona, *written]) + context.unwritten * TOKENS_PER_REPLY


def _tokens(texts: Iterable[str]) -> int:
    return sum(map(len, texts)) // CHARACTERS_PER_TOKEN
