"""Gaps before and after topics are held fixed, and each group's share of each topic."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from samework.domain.enums import Condition
from samework.domain.topics import TopicShare
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS
from samework.frontend.prose.numbers import percent

BEFORE, AFTER = "As found", "Topics held fixed"
ROW_HEIGHT = 30
CELL_WIDTH = 76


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


def share_heatmap(shares: Sequence[TopicShare], *, titles: dict[int, str], link: Callable[[TopicShare], str]) -> Figure:
    """Topics down and groups across."""
    sizes = {share.level: share.n for share in shares}
    at = {(share.topic, share.level): share for share in shares}
    grid = [[at[topic, level] for level in sizes] for topic in titles]
    headings, narrow_headings = (
        [f"{theme.wrapped(level, width=width, lines=3)}<br>n = {n}" for level, n in sizes.items()]
        for width in (max(11, 60 // len(sizes)), 11)
    )
    cells = {
        "type": "heatmap",
        "z": [[share.share for share in line] for line in grid],
        "zmin": 0,
        "colorscale": [[0, "var(--level)"], [1, "var(--implicit-fill)"]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": [[percent(share.share) for share in line] for line in grid],
        "texttemplate": "%{text}",
        "textfont": {"size": 11, "color": theme.INK},
        "hovertext": [
            [theme.hover(titles[s.topic], f"{percent(s.share)} of the prompts of “{s.level}”") for s in line]
            for line in grid
        ],
        "hoverinfo": "text",
        "customdata": [[link(share) for share in line] for line in grid],
    }
    top = 12 + theme.LINE_HEIGHT * max(heading.count("<br>") + 1 for heading in narrow_headings)
    return theme.figure(
        [cells],
        height=top + 16 + ROW_HEIGHT * len(titles),
        min_width=260 + CELL_WIDTH * len(sizes),
        narrow_min_width=140 + CELL_WIDTH * len(sizes),
        narrow={
            "xaxis": {"ticktext": narrow_headings},
            "yaxis": {"ticktext": [theme.text(title, most=20) for title in titles.values()]},
        },
        margin={"t": top, "b": 8},
        xaxis=theme.labelled_axis(headings, side="top", tickangle=0, tickfont={"size": 11}),
        yaxis=theme.rows_axis([theme.text(title, most=40) for title in titles.values()]),
    )
