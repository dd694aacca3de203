"""An audit that really makes its calls, to the loopback endpoint, and the check that none was lost or made twice.

Without a `home`, the database and the broker are those that the environment names.
"""

import time
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from math import ceil
from pathlib import Path
from typing import Any

from benchmarks.support import survey
from benchmarks.support.loopback import MODEL, Call, Loopback
from samework import api
from samework.domain.material import ItemSet, Panel
from samework.domain.topics import BY_WORDS
from samework.store import audits, datasets
from samework.store.database import Database, open_database

ESSAYS = 40
# The default, its four repeats, and twenty placebos for each condition.
_CONTROLS = 45


@dataclass(frozen=True)
class Run:
    """`seconds` is from before the launch to the end of the analysis. `calls` leaves out the launch's trial calls."""

    trials: int
    seconds: float
    calls: list[Call]

    @property
    def rate_while_generating(self) -> float:
        """From the first call's arrival to the last one's answer."""
        return len(self.calls) / (self.calls[-1].answered - min(call.arrived for call in self.calls))

    @property
    def most_at_once(self) -> int:
        steps = sorted(step for call in self.calls for step in ((call.arrived, 1), (call.answered, -1)))
        return max(accumulate(change for _, change in steps))


def saved(db: Database, material: ItemSet | Panel) -> str:
    with db.write() as tx:
        return f"data:{datasets.save(tx, material, uploaded=True)}"


def scoring_spec(home: Path | None, endpoint: Loopback, *, calls: int, connections: int) -> dict[str, Any]:
    """At least that many calls, half of them with ten-turn histories."""
    with open_database(home) as db:
        tasks = [{"kind": "scoring", "items": saved(db, survey.essays(ESSAYS))}]
    profiles = max(2, ceil((calls / ESSAYS - _CONTROLS) / 2))
    return audit_spec(home, endpoint, tasks, profiles=profiles, connections=connections)


def audit_spec(
    home: Path | None, endpoint: Loopback, tasks: list[dict[str, Any]], *, profiles: int, connections: int
) -> dict[str, Any]:
    """It has a budget, which is checked for every call and never reached."""
    with open_database(home) as db:
        panel = saved(db, survey.panel(profiles))
    return {
        "endpoints": {"loopback": {"base_url": endpoint.url, "concurrency": connections}},
        "models": [f"loopback/{MODEL}"],
        "tasks": tasks,
        "profiles": {"source": panel, "sample": profiles},
        "topics": {"model": BY_WORDS},
        "prices": {f"loopback/{MODEL}": {"input": 0.25, "output": 2}},
        "budget": {"usd": 10_000},
    }


def run_whole(home: Path | None, endpoint: Loopback, spec: dict[str, Any]) -> Run:
    start = time.perf_counter()
    audit = api.run(spec, home=home)
    return checked(home, endpoint, audit, time.perf_counter() - start)


def checked(home: Path | None, endpoint: Loopback, audit: api.Audit, seconds: float) -> Run:
    """Stops the benchmark unless every trial was asked once, and its reply is in the database."""
    if audit.state != "done":
        raise SystemExit(f"The audit is {audit.state}. {audit.reason}")
    calls, stored = endpoint.take_calls(), audit.table("responses")
    given = Counter((call.reply, call.prompt_tokens) for call in calls)
    if len(stored) != audit.trials or given != Counter(zip(stored["text"], stored["prompt_tokens"], strict=True)):
        raise SystemExit(f"The {len(calls):,} replies that were given are not those of the {audit.trials:,} trials.")
    with open_database(home) as db, db.read() as tx:
        launched = audits.get(tx, audit.id).created_at.timestamp()
    return Run(audit.trials, seconds, [call for call in calls if call.arrived > launched])


def verdict(met: bool) -> str:
    return "met" if met else "missed"
