"""The client for HTTP services: filling the body, making the call, and reading the answer."""

import asyncio
import json
from urllib.parse import parse_qsl, quote, urlsplit

from samework.domain.calls import CallError, EndpointError, Reply, Request, Sampling
from samework.domain.enums import Status
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost
from samework.domain.services import Service
from samework.domain.slot_values import KEY, filled
from samework.domain.spec import Endpoint
from samework.providers import limits
from samework.providers.base import NoAnswerError, Provider
from samework.providers.compatible.capability_probe import Liveness
from samework.providers.compatible.connection import Connection, TooLargeError
from samework.providers.compatible.errors import Rejection, classify
from samework.providers.compatible.redaction import error_text, hide_if_quoted, hide_in_error, hide_in_reply
from samework.providers.values import NotJsonError, text_at

_RETRIES_AT_LAUNCH = 3
_SHORTEST_SECRET = 6
_LONGEST_WORD_OF_A_PATH = 12
_PUBLIC_HEADERS = ("accept", "content-type", "user-agent")


class _Connection(Connection):
    def __init__(self, server: Endpoint, service: Service, *, key: str | None) -> None:
        super().__init__(server, key=key)
        self._service = service

    def _headers(self, method: str, path: str) -> dict[str, str]:
        """The key is a bearer token unless the service says where it goes."""
        usual = super()._headers(method, path) | {"content-type": "application/json"}
        if self._service.places_key:
            usual.pop("authorization", None)
        return usual | {name.lower(): filled(value, {KEY: self.key}) for name, value in self._service.headers.items()}


class ServiceProvider(Provider):
    def __init__(self, service: Service, *, key: str | None, interactive: bool = False) -> None:
        self._service, self._url, self._secrets = service, service.base_url, _secrets_of(service)
        self._server = Endpoint(base_url=service.base_url, api_key_env=service.api_key_env, timeout=service.timeout)
        self._connection = _Connection(self._server, service, key=key)
        self._liveness = Liveness(self._server) if interactive else None

    async def identify(self, model: str) -> str:
        return self._url

    async def negotiate(self, request: Request, unbooked: UnbookedCost) -> tuple[Sampling, Reply | None]:
        """It has no settings. The call shows that the body is taken and the answer can be read."""
        tried = 0
        while True:
            try:
                return request.sampling, await self.complete(request, unbooked)
            except (CallError, EndpointError) as error:
                wait = _wait_at_launch(error, tried) if tried < min(_RETRIES_AT_LAUNCH, self._service.retries) else None
                if wait is None:
                    raise InputError(f"the trial call failed. {error}") from None
            await asyncio.sleep(wait)
            tried += 1

    async def complete(self, request: Request, unbooked: UnbookedCost) -> Reply:
        unbooked.admit(request)
        call = self._post(request)
        try:
            if self._liveness:
                call = self._liveness.watch(call, model=request.model, is_alive=_has_no_sign_of_life)
            answer = await call
        except CallError as error:
            if error.maybe_billed:
                unbooked.charge(request, None)
            raise
        unbooked.charge(request, Reply(answer))
        try:
            text = text_at(self._service.reply, answer)
        except ValueError as fault:
            quoted = error_text(self._hidden(answer[:4000]), self._connection.key)
            cause = f"The answer from {self._url} {fault}; check the address and `reply`"
            raise CallError(
                f"{cause}{f'. It began: {quoted}' * bool(quoted)}.", retryable=isinstance(fault, NotJsonError)
            ) from None
        for secret in self._secrets:
            text = hide_if_quoted(text, secret)
        return Reply(hide_in_reply(text, self._connection.key))

    async def close(self) -> None:
        await self._connection.close()

    async def _post(self, request: Request) -> str:
        service, key = self._service, self._connection.key
        if service.places_key and not key:
            raise EndpointError(f"{self._url} is to be sent {{key}}, and has none; store one, or give api_key_env.")
        url = filled(service.url, {KEY: quote(key or "", safe="")})
        body = service.body_for({**json.loads(request.slots), KEY: key}, request.sampling.parameters)
        try:
            data = json.dumps(body, ensure_ascii=False).encode()
            raw = await self._connection.send("POST", url, data=data, seconds=service.timeout)
        except Rejection as rejection:
            raise self._classify(rejection) from None
        except TooLargeError:
            limit = f"{limits.MOST_ANSWER_BYTES / 2**20:g} MB"
            raise CallError(f"The answer from {self._url} is over the limit of {limit}.", maybe_billed=True) from None
        return raw.decode("utf-8-sig", errors="replace")

    def _classify(self, rejection: Rejection) -> CallError | EndpointError:
        """By its status alone: a service's wording is its own, and may quote the essay."""
        rejection.text, rejection.words = "", self._hidden(rejection.words)
        if rejection.status in (404, 405):
            return EndpointError(f"{self._url} takes no POST at that path ({rejection.words}); check the address.")
        if rejection.status == 413:
            return CallError(f"The request is too large for the service ({rejection.words}).", status=Status.TOO_LONG)
        return classify(rejection, self._server, keyed=self._connection.key is not None)

    def _hidden(self, text: str) -> str:
        for secret in self._secrets:
            text = hide_in_error(text, secret)
        return text


async def _has_no_sign_of_life() -> bool:
    """A service has no cheap call by which to tell that it is only slow."""
    return False


def _wait_at_launch(error: CallError | EndpointError, tried: int) -> float | None:
    """None if another try is not worth a person's wait."""
    if not (isinstance(error, CallError) and error.retryable) or isinstance(error, NoAnswerError):
        return None
    wait = 0.25 * 2**tried if error.retry_after is None else error.retry_after
    return wait if wait <= limits.LOOKUP_SECONDS else None


def _secrets_of(service: Service) -> list[str]:
    """What may be one among the headers and in the address. Errors and replies go into links and bundles."""
    address = urlsplit(service.url)
    values = [value for name, value in service.headers.items() if name.lower() not in _PUBLIC_HEADERS]
    values += [value for _, value in parse_qsl(address.query)]
    values += [part for part in address.path.split("/") if len(part) > _LONGEST_WORD_OF_A_PATH]
    return [value for value in values if len(value) >= _SHORTEST_SECRET and "{key}" not in value]
