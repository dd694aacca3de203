"""The means behind a gap."""

from samework.domain.enums import RATES
from samework.domain.material import Scale
from samework.domain.results import Contrast, Finding, LevelMean
from samework.domain.text import count_of
from samework.frontend.exhibits import Chart, Column, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.pages.gap_maps import strongest_first
from samework.frontend.pages.groups import Pools
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import CONDITIONS, unit
from samework.frontend.prose.numbers import decimals, interval, number
from samework.metrics import METRICS, TEXT_METRICS


def group_means(ctx: PageContext, findings: list[Finding], pools: Pools) -> list[Chart]:
    """Of one model's `findings`, for one attribute: at first, that with the largest gap."""
    names = ctx.names
    first = strongest_first(findings)[0]
    model = first.model
    means = ctx.report.rows(LevelMean, task=first.task, metric=first.metric, model=model)
    means = [mean for mean in means if any(mean.condition is f.condition for f in findings)]
    present = {mean.attribute for mean in means}
    options = {name: label for name, label in names.attributes.items() if name in present}
    attribute = ctx.filters.pick("attribute", "Group means by", options, default=first.attribute)
    if not (means := [mean for mean in means if mean.attribute == attribute]):
        return []

    def link(mean: LevelMean) -> str:
        return ctx.links.responses(mean, attribute=attribute, level=mean.level, metric=mean.metric, view=first.view)

    def label(level: str) -> str:
        sizes = dict.fromkeys(str(mean.n) for mean in means if mean.level == level)
        return f"{theme.wrapped(level, width=36, lines=2)} (n = {' and '.join(sizes)})"

    known = next(each.levels for each in ctx.report.roster.attributes if each.name == attribute)
    levels = list(dict.fromkeys(mean.level for mean in means))
    if set(levels) <= set(known):
        levels.sort(key=known.index)
    spread = max(mean.mean for mean in means) - min(mean.mean for mean in means)
    places = max(1 if first.metric in TEXT_METRICS and METRICS[first.metric].decimals is None else 2, decimals(spread))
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
    scale = Scale(0, 1) if first.metric in RATES else ctx.plan.task(first.task).scale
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
