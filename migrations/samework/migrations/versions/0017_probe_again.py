"""For these services the next launch makes its trial call again, as that now settles more."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    accepted = sa.table("accepted_settings", sa.column("source", sa.Text()), sa.column("doubted", sa.Boolean()))
    hosts = (accepted.c.source.contains(host) for host in ("anthropic", "azure", "googleapis", "openrouter"))
    op.execute(accepted.update().where(sa.or_(*hosts)).values(doubted=True))
