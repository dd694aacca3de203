"""Text helpers that several layers must agree on."""

import re
from collections.abc import Sequence

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

ENCODINGS = {
    "cp1252": "Windows-1252",
    "mac_roman": "Mac Roman",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp932": "Shift JIS (Japanese)",
    "gb18030": "GB18030 (Simplified Chinese)",
    "big5": "Big5 (Traditional Chinese)",
    "cp949": "Windows-949 (Korean)",
}
"""Those that the pages offer. No detector tells them apart safely, so only the first is read unasked."""


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which databases refuse, one character for one."""
    return _UNSTORABLE.sub("\ufffd", text)


def count_of(number: int, noun: str, plural: str | None = None) -> str:
    """`1 essay`, `1,200 essays`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Sequence[str], *, most: int | None = None) -> str:
    """`a`, `a and b`, `a, b and c`; past `most`, `a, b and 3 more`."""
    if most is not None and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(clause: str) -> str:
    """With a capital, unless it opens with an address or a name, whose case matters."""
    return clause[:1].upper() + clause[1:] if clause.partition(" ")[0].rstrip(",;").isalpha() else clause
