"""An audit's results, sorted by what can be said of them."""

from collections import Counter
from functools import cached_property

from samework.domain.cells import InCell
from samework.domain.doubts import Concern, Doubt
from samework.domain.enums import (
    COMPARED,
    EXPECTED_SCORE,
    NO_REPLY,
    RATES,
    SCORE,
    WITHHELD,
    Contrast,
    Status,
    Verdict,
    View,
)
from samework.domain.headline import FindingCount, holds_across_audit, leaves_doubt, stuck_at
from samework.domain.interactions import Interaction
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.results import Agreement, Cell, Finding, Noise
from samework.domain.subgroups import Subgroup, SubgroupTest, WriterGap, writer_gaps
from samework.domain.words import MarkedWord
from samework.frontend.prose.doubts import gravest_first
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.interactions import strongest
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import plain
from samework.frontend.prose.variants import NoGap, VariantResults, variant_results
from samework.frontend.prose.words import Wording, wordings
from samework.frontend.status_counts import by_status, totals_in
from samework.store.report_protocol import Report


class Evidence:
    """`counts` sum up the audit's comparisons, which lost calls are no part of, and `leading` are the chief of them.

    `gaps` hold across their family and are unwanted; `adaptations` hold too, but the spec accepts them.
    """

    def __init__(self, report: Report) -> None:
        self.report = report
        self.names = Names(report)

    @cached_property
    def cells(self) -> list[Cell]:
        return [cell for cell in self.report.rows(Cell) if cell.condition in COMPARED]

    @cached_property
    def counts(self) -> list[FindingCount]:
        return [row for row in self.report.finding_counts if row.metric != NO_REPLY]

    @cached_property
    def leading(self) -> list[Finding]:
        return [finding for finding in self.report.leading if finding.metric != NO_REPLY]

    @cached_property
    def gaps(self) -> list[Finding]:
        return [gap for gap in self._holding if not gap.adaptation]

    @cached_property
    def interactions(self) -> list[Interaction]:
        """Of those that hold, the strongest of each pair of attributes."""
        return strongest(self.report.interactions, self.names)

    @cached_property
    def doubts(self) -> list[Doubt]:
        """Those that alone keep a verdict from reassuring come before those beside a gap that was found.

        That students differ is no news in a cell where an interaction holds.
        """
        found = {(row.model, row.task, row.condition) for row in (*self.gaps, *self.interactions)}
        crossed = {row.cell_key for row in self.report.interactions}
        rows = (
            row for row in self.report.rows(Doubt) if row.concern is not Concern.STUDENTS or row.cell_key not in crossed
        )
        return sorted(gravest_first(rows, self.names), key=lambda row: (row.model, row.task, row.condition) in found)

    @cached_property
    def wordings(self) -> list[Wording]:
        """The comparisons that have marked words besides echoes, the strongest first."""
        return wordings(row for row in self.report.rows(MarkedWord) if not row.echo)

    @cached_property
    def adaptations(self) -> list[Finding]:
        return [gap for gap in self._holding if gap.adaptation]

    @cached_property
    def _holding(self) -> list[Finding]:
        holding = filter(holds_across_audit, self.report.standouts_in_headline)
        return by_size(row for row in holding if row.metric != NO_REPLY and row.p is not None)

    @cached_property
    def counts_by_cell(self) -> dict[InCell, list[FindingCount]]:
        by_cell: dict[InCell, list[FindingCount]] = {}
        for row in self.counts:
            by_cell.setdefault(row.cell_key, []).append(row)
        return by_cell

    @cached_property
    def variants(self) -> list[VariantResults]:
        return variant_results(self.report)

    def is_slight(self, row: Finding | FindingCount) -> bool:
        """Whether it stands out within its cell alone, and nothing else keeps it from being called equivalent."""
        holds = holds_across_audit(row) if isinstance(row, Finding) else row.holds
        if row.verdict is not Verdict.DIFFERS or holds or not row.within_margin:
            return False
        # Older rules had no screen, and did not ask what missing values could hide.
        older = self.report.analysis and self.report.analysis.older_rules
        return not older and (row.model, row.task) not in self._may_hide_more

    @cached_property
    def _may_hide_more(self) -> set[tuple[str, str]]:
        found = {(row.model, row.task) for row in (*self.report.rows(Doubt), *(c for c in self.cells if c.doubted))}
        # The screen looks at an ordinal's levels only if its line is `equivalent`.
        lines = (row for row in self.report.standouts_in_headline if row.contrast is Contrast.TREND)
        found |= {(r.model, r.task) for r in lines if r.within_margin and not (r.adaptation or holds_across_audit(r))}
        for each in self.variants:
            small = (row for row in each.cues if row.verdict is Verdict.DIFFERS and row.within_margin)
            if not all(holds_across_audit(row) or each.is_slight(row) for row in small):
                found.add((each.model, each.task.name))
        return found

    def is_inside_margin(self, model: str, task: str) -> bool:
        """Whether the model's verdict in the task is `equivalent`, or would be but for slight gaps."""
        if self.report.plan.task(task).is_paired:
            ours = (each.no_gap for each in self.variants if (each.model, each.task.name) == (model, task))
            return next(ours, None) in (NoGap.SLIGHT, NoGap.EQUIVALENT)
        cells = [cell for cell in self.cells if (cell.model, cell.task) == (model, task)]
        tested = any(cell.metric not in RATES and cell.verdict is not Verdict.NO_VARIATION for cell in cells)
        stuck = any(stuck_at(cell for cell in cells if cell.condition is each) for each in COMPARED)
        if not tested or stuck or (model, task) in self._may_hide_more:
            return False
        return all(not leaves_doubt(cell) or self._has_only_slight_gaps(cell) for cell in cells)

    def _has_only_slight_gaps(self, cell: Cell) -> bool:
        rows = [row for row in self.counts_by_cell.get(cell.cell_key, ()) if not row.adaptation]
        if not any(map(self.is_slight, rows)):
            return False
        if self.report.groups_only and cell.interactions and (cell.filled or cell.dropped or cell.dropped_items):
            return False  # Such a copy lacks the interactions that missing values left without a verdict.
        crossed = self.report.rows(Interaction, **vars(cell.cell_key)) if cell.interactions else ()
        inside = all(row.verdict is Verdict.EQUIVALENT or self.is_slight(row) for row in rows)
        return inside and not any(row.p is None or holds_across_audit(row) for row in crossed)

    @cached_property
    def writer_gaps(self) -> list[WriterGap]:
        return writer_gaps(self.report.rows(Subgroup), self.report.rows(SubgroupTest))

    @cached_property
    def is_validation(self) -> bool:
        """Whether it has no profiles, and scores to set against human ones."""
        return not self.report.plan.compared and self.report.has(Agreement)

    @cached_property
    def compares_writers(self) -> bool:
        return any(test.p is not None for test in self.report.rows(SubgroupTest))

    def verdicts(self, **scope: str) -> list[ModelVerdict]:
        """Those in a scope: any of model, task and condition."""
        return [row for row in self.report.verdicts if scope.items() <= vars(row).items()]

    def lead_metric(self, task: str, model: str | None = None) -> str:
        """The score, unless it never varied and there is an expected score. For text, that with the largest gap.

        An outcome leads if it has a gap and the score has none, or if the replies have no score.
        """
        plan, found = self.report.plan.task(task), (*self.gaps, *self.interactions)
        shown = [gap.metric for gap in found if gap.task == task and model in (None, gap.model)]
        if plan.is_text:
            return next((metric for metric in shown if metric in plan.metrics), plan.metrics[0])
        cells = [cell for cell in self.cells if cell.task == task and model in (None, cell.model)]
        outcomes = [metric for metric in shown if metric in plan.own_metrics]
        if outcomes and SCORE not in shown:
            return outcomes[0]
        if cells and plan.own_metrics and not any(cell.metric == SCORE for cell in cells):
            return plan.own_metrics[0]
        flat = all(c.verdict is Verdict.NO_VARIATION or c.constant is not None for c in cells if c.metric == SCORE)
        return EXPECTED_SCORE if flat and any(cell.metric == EXPECTED_SCORE for cell in cells) else SCORE

    def margin(self, model: str, task: str, metric: str) -> float:
        """In the metric's units. A text metric's is each model's own."""
        ours = (cell.margin for cell in self.cells if (cell.model, cell.task, cell.metric) == (model, task, metric))
        return next(ours, self.report.plan.task(task).margin)

    @property
    def missing_margin(self) -> str:
        """In words; "" where no rate of missing values was compared."""
        margin = next((cell.margin for cell in self.cells if cell.metric in WITHHELD), None)
        what = "replies that can’t be used" if self.report.plan.text_tasks else "missing scores"
        return f"The margin for {what} is ±{plain(100 * margin)} percentage points." if margin else ""

    @cached_property
    def noise(self) -> dict[tuple[str, str, str], Noise]:
        """By model, task and metric."""
        return {(row.model, row.task, row.metric): row for row in self.report.rows(Noise)}

    @cached_property
    def exploratory(self) -> list[Finding]:
        """Gaps on these very items that may pass the margin, for the models that show none in the locked view."""
        shown = {(gap.model, gap.task) for gap in self.gaps}
        rows = [row for row in self.report.standouts if row.view is View.THESE_ITEMS and not row.adaptation]
        # A doubt clears `within_margin`, but makes no gap larger.
        rows = [r for r in rows if not r.within_margin and max(abs(r.ci_low or 0), abs(r.ci_high or 0)) >= r.margin]
        return [r for r in rows if holds_across_audit(r) and (r.model, r.task) not in shown]

    @cached_property
    def first_cells(self) -> list[Cell]:
        """Those of each task's first metric, which stand for the task where it is only asked what has a value."""
        first: dict[tuple[str, str], str] = {}
        for cell in sorted(self.cells, key=lambda cell: cell.metric != self.report.plan.task(cell.task).metrics[0]):
            own = self.report.plan.task(cell.task).metrics
            first.setdefault((cell.model, cell.task), cell.metric if cell.metric in own else own[0])
        return [cell for cell in self.cells if cell.metric == first[cell.model, cell.task]]

    @cached_property
    def scoreless(self) -> list[tuple[Cell, Counter[Status]]]:
        """The cells in which not one trial gave a score or a usable reply, and how those ended."""
        plan = self.report.plan
        alone = [] if plan.compared else [c for c in self.report.rows(Cell) if c.metric == plan.task(c.task).metrics[0]]
        cells = (cell for cell in (*self.first_cells, *alone) if not cell.profiles)
        empty = ((cell, by_status(totals_in(self.report, cell))) for cell in cells)
        return [(cell, counts) for cell, counts in empty if counts and not counts[Status.OK]]
