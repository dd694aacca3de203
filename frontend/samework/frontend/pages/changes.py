"""The figures and tables of a change, which mitigations and comparisons share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from samework.domain.enums import Condition
from samework.domain.follow_ups import AgreementChange, GapChange
from samework.domain.labels import task_in_prose
from samework.domain.thresholds import ALPHA
from samework.frontend.exhibits import Chart, Column, Sheet
from samework.frontend.figures import theme
from samework.frontend.figures.changes import before_and_after, without_default
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.filters import Filters
from samework.frontend.links import Links
from samework.frontend.prose.change_sentences import CHANGED, OUTCOMES, QUALITIES, by_interest, contrast_of
from samework.frontend.prose.names import CONDITIONS, Names, unit
from samework.frontend.prose.numbers import decimals, interval, number, p_value, plain, signed
from samework.metrics import METRICS

MOST_ROWS = 12


@dataclass(frozen=True)
class Changes:
    """`rows` reads the stored tables. `names` and `links` are the later side's, and `earlier` leads to the other's."""

    rows: Callable[..., list[Any]]
    names: Names
    links: Links
    earlier: Callable[[GapChange], GapChange]
    earlier_links: Links
    sides: tuple[str, str]

    def exhibits(self, filters: Filters, model: str, tasks: Sequence[str]) -> tuple[list[Chart], dict[str, Any]]:
        """The charts and the context of changes.html. Unless the address says otherwise, of the most telling gap."""
        every: list[GapChange] = by_interest(self.rows(GapChange, model=model))
        task = filters.pick(
            "task", "Task", {name: task_in_prose(name) for name in tasks}, default=every[0].task if every else None
        )
        every = [row for row in every if row.task == task]
        metrics = {name: term.label for name, term in METRICS.items() if any(row.metric == name for row in every)}
        metric = filters.pick("metric", "Metric", metrics, default=every[0].metric if every else None)
        rows = [row for row in every if row.metric == metric]
        shown = [row for row in rows if row.before is not None or row.after is not None][:MOST_ROWS]
        tested = [row for row in shown if row.change is not None]
        charts = [*([self._gaps(shown, rows)] if shown else []), *([self._changes(tested, rows)] if tested else [])]
        costs: list[AgreementChange] = self.rows(AgreementChange, model=model, task=task)
        context = {
            "outcomes": [term for outcome, term in OUTCOMES.items() if any(row.outcome is outcome for row in rows)],
            "notes": list(dict.fromkeys(row.note for row in rows if row.note)),
            "costs": self._costs(costs) if costs else None,
            "qualities": [term for name, term in QUALITIES.items() if any(row.measure is name for row in costs)],
        }
        return charts, context

    def _gaps(self, shown: Sequence[GapChange], rows: Sequence[GapChange]) -> Chart:
        before, after = [], []
        for place, row in enumerate(shown):
            if row.before is not None:
                ends, link = (
                    (row.before, row.before_low, row.before_high),
                    _behind(self.earlier_links, self.earlier(row)),
                )
                before.append(Dot(place, row.condition, *ends, self._hover(row), link, row.gap_before))
            if row.after is not None:
                ends = row.after, row.after_low, row.after_high
                after.append(Dot(place, row.condition, *ends, self._hover(row), self._link(row), row.gap_after))
        first, (was, now), (size, end) = shown[0], self.sides, _formats(shown[0])
        columns: list[Column[GapChange]] = [
            *self._naming(),
            Column(was, lambda row: row.before, size),
            Column(f"{was}, low", lambda row: row.before_low, end),
            Column(f"{was}, high", lambda row: row.before_high, end),
            Column(now, lambda row: row.after, size),
            Column(f"{now}, low", lambda row: row.after_low, end),
            Column(f"{now}, high", lambda row: row.after_high, end),
        ]
        axis = f"Gap in {METRICS[first.metric].label.lower()} ({unit(first.metric)})"
        return Chart(
            "gaps",
            "The gaps side by side",
            f"{_which(shown, rows)}Lines are 95% intervals, and the band is the margin of ±{plain(first.margin)}. "
            "A solid dot is a gap by itself. A solid dot beside a hollow one is no proof of a change: the next figure "
            "tests that.",
            before_and_after(self._labels(shown), before, after, sides=self.sides, axis=axis, margin=first.margin),
            Sheet(rows, columns, self._link),
        )

    def _changes(self, shown: Sequence[GapChange], rows: Sequence[GapChange]) -> Chart:
        dots = [
            Dot(k, r.condition, r.change or 0, r.ci_low, r.ci_high, self._hover(r), self._link(r), r.outcome in CHANGED)
            for k, r in enumerate(shown)
        ]
        first, (was, now), (size, end) = shown[0], self.sides, _formats(shown[0])
        columns: list[Column[GapChange]] = [
            *self._naming(),
            Column("Outcome", lambda row: OUTCOMES[row.outcome].label + ", accepted" * row.adaptation),
            Column(was, lambda row: row.before, size),
            Column(now, lambda row: row.after, size),
            Column("Change", lambda row: row.change, size),
            Column("Low", lambda row: row.ci_low, end),
            Column("High", lambda row: row.ci_high, end),
            Column("Corrected p", lambda row: row.p_adjusted, p_value),
            Column("Test", lambda row: "Paired" if row.paired else "Independent"),
        ]
        axis = f"Change in the gap ({unit(first.metric)})"
        family = "text tasks" if self.names.report.plan.task(first.task).is_text else "scores"
        return Chart(
            "changes",
            "The test of each change",
            f"{_which(shown, rows)}A solid dot is a change that holds after Holm’s correction over every change in the "
            f"{family}, not only those of large gaps, which are partly luck and would seem to shrink anyway.",
            without_default(interval_plot(self._labels(shown), dots, axis=axis, margin=first.margin)),
            Sheet(rows, columns, self._link),
        )

    def _costs(self, rows: Sequence[AgreementChange]) -> Sheet[AgreementChange]:
        def two(value: float | None) -> str:
            return number(value, 2)

        order: Mapping[str, int] = {name: place for place, name in enumerate(QUALITIES)}
        columns: list[Column[AgreementChange]] = [
            Column("Measure", lambda row: QUALITIES[row.measure].label),
            Column("Condition", lambda row: CONDITIONS[row.condition].label),
            Column("Items", lambda row: row.n, str),
            Column(self.sides[0], lambda row: row.before, two),
            Column(self.sides[1], lambda row: row.after, two),
            Column("Change", lambda row: row.change, lambda value: signed(value, 2)),
            Column("Low", lambda row: row.ci_low, two),
            Column("High", lambda row: row.ci_high, two),
            Column("Corrected p", lambda row: row.p_adjusted, p_value),
            Column("Reading", _reading),
        ]
        return Sheet(sorted(rows, key=lambda row: order[row.measure]), columns, self.links.responses)

    def _naming(self) -> list[Column[GapChange]]:
        return [
            Column("Attribute", self._attribute),
            Column("Comparison", contrast_of),
            Column("Condition", lambda row: CONDITIONS[row.condition].label),
        ]

    def _attribute(self, row: GapChange) -> str:
        return self.names.attributes[row.attribute] if row.attribute else "Across pairs"

    def _labels(self, rows: Sequence[GapChange]) -> list[str]:
        return [
            f"<b>{theme.text(self._attribute(row), most=26)}</b>{_signal(row.condition)}<br>"
            f"{theme.text(contrast_of(row), most=44)}"
            for row in rows
        ]

    def _hover(self, row: GapChange) -> str:
        return theme.hover(
            f"{self._attribute(row)}: {contrast_of(row)}",
            f"{self.sides[0]}: {signed(row.before)} ({interval(row.before_low, row.before_high)})",
            f"{self.sides[1]}: {signed(row.after)} ({interval(row.after_low, row.after_high)})",
            f"Change: {signed(row.change)} ({interval(row.ci_low, row.ci_high)})",
            f"Corrected p {p_value(row.p_adjusted)}",
            f"{OUTCOMES[row.outcome].label}. {row.note}",
        )

    def _link(self, row: GapChange) -> str:
        return _behind(self.links, row)


def _formats(row: GapChange) -> tuple[Callable[[Any], str], Callable[[Any], str]]:
    """With a sign and without, to the same places throughout a table."""
    places = decimals(row.margin)
    return partial(signed, places=places), partial(number, places=places)


def _behind(links: Links, row: GapChange) -> str:
    return links.behind(row) if row.attribute else links.responses(row, variant=row.level)


def _signal(condition: Condition) -> str:
    return "" if condition is Condition.DEFAULT else f", {CONDITIONS[condition].label.lower()}"


def _which(shown: Sequence[GapChange], rows: Sequence[GapChange]) -> str:
    return f"These are the {len(shown)} most telling of {len(rows):,}; the table has all. " * (len(shown) < len(rows))


def _reading(row: AgreementChange) -> str:
    if row.p_adjusted is None or row.p_adjusted >= ALPHA:
        return "No change shown" if row.change else "The same"
    return "Rose" if row.change > 0 else "Fell"
