"""Dots with intervals, a row for each thing compared: forest plots, deviations, shifts and level means."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from samework.domain.enums import Condition
from samework.domain.material import Scale
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS

# The share of a row that its conditions are spread over.
SPREAD = 0.75


@dataclass(frozen=True, order=True)
class Series:
    """What a dot's colour and symbol stand for: a condition, a variant, or before and after. `label` is markup."""

    rank: int
    label: str
    colour: str
    symbol: str


CONDITION_SERIES = {
    each: Series(rank, CONDITIONS[each].label, theme.CONDITION_COLOURS[each], theme.CONDITION_SYMBOLS[each])
    for rank, each in enumerate(Condition)
}


@dataclass(frozen=True)
class Dot:
    """`row` is a place among the figure's labels. A dot that is not `solid` is drawn hollow.

    `noise` is the noise floor, which is drawn behind it, either side of zero.
    """

    row: int
    condition: Condition | Series
    value: float
    low: float | None
    high: float | None
    hover: str
    link: str
    solid: bool = True
    noise: float = 0

    @property
    def series(self) -> Series:
        return CONDITION_SERIES[self.condition] if isinstance(self.condition, Condition) else self.condition


def interval_plot(
    labels: list[str],
    dots: Sequence[Dot],
    *,
    axis: str,
    zero: bool = True,
    margin: float | None = None,
    scale: Scale | None = None,
    limit: float | None = None,
    thresholds: Sequence[float] = (),
    default_in_legend: bool = True,
) -> Figure:
    """`labels` and `axis` are markup already. `margin` is shaded either side of zero, and `limit` is a dashed line.

    So are `thresholds`, which unlike a limit need not lie in the axis's first half.
    Intervals may run off the axis where they leave `scale`, so that a tiny group's does not squeeze the rest.
    Without `default_in_legend`, a plot of the default condition alone, as those of pairs are, has no legend.
    """
    sharing = [sorted({dot.series for dot in dots if dot.row == row}) for row in range(len(labels))]
    crowd = max(1, *map(len, sharing))
    traces: list[dict[str, Any]] = []
    for series in sorted({dot.series for dot in dots}):
        ours = [dot for dot in dots if dot.series == series]
        nudges = [sharing[dot.row].index(series) - (len(sharing[dot.row]) - 1) / 2 for dot in ours]
        places = [dot.row + nudge * SPREAD / crowd for dot, nudge in zip(ours, nudges, strict=True)]
        traces += interval_trace(series, ours, places), legend_trace(series)

    guides = gap_guides(len(labels), margin, zero=zero)
    floors = {dot.row: dot.noise for dot in dots if dot.noise}
    for row, floor in floors.items():
        outline = {"type": "rect", "layer": "between", "line": {"color": theme.MUTED, "width": 1, "dash": "dot"}}
        guides.append({**outline, "x0": -floor, "x1": floor, "y0": row - 0.4, "y1": row + 0.4})
    for at in filter(None, (limit, *thresholds)):
        dashed = {"color": theme.MUTED, "width": 1.5, "dash": "dash"}
        guides.append(theme.rule(x0=at, x1=at, y0=-1, y1=len(labels), line=dashed))
    reach = [end for dot in dots for end in (dot.value, dot.low, dot.high) if end is not None]
    if scale:
        reach = [min(scale.high, max(scale.low, end)) for end in reach] + [dot.value for dot in dots]
    reach += [-margin, margin] if margin else [0] if zero else []
    reach += [end for floor in floors.values() for end in (-floor, floor)]
    reach += thresholds
    pad = (max(reach) - min(reach)) * 0.06 or 0.5
    ends = [min(reach) - pad, max(max(reach) + pad, 2 * limit if limit else -inf)]
    return theme.figure(
        traces,
        height=88 + len(labels) * max(40, 18 * crowd + 8),
        showlegend=default_in_legend or any(dot.condition is not Condition.DEFAULT for dot in dots),
        narrow=theme.labels_above(labels, spread=SPREAD * (crowd - 1) / crowd) | {"shapes": guides},
        shapes=[*dividers(len(labels)), *guides],
        xaxis={"title": {"text": axis}, "range": ends, "showline": True},
        yaxis=theme.rows_axis(labels),
    )


def dividers(rows: int) -> list[dict[str, Any]]:
    across = {"xref": "paper", "x0": 0, "x1": 1, "line": {"color": theme.GRID, "width": 1}}
    return [theme.rule(**across, y0=row - 0.5, y1=row - 0.5) for row in range(1, rows)]


def gap_guides(rows: int, margin: float | None, *, zero: bool = True, **axis: str) -> list[dict[str, Any]]:
    """The margin's band, and the line at zero."""
    # Placed on the paper, a shape would lie under the grid whatever its layer.
    whole_height = {"y0": -1, "y1": rows, **axis}
    band = {"type": "rect", "layer": "between", "fillcolor": theme.BAND, "line": {"width": 0}, **whole_height}
    line = theme.rule(x0=0, x1=0, line={"color": theme.INK, "width": 1.5}, **whole_height)
    return [*([{**band, "x0": -margin, "x1": margin}] if margin else []), *([line] if zero else [])]


def interval_trace(series: Series, dots: list[Dot], places: list[float]) -> dict[str, Any]:
    legend = legend_trace(series)
    return legend | {
        "x": [dot.value for dot in dots],
        "y": places,
        "error_x": {
            "array": [0 if dot.high is None else dot.high - dot.value for dot in dots],
            "arrayminus": [0 if dot.low is None else dot.value - dot.low for dot in dots],
            "color": series.colour,
            "thickness": 1.5,
            "width": 0,
        },
        "marker": legend["marker"] | {"color": [series.colour if dot.solid else theme.SURFACE for dot in dots]},
        **theme.clickable([dot.hover for dot in dots], [dot.link for dot in dots]),
        "showlegend": False,
    }


def legend_trace(series: Series) -> dict[str, Any]:
    """The legend would copy the first dot, hollow or not, so it gets a trace of its own."""
    outline = {"color": series.colour, "width": 1.5}
    marker = {"symbol": series.symbol, "size": 9, "line": outline, "color": series.colour}
    return {"type": "scatter", "mode": "markers", "name": series.label, "x": [None], "y": [None], "marker": marker}
