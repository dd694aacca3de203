"""One transaction between a worker and the database: its ended calls for leave to start new ones.

Storing a reply, freeing its slot and settling its cost are one commit. So the limits and the budget hold across all
workers, and a crash can cost no more calls than were under way.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from samework.domain.calls import CallError, Reply, Request
from samework.domain.money import dollars
from samework.domain.words import State
from samework.store import audits, jobs, responses, traffic, trials
from samework.store.database import Tx, clock
from samework.store.jobs import Job
from samework.store.traffic import Pace, Purse
from samework.store.trials import Settlement
from samework.worker import pacing
from samework.worker.pacing import Limits


@dataclass(frozen=True)
class Need:
    """What a call takes: the most that it can cost, and the tokens that count against a rate."""

    ceiling: float
    tokens: float


@dataclass(frozen=True)
class Demand:
    """One job's calls in this worker. `reserved` sums the ceilings of those in flight."""

    job: Job
    in_flight: int
    reserved: float
    waiting: Sequence[Need]


@dataclass(frozen=True)
class Ending:
    """How an attempt ended. One that will be tried again has no `trial_ids`; one that was broken off, no `outcome`."""

    audit_id: str
    request: Request
    outcome: Reply | CallError | None
    trial_ids: Sequence[int] = ()
    spent: float = 0
    maybe_spent: float = 0


@dataclass(frozen=True)
class Leave:
    """How many calls may start under each lease, and the leases under which none may any more."""

    granted: Counter[str] = field(default_factory=Counter)
    stopped: set[str] = field(default_factory=set)


def exchange(tx: Tx, lane: str, limits: Limits, demands: Sequence[Demand], endings: Sequence[Ending]) -> Leave:
    _store(tx, endings)
    stored_pace, moment, leave = traffic.lock_lane(tx, lane), clock(tx), Leave()
    for audit_id in sorted({ending.audit_id for ending in endings}):
        ours = [ending for ending in endings if ending.audit_id == audit_id]
        audits.add_spend(tx, audit_id, spent=sum(e.spent for e in ours), maybe_spent=sum(e.maybe_spent for e in ours))
    for demand in demands:
        if not _publish(tx, demand, 0):
            leave.stopped.add(demand.job.lease)

    outcomes = [ending.outcome for ending in endings]
    pace = pacing.adapted(
        stored_pace,
        limits,
        moment.timestamp(),
        answered=sum(isinstance(outcome, Reply) for outcome in outcomes),
        throttles=[outcome.retry_after for outcome in outcomes if isinstance(outcome, CallError) and outcome.throttled],
    )
    asking = {demand.job.id: demand for demand in demands if demand.waiting and demand.job.lease not in leave.stopped}
    if asking:
        pace = _Granting(tx, limits, asking, leave, moment).grant(lane, pace, {demand.job.id for demand in demands})
    for demand in asking.values():
        if started := leave.granted[demand.job.lease]:
            _publish(tx, demand, started, served_at=moment)
    if pace != stored_pace:
        traffic.set_pace(tx, lane, pace)
    return leave


def _store(tx: Tx, endings: Sequence[Ending]) -> None:
    settlements = []
    for ending in endings:
        if isinstance(ending.outcome, CallError):
            settlements += [
                Settlement(id, status=ending.outcome.status, error=str(ending.outcome)) for id in ending.trial_ids
            ]
        else:
            settlements += [
                Settlement(id, ending.request.key, cached=twin > 0) for twin, id in enumerate(ending.trial_ids)
            ]
    responses.save(tx, [(ending.request, ending.outcome) for ending in endings if isinstance(ending.outcome, Reply)])
    trials.settle(tx, settlements)


def _publish(tx: Tx, demand: Demand, started: int, **more: object) -> bool:
    reserved = demand.reserved + sum(need.ceiling for need in demand.waiting[:started])
    waiting = len(demand.waiting) - started
    return jobs.change(tx, demand.job, in_flight=demand.in_flight + started, waiting=waiting, reserved=reserved, **more)


class _Granting:
    def __init__(self, tx: Tx, limits: Limits, asking: dict[int, Demand], leave: Leave, moment: datetime) -> None:
        self._tx, self._limits, self._asking, self._leave, self._moment = tx, limits, asking, leave, moment
        audit_ids = sorted({demand.job.audit_id for demand in asking.values()})
        self._purses = {audit_id: traffic.lock_purse(tx, audit_id, moment) for audit_id in audit_ids}

    def grant(self, lane: str, pace: Pace, own_jobs: set[int]) -> Pace:
        """Slots are dealt among all workers' jobs, and only ours are taken. The others find theirs when they look."""
        for audit_id, purse in self._purses.items():
            if not purse.running:
                self._stop(audit_id)
        limits, now = self._limits, self._moment.timestamp()
        loads = [
            load for load in traffic.loads(self._tx, lane, self._moment) if limits.shared or load.job_id in own_jobs
        ]
        dealt = pace
        for load in islice(pacing.turns(loads), max(0, pacing.free_slots(pace, limits, loads))):
            if not pacing.may_start(dealt, now):
                break
            if (demand := self._asking.get(load.job_id)) is None:
                dealt = pacing.after_start(
                    dealt, limits, now, tokens=next(iter(self._asking.values())).waiting[0].tokens
                )
            elif need := self._afford(demand):
                dealt, pace = (pacing.after_start(each, limits, now, tokens=need.tokens) for each in (dealt, pace))
        return pace

    def _afford(self, demand: Demand) -> Need | None:
        audit_id = demand.job.audit_id
        purse, need = self._purses[audit_id], demand.waiting[self._leave.granted[demand.job.lease]]
        if not purse.running:
            return None
        if purse.budget is None or not need.ceiling or purse.committed + need.ceiling <= purse.budget:
            self._purses[audit_id] = replace(
                purse, committed=purse.committed + need.ceiling, in_flight=purse.in_flight + 1
            )
            self._leave.granted[demand.job.lease] += 1
            return need
        # Calls cost less than their ceilings, so while any is under way there may yet be room.
        if not purse.in_flight:
            audits.stop(self._tx, audit_id, State.PAUSED, _out_of_money(purse))
            self._purses[audit_id] = replace(purse, running=False)
            self._stop(audit_id)
        return None

    def _stop(self, audit_id: str) -> None:
        self._leave.stopped.update(d.job.lease for d in self._asking.values() if d.job.audit_id == audit_id)


def _out_of_money(purse: Purse) -> str:
    return f"The next call could pass the budget of {dollars(purse.budget)}; resume with a larger one."
