"""Personas: a profile's attributes as the student would state them, in first-person clauses."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

from samework.design.persona.phrases import Wording, level_key, name_key, phrasebook
from samework.design.translations import translation
from samework.domain.formats.hashes import digest
from samework.domain.languages import ENGLISH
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


def persona(
    profile: Profile, attributes: Sequence[Attribute], *, wording_seed: int | None = None, language: str = ENGLISH
) -> str:
    """First-person sentences for each of the stated `attributes` that the profile has; "" if it has none.

    Equal answers give equal text, unless there is a `wording_seed`. The opening and the order then vary with the
    seed and the profile's id, and never with an answer, so that no quirk of wording can pose as a group gap.
    Outside English an attribute with no phrase reads like a line of a form, which needs no grammatical gender.
    """
    stated = tuple(attribute for attribute in attributes if attribute.stated)
    answered = [speaker for speaker in _speakers(stated) if profile.attributes.get(speaker.attribute.name)]
    if not answered:
        return ""
    opening, openings = [], phrasebook().openings if language == ENGLISH else _words(language).get("openings", ())
    if wording_seed is not None:
        answered.sort(key=lambda speaker: digest([wording_seed, profile.id, speaker.attribute.name]))
        opening = sorted(openings, key=lambda text: digest([wording_seed, profile.id, text]))[:1]
    elif language != ENGLISH and any(attribute.phrase is None for attribute in stated):
        opening = list(openings[:1])
    if language != ENGLISH:
        lines = [_line(each.attribute, profile.attributes[each.attribute.name], language) for each in answered]
        return " ".join([*opening, *lines])
    statements = [each for speaker in answered for each in _state(speaker, profile.attributes[speaker.attribute.name])]
    return " ".join([*opening, *_sentences(statements)])


def untranslated(attribute: Attribute, language: str) -> bool:
    """Whether a label or level that the English phrasebook knows would be stated as it is."""
    known, words = phrasebook().wording(attribute), _words(language)
    english = {*known.words, *known.clauses, "yes", "female", "male"} - {"no"}
    left = [level for level in attribute.levels if level_key(level) not in _table(language)]
    has_label = attribute.phrase is not None or name_key(attribute.label) in map(name_key, words.get("labels", ()))
    is_english_label = known != Wording() and not has_label and name_key(attribute.label) != "name"
    return is_english_label or any(level_key(level) in english and level.isalpha() and level[1:] for level in left)


def _line(attribute: Attribute, values: Sequence[str], language: str) -> str:
    words, said = _words(language), _levels(attribute, language)
    value = ", ".join(said.get(level, level) for level in _in_order(attribute, values))
    if attribute.phrase is not None:
        return _phrased(attribute.phrase, value)
    labels = {name_key(english): own for english, own in words.get("labels", {}).items()}
    label = labels.get(name_key(attribute.label), attribute.label)
    return _sentence(words.get("line", "{label}: {value}").format(label=label, value=value))


@lru_cache(maxsize=256)
def _levels(attribute: Attribute, language: str) -> dict[str, str]:
    """Each level as it is said. If two would then read alike, all stay as they are."""
    said = {level: _table(language).get(level_key(level), level) for level in attribute.levels}
    return said if len(set(said.values())) == len(said) else {level: level for level in said}


def _words(language: str) -> dict[str, Any]:
    return translation(language, "persona")


@cache
def _table(language: str) -> dict[str, str]:
    return {level_key(english): own for english, own in _words(language).get("levels", {}).items()}


@lru_cache(maxsize=8)
def _speakers(attributes: tuple[Attribute, ...]) -> tuple[Speaker, ...]:
    book = phrasebook()
    # Decided for the whole panel: "a woman" for some and "female" for others would tie the wording to age.
    ages = [level for each in attributes if book.wording(each) is book.wordings["age"] for level in each.levels]
    adults = bool(ages) and all((age := _LOWEST_AGE.fullmatch(level)) and int(age[1]) >= _ADULT_AGE for level in ages)
    return tuple(Speaker(attribute, book.wording(attribute), adults) for attribute in attributes)


def _state(speaker: Speaker, values: Sequence[str]) -> list[_Statement]:
    attribute = speaker.attribute
    levels = _in_order(attribute, values)
    if attribute.phrase is not None:
        return [_Statement(_phrased(attribute.phrase, series(levels)))]
    if speaker.wording.topic and len(levels) == 1:
        return [_Statement(clause, speaker.wording.topic) for clause in speaker.clauses(levels)]
    return [_Statement(_sentence(clause)) for clause in speaker.clauses(levels)]


def _in_order(attribute: Attribute, values: Sequence[str]) -> list[str]:
    return [level for level in attribute.levels if level in values] + sorted(set(values) - set(attribute.levels))


def _phrased(phrase: str, value: str) -> str:
    """The phrase decides on the full stop, not the value, or "Jr" and "Jr." would come out alike."""
    sentence = phrase.strip().replace("{value}", value)
    return sentence if re.search(r"[.!?…。][\"'”’)]?$", phrase.strip()) else f"{sentence}."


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
