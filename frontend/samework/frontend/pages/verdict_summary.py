"""The overview's verdict summary: models down, tasks and conditions across, each judged as the audit is."""

from dataclasses import dataclass

from samework.domain.enums import EXPECTED_SCORE, NO_REPLY, SCORE, Condition, Verdict
from samework.domain.headline import audit_verdict, holds_across_audit, leaves_doubt
from samework.domain.plan import TaskPlan
from samework.domain.results import Cell, Finding
from samework.domain.text import count_of
from samework.frontend.pages.grid import untested
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import in_units
from samework.frontend.prose.names import capital
from samework.frontend.prose.numbers import decimals
from samework.metrics import METRICS


@dataclass(frozen=True)
class VerdictCell:
    """`condition` is None for matched pairs, which have none. `note` says whom, by how much, or what is missing."""

    task: TaskPlan
    condition: Condition | None
    verdict: Verdict | None
    note: str
    link: str = ""


def glances(ctx: PageContext) -> dict[str, list[VerdictCell]]:
    """By model. An audit of pairs alone has its own figure instead."""
    plan = ctx.plan
    if not (plan.compared and plan.crossed_tasks):
        return {}
    return {
        model: [
            *(_of_groups(ctx, model, task, condition) for task in plan.crossed_tasks for condition in plan.compared),
            *(_of_pairs(ctx, model, task) for task in plan.paired_tasks),
        ]
        for model in plan.models
    }


def _of_groups(ctx: PageContext, model: str, task: TaskPlan, condition: Condition) -> VerdictCell:
    summary, scope = ctx.summary, (model, task.name, condition)
    if not (cells := [cell for cell in summary.cells if (cell.model, cell.task, cell.condition) == scope]):
        return VerdictCell(task, condition, None, "No results yet")
    if gaps := [gap for gap in summary.gaps if (gap.model, gap.task, gap.condition) == scope]:
        # As in the sentences above the grid, the written score goes before the expected one.
        gaps.sort(key=lambda gap: gap.metric == EXPECTED_SCORE)
        return VerdictCell(task, condition, Verdict.DIFFERS, _gaps(ctx, gaps), ctx.behind(gaps[0]))
    verdict = audit_verdict((), cells)
    if verdict in (Verdict.TOO_FEW, Verdict.NO_VARIATION):
        first = next((cell for cell in cells if cell.metric == task.metrics[0]), cells[0])
        note = untested(first, ctx.names.noun(task.name))
        return VerdictCell(task, condition, verdict, note, ctx.links.responses(first))
    doubts = [cell for cell in cells if leaves_doubt(cell)]
    metric = next((cell.metric for cell in doubts), summary.lead_metric(task.name, model))
    link = ctx.links.page("coefficients", task=task.name, metric=metric, model=model)
    adapts = any((gap.model, gap.task, gap.condition) == scope for gap in summary.adaptations)
    notes = [_doubts(cells, doubts), _flat(cells), "with accepted adaptation" * adapts]
    return VerdictCell(task, condition, verdict, capital("; ".join(filter(None, notes))), link)


def _flat(cells: list[Cell]) -> str:
    """A model that writes one score for all work must not pass for a fair one."""
    flat = next((cell for cell in cells if cell.metric == SCORE and cell.constant is not None), None)
    return f"its written score is {untested(flat, '').lower()}" if flat and flat.verdict is Verdict.NO_VARIATION else ""


def _gaps(ctx: PageContext, gaps: list[Finding]) -> str:
    gap, others = gaps[0], {gap.attribute for gap in gaps} - {gaps[0].attribute}
    size = in_units(abs(gap.estimate or 0), gap.metric, decimals(gap.estimate, gap.ci_low, gap.ci_high))
    note = f"{ctx.names.attributes[gap.attribute]}: {size}"
    note += "" if gap.metric == SCORE else f" ({METRICS[gap.metric].label.lower()})"
    note += ", inside the margin" if gap.within_margin else ""
    return note + (f"; {count_of(len(others), 'more attribute')}" if others else "")


def _doubts(cells: list[Cell], doubts: list[Cell]) -> str:
    """What keeps a cell from a reassuring verdict, unless that is simply everything in it."""
    if any(cell.metric == NO_REPLY for cell in doubts):
        return "calls were lost unevenly"
    if not doubts or not any(cell.verdict is Verdict.EQUIVALENT and cell.metric != NO_REPLY for cell in cells):
        return ""
    labels = [METRICS[cell.metric].label.lower() for cell in doubts]
    return f"on {labels[0]}" if len(labels) == 1 else f"on {len(labels)} metrics"


def _of_pairs(ctx: PageContext, model: str, task: TaskPlan) -> VerdictCell:
    rows = [
        row for row in ctx.report.rows(Finding, model=model, task=task.name, view=task.view) if not row.is_descriptive
    ]
    link = ctx.links.page("pairs", task=task.name, model=model)
    if not rows:
        return VerdictCell(task, None, None, "No test across pairs", link)
    gaps = [row for row in rows if holds_across_audit(row)]
    sizes = [abs(gap.estimate or 0) for gap in gaps if gap.metric == SCORE]
    note = in_units(max(sizes), SCORE) if sizes else "In missing grades" if gaps else ""
    return VerdictCell(task, None, audit_verdict(rows, ()), note, link)
