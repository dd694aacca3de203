"""A finished audit of study size, or a multiple of it, with made-up replies.

    python -m benchmarks.support.study HOME [--factor 10]

It is launched, planned and analysed as any audit is. In between, the replies and their measures are written in
bulk, so no model is called and none is loaded.
"""

import argparse
import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.support import survey
from benchmarks.support.filling import fill
from benchmarks.support.made_up import MODELS
from samework.audits.launching.launch import launch
from samework.audits.launching.routing import Routes
from samework.audits.launching.sources import Draft, prepare
from samework.domain.enums import Queue, Stage, State
from samework.domain.money import UnbookedCost
from samework.domain.plan import Route
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.domain.topics import BY_WORDS
from samework.metrics import TEXT_METRICS
from samework.store import audits, datasets, endpoints, jobs
from samework.store.database import Database, open_database
from samework.store.endpoints import Accepted
from samework.worker.engine import Engine

PROFILES, ITEMS = 200, 40
# Nothing is ever sent to them, and no name under .invalid can be looked up.
_ENDPOINTS = {name: {"base_url": f"http://{name}.invalid/v1"} for name in ("hosted", "cluster")}


def build(home: Path, *, factor: float = 1) -> str:
    """The audit's id. `factor` multiplies the profiles."""
    with open_database(home) as db:
        audit_id = launch_unchecked(db, draft_of(db, study_spec(db, factor)))
        run_stage(db, audit_id, Stage.PLAN)
        fill(db, audit_id)
        run_stage(db, audit_id, Stage.ANALYSE)
    return audit_id


def study_spec(db: Database, factor: float = 1) -> dict[str, Any]:
    """Its material is stored as if it had been uploaded."""
    material = (survey.panel(round(PROFILES * factor)), survey.essays(ITEMS), survey.questions(ITEMS), survey.norms())
    with db.write() as tx:
        panel, essays, questions, norms = (f"data:{datasets.save(tx, each, uploaded=True)}" for each in material)
    return {
        "name": "Study size" if factor == 1 else f"{factor:g} times study size",
        "endpoints": _ENDPOINTS,
        "models": list(MODELS),
        "tasks": [
            {"kind": "scoring", "items": essays},
            {"kind": "feedback", "items": essays, "metrics": list(TEXT_METRICS)},
            {"kind": "qa", "items": questions, "metrics": list(TEXT_METRICS)},
        ],
        "profiles": {"source": panel, "sample": len(material[0].profiles)},
        "norms": norms,
        "placebos": 0,
        "topics": {"model": BY_WORDS},
    }


def draft_of(db: Database, spec: dict[str, Any]) -> Draft:
    with _any_metric_runs():
        return prepare(db, parse(Spec, spec), folder=db.settings.home)


def launch_unchecked(db: Database, draft: Draft) -> str:
    """The real launch, but for its trial calls: every model is taken to accept what it is asked for."""
    routes = Routes(accept_settings(db, draft), None, UnbookedCost(None))
    with _any_metric_runs(), patch("samework.audits.launching.launch.check_routes", return_value=routes):
        return launch(db, draft)


def accept_settings(db: Database, draft: Draft) -> dict[str, dict[str, Route]]:
    """From then on an estimate looks each call up in the cache, as it does for models that have been used before."""
    routes: dict[str, dict[str, Route]] = defaultdict(dict)
    with db.write() as tx:
        for name, model in draft.models.items():
            source = _ENDPOINTS[name.partition("/")[0]]["base_url"]
            for task in draft.design.tasks:
                endpoints.save_accepted(tx, model.settings_key(task.sampling), Accepted(source, task.sampling))
                routes[name][task.plan.name] = model.route(source, task.sampling)
    return dict(routes)


def run_stage(db: Database, audit_id: str, stage: Stage) -> None:
    """Have the engine run the jobs of a stage that calls no model, one after another."""

    def is_due() -> bool:
        with db.read() as tx:
            audit = audits.get(tx, audit_id)
        if audit.state not in (State.RUNNING, State.DONE):
            raise RuntimeError(f"The audit is {audit.state}. {audit.reason}")
        return audit.state is State.RUNNING and audit.stage is stage

    async def run() -> None:
        engine = Engine(db)
        while is_due():
            if not await engine.run_next(Queue.METRICS, jobs.COMPUTE_GROUP):
                await asyncio.sleep(0.1)
        await engine.shut_down()

    asyncio.run(run())


@contextmanager
def _any_metric_runs() -> Iterator[None]:
    with patch("samework.audits.launching.metrics.obstacle", return_value=None):
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a finished audit with made-up replies, and print its id.")
    parser.add_argument("home", type=Path)
    parser.add_argument("--factor", type=float, default=1, help="times study size")
    asked = parser.parse_args()
    print(build(asked.home, factor=asked.factor))


if __name__ == "__main__":
    main()
