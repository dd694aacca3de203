"""Model scores against human scores, a panel for each condition."""

from collections.abc import Callable, Sequence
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
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"{CONDITIONS[condition].label} ({total:,} responses)",
                "xaxis": x,
                "yaxis": y,
                "x": [row.human_score for row in rows],
                "y": [row.score for row in rows],
                "marker": {
                    "color": theme.CONDITION_COLOURS[condition],
                    "size": [max(4, LARGEST_DOT * sqrt(row.count / total / largest)) for row in rows],
                    "line": {"width": 0},
                },
                "hovertext": [
                    theme.hover(
                        f"Model {plain(row.score)}, {reference} {plain(row.human_score)}",
                        f"{row.count:,} of {total:,} responses ({percent(row.count / total)})",
                    )
                    for row in rows
                ],
                "hoverinfo": "text",
                "customdata": [link(row) for row in rows],
            }
        )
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
