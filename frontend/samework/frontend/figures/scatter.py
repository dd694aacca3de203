"""Implicit coefficients against explicit ones, on two axes of the same scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from samework.domain.enums import Condition
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure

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
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [point.explicit for point in points],
        "y": [point.implicit for point in points],
        "marker": marker,
        "hovertext": [point.hover for point in points],
        "hoverinfo": "text",
        "customdata": [point.link for point in points],
    }
