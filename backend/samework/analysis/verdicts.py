"""Verdicts: the one rule that judges an estimate from either estimator, and the correction across the audit."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from samework.analysis.arrays import Floats, optional
from samework.analysis.inference import Estimate, Estimates, holm_of
from samework.domain.enums import NO_REPLY, Verdict, View
from samework.domain.headline import is_text
from samework.domain.interactions import Interaction
from samework.domain.results import Family, Finding, Results
from samework.domain.rows import changed
from samework.domain.thresholds import ALPHA, INTERACTION_SHARE, MIN_ITEMS, SMALL_GROUP

_OF_A_FINDING = ("estimate", "se", "df", "ci_low", "ci_high", "p", "p_adjusted", "within_margin")
_OF_A_PAIRING = ("d", "control_delta", "control_ci_low", "control_ci_high", "control_p")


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


def withheld(finding: Finding, why: str) -> Finding:
    """For a test that may have made its gap: it keeps no numbers, and is in no correction."""
    blank: dict[str, Any] = dict.fromkeys(_OF_A_FINDING)
    of_pairing: dict[str, Any] = dict.fromkeys(_OF_A_PAIRING)
    pairing = finding.pairing and replace(finding.pairing, **of_pairing)
    return replace(finding, **blank, pairing=pairing, verdict=Verdict.INCONCLUSIVE, note=why)


def shares(tests: Mapping[tuple[bool, bool], int]) -> list[Family]:
    """One error rate for the audit, dealt out. `tests` are counted by whether they are of text, and interactions.

    Scores and text get equal parts, so that a text task's many metrics can't drown the scores.
    """
    families = sorted(family for family, count in tests.items() if count)
    kinds = Counter(text for text, _ in families)
    part = {True: INTERACTION_SHARE, False: 1 - INTERACTION_SHARE}
    return [
        Family(text, crossed, tests[text, crossed], (part[crossed] if kinds[text] > 1 else 1) / len(kinds))
        for text, crossed in families
    ]


def most_df(items: int) -> float:
    """The most degrees of freedom that the audit's verdict grants a claim about items in general.

    Items that agree by chance shrink the standard error and raise its df at once. That is harmless at 5%, and not in
    the far tail where a corrected p lies. The factor was chosen by simulation.
    """
    return 2.0 * (items - 1)


def across_audit(results: Results, headlines: Mapping[str, View], text_tasks: Container[str] = ()) -> Results:
    """Add `p_audit`, which is a p corrected within its family, over that family's share.

    Findings in their task's headline view get Holm's correction together; any other, with the groups' findings in its
    view. Interactions get Bonferroni's. Calls with no reply say nothing of a model's bias, so theirs are in no family.
    """
    findings, items = results.findings, {cell.cell_key: cell.items for cell in results.cells}

    def in_tail(row: Finding | Interaction, view: View) -> float | None:
        count = items.get(row.cell_key, 0)
        if view is View.THESE_ITEMS or count < MIN_ITEMS or row.p is None or (row.df or 0) <= most_df(count):
            return row.p
        return max(row.p, Estimate(row.estimate or 0, row.se or 0, most_df(count)).p)

    p = np.array([row.p_deciding if row.pairing else in_tail(row, row.view) for row in findings], dtype=np.float64)
    adjusted = np.full(len(findings), np.nan)
    of_view: dict[tuple[bool, View | None], list[int]] = {}
    of_headline: dict[tuple[bool, View | None], list[int]] = {}
    tests = Counter[tuple[bool, bool]]()
    for k, row in enumerate(findings):
        if row.metric != NO_REPLY and not row.is_descriptive and row.p is not None:
            if not row.pairing:
                of_view.setdefault((is_text(row, text_tasks), row.view), []).append(k)
            if row.view == headlines[row.task]:
                of_headline.setdefault((is_text(row, text_tasks), None), []).append(k)
                tests[is_text(row, text_tasks), False] += 1
    for cell in results.cells:
        tests[is_text(cell, text_tasks), True] += cell.interactions
    families = {(family.text, family.interactions): family for family in shares(tests)}
    for (text, _), rows in (*of_view.items(), *of_headline.items()):
        share = families[text, False].share if (text, False) in families else 1
        adjusted[rows] = np.minimum(holm_of(p[rows]) / share, 1)

    def corrected(row: Interaction) -> Interaction:
        family, its = families[is_text(row, text_tasks), True], in_tail(row, headlines[row.task])
        return row if its is None else changed(row, p_audit=min(its * family.tests / family.share, 1.0))

    return replace(
        results,
        findings=[changed(row, p_audit=each) for row, each in zip(findings, optional(adjusted), strict=True)],
        interactions=[*map(corrected, results.interactions)],
        families=list(families.values()),
    )
