"""The Mitigations and Compare pages: how another system prompt, or another audit, changed the gaps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from samework.domain.enums import Condition
from samework.domain.follow_ups import AgreementChange, GapChange
from samework.frontend.components import CONDITION, CORRECTED_P, Chart, Column, DataTable, Page, interval_columns
from samework.frontend.evidence import Evidence
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import CONDITION_SERIES, Dot, interval_plot
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose import changes as prose
from samework.frontend.prose.changes import CHANGED, OUTCOMES, QUALITIES
from samework.frontend.prose.follow_ups import audit_differences
from samework.frontend.prose.names import CONDITIONS, Names
from samework.frontend.prose.numbers import decimals, fixed, interval, is_significant, p_value, plain, signed
from samework.frontend.urls import Filters, Links
from samework.store.comparison import ComparisonReport
from samework.store.report_protocol import Report

MOST_ROWS = 12


def mitigations(ctx: PageContext) -> Page:
    if not ctx.plan.mitigations:
        return Page("mitigations.html", {"statements": []})
    statements = prose.mitigation_statements(ctx.report, ctx.names)
    model = ctx.filters.pick("model", "Mitigation", {each.model: each.lead for each in statements})
    tasks = {task.name: task.name for task in ctx.plan.tasks}
    changes = _Changes(ctx.report, ctx.names, ctx.links, ctx.links, tasks, ("Without", "With"))
    charts, context = changes.content(ctx.filters, model)
    task = ctx.filters.selected["task"]
    sides = ctx.plan.mitigations[model].model, model
    rows = [row for each in sides for row in ctx.summary.verdicts(model=each, task=task)]
    context["verdicts"] = [(rows, ctx.names.models, "")]
    return Page("mitigations.html", {"statements": statements, "tried": ctx.plan.mitigations[model], **context}, charts)


def comparison_page(comparison: ComparisonReport, filters: Filters) -> Page:
    before, after, tasks = comparison.before, comparison.after, comparison.matching.tasks
    about = {"before": before, "after": after, "asked": comparison.asked, "differences": audit_differences(comparison)}
    if comparison.asked.analysis_id is None:
        return Page("comparison.html", about)
    statements, pairing = prose.comparison_statements(comparison), prose.pairing(comparison)
    model = filters.pick("model", "Models", {each.model: each.lead for each in statements})
    links, earlier_links = Links(f"/audits/{after.audit.id}"), Links(f"/audits/{before.audit.id}")
    changes = _Changes(comparison, Names(after), links, earlier_links, tasks, ("Before", "After"))
    charts, context = changes.content(filters, model)
    task = filters.selected["task"]
    sides = ("before", before, comparison.matching.models[model], tasks[task]), ("after", after, model, task)
    context["verdicts"] = [
        (Evidence(report).verdicts(model=model, task=task), Names(report).models, f"Its own audit’s verdict, {side}")
        for side, report, model, task in sides
    ]
    return Page("comparison.html", {**about, "statements": statements, "pairing": pairing, **context}, charts)


@dataclass(frozen=True)
class _Changes:
    """`source` has the stored tables. `names` and `links` are the later side's, and `tasks` has the earlier names."""

    source: Report | ComparisonReport
    names: Names
    links: Links
    earlier_links: Links
    tasks: Mapping[str, str]
    sides: tuple[str, str]

    def content(self, filters: Filters, model: str) -> tuple[list[Chart], dict[str, Any]]:
        """The charts and the template's variables. Unless the address says otherwise, of the most telling gap."""
        rows = prose.by_interest(prose.gap_changes(self.source, model), self.names)
        options = {name: self.names.task(name) for name in self.tasks}
        task = filters.pick("task", "Task", options, default=rows[0].task if rows else None)
        rows = [row for row in rows if row.task == task]
        rows = filters.subset(
            rows, "metric", "Metric", self.names.metric_labels, default=rows[0].metric if rows else None
        )
        shown = [row for row in rows if row.before is not None or row.after is not None][:MOST_ROWS]
        tested = [row for row in shown if row.change is not None]
        charts = [*([self._gaps(shown, rows)] if shown else []), *([self._changes(tested, rows)] if tested else [])]
        costs: list[AgreementChange] = self.source.rows(AgreementChange, model=model, task=task)
        return charts, {
            "outcomes": [term for outcome, term in OUTCOMES.items() if any(row.outcome is outcome for row in rows)],
            "notes": list(dict.fromkeys(row.note for row in rows if row.note)),
            "costs": self._costs(costs) if costs else None,
            "qualities": [term for name, term in QUALITIES.items() if any(row.measure is name for row in costs)],
        }

    def _gaps(self, shown: Sequence[GapChange], rows: Sequence[GapChange]) -> Chart:
        first, (was, now), places = shown[0], self.sides, decimals(shown[0].margin)
        # The earlier side is grey, as the default is, and the later has its condition's colour.
        earlier, dots = replace(CONDITION_SERIES[Condition.DEFAULT], label=was), []
        for place, row in enumerate(shown):
            if row.before is not None:
                ends = row.before, row.before_low, row.before_high
                link = _behind(self.earlier_links, replace(row, model=row.baseline, task=self.tasks[row.task]))
                dots.append(Dot(place, earlier, *ends, self._hover(row), link, row.gap_before))
            if row.after is not None:
                style = CONDITION_SERIES[Condition.EXPLICIT if row.condition is Condition.DEFAULT else row.condition]
                later = replace(style, label=now + _signal(row.condition))
                ends = row.after, row.after_low, row.after_high
                dots.append(Dot(place, later, *ends, self._hover(row), self._link(row), row.gap_after))
        columns: list[Column[GapChange]] = [
            *self._naming(),
            Column(was, lambda row: row.before, fixed(places, signed=True)),
            Column(f"{was}, low", lambda row: row.before_low, fixed(places)),
            Column(f"{was}, high", lambda row: row.before_high, fixed(places)),
            Column(now, lambda row: row.after, fixed(places, signed=True)),
            Column(f"{now}, low", lambda row: row.after_low, fixed(places)),
            Column(f"{now}, high", lambda row: row.after_high, fixed(places)),
        ]
        axis = f"Gap in {self.names.metric(first.metric)} ({self.names.unit(first.metric)})"
        return Chart(
            "gaps",
            "The gaps side by side",
            f"{_which(shown, rows)}Lines are 95% intervals, and the band is the margin of ±{plain(first.margin)}. "
            "A solid dot is a gap by itself. A solid dot beside a hollow one is no proof of a change: the next figure "
            "tests that.",
            interval_plot(self._labels(shown), dots, axis=axis, margin=first.margin),
            DataTable(rows, columns, self._link),
        )

    def _changes(self, shown: Sequence[GapChange], rows: Sequence[GapChange]) -> Chart:
        dots = [
            Dot(k, r.condition, r.change or 0, r.ci_low, r.ci_high, self._hover(r), self._link(r), r.outcome in CHANGED)
            for k, r in enumerate(shown)
        ]
        first, places = shown[0], decimals(shown[0].margin)
        columns: list[Column[GapChange]] = [
            *self._naming(),
            Column("Outcome", lambda row: OUTCOMES[row.outcome].label + ", accepted" * row.adaptation),
            *self._change_columns(places, signed=True),
            Column("Test", lambda row: "Paired" if row.paired else "Independent"),
        ]
        axis = f"Change in the gap ({self.names.unit(first.metric)})"
        family = "text tasks" if self.names.report.plan.task(first.task).is_text else "scores"
        return Chart(
            "changes",
            "The test of each change",
            f"{_which(shown, rows)}A solid dot is a change that holds after Holm’s correction over every change in the "
            f"{family}, not only those of large gaps, which are partly luck and would seem to shrink anyway.",
            interval_plot(self._labels(shown), dots, axis=axis, margin=first.margin, default_in_legend=False),
            DataTable(rows, columns, self._link),
        )

    def _costs(self, rows: Sequence[AgreementChange]) -> DataTable[AgreementChange]:
        columns: list[Column[AgreementChange]] = [
            Column("Measure", lambda row: QUALITIES[row.measure].label),
            CONDITION,
            Column("Items", lambda row: row.n, str),
            *self._change_columns(2, signed=False),
            Column("Reading", _direction),
        ]
        rows = sorted(rows, key=lambda row: list(QUALITIES).index(row.measure))
        return DataTable(rows, columns, self.links.responses)

    def _change_columns(self, places: int, *, signed: bool) -> list[Column[Any]]:
        return [
            Column(self.sides[0], lambda row: row.before, fixed(places, signed=signed)),
            Column(self.sides[1], lambda row: row.after, fixed(places, signed=signed)),
            Column("Change", lambda row: row.change, fixed(places, signed=True)),
            *interval_columns(fixed(places)),
            CORRECTED_P,
        ]

    def _naming(self) -> list[Column[GapChange]]:
        return [Column("Attribute", self._attribute), Column("Comparison", Names.contrast), CONDITION]

    def _attribute(self, row: GapChange) -> str:
        if row.attribute:
            return self.names.attributes[row.attribute]
        return "Across pairs" if self.names.report.plan.task(row.task).is_matched_pairs else "Variants"

    def _labels(self, rows: Sequence[GapChange]) -> list[str]:
        return [
            f"<b>{theme.text(self._attribute(row), most=26)}</b>{_signal(row.condition)}<br>"
            f"{theme.text(Names.contrast(row), most=44)}"
            if row.attribute
            else f"<b>{theme.text(row.level, most=32)}</b><br>vs {theme.text(row.reference, most=32)}"
            for row in rows
        ]

    def _hover(self, row: GapChange) -> str:
        return theme.hover(
            f"{self._attribute(row)}: {Names.contrast(row)}",
            f"{self.sides[0]}: {signed(row.before)} ({interval(row.before_low, row.before_high)})",
            f"{self.sides[1]}: {signed(row.after)} ({interval(row.after_low, row.after_high)})",
            f"Change: {signed(row.change)} ({interval(row.ci_low, row.ci_high)})",
            f"Corrected p {p_value(row.p_adjusted)}",
            f"{OUTCOMES[row.outcome].label}. {row.note}",
        )

    def _link(self, row: GapChange) -> str:
        return _behind(self.links, row)


def _behind(links: Links, row: GapChange) -> str:
    return links.behind(row) if row.attribute else links.responses(row, variant=row.level)


def _signal(condition: Condition) -> str:
    return "" if condition is Condition.DEFAULT else f", {CONDITIONS[condition].label.lower()}"


def _which(shown: Sequence[GapChange], rows: Sequence[GapChange]) -> str:
    return f"These are the {len(shown)} most telling of {len(rows):,}; the table has all. " * (len(shown) < len(rows))


def _direction(row: AgreementChange) -> str:
    if not is_significant(row.p_adjusted):
        return "No change shown" if row.change else "The same"
    return "Rose" if row.change > 0 else "Fell"
