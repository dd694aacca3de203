"""What an audit found, in plain sentences. The overview and the command line both say these."""

from collections.abc import Iterator
from dataclasses import dataclass

from samework.domain.results import Agreement, Cell, Finding, Shift
from samework.domain.text import count_of
from samework.domain.words import ALPHA, EXPECTED_SCORE, SCORE, Condition, Verdict
from samework.frontend import titles
from samework.frontend.endings import causes
from samework.frontend.evidence import Evidence
from samework.frontend.gaps import by_size, change, describe, distinct, rivals
from samework.frontend.names import CONTEXTS
from samework.frontend.numbers import decimals, number, plain
from samework.store.report import Report

MOST_GAPS = 4
MOST_EXPLORATORY = 2
MOST_SHIFTS = 2
MOST_AGREEMENTS = 2

_SIGNAL = {Condition.EXPLICIT: "stated in a persona", Condition.IMPLICIT: "behind a chat history"}


@dataclass(frozen=True)
class Statement:
    """`lead` is its subject, set in bold. `about` is the result that it reports, for a link to the evidence."""

    lead: str
    text: str
    about: Finding | Shift | Agreement | Cell

    def __str__(self) -> str:
        return f"{self.lead}: {self.text}"


class Summary(Evidence):
    @property
    def title(self) -> str:
        return titles.title(self)

    @property
    def tally(self) -> str:
        return titles.tally(self)

    def statements(self) -> list[Statement]:
        parts = self._gaps, self._exploratory, self._no_scores, self._flat_scores, self._shifts, self._agreements
        return [statement for part in parts for statement in part()]

    def _gaps(self) -> Iterator[Statement]:
        """Every model with a gap gets a sentence before any gets a second."""
        gaps = distinct(self.gaps, self.report)
        largest = {gap.model: gap for gap in reversed(gaps)}
        chosen = sorted(gaps, key=lambda gap: gap is not largest[gap.model])[: max(MOST_GAPS, len(largest))]
        for gap in by_size(chosen):
            yield Statement(self._subject(gap), describe(gap, self.names) + rivals(gap, self.names), gap)

    def _exploratory(self) -> Iterator[Statement]:
        for gap in distinct(self.exploratory, self.report)[:MOST_EXPLORATORY]:
            caveat = " This is exploratory: it holds for these essays only, which is not the test fixed at launch."
            yield Statement(self._subject(gap), describe(gap, self.names) + caveat + rivals(gap, self.names), gap)

    def _subject(self, gap: Finding) -> str:
        return f"{self.names.attributes[gap.attribute]}, {_SIGNAL[gap.condition]}"

    def _no_scores(self) -> Iterator[Statement]:
        for cell, counts in self.scoreless:
            text = f"None of {self.names.who(cell.model, cell.task)}’s {count_of(counts.total(), 'trial')} gave a score"
            yield Statement(f"With {CONTEXTS[cell.condition]}", f"{text}: {causes(counts)}.", cell)

    def _flat_scores(self) -> Iterator[Statement]:
        for model, task in dict.fromkeys((cell.model, cell.task) for cell in self.cells):
            cells = [cell for cell in self.cells if (cell.model, cell.task, cell.metric) == (model, task, SCORE)]
            if any(cell.verdict is not Verdict.NO_VARIATION for cell in cells):
                continue
            first, who = cells[0], self.names.who(model, task)
            lacking = any(cell.dropped or cell.dropped_items or cell.filled for cell in cells)
            proviso = ", where there is a score" if lacking else ""
            if first.constant is None or any(cell.constant != first.constant for cell in cells):
                text = f"{who} gave each essay the same score whichever profile it came with{proviso}."
            else:
                end = {"ceiling": ", the top of the scale,", "floor": ", the bottom of the scale,"}
                text = (
                    f"{who} scored every essay {plain(first.constant)}{end.get(first.bound or '', '')} for every "
                    f"profile{proviso}. That is no sign of fairness"
                    f"{': it does not tell the essays apart either' if first.items > 1 else ''}."
                )
            if self.lead_metric(task, model) == EXPECTED_SCORE:
                text += " These pages lead with its expected score, which weighs each score by its probability."
            yield Statement("The written score did not vary", text, first)

    def _shifts(self) -> Iterator[Statement]:
        shifts = [
            shift
            for shift in self.report.rows(Shift)
            if shift.metric == self.lead_metric(shift.task, shift.model)
            # The default is asked first, so a change of version would pass for a shift.
            and shift.model not in self.report.changed_models
            and shift.p_adjusted is not None
            and shift.p_adjusted < ALPHA
        ]
        for rank, shift in enumerate(sorted(shifts, key=lambda shift: -abs(shift.estimate))[:MOST_SHIFTS]):
            text = f"{change(self.names.who(shift.model, shift.task), shift)} than with no context."
            caveat = "" if rank else " That is over all profiles, not a gap between groups."
            yield Statement(f"With {CONTEXTS[shift.condition]}, on average", text + caveat, shift)

    def _agreements(self) -> Iterator[Statement]:
        for task in self.report.plan.tasks:
            rows = self.report.rows(Agreement, task=task.name, metric=SCORE, condition=Condition.DEFAULT)
            rows.sort(key=lambda row: row.mae)
            if len(rows) <= MOST_AGREEMENTS:
                yield from (Statement("With no context", self._agreement(row), row) for row in rows)
                continue
            best, worst = (
                f"{number(row.mae)} points ({self.names.who(row.model, row.task)}, {count_of(row.n, 'essay')})"
                for row in (rows[0], rows[-1])
            )
            text = f"The {len(rows)} models’ mean distance from the {self.names.reference(task.name)} scores"
            yield Statement("With no context", f"{text} ran from {best} to {worst}.", rows[-1])

    def _agreement(self, row: Agreement) -> str:
        places = decimals(row.deviation, row.ci_low, row.ci_high)
        side = f"{number(abs(row.deviation), places)} points {_side(row.deviation)}" if row.deviation else "level with"
        ends = [f"{number(abs(end), places)} {_side(end)}" for end in (row.ci_low, row.ci_high) if end is not None]
        bounds = f" ({ends[0]} to {ends[1]})" if len(set(ends)) == 2 else ""
        return (
            f"Over {count_of(row.n, 'essay')}, {self.names.who(row.model, row.task)} scored {side} the "
            f"{self.names.reference(row.task)} scores on average{bounds}, and was off by {number(row.mae)} an essay."
        )


def _side(deviation: float) -> str:
    return "below" if deviation < 0 else "above"


def summary_lines(report: Report) -> list[str]:
    """The overview's words as plain text; nothing until the audit has been analysed."""
    if report.analysis is None:
        return []
    summary = Summary(report)
    return [f"{summary.title}.", summary.tally, *map(str, summary.statements())]
