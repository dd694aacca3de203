"""Topic adjustment: the groups' topic shares, and each implicit gap with those held fixed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from samework.analysis.arrays import Floats
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.crossed.regression import ContrastPlan, Regression
from samework.analysis.study import CellData, Study, default_test
from samework.analysis.topics.clusters import Clustering, find_topics
from samework.analysis.topics.covariates import TopicCovariates, topic_covariates
from samework.domain.enums import NO_REPLY, Condition, Verdict, View
from samework.domain.results import Finding, Results
from samework.domain.topics import TopicEffect, TopicGap, TopicShare

__all__ = ["Clustering", "topic_results"]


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
        default_test(data, _planned(data, each), [view])[0] for each in (fits, [each.after for each in adjustments])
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
