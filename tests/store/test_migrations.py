"""Migrations keep every row of every released database, and one that is interrupted changes nothing."""

import json
import zlib
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import Engine, event, select

from samework.settings import Settings
from samework.store.database import Database, open_database
from tests.support.releases import migrations, reflected, restore

DUMPS = sorted((Path(__file__).parents[1] / "data").glob("database-*.sql*"))
MEASURES = """
    SELECT responses."key" AS response, metrics."key" AS metric, remarks.text AS how, measures.*
    FROM measures
    JOIN responses ON responses.id = response_id
    JOIN metrics ON metrics.id = metric_id
    JOIN remarks ON remarks.id = remark_id
    ORDER BY response_id, metric_id
"""


def rows_in(tx):
    """By table, in the form that the first release gave them."""
    rows = {name: [row._asdict() for row in tx.execute(select(each))] for name, each in reflected(tx).tables.items()}
    if "remarks" in rows:
        rows["measures"] = [row._asdict() for row in tx.exec_driver_sql(MEASURES)]
    for row in rows["results"]:
        if isinstance(row["content"], bytes):
            row["content"] = json.loads(zlib.decompress(row["content"]))
    return rows


@contextmanager
def interrupted_at(revision):
    def interrupt(connection, cursor, statement, *_):
        if statement.startswith(f"UPDATE alembic_version SET version_num='{revision}'"):
            raise KeyboardInterrupt

    event.listen(Engine, "after_cursor_execute", interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        event.remove(Engine, "after_cursor_execute", interrupt)


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)
def test_every_row_is_kept(either_database, dump):
    head = ScriptDirectory.from_config(migrations()).get_current_head()
    with closing(Database(Settings.load(), migrate=False)) as old:
        restore(dump, old)
        with old.read() as tx:
            before = rows_in(tx)
        if before["alembic_version"] != [{"version_num": head}]:
            with interrupted_at(head):
                open_database()
            with old.read() as tx:
                assert rows_in(tx) == before

    with open_database() as db, db.read() as tx:
        after = rows_in(tx)
        if either_database == "sqlite":
            assert tx.exec_driver_sql("PRAGMA foreign_key_check").all() == []
    assert all(before[name] for name in ("trials", "responses", "measures", "results"))
    # The tests of pairs become findings. The pinned exports show that they keep every value.
    paired = {(row["analysis_id"], row["task"]) for row in before["results"] if row["name"] == "pairs"}
    for rows, table in ((before, "pairs"), (after, "findings")):
        moved = [row for row in rows["results"] if row["name"] == table and (row["analysis_id"], row["task"]) in paired]
        assert {(row["analysis_id"], row["task"]) for row in moved} == paired
        rows["results"] = [row for row in rows["results"] if row not in moved and not row["name"].startswith("digest:")]
    for name in before.keys() - {"alembic_version", "catalogues"}:
        columns = [column for column in before[name][0] if column != "doubted"] if before[name] else []
        was, now = (Counter(repr([row[c] for c in columns]) for row in rows[name]) for rows in (before, after))
        assert now == was, name


def test_only_endpoints_settings_are_probed_again():
    sources = {
        "https://api.anthropic.com/v1": True,
        "http://gateway.school.example/v1": True,
        "local/0a1b2c": False,
    }
    with closing(Database(Settings.load(), migrate=False)) as old, old.write() as tx:
        command.upgrade(migrations(connection=tx), "0016")
        for key, source in enumerate(sources):
            tx.exec_driver_sql("INSERT INTO accepted_settings VALUES (?, ?, '{}', 0)", (str(key), source))
    with open_database() as db, db.read() as tx:
        assert {row["source"]: row["doubted"] for row in rows_in(tx)["accepted_settings"]} == sources
