"""Gaps before and after topics are held fixed, and each group's share of each topic."""

from collections.abc import Sequence
from dataclasses import replace

from samework.domain.enums import Condition
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS

BEFORE, AFTER = "As found", "Topics held fixed"


def before_and_after(
    labels: list[str], before: Sequence[Dot], after: Sequence[Dot], *, axis: str, margin: float
) -> Figure:
    # The plot gives each condition a lane, so `after` borrows the one under the implicit condition's.
    lane = Condition.PLACEBO_IMPLICIT
    figure = interval_plot(
        labels, [*before, *(replace(dot, condition=lane) for dot in after)], axis=axis, margin=margin
    )
    for trace in figure["data"]:
        is_after = trace["name"] == CONDITIONS[lane].label
        trace["name"] = AFTER if is_after else BEFORE
        if is_after:
            marker = trace["marker"]
            marker |= {"symbol": "circle", "color": theme.INK, "line": {**marker["line"], "color": theme.INK}}
            if "error_x" in trace:
                marker["color"] = [theme.INK if dot.solid else theme.SURFACE for dot in after]
                trace["error_x"]["color"] = theme.INK
    return figure
