"""Calls through the openai SDK, which also does the backing off and obeys retry headers."""

import json
import os
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlsplit

import openai

from samework.domain.calls import CallError, EndpointError, Finish, Reply, Request, Sampling
from samework.domain.errors import InputError, suggest
from samework.domain.spec import Endpoint
from samework.providers.compatible.faults import classify, without_refused
from samework.providers.compatible.wire import read_reply, request_body

USUAL_MAX_TOKENS = 512
CONNECT_SECONDS = 10


class CompatibleProvider:
    def __init__(self, endpoint: Endpoint) -> None:
        self.concurrency = endpoint.concurrency
        self._endpoint = endpoint
        self._url = endpoint.base_url
        self._key = os.environ.get(endpoint.api_key_env, "").strip() if endpoint.api_key_env else None

    async def identify(self, model: str) -> str:
        try:
            served = await self._served_models()
        except EndpointError as error:
            raise InputError(str(error)) from None
        # Some servers answer to any name with the one model that they hold, so the list is what counts.
        if served and not {model, f"{model}:latest", f"models/{model}"} & set(served):
            raise InputError(f"{self._url} does not serve “{model}”; {suggest(model, served)}")
        return self._url

    async def negotiate(self, request: Request) -> tuple[Sampling, Reply | None]:
        own_limit = request.sampling.max_tokens
        sampling = replace(request.sampling, reply_start="", max_tokens=own_limit or USUAL_MAX_TOKENS)
        try:
            while True:
                try:
                    reply = await self._post(replace(request, sampling=sampling))
                except openai.APIStatusError as error:
                    if not (fewer := without_refused(sampling, error)):
                        raise classify(error, self._endpoint, key=self._key) from None
                    sampling = fewer
                    continue
                if own_limit or sampling.max_tokens is None or not _thinks(sampling, reply):
                    return sampling, reply
                # Thinking counts against the limit, which would then cut replies before their answer.
                sampling = replace(sampling, max_tokens=None)
        except (CallError, EndpointError) as error:
            raise InputError(f"the trial call failed. {error}") from None

    async def complete(self, request: Request) -> Reply:
        try:
            return await self._post(request)
        except openai.APIStatusError as error:
            raise classify(error, self._endpoint, key=self._key) from None

    async def close(self) -> None:
        if "_client" in vars(self):
            await self._client.close()

    @cached_property
    def _client(self) -> openai.AsyncOpenAI:
        variable = self._endpoint.api_key_env
        if variable and not self._key:
            raise EndpointError(f"{variable} is not set; put the key for {self._url} in it and start Samework again.")
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            raise EndpointError(f"{variable} holds characters that no key has; copy the key again.")
        return openai.AsyncOpenAI(
            base_url=self._url,
            # Without a value the SDK would send OPENAI_API_KEY to whatever server this is.
            api_key=self._key or "none",
            timeout=openai.Timeout(self._endpoint.timeout, connect=CONNECT_SECONDS),
            max_retries=self._endpoint.retries,
            http_client=openai.DefaultAioHttpClient(),
        )

    async def _post(self, request: Request) -> Reply:
        body = request_body(request)
        if urlsplit(self._url).hostname == "api.openai.com":
            body["store"] = False
        try:
            raw = await self._client.post("/chat/completions", body=body, cast_to=bytes)
        except openai.APIConnectionError as error:
            await self._served_models()  # Raises if it is the server that is gone, not just this call.
            timed_out = isinstance(error, openai.APITimeoutError)
            cause = f"No reply within {self._endpoint.timeout:g} seconds." if timed_out else "The connection broke."
            raise CallError(cause, passing=True) from None
        try:
            return read_reply(json.loads(raw))
        except ValueError:
            raise CallError(f"{self._url} did not answer with a whole chat completion.", passing=True) from None

    async def _served_models(self) -> list[str]:
        """Empty where the server has no list, or the key may not read it."""
        client = self._client.with_options(max_retries=1, timeout=CONNECT_SECONDS)
        try:
            return [str(model["id"]) for model in json.loads(await client.get("/models", cast_to=bytes))["data"]]
        except openai.APIConnectionError:
            raise EndpointError(f"nothing answers at {self._url}; start the server, or mend the address.") from None
        except (openai.APIStatusError, ValueError, LookupError, TypeError):
            return []


def _thinks(sampling: Sampling, reply: Reply) -> bool:
    hidden = sampling.length_field == "max_completion_tokens" or (reply.finish is Finish.LENGTH and not reply.text)
    return hidden or bool(reply.reasoning) or "think>" in reply.text
