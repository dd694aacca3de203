"""Scatter plots: implicit gaps against explicit ones, and a model's scores against the human ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any

from samework.domain.enums import Condition
from samework.domain.material import Scale
from samework.domain.results import ScoreCount
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS, capital
from samework.frontend.prose.numbers import percent, plain

LARGEST_DOT = 34
_ACCENT = "var(--accent)"
# By how many of the two conditions find the gap.
_KINDS = {
    0: ("Found in neither", {"symbol": "circle-open", "size": 7, "color": theme.MUTED}),
    1: ("Found in one", {"symbol": "circle", "size": 9, "color": _ACCENT}),
    2: ("Found in both", {"symbol": "square", "size": 10, "color": theme.INK}),
}
_ACCEPTED = "Accepted adaptation", {"symbol": "star-open", "size": 11, "color": theme.INK}


@dataclass(frozen=True)
class Point:
    """`found` counts the conditions in which the method finds the gap. `hover` is markup already."""

    explicit: float
    implicit: float
    found: int
    accepted: bool
    hover: str
    link: str


def signal_scatter(points: Sequence[Point], *, line: tuple[float, float] | None, what: str, least: float) -> Figure:
    """`line` is a slope and an intercept. The axes span at least ± `least`."""
    reach = 1.15 * max(least, *(max(abs(point.explicit), abs(point.implicit)) for point in points)) or 1
    ends = [-reach, reach]
    guide = {"type": "scatter", "mode": "lines", "x": ends, "hoverinfo": "skip"}
    traces: list[dict[str, Any]] = [
        {**guide, "y": ends, "name": "Equal", "line": {"color": theme.MUTED, "width": 1, "dash": "dot"}}
    ]
    if line:
        fitted = [line[0] * end + line[1] for end in ends]
        traces.append({**guide, "y": fitted, "name": "Fitted", "line": {"color": _ACCENT, "width": 1.5}})
    kinds = [_ACCEPTED if point.found and point.accepted else _KINDS[point.found] for point in points]
    for kind in (*_KINDS.values(), _ACCEPTED):
        if ours := [point for point, its in zip(points, kinds, strict=True) if its is kind]:
            traces.append(_dots(ours, *kind))

    def axis(condition: Condition) -> dict[str, Any]:
        title = {"text": f"{condition.capitalize()} {what}", "font": {"color": theme.CONDITION_COLOURS[condition]}}
        return {"title": title, "range": ends, "zeroline": True, "zerolinecolor": theme.MUTED}

    flip = {"type": "rect", "layer": "below", "fillcolor": theme.BAND, "opacity": 0.6, "line": {"width": 0}}
    return theme.figure(
        traces,
        height=440,
        showlegend=True,
        legend={"traceorder": "reversed"},
        shapes=[{**flip, "x0": 0, "x1": end, "y0": 0, "y1": -end} for end in ends],
        xaxis=axis(Condition.EXPLICIT),
        yaxis=axis(Condition.IMPLICIT),
    )


def _dots(points: list[Point], name: str, marker: dict[str, Any]) -> dict[str, Any]:
    x, y = [point.explicit for point in points], [point.implicit for point in points]
    return theme.markers(x, y, [p.hover for p in points], [p.link for p in points], name=name, marker=marker)


def count_plot(
    counts: Sequence[ScoreCount], *, scale: Scale, reference: str, link: Callable[[ScoreCount], str]
) -> Figure:
    """A dot's area is its share of its own condition, since the default has far fewer responses."""
    totals = {c: total for c in Condition if (total := sum(row.count for row in counts if row.condition is c))}
    largest = max(row.count / totals[row.condition] for row in counts)
    ticks: dict[str, Any] = {"range": [scale.low - scale.span / 9, scale.high + scale.span / 9], "showline": True}
    if scale.span <= 10:
        ticks |= {"tick0": scale.low, "dtick": 1}

    traces, shapes = [], []
    axes: dict[str, Any] = {}
    stacked: dict[str, Any] = {"height": 100 + 260 * len(totals)}
    for panel, (condition, total) in enumerate(totals.items()):
        x, domain = theme.panel(panel, of=len(totals))
        y = x.replace("x", "y")
        rows = [row for row in counts if row.condition is condition]
        hovers = [
            theme.hover(
                f"Model {plain(row.score)}, {reference} {plain(row.human_score)}",
                f"{row.count:,} of {total:,} responses ({percent(row.count / total)})",
            )
            for row in rows
        ]
        sizes = [max(4, LARGEST_DOT * sqrt(row.count / total / largest)) for row in rows]
        marker = {"color": theme.CONDITION_COLOURS[condition], "size": sizes, "line": {"width": 0}}
        name = f"{CONDITIONS[condition].label} ({total:,} responses)"
        dots = theme.markers([r.human_score for r in rows], [r.score for r in rows], hovers, list(map(link, rows)))
        traces.append(dots | {"name": name, "xaxis": x, "yaxis": y, "marker": marker})
        shapes.append(theme.rule(xref=x, yref=y, x0=scale.low, y0=scale.low, x1=scale.high, y1=scale.high))
        across, up = {"text": f"{capital(reference)} score"}, {"text": "Model’s score"}
        axes[theme.axis_key(x)] = {**ticks, "anchor": y, "domain": domain, "title": across}
        axes[theme.axis_key(y)] = {**ticks, "anchor": x, **({"showticklabels": False} if panel else {"title": up})}
        _, from_below = theme.panel(len(totals) - 1 - panel, of=len(totals), gap=0.24 / len(totals))
        stacked[theme.axis_key(x)] = {"domain": [0, 1]}
        stacked[theme.axis_key(y)] = {"domain": from_below, "showticklabels": True, "title": up}
    return theme.figure(
        traces,
        height=360,
        min_width=230 * len(totals),
        showlegend=True,
        legend={"itemsizing": "constant"},
        shapes=shapes,
        narrow=stacked,
        **axes,
    )
