"""The stored tests of matched pairs become findings. No number is worked out again."""

import json
import zlib
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from samework.domain.formats.pairs import findings_of_pair_row

revision = "0015"
down_revision = "0014"

_SCOPE = ("model", "task", "metric", "condition", "view")


def upgrade() -> None:
    tx = op.get_bind()
    columns = (sa.column(name, sa.String()) for name in ("name", *_SCOPE))
    results = sa.table(
        "results", sa.column("id"), sa.column("analysis_id"), *columns, sa.column("content", sa.LargeBinary())
    )
    of_pairs = results.c.name == "pairs"
    stored = sa.select(results.c.analysis_id, results.c.content).where(of_pairs).order_by(results.c.id)
    for analysis, content in tx.execute(stored).all():
        parts = defaultdict(list)
        for finding in (each for row in json.loads(zlib.decompress(content)) for each in findings_of_pair_row(row)):
            parts[tuple(finding[field] for field in _SCOPE)].append(finding)
        for scope, rows in parts.items():
            new = {"analysis_id": analysis, "name": "findings", "content": zlib.compress(json.dumps(rows).encode())}
            tx.execute(sa.insert(results).values(new | dict(zip(_SCOPE, scope, strict=True))))
    # These digests lack the new findings, and are computed where they are not stored.
    outdated = results.c.name.in_(["digest:standouts 1", "digest:counts general 1"])
    tx.execute(
        sa.delete(results).where(outdated, results.c.analysis_id.in_(sa.select(results.c.analysis_id).where(of_pairs)))
    )
    tx.execute(sa.delete(results).where(of_pairs))
