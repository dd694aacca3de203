"""Cache breakpoints in a request's body, and the probe that shows whether a model takes them unseen."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from samework.domain.calls import Message, Position, Request, Sampling, as_sent
from samework.providers.compatible.errors import Rejection

if TYPE_CHECKING:
    from samework.providers.compatible.truncation import Ask

_CACHE_CONTROL = {"cache_control": {"type": "ephemeral"}}
_MARKS = {
    "openai": {"prompt_cache_breakpoint": {"mode": "explicit"}},
    "anthropic": _CACHE_CONTROL,
    "openrouter": _CACHE_CONTROL,
}
_HISTORY = Message("system", "Be brief."), Message("user", "Are you there?"), Message("assistant", "Yes.")
# Whatever a server puts between parts adds a token before a space, and trimming them loses the blank line.
_PARTS = ("Hi\n\n", "Say hello", " in one", " word.")
_ROOM_TO_THINK = 256


def marked_messages(request: Request) -> list[dict[str, Any]]:
    """As `as_sent`, but a message that has a split or a breakpoint is a list of parts, which add up to its text."""
    sent: list[dict[str, Any]] = list(as_sent(request.prompt))
    if not (style := request.sampling.prompt_cache):
        return sent
    ends: dict[int, dict[int, bool]] = defaultdict(dict)
    splits = [Position(len(request.prompt) - 1, offset) for offset in request.splits]
    for at in (*splits, *request.breakpoints):
        message = request.prompt[at.message]
        so_far = as_sent([*request.prompt[: at.message], Message(message.role, message.content[: at.offset])])
        if message.role == "assistant" and style != "anthropic":  # OpenAI is reported to refuse a breakpoint there.
            so_far.pop()
        ends[len(so_far) - 1][len(so_far[-1]["content"])] = at in request.breakpoints
    for turn, marked in ends.items():
        text = sent[turn]["content"]
        sent[turn]["content"] = [
            {"type": "text", "text": text[start:end], **(_MARKS[style] if marked.get(end) else {})}
            for start, end in pairwise(sorted({0, *marked, len(text)}))
        ]
    return sent


async def learn_breakpoints(ask: "Ask", request: Request) -> Sampling | None:
    """The request's settings, with `splits_messages` if that is safe, or None if its `prompt_cache` is not.

    No service says how it joins a message's parts. So a few words are sent whole and in parts, and must come to the
    same number of tokens. They follow a history, since a server that refused or dropped a marked turn would do so in
    one condition alone.
    """

    async def count(probe: Request) -> int | None:
        try:
            return (await ask(probe)).reply.prompt_tokens
        except Rejection as rejection:
            if rejection.status in (400, 403, 404, 422):
                return None
            raise

    room = max(request.sampling.max_tokens or 0, _ROOM_TO_THINK)
    prompt = *_HISTORY, Message("user", "".join(_PARTS))
    whole = replace(request, prompt=prompt, sampling=replace(request.sampling, max_tokens=room))
    trial_tokens = request.sampling.trial_size and request.sampling.trial_size[1]
    # Some servers give one number whatever they are sent.
    if (tokens := await count(whole)) in (None, trial_tokens):
        return None
    splits = tuple(len("".join(_PARTS[:parts])) for parts in range(1, len(_PARTS)))
    marked = replace(whole, breakpoints=tuple(Position(k, len(each.content)) for k, each in enumerate(prompt)))
    if await count(replace(marked, splits=splits)) == tokens:
        return replace(request.sampling, splits_messages=True)
    return request.sampling if await count(marked) == tokens else None
