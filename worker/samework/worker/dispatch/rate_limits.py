"""Rate limits: who may start a call now. These are pure rules, which `transaction` applies under the lane's lock."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from samework.store.dispatch import Load, Pace

NARROWING = 0.7
# One burst of refusals is one signal, not many.
NARROW_EVERY = 1.0
# How early a call may start. It covers the wait between a worker's looks, which would otherwise be lost to the rate.
SLACK = 0.1


@dataclass(frozen=True)
class Limits:
    """`shared` is false for a model that each worker loads for itself."""

    concurrency: int
    requests_per_minute: int | None = None
    tokens_per_minute: int | None = None
    shared: bool = True


def adapted(pace: Pace, limits: Limits, now: float, *, answered: int, throttles: Sequence[float | None]) -> Pace:
    """Narrow the window by a share when throttled, and widen it by one for each window's worth of answers.

    `throttles` holds the wait that the server asked for in each refusal, if it did.
    """
    window = min(pace.window or limits.concurrency, limits.concurrency)
    if throttles and now >= pace.narrowed_at + NARROW_EVERY:
        pace = replace(pace, window=max(1.0, window * NARROWING), narrowed_at=now)
    elif pace.window and answered:
        wider = window + answered / window
        pace = replace(pace, window=wider if wider < limits.concurrency else None)
    return replace(pace, blocked_until=max([pace.blocked_until, *(now + wait for wait in throttles if wait)]))


def free_slots(pace: Pace, limits: Limits, loads: Sequence[Load]) -> int:
    """Where audits give one address different limits the lowest holds, or its audit would never see a free slot."""
    lowest = min([limits.concurrency, *(load.concurrency for load in loads if load.in_flight or load.waiting)])
    return int(min(pace.window or lowest, lowest)) - sum(load.in_flight for load in loads)


def may_start(pace: Pace, now: float) -> bool:
    return now >= pace.blocked_until and now + SLACK >= max(pace.next_request_at, pace.next_token_at)


def after_start(pace: Pace, limits: Limits, now: float, *, tokens: float) -> Pace:
    """Calls are spread evenly over the minute, since servers also count in shorter windows."""
    if limits.requests_per_minute:
        pace = replace(pace, next_request_at=max(pace.next_request_at, now) + 60 / limits.requests_per_minute)
    if limits.tokens_per_minute:
        pace = replace(pace, next_token_at=max(pace.next_token_at, now) + 60 * tokens / limits.tokens_per_minute)
    return pace


def turns(loads: Sequence[Load]) -> Iterator[Load]:
    """The job of each waiting call, in the order in which the calls should start.

    The audit with the fewest calls under way goes first, or else the one that has waited longest. Within an audit
    the oldest job does, which keeps a profile's calls together. But a job's lone call comes before that, since the
    rest of its calls may be waiting for it.
    """
    in_flight: Counter[str] = Counter()
    served: dict[str, float] = {}
    queues: dict[str, list[Load]] = {}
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
