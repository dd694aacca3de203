"""The client for OpenAI's Batch API: files of calls that are answered within a day, at half the price."""

import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Annotated, Any, TypeVar
from urllib.parse import quote, urlencode

import aiohttp
from pydantic import AliasPath, BaseModel, Field, OnErrorOmit, StrictInt

from samework.domain.calls import CallError, EndpointError, Request
from samework.domain.errors import InputError
from samework.domain.spec import Endpoint
from samework.providers import limits
from samework.providers.compatible.connection import Connection
from samework.providers.compatible.errors import Rejection, classify, rejection_inside
from samework.providers.compatible.provider import CompatibleProvider
from samework.providers.compatible.redaction import error_text
from samework.providers.compatible.request_body import request_body
from samework.providers.compatible.responses import Answer, Maybe, OrDefault, TokenCount, read_answer

EXPIRED = "Its batch expired before the call was made."
_NEVER_MADE = {"batch_expired": EXPIRED, "batch_cancelled": "Its batch was cancelled before the call was made."}


def request_line(request: Request) -> bytes:
    """Its body is that of an ordinary call, and its id the key under which the reply is cached."""
    line = {"custom_id": request.key, "method": "POST", "url": "/v1/chat/completions", "body": _body(request)}
    return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


class Result(BaseModel):
    """`status` and `body` are those of the call, if it was made. `error` is the batch's own word on it."""

    request: str = Field(validation_alias="custom_id", pattern=r"^[ -~]*$")
    status: Maybe[StrictInt] = Field(None, validation_alias=AliasPath("response", "status_code"))
    body: Any = Field(None, validation_alias=AliasPath("response", "body"))
    error: Any = None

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
    with suppress(ValueError, RecursionError):
        return Result.model_validate(json.loads(line))
    return None


def _body(request: Request) -> dict[str, object]:
    return request_body(request, service="openai")


_Name = Annotated[str, Field(pattern=r"^[!-~]{1,512}$")]
_ENDED = ("completed", "failed", "expired", "cancelled")
_RETRYABLE = re.compile("server_error|internal|timeout|unavailable|rate_limit")
_TOKEN_LIMIT = re.compile(r"limit:? ([1-9][0-9,]{0,14}) enqueued", re.IGNORECASE)


class BatchError(BaseModel):
    code: OrDefault[str] = ""
    message: OrDefault[str] = ""


class _Counts(BaseModel):
    completed: TokenCount = 0
    failed: TokenCount = 0


class RemoteBatch(BaseModel):
    """A batch as the service describes it. Odd extras never cost a result."""

    id: _Name
    status: _Name
    output_file_id: str | None = None
    error_file_id: str | None = None
    counts: OrDefault[_Counts] = Field(_Counts(), validation_alias="request_counts")
    errors: OrDefault[list[OnErrorOmit[BatchError]]] = Field([], validation_alias=AliasPath("errors", "data"))

    @property
    def ended(self) -> bool:
        return self.status in _ENDED

    @property
    def result_files(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.output_file_id, self.error_file_id])))

    @property
    def names_its_results(self) -> bool:
        """False while it lacks a file that it must have. One that is completed has told of its calls in some file."""
        if self.counts.completed:
            return bool(self.output_file_id)
        return bool(self.result_files) or self.status != "completed"

    @property
    def faults(self) -> list[BatchError]:
        return self.errors if self.status == "failed" else []

    @property
    def overflowed(self) -> bool:
        """Whether the account's queue had no room for it."""
        return any(fault.code == "token_limit_exceeded" for fault in self.faults)

    @property
    def token_limit(self) -> int | None:
        found = _TOKEN_LIMIT.search(" ".join(fault.message for fault in self.faults))
        return int(found[1].replace(",", "")) if found else None

    def first_error(self, key: str | None) -> str:
        return error_text(self.faults[0].message or self.faults[0].code, key)

    @property
    def refused(self) -> bool:
        """Whether it failed for a reason that sending it again would not cure."""
        return not self.overflowed and not all(_RETRYABLE.search(fault.code) for fault in self.faults)


class _File(BaseModel):
    id: _Name
    bytes: OrDefault[int] = 0


class _Listing(BaseModel):
    data: list[dict[str, Any]]
    has_more: bool | None = None


T = TypeVar("T", bound=BaseModel)

ANSWER_SECONDS = 60
_TRANSFER_SECONDS = 3600
_OURS = "samework_key"


class MissingError(EndpointError):
    """The service has no such batch, file or route."""


class BatchService:
    """Every method raises `CallError` for retryable trouble, and `EndpointError` for any other.

    `chat` makes the ordinary calls that checking an answer may need.
    """

    def __init__(self, endpoint: Endpoint, *, key: str | None) -> None:
        self.endpoint = endpoint
        self._connection = Connection(endpoint, key=key)
        self.key = self._connection.key
        self.chat = CompatibleProvider(endpoint, key=key)

    async def check(self) -> None:
        """For a launch: a gateway may lack the Batch API, and a key may be allowed only to chat. It spends nothing."""
        try:
            await self._ask(_Listing, "GET", "/batches?limit=1", seconds=limits.LOOKUP_SECONDS)
            await self._ask(_Listing, "GET", "/files?purpose=batch&limit=1", seconds=limits.LOOKUP_SECONDS)
        except MissingError:
            raise InputError(f"{self.endpoint.base_url} has no Batch API; launch the audit without `batch`.") from None
        except (CallError, EndpointError) as error:
            raise InputError(f"the Batch API can't be used. {error}") from None

    async def upload(self, key: str, content: IO[bytes]) -> str:
        form = aiohttp.FormData({"purpose": "batch"})
        # On Windows a temporary file is a wrapper, which aiohttp can't send.
        form.add_field(
            "file", getattr(content, "file", content), filename=_file_name(key), content_type="application/octet-stream"
        )
        return (await self._ask(_File, "POST", "/files", form, seconds=_TRANSFER_SECONDS)).id

    async def create(self, key: str, file: str) -> RemoteBatch:
        asked = {"input_file_id": file, "endpoint": "/v1/chat/completions", "completion_window": "24h"}
        return await self._ask(RemoteBatch, "POST", "/batches", asked | {"metadata": {_OURS: key}})

    async def find(self, key: str) -> RemoteBatch | None:
        """None only if the whole list was read."""
        async for each in self._all("/batches", limit=100):
            if isinstance(metadata := each.get("metadata"), dict) and metadata.get(_OURS) == key:
                return await self.get(str(each.get("id")))
        return None

    async def uploads(self, key: str) -> list[str]:
        """The files that were uploaded for this batch, even if their answer was lost."""
        listed = self._all("/files", purpose="batch")
        return [str(each.get("id")) async for each in listed if each.get("filename") == _file_name(key)]

    async def get(self, id: str) -> RemoteBatch:
        return await self._ask(RemoteBatch, "GET", f"/batches/{quote(id, safe='')}")

    async def cancel(self, id: str) -> RemoteBatch:
        return await self._ask(RemoteBatch, "POST", f"/batches/{quote(id, safe='')}/cancel")

    async def download(self, file: str, into: IO[bytes]) -> None:
        """It is checked, since the service's copy is deleted once this one has been read."""
        path = f"/files/{quote(file, safe='')}"
        size = (await self._ask(_File, "GET", path)).bytes
        with self._classified():
            await self._connection.send("GET", f"{path}/content", into=into, seconds=_TRANSFER_SECONDS)
        received = into.tell()
        into.seek(0)
        if received < size or into.read(256).lstrip().startswith(b"<"):
            raise CallError("A file of results did not arrive whole.", retryable=True)

    async def delete(self, file: str) -> None:
        with suppress(MissingError), self._classified():
            await self._connection.send("DELETE", f"/files/{quote(file, safe='')}", seconds=ANSWER_SECONDS)

    async def close(self) -> None:
        await self._connection.close()
        await self.chat.close()

    async def _all(self, path: str, **query: object) -> AsyncIterator[dict[str, Any]]:
        cursors: set[str] = set()
        while True:
            page = await self._ask(_Listing, "GET", f"{path}?{urlencode(query)}")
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
                raise MissingError(f"{url} does not know the batch or its file ({rejection.words}); {fix}.") from None
            error = classify(rejection, self.endpoint, keyed=self.key is not None)
            if isinstance(error, EndpointError) or error.retryable:
                raise error from None
            fix = "check that the key may use batches and files"
            raise EndpointError(f"The Batch API at {url} refused ({rejection.words}); {fix}.") from None


def _file_name(key: str) -> str:
    return f"samework-{key}.jsonl"
