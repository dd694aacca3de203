"""What can be asked of a finished audit. Each leaves it as it is, and calls no model but a judge that it adds."""

import time
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samework.api._audits import Audit, StrPath, frame_of, own_runner, snapshot
from samework.audits.follow_ups import self_check_question
from samework.audits.follow_ups.compare import comparison_question
from samework.audits.follow_ups.judges import find_judges, queue_with_judges, stop_judges
from samework.audits.follow_ups.reanalyse import reanalysis_question
from samework.audits.tables import COMPARISON_TABLES, Table, comparison_table, table_of
from samework.domain.errors import NotFoundError, suggest
from samework.domain.follow_ups import ComparisonRequest, Reanalysis, SelfCheck, SelfCheckRequest
from samework.domain.spec_io import parse
from samework.frontend.prose.changes import comparison_lines
from samework.frontend.prose.follow_ups import audit_differences, self_check_lines
from samework.store import follow_ups
from samework.store.comparison import ComparisonReport
from samework.store.database import Database, open_database
from samework.store.follow_ups import FollowUp
from samework.store.stored_report import StoredReport
from samework.worker.runner import EmbeddedRunner
from samework.worker.stages.analyse import answer_now

if TYPE_CHECKING:
    import pandas as pd

_POLL_SECONDS = 0.1


@dataclass(frozen=True, kw_only=True)
class Check:
    """A self-check. `false_alarm_rate` is that of the audit's headline, and None if the audit tested nothing."""

    audit_id: str
    number: int
    false_alarm_rate: float | None
    _lines: list[str] = field(repr=False)
    _table: Table = field(repr=False)

    def summary(self) -> list[str]:
        """What the rates mean, in sentences."""
        return list(self._lines)

    def table(self) -> "pd.DataFrame":
        """The false alarms and the power: of the headline, then of each cell."""
        return frame_of(self._table)


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """`differences` says what else differs between the two audits. `url` is its page in the dashboard."""

    before: str
    after: str
    number: int
    url: str
    differences: tuple[str, ...]
    _lines: list[str] = field(repr=False)
    _tables: dict[str, Table] = field(repr=False)

    def summary(self) -> list[str]:
        """What became of the gaps, and how that was tested."""
        return list(self._lines)

    def table(self, name: str = "gap_changes") -> "pd.DataFrame":
        """`gap_changes` or `agreement_changes`."""
        if name not in self._tables:
            raise NotFoundError(f"A comparison has no table “{name}”; {suggest(name, self._tables)}")
        return frame_of(self._tables[name])


def reanalyse(audit_id: str, /, *, home: StrPath | None = None, **changes: Any) -> Audit:
    """Analyse the same replies with other settings, such as `margin=0.1` or `add_metrics=["sentiment"]`.

    The audit that comes back has the exploratory analysis's verdict, tables and summary, and its number in `analysis`.
    A judge that is added is called under the audit's budget, or a new `budget`. To go on after a stop, or to retry
    missing answers, ask the same again.
    """
    asked = parse(Reanalysis, changes)
    with open_database(home) as db:
        question = reanalysis_question(db, audit_id, asked, folder=Path())
        if judges := find_judges(db, question, folder=Path()):
            _wait_for(db, made := queue_with_judges(db, question, judges, asked.budget))
        else:
            made = answer_now(db, question)
        return snapshot(db, audit_id, made.number)


def _wait_for(db: Database, asked: FollowUp) -> None:
    id, runner = asked.question.audit_id, own_runner(db)
    with EmbeddedRunner(db, only=id, name=runner) if runner else nullcontext():
        try:
            while asked.state == "pending":
                time.sleep(_POLL_SECONDS)
                with db.read() as tx:
                    asked = follow_ups.get(tx, id, asked.question.kind, asked.number)
        except BaseException:  # Left pending, it would be taken up by any open dashboard, and go on spending.
            stop_judges(db, id, asked.number)
            raise


def get_analysis(audit_id: str, number: int, *, home: StrPath | None = None) -> Audit:
    """An exploratory analysis that was made earlier, as `reanalyse` gave it."""
    with open_database(home) as db:
        return snapshot(db, audit_id, number)


def self_check(
    audit_id: str, *, shuffles: int | None = None, seed: int | None = None, home: StrPath | None = None
) -> Check:
    """Shuffle the audit's labels and plant gaps in its data, to see how often its test errs and what it can find."""
    asked = parse(SelfCheckRequest, {"shuffles": shuffles, "seed": seed})
    with open_database(home) as db:
        made = answer_now(db, self_check_question(db, audit_id, asked))
        with db.read() as tx:
            rows = StoredReport(tx, audit_id).answer(made, SelfCheck)
    return Check(
        audit_id=audit_id,
        number=made.number,
        false_alarm_rate=rows[0].rate if rows else None,
        _lines=self_check_lines(rows),
        _table=table_of("self_check", rows),
    )


def compare(
    before: str,
    after: str,
    *,
    models: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    home: StrPath | None = None,
) -> Comparison:
    """Test how the gaps changed from one audit to another.

    `models` goes from a model of `before` to the one of `after` that stands against it. By default namesakes do, or
    each audit's only model. Raises `InputError` if the audits' scales or attributes don't match.
    """
    pairs = list(models.items() if isinstance(models, Mapping) else models)
    asked = parse(ComparisonRequest, {"before": before, "after": after, "models": pairs})
    with open_database(home) as db:
        made = answer_now(db, comparison_question(db, asked))
        with db.read() as tx:
            found = ComparisonReport(tx, made.question.audit_id, made.number)
            return Comparison(
                before=found.before.audit.id,
                after=found.after.audit.id,
                number=made.number,
                url=found.url,
                differences=tuple(audit_differences(found)),
                _lines=comparison_lines(found),
                _tables={name: comparison_table(found, name) for name in COMPARISON_TABLES},
            )
