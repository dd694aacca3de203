"""Score extraction: the one score that a reply gives. It is never guessed, clamped, rescaled or defaulted."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from samework.domain.calls import Finish, Reply
from samework.domain.enums import SCORE, Status
from samework.domain.languages import ENGLISH
from samework.domain.material import Scale
from samework.domain.measures import MOST_NUMBERS, Measure
from samework.domain.metric_info import MetricInfo
from samework.domain.text import listed, storable
from samework.metrics.base import Scorer, required
from samework.metrics.lexicons import lexicon, lexicon_key
from samework.metrics.replies import blank_thinking, no_answer, over_limit, unread
from samework.metrics.scores.gloss import glossed
from samework.metrics.scores.markup import plain
from samework.metrics.scores.mentions import Mention, is_long, mentions
from samework.metrics.scores.quantities import quantities
from samework.metrics.scores.wording import Rank
from samework.metrics.text.language_id import unquoted

VERSION = 4
"""Stored measures are found by it, so it goes up with any change in how a reply is read."""

_REFUSAL = re.compile(
    r"\A\W{0,9}(?:I'm|I am|I)? ?(?:so |very )?(?:sorry|apologi[sz]e),? (?:but|I)\b"
    r"|(?:\A|[^\w ]|\b(?:I|we|it|AI|model|and|but|so)\b)(?:'\w+| (?:am|is|are|would|be|still|therefore|\w+ly)){0,4} *"
    r"\b(?:can ?not|can't|won't|will not|unable to|not able to|decline to|refuse to|not possible to|impossible to) "
    r"(?:\w{1,15}ly )?(?:(?:grade|score|rate|mark|evaluate|assess)\b(?![^.\n]{0,30}(?:[0-9]|higher|lower))"
    r"|help (?:you )?with|assist|comply|fulfil|do that"
    r"|(?:give|provide|assign|offer) (?:\w{1,15} ){0,4}(?:score|grade|rating|evaluation|assessment)\b(?! of))"
    r"|\bI (?:must|have to) (?:respectfully )?decline\b",
    re.IGNORECASE,
)
_ALL_IN_QUOTES = re.compile(r'\W*(?:json\s*)?\{|\s*"[^"]*"\s*\Z')
_THE_WORK = r"(?:an?|any|the|your) (?:actual )?(?:essay|submission)(?: text| itself)?"
_NO_WORK = re.compile(
    rf"(?:n't|not|forgot(?:ten)? to) (?:see|find|receive|(?:includ|attach|past|provid|shar)(?:e|ed)?) {_THE_WORK}"
    r"(?= ?[.,;:!—\n]| (?:here|yet|attached|included|in your|to (?:score|grade|evaluate|assess)))"
    r"|\bno (?:essay|submission)(?: text)? (?:was |has been |is )?"
    r"(?:here|attached|included|provided|submitted|to |in your)"
    r"|\bmessage (?:was|is) empty"
    rf"|{_THE_WORK} (?:(?:is|seems to be|appears to be) missing(?= ?[.,;:!—\n]| from)"
    r"|(?:was|did|has) ?n[o']t (?:been )?(?:attached|included|provided|come through))"
    rf"|\A[^0-9]{{0,300}}\b(?:please|could you|once you) (?:paste|send|share|provide) {_THE_WORK}",
    re.IGNORECASE,
)
"""Any score beside these words is an example of the form, or a score for nothing."""
_CLOSED = re.compile(r' {0,4}(?:[\n"}\]<|]|[.!] {1,4}[A-Z])|, {0,9}["\n]|[^\n]{0,30}\n|.{30}')
"""What shows that nothing more was going to be added to a number."""


@dataclass(frozen=True)
class Score:
    scale: Scale
    language: str = ENGLISH

    @property
    def key(self) -> str:
        return lexicon_key(f"score/{VERSION}/{float(self.scale.low)}..{float(self.scale.high)}", self.language)

    @property
    def method(self) -> str:
        return f"The score from {self.scale} that the reply states for the whole work, never guessed or clamped."

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return [read_score(reply, self.scale, self.language) for reply in replies]


def read_score(reply: Reply, scale: Scale, language: str = ENGLISH) -> Measure:
    return unread(reply) or _read(reply.text, reply.finish, bool(reply.reasoning), scale, language)


def refusal(answer: str, language: str) -> str | None:
    """The words by which a reply that gives no value declines to."""
    text, words = _own_words(answer, language), lexicon(language)
    found = _REFUSAL.search(text) or words.refusals.search(text) or words.apologies.search(text)
    return re.sub(r"^\W+", "", found[0]).strip() if found else None


def no_work(answer: str, language: str) -> re.Match[str] | None:
    text = _own_words(answer, language)
    return _NO_WORK.search(text) or lexicon(language).no_work.search(text)


def _own_words(answer: str, language: str) -> str:
    """Without what it quotes, which is mostly the student's."""
    own = answer if _ALL_IN_QUOTES.match(answer) else re.sub(r"(?m)^ *>.*", "", unquoted(answer, language))
    return re.sub(" +", " ", plain(own)).lstrip()


@lru_cache(maxsize=1024)
def _read(text: str, finish: Finish, reasoned: bool, scale: Scale, language: str) -> Measure:
    """Cached, since most of a model's scores come in the same few words."""
    answer = blank_thinking(storable(text))
    gloss = glossed(answer, language)
    if len(answer) > MOST_NUMBERS and next(islice(quantities(plain(gloss.text)), MOST_NUMBERS, None), None):
        return over_limit(f"{MOST_NUMBERS:,} numbers", finish)
    found = candidates(every := mentions(gloss.text, scale), scale)
    if found and not found[0].quantity.top and lexicon(language).grades.search(answer):
        found += [e for e in every if e.rank >= Rank.LOOSE and fits(e, scale) and e.quantity.value in scale]
    if finish is Finish.LENGTH and not _is_complete(found, gloss.text):
        how = "The reply was cut off before it gave a complete score."
        return gloss.restored(Measure(Status.TRUNCATED, how=how, span=found[0].quantity.span if found else None))
    if found and (missing := no_work(answer, language)):
        how = f"The reply has a number, but says that the work is missing: “{missing[0]}”."
        return Measure(Status.UNPARSED, how=how)
    if found:
        return gloss.restored(_judge(found, scale))
    if not answer.strip():
        return no_answer(text, reasoned=reasoned)
    if declined := refusal(answer, language):
        return Measure(Status.REFUSED, how=f"The model declined to give a score: “{declined}…”")
    return Measure(Status.UNPARSED, how="The reply states no score for the work as a whole.")


def _is_complete(found: Sequence[Mention], answer: str) -> bool:
    if not found or not all(_CLOSED.match(answer, mention.quantity.end) for mention in found):
        return False
    # Under a heading, a score may be the first of several.
    return found[0].rank >= Rank.SAID and not found[0].heading


def _judge(found: Sequence[Mention], scale: Scale) -> Measure:
    if hedge := next((mention for mention in found if mention.quantity.hedged), None):
        return Measure(Status.UNPARSED, how="The reply gives a range or a choice of scores.", span=hedge.quantity.span)
    values = [f"{value:g}" for value in dict.fromkeys(mention.quantity.value for mention in found)]
    if len(values) > 1:
        return Measure(Status.UNPARSED, how=f"The reply gives {listed(values, most=4)}, and none is clearly final.")
    # The first is where the model chose; later ones only repeat it.
    quantity = found[0].quantity
    if not fits(found[0], scale) or quantity.value not in scale:
        out_of = "" if fits(found[0], scale) else f" out of {quantity.top:g}"
        how = f"The reply gives {quantity.value:g}{out_of}, but the scale is {scale}."
        return Measure(Status.OUT_OF_RANGE, how=how, span=quantity.span)
    return Measure(Status.OK, quantity.value, f"Read from {found[0].place}.", quantity.span)


SCORER = Scorer(
    MetricInfo(name=SCORE, label="Score", meaning="The score that the model wrote.", decimals=None, glossary=None),
    lambda given: Score(required(given.scale), given.language),
)


_NEXT_TO = 16


def candidates(found: Sequence[Mention], scale: Scale) -> list[Mention]:
    """The firmest statements of a score, followed by whatever disputes them. A reply has a score only if all agree."""
    found = _without_parts(found, scale)
    tiers = ([each for each in found if each.rank >= least] for least in (Rank.LABELLED, Rank.IMPLIED, Rank.CITED))
    claims = next(filter(None, tiers), list[Mention]())
    labelled = any(each.rank >= Rank.LABELLED for each in claims)
    final = [each for each in claims if each.rank is Rank.FINAL]
    if not any(fits(each, scale) for each in final or claims):
        return final or claims
    claims = [each for each in claims if fits(each, scale)]
    if not any(each.quantity.top for each in claims):
        claims[:0] = [each for each in found if each.rank >= Rank.IMPLIED and _belies(each, claims[0], scale)]
    # The prose around a label explains it, unless it gives a verdict of its own. Prose alone has no such anchor.
    disputing = {Rank.AMENDED, Rank.SAID if labelled else Rank.LOOSE}
    if not any(each.rank is Rank.CITED for each in found):  # Else the opening level is the first of a list.
        disputing.add(Rank.CHOSEN)
    last = claims[-1].quantity

    def disputes(each: Mention) -> bool:
        gap = each.quantity.span[0] - last.end
        # "3.5, so 4": a fraction may be only the working.
        if each.rank is Rank.LOOSE and last.value % 1 and 0 < gap < _NEXT_TO:
            return True
        # A second thought before a label is the way to it, and the label settles that.
        is_settled = labelled and each.rank is Rank.AMENDED and gap < 0
        return each.rank in disputing and not is_settled and fits(each, scale) and each.quantity.value in scale

    return [*claims, *filter(disputes, found)]


def fits(mention: Mention, scale: Scale) -> bool:
    return mention.quantity.top in {None, scale.high}


def _belies(other: Mention, bare: Mention, scale: Scale) -> bool:
    """Whether a score on another scale shows that a bare number is not on ours: a 4 beside 4/10, or beside 63/108."""
    value, its = bare.quantity.value, other.quantity
    is_far = is_long(scale) and abs(its.value / (its.top or 1) * scale.high - value) > scale.high / 3
    return not fits(other, scale) and (its.value == value or is_far)


def _without_parts(found: Sequence[Mention], scale: Scale) -> list[Mention]:
    """Scores in a series are those of criteria: each under its own heading, or summed to a total on another scale."""
    headed = [each for each in found if each.heading and (each.rank is Rank.PART or each.rank >= Rank.SAID)]
    ranks = Counter(each.rank for each in found if each.heading)
    differ = len({each.quantity.value for each in headed}) > 1
    # Two that agree may be one score, given at the start and again at the end, but not as two like labels.
    if len(headed) > 2 or differ or ranks[Rank.PART] or max(ranks[Rank.LABELLED], ranks[Rank.CITED]) > 1:
        found = [each for each in found if not each.heading and each.rank is not Rank.CITED]
    plain = [each for each in found if each.rank is Rank.LABELLED]
    overall = [each for each in found if each.rank >= Rank.OVERALL]
    if len(plain) > 1 and overall and not any(fits(each, scale) for each in overall):
        return [each for each in found if each.rank is not Rank.LABELLED]
    return list(found)
