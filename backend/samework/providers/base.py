"""What the engine asks of a place that serves models."""

from typing import Protocol

from samework.domain.calls import CallError, Reply, Request, Sampling
from samework.domain.money import Tab


class NoAnswerError(CallError):
    """A timeout: the server took the call, and may yet carry it out."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retryable=True, maybe_billed=True)


class Provider(Protocol):
    """A provider lives on one event loop, and is cheap to make: SDKs and weights load on first use."""

    concurrency: int
    """How many calls to `complete` the engine may have under way."""

    def missing_extra(self) -> str | None:
        """What this machine lacks to make calls, as a sentence with the install command."""

    async def identify(self, model: str) -> str:
        """Check, without spending a call, that the model can be reached, and return its requests' `source`.

        It may run on a machine that lacks the extra. Raises `InputError`.
        """

    async def negotiate(self, request: Request, tab: Tab) -> tuple[Sampling, Reply | None]:
        """The nearest settings that the model takes, and the reply under them if a call was needed to learn it.

        They always have a `max_tokens`, since a budget needs a ceiling. Every call goes on the `tab`.
        Raises `InputError`.
        """

    async def complete(self, request: Request, tab: Tab) -> Reply:
        """One attempt. What it costs goes on the `tab`, reply or not, and is within `most_an_attempt_can_cost`.

        Raises `CallError` if this call has no reply, and `EndpointError` if no call can have one.
        """

    async def close(self) -> None: ...
