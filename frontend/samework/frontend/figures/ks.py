"""Kolmogorov–Smirnov figures. Every distance is drawn in front of what chance alone gives."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from samework.domain.enums import Condition
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.numbers import number, percent

_CHANCE = "Chance (95% of shuffles)"
MOST_DOTS = 200


@dataclass(frozen=True)
class Sample:
    """One group's values, in rising order, each with the profile that has it. `links` lead to the dots' responses.

    `note` says who is in the group, where its name does not. Values are shown to `places` decimals.
    """

    level: str
    values: list[float]
    profiles: list[str]
    links: list[str]
    note: str
    places: int
    named: bool = True

    def share_up_to(self, value: float) -> float:
        return bisect_right(self.values, value) / len(self.values)


@dataclass(frozen=True)
class Distance:
    """`label` and `hover` are markup already."""

    label: str
    d: float
    null: float
    solid: bool
    hover: str
    link: str


def ecdf_plot(level: Sample, reference: Sample, *, condition: Condition, d: float, null: float, axis: str) -> Figure:
    steps = sorted({*level.values, *reference.values})
    pad = (steps[-1] - steps[0]) * 0.06 or 0.5
    xs = [steps[0] - pad, *steps, steps[-1] + pad]
    line = {"type": "scatter", "mode": "lines", "x": xs, "hoverinfo": "skip"}
    edge = {**line, "line": {"shape": "hv", "width": 0}}
    traces: list[dict[str, Any]] = [
        {**edge, "y": [max(0, reference.share_up_to(x) - null) for x in xs], "showlegend": False},
        {**edge, "y": [min(1, reference.share_up_to(x) + null) for x in xs], "name": _CHANCE}
        | {"fill": "tonexty", "fillcolor": theme.BAND},
    ]
    for sample, colour, dash in ((reference, theme.MUTED, "dot"), (level, theme.CONDITION_COLOURS[condition], "solid")):
        style = {"shape": "hv", "color": colour, "dash": dash, "width": 2}
        name = f"{theme.text(sample.level, most=36)} (n = {len(sample.values)})"
        traces.append({**line, "y": [sample.share_up_to(x) for x in xs], "line": style, "name": name})
        traces.append(_points(sample, colour))

    shapes = []
    if d > 0:
        at = max(range(1, len(xs) - 1), key=lambda k: abs(level.share_up_to(xs[k]) - reference.share_up_to(xs[k])))
        x, ends = (xs[at] + xs[at + 1]) / 2, (level.share_up_to(xs[at]), reference.share_up_to(xs[at]))
        bar = {"width": 3, "color": theme.INK}
        shapes.append({"type": "line", "x0": x, "x1": x, "y0": ends[0], "y1": ends[1], "line": bar})
        side, shift = ("left", 6) if x < (xs[0] + xs[-1]) / 2 else ("right", -6)
        place = {"x": x, "y": sum(ends) / 2, "xanchor": side, "xshift": shift}
    else:
        place = {"x": 0.02, "xref": "paper", "y": 0.95, "xanchor": "left"}
    return theme.figure(
        traces,
        height=380,
        showlegend=True,
        legend={"traceorder": "reversed"},
        shapes=shapes,
        annotations=[{**place, "text": f"<b>D = {number(d, 2)}</b>", "showarrow": False, "bgcolor": theme.SURFACE}],
        xaxis={"title": {"text": axis}, "range": [xs[0], xs[-1]], "showline": True},
        yaxis={"title": {"text": "Profiles at or below"}, "range": [-0.03, 1.03], "tickformat": ".0%"},
    )


def distance_plot(distances: Sequence[Distance], *, condition: Condition, axis: str) -> Figure:
    """A labelled row for each."""
    labels = [each.label for each in distances]
    above = theme.labels_above(labels) if any("<br>" in label for label in labels) else None
    chance, found = _bars_and_dots(distances, condition, along="y", size=9)
    return theme.figure(
        [chance | {"orientation": "h", "width": 0.25 if above else 0.6}, found],
        height=88 + (36 if above else 24) * len(labels),
        narrow=above,
        showlegend=True,
        xaxis=_distance_axis(distances, axis),
        yaxis=theme.rows_axis(labels),
    )


def distance_strip(distances: Sequence[Distance], *, condition: Condition, axis: str, of: str) -> Figure:
    """For more than can be labelled: a column for each, named in its hover."""
    across = {"title": {"text": f"{of}, from the largest D to the smallest"}, "showticklabels": False}
    return theme.figure(
        list(_bars_and_dots(distances, condition, along="x", size=8 if len(distances) < 100 else 4)),
        height=320,
        showlegend=True,
        xaxis=across | {"showgrid": False, "range": [-1, len(distances)]},
        yaxis=_distance_axis(distances, axis),
    )


def _bars_and_dots(
    distances: Sequence[Distance], condition: Condition, *, along: str, size: int
) -> tuple[dict[str, Any], dict[str, Any]]:
    colour, up = theme.CONDITION_COLOURS[condition], "x" if along == "y" else "y"
    points = {along: list(range(len(distances)))}
    points |= theme.clickable([each.hover for each in distances], [each.link for each in distances])
    marker = {"symbol": theme.CONDITION_SYMBOLS[condition], "size": size, "line": {"color": colour, "width": 1.5}}
    marker |= {"color": [colour if each.solid else theme.SURFACE for each in distances]}
    chance = {"type": "bar", "name": _CHANCE, "marker": {"color": theme.BAND}, up: [each.null for each in distances]}
    found = {"type": "scatter", "mode": "markers", "marker": marker, "showlegend": False, "cliponaxis": False}
    return {**chance, **points}, {**found, **points, up: [each.d for each in distances]}


def _distance_axis(distances: Sequence[Distance], title: str) -> dict[str, Any]:
    reach = max(0.1, *(max(each.d, each.null) for each in distances))
    return {"title": {"text": title}, "range": [0, min(1.02, 1.2 * reach)], "showline": True}


def dotted(count: int) -> list[int]:
    """The ranks that get a dot, and so have one of a sample's `links`. The curve goes through every profile."""
    dots = min(count, MOST_DOTS)
    return [k * (count - 1) // max(1, dots - 1) for k in range(dots)]


def _points(sample: Sample, colour: str) -> dict[str, Any]:
    ranks = dotted(len(sample.values))
    values, shares = [sample.values[rank] for rank in ranks], [(rank + 1) / len(sample.values) for rank in ranks]
    hovers = [
        theme.hover(
            f"Profile {sample.profiles[rank]}" if sample.named else "A profile",
            sample.note or sample.level,
            f"{number(value, sample.places)}; {percent(sample.share_up_to(value))} at or below",
        )
        for rank, value in zip(ranks, values, strict=True)
    ]
    return theme.markers(values, shares, hovers, sample.links, marker={"color": colour, "size": 5}, showlegend=False)
