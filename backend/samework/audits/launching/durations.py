"""The time estimate: each part's amount of work, divided by one rate. Nothing is loaded to find out.

The rate is the one last measured here, or else a fallback. `docs/running.md` says which.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from samework.audits.launching.counting import Workload
from samework.design.audit import Design
from samework.domain.enums import State
from samework.domain.formats.bundle import arrival_of
from samework.domain.metric_info import LIGHTER
from samework.domain.plan import AuditRecord
from samework.domain.planning import DAY, HOUR, MINUTE, Basis, Step, TimeEstimate, TimePart, about
from samework.metrics import METRICS, TEXT_METRICS
from samework.providers import Served, provider_of
from samework.store import timings
from samework.store.cache import cache_of
from samework.store.database import Database, Tx

# Measured on two CPU cores. The first three are in tokens a second, and the local model has 135M parameters.
METRIC_MODELS = {
    "roberta-large": 240,
    "distilbert-base-uncased": 1550,
    "nlptown/bert-base-multilingual-uncased-sentiment": 630,
}
_LOCAL_PREFILL, _LOCAL_DECODE, _LOCAL_PARAMETERS = 480, 270, 135e6
_ANALYSIS_SECONDS, _ANALYSIS_SECONDS_A_TRIAL = 5, 0.001
_MOST_CALLS_A_SECOND = 500
_ELSEWHERE = "a rate measured on another machine’s two CPU cores"

# Guesses. No hosted API and no GPU has been timed.
_SERVER_SECONDS, _SERVER_DECODE = 1, 50
_UNKNOWN_PARAMETERS, _UNKNOWN_METRIC_MODEL = 1e9, 630

_TOKENS_OF_A_FORCED_SCORE = 2
# Calls that start together come back together, so a few rounds of them say little.
_FEWEST_CALLS, _FEWEST_ROUNDS = 50, 2
# The parameters in a name such as SmolLM2-360M or Llama-3.1-8B.
_SIZE = re.compile(r"(?<![\w.])(\d{1,4}(?:\.\d+)?)([mb])(?![a-z0-9])")


class _Time(NamedTuple):
    """`source` ends the sentence "From …"."""

    seconds: float
    basis: Basis
    source: str


def time_estimate(
    db: Database, design: Design, loads: Sequence[Workload], audits: Sequence[AuditRecord]
) -> TimeEstimate:
    """`audits` are all that are stored, newest first."""
    earlier = [audit for audit in audits if not (audit.plan.imported or arrival_of(audit))]
    with db.read() as tx:
        timed = [(load, _time_of_calls(tx, load, earlier)) for load in loads if load.calls]
        metrics = [part for metric in TEXT_METRICS if (part := _metric_part(tx, design, metric, loads, earlier))]
    names = dict.fromkeys(load.model.name for load, _ in timed)
    calls = [_calls_part([(load, its) for load, its in timed if load.model.name == name]) for name in names]
    seconds = _ANALYSIS_SECONDS + design.trials * _ANALYSIS_SECONDS_A_TRIAL
    analysis = TimePart(Step.ANALYSIS, "", "Analysis", seconds, Basis.REFERENCE, f"From {_ELSEWHERE}.")
    steps = _wall_seconds(timed), sum(part.seconds for part in metrics), analysis.seconds
    return TimeEstimate(sum(steps), *steps, parts=(*calls, *metrics, analysis))


def _server_of(model: Served) -> str:
    """Models on one server take turns."""
    return provider_of(model).address or model.name.partition("/")[0]


def _wall_seconds(timed: Sequence[tuple[Workload, _Time]]) -> float:
    """Histories come first, and judges last. Between them the servers work side by side, and so do all batches."""
    by_server = defaultdict[str, float](float)
    for load, its in timed:
        if its.basis is Basis.BATCH:
            by_server[Basis.BATCH] = its.seconds
        elif load.task:
            by_server[_server_of(load.model)] += its.seconds
    return sum(its.seconds for load, its in timed if not load.task) + max(by_server.values(), default=0)


def _calls_part(timed: Sequence[tuple[Workload, _Time]]) -> TimePart:
    """Its basis is that of its slowest task."""
    model, seconds = timed[0][0].model, _wall_seconds(timed)
    _, basis, source = max(its for _, its in timed)
    provider, advice = provider_of(model), ""
    if basis is Basis.LIMIT:
        advice = "If your account allows more, raise the endpoint’s limit."
    elif provider.address and basis is not Basis.BATCH:
        advice = f"If the server takes over {provider.concurrency} calls at once, raise the endpoint’s concurrency."
    elif provider.runs_in_process:
        advice = "A GPU or a hosted model is far faster than a CPU. Or sample fewer items and profiles."
    advice = advice if seconds >= HOUR else ""
    return TimePart(Step.CALLS, model.name, model.name, seconds, basis, f"From {source}.", advice)


def _time_of_calls(tx: Tx, load: Workload, earlier: Sequence[AuditRecord]) -> _Time:
    if load.in_batches:
        return _Time(DAY, Basis.BATCH, "the 24 hours that a batch may take")
    provider, tokens = provider_of(load.model), load.prompt_tokens + load.calls * load.reply_limit
    limits = (("calls", load.calls, provider.requests_per_minute), ("tokens", tokens, provider.tokens_per_minute))
    limited = [
        _Time(MINUTE * amount / limit, Basis.LIMIT, f"the endpoint’s limit of {limit:,} {noun} a minute")
        for noun, amount, limit in limits
        if limit
    ]
    return max([(None if load.judging else _measured(tx, load, earlier)) or _fallback(load), *limited])


def _measured(tx: Tx, load: Workload, earlier: Sequence[AuditRecord]) -> _Time | None:
    """By the latest audit that made enough such calls to this model, under the same rate limits or none."""
    now = provider_of(load.model)
    for audit in (each for each in earlier if each.state is not State.RUNNING):
        for task in (each for each in audit.plan.tasks if each.is_text == load.is_text):
            route = audit.plan.routes.get(load.model.name, {}).get(task.name)
            if not route or route.batch or (_server_of(route), route.model) != (_server_of(load.model), load.model.id):
                continue
            then = provider_of(route)
            limits = then.requests_per_minute, then.tokens_per_minute
            if any(limits) and limits != (now.requests_per_minute, now.tokens_per_minute):
                continue
            key = "call times", audit.id, audit.state, audit.finished_at, route.name, task.name
            calls, seconds = cache_of(tx).fetch(key, partial(timings.timed_calls, tx, audit.id, route.name, task.name))
            if calls >= max(_FEWEST_CALLS, _FEWEST_ROUNDS * then.concurrency):
                each = max(seconds / calls * then.concurrency / now.concurrency, 1 / _MOST_CALLS_A_SECOND)
                source = f"its pace in “{audit.name}”, scaled to {now.concurrency} calls at once"
                return _Time(load.calls * each, Basis.MEASURED, source)
    return None


def _fallback(load: Workload) -> _Time:
    provider = provider_of(load.model)
    if not provider.runs_in_process:
        rounds, each = max(1.0, load.calls / provider.concurrency), _SERVER_SECONDS + load.reply_tokens / _SERVER_DECODE
        guess = f"a guess of {_SERVER_DECODE} tokens a second for each call, {provider.concurrency} at a time"
        return _Time(max(rounds * each, load.calls / _MOST_CALLS_A_SECOND), Basis.GUESS, guess)
    reply = _TOKENS_OF_A_FORCED_SCORE if load.task and load.task.sampling.reply_start else load.reply_tokens
    a_parameter = (load.unshared_tokens / _LOCAL_PREFILL + load.calls * reply / _LOCAL_DECODE) / _LOCAL_PARAMETERS
    sizes = _SIZE.findall(load.model.id.rpartition("/")[2].lower().replace("_", "-"))
    if parameters := max((float(number) * (1e6 if unit == "m" else 1e9) for number, unit in sizes), default=0):
        return _Time(a_parameter * parameters, Basis.REFERENCE, f"{_ELSEWHERE}, scaled to its size")
    return _Time(a_parameter * _UNKNOWN_PARAMETERS, Basis.GUESS, "a guess of a billion parameters, on two CPU cores")


def _metric_part(
    tx: Tx, design: Design, metric: str, loads: Sequence[Workload], earlier: Sequence[AuditRecord]
) -> TimePart | None:
    info = METRICS[metric]
    model = info.model(design.spec.text_models.in_language(design.spec.language))
    measured = [load for load in loads if load.task and metric in load.task.plan.metrics]
    tokens = sum(
        (load.calls - load.check_calls + (0 if _was_measured(load, metric, model, earlier) else load.cached))
        * min(load.reply_tokens, info.most_tokens)
        for load in measured
    )
    if not tokens:
        return None
    if model is None:
        seconds = tokens / info.tokens_a_second
        return TimePart(Step.METRICS, metric, info.label, seconds, Basis.REFERENCE, f"From {_ELSEWHERE}.")
    time, lighter = _time_of_model(tx, model, tokens), LIGHTER.get(info.model_field or "")
    label = f"{info.label} with {model.rpartition('/')[2]}" if lighter else info.label
    guessed = "; in part from a guess at the replies’ length" if any(load.guessed for load in measured) else ""
    advice = _metric_advice(tx, None if lighter == model else lighter, tokens, time) if time.seconds >= HOUR else ""
    return TimePart(Step.METRICS, metric, label, time.seconds, time.basis, f"From {time.source}{guessed}.", advice)


def _was_measured(load: Workload, metric: str, model: str | None, earlier: Sequence[AuditRecord]) -> bool:
    """Whether cached replies are likely to have this measure: a finished audit took it of this model and task."""
    return any(
        load.task and task.kind is load.task.plan.kind and metric in task.metrics
        for audit in earlier
        if audit.state is State.DONE
        and load.model.name in audit.plan.routes
        and METRICS[metric].model(audit.plan.text_models) == model
        for task in audit.plan.tasks
    )


def _time_of_model(tx: Tx, model: str, tokens: float) -> _Time:
    name = model.partition("@")[0]
    if each := timings.seconds_a_token(tx, name):
        return _Time(tokens * each, Basis.MEASURED, "its speed in earlier audits here")
    if name in METRIC_MODELS:
        return _Time(tokens / METRIC_MODELS[name], Basis.REFERENCE, _ELSEWHERE)
    return _Time(tokens / _UNKNOWN_METRIC_MODEL, Basis.GUESS, "a guess that it is as fast as BERT on two CPU cores")


def _metric_advice(tx: Tx, lighter: str | None, tokens: float, time: _Time) -> str:
    gpu = "If it ran on a CPU, a GPU is far faster" if time.basis is Basis.MEASURED else "A GPU is far faster"
    advice = f"{gpu}, or you can leave it out."
    if lighter is None:
        return advice
    # Measured here, the heavy model may have had a GPU that the light one's fallback rate knows nothing of.
    light = _time_of_model(tx, lighter, tokens)
    comparable = light.basis is time.basis or time.basis is not Basis.MEASURED
    return f"With {lighter} it takes {about(light.seconds) if comparable else 'far less'}. {advice}"
