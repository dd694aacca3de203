"""Throwaway Postgres and Redis servers on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests.support.programs import find_program


def wait_until(condition, *, seconds=90, every=0.05):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} seconds in vain for {condition}."
        time.sleep(every)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """It keeps its port from one start to the next."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.run_as = {}
        self._process = None

    def start(self):
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log, **self.run_as)
        wait_until(lambda: self._process.poll() is not None or self.answers())
        assert self._process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        if self._process:
            self._process.send_signal(self.stop_signal)
            self._process.wait()

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()


class Postgres(Server):
    # As in a crash: connections break at once, and the next start recovers from the log.
    stop_signal = signal.SIGQUIT

    def __init__(self, folder):
        super().__init__(folder)
        path = [os.environ["PATH"]]
        if wrapper := shutil.which("pg_ctlcluster"):  # Debian keeps the server's own programs off PATH.
            path += sorted(map(str, Path(wrapper).resolve().parents[1].glob("lib/postgresql/*/bin")), reverse=True)
        # By the server, since a package of client programs may have initdb too.
        self.programs = Path(find_program("postgres", path=os.pathsep.join(path))).resolve().parent
        for name in ("initdb", "pg_isready", "psql"):
            find_program(name, path=self.programs)
        self._names = (f"test_{number}" for number in count())
        if os.geteuid() == 0:  # Postgres won't run as root.
            self.run_as = {"user": "nobody"}
            shutil.chown(folder, "nobody")
        initdb = [self.programs / "initdb", "-D", "data", "-U", "samework", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([*initdb, "--locale=C"], cwd=folder, check=True, capture_output=True, **self.run_as)

    def command(self):
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "timezone=Asia/Kolkata"]
        return [self.programs / "postgres", "-D", "data", "-p", str(self.port), *(f"--{each}" for each in settings)]

    def answers(self):
        return subprocess.run([self.programs / "pg_isready", "-q", "-d", self._url("postgres")]).returncode == 0

    def new_database(self, copy_of="template1"):
        """The URL of an empty database, or of a copy of the one at another URL."""
        name = next(self._names)
        self.execute(self._url("postgres"), f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return self._url(name)

    def drop(self, url):
        """Deleting its files is far quicker before they have reached the disk."""
        self.execute(self._url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def execute(self, url, statement):
        subprocess.run([self.programs / "psql", "-qX", "-d", url, "-c", statement], check=True)

    def _url(self, database):
        return f"postgresql://samework@127.0.0.1:{self.port}/{database}"


class Redis(Server):
    """It saves nothing, so a restart empties it."""

    def __init__(self, folder):
        super().__init__(folder)
        self._program = find_program("redis-server")
        self._numbers = count()

    def command(self):
        return [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--databases", "1000"]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def flush(self):
        subprocess.run([find_program("redis-cli"), "-p", str(self.port), "flushall"], check=True, capture_output=True)

    def new_database(self):
        """The URL of an empty database."""
        return f"redis://127.0.0.1:{self.port}/{next(self._numbers)}"


@contextmanager
def running(kind):
    # Not under pytest's own folder, which the user that Postgres runs as may not enter.
    folder = Path(tempfile.mkdtemp(prefix=f"samework-{kind.__name__.lower()}-"))
    try:
        server = kind(folder)
        try:
            server.start()
            yield server
        finally:
            server.stop()
    finally:
        shutil.rmtree(folder)
