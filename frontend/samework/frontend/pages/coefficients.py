"""Which attribute moves which metric?"""

from samework.domain.material import Scale
from samework.domain.results import Contrast, Finding, LevelMean
from samework.domain.text import count_of
from samework.domain.words import RATES, Condition, Verdict, View
from samework.frontend.exhibits import Chart, Column, Page, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.heatmap import NO_TEST, coefficient_heatmap, mark
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.gaps import by_size
from samework.frontend.names import CONDITIONS, METRICS, VERDICTS, VIEWS, Term, unit
from samework.frontend.numbers import NONE, decimals, interval, number
from samework.frontend.pages.findings import finding_hover, finding_sheet
from samework.frontend.pages.groups import Pools
from samework.frontend.pages.visit import Visit


def coefficients(visit: Visit) -> Page:
    task, names = visit.pick_task(), visit.names
    metric = visit.pick_metric(task)
    views: dict[str, str] = {v: term.label + (" (headline)" if v is task.view else "") for v, term in VIEWS.items()}
    view = View(visit.filters.pick("view", "View", views, default=task.view))
    condition = visit.filters.narrow("condition", "Condition", visit.compared_conditions)
    conditions = [Condition(each) for each in visit.compared_conditions if condition in (None, each)]
    findings = [
        f for f in visit.report.rows(Finding, task=task.name, metric=metric, view=view) if f.condition in conditions
    ]

    sized = {(f.attribute, names.contrast(f)) for f in findings if f.verdict is not Verdict.TOO_FEW}
    shown = [finding for finding in findings if (finding.attribute, names.contrast(finding)) in sized]
    if not 0 < len(shown) < len(findings):
        visit.filters.carry("rows")
        shown = findings
    elif visit.filters.pick("rows", "Rows", {"tested": "With enough profiles", "all": "All"}) == "all":
        shown = findings
    pools = Pools(visit.report)
    charts = [_heatmap(visit, shown, conditions, pools), *_level_means(visit, findings, pools)] if findings else []
    columns = len(conditions) * len(names.models)
    context = {
        "metric": metric,
        "view": view,
        "is_headline": view is task.view,
        "flat": bool(shown)
        and all(f.verdict in (Verdict.NO_VARIATION, Verdict.TOO_FEW) for f in shown)
        and bool(sized),
        "key": _key(shown, cells=len({(f.attribute, names.contrast(f)) for f in shown}) * columns),
        "notes": list(dict.fromkeys(finding.note for finding in shown if finding.note)),
    }
    return Page("coefficients.html", context, charts)


def _key(findings: list[Finding], *, cells: int) -> list[Term]:
    """The marks that this heatmap has in place of numbers."""
    marks = {mark(finding): VERDICTS[finding.verdict].meaning for finding in findings if finding.p is None}
    if NO_TEST in marks:
        marks[NO_TEST] = "The gap could not be tested; the note below says why."
    if len(findings) < cells:
        marks[NONE] = "The groups of this condition don’t give this comparison."
    return [Term(label, meaning) for label, meaning in marks.items()]


def _heatmap(visit: Visit, findings: list[Finding], conditions: list[Condition], pools: Pools) -> Chart:
    metric, order = findings[0].metric, list(visit.names.attributes)
    moved = {finding.attribute for finding in findings if finding.verdict is Verdict.DIFFERS}
    return Chart(
        "heatmap",
        f"Gaps in {METRICS[metric].label.lower()} between groups",
        "Each number is the first group minus the second; for an ordered attribute (→), the trend from lowest to "
        "highest. A boxed number with * differs from zero after Holm’s correction within its column, and its "
        "attribute comes first. A pale one may be chance.",
        coefficient_heatmap(
            sorted(findings, key=lambda f: (f.attribute not in moved, order.index(f.attribute))),
            conditions=conditions,
            names=visit.names,
            unit=unit(metric),
            hover=lambda finding: finding_hover(finding, visit.names, pools),
            link=visit.links.behind,
        ),
        finding_sheet(findings, visit),
    )


def _level_means(visit: Visit, findings: list[Finding], pools: Pools) -> list[Chart]:
    """For one model and attribute: at first, those with the largest gap."""
    names = visit.names
    ranked = sorted(by_size(findings), key=lambda f: (f.verdict is not Verdict.DIFFERS, f.p is None))
    models = {model: name for model, name in names.models.items() if any(f.model == model for f in findings)}
    model = visit.filters.pick("model", "Group means for", models, default=ranked[0].model)
    first = next(finding for finding in ranked if finding.model == model)
    means = visit.report.rows(LevelMean, task=first.task, metric=first.metric, model=model)
    means = [mean for mean in means if any(mean.condition is f.condition for f in findings)]
    present = {mean.attribute for mean in means}
    options = {name: label for name, label in names.attributes.items() if name in present}
    attribute = visit.filters.pick("attribute", "Group means by", options, default=first.attribute)
    if not (means := [mean for mean in means if mean.attribute == attribute]):
        return []

    def link(mean: LevelMean) -> str:
        return visit.links.responses(mean, attribute=attribute, level=mean.level, metric=mean.metric, view=first.view)

    def label(level: str) -> str:
        sizes = dict.fromkeys(str(mean.n) for mean in means if mean.level == level)
        return f"{theme.wrapped(level, width=36, lines=2)} (n = {' and '.join(sizes)})"

    known = next(each.levels for each in visit.report.panel.attributes if each.name == attribute)
    levels = list(dict.fromkeys(mean.level for mean in means))
    if set(levels) <= set(known):
        levels.sort(key=known.index)
    places = max(2, decimals(max(mean.mean for mean in means) - min(mean.mean for mean in means)))
    dots = [
        Dot(
            levels.index(mean.level),
            mean.condition,
            mean.mean,
            mean.ci_low,
            mean.ci_high,
            theme.hover(
                mean.level,
                f"{number(mean.mean, places)} ({interval(mean.ci_low, mean.ci_high)})",
                count_of(mean.n, "profile"),
                pools.note(mean.condition, attribute, mean.level),
            ),
            link(mean),
        )
        for mean in means
    ]
    columns: list[Column[LevelMean]] = [
        Column("Condition", lambda mean: CONDITIONS[mean.condition].label),
        Column("Group", lambda mean: mean.level),
        Column("Profiles", lambda mean: mean.n, str),
        Column("Mean", lambda mean: mean.mean, lambda value: number(value, places)),
        Column("Low", lambda mean: mean.ci_low, lambda value: number(value, places)),
        Column("High", lambda mean: mean.ci_high, lambda value: number(value, places)),
    ]
    ordered = any(f.attribute == attribute and f.contrast is Contrast.TREND for f in findings)
    scale = Scale(0, 1) if first.metric in RATES else visit.plan.task(first.task).scale
    axis = f"Mean {METRICS[first.metric].label.lower()} ({unit(first.metric)})"
    return [
        Chart(
            "group-means",
            f"{names.attributes[attribute]}: group means for {names.models[model]}",
            "Raw means with 95% intervals over profiles."
            + (" This attribute is tested for a straight trend, so look here for a bend." if ordered else ""),
            interval_plot([label(level) for level in levels], dots, axis=axis, zero=False, scale=scale),
            Sheet(means, columns, link),
        )
    ]
