"""Pausing and resuming."""

from samework.domain.words import Stage, State
from samework.store import audits, contexts, jobs, trials
from samework.store.database import Database


def pause(db: Database, id: str, reason: str = "It was paused on request.") -> None:
    """Calls under way are finished and kept; no new one starts."""
    with db.write() as tx:
        audits.stop(tx, audits.get(tx, id).id, State.PAUSED, reason)


def resume(db: Database, id: str, *, runner: str | None = None) -> None:
    """Set a paused or failed audit running. Calls that failed are made again; no answered one is.

    It goes to the runner that is named, which may have the key that the last one lacked, or else to any.
    """
    with db.write() as tx:
        audit = audits.get(tx, id)
        if audit.state in (State.RUNNING, State.DONE):
            return
        audits.hand_to(tx, id, runner)
        retry = trials.reopen_failed(tx, id) + contexts.reopen_failed(tx, id)
        jobs.reopen(tx, id, [Stage.HISTORIES, Stage.GENERATE, Stage.MEASURE] if retry else [])
        audits.restart(tx, id, Stage.PLAN if retry else audit.stage)
