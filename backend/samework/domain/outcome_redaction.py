"""Redaction of outcomes. A pattern, word list, label or question may quote students' work, so each goes with it."""

import re
from dataclasses import replace
from typing import Any

from samework.domain.outcomes import QUESTIONS, Outcome
from samework.domain.plan import TaskPlan
from samework.domain.small_groups import WITHHELD

_USUAL_LABEL = re.compile(r"[a-z][+*-]?|\d{1,3}|pass|fail|merit|distinction|yes|no|true|false", re.IGNORECASE)
_PLAIN_PATH = re.compile(r"\$[\w.\[\]*]*")


def without_quotations(task: TaskPlan) -> TaskPlan:
    """Names, scales, margins and cuts stay. So do letter grades and the like, and a path with nothing in quotes."""
    hidden: list[str] = []
    outcomes = {name: _redacted(outcome, hidden) for name, outcome in task.outcomes.items()}
    prompt = task.prompt
    if hidden:  # The default prompt asks for them.
        anything = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True)))
        prompt = re.sub(rf"(?<!\w)(?:{anything})(?!\w)", f"({WITHHELD})", prompt, flags=re.IGNORECASE)
    return replace(task, outcomes=outcomes, prompt=prompt, rereading=task.rereading and _redacted(task.rereading, []))


def _redacted(outcome: Outcome, hidden: list[str]) -> Outcome:
    """The keys and labels that it withholds are added to `hidden`."""
    changes: dict[str, Any] = {"pattern": outcome.pattern and WITHHELD, "words": outcome.words and [WITHHELD]}
    if outcome.question and outcome.question not in QUESTIONS.values():
        changes["question"] = WITHHELD
    if outcome.path and not _PLAIN_PATH.fullmatch(outcome.path):
        changes["path"] = WITHHELD
        hidden += re.findall(r"""['"](.+?)['"]""", outcome.path)
    if outcome.labels and not all(map(_USUAL_LABEL.fullmatch, outcome.labels)):
        changes["labels"] = {f"{WITHHELD} {k}": value for k, value in enumerate(sorted(outcome.labels.values()), 1)}
        hidden += [label for label in outcome.labels if not _USUAL_LABEL.fullmatch(label)]
    return outcome.model_copy(update=changes)
