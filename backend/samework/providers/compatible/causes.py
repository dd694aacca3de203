"""What an error's body says of its cause, in the server's own words.

Servers quote the request back, and an essay can say anything: "my post was flagged", "7 hours per day".
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

# `loc` and `msg` are FastAPI's names for the parameter and the message, and `raw` is OpenRouter's for a provider's.
_TELLING = ("code", "type", "param", "loc", "message", "msg", "error", "errors", "detail", "raw")
_GEMINIS = ("quotaId", "retryDelay")
_WRAPPERS = ("innererror", "metadata", "details", "violations")

_WORD = re.compile(r"[a-z0-9_]+")
_ESCAPE = re.compile(r"(?<!\\)\\++(?:u[0-9a-f]{4}|x[0-9a-f]{2}|[nrt])")
_PYDANTICS_ECHO = re.compile(r"input_value=.*?(?:input_type=|\Z)", re.DOTALL)
_QUOTED = re.compile(r"""(?<!\w)["'`“]([^"'`“”]+)(?=["'`”])""")
# Fewer words than this are shared by chance.
_SHORTEST_RUN = 4
_MOST_CHARACTERS = 2**20


def stated_cause(body: object, sent: Mapping[str, Any]) -> str:
    """In lower case, a field a line. `sent` is the body of the request."""
    contents = [_words(message["content"]) for message in sent.get("messages", ())]
    passages = [*contents, _words(json.dumps(sent, ensure_ascii=False))]
    runs = {run for words in passages for run in _runs(words, _SHORTEST_RUN)}
    runs |= {tuple(words) for words in contents if 1 < len(words) < _SHORTEST_RUN}
    prompt = "\n".join(f" {' '.join(words)} " for words in contents)

    def unless_from_prompt(quoted: re.Match[str]) -> str:
        # One word in quotes is how servers name a setting, and an essay may well be about temperature.
        words = _words(quoted[1])
        return " | " if len(words) > 1 and f" {' '.join(words)} " in prompt else quoted[0]

    text = _PYDANTICS_ECHO.sub(" | ", _ESCAPE.sub(" ", "\n".join(_fields(body))[:_MOST_CHARACTERS].lower()))
    text = _QUOTED.sub(unless_from_prompt, _without_runs(text, runs))
    # A copy of the request may list its settings in another order.
    return re.sub(r"""[{,]\s*\\*["'](\w+)\\*["']\s*:""", lambda key: " | " if key[1] in sent else key[0], text)


def _fields(part: object) -> Iterator[str]:
    if isinstance(part, str) and part.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):  # A gateway passes on the error behind it as text.
            part = json.loads(part)
    if isinstance(part, str):
        yield part
    elif isinstance(part, list):
        for each in part:
            yield from _fields(each)
    elif isinstance(part, dict):
        for name, value in part.items():
            if name in _GEMINIS:
                yield f"{name} {value}"
            elif name in _TELLING or (name in _WRAPPERS and not isinstance(value, str)):
                yield from _fields(value)


def _words(text: str) -> list[str]:
    """Alike whether or not the text was escaped on its way back."""
    return _WORD.findall(_ESCAPE.sub(" ", text.lower()))


def _runs(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return (tuple(words[at : at + length]) for at in range(len(words) - length + 1))


def _without_runs(text: str, runs: set[tuple[str, ...]]) -> str:
    words = _WORD.findall(text)
    shared = [False] * len(words)
    for length in {len(run) for run in runs}:
        for at, run in enumerate(_runs(words, length)):
            if run in runs:
                shared[at : at + length] = [True] * length
    marks = iter(shared)
    return _WORD.sub(lambda word: "|" if next(marks) else word[0], text)
