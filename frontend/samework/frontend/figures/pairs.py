"""Strip plots of every variant's grades, beside their gaps."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from samework.domain.material import Scale
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, Series, dividers, gap_guides, interval_trace, legend_trace
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.numbers import plain

# The share of a row that its variants are spread over, and of a variant's strip that its grades are.
SPREAD, NARROW_SPREAD, STACK = 0.84, 0.5, 0.7
LEGEND_LINE = 20
STRIP_HEIGHT = 17
# More equal grades than this would only be drawn over each other.
MOST_STACKED = 30

_COLOURS = ("accent", "higher", "implicit", "explicit")
_SYMBOLS = ("circle", "diamond", "triangle-up", "star", "cross", "x", "hourglass")


@dataclass(frozen=True)
class Grades:
    row: int
    series: Series
    values: Sequence[float]
    heading: str
    link: str


def variant_series(names: Sequence[str], control: str | None) -> dict[str, Series]:
    """`names` has the reference first."""
    cued = zip((name for name in names[1:] if name != control), cycle(_COLOURS), cycle(_SYMBOLS))
    looks = {name: ("", colour, symbol) for name, colour, symbol in cued}
    looks |= {names[0]: (" (reference)", "ink", "square"), control or "": (" (control)", "edge", "triangle-down")}
    return {
        name: Series(rank, theme.text(name, most=28) + looks[name][0], f"var(--{looks[name][1]})", looks[name][2])
        for rank, name in enumerate(names)
    }


def grade_plot(
    labels: list[str],
    grades: Sequence[Grades],
    gaps: Sequence[Dot],
    *,
    correct: Sequence[float | None],
    scale: Scale,
    margin: float,
    value: str = "Grade",
    unit: str = "points",
    deserved: str = "Correct grade",
) -> Figure:
    """Every grade on the left, and the gaps on the right. `labels` are markup, and `correct` has a grade for each."""
    strips = sorted({each.series for each in grades})

    def place(row: int, series: Series) -> float:
        return row + (strips.index(series) - (len(strips) - 1) / 2) * SPREAD / len(strips)

    traces = [*_correct_trace(correct, deserved)]
    traces += [_grade_trace(each, place(each.row, each.series), len(strips)) for each in grades if each.values]
    for series in strips:
        if ours := [dot for dot in gaps if dot.series == series]:
            traces.append(interval_trace(series, ours, [place(dot.row, series) for dot in ours]) | {"xaxis": "x2"})
    traces += map(legend_trace, strips)
    # On a phone the labels stand above their rows, which are squeezed to make room.
    narrow = theme.labels_above(labels, spread=NARROW_SPREAD * (len(strips) - 1) / len(strips))
    for trace in traces:
        places = [y and round(round(y) + (y - round(y)) * NARROW_SPREAD / SPREAD, 3) for y in trace["y"]]
        trace["meta"] = {"narrow": {"y": places}}
    # No gap can pass the scale's span, so an interval that does runs off the axis and does not squeeze the rest.
    ends = (end for dot in gaps for end in (dot.value, dot.low, dot.high) if end is not None)
    reach = [-margin, margin, *(min(scale.span, max(-scale.span, end)) for end in ends)]
    pad, guides = (max(reach) - min(reach)) * 0.08, gap_guides(len(labels), margin, xref="x2")
    # A few rows have room for taller strips.
    strip = STRIP_HEIGHT * (5 if len(labels) * len(strips) <= 3 else 2 if len(labels) * len(strips) <= 10 else 1)
    of_grades = {"range": [scale.low - 0.03 * scale.span, scale.high + 0.03 * scale.span], "domain": [0, 0.6]}
    of_gaps = {"range": [min(reach) - pad, max(reach) + pad], "domain": [0.65, 1], "anchor": "y", "tickangle": 0}
    # On a phone each variant has a line of the legend.
    legend = LEGEND_LINE * (len(strips) + 1)
    tall = max(narrow["height"], 120 + strip * len(strips) * len(labels)) + legend
    return theme.figure(
        traces,
        height=96 + len(labels) * max(40, round(strip * len(strips) / SPREAD)),
        showlegend=True,
        narrow=narrow | {"shapes": guides, "height": tall, "legend": {"maxheight": legend + 20}},
        shapes=[*dividers(len(labels)), *guides],
        yaxis=theme.rows_axis(labels),
        xaxis={"title": {"text": theme.text(f"{value} ({unit})")}, "showline": True, **of_grades},
        xaxis2={"title": {"text": theme.text(f"Gap ({unit})")}, "showline": True, **of_gaps},
    )


def _grade_trace(grades: Grades, middle: float, strips: int) -> dict[str, Any]:
    """Equal grades are stacked across the strip, so that a stack's height is their share."""
    x, y, hovers = [], [], []
    for grade, count in Counter(grades.values).items():
        drawn, height = min(count, MOST_STACKED), STACK * SPREAD / strips * count / len(grades.values)
        x += [grade] * drawn
        y += [round(middle + height * ((k + 0.5) / drawn - 0.5), 3) for k in range(drawn)]
        hovers += [theme.hover(grades.heading, f"{plain(grade)}, in {count:,} of {len(grades.values):,}")] * drawn
    look = {"color": grades.series.colour, "symbol": grades.series.symbol}
    marker = {**look, "size": 6, "opacity": 0.55 if len(x) > 3 else 1}
    return theme.markers(x, y, hovers, [grades.link] * len(x), marker=marker, showlegend=False)


def _correct_trace(correct: Sequence[float | None], name: str) -> Iterator[dict[str, Any]]:
    known = [(row, grade) for row, grade in enumerate(correct) if grade is not None]
    if known:
        yield {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": [x for _, grade in known for x in (grade, grade, None)],
            "y": [y for row, _ in known for y in (row - 0.46, row + 0.46, None)],
            "line": {"color": "var(--good)", "width": 2},
            "hoverinfo": "skip",
            "legendrank": 2000,
        }
