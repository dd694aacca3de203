"""The lines of a batch's files: a request to its line, and a result's line to an answer or an error."""

import json
from contextlib import suppress
from dataclasses import dataclass

from samework.domain.calls import CallError, EndpointError, Request
from samework.domain.spec import Endpoint
from samework.providers.compatible.errors import Rejection, classify, rejection_inside
from samework.providers.compatible.request_body import request_body
from samework.providers.compatible.responses import Answer, read_answer

EXPIRED = "Its batch expired before the call was made."
_NEVER_MADE = {"batch_expired": EXPIRED, "batch_cancelled": "Its batch was cancelled before the call was made."}


def request_line(request: Request) -> bytes:
    """Its body is that of an ordinary call, and its id the key under which the reply is cached."""
    line = {"custom_id": request.key, "method": "POST", "url": "/v1/chat/completions", "body": _body(request)}
    return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


@dataclass(frozen=True)
class Result:
    """`status` and `body` are those of the call, if it was made. `error` is the batch's own word on it."""

    request: str
    status: int | None
    body: object
    error: object

    @property
    def succeeded(self) -> bool:
        return self.status == 200

    def answer(self, request: Request, *, key: str | None) -> Answer | None:
        if self.succeeded and not rejection_inside(self.body, key=key, sent={}):
            with suppress(ValueError):
                return read_answer(self.body, request.sampling, key=key)
        return None

    def failure(self, request: Request, endpoint: Endpoint, *, key: str | None) -> CallError | EndpointError:
        """For a result that holds no answer."""
        code = str(self.error.get("code")) if isinstance(self.error, dict) else ""
        if not self.succeeded and code in _NEVER_MADE:
            return CallError(_NEVER_MADE[code], retryable=True)
        sent = _body(request)
        if self.status and not self.succeeded:
            rejection: Rejection | None = Rejection(self.status, self.body or self.error, {}, key=key, sent=sent)
        elif self.error:
            status = 408 if "timeout" in code else 200
            rejection = Rejection(status, self.error, {}, key=key, sent=sent, late=self.succeeded)
        else:
            rejection = rejection_inside(self.body, key=key, sent=sent)
        if rejection:
            return classify(rejection, endpoint, keyed=key is not None)
        return CallError("Its batch held no whole chat completion for it.", retryable=True, maybe_billed=True)


def read_result(line: bytes) -> Result | None:
    """None for a line that is torn, or names no request."""
    try:
        found = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not (isinstance(found, dict) and isinstance(id := found.get("custom_id"), str)):
        return None
    if not (id.isascii() and id.isprintable()):
        return None
    response = found["response"] if isinstance(found.get("response"), dict) else {}
    status = response.get("status_code")
    return Result(id, status if isinstance(status, int) else None, response.get("body"), found.get("error"))


def _body(request: Request) -> dict[str, object]:
    return request_body(request, service="openai")
