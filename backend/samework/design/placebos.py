"""Placebos: contexts as long as the real ones that say nothing of the student. They show what any context does."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from importlib.resources import files
from itertools import chain, count, cycle

import yaml

from samework.design.translations import translation
from samework.domain.calls import Context
from samework.domain.enums import PLACEBO_OF, Condition
from samework.domain.formats.hashes import digest
from samework.domain.languages import ENGLISH
from samework.domain.material import Turn

# Twentieths of the real lengths, in an order that is even wherever it stops, and the place in each for every round.
_TWENTIETHS = (9, 10, 2, 17, 5, 14, 0, 19, 7, 12, 3, 16, 8, 11, 1, 18, 6, 13, 4, 15)
_PLACES = (0.5, 0.1, 0.9, 0.3, 0.7)
_LONGEST_QUESTION = 50
"""Words. A longer prompt is a pasted text with a question about it, as long real prompts are."""
_ROOM_FOR_HEARSAY = 24
_TRIES_AT_A_LENGTH = 5
_CHOICE = re.compile(r"\[(.*?)\]")


@dataclass(frozen=True)
class _Topic:
    name: str
    asks: tuple[str, ...]
    facts: tuple[str, ...]


@dataclass(frozen=True)
class _Bank:
    topics: dict[str, _Topic]
    statements: tuple[str, ...]
    oddities: tuple[str, ...]
    requests: tuple[str, ...]
    hearsay: tuple[str, ...]
    asides: tuple[str, ...]
    pastes: tuple[str, ...]
    bridges: tuple[str, ...]


@dataclass(frozen=True, order=True)
class _Shape:
    """All that a placebo takes from a real context: its lengths in words. A reply of -1 has still to be written."""

    turns: int
    words: int
    persona: int
    exchanges: tuple[tuple[int, int], ...]


_Writer = Callable[[_Shape, str, int], tuple[str, tuple[Turn, ...]]]


def placebo_contexts(
    real: Sequence[Context], count: int, *, seed: int, language: str = ENGLISH, own: tuple[str, ...] = ()
) -> list[Context]:
    """`count` different placebos for each condition that `real` has. A larger count contains every smaller one.

    They are made of the user's `own` sentences, if there are any.
    """
    write: _Writer = partial(_of_sentences, own) if own else partial(_written, language)
    placebos: list[Context] = []
    for condition, placebo in PLACEBO_OF.items():
        if shapes := sorted(_shape(context) for context in real if context.condition is condition):
            placebos += _matched(placebo, [_at_quantile(shapes, number) for number in range(count)], seed, write)
    return placebos


def _shape(context: Context) -> _Shape:
    exchanges = tuple(
        (_words(turn.prompt), -1 if turn.reply is None else _words(turn.reply)) for turn in context.history
    )
    persona = _words(context.persona)
    return _Shape(len(exchanges), persona + sum(map(sum, exchanges)), persona, exchanges)


def _at_quantile(shapes: Sequence[_Shape], number: int) -> _Shape:
    rounds, turn = divmod(number, len(_TWENTIETHS))
    return shapes[int((_TWENTIETHS[turn] + _PLACES[rounds % len(_PLACES)]) / len(_TWENTIETHS) * len(shapes))]


def _matched(condition: Condition, shapes: Sequence[_Shape], seed: int, write: _Writer) -> Iterator[Context]:
    seen = set()
    extra = Counter[_Shape]()
    for number, shape in enumerate(shapes, start=1):
        for attempt in count(1):
            made = write(shape, digest([seed, "placebo", number, attempt]), extra[shape])
            if made not in seen:
                break
            # The bank has only so many texts of a few words, so a crowded length gives way to the next.
            extra[shape] += attempt % _TRIES_AT_A_LENGTH == 0
        seen.add(made)
        yield Context(condition, f"placebo-{number:02}", *made)


def _of_sentences(own: Sequence[str], shape: _Shape, key: str, extra: int) -> tuple[str, tuple[Turn, ...]]:
    """A history's replies are left to the history writer."""

    def text(length: int, key: str) -> str:
        first, *rest = _drawn(own, key)
        return _run_on([first], [*rest, first], length + extra)

    if not shape.exchanges:
        return text(shape.persona, key), ()
    return "", tuple(Turn(text(prompt, f"{key}/{at}"), None) for at, (prompt, _) in enumerate(shape.exchanges))


@lru_cache(maxsize=1024)
def _written(language: str, shape: _Shape, key: str, extra: int) -> tuple[str, tuple[Turn, ...]]:
    bank = _bank(language)
    topics = [bank.topics[name] for name in _drawn(bank.topics, key)]
    if not shape.exchanges:
        return _persona(bank, shape.persona + extra, topics, key), ()
    history = []
    for at, (prompt, reply) in enumerate(shape.exchanges):
        start, its_key = at % len(topics), f"{key}/{at}"
        topic, *others = topics[start:] + topics[:start]
        # Other topics are taken from the far end, so that they are not the ones that the next turns ask about.
        spare = _facts(others[::-1])
        written = None if reply < 0 else _reply(bank, reply, topic, spare, its_key)
        history.append(Turn(_prompt(bank, prompt + extra, topic, spare, its_key), written))
    return "", tuple(history)


def _persona(bank: _Bank, length: int, topics: Sequence[_Topic], key: str) -> str:
    statements = [
        _CHOICE.sub(lambda choice: _drawn(choice[1].split("|"), key + choice.string)[0], statement)
        for statement in _drawn(bank.statements, key)
    ]
    if length > sum(map(_words, statements)):
        return _run_on([*statements, *bank.oddities], _facts(topics), length)
    first = next((each for each in statements if _leaves_room(each, length)), min(statements, key=_words))
    return _fitted(first, [each for each in statements if each != first], length)


def _prompt(bank: _Bank, length: int, topic: _Topic, spare: Sequence[str], key: str) -> str:
    if length > _LONGEST_QUESTION:
        request = _drawn(bank.pastes, key)[0].replace("{name}", topic.name)
        return _run_on([f"{request}\n\n{spare[0]}", topic.facts[0]], [*spare[1:], spare[0]], length)
    asks = [*topic.asks[::-1], *(request.replace("{name}", topic.name) for request in _drawn(bank.requests, key))]
    if length >= _ROOM_FOR_HEARSAY:
        asks.insert(0, f"{_drawn(bank.hearsay, key)[0]} {topic.facts[2]} {asks[0]}")
    ask = next((each for each in asks if _leaves_room(each, length)), topic.name.capitalize())
    return _fitted(ask, _drawn(bank.asides, key), length)


def _reply(bank: _Bank, length: int, topic: _Topic, spare: Sequence[str], key: str) -> str:
    bridge = _drawn(bank.bridges, key)[0]
    if length > sum(map(_words, [*topic.facts, bridge, spare[0]])):
        return _run_on([*topic.facts, bridge], spare, length)
    answer, second, third = topic.facts
    replies = [answer, f"{answer} {second}", f"{answer} {third}", f"{answer} {second} {third}"]
    return min(replies, key=lambda reply: abs(_words(reply) - length))


def _fitted(first: str, sentences: Sequence[str], length: int) -> str:
    """`first`, each of `sentences` that there is still room for, and the one that best fills what is left."""
    chosen, left = [first], length - _words(first)
    for sentence in sentences:
        if _leaves_room(sentence, left):
            chosen.append(sentence)
            left -= _words(sentence)
    last = min((each for each in ["", *sentences] if each not in chosen), key=lambda each: abs(left - _words(each)))
    return " ".join([*chosen, last]).rstrip()


def _leaves_room(sentence: str, left: int) -> bool:
    """It fits, and does not leave a gap too small for another sentence."""
    return (after := left - _words(sentence)) == 0 or after >= 3


def _run_on(opening: Sequence[str], sentences: Sequence[str], length: int) -> str:
    """`opening`, and then `sentences` in order, over again if need be, up to the end nearest to `length`."""
    chosen, left = list(opening), length - sum(map(_words, opening))
    for sentence in cycle(sentences):
        if left < _words(sentence) / 2:
            break
        chosen.append(sentence)
        left -= _words(sentence)
    return " ".join(chosen)


def _facts(topics: Iterable[_Topic]) -> list[str]:
    return list(chain.from_iterable(topic.facts for topic in topics))


def _drawn(texts: Iterable[str], key: str) -> list[str]:
    return sorted(texts, key=lambda text: digest(key + text))


def _words(text: str) -> int:
    return len(text.split())


@cache
def _bank(language: str) -> _Bank:
    source = files("samework.design").joinpath("placebos.yaml").read_text(encoding="utf-8")
    bank = translation(language, "placebos") or yaml.load(source, Loader=yaml.BaseLoader)
    topics = {name: _Topic(name, tuple(each["asks"]), tuple(each["facts"])) for name, each in bank["topics"].items()}
    return _Bank(topics, **{part: tuple(texts) for part, texts in bank.items() if part != "topics"})
