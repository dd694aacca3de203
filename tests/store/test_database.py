import os
import sqlite3
import stat
from contextlib import ExitStack, closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import IntegrityError

from samework import api
from samework.domain.calls import Message, Reply, Request, Sampling
from samework.settings import Settings
from samework.store import responses
from samework.store.database import REVISION, Database, open_database
from samework.store.schema import is_declared, metadata
from tests.support.processes import start
from tests.support.releases import migrations
from tests.support.servers import wait_until

REQUEST = Request("http://127.0.0.1:1/v1", "m", (Message("system", "Hi."), Message("user", "é")), Sampling(5, 0.0), 2)


def test_the_migrations_make_the_schema(db):
    with db.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx, opts={"include_name": is_declared}), metadata) == []


def test_the_revision_is_that_of_the_last_migration():
    assert ScriptDirectory.from_config(migrations()).get_current_head() == REVISION


def test_two_machines_migrate_at_once(postgres, tmp_path):
    """Both are held at their first write until each has found the database empty."""
    url = postgres.new_database()
    homes = [{"SAMEWORK_DATABASE_URL": url, "SAMEWORK_HOME": str(tmp_path / name)} for name in "ab"]
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with closing(Database(Settings(tmp_path, url, "", ""), migrate=False)) as db:
        with db.read() as tx:
            tx.exec_driver_sql("CREATE TABLE alembic_version ()")
            processes = [start("migrate", env=env) for env in homes]
            wait_until(lambda: tx.exec_driver_sql(waiting).scalar() == 2)
        assert [process.wait(60) for process in processes] == [0, 0]
        with db.read() as tx:
            assert compare_metadata(MigrationContext.configure(tx, opts={"include_name": is_declared}), metadata) == []


def test_sqlite_lets_pages_be_read_while_replies_are_written():
    with open_database() as db, db.read() as tx:
        assert tx.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_sqlite_commit_is_synced_to_the_disk(tune_sqlite, monkeypatch):
    monkeypatch.setattr("samework.store.database._tune_sqlite", tune_sqlite)
    with open_database() as db, db.write() as tx:
        assert tx.exec_driver_sql("PRAGMA synchronous").scalar() == 2  # FULL


def test_sqlite_takes_writes_again_after_a_commit_that_failed():
    with open_database() as db:
        with pytest.raises(IntegrityError), db.write() as tx:  # noqa: PT012
            tx.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
            responses.save(tx, [(REQUEST, Reply("first"))])
            tx.exec_driver_sql("DELETE FROM openings")
        with db.write() as tx:
            responses.save(tx, [(REQUEST, Reply("second"))])
        with db.read() as tx:
            assert responses.load(tx, [REQUEST.key]) == {REQUEST.key: Reply("second")}


def test_a_closed_sqlite_database_is_one_whole_file():
    with open_database() as db, db.write() as tx:
        responses.save(tx, [(REQUEST, Reply("first"))])
    assert [file.name for file in db.settings.home.glob("samework.db*")] == ["samework.db"]


def permissions(home):
    return {file.name: stat.S_IMODE(file.stat().st_mode) for file in home.glob("samework.db*")}


@pytest.mark.parametrize("by_url", [False, True])
@pytest.mark.parametrize("in_use", [False, True])
def test_only_its_owner_can_read_the_sqlite_file_and_its_wal(home, monkeypatch, in_use, by_url):
    home.mkdir(mode=0o755)
    if by_url:
        monkeypatch.setenv("SAMEWORK_DATABASE_URL", f"sqlite:///{home / 'samework.db'}")
    with ExitStack() as stack:
        stack.callback(os.umask, os.umask(0o022))
        if in_use:
            earlier = stack.enter_context(closing(sqlite3.connect(home / "samework.db")))
            earlier.executescript("PRAGMA journal_mode = WAL; CREATE TABLE earlier (id)")
            assert permissions(home)["samework.db-wal"] == 0o644
        with stack.enter_context(open_database()).write() as tx:
            responses.save(tx, [(REQUEST, Reply("first"))])
        assert permissions(home) == {"samework.db": 0o600, "samework.db-wal": 0o600, "samework.db-shm": 0o600}


def test_a_folder_given_as_the_database_keeps_its_permissions(tmp_path, monkeypatch):
    (folder := tmp_path / "lab").mkdir()
    folder.chmod(0o755)
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", f"sqlite:///{folder}")
    with pytest.raises(api.SameworkError, match="can't be opened"):
        open_database()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o755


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


def test_a_database_from_a_newer_version_is_left_alone(db):
    with db.write() as tx:
        tx.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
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
