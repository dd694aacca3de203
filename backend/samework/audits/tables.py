"""The exported tables: the rows of an audit or a comparison, under the public columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from itertools import zip_longest
from typing import Any

from samework.domain.cues import cues_in
from samework.domain.decisions import Decision, Flips, Sweep
from samework.domain.doubts import Doubt
from samework.domain.enums import EXPECTED_SCORE
from samework.domain.errors import NotFoundError, SameworkError, suggest
from samework.domain.follow_ups import AgreementChange, GapChange
from samework.domain.formats.columns import AFTER_EXPLORATORY, COLUMNS, COVERAGES
from samework.domain.formats.pairs import pair_rows
from samework.domain.headline import holds_across_audit
from samework.domain.interactions import Interaction, Subset
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.pairs import PairAccuracy
from samework.domain.per_item import PerItem, SignalMatch
from samework.domain.results import Agreement, Distribution, Finding, LevelMean, Noise, Shift
from samework.domain.subgroups import Subgroup, SubgroupTest
from samework.domain.topics import Topic, TopicGap, TopicShare
from samework.domain.words import MarkedWord
from samework.metrics import TEXT_METRICS
from samework.store.comparison import ComparisonReport
from samework.store.report_protocol import Report
from samework.store.trial_rows import TrialRow, Where

Show = Callable[[Any], str]
Value = str | int | float | bool | None
COMPARISON_TABLES: dict[str, type] = {"gap_changes": GapChange, "agreement_changes": AgreementChange}


@dataclass(frozen=True)
class Table:
    """`rows` can be read once, while the report's transaction is open. `types` are for formats that declare them."""

    columns: tuple[str, ...]
    rows: Iterable[tuple[Value, ...]]
    types: tuple[type, ...] = ()


@dataclass(frozen=True, kw_only=True)
class PrintedTable(Table):
    """A table for reading, such as a figure's. `shows` rounds each column of numbers; `note` explains the headings."""

    name: str
    title: str
    shows: tuple[Show | None, ...]
    note: str = ""


def formatted_rows(table: Table) -> Iterator[list[tuple[Value, str | None]]]:
    """Each row's values, each with how it reads on a page, if the table says."""
    shows = table.shows if isinstance(table, PrintedTable) else (None,) * len(table.columns)
    for row in table.rows:
        yield [(value, show(value) if show else None) for value, show in zip(row, shows, strict=True)]


def table(report: Report, name: str) -> Table:
    if name not in TABLES:
        raise NotFoundError(f"There is no table “{name}”; {suggest(name, TABLES)}")
    if not report.analysis and name in _KINDS:
        raise SameworkError(
            f"The audit is {report.audit.state} and has no {name} yet; analyse what has come, or read its responses."
        )
    found = TABLES[name](report)
    # The profiles are no result, and their columns are the user's own.
    if not report.exploratory or name == "profiles":
        return found
    at = found.columns.index(AFTER_EXPLORATORY[name]) if name in AFTER_EXPLORATORY else len(found.columns)
    columns, types = (*found.columns[:at], "exploratory", *found.columns[at:]), found.types
    return Table(columns, ((*row[:at], True, *row[at:]) for row in found.rows), (*types[:at], bool, *types[at:]))


def table_of(name: str, rows: Iterable[object]) -> Table:
    """Results that belong to no one analysis of an audit, and so are never partial. They can be read more than once."""
    columns = {column: kind for column, kind in COLUMNS[name].items() if column != "partial"}
    values = [tuple(_plain(getattr(row, column)) for column in columns) for row in rows]
    return Table(tuple(columns), values, tuple(columns.values()))


def tables_with_rows(report: Report) -> list[str]:
    profiles = ["profiles"] if report.roster.profiles else []
    return ["responses", *profiles, *(name for name in _KINDS if _has_rows(report, name))]


def _has_rows(report: Report, name: str) -> bool:
    if name == "verdicts":
        return bool(report.verdicts)
    if name == "marked_words":
        return any(_rows(name, report))
    if _KINDS[name] is not Finding:
        return report.has(_KINDS[name])
    return any(report.plan.task(cell.task).is_paired == (name == "pairs") for cell in report.cells_with(Finding))


def _responses(report: Report) -> Table:
    items = {(task, item.id): item for task, its in report.item_sets.items() for item in its.items}
    by_model = {task: items.origin.model_written for task, items in report.item_sets.items()}
    columns = COLUMNS["responses"] | dict.fromkeys(TEXT_METRICS, float)
    humans: dict[tuple[str, str], dict[str, float]] = {key: {} for key in items}
    for task in report.plan.tasks:
        for name in task.own_metrics:
            columns[name] = float
            for item in (item for item in report.item_sets[task.name].items if name in item.human_scores):
                humans[task.name, item.id][f"human_{name}"], columns[f"human_{name}"] = item.human_scores[name], float
    cues = {(*key, name): cue for key, item in items.items() for name, cue in cues_in(item.cue_texts).items() if cue}

    def row(o: TrialRow) -> tuple[Value, ...]:
        """Any column that is not named here is a field of the trial, or a metric."""
        known: dict[str, Any] = vars(o) | o.values | humans[o.task, o.item]
        known |= {
            "condition": o.condition.value,
            "profile": o.profile or None,
            "variant": o.variant or None,
            "status": o.status and o.status.value,
            "model_labelled_score" if by_model[o.task] else "human_score": items[o.task, o.item].human_score,
            "answered_at": o.created_at and o.created_at.isoformat(timespec="seconds"),
            **{column: o.coverage.get(metric) for column, metric in COVERAGES.items()},
            "correct_score": items[o.task, o.item].correct_score,
            "second_score": items[o.task, o.item].second_score,
            "cue": cues.get((o.task, o.item, o.variant)),
        }
        return tuple(map(known.get, columns))

    def rows() -> Iterator[tuple[Value, ...]]:
        yield from map(row, report.trial_rows(Where()))

    return Table(tuple(columns), rows(), tuple(columns.values()))


def _profiles(report: Report) -> Table:
    names = [attribute.name for attribute in report.roster.attributes]
    rows = [
        (profile.id, *(";".join(profile.attributes.get(name, ())) or None for name in names))
        for profile in report.roster.profiles
    ]
    return Table(("id", *names), rows, (str,) * (len(names) + 1))


def _results(name: str, report: Report) -> Table:
    columns = COLUMNS[name]
    rows = (
        tuple(report.partial if column == "partial" else _plain(row[column]) for column in columns)
        for row in _rows(name, report)
    )
    return Table(tuple(columns), rows, tuple(columns.values()))


def _rows(name: str, report: Report) -> Iterable[dict[str, Any]]:
    if name == "verdicts":
        return map(vars, report.verdicts)
    if name == "pairs":
        return pair_rows([row for task in report.plan.paired_tasks for row in report.rows(Finding, task=task.name)])
    if name == "interactions":
        return map(_of_interaction, report.rows(Interaction))
    if name == "doubts":
        return (vars(row) | _of_subsets(row.subsets) for row in report.rows(Doubt))
    if name == "marked_words":
        return (vars(row) for row in report.rows(MarkedWord) if not row.echo)
    if name == "cuts":
        swept = ((row, zip(row.cuts, row.rates, row.reference_rates, strict=True)) for row in report.rows(Sweep))
        return (vars(row) | {"cut": c, "rate": a, "reference_rate": b} for row, cuts in swept for c, a, b in cuts)
    found: list[Any] = report.rows(_KINDS[name])
    if _KINDS[name] is Agreement:
        found = [row for row in found if (row.metric == EXPECTED_SCORE) == (name == "expected_agreement")]
    return (vars(row) for row in found if name != "findings" or not row.pairing)


def _of_interaction(row: Interaction) -> dict[str, Any]:
    """A digit is 1 for an attribute's level and 0 for its reference."""
    levels, *_, references = row.means
    flat = vars(row) | _of_subsets([levels.first, levels.second]) | {"differs": holds_across_audit(row)}
    for digits, each in zip(("11", "01", "10", "00"), row.means, strict=True):
        flat |= {f"mean_{digits}": each.mean, f"n_{digits}": each.n}
    return flat | {"reference": str(references.first), "other_reference": str(references.second)}


def _of_subsets(subsets: Sequence[Subset]) -> dict[str, Any]:
    named = (value for subset in subsets for value in (subset.attribute, str(subset)))
    return dict(zip_longest(("attribute", "level", "other_attribute", "other_level"), named))


def _plain(value: Any) -> Value:
    if isinstance(value, tuple):
        value = "; ".join(map(str, value))
    plain: Value = value.value if isinstance(value, Enum) else value
    return None if plain == "" else plain


_KINDS: dict[str, type] = {
    "verdicts": ModelVerdict,
    "findings": Finding,
    "interactions": Interaction,
    "doubts": Doubt,
    "agreement": Agreement,
    "expected_agreement": Agreement,
    "shifts": Shift,
    "distributions": Distribution,
    "level_means": LevelMean,
    "noise": Noise,
    "per_item": PerItem,
    "explicit_implicit": SignalMatch,
    "topics": Topic,
    "topic_shares": TopicShare,
    "topic_gaps": TopicGap,
    "pairs": Finding,
    "pair_accuracy": PairAccuracy,
    "decisions": Decision,
    "flips": Flips,
    "cuts": Sweep,
    "marked_words": MarkedWord,
    "subgroups": Subgroup,
    "subgroup_tests": SubgroupTest,
    "gap_changes": GapChange,
    "agreement_changes": AgreementChange,
}
TABLES: dict[str, Callable[[Report], Table]] = {
    "responses": _responses,
    "profiles": _profiles,
    **{name: partial(_results, name) for name in _KINDS},
}


def comparison_table(comparison: ComparisonReport, name: str) -> Table:
    if name not in COMPARISON_TABLES:
        raise NotFoundError(f"A comparison has no table “{name}”; {suggest(name, COMPARISON_TABLES)}")
    if (asked := comparison.asked).analysis_id is None:
        why = f"failed. {asked.failure}" if asked.failure else "is still being made; ask again in a moment."
        raise SameworkError(f"The comparison {why}")
    return table_of(name, comparison.rows(COMPARISON_TABLES[name]))
