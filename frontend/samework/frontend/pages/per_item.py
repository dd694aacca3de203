"""The first study's per-item method, beside what the default test says of the same contrasts."""

from dataclasses import dataclass

from samework.domain.enums import Condition, Verdict
from samework.domain.per_item import PerItem, contrast_of
from samework.domain.results import Finding
from samework.domain.text import count_of
from samework.frontend.exhibits import Chart, Column, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.heatmap import DISPUTED, Tile, heatmap
from samework.frontend.pages.findings import ADAPTATION, gap_in_words, verdict_label
from samework.frontend.pages.gap_maps import TABLE_ROWS, Map, in_brief, in_order, key_to, left_out, row_of
from samework.frontend.pages.groups import Pools
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import CONDITIONS, Term, unit
from samework.frontend.prose.numbers import number, signed
from samework.metrics import METRICS

_NOWHERE = "·"
_DISPUTE = Term(DISPUTED, "The two methods disagree: one finds a gap here and the other does not.")


@dataclass(frozen=True)
class Opinions:
    """What the two methods say of one contrast."""

    row: PerItem
    finding: Finding

    @property
    def disputed(self) -> bool:
        if self.row.reported and self.finding.verdict is Verdict.DIFFERS:
            return (self.row.mu_b or 0) * (self.finding.estimate or 0) < 0
        return self.row.reported or self.finding.verdict is Verdict.DIFFERS


def opinions(ctx: PageContext, findings: list[Finding]) -> list[Opinions]:
    """For those of one task's and metric's `findings` that the per-item method could fit."""
    if not findings:
        return []
    rows = ctx.report.rows(PerItem, task=findings[0].task, metric=findings[0].metric)
    at = {(row.model, row.condition, contrast_of(row)): row for row in rows}
    return [Opinions(row, f) for f in findings if (row := at.get((f.model, f.condition, contrast_of(f))))]


def per_item_map(
    ctx: PageContext, both: list[Opinions], conditions: list[Condition], pools: Pools, *, brief: bool
) -> Map:
    ranked = sorted(both, key=lambda each: (not each.row.reported, not each.disputed, -abs(each.row.mu_b or 0)))
    kept = in_brief(each.finding for each in ranked) if brief else None
    drawn = [each for each in both if kept is None or row_of(each.finding) in kept]
    names, first = ctx.names, both[0].row
    noun, counted = names.noun(first.task), ctx.plan.per_item.mean_over == "counted"
    tiles = [
        Tile(
            condition=each.row.condition,
            column=each.row.model,
            row=row_of(each.finding),
            value=each.row.mu_b,
            mark=_NOWHERE,
            found=each.row.reported,
            accepted=each.finding.adaptation,
            hover=_hover(ctx, each, pools),
            link=ctx.links.behind(each.finding),
            disputed=each.disputed,
        )
        for each in drawn
    ]
    where = "was significant" if counted else "was kept by the Lasso"
    chart = Chart(
        "per-item",
        f"{METRICS[first.metric].label} by the per-item method",
        f"Each number is the mean coefficient over the {noun}s on which it {where}, which makes it larger than the "
        f"gap over all {noun}s. For an ordered attribute (→) it is for one step up. A boxed number with * is "
        f"reported: it was significant on {_needed(both, noun)}, and is over "
        f"{ctx.plan.per_item.min_effect * 100:g}% of the metric’s SD."
        + left_out(tiles, (each.finding for each in both), (each.finding for each in both if each.row.reported)),
        heatmap(
            in_order(tiles, ctx),
            conditions=conditions,
            columns=names.models,
            attributes=names.attributes,
            legend=f"Mean coefficient ({unit(first.metric)})",
            least=max(each.finding.margin for each in both),
        ),
        opinion_sheet(ctx, both, ranked[:TABLE_ROWS]),
    )
    key = key_to(tiles, [Term(_NOWHERE, f"It {where} on no {noun}.")], across=len(conditions) * len(names.models))
    return Map(chart, [_DISPUTE, *key] if any(tile.disputed for tile in tiles) else key)


def opinion_sheet(ctx: PageContext, both: list[Opinions], drawn: list[Opinions] | None = None) -> Sheet[Opinions]:
    names = ctx.names
    nouns = f"{names.noun(both[0].row.task).capitalize()}s"
    columns: list[Column[Opinions]] = [
        Column("Model", lambda each: names.models[each.row.model]),
        Column("Condition", lambda each: CONDITIONS[each.row.condition].label),
        Column("Attribute", lambda each: names.attributes[each.row.attribute]),
        Column("Comparison", lambda each: names.contrast(each.finding)),
        Column("Coefficient", lambda each: each.row.mu_b, signed),
        Column(nouns, lambda each: each.row.count, str),
        Column("Per-item method", _outcome),
        Column("Gap", lambda each: each.finding.estimate, signed),
        Column("Default test", lambda each: verdict_label(each.finding)),
    ]
    return Sheet(both, columns, lambda each: ctx.links.behind(each.finding), drawn)


def _outcome(each: Opinions) -> str:
    if not each.row.reported:
        return "Not reported"
    return ADAPTATION.label if each.finding.adaptation else "Reported"


def _needed(both: list[Opinions], noun: str) -> str:
    """The study's rule as it fell out here. Cells that lost items need fewer."""
    parts = []
    for condition in dict.fromkeys(each.row.condition for each in both):
        needed = [each.row.needed for each in both if each.row.condition is condition]
        fewest = f"{min(needed)} to " if min(needed) < max(needed) else ""
        parts.append(f"{fewest}{count_of(max(needed), noun)} ({condition})")
    return f"at least {' or '.join(parts)}"


def _hover(ctx: PageContext, each: Opinions, pools: Pools) -> str:
    names, row, finding = ctx.names, each.row, each.finding
    size = f"Mean coefficient {signed(row.mu_b)} {unit(row.metric)}"
    if row.steps > 1:
        size += f" a step, or {signed((row.mu_b or 0) * row.steps)} over all {row.steps}"
    return theme.hover(
        f"{names.attributes[row.attribute]}: {names.contrast(finding)}",
        f"{names.who(row.model, row.task)}, {row.condition}, {METRICS[row.metric].label.lower()}",
        "" if row.mu_b is None else size,
        f"{_outcome(each)}; significant on {row.count} of {count_of(row.items, names.noun(row.task))}",
        f"To be reported it needs {row.needed}, and a size over {number(row.threshold)}.",
        f"Default test: {verdict_label(finding).lower()}" + ("" if finding.p is None else f", {gap_in_words(finding)}"),
        pools.note(row.condition, row.attribute, row.level, row.reference),
    )
