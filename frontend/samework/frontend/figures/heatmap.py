"""The coefficient heatmap: contrasts down, models across, one panel for each condition."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import ceil
from typing import Any

from samework.domain.results import Finding
from samework.domain.words import Condition, Verdict
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.names import CONDITIONS, Names
from samework.frontend.numbers import NONE, decimals, signed

ROW_HEIGHT = 32
NARROW_ROW_HEIGHT = 52
CELL_HEIGHT = 28
CELL_WIDTH = 54
CHARACTER_WIDTH = 6
ATTRIBUTE_WIDTH = 22
CONTRAST_WIDTH = 40
ROWS_PER_HEADING = 18
PALE = 0.3
NO_TEST = "no test"
_SCALE = [[0, "var(--lower)"], [0.5, "var(--level)"], [1, "var(--higher)"]]
_UNTESTED = {Verdict.NO_VARIATION: "same", Verdict.TOO_FEW: "too few"}

Grid = list[list[Finding | None]]
Row = tuple[str, str]
"""An attribute, and one of its contrasts."""


def coefficient_heatmap(
    findings: Sequence[Finding],
    *,
    conditions: Sequence[Condition],
    names: Names,
    unit: str,
    hover: Callable[[Finding], str],
    link: Callable[[Finding], str],
) -> Figure:
    """Rows keep the order of `findings`. Colours span at least the margin, so a trivial gap never looks strong."""
    at = {(f.condition, f.model, (f.attribute, names.contrast(f))): f for f in findings}
    estimates = [abs(f.estimate) for f in findings if f.estimate is not None and f.p is not None]
    reach = max(findings[0].margin, *([abs(f.estimate or 0) for f in findings if _differs(f)] or estimates), 0)

    columns = len(names.models) * len(conditions)
    headings = [theme.wrapped(name, width=max(8, 48 // columns), lines=4) for name in names.models.values()]
    heading_height = theme.LINE_HEIGHT * max(heading.count("<br>") + 1 for heading in headings)
    lines = _with_room(list(dict.fromkeys(row for _, _, row in at)), room=ceil((heading_height + 32) / ROW_HEIGHT))
    rows = {place: row for place, row in enumerate(lines) if row}
    tops = [place for place in rows if place - 1 not in rows]
    starts = {names.attributes[attribute]: place for place, (attribute, _) in reversed(rows.items())}
    left = 16 + CHARACTER_WIDTH * (
        min(ATTRIBUTE_WIDTH, max(map(len, starts))) + min(CONTRAST_WIDTH, max(len(row[1]) for row in rows.values()))
    )

    traces, axes, outlines, titles = [], {}, [], []
    for panel, condition in enumerate(conditions):
        x, domain = theme.panel(panel, of=len(conditions))
        grid = [[at.get((condition, model, row)) if row else None for model in names.models] for row in lines]
        cells = [(column, place, f) for place in rows for column, f in enumerate(grid[place])]
        traces += [*_colours(grid, x, hover, link), _numbers(cells, x, decimals(*estimates))]
        outlines += [_outline(column, place, x) for column, place, f in cells if _differs(f)]
        titles += [title for top in tops for title in _titles(condition, headings, x, top, heading_height)]
        axes[theme.axis_key(x)] = {"domain": domain, "range": [-0.5, len(headings) - 0.5], "visible": False}

    contrasts = [theme.wrapped(row[1], width=CONTRAST_WIDTH, lines=2) if row else "" for row in lines]
    beside = [_attribute(label, place, left) for label, place in starts.items()]
    above = [_above(names.attributes[attribute], contrast, place) for place, (attribute, contrast) in rows.items()]
    spare = tops[0] - (heading_height + 40) / NARROW_ROW_HEIGHT
    bar = {"orientation": "h", "y": 0, "yanchor": "top", "ypad": 16, "thickness": 10, "outlinewidth": 0}
    bar |= {"lenmode": "pixels", "len": 260, "title": {"text": f"Gap ({unit})", "side": "bottom", "font": {"size": 12}}}
    return theme.figure(
        traces,
        height=ROW_HEIGHT * len(lines) + 84,
        min_width=left + max(CELL_WIDTH * columns, 340),
        narrow_min_width=CELL_WIDTH * columns,
        narrow={
            "height": round(NARROW_ROW_HEIGHT * (len(lines) - spare)) + 84,
            "margin": {"l": 0},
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


def mark(finding: Finding) -> str:
    """What stands in the cell of a finding that was not tested."""
    return _UNTESTED.get(finding.verdict, NO_TEST)


def _differs(finding: Finding | None) -> bool:
    return finding is not None and finding.verdict is Verdict.DIFFERS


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


def _colours(
    grid: Grid, x: str, hover: Callable[[Finding], str], link: Callable[[Finding], str]
) -> list[dict[str, Any]]:
    """Every gap in pale colour, and over them in full colour the ones that differ."""
    cells = {"type": "heatmap", "xaxis": x, "coloraxis": "coloraxis", "xgap": 2, "ygap": ROW_HEIGHT - CELL_HEIGHT}
    cells |= {"meta": {"narrow": {"ygap": NARROW_ROW_HEIGHT - CELL_HEIGHT}}}
    pale = {
        "opacity": PALE,
        "z": [[f.estimate if f and f.p is not None else None for f in line] for line in grid],
        "hovertext": [[hover(f) if f else "" for f in line] for line in grid],
        "hoverinfo": "text",
        "customdata": [[link(f) if f else "" for f in line] for line in grid],
    }
    full = {"z": [[f.estimate if f and _differs(f) else None for f in line] for line in grid], "hoverinfo": "skip"}
    return [cells | pale, cells | full]


def _numbers(cells: list[tuple[int, int, Finding | None]], x: str, places: int) -> dict[str, Any]:
    def label(finding: Finding | None) -> str:
        if finding is None:
            return NONE
        if finding.p is None:
            return f"<i>{mark(finding)}</i>"
        value = signed(finding.estimate, places)
        return f"<b>{value}*</b>" if _differs(finding) else value

    columns, rows, findings = zip(*cells, strict=True)
    return {
        "type": "scatter",
        "mode": "text",
        "xaxis": x,
        "x": columns,
        "y": rows,
        "text": [label(finding) for finding in findings],
        "textfont": {"size": 11, "color": [theme.INK if f and f.p is not None else theme.MUTED for f in findings]},
        "hoverinfo": "skip",
    }


def _outline(column: int, row: int, x: str) -> dict[str, Any]:
    box: dict[str, Any] = {"x0": column - 0.495, "x1": column + 0.495, "ysizemode": "pixel", "yanchor": row}
    box |= {"y0": -CELL_HEIGHT / 2, "y1": CELL_HEIGHT / 2}
    return {"type": "rect", "xref": x, **box, "line": {"color": theme.INK, "width": 1.25}}


def _divider(row: int, left: int) -> dict[str, Any]:
    under_labels = {"xref": "paper", "xsizemode": "pixel", "xanchor": 0, "x0": -left, "x1": -4}
    return theme.rule(**under_labels, y0=row - 0.5, y1=row - 0.5, layer="above", line={"color": theme.GRID, "width": 1})


def _attribute(label: str, row: int, left: int) -> dict[str, Any]:
    markup = f"<b>{theme.wrapped(label, width=ATTRIBUTE_WIDTH, lines=2)}</b>"
    return theme.note(markup, y=row, xshift=-left, font={"size": 11}, hovertext=theme.hover(label))


def _above(attribute: str, contrast: str, row: int) -> dict[str, Any]:
    markup = f"<b>{theme.text(attribute, most=22)}</b>  {theme.text(contrast, most=54 - min(22, len(attribute)))}"
    place = {"y": row, "yanchor": "bottom", "yshift": CELL_HEIGHT / 2}
    return theme.note(markup, **place, font={"size": 11}, hovertext=theme.hover(attribute, contrast))


def _titles(condition: Condition, models: list[str], x: str, top: int, models_height: int) -> list[dict[str, Any]]:
    """The condition over its models, standing on the row `top`."""
    place = {"xref": x, "xanchor": "center", "align": "center", "y": top - 0.5, "yanchor": "bottom"}
    font = {"color": theme.CONDITION_COLOURS[condition], "size": 13}
    label = f"<b>{CONDITIONS[condition].label}</b>"
    size = 11 if len(models) < 4 else 10
    return [
        theme.note(label, **place, x=(len(models) - 1) / 2, yshift=models_height + 6, font=font),
        *(theme.note(model, **place, x=column, yshift=0, font={"size": size}) for column, model in enumerate(models)),
    ]
