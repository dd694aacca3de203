"""The provider interface: what a provider declares of itself, and the client that makes its calls."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from samework.domain.calls import CallError, Reply, Request, Sampling
from samework.domain.enums import Queue
from samework.domain.money import UnbookedCost
from samework.domain.plan import Host
from samework.domain.spec import Price
from samework.providers.limits import usual_limit

if TYPE_CHECKING:
    from samework.providers.batches import BatchService


class NoAnswerError(CallError):
    """A timeout: the server took the call, and may yet carry it out."""

    def __init__(self, message: str) -> None:
        super().__init__(message, retryable=True, maybe_billed=True)


class Provider(ABC):
    """A client. It lives on one event loop, and is cheap to make: SDKs and weights load on first use."""

    @abstractmethod
    async def identify(self, model: str) -> str:
        """Check, without spending a call, that the model can be reached, and return its requests' `source`.

        That is an address, or prefix@revision. It may run on a machine that lacks the extra. Raises `InputError`.
        """

    @abstractmethod
    async def complete(self, request: Request, unbooked: UnbookedCost) -> Reply:
        """One attempt. Its cost is added to `unbooked`, reply or not, and is within `most_an_attempt_can_cost`.

        Raises `CallError` if this call has no reply, and `EndpointError` if no call can have one.
        """

    async def negotiate(self, request: Request, unbooked: UnbookedCost) -> tuple[Sampling, Reply | None]:
        """The nearest settings that the model takes, and the reply under them if a call was needed to learn it.

        They always have a `max_tokens`, since a budget needs a ceiling. Every cost is added to `unbooked`.
        Raises `InputError`. By default there are no log-probabilities, no prefilled reply and no constrained choice.
        """
        plain = replace(request.sampling, logprobs=False, reply_start="", choices=())
        return replace(plain, max_tokens=plain.max_tokens or usual_limit(plain)), None

    def missing_extra(self) -> str | None:
        """What this machine lacks to make calls, as a sentence with the install command."""
        return None

    async def list_models(self) -> list[str]:
        return []

    async def close(self) -> None:
        return None


class Opener(Protocol):
    def __call__(self, *, key: str | None = None, interactive: bool = False) -> Provider:
        """`interactive` is for calls that a person waits for: they are told of a wait, and a silent server is left."""


@dataclass(frozen=True, kw_only=True)
class ProviderInfo:
    """All that other packages know of a provider, under one model's settings. It must be quick to import."""

    summary: str
    """Its line on the Models page."""
    hint: str = ""
    """For the launch form: what follows its prefix in a model's name."""
    open: Opener
    open_batches: Callable[[str | None], "BatchService"] | None = None
    """From a key to its Batch API, if it has one."""
    spec_field: str | None = None
    """The spec's mapping from model names to its settings, if it has any."""
    settings: Host = None
    """As the plan stores them."""
    identity: object
    """The provider and those of its settings that can change a reply, as JSON. Stored keys hold it."""
    price: Price | None
    """Where the user gives none. None is unknown."""
    pinned: bool
    """Whether its source names a revision. If not, a model can change under its name, and is checked for drift."""
    address: str | None = None
    """That of a server which all workers share, with its limits. Otherwise each worker runs the model itself."""
    loads_weights: bool = False
    """Whether a model is a folder or a Hugging Face name, which takes a while to load, and needs a GPU worker."""
    starts_server: bool = False
    """Whether it does so in a process of its own, which only a worker may start."""
    own_sampling: Sampling | None = None
    """Set if it takes slots in place of a chat. It then only grades, and none of a task's settings is sent."""
    runs_code: bool = False
    """Whether a model is a user's function, which only a command or the Python API may call."""
    concurrency: int = 8
    requests_per_minute: int | None = None
    tokens_per_minute: int | None = None
    retries: int = 3
    cache_minimum: int | None = None
    """The tokens from which a repeated prefix is billed as cached, if its service is known to do that."""

    @property
    def runs_in_process(self) -> bool:
        """Whether the worker holds the weights itself, so that no request is sent anywhere."""
        return self.loads_weights and not self.starts_server

    @property
    def queue(self) -> Queue:
        return Queue.GPU if self.loads_weights else Queue.API
