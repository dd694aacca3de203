"""Admission control: store finished calls and admit new ones, in one transaction under the concurrency group's lock.

Storing a reply, freeing its slot and booking its cost are one commit. So rate limits and budgets hold across all
workers, and a crash can cost no more calls than were in flight.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from samework.domain.calls import CallError, Reply, Request
from samework.domain.enums import State
from samework.domain.money import over_budget
from samework.store import audits, dispatch, endpoints, follow_ups, jobs, responses, trials
from samework.store.database import Tx, clock
from samework.store.dispatch import Balance, JobLoad, RateState
from samework.store.jobs import Job
from samework.store.trials import Settlement

NARROWING = 0.7
# One burst of refusals is one signal, not many.
NARROW_EVERY = 1.0
# How early a call may start. It covers the wait between a worker's polls, which would otherwise be lost to the rate.
SLACK = 0.1


@dataclass(frozen=True)
class Limits:
    """`shared` is false for a model that each worker loads for itself."""

    concurrency: int
    requests_per_minute: int | None = None
    tokens_per_minute: int | None = None
    shared: bool = True


def adapted(
    rate: RateState, limits: Limits, now: float, *, answered: int, throttles: Sequence[float | None]
) -> RateState:
    """Narrow the window by a share when throttled, and widen it by one for each window's worth of answers.

    `throttles` holds the wait that the server asked for in each refusal, if it did.
    """
    window = min(rate.window or limits.concurrency, limits.concurrency)
    if throttles and now >= rate.narrowed_at + NARROW_EVERY:
        rate = replace(rate, window=max(1.0, window * NARROWING), narrowed_at=now)
    elif rate.window and answered:
        wider = window + answered / window
        rate = replace(rate, window=wider if wider < limits.concurrency else None)
    return replace(rate, blocked_until=max([rate.blocked_until, *(now + wait for wait in throttles if wait)]))


def free_slots(rate: RateState, limits: Limits, loads: Sequence[JobLoad]) -> int:
    """Where audits give one address different limits the lowest holds, or its audit would never see a free slot."""
    lowest = min([limits.concurrency, *(load.concurrency for load in loads if load.in_flight or load.waiting)])
    return int(min(rate.window or lowest, lowest)) - sum(load.in_flight for load in loads)


def may_start(rate: RateState, now: float) -> bool:
    return now >= rate.blocked_until and now + SLACK >= max(rate.next_request_at, rate.next_token_at)


def after_start(rate: RateState, limits: Limits, now: float, *, tokens: float) -> RateState:
    """Calls are spread evenly over the minute, since servers also count in shorter windows."""
    if limits.requests_per_minute:
        rate = replace(rate, next_request_at=max(rate.next_request_at, now) + 60 / limits.requests_per_minute)
    if limits.tokens_per_minute:
        rate = replace(rate, next_token_at=max(rate.next_token_at, now) + 60 * tokens / limits.tokens_per_minute)
    return rate


def turns(loads: Sequence[JobLoad]) -> Iterator[JobLoad]:
    """The job of each waiting call, in the order in which the calls should start.

    The audit with the fewest calls under way goes first, or else the one that has waited longest. Within an audit
    the oldest job does, which keeps a profile's calls together. But a job's lone call comes before that, since the
    rest of its calls may be waiting for it.
    """
    in_flight: Counter[str] = Counter()
    served: dict[str, float] = {}
    queues: dict[str, list[JobLoad]] = {}
    for load in sorted(loads, key=lambda load: (load.waiting == 1 and not load.in_flight, -load.id)):
        in_flight[load.audit_id] += load.in_flight
        served[load.audit_id] = max(served.get(load.audit_id, 0), load.served_at.timestamp() if load.served_at else 0)
        if load.waiting:
            queues.setdefault(load.audit_id, []).extend([load] * load.waiting)
    while queues:
        audit_id = min(queues, key=lambda audit_id: (in_flight[audit_id], served[audit_id]))
        yield queues[audit_id].pop()
        in_flight[audit_id] += 1
        if not queues[audit_id]:
            del queues[audit_id]


@dataclass(frozen=True)
class CallCost:
    """What a call takes: the most that it can cost, and the tokens that count against a rate."""

    ceiling: float
    tokens: float


@dataclass(frozen=True)
class JobDemand:
    """One job's calls in this worker. `reserved` sums the ceilings of those in flight."""

    job: Job
    in_flight: int
    reserved: float
    waiting: Sequence[CallCost]


@dataclass(frozen=True)
class AttemptResult:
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

    def settlements(self) -> list[Settlement]:
        outcome = self.outcome if isinstance(self.outcome, CallError) else self.request.key
        return trials.settlements(self.trial_ids, outcome)


@dataclass(frozen=True)
class Admissions:
    """How many calls may start under each lease, and the leases under which none may any more.

    `paused` holds the reason for each audit that this transaction paused.
    """

    granted: Counter[str] = field(default_factory=Counter)
    stopped: set[str] = field(default_factory=set)
    paused: dict[str, str] = field(default_factory=dict)


def store_and_admit(
    tx: Tx, group: str, limits: Limits, demands: Sequence[JobDemand], results: Sequence[AttemptResult]
) -> Admissions:
    """With no results and no free slot it writes nothing, since waiting workers poll often."""
    responses.save(tx, [(result.request, result.outcome) for result in results if isinstance(result.outcome, Reply)])
    stored_rate = dispatch.lock_group(tx, group)
    audits.lock(tx, {demand.job.audit_id for demand in demands})
    moment, admissions = clock(tx), Admissions()
    stored = {load.lease: load for load in dispatch.loads(tx, group, moment)}
    # A lease that lapsed while the database was away is still good if no other worker has taken the job.
    held = [demand for demand in demands if demand.job.lease in stored or jobs.renew(tx, demand.job)]
    admissions.stopped.update({demand.job.lease for demand in demands} - {demand.job.lease for demand in held})
    # The trials of a job that has passed on may have been analysed by now, so its replies go to the cache alone.
    current = [result for result in results if result.job.lease not in admissions.stopped]
    trials.settle(tx, [each for result in current for each in result.settlements()])
    _book(tx, results, admissions)

    outcomes = [result.outcome for result in results]
    rate = adapted(
        stored_rate,
        limits,
        moment.timestamp(),
        answered=sum(isinstance(outcome, Reply) for outcome in outcomes),
        throttles=[outcome.retry_after for outcome in outcomes if isinstance(outcome, CallError) and outcome.throttled],
    )
    allocation = _Allocation(tx, limits, moment, held, stored, admissions)
    rate = allocation.grant(rate)
    dispatch.set_loads(tx, [load for load in allocation.own.values() if load != stored.get(load.lease)])
    if rate != stored_rate:
        dispatch.set_rate_state(tx, group, rate)
    return admissions


def _book(tx: Tx, results: Sequence[AttemptResult], admissions: Admissions) -> None:
    for result in results:
        if result.halt:
            _pause(tx, result.job, result.halt, admissions)
            endpoints.invalidate_accepted(tx, result.request.source)
    for audit_id in {result.job.audit_id for result in results}:
        own = [result for result in results if result.job.audit_id == audit_id]
        audits.add_spend(tx, audit_id, spent=sum(e.spent for e in own), maybe_spent=sum(e.maybe_spent for e in own))
        # Whoever took a job over booked the ceilings of its calls as maybe spent. Their bills now replace those.
        if late := sum(result.ceiling for result in own if result.job.lease in admissions.stopped):
            audits.refund_ceilings(tx, audit_id, late)
        audits.set_trouble(tx, audit_id, _retry_notice(own[-1]))


def _retry_notice(last: AttemptResult) -> str | None:
    if not (isinstance(last.outcome, CallError) and last.outcome.retryable):
        return None
    wait = f" It asks for a wait of {last.outcome.retry_after:.0f} s." if (last.outcome.retry_after or 0) >= 2 else ""
    return f"Calls to {last.request.model} are waiting to be tried again. {last.outcome}{wait}"


def _pause(tx: Tx, job: Job, reason: str, admissions: Admissions) -> None:
    """A follow-up's calls stop the follow-up, and leave its audit as it is."""
    if job.any_time:
        follow_ups.fail(tx, job.id, reason)
    elif audits.stop(tx, job.audit_id, State.PAUSED, reason):
        admissions.paused[job.audit_id] = reason


class _Allocation:
    """Slots are shared among all workers' jobs, and only ours are taken. The others find theirs when they poll."""

    def __init__(
        self,
        tx: Tx,
        limits: Limits,
        moment: datetime,
        held: Sequence[JobDemand],
        stored: dict[str, JobLoad],
        admissions: Admissions,
    ) -> None:
        self._tx, self._limits, self._moment, self._admissions = tx, limits, moment, admissions
        self._costs = {demand.job.lease: demand.waiting for demand in held}
        self._jobs = {demand.job.lease: demand.job for demand in held}
        self._balances: dict[str, Balance] = {}
        self._others = [load for load in stored.values() if limits.shared and load.lease not in self._costs]
        self.own: dict[str, JobLoad] = {}
        for demand in held:
            job = demand.job
            known = stored.get(job.lease)
            calls = (demand.in_flight, len(demand.waiting), demand.reserved, known.served_at if known else None)
            self.own[job.lease] = JobLoad(job.id, job.audit_id, job.lease, limits.concurrency, *calls)

    def grant(self, rate: RateState) -> RateState:
        for audit_id in {load.audit_id for load in self.own.values() if load.waiting}:
            self._check_budget(audit_id)
        if not any(load.waiting for load in self.own.values()):
            return rate
        limits, now, loads = self._limits, self._moment.timestamp(), [*self._others, *self.own.values()]
        # Other workers' calls are taken to be as long as ours.
        usual_tokens = next(costs[0].tokens for costs in self._costs.values() if costs)
        free, projected = free_slots(rate, limits, loads), rate
        for load in turns(loads):
            if free <= 0 or not may_start(projected, now):
                break
            if load.lease not in self.own:
                free, projected = free - 1, after_start(projected, limits, now, tokens=usual_tokens)
            elif cost := self._start(load):
                projected, rate = (after_start(each, limits, now, tokens=cost.tokens) for each in (projected, rate))
                free -= 1
        for lease, count in self._admissions.granted.items():
            self.own[lease] = self._started(self.own[lease], self._costs[lease][:count])
        return rate

    def _check_budget(self, audit_id: str) -> None:
        """Calls that can't be paid for now don't stand in line, where they would keep slots from other audits."""
        own = [load for load in self.own.values() if load.audit_id == audit_id]
        balance = self._balances[audit_id] = dispatch.balance(self._tx, audit_id, self._moment, own)
        waiting = [load for load in own if load.waiting]
        running = [load for load in own if self._may_call(self._jobs[load.lease], balance)]
        affordable = {
            load.id for load in running if load.waiting and balance.covers(self._costs[load.lease][0].ceiling)
        }
        self.own |= {load.lease: replace(load, waiting=0) for load in waiting if load.id not in affordable}
        # Calls cost less than their ceilings, so while any is under way there may yet be room.
        exhausted = any(load.waiting for load in running) and not (affordable or balance.in_flight)
        for load in running if exhausted else ():
            _pause(self._tx, self._jobs[load.lease], over_budget("call", balance.budget), self._admissions)
        self._admissions.stopped.update(load.lease for load in own if exhausted or load not in running)

    def _may_call(self, job: Job, balance: Balance) -> bool:
        return follow_ups.is_wanted(self._tx, job.id) if job.any_time else balance.running

    def _start(self, load: JobLoad) -> CallCost | None:
        cost, balance = self._costs[load.lease][self._admissions.granted[load.lease]], self._balances[load.audit_id]
        if not balance.covers(cost.ceiling):
            return None
        balance.committed += cost.ceiling
        self._admissions.granted[load.lease] += 1
        return cost

    def _started(self, load: JobLoad, costs: Sequence[CallCost]) -> JobLoad:
        reserved = load.reserved + sum(cost.ceiling for cost in costs)
        in_flight, waiting = load.in_flight + len(costs), load.waiting - len(costs)
        return replace(load, in_flight=in_flight, waiting=waiting, reserved=reserved, served_at=self._moment)
