"""The Scores page: each model's agreement with humans, and how context moves it."""

from dataclasses import replace
from typing import Any

from samework.domain.enums import PLACEBO_OF, SCORE, Condition
from samework.domain.material import Scale
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement, Cell, ScoreCount, Shift
from samework.domain.validation import LEAST_QWK, MOST_SMD, flags
from samework.frontend.components import CONDITION, CORRECTED_P, Chart, Column, DataTable, Page, interval_columns
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.figures.scatter import count_plot
from samework.frontend.pages.agreement import qwk_chart
from samework.frontend.pages.findings import noise_key
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.subgroups import subgroup_chart
from samework.frontend.pages.verdicts import verdict_cell
from samework.frontend.prose.names import CONDITIONS, capital
from samework.frontend.prose.numbers import decimals, fixed, interval, is_significant, number, p_value, plain, signed
from samework.frontend.prose.shifts import breakdowns


def scores(ctx: PageContext) -> Page:
    task = ctx.pick_task()
    metric = ctx.pick_metric(task, among=task.metrics)
    agreement = ctx.report.rows(Agreement, task=task.name, metric=metric)
    shifts = ctx.report.rows(Shift, task=task.name, metric=metric)
    charts = [
        _deviations(ctx, agreement) if agreement else None,
        _shifts(ctx, [row for row in shifts if row.reference is Condition.DEFAULT]),
        _shifts(ctx, [row for row in shifts if row.reference is not Condition.DEFAULT]),
        _counts(ctx, task, [] if metric in task.own_metrics else agreement),
        subgroup_chart(ctx, task, metric),
        qwk_chart(ctx, task, metric, groups_of=ctx.filters.selected.get("writers_model")),
    ]
    parts = list(breakdowns(ctx.summary, task.name, metric))
    sizes = (row.estimate for each in parts for row in (each.any_context, each.real_profiles, each.largest) if row)
    context = {
        "metric": metric,
        "noun": ctx.names.noun(task.name),
        "means": _means(ctx, task, metric),
        "places": decimals(*sizes),
        "why_no_agreement": "" if agreement or task.is_text else _why_no_agreement(ctx, task, metric),
        "limits": (LEAST_QWK, MOST_SMD),
        "breakdowns": [(each, verdict_cell(ctx, each.cell.model, task, each.cell.condition)) for each in parts],
        "is_significant": is_significant,
    }
    return Page("scores.html", context, charts)


def _means(ctx: PageContext, task: TaskPlan, metric: str) -> DataTable[str]:
    cells = ctx.report.rows(Cell, task=task.name, metric=metric) if metric else []
    means = {(cell.model, cell.condition): cell.mean for cell in cells if cell.mean is not None}

    def column(condition: Condition) -> Column[str]:
        return Column(CONDITIONS[condition].label, lambda model: means.get((model, condition)), fixed(2))

    models = [model for model in ctx.plan.models if any(model == its for its, _ in means)]
    columns = [column(each) for each in Condition if any(each is its for _, its in means)]
    return DataTable(
        models,
        [Column("Model", ctx.names.models.__getitem__), *columns],
        lambda model: ctx.links.page("responses", model=model, task=task.name),
    )


def _why_no_agreement(ctx: PageContext, task: TaskPlan, metric: str) -> str:
    essays, reference = ctx.report.item_sets[task.name], ctx.names.reference(task.name)
    if metric in task.own_metrics and all(task.human(essay, metric) is None for essay in essays.items):
        return f"“{ctx.names.metric_labels[metric]}” has no {reference} scores, so agreement is not measured."
    # Scores on another scale are cleared at launch, so the warning given then is the only trace of them.
    for warning in map(str, ctx.plan.all_notices):
        warning = warning.removeprefix(f"{task.name}: ")
        is_ours = warning.lower().startswith(f"{essays.origin.name.lower()} is scored from")
        if is_ours and f"not {task.scale}," in warning:
            return f"{capital(warning)} Run the audit on the essays’ own scale to see it."
    noun = ctx.names.noun(task.name)
    if all(essay.human_score is None for essay in essays.items):
        return f"No {noun} has a {reference} score, so agreement can’t be measured. Add a “human_score” column."
    return f"No model gave a usable score to an {noun} with a {reference} score, so agreement can’t be measured."


def _deviations(ctx: PageContext, rows: list[Agreement]) -> Chart:
    reference, metric = ctx.names.reference(rows[0].task), ctx.names.metrics[rows[0].metric].label
    noun = ctx.names.noun(rows[0].task)
    scale = ctx.plan.task(rows[0].task).scale_of(rows[0].metric)
    possible = Scale(-scale.span, scale.span) if scale else None
    dots = [_dot(ctx, row, row.deviation, f"QWK {number(row.qwk, 2)}") for row in rows]
    columns: list[Column[Agreement]] = [
        *_cell_columns(ctx, noun),
        Column("Deviation", lambda row: row.deviation, fixed(2, signed=True)),
        *interval_columns(fixed(2)),
        CORRECTED_P,
        Column("MAE", lambda row: row.mae, fixed(2)),
        Column("QWK", lambda row: row.qwk, fixed(2)),
        Column("SMD", lambda row: row.smd, fixed(2, signed=True)),
        Column("Flags", lambda row: ", ".join(flags(row))),
    ]
    runs_off = possible and any(abs(end or 0) > possible.high for row in rows for end in (row.ci_low, row.ci_high))
    return Chart(
        "deviation",
        f"Deviation from the {reference} scores",
        f"Right of zero, the model is the more generous. Lines are 95% intervals over {noun}s; a solid dot differs "
        "from zero after a Bonferroni correction over the audit’s models and conditions."
        + (f" A line that runs off the axis is wider than the scale: it needs more {noun}s." if runs_off else ""),
        interval_plot(
            _labels(ctx),
            dots,
            axis=f"{metric} minus {reference} score ({ctx.names.unit(rows[0].metric)})",
            scale=possible,
        ),
        DataTable(rows, columns, ctx.links.responses),
    )


def _counts(ctx: PageContext, task: TaskPlan, agreement: list[Agreement]) -> Chart | None:
    def link(row: ScoreCount) -> str:
        return ctx.links.responses(row, reference=row.human_score, **{SCORE: row.score})

    if not agreement:
        ctx.filters.carry("model")
        return None
    model = ctx.filters.subset(agreement, "model", "Counts for", ctx.names.models)[0].model
    rows = ctx.report.rows(ScoreCount, task=task.name, model=model)
    if not (rows := [row for row in rows if row.condition not in PLACEBO_OF.values()]):
        return None
    assert task.scale, "Only scores are counted."
    reference = ctx.names.reference(task.name)
    columns: list[Column[ScoreCount]] = [
        CONDITION,
        Column(f"{capital(reference)} score", lambda row: row.human_score, plain),
        Column("Model’s score", lambda row: row.score, plain),
        Column("Responses", lambda row: row.count, "{:,}".format),
    ]
    return Chart(
        "counts",
        f"The scores that {ctx.names.models[model]} wrote",
        "A dot’s area is its share of the condition’s responses. A model that agreed would stay on the diagonal.",
        count_plot(rows, scale=task.scale, reference=reference, link=link),
        DataTable(rows, columns, link),
    )


def _shifts(ctx: PageContext, rows: list[Shift]) -> Chart | None:
    """How far a context moves a metric: from the default, or from its placebo."""
    if not rows:
        return None
    task, metric, noun = rows[0].task, rows[0].metric, ctx.names.noun(rows[0].task)
    if rows[0].reference is Condition.DEFAULT:
        id, title, baseline = "shift", "Shift from the default", "default’s"
        meaning = f"How far a persona or history moves the same {noun}s, on average. It is not a gap between groups."
    else:
        id, title, baseline = "beyond-placebo", "What real profiles add", "placebos’"
        meaning = "Real profiles against placebos of the same length, which say nothing of the student."
    columns = [*_cell_columns(ctx, noun), Column[Shift]("Shift", lambda row: row.estimate, signed)]
    noise = {row: ctx.summary.noise.get((row.model, task, metric)) for row in rows}
    dots = [replace(_dot(ctx, row, row.estimate), noise=its.floor if its else 0) for row, its in noise.items()]
    margins = {ctx.summary.margin(row.model, task, metric) for row in rows}
    band = f"The band is the {'smallest of the models’ margins,' if len(margins) > 1 else 'margin of'}"
    axis = f"{ctx.names.metrics[metric].label} minus the {baseline} ({ctx.names.unit(metric)})"
    return Chart(
        id,
        title,
        f"{meaning} {band} ±{plain(min(margins))}; a solid dot differs from zero by a paired t-test with "
        f"Bonferroni’s correction over this metric’s shifts.{noise_key(list(noise.values()))}",
        interval_plot(_labels(ctx), dots, axis=axis, margin=min(margins)),
        DataTable(rows, [*columns, *interval_columns(), CORRECTED_P], ctx.links.responses),
    )


def _cell_columns(ctx: PageContext, noun: str) -> list[Column[Any]]:
    model: Column[Any] = Column("Model", lambda row: ctx.names.models[row.model])
    return [model, CONDITION, Column(f"{capital(noun)}s", lambda row: row.n, str)]


def _dot(ctx: PageContext, row: Agreement | Shift, value: float, *more: str) -> Dot:
    places, noun = decimals(value, row.ci_low, row.ci_high), ctx.names.noun(row.task)
    hover = theme.hover(
        f"{ctx.names.models[row.model]}, {CONDITIONS[row.condition].label.lower()}",
        f"{signed(value, places)} ({interval(row.ci_low, row.ci_high, places)}) over {row.n} {noun}s",
        f"Corrected p {p_value(row.p_adjusted)}",
        *more,
    )
    place, solid = ctx.plan.models.index(row.model), is_significant(row.p_adjusted)
    return Dot(place, row.condition, value, row.ci_low, row.ci_high, hover, ctx.links.responses(row), solid)


def _labels(ctx: PageContext) -> list[str]:
    return [theme.text(name, most=32) for name in ctx.names.models.values()]
