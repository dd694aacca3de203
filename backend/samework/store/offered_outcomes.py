"""Offered outcomes: the numbers in an audit's stored replies that none of its metrics reads."""

from itertools import product

from samework.domain.calls import Reply
from samework.domain.enums import SCORE, Condition
from samework.domain.outcomes import Outcome
from samework.domain.plan import TaskPlan
from samework.metrics.outcomes.offers import unread_numbers
from samework.store.report_protocol import Report
from samework.store.trial_rows import Where

SAMPLED_REPLIES = 6


def offered_outcomes(report: Report, task: TaskPlan) -> dict[str, Outcome]:
    """From each model's first few replies in each condition. A report that withholds them has none to offer."""
    found: dict[str, Outcome] = {}
    models = report.plan.models if report.disclosure.replies and not task.is_text else ()
    for model, condition in product(models, [Condition.DEFAULT, *report.plan.compared]):
        rows = report.trial_rows(Where(model=model, task=task.name, condition=condition), limit=SAMPLED_REPLIES)
        found = unread_numbers(task, [Reply(row.text) for row in rows if row.text]) | found
    # A finished audit keeps its own score.
    return {"grade" if name == SCORE else name: outcome for name, outcome in found.items()}
