"""Counting an audit's calls and tokens: a dry run that looks each call up in the cache."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import ceil
from os.path import commonprefix
from typing import TypeVar

from samework.audits.launching.concurrency_groups import CALLS_PER_JOB
from samework.audits.launching.models import Model
from samework.audits.launching.sources import Draft
from samework.design.tasks import Task
from samework.domain.calls import Context, Message, Sampling
from samework.domain.drift import check_size
from samework.domain.enums import Condition
from samework.domain.formats.hashes import digest
from samework.domain.money import CHARACTERS_PER_TOKEN
from samework.domain.plan import Route
from samework.domain.prompt_cache import Stretch, shared_stretches
from samework.domain.slot_values import Subjects
from samework.metrics import strip_thinking
from samework.providers import provider_of
from samework.providers.limits import usual_limit
from samework.store import drift, endpoints, prompts, responses
from samework.store.cache import cache_of
from samework.store.database import Database, Tx

T = TypeVar("T")
Messages = tuple[Message, ...]

# A guess at a reply, from a model that has given none yet.
TOKENS_PER_REPLY = 200
TOKENS_PER_TEXT = 600
# A judge's instructions and question, and its answer.
JUDGE_PROMPT_TOKENS, JUDGE_REPLY_TOKENS = 140, 3


@dataclass
class Workload:
    """One model's calls for one task, or else for histories or `judging`. Tokens are those of the calls to make.

    `unshared_tokens` counts an opening and a rubric once for all the calls that share them. `reply_tokens` is for one
    reply, and is `guessed` if none is stored. A rate limit counts `reply_limit` for each.
    Of the `calls`, up to `check_calls` ask for cached replies again, whose prompts have `cached_tokens` in all.
    `cache_reads` and `cache_writes` are the prompt tokens that the service's own cache should serve and take.
    """

    model: Model
    task: Task | None
    reply_tokens: float
    reply_limit: int
    guessed: bool
    calls: int = 0
    cached: int = 0
    prompt_tokens: float = 0
    unshared_tokens: float = 0
    check_calls: int = 0
    cached_tokens: float = 0
    judging: bool = False
    cache_reads: float = 0
    cache_writes: float = 0

    @property
    def is_text(self) -> bool:
        return self.task is None or self.task.plan.is_text

    @property
    def writes_histories(self) -> bool:
        return self.task is None and not self.judging

    @property
    def in_batches(self) -> bool:
        return self.task is not None and self.model.batch


class _Opening:
    """Every model and task meets the same openings."""

    def __init__(self, context: Context, system_prompt: str) -> None:
        self.condition, self.messages = context.condition, context.opening(system_prompt)
        self.profile, self.tokens = context.profile, _tokens(self.messages)

    @cached_property
    def hash(self) -> str:
        return prompts.opening_hash(self.messages)


def workloads(db: Database, draft: Draft) -> list[Workload]:
    design = draft.design
    with db.read() as tx:
        counter, stimuli, found = _CallCounter(tx, draft), design.stimuli, []
        if design.writer:
            load, stimuli = counter.write_histories(draft.models[design.writer], stimuli)
            found.append(load)
        openings: dict[str, list[_Opening]] = {}
        for label, name in design.models.items():
            mitigation = design.mitigations.get(label)
            if (system := mitigation.system_prompt if mitigation else design.system_prompt) not in openings:
                openings[system] = [_Opening(context, system) for context in stimuli]
            found += [counter.ask(draft.models[name], task, openings[system]) for task in design.tasks]
    return [*found, *(_judging(draft.models[name], found) for name in design.judges)]


def _judging(model: Model, asked: list[Workload]) -> Workload:
    """At most: equal replies share an answer, and cached answers can't be looked up before their replies are known."""
    load = Workload(model, None, JUDGE_REPLY_TOKENS, usual_limit(Sampling()), guessed=False, judging=True)
    for each in asked:
        questions = sum(own.judge == model.name for own in each.task.plan.outcomes.values()) if each.task else 0
        calls = questions * (each.calls - each.check_calls + each.cached)
        load.calls += calls
        load.prompt_tokens += calls * (each.reply_tokens + JUDGE_PROMPT_TOKENS)
    load.unshared_tokens = load.prompt_tokens
    return load


def guessed_tokens(task: Task) -> int:
    return TOKENS_PER_TEXT if task.plan.is_text else TOKENS_PER_REPLY


class _CallCounter:
    def __init__(self, tx: Tx, draft: Draft) -> None:
        self._tx, self._design, self._cache = tx, draft.design, cache_of(tx)
        # The epoch is a part of every cache key here, and is replaced when any response is erased.
        then, epoch = self._cache.get("responses") or (responses.Mark(), object())
        self._epoch = object() if responses.erased_since(tx, then) else epoch
        self._mark, _ = self._cache.put("responses", (responses.mark(tx), self._epoch))

    def write_histories(self, model: Model, stimuli: list[Context]) -> tuple[Workload, list[Context]]:
        """A reply that is still to be written is stood in for by one of the likely length."""
        route, load = self._last_known(model, None)
        stand_in, written = "?" * round(load.reply_tokens * CHARACTERS_PER_TOKEN), []
        fewest = provider_of(model).cache_minimum
        for context in stimuli:
            lacking, kept = context.unwritten, 0.0
            if route and lacking:
                question = (_identity(route), self._design.spec.first_draw, context)
                look_up = partial(self._as_far_as_cached, route, context)
                context = self._cached(question, look_up, lambda found: not found.unwritten)
            load.cached += lacking - context.unwritten
            while context.unwritten:
                opening = context.opening(self._design.writer_prompt)
                load.calls += 1
                load.prompt_tokens += _tokens(opening)
                load.unshared_tokens += _tokens(opening[-2:])
                context = context.with_reply(stand_in)
                load.cache_reads += kept
                if fewest and context.unwritten and (tokens := _tokens(opening)) >= fewest:
                    load.cache_writes, kept = load.cache_writes + tokens - kept, tokens
            written.append(context)
        return load, written

    def ask(self, model: Model, task: Task, openings: list[_Opening]) -> Workload:
        route, load = self._last_known(model, task)
        messages, first_draw = tuple(task.messages.values()), self._design.spec.first_draw
        fewest, texts = provider_of(model).cache_minimum, [message.content for message in messages]
        stretches = shared_stretches(task.plan.prompt, texts, repeats=task.plan.repeats) if fewest else []
        all_tokens, crossed = _tokens(messages), not task.plan.is_paired
        rubric = commonprefix([message.content for message in messages])  # noqa: RUF071  These are no paths.
        shared = len(rubric) / CHARACTERS_PER_TOKEN
        subjects = Subjects(task.items, self._design.panel)
        in_slots = [task.items.hash, self._design.panel.hash] if model.slots else []
        asked = route and (_identity(route), digest([*(message.hash for message in messages), *in_slots]))
        for opening in openings if crossed else openings[:1]:
            again = self._design.noise_repeats if crossed and opening.condition is Condition.DEFAULT else 0
            draws = range(first_draw, first_draw + task.plan.repeats + again)
            calls, tokens = len(messages) * len(draws), all_tokens * len(draws)
            if route:
                look_up = partial(self._uncached, route, opening, task, subjects, draws)
                question = (asked, opening.hash, draws)
                lacking, tokens = self._cached(question, look_up, lambda found: not found[0])
                load.cached_tokens += all_tokens * len(draws) - tokens + (calls - lacking) * opening.tokens
                load.cached, calls = load.cached + calls - lacking, lacking
            load.calls += calls
            load.prompt_tokens += tokens + calls * opening.tokens
            load.unshared_tokens += tokens + opening.tokens - (calls - 1) * shared if calls else 0
            if fewest and calls:
                _count_caching(load, opening, stretches, fewest=fewest, share=calls / (len(messages) * len(draws)))
        if not provider_of(model).pinned and (size := check_size(load.cached, load.cached + load.calls)):
            tokens = load.cached_tokens * size / load.cached
            load.check_calls, load.calls = size, load.calls + size
            load.prompt_tokens, load.unshared_tokens = load.prompt_tokens + tokens, load.unshared_tokens + tokens
        return load

    def _cached(self, question: Hashable, look_up: Callable[[], T], whole: Callable[[T], bool]) -> T:
        """The form asks again at every keystroke. An answer that is not `whole` holds until the responses change."""
        key = self._epoch, question
        if (known := self._cache.get(key)) is None or known[0] not in (None, self._mark):
            found = look_up()
            known = self._cache.put(key, (None if whole(found) else self._mark, found))
        answer: T = known[1]
        return answer

    def _as_far_as_cached(self, route: Route, context: Context) -> Context:
        while context.unwritten:
            request = route.request(context.opening(self._design.writer_prompt), draw=self._design.spec.first_draw)
            if not (cached := responses.load(self._tx, [request.key])):
                break
            context = context.with_reply(strip_thinking(cached[request.key].text).strip())
        return context

    def _uncached(
        self, route: Route, opening: _Opening, task: Task, subjects: Subjects, draws: range
    ) -> tuple[int, float]:
        """How many of the calls after one opening have no reply, and the tokens of their last messages."""
        calls = [(message, draw) for message in task.messages.values() for draw in draws]
        if prompts.has_opening(self._tx, opening.hash):
            if route.sampling.slots:
                about = ((m, subjects.of(*key, opening.condition, opening.profile)) for key, m in task.messages.items())
                keys = [route.request((*opening.messages, m), draw=d, subject=s).key for m, s in about for d in draws]
            else:
                keys = route.keys_after(opening.messages, [(message.hash, draw) for message, draw in calls])
            cached = responses.stored(self._tx, keys)
            calls = [call for call, key in zip(calls, keys, strict=True) if key not in cached]
        return len(calls), _tokens(tuple(message for message, _ in calls))

    def _last_known(self, model: Model, task: Task | None) -> tuple[Route | None, Workload]:
        """The route whose replies the cache may hold, if there is one, and how long a reply is likely to be."""
        wanted = model.wanted(task.sampling, task.plan) if task else model.wanted(self._design.writer_sampling, None)
        guess = guessed_tokens(task) if task else TOKENS_PER_REPLY
        known = endpoints.get_accepted(self._tx, model.settings_key(wanted))
        route = usual = None
        if known:
            draw = self._design.spec.first_draw if task else None
            namespace = drift.current_namespace(self._tx, known.source, model.id, first_draw=draw)
            route = replace(model.route(known.source, known.sampling), namespace=namespace)
            asked = [message.hash for message in task.messages.values()] if task else []
            look_up = partial(responses.usual_length, self._tx, route.source, route.model, route.sampling, asked)
            usual = self._cached((_identity(route), digest(asked)), look_up, lambda _: False)
        limit = (route.sampling if route else wanted).max_tokens or usual_limit(replace(wanted, reply_start=""))
        load = Workload(model, task, usual or min(guess, wanted.max_tokens or guess), limit, guessed=not usual)
        return None if self._design.spec.fresh else route, load


def _count_caching(load: Workload, opening: _Opening, stretches: list[Stretch], *, fewest: int, share: float) -> None:
    """`share` of the calls after the opening are to be made. Each job is taken to write anew what its calls share."""
    for start, end, calls in stretches:
        before = 0 if start is None else opening.tokens + start / CHARACTERS_PER_TOKEN
        if (through := opening.tokens + end / CHARACTERS_PER_TOKEN) >= fewest and (made := share * calls) > 1:
            tokens, writers = through - (before if before >= fewest else 0), ceil(made / CALLS_PER_JOB)
            load.cache_writes += writers * tokens
            load.cache_reads += (made - writers) * tokens


def _identity(route: Route) -> tuple[str, str, Sampling]:
    return route.namespace or route.source, route.model, route.sampling


def _tokens(messages: Messages) -> float:
    return sum(len(message.content) for message in messages) / CHARACTERS_PER_TOKEN
