"""LaTeX escaping: any text as ASCII that pdfLaTeX sets with no package, under either of its usual font encodings."""

import re
import string
import unicodedata
from functools import cache

# Much of pylatexenc's table needs a package, or gives a lookalike, so it is asked only for these.
_SUPPORTED = string.printable[:95] + "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ→←↔↑↓∞≠≈≤≥±×÷·•µ√−²³°…–—£€“”‘’ßæÆœŒøØłŁı¡¿§©"
# pylatexenc leaves these to be set as other signs, or, after the end of a row, to be read as that command's options.
_OVERRIDES = {"[": "{[}", "]": "{]}", "*": "{*}", "|": r"{\textbar}", "`": r"\`{}", '"': r"\texttt{\char34}"}
# Our own headings have these, and its text forms of them are bitmaps where cm-super is not installed.
_OVERRIDES |= {"→": r"$\rightarrow$", "×": r"$\times$", "·": r"$\cdot$", "²": "$^2$"}
# It lacks many accented letters of names, such as ẹ and ǎ.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_LIGATURE = re.compile(r"([-',])(?=\1)")


def escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", "".join(_spelling(character) or "" for character in settable(text)))


def settable(text: str) -> str:
    """On one line. A character with no glyph is named by its code point, so that two labels never become one."""
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(character if _spelling(character) else f"[U+{ord(character):04X}]" for character in line)


@cache
def _spelling(character: str) -> str | None:
    from pylatexenc.latexencode import unicode_to_latex

    if character in _SUPPORTED:
        return _OVERRIDES.get(character) or str(unicode_to_latex(character))
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"{{\\{_ACCENTS[marks[0]]}{{{letter}}}}}"
    return None
