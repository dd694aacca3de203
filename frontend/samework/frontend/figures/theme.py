"""The one Plotly template, and the rule for putting anyone's words into a figure."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape, unescape
from math import ceil
from textwrap import wrap
from typing import Any

from samework.domain.enums import Condition

Figure = dict[str, Any]

_SIDES = re.compile("(.+) ((?:vs|→) .+)")
_NAME_PARTS = re.compile(r"(.[^\s/_-]*)([\s/_-]*)")
INK, MUTED, GRID, SURFACE, BAND = (f"var(--{token})" for token in ("ink", "muted", "line", "surface", "band"))
CONDITION_COLOURS = {condition: f"var(--{condition})" for condition in Condition}
CONDITION_SYMBOLS = {
    Condition.DEFAULT: "square",
    Condition.EXPLICIT: "circle",
    Condition.IMPLICIT: "diamond",
    Condition.PLACEBO_EXPLICIT: "triangle-up",
    Condition.PLACEBO_IMPLICIT: "triangle-down",
}
LINE_HEIGHT = 14
NARROW_SCREEN = 640
# What fits across a phone in the widest system font.
NARROW_CHARACTERS, NARROW_BOLD_CHARACTERS = 50, 44

_AXIS = {
    "automargin": True,
    "fixedrange": True,
    "gridcolor": GRID,
    "linecolor": GRID,
    "zeroline": False,
    "ticks": "",
    "ticklabelstandoff": 4,
    "title": {"standoff": 10, "font": {"color": MUTED, "size": 12}},
}
TEMPLATE = {
    "layout": {
        "font": {"family": "system-ui, -apple-system, Segoe UI, Roboto, sans-serif", "size": 12, "color": INK},
        "paper_bgcolor": SURFACE,
        "plot_bgcolor": SURFACE,
        "margin": {"l": 8, "r": 16, "t": 32, "b": 48},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hovermode": "closest",
        "dragmode": False,
        "hoverlabel": {"align": "left", "bgcolor": SURFACE, "bordercolor": MUTED, "font": {"color": INK}},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }
}


def figure(
    traces: list[dict[str, Any]],
    *,
    height: int,
    min_width: int = 520,
    narrow: dict[str, Any] | None = None,
    narrow_min_width: int = 0,
    **layout: Any,
) -> Figure:
    """Below its least width the figure scrolls sideways instead of squeezing its labels.

    On a phone, `narrow` is laid over the layout, and a trace's own `meta.narrow` over the trace.
    """
    meta = {"minWidth": min_width, "narrowMinWidth": narrow_min_width, "narrow": {"height": height, **(narrow or {})}}
    return {"data": traces, "layout": {"template": TEMPLATE, "height": height, "meta": meta, **layout}}


def text(words: str, *, most: int | None = None) -> str:
    """Plotly reads tags in its labels, so they are escaped. The hover gives whole what is shortened here."""
    return escape(_shortened(" ".join(words.split()), most), quote=False)


def _shortened(words: str, most: int | None) -> str:
    """The two sides of a comparison share the room."""
    if most is None or len(words) <= most:
        return words
    if sides := _SIDES.fullmatch(words):
        second = _cut(sides[2], max(most // 2 + 1, most - len(sides[1]) - 1))
        return f"{_cut(sides[1], most - len(second) - 1)} {second}"
    return _cut(words, most)


def _cut(words: str, most: int) -> str:
    return words if len(words) <= most else f"{words[: most - 1].rstrip()}…"


def heading(name: str, *, width: int, lines: int) -> str:
    """A name over a narrow column. It breaks after its own spaces and dashes, and keeps its end, often a version."""
    rows = [""]
    for word, joint in _NAME_PARTS.findall(" ".join(name.split())):
        size = ceil(len(word) / ceil(len(word) / (width + 1)))
        *pieces, last = (word[at : at + size] for at in range(0, len(word), size))
        for piece, end in (*((piece, "") for piece in pieces), (last, joint)):
            if rows[-1] and len(rows[-1] + piece) > width:
                rows.append("")
            rows[-1] += piece + end
    return "<br>".join(
        map(text, rows if len(rows) <= lines else [*rows[: lines - 2], f"{rows[lines - 2].rstrip()}…", rows[-1]])
    )


def wrapped(words: str, *, width: int, lines: int | None = None) -> str:
    return text(words) if len(words) <= width else _in_lines(words, width, lines)


@lru_cache(maxsize=512)
def _in_lines(words: str, width: int, lines: int | None) -> str:
    """A heatmap's hovers repeat most of their lines."""
    return "<br>".join(text(line) for line in wrap(words, width, max_lines=lines, placeholder="…"))


@lru_cache(maxsize=512)
def comparison(words: str, *, width: int) -> str:
    """“A vs B” or “A → B” in two lines. If that is too few, both sides are still begun."""
    sides = _SIDES.fullmatch(words)
    if not sides or len(wrap(words, width)) <= 2:
        return wrapped(words, width=width, lines=2)
    first, second = sides[1], _cut(sides[2], width)
    for room in range(2 * width, width, -1):
        if len(wrap(shorter := f"{_cut(first, room)} {second}", width)) <= 2:
            return wrapped(shorter, width=width)
    return f"{text(first, most=width)}<br>{text(second)}"


def hover(heading: str, *lines: str) -> str:
    """A break within a line is spelled differently, so that opened.js can undo it."""
    title, *rest = (wrapped(line, width=56).replace("<br>", "<br />") for line in (heading, *filter(None, lines)))
    return "<br>".join([f"<b>{title}</b>", *rest])


def markers(x: Sequence[Any], y: Sequence[Any], hovers: list[str], links: list[str], **more: Any) -> dict[str, Any]:
    """A trace of dots, each with its hover and the address that a click opens."""
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, **clickable(hovers, links), **more}


def clickable(hovers: list[Any], links: list[Any]) -> dict[str, Any]:
    return {"hovertext": hovers, "hoverinfo": "text", "customdata": links}


def labelled_axis(labels: list[str], **more: Any) -> dict[str, Any]:
    """Places 0, 1, 2… with markup-ready labels. A category axis would merge labels that shorten alike."""
    ticks = {"tickmode": "array", "tickvals": list(range(len(labels))), "ticktext": labels}
    return {**ticks, "showgrid": False, "range": [-0.5, len(labels) - 0.5], **more}


def rows_axis(labels: list[str], **more: Any) -> dict[str, Any]:
    """The same, read from the top down."""
    return labelled_axis(labels, range=[len(labels) - 0.5, -0.5], ticklabelstandoff=8, **more)


def note(markup: str, **place: Any) -> dict[str, Any]:
    """Words that start at the figure's left edge, unless `place` says otherwise."""
    return {"text": markup, "showarrow": False, "align": "left", "xref": "paper", "x": 0, "xanchor": "left", **place}


def labels_above(labels: list[str], *, spread: float = 0) -> dict[str, Any]:
    """A phone's layout for rows of dots, which then get the whole width. They take up `spread` of a row's height."""
    labels = ["<br>".join(map(_on_a_phone, label.split("<br>"))) for label in labels]
    label_height = LINE_HEIGHT * max(label.count("<br>") + 1 for label in labels)
    row_height = round((label_height + 32 + 16 * spread) / (1 - spread))
    style = {"yanchor": "bottom", "yshift": 7, "bgcolor": SURFACE, "width": NARROW_SCREEN, "font": {"size": 11}}
    top = -spread / 2 - (label_height + 10) / row_height
    return {
        "height": 88 + row_height * len(labels),
        "margin": {"l": 4, "r": 8},
        "yaxis": {"showticklabels": False, "range": [top + len(labels), top]},
        "annotations": [note(label, y=row - spread / 2, **style) for row, label in enumerate(labels)],
    }


def _on_a_phone(line: str) -> str:
    """A line of a label, plain or wholly bold, broken where it would run off the screen."""
    bold = line.startswith("<b>") and line.endswith("</b>")
    words = line[3:-4] if bold else line
    if "<" in words:
        return line
    broken = wrapped(unescape(words), width=NARROW_BOLD_CHARACTERS if bold else NARROW_CHARACTERS)
    return f"<b>{broken}</b>" if bold else broken


def rule(**ends: Any) -> dict[str, Any]:
    return {"type": "line", "layer": "between", "line": {"color": MUTED, "width": 1}, **ends}


def panel(place: int, *, of: int, gap: float = 0.025) -> tuple[str, list[float]]:
    """The x axis of one of several panels side by side: its id, and its share of the width."""
    step = (1 + gap) / of
    return f"x{place + 1 if place else ''}", [place * step, min(1.0, (place + 1) * step - gap)]


def axis_key(axis_id: str) -> str:
    """Traces say x2 where the layout says xaxis2."""
    return f"{axis_id[0]}axis{axis_id[1:]}"
