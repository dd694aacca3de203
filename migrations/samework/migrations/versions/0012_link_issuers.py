"""Who issued each invitation and reset link."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    # Nothing says who made the links so far, so any may be from an admin who has since been removed.
    op.execute("DELETE FROM credentials WHERE kind = 'invitation'")
    with op.batch_alter_table("credentials") as table:
        table.add_column(sa.Column("issuer_id", sa.String(32)))
        table.create_foreign_key("fk_credentials_issuer_id", "people", ["issuer_id"], ["id"], ondelete="CASCADE")
