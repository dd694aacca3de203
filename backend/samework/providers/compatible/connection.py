"""The HTTP client of an endpoint, with its proxy and TLS settings. It never retries, and follows no redirect."""

import asyncio
import json
import os
import ssl
from collections.abc import AsyncIterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import IO, Any
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from pydantic_core import to_json

from samework.domain.calls import CallError, EndpointError
from samework.domain.endpoints import is_loopback
from samework.domain.spec import Endpoint
from samework.providers import limits
from samework.providers.base import NoAnswerError
from samework.providers.compatible.errors import Rejection

# Many servers close an idle connection after five seconds, and a call sent just then would be lost.
_IDLE_SECONDS = 4
_OPENAI = "api.openai.com"
# A gateway's cookies or policies can pass aiohttp's own limit of 8 KB, and would cost a reply that was paid for.
_LONGEST_HEADER = 2**17
_ERROR_BYTES = 2**20
_KEPT_BYTES = 8 * 2**20


class TooLargeError(CallError):
    """An answer that passed the limit. The rest of it is never read, and another try would be paid for in vain."""

    def __init__(self, url: str, beginning: bytes) -> None:
        cause = f"The answer from {url} is over the limit of {limits.MOST_ANSWER_BYTES / 2**20:g} MB"
        super().__init__(f"{cause}; lower max_tokens, or check the server.", maybe_billed=True)
        self.beginning = beginning


class Connection:
    """Every method raises `Rejection` for an error status, and `CallError` if no answer came.

    `get` and `post` give None for an answer that is not JSON.
    """

    def __init__(self, endpoint: Endpoint, *, key: str | None) -> None:
        self.key = (key or "").strip() or None
        self._endpoint = endpoint
        self._address = urlsplit(endpoint.base_url)

    async def get(self, path: str) -> Any:
        return parsed(await self.send("GET", path, seconds=limits.LOOKUP_SECONDS))

    async def post(self, path: str, body: dict[str, Any]) -> Any:
        return parsed(await self.send("POST", path, data=body, seconds=self._endpoint.timeout))

    async def send(
        self,
        method: str,
        path: str,
        *,
        data: dict[str, Any] | AsyncIterable[bytes] | bytes | None = None,
        headers: Mapping[str, str] | None = None,
        into: IO[bytes] | None = None,
        seconds: float,
    ) -> bytes:
        """`path` follows the endpoint's address, unless it is a whole address itself. A dict is sent as JSON.

        `headers`, in lower case, count before the usual ones. A good answer goes `into` the file, if one is given, and
        is never held whole.
        """
        url = self._endpoint.base_url + path if path.startswith("/") else path
        headers, sent = self._headers(method, path) | dict(headers or {}), {}
        if isinstance(data, dict):
            headers["content-type"] = "application/json"
            sent, data = data, to_json(data)
        session = self._session
        try:
            # A limit on each read would never end a call whose server sends spaces to keep it alive.
            async with (
                asyncio.timeout(seconds),
                # A redirect would take essays to a machine that nobody chose.
                session.request(method, url, data=data, headers=headers, allow_redirects=False) as response,
            ):
                if into and response.status == 200:
                    async for piece in response.content.iter_any():
                        _write(into, piece)
                raw = await _read(response, _ERROR_BYTES if response.status >= 300 else limits.MOST_ANSWER_BYTES)
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            raise self._transport_error(error, seconds) from None
        if not 200 <= response.status < 300:
            body = parsed(raw)
            said = body.get("error", body) if isinstance(body, dict) else body or raw.decode(errors="replace").strip()
            raise Rejection(response.status, said, response.headers, key=self.key, sent=sent)
        if len(raw) > limits.MOST_ANSWER_BYTES:
            raise TooLargeError(self._endpoint.base_url, raw[:_KEPT_BYTES])
        return raw

    async def close(self) -> None:
        if session := vars(self).pop("_session", None):
            await session.close()

    def _transport_error(self, error: Exception, seconds: float) -> CallError | EndpointError:
        url = self._endpoint.base_url
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            return EndpointError(f"{url} has a certificate that is not trusted; name its issuer's in SSL_CERT_FILE.")
        if isinstance(error, aiohttp.ClientProxyConnectionError):
            return CallError(f"The proxy for {url} does not answer; check HTTPS_PROXY and its kin.", retryable=True)
        if isinstance(error, aiohttp.ClientHttpProxyError):
            cause = f"The proxy did not pass the call on to {url} ({error.status})"
            return CallError(f"{cause}; check HTTPS_PROXY, or add the host to NO_PROXY.", retryable=True)
        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return CallError(f"Nothing answers at {url}; start the server.", retryable=True)
        if isinstance(error, TimeoutError):
            fix = "raise the endpoint's timeout" if seconds == self._endpoint.timeout else "correct the address"
            return NoAnswerError(f"No reply within {seconds:g} seconds from {url}; check the server, or {fix}.")
        return CallError("The connection broke.", retryable=True, maybe_billed=True)

    def _headers(self, method: str, path: str) -> dict[str, str]:
        headers = {"user-agent": "samework", "accept": "application/json"}
        if self._address.hostname == _OPENAI:
            headers |= _openai_headers()
        if not self.key:
            return headers
        if not (self.key.isascii() and self.key.isprintable()):
            raise EndpointError("The key has a line break or another character that no key has; copy it again.")
        return headers | {"authorization": f"Bearer {self.key}"}

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        trust = _ssl_context() if self._address.scheme == "https" else True
        proxy = proxy_for(self._address)
        return aiohttp.ClientSession(
            # The gate limits the calls, so the pool need not.
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS, ssl=trust),
            timeout=aiohttp.ClientTimeout(sock_connect=limits.LOOKUP_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=proxy,
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )


async def _read(response: aiohttp.ClientResponse, most: int) -> bytes:
    """It stops as soon as it has more than `most` bytes."""
    pieces, size = [], 0
    async for piece in response.content.iter_any():
        pieces.append(piece)
        if (size := size + len(piece)) > most:
            break
    return b"".join(pieces)


def _write(file: IO[bytes], piece: bytes) -> None:
    try:
        file.write(piece)
    except OSError as error:
        raise CallError(f"A download can't be written to the data folder ({error.strerror}).", retryable=True) from None


def parsed(raw: bytes) -> Any:
    """A reply that is cut at its limit may end in half a character."""
    try:
        return json.loads(raw.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None


def proxy_for(address: SplitResult) -> str | None:
    """Looked up once, where aiohttp would look for every call, and also send what ~/.netrc holds."""
    host, proxies = address.hostname or "", getproxies()
    scheme = address.scheme if proxies.get(address.scheme) else "all"
    proxy = proxies.get(scheme)
    # A proxy can't reach our loopback.
    if not proxy or is_loopback(host) or proxy_bypass(host) or proxy_bypass(address.netloc):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return proxy
    # Its address may hold a password, so it is not quoted.
    fix = f"give one such as http://proxy:3128, or add {host} to NO_PROXY"
    raise EndpointError(f"The proxy in {scheme.upper()}_PROXY is not an HTTP proxy’s address; {fix}.")


def _ssl_context() -> ssl.SSLContext:
    """Those in SSL_CERT_FILE, or else the operating system's, which Python alone does not find everywhere."""
    from httpx2 import create_ssl_context

    try:
        return create_ssl_context()
    except OSError as error:
        cause = f"The certificates in SSL_CERT_FILE or SSL_CERT_DIR can't be read ({error.strerror})"
        raise EndpointError(f"{cause}; fix the variable, or unset it.") from None


def _openai_headers() -> dict[str, str]:
    """What OpenAI's own SDK takes from the environment."""
    named = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
    pairs = [(name, os.environ.get(variable, "")) for name, variable in named.items()]
    pairs += [line.partition(":")[::2] for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return {name.strip().lower(): value.strip() for name, value in pairs if name.strip() and value.strip()}
