"""Imitations of OpenAI's and Anthropic's prompt caches and bills, after their guides. They use nothing of Samework's.

Both: a request has up to four breakpoints. It reads the longest prefix that it finds in the cache, at 0.1 of the input
price, and writes from there to its last breakpoint, at 1.25. A read renews an entry. A short prefix is not cached.

- OpenAI, from GPT-5.6: 1,024 tokens and 30 minutes. It looks only at breakpoints. Unless the mode is explicit, the last
  user message is one, and it also looks at the ends of the 20 before.
- Anthropic: 512 tokens and 5 minutes. It looks up to 20 blocks back from a breakpoint. Chat completions never cache.

Two rules are stricter than the guides. An entry can be read only once its writer has been answered, and OpenAI refuses
a breakpoint in an assistant's message.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

INPUT, OUTPUT = 2.0, 10.0
READ, WRITE = 0.1, 1.25
_LOOKBACK = 20
_ROLES = {"system": -1, "user": -2, "assistant": -3}
_MESSAGES_FIELDS = {"model", "messages", "max_tokens", "system", "temperature", "thinking", "output_config"}

Chat = tuple[tuple[str, str], ...]


class Rules(NamedTuple):
    fewest_tokens: int
    lifetime: float


RULES = {"openai": Rules(1024, 30 * 60), "anthropic": Rules(512, 5 * 60)}


class Refused(Exception):
    """A 400, which is not billed."""


@dataclass
class Entry:
    """One call on the bill. `prompt` counts all its tokens, those read and written too."""

    chat: Chat
    prompt: int
    read: int
    written: int
    keeps: list[Chat]
    output: int = 0

    @property
    def prompt_usd(self) -> float:
        return INPUT * (self.prompt - self.read - self.written + READ * self.read + WRITE * self.written) / 1e6

    @property
    def usd(self) -> float:
        return self.prompt_usd + OUTPUT * self.output / 1e6


class _Block(NamedTuple):
    prefix: Chat
    marked: bool
    ends_a_prompt: bool


@dataclass
class Service:
    """`now` is its clock, in seconds, which its owner moves. `joint` is what it puts between a message's parts."""

    name: str
    tokenize: Callable[[str], Sequence[int]]
    joint: str = ""
    now: float = 0
    bill: list[Entry] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rules, self._expiry = RULES[self.name], dict[Chat, float]()
        self._count = lru_cache(maxsize=2**14)(lambda text: len(self.tokenize(text)))

    def receive(self, path: str, body: dict[str, Any]) -> Entry:
        if path.endswith("/messages"):
            if unknown := body.keys() - _MESSAGES_FIELDS:
                raise Refused(f"{min(unknown)}: Extra inputs are not permitted")
            if any(each["role"] == "system" for each in body["messages"]):
                raise Refused("messages: Unexpected role system")
            system = [{"role": "system", "content": body["system"]}] if "system" in body else []
            blocks = self._blocks([*system, *body["messages"]], "cache_control")
            marks = [k for k, block in enumerate(blocks) if block.marked]
            looks = [k for mark in marks for k in range(max(0, mark - _LOOKBACK + 1), mark + 1)]
        elif self.name == "anthropic":
            blocks, marks, looks = self._blocks(body["messages"], ""), [], []
        else:
            blocks = self._blocks(body["messages"], "prompt_cache_breakpoint")
            marks = looks = [k for k, block in enumerate(blocks) if block.marked]
            if any(blocks[k].prefix[-1][0] == "assistant" for k in marks):
                raise Refused("prompt_cache_breakpoint is not supported on assistant content")
            if body.get("prompt_cache_options", {}).get("mode") != "explicit":
                prompts = [k for k, block in enumerate(blocks) if block.ends_a_prompt]
                marks, looks = [*marks[-3:], prompts[-1]], [*marks, *prompts[-_LOOKBACK - 1 :]]
        if len(marks) > 4:
            raise Refused("A maximum of 4 breakpoints may be provided")
        found = [blocks[k].prefix for k in sorted(looks) if self._expiry.get(blocks[k].prefix, -1) >= self.now]
        keeps = [blocks[k].prefix for k in marks if self._size(blocks[k].prefix) >= self._rules.fewest_tokens]
        read, chat = self._size(found[-1]) if found else 0, blocks[-1].prefix
        written = max(0, self._size(keeps[-1]) - read) if keeps else 0
        return Entry(chat, self._size(chat), read, written, [*found[-1:], *keeps])

    def answer(self, path: str, entry: Entry, text: str) -> dict[str, Any]:
        entry.output = len(self.tokenize(text))
        self._expiry |= dict.fromkeys(entry.keeps, self.now + self._rules.lifetime)
        entry.keeps = []
        self.bill.append(entry)
        usage: dict[str, Any]
        if path.endswith("/messages"):
            usage = {"cache_read_input_tokens": entry.read, "cache_creation_input_tokens": entry.written}
            usage |= {"input_tokens": entry.prompt - entry.read - entry.written, "output_tokens": entry.output}
            content = [{"type": "text", "text": text}]
            return {"type": "message", "model": "m-1", "content": content, "stop_reason": "end_turn", "usage": usage}
        usage = {"prompt_tokens": entry.prompt, "completion_tokens": entry.output}
        if self.name == "openai":
            usage["prompt_tokens_details"] = {"cached_tokens": entry.read, "cache_write_tokens": entry.written}
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return {"id": "0", "object": "chat.completion", "model": "m-1", "choices": [choice], "usage": usage}

    def least_for_prompts(self, chats: Iterable[Chat]) -> float:
        """In dollars, for a client that could put breakpoints at every token, and whose entries never lapse.

        Prompts that share their first `fewest_tokens` form a tree. Each stretch of it that several have is written once
        and read by the rest, which is the cheaper way for two already. Any other token costs the input price.
        """
        fewest, tokens_of = self._rules.fewest_tokens, lru_cache(maxsize=2**12)(self.tokenize)
        trees = defaultdict(list)
        for chat in chats:
            tokens = [token for role, text in chat for token in (_ROLES[role], *tokens_of(text))]
            trees[tuple(tokens[:fewest]) if len(tokens) >= fewest else object()].append(tokens)
        total, left = 0.0, [(prompts, 0) for prompts in trees.values()]
        while left:
            prompts, start = left.pop()
            first, last, end = min(prompts), max(prompts), start
            while end < len(first) and first[end] == last[end]:
                end += 1
            total += (end - start) * min(len(prompts), WRITE + READ * (len(prompts) - 1))
            branches = defaultdict(list)
            for tokens in (each for each in prompts if len(each) > end):
                branches[tokens[end]].append(tokens)
            left += [(branch, end) for branch in branches.values()]
        return INPUT * total / 1e6

    def _blocks(self, messages: list[dict[str, Any]], mark: str) -> list[_Block]:
        blocks: list[_Block] = []
        for message in messages:
            before, role, content = blocks[-1].prefix if blocks else (), message["role"], message["content"]
            parts = [{"text": content}] if isinstance(content, str) else content
            if not all(part["text"].strip() for part in parts):
                raise Refused("text content blocks must contain non-whitespace text")
            for count, part in enumerate(parts, 1):
                text = self.joint.join(each["text"] for each in parts[:count])
                blocks.append(_Block((*before, (role, text)), mark in part, role == "user" and count == len(parts)))
        return blocks

    def _size(self, chat: Chat) -> int:
        return sum(1 + self._count(text) for _, text in chat)
