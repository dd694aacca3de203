"""Sparing a test of the engine the waits and the work that it is not about."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from samework.domain.enums import Stage, Verdict
from samework.store import audits, schema
from samework.store.database import clock
from samework.worker.runner import EmbeddedRunner
from samework.worker.stages import STAGES


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch):
    monkeypatch.setattr(EmbeddedRunner, "poll_seconds", 0.02)


@pytest.fixture(autouse=True)
def with_statistics(monkeypatch):
    """They take most of a small audit's time, so they are left out until a test calls what this gives."""

    async def finish(work):
        return lambda tx: audits.finish(tx, work.job.audit_id, Verdict.TOO_FEW)

    real = STAGES[Stage.ANALYSE]
    monkeypatch.setitem(STAGES, Stage.ANALYSE, finish)
    return lambda: STAGES.update({Stage.ANALYSE: real})


def let_leases_lapse(db, audit_id):
    """As if a killed process had been waited for. One worker may be alive, since it takes no job from itself."""
    jobs = schema.jobs
    with db.write() as tx:
        audits.lock(tx, [audit_id])
        past = clock(tx) - timedelta(seconds=1)
        tx.execute(update(jobs).where(jobs.c.audit_id == audit_id, jobs.c.lease.is_not(None)).values(lease_until=past))
        tx.execute(update(schema.audits).where(schema.audits.c.id == audit_id).values(runner_until=past))
