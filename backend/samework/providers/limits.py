"""Limits: timeouts, the size of an HTTP response, a reply's default length, and where a forced score ends."""

import re

from samework.domain.calls import Sampling

LOOKUP_SECONDS = 10
"""To connect, or to list the models. No working server is slow at either."""
SILENT_SECONDS = 45
"""How long someone is kept waiting for a call to a server that shows no sign of life."""
NOTICE_SECONDS = 2
"""After this they are told what is being waited for."""
MOST_ANSWER_BYTES = 64 * 2**20
"""Of one HTTP response, unpacked. The log-probabilities of 8,192 tokens take 15 to 50 MB."""

_FOR_A_NUMBER = 16
_FOR_A_REPLY = 512
# Feedback often passes 512 tokens, and a cut reply can't be measured.
_FOR_A_LONG_REPLY = 2048
_FOR_THINKING = 8192


def usual_limit(sampling: Sampling, *, thinks: bool = False, context: int | None = None) -> int:
    """Thinking counts against the limit. Half of a known context is left for the prompt."""
    plain = _FOR_A_NUMBER if sampling.reply_start else _FOR_A_LONG_REPLY if sampling.long_reply else _FOR_A_REPLY
    limit = _FOR_THINKING if thinks else plain
    return min(limit, max(1, context // 2)) if context else limit


_LINKS = ("/", "-", "–", "—", "~", "out of", "of", "or", "to", "and", "on a scale of", "on a scale from", "on")
"""What can join a second number on, and so change the meaning of the first."""
_ENDINGS = ("%", "+", "percent", "½", "and a half", "-point scale")
_UNITS = ("points", "point", "stars", "marks")
"""What can stand between a number and its link: "4 points out of 10"."""

_NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
_GAP = r"[ *_()\[\]]"
_LINKED = rf"{_GAP}*+(?:{'|'.join(_UNITS)})?{_GAP}*+(?:{'|'.join(_LINKS)})(?: an?)?{_GAP}*+-?{_NUMBER}"
_ENDING = rf" ?(?:{'|'.join(map(re.escape, _ENDINGS))})"
_WRITTEN = re.compile(rf"[\s*_`\"'(\[]*[-−+]?\.?{_NUMBER}(?:{_LINKED}| {_NUMBER}|{_ENDING}|[a-z]+)*", re.IGNORECASE)
_SEQUELS = [
    (unit + sequel).replace(" ", "")
    for unit in ("", *_UNITS)
    for sequel in (*_ENDINGS, *(link + tail for link in _LINKS for tail in ("an", "-")))
]


def number_end(written: str) -> int | None:
    """Where the number after a `reply_start` ends, with all that belongs to it, so that "10" is never cut to "1".

    None while more of it could follow.
    """
    found = _WRITTEN.match(written)
    if not found:
        return None
    rest = written[found.end() :]
    begun = re.sub(_GAP, "", rest).lower()
    # The replacement character stands for the first bytes of one that has yet to be finished.
    if rest in {".", ","} or rest.endswith("\ufffd") or any(sequel.startswith(begun) for sequel in _SEQUELS):
        return None
    return found.end()
