"""Every results page and the search at study size.

    python -m benchmarks.pages [--factor 1 | --home HOME --audit ID]

Server time runs from a request's entering the application to its last compressed byte, and is the median of several.
A page is timed twice: `first`, with nothing of the audit in the process's cache, and `again`, built anew from
what is cached. A share link also caches whole pages, which is timed apart.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

from fastapi.testclient import TestClient
from starlette.types import Receive, Scope, Send

from benchmarks.support import study
from benchmarks.support.addresses import Address, addresses
from benchmarks.support.calling import verdict
from samework.audits import sharing
from samework.domain.sharing import ShareRequest
from samework.frontend.pages.responses import PAGE_SIZE
from samework.store import cache, shares, trial_rows
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from samework.web.app import create_app

MOST_BYTES = 1_000_000
_ASSET = re.compile(r'"(/static/[^"]+)"')
_LISTED = re.compile(r'href="[^"]*/responses/([0-9]+)')


@dataclass(frozen=True)
class Timing:
    """Times are in seconds. Sizes are in bytes, with the style sheets and every script but plotly.js."""

    first: float
    again: float
    kept: float | None
    size: int
    compressed: int


def page_seconds(
    home: Path, audit_id: str, *, repeats: int = 5, only: str = "", clock: Callable[[], float] = time.perf_counter
) -> Iterator[tuple[str, Timing]]:
    """With the page's name. It stops if a page fails, or lists other responses than a plain query finds."""
    with open_database(home) as db, _link(db, audit_id, True) as link, _link(db, audit_id, False) as redacted:
        with db.read() as tx:
            own = addresses(StoredReport(tx, audit_id))
        pages = {"Audits": ("/", None)} | {name: (f"/audits/{audit_id}{at.place}", at) for name, at in own.items()}
        pages |= {f"{name} (link)": (link + at.place, own[name]) for name, at in _shared(db, link).items()}
        # It shuffles its responses, so no plain query lists them as it does.
        pages |= {
            f"{name} (link without the work)": (redacted + at.place, Address(at.place))
            for name, at in _shared(db, redacted).items()
        }
        reader = _Reader(db, audit_id, clock)
        with reader.client:
            for name, (url, address) in pages.items():
                if re.search(only, name):
                    yield name, reader.timing(url, address, repeats)


class _Reader:
    def __init__(self, db: Database, audit_id: str, clock: Callable[[], float]) -> None:
        self._db, self._audit_id, self._clock, self._app = db, audit_id, clock, create_app(db)
        self._seconds, self._visits = 0.0, count()
        self._expected: dict[str, list[int]] = {}
        headers = {"authorization": f"Bearer {self._app.state.token.secret}"}
        self.client = TestClient(self._timed, base_url="http://127.0.0.1:8000", headers=headers, follow_redirects=False)

    async def _timed(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = self._clock()
        await self._app(scope, receive, send)
        self._seconds = self._clock() - start

    def timing(self, url: str, address: Address | None, repeats: int) -> Timing:
        page = self.client.get(url).raise_for_status()  # It also compiles the templates.
        if address:
            self._check(page.text, address)
        assets = [self.client.get(each) for each in set(_ASSET.findall(page.text)) if "plotly" not in each]
        first, again, kept = [], [], []
        for _ in range(repeats):
            cache.clear(self._db.engine)
            first.append(self._time(url))
            kept += [self._time(url)] if url.startswith("/s/") else []
            # An empty filter changes nothing but the address, so no page that was kept can answer.
            again.append(self._time(f"{url}{'&' if '?' in url else '?'}visit{next(self._visits)}="))
        size = sum(len(each.content) for each in (page, *assets))
        compressed = sum(each.num_bytes_downloaded for each in (page, *assets))
        return Timing(median(first), median(again), median(kept) if kept else None, size, compressed)

    def _time(self, url: str) -> float:
        self.client.get(url).raise_for_status()
        return self._seconds

    def _check(self, page: str, address: Address) -> None:
        if 'class="notice ignored"' in page:
            raise SystemExit(f"{address.place} did not follow its filters.")
        if address.where is None:
            return
        if address.place not in self._expected:
            with self._db.read() as tx:
                analysis = StoredReport(tx, self._audit_id).analysis
                assert analysis
                offset = (address.page - 1) * PAGE_SIZE
                found, _ = trial_rows.TrialReader(tx, self._audit_id, analysis.metrics, cache.Cache()).ids(
                    address.where
                )
                self._expected[address.place] = found[offset:][:PAGE_SIZE].tolist()
        if [*map(int, dict.fromkeys(_LISTED.findall(page)))] != self._expected[address.place]:
            raise SystemExit(f"{address.place} does not list the responses that a plain query finds.")


@contextmanager
def _link(db: Database, audit_id: str, work: bool) -> Iterator[str]:
    """For blind review, which has the most to withhold and rename."""
    made, path = sharing.share(db, audit_id, ShareRequest(anonymous=True, work=work, replies=True))
    try:
        yield path
    finally:
        sharing.revoke(db, made.id)


def _shared(db: Database, link: str) -> dict[str, Address]:
    with db.read() as tx:
        opened = shares.opened(tx, link.rpartition("/")[2])
        assert opened
        return addresses(opened[1])


def _row(name: str, timing: Timing) -> str:
    times = ["" if each is None else f"{each * 1000:.0f}" for each in (timing.first, timing.again, timing.kept)]
    size = f"{timing.size / 1000:,.0f} ({timing.compressed / 1000:,.0f}) {verdict(timing.size < MOST_BYTES)}"
    return f"| {' | '.join([name, *times, size])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--factor", type=float, default=1, help="times study size")
    parser.add_argument("--home", type=Path, help="one that benchmarks.support.study made, to spare making another")
    parser.add_argument("--audit", help="the id of its audit")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="", metavar="PATTERN", help="the pages whose name has it")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that has other work")
    asked = parser.parse_args()
    if bool(asked.home) != bool(asked.audit):
        parser.error("give both --home and --audit, or neither")
    clock = time.process_time if asked.cpu else time.perf_counter

    with tempfile.TemporaryDirectory() as scratch:
        home = asked.home or Path(scratch, "study")
        audit_id = asked.audit or study.build(home, factor=asked.factor)
        print("| Page | First, ms | Again, ms | Cached page, ms | kB (compressed) |")
        print("|---|---|---|---|---|")
        for name, timing in page_seconds(home, audit_id, repeats=asked.repeats, only=asked.only, clock=clock):
            print(_row(name, timing), flush=True)
    print(f"\nThe target is {MOST_BYTES // 1000:,} kB uncompressed.")


if __name__ == "__main__":
    main()
