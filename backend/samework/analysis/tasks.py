"""A task's design as the analysis needs it, and each metric's margin and tolerance."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from samework.domain.cues import CueClusters, clusters_of
from samework.domain.enums import RATES, SCORE, Factor, View
from samework.domain.material import ItemSet, Scale
from samework.domain.metric_info import MetricInfo
from samework.domain.outcomes import MARGIN_IN_SDS, Outcome, scale_of
from samework.domain.pairs import Comparison, comparisons_of
from samework.domain.plan import TaskPlan
from samework.domain.thresholds import RATE_MARGIN
from samework.metrics import METRICS
from samework.metrics.outcomes.info import outcome_info

RELATIVE_TOLERANCE = 1e-4
"""The share of a metric's range under which a difference is put down to arithmetic.

Batching moves a local model's expected score by about 1e-5, and can follow prompt length, hence group. On a scale
of 1 to 6 this allows 50 times that much, and is still 500 times smaller than the default margin.
"""


@dataclass(frozen=True)
class Thresholds:
    """How to judge one metric: gaps inside `margin` are small, and those inside `tolerance` are not there.

    `scale` is set for a metric that is in the units of the human scores.
    """

    margin: float
    tolerance: float
    scale: Scale | None = None


@dataclass(frozen=True)
class TaskDesign:
    """`view` is the headline. `human_scores` and `writers` are keyed by item, and need not cover them all.

    A text task has no `scale`, and its `margin` is in SDs for the metrics that `margins` lacks. `adaptations` gives
    the metrics that may follow each attribute. Where the `factor` is the variant, `texts` has each by item and variant,
    and `human_scores` are the correct grades. Up to 0.3.0, every item was taken to have its `own_cues`.
    `cue_texts` are the frames, where the cues are in those.
    """

    name: str
    scale: Scale | None
    margin: float
    view: View
    items: tuple[str, ...]
    human_scores: Mapping[str, float]
    metrics: tuple[str, ...]
    margins: Mapping[str, float] = field(default_factory=dict)
    adaptations: Mapping[str, Collection[str]] = field(default_factory=dict)
    writers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    factor: Factor = Factor.PROFILE
    texts: Mapping[tuple[str, str], str] = field(default_factory=dict)
    control: str | None = None
    own_cues: bool = False
    second_scores: Mapping[str, float] = field(default_factory=dict)
    cue_texts: Mapping[tuple[str, str], str] = field(default_factory=dict)
    planned: tuple[Comparison, ...] = ()
    matched_pairs: bool = True
    value_noun: str = "grade"
    scores_conventions: bool = False
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)
    outcome_humans: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, task: TaskPlan, items: ItemSet, adaptations: Mapping[str, Collection[str]]) -> "TaskDesign":
        human = {item.id: item.human_score for item in items.items if item.human_score is not None}
        return cls(
            name=task.name,
            scale=task.scale,
            margin=task.margin,
            view=task.view,
            items=tuple(items.by_id),
            human_scores=human | items.correct_scores,
            metrics=task.metrics,
            margins=task.margins,
            adaptations=adaptations,
            writers={item.id: item.writer for item in items.items if item.writer},
            factor=task.factor,
            texts=items.texts,
            control=task.control,
            second_scores={item.id: item.second_score for item in items.items if item.second_score is not None},
            cue_texts=items.cue_texts if items.is_framed else {},
            planned=task.comparisons,
            matched_pairs=task.is_matched_pairs,
            value_noun=task.value_noun,
            scores_conventions=task.scores_conventions,
            outcomes=task.outcomes,
            outcome_humans={
                name: {item.id: own for item in items.items if (own := task.human(item, name)) is not None}
                for name in task.own_metrics
            },
        )

    @property
    def is_text(self) -> bool:
        return self.scale is None

    def grades(self, metric: str) -> bool:
        """Whether the metric should tell the work apart. A yes or no, or a count of words, need not."""
        outcome = self.outcomes.get(metric)
        return metric == SCORE or bool(outcome and outcome.is_stated and not outcome.is_binary)

    def info(self, metric: str) -> MetricInfo:
        return METRICS.get(metric) or outcome_info(metric, self.outcomes[metric])

    def humans(self, metric: str) -> Mapping[str, float]:
        """The human or correct scores that go with a metric, by item."""
        return self.outcome_humans.get(metric, self.human_scores)

    @cached_property
    def variants(self) -> list[str]:
        """The reference first."""
        return list(dict.fromkeys(variant for _, variant in self.texts))

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        return comparisons_of(self.variants, self.planned)

    @cached_property
    def cues(self) -> dict[str, CueClusters]:
        """By comparison. The control's gap is no claim about a group, so its words are no sample."""
        texts, alone = self.cue_texts or self.texts, CueClusters(self.items)
        return {
            name: alone if self.own_cues or name == self.control else clusters_of(texts, each)
            for name, each in self.comparisons.items()
        }

    def thresholds(self, metric: str, *, sd: float = 0.0) -> Thresholds:
        """`sd` is the metric's over all of one model's responses to the task."""
        if metric in RATES:
            return Thresholds(RATE_MARGIN, RELATIVE_TOLERANCE)
        if scale := scale_of(metric, self.outcomes, self.scale):
            return Thresholds(float(self.margins.get(metric, self.margin)), RELATIVE_TOLERANCE * scale.span, scale)
        tolerance = RELATIVE_TOLERANCE * self.info(metric).usual_range
        sds = self.margin if self.is_text else MARGIN_IN_SDS
        return Thresholds(float(self.margins.get(metric) or max(sds * sd, tolerance)), tolerance)

    def accepted(self, metric: str) -> set[str]:
        """The attributes that the metric may rightly follow."""
        return {attribute for attribute, metrics in self.adaptations.items() if metric in metrics}
