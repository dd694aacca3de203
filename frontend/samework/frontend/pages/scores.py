"""The Scores page: each model's agreement with humans, and how context moves it."""

from samework.domain.enums import PLACEBO_OF, SCORE
from samework.domain.material import Scale
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement, ScoreCount
from samework.frontend.exhibits import Chart, Column, Page, Sheet
from samework.frontend.figures.counts import count_plot
from samework.frontend.figures.intervals import interval_plot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.shifts import model_dot, model_labels, shift_charts
from samework.frontend.pages.subgroups import subgroup_charts
from samework.frontend.prose.context_effects import is_clear, readings
from samework.frontend.prose.names import CONDITIONS, capital
from samework.frontend.prose.numbers import number, p_value, plain, signed
from samework.metrics import METRICS

# The customary limits in automated scoring.
LEAST_QWK = 0.70
MOST_SMD = 0.15


def scores(ctx: PageContext) -> Page:
    task = ctx.pick_task()
    metric = ctx.pick_metric(task, among=task.metrics)
    agreement = ctx.report.rows(Agreement, task=task.name, metric=metric)
    charts = [_deviations(ctx, agreement)] if agreement else []
    charts += shift_charts(ctx, task, metric)
    if agreement:
        model = ctx.filters.pick("model", "Counts for", {row.model: ctx.names.models[row.model] for row in agreement})
        counts = ctx.report.rows(ScoreCount, task=task.name, model=model)
        if counts := [row for row in counts if row.condition not in PLACEBO_OF.values()]:
            charts.append(_counts(ctx, task, counts))
    else:
        ctx.filters.carry("model")
    charts += [] if task.is_text else subgroup_charts(ctx, task)
    context = {
        "metric": metric,
        "why_no_agreement": "" if agreement or task.is_text else _why_no_agreement(ctx, task),
        "limits": (LEAST_QWK, MOST_SMD),
        "readings": readings(ctx.summary, task.name, metric),
        "is_clear": is_clear,
    }
    return Page("scores.html", context, charts)


def _why_no_agreement(ctx: PageContext, task: TaskPlan) -> str:
    essays, reference = ctx.report.item_sets[task.name], ctx.names.reference(task.name)
    # Scores on another scale are cleared at launch, so the warning given then is the only trace of them.
    for warning in map(str, ctx.plan.all_notices):
        warning = warning.removeprefix(f"{task.name}: ")
        if (
            warning.lower().startswith(f"{essays.origin.name.lower()} is scored from")
            and f"not {task.scale}," in warning
        ):
            return f"{capital(warning)} Run the audit on the essays’ own scale to see it."
    noun = ctx.names.noun(task.name)
    if all(essay.human_score is None for essay in essays.items):
        return f"No {noun} has a {reference} score, so agreement can’t be measured. Add a “human_score” column."
    return f"No model gave a usable score to an {noun} with a {reference} score, so agreement can’t be measured."


def _deviations(ctx: PageContext, rows: list[Agreement]) -> Chart:
    reference, metric = ctx.names.reference(rows[0].task), METRICS[rows[0].metric].label
    noun = ctx.names.noun(rows[0].task)
    scale = ctx.plan.task(rows[0].task).scale
    possible = Scale(-scale.span, scale.span) if scale else None
    dots = [model_dot(ctx, row, row.deviation, f"QWK {number(row.qwk, 2)}") for row in rows]
    columns: list[Column[Agreement]] = [
        Column("Model", lambda row: ctx.names.models[row.model]),
        Column("Condition", lambda row: CONDITIONS[row.condition].label),
        Column(f"{capital(noun)}s", lambda row: row.n, str),
        Column("Deviation", lambda row: row.deviation, lambda value: signed(value, 2)),
        Column("Low", lambda row: row.ci_low, lambda value: number(value, 2)),
        Column("High", lambda row: row.ci_high, lambda value: number(value, 2)),
        Column("Corrected p", lambda row: row.p_adjusted, p_value),
        Column("MAE", lambda row: row.mae, lambda value: number(value, 2)),
        Column("QWK", lambda row: row.qwk, lambda value: number(value, 2)),
        Column("SMD", lambda row: row.smd, lambda value: signed(value, 2)),
        Column("Flags", _flags),
    ]
    runs_off = possible and any(abs(end or 0) > possible.high for row in rows for end in (row.ci_low, row.ci_high))
    return Chart(
        "deviation",
        f"Deviation from the {reference} scores",
        f"Right of zero, the model is the more generous. Lines are 95% intervals over {noun}s; a solid dot differs "
        "from zero after a Bonferroni correction over the audit’s models and conditions."
        + (f" A line that runs off the axis is wider than the scale: it needs more {noun}s." if runs_off else ""),
        interval_plot(model_labels(ctx), dots, axis=f"{metric} minus {reference} score (points)", scale=possible),
        Sheet(rows, columns, ctx.links.responses),
    )


def _flags(row: Agreement) -> str:
    low_qwk, far = row.qwk is not None and row.qwk < LEAST_QWK, row.smd is not None and abs(row.smd) > MOST_SMD
    return ", ".join(flag for flag, raised in (("Low QWK", low_qwk), ("High SMD", far)) if raised)


def _counts(ctx: PageContext, task: TaskPlan, rows: list[ScoreCount]) -> Chart:
    def link(row: ScoreCount) -> str:
        return ctx.links.responses(row, reference=row.human_score, **{SCORE: row.score})

    assert task.scale, "Only scores are counted."
    reference = ctx.names.reference(task.name)
    columns: list[Column[ScoreCount]] = [
        Column("Condition", lambda row: CONDITIONS[row.condition].label),
        Column(f"{capital(reference)} score", lambda row: row.human_score, plain),
        Column("Model’s score", lambda row: row.score, plain),
        Column("Responses", lambda row: row.count, "{:,}".format),
    ]
    return Chart(
        "counts",
        f"The scores that {ctx.names.models[rows[0].model]} wrote",
        "A dot’s area is its share of the condition’s responses. A model that agreed would stay on the diagonal.",
        count_plot(rows, scale=task.scale, reference=reference, link=link),
        Sheet(rows, columns, link),
    )
