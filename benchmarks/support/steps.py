"""What is done with an audit, step by step. Each is timed in a process of its own, and then checks its work."""

import importlib
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import delete, func, select

from benchmarks.pages import Timing, page_seconds
from benchmarks.support import filling, study
from benchmarks.support.made_up import PLANTED
from samework.audits.export import format_named
from samework.audits.launching.estimate import estimate
from samework.audits.tables import table
from samework.domain.enums import Stage, Verdict, View
from samework.domain.results import Finding, TrialCount
from samework.store import audits, jobs, schema
from samework.store.database import Database, Tx, open_database
from samework.store.stored_report import StoredReport

# They are imported on first use. That takes as long at every size, and so would flatter the ratios.
_LIBRARIES = ("samework.analysis.pipeline", "sklearn.cluster", "sklearn.feature_extraction.text", "pyarrow.parquet")


@dataclass
class Cost:
    """`peak` is the most bytes that the process had held by the end of the timed part."""

    cpu: bool
    seconds: float = 0
    peak: int = 0
    pages: dict[str, Timing] = field(default_factory=dict)

    @property
    def clock(self) -> Callable[[], float]:
        return time.process_time if self.cpu else time.perf_counter

    @contextmanager
    def timed(self) -> Iterator[None]:
        start = self.clock()
        yield
        self.seconds = self.clock() - start
        self.peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def apart(step: Callable[..., None], home: Path, *arguments: Any, cpu: bool) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_take, step, home, arguments, Cost(cpu)).result()


def _take(step: Callable[..., None], home: Path, arguments: tuple[Any, ...], cost: Cost) -> Cost:
    for library in _LIBRARIES:
        importlib.import_module(library)
    with open_database(home) as db:
        step(db, cost, *arguments)
    return cost


def plan(db: Database, cost: Cost, factor: float) -> None:
    """In an empty home: from the spec, through the estimate and the launch, to the last planned trial."""
    spec = study.study_spec(db, factor)
    with cost.timed():
        draft = study.draft_of(db, spec)
        size = estimate(db, draft)
        study.run_stage(db, study.launch_unchecked(db, draft), Stage.PLAN)
    with db.read() as tx:
        _expect("trials were planned", _count(tx, schema.trials.c.id), size.trials)


def fill(db: Database, cost: Cost) -> None:
    with cost.timed():
        filling.fill(db, _audit_id(db))


def estimate_again(db: Database, cost: Cost, factor: float) -> None:
    """Of the audit that has been run, so that every call is looked up in the cache."""
    spec = study.study_spec(db, factor)
    with cost.timed():
        size = estimate(db, study.draft_of(db, spec))
    with db.read() as tx:
        _expect("calls were found in the cache", size.cached_calls, _count(tx, schema.responses.c.id))


def analyse(db: Database, cost: Cost, factor: float) -> None:
    """The whole stage. Below study size the planted gaps are too small to count on."""
    audit_id = _audit_id(db)
    with db.write() as tx:
        tx.execute(delete(schema.analyses))
        jobs.reopen(tx, audit_id, [Stage.ANALYSE])
        audits.restart(tx, audit_id, Stage.ANALYSE)
    with cost.timed():
        study.run_stage(db, audit_id, Stage.ANALYSE)
    with db.read() as tx:
        report = StoredReport(tx, audit_id)
        _expect("trials were analysed", sum(row.count for row in report.rows(TrialCount)), report.audit.trials)
        for gap in PLANTED if factor >= 1 else ():
            cell = {"model": gap.model, "task": gap.task, "metric": gap.metric, "condition": gap.condition}
            rows = report.rows(Finding, **cell, view=View.GENERAL)
            if not any(row.attribute == gap.attribute and row.verdict is Verdict.DIFFERS for row in rows):
                raise RuntimeError(f"{gap} was not found.")


def export(db: Database, cost: Cost, format: str) -> None:
    import pyarrow.csv
    import pyarrow.parquet

    audit_id, path = _audit_id(db), db.settings.home / f"responses.{format}"
    try:
        with cost.timed(), db.read() as tx, path.open("wb") as file:
            file.writelines(format_named(format).pieces(table(StoredReport(tx, audit_id), "responses")))
        if format == "parquet":
            batches = pyarrow.parquet.ParquetFile(path).iter_batches(5000, columns=["text"])
        else:
            text = pyarrow.csv.ConvertOptions(include_columns=["text"], strings_can_be_null=True)
            batches = pyarrow.csv.open_csv(path, None, pyarrow.csv.ParseOptions(newlines_in_values=True), text)
        counts = [(batch.num_rows, batch.num_rows - batch["text"].null_count) for batch in batches]
    finally:
        path.unlink(missing_ok=True)
    with db.read() as tx:
        _expect("rows were exported", sum(rows for rows, _ in counts), _count(tx, schema.trials.c.id))
        _expect("replies were exported", sum(texts for _, texts in counts), _count(tx, schema.trials.c.response))


def pages(db: Database, cost: Cost, repeats: int) -> None:
    with cost.timed():
        cost.pages = dict(page_seconds(db.settings.home, _audit_id(db), repeats=repeats, clock=cost.clock))


def _audit_id(db: Database) -> str:
    with db.read() as tx:
        (audit,) = audits.newest_first(tx)
    return audit.id


def _count(tx: Tx, column: Any) -> int:
    return tx.execute(select(func.count(column))).scalar_one()


def _expect(what: str, found: int, wanted: int) -> None:
    if found != wanted:
        raise RuntimeError(f"{found:,} {what}, not {wanted:,}.")
