"""Fifty readers on share links to an audit of study size, while another audit runs in the same `samework serve`.

    python -m benchmarks.readers [--factor 1 | --home HOME --audit ID]
    python -m benchmarks.readers --baseline CHECKOUT [--factor 1] [--keep FOLDER]

Readers share ten links of five kinds, and all start together on a server that has just started. Each opens a page,
pauses for up to two seconds, and opens another, until the audit is done. A third of what they open is a transcript or
a page of responses drawn at random, which nobody is likely to have opened before.
"""

import argparse
import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import numpy as np

from benchmarks.support import study
from benchmarks.support.addresses import addresses
from benchmarks.support.calling import Run, scoring_spec, verdict
from benchmarks.support.loopback import Call, serving
from benchmarks.support.releases import BASELINE_HELP, releases
from samework.audits import deletion, sharing
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.enums import State
from samework.domain.sharing import ShareRequest
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.frontend.pages.responses import PAGE_SIZE
from samework.store import audits, shares
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import Where

KINDS = (
    ShareRequest(),
    ShareRequest(work=True),
    ShareRequest(anonymous=True),
    ShareRequest(anonymous=True, work=True),
    ShareRequest(anonymous=True, replies=False),
)
CONNECTIONS, LATENCY = 64, 1.0
_TRANSCRIPTS = 2000


@dataclass(frozen=True)
class Link:
    """`usual` are the pages that every reader may open, and `scattered` the many that few do."""

    usual: list[str]
    scattered: list[str]


@dataclass(frozen=True)
class Opened:
    """It is `new` if nobody had yet been given that page."""

    seconds: float
    new: bool
    error: str | None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--factor", type=float, default=1, help="times study size")
    parser.add_argument("--home", type=Path, help="one that benchmarks.support.study made, to spare making another")
    parser.add_argument("--audit", help="the id of its audit")
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--pause", type=float, default=2, help="the longest that a reader waits between pages")
    parser.add_argument("--calls", type=int, default=4000, help="of the audit that runs meanwhile")
    parser.add_argument("--baseline", type=Path, metavar="CHECKOUT", help=BASELINE_HELP)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="with --baseline, as for benchmarks.scale")
    asked = parser.parse_args()
    if bool(asked.home) != bool(asked.audit):
        parser.error("give both --home and --audit, or neither")
    if asked.home if asked.baseline else asked.keep:
        parser.error("--keep goes with --baseline, and --home without it")
    if asked.baseline:
        _compare(asked)
        return

    with tempfile.TemporaryDirectory() as scratch, serving(latency=(LATENCY, LATENCY)) as endpoint:
        home = asked.home or Path(scratch)
        shared = asked.audit or study.build(home, factor=asked.factor)
        spec = scoring_spec(home, endpoint, calls=asked.calls, connections=CONNECTIONS) | {"fresh": True}
        with open_database(home) as db, _links(db, shared) as links, _server(home) as site:
            running = launch(db, prepare(db, parse(Spec, spec), folder=home))
            opened = asyncio.run(_read_until_done(db, running, site, links, asked.readers, asked.pause))
            run = _checked(db, running, endpoint.take_calls())
            deletion.delete(db, running)

    print("| Pages | Opened | Median, ms | 95th percentile, ms | Slowest, ms |\n|---|---|---|---|---|")
    for name, some in (("All", opened), ("Not opened before", [each for each in opened if each.new])):
        times = [1000 * each.seconds for each in some]
        figures = (len(times), median(times), quantiles(times, n=20)[-1], max(times))
        print(f"| {name} |", *(f"{figure:,.0f} |" for figure in figures))
    errors = Counter(each.error for each in opened if each.error)
    print(f"\n{asked.readers} readers had {errors.total()} errors: {verdict(not errors)}.", *errors)
    print(f"All {run.trials:,} replies of the running audit are stored, and none was asked for twice.", end=" ")
    print(f"It made {run.rate_while_generating:.0f} calls/s, where the endpoint allows {CONNECTIONS / LATENCY:.0f}.")


def _compare(asked: argparse.Namespace) -> None:
    """One release after the other, under the same load."""
    load, slow = ["--readers", asked.readers, "--pause", asked.pause, "--calls", asked.calls], []
    with tempfile.TemporaryDirectory() as scratch:
        for release in releases(asked.baseline, asked.keep or Path(scratch)):
            home, audit_id = release.study(asked.factor)
            report = release.run("-m", "benchmarks.readers", "--home", home, "--audit", audit_id, *load)
            print(f"{release.name}:\n\n{report}", flush=True)
            row = next(line for line in report.splitlines() if line.startswith("| All |"))
            slow.append(float(row.split("|")[4].replace(",", "")))
    then, now = slow
    print(f"The 95th percentile is {now / then:.2f} of 0.3.0's. The target is a third: {verdict(3 * now <= then)}.")


@contextmanager
def _links(db: Database, audit_id: str) -> Iterator[list[Link]]:
    made, links = [sharing.share(db, audit_id, kind) for kind in KINDS * 2], []
    try:
        with db.read() as tx:
            whole = StoredReport(tx, audit_id)
            places = np.linspace(0, whole.audit.trials - PAGE_SIZE, _TRANSCRIPTS // PAGE_SIZE).astype(int).tolist()
            ids = [each.id for place in places for each in whole.trial_rows(Where(), limit=PAGE_SIZE, offset=place)]
            pages = random.Random(0).choices(range(1, whole.audit.trials // PAGE_SIZE + 1), k=len(ids))
            scattered = [*(f"/responses/{id}" for id in ids), *(f"/responses?page={page}" for page in pages)]
            for _, path in made:
                found = shares.opened(tx, path.rpartition("/")[2])
                assert found
                usual = [address.place for address in addresses(found[1]).values()]
                links.append(Link([path + place for place in usual], [path + place for place in scattered]))
        yield links
    finally:
        for share, _ in made:
            sharing.revoke(db, share.id)


@contextmanager
def _server(home: Path) -> Iterator[str]:
    """It gets none of our environment, so no key, proxy or broker."""
    command = [sys.executable, "-m", "samework.cli", "serve", "--port", "0"]
    environment = {"SAMEWORK_HOME": str(home), "HOME": str(home), "PATH": os.defpath}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if " is at " not in (line := server.stdout.readline()):
                raise SystemExit("The server did not start.")
            yield line.split()[-1].partition("/?")[0]
        finally:
            server.terminate()


async def _read_until_done(
    db: Database, audit_id: str, site: str, links: list[Link], readers: int, pause: float
) -> list[Opened]:
    opened: list[Opened] = []
    given: set[str] = set()
    done = asyncio.Event()

    async def read(number: int) -> None:
        rng, link = random.Random(number), links[number % len(links)]
        path = link.usual[0]
        async with aiohttp.ClientSession(site, timeout=aiohttp.ClientTimeout(total=60)) as session:
            while not done.is_set():
                new, start = path not in given, time.perf_counter()
                error = await _error_of(session, path)
                opened.append(Opened(time.perf_counter() - start, new, error))
                given.add(path)
                await asyncio.sleep(rng.uniform(0, pause))
                path = rng.choice(link.scattered if rng.random() < 1 / 3 else link.usual)

    async def watch() -> None:
        await asyncio.to_thread(_wait_for, db, audit_id)
        done.set()

    async with aiohttp.ClientSession(site) as session:  # The server has loaded once it can say that a link is closed.
        await _error_of(session, "/s/none")
    await asyncio.gather(watch(), *map(read, range(readers)))
    return opened


async def _error_of(session: aiohttp.ClientSession, path: str) -> str | None:
    try:
        async with session.get(path, allow_redirects=False) as answer:
            whole = (await answer.read()).rstrip().endswith(b"</html>")
            return f"Status {answer.status}." if answer.status != 200 else None if whole else "A page was cut short."
    except (aiohttp.ClientError, TimeoutError) as error:
        return f"{type(error).__name__}."


def _wait_for(db: Database, audit_id: str) -> None:
    """Until it stops running, or has taken far longer than its calls need."""
    for second in count():
        with db.read() as tx:
            audit = audits.get(tx, audit_id)
        if audit.state is not State.RUNNING or second > 300 + 10 * audit.trials * LATENCY / CONNECTIONS:
            return
        time.sleep(1)


def _checked(db: Database, audit_id: str, calls: list[Call]) -> Run:
    with db.read() as tx:
        report = StoredReport(tx, audit_id)
        audit, stored = report.audit, Counter((each.text, each.prompt_tokens) for each in report.trial_rows(Where()))
    if audit.state is not State.DONE or not audit.finished_at:
        raise SystemExit(f"The audit is {audit.state}. {audit.reason}")
    if stored.total() != audit.trials or stored != Counter((call.reply, call.prompt_tokens) for call in calls):
        raise SystemExit(f"The {len(calls):,} replies that were given are not those of the {audit.trials:,} trials.")
    after_launch = [call for call in calls if call.arrived > audit.created_at.timestamp()]
    return Run(audit.trials, (audit.finished_at - audit.created_at).total_seconds(), after_launch)


if __name__ == "__main__":
    main()
