"""Deleting audits and sets. Each deletion ends by erasing whatever nothing else uses."""

import time
from dataclasses import replace

from samework.audits import library
from samework.audits.accounts import spending
from samework.audits.library import uploads
from samework.audits.rewriting_runs import runs_of
from samework.domain.enums import State
from samework.domain.errors import SameworkError, UnavailableError
from samework.domain.plan import AuditRecord
from samework.settings.logs import log_event
from samework.store import audits, batches, cache, datasets, erasure, follow_ups, shares
from samework.store.database import Database, Tx
from samework.store.erasure import Erasure, Unused

UNUSED = "unused"
"""In an address, in place of a set's name: all that no audit uses."""
CALLS_SECONDS = 30.0
# A newer upload may be on someone's screen.
_ABANDONED_SECONDS = 60 * 60


def delete(db: Database, id: str, *, keep_replies: bool = False) -> None:
    """Its rewriting runs go too. Calls under way are waited for, since a late reply is stored with its prompt."""
    deadline = time.monotonic() + CALLS_SECONDS
    while not _delete_if_idle(db, id, keep_replies):
        if time.monotonic() > deadline:
            raise SameworkError("Some of the audit’s calls are still under way; delete it once they have ended.")
        time.sleep(0.2)
    log_event(id, "It was deleted.")
    _erase(db, "The audit is deleted")


def remove_set(db: Database, source: str, *, keep_replies: bool = False) -> None:
    """One that an audit uses only leaves the list, and is erased with the last such audit."""
    with db.write() as tx:
        datasets.set_listed(tx, library.entry_of(tx, source).id, listed=False)
        if keep_replies:
            erasure.keep_replies(tx)
    _erase(db, "The set is off the list")


def erase_unused(db: Database, *, keep_replies: bool = False) -> None:
    """Also every upload that is waiting, and the replies that were kept, unless `keep_replies`."""
    if not keep_replies:
        with db.write() as tx:
            erasure.release_replies(tx)
    uploads.sweep(db.settings.home, older_than=0)
    _erase(db, "The erasure has begun")


def preview_delete(tx: Tx, audit: AuditRecord) -> Erasure:
    runs, other_runs = runs_of(tx, audit)
    links = tuple(share.state for each in (audit, *runs) for share in shares.of_audit(tx, each.id))
    found = _counted(erasure.unused(tx, deleted=[audit, *runs]))
    found = replace(found, runs=tuple(run.name for run in runs), other_runs=tuple(run.name for run in other_runs))
    used = erasure.sets_of(tx, audit)
    saved = tuple(each.origin.name for each in datasets.listed(tx) if each.id in used)
    return replace(found, links=links, comparisons=erasure.comparisons_of(tx, audit.id), saved=saved)


def preview_remove_set(tx: Tx, source: str) -> Erasure:
    id = library.entry_of(tx, source).id
    users = tuple(audit.name for audit in library.users_of(tx, id))
    return replace(_counted(erasure.unused(tx, unlisted=id)), used_by=users)


def preview_erase_unused(tx: Tx) -> Erasure:
    """Its `kept` replies go too, unless they are asked to stay."""
    return _counted(erasure.unused(tx))


def check_deletable(tx: Tx, audit: AuditRecord) -> None:
    if audit.state is State.RUNNING:
        raise SameworkError("The audit is running; pause or cancel it before you delete it.")
    if judging := follow_ups.judging(tx, audit.id):
        raise SameworkError(f"A judge is being asked; stop exploratory analysis {judging[0].number} before you delete.")
    if obstacle := batches_in_the_way(tx, audit):
        raise SameworkError(obstacle)


def batches_in_the_way(tx: Tx, audit: AuditRecord) -> str | None:
    """Why it can't be deleted yet. Batches that a cancelled audit has tried in vain to collect don't keep it."""
    left = batches.unclosed(tx, audit.id)
    if left and audit.state is not State.CANCELLED:
        return "The audit has batches at the service; cancel it first, so that they are stopped and collected."
    if not all(batch.trouble for batch in left):
        return "The audit’s batches are still being cancelled; delete it once their replies are collected."
    return None


def _delete_if_idle(db: Database, id: str, keep_replies: bool) -> bool:
    with db.write() as tx:
        ids = [id, *(run.id for run in runs_of(tx, audits.get(tx, id))[0])]
        going = [audits.get(tx, each, lock=True) for each in sorted(ids)]
        for audit in going:
            check_deletable(tx, audit)
            if erasure.is_calling(tx, audit.id):
                return False
        for audit in going:
            spending.keep_cost(tx, audit)
            if not keep_replies:
                erasure.release_replies(tx, audit)
            audits.remove(tx, audit.id)
        if keep_replies:
            erasure.keep_replies(tx)
    return True


def _erase(db: Database, so_far: str) -> None:
    """In a transaction of its own, which holds no audit's lock while it waits for the workers."""
    try:
        with db.write() as tx:
            gone = erasure.collect_garbage(tx)
        cache.clear_all(db.engine)
        uploads.sweep(db.settings.home, older_than=_ABANDONED_SECONDS, called=gone.sets.values())
        erasure.compact(db)
    except UnavailableError as error:
        finish = "To finish, run `samework erase --keep-replies`."
        raise UnavailableError(f"{so_far}, but data is still in the database’s files. {error} {finish}") from error


def _counted(found: Unused) -> Erasure:
    return Erasure(len(found.paid), len(found.imported), tuple(dict.fromkeys(found.sets.values())), len(found.kept))
