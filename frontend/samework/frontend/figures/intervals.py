"""Dots with intervals, a row for each thing compared: forest plots, deviations, shifts and level means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from samework.domain.enums import Condition
from samework.domain.material import Scale
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS

# The share of a row that its conditions are spread over.
LANES = 0.75


@dataclass(frozen=True)
class Dot:
    """`row` is a place among the figure's labels. A dot that is not `solid` is drawn hollow.

    `noise` is the noise floor, which is drawn behind it, either side of zero.
    """

    row: int
    condition: Condition
    value: float
    low: float | None
    high: float | None
    hover: str
    link: str
    solid: bool = True
    noise: float = 0


def interval_plot(
    labels: list[str],
    dots: Sequence[Dot],
    *,
    axis: str,
    zero: bool = True,
    margin: float | None = None,
    scale: Scale | None = None,
) -> Figure:
    """`labels` and `axis` are markup already. `margin` is shaded either side of zero.

    Intervals may run off the axis where they leave `scale`, so that a tiny group's does not squeeze the rest.
    """
    sharing = [
        [c for c in Condition if any(d.row == row and d.condition is c for d in dots)] for row in range(len(labels))
    ]
    crowd = max(map(len, sharing))
    traces = []
    for condition in Condition:
        if ours := [dot for dot in dots if dot.condition is condition]:
            nudges = [sharing[dot.row].index(condition) - (len(sharing[dot.row]) - 1) / 2 for dot in ours]
            places = [dot.row + nudge * LANES / crowd for dot, nudge in zip(ours, nudges, strict=True)]
            traces += _traces(condition, ours, places)

    # Placed on the paper, a shape would lie under the grid whatever its layer.
    whole_height = {"y0": -1, "y1": len(labels)}
    across = {"xref": "paper", "x0": 0, "x1": 1, "line": {"color": theme.GRID, "width": 1}}
    dividers = [theme.rule(**across, y0=row - 0.5, y1=row - 0.5) for row in range(1, len(labels))]
    guides = []
    if margin:
        band = {"type": "rect", "layer": "between", "fillcolor": theme.BAND, "line": {"width": 0}}
        guides.append({**band, "x0": -margin, "x1": margin, **whole_height})
    floors = {dot.row: dot.noise for dot in dots if dot.noise}
    for row, floor in floors.items():
        outline = {"type": "rect", "layer": "between", "line": {"color": theme.MUTED, "width": 1, "dash": "dot"}}
        guides.append({**outline, "x0": -floor, "x1": floor, "y0": row - 0.4, "y1": row + 0.4})
    if zero:
        guides.append(theme.rule(x0=0, x1=0, line={"color": theme.INK, "width": 1.5}, **whole_height))
    reach = [end for dot in dots for end in (dot.value, dot.low, dot.high) if end is not None]
    if scale:
        reach = [min(scale.high, max(scale.low, end)) for end in reach] + [dot.value for dot in dots]
    reach += [-margin, margin] if margin else [0] if zero else []
    reach += [end for floor in floors.values() for end in (-floor, floor)]
    pad = (max(reach) - min(reach)) * 0.06 or 0.5
    return theme.figure(
        traces,
        height=88 + len(labels) * max(40, 18 * crowd + 8),
        showlegend=True,
        narrow=theme.labels_above(labels, spread=LANES * (crowd - 1) / crowd) | {"shapes": guides},
        shapes=[*dividers, *guides],
        xaxis={"title": {"text": axis}, "range": [min(reach) - pad, max(reach) + pad], "showline": True},
        yaxis=theme.rows_axis(labels),
    )


def _traces(condition: Condition, dots: list[Dot], places: list[float]) -> list[dict[str, Any]]:
    colour = theme.CONDITION_COLOURS[condition]
    marker = {"symbol": theme.CONDITION_SYMBOLS[condition], "size": 9, "line": {"color": colour, "width": 1.5}}
    named = {"type": "scatter", "mode": "markers", "name": CONDITIONS[condition].label}
    return [
        {
            **named,
            "x": [dot.value for dot in dots],
            "y": places,
            "error_x": {
                "array": [0 if dot.high is None else dot.high - dot.value for dot in dots],
                "arrayminus": [0 if dot.low is None else dot.value - dot.low for dot in dots],
                "color": colour,
                "thickness": 1.5,
                "width": 0,
            },
            "marker": {**marker, "color": [colour if dot.solid else theme.SURFACE for dot in dots]},
            "hovertext": [dot.hover for dot in dots],
            "hoverinfo": "text",
            "customdata": [dot.link for dot in dots],
            "showlegend": False,
        },
        # The legend would copy the first dot, hollow or not, so it gets a trace of its own.
        {**named, "x": [None], "y": [None], "marker": {**marker, "color": colour}},
    ]
