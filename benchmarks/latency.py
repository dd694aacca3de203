"""How full each runner keeps a slow endpoint: 1 s a call over 256 connections.

    python -m benchmarks.latency [--calls 20000] [--runner embedded]

The rate is counted at the endpoint, from the first call's arrival to the last one's answer. The Celery run needs the
programs of Postgres and Redis, and starts a server of each and two workers.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.support.calling import run_whole, scoring_spec, verdict
from benchmarks.support.loopback import serving
from samework.store import jobs
from samework.store.database import open_database
from tests.support import servers

TARGET = 0.9
WORKERS = 2
_START_SECONDS = 120


class DurablePostgres(servers.Postgres):
    """The tests' own leaves its commits unsynced."""

    def command(self) -> list[Any]:
        return [*super().command(), "--fsync=on"]  # type: ignore[no-untyped-call]


def main() -> None:
    runners = {"embedded": ("Embedded, SQLite", _alone), "celery": (f"{WORKERS} Celery workers, Postgres", _lab)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=20_000)
    parser.add_argument("--connections", type=int, default=256)
    parser.add_argument("--latency", type=float, default=1.0, help="in seconds")
    parser.add_argument("--runner", choices=runners, help="this one alone")
    options = parser.parse_args()

    limit = options.connections / options.latency
    print(f"| Runner | Calls | Whole audit, s | Calls/s while generating | Of the endpoint's {limit:g} | Target |")
    print("|---|---|---|---|---|---|", flush=True)
    for name, installation in [runners[options.runner]] if options.runner else runners.values():
        with installation() as home, serving(latency=(options.latency, options.latency)) as endpoint:
            spec = scoring_spec(home, endpoint, calls=options.calls, connections=options.connections)
            run = run_whole(home, endpoint, spec)
        if run.most_at_once > options.connections:
            raise SystemExit(f"{run.most_at_once} calls were under way at once.")
        rate = run.rate_while_generating
        figures = f"{run.trials:,} | {run.seconds:.0f} | {rate:.0f} | {rate / limit:.1%}"
        print(f"| {name} | {figures} | {TARGET:.0%}: {verdict(rate >= TARGET * limit)} |", flush=True)


@contextmanager
def _alone() -> Iterator[Path | None]:
    with tempfile.TemporaryDirectory() as home:
        yield Path(home)


@contextmanager
def _lab() -> Iterator[Path | None]:
    """It gives no home, since the environment names the database and the broker."""
    with ExitStack() as stack:
        postgres, redis = (stack.enter_context(servers.running(kind)) for kind in (DurablePostgres, servers.Redis))
        addresses = {"SAMEWORK_DATABASE_URL": postgres.new_database(), "SAMEWORK_BROKER_URL": redis.new_database()}
        stack.enter_context(patch.dict(os.environ, addresses, SAMEWORK_HOME=str(stack.enter_context(_alone()))))
        db = stack.enter_context(open_database())
        for _ in range(WORKERS):
            command = [sys.executable, "-m", "samework.cli", "worker", "--queues", "api,metrics"]
            stack.callback(stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)).kill)
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            with db.read() as tx:
                if len(jobs.live_workers(tx)) == WORKERS:
                    break
            time.sleep(0.2)
        else:
            raise SystemExit("The workers did not start; run `samework worker` to see why.")
        yield None


if __name__ == "__main__":
    main()
