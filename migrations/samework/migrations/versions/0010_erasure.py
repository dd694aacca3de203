"""Erasure: the replies that are kept on purpose, and indexes on the references to prompts and remarks."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "kept_responses", sa.Column("response", sa.String(32), sa.ForeignKey("responses.key"), primary_key=True)
    )
    # Earlier releases promised to keep a deleted audit's replies, so deleting an unrelated one must not take them.
    op.execute(
        "INSERT INTO kept_responses (response) SELECT r.key FROM responses r"
        " WHERE NOT EXISTS (SELECT 1 FROM trials t WHERE t.response = r.key)"
        " AND substr(r.source, 1, 9) <> 'imported:' AND substr(r.source, 1, 7) <> 'bundle:'"
    )
    for table, column in (
        ("responses", "opening"),
        ("responses", "message"),
        ("contexts", "opening"),
        ("trials", "message"),
        ("measures", "remark_id"),
    ):
        op.create_index(f"ix_{table}_{column}", table, [column], sqlite_where=sa.text("0"))
