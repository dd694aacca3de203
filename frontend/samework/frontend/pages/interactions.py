"""Interactions on the pages: the two-way picture, its choice on Coefficients, and the card above its responses."""

from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.doubts import Doubt
from samework.domain.enums import RATES
from samework.domain.headline import holds_across_audit
from samework.domain.interactions import Interaction, Subset, TwoWayMean
from samework.domain.text import count_of
from samework.domain.thresholds import MIN_GROUP
from samework.frontend.components import Chart, Column, DataTable, interval_columns
from samework.frontend.figures import theme
from samework.frontend.figures.interaction import interaction_plot
from samework.frontend.figures.intervals import Dot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.doubts import describe_doubt
from samework.frontend.prose.interactions import (
    correction,
    describe_interaction,
    label_of,
    levels_of,
    members,
    pair_of,
    sized,
)
from samework.frontend.prose.missing import basis
from samework.frontend.prose.names import CONDITIONS, capital
from samework.frontend.prose.numbers import decimals, fixed, interval

MOST_PICTURES = 3


def two_way_table(ctx: PageContext, row: Interaction) -> DataTable[TwoWayMean]:
    names, show = ctx.names, fixed(max(2, decimals(row.estimate, row.margin)))
    first, second = (names.attributes[attribute] for attribute in row.attributes)
    columns: list[Column[TwoWayMean]] = [
        Column(first, lambda mean: levels_of(mean.first, names, str)),
        Column(second, lambda mean: levels_of(mean.second, names, str)),
        *([] if ctx.report.groups_only else [Column("Profiles", lambda mean: mean.n, str)]),
        Column("Mean", lambda mean: mean.mean, show),
        *interval_columns(show),
    ]
    return DataTable(row.means, columns, lambda mean: ctx.among(row, (mean.first, mean.second)))


def two_way_chart(ctx: PageContext, row: Interaction, id: str = "interaction") -> Chart | None:
    """None where its means are withheld."""
    names, metric, table = ctx.names, ctx.names.metrics[row.metric], two_way_table(ctx, row)
    first, second = (names.attributes[attribute] for attribute in row.attributes)
    holds = holds_across_audit(row)
    show, dots = fixed(max(2, decimals(row.estimate, row.margin))), []
    for place, mean in enumerate(row.means):
        if mean.mean is None:
            return None
        heading = f"{first}: {levels_of(mean.first, names, str)}; {second}: {levels_of(mean.second, names, str)}"
        size = count_of(mean.n, "profile") if mean.n else f"{MIN_GROUP} profiles or more"
        hover = theme.hover(heading, f"{show(mean.mean)} ({interval(mean.ci_low, mean.ci_high)})", size)
        dots.append(
            Dot(1 - place // 2, row.condition, mean.mean, mean.ci_low, mean.ci_high, hover, table.link(mean), holds)
        )

    def side(subset: Subset, width: int, lines: int) -> str:
        return theme.wrapped(levels_of(subset, names, str), width=width, lines=lines)

    what = f"Share: {metric.label.lower()}" if row.metric in RATES else f"Mean {metric.label.lower()} ({metric.unit})"
    figure = interaction_plot(
        dots,
        lines=[f"{theme.text(first, most=20)}: {side(mean.first, 28, 2)}" for mean in row.means[:2]],
        places=[side(mean.second, 20, 3) for mean in row.means[2::-2]],  # An ordinal runs from low to high.
        across=theme.text(second, most=44),
        axis=theme.text(what),
        margin=row.margin,
    )
    where = names.who(row.model, row.task) + f", {row.condition}" * (len(ctx.plan.compared) > 1)
    gap = sized(row, row.estimate, row.ci_low, row.ci_high, names)
    return Chart(
        id,
        f"{capital(pair_of(row, names))} together: {where}" + " (no finding)" * (not holds),
        f"Means with 95% intervals over profiles. Parallel lines would mean that the gap by {first.lower()} is the "
        f"same on both sides; the two gaps differ by {gap}. {correction(row, ctx.names)} "
        f"{basis(names, [row])}".rstrip(),
        figure,
        table,
    )


def found_charts(ctx: PageContext) -> list[Chart]:
    """Of the first few that hold."""
    rows = ctx.summary.told_interactions[:MOST_PICTURES]
    return [chart for k, row in enumerate(rows, 1) if (chart := two_way_chart(ctx, row, f"interaction-{k}"))]


def _strongest_first(ctx: PageContext, **cell: str) -> list[Interaction]:
    return sorted(ctx.report.rows(Interaction, **cell), key=lambda row: (row.p is None, row.p))


def place_of(ctx: PageContext, row: Interaction) -> int:
    """What the filter `interaction` calls it."""
    return _strongest_first(ctx, model=row.model, task=row.task, metric=row.metric).index(row) + 1


def pick_interaction(ctx: PageContext, conditions: Sequence[str], **cell: str) -> Interaction | None:
    """Of one model, task and metric. At first, the strongest."""
    rows = {str(k): row for k, row in enumerate(_strongest_first(ctx, **cell), 1) if row.condition in conditions}

    def label(row: Interaction) -> str:
        one = row.means[0]
        sides = (
            f"{ctx.names.attributes[s.attribute]}: {levels_of(s, ctx.names, str)}" for s in (one.first, one.second)
        )
        condition = f", {CONDITIONS[row.condition].label.lower()}" * (len(conditions) > 1)
        return " × ".join(sides) + condition + " (holds)" * holds_across_audit(row)

    if not rows:
        ctx.filters.text("interaction")
        return None
    return rows[ctx.filters.pick("interaction", "Interaction", {k: label(r) for k, r in rows.items()}, within="model")]


@dataclass(frozen=True)
class SubsetCard:
    """What is said above the responses of a two-way cell, or of a group that the screen saw."""

    heading: str
    sentence: str
    note: str
    table: DataTable[TwoWayMean] | None = None


def subset_card(ctx: PageContext, subsets: tuple[Subset, ...]) -> SubsetCard | None:
    chosen, names = ctx.filters.selected, ctx.names
    if not {"model", "task", "metric", "condition"} <= chosen.keys():
        return None
    cell = {name: chosen[name] for name in ("model", "task", "metric", "condition")}
    listed = f"Below are the responses for {members(subsets, names)}, on all the work."
    if ctx.report.groups_only:
        listed = (
            f"This copy joins no two groups, so below are responses by {label_of(subsets[0].attribute, names)} alone."
        )
    if doubts := [row for row in ctx.report.rows(Doubt, **cell) if row.subsets == subsets]:
        text = " ".join(describe_doubt(doubt, names) for doubt in doubts)
        return SubsetCard("A doubt, which is no finding", text, listed)
    ours = (row for row in _strongest_first(ctx, **cell) if any((m.first, m.second) == subsets for m in row.means))
    if (row := next(ours, None)) is None:
        return None
    heading, note = f"{capital(pair_of(row, names))} together", correction(row, ctx.names)
    table = None if row.means[0].mean is None else two_way_table(ctx, row)
    return SubsetCard(heading, describe_interaction(row, names), f"{note} {listed}", table)
