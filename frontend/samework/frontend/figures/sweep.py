"""Pass rates as lines across cuts."""

from collections.abc import Sequence

from samework.domain.enums import Condition
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.numbers import percent, plain

_LOOKS = (theme.CONDITION_COLOURS[Condition.EXPLICIT], "circle"), (theme.MUTED, "diamond")


def sweep_plot(
    cuts: Sequence[float], lines: Sequence[tuple[str, Sequence[float]]], *, own: float, axis: str, link: str
) -> Figure:
    """`lines` are the two sides' names and rates. The audit's `own` cut is dashed. `axis` is markup already."""
    traces = []
    for (name, rates), (colour, symbol) in zip(lines, _LOOKS, strict=True):
        hovers = [theme.hover(name, f"{percent(rate)} at {plain(cut)}") for cut, rate in zip(cuts, rates, strict=True)]
        dots = theme.markers(cuts, [100 * rate for rate in rates], hovers, [link] * len(cuts))
        looks = {"marker": {"color": colour, "symbol": symbol, "size": 8}, "line": {"color": colour, "width": 1.5}}
        traces.append(dots | looks | {"mode": "lines+markers", "name": theme.text(name, most=40)})
    return theme.figure(
        traces,
        height=340,
        showlegend=True,
        shapes=[theme.rule(x0=own, x1=own, y0=0, y1=100, line={"color": theme.MUTED, "width": 1.5, "dash": "dash"})],
        xaxis={"title": {"text": axis}, "showline": True, "tickvals": list(cuts)},
        yaxis={"title": {"text": "Pass rate (%)"}, "range": [-3, 103]},
    )
