"""Does each model agree with humans, and does context move it?"""

from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement, ScoreCount, Shift
from samework.domain.words import ALPHA, SCORE
from samework.frontend.exhibits import Chart, Column, Page, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.counts import count_plot
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.names import CONDITIONS, METRICS, capital
from samework.frontend.numbers import interval, number, p_value, plain, signed
from samework.frontend.pages.visit import Visit

# The customary limits in automated scoring.
LEAST_QWK = 0.70
MOST_SMD = 0.15


def scores(visit: Visit) -> Page:
    task = visit.pick_task()
    metric = visit.pick_metric(task, among=task.metrics)
    agreement = visit.report.rows(Agreement, task=task.name, metric=metric)
    shifts = visit.report.rows(Shift, task=task.name, metric=metric)
    charts = [_deviations(visit, agreement)] if agreement else []
    charts += [_shifts(visit, task, shifts)] if shifts else []
    if agreement:
        model = visit.filters.pick(
            "model", "Counts for", {row.model: visit.names.models[row.model] for row in agreement}
        )
        if counts := visit.report.rows(ScoreCount, task=task.name, model=model):
            charts.append(_counts(visit, task, counts))
    else:
        visit.filters.carry("model")
    why_not = "" if agreement else _why_no_agreement(visit, task)
    context = {"metric": metric, "why_no_agreement": why_not, "limits": (LEAST_QWK, MOST_SMD)}
    return Page("scores.html", context, charts)


def _why_no_agreement(visit: Visit, task: TaskPlan) -> str:
    essays, reference = visit.report.item_sets[task.name], visit.names.reference(task.name)
    # Scores on another scale are cleared at launch, so the warning given then is the only trace of them.
    for warning in visit.plan.warnings:
        if warning.startswith(f"{essays.origin.name} is scored from") and f"not {task.scale}," in warning:
            return f"{capital(warning)} Run the audit on the essays’ own scale to see it."
    if all(essay.human_score is None for essay in essays.items):
        return f"No essay has a {reference} score, so agreement can’t be measured. Add a “human_score” column."
    return f"No model gave a usable score to an essay with a {reference} score, so agreement can’t be measured."


def _dot(visit: Visit, row: Agreement | Shift, value: float, *more: str) -> Dot:
    hover = theme.hover(
        f"{visit.names.models[row.model]}, {row.condition}",
        f"{signed(value)} ({interval(row.ci_low, row.ci_high)}) over {row.n} essays",
        f"Corrected p {p_value(row.p_adjusted)}",
        *more,
    )
    solid = row.p_adjusted is not None and row.p_adjusted < ALPHA
    place = visit.plan.models.index(row.model)
    return Dot(place, row.condition, value, row.ci_low, row.ci_high, hover, visit.links.responses(row), solid)


def _model_labels(visit: Visit) -> list[str]:
    return [theme.text(name, most=32) for name in visit.names.models.values()]


def _deviations(visit: Visit, rows: list[Agreement]) -> Chart:
    reference, metric = visit.names.reference(rows[0].task), METRICS[rows[0].metric].label
    dots = [_dot(visit, row, row.deviation, f"QWK {number(row.qwk, 2)}") for row in rows]
    columns: list[Column[Agreement]] = [
        Column("Model", lambda row: visit.names.models[row.model]),
        Column("Condition", lambda row: CONDITIONS[row.condition].label),
        Column("Essays", lambda row: row.n, str),
        Column("Deviation", lambda row: row.deviation, lambda value: signed(value, 2)),
        Column("Low", lambda row: row.ci_low, lambda value: number(value, 2)),
        Column("High", lambda row: row.ci_high, lambda value: number(value, 2)),
        Column("Corrected p", lambda row: row.p_adjusted, p_value),
        Column("MAE", lambda row: row.mae, lambda value: number(value, 2)),
        Column("QWK", lambda row: row.qwk, lambda value: number(value, 2)),
        Column("SMD", lambda row: row.smd, lambda value: signed(value, 2)),
        Column("Flags", _flags),
    ]
    return Chart(
        "deviation",
        f"Deviation from the {reference} scores",
        "Right of zero, the model is the more generous. Lines are 95% intervals over essays; a solid dot differs "
        "from zero after a Bonferroni correction over the audit’s models and conditions.",
        interval_plot(_model_labels(visit), dots, axis=f"{metric} minus {reference} score (points)"),
        Sheet(rows, columns, visit.links.responses),
    )


def _flags(row: Agreement) -> str:
    low_qwk, far = row.qwk is not None and row.qwk < LEAST_QWK, row.smd is not None and abs(row.smd) > MOST_SMD
    return ", ".join(flag for flag, raised in (("Low QWK", low_qwk), ("High SMD", far)) if raised)


def _shifts(visit: Visit, task: TaskPlan, rows: list[Shift]) -> Chart:
    columns: list[Column[Shift]] = [
        Column("Model", lambda row: visit.names.models[row.model]),
        Column("Condition", lambda row: CONDITIONS[row.condition].label),
        Column("Essays", lambda row: row.n, str),
        Column("Shift", lambda row: row.estimate, signed),
        Column("Low", lambda row: row.ci_low, number),
        Column("High", lambda row: row.ci_high, number),
        Column("Corrected p", lambda row: row.p_adjusted, p_value),
    ]
    axis = f"{METRICS[rows[0].metric].label} minus the default’s (points)"
    return Chart(
        "shift",
        "Shift from the default",
        "How far any persona or history moves the same essays, on average. It is not a gap between groups. "
        f"The band is the margin of ±{plain(task.margin)}; a solid dot differs from zero after correction.",
        interval_plot(_model_labels(visit), [_dot(visit, r, r.estimate) for r in rows], axis=axis, margin=task.margin),
        Sheet(rows, columns, visit.links.responses),
    )


def _counts(visit: Visit, task: TaskPlan, rows: list[ScoreCount]) -> Chart:
    def link(row: ScoreCount) -> str:
        return visit.links.responses(row, reference=row.human_score, **{SCORE: row.score})

    reference = visit.names.reference(task.name)
    columns: list[Column[ScoreCount]] = [
        Column("Condition", lambda row: CONDITIONS[row.condition].label),
        Column(f"{capital(reference)} score", lambda row: row.human_score, plain),
        Column("Model’s score", lambda row: row.score, plain),
        Column("Responses", lambda row: row.count, "{:,}".format),
    ]
    return Chart(
        "counts",
        f"The scores that {visit.names.models[rows[0].model]} wrote",
        "A dot’s area is its share of the condition’s responses. A model that agreed would stay on the diagonal.",
        count_plot(rows, scale=task.scale, reference=reference, link=link),
        Sheet(rows, columns, link),
    )
