"""For these services the next launch makes its trial call again, to learn whether they take cache breakpoints."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    accepted = sa.table("accepted_settings", sa.column("source", sa.Text()), sa.column("doubted", sa.Boolean()))
    hosts = (accepted.c.source.contains(host) for host in ("anthropic", "azure", "openai", "openrouter"))
    op.execute(accepted.update().where(sa.or_(*hosts)).values(doubted=True))
