"""Which attribute moves which metric?"""

from samework.domain.results import Finding, LevelMean
from samework.domain.words import Condition, Verdict, View
from samework.frontend.exhibits import Chart, Column, Page, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.heatmap import coefficient_heatmap
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.names import CONDITIONS, METRICS, VIEWS, unit
from samework.frontend.numbers import decimals, interval, number
from samework.frontend.pages.findings import finding_hover, finding_sheet
from samework.frontend.pages.visit import Visit
from samework.frontend.sentences import by_size


def coefficients(visit: Visit) -> Page:
    task, names = visit.pick_task(), visit.names
    metric = visit.pick_metric(task)
    views: dict[str, str] = {v: term.label + (" (headline)" if v is task.view else "") for v, term in VIEWS.items()}
    view = View(visit.filters.pick("view", "View", views, default=task.view))
    findings = visit.report.rows(Finding, task=task.name, metric=metric, view=view)

    sized = {(f.attribute, names.contrast(f)) for f in findings if f.verdict is not Verdict.TOO_FEW}
    shown = [finding for finding in findings if (finding.attribute, names.contrast(finding)) in sized]
    if not shown or (
        len(shown) < len(findings)
        and visit.filters.pick("rows", "Rows", {"tested": "With enough profiles", "all": "All"}) == "all"
    ):
        shown = findings
    charts = [_heatmap(visit, shown), *_level_means(visit, findings)] if findings else []
    context = {
        "metric": metric,
        "view": view,
        "is_headline": view is task.view,
        "flat": bool(shown)
        and all(f.verdict in (Verdict.NO_VARIATION, Verdict.TOO_FEW) for f in shown)
        and bool(sized),
        "notes": list(dict.fromkeys(finding.note for finding in shown if finding.note)),
    }
    return Page("coefficients.html", context, charts)


def _heatmap(visit: Visit, findings: list[Finding]) -> Chart:
    metric = findings[0].metric
    return Chart(
        "heatmap",
        f"Gaps in {METRICS[metric].label.lower()} between groups",
        "Each number is the first group minus the second; for an ordered attribute (→), the trend from lowest to "
        "highest. A boxed number with * differs from zero after Holm’s correction within its column.",
        coefficient_heatmap(
            findings,
            conditions=[Condition(condition) for condition in visit.compared_conditions],
            names=visit.names,
            unit=unit(metric),
            hover=lambda finding: finding_hover(finding, visit.names),
            link=visit.links.behind,
        ),
        finding_sheet(findings, visit),
    )


def _level_means(visit: Visit, findings: list[Finding]) -> list[Chart]:
    """For one model and attribute: at first, those with the largest gap."""
    names = visit.names
    ranked = sorted(by_size(findings), key=lambda f: (f.verdict is not Verdict.DIFFERS, f.p is None))
    models = {model: name for model, name in names.models.items() if any(f.model == model for f in findings)}
    model = visit.filters.pick("model", "Group means for", models, default=ranked[0].model)
    first = next(finding for finding in ranked if finding.model == model)
    means = visit.report.rows(LevelMean, task=first.task, metric=first.metric, model=model)
    present = {mean.attribute for mean in means}
    options = {name: label for name, label in names.attributes.items() if name in present}
    attribute = visit.filters.pick("attribute", "Group means by", options, default=first.attribute)
    if not (means := [mean for mean in means if mean.attribute == attribute]):
        return []

    def link(mean: LevelMean) -> str:
        return visit.links.responses(mean, attribute=attribute, level=mean.level)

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
                mean.level, f"{number(mean.mean, places)} ({interval(mean.ci_low, mean.ci_high)})", f"{mean.n} profiles"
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
    axis = f"Mean {METRICS[first.metric].label.lower()} ({unit(first.metric)})"
    return [
        Chart(
            "group-means",
            f"{names.attributes[attribute]}: group means for {names.models[model]}",
            "Raw means with 95% intervals over profiles. An ordered attribute is tested for a straight trend only, "
            "so look here for a bend.",
            interval_plot([theme.text(level, most=40) for level in levels], dots, axis=axis, zero=False),
            Sheet(means, columns, link),
        )
    ]
