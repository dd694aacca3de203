"""Verdicts by model: the audit's own rule, applied to one model in one task and condition. Every badge shows one."""

from collections import defaultdict
from dataclasses import dataclass

from samework.domain.enums import COMPARED, Condition, Verdict
from samework.domain.headline import verdict_of
from samework.domain.plan import Plan
from samework.domain.results import Results


@dataclass(frozen=True)
class ModelVerdict:
    """Over all metrics, and corrected for the whole audit. A task of variants has only the default condition."""

    model: str
    task: str
    condition: Condition
    verdict: Verdict


def model_verdicts(plan: Plan, results: Results) -> list[ModelVerdict]:
    """Of those that have results, in the plan's order. Findings between groups that don't hold may be left out."""
    parts: dict[tuple[str, str, Condition], Results] = defaultdict(Results)
    for table in ("cells", "findings", "interactions"):
        for row in getattr(results, table):
            getattr(parts[row.model, row.task, row.condition], table).append(row)
    scopes = (
        (model, task.name, condition)
        for model in plan.models
        for task in plan.tasks
        for condition in ([Condition.DEFAULT] if task.is_paired else COMPARED)
    )
    return [ModelVerdict(*scope, verdict_of(plan, parts[scope])) for scope in scopes if scope in parts]
