"""Outcome readers: from a definition to the metric that measures it. Like a score, a value is never guessed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any

import re2

from samework.domain.calls import Finish, Reply
from samework.domain.enums import SCORE, Status
from samework.domain.errors import InputError, in_field
from samework.domain.formats.hashes import digest
from samework.domain.languages import ENGLISH
from samework.domain.material import Scale
from samework.domain.measures import MOST_NUMBERS, Measure
from samework.domain.outcomes import Outcome
from samework.domain.text import listed, storable
from samework.metrics.outcomes.json_paths import compiled_path, json_in, values_at
from samework.metrics.outcomes.labels import Labels, spelling
from samework.metrics.replies import blank_thinking, no_answer, over_limit, unread
from samework.metrics.scores.gloss import glossed
from samework.metrics.scores.markup import plain
from samework.metrics.scores.score import Score, no_work, read_score, refusal

VERSION = 2
"""Stored measures are found by it, so it goes up with any change in how an outcome is read."""

_ANY_NUMBER = Scale(-1e12, 1e12)
_WORD = re.compile(r"\w+(?:['-]\w+)*")
_Span = tuple[int, int] | None


class OutcomeReader:
    """Of any outcome but a cut. `others` are the task's outcomes, which may have the same labels."""

    def __init__(self, name: str, outcome: Outcome, others: Mapping[str, Outcome], language: str = ENGLISH) -> None:
        self._language, self._own_words = language, tuple(map(spelling, [name, *(outcome.labels or ())]))
        self._outcome, self._scale = outcome, Scale(*outcome.scale) if outcome.scale else _ANY_NUMBER
        self._located = bool(outcome.path or outcome.pattern)
        own = {*map(spelling, outcome.labels or ())}
        shared = any(own & {*map(spelling, each.labels or ())} for other, each in others.items() if other != name)
        named_only = shared and name != SCORE and not self._located
        self._labels = Labels(outcome.labels, name, named_only=named_only) if outcome.labels else None
        self._words = _any_of(outcome.words) if outcome.words else None
        recipe = outcome.model_dump(mode="json", exclude={"margin", "human"}, exclude_none=True)
        of_score = Score(self._scale, language).key
        self.key = f"outcome/{VERSION}/{digest([recipe, of_score, self._labels and [name, named_only]])}"
        self.method = "By the outcome’s definition in the plan."

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return [unread(reply) or self._read(reply) for reply in replies]

    def _read(self, reply: Reply) -> Measure:
        answer, cut_off = blank_thinking(storable(reply.text)), reply.finish is Finish.LENGTH
        if not answer.strip():
            found = no_answer(reply.text, reasoned=bool(reply.reasoning))
        elif not self._located:
            found = self._value(answer, cut_off)
        elif len(parts := list(islice(self._parts(answer), MOST_NUMBERS + 1))) > MOST_NUMBERS:
            return over_limit(f"{MOST_NUMBERS:,} matches", reply.finish)
        elif cut_off and any(span and span[1] == len(answer) for _, span in parts):
            found = Measure(Status.UNPARSED)
        else:
            found = self._of_parts(parts, answer)
        if found.status is Status.OK and not self._words and no_work(answer, self._language):
            return Measure(Status.UNPARSED, how="The reply has a value, but says that the work is missing.")
        if found.status not in (Status.UNPARSED, Status.EMPTY):
            return found
        if cut_off:
            return Measure(Status.TRUNCATED, how="The reply was cut off before it gave a complete value.")
        declined = refusal(answer, self._language)
        return Measure(Status.REFUSED, how=f"The model declined: “{declined}…”") if declined else found

    def _parts(self, answer: str) -> Iterator[tuple[str, _Span]]:
        if self._outcome.path:
            yield from ((self._as_text(value), None) for value in values_at(self._outcome.path, answer))
            return
        for found in compiled_pattern(self._outcome.pattern).finditer(answer):
            group = next((k for k, part in enumerate(found.groups(), 1) if part is not None), 0)
            yield found.group(group), found.span(group)

    def _as_text(self, value: Any) -> str:
        if isinstance(value, bool):
            if self._outcome.labels:
                return ("no", "yes")[value] if "yes" in map(spelling, self._outcome.labels) else str(value)
            return str(int(value)) if self._scale == Scale(0, 1) else ""
        if self._words and isinstance(value, list | dict):
            return " ".join(map(self._as_text, value.values() if isinstance(value, dict) else value))
        if isinstance(value, int | float):
            return f"{Decimal(str(value)):f}"
        return storable(value) if isinstance(value, str) else ""

    def _of_parts(self, parts: Sequence[tuple[str, _Span]], answer: str) -> Measure:
        place = "the path" if self._outcome.path else "the pattern"
        if not parts:
            lacks_json = self._outcome.path and not json_in(answer)
            how = "The reply holds no whole JSON." if lacks_json else f"Nothing in the reply matches {place}."
            return Measure(Status.UNPARSED, how=how)
        if self._words:
            return self._value("\n".join(text for text, _ in parts))
        read = [replace(self._value(text), span=span) for text, span in parts]
        # A form that is repeated with its blanks disputes nothing.
        if not (stated := [each for each in read if each.status in (Status.OK, Status.OUT_OF_RANGE)]):
            wanted = "label" if self._labels else "number"
            return Measure(Status.UNPARSED, how=f"What {place} finds is not one clear {wanted}.", span=read[0].span)
        if stray := next((each for each in stated if each.value is None), None):
            return stray
        if len(values := [f"{value:g}" for value in dict.fromkeys(each.value for each in stated)]) > 1:
            return Measure(Status.UNPARSED, how=f"The reply has {listed(values, most=4)} at {place}.")
        return replace(stated[0], how=f"Read at {place}.")

    def _value(self, text: str, cut_off: bool = False) -> Measure:
        if self._labels:
            gloss = glossed(text, self._language, keep=self._own_words)
            return gloss.restored(self._labels.read(gloss.text, cut_off=cut_off))
        if not self._words:
            return read_score(Reply(text), self._scale, self._language)
        if not (total := len(_WORD.findall(text := plain(text)))):
            return Measure(Status.UNPARSED, how="The reply has no words.")
        uses = len(self._words.findall(text))
        return Measure(Status.OK, 100 * uses / total, "Counted per 100 words.")


def at_cut(of: Measure | None, cut: float) -> Measure:
    """1 if the value reaches the cut. One that is missing is never taken for a fail."""
    if of is None or of.value is None:
        return Measure(of.status if of else Status.UNPARSED, how="There is no value to set against the cut.")
    passes = of.value >= cut
    return Measure(Status.OK, float(passes), f"It is {'at or above' if passes else 'below'} the cut of {cut:g}.")


def cut_key(of: str, cut: float) -> str:
    """`of` is the key of the metric that is cut."""
    return f"cut/{VERSION}/{digest([of, float(cut)])}"


@lru_cache(maxsize=256)
def compiled_pattern(pattern: str) -> Any:
    """RE2 takes linear time, so no pattern can hang a worker. A timeout would make measures depend on the machine."""
    options = re2.Options()
    options.log_errors = False
    try:
        compiled = re2.compile(f"(?m){pattern}", options)
    except re2.error as error:
        why = error.args[0].decode(errors="replace").replace("(?m)", "")
        raise InputError(
            f"this pattern can't be used ({why}). Write it without lookarounds or backreferences, and put brackets "
            r"round the value, as in Grade: (\d+)"
        ) from None
    if compiled.search(""):
        raise InputError(r"this pattern matches an empty reply; make it find the value, as in Grade: (\d+)")
    return compiled


def check_outcome(outcome: Outcome, field: str) -> None:
    """Whether it can be read at all."""
    for name, check in (("path", compiled_path), ("pattern", compiled_pattern)):
        if given := getattr(outcome, name):
            with in_field(f"{field}.{name}"):
                check(given)
    if outcome.labels:
        spellings = {*map(spelling, outcome.labels)} - {""}
        if len(spellings) < len(outcome.labels):
            raise InputError("two labels differ only in case or markup; keep one.", field=f"{field}.labels")
        if len(set(outcome.labels.values())) < 2:
            raise InputError("all the labels have the same value; give each its own.", field=f"{field}.labels")
    if blank := [word for word in outcome.words or () if not _WORD.search(spelling(word))]:
        raise InputError(f"“{blank[0]}” is not a word; remove it.", field=f"{field}.words")


def _any_of(words: Sequence[str]) -> re.Pattern[str]:
    """Whole words or phrases, the longest first. One that ends in * takes any ending."""
    stems = sorted({(spelling(word), word.endswith("*")) for word in words}, key=lambda each: (-len(each[0]), each))
    parts = (r"\s+".join(map(re.escape, stem.split())) + r"\w*" * is_open for stem, is_open in stems)
    return re.compile(rf"(?<!\w)(?:{'|'.join(parts)})(?!\w|'t\b)", re.IGNORECASE)
