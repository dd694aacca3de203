"""The jobs that release 0.1.0 queued, and that can still run, get the fields that later ones have."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    tx = op.get_bind()
    jobs = sa.table("jobs", sa.column("id"), sa.column("stage"), sa.column("done"), sa.column("payload", sa.JSON()))
    # A retry reopens a job that writes histories, and never one that plans.
    runnable = (jobs.c.stage == "histories") | ((jobs.c.stage == "plan") & (jobs.c.done == sa.false()))
    for id, stage, payload in tx.execute(sa.select(jobs.c.id, jobs.c.stage, jobs.c.payload).where(runnable)).all():
        if stage == "plan":
            payload["messages"] = [[*prompt, ""][:3] for prompt in payload["messages"]]
        else:
            payload.setdefault("condition", "implicit")
        tx.execute(sa.update(jobs).where(jobs.c.id == id).values(payload=payload))
