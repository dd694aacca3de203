"""Silent truncation: detecting a server that made a call fit by cutting it.

A cut falls on long histories alone, so it would show as a difference between conditions or between students.

A token count can only raise suspicion, since it varies with the tokenizer, the language and the cache. The proof is
a probe: a second call, one token long, with words added where the chat begins. A server that counts the same again
never read that far back, and nor did one that counts far fewer tokens than there are words.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, Self

from samework.domain.calls import CallError, Finish, Message, Request, as_sent
from samework.domain.enums import Status
from samework.domain.money import PROBE_BYTES
from samework.providers.compatible.errors import MAKE_ROOM
from samework.providers.compatible.responses import Answer

Ask = Callable[[Request], Awaitable[Answer]]

_WORD = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]+")
_SUSPECT_BELOW = 0.9
_CERTAIN_BELOW = 0.6
_LOWEST_ESTIMATED_RATE = 0.5
_CLEARLY_SHORT = 0.9
_TOKENS_AROUND_A_MESSAGE = 16
_ROUND_CONTEXTS = (1000, 1024)
_RAISE_OLLAMAS = "restart Ollama with a larger OLLAMA_CONTEXT_LENGTH, or lower histories.turns"


def words_in(prompt: Sequence[Message]) -> int:
    """Words and runs of punctuation. Tokenizers split at these, and then further in any language."""
    return sum(_words(message.content) for message in prompt)


@lru_cache(maxsize=4096)
def _words(text: str) -> int:
    """Kept, since a history comes again with every essay, and an essay with every profile."""
    return len(_WORD.findall(text))


class _Size(NamedTuple):
    """A prompt's tokens can't be counted here, so it is shorter than another only if it is so by every measure."""

    messages: int
    words: int
    bytes: int
    beyond_ascii: int

    @classmethod
    def of(cls, prompt: Sequence[Message]) -> Self:
        size = sum(message.size for message in prompt)
        return cls(len(prompt), words_in(prompt), size, size - sum(len(message.content) for message in prompt))

    def within(self, other: Self) -> bool:
        return all(mine <= theirs for mine, theirs in zip(self, other, strict=True))


class TruncationDetector:
    """For one model. It learns from probes alone, since any other count may leave a cache hit out."""

    def __init__(self) -> None:
        self._lowest_honest_rate = 1.0
        self._counts_vary = False
        self._leaves_cache_out = False
        self._cuts_beyond: int | None = None
        self._whole_by_context: dict[int | None, list[_Size]] = defaultdict(list)

    async def check(self, request: Request, answer: Answer, ask: Ask, *, context: int | None) -> None:
        """Raises `CallError` if the prompt or the reply was cut, or if the probe meets retryable trouble.

        `ask` is called once at most. `context` is Ollama's, where it tells.
        """
        read, written = answer.reply.prompt_tokens, answer.reply.completion_tokens or 0
        fix = _RAISE_OLLAMAS if answer.from_ollama else MAKE_ROOM
        if _ran_out_of_room(request, answer) or (context and read and read + written > context):
            counted = f"'s {read:,} tokens" if read else ""
            cause = f"The prompt{counted} left too little of the context for the reply"
        elif read and await self._dropped_some(request, answer, ask, read=read, context=context):
            cause = f"The server cut the prompt to {read:,} tokens without saying so"
        else:
            return
        raise CallError(f"{cause}; {fix}.", status=Status.TOO_LONG)

    async def _dropped_some(
        self, request: Request, answer: Answer, ask: Ask, *, read: int, context: int | None
    ) -> bool:
        words, whole = words_in(request.prompt), self._whole_by_context[context]
        trial_words, trial_tokens = request.sampling.trial_size or (words, read)
        # Some servers give one number whatever they are sent.
        self._counts_vary |= read != trial_tokens or answer.from_ollama
        if not self._counts_vary:
            return False
        limit = (context or 0) if answer.from_ollama else self._cuts_beyond
        # Turns are dropped whole, so a cut prompt ends up within one message of the limit.
        near_limit = limit is not None and max(read, words) + _longest_message(request.prompt) > limit
        low = read < _SUSPECT_BELOW * self._lowest_honest_rate * words
        if not (near_limit or low):
            return False
        size = _Size.of(request.prompt)
        # A count that no cache explains outweighs an old proof: the server may have been restarted with less room.
        proved = any(size.within(each) for each in whole) and (self._leaves_cache_out or not low)
        if proved or (again := await _count_with_more(request, ask)) is None:
            return False

        spaced = sum(len(message.content.split()) for message in request.prompt if message.role != "system")
        # A server that only estimates its counts may give less than a token a word.
        fewest = spaced * min(1, max(_LOWEST_ESTIMATED_RATE, trial_tokens / max(trial_words, 1)))
        if again == read or again < _CERTAIN_BELOW * fewest:
            self._cuts_beyond = max(self._cuts_beyond or 0, again)
            whole[:] = [each for each in whole if not size.within(each)]
            return True
        if again > read:  # Otherwise the added words were just too many, and it is the probe that was cut.
            cache_hit = again - read > PROBE_BYTES
            self._leaves_cache_out |= cache_hit
            self._lowest_honest_rate = min(self._lowest_honest_rate, again / max(size.words, 1))
            if not (cache_hit and near_limit):
                whole[:] = [size, *(each for each in whole if not each.within(size))]
        return False


def _longest_message(prompt: Sequence[Message]) -> int:
    """The most tokens that it can have."""
    return max(len(each["content"].encode()) for each in as_sent(prompt)) + _TOKENS_AROUND_A_MESSAGE


async def _count_with_more(request: Request, ask: Ask) -> int | None:
    prompt = list(request.prompt)
    first = next((at for at, message in enumerate(prompt) if message.role != "system"), 0)
    # Random, for servers that leave cached tokens out of their count.
    more = "".join(f"{secrets.token_hex(2)} " for _ in range(PROBE_BYTES // 5))
    prompt[first] = replace(prompt[first], content=more + prompt[first].content)
    try:
        one_token = replace(request.sampling, max_tokens=1)
        probe = replace(request, prompt=tuple(prompt), sampling=one_token, splits=(), breakpoints=())
        return (await ask(probe)).reply.prompt_tokens
    except CallError as error:
        if error.retryable:
            raise
        return None  # A server that refuses a few more words is not one that cuts.


def _ran_out_of_room(request: Request, answer: Answer) -> bool:
    """Whether the reply was stopped short of its limit. If the count leaves room for doubt, it must fill a context."""
    reply, limit = answer.reply, request.sampling.max_tokens or 0
    written = reply.completion_tokens
    if reply.finish is not Finish.LENGTH or written is None or written >= limit:
        return False
    counts_exactly = request.sampling.dialect == "vllm" or answer.from_ollama
    clearly_short = answer.most_tokens is not None and answer.most_tokens + 1 < _CLEARLY_SHORT * limit
    read = reply.prompt_tokens
    full = read is not None and any((read + written + 1) % context <= 1 for context in _ROUND_CONTEXTS)
    return counts_exactly or clearly_short or full
