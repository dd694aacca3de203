import gc
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import inspect
from sqlalchemy.util import LRUCache

from samework.settings import Settings
from samework.store import database
from samework.store.database import Database, open_database
from tests.support import school, servers
from tests.support.clients import local_client
from tests.support.endpoint import FakeEndpoint

SLOW_FOLDERS = ("lab", "deployment", "browser", "drift", "tests", "bundles", "erasure", "worker", "audits", "web")
SLOW_FOLDERS += ("frontend", "analysis", "providers", "store")

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # For the workers and all that they start. Each has one core, where more threads only spin.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # The tests start hundreds of processes, and each would compile Samework again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # A shell's background job ignores interrupts, and so would the commands that tests interrupt.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection():
    gc.disable()  # What is imported now stays to the end.


def pytest_collection_modifyitems(items):
    """The folders with the longest files go first, so that the workers end together."""
    for item in items:
        if "snapshot" in item.fixturenames:
            item.add_marker("snapshot")
        if item.path.parent.name in ("browser", "lab") or item.get_closest_marker("model"):
            item.add_marker("e2e")

    def place(item):
        folder = item.path.parent.name
        return SLOW_FOLDERS.index(folder) if folder in SLOW_FOLDERS else len(SLOW_FOLDERS)

    items.sort(key=place)


def pytest_collection_finish(session):
    if not any(item.get_closest_marker("e2e") for item in session.items):
        _keep_to_one_core()
    # Or every full collection of garbage walks through all that torch, pandas and the rest have loaded.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def _keep_to_one_core():
    """If there is a worker for each. An audit's threads hand over thousands of times, which costs more across cores."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    if os.getenv("PYTEST_XDIST_WORKER_COUNT") == str(len(cores)):
        os.sched_setaffinity(0, [cores[int(os.environ["PYTEST_XDIST_WORKER"].removeprefix("gw")) % len(cores)]])


@pytest.fixture(scope="module", autouse=True)
def _freeze_late_imports():
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora, which their licences keep out of the repository."""
    folder = os.environ.get("SAMEWORK_TEST_DATA")
    if not folder:
        pytest.skip("SAMEWORK_TEST_DATA does not name a folder of real corpora")
    return Path(folder)


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test or shared fixture sees the developer's own audits or keys, or can reach a paid API."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("SAMEWORK_", "OPENAI_")) and name != "SAMEWORK_TEST_DATA":
                patch.delenv(name)
        patch.setenv("SAMEWORK_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def tune_sqlite():
    """Turns fsync off in this process, since an audit commits hundreds of times. Gives the product's own tuning."""

    def tune(connection, record):
        real(connection, record)
        connection.execute("PRAGMA synchronous = OFF")

    real = database._tune_sqlite
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "_tune_sqlite", tune)
        yield real


class _Statements(LRUCache):
    """Compiled statements, by their dialect's name where SQLAlchemy has one engine's dialect."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, value):
        super().__setitem__((key[0].name, *key[1:]), value)


@pytest.fixture(scope="session", autouse=True)
def _compile_once():
    """Every call of the API opens the database anew, and each engine would compile every statement again."""
    shared = {"compiled_cache": _Statements(2000)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create_engine", partial(database.create_engine, execution_options=shared))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEWORK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session", autouse=True)
def _empty_home(tmp_path_factory, _own_environment):
    """Migrating a new database takes longer than most tests do, so in this process each is a copy of the first."""
    with open_database(folder := tmp_path_factory.mktemp("empty")):
        migrate = Database._upgrade

    def copy_or_migrate(db, tx):
        if tx.dialect.name != "sqlite" or inspect(tx).get_table_names():
            return migrate(db, tx)
        with closing(sqlite3.connect(folder / "samework.db")) as first:
            return first.backup(tx.connection.dbapi_connection)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "_upgrade", copy_or_migrate)
        yield folder


@pytest.fixture
def migrated(home, _empty_home):
    """Puts an empty database in `home`, for the processes that a test starts."""
    if not home.exists():
        shutil.copytree(_empty_home, home)


@pytest.fixture(scope="session")
def postgres():
    """A running server. `new_database()` gives a URL, and `with down():` restarts it."""
    with servers.running(servers.Postgres) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    """A running server. `new_database()` gives a URL, and `with down():` restarts it."""
    with servers.running(servers.Redis) as server:
        yield server


@pytest.fixture(scope="session")
def _empty_postgres(postgres, tmp_path_factory):
    """A migrated database to copy."""
    url = postgres.new_database()
    Database(Settings(tmp_path_factory.mktemp("template"), url, "", "")).close()
    return url


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request, monkeypatch):
    """Runs a test once on each kind of database, a new one every time."""
    if request.param == "sqlite":
        yield request.param
        return
    template = [request.getfixturevalue("_empty_postgres")] if "migrated" in request.fixturenames else []
    server = request.getfixturevalue("postgres")
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", url := server.new_database(*template))
    yield request.param
    server.drop(url)


@pytest.fixture
def db(migrated):
    with open_database() as opened:
        yield opened


@pytest.fixture
def endpoint():
    fake = FakeEndpoint(fair=school.fair, biased=school.biased, constant=school.constant, tutor=school.tutor)
    yield fake
    fake.stop()


@pytest.fixture
def spec(tmp_path, endpoint, migrated):
    """A spec for the fake endpoint, 12 essays and 32 students, for a test to change."""
    return school.spec(tmp_path, endpoint)


@pytest.fixture
def fewest(spec):
    """Cuts `spec` down to 20 students and 10 essays, which takes little over half the time."""
    school.fewest(spec)


@pytest.fixture
def client(db):
    with local_client(db) as test_client:
        yield test_client
