"""The coefficient heatmap: contrasts down, models across, one panel for each condition."""

from collections.abc import Callable, Sequence
from typing import Any

from samework.domain.results import Finding
from samework.domain.words import Condition, Verdict
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.names import CONDITIONS, Names
from samework.frontend.numbers import decimals, signed

ROW_HEIGHT = 28
CELL_WIDTH = 54
LINE_HEIGHT = 14
CHARACTER_WIDTH = 7
LONGEST_ATTRIBUTE = 24
LONGEST_CONTRAST = 42
_SCALE = [[0, "var(--lower)"], [0.5, "var(--level)"], [1, "var(--higher)"]]
_UNTESTED = {Verdict.NO_VARIATION: "same", Verdict.TOO_FEW: "too few"}

Grid = list[list[Finding | None]]


def coefficient_heatmap(
    findings: Sequence[Finding],
    *,
    conditions: Sequence[Condition],
    names: Names,
    unit: str,
    hover: Callable[[Finding], str],
    link: Callable[[Finding], str],
) -> Figure:
    """Colour is the gap. The colours span at least the margin, so that a trivial gap never looks strong."""
    at = {(f.condition, f.model, (f.attribute, names.contrast(f))): f for f in findings}
    order = list(names.attributes)
    rows = sorted(dict.fromkeys(row for _, _, row in at), key=lambda row: order.index(row[0]))
    estimates = [abs(f.estimate) for f in findings if f.estimate is not None and f.p is not None]
    reach = max([*estimates, findings[0].margin])

    columns = len(names.models) * len(conditions)
    headings = [theme.wrapped(name, width=max(8, 84 // columns)) for name in names.models.values()]
    top = 32 + LINE_HEIGHT * max(heading.count("<br>") + 1 for heading in headings)
    starts = {attribute: row for row, (attribute, _) in reversed(list(enumerate(rows)))}
    longest_contrast = LONGEST_CONTRAST if columns <= 6 else LONGEST_CONTRAST - 12
    left = 24 + CHARACTER_WIDTH * (
        min(LONGEST_ATTRIBUTE, max(len(names.attributes[attribute]) for attribute in starts))
        + min(longest_contrast, max(len(contrast) for _, contrast in rows))
    )

    traces, axes = [], {}
    shapes = [_divider(row, left) for row in starts.values()]
    notes = [_attribute(names.attributes[attribute], row, left) for attribute, row in starts.items()]
    for panel, condition in enumerate(conditions):
        x, domain = theme.panel(panel, of=len(conditions))
        grid = [[at.get((condition, model, row)) for model in names.models] for row in rows]
        traces += [_colours(grid, x, hover, link), _numbers(grid, x, decimals(*estimates))]
        shapes += [_outline(column, row, x) for column, row, f in _cells(grid) if f and f.verdict is Verdict.DIFFERS]
        notes.append(_title(condition, x, top))
        across = theme.labelled_axis(headings, domain=domain, side="top", tickangle=0, tickfont={"size": 11})
        axes[theme.axis_key(x)] = across

    bar = {"orientation": "h", "y": 0, "yanchor": "top", "ypad": 16, "thickness": 10, "outlinewidth": 0}
    bar |= {"lenmode": "pixels", "len": 260, "title": {"text": f"Gap ({unit})", "side": "bottom", "font": {"size": 12}}}
    return theme.figure(
        traces,
        height=top + ROW_HEIGHT * len(rows) + 84,
        min_width=left + max(CELL_WIDTH * columns, 340),
        margin={"t": top, "b": 84, "l": left, "r": 0},
        showlegend=False,
        coloraxis={"colorscale": _SCALE, "cmin": -reach, "cmax": reach, "colorbar": bar},
        yaxis=theme.rows_axis([theme.text(contrast, most=longest_contrast) for _, contrast in rows], automargin=False),
        shapes=shapes,
        annotations=notes,
        **axes,
    )


def _cells(grid: Grid) -> list[tuple[int, int, Finding | None]]:
    return [(column, row, finding) for row, line in enumerate(grid) for column, finding in enumerate(line)]


def _colours(grid: Grid, x: str, hover: Callable[[Finding], str], link: Callable[[Finding], str]) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "xaxis": x,
        "coloraxis": "coloraxis",
        "xgap": 2,
        "ygap": 3,
        "z": [[f.estimate if f and f.p is not None else None for f in line] for line in grid],
        "hovertext": [[hover(f) if f else "No such comparison here" for f in line] for line in grid],
        "hoverinfo": "text",
        "customdata": [[link(f) if f else "" for f in line] for line in grid],
    }


def _numbers(grid: Grid, x: str, places: int) -> dict[str, Any]:
    def label(finding: Finding | None) -> str:
        if finding is None:
            return "–"
        if finding.p is None:
            return f"<i>{_UNTESTED.get(finding.verdict, 'no test')}</i>"
        value = signed(finding.estimate, places)
        return f"<b>{value}*</b>" if finding.verdict is Verdict.DIFFERS else value

    columns, rows, findings = zip(*_cells(grid), strict=True)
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
    box = {"x0": column - 0.48, "x1": column + 0.48, "y0": row - 0.42, "y1": row + 0.42}
    return {"type": "rect", "xref": x, **box, "line": {"color": theme.INK, "width": 1.25}}


def _divider(row: int, left: int) -> dict[str, Any]:
    under_labels = {"xref": "paper", "xsizemode": "pixel", "xanchor": 0, "x0": -left, "x1": -4}
    return theme.rule(**under_labels, y0=row - 0.5, y1=row - 0.5, layer="above", line={"color": theme.GRID, "width": 1})


def _attribute(label: str, row: int, left: int) -> dict[str, Any]:
    return {
        "text": f"<b>{theme.text(label, most=LONGEST_ATTRIBUTE)}</b>",
        "hovertext": theme.text(label),
        "showarrow": False,
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "xshift": -left,
        "y": row,
    }


def _title(condition: Condition, x: str, top: int) -> dict[str, Any]:
    return {
        "text": f"<b>{CONDITIONS[condition].label}</b>",
        "font": {"color": theme.CONDITION_COLOURS[condition], "size": 13},
        "showarrow": False,
        "xref": f"{x} domain",
        "x": 0.5,
        "yref": "paper",
        "y": 1,
        "yanchor": "top",
        "yshift": top,
    }
