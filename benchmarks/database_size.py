"""What a database holds besides the replies' text, after a real audit, on SQLite and on Postgres.

    python -m benchmarks.database_size [--profiles 200] [--items 40] [--home HOME]

The audit is one model's share of a study: scoring with log-probabilities, and feedback and Q&A with all six text
metrics. It runs through the engine against a loopback endpoint. The two neural metrics and the language check would
take hours, so stand-ins give measures of the same form. Everything in the database counts, and nothing is compacted.
"""

import argparse
import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any
from unittest.mock import patch

from sqlalchemy import LargeBinary, cast, func, select

from benchmarks.support import study, tutor
from benchmarks.support.made_up import MODELS
from samework import api
from samework.domain.calls import Reply
from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.metrics import TEXT_METRICS
from samework.metrics.text.bertscore import BertScore
from samework.metrics.text.sentiment import Sentiment
from samework.settings import Settings
from samework.store import schema
from samework.store.database import Database, Tx, open_database
from tests.support import servers

MODEL = MODELS[2]
_PARTS = {
    "responses": ("responses",),
    "measures": ("measures", "remarks"),
    "trials": ("trials", "jobs"),
    "results": ("results",),
}
_BY_TABLE = {
    "sqlite": "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY tbl_name",
    "postgresql": "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables",
}
_RNG = random.Random(0)


def run_audit(folder: Path, url: str, endpoint: str, *, profiles: int, items: int) -> Settings:
    """An empty `url` means SQLite."""
    environment = {"SAMEWORK_HOME": str(folder), "SAMEWORK_DATABASE_URL": url, "SAMEWORK_BROKER_URL": ""}
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, environment))
        stack.enter_context(patch("samework.audits.launching.metrics.obstacle", return_value=None))
        stack.enter_context(patch("samework.metrics.text.answers.other_language", lambda *_: None))
        stack.enter_context(patch.object(Sentiment, "measure", _sentiment))
        stack.enter_context(patch.object(BertScore, "compare", _bertscore))
        with open_database() as db:
            spec = study.study_spec(db, profiles / study.PROFILES)
        spec |= {"models": [MODEL], "endpoints": {MODEL.partition("/")[0]: {"base_url": endpoint, "concurrency": 64}}}
        audit = api.run(spec | {"tasks": [task | {"sample": items} for task in spec["tasks"]]})
        if audit.state != "done":
            raise SystemExit(f"The audit is {audit.state}. {audit.reason}")
        for task, rows in audit.table("responses").groupby("task"):
            if rows[["score", "expected_score"] if task == "scoring" else list(TEXT_METRICS)].isna().any(axis=None):
                raise SystemExit(f"Some replies of the task {task} lack a measure.")
        return db.settings


def _sentiment(_: object, replies: Sequence[Reply]) -> list[Measure]:
    return [
        Measure(Status.OK, _RNG.uniform(2, 3), f"From {len(each.text) // 4} tokens in 1 window.") for each in replies
    ]


def _bertscore(_: object, pairs: Sequence[tuple[Reply, Reply]]) -> list[Measure]:
    found = [(_RNG.gauss(0.88, 0.012), _RNG.gauss(0.88, 0.012)) for _ in pairs]
    how = "Precision {:.3f} and recall {:.3f} against the default reply."
    return [Measure(Status.OK, sum(both) / 2, how.format(*both), coverage=1.0) for both in found]


def _row(name: str, settings: Settings) -> str:
    with closing(Database(settings)) as db, db.read() as tx:
        text = schema.responses.c.text
        length = func.length(cast(text, LargeBinary)) if tx.dialect.name == "sqlite" else func.octet_length(text)
        count, replies = tx.execute(select(func.count(), func.sum(length))).one()
        by_table: dict[str, Any] = dict(map(tuple, tx.exec_driver_sql(_BY_TABLE[tx.dialect.name])))
        beside = _size(tx, by_table) - replies
    parts = {part: sum(by_table[table] for table in tables) for part, tables in _PARTS.items()}
    parts["responses"] -= replies
    cells = [f"{size / count:,.0f}" for size in (replies, *parts.values(), beside - sum(parts.values()), beside)]
    return f"| {name} | {count:,} | {' | '.join(cells)} |"


def _size(tx: Tx, by_table: dict[str, Any]) -> int:
    """All of SQLite's file, free pages too. Postgres's own catalogue, 8 MB in any database, is left out."""
    if tx.dialect.name != "sqlite":
        return sum(by_table.values())
    size: int = tx.exec_driver_sql(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    ).scalar_one()
    return size


def _rows(asked: argparse.Namespace) -> Iterator[str]:
    size = {"profiles": asked.profiles, "items": asked.items}
    with tempfile.TemporaryDirectory() as scratch, tutor.serving(MODEL.partition("/")[2]) as endpoint:
        if asked.only in (None, "sqlite"):
            yield _row("SQLite", run_audit(Path(scratch, "sqlite"), "", endpoint, **size))
        if asked.only in (None, "postgres"):
            with servers.running(servers.Postgres) as postgres:
                url = postgres.new_database()
                yield _row("Postgres", run_audit(Path(scratch, "postgres"), url, endpoint, **size))
        if asked.only in (None, "study"):
            if not (home := asked.home):
                study.build(home := Path(scratch, "study"))
            yield _row("SQLite, six made-up models", Settings.load(home))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--profiles", type=int, default=study.PROFILES)
    parser.add_argument("--items", type=int, default=study.ITEMS)
    parser.add_argument("--home", type=Path, help="one that benchmarks.support.study made, to spare making another")
    parser.add_argument("--only", choices=("sqlite", "postgres", "study"))
    asked = parser.parse_args()
    print(
        "| Database | Responses | Text | Rest of the response | Measures | Trials | Results | Other | Beside the text |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    for row in _rows(asked):
        print(row, flush=True)
    print("\nIn bytes a response, indexes included. SQLite's search index is under Other.")


if __name__ == "__main__":
    main()
