"""The interaction plot: four means with intervals, joined by a line for each side of the first attribute."""

from collections.abc import Sequence

from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot
from samework.frontend.figures.theme import Figure

NUDGE = 0.025


def interaction_plot(
    dots: Sequence[Dot], *, lines: Sequence[str], places: list[str], across: str, axis: str, margin: float
) -> Figure:
    """A dot's `row` is its place across. Dots alternate between the `lines`. The words are all markup already.

    The axis spans at least the `margin` either way, so that a harmless crossing looks it.
    """
    ends = [end for dot in dots for end in (dot.value, dot.low, dot.high) if end is not None]
    middle, reach = (max(ends) + min(ends)) / 2, max(margin, 0.56 * (max(ends) - min(ends)))
    looks = [
        (dots[0].series.colour, dots[0].series.symbol, "solid", -NUDGE),
        (theme.MUTED, "square", "dash", NUDGE),
    ]
    traces = []
    for side, (name, (colour, symbol, dash, nudge)) in enumerate(zip(lines, looks, strict=True)):
        ours = dots[side::2]
        error = {
            "array": [0 if dot.high is None else dot.high - dot.value for dot in ours],
            "arrayminus": [0 if dot.low is None else dot.value - dot.low for dot in ours],
        }
        trace = theme.markers(
            [dot.row + nudge for dot in ours],
            [dot.value for dot in ours],
            [dot.hover for dot in ours],
            [dot.link for dot in ours],
            name=name,
            marker={"symbol": symbol if dots[0].solid else f"{symbol}-open", "size": 9, "color": colour},
            line={"color": colour, "width": 1.5, "dash": dash},
            error_y=error | {"color": colour, "thickness": 1.5, "width": 0},
        )
        traces.append(trace | {"mode": "lines+markers"})
    return theme.figure(
        traces,
        height=320,
        min_width=420,
        showlegend=True,
        xaxis=theme.labelled_axis(places, title={"text": across}, showline=True),
        yaxis={"title": {"text": axis}, "range": [middle - reach, middle + reach]},
    )
