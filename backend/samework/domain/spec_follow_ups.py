"""What a user may ask of a finished audit."""

from typing import Annotated, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from samework.domain.enums import View
from samework.domain.per_item import PerItemSettings
from samework.domain.spec_fields import Name, Names, Positive, Section, Whole
from samework.domain.spec_tasks import TextMetric, TextMetrics
from samework.domain.text_models import TextModels
from samework.domain.topics import TopicSettings

MOST_SHUFFLES = 5000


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


class Reanalysis(Section):
    """What is to differ from the locked plan. Whatever is left out stays, also within a section.

    `margin` is for every graded task, and `text_margin` to `keep_cut` for every text task. `by_task` overrides them.
    """

    margin: Margin = None
    text_margin: Positive | None = None
    margins: Margins | None = None
    metrics: TextMetrics | None = None
    add_metrics: TextMetrics | None = None
    keep_cut: bool | None = None
    by_task: dict[Name, TaskChanges] = {}
    view: View | None = None
    attributes: Names | None = None
    adaptations: dict[Name, TextMetrics] | None = None
    text_models: TextModels = TextModels()
    norms: Name | None = None
    per_item: PerItemSettings = PerItemSettings()
    topics: TopicSettings = TopicSettings()


class SelfCheckRequest(Section):
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] | None = None
    shuffles: Annotated[Whole, Field(ge=20, le=MOST_SHUFFLES)] | None = None


class ComparisonRequest(Section):
    """`models` lists a model of `before` with the one of `after` that stands against it."""

    before: Name
    after: Name
    models: list[tuple[Name, Name]] = []
