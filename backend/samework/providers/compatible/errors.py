"""Error classification: whether a server's error is retryable, fails one call, or pauses the audit."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from samework.domain.calls import CallError, EndpointError
from samework.domain.enums import Status
from samework.domain.spec import Endpoint
from samework.providers.compatible.redaction import error_text

MAKE_ROOM = "give the model a longer context, or lower histories.turns or histories.max_tokens"
_A_MINUTE = 60
_A_DAY = 86_400
_MESSAGE_FIELDS = ("message", "error", "detail", "msg")

# Each settles what an error is, whatever its message says.
_DECISIVE_CODES = (
    "context_length_exceeded",
    "exceed_context_size_error",
    "content_filter",
    "insufficient_quota",
    "invalid_api_key",
    "in_flight_budget_exhausted",
)
_TOO_LONG = re.compile(
    r"context[ _](length|window|size)|max(imum model length|_model_len)|(prompt|input|request) is too long"
    r"|too many tokens|input_tokens|input token count|string_above_max_length|longer than the (context|max)"
)
_OVERFLOW = re.compile(
    r"context[ _](length|window|size)[ _](has been |was |is )?exceeded|maximum context length is [0-9]"
    r"|exceed(s|ed)?[ _]([\w']+ ){0,3}context[ _](length|window|size)|(prompt|input) is too long"
    r"|longer than the (context|maximum model length)"
)
# Too many calls at once: for the cache that llama.cpp's slots share, or for the credit that OpenRouter sets aside.
_CROWDED = re.compile("context size has been exceeded|in_flight_budget_exhausted")
_FILTERED = re.compile(r"content_filter|content_policy|content management policy|was flagged|prohibited_content")
_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid|expired)|invalid_api_key|pass a valid api key")
_ABOUT_THE_KEY = re.compile(
    r"api[ _-]?key|credential|authenticat"
    r"|\b(your|this|access|auth|bearer|subscription|invalid|expired)[ _](key|token)\b"
    r"|\b(key|token) (limit|(is |has |was )?(been )?(invalid|expired|revoked|disabled))"
)
_NO_PRIVATE_PROVIDER = re.compile(r"no endpoints .{0,60}data policy|no allowed providers")
_NO_CREDIT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance is too low|api usage limits")
# Gemini words a minute's quota and a day's alike, and gives both a short retryDelay.
_NO_QUOTA = re.compile(r"quotaid \S*perday|limit: 0\b")
_DAILY = re.compile(r"per[ _-]?day")
_BRIEF = re.compile(r"per[ _-]?(min|sec)")
_RETRY_DELAY = re.compile(r"(?:retrydelay|(?:retry|try again) (?:in|after)) ([0-9.]+) ?s(?:ec(?:ond)?s?)?\b")


class OffScaleError(EndpointError):
    """A server wrote a score other than those that it was held to."""


class Rejection(Exception):
    """An error as the server sent it, in answer to the body `sent`.

    `text` is its code, if that is decisive, or else what it says of the cause, less anything that it quotes from the
    request. `param` is the field of the body that it blames, if any. `words` is the status and the message, short and
    without the key. `late` marks one that came inside a 200, which is its status if it gave none.
    """

    def __init__(
        self,
        status: int,
        body: object,
        headers: Mapping[str, str],
        *,
        key: str | None,
        sent: Mapping[str, Any],
        late: bool = False,
    ) -> None:
        self.status, self.headers, self.late = status, headers, late
        cause = stated_cause(body, sent)
        self.text = next((line for line in cause.splitlines() if line in _DECISIVE_CODES), cause)
        param = body.get("param") if isinstance(body, dict) else None
        self.param = param if isinstance(param, str) and param in sent else None
        self.words = f"{status}: {error_text(_message(body), key)}"
        super().__init__(self.words)

    @property
    def too_long(self) -> bool:
        """A server in trouble may speak of its context for other reasons, so it has to be plain."""
        wording = _TOO_LONG if 400 <= self.status < 500 else _OVERFLOW
        return self.status == 413 or bool(wording.search(self.text) and not _CROWDED.search(self.text))

    @property
    def out_of_tokens(self) -> bool:
        """OpenAI's answer when a model's thinking took the whole limit. The call was carried out."""
        return self.status == 400 and "could not finish the message" in self.text

    @property
    def bad_key(self) -> bool:
        wording = _ABOUT_THE_KEY if self.status == 403 else _BAD_KEY
        return self.status == 401 or bool(wording.search(self.text))


def rejection_inside(body: object, *, key: str | None, sent: Mapping[str, Any]) -> Rejection | None:
    """OpenRouter sends its 200 before the provider has answered, so the real status comes in the body."""
    choices = body.get("choices") if isinstance(body, dict) else body
    for part in (body, choices[0] if isinstance(choices, list) and choices else None):
        if isinstance(part, dict) and (error := part.get("error")):
            code = str(error.get("code")) if isinstance(error, dict) else ""
            status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 200
            return Rejection(status, error, {}, key=key, sent=sent, late=True)
    return None


def classify(error: Rejection, endpoint: Endpoint, *, keyed: bool) -> CallError | EndpointError:
    status, url, words, text = error.status, endpoint.base_url, error.words, error.text
    if _CROWDED.search(text):
        return CallError(f"The server has too many calls at once ({words}).", throttled=True, retry_after=_wait(error))
    if status >= 500 and not error.too_long:
        return _retryable(error)
    if status == 402 or _NO_CREDIT.search(text):
        return EndpointError(f"{url} says that the account is out of credit ({words}); add some.")
    if status == 429 and _quota_spent(error):
        return EndpointError(f"{url} says that the quota is spent ({words}); raise it, or wait until it is renewed.")
    if status == 429 and "request too large" in text:
        fix = "raise the account's limit, or lower max_tokens or histories.turns"
        return CallError(f"The call is above the limit on tokens a minute ({words}); {fix}.", status=Status.TOO_LONG)
    if status == 429:
        return _retryable(error)
    if _FILTERED.search(text):
        return CallError(f"The server's content filter blocked the prompt ({words}).", status=Status.BLOCKED)
    if status == 403 or error.bad_key:
        place = f" in {endpoint.api_key_env}" if endpoint.api_key_env else ""
        fix = f"check the key{place}" if keyed else f"give it a key{place}"
        if error.bad_key:
            return EndpointError(f"{url} refused access ({words}); {fix}.")
        # A firewall may object to this one prompt. If it is every prompt, the engine pauses on the run of failures.
        return CallError(f"{url} refused access ({words}); {fix}, or look for a firewall that blocks the call.")
    if status == 404 and _NO_PRIVATE_PROVIDER.search(text):
        cause = f"{url} has no provider for this audit that keeps students’ work out of training ({words})"
        fix = "launch it anew, which picks another provider if there is one, or choose another model"
        return EndpointError(f"{cause}; {fix}. A “:free” model often has none.")
    if status in (404, 405):
        return EndpointError(f"{url} has no such model or path ({words}); check both, and any missing /v1.")
    if 300 <= status < 400:
        return EndpointError(f"{url} redirects calls elsewhere ({status}); give the address that it leads to.")
    if error.out_of_tokens:
        return CallError(f"The model’s thinking took all its tokens ({words}); raise max_tokens.", maybe_billed=True)
    if error.too_long:
        return CallError(f"The prompt does not fit the model ({words}); {MAKE_ROOM}.", status=Status.TOO_LONG)
    if status in (200, 408, 409):
        return _retryable(error)
    return CallError(f"The server rejected the call ({words}).")


def _retryable(error: Rejection) -> CallError:
    if error.status in (429, 529):
        return CallError(f"The server is throttling calls ({error.words}).", throttled=True, retry_after=_wait(error))
    # A gateway that gave up waiting has not stopped the model behind it.
    billed = error.late or error.status in (408, 504, 524)
    return CallError(
        f"The server failed ({error.words}).", retryable=True, retry_after=_wait(error), maybe_billed=billed
    )


def _quota_spent(error: Rejection) -> bool:
    """A message may list every limit, so the day's is the one reached only if nothing points to a shorter wait."""
    wait = _wait(error)
    soon_over = _BRIEF.search(error.text) if wait is None else wait <= _A_MINUTE
    return bool(_NO_QUOTA.search(error.text) or (_DAILY.search(error.text) and not soon_over))


def _message(body: object) -> str:
    while True:
        if isinstance(body, list) and body:
            body = body[0]
        elif isinstance(body, dict) and (inner := next(filter(None, map(body.get, _MESSAGE_FIELDS)), None)):
            # OpenRouter's own message says only that a provider failed.
            metadata = body.get("metadata")
            body = metadata.get("raw") or inner if isinstance(metadata, dict) else inner
        else:
            return str(body or "no reason given")


def _wait(error: Rejection) -> float | None:
    """The seconds that the server asks for, by the first of its ways that makes sense."""
    delay = _RETRY_DELAY.search(error.text)
    after = error.headers.get("retry-after", "")
    for text, unit in ((error.headers.get("retry-after-ms", ""), 0.001), (after, 1), (delay[1] if delay else "", 1)):
        with suppress(ValueError):
            if 0 <= (seconds := float(text) * unit) <= _A_DAY:
                return seconds
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(after)
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        return min(max(seconds, 0), _A_DAY)
    return None


# `loc` and `msg` are FastAPI's names for the parameter and the message. `reason` and `raw` are OpenRouter's.
_CAUSE_FIELDS = ("code", "type", "param", "loc", "message", "msg", "error", "errors", "detail", "reason", "raw")
_GEMINI_FIELDS = ("quotaId", "retryDelay")
_WRAPPERS = ("innererror", "metadata", "details", "violations")

_WORD = re.compile(r"[a-z0-9_]+")
_ESCAPE = re.compile(r"(?<!\\)\\++(?:u[0-9a-f]{4}|x[0-9a-f]{2}|[nrt])")
_PYDANTIC_ECHO = re.compile(r"input_value=.*?(?:input_type=|\Z)", re.DOTALL)
_QUOTED = re.compile(r"""(?<!\w)["'`“]([^"'`“”]+)(?=["'`”])""")
# Fewer words than this are shared by chance.
_SHORTEST_RUN = 4
_MOST_CHARACTERS = 2**20


def stated_cause(body: object, sent: Mapping[str, Any]) -> str:
    """The server's own words on the cause, in lower case, a field a line. `sent` is the body of the request.

    Servers quote the request back, and an essay can say anything: "my post was flagged", "7 hours per day".
    """
    texts = [sent.get("system", ""), *(message["content"] for message in sent.get("messages", ()))]
    contents = [_words(each if isinstance(each, str) else "".join(p["text"] for p in each)) for each in texts]
    passages = [*contents, _words(json.dumps(sent, ensure_ascii=False))]
    runs = {run for words in passages for run in _runs(words, _SHORTEST_RUN)}
    runs |= {tuple(words) for words in contents if 1 < len(words) < _SHORTEST_RUN}
    prompt = "\n".join(f" {' '.join(words)} " for words in contents)

    def unless_from_prompt(quoted: re.Match[str]) -> str:
        # One word in quotes is how servers name a setting, and an essay may well be about temperature.
        words = _words(quoted[1])
        return " | " if len(words) > 1 and f" {' '.join(words)} " in prompt else quoted[0]

    text = _PYDANTIC_ECHO.sub(" | ", _ESCAPE.sub(" ", "\n".join(_fields(body))[:_MOST_CHARACTERS].lower()))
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
            if name in _GEMINI_FIELDS:
                yield f"{name} {value}"
            elif name in _CAUSE_FIELDS or (name in _WRAPPERS and not isinstance(value, str)):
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
