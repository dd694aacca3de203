"""The estimate of an audit: its calls, cost, time and power, worked out without any call."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from samework.audits.launching.counting import Workload, guessed_tokens, workloads
from samework.audits.launching.durations import time_estimate
from samework.audits.launching.planning import encoding_of, groups_of, outlook
from samework.audits.launching.sources import Draft
from samework.design.audit import Design
from samework.domain.money import cost, dollars, in_a_batch
from samework.domain.notices import Notice, Notices
from samework.domain.planning import Outlook, TimeEstimate, about
from samework.domain.spec import Price
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_GROUP
from samework.providers import provider_of
from samework.store import audits
from samework.store.database import Database

_WORTH_A_WORD = 0.1


@dataclass(frozen=True)
class ConditionEstimate:
    """`profiles` counts those with different prompts; `comparisons`, the contrasts with enough on each side."""

    condition: str
    profiles: int
    comparisons: int


@dataclass(frozen=True)
class ModelEstimate:
    """The calls to make, and those that the cache answers. `usd` is None if a call is needed and its price unknown."""

    model: str
    calls: int
    cached_calls: int
    prompt_tokens: int
    usd: float | None


@dataclass(frozen=True)
class Estimate:
    """The sums over `models`. `calls` includes the `history_calls` that write missing replies, and the
    `check_calls` that ask for a sample of the cached ones again, and the `rewrite_calls` that come first,
    and the `judge_calls`, which are an upper bound.

    `outlook` says how small a gap each task can detect, and `time` how long it all takes.
    """

    trials: int
    calls: int
    cached_calls: int
    history_calls: int
    prompt_tokens: int
    usd: float | None
    models: tuple[ModelEstimate, ...]
    conditions: tuple[ConditionEstimate, ...]
    warnings: tuple[str, ...]
    outlook: tuple[Outlook, ...] = ()
    time: TimeEstimate = field(default_factory=TimeEstimate)
    check_calls: int = 0
    rewrite_calls: int = 0
    judge_calls: int = 0


def estimate(db: Database, draft: Draft) -> Estimate:
    design = draft.design
    with db.read() as tx:
        stored, outlooks = audits.newest_first(tx), outlook(tx, design)
    loads = workloads(db, draft)
    names = dict.fromkeys([*design.spec.models, *filter(None, [design.writer]), *design.judges])
    by_model = [[load for load in loads if load.model.name == name] for name in names]
    first = [estimate(db, run) for run in draft.rewriting]
    models = _summed([*map(_model_estimate, by_model), *(model for run in first for model in run.models)])
    costs = [model.usd for model in models if model.usd is not None]
    usd = sum(costs) if len(costs) == len(models) else None
    warnings = [*map(str, design_notices(design))]
    if design.spec.batch and (unbatched := [name for name in design.spec.models if not draft.models[name].batch]):
        warnings.append(f"Only OpenAI’s models take batches, so {listed(unbatched)} will be called as usual.")
    if design.spec.budget and usd and usd > design.spec.budget.usd:
        warnings.append(f"At about {dollars(usd)} this may reach its budget, and pause before the end.")
    unmeasured = {
        load.model.name for load in loads if load.task and load.guessed and load.calls and not load.model.slots
    }
    if guessed := [each.model for each in models if each.model in unmeasured and each.usd]:
        most = max(map(guessed_tokens, design.tasks))
        warnings.append(
            f"The cost guesses up to {most} tokens for a reply of {listed(guessed)}, since none is stored yet."
        )
    warnings += [_histories_guessed(load) for load in loads if load.writes_histories and load.calls]
    warnings += filter(None, map(_on_prompt_caching, by_model))
    warnings += [sent_to_judge(name, provider_of(draft.models[name]).address) for name in design.judges]
    warnings += filter(None, map(_if_drifted, by_model))
    warnings += [f"Writing the rewrites comes first, and takes {about(run.time.seconds)} more." for run in first]
    return Estimate(
        trials=design.trials,
        calls=sum(model.calls for model in models),
        cached_calls=sum(model.cached_calls for model in models),
        history_calls=sum(load.calls for load in loads if load.writes_histories),
        prompt_tokens=sum(model.prompt_tokens for model in models),
        usd=usd,
        models=models,
        conditions=_conditions(design),
        warnings=tuple(warnings),
        outlook=outlooks,
        time=time_estimate(db, design, loads, stored),
        check_calls=sum(load.check_calls for load in loads),
        rewrite_calls=sum(run.calls for run in first),
        judge_calls=sum(load.calls for load in loads if load.judging),
    )


def _summed(parts: Sequence[ModelEstimate]) -> tuple[ModelEstimate, ...]:
    """A model may both rewrite and grade."""
    whole: dict[str, ModelEstimate] = {}
    for part in parts:
        was = whole.get(part.model, ModelEstimate(part.model, 0, 0, 0, 0.0))
        usd = None if was.usd is None or part.usd is None else was.usd + part.usd
        counts = was.calls + part.calls, was.cached_calls + part.cached_calls, was.prompt_tokens + part.prompt_tokens
        whole[part.model] = ModelEstimate(part.model, *counts, usd)
    return tuple(whole.values())


def sent_to_judge(name: str, address: str | None) -> str:
    where = f"are sent to {address}" if address else "stay on your own machines"
    return f"The judge {name} reads every reply. Replies can quote students’ work, and {where}."


def estimated_cost(size: Estimate) -> str:
    if size.usd is None:
        return f"unknown: no price is set for {listed([each.model for each in size.models if each.usd is None])}"
    return f"about {dollars(size.usd)}" if size.usd >= 0.005 else dollars(size.usd)


def design_notices(design: Design) -> list[Notice]:
    untestable = [each.condition for each in _conditions(design) if not each.comparisons]
    return [*design.notices, *(Notices.UNTESTABLE(condition=each, least=MIN_GROUP) for each in untestable)]


def _conditions(design: Design) -> tuple[ConditionEstimate, ...]:
    return tuple(
        ConditionEstimate(its.condition.value, len(its.profiles), sum(c.testable for c in encoding_of(its).columns))
        for its in groups_of(design)
    )


def _if_drifted(loads: Sequence[Workload]) -> str | None:
    if not (checked := sum(load.check_calls for load in loads)):
        return None

    def anew(load: Workload) -> Workload:
        tokens = load.prompt_tokens + load.cached_tokens * (1 - load.check_calls / load.cached)
        return replace(load, calls=load.calls - load.check_calls + load.cached, prompt_tokens=tokens)

    whole = _model_estimate([anew(load) if load.task and load.cached else load for load in loads])
    return (
        f"{whole.model} can change under its name, so up to {checked:,} of its cached replies are asked for again "
        f"first. If they can’t rule out a change, none is reused, and it takes {count_of(whole.calls, 'call')}"
        f"{f' and about {dollars(whole.usd)}' if whole.usd else ''}."
    )


def _histories_guessed(load: Workload) -> str:
    return (
        f"The histories’ replies are still to be written, so their length is a guess: {load.reply_tokens:,.0f} tokens "
        "each. Every call with a history repeats them."
    )


def _on_prompt_caching(loads: Sequence[Workload]) -> str | None:
    size, price, read = _model_estimate(loads), loads[0].model.price, sum(load.cache_reads for load in loads)
    if not (price and size.usd and read > _WORTH_A_WORD * size.prompt_tokens):
        return None
    share = f"{read / size.prompt_tokens:.0%} of the prompt tokens of {size.model}"
    if price.cached_input is None:
        return f"About {share} should be cached. They count in full until you give a price for cached input."
    without = _model_estimate([replace(load, cache_reads=0, cache_writes=0) for load in loads]).usd
    return f"The cost takes {share} to be cached. With none cached, that model costs about {dollars(without)}."


def _cost_of(load: Workload, price: Price) -> float:
    completion, read, written = load.calls * load.reply_tokens, load.cache_reads, load.cache_writes
    return cost(price, prompt=load.prompt_tokens, completion=completion, cached=read, cache_writes=written)


def _model_estimate(loads: Sequence[Workload]) -> ModelEstimate:
    model, calls = loads[0].model, sum(load.calls for load in loads)
    usd = None if calls else 0.0
    if calls and (price := model.price):
        usd = sum(_cost_of(load, in_a_batch(price) if load.in_batches else price) for load in loads)
        usd += calls * (price.per_call or 0)
    tokens = round(sum(load.prompt_tokens for load in loads))
    return ModelEstimate(model.name, calls, sum(load.cached for load in loads), tokens, usd)
