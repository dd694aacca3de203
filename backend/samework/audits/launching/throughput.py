"""Throughput: how long one model's calls will take, by what was measured here or else by the usual rates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from samework.audits.launching import usual_rates as usual
from samework.audits.launching.counting import Workload
from samework.audits.launching.models import Model
from samework.domain.durations import MINUTE, Basis
from samework.domain.enums import State
from samework.domain.plan import AuditRecord, Host, Route
from samework.domain.spec import Endpoint
from samework.providers import provider_for
from samework.store import timings
from samework.store.database import Database

_AUDITS_CONSULTED = 5
_LAST_CALLS = 2000
# Calls that start together come back together, so a few rounds of them say little.
_FEWEST_CALLS, _FEWEST_ROUNDS = 50, 2
_PAUSE_SECONDS = 5 * MINUTE
_TOKENS_OF_A_FORCED_SCORE = 2


@dataclass(frozen=True)
class Timed:
    """`source` ends the sentence "From …"."""

    seconds: float
    basis: Basis
    source: str


def time_of_calls(db: Database, load: Workload, earlier: Sequence[AuditRecord]) -> Timed:
    """`earlier` are the audits that were run here, newest first."""
    timed = _as_earlier(db, load, earlier) or _as_tried(db, load) or _as_usual(load)
    return max([timed, *_limits(load)], key=lambda each: each.seconds)


def address_of(host: Host) -> str:
    """Models with one address take turns."""
    return host.base_url if isinstance(host, Endpoint) else "vllm" if host else "local"


def _as_earlier(db: Database, load: Workload, earlier: Sequence[AuditRecord]) -> Timed | None:
    settled = (audit for audit in earlier if audit.state is not State.RUNNING and not audit.spec.get("batch"))
    alike = [(audit, route) for audit in settled if (route := _route_to(audit, load.model))]
    for audit, route in alike[:_AUDITS_CONSULTED]:
        tasks = tuple((task.name, task.is_text) for task in audit.plan.tasks)
        calls, seconds = _timed_calls(db, audit.id, audit.state, route.name, tasks)[load.is_text]
        then, now = _at_once(route.endpoint), _at_once(load.model.endpoint)
        if calls >= max(_FEWEST_CALLS, _FEWEST_ROUNDS * then) and not _was_limited(route.endpoint, load.model.endpoint):
            scaled = f", scaled from {then} calls at once to {now}" if then != now else ""
            each = max(seconds / calls * then / now, 1 / usual.MOST_CALLS_A_SECOND if scaled else 0)
            return Timed(load.calls * each, Basis.MEASURED, f"its pace in “{audit.name}”{scaled}")
    return None


def _route_to(audit: AuditRecord, model: Model) -> Route | None:
    routes = (route for by_task in audit.plan.routes.values() for route in by_task.values())
    wanted = address_of(model.endpoint), model.id
    return next((route for route in routes if (address_of(route.endpoint), route.model) == wanted), None)


def _was_limited(then: Host, now: Host) -> bool:
    """Whether the pace may have been that of a rate limit which has since changed."""
    if not (isinstance(then, Endpoint) and isinstance(now, Endpoint)):
        return False
    limits = [(each.requests_per_minute, each.tokens_per_minute) for each in (then, now)]
    return any(limits[0]) and limits[0] != limits[1]


@lru_cache(maxsize=256)
def _timed_calls(
    db: Database, audit_id: str, state: State, model: str, tasks: tuple[tuple[str, bool], ...]
) -> dict[bool, tuple[int, float]]:
    """The calls for grades and for texts, and their seconds. Each is given the time since the reply before it."""
    with db.read() as tx:
        by_task = [(text, timings.arrivals(tx, audit_id, model, task, most=_LAST_CALLS)) for task, text in tasks]
    arrivals = sorted((moment, k > 0, text) for text, moments in by_task for k, moment in enumerate(moments))
    calls, seconds = Counter[bool](), {False: 0.0, True: 0.0}
    for (before, _, _), (moment, follows, text) in pairwise(arrivals):
        if follows and (gap := (moment - before).total_seconds()) < _PAUSE_SECONDS:
            calls[text] += 1
            seconds[text] += gap
    return {text: (calls[text], seconds[text]) for text in seconds}


def _as_tried(db: Database, load: Workload) -> Timed | None:
    with db.read() as tx:
        each = timings.seconds_a_call(tx, address_of(load.model.endpoint), load.model.id, text=load.is_text)
    if each is None:
        return None
    return Timed(_in_rounds(load, each), Basis.TRIED, f"the calls that were tried, {_at_once_in_words(load)}")


def _as_usual(load: Workload) -> Timed:
    if load.model.endpoint is not None:
        each = usual.SERVER_SECONDS + load.reply_tokens / usual.SERVER_WRITING
        guess = f"a guess of {usual.SERVER_WRITING} tokens a second for each call, {_at_once_in_words(load)}"
        return Timed(_in_rounds(load, each), Basis.GUESS, guess)
    reply = _TOKENS_OF_A_FORCED_SCORE if load.task and load.task.sampling.reply_start else load.reply_tokens
    seconds = load.unshared_tokens / usual.LOCAL_READING + load.calls * reply / usual.LOCAL_WRITING
    parameters = usual.parameters_of(load.model.id)
    seconds *= (parameters or usual.UNKNOWN_PARAMETERS) / usual.LOCAL_PARAMETERS
    if parameters is None:
        return Timed(seconds, Basis.GUESS, "a guess of a billion parameters, on two CPU cores")
    scaled = "" if parameters == usual.LOCAL_PARAMETERS else ", scaled to its size"
    return Timed(seconds, Basis.REFERENCE, f"a rate measured on another machine’s two CPU cores{scaled}")


def _limits(load: Workload) -> list[Timed]:
    if not isinstance(endpoint := load.model.endpoint, Endpoint):
        return []
    amounts = {
        "calls": (load.calls, endpoint.requests_per_minute),
        "tokens": (load.prompt_tokens + load.calls * load.reply_limit, endpoint.tokens_per_minute),
    }
    return [
        Timed(MINUTE * amount / limit, Basis.LIMIT, f"the endpoint’s limit of {limit:,} {noun} a minute")
        for noun, (amount, limit) in amounts.items()
        if limit
    ]


def _in_rounds(load: Workload, seconds_each: float) -> float:
    rounds = max(1.0, load.calls / _at_once(load.model.endpoint))
    return max(rounds * seconds_each, load.calls / usual.MOST_CALLS_A_SECOND)


def _at_once(host: Host) -> int:
    return host.concurrency if host else provider_for(host).concurrency


def _at_once_in_words(load: Workload) -> str:
    return f"{_at_once(load.model.endpoint)} at a time"
