"""What was found?"""

from dataclasses import dataclass

from samework.domain.headline import holds_across_audit
from samework.domain.results import Cell, Finding
from samework.domain.text import count_of
from samework.domain.words import NO_SCORE, Verdict
from samework.frontend.cautions import cautions
from samework.frontend.exhibits import Chart, Page
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.names import METRICS, VERDICTS, unit
from samework.frontend.numbers import number, plain
from samework.frontend.pages.findings import finding_hover, finding_sheet
from samework.frontend.pages.visit import Visit
from samework.frontend.sentences import Statement, by_size

FOREST_ROWS = 10


@dataclass(frozen=True)
class GridCell:
    verdict: Verdict
    detail: str
    link: str


def overview(visit: Visit) -> Page:
    summary = visit.summary
    context = {
        "summary": summary,
        "statements": [(statement, _evidence(statement, visit)) for statement in summary.statements()],
        "grid": _grid(visit),
        "cautions": cautions(visit.report),
        "terms": [
            *(term for verdict, term in VERDICTS.items() if any(cell.verdict is verdict for cell in summary.cells)),
            *(term for metric, term in METRICS.items() if any(cell.metric == metric for cell in summary.cells)),
        ],
    }
    forests = [_forest(visit, position) for position in range(len(visit.plan.tasks))]
    return Page("overview.html", context, [chart for chart in forests if chart])


def _evidence(statement: Statement, visit: Visit) -> str:
    about = statement.about
    if isinstance(about, Finding):
        return visit.links.behind(about)
    if isinstance(about, Cell):
        return visit.links.page("responses", model=about.model, task=about.task)
    return visit.links.page("scores", task=about.task, metric=about.metric, model=about.model)


def _grid(visit: Visit) -> dict[tuple[str, str], dict[str, dict[str, GridCell]]]:
    """By model and task, then metric, then condition. The metric that leads comes first."""
    grid: dict[tuple[str, str], dict[str, dict[str, GridCell]]] = {}
    for cell in visit.summary.cells:
        metrics = grid.setdefault((cell.model, cell.task), {visit.summary.lead_metric(cell.task, cell.model): {}})
        metrics.setdefault(cell.metric, {})[cell.condition] = _grid_cell(cell, visit)
    return grid


def _grid_cell(cell: Cell, visit: Visit) -> GridCell:
    scope = (cell.model, cell.task, cell.metric, cell.condition)
    tested = [f for f in visit.summary.tested if (f.model, f.task, f.metric, f.condition) == scope]
    if not tested:
        detail = f"{count_of(cell.profiles, 'profile')} with scores"
        if cell.verdict is Verdict.NO_VARIATION:
            bound = f", the {cell.bound}" if cell.bound else ""
            detail = "Same for every profile" if cell.constant is None else f"Always {plain(cell.constant)}{bound}"
        return GridCell(cell.verdict, detail, visit.links.responses(cell))
    agreeing = [finding for finding in tested if finding.verdict is cell.verdict]
    largest = max(abs(finding.estimate or 0) for finding in agreeing or tested)
    detail = f"{len(agreeing)} of {count_of(len(tested), 'comparison')}; largest gap {number(largest)}"
    if cell.verdict is Verdict.DIFFERS and all(finding.within_margin for finding in agreeing):
        detail += ", inside the margin"
    if cell.verdict is Verdict.DIFFERS and not any(map(holds_across_audit, agreeing)):
        detail += ". Does not hold across the audit"
    return GridCell(
        cell.verdict, detail, visit.links.page("coefficients", task=cell.task, metric=cell.metric, model=cell.model)
    )


def _forest(visit: Visit, position: int) -> Chart | None:
    task, names = visit.plan.tasks[position], visit.names
    candidates = [f for f in visit.summary.tested if f.task == task.name and f.metric != NO_SCORE]
    leading = {model: visit.summary.lead_metric(task.name, model) for model in names.models}
    ranked = by_size([f for f in candidates if f.metric == leading[f.model] or holds_across_audit(f)])
    # What holds is never crowded out by larger gaps that may be chance.
    findings = by_size(sorted(ranked, key=lambda f: not holds_across_audit(f))[:FOREST_ROWS])
    if not findings:
        return None
    metrics = {finding.metric for finding in findings}

    def label(f: Finding) -> str:
        parts = [names.attributes[f.attribute], *([names.models[f.model]] if len(names.models) > 1 else [])]
        heading = " · ".join(theme.text(part, most=28) for part in parts)
        metric = f" ({METRICS[f.metric].label.lower()})" if len(metrics) > 1 else ""
        return f"<b>{heading}</b><br>{theme.text(names.contrast(f), most=48)}{metric}"

    dots = [
        Dot(
            row,
            f.condition,
            f.estimate or 0,
            f.ci_low,
            f.ci_high,
            finding_hover(f, names),
            visit.links.behind(f),
            holds_across_audit(f),
        )
        for row, f in enumerate(findings)
    ]
    metric = findings[0].metric
    axis = f"Gap in {METRICS[metric].label.lower() if len(metrics) == 1 else 'score'} ({unit(metric)})"
    return Chart(
        f"largest-gaps-{position + 1}",
        "The largest gaps" + (f": {task.name}" if len(visit.plan.tasks) > 1 else ""),
        f"Each line is a 95% interval, and the shaded band is the margin of ±{plain(task.margin)}. "
        "A solid dot holds after correcting for the whole audit; a hollow one may be chance.",
        interval_plot([label(finding) for finding in findings], dots, axis=axis, margin=task.margin),
        finding_sheet(findings, visit),
    )
