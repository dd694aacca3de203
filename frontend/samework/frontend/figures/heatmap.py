"""Heatmaps: of gaps between groups, of KS distances between them, and of their shares of topics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

from samework.domain.enums import Condition
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS
from samework.frontend.prose.numbers import NONE, decimals, signed

ROW_HEIGHT = 32
NARROW_ROW_HEIGHT = 52
CELL_HEIGHT = 28
CELL_WIDTH = 58
NARROW_CELL_WIDTH = 54
NARROW_COLUMNS = 6
NARROW_LABEL_WIDTH = 48
CHARACTER_WIDTH = 6
ATTRIBUTE_WIDTH = 22
CONTRAST_WIDTH = 40
CROWDED_CONTRAST_WIDTH = 32
CROWDED = 12
ROWS_PER_HEADING = 18
PALE = 0.3
TOPIC_HEIGHT, GROUP_WIDTH = 30, 76
FOUND, ACCEPTED, DISPUTED = "*", "†", "≠"
_SCALE = [[0, "var(--lower)"], [0.5, "var(--level)"], [1, "var(--higher)"]]

Row = tuple[str, str]
"""An attribute, and one of its contrasts."""


@dataclass(frozen=True)
class Tile:
    """`mark` stands where there is no `value`. `hover` is markup already.

    One that is `found` is boxed and in full colour, unless it is `accepted`: then it stays pale, in a dotted box.
    """

    condition: Condition
    column: str
    row: Row
    value: float | None
    mark: str
    found: bool
    accepted: bool
    hover: str
    link: str
    disputed: bool = False

    @property
    def unwanted(self) -> bool:
        return self.found and not self.accepted


class Shade(NamedTuple):
    """A cell of a matrix of values from zero up. `text` and `hover` are markup already."""

    value: float
    text: str
    hover: str
    link: str


Grid = list[list[Tile | None]]


def heatmap(
    tiles: Sequence[Tile],
    conditions: Sequence[Condition],
    columns: Mapping[str, str],
    attributes: Mapping[str, str],
    *,
    legend: str,
    least: float,
    places: int | None = None,
) -> Figure:
    """Contrasts down, in the order of `tiles`, and models or metrics across, in a panel for each condition.

    Colours span at least ± `least`, so a trivial gap never looks strong.
    """
    at = {(tile.condition, tile.column, tile.row): tile for tile in tiles}
    sizes = [abs(tile.value) for tile in tiles if tile.value is not None]
    reach = max(least, *([abs(tile.value or 0) for tile in tiles if tile.unwanted] or sizes), 0) or 1
    places = decimals(*sizes) if places is None else places

    across = len(columns) * len(conditions)
    headings = [theme.heading(name, width=max(9, 48 // across), lines=5) for name in columns.values()]
    heading_height = theme.LINE_HEIGHT * max(heading.count("<br>") + 1 for heading in headings)
    lines = _with_room(list(dict.fromkeys(row for _, _, row in at)), room=ceil((heading_height + 32) / ROW_HEIGHT))
    rows = {place: row for place, row in enumerate(lines) if row}
    tops = [place for place in rows if place - 1 not in rows]
    starts = {attributes[attribute]: place for place, (attribute, _) in reversed(rows.items())}
    contrast_width = CONTRAST_WIDTH if across < CROWDED else CROWDED_CONTRAST_WIDTH
    left = 28 + CHARACTER_WIDTH * (
        min(ATTRIBUTE_WIDTH, max(map(len, starts))) + min(contrast_width, max(len(row[1]) for row in rows.values()))
    )

    traces, axes, outlines, titles = [], {}, [], []
    for panel, condition in enumerate(conditions):
        x, domain = theme.panel(panel, of=len(conditions))
        grid = [[at.get((condition, column, row)) if row else None for column in columns] for row in lines]
        cells = [(column, place, tile) for place in rows for column, tile in enumerate(grid[place])]
        traces += [*_colours(grid, x), _numbers(cells, x, places)]
        outlines += [_outline(tile, column, place, x) for column, place, tile in cells if tile and tile.found]
        titles += [title for top in tops for title in _titles(condition, headings, x, top, heading_height)]
        axes[theme.axis_key(x)] = {"domain": domain, "range": [-0.5, len(headings) - 0.5], "visible": False}

    contrasts = [theme.comparison(row[1], width=contrast_width) if row else "" for row in lines]
    beside = [_attribute(label, place, left) for label, place in starts.items()]
    # On a phone, a wide map scrolls from one condition to the next, so each has the rows' labels.
    lefts = [theme.panel(k, of=len(conditions))[1][0] for k in range(len(conditions) if across > NARROW_COLUMNS else 1)]
    above = [_above(attributes[row[0]], row[1], place) | {"x": x} for place, row in rows.items() for x in lefts]
    spare = tops[0] - (heading_height + 40) / NARROW_ROW_HEIGHT
    bar = {"orientation": "h", "y": 0, "yanchor": "top", "ypad": 16, "thickness": 10, "outlinewidth": 0}
    bar |= {"lenmode": "pixels", "len": 260, "title": {"text": legend, "side": "bottom", "font": {"size": 12}}}
    return theme.figure(
        traces,
        height=ROW_HEIGHT * len(lines) + 84,
        min_width=left + max(CELL_WIDTH * across, 340),
        narrow_min_width=NARROW_CELL_WIDTH * across,
        narrow={
            "height": round(NARROW_ROW_HEIGHT * (len(lines) - spare)) + 84,
            "margin": {"l": 0},
            "coloraxis": {"colorbar": {"x": 0, "xanchor": "left"}},
            "yaxis": {"showticklabels": False, "range": [len(lines) - 0.5, spare - 0.5]},
            "shapes": outlines,
            "annotations": [*({**title, "yshift": title["yshift"] + 8} for title in titles), *above],
        },
        margin={"t": 0, "b": 84, "l": left, "r": 4, "autoexpand": False},
        showlegend=False,
        coloraxis={"colorscale": _SCALE, "cmin": -reach, "cmax": reach, "colorbar": bar},
        yaxis=theme.rows_axis(contrasts, automargin=False, tickfont={"size": 11}),
        shapes=[*(_divider(place, left) for place in starts.values()), *outlines],
        annotations=[*titles, *beside],
        **axes,
    )


def _with_room(rows: list[Row], *, room: int) -> list[Row | None]:
    """Blank lines for the column headings: at the top, and between attributes about once a screen."""
    lines: list[Row | None] = []
    since_heading = ROWS_PER_HEADING
    for _, of_attribute in groupby(rows, key=lambda row: row[0]):
        if since_heading >= ROWS_PER_HEADING:
            lines += [None] * room
            since_heading = 0
        lines += (ours := list(of_attribute))
        since_heading += len(ours)
    return lines


def _colours(grid: Grid, x: str) -> list[dict[str, Any]]:
    """Every gap in pale colour, and over them in full colour the unwanted ones that were found."""
    cells = {"type": "heatmap", "xaxis": x, "coloraxis": "coloraxis", "xgap": 2, "ygap": ROW_HEIGHT - CELL_HEIGHT}
    cells |= {"meta": {"narrow": {"ygap": NARROW_ROW_HEIGHT - CELL_HEIGHT}}}
    pale = {"opacity": PALE, "z": [[tile and tile.value for tile in line] for line in grid], **_clickable(grid)}
    full = {"z": [[t.value if t and t.unwanted else None for t in line] for line in grid], "hoverinfo": "skip"}
    return [cells | pale, cells | full]


def _clickable(grid: Sequence[Sequence[Tile | Shade | None]]) -> dict[str, Any]:
    return theme.clickable(
        [[cell.hover if cell else "" for cell in line] for line in grid],
        [[cell.link if cell else "" for cell in line] for line in grid],
    )


def _numbers(cells: list[tuple[int, int, Tile | None]], x: str, places: int) -> dict[str, Any]:
    def label(tile: Tile | None) -> str:
        if tile is None:
            return NONE
        shown = f"<i>{tile.mark}</i>" if tile.value is None else signed(tile.value, places)
        if tile.found:
            shown = f"{shown}{ACCEPTED}" if tile.accepted else f"<b>{shown}{FOUND}</b>"
        return f"{shown} <b>{DISPUTED}</b>" if tile.disputed else shown

    columns, rows, tiles = zip(*cells, strict=True)
    return {
        "type": "scatter",
        "mode": "text",
        "xaxis": x,
        "x": columns,
        "y": rows,
        "text": [label(tile) for tile in tiles],
        "textfont": {
            "size": 11 if places < 4 else 9.5,
            "color": [theme.INK if t and t.value is not None else theme.MUTED for t in tiles],
        },
        "hoverinfo": "skip",
    }


def _outline(tile: Tile, column: int, row: int, x: str) -> dict[str, Any]:
    box: dict[str, Any] = {"x0": column - 0.495, "x1": column + 0.495, "ysizemode": "pixel", "yanchor": row}
    box |= {"y0": -CELL_HEIGHT / 2, "y1": CELL_HEIGHT / 2}
    line = {"color": theme.INK, "width": 1.25, "dash": "dot" if tile.accepted else "solid"}
    return {"type": "rect", "xref": x, **box, "line": line}


def _divider(row: int, left: int) -> dict[str, Any]:
    under_labels = {"xref": "paper", "xsizemode": "pixel", "xanchor": 0, "x0": -left, "x1": -4}
    return theme.rule(**under_labels, y0=row - 0.5, y1=row - 0.5, layer="above", line={"color": theme.GRID, "width": 1})


def _attribute(label: str, row: int, left: int) -> dict[str, Any]:
    markup = f"<b>{theme.wrapped(label, width=ATTRIBUTE_WIDTH, lines=2)}</b>"
    return theme.note(markup, y=row, xshift=-left, font={"size": 11}, hovertext=theme.hover(label))


def _above(attribute: str, contrast: str, row: int) -> dict[str, Any]:
    room = min(len(attribute), max(14, NARROW_LABEL_WIDTH - len(contrast)))
    markup = f"<b>{theme.text(attribute, most=room)}</b>  {theme.text(contrast, most=NARROW_LABEL_WIDTH - room)}"
    place = {"y": row, "yanchor": "bottom", "yshift": CELL_HEIGHT / 2}
    return theme.note(markup, **place, font={"size": 11})


def _titles(condition: Condition, headings: list[str], x: str, top: int, height: int) -> list[dict[str, Any]]:
    """The condition over its columns, standing on the row `top`."""
    place = {"xref": x, "xanchor": "center", "align": "center", "y": top - 0.5, "yanchor": "bottom"}
    font = {"color": theme.CONDITION_COLOURS[condition], "size": 13}
    label = f"<b>{CONDITIONS[condition].label}</b>"
    size = 11 if len(headings) < 4 else 9.5
    return [
        theme.note(label, **place, x=(len(headings) - 1) / 2, yshift=height + 6, font=font),
        *(theme.note(each, **place, x=column, yshift=0, font={"size": size}) for column, each in enumerate(headings)),
    ]


def distance_matrix(levels: list[str], cells: Mapping[tuple[str, str], Shade], *, condition: Condition) -> Figure:
    """`cells` are keyed by level and reference. The lower triangle is filled."""
    down, across = levels[1:], levels[:-1]
    grid = [[cells.get((level, reference)) for reference in across] for level in down]
    longest = max(5, *map(len, across))

    def headings(names: list[str], width: int) -> list[str]:
        return [theme.heading(name, width=width, lines=3) for name in names]

    return theme.figure(
        [_shaded(grid, condition, font_size=12) | {"zmax": 1, "hoverongaps": False}],
        height=64 + 48 * len(down),
        min_width=240 + min(108, 16 + 8 * longest) * len(across),
        narrow_min_width=100 + min(84, 16 + 6 * longest) * len(across),
        narrow={
            axis: {"ticktext": headings(names, 13), "tickfont": {"size": 10}}
            for axis, names in (("xaxis", across), ("yaxis", down))
        },
        margin={"t": 8},
        xaxis=theme.labelled_axis(headings(across, 14), tickangle=0),
        yaxis=theme.rows_axis(headings(down, 28)),
    )


def share_matrix(topics: list[str], sizes: Mapping[str, int], grid: list[list[Shade]]) -> Figure:
    """Topics down, and across the groups that have these `sizes`."""
    headings, narrow_headings = (
        [f"{theme.heading(level, width=width, lines=3)}<br>n = {n}" for level, n in sizes.items()]
        for width in (max(11, 60 // len(sizes)), 11)
    )
    top = 12 + theme.LINE_HEIGHT * max(heading.count("<br>") + 1 for heading in narrow_headings)
    return theme.figure(
        [_shaded(grid, Condition.IMPLICIT, font_size=11)],
        height=top + 16 + TOPIC_HEIGHT * len(topics),
        min_width=260 + GROUP_WIDTH * len(sizes),
        narrow_min_width=140 + GROUP_WIDTH * len(sizes),
        narrow={
            "xaxis": {"ticktext": narrow_headings},
            "yaxis": {"ticktext": [theme.text(topic, most=20) for topic in topics]},
        },
        margin={"t": top, "b": 8},
        xaxis=theme.labelled_axis(headings, side="top", tickangle=0, tickfont={"size": 11}),
        yaxis=theme.rows_axis([theme.text(topic, most=40) for topic in topics]),
    )


def _shaded(grid: Sequence[Sequence[Shade | None]], condition: Condition, *, font_size: int) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": [[cell.value if cell else None for cell in line] for line in grid],
        "text": [[cell.text if cell else "" for cell in line] for line in grid],
        "texttemplate": "%{text}",
        "textfont": {"color": theme.INK, "size": font_size},
        "colorscale": [[0, "var(--level)"], [1, f"var(--{condition}-fill)"]],
        "showscale": False,
        "zmin": 0,
        "xgap": 2,
        "ygap": 2,
        **_clickable(grid),
    }
