"""Number parsing, as people write numbers in a cell."""

import math
import re

from samework.datasets.table import Row, quoted
from samework.domain.material import Scale

_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
POINT_BEFORE_THREE = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}")
_PLAINLY_A_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,11})([.,][0-9]{1,2}|([.,][0-9]+)?e[+-][0-9]+)?", re.IGNORECASE)
_TO_ASCII = str.maketrans("−－．０１２３４５６７８９", "--.0123456789")
_NO_SCORE = {"", "na", "n/a", "#n/a", "nan", "null"}


def number(text: str) -> float | None:
    """The value of `3`, `3.5` or `3,5`. None for anything else, including `1,250`, which reads two ways."""
    text = text.translate(_TO_ASCII)
    if not _NUMBER.fullmatch(text) or _THOUSANDS_OR_DECIMALS.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def plain(text: str) -> str:
    """`9.0` as `9` and `2,50` as `2.5`. Three decimals might be thousands, so they stay, as does any other text."""
    if _PLAINLY_A_NUMBER.fullmatch(text.translate(_TO_ASCII)) and (value := number(text)) is not None:
        return f"{value:.15g}"
    return text


def two_readings(text: str) -> str:
    """Those of `1,250`, in words, and "" for any other text."""
    return f"{text.replace(',', '')} or {text.replace(',', '.')}" if _THOUSANDS_OR_DECIMALS.fullmatch(text) else ""


def score(row: Row, column: str, scale: Scale | None = None, whose: str = "the") -> float | None:
    """None if the cell is blank, or holds what statistics programs write for a blank."""
    text = row[column]
    if text.lower() in _NO_SCORE:
        return None
    if readings := two_readings(text):
        raise row.error(column, f"{quoted(text)} could be {readings}; write the one that you mean.")
    if (value := number(text)) is None:
        raise row.error(column, f"{quoted(text)} is not a number; write one, or leave the cell blank.")
    if scale is not None and value not in scale:
        raise row.error(column, f"{value:g} is outside {whose} scale of {scale}; correct or clear it.")
    return value
