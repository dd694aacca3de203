"""What can be done to an audit without waiting for it. Each function takes `home` as `run` does."""

import time
from typing import Any

from samework.api._audit import Audit, snapshot
from samework.api._run import StrPath
from samework.audits import control, deletion
from samework.audits.launching.clone import cloned_spec
from samework.store import audits, batches
from samework.store.database import Database, open_database
from samework.worker.runner import EmbeddedRunner
from samework.worker.stages.analyse import analysis_of

_LOOK_SECONDS = 0.1


def pause(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Start no more calls. Those under way are finished and kept."""
    with open_database(home) as db:
        control.pause(db, audit_id)
        return snapshot(db, audit_id)


def cancel(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Stop for good. What has come can still be read and analysed.

    Batches that are out are cancelled, which can take the service ten minutes. Unless a dashboard or a worker is
    running, call it again then, to collect the replies that they hold.
    """
    with open_database(home) as db:
        control.cancel(db, audit_id)
        if not db.settings.broker_url and _is_recalling(db, audit_id):
            # They go on being billed until the service is told, and no other runner may be there to tell it.
            with EmbeddedRunner(db, only=audit_id):
                while _is_recalling(db, audit_id):
                    time.sleep(_LOOK_SECONDS)
        return snapshot(db, audit_id)


def _is_recalling(db: Database, audit_id: str) -> bool:
    with db.read() as tx:
        return batches.is_job_due(tx, audit_id)


def analyse(audit_id: str, *, home: StrPath | None = None) -> Audit:
    """Analyse what has come so far, in this process and with no call. The results are marked as partial."""
    with open_database(home) as db:
        with db.read() as tx:
            audit = audits.get(tx, audit_id)
            unfinished = control.worth_analysing(tx, audit)
        if unfinished:
            commit = analysis_of(db, audit.id, audit.plan, partial=True)
            with db.write() as tx:
                commit(tx)
        return snapshot(db, audit_id)


def clone(audit_id: str, *, home: StrPath | None = None) -> dict[str, Any]:
    """A spec that runs the audit again on the same items and profiles, to change and pass to `run`."""
    with open_database(home) as db, db.read() as tx:
        return cloned_spec(audits.get(tx, audit_id))


def delete(audit_id: str, *, keep_replies: bool = False, home: StrPath | None = None) -> None:
    """Delete an audit that is not running, and erase the data and replies that nothing else uses.

    `keep_replies` leaves the replies in the cache with their prompts, which hold the students' work, until `erase`.
    """
    with open_database(home) as db:
        deletion.delete(db, audit_id, keep_replies=keep_replies)
