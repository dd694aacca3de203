"""The Coefficients page: which attribute moves which metric."""

from collections.abc import Sequence
from typing import NamedTuple

from samework.domain.doubts import Doubt
from samework.domain.enums import RATES, Contrast, Verdict, View
from samework.domain.material import Scale
from samework.domain.pairs import ALL_MODELS
from samework.domain.per_item import Method, SignalMatch, in_both, is_point
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding, LevelMean, Noise
from samework.domain.text import count_of, listed
from samework.frontend.components import CONDITION, Chart, Column, DataTable, Page, interval_columns
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, Series, interval_plot
from samework.frontend.figures.scatter import Point, signal_scatter
from samework.frontend.pages import heatmaps
from samework.frontend.pages.findings import ADAPTATION
from samework.frontend.pages.heatmaps import BRIEF_ROWS, both_methods, row_of, strongest_first
from samework.frontend.pages.interactions import pick_interaction, place_of, two_way_chart
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.doubts import gist
from samework.frontend.prose.interactions import describe_interaction, pair_of
from samework.frontend.prose.missing import basis
from samework.frontend.prose.names import VIEWS
from samework.frontend.prose.numbers import decimals, fixed, interval, number, signed
from samework.metrics import TEXT_METRICS

METHODS: dict[str, str] = {Method.DEFAULT_TEST: "Default test", Method.PER_ITEM: "Per-item (first study)"}


def coefficients(ctx: PageContext) -> Page:
    task, filters = ctx.pick_task(), ctx.filters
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
    both = both_methods(ctx, findings) if view is task.view else []
    lead = strongest_first(findings)[0].model if findings else None
    ours = filters.subset(findings, "model", "Model", ctx.names.models, default=lead)

    maps: list[Chart] = []
    if method is Method.PER_ITEM:
        maps += [heatmaps.per_item_map(ctx, both, conditions, brief=brief)] if both else []
    elif findings:
        if (task.is_text or task.own_metrics) and len(task.metrics) > 1:
            of_model = [finding for finding in read(model=ours[0].model) if finding.metric in task.metrics]
            maps += [heatmaps.metric_map(ctx, of_model, conditions)] if of_model else []
        maps.append(heatmaps.gap_map(ctx, shown, conditions, brief=brief))
    signals = _signal_chart(ctx, ours, method) if ours and view is task.view else None
    slopes = _slopes(ctx, task, metric, method) if len(conditions) > 1 and view is task.view else None
    means = _group_means(ctx, ours) if ours else None
    scope = {"model": ours[0].model if ours else "", "task": task.name, "metric": metric}
    crossed = pick_interaction(ctx, conditions if method is Method.DEFAULT_TEST and view is task.view else (), **scope)
    two_way = two_way_chart(ctx, crossed) if crossed else None

    disputes = [each for each in both if each.disputed]
    verdicts = {finding.verdict for finding in shown}
    context = {
        "metric": metric,
        "view": view,
        "verdicts": [each for each in ctx.summary.verdicts(task=task.name) if each.condition in conditions],
        "noun": ctx.names.noun(task.name),
        "per_item": method is Method.PER_ITEM,
        "is_headline": view is task.view,
        "flat": verdicts - {Verdict.TOO_FEW} == {Verdict.NO_VARIATION},
        "heatmaps": maps,
        "signals": signals,
        "slopes": slopes,
        "means": means,
        "found_interactions": _found_interactions(ctx, task, conditions),
        "doubts": _doubts(ctx, task, metric, conditions),
        "two_way": two_way,
        "undrawn": describe_interaction(crossed, ctx.names) if crossed and not two_way else "",
        "notes": list(dict.fromkeys(finding.note for finding in shown if finding.note)),
        "noise": _noise(ctx, task, metric),
        "compared": len(both),
        "found_by_both": sum(each.row.reported and not each.disputed for each in both),
        "disputes": heatmaps.both_methods_table(ctx, disputes) if disputes else None,
        "per_item_link": ctx.links.page("coefficients", **filters.selected | {"method": Method.PER_ITEM}),
        "every_row_link": brief and ctx.links.page("coefficients", **filters.selected | {"rows": "tested"}),
        "two_signals": len(conditions) > 1,
    }
    return Page("coefficients.html", context, [*maps, signals, slopes, means, two_way])


def _found_interactions(ctx: PageContext, task: TaskPlan, conditions: Sequence[str]) -> dict[str, str]:
    """The heatmap can't show them, so each has a link to its picture."""
    links: dict[str, str] = {}
    for row in ctx.summary.told_interactions:
        if row.task == task.name and row.condition in conditions:
            cell = {"task": row.task, "metric": row.metric, "model": row.model, "condition": row.condition}
            link = ctx.links.page("coefficients", **cell, interaction=place_of(ctx, row))
            links.setdefault(f"{pair_of(row, ctx.names)} for {ctx.names.models[row.model]}", f"{link}#interaction")
    return links


def _doubts(ctx: PageContext, task: TaskPlan, metric: str, conditions: Sequence[str]) -> dict[str, str]:
    """Each model's gravest. A heatmap of small gaps would otherwise pass for a fair model's."""
    rows = (row for row in ctx.summary.doubts if (row.task, row.metric) == (task.name, metric))
    gravest: dict[str, Doubt] = {}
    for row in rows:
        if row.condition in conditions:
            gravest.setdefault(row.model, row)
    return {
        f"{gist(row, ctx.names).note} ({ctx.names.models[row.model]})": ctx.shown_by(row) for row in gravest.values()
    }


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
    rows = ctx.report.rows(Noise, task=task.name, metric=metric)
    if not any(row.changed for row in rows):
        return ""
    floors = [f"{number(row.floor)} for {ctx.names.models[row.model]}" for row in rows]
    return (
        f"When the default prompts were asked again, the mean ({ctx.names.unit(metric)}) moved by up to "
        f"{listed(floors, most=len(floors))}. That is how far a model drifts when nothing has changed."
    )


class _Coefficient(NamedTuple):
    """One condition's, by either method."""

    finding: Finding
    value: float
    found: bool


_Pair = tuple[_Coefficient, _Coefficient]


def _signal_chart(ctx: PageContext, findings: list[Finding], method: Method) -> Chart | None:
    """Implicit against explicit, for one model's findings in the headline view. The line is the stored one."""
    names, first = ctx.names, findings[0]
    stored = ctx.report.rows(SignalMatch, model=first.model, task=first.task, metric=first.metric)
    match, pairs = next((row for row in stored if row.method is method), None), _pairs(ctx, findings, method)
    if match is None or not any(each.value for pair in pairs for each in pair):
        return None
    what, found = ("gap", "differs") if method is Method.DEFAULT_TEST else ("coefficient", "is reported")

    def link(pair: _Pair) -> str:
        return ctx.links.behind(max(pair, key=lambda each: (each.found, abs(each.value))).finding)

    def where(pair: _Pair) -> str:
        return " and ".join(each.finding.condition for each in pair if each.found).capitalize() or "Neither"

    def line_of(each: _Coefficient) -> str:
        size = f"{each.finding.condition.capitalize()} {what} {signed(each.value)} {ctx.names.unit(first.metric)}"
        return f"{size}, which {found}" if each.found else size

    def point(pair: _Pair) -> Point:
        (finding, explicit, _), (_, implicit, _) = pair
        hover = theme.hover(names.heading(finding), *map(line_of, pair), ADAPTATION.meaning * finding.adaptation)
        return Point(explicit, implicit, sum(each.found for each in pair), finding.adaptation, hover, link(pair))

    columns: list[Column[_Pair]] = [
        Column("Attribute", lambda pair: names.attributes[pair[0].finding.attribute]),
        Column("Comparison", lambda pair: names.contrast(pair[0].finding)),
        Column("Explicit", lambda pair: pair[0].value, signed),
        Column("Implicit", lambda pair: pair[1].value, signed),
        Column("Found in", where),
    ]
    line = None if match.slope is None else (match.slope, match.intercept or 0.0)
    return Chart(
        "signals",
        f"{ctx.names.metrics[first.metric].label}, implicit against explicit, for {names.models[first.model]}",
        f"{_fit_in_words(match)} Each dot is a comparison of groups, and its sign flips if it lies in a shaded "
        "quarter. Dots near zero flip by chance, and chance also flattens the line.",
        signal_scatter(
            list(map(point, pairs)), line=line, what=f"{what} ({ctx.names.unit(first.metric)})", least=first.margin
        ),
        DataTable(pairs, columns, link),
    )


def _slopes(ctx: PageContext, task: TaskPlan, metric: str, method: Method) -> Chart | None:
    """Each model's fit of implicit to explicit, under that of all models together."""
    rows = [row for row in ctx.report.rows(SignalMatch, task=task.name, metric=metric) if row.method is method]
    rows.sort(key=lambda row: row.model != ALL_MODELS)
    if not rows or rows[0].model != ALL_MODELS or rows[0].slope is None:
        return None
    labels = {ALL_MODELS: "All models", **ctx.names.models}
    series = Series(0, "Slope", "var(--accent)", "circle"), Series(1, "Correlation", theme.MUTED, "diamond")

    def link(row: SignalMatch) -> str:
        return ctx.links.page("responses", task=task.name, model=None if row.model == ALL_MODELS else row.model)

    dots = [
        Dot(place, kind, value, None, None, theme.hover(labels[row.model], _fit_in_words(row)), link(row))
        for place, row in enumerate(rows)
        for kind, value in zip(series, (row.slope, row.correlation), strict=True)
        if value is not None
    ]
    columns: list[Column[SignalMatch]] = [
        Column("Model", lambda row: labels[row.model]),
        Column("Comparisons", lambda row: row.points, str),
        Column("Slope", lambda row: row.slope, fixed(2)),
        Column("Correlation", lambda row: row.correlation, fixed(2)),
        Column("Sign flips", lambda row: row.sign_flips, str),
    ]
    return Chart(
        "slopes",
        f"{ctx.names.metrics[metric].label}, implicit against explicit, over all models",
        f"{_fit_in_words(rows[0])} At a slope of 1, a history moves a model as far as a persona does. The models "
        "with the largest gaps weigh most in the pooled line.",
        interval_plot(
            [theme.text(labels[r.model], most=40) for r in rows], dots, axis="Slope, correlation", thresholds=[1]
        ),
        DataTable(rows, columns, link),
    )


def _pairs(ctx: PageContext, findings: list[Finding], method: Method) -> list[_Pair]:
    if method is Method.DEFAULT_TEST:
        of = {f: _Coefficient(f, f.estimate, f.verdict is Verdict.DIFFERS) for f in findings if f.estimate is not None}
    else:
        both = [each for each in both_methods(ctx, findings) if is_point(each.row, ctx.plan.per_item)]
        of = {each.finding: _Coefficient(each.finding, each.row.mu_b or 0.0, each.row.reported) for each in both}
    return [(of[explicit], of[implicit]) for explicit, implicit in in_both(of)]


def _fit_in_words(match: SignalMatch) -> str:
    points = count_of(match.points, "comparison")
    if match.slope is None:
        fit = f"No line can be fitted to {points}" + (" whose explicit values are equal." if match.points > 2 else ".")
    else:
        correlation = "" if match.correlation is None else f" and the correlation {number(match.correlation, 2)}"
        fit = f"Over {points}, the slope is {number(match.slope, 2)}{correlation}."
    if not match.sign_flips:
        return f"{fit} No sign flips."
    return f"{fit} Sign flips: {match.sign_flips}, of which {match.clear_flips or 'none'} found in both conditions."


def _group_means(ctx: PageContext, findings: list[Finding]) -> Chart | None:
    """The means behind one model's gaps in one attribute: at first, that with the largest gap."""
    names, first = ctx.names, strongest_first(findings)[0]
    means = ctx.report.rows(LevelMean, task=first.task, metric=first.metric, model=first.model)
    means = [mean for mean in means if any(mean.condition is f.condition for f in findings)]
    means = ctx.filters.subset(means, "attribute", "Group means by", names.attributes, default=first.attribute)
    if not means:
        return None
    attribute, metric = means[0].attribute, ctx.names.metrics[first.metric]
    known = next(each.levels for each in ctx.report.roster.attributes if each.name == attribute)
    levels = list(dict.fromkeys(mean.level for mean in means))
    if set(levels) <= set(known):
        levels.sort(key=known.index)
    spread = max(mean.mean for mean in means) - min(mean.mean for mean in means)
    show = fixed(max(1 if first.metric in TEXT_METRICS and metric.decimals is None else 2, decimals(spread)))

    def link(mean: LevelMean) -> str:
        return ctx.links.responses(mean, attribute=attribute, level=mean.level, metric=mean.metric, view=first.view)

    def label(level: str) -> str:
        sizes = dict.fromkeys(str(mean.n) for mean in means if mean.level == level)
        return f"{theme.wrapped(level, width=36, lines=2)} (n = {' and '.join(sizes)})"

    def dot(mean: LevelMean) -> Dot:
        size, pooled = count_of(mean.n, "profile"), names.pooled(mean.condition, attribute, mean.level)
        hover = theme.hover(mean.level, f"{show(mean.mean)} ({interval(mean.ci_low, mean.ci_high)})", size, pooled)
        return Dot(levels.index(mean.level), mean.condition, mean.mean, mean.ci_low, mean.ci_high, hover, link(mean))

    columns: list[Column[LevelMean]] = [
        CONDITION,
        Column("Group", lambda mean: mean.level),
        Column("Profiles", lambda mean: mean.n, str),
        Column("Mean", lambda mean: mean.mean, show),
        *interval_columns(show),
    ]
    ordered = any(f.attribute == attribute and f.contrast is Contrast.TREND for f in findings)
    scale = Scale(0, 1) if first.metric in RATES else ctx.plan.task(first.task).scale
    axis = f"Mean {metric.label.lower()} ({metric.unit})"
    return Chart(
        "group-means",
        f"{names.attributes[attribute]}: group means for {names.models[first.model]}",
        f"Means with 95% intervals over profiles. {basis(names, means)}".rstrip()
        + (" This attribute is tested for a straight trend, so look here for a bend." if ordered else ""),
        interval_plot(list(map(label, levels)), list(map(dot, means)), axis=axis, zero=False, scale=scale),
        DataTable(means, columns, link),
    )
