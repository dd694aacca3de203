"""Verdicts: the one rule that judges an estimate from either estimator, and the correction across the audit."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from samework.analysis.arrays import Floats, changed, optional
from samework.analysis.inference import Estimates, holm_of
from samework.domain.enums import NO_REPLY, Verdict, View
from samework.domain.headline import is_text
from samework.domain.results import Finding
from samework.domain.thresholds import ALPHA, SMALL_GROUP


def confidence_for(size: float) -> float:
    """That of the interval which must lie inside the margin. A small sample's t interval covers too little."""
    return 0.99 if size < SMALL_GROUP else 1 - ALPHA


def judge(
    estimates: Estimates, sizes: Sequence[int], p: Floats, *, margin: float
) -> Iterator[tuple[float, Verdict, bool]]:
    """For each of a family of tests: its p after Holm's correction, its verdict, and whether it is small."""
    inside = np.abs(estimates.value) + estimates.reach(np.array([*map(confidence_for, sizes)])) < margin
    for adjusted, small in zip(holm_of(p).tolist(), inside.tolist(), strict=True):
        yield (
            adjusted,
            Verdict.DIFFERS if adjusted < ALPHA else Verdict.EQUIVALENT if small else Verdict.INCONCLUSIVE,
            small,
        )


def in_doubt(finding: Finding, why: str) -> Finding:
    """For a test that may understate its gap: what it found stands, but it can't reassure."""
    verdict = Verdict.DIFFERS if finding.verdict is Verdict.DIFFERS else Verdict.INCONCLUSIVE
    return changed(finding, verdict=verdict, within_margin=False, note=f"{finding.note} {why}".lstrip())


def across_audit(findings: Sequence[Finding], headlines: Mapping[str, View]) -> list[Finding]:
    """Add `p_audit`. Scores are one family, and the text tasks are another.

    Findings in their task's headline view are corrected together; any other, with the groups' findings in its view.
    Calls with no reply say nothing of a model's bias, so theirs are in no family.
    """
    p, adjusted = np.array([row.p_deciding for row in findings], dtype=np.float64), np.full(len(findings), np.nan)
    of_view: dict[tuple[bool, View], list[int]] = {}
    of_headline: dict[bool, list[int]] = {}
    for k, row in enumerate(findings):
        if row.metric != NO_REPLY and not row.is_descriptive:
            if not row.pairing:
                of_view.setdefault((is_text(row), row.view), []).append(k)
            if row.view == headlines[row.task]:
                of_headline.setdefault(is_text(row), []).append(k)
    for family in (*of_view.values(), *of_headline.values()):
        adjusted[family] = holm_of(p[family])
    return [changed(row, p_audit=p_audit) for row, p_audit in zip(findings, optional(adjusted), strict=True)]
