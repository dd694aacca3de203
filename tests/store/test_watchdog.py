"""On Postgres a frozen process loses the locks that others need, and one that is only slow keeps them."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import event

from samework.audits import control
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.errors import UnavailableError
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.settings import Settings
from samework.store import audits, database, dispatch, jobs, watchdog
from samework.store.database import Database, open_database
from samework.worker import async_db
from tests.support import school
from tests.support.freezing import continued_after, freeze, sessions, wait_for_lock
from tests.support.processes import start
from tests.support.servers import wait_until

LOCK_GROUP = "dispatch.lock_group(tx, 'lane')"
GATE = "pg_advisory_xact_lock(1)"
# More than the sockets' buffers hold.
LARGE = 40_000_000
CLIENT = """
import sys, threading
from samework.store import database, watchdog
from samework.store import dispatch
watchdog.HEARTBEAT_SECONDS = 0.05
with database.open_database() as db, db.write() as tx:
    run = tx.exec_driver_sql
    exec(sys.argv[1])
"""


@pytest.fixture(autouse=True)
def quick_heartbeat(monkeypatch):
    monkeypatch.setattr(watchdog, "HEARTBEAT_SECONDS", 0.05)


@pytest.fixture
def url(postgres, monkeypatch):
    """A wait for a lock that is never freed ends in an error, so that a broken watchdog hangs no test."""
    url = postgres.new_database()
    postgres.execute(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET lock_timeout = '30s'")
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", url)
    return url


@pytest.fixture
def db(url):
    with open_database() as db:
        yield db


@pytest.fixture
def audit_id(db, spec):
    return launch(db, prepare(db, parse(Spec, school.small(spec)), folder=Path()))


@contextmanager
def killed_after(process):
    with process:
        try:
            yield process
        finally:
            process.kill()


def client(code):
    """A process that runs this code in one transaction."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return killed_after(subprocess.Popen([sys.executable, "-c", CLIENT, code], text=True, **pipes))


@contextmanager
def frozen_client(db, code):
    """It is frozen while it waits at the `GATE`, which then opens."""
    with db.read() as tx:
        tx.exec_driver_sql(f"SELECT {GATE}")
        with client(code) as process:
            wait_for_lock(db)
            freeze(process)
            tx.rollback()
            yield process


def lock_group(db):
    with db.write() as tx:
        dispatch.lock_group(tx, "lane")


def lanes(db):
    with db.read() as tx:
        return set(tx.exec_driver_sql("SELECT lane FROM lanes").scalars())


def wait_out_the_watchdog(db):
    beats = []
    event.listen(db.engine, "after_cursor_execute", lambda *call: "max(query_start)" in call[2] and beats.append(1))
    wait_until(lambda: len(beats) > 2 * watchdog.MISSED_HEARTBEATS)


@pytest.mark.parametrize(
    ("statement", "state"),
    [
        (f"'SELECT {GATE}'", "state = 'idle in transaction'"),
        (f"\"SELECT {GATE}, repeat('x', {LARGE})\"", "wait_event = 'ClientWrite'"),
        (
            f"'SELECT {GATE}, length(%s)', [('x',), ('x' * {LARGE},)]",
            "state = 'active' AND wait_event = 'ClientRead'",
        ),
    ],
    ids=["between statements", "receiving a result", "sending a statement"],
)
def test_a_frozen_process_loses_its_locks_and_is_told_so(db, statement, state):
    with frozen_client(db, f"{LOCK_GROUP}; dispatch.lock_group(tx, 'its own'); run({statement})") as process:
        wait_until(lambda: sessions(db, state))
        with continued_after(process):
            lock_group(db)
        assert "UnavailableError" in process.communicate()[1].splitlines()[-1]
    assert lanes(db) == {"lane"}


def test_a_job_whose_row_a_frozen_worker_holds_is_taken_over(db, audit_id):
    with frozen_client(db, f"run('UPDATE jobs SET lease_until = now()'); run('SELECT {GATE}')"), db.write() as tx:
        assert jobs.claim(tx, jobs.COMPUTE_GROUP, None).audit_id == audit_id


def test_a_frozen_reader_holds_up_no_change_of_the_schema(db):
    with frozen_client(db, f"run('SELECT * FROM lanes'); run('SELECT {GATE}')"), db.write() as tx:
        tx.exec_driver_sql("ALTER TABLE lanes RENAME TO renamed")
        assert tx.exec_driver_sql("SELECT count(*) FROM renamed").scalar() == 0


def test_a_frozen_command_changes_nothing_and_says_to_try_again(db, audit_id):
    with db.read() as tx:
        audits.lock(tx, [audit_id])
        with killed_after(start("cancel", audit_id, stderr=subprocess.PIPE)) as process:
            wait_for_lock(db)
            freeze(process)
            tx.rollback()
            with continued_after(process):
                control.pause(db, audit_id)
            said = process.communicate()[1]
        assert (process.returncode, said.count("\n"), "try again" in said) == (1, 1, True), said
        assert audits.get(tx, audit_id).state == "paused"


def test_a_frozen_migration_is_taken_over_from_the_same_data_folder(url):
    with closing(Database(Settings.load(), migrate=False)) as db, db.read() as tx, ThreadPoolExecutor(1) as pool:
        tx.exec_driver_sql("CREATE TABLE alembic_version ()")
        with killed_after(start("migrate")) as process:
            wait_for_lock(db)
            freeze(process)
            tx.rollback()
            with pool.submit(open_database).result(60) as migrated:
                assert lanes(migrated) == set()


@pytest.mark.parametrize(
    "work",
    [
        "sys.stdin.read()",
        "(reader := threading.Thread(target=sys.stdin.read)).start()\nwhile reader.is_alive(): pass",
        f"run('SELECT {GATE}')",
    ],
    ids=["waiting", "computing", "in a long statement"],
)
def test_a_long_transaction_keeps_the_locks_that_others_wait_for(db, monkeypatch, work):
    # Slower than the client's, so that only a heartbeat which has stopped is missed.
    monkeypatch.setattr(watchdog, "HEARTBEAT_SECONDS", 0.2)
    with db.read() as gate, ThreadPoolExecutor(1) as pool:
        gate.exec_driver_sql(f"SELECT {GATE}")
        with client(f"{LOCK_GROUP}; dispatch.lock_group(tx, 'its own'); print(flush=True)\n{work}") as process:
            process.stdout.readline()
            waiter = pool.submit(lock_group, db)
            wait_for_lock(db)
            wait_out_the_watchdog(db)
            assert not waiter.done()
            gate.rollback()
            assert process.communicate() == ("", "")
        waiter.result()
    assert lanes(db) == {"lane", "its own"}


def test_a_suspended_process_that_is_in_nobodys_way_goes_on(db):
    with frozen_client(db, f"{LOCK_GROUP}; run('SELECT {GATE}')") as process:
        with continued_after(process):
            wait_out_the_watchdog(db)
        assert process.communicate() == ("", "")
    assert lanes(db) == {"lane"}


def test_another_programs_transaction_is_left_alone(db, url):
    with ThreadPoolExecutor(1) as pool, psycopg.connect(url, application_name="psql") as other:
        other.execute("LOCK lanes")
        waiter = pool.submit(lanes, db)
        wait_for_lock(db)
        wait_out_the_watchdog(db)
        other.execute("INSERT INTO lanes VALUES ('theirs', '{}')")
    assert waiter.result() == {"theirs"}


def test_a_worker_keeps_its_leases_while_all_its_other_writes_wait_for_a_lock(db, audit_id):
    async def work():
        job = await async_db.write(db, jobs.claim, jobs.COMPUTE_GROUP, None)
        with db.write() as tx:
            audits.lock(tx, [audit_id])
            waiting = asyncio.gather(*(async_db.write(db, audits.lock, [audit_id]) for _ in range(20)))
            await asyncio.sleep(0)
            kept = await asyncio.wait_for(async_db.write(db, jobs.heartbeat, job), 20)
        await waiting
        return kept

    assert asyncio.run(work())


def test_on_sqlite_writes_wait_for_a_frozen_process_and_say_so(migrated, monkeypatch):
    """Its lock is the operating system's, which nobody can take away."""
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    with open_database() as db, client(f"{LOCK_GROUP}; print(flush=True); sys.stdin.read()") as process:
        process.stdout.readline()
        freeze(process)
        with continued_after(process):
            assert lanes(db) == set()
            with pytest.raises(UnavailableError, match="continue or end it"), db.write():
                pass
        process.communicate()
        assert lanes(db) == {"lane"}
