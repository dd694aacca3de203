"""The catalogues go: their digests move to `results`, and trigram indexes serve the search."""

import json
import logging
import zlib
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_FTS5 = "fts5(text, content='', columnsize=0, detail=none, tokenize='trigram case_sensitive 1')"


def upgrade() -> None:
    tx = op.get_bind()
    add = sa.text("INSERT INTO results (analysis_id, name, content) VALUES (:id, :name, :content)")
    for id, name, rows in _digests(tx):
        tx.execute(add, {"id": id, "name": f"digest:{name}", "content": zlib.compress(json.dumps(rows).encode())})
    op.drop_table("catalogues")
    op.create_index("ix_trials_audit_id_status_item", "trials", ["audit_id", "status", "item"])
    if tx.dialect.name == "sqlite":
        _index_large_audits(tx)
    else:
        _index_responses(tx)


def _digests(tx: sa.Connection) -> Iterator[tuple[int, str, object]]:
    wanted = "name IN ('header 1', 'roster 1', 'standouts 1', 'trial totals 1') OR name LIKE 'leading %'"
    query = f"SELECT analysis_id, name, content FROM catalogues WHERE {wanted} OR name LIKE 'counts %' ORDER BY 1, 2"
    for id, name, content in tx.execute(sa.text(query)).all():
        part = json.loads(zlib.decompress(content))
        if name == "header 1":
            yield id, "statuses 1", part["statuses"]
            yield id, "versions 1", part["versions"]
        else:
            yield id, name, [part] if name == "roster 1" else part


def _index_responses(tx: sa.Connection) -> None:
    """The role may lack the right to create an extension, and the server may lack pg_trgm."""
    try:
        with tx.begin_nested():
            op.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            op.execute('CREATE INDEX search_responses ON responses USING gin (lower(text COLLATE "C") gin_trgm_ops)')
    except sa.exc.DBAPIError as error:
        message = "A search of a large audit will be slower (%s); docs/performance.md says how to add its index."
        logging.getLogger(__name__).warning(message, str(error.orig).partition("\n")[0])


def _index_large_audits(tx: sa.Connection) -> None:
    tx.connection.create_function("casefold", 1, str.casefold)
    large = "SELECT audit_id FROM trials GROUP BY audit_id HAVING count(response) > 2000"
    for id in tx.exec_driver_sql(large).scalars().all():
        tx.exec_driver_sql(f"CREATE VIRTUAL TABLE search_{id} USING {_FTS5}")
        tx.exec_driver_sql(
            f"INSERT INTO search_{id} (rowid, text) SELECT t.id, casefold(r.text) FROM trials t NOT INDEXED"
            " JOIN responses r ON r.key = t.response WHERE t.audit_id = ? ORDER BY t.id",
            (id,),
        )
