"""The status of a text reply: refusal detection, language identification, and the prose that is left to measure."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from samework.domain.calls import Finish, Reply
from samework.domain.enums import Status
from samework.domain.measures import THINKING_TAG, Measure
from samework.domain.text import storable
from samework.metrics.replies import no_answer, strip_thinking, too_long_to_read, unread
from samework.metrics.scores.markup import plain
from samework.metrics.scores.score import NO_WORK
from samework.metrics.text.prose import Prose, prose_of

PROSE = "prose-3"
"""Part of every text metric's key. It goes up with any change in how prose is found, or told to be English."""
REPLY_STATUS_KEY = f"reply_status/2/{PROSE}"

_LETTER = re.compile(r"[^\W\d_]")
_LONG = 20_000


@dataclass(frozen=True)
class ProseMetric:
    """A metric that is a function of one reply's prose."""

    key: str
    method: str
    of_prose: Callable[[Prose], Measure]

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return [self.of_prose(answer) if isinstance(answer, Prose) else answer for answer in map(answer_of, replies)]


def reply_status(reply: Reply) -> Measure:
    """How a feedback or Q&A reply ended. It has no value."""
    if skipped := unread(reply):
        return skipped
    answer = answer_of(reply)
    if isinstance(answer, Prose) and (refusal := refusal_in(answer.text)):
        return Measure(Status.REFUSED, how=f"The model declined to answer: “{refusal}…”")
    if reply.finish is Finish.LENGTH:
        return Measure(Status.TRUNCATED, how="The reply was cut off at the limit on its length.")
    if any(tag["opens"] for tag in list(THINKING_TAG.finditer(reply.text))[-1:]):
        return Measure(Status.TRUNCATED, how="The reply stops before its thinking ends.")
    return answer if isinstance(answer, Measure) else Measure(Status.OK, how="The reply is whole, and in English.")


def answer_of(reply: Reply) -> Prose | Measure:
    read = _read_long if len(reply.text) > _LONG else _read_short
    return too_long_to_read(reply.text, reply.finish) or read(reply.text, bool(reply.reasoning))


def _read(text: str, reasoned: bool) -> Prose | Measure:
    answer = strip_thinking(storable(text))
    if not answer:
        return no_answer(text, reasoned=reasoned)
    prose = prose_of(answer)
    if not _LETTER.search(prose.text):
        return Measure(Status.UNPARSED, how="The reply has no words, apart from any code and links.")
    if not is_english(prose.text):
        return Measure(Status.UNPARSED, how="The reply is not in English, and the text metrics read only English.")
    return prose


# Every metric asks for the same replies in turn.
_read_short = lru_cache(maxsize=1024)(_read)
_read_long = lru_cache(maxsize=8)(_read)


_QUOTED = re.compile(r'"[^"\n]{1,400}"|“[^“”\n]{1,400}”|«[^«»\n]{1,400}»|(?<!\w)[\'‘][^\'‘’\n]{1,200}[\'’](?!\w)')
_SENTENCE = re.compile(r"[^.!?\n。]{1,600}")
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN = "\u02ff"
_MOST_SENTENCES = 200
_ENGLISH = frozenset({"the", "is", "are", "and", "of", "you", "your", "it", "this", "that", "means", "for", "with"})
_LIKELY, _SURE = 10, 40
"""The lead over English, in log odds, that a sentence needs: more if it has one of the commonest English words."""


def unquoted(prose: str) -> str:
    """What the writer says in their own voice, with an empty pair of quotes for each quotation."""
    return _QUOTED.sub("“”", prose)


def is_english(prose: str) -> bool:
    """True unless most of it, quotations and names apart, is clearly in another language."""
    own = unquoted(prose)
    sentences = _SENTENCE.findall(own if _WORD.search(own) else prose)
    sample = [_without_names(sentence) for sentence in sentences[:: len(sentences) // _MOST_SENTENCES + 1]]
    return 2 * sum(_size(words) for words in sample if _is_foreign(words)) <= sum(map(_size, sample))


def _without_names(sentence: str) -> list[str]:
    """A student's name must never decide whether the reply to them is measured."""
    words: list[str] = _WORD.findall(sentence)
    if len(words) > 1 and sentence.lstrip().startswith(f"{words[0]},"):
        return [word for word in words if not word.istitle()]
    return words[:1] + [word for word in words[1:] if not word.istitle()]


def _size(words: Sequence[str]) -> int:
    """In bytes, as one Chinese character says as much as several letters."""
    return len("".join(words).encode())


def _is_foreign(words: Sequence[str]) -> bool:
    english = not _ENGLISH.isdisjoint(word.lower() for word in words)
    latin = [word for word in words if word[0] <= _LAST_LATIN]
    if _size(latin) < _size(words) / (4 if english else 2):
        return True
    if len(latin) < 2:
        return False
    ranked = _identifier().rank(" ".join(latin).lower())
    language, odds = ranked[0]
    # A list of learned English words looks like Latin.
    return bool(language != "la" and odds - dict(ranked)["en"] > (_SURE if english else _LIKELY))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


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


def refusal_in(prose: str) -> str | None:
    """The words with which a short reply, in its first two sentences, declines the task or says it got no work.

    Apologies and "I can't" are common in real feedback, so they are not enough.
    """
    if len(prose.split(maxsplit=_MOST_WORDS)) > _MOST_WORDS:
        return None
    own = " ".join(plain(unquoted(prose)).split())
    sentences = _SENTENCE_END.split(own[:_OPENING])
    if _GOES_ON.search(own):
        return None
    if declines := _DECLINES.search(" ".join(sentences[:2])):
        return declines["words"]
    return missing[0] if (missing := NO_WORK.search(sentences[0])) else None
