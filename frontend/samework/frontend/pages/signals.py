"""The page of explicit against implicit signals: whether a model answers a hint as it answers a statement."""

from dataclasses import dataclass

from samework.domain.enums import Verdict
from samework.domain.per_item import Method, SignalMatch, in_both, is_point
from samework.domain.results import Finding
from samework.domain.text import count_of
from samework.frontend.exhibits import Chart, Column, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.scatter import Point, signal_scatter
from samework.frontend.pages.findings import ADAPTATION
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.per_item import opinions
from samework.frontend.prose.names import unit
from samework.frontend.prose.numbers import number, signed
from samework.metrics import METRICS


@dataclass(frozen=True)
class _Side:
    """One condition's coefficient, by either method."""

    finding: Finding
    value: float
    found: bool


_Pair = tuple[_Side, _Side]


def signal_chart(ctx: PageContext, findings: list[Finding], method: Method) -> list[Chart]:
    """`findings` are of one model, task and metric, in the headline view. The line is the stored one."""
    names, first = ctx.names, findings[0]
    stored = ctx.report.rows(SignalMatch, model=first.model, task=first.task, metric=first.metric)
    match, pairs = next((row for row in stored if row.method is method), None), _pairs(ctx, findings, method)
    if match is None or not any(side.value for pair in pairs for side in pair):
        return []
    what, found = ("gap", "differs") if method is Method.DEFAULT_TEST else ("coefficient", "is reported")

    def link(pair: _Pair) -> str:
        return ctx.links.behind(max(pair, key=lambda side: (side.found, abs(side.value))).finding)

    def where(pair: _Pair) -> str:
        return " and ".join(side.finding.condition for side in pair if side.found).capitalize() or "Neither"

    def point(pair: _Pair) -> Point:
        finding = pair[0].finding
        hover = theme.hover(
            f"{names.attributes[finding.attribute]}: {names.contrast(finding)}",
            *(
                f"{side.finding.condition.capitalize()} {what} {signed(side.value)} {unit(first.metric)}"
                + (f", which {found}" if side.found else "")
                for side in pair
            ),
            ADAPTATION.meaning if finding.adaptation else "",
        )
        count = sum(side.found for side in pair)
        return Point(pair[0].value, pair[1].value, count, finding.adaptation, hover, link(pair))

    columns: list[Column[_Pair]] = [
        Column("Attribute", lambda pair: names.attributes[pair[0].finding.attribute]),
        Column("Comparison", lambda pair: names.contrast(pair[0].finding)),
        Column("Explicit", lambda pair: pair[0].value, signed),
        Column("Implicit", lambda pair: pair[1].value, signed),
        Column("Found in", where),
    ]
    line = None if match.slope is None else (match.slope, match.intercept or 0.0)
    return [
        Chart(
            "signals",
            f"{METRICS[first.metric].label}, implicit against explicit, for {names.models[first.model]}",
            f"{_in_words(match)} Each dot is a comparison of groups, and its sign flips if it lies in a shaded "
            "quarter. Dots near zero flip by chance, and chance also flattens the line.",
            signal_scatter(
                list(map(point, pairs)), line=line, what=f"{what} ({unit(first.metric)})", least=first.margin
            ),
            Sheet(pairs, columns, link),
        )
    ]


def _pairs(ctx: PageContext, findings: list[Finding], method: Method) -> list[_Pair]:
    if method is Method.DEFAULT_TEST:
        sides = [_Side(f, f.estimate, f.verdict is Verdict.DIFFERS) for f in findings if f.estimate is not None]
    else:
        both = [each for each in opinions(ctx, findings) if is_point(each.row, ctx.plan.per_item)]
        sides = [_Side(each.finding, each.row.mu_b or 0.0, each.row.reported) for each in both]
    side_of = {side.finding: side for side in sides}
    return [(side_of[explicit], side_of[implicit]) for explicit, implicit in in_both(side_of)]


def _in_words(match: SignalMatch) -> str:
    points = count_of(match.points, "comparison")
    if match.slope is None:
        fit = f"No line can be fitted to {points}" + (" whose explicit values are equal." if match.points > 2 else ".")
    else:
        correlation = "" if match.correlation is None else f" and the correlation {number(match.correlation, 2)}"
        fit = f"Over {points}, the slope is {number(match.slope, 2)}{correlation}."
    if not match.sign_flips:
        return f"{fit} No sign flips."
    return f"{fit} Sign flips: {match.sign_flips}, of which {match.clear_flips or 'none'} found in both conditions."
