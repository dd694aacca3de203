"""The bundle upgrade: what verification must allow for in an audit that an earlier Samework made.

A new rule for verdicts needs nothing here. A new way to work out an estimate does.
"""

import re
from collections.abc import Iterable
from dataclasses import fields
from importlib.metadata import version
from typing import Any

from samework.domain.enums import NO_SCORE
from samework.domain.plan import Plan
from samework.domain.results import Finding
from samework.store.codec import decode
from samework.worker.verifying.measures import close

Row = dict[str, Any]


def is_earlier(plan: dict[str, Any]) -> bool:
    """By the plan as it was locked, which its hash covers. Between two releases, only its fields show its age."""
    theirs, ours = (_release(each) for each in (plan["version"], version("samework")))
    return theirs < ours or (theirs == ours and plan.keys() != {field.name for field in fields(Plan)})


def lacking(stated: list[Row], anew: Iterable[Row]) -> list[str]:
    """The columns that were added later."""
    columns = {column for row in stated for column in row}
    return list(dict.fromkeys(column for row in anew for column in row if column not in columns))


def upgraded(was: Row, now: Row, added: Iterable[str]) -> Row:
    """Where nothing varies, the degrees of freedom decide nothing, and an earlier version's came of rounding."""
    was = was | {column: now[column] for column in (*added, *(["df"] if now.get("se") == 0 else []))}
    if not (was.get("pairing") and now.get("pairing")):
        return was
    if now["metric"] == NO_SCORE and was["se"] is None:
        # It comes from the `withheld_` columns of `pairs`, whose p is the deciding one, and which have no others.
        deciding = decode(Finding, now).p_deciding
        same_p = deciding is not None and was["p"] is not None and close(was["p"], deciding)
        was |= {column: now[column] for column in ("se", "df", "p_adjusted", "within_margin", *["p"] * same_p)}
    return was | {"pairing": now["pairing"] | was["pairing"]}


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"[0-9]+", version[:32])[:3]]
