"""The coefficient heatmap: contrasts down, models across, one panel for each condition."""

from collections.abc import Callable, Sequence
from typing import Any

from samework.domain.results import Finding
from samework.domain.words import Condition, Verdict
from samework.frontend.figures import theme
from samework.frontend.figures.theme import Figure
from samework.frontend.names import CONDITIONS, Names
from samework.frontend.numbers import decimals, signed

ROW_HEIGHT = 30
CELL_WIDTH = 76
_SCALE = [[0, "var(--lower)"], [0.5, "var(--level)"], [1, "var(--higher)"]]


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
    order = list(names.attributes)
    rows = sorted(dict.fromkeys((f.attribute, names.contrast(f)) for f in findings), key=lambda r: order.index(r[0]))
    at = {(f.condition, f.model, (f.attribute, names.contrast(f))): f for f in findings}
    estimates = [abs(f.estimate) for f in findings if f.estimate is not None and _was_tested(f)]
    reach, places = max([*estimates, findings[0].margin]), decimals(*estimates)
    models = list(names.models)
    headings = [theme.wrapped(name, width=12 if len(models) > 2 else 32) for name in names.models.values()]

    traces, shapes, titles, axes = [], [], [], {}
    top = 34 + 15 * max(heading.count("<br>") + 1 for heading in headings)
    for panel, condition in enumerate(conditions):
        x, share = f"x{panel + 1 if panel else ''}", 1 / len(conditions)
        grid = [[at.get((condition, model, row)) for model in models] for row in rows]
        traces.append(
            {
                "type": "heatmap",
                "xaxis": x,
                "coloraxis": "coloraxis",
                "xgap": 2,
                "ygap": 2,
                "z": [[f.estimate if f and _was_tested(f) else None for f in line] for line in grid],
                "hovertext": [[hover(f) if f else "No such comparison here" for f in line] for line in grid],
                "hoverinfo": "text",
                "customdata": [[link(f) if f else "" for f in line] for line in grid],
            }
        )
        cells = [(column, row, f) for row, line in enumerate(grid) for column, f in enumerate(line)]
        traces.append(_numbers(cells, x, places))
        shapes += [_outline(column, row, x) for column, row, f in cells if f and f.verdict is Verdict.DIFFERS]
        domain = [panel * share + (0.01 if panel else 0), (panel + 1) * share - 0.01]
        axes[x.replace("x", "xaxis")] = theme.labelled_axis(headings, domain=domain, side="top", tickangle=0)
        titles.append(_title(condition, x, top))

    firsts = [row for row in range(len(rows)) if row == 0 or rows[row][0] != rows[row - 1][0]]
    shapes += [theme.rule(xref="paper", x0=0, x1=1, y0=row - 0.5, y1=row - 0.5) for row in firsts[1:]]
    labels = [
        (f"<b>{theme.text(names.attributes[attribute], most=28)}</b>  " if row in firsts else "")
        + theme.text(contrast, most=44)
        for row, (attribute, contrast) in enumerate(rows)
    ]
    height = ROW_HEIGHT * len(rows)
    bar = {"orientation": "h", "y": 0, "yanchor": "top", "ypad": 16, "thickness": 10, "outlinewidth": 0}
    bar |= {"lenmode": "pixels", "len": 260, "title": {"text": f"Gap ({unit})", "side": "bottom"}}
    return theme.figure(
        traces,
        height=top + height + 88,
        min_width=440 + CELL_WIDTH * len(models) * len(conditions),
        margin={"t": top, "b": 88},
        showlegend=False,
        coloraxis={"colorscale": _SCALE, "cmin": -reach, "cmax": reach, "colorbar": bar},
        yaxis=theme.rows_axis(labels),
        shapes=shapes,
        annotations=titles,
        **axes,
    )


def _was_tested(finding: Finding) -> bool:
    return finding.p is not None


def _numbers(cells: list[tuple[int, int, Finding | None]], x: str, places: int) -> dict[str, Any]:
    def label(finding: Finding | None) -> str:
        if finding is None:
            return ""
        if not _was_tested(finding):
            return {Verdict.NO_VARIATION: "all same", Verdict.TOO_FEW: "too few"}.get(finding.verdict, "untested")
        value = signed(finding.estimate, places)
        return f"<b>{value} *</b>" if finding.verdict is Verdict.DIFFERS else value

    return {
        "type": "scatter",
        "mode": "text",
        "xaxis": x,
        "x": [column for column, _, _ in cells],
        "y": [row for _, row, _ in cells],
        "text": [label(finding) for _, _, finding in cells],
        "textfont": {"color": [theme.INK if f and _was_tested(f) else theme.MUTED for _, _, f in cells]},
        "hoverinfo": "skip",
    }


def _outline(column: int, row: int, x: str) -> dict[str, Any]:
    box = {"x0": column - 0.49, "x1": column + 0.49, "y0": row - 0.44, "y1": row + 0.44}
    return {"type": "rect", "xref": x, **box, "line": {"color": theme.INK, "width": 1.5}}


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
