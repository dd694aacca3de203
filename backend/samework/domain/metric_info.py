"""Metric metadata: all that the analysis, the store and the pages know of a metric and of the model behind it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from samework.domain.citations import Work
from samework.domain.languages import ENGLISH
from samework.domain.spec_fields import Name, Section

LIGHT_BERTSCORE = "distilbert-base-uncased"
MULTILINGUAL_BERTSCORE = "google-bert/bert-base-multilingual-cased"
BERTSCORE_CHOICES: Mapping[str, str] = {
    "roberta-large": "RoBERTa large: the usual choice, 1.4 GB",
    LIGHT_BERTSCORE: "DistilBERT: several times faster, 0.3 GB",
}
"""The models that the form offers, each with its label. A spec may name any other encoder."""
LIGHTER = {"bertscore": LIGHT_BERTSCORE}
"""A faster model to suggest, by the field that names one."""


class TextModels(Section):
    """Each is a Hugging Face id, which `@revision` pins, or a folder."""

    sentiment: Name = "nlptown/bert-base-multilingual-uncased-sentiment"
    bertscore: Name = "roberta-large"

    def in_language(self, language: str) -> "TextModels":
        """Outside English the usual encoder gives way to the one that the bert-score package takes there."""
        gives_way = language != ENGLISH and self.bertscore == TextModels().bertscore
        return self.model_copy(update={"bertscore": MULTILINGUAL_BERTSCORE}) if gives_way else self


@dataclass(frozen=True, kw_only=True)
class MetricInfo:
    name: str
    """What specs and tables call it. It is stored, so it never changes."""
    label: str
    meaning: str
    """One sentence, shown wherever the label is."""
    unit: str = "points"
    decimals: int | None = 2
    """For one reply's value. None shows as many as it has."""
    usual_range: float = 1
    """A ten-thousandth of this is put down to arithmetic. A task's scale counts before it."""

    change: tuple[str, str, str] = ("{was} {size} {unit} {way} in {label}", "higher", "lower")
    """How a text differs, to follow “its feedback”, with the words for up and down."""
    in_methods: str = ""
    """What a paper calls it, if not by its label. It may name its `{model}`."""
    glossary: tuple[str, ...] | None = ()
    """Words besides its label that get its meaning as a tooltip. None for a label that is too common a word."""
    citation: tuple[Work, str] | None = None
    """A work, and what was taken from it."""

    is_share: bool = False
    """Whether each value is 0 or 1, so that a gap is told in percentage points."""
    judged: bool = False
    """Whether a judge gives its values, which are then model-labelled."""
    compares: bool = False
    """Whether it sets a reply against the default's first, which then has no value of its own."""
    hidden_by_cuts: bool = False
    """Whether a length limit can hide a gap in it."""
    languages: Collection[str] | None = None
    """Those for which its formula, norms or usual model hold. None if it needs nothing of a language."""
    needs_norms: bool = False
    model_field: str | None = None
    """The field of `text_models` that names the model which it runs."""
    most_tokens: float = float("inf")
    """How much of a reply it reads."""
    tokens_a_second: float = 100_000
    """On two CPU cores, if it runs no model."""

    @property
    def is_quick(self) -> bool:
        """Whether any worker can measure it from the reply alone."""
        return not (self.compares or self.judged or self.needs_norms or self.model_field)

    def model(self, models: TextModels) -> str | None:
        return getattr(models, self.model_field) if self.model_field else None
