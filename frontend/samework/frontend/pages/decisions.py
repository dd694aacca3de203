"""The Decisions page: who passes a yes-or-no outcome, whose decisions flip, and what another cut would change."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from samework.domain.decisions import FOUR_FIFTHS, Decision, Flips, Sweep
from samework.domain.enums import PLACEBO_OF, Condition
from samework.domain.material import Scale
from samework.domain.plan import TaskPlan
from samework.frontend.components import Chart, Column, DataTable, Page, interval_columns
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, Series, interval_plot
from samework.frontend.figures.sweep import sweep_plot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.decisions import against, describe_decision, lower_ratio
from samework.frontend.prose.names import CONDITIONS, capital
from samework.frontend.prose.numbers import fixed, interval, number, plain

MOST_ROWS = 30
_RATIOS = Scale(0, 3)
_ONE, _OTHER = theme.CONDITION_COLOURS[Condition.EXPLICIT], theme.CONDITION_COLOURS[Condition.IMPLICIT]


class _Words(NamedTuple):
    rate: str
    share: str
    up: str
    down: str


_PASSING = _Words("Pass rate", "the same work that passed", "Fail to pass", "Pass to fail")
_JUDGED = _Words("Yes rate", "replies to the same work that got a yes from the judge", "No to yes", "Yes to no")


def _words(ctx: PageContext, row: Decision | Flips) -> _Words:
    return _JUDGED if ctx.plan.task(row.task).outcomes[row.metric].judge else _PASSING


def decisions(ctx: PageContext) -> Page:
    cells, filters, names = ctx.report.cells_with(Decision), ctx.filters, ctx.names
    if not cells:
        return Page("decisions.html", {"answer": "", "withheld": False})
    cells = filters.subset(cells, "task", "Task", names.task_options(ctx.plan.tasks))
    cells = filters.subset(cells, "metric", "Outcome", names.metric_labels)
    every = ctx.report.rows(Decision, task=cells[0].task, metric=cells[0].metric)
    worst = min(every, key=lower_ratio) if every else cells[0]  # The page opens on it.
    cells = filters.subset(cells, "model", "Model", names.models, default=worst.model)
    conditions = {str(condition): term.label for condition, term in CONDITIONS.items()}
    cell = filters.subset(cells, "condition", "Condition", conditions, default=worst.condition)[0]
    task, rows = ctx.plan.task(cell.task), ctx.report.rows(Decision, **vars(cell))
    if not rows:
        return Page("decisions.html", {"answer": "", "withheld": True})
    flips = ctx.report.rows(Flips, model=cell.model, task=cell.task, metric=cell.metric)
    widest, outcome = min(rows, key=lower_ratio), task.outcomes[cell.metric]
    context = {
        "answer": describe_decision(widest, names),
        "compared": len(rows),
        "cut": outcome.of and f"{names.metric(outcome.of)} is {plain(outcome.cut)} or more",
        "outcome": names.metric(cell.metric),
        "judged": bool(outcome.judge),
        "finding": _link(ctx, widest),
        "withheld": ctx.report.groups_only and not task.is_paired,
    }
    drawn = sorted(sorted(rows, key=lower_ratio)[:MOST_ROWS], key=rows.index)
    charts = [
        _rates(ctx, rows, drawn),
        _ratios(ctx, rows, drawn),
        _flips(ctx, task, [row for row in flips if row.condition in (cell.condition, PLACEBO_OF.get(cell.condition))]),
        _sweep(ctx, task, ctx.report.rows(Sweep, **vars(cell)), widest),
    ]
    return Page("decisions.html", context, charts)


def _rates(ctx: PageContext, rows: list[Decision], drawn: Sequence[Decision]) -> Chart:
    sides = Series(0, "The first named", _ONE, "circle"), Series(1, "Those it is set against", theme.MUTED, "diamond")
    dots = [
        Dot(place, side, 100 * rate, None, None, _hover(ctx, row), _link(ctx, row))
        for place, row in enumerate(drawn)
        for side, rate in zip(sides, (row.rate, row.reference_rate), strict=True)
    ]
    rest = f" These are the {len(drawn)} that are furthest apart; the table has all." * (len(drawn) < len(rows))
    words = _words(ctx, rows[0])
    figure = interval_plot(_labels(ctx, drawn), dots, axis=f"{words.rate} (%)")
    return Chart("rates", f"{words.rate}s", f"The share of {words.share}.{rest}", figure, _table(ctx, rows))


def _ratios(ctx: PageContext, rows: list[Decision], drawn: Sequence[Decision]) -> Chart | None:
    if not (drawn := [row for row in drawn if row.ratio is not None]):
        return None
    series = Series(0, "Ratio", _ONE, "circle")
    dots = [
        Dot(place, series, row.ratio or 0, row.ci_low, row.ci_high, _hover(ctx, row), _link(ctx, row))
        for place, row in enumerate(drawn)
    ]
    rules = (FOUR_FIFTHS, 1, 1 / FOUR_FIFTHS)
    figure = interval_plot(_labels(ctx, drawn), dots, axis="Ratio", zero=False, scale=_RATIOS, thresholds=rules)
    return Chart(
        "ratios",
        f"The ratio of the {_words(ctx, rows[0]).rate.lower()}s",
        "At 1 the two sides fare alike. Lines are 95% intervals, uncorrected. The outer dashes are at four-fifths "
        "either way, a rule of thumb from US employment law: staying inside them clears nothing.",
        figure,
        _table(ctx, rows),
    )


def _flips(ctx: PageContext, task: TaskPlan, rows: list[Flips]) -> Chart | None:
    def heading(row: Flips) -> tuple[str, str]:
        if row.attribute:
            return ctx.names.attributes[row.attribute], row.level
        if row.level:
            return "Control" if row.level == task.control else "Variant", row.level
        return CONDITIONS[
            row.condition
        ].label, "All placebos" if row.condition in PLACEBO_OF.values() else "All profiles"

    if not rows:
        return None
    rows = sorted(rows, key=lambda row: row.level not in ("", task.control))
    words = _words(ctx, rows[0])
    up, down = Series(0, words.up, _ONE, "triangle-up"), Series(1, words.down, _OTHER, "triangle-down")
    dots = [
        Dot(place, way, 100 * share, None, None, theme.hover(": ".join(heading(row)), _percent(share)), _link(ctx, row))
        for place, row in enumerate(rows[:MOST_ROWS])
        for way, share in ((up, row.up), (down, row.down))
    ]
    columns: list[Column[Flips]] = [
        Column("Of", lambda row: heading(row)[0]),
        Column("Group", lambda row: heading(row)[1]),
        Column(up.label, lambda row: row.up, _percent),
        Column(down.label, lambda row: row.down, _percent),
    ]
    baseline, neutral = ("the first variant", "a control") if task.is_paired else ("no context", "placebos")
    has_neutral = any(row.condition in PLACEBO_OF.values() or row.level == task.control for row in rows)
    beside = f"read the others against {neutral}" if has_neutral else f"without {neutral} these show no bias"
    return Chart(
        "flips",
        "Decisions that flip",
        f"The share of decisions that differ from the same work’s with {baseline}. Any change of words flips some "
        f"work that is near the cut, so {beside}.",
        interval_plot([_label(*heading(row)) for row in rows[:MOST_ROWS]], dots, axis="Decisions that flipped (%)"),
        DataTable(rows, columns, lambda row: _link(ctx, row)),
    )


def _sweep(ctx: PageContext, task: TaskPlan, rows: list[Sweep], widest: Decision) -> Chart | None:
    if not rows:
        return None
    by_title = {": ".join(_heading(ctx, row)): row for row in rows}
    options = {title: title for title in by_title}
    row = by_title[ctx.filters.pick("swept", "Other cuts for", options, default=": ".join(_heading(ctx, widest)))]
    outcome, lines = task.outcomes[row.metric], [(row.level, row.rates), (against(row), row.reference_rates)]
    columns: list[Column[int]] = [
        Column("Cut", row.cuts.__getitem__, plain),
        *(Column[int](capital(name), rates.__getitem__, _percent) for name, rates in lines),
        Column("Ratio", lambda k: row.rates[k] / row.reference_rates[k] if row.reference_rates[k] else None, fixed(2)),
    ]
    axis = f"Least {ctx.names.metric(outcome.of or '')} that passes"
    return Chart(
        "sweep",
        "Pass rates at other cuts",
        f"The dashed line is the audit’s own cut of {plain(outcome.cut)}. The others are exploratory: among many "
        "cuts, some will show a gap by chance.",
        sweep_plot(row.cuts, lines, own=outcome.cut or 0, axis=theme.text(axis), link=_link(ctx, row)),
        DataTable(range(len(row.cuts)), columns, lambda _: _link(ctx, row)),
    )


def _table(ctx: PageContext, rows: list[Decision]) -> DataTable[Decision]:
    columns: list[Column[Any]] = [
        Column("Attribute", lambda row: _heading(ctx, row)[0]),
        Column("Group", lambda row: row.level),
        Column("Against", against),
        Column(_words(ctx, rows[0]).rate, lambda row: row.rate, _percent),
        Column("Theirs", lambda row: row.reference_rate, _percent),
        Column("Ratio", lambda row: row.ratio, fixed(2)),
        *interval_columns(fixed(2)),
    ]
    return DataTable(rows, columns, lambda row: _link(ctx, row))


def _heading(ctx: PageContext, row: Decision | Sweep) -> tuple[str, str]:
    of = (
        capital(row.attribute or "variant")
        if row.condition is Condition.DEFAULT
        else ctx.names.attributes[row.attribute]
    )
    return of, f"{row.level} vs {against(row)}"


def _labels(ctx: PageContext, rows: Sequence[Decision]) -> list[str]:
    return [_label(*_heading(ctx, row)) for row in rows]


def _label(heading: str, rest: str) -> str:
    return f"<b>{theme.text(heading, most=36)}</b><br>{theme.text(rest, most=48)}"


def _hover(ctx: PageContext, row: Decision) -> str:
    rates = f"{_percent(row.rate)} against {_percent(row.reference_rate)}"
    ratio = f"Ratio {number(row.ratio, 2)} ({interval(row.ci_low, row.ci_high)})"
    return theme.hover(": ".join(_heading(ctx, row)), rates, ratio)


def _link(ctx: PageContext, row: Decision | Flips | Sweep) -> str:
    if row.condition is Condition.DEFAULT:
        return ctx.links.page("pairs", task=row.task, model=row.model, metric=row.metric)
    versus = "" if isinstance(row, Flips) else row.reference
    return ctx.links.responses(row, metric=row.metric, attribute=row.attribute, level=row.level, versus=versus)


def _percent(share: float) -> str:
    return f"{number(100 * share, 1)}%"
