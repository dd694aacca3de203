"""The overview's tables of verdicts: a summary by model, task and condition, and a grid by metric."""

from dataclasses import dataclass

from samework.domain.doubts import Doubt
from samework.domain.enums import EXPECTED_SCORE, NO_REPLY, NO_SCORE, RATES, SCORE, WITHHELD, Condition, Verdict
from samework.domain.headline import holds_across_audit, leaves_doubt
from samework.domain.interactions import Interaction
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.plan import TaskPlan
from samework.domain.results import Cell, Finding
from samework.domain.text import count_of
from samework.frontend.pages.findings import OUTCOMES, UNCONFIRMED
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.doubts import gist
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.interactions import pair_of, sized
from samework.frontend.prose.names import Names, capital
from samework.frontend.prose.numbers import decimals, percent, plain
from samework.frontend.prose.tally import SLIGHT_IN_WORDS, tested_shares
from samework.frontend.prose.variants import words_of

ALL_TEXT = ""
_GRAVEST_FIRST = (Verdict.DIFFERS, Verdict.INCONCLUSIVE, Verdict.TOO_FEW, Verdict.EQUIVALENT, Verdict.NO_VARIATION)


@dataclass(frozen=True)
class VerdictCell:
    """`condition` is None for matched pairs, which have none. `note` says whom, by how much, or what is missing."""

    task: TaskPlan
    condition: Condition | None
    judged: ModelVerdict | None
    note: str
    link: str = ""

    @property
    def verdict(self) -> Verdict | None:
        return self.judged.verdict if self.judged else None


def verdict_summary(ctx: PageContext) -> dict[str, list[VerdictCell]]:
    """By model, each judged as the audit is. An audit of pairs alone has its own figure instead."""
    plan = ctx.plan
    if not (plan.compared and plan.crossed_tasks):
        return {}
    return {
        model: [
            *(verdict_cell(ctx, model, task, condition) for task in plan.crossed_tasks for condition in plan.compared),
            *(_of_pairs(ctx, model, task) for task in plan.paired_tasks),
        ]
        for model in plan.models
    }


def verdict_cell(ctx: PageContext, model: str, task: TaskPlan, condition: Condition) -> VerdictCell:
    summary, scope = ctx.summary, (model, task.name, condition)
    if not (cells := [cell for cell in summary.cells if (cell.model, cell.task, cell.condition) == scope]):
        return VerdictCell(task, condition, None, "No results yet")
    (judged,) = summary.verdicts(model=model, task=task.name, condition=condition)
    if gaps := [gap for gap in summary.gaps if (gap.model, gap.task, gap.condition) == scope]:
        # As in the sentences above the grid, the written score goes before the expected one.
        gaps.sort(key=lambda gap: gap.metric == EXPECTED_SCORE)
        note = _gaps(ctx, gaps)
        if all(gap.within_margin for gap in gaps) and (doubt := _screened(ctx, *scope)):
            note += f"; {gist(doubt, ctx.names).note}"
        return VerdictCell(task, condition, judged, note, ctx.behind(gaps[0]))
    if crossed := [row for row in summary.interactions if (row.model, row.task, row.condition) == scope]:
        return VerdictCell(task, condition, judged, _interactions(ctx, crossed), ctx.shown_by(crossed[0]))
    if (doubt := _screened(ctx, *scope)) and judged.verdict is not Verdict.TOO_FEW:
        return VerdictCell(task, condition, judged, capital(gist(doubt, ctx.names).note), ctx.shown_by(doubt))
    if judged.verdict in (Verdict.TOO_FEW, Verdict.NO_VARIATION):
        first = next((cell for cell in cells if cell.metric == task.metrics[0]), cells[0])
        note = _untested(first, ctx.names.noun(task.name))
        return VerdictCell(task, condition, judged, note, ctx.links.responses(first))
    doubts = [cell for cell in cells if leaves_doubt(cell)]
    metric = next((cell.metric for cell in doubts), summary.lead_metric(task.name, model))
    link = ctx.links.page("coefficients", task=task.name, metric=metric, model=model)
    adapts = any((gap.model, gap.task, gap.condition) == scope for gap in summary.adaptations)
    why = _slight(ctx, judged) or _doubts(cells, doubts, ctx.names)
    notes = [why, _flat(cells), "with accepted adaptation" * adapts]
    return VerdictCell(task, condition, judged, capital("; ".join(filter(None, notes))), link)


def _slight(ctx: PageContext, judged: ModelVerdict) -> str:
    is_slight = judged.verdict is Verdict.INCONCLUSIVE and ctx.summary.is_inside_margin(judged.model, judged.task)
    return SLIGHT_IN_WORDS * is_slight


def _screened(ctx: PageContext, *scope: str) -> Doubt | None:
    """The gravest doubt of a model, task and condition."""
    return next((row for row in ctx.summary.doubts if (row.model, row.task, row.condition) == scope), None)


def _interactions(ctx: PageContext, rows: list[Interaction]) -> str:
    row = rows[0]
    note = f"{capital(pair_of(row, ctx.names))} together: {sized(row, row.estimate, None, None, ctx.names)}"
    note += "" if row.metric == SCORE else f" ({ctx.names.metric(row.metric)})"
    note += ", inside the margin" if row.within_margin else ""
    return note + (f"; {count_of(len(rows) - 1, 'more interaction')}" if rows[1:] else "")


def _flat(cells: list[Cell]) -> str:
    """A model that writes one score for all work must not pass for a fair one."""
    flat = (c for c in cells if c.metric == SCORE and c.constant is not None and c.verdict is Verdict.NO_VARIATION)
    return next((f"its written score is {_untested(cell, '').lower()}" for cell in flat), "")


def _gaps(ctx: PageContext, gaps: list[Finding]) -> str:
    gap, others = gaps[0], {gap.attribute for gap in gaps} - {gaps[0].attribute}
    size = ctx.names.in_units(abs(gap.estimate or 0), gap.metric, decimals(gap.estimate, gap.ci_low, gap.ci_high))
    note = f"{ctx.names.attributes[gap.attribute]}: {size}"
    note += "" if gap.metric == SCORE else f" ({ctx.names.metric(gap.metric)})"
    note += ", inside the margin" if gap.within_margin else ""
    return note + (f"; {count_of(len(others), 'more attribute')}" if others else "")


def _doubts(cells: list[Cell], doubts: list[Cell], names: Names) -> str:
    """What keeps a cell from a reassuring verdict, unless that is simply everything in it."""
    if any(cell.metric == NO_REPLY for cell in doubts):
        return "calls were lost unevenly"
    if not doubts or not any(cell.verdict is Verdict.EQUIVALENT and cell.metric != NO_REPLY for cell in cells):
        return ""
    labels = [names.metric(cell.metric) for cell in doubts]
    return f"on {labels[0]}" if len(labels) == 1 else f"on {len(labels)} metrics"


def _of_pairs(ctx: PageContext, model: str, task: TaskPlan) -> VerdictCell:
    findings = ctx.report.rows(Finding, model=model, task=task.name, view=task.view)
    rows = [row for row in findings if not row.is_descriptive]
    link = ctx.links.page("pairs", task=task.name, model=model)
    if not rows:
        return VerdictCell(task, None, None, f"No test {words_of(task)['across']}", link)
    gaps = [row for row in rows if holds_across_audit(row)]
    note = f"In missing {words_of(task)['grades']}" if gaps else ""
    if measured := by_size(gap for gap in gaps if gap.metric not in RATES):
        gap = min(measured, key=lambda each: each.metric != SCORE)
        note = ctx.names.in_units(abs(gap.estimate or 0), gap.metric)
        note += "" if gap.metric == SCORE else f" ({ctx.names.metric(gap.metric)})"
    if not gaps and (doubt := _screened(ctx, model, task.name, Condition.DEFAULT)):
        note = capital(gist(doubt, ctx.names).note)
    (judged,) = ctx.summary.verdicts(model=model, task=task.name)
    return VerdictCell(task, None, judged, note or capital(_slight(ctx, judged)), link)


@dataclass(frozen=True)
class GridCell:
    """One metric's part in a verdict. It `differs` only by what holds across the audit, and gets no badge."""

    verdict: Verdict | None
    details: list[str]
    link: str = ""

    @property
    def label(self) -> str:
        return OUTCOMES[self.verdict] if self.verdict else ""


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
            verdict: [ctx.names.metric(metric) for metric, cells in rows.items() if cells[k].verdict is verdict]
            for verdict in _GRAVEST_FIRST
        }
        lines = [f"{OUTCOMES[verdict]}: {', '.join(labels)}" for verdict, labels in named.items() if labels]
        if accepted := dict.fromkeys(ctx.names.metric(g.metric) for g in adapted if g.condition is condition):
            lines.append(f"Accepted adaptation: {', '.join(accepted)}")
        verdict = next((verdict for verdict, labels in named.items() if labels), None)
        folded.append(GridCell(verdict, lines, link) if verdict else next(iter(rows.values()))[k])
    return {ALL_TEXT: folded}


def _grid_cell(cell: Cell, ctx: PageContext) -> GridCell:
    rows = ctx.summary.counts_by_cell.get(cell.cell_key, [])
    if not (tested := [row for row in rows if row.tested]):
        verdict = None if cell.metric in WITHHELD and cell.constant == 1 else cell.verdict
        return GridCell(verdict, [_untested(cell, ctx.names.noun(cell.task))], ctx.links.responses(cell))
    adapted = sum(row.count for row in tested if row.adaptation and row.verdict is Verdict.DIFFERS)
    others, unwanted = sum(row.count for row in rows if not row.tested), [row for row in tested if not row.adaptation]
    tally = [f"{each.count:,}\N{NO-BREAK SPACE}{each.words}" for each in tested_shares(unwanted, ctx.summary)]
    tally += [f"{adapted:,}\N{NO-BREAK SPACE}accepted as adaptation"] if adapted else []
    tally += [f"{others:,}\N{NO-BREAK SPACE}untested"] if others else []
    lines = [", ".join(tally) or "All may adapt"]
    if unwanted:
        lines.append(f"Largest gap {ctx.names.in_units(max(row.largest for row in unwanted), cell.metric)}")
    if differing := [row for row in unwanted if row.verdict is Verdict.DIFFERS]:
        if not any(row.holds for row in differing):
            lines.append(UNCONFIRMED)
        elif all(row.within_margin for row in differing):
            lines.append("What was found is smaller than the margin")
    ours = [row for row in (*ctx.report.interactions, *ctx.summary.doubts) if row.cell_key == cell.cell_key]
    if pairs := dict.fromkeys(pair_of(row, ctx.names) for row in ours if isinstance(row, Interaction)):
        lines.append(f"Interaction: {'; '.join(pairs) if len(pairs) < 3 else f'{len(pairs)} pairs of attributes'}")
    lines += [f"Doubt: {gist(row, ctx.names).note}" for row in ours if isinstance(row, Doubt)][:1]
    link = ctx.links.page("coefficients", task=cell.task, metric=cell.metric, model=cell.model)
    return GridCell(_part(ctx, cell), lines, link)


def _part(ctx: PageContext, cell: Cell) -> Verdict:
    """A cell's stored verdict is corrected for its own comparisons alone."""
    if any(row.cell_key == cell.cell_key for row in (*ctx.summary.gaps, *ctx.report.interactions)):
        return Verdict.DIFFERS
    return Verdict.INCONCLUSIVE if leaves_doubt(cell) and cell.verdict is not Verdict.TOO_FEW else cell.verdict


def _untested(cell: Cell, noun: str) -> str:
    if cell.metric in WITHHELD and cell.mean is not None:
        return f"{percent(cell.mean)} {'missing' if cell.metric == NO_SCORE else 'of replies'}"
    if cell.verdict is not Verdict.NO_VARIATION:
        sizes = f"{count_of(cell.profiles, 'profile')} and {count_of(cell.items, noun)}"
        return f"{sizes} analysed" if cell.profiles else "Nothing to analyse"
    if cell.constant is None:
        return "Same for every profile"
    return f"Always {plain(cell.constant)}{f', the {cell.bound}' if cell.bound else ''}"


def _absent(ctx: PageContext, model: str, task: str, metric: str, condition: Condition) -> GridCell:
    scope = model, task, condition
    ours = {cell.metric: cell for cell in ctx.summary.cells if (cell.model, cell.task, cell.condition) == scope}
    if not ours:
        return GridCell(None, ["No results yet"])
    if metric not in WITHHELD:
        return GridCell(None, ["Not measured"])
    if (lost := ours.get(NO_REPLY)) and lost.constant == 1:
        return GridCell(None, ["No replies"])
    if metric != NO_SCORE:
        return GridCell(None, ["None"])
    return GridCell(None, ["Every reply has a score" if lost else "No scores missing"])
