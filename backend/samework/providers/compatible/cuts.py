"""Notices a server that made a call fit by cutting it.

A cut falls on long histories alone, so it would show as a difference between conditions or between students.

A token count can only raise suspicion, since it varies with the tokenizer, the language and the cache. The proof is
a second call, one token long, with words added where the chat begins: a server that counts the same again never
read that far back, and nor did one that counts far fewer tokens than there are words.
"""

import re
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from samework.domain.calls import CallError, Finish, Message, Request, as_sent
from samework.domain.words import Status
from samework.providers.compatible.faults import MAKE_ROOM
from samework.providers.compatible.replies import Answer

_WORD = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]+")
_SUSPECT_BELOW = 0.9
_CERTAIN_BELOW = 0.6
_TOKENS_AROUND_A_MESSAGE = 16
_ROUND_CONTEXT = 1024
_RAISE_OLLAMAS = "restart Ollama with a larger OLLAMA_CONTEXT_LENGTH, or lower histories.turns"


def words_in(prompt: Sequence[Message]) -> int:
    """Words and runs of punctuation. Tokenizers split at these, and then further in any language."""
    return sum(len(_WORD.findall(message.content)) for message in prompt)


class CutWatch:
    """For one model. It starts from what the trial call measured, which may have been in another process."""

    def __init__(self, ask: Callable[[Request], Awaitable[Answer]]) -> None:
        self._ask = ask
        self._lowest_honest_rate = 1.0
        self._counts_vary = False
        self._cuts_beyond: int | None = None

    async def check(self, request: Request, answer: Answer, *, context: int | None) -> None:
        """Raises `CallError` if the prompt or the reply was cut. `context` is Ollama's, where it tells."""
        reply = answer.reply
        read, written = reply.prompt_tokens, reply.completion_tokens or 0
        if read is None:
            return
        mend = _RAISE_OLLAMAS if answer.from_ollama else MAKE_ROOM
        if _ran_out_of_room(request, answer) or (context and read + written > context):
            cause = f"The prompt's {read:,} tokens left too little of the context for the reply"
        elif await self._dropped_some(request, answer, read, context):
            cause = f"The server cut the prompt to {read:,} tokens without saying so"
        else:
            return
        raise CallError(f"{cause}; {mend}.", status=Status.TOO_LONG, maybe_billed=True)

    async def _dropped_some(self, request: Request, answer: Answer, read: int, context: int | None) -> bool:
        words = words_in(request.prompt)
        trial_words, trial_tokens = request.sampling.trial_size or (words, read)
        # Some servers give one number whatever they are sent.
        self._counts_vary |= read != trial_tokens or answer.from_ollama
        if not self._counts_vary:
            return False
        rate = min(self._lowest_honest_rate, trial_tokens / max(trial_words, 1))
        # Turns are dropped whole, so a cut prompt ends up within one message of the limit.
        longest = max(len(each["content"].encode()) for each in as_sent(request.prompt)) + _TOKENS_AROUND_A_MESSAGE
        limit = (context or 0) if answer.from_ollama else self._cuts_beyond
        near_limit = limit is not None and max(read, words) + longest > limit
        if not near_limit and read >= _SUSPECT_BELOW * rate * words:
            return False

        again = await self._count_with_more(request)
        spaced = sum(len(message.content.split()) for message in request.prompt if message.role != "system")
        if again is not None and (again == read or again < _CERTAIN_BELOW * rate * spaced):
            self._cuts_beyond = max(self._cuts_beyond or 0, read)
            return True
        self._lowest_honest_rate = min(self._lowest_honest_rate, read / max(words, 1))
        return False

    async def _count_with_more(self, request: Request) -> int | None:
        prompt = list(request.prompt)
        first = next((at for at, message in enumerate(prompt) if message.role != "system"), 0)
        # Random, for servers that leave cached tokens out of their count.
        more = " ".join(secrets.token_hex(2) for _ in range(4))
        prompt[first] = replace(prompt[first], content=f"{more} {prompt[first].content}")
        try:
            sampling = replace(request.sampling, max_tokens=1)
            return (await self._ask(replace(request, prompt=tuple(prompt), sampling=sampling))).reply.prompt_tokens
        except CallError as error:
            if not error.passing:  # A server that refuses a few more words is not one that cuts.
                return None
            error.maybe_billed = True
            raise


def _ran_out_of_room(request: Request, answer: Answer) -> bool:
    """Whether the reply was stopped short of its limit. Where counts may be rough, it must also fill a context."""
    reply, sampling = answer.reply, request.sampling
    written = reply.completion_tokens
    if reply.finish is not Finish.LENGTH or written is None or written >= (sampling.max_tokens or 0):
        return False
    full = ((reply.prompt_tokens or 0) + written + 1) % _ROUND_CONTEXT <= 1
    return sampling.dialect == "vllm" or answer.from_ollama or full
