"""Trials as the engine sees them: planned, settled with a response or an error, then given a status."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update

from samework.domain.calls import CallError
from samework.domain.enums import Condition, Status
from samework.domain.text import storable
from samework.store.database import Tx, in_chunks, now
from samework.store.schema import trials

_ROWS_AT_ONCE = 10_000
_SETTLE = update(trials).where(trials.c.id == bindparam("trial_id"), trials.c.response.is_(None))
OPEN_TRIAL = trials.c["id", "model", "task", "condition", "profile", "message", "repeat", "error", "item", "variant"]
_UNSETTLED = select(*OPEN_TRIAL).where(trials.c.settled_at.is_(None)).order_by(trials.c.id)
_OPEN = _UNSETTLED.where(trials.c.job_id == bindparam("job"))


class NewTrial(NamedTuple):
    job_id: int
    model: str
    task: str
    condition: Condition
    item: str
    profile: str
    repeat: int
    message: str
    variant: str = ""


class OpenTrial(NamedTuple):
    id: int
    model: str
    task: str
    condition: str
    profile: str
    message: str
    repeat: int
    last_error: str | None
    item: str
    variant: str


@dataclass(frozen=True)
class Settlement:
    """A response's key, or else a status and an error. `cached` means that no call was made for this trial."""

    trial_id: int
    response: str | None = None
    cached: bool | None = None
    status: Status | None = None
    error: str | None = None


def add(tx: Tx, audit_id: str, new: Iterable[NewTrial]) -> None:
    """Straight to the driver, since SQLAlchemy would take longer over each row than the database does."""
    names, mark = ("audit_id", *NewTrial._fields), "?" if tx.dialect.name == "sqlite" else "%s"
    columns = ", ".join(f'"{name}"' for name in names)
    statement = f"INSERT INTO trials ({columns}) VALUES ({', '.join([mark] * len(names))})"
    rows = ((audit_id, job, model, task, condition.value, *rest) for job, model, task, condition, *rest in new)
    for some in in_chunks(rows, _ROWS_AT_ONCE):
        tx.exec_driver_sql(statement, some)


def count_settled(tx: Tx, audit_id: str) -> int:
    return tx.execute(select(func.count(trials.c.settled_at)).where(trials.c.audit_id == audit_id)).scalar_one()


def open_in_job(tx: Tx, job_id: int) -> list[OpenTrial]:
    return [OpenTrial(*row) for row in tx.execute(_OPEN, {"job": job_id})]


def calls_made(tx: Tx, audit_id: str, model: str, task: str, *, enough: int) -> int:
    """How many of its trials got a reply to a call of their own, counted no further than `enough`."""
    ours = (trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task == task)
    return len(tx.execute(select(trials.c.id).where(*ours, trials.c.cached.is_(False)).limit(enough)).all())


def still_open(tx: Tx, audit_id: str, model: str, task: str) -> int:
    ours = (trials.c.audit_id == audit_id, trials.c.model == model, trials.c.task == task)
    return tx.execute(select(func.count()).where(*ours, trials.c.settled_at.is_(None))).scalar_one()


def settlements(trial_ids: Sequence[int], outcome: str | CallError) -> list[Settlement]:
    """For trials that share one call, given its response's key or its error. The call counts for the first."""
    if isinstance(outcome, CallError):
        return [Settlement(id, status=outcome.status, error=str(outcome)) for id in trial_ids]
    return [Settlement(id, outcome, cached=twin > 0) for twin, id in enumerate(trial_ids)]


def settle(tx: Tx, settled: Sequence[Settlement]) -> None:
    """A trial that has a response keeps it."""
    if settled:
        ordered, moment = sorted(settled, key=lambda each: each.trial_id), now()
        rows = [vars(each) | {"error": each.error and storable(each.error), "settled_at": moment} for each in ordered]
        tx.execute(_SETTLE, rows)


def reopen(tx: Tx, audit_id: str, statuses: Sequence[Status]) -> int:
    """Only trials without a response."""
    ours = (trials.c.audit_id == audit_id, trials.c.response.is_(None))
    failed = update(trials).where(*ours, trials.c.status.in_(statuses))
    return tx.execute(failed.values(status=None, settled_at=None)).rowcount


def set_statuses(tx: Tx, by_trial: Mapping[int, Status]) -> None:
    rows = [{"trial_id": id, "status": status} for id, status in sorted(by_trial.items())]
    tx.execute(update(trials).where(trials.c.id == bindparam("trial_id")), rows)
