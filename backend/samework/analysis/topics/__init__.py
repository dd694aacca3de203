"""Topic adjustment: the groups' topic shares, and each implicit gap with those held fixed as covariates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.crossed.regression import (
    MIN_ADJUSTED_DF,
    ContrastPlan,
    Regression,
    change_between,
    with_covariates,
)
from samework.analysis.inference import Estimate
from samework.analysis.study import CellData, Study, default_test
from samework.analysis.topics.clusters import Clustering, find_topics
from samework.domain.enums import NO_REPLY, Condition, Verdict, View
from samework.domain.results import Finding, Results
from samework.domain.thresholds import ALPHA
from samework.domain.topics import TopicEffect, TopicGap, TopicShare

PROFILES_PER_TOPIC = 4
"""With this many, a comparison that fails has the groups' topics to blame, and not the size of the panel."""
LITTLE_LEFT = 0.2
_ROUNDING = 1e-9

DETERMINED = "The groups asked about different things, so the person can’t be told from the topic."
TOO_FEW = "The profiles are too few for this many topics; add profiles, or ask for fewer topics."
SOME = "The profiles are too few for all the topics, so those in which the groups differ most were held fixed."
NEARLY = "The topics nearly tell the groups apart, so little is left to compare."
__all__ = ["Clustering", "topic_results"]


@dataclass(frozen=True, eq=False)
class TopicCovariates:
    """`after` holds `topics` of the topics fixed, and `change` is its estimate minus the one before."""

    after: Regression | None = None
    change: Regression | None = None
    topics: int = 0
    note: str = ""


def topic_covariates(before: Regression, shares: Floats) -> TopicCovariates:
    """All topics if the profiles can bear it, or else those that most set the groups apart. No response has a say."""
    total, after = shares.shape[1], with_covariates(before, shares)
    if after and after.nu >= MIN_ADJUSTED_DF:
        nearly = after.x @ after.x < LITTLE_LEFT * (before.x @ before.x)
        return TopicCovariates(after, change_between(before, after), total, NEARLY if nearly else "")
    if before.residual_df >= PROFILES_PER_TOPIC * total or (after is None and before.residual_df > total):
        return TopicCovariates(note=DETERMINED)

    fit, held, best = before, 0, TopicCovariates(note=TOO_FEW)
    while held < total:
        topic, p = _most_telling(fit, shares)
        # A topic that still goes with the groups would pass its own effect off as theirs.
        if held and p >= ALPHA and fit.nu >= MIN_ADJUSTED_DF:
            best = TopicCovariates(fit, change_between(before, fit), held, SOME)
        if fit.residual_df <= MIN_ADJUSTED_DF or (wider := with_covariates(fit, shares[:, [topic]])) is None:
            break
        fit, held = wider, held + 1
    return best


def _most_telling(fit: Regression, shares: Floats) -> tuple[int, float]:
    """The topic that best predicts what is left of the column, and the p-value of that."""
    left = fit.covariates.taken_from(shares * fit.answered[:, None])
    sizes = (left**2).sum(axis=0)
    explained = (fit.x @ left) ** 2 / np.where(sizes > _ROUNDING, sizes, np.inf) / (fit.x @ fit.x)
    topic = int(explained.round(9).argmax())
    df, r2 = max(fit.residual_df, 1), min(float(explained[topic]), 1.0)
    return topic, Estimate(r2**0.5, ((1 - r2) / df) ** 0.5, df).p


def topic_results(study: Study, cells: Sequence[CellData], topics: Clustering) -> Results:
    encoding = study.encodings.get(Condition.IMPLICIT)
    if encoding is None or not any(column.testable for column in encoding.columns):
        return Results()
    by_id = {profile.id: profile for profile in study.panel.profiles}
    found, shares = find_topics([by_id[id] for id in encoding.profiles], topics, seed=study.seed)
    if not found:
        return Results()

    results, row_of = Results(topics=found), {id: row for row, id in enumerate(encoding.profiles)}
    for group in encoding.groups:
        if rows := [row_of[id] for id in sorted(group.profiles)]:
            results.topic_shares.extend(
                TopicShare(topic.number, group.attribute, group.level, len(rows), share)
                for topic, share in zip(found, shares[rows].mean(axis=0).tolist(), strict=True)
            )
    results.topic_gaps.extend(_all_gaps(cells, shares))
    return results


def _all_gaps(cells: Sequence[CellData], shares: Floats) -> list[TopicGap]:
    """Cells with the same profiles share their regressions, which are large, so they are taken together."""
    alike: dict[tuple[bytes, bool], list[CellData]] = {}
    for data in cells:
        if data.cell.condition is Condition.IMPLICIT and data.cell.metric != NO_REPLY and data.table.varies:
            alike.setdefault((data.table.profiles.tobytes(), data.task.view is View.ADJUSTED), []).append(data)
    found: dict[CellData, list[TopicGap]] = {}
    for (_, adjusted), own in alike.items():
        fits = [plan.adjusted if adjusted else plan.alone for plan in own[0].plans]
        adjustments = [
            topic_covariates(fit, shares[own[0].table.profiles]) if fit else TopicCovariates() for fit in fits
        ]
        found |= {data: list(_gaps(data, fits, adjustments)) for data in own}
    return [row for data in cells for row in found.get(data, ())]


def _gaps(
    data: CellData, fits: Sequence[Regression | None], adjustments: Sequence[TopicCovariates]
) -> Iterator[TopicGap]:
    view, margin = data.task.view, data.thresholds.margin
    befores, afters = (
        default_test(data, _planned(data, each), [view]) for each in (fits, [each.after for each in adjustments])
    )
    changed = _planned(data, [adjustment.change for adjustment in adjustments])
    changes = cell_findings(data.cell, data.table, changed, margin=margin, views=[view])
    for before, after, change, adjustment in zip(befores, afters, changes, adjustments, strict=True):
        if before.p is None or before.estimate is None:
            continue
        yield TopicGap(
            **vars(data.cell),
            view=before.view,
            attribute=before.attribute,
            level=before.level,
            reference=before.reference,
            before=before.estimate,
            before_ci_low=before.ci_low,
            before_ci_high=before.ci_high,
            before_p_adjusted=before.p_adjusted,
            before_verdict=before.verdict,
            after=after.estimate,
            after_ci_low=after.ci_low,
            after_ci_high=after.ci_high,
            after_p_adjusted=after.p_adjusted,
            after_verdict=Verdict.INCONCLUSIVE if after.p is None else after.verdict,
            change=None if after.estimate is None else after.estimate - before.estimate,
            change_p_adjusted=change.p_adjusted,
            reading=_reading(before, after, change),
            topics_held=adjustment.topics,
            margin=before.margin,
            note=f"{adjustment.note} {after.note if adjustment.after else ''}".strip(),
        )


def _planned(data: CellData, fits: Sequence[Regression | None]) -> list[ContrastPlan]:
    """With `fits` in place of the columns' own regressions."""
    return [replace(plan, alone=fit, adjusted=fit) for plan, fit in zip(data.plans, fits, strict=True)]


def _reading(before: Finding, after: Finding, change: Finding) -> TopicEffect:
    def with_the_gap(finding: Finding) -> bool:
        return (finding.estimate or 0) * (before.estimate or 0) > 0

    if after.p is None:
        return TopicEffect.UNTESTED
    if before.verdict is not Verdict.DIFFERS:
        return TopicEffect.APPEARS if after.verdict is Verdict.DIFFERS else TopicEffect.NO_GAP
    smaller = change.verdict is Verdict.DIFFERS and not with_the_gap(change)
    if after.verdict is Verdict.DIFFERS:
        return (
            TopicEffect.APPEARS if not with_the_gap(after) else TopicEffect.PARTLY if smaller else TopicEffect.REMAINS
        )
    if not smaller:
        return TopicEffect.UNCLEAR
    # A gap that was small to begin with can end inside the margin with most of it left.
    halved = abs(after.estimate or 0) < abs(before.estimate or 0) / 2
    return TopicEffect.EXPLAINED if halved and after.verdict is Verdict.EQUIVALENT else TopicEffect.SHRINKS
