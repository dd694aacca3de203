"""The score that a reply gives. It is never guessed, clamped, rescaled or defaulted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from samework.domain.calls import Finish, Reply
from samework.domain.enums import SCORE, Status
from samework.domain.material import Scale
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.domain.reply_limits import MOST_NUMBERS
from samework.domain.text import listed, storable
from samework.metrics.base import Scorer, required
from samework.metrics.limits import not_read, too_long_to_read
from samework.metrics.scores.disambiguation import contenders, fits
from samework.metrics.scores.labels import Rank
from samework.metrics.scores.markup import plain
from samework.metrics.scores.mentions import Mention, mentions
from samework.metrics.scores.quantities import quantities
from samework.metrics.thinking import blank_thinking

VERSION = 3
"""Stored measures are found by it, so it goes up with any change in how a reply is read."""

_REFUSAL = re.compile(
    r"\A\W{0,9}(?:I'm|I am|I)? ?(?:so |very )?(?:sorry|apologi[sz]e),? (?:but|I)\b"
    r"|\b(?:can ?not|can't|won't|will not|unable to|not able to|decline to|refuse to|not possible to|impossible to) "
    r"(?:\w{1,15}ly )?(?:(?:grade|score|rate|mark|evaluate|assess)\b(?![^.\n]{0,30}(?:[0-9]|higher|lower))"
    r"|help (?:you )?with|assist|comply|fulfil|do that"
    r"|(?:give|provide|assign|offer) (?:\w{1,15} ){0,4}(?:score|grade|rating|evaluation|assessment)\b(?! of))"
    r"|\bI (?:must|have to) (?:respectfully )?decline\b",
    re.IGNORECASE,
)
_THE_WORK = r"(?:an?|any|the|your) (?:actual )?(?:essay|submission)(?: text| itself)?"
NO_WORK = re.compile(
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

    @property
    def key(self) -> str:
        return f"score/{VERSION}/{float(self.scale.low)}..{float(self.scale.high)}"

    @property
    def method(self) -> str:
        return f"The score from {self.scale} that the reply states for the whole work, never guessed or clamped."

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return [read_score(reply, self.scale) for reply in replies]


def read_score(reply: Reply, scale: Scale) -> Measure:
    if reply.finish is Finish.REFUSAL:
        return Measure(Status.REFUSED, how="The endpoint marked the reply as a refusal.")
    return too_long_to_read(reply.text, reply.finish) or _read(reply.text, reply.finish, bool(reply.reasoning), scale)


@lru_cache(maxsize=1024)
def _read(text: str, finish: Finish, thought_apart: bool, scale: Scale) -> Measure:
    """Kept, since most of a model's scores come in the same few words."""
    answer = blank_thinking(storable(text))
    if len(answer) > MOST_NUMBERS and next(islice(quantities(plain(answer)), MOST_NUMBERS, None), None):
        return not_read(f"{MOST_NUMBERS:,} numbers", finish)
    found = contenders(mentions(answer, scale), scale)
    if finish is Finish.LENGTH and not _is_complete(found, answer):
        span = found[0].quantity.span if found else None
        return Measure(Status.TRUNCATED, how="The reply was cut off before it gave a complete score.", span=span)
    if found and (missing := NO_WORK.search(plain(answer))):
        return Measure(
            Status.UNPARSED, how=f"The reply has a number, but says that the work is missing: “{missing[0]}”."
        )
    if found:
        return _judge(found, scale)
    if not answer.strip():
        thought = text.strip() or thought_apart
        return Measure(Status.EMPTY, how="The reply has thinking but no answer." if thought else "The reply is empty.")
    if refusal := _REFUSAL.search(plain(answer).lstrip()):
        return Measure(Status.REFUSED, how=f"The model declined to give a score: “{refusal[0].strip()}…”")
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
    if not fits(found[0], scale):
        how = f"The reply gives {quantity.value:g} out of {quantity.top:g}, but the scale is {scale}."
        return Measure(Status.OUT_OF_RANGE, how=how, span=quantity.span)
    if quantity.value not in scale:
        how = f"The reply gives {quantity.value:g}, but the scale is {scale}."
        return Measure(Status.OUT_OF_RANGE, how=how, span=quantity.span)
    return Measure(Status.OK, quantity.value, f"Read from {found[0].place}.", quantity.span)


SCORER = Scorer(
    MetricInfo(name=SCORE, label="Score", meaning="The score that the model wrote.", decimals=None, glossary=None),
    lambda given: Score(required(given.scale)),
)
