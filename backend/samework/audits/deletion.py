"""Deletion of audits."""

from samework.audits.accounts import limits
from samework.domain.bundle import arrival_of
from samework.domain.errors import SameworkError
from samework.domain.plan import AuditRecord
from samework.domain.words import State
from samework.settings.logs import log_event
from samework.store import audits, batches, bundles, imports
from samework.store.database import Database, Tx


def delete(db: Database, id: str) -> None:
    """Its replies stay in the cache: they were paid for, and other audits may share them. Imported ones go."""
    with db.write() as tx:
        audit = audits.get(tx, id, lock=True)
        if audit.state is State.RUNNING:
            raise SameworkError("The audit is running; pause or cancel it before you delete it.")
        if obstacle := batches_in_the_way(tx, audit):
            raise SameworkError(obstacle)
        limits.keep_cost(tx, audit)
        audits.remove(tx, id)
        if arrival_of(audit):
            bundles.forget(tx, id)
        elif audit.plan.imported:
            imports.forget(tx, audit.plan)
        log_event(id, "It was deleted.")


def batches_in_the_way(tx: Tx, audit: AuditRecord) -> str | None:
    """Why it can't be deleted yet. Batches that a cancelled audit has tried in vain to collect don't keep it."""
    left = batches.unclosed(tx, audit.id)
    if left and audit.state is not State.CANCELLED:
        return "The audit has batches at the service; cancel it first, so that they are stopped and collected."
    if not all(batch.trouble for batch in left):
        return "The audit’s batches are still being cancelled; delete it once their replies are collected."
    return None
