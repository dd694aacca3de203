"""The rewriting runs that hold an audit's work, and which of them go when it is deleted."""

from collections.abc import Iterator

from samework.design.rewrites import rewriting_template
from samework.domain.enums import State
from samework.domain.formats.bundle import arrival_of
from samework.domain.material import ItemSet
from samework.domain.plan import AuditRecord, TaskPlan
from samework.store import accounts, audits, batches, datasets
from samework.store.database import Tx


def with_rewrites(tx: Tx) -> list[AuditRecord]:
    """Among them are all that write or use rewrites, the newest first. One that came in a bundle could say anything."""
    return [audit for audit in audits.newest_first(tx, mentioning="rewrite") if not arrival_of(audit)]


def runs_of(tx: Tx, audit: AuditRecord) -> tuple[list[AuditRecord], list[AuditRecord]]:
    """Those that go with it, and the others that have some of its work.

    One goes if it is idle, has the same owner, and wrote rewrites for this audit and for no other.
    """
    if not any(task.model_written for task in audit.plan.tasks):
        return [], []
    others = [each for each in with_rewrites(tx) if each.id != audit.id]
    going, staying = list[AuditRecord](), list[AuditRecord]()
    for run in (run for run in others if run.plan.is_rewriting):
        if not (uses := list(_uses(tx, audit, run))):
            continue
        is_idle = run.state is not State.RUNNING and not batches.unclosed(tx, run.id)
        is_its = any(uses) and accounts.owner_of(tx, run.id) == accounts.owner_of(tx, audit.id)
        is_shared = any(any(_uses(tx, other, run)) for other in others)
        (going if is_idle and is_its and not is_shared else staying).append(run)
    return going, staying


def _uses(tx: Tx, audit: AuditRecord, run: AuditRecord) -> Iterator[bool]:
    """For each of the run's tasks that has work of the audit's: whether the audit has that task's instruction."""
    asked = () if audit.plan.imported or arrival_of(audit) else audit.spec["tasks"]
    for task, given in zip(audit.plan.tasks, asked, strict=False):
        if not task.model_written:
            continue
        texts = texts_of(tx, task)
        instructions = (given["variants"][name]["rewrite"] for name in task.model_written)
        prompts = {str(rewriting_template(each, language=task.language)) for each in instructions}
        for its in run.plan.tasks:
            if texts & texts_of(tx, its):
                yield its.prompt in prompts


def texts_of(tx: Tx, task: TaskPlan) -> set[str]:
    return {item.original or item.text for item in datasets.load(tx, ItemSet, task.items).items}
