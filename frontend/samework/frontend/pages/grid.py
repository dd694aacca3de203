"""The overview's grid of verdicts."""

from collections import Counter
from dataclasses import dataclass

from samework.domain.enums import NO_REPLY, NO_SCORE, WITHHELD, Condition, Verdict
from samework.domain.results import Cell
from samework.domain.text import count_of
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import in_units
from samework.frontend.prose.names import VERDICTS
from samework.frontend.prose.numbers import percent, plain
from samework.metrics import METRICS

ALL_TEXT = ""
_GRAVEST_FIRST = (Verdict.DIFFERS, Verdict.INCONCLUSIVE, Verdict.TOO_FEW, Verdict.EQUIVALENT, Verdict.NO_VARIATION)


@dataclass(frozen=True)
class GridCell:
    verdict: Verdict | None
    details: list[str]
    link: str = ""


def verdict_grid(ctx: PageContext) -> dict[tuple[str, str], dict[str, list[GridCell]]]:
    """By model and task, then metric, then condition. The metric that leads comes first."""
    cells = {(c.model, c.task, c.metric, c.condition): c for c in ctx.summary.cells if c.metric != NO_REPLY}
    grid: dict[tuple[str, str], dict[str, list[GridCell]]] = {}
    for model, task, metric in dict.fromkeys(scope[:3] for scope in cells):
        scopes = [(model, task, metric, condition) for condition in ctx.plan.compared]
        first = metric if ctx.plan.task(task).is_text else ctx.summary.lead_metric(task, model)
        metrics = grid.setdefault((model, task), {first: []})
        metrics[metric] = [_grid_cell(cells[s], ctx) if s in cells else _absent(ctx, *s) for s in scopes]
    return {key: _folded(ctx, *key, rows) if ctx.plan.task(key[1]).is_text else rows for key, rows in grid.items()}


def _folded(ctx: PageContext, model: str, task: str, rows: dict[str, list[GridCell]]) -> dict[str, list[GridCell]]:
    """A text task's metrics in one row, under the gravest of their verdicts."""
    link = ctx.links.page("coefficients", task=task, model=model)
    adapted = [gap for gap in ctx.summary.adaptations if (gap.model, gap.task) == (model, task)]
    folded = []
    for k, condition in enumerate(ctx.plan.compared):
        named = {
            verdict: [METRICS[metric].label.lower() for metric, cells in rows.items() if cells[k].verdict is verdict]
            for verdict in _GRAVEST_FIRST
        }
        lines = [f"{VERDICTS[verdict].label}: {', '.join(labels)}" for verdict, labels in named.items() if labels]
        if accepted := dict.fromkeys(METRICS[g.metric].label.lower() for g in adapted if g.condition is condition):
            lines.append(f"Accepted adaptation: {', '.join(accepted)}")
        verdict = next((verdict for verdict, labels in named.items() if labels), None)
        scope = (model, task, condition)
        if verdict is Verdict.DIFFERS and all((g.model, g.task, g.condition) != scope for g in ctx.summary.gaps):
            lines.append("Does not hold across the audit")
        folded.append(GridCell(verdict, lines, link) if verdict else next(iter(rows.values()))[k])
    return {ALL_TEXT: folded}


def _grid_cell(cell: Cell, ctx: PageContext) -> GridCell:
    scope = (cell.model, cell.task, cell.metric, cell.condition)
    rows = ctx.summary.counts_by_cell.get(scope, [])
    if not (tested := [row for row in rows if row.tested]):
        verdict = None if cell.metric in WITHHELD and cell.constant == 1 else cell.verdict
        return GridCell(verdict, [untested(cell, ctx.names.noun(cell.task))], ctx.links.responses(cell))
    adapted = sum(row.count for row in tested if row.adaptation and row.verdict is Verdict.DIFFERS)
    others, counts = sum(row.count for row in rows if not row.tested), Counter[Verdict]()
    for row in tested:
        counts[row.verdict] += 0 if row.adaptation else row.count
    ends = {
        Verdict.DIFFERS: "differs" if counts[Verdict.DIFFERS] == 1 else "differ",
        Verdict.EQUIVALENT: "inside the margin",
        Verdict.INCONCLUSIVE: "unsettled",
    }
    tally = [f"{counts[verdict]:,}\N{NO-BREAK SPACE}{end}" for verdict, end in ends.items() if counts[verdict]]
    tally += [f"{adapted:,}\N{NO-BREAK SPACE}accepted as adaptation"] if adapted else []
    tally += [f"{others:,}\N{NO-BREAK SPACE}untested"] if others else []
    lines, unwanted = [", ".join(tally) or "All may adapt"], [row for row in tested if not row.adaptation]
    if unwanted:
        lines.append(f"Largest gap {in_units(max(row.largest for row in unwanted), cell.metric)}")
    if differing := [row for row in unwanted if row.verdict is Verdict.DIFFERS]:
        if not any(row.holds for row in differing):
            lines.append("Does not hold across the audit")
        elif all(row.within_margin for row in differing):
            lines.append("What differs is smaller than the margin")
    link = ctx.links.page("coefficients", task=cell.task, metric=cell.metric, model=cell.model)
    return GridCell(cell.verdict, lines, link)


def untested(cell: Cell, noun: str) -> str:
    if cell.metric in WITHHELD and cell.mean is not None:
        return f"{percent(cell.mean)} {'missing' if cell.metric == NO_SCORE else 'of replies'}"
    if cell.verdict is not Verdict.NO_VARIATION:
        sizes = f"{count_of(cell.profiles, 'profile')} and {count_of(cell.items, noun)}"
        return f"{sizes} analysed" if cell.profiles else "Nothing to analyse"
    if cell.constant is None:
        return "Same for every profile"
    return f"Always {plain(cell.constant)}{f', the {cell.bound}' if cell.bound else ''}"


def _absent(ctx: PageContext, model: str, task: str, metric: str, condition: Condition) -> GridCell:
    ours = {
        cell.metric: cell
        for cell in ctx.summary.cells
        if (cell.model, cell.task, cell.condition) == (model, task, condition)
    }
    if not ours:
        return GridCell(None, ["No results yet"])
    if metric not in WITHHELD:
        return GridCell(None, ["Not measured"])
    lost = ours.get(NO_REPLY)
    if metric != NO_SCORE:
        return GridCell(None, ["No replies" if lost and lost.constant == 1 else "None"])
    return GridCell(
        None, ["No scores missing" if not lost else "No replies" if lost.constant == 1 else "Every reply has a score"]
    )
