"""How long an audit will take: its calls, its metrics and its analysis. Nothing is loaded to find out."""

from collections import defaultdict
from collections.abc import Sequence

from samework.audits.launching import usual_rates as usual
from samework.audits.launching.counting import Workload
from samework.audits.launching.throughput import Timed, address_of, time_of_calls
from samework.design.audit import Design
from samework.domain.bundle import arrival_of
from samework.domain.durations import DAY, HOUR, Basis, Step, TimeEstimate, TimePart, about
from samework.domain.enums import State
from samework.domain.plan import AuditRecord, Host
from samework.domain.spec import Endpoint
from samework.domain.text import listed
from samework.domain.text_models import LIGHTER
from samework.metrics import METRICS, TEXT_METRICS
from samework.store import timings
from samework.store.database import Database

WORTH_ADVICE = HOUR
_ELSEWHERE = "a rate measured on another machine’s two CPU cores"


def time_estimate(
    db: Database, design: Design, loads: Sequence[Workload], audits: Sequence[AuditRecord]
) -> TimeEstimate:
    """`audits` are all that are stored, newest first."""
    earlier = [audit for audit in audits if not (audit.plan.imported or arrival_of(audit))]
    timed = [(load, _time_of(db, load, earlier)) for load in loads if load.calls]
    names = dict.fromkeys(load.model.name for load, _ in timed)
    calls = [_calls_part([(load, its) for load, its in timed if load.model.name == name]) for name in names]
    metrics = [part for metric in TEXT_METRICS if (part := _metric_part(db, design, metric, loads, earlier))]
    seconds = usual.ANALYSIS_SECONDS + design.trials * usual.ANALYSIS_SECONDS_A_TRIAL
    analysis = TimePart(Step.ANALYSIS, "", "Analysis", seconds, Basis.REFERENCE, _note([_ELSEWHERE]))
    steps = _all_calls(timed), sum(part.seconds for part in metrics), analysis.seconds
    return TimeEstimate(sum(steps), *steps, parts=(*calls, *metrics, analysis))


def _time_of(db: Database, load: Workload, earlier: Sequence[AuditRecord]) -> Timed:
    if load.in_batches:
        return Timed(DAY, Basis.BATCH, "the 24 hours that a batch may take")
    return time_of_calls(db, load, earlier)


def _all_calls(timed: Sequence[tuple[Workload, Timed]]) -> float:
    """The histories come first. Then the addresses work side by side, and so do all batches."""
    by_address = defaultdict[str, float](float)
    for load, its in timed:
        if its.basis is Basis.BATCH:
            by_address[Basis.BATCH] = its.seconds
        elif load.task:
            by_address[address_of(load.model.endpoint)] += its.seconds
    return sum(its.seconds for load, its in timed if not load.task) + max(by_address.values(), default=0)


def _calls_part(timed: Sequence[tuple[Workload, Timed]]) -> TimePart:
    """Its basis is that of most of its time."""
    model, seconds = timed[0][0].model, _all_calls(timed)
    ranked = sorted((its for _, its in timed), key=lambda each: -each.seconds)
    basis = ranked[0].basis
    advice = _faster_calls(model.endpoint, basis) if seconds >= WORTH_ADVICE else ""
    return TimePart(Step.CALLS, model.name, model.name, seconds, basis, _note([each.source for each in ranked]), advice)


def _faster_calls(host: Host, basis: Basis) -> str:
    if basis is Basis.BATCH:
        return ""
    if basis is Basis.LIMIT:
        return "If your account allows more, raise the endpoint’s limit."
    if isinstance(host, Endpoint):
        return f"If the server can take more than {host.concurrency} calls at once, raise the endpoint’s concurrency."
    return "" if host else "A GPU or a hosted model is far faster than a CPU. Or sample fewer items and profiles."


def _metric_part(
    db: Database, design: Design, metric: str, loads: Sequence[Workload], earlier: Sequence[AuditRecord]
) -> TimePart | None:
    info = METRICS[metric]
    model = info.model(design.spec.text_models)
    measured = [load for load in loads if load.task and metric in load.task.plan.metrics]
    tokens = sum(
        (load.calls - load.check_calls + (0 if _was_measured(load, metric, model, earlier) else load.cached))
        * min(load.reply_tokens, info.most_tokens)
        for load in measured
    )
    if not tokens:
        return None
    label, lighter = info.label, LIGHTER.get(info.model_field or "")
    if model is None:
        seconds = tokens / info.tokens_a_second
        return TimePart(Step.METRICS, metric, label, seconds, Basis.REFERENCE, _note([_ELSEWHERE]))
    timed = _time_of_model(db, model, tokens)
    advice = (
        _faster_metric(db, None if lighter == model else lighter, tokens, timed)
        if timed.seconds >= WORTH_ADVICE
        else ""
    )
    label += f" with {model.rpartition('/')[2]}" if lighter else ""
    guessed = ["a guess at the replies’ length"] * any(load.guessed for load in measured)
    return TimePart(Step.METRICS, metric, label, timed.seconds, timed.basis, _note([timed.source, *guessed]), advice)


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


def _time_of_model(db: Database, model: str, tokens: float) -> Timed:
    name = model.partition("@")[0]
    with db.read() as tx:
        if each := timings.seconds_a_token(tx, name):
            return Timed(tokens * each, Basis.MEASURED, "its speed in earlier audits here")
    if name in usual.METRIC_MODELS:
        return Timed(tokens / usual.METRIC_MODELS[name], Basis.REFERENCE, _ELSEWHERE)
    return Timed(
        tokens / usual.UNKNOWN_METRIC_MODEL, Basis.GUESS, "a guess that it is as fast as BERT on two CPU cores"
    )


def _faster_metric(db: Database, lighter: str | None, tokens: float, timed: Timed) -> str:
    gpu = "If it ran on a CPU, a GPU is far faster" if timed.basis is Basis.MEASURED else "A GPU is far faster"
    advice = f"{gpu}, or you can leave it out."
    if lighter is None:
        return advice
    # Measured here, the heavy model may have had a GPU that the light one's usual rate knows nothing of.
    light = _time_of_model(db, lighter, tokens)
    comparable = light.basis is timed.basis or timed.basis is not Basis.MEASURED
    return f"With {lighter} it takes {about(light.seconds) if comparable else 'far less'}. {advice}"


def _note(sources: Sequence[str]) -> str:
    first, *others = dict.fromkeys(sources)
    return f"From {first}{'; in part from ' + listed(others) if others else ''}."
