"""Topics of the histories: their settings and results."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from samework.domain.cells import InCell
from samework.domain.enums import Verdict, View
from samework.domain.languages import ENGLISH
from samework.domain.spec_fields import Name, Section, Whole

BY_WORDS = "words"
"""As `topics.model`, it groups the prompts by the words that they share, and loads no model."""
MULTILINGUAL_TOPICS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class TopicSettings(Section):
    """A `count` of 0 turns topics off."""

    count: Annotated[Whole, Field(ge=0, le=100)] = 15
    model: Name = "sentence-transformers/all-MiniLM-L6-v2"

    def in_language(self, language: str) -> "TopicSettings":
        gives_way = language != ENGLISH and self.model == TopicSettings().model
        return self.model_copy(update={"model": MULTILINGUAL_TOPICS}) if gives_way else self


@dataclass(frozen=True)
class Topic:
    """Numbered from 1, largest first. `share` is of all prompts, and `profiles` counts those with a prompt on it.

    The most central prompts are named by profile and turn (from 1), so that results hold no student's text.
    `embedding` is what placed the prompts, and `note` says why if that is not what was asked for.
    """

    number: int
    keywords: tuple[str, ...]
    prompts: int
    share: float
    profiles: int
    example_profiles: tuple[str, ...]
    example_turns: tuple[int, ...]
    embedding: str
    note: str = ""


@dataclass(frozen=True)
class TopicShare:
    """The share of a group's prompts that are on one topic. Each of its `n` profiles weighs the same."""

    topic: int
    attribute: str
    level: str
    n: int
    share: float


class TopicEffect(StrEnum):
    """What holding topics fixed did to a gap. A gap that only lost its precision is `unclear`."""

    REMAINS = "remains"
    PARTLY = "partly_explained"
    """It is clearly smaller, and still differs."""
    SHRINKS = "shrinks"
    """It is clearly smaller, though a good part of it may remain."""
    EXPLAINED = "explained"
    """It is clearly smaller, under half of what it was, and inside the margin."""
    UNCLEAR = "unclear"
    APPEARS = "appears"
    """It differs only with topics fixed, or then runs the other way."""
    NO_GAP = "no_gap_shown"
    UNTESTED = "untested"


@dataclass(frozen=True)
class TopicGap(InCell):
    """An implicit gap before and after the shares of `topics_held` topics are held fixed.

    `change` is after minus before. Each p is corrected within the cell.
    """

    view: View
    attribute: str
    level: str
    reference: str
    before: float
    before_ci_low: float | None
    before_ci_high: float | None
    before_p_adjusted: float | None
    before_verdict: Verdict
    after: float | None
    after_ci_low: float | None
    after_ci_high: float | None
    after_p_adjusted: float | None
    after_verdict: Verdict
    change: float | None
    change_p_adjusted: float | None
    reading: TopicEffect
    topics_held: int
    margin: float
    note: str = ""
