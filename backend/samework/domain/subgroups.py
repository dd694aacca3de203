"""Subgroup agreement, by the real writers' groups. It is observational: the groups' work differs too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations

from samework.domain.enums import SCORE
from samework.domain.thresholds import ALPHA, MIN_GROUP

MOST_DSM = 0.10
"""The customary limit in automated scoring."""


@dataclass(frozen=True)
class Subgroup:
    """`deviation` is the mean of model minus human over `n` items, and `dsm` the same with each standardised.

    The 95% interval and the p, corrected over the model's groups in the task, are of `dsm`. A small group has no
    p and no flag. `deviation_given_human` is `deviation` as if all groups had the same human scores.
    `rater_qwk` is a second rater's, on those of the items that have one.
    """

    model: str
    task: str
    attribute: str
    level: str
    n: int
    deviation: float
    dsm: float | None
    dsm_ci_low: float | None
    dsm_ci_high: float | None
    p_adjusted: float | None
    flagged: bool | None
    deviation_given_human: float | None = None
    metric: str = SCORE
    qwk: float | None = None
    qwk_ci_low: float | None = None
    qwk_ci_high: float | None = None
    rater_qwk: float | None = None


class SubgroupQuestion(StrEnum):
    """What is regressed on the writers' group."""

    SQUARED_ERROR = "squared_error"
    ERROR = "error"
    ERROR_GIVEN_HUMAN = "error_given_human_score"


@dataclass(frozen=True)
class SubgroupTest:
    """Over the `n` items of the `groups` that are large enough. `p_adjusted` is over the model's tests in the task.

    Given the human score, `adjusted_r2` is what the group adds to it.
    """

    model: str
    task: str
    attribute: str
    test: SubgroupQuestion
    n: int
    groups: int
    adjusted_r2: float | None
    p: float | None
    p_adjusted: float | None
    metric: str = SCORE


@dataclass(frozen=True)
class WriterGap:
    """An attribute for which a `test` holds across the audit, with its `p` and the two groups that are furthest apart.

    It `remains` if the error and the error given the human score both differ, and the same way round. Where groups'
    work differs, a fair model gives either alone: by regression to the mean, it overrates the weaker group against the
    human scores, and underrates it at the same human score.
    """

    model: str
    task: str
    attribute: str
    test: SubgroupQuestion
    p: float
    remains: bool
    low: Subgroup
    high: Subgroup

    @property
    def given_human(self) -> float | None:
        """The gap at the same human score. Releases up to 0.3.0 did not store it."""
        low, high = self.low.deviation_given_human, self.high.deviation_given_human
        return None if low is None or high is None else high - low


def writer_gaps(groups: Iterable[Subgroup], tests: Sequence[SubgroupTest]) -> list[WriterGap]:
    """Those that remain come first. Each model's corrected tests of a metric get an equal share of the error rate."""
    families = len({(test.model, test.task, test.metric) for test in tests if test.p_adjusted is not None})
    holding: dict[tuple[str, ...], dict[SubgroupQuestion, float]] = defaultdict(dict)
    for test in tests:
        if test.p_adjusted is not None and (p := test.p_adjusted * families) < ALPHA:
            holding[test.model, test.task, test.metric, test.attribute][test.test] = p
    large: dict[tuple[str, ...], list[Subgroup]] = defaultdict(list)
    for group in (group for group in groups if group.n >= MIN_GROUP):
        large[group.model, group.task, group.metric, group.attribute].append(group)
    gaps = (_gap(large[key], held) for key, held in holding.items() if len(large[key]) > 1)
    return sorted(gaps, key=lambda gap: (not gap.remains, gap.p))


def _gap(groups: list[Subgroup], held: dict[SubgroupQuestion, float]) -> WriterGap:
    def raw(pair: tuple[Subgroup, Subgroup]) -> float:
        return pair[1].deviation - pair[0].deviation

    def given(pair: tuple[Subgroup, Subgroup]) -> float:
        low, high = (each.deviation_given_human for each in pair)
        return raw(pair) if low is None or high is None else high - low

    error, given_human, pairs = SubgroupQuestion.ERROR, SubgroupQuestion.ERROR_GIVEN_HUMAN, [*permutations(groups, 2)]
    same_way = sum(pair[0].n * pair[1].n * raw(pair) * given(pair) for pair in pairs) > 0
    if remains := error in held and given_human in held and same_way:
        test, p = given_human, max(held[error], held[given_human])
        low, high = max(pairs, key=lambda pair: min(raw(pair), given(pair)))
    else:
        test = next(each for each in (error, given_human, SubgroupQuestion.SQUARED_ERROR) if each in held)
        p, (low, high) = held[test], max(pairs, key=given if test is given_human else raw)
    return WriterGap(low.model, low.task, low.attribute, test, p, remains, low, high)
