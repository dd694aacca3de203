"""Two rows of headings, of which the upper spans several columns, as spreadsheets and pandas write them."""

from collections.abc import Sequence
from itertools import zip_longest

from samework.datasets.numerals import number

_LONGEST = 60


def joined_headings(upper: Sequence[str], lower: Sequence[str]) -> list[str] | None:
    """“Teacher” over “Ideas” is “Teacher Ideas”. None unless both rows are headings, and each needs the other."""
    pairs = [(top.strip(), under.strip()) for top, under in zip_longest(upper, lower, fillvalue="")]
    parts = [under for _, under in pairs if under]
    if not parts or any(len(part) > _LONGEST or number(part) is not None for part in parts):
        return None
    spread: list[str] = []
    for top, _ in pairs:
        spread.append(top or "".join(spread[-1:]))
    spans = any(spread[k] and spread[k] == spread[k - 1] and pairs[k][1] for k in range(1, len(pairs)))
    is_title = not any(top for top, _ in pairs[1:]) or pairs[0][0].endswith(":")
    # Under a heading that spans both rows is a blank, or itself. A row of data would have its id there.
    lacks_upper = (pairs[0][0] and pairs[0][1] in ("", pairs[0][0])) or len(set(parts)) < len(parts)
    if is_title or not spans or not lacks_upper:
        return None
    joined = [
        " ".join(dict.fromkeys(filter(None, [over if under else top, under])))
        for over, (top, under) in zip(spread, pairs, strict=True)
    ]
    named = [heading.casefold() for heading in joined if heading]
    return joined if len(set(named)) == len(named) else None
