"""What a server's error means: for one call, for the whole audit, or for the settings."""

import re
from dataclasses import replace

from openai import APIStatusError

from samework.domain.calls import CallError, EndpointError, Sampling
from samework.domain.spec import Endpoint
from samework.domain.text import storable
from samework.domain.words import Status

_TOO_LONG = re.compile(r"context[ _](length|window|size)|too long|too many tokens|input_tokens", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy|content management policy", re.IGNORECASE)


def said(error: APIStatusError, *, key: str | None) -> str:
    """The status and the server's own words, short, and without the key that some servers echo."""
    body = error.body[0] if isinstance(error.body, list) and error.body else error.body
    while isinstance(body, dict) and (inner := body.get("message") or body.get("error") or body.get("detail")):
        body = inner
    words = " ".join(storable(str(body or "no reason given")).split())
    if key:
        words = words.replace(key, "[key]")
    return f"{error.status_code}: {words[:300].rstrip('.')}"


def classify(error: APIStatusError, endpoint: Endpoint, *, key: str | None) -> CallError | EndpointError:
    """For an error that is left after the SDK's retries."""
    status, url, words, body = error.status_code, endpoint.base_url, said(error, key=key), str(error.body)
    if status in (401, 403):
        mend = f"check the key in {endpoint.api_key_env}" if key else "give it a key through api_key_env"
        return EndpointError(f"{url} refused access ({words}); {mend}.")
    if status == 402 or "insufficient_quota" in body:
        return EndpointError(f"{url} says that the account is out of credit ({words}); add some.")
    if status == 404:
        return EndpointError(f"{url} has no such model or path ({words}); check both, and any missing /v1.")
    if status == 429:
        return EndpointError(f"{url} keeps throttling calls ({words}); wait, or lower its concurrency.")
    if status >= 500 or status == 408:
        return CallError(f"The server failed ({words}).", passing=True)
    if status == 413 or _TOO_LONG.search(body):
        return CallError(f"The prompt does not fit the model ({words}).", status=Status.TOO_LONG)
    if _FILTERED.search(body):
        return CallError(f"The server's content filter blocked the prompt ({words}).", status=Status.REFUSED)
    return CallError(f"The server rejected the call ({words}).")


def without_refused(sampling: Sampling, error: APIStatusError) -> Sampling | None:
    """The settings less the one that the error objects to; None if it is not about a setting.

    Servers differ in where they name the setting, if they have a field for it at all, so the whole body is read.
    """
    body = str(error.body).lower()
    if error.status_code not in (400, 403, 422) or _TOO_LONG.search(body):
        return None
    if "max_completion_tokens" in body and sampling.length_field == "max_tokens":
        return replace(sampling, length_field="max_completion_tokens")
    if "logprobs" in body and sampling.logprobs:
        return replace(sampling, logprobs=False)
    if "temperature" in body and sampling.temperature is not None:
        return replace(sampling, temperature=None)
    return None
