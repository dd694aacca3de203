"""Batches and files as the service describes them. Odd extras never cost a result."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, Field, OnErrorOmit

from samework.providers.compatible.responses import Maybe, TokenCount

_Name = Annotated[str, Field(pattern=r"^[!-~]{1,512}$")]
_ENDED = ("completed", "failed", "expired", "cancelled")
_PASSING = re.compile("server_error|internal|timeout|unavailable|rate_limit")
_TOKEN_LIMIT = re.compile(r"limit:? ([1-9][0-9,]{0,14}) enqueued", re.IGNORECASE)


class Fault(BaseModel):
    code: Maybe[str] = None
    message: Maybe[str] = None


class _Faults(BaseModel):
    data: list[OnErrorOmit[Fault]]


class _Counts(BaseModel):
    completed: TokenCount = 0
    failed: TokenCount = 0


class Remote(BaseModel):
    """A batch."""

    id: _Name
    status: _Name
    output_file_id: str | None = None
    error_file_id: str | None = None
    request_counts: Maybe[_Counts] = None
    errors: Maybe[_Faults] = None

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
    def counts(self) -> _Counts:
        return self.request_counts or _Counts()

    @property
    def faults(self) -> list[Fault]:
        return self.errors.data if self.errors and self.status == "failed" else []

    @property
    def overflowed(self) -> bool:
        """Whether the account's queue had no room for it."""
        return any(fault.code == "token_limit_exceeded" for fault in self.faults)

    @property
    def token_limit(self) -> int | None:
        found = _TOKEN_LIMIT.search(" ".join(fault.message or "" for fault in self.faults))
        return int(found[1].replace(",", "")) if found else None

    @property
    def refused(self) -> bool:
        """Whether it failed for a reason that sending it again would not cure."""
        return not self.overflowed and not all(_PASSING.search(fault.code or "") for fault in self.faults)


class File(BaseModel):
    id: _Name
    bytes: Maybe[int] = None


class Listing(BaseModel):
    data: list[dict[str, Any]]
    has_more: bool | None = None
