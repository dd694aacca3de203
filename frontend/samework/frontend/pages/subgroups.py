"""Subgroup agreement: whether a model matches the human scores equally well for each group of real writers."""

from dataclasses import dataclass

from samework.domain.enums import EXPECTED_SCORE, SCORE, Condition
from samework.domain.material import label_of
from samework.domain.plan import TaskPlan
from samework.domain.subgroups import MOST_DSM, Subgroup, SubgroupQuestion, SubgroupTest
from samework.domain.text import listed
from samework.domain.thresholds import MIN_GROUP
from samework.frontend.components import CORRECTED_P, Chart, Column, DataTable
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import capital
from samework.frontend.prose.numbers import fixed, interval, is_significant, p_value, signed

MOST_ROWS = 40
_QUESTIONS = {
    SubgroupQuestion.SQUARED_ERROR: "Less accurate for some groups?",
    SubgroupQuestion.ERROR: "More generous to some groups?",
    SubgroupQuestion.ERROR_GIVEN_HUMAN: "More generous, at the same reference score?",
}


@dataclass(frozen=True, kw_only=True)
class SubgroupChart(Chart):
    """`tests` has the regressions that go with the figure, and `notes` says where the two seem at odds."""

    tests: DataTable[SubgroupTest]
    notes: list[str]


def subgroup_chart(ctx: PageContext, task: TaskPlan, metric: str) -> Chart | None:
    """For one model, which the filter `writers_model` picks. There is none if the items' writers are unknown."""
    metric = SCORE if metric == EXPECTED_SCORE else metric
    rows = [row for row in ctx.report.rows(Subgroup, task=task.name) if row.metric == metric]
    if not rows:
        ctx.filters.carry("writers_model")
        return None
    names, items, reference = ctx.names, f"{ctx.names.noun(task.name)}s", ctx.names.reference(task.name)
    models = {row.model: names.models[row.model] for row in rows}
    model = ctx.filters.pick("writers_model", "Writers’ groups for", models)
    rows = [row for row in rows if row.model == model]
    tests = [row for row in ctx.report.rows(SubgroupTest, task=task.name, model=model) if row.metric == metric]
    columns: list[Column[Subgroup]] = [
        Column("Attribute", _attribute),
        Column("Group", lambda row: row.level),
        Column(capital(items), lambda row: row.n, str),
        Column("Deviation", lambda row: row.deviation, fixed(2, signed=True)),
        Column("DSM", lambda row: row.dsm, fixed(2, signed=True)),
        Column("Low", lambda row: row.dsm_ci_low, fixed(2)),
        Column("High", lambda row: row.dsm_ci_high, fixed(2)),
        CORRECTED_P,
        Column("Flags", lambda row: "Small group" if row.n < MIN_GROUP else "High DSM" if row.flagged else ""),
        Column("At the same score", lambda row: row.deviation_given_human, fixed(2, signed=True)),
    ]
    large = [row for row in rows if row.n >= MIN_GROUP][:MOST_ROWS]
    if large[0].dsm is None:
        axis, margin = f"Score minus {reference} score (points)", None
        reading = "Either the model’s scores or the reference ones never vary, so only raw deviations can be shown."
    else:
        axis, margin = f"Score minus {reference} score (DSM, in SDs)", MOST_DSM
        reading = (
            "Right of zero, the model is more generous to the group than to writers in general. Lines are 95% "
            f"intervals, and the band is the customary limit of ±{MOST_DSM:.2f}. A solid dot differs from zero after "
            "Holm’s correction over this model’s groups. Whether groups differ from each other is tested below."
        )
    rest = "" if large == rows else f" The table has all {len(rows)} groups, small ones too."
    if not ctx.report.disclosure.work:
        rest += f" Any group of under {MIN_GROUP} writers is withheld, and the sizes beside it may be rounded down."
    labels = [
        f"<b>{theme.text(_attribute(r), most=36)}</b><br>{theme.text(r.level, most=36)} (n = {r.n})" for r in large
    ]
    figure = interval_plot(labels, [_dot(ctx, *each) for each in enumerate(large)], axis=axis, margin=margin)
    return SubgroupChart(
        "subgroups",
        f"How {models[model]} agrees for each group of real writers",
        f"Observational: these groups wrote different {items}, and the model was told nothing of who they are. "
        f"A gap may come of the writing, the model or the {reference} scores. {reading}{rest}",
        figure,
        DataTable(rows, columns, lambda row: responses_of(ctx, row)),
        tests=_tests(ctx, tests, items),
        notes=at_odds(rows, tests),
    )


def at_odds(groups: list[Subgroup], tests: list[SubgroupTest]) -> list[str]:
    """A dot and a regression ask different things, so one can hold without the other."""
    solid = {_attribute(row) for row in groups if is_significant(row.p_adjusted)}
    yes = {_attribute(row) for row in tests if is_significant(row.p_adjusted)}
    notes = []
    if only := sorted(yes - solid):
        notes.append(
            f"{listed(only)}: this table has a “Yes”, yet those groups’ dots above are hollow. Both can be right. A "
            "dot sets one group’s mean against that of all writers, itself among them, in standardised scores. A "
            "regression sets the groups against each other, in points, and also asks of accuracy and of work with the "
            "same reference score. To say whether groups differ, cite this table."
        )
    if only := sorted(solid - yes):
        notes.append(
            f"{listed(only)}: a dot above is solid, but no regression here shows a difference. The dot uses "
            "standardised scores and the regressions use points, so take it as a lead and not as settled."
        )
    return notes


def _attribute(row: Subgroup | SubgroupTest) -> str:
    return capital(label_of(row.attribute))


def responses_of(ctx: PageContext, row: Subgroup | SubgroupTest) -> str:
    writer = f"{row.attribute}={row.level}" if isinstance(row, Subgroup) and ctx.report.disclosure.work else None
    return ctx.links.page("responses", model=row.model, task=row.task, condition=Condition.DEFAULT, writer=writer)


def _dot(ctx: PageContext, place: int, row: Subgroup) -> Dot:
    hover = theme.hover(
        f"{_attribute(row)}: {row.level}",
        "" if row.dsm is None else f"DSM {signed(row.dsm, 2)} ({interval(row.dsm_ci_low, row.dsm_ci_high)})",
        f"Raw deviation {signed(row.deviation, 2)} points over {row.n} {ctx.names.noun(row.task)}s",
    )
    value, solid = row.deviation if row.dsm is None else row.dsm, is_significant(row.p_adjusted)
    return Dot(place, Condition.DEFAULT, value, row.dsm_ci_low, row.dsm_ci_high, hover, responses_of(ctx, row), solid)


def _tests(ctx: PageContext, rows: list[SubgroupTest], items: str) -> DataTable[SubgroupTest]:
    columns: list[Column[SubgroupTest]] = [
        Column("Attribute", _attribute),
        Column("Question", lambda row: _QUESTIONS[row.test]),
        Column("Answer", _answer),
        Column(capital(items), lambda row: row.n, str),
        Column("Adjusted R²", lambda row: row.adjusted_r2, fixed(3)),
        Column("p", lambda row: row.p, p_value),
        CORRECTED_P,
    ]
    return DataTable(rows, columns, lambda row: responses_of(ctx, row))


def _answer(row: SubgroupTest) -> str:
    if row.p_adjusted is None:
        return "Too few" if row.groups < 2 else "Not testable"
    return "Yes" if is_significant(row.p_adjusted) else "Not shown"
