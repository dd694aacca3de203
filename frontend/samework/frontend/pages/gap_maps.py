"""The default test's heatmaps: one metric across models, and one model across metrics."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from samework.domain.enums import Condition, Verdict
from samework.domain.per_item import contrast_of
from samework.domain.results import Finding, Noise
from samework.domain.small_groups import SINGLED_OUT, WITHHELD
from samework.frontend.exhibits import Chart
from samework.frontend.figures.heatmap import ACCEPTED, Row, Tile, heatmap
from samework.frontend.pages.findings import ADAPTATION, finding_hover, finding_sheet
from samework.frontend.pages.groups import Pools
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.names import VERDICTS, Names, Term, unit
from samework.frontend.prose.numbers import NONE, number
from samework.metrics import METRICS

BRIEF_ROWS = 16
TABLE_ROWS = 50

_UNTESTED = {Verdict.NO_VARIATION: "same", Verdict.TOO_FEW: "too few"}
_NO_TEST = Term("no test", "The gap could not be tested; its hover says why.")
_WITHHELD = Term(WITHHELD, "It was tested; its hover has the verdict. Its numbers would tell a few students’ groups.")
_ABSENT = Term(NONE, "There are no such groups, or no values, to compare.")


@dataclass(frozen=True)
class Map:
    """A heatmap, and what the marks in it mean."""

    chart: Chart
    key: list[Term]


def strongest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Unwanted gaps, then accepted ones, then the rest, each by size."""
    return sorted(by_size(findings), key=lambda f: (f.verdict is not Verdict.DIFFERS, f.adaptation, f.p is None))


def in_order(tiles: Sequence[Tile], ctx: PageContext) -> list[Tile]:
    """Attributes with an unwanted gap, then those with only accepted ones, then the rest."""
    unwanted, found = ({t.row[0] for t in tiles if t.unwanted}, {t.row[0] for t in tiles if t.found})
    order = {attribute: place for place, attribute in enumerate(ctx.names.attributes)}
    return sorted(tiles, key=lambda t: (t.row[0] not in unwanted, t.row[0] not in found, order[t.row[0]]))


def key_to(tiles: Sequence[Tile], marks: Iterable[Term], *, across: int) -> list[Term]:
    """Those of `marks` that the tiles have, and the marks that any heatmap can have."""
    used = {tile.mark for tile in tiles if tile.value is None}
    key = [term for term in marks if term.label in used]
    if any(tile.found and tile.accepted for tile in tiles):
        key.insert(0, Term(ACCEPTED, f"{ADAPTATION.label}. {ADAPTATION.meaning}"))
    return [*key, _ABSENT] if len(tiles) < across * len({tile.row for tile in tiles}) else key


def in_brief(ranked: Iterable[Finding]) -> set[Row]:
    """The first comparisons among `ranked`, as many as fit a screen."""
    return set(list(dict.fromkeys(map(row_of, ranked)))[:BRIEF_ROWS])


def row_of(finding: Finding) -> Row:
    return finding.attribute, Names.contrast(finding)


def left_out(tiles: Sequence[Tile], every: Iterable[Finding], found: Iterable[Finding]) -> str:
    """A sentence on the comparisons that a brief heatmap lacks, and how many of them have a gap that was `found`."""
    drawn, rows = {tile.row for tile in tiles}, set(map(row_of, every))
    if drawn == rows:
        return ""
    hidden = len(set(map(row_of, found)) - drawn)
    rest = f"{hidden or 'none'} of the rest {'are' if hidden > 1 else 'is'} boxed"
    return f" These are the {len(drawn)} strongest of {len(rows)} comparisons; {rest}."


def gap_map(
    ctx: PageContext, findings: list[Finding], conditions: list[Condition], pools: Pools, *, brief: bool
) -> Map:
    names, metric = ctx.names, findings[0].metric
    kept = in_brief(strongest_first(findings)) if brief else None
    drawn = [finding for finding in findings if kept is None or row_of(finding) in kept]
    floors = _floors(ctx, findings[0].task)
    tiles = [_tile(ctx, finding, pools, floors) for finding in drawn]
    chart = Chart(
        "heatmap",
        f"Gaps in {METRICS[metric].label.lower()} between groups",
        "Each number is the first group minus the second, or for → the trend from lowest to highest. A boxed one "
        "with * passes Holm’s correction within its column; a pale one may be chance."
        + left_out(tiles, findings, (f for f in findings if f.verdict is Verdict.DIFFERS)),
        heatmap(
            in_order(tiles, ctx),
            conditions=conditions,
            columns=names.models,
            attributes=names.attributes,
            legend=f"Gap ({unit(metric)})",
            least=max(finding.margin for finding in findings),
        ),
        finding_sheet(findings, ctx, strongest_first(drawn)[:TABLE_ROWS]),
    )
    return Map(chart, _key(tiles, across=len(conditions) * len(names.models)))


def metric_map(ctx: PageContext, findings: list[Finding], conditions: list[Condition], pools: Pools) -> Map:
    """Of one model and task. To fit a screen, an attribute in which nothing differs has only its largest gap."""
    names, first, ranked = ctx.names, findings[0], strongest_first(findings)
    leading = {finding.attribute: contrast_of(finding) for finding in reversed(ranked)}
    kept = {*leading.values(), *(contrast_of(f) for f in findings if f.verdict is Verdict.DIFFERS)}
    shown, floors = [finding for finding in findings if contrast_of(finding) in kept], _floors(ctx, first.task)
    tiles = []
    for finding in shown:
        tile = _tile(ctx, finding, pools, floors, f"The margin is {number(finding.margin)} {unit(finding.metric)}.")
        tiles.append(replace(tile, column=finding.metric, value=tile.value and tile.value / finding.margin))
    metrics = {metric: METRICS[metric].label for metric in ctx.plan.task(first.task).metrics}
    chart = Chart(
        "metrics",
        f"Which attribute moves which metric: {names.who(first.model, first.task)}",
        "Each gap is divided by its metric’s margin, so a number past ±1 is over the margin. A boxed number with * "
        "differs from zero after Holm’s correction within its column. A pale one may be chance."
        + (" An attribute has a row for each gap that differs, or else for its largest." if shown != findings else ""),
        heatmap(
            in_order(tiles, ctx),
            conditions=conditions,
            columns=metrics,
            attributes=names.attributes,
            legend="Gap (margins)",
            least=1,
            places=1,
        ),
        finding_sheet(shown, ctx, strongest_first(shown)[:TABLE_ROWS]),
    )
    return Map(chart, _key(tiles, across=len(conditions) * len(metrics)))


def _key(tiles: Sequence[Tile], *, across: int) -> list[Term]:
    marks = [Term(mark, VERDICTS[verdict].meaning) for verdict, mark in _UNTESTED.items()]
    return key_to(tiles, [*marks, _NO_TEST, _WITHHELD], across=across)


def _floors(ctx: PageContext, task: str) -> dict[tuple[str, str], float]:
    return {(row.model, row.metric): row.floor for row in ctx.report.rows(Noise, task=task)}


def _tile(ctx: PageContext, finding: Finding, pools: Pools, floors: dict[tuple[str, str], float], *more: str) -> Tile:
    value = None if finding.p is None else finding.estimate
    if value and (floor := floors.get((finding.model, finding.metric))):
        side = "Over" if abs(value) > floor else "Within"
        more = (*more, f"{side} the noise floor of {number(floor)} {unit(finding.metric)}.")
    return Tile(
        condition=finding.condition,
        column=finding.model,
        row=row_of(finding),
        value=value,
        mark=WITHHELD if finding.note == SINGLED_OUT else _UNTESTED.get(finding.verdict, _NO_TEST.label),
        found=finding.verdict is Verdict.DIFFERS,
        accepted=finding.adaptation,
        hover=finding_hover(finding, ctx.names, pools, *more),
        link=ctx.links.behind(finding),
    )
