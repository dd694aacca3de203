"""Gaps on two sides of a change, and false alarms against what is promised."""

from collections.abc import Sequence
from dataclasses import replace

from samework.domain.enums import Condition
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS


def before_and_after(
    labels: list[str], before: Sequence[Dot], after: Sequence[Dot], *, sides: tuple[str, str], axis: str, margin: float
) -> Figure:
    """The earlier side is drawn as the default is, in grey, and the later in its condition's colour."""
    conditions = {dot.condition for dot in after}
    lanes = [replace(dot, condition=Condition.DEFAULT) for dot in before]
    lanes += [
        replace(dot, condition=Condition.EXPLICIT) if dot.condition is Condition.DEFAULT else dot for dot in after
    ]
    figure = interval_plot(labels, lanes, axis=axis, margin=margin)
    for trace in figure["data"]:
        if trace["name"] == CONDITIONS[Condition.DEFAULT].label:
            trace["name"] = sides[0]
        else:
            trace["name"] = sides[1] if Condition.DEFAULT in conditions else f"{sides[1]}, {trace['name'].lower()}"
    return figure


def without_default(figure: Figure) -> Figure:
    """Matched pairs are run with no context, which is nothing that a legend need say."""
    if all(trace["name"] == CONDITIONS[Condition.DEFAULT].label for trace in figure["data"]):
        figure["layout"]["showlegend"] = False
    return figure


def false_alarm_plot(labels: list[str], dots: Sequence[Dot], *, promised: float) -> Figure:
    """In per cent."""
    figure = without_default(interval_plot(labels, dots, axis="Shuffles with a false alarm (%)"))
    layout = figure["layout"]
    line = {"color": theme.MUTED, "width": 1.5, "dash": "dash"}
    limit = theme.rule(x0=promised, x1=promised, y0=-1, y1=len(labels), line=line)
    layout["shapes"] = [*layout["shapes"], limit]
    layout["meta"]["narrow"]["shapes"] = [*layout["meta"]["narrow"]["shapes"], limit]
    layout["xaxis"]["range"][1] = max(layout["xaxis"]["range"][1], 2 * promised)
    return figure
