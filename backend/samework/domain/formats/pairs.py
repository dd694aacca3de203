"""The `pairs` table: a projection of the findings on variants, and the upgrade of the rows that 0.3.0 stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from samework.domain.enums import NO_SCORE, RATES, SCORE, TEXT_RATES
from samework.domain.pairs import POOLED
from samework.domain.results import Finding, gravest_rate

Row = dict[str, Any]

_SHARED = ("model", "task", "item", "reference", "verdict", "margin", "se", "ci_low", "ci_high", "df", "p")
_JUDGED = ("p_adjusted", "p_audit", "within_margin", "note")
_OF_FINDING = {"variant": "level", "delta": "estimate", "n": "n_level", "n_reference": "n_reference"}
_OF_FINDING |= {name: name for name in (*_SHARED, *_JUDGED)}
_OF_RATE = {"withheld_delta": "estimate"} | {
    f"withheld_{n}": n for n in ("ci_low", "ci_high", "p", "p_audit", "verdict")
}
_COUNTS = ("is_control", "pairs", "missing", "missing_reference", "missing_p", "lost", "lost_reference", "lost_p")
OF_GRADES = ("mean", "mean_reference", "d", "bound", "control_delta", "control_ci_low", "control_ci_high", "control_p")


def pair_rows(findings: Sequence[Finding]) -> Iterator[Row]:
    """A row for each finding, with that on withheld replies in its `withheld_` columns.

    A text task has several ways to withhold a reply, so each has its own row too.
    """
    rates = defaultdict(list)
    for row in (row for row in findings if row.metric in RATES):
        rates[row.model, row.task].append(row)
    for row in findings:
        if row.pairing and row.metric != NO_SCORE:
            rate = None if row.item or row.metric in TEXT_RATES else gravest_rate(rates[row.model, row.task], row.level)
            of_rate = vars(rate) | {"p": rate.p_deciding} if rate else {}
            yield {
                **{column: getattr(row, field) for column, field in _OF_FINDING.items()},
                **{column: of_rate.get(field) for column, field in _OF_RATE.items()},
                **vars(row.pairing),
                "scope": {"": "across", POOLED: "pooled"}.get(row.item, "pair"),
                "t": row.t,
                "metric": row.metric,
            }


def upgraded_result(table: str, row: Row) -> list[tuple[str, Row]]:
    """A bundle's row of results, as the rows of today's tables."""
    if table == "pairs":
        return [("findings", finding) for finding in findings_of_pair_row(row)]
    return [(table, row)]


def findings_of_pair_row(row: Mapping[str, Any]) -> Iterator[Row]:
    """The reverse, as stored JSON. Migration 0015 and old bundles rely on it, so its output never changes."""
    view = "these_items" if row.get("item") else "general"
    finding = {field: row.get(column) for column, field in _OF_FINDING.items()}
    finding |= {"metric": SCORE, "condition": "default", "view": view, "attribute": "", "contrast": "pair"}
    counts, of_grades = ({name: row[name] for name in names if name in row} for names in (_COUNTS, OF_GRADES))
    finding |= {"n_cut": None, "adaptation": False, "pairing": counts | of_grades}
    yield finding
    if row.get("withheld_verdict"):
        unstated = dict.fromkeys(("se", "df", "p_adjusted", "within_margin"))
        of_rate = {field: row.get(column) for column, field in _OF_RATE.items()}
        yield finding | unstated | of_rate | {"metric": NO_SCORE, "margin": 0.05, "note": "", "pairing": counts}
