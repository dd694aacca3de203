"""The client for OpenAI's Batch API: files of calls that are answered within a day, at half the price."""

import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

from openai import AsyncOpenAI
from openai.pagination import AsyncCursorPage
from openai.types import Batch, BatchError, FileObject
from pydantic import AliasPath, BaseModel, Field, StrictInt

from samework.domain.calls import CallError, EndpointError, Request
from samework.domain.errors import InputError
from samework.domain.spec import Endpoint
from samework.providers import limits
from samework.providers.compatible import sdk
from samework.providers.compatible.connection import Connection
from samework.providers.compatible.errors import Rejection, classify, rejection_inside
from samework.providers.compatible.provider import CompatibleProvider
from samework.providers.compatible.redaction import error_text
from samework.providers.compatible.request_body import request_body
from samework.providers.compatible.responses import Answer, Maybe, read_answer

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


_NAME = re.compile(r"[!-~]{1,512}")
_ENDED = ("completed", "failed", "expired", "cancelled")
_RETRYABLE = re.compile("server_error|internal|timeout|unavailable|rate_limit")
_TOKEN_LIMIT = re.compile(r"limit:? ([1-9][0-9,]{0,14}) enqueued", re.IGNORECASE)


class RemoteBatch:
    """What the service's description of a batch means. Raises `ValueError` or `TypeError` if it describes none."""

    def __init__(self, batch: Batch) -> None:
        if not (_NAME.fullmatch(batch.id) and _NAME.fullmatch(batch.status)):
            raise ValueError(batch.id)
        self.id, self.status, self.ended = batch.id, batch.status, batch.status in _ENDED
        self.completed = _count(getattr(batch.request_counts, "completed", 0))
        self.failed = _count(getattr(batch.request_counts, "failed", 0))
        self._has_output = bool(batch.output_file_id)
        self.result_files = list(dict.fromkeys(str(id) for id in (batch.output_file_id, batch.error_file_id) if id))
        errors = getattr(batch.errors, "data", None) if batch.status == "failed" else None
        faults = [error for error in errors or () if isinstance(error, BatchError)]
        self._codes = [str(fault.code) for fault in faults]
        self._messages = [str(fault.message or fault.code) for fault in faults]

    @property
    def names_its_results(self) -> bool:
        """False while it lacks a file that it must have. One that is completed has told of its calls in some file."""
        return self._has_output if self.completed else bool(self.result_files) or self.status != "completed"

    @property
    def overflowed(self) -> bool:
        """Whether the account's queue had no room for it."""
        return "token_limit_exceeded" in self._codes

    @property
    def token_limit(self) -> int | None:
        found = _TOKEN_LIMIT.search(" ".join(self._messages))
        return int(found[1].replace(",", "")) if found else None

    def first_error(self, key: str | None) -> str:
        return error_text(self._messages[0], key)

    @property
    def refused(self) -> bool:
        """Whether it failed for a reason that sending it again would not cure."""
        return not self.overflowed and not all(map(_RETRYABLE.search, self._codes))


def _count(given: object) -> int:
    """An odd count never costs a result."""
    return max(0, given) if isinstance(given, int) else 0


T = TypeVar("T", Batch, FileObject)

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
            with self._sdk(seconds=limits.LOOKUP_SECONDS) as openai:
                _ids(await openai.batches.list(limit=1))
                _ids(await openai.files.list(purpose="batch", limit=1))
        except MissingError:
            raise InputError(f"{self.endpoint.base_url} has no Batch API; launch the audit without `batch`.") from None
        except (CallError, EndpointError) as error:
            raise InputError(f"the Batch API can't be used. {error}") from None

    async def upload(self, key: str, content: IO[bytes]) -> str:
        with self._sdk(seconds=_TRANSFER_SECONDS) as openai:
            file = await openai.files.create(file=(_file_name(key), content), purpose="batch")
            if not _NAME.fullmatch(file.id):
                raise ValueError(file.id)
        return file.id

    async def create(self, key: str, file: str) -> RemoteBatch:
        with self._sdk() as openai:
            batch = await openai.batches.create(
                input_file_id=file, endpoint="/v1/chat/completions", completion_window="24h", metadata={_OURS: key}
            )
            return RemoteBatch(batch)

    async def find(self, key: str) -> RemoteBatch | None:
        """None only if the whole list was read."""
        with self._sdk() as openai:
            async for each in self._all(await openai.batches.list(limit=100)):
                if isinstance(each.metadata, dict) and each.metadata.get(_OURS) == key:
                    return await self.get(each.id)
        return None

    async def uploads(self, key: str) -> list[str]:
        """The files that were uploaded for this batch, even if their answer was lost."""
        with self._sdk() as openai:
            listed = self._all(await openai.files.list(purpose="batch"))
            return [each.id async for each in listed if each.filename == _file_name(key)]

    async def get(self, id: str) -> RemoteBatch:
        with self._sdk() as openai:
            return RemoteBatch(await openai.batches.retrieve(id))

    async def cancel(self, id: str) -> RemoteBatch:
        with self._sdk() as openai:
            return RemoteBatch(await openai.batches.cancel(id))

    async def download(self, file: str, into: IO[bytes]) -> None:
        """It is checked, since the service's copy is deleted once this one has been read."""
        with self._sdk() as openai:
            described = await openai.files.retrieve(file)
            if not described.id:
                raise ValueError(file)
        with self._sdk(seconds=_TRANSFER_SECONDS, into=into) as openai:
            await openai.files.content(file)
        received = into.tell()
        into.seek(0)
        if received < _count(described.bytes) or into.read(256).lstrip().startswith(b"<"):
            raise CallError("A file of results did not arrive whole.", retryable=True)

    async def delete(self, file: str) -> None:
        with suppress(MissingError), self._sdk() as openai:
            await openai.files.delete(file)

    async def close(self) -> None:
        await self._connection.close()
        await self.chat.close()

    async def _all(self, first: AsyncCursorPage[T]) -> AsyncIterator[T]:
        """The SDK would take a broken page for the last, and go round a list that repeats itself for ever."""
        seen: set[tuple[str, ...]] = set()
        async for page in first.iter_pages():
            if (ids := _ids(page)) in seen:
                raise CallError(f"A list at {self.endpoint.base_url} has no end.", retryable=True)
            seen.add(ids)
            for each in page.data:
                yield each

    @contextmanager
    def _sdk(self, *, seconds: float = ANSWER_SECONDS, into: IO[bytes] | None = None) -> Iterator[AsyncOpenAI]:
        url = self.endpoint.base_url
        try:
            yield sdk.client(self._connection, seconds=seconds, into=into)
        except (ValueError, TypeError, AttributeError):  # The SDK passes on whatever shape an answer has.
            raise CallError(f"{url} did not answer as the Batch API does.", retryable=True) from None
        except Rejection as rejection:
            if rejection.status in (404, 405, 501):
                fix = "use a key of the project that sent it"
                raise MissingError(f"{url} does not know the batch or its file ({rejection.words}); {fix}.") from None
            error = classify(rejection, self.endpoint, keyed=self.key is not None)
            if isinstance(error, EndpointError) or error.retryable:
                raise error from None
            fix = "check that the key may use batches and files"
            raise EndpointError(f"The Batch API at {url} refused ({rejection.words}); {fix}.") from None


def _ids(page: AsyncCursorPage[T]) -> tuple[str, ...]:
    if not (isinstance(page.data, list) and all(isinstance(each.id, str) for each in page.data)):
        raise ValueError("It is no list.")
    return tuple(each.id for each in page.data)


def _file_name(key: str) -> str:
    return f"samework-{key}.jsonl"
