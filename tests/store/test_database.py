import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from samework import api
from samework.domain.calls import Message, Reply, Request, Sampling
from samework.store import responses
from samework.store.schema import metadata

REQUEST = Request("http://127.0.0.1:1/v1", "m", (Message("system", "Hi."), Message("user", "é")), Sampling(5, 0.0), 2)


def test_the_migrations_make_the_schema(db):
    with db.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx), metadata) == []
        assert tx.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_requests_key_never_changes():
    """Every stored response is found by it."""
    assert REQUEST.key == "2e1af972a708fdb26415c8879b1ebc8f"


def test_the_first_reply_to_a_request_stays(db):
    with db.write() as tx:
        responses.save(tx, [(REQUEST, Reply("first"))])
        responses.save(tx, [(REQUEST, Reply("second"))])
        assert responses.load(tx, [REQUEST.key]) == {REQUEST.key: Reply("first")}


def test_a_failed_transaction_leaves_nothing(db):
    def save_and_fail():
        with db.write() as tx:
            responses.save(tx, [(REQUEST, Reply("first"))])
            raise RuntimeError

    with pytest.raises(RuntimeError):
        save_and_fail()
    with db.read() as tx:
        assert responses.stored(tx, [REQUEST.key]) == set()


def test_a_database_from_a_newer_version_is_left_alone(db, home):
    with closing(sqlite3.connect(home / "samework.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(api.SameworkError, match="made by a newer Samework"):
        api.list_audits()


def test_a_file_that_is_no_database(home):
    home.mkdir()
    (home / "samework.db").write_text("Not a database. " * 100)
    with pytest.raises(api.SameworkError, match=r"can't be opened \(file is not a database\)"):
        api.list_audits()


@pytest.mark.parametrize("url", ["nonsense", "mysql://localhost/x", "sqlite://"])
def test_a_wrong_database_url(monkeypatch, url):
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", url)
    with pytest.raises(api.InputError, match=r"^SAMEWORK_DATABASE_URL: give a database such as"):
        api.list_audits()


def test_the_database_url_is_used(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", f"sqlite:///{tmp_path}/elsewhere.db")
    assert api.list_audits() == []
    assert (tmp_path / "elsewhere.db").exists()
