"""Template placeholders ("slots"), and the near misses that would reach a model as they are.

One rule serves every field: what looks like a slot must be exactly one that the field fills. Braces around anything
but a name are left alone, and so are a LaTeX command's, so JSON, sets and formulas pass.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain

from samework.domain.errors import InputError

_BRACE = re.compile(r"\\[{}]|[{｛}｝]")
_LATEX = re.compile(r"(?:\\[A-Za-z]{2,}\*?(?:\[[^\]]*\])?|[^\s_][_^])\Z")
_NAME = re.compile(r"""[^\w"'\\]*+(?P<name>[^\W\d][\w\s.-]*?)(?:![rs]|:[.\d]*[sdfg])?[^\w"']*+""")
_LONE_WORD = re.compile(r"\$?\{[{\s]*[A-Za-z_]\w+[}\s]*\}")
_FIRST_WORD = re.compile(r"[{\s]{0,9}(\w{1,40})")
_LAST_WORD = re.compile(r"\b(\w+)[}\s]*\Z")
_SHELL_VARIABLE = re.compile(r"\$(\w{2,})\b(?![^\n$]*\$)")
_PADDING = ("the", "your", "my", "insert", "here", "to")
_LONGEST = 60


@dataclass(frozen=True)
class _Candidate:
    """`whole` says that its braces are a pair."""

    written: str
    name: str
    whole: bool


def check_slots(
    text: str,
    slots: Collection[str],
    *,
    field: str | None = None,
    lookalikes: Collection[str] = (),
    any_word: bool = False,
    amounts: Collection[str] = (),
) -> None:
    """`slots` are those that the text's field fills, and `lookalikes` names that a user may think it fills.

    With `any_word`, every word that stands alone in braces is taken for a slot. `amounts` are slots that a number
    fills, so a dollar sign before them is money.
    """
    right = {f"{{{slot}}}" for slot in slots} | {f"${{{slot}}}" for slot in amounts}
    known = {_key(name): name for name in chain(lookalikes, slots)}
    for found in _candidates(text, known.values()):
        if found.written in right:
            continue
        meant = _meant(found.name, known)
        if meant is None and not (any_word and _LONE_WORD.fullmatch(found.written)):
            continue
        if meant in slots:
            fix = f"did you mean “{{{meant}}}”?"
        elif slots:
            fix = f"drop the braces, or choose from {', '.join(f'{{{slot}}}' for slot in slots)}."
        else:
            fix = "this text is sent as it is, so write out what you mean, or drop the braces."
        raise InputError(f"{' '.join(found.written.split())} is not a slot here; {fix}", field=field)


def are_amounts(values: Iterable[str]) -> bool:
    return any(value[:1].isdigit() for value in values)


def words_in_braces(text: str) -> set[str]:
    """Those that are no part of a formula."""
    return {found.name for found in _candidates(text, ()) if found.whole}


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _meant(name: str, known: dict[str, str]) -> str | None:
    """The known name that this misspells or pads out. One letter is more likely algebra."""
    key = _key(name)
    if len(key) < 2:
        return None
    swapped = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(len(key) - 1))
    words = [word for word in re.split(r"[\W_]+", name.casefold()) if word not in _PADDING]
    guesses = chain(get_close_matches(key, known, n=1, cutoff=0.8), swapped, words if set(words) <= set(known) else ())
    return next((known[guess] for guess in guesses if guess in known), None)


def _candidates(text: str, names: Collection[str]) -> Iterator[_Candidate]:
    pairs, lone = _paired(text)
    formulas: set[int] = set()
    for start, end in sorted(pairs.items()):
        inside = text[start + 1 : end] if end - start < _LONGEST else ""
        # The second is the next argument of a command, as in \frac{a}{b}.
        if _LATEX.search(text, max(0, start - _LONGEST), start) or start - 1 in formulas:
            formulas.add(end)
        elif named := _NAME.fullmatch(inside):
            is_math = text[end + 1 : end + 2] == "$"
            first = start - (text[start - 1 : start] == "$" and not is_math)
            yield _Candidate(text[first : end + 1], named["name"], whole=True)
    for at in lone:
        if text[at] in "{｛":
            if word := _FIRST_WORD.match(text, at + 1):
                yield _Candidate(text[at : word.end() + text.startswith("}", word.end())], word[1], whole=False)
        elif word := _LAST_WORD.search(text, max(0, at - _LONGEST), at):
            yield _Candidate(text[word.start() - text.endswith("{", 0, word.start()) : at + 1], word[1], whole=False)
    yield from (
        _Candidate(each[0], each[1], whole=False) for each in _SHELL_VARIABLE.finditer(text) if each[1] in names
    )


def _paired(text: str) -> tuple[dict[int, int], list[int]]:
    """Where each opening brace is closed, and the braces that have no partner. An escaped one is LaTeX's own."""
    pairs, opened, stray = {}, [], []
    for brace in _BRACE.finditer(text):
        if brace[0] in "{｛":
            opened.append(brace.start())
        elif brace[0] in "}｝" and opened:
            pairs[opened.pop()] = brace.start()
        elif brace[0] in "}｝":
            stray.append(brace.start())
    return pairs, sorted(opened + stray)
