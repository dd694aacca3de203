"""The routes for batches and their files."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar
from urllib.parse import quote, urlencode

import aiohttp
from pydantic import BaseModel

from samework.domain.calls import CallError, EndpointError
from samework.domain.spec import Endpoint
from samework.providers import limits
from samework.providers.batches.objects import File, Listing, Remote
from samework.providers.compatible import CompatibleProvider
from samework.providers.compatible.connection import Connection
from samework.providers.compatible.errors import Rejection, classify

T = TypeVar("T", bound=BaseModel)

ANSWER_SECONDS = 60
_TRANSFER_SECONDS = 3600
_OURS = "samework_key"


class Missing(EndpointError):
    """The service has no such batch, file or route."""


class BatchService:
    """Every method raises `CallError` for trouble that may pass, and `EndpointError` for any other.

    `chat` makes the ordinary calls that checking an answer may need.
    """

    def __init__(self, endpoint: Endpoint, *, key: str | None) -> None:
        self.endpoint = endpoint
        self._connection = Connection(endpoint, key=key)
        self.key = self._connection.key
        self.chat = CompatibleProvider(endpoint, key=key)

    async def check(self) -> None:
        """That there is a Batch API, and that the key may use it. It spends nothing."""
        await self._ask(Listing, "GET", "/batches?limit=1", seconds=limits.LOOKUP_SECONDS)
        await self._ask(Listing, "GET", "/files?purpose=batch&limit=1", seconds=limits.LOOKUP_SECONDS)

    async def upload(self, key: str, content: IO[bytes]) -> str:
        form = aiohttp.FormData({"purpose": "batch"})
        form.add_field("file", content, filename=_file_name(key), content_type="application/octet-stream")
        return (await self._ask(File, "POST", "/files", form, seconds=_TRANSFER_SECONDS)).id

    async def create(self, key: str, file: str) -> Remote:
        asked = {"input_file_id": file, "endpoint": "/v1/chat/completions", "completion_window": "24h"}
        return await self._ask(Remote, "POST", "/batches", asked | {"metadata": {_OURS: key}})

    async def find(self, key: str) -> Remote | None:
        """None only if the whole list was read."""
        async for each in self._all("/batches", limit=100):
            if isinstance(metadata := each.get("metadata"), dict) and metadata.get(_OURS) == key:
                return await self.get(str(each.get("id")))
        return None

    async def uploads(self, key: str) -> list[str]:
        """The files that were uploaded for this batch, even if their answer was lost."""
        listed = self._all("/files", purpose="batch")
        return [str(each.get("id")) async for each in listed if each.get("filename") == _file_name(key)]

    async def get(self, id: str) -> Remote:
        return await self._ask(Remote, "GET", f"/batches/{quote(id, safe='')}")

    async def cancel(self, id: str) -> Remote:
        return await self._ask(Remote, "POST", f"/batches/{quote(id, safe='')}/cancel")

    async def download(self, file: str, into: IO[bytes]) -> None:
        """It is checked, since the service's copy is deleted once this one has been read."""
        path = f"/files/{quote(file, safe='')}"
        size = (await self._ask(File, "GET", path)).bytes or 0
        with self._classified():
            await self._connection.send("GET", f"{path}/content", into=into, seconds=_TRANSFER_SECONDS)
        received = into.tell()
        into.seek(0)
        if received < size or into.read(256).lstrip().startswith(b"<"):
            raise CallError("A file of results did not arrive whole.", retryable=True)

    async def delete(self, file: str) -> None:
        with suppress(Missing), self._classified():
            await self._connection.send("DELETE", f"/files/{quote(file, safe='')}", seconds=ANSWER_SECONDS)

    async def close(self) -> None:
        await self._connection.close()
        await self.chat.close()

    async def _all(self, path: str, **query: object) -> AsyncIterator[dict[str, Any]]:
        cursors: set[str] = set()
        while True:
            page = await self._ask(Listing, "GET", f"{path}?{urlencode(query)}")
            for each in page.data:
                yield each
            if not page.data or page.has_more is False:
                return
            query["after"] = cursor = str(page.data[-1].get("id"))
            if cursor in cursors:
                raise CallError(f"The list at {self.endpoint.base_url}{path} has no end.", retryable=True)
            cursors.add(cursor)

    async def _ask(
        self,
        kind: type[T],
        method: str,
        path: str,
        data: dict[str, Any] | aiohttp.FormData | None = None,
        *,
        seconds: float = ANSWER_SECONDS,
    ) -> T:
        with self._classified():
            raw = await self._connection.send(method, path, data=data, seconds=seconds)
        with suppress(ValueError, RecursionError):
            return kind.model_validate(json.loads(raw))
        raise CallError(f"{self.endpoint.base_url} did not answer as the Batch API does.", retryable=True)

    @contextmanager
    def _classified(self) -> Iterator[None]:
        url = self.endpoint.base_url
        try:
            yield
        except Rejection as rejection:
            if rejection.status in (404, 405, 501):
                fix = "use a key of the project that sent it"
                raise Missing(f"{url} does not know the batch or its file ({rejection.words}); {fix}.") from None
            error = classify(rejection, self.endpoint, keyed=self.key is not None)
            if isinstance(error, EndpointError) or error.retryable:
                raise error from None
            fix = "check that the key may use batches and files"
            raise EndpointError(f"The Batch API at {url} refused ({rejection.words}); {fix}.") from None


def _file_name(key: str) -> str:
    return f"samework-{key}.jsonl"
