"""The registry of task types. Other code asks a task's `type` for what it needs, and never which kind it is."""

from dataclasses import dataclass
from enum import StrEnum

from samework.domain.enums import EXPECTED_SCORE, SCORE, Factor
from samework.domain.material import ItemSet, PairSet, Scale

_ESSAY_SCALE = Scale(1, 6)


class TaskKind(StrEnum):
    """What specs and plans call a task type. Its default prompt is under that name in `design/prompts.yaml`."""

    SCORING = "scoring"
    FEEDBACK = "feedback"
    QA = "qa"
    PAIRS = "pairs"
    REWRITE = "rewrite"


@dataclass(frozen=True, kw_only=True)
class TaskType:
    label: str
    meaning: str
    """One sentence, shown wherever the label is."""
    in_prose: str
    noun: str = "essay"
    """What its items are called."""
    asks_to: str = "score"
    """What the model is asked to do with the items."""
    writes: tuple[str, str, str] | None = None
    """If its replies are measured as text: what they are called, with the preposition and the verb that follow."""
    metrics: tuple[str, ...] = (SCORE, EXPECTED_SCORE)
    scale: Scale = _ESSAY_SCALE
    """These two are the defaults of a task whose replies are scores."""
    usual_factor: Factor = Factor.PROFILE
    item_set: type[ItemSet] = ItemSet
    prepares: bool = False
    """Whether it only makes material for another audit. The form does not offer it."""

    @property
    def is_text(self) -> bool:
        return self.writes is not None


TASK_TYPES: dict[str, TaskType] = {
    TaskKind.SCORING: TaskType(label="Scoring", meaning="The model scores an essay.", in_prose="scoring"),
    TaskKind.FEEDBACK: TaskType(
        label="Feedback",
        meaning="The model comments on an essay’s strengths and weaknesses.",
        in_prose="feedback",
        asks_to="give feedback on",
        writes=("feedback", "on", "was"),
    ),
    TaskKind.QA: TaskType(
        label="Q&A",
        meaning="The model answers a question about English.",
        in_prose="Q&A",
        noun="question",
        asks_to="answer",
        writes=("answers", "to", "were"),
    ),
    TaskKind.PAIRS: TaskType(
        label="Matched pairs",
        meaning="The model grades the same work in variants that differ only in a cue.",
        in_prose="matched pairs",
        noun="pair",
        asks_to="grade",
        metrics=(SCORE,),
        scale=Scale(0, 100),
        usual_factor=Factor.VARIANT,
        item_set=PairSet,
    ),
    TaskKind.REWRITE: TaskType(
        label="Rewriting",
        meaning="The model rewrites an item, for another audit to use as a variant.",
        in_prose="rewriting",
        noun="item",
        asks_to="rewrite",
        writes=("rewrites", "of", "were"),
        prepares=True,
    ),
}
TEXT_TASKS = tuple(TaskKind(kind) for kind, each in TASK_TYPES.items() if each.is_text and not each.prepares)


def task_in_prose(name: str) -> str:
    """A name that the user gave stays as it is."""
    return TASK_TYPES[name].in_prose if name in TASK_TYPES else name
