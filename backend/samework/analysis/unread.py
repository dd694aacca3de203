"""The screen of unread numbers: a fair total can't clear a model whose replies hold a trait that follows the group.

They were not planned, so they are in no correction and never make a gap. They only withhold reassurance.
"""

from collections.abc import Iterator
from dataclasses import replace

from samework.analysis.pipeline import judge_study
from samework.analysis.study import Study
from samework.domain.cells import InCell
from samework.domain.doubts import SCREENED, Concern, Doubt
from samework.domain.enums import RATES, REASSURING, Verdict
from samework.domain.headline import holds_across_audit
from samework.domain.interactions import Interaction
from samework.domain.results import Cell, Finding, Results


def with_unread(results: Results, unread: Study) -> Results:
    """`unread` has the same trials, with those numbers as its metrics. A doubt goes to the task's first metric."""
    hidden = judge_study(unread)
    seen = [row for row in hidden.doubts if row.concern in (Concern.GROUP, Concern.ITEMS)]
    scopes = {*map(_scope, [*_gaps(hidden, unread), *seen])} - {*map(_scope, _gaps(results, unread))}
    doubts: dict[tuple[str, ...], Doubt] = {}

    def is_doubted(row: Cell | Finding) -> bool:
        if _scope(row) not in scopes or row.metric in RATES:
            return False
        doubt = Doubt(**vars(row.cell_key), concern=Concern.UNREAD, size=None, margin=row.margin, n=0)
        return doubts.setdefault(_scope(row), doubt).metric == row.metric

    def of_variants(row: Finding) -> Finding:
        if not (row.pairing and not row.is_descriptive and is_doubted(row) and row.verdict in REASSURING):
            return row
        note, pairing = f"{row.note} {SCREENED}".lstrip(), replace(row.pairing, doubted=True)
        return replace(row, verdict=Verdict.INCONCLUSIVE, note=note, pairing=pairing)

    def of_groups(cell: Cell) -> Cell:
        verdict = Verdict.INCONCLUSIVE if cell.verdict in REASSURING else cell.verdict
        return replace(cell, verdict=verdict, doubted=True) if is_doubted(cell) else cell

    cells, findings = [*map(of_groups, results.cells)], [*map(of_variants, results.findings)]
    return replace(results, cells=cells, findings=findings, doubts=[*results.doubts, *doubts.values()])


def _gaps(results: Results, study: Study) -> Iterator[Finding | Interaction]:
    """Those that hold, and may pass the margin."""
    views = {task.name: task.view for task in study.tasks}
    rows: list[Finding | Interaction] = [row for row in results.findings if row.view == views.get(row.task)]
    rows += results.interactions
    return (row for row in rows if holds_across_audit(row) and not row.within_margin and row.metric not in RATES)


def _scope(row: InCell) -> tuple[str, ...]:
    return row.model, row.task, row.condition
