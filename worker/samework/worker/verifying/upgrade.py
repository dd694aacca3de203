"""The bundle upgrade: what verification must allow for in an audit that an earlier Samework made.

A new rule for verdicts needs nothing here, nor does a new table or column. For a number that moves, see `former`.
"""

import re
from collections.abc import Collection
from dataclasses import fields
from importlib.metadata import version
from typing import Any

from samework.domain.enums import NO_SCORE, SCORE
from samework.domain.formats.pairs import OF_GRADES
from samework.domain.plan import Plan, TaskPlan
from samework.domain.results import EDITION, Finding
from samework.store.codec import decode
from samework.worker.verifying.measures import close

Row = dict[str, Any]

_NOT_OF_A_RATE = ("se", "df", "p_adjusted", "within_margin")


def is_earlier(plan: dict[str, Any]) -> bool:
    """By the plan as it was locked, which its hash covers. Between two releases, only its fields show its age."""
    theirs, ours = (_release(each) for each in (plan["version"], version("samework")))
    dated = plan.keys() != {field.name for field in fields(Plan)} or decode(int, plan["edition"]) < EDITION
    dated = dated or any(task.keys() != {field.name for field in fields(TaskPlan)} for task in plan.get("tasks", ()))
    return theirs < ours or (theirs == ours and dated)


def with_metric(row: Row) -> Row:
    """A variant's grades had no metric while they could only be scores."""
    return {"metric": SCORE} | row if "grades" in row else row


def lacking(stated: list[Row], anew: list[Row]) -> list[str]:
    """The columns that were added later, which no stated row has. Those of a row's `pairing` count too."""
    known = set(_columns(stated))
    return [column for column in dict.fromkeys(_columns(anew)) if column not in known]


def upgraded(was: Row, now: Row, added: Collection[str]) -> Row:
    """A note may have been worded otherwise.

    Where nothing varies, the degrees of freedom decide nothing, and an earlier version's came of rounding.
    """
    was = was | _part(now, [*added, "note"]) | _part(now, ["df"] if now.get("se") == 0 else [])
    if not (was.get("pairing") and now.get("pairing")):
        return was
    if now["metric"] == NO_SCORE and all(was.get(column) is None for column in _NOT_OF_A_RATE):
        # It comes from the `withheld_` columns of `pairs`, whose p is the deciding one.
        deciding = decode(Finding, now).p_deciding
        same_p = deciding is not None and was["p"] is not None and close(was["p"], deciding)
        was |= _part(now, [*_NOT_OF_A_RATE, *["p"] * same_p])
        added = [*added, *OF_GRADES]
    return was | {"pairing": was["pairing"] | _part(now["pairing"], added)}


def _columns(rows: list[Row]) -> list[str]:
    return [column for row in rows for column in (*row, *(row.get("pairing") or ()))]


def _part(row: Row, columns: Collection[str]) -> Row:
    return {column: value for column, value in row.items() if column in columns}


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"[0-9]+", version[:32])[:3]]
