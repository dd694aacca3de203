"""Judges' answers, and the labels that check them."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "judgements",
        sa.Column("audit_id", sa.String(32), sa.ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("response", sa.String(32), primary_key=True),
        sa.Column("key", sa.String(32), primary_key=True),
        sa.Column("tries", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("status", sa.String(32)),
        sa.Column("value", sa.Double()),
        sa.Column("answer", sa.String(32), sa.ForeignKey("responses.key"), index=True),
        sa.Column("error", sa.Text()),
    )
    audit = sa.ForeignKey("audits.id", ondelete="CASCADE")
    op.create_table(
        "labels",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("audit_id", sa.String(32), audit, nullable=False, index=True),
        sa.Column("question", sa.String(32), nullable=False),
        sa.Column("response", sa.String(32), nullable=False),
        sa.Column("answer", sa.Boolean()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
    )
