"""The chart of QWK: each model's agreement with the human scores, overall and by group, beside a second rater's."""

from dataclasses import dataclass

from samework.domain.enums import SCORE, Condition
from samework.domain.material import label_of
from samework.domain.plan import TaskPlan
from samework.domain.results import Agreement
from samework.domain.subgroups import Subgroup
from samework.domain.thresholds import MIN_GROUP
from samework.domain.validation import LEAST_QWK
from samework.frontend.components import Chart, Column, DataTable
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, Series, interval_plot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.subgroups import MOST_ROWS, responses_of
from samework.frontend.prose.names import capital
from samework.frontend.prose.numbers import fixed, interval, number

_MODEL = Series(0, "Model", theme.CONDITION_COLOURS[Condition.EXPLICIT], "circle")
_RATER = Series(1, "Second rater", theme.MUTED, "diamond")


@dataclass(frozen=True)
class _Row:
    of: Agreement | Subgroup
    attribute: str
    group: str
    link: str


def qwk_chart(ctx: PageContext, task: TaskPlan, metric: str, *, groups_of: str | None, id: str = "qwk") -> Chart | None:
    """Of every model over all the work, and of one by the writers' groups."""
    names, items = ctx.names, f"{ctx.names.noun(task.name)}s"
    whole = ctx.report.rows(Agreement, task=task.name, metric=metric, condition=Condition.DEFAULT)
    rows = [_Row(row, "", f"All {items}", ctx.links.responses(row)) for row in whole if row.qwk is not None]
    if not rows:
        return None
    groups = [
        _Row(row, capital(label_of(row.attribute)), row.level, responses_of(ctx, row))
        for row in ctx.report.rows(Subgroup, task=task.name)
        if (row.model, row.metric) == (groups_of, metric) and row.qwk is not None and row.n >= MIN_GROUP
    ]
    drawn, dots = [*rows, *groups[:MOST_ROWS]], []
    for place, row in enumerate(drawn):
        of, heading = row.of, f"{row.attribute or names.models[row.of.model]}: {row.group}"
        hover = theme.hover(heading, f"QWK {number(of.qwk, 2)} ({interval(of.qwk_ci_low, of.qwk_ci_high)})")
        dots.append(Dot(place, _MODEL, of.qwk or 0, of.qwk_ci_low, of.qwk_ci_high, hover, row.link))
        if of.rater_qwk is not None:
            hover = theme.hover(heading, f"Second rater’s QWK {number(of.rater_qwk, 2)}")
            dots.append(Dot(place, _RATER, of.rater_qwk, None, None, hover, row.link))
    labels = [
        f"<b>{theme.text(row.attribute or names.models[row.of.model], most=36)}</b><br>"
        f"{theme.text(row.group, most=36)} (n = {row.of.n})"
        for row in drawn
    ]
    figure = interval_plot(labels, dots, axis="Quadratic weighted kappa (QWK)", zero=False, thresholds=[LEAST_QWK])
    columns: list[Column[_Row]] = [
        Column("Model", lambda row: names.models[row.of.model]),
        Column("Attribute", lambda row: row.attribute),
        Column("Group", lambda row: row.group),
        Column(capital(items), lambda row: row.of.n, str),
        Column("QWK", lambda row: row.of.qwk, fixed(2)),
        Column("Low", lambda row: row.of.qwk_ci_low, fixed(2)),
        Column("High", lambda row: row.of.qwk_ci_high, fixed(2)),
    ]
    if any(row.of.rater_qwk is not None for row in rows):
        columns.append(Column("Second rater’s QWK", lambda row: row.of.rater_qwk, fixed(2)))
    reading = (
        f"1 is perfect agreement, and 0 is chance. Lines are 95% intervals, and the dashed one is {LEAST_QWK:.2f}."
    )
    if groups:
        reading += (
            f" The groups are the real writers’{f', for {names.models[groups[0].of.model]}' * (len(rows) > 1)}. "
            f"They wrote different {items}, and QWK is lower where work varies less, so this is observational."
        )
    about = [names.metric(metric)] * (metric != SCORE) + [names.task(task.name)] * (len(ctx.plan.tasks) > 1)
    title = f"Agreement with the {names.reference(task.name)} scores" + f": {', '.join(about)}" * bool(about)
    return Chart(id, title, reading, figure, DataTable([*rows, *groups], columns, lambda row: row.link))
