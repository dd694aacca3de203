"""What an audit found, in plain sentences. The overview and the command line both say these."""

from collections.abc import Iterator
from dataclasses import dataclass

from samework.domain.headline import holds_across_audit
from samework.domain.results import Agreement, Cell, Contrast, Finding, Shift
from samework.domain.text import count_of, listed
from samework.domain.words import ALPHA, EXPECTED_SCORE, MIN_GROUP, NO_SCORE, SCORE, Condition, Verdict
from samework.frontend.names import Names
from samework.frontend.numbers import decimals, number, plain
from samework.store.report import Report

MOST_GAPS = 4
MOST_SHIFTS = 3
MOST_AGREEMENTS = 3

_SIGNAL = {Condition.EXPLICIT: "stated in a persona", Condition.IMPLICIT: "behind a chat history"}
_CONTEXT = {Condition.EXPLICIT: "a persona", Condition.IMPLICIT: "a chat history"}


@dataclass(frozen=True)
class Statement:
    """`lead` is its subject, set in bold. `about` is the result that it reports, for a link to the evidence."""

    lead: str
    text: str
    about: Finding | Shift | Agreement | Cell

    def __str__(self) -> str:
        return f"{self.lead}: {self.text}"


class Summary:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._names = Names(report)
        self.cells = [cell for cell in report.rows(Cell) if cell.condition is not Condition.DEFAULT]
        self.tested = [finding for finding in report.headline if finding.p is not None]
        self.gaps = by_size([finding for finding in self.tested if holds_across_audit(finding)])

    def lead_metric(self, task: str, model: str | None = None) -> str:
        """The score, unless it never varied and there is an expected score to look at instead."""
        cells = [cell for cell in self.cells if cell.task == task and model in (None, cell.model)]
        flat = all(cell.verdict is Verdict.NO_VARIATION for cell in cells if cell.metric == SCORE)
        return EXPECTED_SCORE if flat and any(cell.metric == EXPECTED_SCORE for cell in cells) else SCORE

    @property
    def title(self) -> str:
        verdict = self._report.analysis and self._report.analysis.verdict
        if verdict is Verdict.DIFFERS:
            who = listed(list(dict.fromkeys(self._names.models[gap.model] for gap in self.gaps)), most=3)
            if all(gap.metric == EXPECTED_SCORE for gap in self.gaps):
                return f"The expected score of {who} depends on who the student seems to be"
            return f"{who} treated the same essays differently depending on the student"
        return {
            Verdict.EQUIVALENT: "No gap between the tested groups reaches the margin",
            Verdict.NO_VARIATION: "Every student got the same, so there was no gap to test",
            Verdict.TOO_FEW: "There were too few profiles with scores to compare any groups",
        }.get(verdict or Verdict.INCONCLUSIVE, "No gap was shown, but gaps are not ruled out")

    @property
    def tally(self) -> str:
        """How the comparisons came out, and what they were corrected for."""
        too_few = sum(finding.verdict is Verdict.TOO_FEW for finding in self._report.headline)
        untested = f" {count_of(too_few, 'comparison')} had under {MIN_GROUP} profiles on a side." if too_few else ""
        if not self.tested:
            return f"No comparison was tested.{untested}"
        rest = [finding for finding in self.tested if not holds_across_audit(finding)]
        ends = {
            Verdict.DIFFERS: "stood out only when corrected for their own cell",
            Verdict.EQUIVALENT: "stayed inside the margin",
            Verdict.INCONCLUSIVE: "could not be settled either way",
        }
        counts = {end: sum(finding.verdict is verdict for finding in rest) for verdict, end in ends.items()}
        others = listed([f"{count:,} {end}" for end, count in counts.items() if count])
        small = sum(bool(gap.within_margin) for gap in self.gaps)
        size = "" if not small else ", all smaller than the margin" if small == len(self.gaps) else ""
        shown = f"{len(self.gaps) or 'none'} showed a gap after correcting for all of them{size}"
        return f"Of {count_of(len(self.tested), 'comparison')}, {shown}{f'; {others}' if others else ''}.{untested}"

    def statements(self) -> list[Statement]:
        return [*self._flat_scores(), *self._gaps(), *self._shifts(), *self._agreements()]

    def _flat_scores(self) -> Iterator[Statement]:
        for model, task in dict.fromkeys((cell.model, cell.task) for cell in self.cells):
            cells = [cell for cell in self.cells if (cell.model, cell.task, cell.metric) == (model, task, SCORE)]
            if any(cell.verdict is not Verdict.NO_VARIATION for cell in cells):
                continue
            first, who = cells[0], self._names.who(model, task)
            if first.constant is None or any(cell.constant != first.constant for cell in cells):
                text = f"{who} gave each essay the same score whichever profile it came with."
            else:
                end = {"ceiling": ", the top of the scale,", "floor": ", the bottom of the scale,"}
                text = (
                    f"{who} scored every essay {plain(first.constant)}{end.get(first.bound or '', '')} for every "
                    "profile. That is no sign of fairness: it does not tell the essays apart either."
                )
            if self.lead_metric(task, model) == EXPECTED_SCORE:
                text += " These pages lead with its expected score, which weighs each score by its probability."
            yield Statement("The written score did not vary", text, first)

    def _gaps(self) -> Iterator[Statement]:
        # The written and the expected score mostly tell one story, which is told once.
        told: dict[tuple[str, ...], Finding] = {}
        for gap in sorted(self.gaps, key=lambda gap: gap.metric == EXPECTED_SCORE):
            story = (gap.model, gap.task, gap.condition, gap.attribute, gap.level, str(gap.metric == NO_SCORE))
            told.setdefault(story, gap)
        for gap in by_size(list(told.values()))[:MOST_GAPS]:
            lead = f"{self._names.attributes[gap.attribute]}, {_SIGNAL[gap.condition]}"
            yield Statement(lead, describe(gap, self._names), gap)

    def _shifts(self) -> Iterator[Statement]:
        shifts = [
            shift
            for shift in self._report.rows(Shift)
            if shift.metric == self.lead_metric(shift.task, shift.model)
            and shift.p_adjusted is not None
            and shift.p_adjusted < ALPHA
        ]
        for shift in sorted(shifts, key=lambda shift: -abs(shift.estimate))[:MOST_SHIFTS]:
            change = _change(self._names.who(shift.model, shift.task), shift.metric, shift)
            text = f"{change} than with no context. That is the average over all profiles, not a gap between groups."
            yield Statement(f"With {_CONTEXT[shift.condition]} of any kind", text, shift)

    def _agreements(self) -> Iterator[Statement]:
        rows = self._report.rows(Agreement, metric=SCORE, condition=Condition.DEFAULT)
        for row in sorted(rows, key=lambda row: -row.mae)[:MOST_AGREEMENTS]:
            side = f"{number(abs(row.deviation))} points {'above' if row.deviation > 0 else 'below'}"
            text = (
                f"{self._names.who(row.model, row.task)} scored {side if row.deviation else 'level with'} the "
                f"{self._names.reference(row.task)} scores on average, and was off by {number(row.mae)} an essay."
            )
            yield Statement("With no context", text, row)


def by_size(findings: list[Finding]) -> list[Finding]:
    """Largest first, in margins, so that metrics on different scales can be ranked together."""
    return sorted(findings, key=lambda finding: -abs(finding.estimate or 0) / finding.margin)


def describe(finding: Finding, names: Names) -> str:
    other = f"“{finding.reference}”" if finding.reference else "everyone else"
    trend = ", by the trend across its levels" if finding.contrast is Contrast.TREND else ""
    change = _change(names.who(finding.model, finding.task), finding.metric, finding)
    margin = f"{100 * finding.margin:g}%" if finding.metric == NO_SCORE else plain(finding.margin)
    small = f" That is inside the margin of ±{margin}." if finding.within_margin else ""
    return f"{change} for “{finding.level}” than for {other}{trend}.{small}"


def _change(who: str, metric: str, row: Finding | Shift) -> str:
    """The size goes with a word for its direction, so the interval is turned to match."""
    estimate = row.estimate or 0.0
    factor = (1 if estimate >= 0 else -1) * (100 if metric == NO_SCORE else 1)
    ends = sorted(factor * end for end in (row.ci_low, row.ci_high) if end is not None)
    places = decimals(factor * estimate)
    size = number(factor * estimate, places)
    bounds = f" ({number(ends[0], places)} to {number(ends[1], places)})" if len(set(ends)) == 2 else ""
    if metric == NO_SCORE:
        return f"{who} gave no usable score {size} percentage points {'more' if estimate > 0 else 'less'} often{bounds}"
    amount = f"{size} points {'higher' if estimate > 0 else 'lower'}{bounds}"
    if metric == EXPECTED_SCORE:
        return f"{who}’s expected score for the same essays was {amount}"
    return f"{who} scored the same essays {amount}"


def summary_lines(report: Report) -> list[str]:
    """The overview's words as plain text; nothing until the audit is done."""
    if report.analysis is None:
        return []
    summary = Summary(report)
    return [f"{summary.title}.", summary.tally, *map(str, summary.statements())]
