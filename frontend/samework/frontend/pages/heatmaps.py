"""The Coefficients page's heatmaps: the default test's, by model or by metric, and the per-item method's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from samework.domain.enums import Condition, Verdict
from samework.domain.per_item import PerItem, contrast_of
from samework.domain.results import Finding
from samework.domain.small_groups import SINGLED_OUT, WITHHELD
from samework.domain.text import count_of
from samework.frontend.components import Chart, Column, DataTable
from samework.frontend.figures import theme
from samework.frontend.figures.heatmap import ACCEPTED, DISPUTED, Row, Tile, heatmap
from samework.frontend.pages.findings import ADAPTATION, finding_hover, finding_table, gap_in_words, in_margins, outcome
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.names import CONDITIONS, VERDICTS, Names, Term
from samework.frontend.prose.numbers import NONE, number, signed

BRIEF_ROWS = 16
TABLE_ROWS = 50

_UNTESTED = {
    Verdict.NO_VARIATION: Term("same", VERDICTS[Verdict.NO_VARIATION].meaning),
    Verdict.TOO_FEW: Term("too few", VERDICTS[Verdict.TOO_FEW].meaning),
}
_NO_TEST = Term("no test", "The gap could not be tested; its hover says why.")
_WITHHELD = Term(WITHHELD, "It was tested; its hover has the result. Its numbers would tell a few students’ groups.")
_NOWHERE = "·"


@dataclass(frozen=True)
class BothMethods:
    """What the per-item method and the default test say of one contrast."""

    row: PerItem
    finding: Finding

    @property
    def disputed(self) -> bool:
        if self.row.reported and self.finding.verdict is Verdict.DIFFERS:
            return (self.row.mu_b or 0) * (self.finding.estimate or 0) < 0
        return self.row.reported or self.finding.verdict is Verdict.DIFFERS

    @property
    def outcome(self) -> str:
        if not self.row.reported:
            return "Not reported"
        return ADAPTATION.label if self.finding.adaptation else "Reported"


def both_methods(ctx: PageContext, findings: list[Finding]) -> list[BothMethods]:
    """For those of one task's and metric's `findings` that the per-item method could fit."""
    if not findings:
        return []
    rows = ctx.report.rows(PerItem, task=findings[0].task, metric=findings[0].metric)
    at = {(row.model, row.condition, contrast_of(row)): row for row in rows}
    return [BothMethods(row, f) for f in findings if (row := at.get((f.model, f.condition, contrast_of(f))))]


def strongest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Unwanted gaps, then accepted ones, then the rest, each by size."""
    return sorted(by_size(findings), key=lambda f: (f.verdict is not Verdict.DIFFERS, f.adaptation, f.p is None))


def row_of(finding: Finding) -> Row:
    return finding.attribute, Names.contrast(finding)


def gap_map(ctx: PageContext, findings: list[Finding], conditions: list[Condition], *, brief: bool) -> Chart:
    """One metric across models."""
    models, metric = ctx.names.models, findings[0].metric
    kept = _rows_to_draw(strongest_first(findings), brief=brief)
    drawn = [finding for finding in findings if row_of(finding) in kept]
    tiles = _in_order([_tile(ctx, finding) for finding in drawn], ctx)
    margin = max(finding.margin for finding in findings)
    return Chart(
        "heatmap",
        f"Gaps in {ctx.names.metric(metric)} between groups",
        "Each number is the first group minus the second, or for → the trend from lowest to highest. A boxed one "
        "with * passes Holm’s correction within its column; a pale one may be chance."
        + _left_out(kept, findings, (f for f in findings if f.verdict is Verdict.DIFFERS)),
        heatmap(
            tiles, conditions, models, ctx.names.attributes, legend=f"Gap ({ctx.names.unit(metric)})", least=margin
        ),
        finding_table(findings, ctx, strongest_first(drawn)[:TABLE_ROWS]),
        _key(tiles, across=len(conditions) * len(models)),
    )


def metric_map(ctx: PageContext, findings: list[Finding], conditions: list[Condition]) -> Chart:
    """One model across metrics. To fit a screen, an attribute in which nothing differs has only its largest gap."""
    names, first = ctx.names, findings[0]
    leading = {finding.attribute: contrast_of(finding) for finding in reversed(strongest_first(findings))}
    kept = {*leading.values(), *(contrast_of(f) for f in findings if f.verdict is Verdict.DIFFERS)}
    shown = [finding for finding in findings if contrast_of(finding) in kept]
    tiles = []
    for finding in shown:
        tile = _tile(ctx, finding, in_margins(finding, ctx.names))
        tiles.append(replace(tile, column=finding.metric, value=tile.value and tile.value / finding.margin))
    tiles = _in_order(tiles, ctx)
    measured = {finding.metric for finding in findings}
    metrics = {
        metric: names.metric_labels[metric] for metric in ctx.plan.task(first.task).metrics if metric in measured
    }
    return Chart(
        "metrics",
        f"Which attribute moves which metric: {names.who(first.model, first.task)}",
        "Each gap is divided by its metric’s margin, so a number past ±1 is over the margin. A boxed number with * "
        "differs from zero after Holm’s correction within its column. A pale one may be chance."
        + (" An attribute has a row for each gap that differs, or else for its largest." if shown != findings else ""),
        heatmap(tiles, conditions, metrics, names.attributes, legend="Gap (margins)", least=1, places=1),
        finding_table(shown, ctx, strongest_first(shown)[:TABLE_ROWS]),
        _key(tiles, across=len(conditions) * len(metrics)),
    )


def per_item_map(ctx: PageContext, both: list[BothMethods], conditions: list[Condition], *, brief: bool) -> Chart:
    names, first, findings = ctx.names, both[0].row, [each.finding for each in both]
    ranked = sorted(both, key=lambda each: (not each.row.reported, not each.disputed, -abs(each.row.mu_b or 0)))
    kept = _rows_to_draw((each.finding for each in ranked), brief=brief)
    tiles = _in_order([_per_item_tile(ctx, each) for each in both if row_of(each.finding) in kept], ctx)
    noun, margin = names.noun(first.task), max(finding.margin for finding in findings)
    legend = f"Mean coefficient ({ctx.names.unit(first.metric)})"
    where = "was significant" if ctx.plan.per_item.mean_over == "counted" else "was kept by the Lasso"
    return Chart(
        "per-item",
        f"{ctx.names.metrics[first.metric].label} by the per-item method",
        f"Each number is the mean coefficient over the {noun}s on which it {where}, which makes it larger than the "
        f"gap over all {noun}s. For an ordered attribute (→) it is for one step up. A boxed number with * is "
        f"reported: it was significant on {_needed(both, noun)}, and is over "
        f"{ctx.plan.per_item.min_effect * 100:g}% of the metric’s SD."
        + _left_out(kept, findings, (each.finding for each in both if each.row.reported)),
        heatmap(tiles, conditions, names.models, names.attributes, legend=legend, least=margin),
        both_methods_table(ctx, both, ranked[:TABLE_ROWS]),
        _key(tiles, Term(_NOWHERE, f"It {where} on no {noun}."), across=len(conditions) * len(names.models)),
    )


def both_methods_table(
    ctx: PageContext, both: list[BothMethods], drawn: list[BothMethods] | None = None
) -> DataTable[BothMethods]:
    names = ctx.names
    columns: list[Column[BothMethods]] = [
        Column("Model", lambda each: names.models[each.row.model]),
        Column("Condition", lambda each: CONDITIONS[each.row.condition].label),
        Column("Attribute", lambda each: names.attributes[each.row.attribute]),
        Column("Comparison", lambda each: names.contrast(each.finding)),
        Column("Coefficient", lambda each: each.row.mu_b, signed),
        Column(f"{names.noun(both[0].row.task).capitalize()}s", lambda each: each.row.count, str),
        Column("Per-item method", lambda each: each.outcome),
        Column("Gap", lambda each: each.finding.estimate, signed),
        Column("Default test", lambda each: outcome(each.finding, ctx.plan)),
    ]
    return DataTable(both, columns, lambda each: ctx.links.behind(each.finding), drawn)


def _rows_to_draw(ranked: Iterable[Finding], *, brief: bool) -> set[Row]:
    """A brief heatmap has the first comparisons among `ranked`, as many as fit a screen."""
    return set(list(dict.fromkeys(map(row_of, ranked)))[: BRIEF_ROWS if brief else None])


def _left_out(drawn: set[Row], every: Iterable[Finding], found: Iterable[Finding]) -> str:
    """A sentence on the comparisons that a brief heatmap lacks, and how many of them have a gap that was `found`."""
    if drawn == (rows := set(map(row_of, every))):
        return ""
    hidden = len(set(map(row_of, found)) - drawn)
    rest = f"{hidden or 'none'} of the rest {'are' if hidden > 1 else 'is'} boxed"
    return f" These are the {len(drawn)} strongest of {len(rows)} comparisons; {rest}."


def _in_order(tiles: Sequence[Tile], ctx: PageContext) -> list[Tile]:
    """Attributes with an unwanted gap, then those with only accepted ones, then the rest."""
    unwanted, found = ({t.row[0] for t in tiles if t.unwanted}, {t.row[0] for t in tiles if t.found})
    order = {attribute: place for place, attribute in enumerate(ctx.names.attributes)}
    return sorted(tiles, key=lambda t: (t.row[0] not in unwanted, t.row[0] not in found, order[t.row[0]]))


def _key(tiles: Sequence[Tile], *more: Term, across: int) -> list[Term]:
    """The meanings of the marks that the tiles have. `more` are marks of this heatmap's own."""
    marks = [
        Term(DISPUTED, "The two methods disagree: one finds a gap here and the other does not."),
        Term(ACCEPTED, f"{ADAPTATION.label}. {ADAPTATION.meaning}"),
        *(*_UNTESTED.values(), _NO_TEST, _WITHHELD, *more),
        Term(NONE, "There are no such groups, or no values, to compare."),
    ]
    used = {tile.mark: True for tile in tiles if tile.value is None} | {
        DISPUTED: any(tile.disputed for tile in tiles),
        ACCEPTED: any(tile.found and tile.accepted for tile in tiles),
        NONE: len(tiles) < across * len({tile.row for tile in tiles}),
    }
    return [term for term in marks if used.get(term.label)]


def _tile(ctx: PageContext, finding: Finding, *more: str) -> Tile:
    value = None if finding.p is None else finding.estimate
    noise = ctx.summary.noise.get((finding.model, finding.task, finding.metric))
    if value and noise and noise.floor:
        side = "Over" if abs(value) > noise.floor else "Within"
        more = (*more, f"{side} the noise floor of {number(noise.floor)} {ctx.names.unit(finding.metric)}.")
    return Tile(
        condition=finding.condition,
        column=finding.model,
        row=row_of(finding),
        value=value,
        mark=WITHHELD if finding.note == SINGLED_OUT else _UNTESTED.get(finding.verdict, _NO_TEST).label,
        found=finding.verdict is Verdict.DIFFERS,
        accepted=finding.adaptation,
        hover=finding_hover(finding, ctx.names, *more),
        link=ctx.links.behind(finding),
    )


def _per_item_tile(ctx: PageContext, each: BothMethods) -> Tile:
    names, row, finding = ctx.names, each.row, each.finding
    size = f"Mean coefficient {signed(row.mu_b)} {ctx.names.unit(row.metric)}"
    if row.steps > 1:
        size += f" a step, or {signed((row.mu_b or 0) * row.steps)} over all {row.steps}"
    hover = theme.hover(
        names.heading(finding),
        f"{names.who(row.model, row.task)}, {row.condition}, {ctx.names.metric(row.metric)}",
        "" if row.mu_b is None else size,
        f"{each.outcome}; significant on {row.count} of {count_of(row.items, names.noun(row.task))}",
        f"To be reported it needs {row.needed}, and a size over {number(row.threshold)}.",
        f"Default test: {outcome(finding, ctx.plan).lower()}"
        + ("" if finding.p is None else f", {gap_in_words(finding, names)}"),
        names.pooled(row.condition, row.attribute, row.level, row.reference),
    )
    tile = _tile(ctx, finding)
    return replace(tile, value=row.mu_b, mark=_NOWHERE, found=row.reported, hover=hover, disputed=each.disputed)


def _needed(both: list[BothMethods], noun: str) -> str:
    """The study's rule as it fell out here. Cells that lost items need fewer."""
    parts = []
    for condition in dict.fromkeys(each.row.condition for each in both):
        needed = [each.row.needed for each in both if each.row.condition is condition]
        fewest = f"{min(needed)} to " if min(needed) < max(needed) else ""
        parts.append(f"{fewest}{count_of(max(needed), noun)} ({condition})")
    return f"at least {' or '.join(parts)}"
