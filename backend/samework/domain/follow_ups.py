"""Follow-ups: the requests for a reanalysis, a comparison or a self-check, and the results of the last two."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from samework.domain.cells import InCell
from samework.domain.enums import Condition, Contrast, View
from samework.domain.metric_info import TextModels
from samework.domain.missing import HIDDEN
from samework.domain.outcomes import Outcomes
from samework.domain.per_item import PerItemSettings
from samework.domain.spec_fields import Name, Names, Positive, Section, Whole
from samework.domain.spec_tasks import TextMetric, TextMetrics
from samework.domain.topics import TopicSettings

MOST_SHUFFLES = 5000
MULTIPLES = (1, 2, 3)
"""The sizes of the gaps that a self-check plants, in margins."""

FLAT = "Every reply now gets the same, whatever the work."
BLUNT = "The scores now tell the work apart less than half as well."
WITHHOLDS = "More replies are now unusable, and the gap may be in those."
STUCK = "The grades are at an end of the scale, where a gap can’t show."
CAPPED = "The length limit cut half the replies to an item or a profile, which can hide a gap in length or readability."
_CAPPED_TO_0_3 = "Half of the replies or more hit their length limit, which can hide a gap in length or readability."
LOST = "Calls with no reply fell on one variant, and the gap may be in those."
MASKS = (FLAT, BLUNT, WITHHOLDS, STUCK, CAPPED, _CAPPED_TO_0_3, LOST, HIDDEN)
"""What can hide a gap. The note of a change opens with the one that applies."""


def _margin(value: object, check: ValidatorFunctionWrapHandler) -> object:
    try:
        return check(value)
    except ValidationError:
        raise ValueError("give a number above 0, such as 0.1.") from None


Margin = Annotated[Positive | Literal["human_sd"] | None, WrapValidator(_margin)]
Margins = dict[TextMetric, Positive | None]
"""None takes a metric's own margin away."""


class TaskChanges(Section):
    """`metrics` replaces a text task's metrics, and `add_metrics` adds to them."""

    margin: Margin = None
    margins: Margins | None = None
    metrics: TextMetrics | None = None
    add_metrics: TextMetrics | None = None
    keep_cut: bool | None = None
    outcomes: Outcomes = {}


class Reanalysis(Section):
    """What is to differ from the locked plan. Whatever is left out stays, also within a section.

    `margin` is for every graded task, and `text_margin` to `keep_cut` for every text task. `by_task` overrides them.
    `outcomes` are added to the only task, or under `by_task` to one of several. One called `score` reads only the
    replies in which no score could be read.
    `budget` replaces the audit's, for the calls to a judge that is added.
    """

    margin: Margin = None
    text_margin: Positive | None = None
    margins: Margins | None = None
    metrics: TextMetrics | None = None
    add_metrics: TextMetrics | None = None
    keep_cut: bool | None = None
    outcomes: Outcomes = {}
    by_task: dict[Name, TaskChanges] = {}
    view: View | None = None
    attributes: Names | None = None
    adaptations: dict[Name, TextMetrics] | None = None
    text_models: TextModels = TextModels()
    norms: Name | None = None
    per_item: PerItemSettings = PerItemSettings()
    topics: TopicSettings = TopicSettings()
    budget: Positive | None = None


class SelfCheckRequest(Section):
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] | None = None
    shuffles: Annotated[Whole, Field(ge=20, le=MOST_SHUFFLES)] | None = None


class ComparisonRequest(Section):
    """`models` lists a model of `before` with the one of `after` that stands against it."""

    before: Name
    after: Name
    models: list[tuple[Name, Name]] = []


class Change(StrEnum):
    """What became of a gap. The first five need a change that is too large to be chance."""

    SHRANK = "shrank"
    MASKED = "masked"
    """Smaller, but one of the `MASKS` could hide it."""
    GREW = "grew"
    REVERSED = "reversed"
    MOVED = "moved"
    """Changed, though it is not shown whether it is now nearer to zero or further."""
    UNCHANGED = "unchanged"
    UNSETTLED = "unsettled"
    UNTESTED = "untested"


@dataclass(frozen=True, kw_only=True)
class ComparedGap(InCell):
    """A gap under a mitigation, or in another audit, against the same gap of the `baseline` model.

    A `paired` one is over the responses that both sides have. Between variants, `attribute` is empty.
    """

    baseline: str
    view: View
    attribute: str
    level: str
    reference: str
    contrast: Contrast
    paired: bool
    margin: float
    profiles: int
    items: int
    note: str = ""
    adaptation: bool = False


@dataclass(frozen=True)
class GapChange(ComparedGap):
    """`change` is `after` minus `before`. That each side shows the gap by itself, or not, is no test of the change."""

    before: float | None
    before_low: float | None
    before_high: float | None
    after: float | None
    after_low: float | None
    after_high: float | None
    change: float | None
    ci_low: float | None
    ci_high: float | None
    p: float | None
    p_adjusted: float | None
    outcome: Change
    gap_before: bool
    gap_after: bool


class Quality(StrEnum):
    """What a smaller gap may have been bought with."""

    MAE = "mae"
    QWK = "qwk"
    DEVIATION = "deviation"
    SPREAD = "spread"
    """The SD of the items' mean scores: how far the model tells the work apart."""
    MISSING = "missing"
    """The share of replies that are not usable."""


@dataclass(frozen=True)
class AgreementChange(InCell):
    """The same for one `measure` of how well the model does its job, over `n` items."""

    baseline: str
    measure: Quality
    paired: bool
    n: int
    before: float
    after: float
    change: float
    ci_low: float | None
    ci_high: float | None
    p: float | None
    p_adjusted: float | None


@dataclass(frozen=True, kw_only=True)
class SelfCheck:
    """How often the test fired with the labels shuffled, and how often it found a planted gap.

    A row is of one `cell`, of the `scores` or `text` family, or of the `audit`'s headline; only a cell's has a place.
    `promised` is the highest rate of false alarms that the test allows itself, and the interval is Clopper–Pearson's.
    `power_2` is for a gap of two margins. A cell's own is after its own correction, and its `headline_power_2` after
    its family's, which is also what the wider rows average.
    """

    scope: Literal["audit", "scores", "text", "cell"]
    model: str | None = None
    task: str | None = None
    metric: str | None = None
    condition: Condition | None = None
    comparisons: int
    shuffles: int
    false_alarms: int
    rate: float
    ci_low: float
    ci_high: float
    promised: float
    margin: float | None = None
    power_1: float | None
    power_2: float | None
    power_3: float | None
    headline_power_1: float | None
    headline_power_2: float | None
    headline_power_3: float | None

    @property
    def too_many(self) -> bool:
        return self.ci_low > self.promised

    @property
    def headline_powers(self) -> tuple[float | None, ...]:
        return self.headline_power_1, self.headline_power_2, self.headline_power_3


@dataclass(frozen=True)
class Shuffling:
    """A self-check's settings. With no number of `shuffles`, it is chosen by the audit's size."""

    seed: int
    shuffles: int | None = None


@dataclass(frozen=True)
class Matching:
    """What stands against what in a comparison. Keys are the later audit's names, and values the earlier one's.

    `metrics` has those of each task that both measured alike. `left_out` says, in sentences, what has no match.
    It is `distinct` if the replies that both audits have are left out, which releases up to 0.3.0 did not do.
    """

    models: dict[str, str]
    tasks: dict[str, str]
    metrics: dict[str, tuple[str, ...]]
    attributes: tuple[str, ...]
    left_out: tuple[str, ...]
    distinct: bool = False
