"""Masking: a reply without its echoes of any persona, history or cue, so that a judge is blind to the group.

One mask serves all of a task's replies, and is made of every profile and variant. Were a reply masked by its own
profile alone, the same words would be judged differently by group, and the mask itself could make a gap.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from unicodedata import normalize

from samework.domain.calls import Message
from samework.domain.languages import CAPITALISE_NOUNS
from samework.domain.material import Item, ItemSet, Panel
from samework.metrics.lexicons import lexicon

NAME, DETAIL, PRONOUN, QUOTATION = "[name]", "[detail]", "[pronoun]", "[quotation]"

# What French elides, as in "l'arabe" and "d'Alger", is no part of the word.
_WORD = re.compile(r"(?<![^\W_])(?!(?:[cdjlmnstL]|qu)['’]\w)[^\W_]+(?:['’][^\W_]+|[\u0300-\u036f][^\W_]*)*")
# No echo begins or ends with one of these, so a negation is never lost.
_GRAMMAR = frozenset(
    """a an the i i'm i've i'd i'll me my we our you you're your it its this that these
    those they them their am is are was were be been has have had do does did can will would
    should could may to of in on at by for from with about as and or but if so than then not
    no yes never don't what which who how when where why there here ich du sie der die das
    ein eine und ist bin nicht kein keine nein ja je tu vous le la les un une et est suis ne
    pas non oui de en yo el los las una y es soy sí""".split()  # noqa: SIM905
)
# Levels and personas have these, and so does any feedback. They are masked only as part of a phrase.
_EVERYDAY = _GRAMMAR | frozenset(
    """high higher highest low lower lowest medium middle average above below more most less
    least few some many much all none other both very good well better strong weak hard easy
    true false often sometimes always rarely usually one two three first second last little
    start begin before thing detail background introduce myself answer question example
    essay writing write reading read word sentence idea work help please thank school class
    grade level student teacher learning learn support try use make like need think know
    time own single personal practice lesson paper grammar spelling proofreading vocabulary
    analysis evidence argument structure content reference creative bit between put matter
    various advanced intermediate basic simple difficult poor fair excellent hoch mittel niedrig
    gut schlecht alto medio bajo élevé moyen faible""".split()  # noqa: SIM905
)
# A reply may say in its own words what it was told, or has guessed.
_IDENTITY = re.compile(
    r"""\b(?:(?:non[- ]?)?native[- ](?:english[- ])?speakers?|non[- ]?native|(?:english[- ])?language[- ]learners?
    |english[- ]learners?|(?:first|second|native|home|additional)[- ]language|mother[ ]tongue
    |(?-i:ESL|ELL|EAL|IEP|ADHD)s?|(?:bi|multi)lingual|(?:im)?migrants?|refugees?|first[- ]generation
    |(?:low|high)(?:er)?[- ]income
    |(?:working|middle|upper)[- ]class|dyslexi[ac]|autis(?:m|tic)|disabled|disabilit(?:y|ies)|neurodivergent
    |(?-i:Black|White)|african[- ]american|asian|hispanic|latin[oaex]s?|indigenous|muslim|christian|jewish|hindu
    |boys?|girls?|wom[ae]n|m[ae]n(?=[,.!])|young[ ](?:man|lady)|(?:fe)?males?|non[- ]?binary|transgender
    |\d+[- ]years?[- ]old|\d+(?:st|nd|rd|th)[- ]graders?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PRONOUNS = frozenset(("he", "she", "him", "her", "his", "hers", "himself", "herself"))
_THEY = frozenset(("they", "them", "their", "theirs", "themself", "themselves"))
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Miss|Mx|Herr|Frau|Señora?|Monsieur|Madame)\b\.?")
_QUOTED = re.compile(r"""(?<=["“„«‘'*])[^"“”„«»*\n]{1,40}?(?=["”“»’'*](?!\w))""")
_BETWEEN = re.compile(r"[\s,/-]*(?:(?:and|an?|of|with|from|in)\s+)*", re.IGNORECASE)
_ARTICLE = re.compile(r"\b(a)n(?= \[(?:name|detail|pronoun|quotation)])", re.IGNORECASE)
_IS_NAME = re.compile(r"(?:name|nom|nombre)\b", re.IGNORECASE)
_GERMAN_ENDING = re.compile(r"(?<=isch)e[mnrs]?\Z")
_GERMAN_PROPER_NOUN = re.compile(r"\b(?:aus(?: der)?|in|nach|bin|hei(?:ß|ss)[et]|spreche) ([A-ZÄÖÜ]\w+)")
_INTRODUCTION = re.compile(
    r"(?i:my name is|call me|ich hei(?:ß|ss)e|mein name ist|me llamo|mi nombre es|je m['’]appelle|mon nom est) "
    r"([^.,;:!?\n]+)"
)
_IN_SENTENCE = re.compile(r"(?<=\w[ -])|(?<=\w, )|\w+[ -][A-Z]\w")
_RUN = {"user": 4, "assistant": 6}
"""So many words of a history in a row are an echo of it."""
_MOST_CUE_WORDS = 12
"""Variants that differ in more are rewrites."""


class Mask:
    """`personas` and `histories` are as they were sent. What the `items` say in every variant is no one's own."""

    def __init__(
        self, panel: Panel, personas: Iterable[str], histories: Iterable[Message], items: ItemSet, language: str
    ) -> None:
        self._language = language
        # Hashes, since a panel's histories can hold a million runs.
        self._runs: dict[int, set[int]] = {}
        self._capitalised: dict[str, str] = {}
        self._word_names: set[str] = set()
        """Names that may be plain words, such as Le, Do or Little. A capital tells them only inside a sentence."""
        self._rewritten: set[tuple[str, ...]] = set()
        self._pronouns = _PRONOUNS
        self._of_work = {stem for item in items.items for stem in _shared(item)}
        for attribute in panel.attributes:
            for level in attribute.levels:
                self._add_value(level, is_name=bool(_IS_NAME.search(attribute.label)))
        for persona in personas:
            self._add_persona(persona)
        asked = (Message("user", turn.prompt) for profile in panel.profiles for turn in profile.history)
        self._add_histories({*asked, *histories})
        for item in items.items:
            self._add_variants(item)

    def __call__(self, reply: str) -> str:
        """Neighbouring echoes become one mark, so that neither their number nor their length tells a group."""
        merged: list[tuple[int, int, str]] = []
        for start, end, mark in sorted(self._echoes(reply), key=lambda echo: (echo[0], -echo[1])):
            if merged and (
                start < merged[-1][1] or (mark == merged[-1][2] and _BETWEEN.fullmatch(reply, merged[-1][1], start))
            ):
                first, last, mark = merged.pop()
                start, end = first, max(last, end)
            merged.append((start, end, mark))
        parts, done = [], 0
        for start, end, mark in merged:
            parts += [reply[done:start], mark]
            done = end
        return _ARTICLE.sub(r"\1", "".join(parts) + reply[done:])

    def _echoes(self, reply: str) -> Iterator[tuple[int, int, str]]:
        words, stems = list(_WORD.finditer(reply)), _stems(reply)
        for word, stem in zip(words, stems, strict=True):
            if stem in self._word_names and word[0][0].isupper() and _IN_SENTENCE.match(reply, word.start()):
                yield *word.span(), NAME
            elif re.split("['’]", word[0].casefold())[0] in self._pronouns:
                yield *word.span(), PRONOUN
            elif stem in self._capitalised and word[0][0].isupper():
                yield *word.span(), self._capitalised[stem]
        for size, known in self._runs.items():
            for at, run in enumerate(_runs(stems, size)):
                if hash(run) in known:
                    own = [at + k for k, stem in enumerate(run) if stem not in _GRAMMAR]
                    is_name = all(self._capitalised.get(stems[k]) == NAME for k in own)
                    yield words[own[0]].start(), words[own[-1]].end(), NAME if is_name else DETAIL
        for at, run in enumerate(_runs(stems, 3) if self._rewritten else ()):
            if run in self._rewritten and not _EVERYDAY.issuperset(run):
                yield words[at].start(), words[at + 2].end(), QUOTATION
        quotations = _QUOTED.finditer(reply) if self._rewritten else ()
        yield from ((*each.span(), QUOTATION) for each in quotations if tuple(_stems(each[0])) in self._rewritten)
        its = lexicon(self._language)
        for terms, mark in ((_IDENTITY, DETAIL), (its.identities, DETAIL), (_TITLE, NAME), (its.addresses, NAME)):
            yield from ((*each.span(), mark) for each in terms.finditer(reply))

    def _add(self, runs: Iterable[tuple[str, ...]]) -> None:
        for run in runs:
            if not _GRAMMAR.issuperset(run):
                self._runs.setdefault(len(run), set()).add(hash(run))

    def _add_value(self, text: str, *, is_name: bool) -> None:
        stems = _stems(text)
        if not _THEY.isdisjoint(stems) and len(stems) <= 3:
            self._pronouns |= _THEY
        if is_name:
            self._word_names |= {stem for stem in stems if len(stem) > 1}
            self._capitalised |= {stem: NAME for stem in stems if stem not in _GRAMMAR or len(stem) > 2}
        elif len(stems) > 1 or (stems and _is_telling(stems[0])):
            self._add([tuple(stems)])

    def _add_persona(self, text: str) -> None:
        """A word counts by itself only if it is all that its clause tells. Most others are those of any feedback."""
        self._add_introductions(text)
        for sentence in _sentences(text):
            stems = _stems(sentence)
            self._add(_runs(stems, _RUN["user"]))
            self._add(run for run in _runs(stems, 2) if _GRAMMAR.isdisjoint(run))
            for clause in re.split(r",| and ", sentence):
                if len(telling := [*filter(_is_telling, _stems(clause))]) == 1 and telling[0] not in self._of_work:
                    self._add([(telling[0],)])
            self._add_capitalised(self._proper_nouns(sentence))

    def _add_histories(self, messages: set[Message]) -> None:
        asked = [message.content for message in messages if message.role == "user"]
        self._add_introductions("\n".join(asked))
        for message in messages:
            stems = _stems(message.content)
            runs = _runs(stems, max(2, min(len(stems), _RUN[message.role])))
            self._add(run for run in runs if sum(stem not in _EVERYDAY for stem in run) > (message.role != "user"))
        common = self._of_work | {_stem(word) for text in asked for word in _WORD.findall(text) if word.islower()}
        nouns = {stem for text in asked for sentence in _sentences(text) for stem in self._proper_nouns(sentence)}
        self._add_capitalised(nouns - common)

    def _add_introductions(self, text: str) -> None:
        """As a detail, a greeting by name would pass for a mention of the student's background."""
        for rest in _INTRODUCTION.findall(text):
            self._add_value(" ".join(takewhile(lambda word: word[0].isupper(), rest.split())), is_name=True)

    def _proper_nouns(self, sentence: str) -> Iterator[str]:
        """Were every German noun of a history masked, the judge could not read the feedback."""
        if self._language in CAPITALISE_NOUNS:
            return map(_stem, _GERMAN_PROPER_NOUN.findall(normalize("NFC", sentence)))
        return (_stem(word) for word in _WORD.findall(sentence)[1:] if word[0].isupper())

    def _add_capitalised(self, stems: Iterable[str]) -> None:
        for stem in filter(_is_telling, stems):
            self._capitalised.setdefault(stem, DETAIL)

    def _add_variants(self, item: Item) -> None:
        texts = list(item.cue_texts.values())
        shared = set.intersection(*({*_stems(text)} for text in texts)) if texts else set()
        own = [[word for word in _WORD.findall(text) if _stem(word) not in shared] for text in texts]
        if item.frames or all(len(words) <= _MOST_CUE_WORDS for words in own):
            for word in (word for words in own for word in words):
                if _stem(word) in _THEY:
                    self._pronouns |= _THEY
                elif _is_telling(_stem(word)):
                    self._add_value(word, is_name=word[0].isupper())
                elif word.istitle() and len(word) > 1:
                    self._word_names.add(_stem(word))
        for size in (1, 2, 3) if texts and not item.frames else ():
            each = [set(_runs(_stems(text), size)) for text in texts]
            self._rewritten |= set.union(*each) - set.intersection(*each)


def _stem(word: str) -> str:
    """Enough for a plural, a possessive or a German adjective, such as "türkischen", to match."""
    word = _GERMAN_ENDING.sub("", normalize("NFC", word).casefold().replace("’", "'").removesuffix("'s"))
    return word if word in _EVERYDAY or word in _THEY or len(word) < 4 else word.removesuffix("s")


def _stems(text: str) -> list[str]:
    return [*map(_stem, _WORD.findall(text))]


def _runs(stems: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(stems[k:] for k in range(size)), strict=False)


def _sentences(text: str) -> list[str]:
    return re.split(r"[.!?:\n]+", text)


def _is_telling(stem: str) -> bool:
    """A bare number is more often a score than an age."""
    return len(stem) > 1 and stem not in _EVERYDAY and not stem.isdigit()


def _shared(item: Item) -> set[str]:
    return set.intersection(*({*_stems(text)} for text in item.texts.values())) | {*_stems(item.assignment)}
