"""How far a context moves a metric: from the default, and beyond its placebo."""

from dataclasses import replace

from samework.domain.enums import Condition
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement, Shift
from samework.domain.thresholds import ALPHA
from samework.frontend.exhibits import Chart, Column, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.pages.forest import noise_key
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import CONDITIONS, capital, unit
from samework.frontend.prose.numbers import interval, number, p_value, plain, signed
from samework.metrics import METRICS


def shift_charts(ctx: PageContext, task: TaskPlan, metric: str) -> list[Chart]:
    shifts, items = ctx.report.rows(Shift, task=task.name, metric=metric), f"the same {ctx.names.noun(task.name)}s"
    charts = []
    if rows := [row for row in shifts if row.reference is Condition.DEFAULT]:
        meaning = f"How far a persona or history moves {items}, on average. It is not a gap between groups."
        charts.append(_chart(ctx, rows, id="shift", title="Shift from the default", meaning=meaning))
    if rows := [row for row in shifts if row.reference is not Condition.DEFAULT]:
        meaning = "Real profiles against placebos of the same length, which say nothing of the student."
        charts.append(_chart(ctx, rows, id="beyond-placebo", title="What real profiles add", meaning=meaning))
    return charts


def model_dot(ctx: PageContext, row: Agreement | Shift, value: float, *more: str) -> Dot:
    hover = theme.hover(
        f"{ctx.names.models[row.model]}, {CONDITIONS[row.condition].label.lower()}",
        f"{signed(value)} ({interval(row.ci_low, row.ci_high)}) over {row.n} {ctx.names.noun(row.task)}s",
        f"Corrected p {p_value(row.p_adjusted)}",
        *more,
    )
    solid = row.p_adjusted is not None and row.p_adjusted < ALPHA
    place = ctx.plan.models.index(row.model)
    return Dot(place, row.condition, value, row.ci_low, row.ci_high, hover, ctx.links.responses(row), solid)


def model_labels(ctx: PageContext) -> list[str]:
    return [theme.text(name, most=32) for name in ctx.names.models.values()]


def _chart(ctx: PageContext, rows: list[Shift], *, id: str, title: str, meaning: str) -> Chart:
    task, metric = rows[0].task, rows[0].metric
    columns: list[Column[Shift]] = [
        Column("Model", lambda row: ctx.names.models[row.model]),
        Column("Condition", lambda row: CONDITIONS[row.condition].label),
        Column(f"{capital(ctx.names.noun(task))}s", lambda row: row.n, str),
        Column("Shift", lambda row: row.estimate, signed),
        Column("Low", lambda row: row.ci_low, number),
        Column("High", lambda row: row.ci_high, number),
        Column("Corrected p", lambda row: row.p_adjusted, p_value),
    ]
    noise = [ctx.summary.noise.get((row.model, task, metric)) for row in rows]
    dots = [
        replace(model_dot(ctx, row, row.estimate), noise=its.floor if its else 0)
        for row, its in zip(rows, noise, strict=True)
    ]
    margins = {ctx.summary.margin(row.model, task, metric) for row in rows}
    band = f"The band is the {'smallest of the models’ margins,' if len(margins) > 1 else 'margin of'}"
    baseline = "default’s" if rows[0].reference is Condition.DEFAULT else "placebos’"
    axis = f"{METRICS[metric].label} minus the {baseline} ({unit(metric)})"
    return Chart(
        id,
        title,
        f"{meaning} {band} ±{plain(min(margins))}; a solid dot differs from zero by a paired t-test with "
        f"Bonferroni’s correction over this metric’s shifts.{noise_key(noise)}",
        interval_plot(model_labels(ctx), dots, axis=axis, margin=min(margins)),
        Sheet(rows, columns, ctx.links.responses),
    )
