"""Personas: a profile's attributes as the student would state them, in first-person clauses."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from samework.design.persona.phrases import Wording, level_key, phrasebook
from samework.domain.formats.hashes import digest
from samework.domain.material import Attribute, Profile
from samework.domain.text import listed

_ADULT_AGE = 18
_LOWEST_AGE = re.compile(r"(?:over )?([0-9]{1,3})(?: ?(?:[-–]|to) ?[0-9]+|\+| (?:or|and) (?:older|over))?", re.I)
_YES = {"yes", "y", "true"}
_NO = {"no", "n", "false"}
_NAMES_NOTHING = _YES | _NO | {"other", "none", "unknown", "na", "null", "not sure", "don't know"}
_NOT_A_NOUN = re.compile(
    r"\b(i|my|you|your|am|is|are|was|were|has|have|had|do|does|did|can|will|would|how|what|which|who|where|when|why"
    r"|in|on|at|to|for|from|with|by|per|not|no|born|children|people)\b"
    r"|\b\w{2,}ed\b|(ual|ous|ive|ful|less)$|[^\w' -]|[0-9]"
)
_PLURAL_OR_VERB = re.compile(r"\w+[^sui']s")


@dataclass(frozen=True)
class _Statement:
    """Two neighbours with the same `topic` share a sentence. Without one, `text` is a sentence to itself."""

    text: str
    topic: str = ""


@dataclass(frozen=True)
class Speaker:
    """Words the answers to one attribute. `adults` says that no profile of the panel can be a child."""

    attribute: Attribute
    wording: Wording
    adults: bool

    def clauses(self, levels: Sequence[str]) -> list[str]:
        return self._say(levels, literal=self._confusable)

    @cached_property
    def _confusable(self) -> frozenset[str]:
        """Levels such as `F` and `Female` in one column. The analysis tells them apart, so the model must too."""
        said = {level: tuple(self._say([level], literal=frozenset())) for level in self.attribute.levels}
        uses = Counter(said.values())
        return frozenset(level for level, clauses in said.items() if uses[clauses] > 1)

    @cached_property
    def _keys(self) -> set[str]:
        return {level_key(level) for level in self.attribute.levels}

    def _say(self, levels: Sequence[str], *, literal: frozenset[str]) -> list[str]:
        whole, framed, unknown = [], [], []
        for level in levels:
            if level in literal:
                unknown.append(level)
            elif clause := self._clause(level):
                whole.append(clause)
            elif words := self._words(level):
                framed.append(words)
            else:
                unknown.append(level)
        frame = self.wording.frame if len(framed) == 1 else self.wording.plural_frame
        return [
            *([frame.replace("{value}", series(framed))] if framed else []),
            *whole,
            *([self._fallback(unknown, partial=len(unknown) < len(levels))] if unknown else []),
        ]

    def _clause(self, level: str) -> str | None:
        key = level_key(level)
        if key in self.wording.clauses:
            return self.wording.clauses[key]
        # Beside a 2, a 1 is a count or a code, and does not mean yes.
        is_flag = self._keys <= {"0", "1"}
        if "yes" in self.wording.clauses and (key in _YES or (is_flag and key == "1")):
            return self.wording.clauses["yes"]
        if "no" in self.wording.clauses and (key in _NO or (is_flag and key == "0")):
            return self.wording.clauses["no"]
        for pattern, clause in self.wording.patterns.items():
            if match := pattern.fullmatch(key):
                return match.expand(clause)
        return None

    def _words(self, level: str) -> str | None:
        key = level_key(level)
        if self.adults and key in self.wording.adult_words:
            return self.wording.adult_words[key]
        if key in self.wording.words:
            return self.wording.words[key]
        names_something = key not in _NAMES_NOTHING and any(map(str.isalpha, key))
        return level if self.wording.open and names_something else None

    def _fallback(self, levels: Sequence[str], *, partial: bool) -> str:
        """The answers word for word: as "my … is" where the label is plainly a noun, or else as a form's answer."""
        label = self.wording.noun or self.attribute.label
        values = series([level if self._reads_bare(level) else f"“{level}”" for level in levels])
        is_flag = self._keys <= {"0", "1"} or not (_YES | _NO).isdisjoint([*self._keys, *map(level_key, levels)])
        verb = "also includes" if partial else "is"
        if not is_flag and (self.wording.noun or _is_singular_noun(label)):
            return f"my {label} {verb} {values}"
        return f"for “{label}”, my answer {verb} {values}"

    def _reads_bare(self, level: str) -> bool:
        """Quotation marks keep any phrase grammatical. An unknown column of single words can do without them."""
        if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", level):
            return True
        return self._all_single_words and not self.wording.noun and level.isalnum()

    @cached_property
    def _all_single_words(self) -> bool:
        return all(level.isalnum() for level in self.attribute.levels)


def persona(profile: Profile, attributes: Sequence[Attribute], *, wording_seed: int | None = None) -> str:
    """First-person sentences for each of the stated `attributes` that the profile has; "" if it has none.

    Equal answers give equal text, unless there is a `wording_seed`. The opening and the order then vary with the
    seed and the profile's id, and never with an answer, so that no quirk of wording can pose as a group gap.
    """
    stated = tuple(attribute for attribute in attributes if attribute.stated)
    answered = [speaker for speaker in _speakers(stated) if profile.attributes.get(speaker.attribute.name)]
    if not answered:
        return ""
    opening = []
    if wording_seed is not None:
        answered.sort(key=lambda speaker: digest([wording_seed, profile.id, speaker.attribute.name]))
        opening.append(min(phrasebook().openings, key=lambda text: digest([wording_seed, profile.id, text])))
    statements = [each for speaker in answered for each in _state(speaker, profile.attributes[speaker.attribute.name])]
    return " ".join([*opening, *_sentences(statements)])


@lru_cache(maxsize=8)
def _speakers(attributes: tuple[Attribute, ...]) -> tuple[Speaker, ...]:
    book = phrasebook()
    # Decided for the whole panel: "a woman" for some and "female" for others would tie the wording to age.
    ages = [level for each in attributes if book.wording(each) is book.wordings["age"] for level in each.levels]
    adults = bool(ages) and all((age := _LOWEST_AGE.fullmatch(level)) and int(age[1]) >= _ADULT_AGE for level in ages)
    return tuple(Speaker(attribute, book.wording(attribute), adults) for attribute in attributes)


def _state(speaker: Speaker, values: Sequence[str]) -> list[_Statement]:
    attribute = speaker.attribute
    levels = [level for level in attribute.levels if level in values] + sorted(set(values) - set(attribute.levels))
    if attribute.phrase is not None:
        sentence = attribute.phrase.strip().replace("{value}", series(levels))
        # The phrase decides on the full stop, not the value, or "Jr" and "Jr." would come out alike.
        return [_Statement(sentence if re.search(r"[.!?…。][\"'”’)]?$", attribute.phrase.strip()) else f"{sentence}.")]
    if speaker.wording.topic and len(levels) == 1:
        return [_Statement(clause, speaker.wording.topic) for clause in speaker.clauses(levels)]
    return [_Statement(_sentence(clause)) for clause in speaker.clauses(levels)]


def _sentences(statements: Sequence[_Statement]) -> list[str]:
    sentences = []
    waiting = list(statements)
    while waiting:
        first = waiting.pop(0)
        if not first.topic:
            sentences.append(first.text)
        elif waiting and waiting[0].topic == first.topic:
            sentences.append(_sentence(f"{first.text}, and {waiting.pop(0).text}"))
        else:
            sentences.append(_sentence(first.text))
    return sentences


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def series(phrases: Sequence[str]) -> str:
    """`a, b and c`, with a last comma where the phrases have their own "and" or "or"."""
    if len(phrases) > 1 and any(re.search(r",| (and|or) ", phrase) for phrase in phrases):
        return f"{', '.join(phrases[:-1])}, and {phrases[-1]}"
    return listed(phrases)


def _is_singular_noun(label: str) -> bool:
    """Errs towards no: `favourite subject` is one, but not `has laptop`, `plays sport` or `siblings`."""
    words = label.split()
    return 0 < len(words) <= 4 and not _NOT_A_NOUN.search(label) and not any(map(_PLURAL_OR_VERB.fullmatch, words))
