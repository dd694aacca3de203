"""Every results page and the search at study size, beside the same page on an audit of the starter's size.

    python -m benchmarks.pages [--factor 1 | --home HOME --audit ID]

Server time runs from a request's entering the application to its last compressed byte, and is the median of several.
A page is timed twice: `first`, with nothing of the audit in the process's memory, and `again`, built anew from
results that are in memory. A share link also keeps whole pages, which is timed apart and counts for no target.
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
from samework.store import outcomes, shares
from samework.store.database import Database, open_database
from samework.store.remembered import forget
from samework.store.report import Report
from samework.web.app import create_app

TIMES, TIMES_FOR_SEARCH, MOST_BYTES = 2, 5, 1_000_000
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
    with open_database(home) as db, _link(db, audit_id) as link:
        with db.read() as tx:
            opened = shares.opened(tx, link.rpartition("/")[2])
            assert opened
            own, shared = addresses(Report(tx, audit_id)), addresses(opened[1])
        pages = {"Audits": ("/", None)} | {name: (f"/audits/{audit_id}{at.place}", at) for name, at in own.items()}
        pages |= {f"{name} (link)": (link + at.place, own[name]) for name, at in shared.items()}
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
            forget(self._db.engine)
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
                analysis = Report(tx, self._audit_id).analysis
                assert analysis
                offset = (address.page - 1) * PAGE_SIZE
                found = outcomes.find(
                    tx, self._audit_id, analysis.metrics, address.where, limit=PAGE_SIZE, offset=offset
                )
                self._expected[address.place] = [outcome.id for outcome in found]
        if [*map(int, dict.fromkeys(_LISTED.findall(page)))] != self._expected[address.place]:
            raise SystemExit(f"{address.place} does not list the responses that a plain query finds.")


@contextmanager
def _link(db: Database, audit_id: str) -> Iterator[str]:
    """For blind review, which has the most to withhold and rename."""
    made, path = sharing.share(db, audit_id, ShareRequest(anonymous=True))
    try:
        yield path
    finally:
        sharing.revoke(db, made.id)


def _row(name: str, small: Timing, large: Timing) -> str:
    most, cells = TIMES_FOR_SEARCH if name.startswith("Search") else TIMES, [name]
    for base, ours in ((small.first, large.first), (small.again, large.again)):
        cells += [f"{base * 1000:.0f} → {ours * 1000:.0f}", f"{ours / base:.1f}× {verdict(ours <= most * base)}"]
    cells.append("" if large.kept is None else f"{large.kept * 1000:.0f}")
    cells.append(f"{large.size / 1000:,.0f} ({large.compressed / 1000:,.0f}) {verdict(large.size < MOST_BYTES)}")
    return f"| {' | '.join(cells)} |"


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
        starter, home = Path(scratch, "starter"), asked.home or Path(scratch, "study")
        audits = (
            (starter, study.build(starter, starter=True)),
            (home, asked.audit or study.build(home, factor=asked.factor)),
        )
        print("| Page | First: starter → study, ms | Target | Again, ms | Target | Kept page, ms | kB (compressed) |")
        print("|---|---|---|---|---|---|---|")
        # The two take turns, page by page, so that a machine whose speed drifts is the same for both.
        both = (page_seconds(*each, repeats=asked.repeats, only=asked.only, clock=clock) for each in audits)
        for (name, small), (_, large) in zip(*both, strict=True):
            print(_row(name, small, large), flush=True)
    print(f"\nThe targets are {TIMES}× ({TIMES_FOR_SEARCH}× for a search) and {MOST_BYTES // 1000:,} kB uncompressed.")


if __name__ == "__main__":
    main()
