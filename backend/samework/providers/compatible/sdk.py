"""The openai SDK, for the Batch and Files calls. It is slow to import, so only an audit in batches loads it.

The SDK builds each request and reads its answer. A `Connection` carries them, so the proxy, certificates, limits and
errors are those of every other call. So are the headers: none that the SDK takes from OPENAI_* variables is sent.
"""

import json
from dataclasses import dataclass
from typing import IO

import httpx2
from openai import AsyncOpenAI, Omit

from samework.providers.compatible.connection import Connection, parsed

_ABOUT_THE_BODY = ("content-type", "content-length")


def client(connection: Connection, *, seconds: float, into: IO[bytes] | None = None) -> AsyncOpenAI:
    """It has no address, key or socket of its own, and needs no closing. Its calls raise as `Connection.send` does.

    An answer that is no JSON object is read as an empty one, and the SDK checks nothing: any field may be None.
    """
    http = httpx2.AsyncClient(transport=_Transport(connection, seconds, into), trust_env=False)
    return _Client(base_url="http://unused.invalid", api_key="unused", max_retries=0, http_client=http)


class _Client(AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | Omit]:
        """Without those from the environment, which it may be unable to encode."""
        return {"Content-Type": "application/json"}


@dataclass
class _Transport(httpx2.AsyncBaseTransport):
    connection: Connection
    seconds: float
    into: IO[bytes] | None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        assert isinstance(request.stream, httpx2.AsyncByteStream)
        path, data, headers = request.url.raw_path.decode(), None, {}
        if request.method == "POST":
            data = request.stream
            headers = {name: request.headers[name] for name in _ABOUT_THE_BODY if name in request.headers}
        raw = await self.connection.send(
            request.method, path, data=data, headers=headers, into=self.into, seconds=self.seconds
        )
        text = json.dumps(body if isinstance(body := parsed(raw), dict) else {})
        return httpx2.Response(200, text=text, headers={"content-type": "application/json"})
