"""Freezing a process at a known point of a transaction: where it waits for a lock that the test holds."""

import os
import signal
from contextlib import contextmanager

from tests.support.servers import wait_until


def sessions(db, condition):
    """How many of the database's sessions meet a condition on `pg_stat_activity`."""
    with db.read() as tx:
        query = f"SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND {condition}"
        return tx.exec_driver_sql(query).scalar()


def wait_for_lock(db, condition="true"):
    wait_until(lambda: sessions(db, f"wait_event_type = 'Lock' AND {condition}"))


def freeze(process):
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)


@contextmanager
def continued_after(process):
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)
