"""The Coefficients page: which attribute moves which metric."""

from samework.domain.enums import Verdict, View
from samework.domain.per_item import Method
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding, Noise
from samework.domain.text import listed
from samework.frontend.exhibits import Page
from samework.frontend.pages.gap_maps import BRIEF_ROWS, Map, gap_map, metric_map, row_of, strongest_first
from samework.frontend.pages.group_means import group_means
from samework.frontend.pages.groups import Pools
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.per_item import opinion_sheet, opinions, per_item_map
from samework.frontend.pages.signals import signal_chart
from samework.frontend.prose.names import VIEWS, unit
from samework.frontend.prose.numbers import number

METHODS: dict[str, str] = {Method.DEFAULT_TEST: "Default test", Method.PER_ITEM: "Per-item (first study)"}


def coefficients(ctx: PageContext) -> Page:
    task, filters, pools = ctx.pick_task(), ctx.filters, Pools(ctx.report)
    metric = ctx.pick_metric(task)
    method = Method(filters.pick("method", "Method", METHODS))
    view = _pick_view(ctx, task, method)
    condition = filters.narrow("condition", "Condition", ctx.compared_conditions)
    conditions = [each for each in ctx.plan.compared if condition in (None, each)]

    def read(**scope: str) -> list[Finding]:
        rows = ctx.report.rows(Finding, task=task.name, view=view, **scope)
        return [row for row in rows if row.condition in conditions]

    findings = read(metric=metric)
    shown, brief = _pick_rows(ctx, findings, method)
    both = opinions(ctx, findings) if view is task.view else []
    models = {model: name for model, name in ctx.names.models.items() if any(f.model == model for f in findings)}
    model = filters.pick("model", "Model", models, default=strongest_first(findings)[0].model if findings else None)

    maps: list[Map] = []
    if method is Method.PER_ITEM:
        maps += [per_item_map(ctx, both, conditions, pools, brief=brief)] if both else []
    elif findings:
        if task.is_text and len(task.metrics) > 1:
            of_model = [finding for finding in read(model=model) if finding.metric in task.metrics]
            maps += [metric_map(ctx, of_model, conditions, pools)] if of_model else []
        maps.append(gap_map(ctx, shown, conditions, pools, brief=brief))
    charts = [each.chart for each in maps]
    if ours := [finding for finding in findings if finding.model == model]:
        charts += signal_chart(ctx, ours, method) if view is task.view else []
        charts += group_means(ctx, ours, pools)

    disputes = [each for each in both if each.disputed]
    verdicts = {finding.verdict for finding in shown}
    context = {
        "metric": metric,
        "view": view,
        "noun": ctx.names.noun(task.name),
        "per_item": method is Method.PER_ITEM,
        "is_headline": view is task.view,
        "flat": verdicts - {Verdict.TOO_FEW} == {Verdict.NO_VARIATION},
        "keys": {each.chart.id: each.key for each in maps},
        "notes": list(dict.fromkeys(finding.note for finding in shown if finding.note)),
        "noise": _noise(ctx, task, metric),
        "compared": len(both),
        "found_by_both": sum(each.row.reported and not each.disputed for each in both),
        "disputes": opinion_sheet(ctx, disputes) if disputes else None,
        "per_item_link": ctx.links.page("coefficients", **filters.selected | {"method": Method.PER_ITEM}),
        "every_row_link": brief and ctx.links.page("coefficients", **filters.selected | {"rows": "tested"}),
        "two_signals": len(conditions) > 1,
    }
    return Page("coefficients.html", context, charts)


def _pick_view(ctx: PageContext, task: TaskPlan, method: Method) -> View:
    """The per-item method has no views, and is set beside the headline one."""
    if method is Method.PER_ITEM:
        ctx.filters.text("view")
        return task.view
    views: dict[str, str] = {v: term.label + (" (headline)" if v is task.view else "") for v, term in VIEWS.items()}
    return View(ctx.filters.pick("view", "View", views, default=task.view))


def _pick_rows(ctx: PageContext, findings: list[Finding], method: Method) -> tuple[list[Finding], bool]:
    """The findings to draw from, and whether only the strongest of them are drawn."""
    sized = {row_of(finding) for finding in findings if finding.verdict is not Verdict.TOO_FEW}
    tested = [finding for finding in findings if row_of(finding) in sized]
    has_small = method is Method.DEFAULT_TEST and 0 < len(tested) < len(findings)
    options = {"strongest": f"The {BRIEF_ROWS} strongest"} if len(sized) > 1.5 * BRIEF_ROWS else {}
    options |= {"tested": "With enough profiles", "all": "All"} if has_small else {"tested": "All"}
    if len(options) == 1:
        ctx.filters.carry("rows")
        return findings, False
    rows = ctx.filters.pick("rows", "Rows", options)
    return findings if rows == "all" else tested, rows == "strongest"


def _noise(ctx: PageContext, task: TaskPlan, metric: str) -> str:
    if not (rows := ctx.report.rows(Noise, task=task.name, metric=metric)):
        return ""
    if not any(row.changed for row in rows):
        return "When the default prompts were asked again, no value changed."
    floors = [f"{number(row.floor)} for {ctx.names.models[row.model]}" for row in rows]
    return (
        f"When the default prompts were asked again, the mean ({unit(metric)}) moved by up to "
        f"{listed(floors, most=len(floors))}. That is how far a model drifts when nothing has changed."
    )
