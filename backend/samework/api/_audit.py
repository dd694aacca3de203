"""An audit, as a program sees it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from samework.audits.tables import Table, table
from samework.domain.enums import State
from samework.frontend.prose.batch_sentences import batch_lines
from samework.frontend.prose.cautions import warning_lines
from samework.frontend.prose.differences import exploratory_lines
from samework.frontend.prose.sentences import summary_lines
from samework.settings import Settings
from samework.store.database import Database
from samework.store.report import Report

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class Audit:
    """An audit as it stood when it was fetched.

    `state` is running, paused, failed, cancelled or done, and `reason` says why it is paused or failed. `verdict` is
    None until it is done, then differs, equivalent, inconclusive, no_variation or too_few. `partial` says that its
    tables hold an analysis of only what had come. `spent` is in dollars, and None if a model's price is unknown.
    Calls without a bill may have cost `maybe_spent` more. `waiting_for` names the queues that it needs and that no
    worker takes, and `trouble` says why calls are waiting to be tried again. `batch_notes` say where its
    batches stand.

    If `analysis` is a number, the verdict, tables and summary are those of that exploratory analysis.
    """

    id: str
    name: str
    state: str
    stage: str
    reason: str | None
    verdict: str | None
    trials: int
    trials_done: int
    histories: int
    histories_done: int
    partial: bool
    spent: float | None
    maybe_spent: float
    budget: float | None
    waiting_for: tuple[str, ...]
    trouble: str | None
    batch_notes: tuple[str, ...] = ()
    analysis: int | None = None
    _settings: Settings = field(repr=False, compare=False)

    @property
    def exploratory(self) -> bool:
        return self.analysis is not None

    def table(self, name: str) -> "pd.DataFrame":
        """One of the exported tables, such as `findings` or `responses`."""
        with self._report() as report:
            return frame_of(table(report, name))

    def summary(self) -> list[str]:
        """What was found, in the overview's sentences."""
        with self._report() as report:
            return [*exploratory_lines(report), *summary_lines(report)]

    def warnings(self) -> list[str]:
        """What to know before trusting it."""
        with self._report() as report:
            return warning_lines(report)

    @contextmanager
    def _report(self) -> Iterator[Report]:
        with closing(Database(self._settings)) as db, db.read() as tx:
            yield Report(tx, self.id, analysis=self.analysis)


def frame_of(found: Table) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(found.rows), columns=list(found.columns))


def snapshot(db: Database, id: str, analysis: int | None = None) -> Audit:
    with db.read() as tx:
        report = Report(tx, id, analysis=analysis)
        verdict = report.exploration.verdict if report.exploration else report.audit.verdict
        audit = report.audit
        waits_for_workers = db.settings.broker_url and audit.state is State.RUNNING
        return Audit(
            id=audit.id,
            name=audit.name,
            state=audit.state.value,
            stage=audit.stage.value,
            reason=audit.reason,
            verdict=verdict and verdict.value,
            trials=audit.trials,
            trials_done=report.progress.done,
            histories=report.progress.histories,
            histories_done=report.progress.histories_done,
            partial=report.partial,
            spent=audit.known_spend,
            maybe_spent=audit.maybe_spent,
            trouble=audit.trouble if audit.state is State.RUNNING else None,
            batch_notes=tuple(batch_lines(audit, report.batches)),
            budget=audit.budget,
            waiting_for=tuple(queue.value for queue in report.work.unserved) if waits_for_workers else (),
            analysis=analysis,
            _settings=db.settings,
        )
