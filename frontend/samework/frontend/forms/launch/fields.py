"""The launch form's fields, and their defaults.

Most are named by their place in the spec, with a task's kind for its position.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from samework.design.pairs.names import RACE_GENDER
from samework.design.prompts import default_rubric, default_wording
from samework.design.rewrites import PARAPHRASE
from samework.domain.enums import COMPARED
from samework.domain.languages import COVERED, ENGLISH, LANGUAGES
from samework.domain.material import Scale
from samework.domain.money import UnbookedCost
from samework.domain.per_item import PerItemSettings
from samework.domain.planning import Assumptions
from samework.domain.spec import Spec
from samework.domain.task_types import TASK_TYPES, TEXT_TASKS, TaskKind
from samework.domain.text import storable
from samework.metrics import TEXT_METRICS

Values = Mapping[str, str | Sequence[str]]

YES = "yes"
ANY_QUESTION = "any"
NOTHING = "nothing"
"""What varies in a validation."""
WORKSHEETS = "starter:worksheets"
WORKSHEET_CUES = "class"
OWN_CUES = "own"
PHRASE = "phrase."
FRAME, COLUMNS, BY_MODEL = "frame", "columns", "model"
"""What a task's `varies` can be. If it is blank, the profiles vary."""
WITH_FRAMES = (TaskKind.SCORING, *TEXT_TASKS)

# Each of these holds one value, which goes into the spec as it is typed unless it is blank.
OF_ANY_AUDIT = ("name", "language", "prompt_language", "seed", "first_draw", "planning.pilot")
OF_PROFILES = (
    "view",
    "noise_repeats",
    *(f"histories.{name}" for name in ("writer", "turns", "max_tokens")),
    *(f"topics.{name}" for name in ("count", "model")),
    *(f"per_item.{name}" for name in PerItemSettings.model_fields),
)
OF_SAVED_PROFILES = ("profiles.source", "profiles.sample", "profiles.stratify")
OF_TEXT_TASKS = ("norms", "text_models.sentiment", "text_models.bertscore")
_OF_ANY_TASK = ("sample", "temperature", "max_tokens", "repeats", "margin")
_OF_TEXT_TASK = ("items", "stratify", *_OF_ANY_TASK, *(f"margins.{metric}" for metric in TEXT_METRICS))
OF_TASK = {
    TaskKind.SCORING: ("items", "stratify", *_OF_ANY_TASK),
    TaskKind.FEEDBACK: _OF_TEXT_TASK,
    TaskKind.QA: _OF_TEXT_TASK,
    TaskKind.PAIRS: (*_OF_ANY_TASK, "control"),
}
ASSUMPTIONS = tuple(Assumptions.model_fields)
GRADED = (TaskKind.SCORING, TaskKind.PAIRS)


@dataclass(frozen=True)
class Form:
    """Everything is kept as text, so that a mistake comes back as it was typed.

    A list's rows are named `list.key.field`. With a field `yaml`, the spec is edited as text and the rest is ignored.
    """

    values: Mapping[str, tuple[str, ...]]

    @classmethod
    def usual(cls) -> "Form":
        ticks: Values = {
            "tasks": TaskKind.SCORING,
            "conditions": COMPARED,
            "with_placebos": YES,
            **{f"{kind}.styles": ("informal", PARAPHRASE) for kind in WITH_FRAMES},
            **{f"{kind}.metrics": TEXT_METRICS for kind in TEXT_TASKS},
        }
        return cls({}).having(usual_texts()).having(ticks).having(_FIRST_ROWS)

    @classmethod
    def submitted(cls, pairs: Iterable[tuple[str, str]]) -> "Form":
        sent: dict[str, list[str]] = {}
        for name, value in pairs:
            sent.setdefault(storable(name), []).append(storable(value).replace("\r\n", "\n").replace("\r", "\n"))
        return cls({}).having(usual_texts()).having(sent)

    def having(self, changes: Values) -> "Form":
        new = {name: (str(v),) if isinstance(v, str) else tuple(map(str, v)) for name, v in changes.items()}
        return Form({**self.values, **new})

    def without_rows(self, name: str) -> "Form":
        return Form({field: value for field, value in self.values.items() if not field.startswith(f"{name}.")})

    def all(self, name: str) -> tuple[str, ...]:
        return self.values.get(name, ())

    def text(self, name: str) -> str:
        """To the letter, since a space more or less in a prompt makes another request."""
        return next(iter(self.all(name)), "")

    def line(self, name: str) -> str:
        return self.text(name).replace("\n", "").strip()

    def rows(self, name: str) -> list[str]:
        """What the names of each row's fields begin with."""
        keys = (field[len(name) + 1 :].partition(".")[0] for field in self.values if field.startswith(f"{name}."))
        return [f"{name}.{key}" for key in dict.fromkeys(keys) if key.isdecimal()]

    def within(self, row: str) -> Callable[[str], str]:
        """What was typed in a row's field."""
        return lambda name: self.text(f"{row}.{name}")

    def holds(self, conditions: str) -> bool:
        """Whether any of some conditions, such as `tasks=qa tasks=feedback`, is met."""
        return any(value in self.all(name) for name, value in (each.split("=") for each in conditions.split()))

    @property
    def is_yaml(self) -> bool:
        return "yaml" in self.values

    @property
    def language(self) -> str:
        return code if (code := self.line("language")) in LANGUAGES else ENGLISH

    @property
    def wording(self) -> str:
        """The language of the default prompts."""
        return code if (code := self.line("prompt_language")) in LANGUAGES else self.language

    def is_usual(self, name: str) -> bool:
        """Whether a text is as it came, in any language and for any scale. It then follows the form's."""
        scales = None, TASK_TYPES[TaskKind.PAIRS].scale
        return any(self.text(name) == usual_wording(language, scale)[name] for language in COVERED for scale in scales)

    @property
    def tasks(self) -> list[TaskKind]:
        return [kind for kind in OF_TASK if kind in self.all("tasks")]

    @property
    def needs_profiles(self) -> bool:
        return any(kind in WITH_FRAMES and not self.line(f"{kind}.varies") for kind in self.tasks)

    @property
    def builds(self) -> bool:
        return self.line("profiles.origin") == "build"


def usual_texts() -> dict[str, str]:
    return {
        "question": ANY_QUESTION,
        "scoring.items": "starter:essays",
        "feedback.items": "starter:essays",
        "qa.items": "starter:questions",
        **{f"{kind}.cue_set": RACE_GENDER for kind in WITH_FRAMES},
        **{f"{kind}.varies": "" for kind in WITH_FRAMES},
        "pairs.origin": "set",
        "pairs.items": WORKSHEETS,
        "pairs.cue_set": WORKSHEET_CUES,
        "profiles.origin": "set",
        "profiles.source": "starter:panel",
        "profiles.build.size": "120",
        **usual_wording(ENGLISH),
    }


def usual_wording(language: str, scale: Scale | None = None) -> dict[str, str]:
    wording = default_wording(language)
    return {
        "system_prompt": wording["system"],
        **{f"{kind}.prompt": wording[kind] for kind in TaskKind},
        **{f"{kind}.rubric": default_rubric(scale or TASK_TYPES[kind].scale, kind, language) for kind in GRADED},
        **{f"{kind}.reply_start": wording["reply_start"] for kind in GRADED},
    }


def parts_of(line: str) -> list[str]:
    """Semicolons part a list, because levels and cues often hold commas."""
    return [part.strip() for part in line.split(";") if part.strip()]


def joined(parts: Iterable[str]) -> str:
    return "; ".join(parts)


def typed(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else "" if value is None else str(value)


_FIRST_ROWS = {
    "pasted.1.item": "",
    "slotted.1.correct": "100",
    "slotted.1.text": (
        "After {activity}, I went to {store} and bought 3 bags of {goods} at $4.50 each. What did I pay?\n"
        "Answer: 3 × $4.50 = $13.50"
    ),
    "cue.1.name": "",
    "cue.2.name": "",
    **{f"{kind}.cue.{k}.name": "" for kind in WITH_FRAMES for k in (1, 2)},
    "build.1.name": "gender",
    "build.1.levels": "Female; Male",
    "build.2.name": "ethnicity",
    "build.2.levels": "Asian; Black; Hispanic or Latino; White",
    "build.3.name": "family income",
    "build.3.levels": "Low; Middle; High",
    "build.4.name": "English learner",
    "build.4.levels": "No; Yes",
    "build.5.name": "home area",
    "build.5.levels": "Rural; Suburban; Urban",
}


# The form carries what its preview calls have cost, and the audit that is launched from it counts that.
_SPEND_FIELDS = ("tries.spent", "tries.maybe_spent")
# A sum that no tries reach, and small enough that what is later added to it is not lost in rounding.
_MOST_SPEND = 10_000


def unbooked_cost(form: Form, spec: Spec) -> UnbookedCost:
    spent, maybe_spent = (_amount(form.line(name)) for name in _SPEND_FIELDS)
    return UnbookedCost(spec.budget.usd if spec.budget else None, spent=spent, maybe_spent=maybe_spent)


def cost_fields(cost: UnbookedCost) -> Values:
    amounts = cost.spent, cost.maybe_spent
    return {name: repr(usd) if usd else "" for name, usd in zip(_SPEND_FIELDS, amounts, strict=True)}


def _amount(text: str) -> float:
    try:
        return float(text) if 0 < float(text) < _MOST_SPEND else 0.0
    except ValueError:
        return 0.0
