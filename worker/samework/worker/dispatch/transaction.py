"""The dispatch transaction: store finished calls and admit new ones, in one commit.

Storing a reply, freeing its slot and settling its cost are one commit. So the limits and the budget hold across all
workers, and a crash can cost no more calls than were under way.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from samework.domain.calls import CallError, Reply, Request
from samework.domain.enums import State
from samework.domain.money import over_budget
from samework.store import audits, dispatch, endpoints, jobs, responses, trials
from samework.store.batches import free_money
from samework.store.database import Tx, clock
from samework.store.dispatch import Load, Pace
from samework.store.jobs import Job
from samework.store.trials import Settlement
from samework.worker.dispatch import rate_limits
from samework.worker.dispatch.rate_limits import Limits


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
    """How an attempt ended. One that will be tried again has no `trial_ids`; one that was broken off, no `outcome`.

    `halt` is a reason to pause the audit. `ceiling` is what was set aside for it.
    """

    job: Job
    request: Request
    outcome: Reply | CallError | None
    trial_ids: Sequence[int] = ()
    spent: float = 0
    maybe_spent: float = 0
    halt: str | None = None
    ceiling: float = 0


@dataclass(frozen=True)
class Admissions:
    """How many calls may start under each lease, and the leases under which none may any more.

    `paused` holds the reason for each audit that this exchange paused.
    """

    granted: Counter[str] = field(default_factory=Counter)
    stopped: set[str] = field(default_factory=set)
    paused: dict[str, str] = field(default_factory=dict)


def exchange(tx: Tx, lane: str, limits: Limits, demands: Sequence[Demand], endings: Sequence[Ending]) -> Admissions:
    """One that has no news and gets no slot writes nothing, since waiting workers come often."""
    responses.save(tx, [(ending.request, ending.outcome) for ending in endings if isinstance(ending.outcome, Reply)])
    stored_pace = dispatch.lock_lane(tx, lane)
    audits.lock(tx, {demand.job.audit_id for demand in demands})
    moment, admissions = clock(tx), Admissions()
    stored = {load.lease: load for load in dispatch.loads(tx, lane, moment)}
    # A lease that lapsed while the database was away is still good if no other worker has taken the job.
    held = [demand for demand in demands if demand.job.lease in stored or jobs.renew(tx, demand.job)]
    admissions.stopped.update({demand.job.lease for demand in demands} - {demand.job.lease for demand in held})
    # The trials of a job that has passed on may have been analysed by now, so its replies go to the cache alone.
    trials.settle(
        tx, [each for end in endings if end.job.lease not in admissions.stopped for each in _settlements(end)]
    )
    _book(tx, endings, admissions)

    outcomes = [ending.outcome for ending in endings]
    pace = rate_limits.adapted(
        stored_pace,
        limits,
        moment.timestamp(),
        answered=sum(isinstance(outcome, Reply) for outcome in outcomes),
        throttles=[outcome.retry_after for outcome in outcomes if isinstance(outcome, CallError) and outcome.throttled],
    )
    deal = _Allocation(tx, limits, moment, held, stored, admissions)
    pace = deal.grant(pace)
    dispatch.set_loads(tx, [load for load in deal.own.values() if load != stored.get(load.lease)])
    if pace != stored_pace:
        dispatch.set_pace(tx, lane, pace)
    return admissions


def _settlements(ending: Ending) -> list[Settlement]:
    outcome = ending.outcome
    return trials.settlements(ending.trial_ids, outcome if isinstance(outcome, CallError) else ending.request.key)


def _book(tx: Tx, endings: Sequence[Ending], admissions: Admissions) -> None:
    for ending in endings:
        if ending.halt:
            _pause(tx, ending.job.audit_id, ending.halt, admissions)
            endpoints.invalidate_accepted(tx, ending.request.source)
    for audit_id in {ending.job.audit_id for ending in endings}:
        its = [ending for ending in endings if ending.job.audit_id == audit_id]
        audits.add_spend(tx, audit_id, spent=sum(e.spent for e in its), maybe_spent=sum(e.maybe_spent for e in its))
        # Whoever took a job over booked the ceilings of its calls as maybe spent. Their bills now replace those.
        if late := sum(ending.ceiling for ending in its if ending.job.lease in admissions.stopped):
            free_money(tx, audit_id, late)
        audits.set_trouble(tx, audit_id, _trouble(its[-1]))


def _trouble(last: Ending) -> str | None:
    if not (isinstance(last.outcome, CallError) and last.outcome.retryable):
        return None
    wait = f" It asks for a wait of {last.outcome.retry_after:.0f} s." if (last.outcome.retry_after or 0) >= 2 else ""
    return f"Calls to {last.request.model} are waiting to be tried again. {last.outcome}{wait}"


def _pause(tx: Tx, audit_id: str, reason: str, admissions: Admissions) -> None:
    if audits.stop(tx, audit_id, State.PAUSED, reason):
        admissions.paused[audit_id] = reason


class _Allocation:
    """Slots are dealt among all workers' jobs, and only ours are taken. The others find theirs when they look."""

    def __init__(
        self,
        tx: Tx,
        limits: Limits,
        moment: datetime,
        held: Sequence[Demand],
        stored: dict[str, Load],
        admissions: Admissions,
    ) -> None:
        self._tx, self._limits, self._moment, self._leave = tx, limits, moment, admissions
        self._needs = {demand.job.lease: demand.waiting for demand in held}
        self._budgets: dict[str, float | None] = {}
        self._committed: dict[str, float] = {}
        self._others = [load for load in stored.values() if limits.shared and load.lease not in self._needs]
        self.own: dict[str, Load] = {}
        for demand in held:
            job = demand.job
            known = stored.get(job.lease)
            calls = (demand.in_flight, len(demand.waiting), demand.reserved, known.served_at if known else None)
            self.own[job.lease] = Load(job.id, job.audit_id, job.lease, limits.concurrency, *calls)

    def grant(self, pace: Pace) -> Pace:
        for audit_id in {load.audit_id for load in self.own.values() if load.waiting}:
            self._open_purse(audit_id)
        if not any(load.waiting for load in self.own.values()):
            return pace
        limits, now, loads = self._limits, self._moment.timestamp(), [*self._others, *self.own.values()]
        # Other workers' calls are taken to be as long as ours.
        usual_tokens = next(needs[0].tokens for needs in self._needs.values() if needs)
        free, dealt = rate_limits.free_slots(pace, limits, loads), pace
        for load in rate_limits.turns(loads):
            if free <= 0 or not rate_limits.may_start(dealt, now):
                break
            if load.lease not in self.own:
                free, dealt = free - 1, rate_limits.after_start(dealt, limits, now, tokens=usual_tokens)
            elif need := self._start(load):
                dealt, pace = (rate_limits.after_start(each, limits, now, tokens=need.tokens) for each in (dealt, pace))
                free -= 1
        for lease, count in self._leave.granted.items():
            self.own[lease] = self._started(self.own[lease], self._needs[lease][:count])
        return pace

    def _open_purse(self, audit_id: str) -> None:
        """Calls that can't be paid for now don't stand in line, where they would keep slots from other audits."""
        its = [load for load in self.own.values() if load.audit_id == audit_id]
        balance = dispatch.balance(self._tx, audit_id, self._moment, its)
        self._budgets[audit_id], self._committed[audit_id] = balance.budget, balance.committed
        waiting = [load for load in its if load.waiting]
        able = {load.id for load in waiting if balance.running and self._covers(audit_id, self._needs[load.lease][0])}
        self.own |= {load.lease: replace(load, waiting=0) for load in waiting if load.id not in able}
        # Calls cost less than their ceilings, so while any is under way there may yet be room.
        if broke := balance.running and not (able or balance.in_flight):
            _pause(self._tx, audit_id, over_budget("call", balance.budget), self._leave)
        if broke or not balance.running:
            self._leave.stopped.update(load.lease for load in its)

    def _covers(self, audit_id: str, need: Need) -> bool:
        budget = self._budgets[audit_id]
        return budget is None or not need.ceiling or self._committed[audit_id] + need.ceiling <= budget

    def _start(self, load: Load) -> Need | None:
        need = self._needs[load.lease][self._leave.granted[load.lease]]
        if not self._covers(load.audit_id, need):
            return None
        self._committed[load.audit_id] += need.ceiling
        self._leave.granted[load.lease] += 1
        return need

    def _started(self, load: Load, needs: Sequence[Need]) -> Load:
        reserved = load.reserved + sum(need.ceiling for need in needs)
        in_flight, waiting = load.in_flight + len(needs), load.waiting - len(needs)
        return replace(load, in_flight=in_flight, waiting=waiting, reserved=reserved, served_at=self._moment)
