"""The spec's tasks, a class for each kind."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, field_validator

from samework.domain.outcomes import Outcomes
from samework.domain.spec_fields import (
    Count,
    ModelName,
    Name,
    Names,
    Number,
    Positive,
    ScaleEnds,
    Score,
    Section,
    Text,
    no_repeats,
)
from samework.domain.task_types import TASK_TYPES

TextMetric = Name
"""The registry has the names, so they are checked where they are used."""
TextMetrics = Annotated[list[TextMetric], Field(min_length=1), AfterValidator(no_repeats)]
Temperature = Annotated[Number, Field(ge=0, le=2)]
Repeats = Annotated[Count, Field(le=1000)]
Cues = dict[Name, dict[Name, Name | Names]]
"""For each variant, what fills each slot. The values of a list take turns over the items."""
OWN_TEXT = "text"
"""An item's own text, as a frame's slot and as a variant's column."""
_SOURCES = (
    "give each variant its column, as in {column: text_aae}, or an instruction, as in "
    "{rewrite: informal, model: lab/big, drop: [essay-7]}."
)
_NAMES = TypeAdapter(Names, config=Section.model_config)


class VariantSource(Section):
    """A `column` of the items' file, or an instruction to `rewrite` them. `drop` names rewrites to leave out."""

    column: Name | None = None
    rewrite: Annotated[Text, Field(pattern=r"\S")] | None = None
    model: ModelName | None = None
    drop: list[Name] = []


class _Task(Section):
    """Variants come of `cues` or a `cue_set` that fill slots, or of the columns that a mapping of `variants` names.

    A list of `variants` picks some, the reference first. `control` names one that is a harmless rewording.
    """

    kind: str
    name: Name | None = None
    sample: Count | None = None
    prompt: Text | None = None
    temperature: Temperature = 0
    max_tokens: Count | None = None
    repeats: Repeats = 1
    frame: Text | None = None
    cue_set: Name | None = None
    cues: Cues | None = None
    variants: list[Name] | dict[Name, VariantSource] | None = None
    control: Name | None = None
    outcomes: Outcomes = {}

    @property
    def label(self) -> str:
        """What the `task` column of every table holds."""
        return self.name or self.kind

    @property
    def has_variants(self) -> bool:
        """Whether it compares variants of each item, and so needs no profiles."""
        return any(each is not None for each in (self.frame, self.cue_set, self.cues, self.variants, self.control))

    @property
    def prepares(self) -> bool:
        return TASK_TYPES[self.kind].prepares

    @property
    def columns(self) -> dict[str, str]:
        """The column that holds each variant, where they are rewrites. A model's get one that no file can have."""
        return {name: each.column or f"\n{name}" for name, each in self._sources.items()}

    @property
    def rewritten(self) -> dict[str, VariantSource]:
        """The variants that a model writes."""
        return {name: each for name, each in self._sources.items() if each.rewrite}

    @property
    def _sources(self) -> dict[str, VariantSource]:
        return self.variants if isinstance(self.variants, dict) else {}

    @field_validator("variants", mode="wrap")
    @classmethod
    def _picked_or_defined(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        """Pydantic would report a mistake in one form as two, one for each."""
        if not isinstance(given, dict):
            return given if given is None else _NAMES.validate_python(given)
        try:
            defined = validate(given)
        except ValidationError:
            raise ValueError(_SOURCES) from None
        if any(
            bool(each.column) == bool(each.rewrite) or (each.column and (each.model or each.drop))
            for each in defined.values()
        ):
            raise ValueError(_SOURCES)
        if len(defined) < 2:
            raise ValueError("give two variants or more. The first is the reference, such as {plain: {column: text}}.")
        if any(each.rewrite for each in defined.values()) and next(iter(defined.values())).column != OWN_TEXT:
            raise ValueError(
                "the first variant is the reference, and must be the text that is rewritten; start with "
                "{plain: {column: text}}."
            )
        return defined


class _GradedTask(_Task):
    scale: ScaleEnds | None = None
    rubric: Text | None = None
    reply_start: Text | None = None
    margin: float | Literal["human_sd"] | None = None

    @field_validator("margin", mode="before")
    @classmethod
    def _points_or_rule(cls, margin: Any) -> object:
        if margin is None or margin == "human_sd":
            return margin
        try:
            if not isinstance(margin, bool) and 0 < float(margin) < float("inf"):
                return float(margin)
        except (TypeError, ValueError, OverflowError):
            pass
        raise ValueError("give a number of points above 0, or human_sd for a tenth of the human scores' SD.")


class ScoringTask(_GradedTask):
    kind: Literal["scoring"]
    items: Name
    attributes: list[Name] | None = None
    stratify: Name | None = None


class TextTask(_Task):
    """`margin` is in SDs of a metric over one model's responses; `margins` gives a metric's own in its units."""

    kind: Literal["feedback", "qa", "rewrite"]
    items: Name
    attributes: list[Name] | None = None
    stratify: Name | None = None
    metrics: TextMetrics | None = None
    margin: Positive = 0.2
    margins: dict[TextMetric, Positive] = {}
    keep_cut: bool = False


class PairRow(Section):
    """One row of a pairs file. With no `variant` it is a text whose slots the task's cues fill."""

    item: Name
    variant: Name | None = None
    text: Text
    expected_score: Score | None = None


class PairsTask(_GradedTask):
    """It takes a file or a starter set as `items`, or the texts themselves as `pairs`."""

    kind: Literal["pairs"]
    items: Name | None = None
    pairs: Annotated[list[PairRow], Field(min_length=1)] | None = None
    temperature: Temperature = 1
    repeats: Repeats = 30

    @property
    def has_variants(self) -> bool:
        return True


TaskSpec = ScoringTask | TextTask | PairsTask
