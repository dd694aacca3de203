"""What a server's error means: for one call, or for the whole audit."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from samework.domain.calls import CallError, EndpointError
from samework.domain.spec import Endpoint
from samework.domain.text import storable
from samework.domain.words import Status
from samework.providers.compatible.redaction import hide_in_error

MAKE_ROOM = "give the model a longer context, or lower histories.turns or histories.max_tokens"
_A_DAY = 86_400

_TOO_LONG = re.compile(
    r"context[ _](length|window|size)|max(imum model length|_model_len)|(prompt|input|request) is too long"
    r"|too many tokens|input_tokens|input token count|string_above_max_length|longer than the (context|max)"
)
_FILTERED = re.compile(r"content_filter|content_policy|content management policy|was flagged|prohibited_content")
_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid|expired)|invalid_api_key|pass a valid api key")
_NO_CREDIT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance is too low|api usage limits")
# Gemini words a minute's quota and a day's alike, and gives both a short retryDelay.
_NO_QUOTA = re.compile(r"perday|per[ -]day|limit: 0\b")
_RETRY_DELAY = re.compile(r"retrydelay\W+([0-9.]+)s")


class Rejection(Exception):
    """An error as the server sent it.

    Servers differ in where they name the cause, if they have a field for it at all, so `text` is the whole body.
    `words` is the status and the message, short and without the key. `late` marks one that came inside a 200.
    """

    def __init__(
        self, status: int, body: object, headers: Mapping[str, str], *, key: str | None, late: bool = False
    ) -> None:
        self.status, self.headers, self.text, self.late = status, headers, str(body).lower(), late
        message = " ".join(hide_in_error(storable(_message(body))[:2000], key).split())
        self.words = f"{status}: {message[:300].rstrip('.')}"
        super().__init__(self.words)

    @property
    def too_long(self) -> bool:
        return self.status == 413 or bool(_TOO_LONG.search(self.text))

    @property
    def bad_key(self) -> bool:
        return self.status == 401 or bool(_BAD_KEY.search(self.text))


def rejection_inside(body: object, *, key: str | None) -> Rejection | None:
    """OpenRouter sends its 200 before the provider has answered, so the real status comes in the body."""
    choices = body.get("choices") if isinstance(body, dict) else body
    for part in (body, choices[0] if isinstance(choices, list) and choices else None):
        if isinstance(part, dict) and (error := part.get("error")):
            code = str(error.get("code")) if isinstance(error, dict) else ""
            status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 502
            return Rejection(status, error, {}, key=key, late=True)
    return None


def classify(error: Rejection, endpoint: Endpoint, *, keyed: bool) -> CallError | EndpointError:
    status, url, words, text = error.status, endpoint.base_url, error.words, error.text
    if status == 402 or _NO_CREDIT.search(text):
        return EndpointError(f"{url} says that the account is out of credit ({words}); add some.")
    if status == 429 and _NO_QUOTA.search(text):
        return EndpointError(f"{url} says that the quota is spent ({words}); raise it, or wait until it is renewed.")
    if status == 429 and "request too large" in text:
        mend = "raise the account's limit, or lower max_tokens or histories.turns"
        return CallError(f"The call is above the limit on tokens a minute ({words}); {mend}.", status=Status.TOO_LONG)
    if status in (429, 529):
        return CallError(f"The server is throttling calls ({words}).", throttled=True, retry_after=_wait(error))
    if (status < 500 or error.late) and _FILTERED.search(text):
        return CallError(f"The server's content filter blocked the prompt ({words}).", status=Status.REFUSED)
    if status == 403 or error.bad_key:
        place = f" in {endpoint.api_key_env}" if endpoint.api_key_env else ""
        mend = f"check the key{place}" if keyed else f"give it a key{place}"
        return EndpointError(f"{url} refused access ({words}); {mend}.")
    if status in (404, 405):
        return EndpointError(f"{url} has no such model or path ({words}); check both, and any missing /v1.")
    if status < 400:
        return EndpointError(f"{url} redirects calls elsewhere ({status}); give the address that it leads to.")
    if error.too_long:
        return CallError(f"The prompt does not fit the model ({words}); {MAKE_ROOM}.", status=Status.TOO_LONG)
    if status >= 500 or status in (408, 409):
        # A gateway that gave up waiting has not stopped the model behind it.
        billed = error.late or status in (408, 504, 524)
        return CallError(f"The server failed ({words}).", passing=True, retry_after=_wait(error), maybe_billed=billed)
    return CallError(f"The server rejected the call ({words}).")


def _message(body: object) -> str:
    while True:
        if isinstance(body, list) and body:
            body = body[0]
        elif isinstance(body, dict) and (inner := body.get("message") or body.get("error") or body.get("detail")):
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
