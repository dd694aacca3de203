"""Drift checks, cache namespaces, and claims on calls."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "namespaces",
        sa.Column("address", sa.Text(), primary_key=True),
        sa.Column("scope", sa.String(32), primary_key=True),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "route_changes",
        sa.Column("audit_id", sa.String(32), sa.ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("model", sa.Text(), primary_key=True),
        sa.Column("task", sa.Text(), primary_key=True),
        sa.Column("endpoint", sa.JSON()),
        sa.Column("namespace", sa.Text()),
    )
    audit = sa.ForeignKey("audits.id", ondelete="CASCADE")
    op.create_table(
        "drift_checks",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("audit_id", sa.String(32), audit, nullable=False, index=True),
        sa.Column("content", sa.JSON(), nullable=False),
    )
    op.create_table(
        "spare_responses",
        sa.Column("audit_id", sa.String(32), sa.ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("response", sa.String(32), sa.ForeignKey("responses.key"), primary_key=True, index=True),
    )
    op.create_table(
        "claims",
        sa.Column("request", sa.String(32), primary_key=True),
        sa.Column("job_id", SERIAL, nullable=False),
        sa.Column("lease", sa.String(32), nullable=False),
        sa.Column("owner", sa.String(32), nullable=False),
    )
