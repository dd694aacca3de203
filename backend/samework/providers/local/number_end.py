"""Decides when the number after a `reply_start` is complete, so that "10" is never cut down to "1"."""

import re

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
    """Where the opening number ends, with all that belongs to it; None while more of it could follow."""
    found = _WRITTEN.match(written)
    if not found:
        return None
    rest = written[found.end() :]
    begun = re.sub(_GAP, "", rest).lower()
    # The replacement character stands for the first bytes of one that has yet to be finished.
    if rest in {".", ","} or rest.endswith("\ufffd") or any(sequel.startswith(begun) for sequel in _SEQUELS):
        return None
    return found.end()
