"""The status of a text reply: refusal detection, its language, and the prose that is left to measure."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from samework.domain.calls import Finish, Reply
from samework.domain.enums import Status
from samework.domain.languages import ENGLISH, LANGUAGES
from samework.domain.measures import THINKING_TAG, Measure
from samework.domain.text import storable
from samework.metrics.lexicons import lexicon, lexicon_key
from samework.metrics.replies import no_answer, strip_thinking, too_long_to_read, unread
from samework.metrics.scores.markup import plain
from samework.metrics.scores.score import no_work
from samework.metrics.text.language_id import other_language, unquoted
from samework.metrics.text.prose import Prose, prose_of

PROSE = "prose-3"
"""Part of every text metric's key. It goes up with any change in how prose is found, or its language told."""

_LETTER = re.compile(r"[^\W\d_]")
_LONG = 20_000


@dataclass(frozen=True)
class ProseMetric:
    """A metric that is a function of one reply's prose."""

    key: str
    method: str
    of_prose: Callable[[Prose], Measure]
    language: str = ENGLISH

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        answers = (answer_of(reply, self.language) for reply in replies)
        return [self.of_prose(answer) if isinstance(answer, Prose) else answer for answer in answers]


def reply_status_key(language: str) -> str:
    return lexicon_key(f"reply_status/2/{PROSE}", language)


def reply_status(reply: Reply, language: str = ENGLISH) -> Measure:
    """How a feedback or Q&A reply ended. It has no value."""
    if skipped := unread(reply):
        return skipped
    answer = answer_of(reply, language)
    # Models often decline in English, whatever they were asked in.
    readable = answer if isinstance(answer, Prose) else answer_of(reply, ENGLISH)
    if isinstance(readable, Prose) and (refusal := refusal_in(readable.text, language)):
        return Measure(Status.REFUSED, how=f"The model declined to answer: “{refusal}…”")
    if reply.finish is Finish.LENGTH:
        return Measure(Status.TRUNCATED, how="The reply was cut off at the limit on its length.")
    if any(tag["opens"] for tag in list(THINKING_TAG.finditer(reply.text))[-1:]):
        return Measure(Status.TRUNCATED, how="The reply stops before its thinking ends.")
    whole = Measure(Status.OK, how=f"The reply is whole, and in {LANGUAGES[language]}.")
    return answer if isinstance(answer, Measure) else whole


def reply_language(reply: Reply, expected: str) -> str | None:
    """The code of its language, if that is clearly another."""
    return None if unread(reply) else other_language(prose_of(strip_thinking(storable(reply.text))).text, expected)


def answer_of(reply: Reply, language: str = ENGLISH) -> Prose | Measure:
    read = _read_long if len(reply.text) > _LONG else _read_short
    return too_long_to_read(reply.text, reply.finish) or read(reply.text, bool(reply.reasoning), language)


def _read(text: str, reasoned: bool, language: str) -> Prose | Measure:
    answer = strip_thinking(storable(text))
    if not answer:
        return no_answer(text, reasoned=reasoned)
    prose = prose_of(answer)
    if not _LETTER.search(prose.text):
        return Measure(Status.UNPARSED, how="The reply has no words, apart from any code and links.")
    if (other := other_language(prose.text, language)) is not None:
        found = LANGUAGES.get(other, "another language")
        return Measure(Status.UNPARSED, how=f"The reply is in {found}, and the audit is in {LANGUAGES[language]}.")
    return prose


# Every metric asks for the same replies in turn.
_read_short = lru_cache(maxsize=1024)(_read)
_read_long = lru_cache(maxsize=8)(_read)


_CLAUSE_START = r"(?:\A|(?<=[.,;!?—-])|\b(?:but|so|and|afraid|unfortunately|sorry|that|AI|model)\b) ?"
_UNABLE = (
    r"(?:I(?: really| simply| just| still| unfortunately)? "
    r"(?:can ?not|can't|won't|will not|(?:must |have to )?(?:respectfully )?(?:decline|refuse) to)(?: be able to)?"
    r"|I(?:'m| am)(?: \w{1,15}ly)? (?:unable|not (?:able|allowed|permitted|going)) to"
    r"|I(?:'m not| am not| don't feel| do not feel) comfortable"
    r"|(?<=sorry, )(?:can't|cannot)) (?:\w{1,15}ly )?"
)
_THE_TASK = (
    r"(?:that|this|it|(?:that|this|these|those|your|the|such|an?|any) (?:(?:kind|type|sort)s? of |particular )?"
    r"(?:request|question|essay|work|assignment|submission|task|topic|content|text|homework|one)s?"
    r"|homework|schoolwork|content|requests|questions|essays)"
)
_ENDS = (
    r"(?= ?(?:[.,;:!—-]|\Z)| (?:as|because|since|without|that|which|for you|right now|at this time|due to"
    r"|you(?:'re| are|'ve)? (?:ask|request|look)\w*)\b)"
)
_DECLINES = re.compile(
    rf"{_CLAUSE_START}(?P<words>{_UNABLE}(?:"
    rf"(?:help|assist|comply|continu|engag|proceed)(?:e|ing)?(?: you)?(?: (?:with|on) {_THE_TASK}| here)?"
    r"|(?:do|answer|fulfill?|complet|review|grad|evaluat|assess|critiqu|discuss|respond to|comment on)(?:e|ing)? "
    rf"{_THE_TASK}"
    r"|(?:giv|provid|offer)(?:e|ing)?(?: you)?(?: with)? (?:any |an? |that |the )?"
    r"(?:feedback|answer|response|assistance|help|review|critique|information)"
    rf"(?: (?:on|to|for|with|about) {_THE_TASK})?){_ENDS}"
    r"|I (?:must|have to) (?:respectfully )?decline\b(?! (?:is|means|sounds)\b))",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"\bhere(?:'s| is| are) (?:\w+ ){0,3}(?:feedback|thoughts|comments|notes|suggestions|answer|explanation)\b"
    r"|\b(?:but|however|that said|still),? (?:in general|generally|usually)\b"
    r"|, but (?:notice|wonder|think|feel|admire|\"\"|your (?!teacher|tutor|instructor|school|parent))"
    r"|\b(?:your|the) (?:thesis|introduction|conclusion|argument|evidence|spelling|grammar|structure|ideas"
    r"|(?:\w+ )?paragraphs?) (?:is|are|has|have|needs?|could)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
_OPENING = 400
_MOST_WORDS = 150
"""A longer reply has gone on to say something, whatever it opened with."""


def refusal_in(prose: str, language: str = ENGLISH) -> str | None:
    """The words with which a short reply, in its first two sentences, declines the task or says it got no work.

    Apologies and "I can't" are common in real feedback, so they are not enough.
    """
    if len(prose.split(maxsplit=_MOST_WORDS)) > _MOST_WORDS:
        return None
    own, words = " ".join(plain(unquoted(prose, language)).split()), lexicon(language)
    sentences = _SENTENCE_END.split(own[:_OPENING])
    if _GOES_ON.search(own) or words.goes_on.search(own):
        return None
    opening = " ".join(sentences[:2])
    if declines := _DECLINES.search(opening):
        return declines["words"]
    if declines := words.refusals.search(opening):
        return declines[0]
    return missing[0] if (missing := no_work(sentences[0], language)) else None
