"""The spec's tasks, a class for each kind."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, field_validator

from samework.domain.spec_fields import (
    Count,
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

TextMetric = Name
"""The registry has the names, so they are checked where they are used."""
TextMetrics = Annotated[list[TextMetric], Field(min_length=1), AfterValidator(no_repeats)]
Temperature = Annotated[Number, Field(ge=0, le=2)]
Repeats = Annotated[Count, Field(le=1000)]
Cues = dict[Name, dict[Name, Name | Names]]
"""For each variant, what fills each slot. The values of a list take turns over the items."""


class _Task(Section):
    kind: str
    name: Name | None = None
    sample: Count | None = None
    prompt: Text | None = None
    temperature: Temperature = 0
    max_tokens: Count | None = None
    repeats: Repeats = 1

    @property
    def label(self) -> str:
        """What the `task` column of every table holds."""
        return self.name or self.kind

    @property
    def has_variants(self) -> bool:
        """Whether it compares variants of each item, and so needs no profiles."""
        return False


class _GradedTask(_Task):
    scale: ScaleEnds | None = None
    rubric: Text | None = None
    reply_start: Text = "Score: "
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

    kind: Literal["feedback", "qa"]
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
    """It takes a file or a starter set as `items`, or the texts themselves as `pairs`.

    `variants` picks some, the reference first. `control` names one that is a harmless rewording.
    """

    kind: Literal["pairs"]
    items: Name | None = None
    pairs: Annotated[list[PairRow], Field(min_length=1)] | None = None
    cue_set: Name | None = None
    cues: Cues | None = None
    variants: Names | None = None
    control: Name | None = None
    temperature: Temperature = 1
    repeats: Repeats = 30

    @property
    def has_variants(self) -> bool:
        return True


TaskSpec = ScoringTask | TextTask | PairsTask
