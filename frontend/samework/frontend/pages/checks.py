"""The Checks page: an audit's self-check, and its exploratory analyses."""

from collections.abc import Sequence

from samework.domain.enums import AnalysisKind, Condition
from samework.domain.follow_ups import SelfCheck
from samework.domain.thresholds import ALPHA
from samework.frontend.components import Chart, Column, DataTable, Page, interval_columns
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.follow_ups import changes_asked, rate, self_check_lines
from samework.frontend.prose.names import CONDITIONS
from samework.frontend.prose.numbers import percent, plain


def checks(ctx: PageContext) -> Page:
    report = ctx.report
    asked = next(reversed(report.follow_ups(AnalysisKind.SELF_CHECK)), None)
    rows = report.answer(asked, SelfCheck) if asked else []
    cells = [row for row in rows if row.scope == "cell"]
    if cells:
        task = ctx.filters.pick("task", "Task", {row.task: ctx.names.task(row.task) for row in cells if row.task})
        cells = [row for row in cells if row.task == task]
        metrics = {row.metric: ctx.names.metric_labels[row.metric] for row in cells if row.metric}
        metric = ctx.filters.pick("metric", "Metric", metrics)
        cells = [row for row in cells if row.metric == metric]
    context = {
        "asked": asked,
        "whole": rows[0] if rows else None,
        "rate": rate,
        "lines": self_check_lines(rows),
        "explorations": [(each, changes_asked(report, each)) for each in report.follow_ups(AnalysisKind.EXPLORATORY)],
    }
    return Page("checks.html", context, [_by_cell(ctx, cells)] if cells else [])


def _by_cell(ctx: PageContext, rows: Sequence[SelfCheck]) -> Chart:
    def link(row: SelfCheck) -> str:
        return ctx.links.page("responses", model=row.model, task=row.task, condition=row.condition)

    models = [model for model in ctx.plan.models if any(row.model == model for row in rows)]
    dots = [
        Dot(
            models.index(row.model or ""),
            row.condition or Condition.DEFAULT,
            *(100 * row.rate, 100 * row.ci_low, 100 * row.ci_high),
            theme.hover(
                f"{ctx.names.models[row.model or '']}, {row.condition}",
                f"{row.false_alarms:,} of {row.shuffles:,} shuffles: {rate(row.rate)}",
                f"Found a gap of the margin’s size: {percent(row.power_1)}",
            ),
            link(row),
            solid=row.too_many,
        )
        for row in rows
    ]
    columns: list[Column[SelfCheck]] = [
        Column("Model", lambda row: ctx.names.models[row.model or ""]),
        Column("Condition", lambda row: CONDITIONS[row.condition or Condition.DEFAULT].label),
        Column("Comparisons", lambda row: row.comparisons, "{:,}".format),
        Column("False alarms", lambda row: row.rate, rate),
        *interval_columns(rate),
        Column(f"Margin ({ctx.names.unit(rows[0].metric or '')})", lambda row: row.margin, plain),
        Column("Finds 1 margin", lambda row: row.power_1, percent),
        Column("2 margins", lambda row: row.power_2, percent),
        Column("3 margins", lambda row: row.power_3, percent),
    ]
    labels = [theme.text(ctx.names.models[model], most=32) for model in models]
    return Chart(
        "false-alarms",
        "False alarms and power, by model",
        "The share of shuffles in which any comparison of a model and condition was said to differ, with its 95% "
        "interval. A solid dot is clearly past the dashed 5%. Each is corrected by itself, so it finds a planted gap "
        "more often than the headline does.",
        interval_plot(labels, dots, axis="Shuffles with a false alarm (%)", limit=100 * ALPHA, default_in_legend=False),
        DataTable(rows, columns, link),
    )
