"""The next launch makes an endpoint's trial call again, to learn whether it takes cache breakpoints.

Any address may be a gateway to a service that does.
"""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    accepted = sa.table("accepted_settings", sa.column("source", sa.Text()), sa.column("doubted", sa.Boolean()))
    op.execute(accepted.update().where(accepted.c.source.startswith("http")).values(doubted=True))
