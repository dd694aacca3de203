"""Liveness checks, for calls that a person is waiting for: at launch, and in Try three calls.

Time alone can't tell a model that is thinking from a server that has hung. A second call, one token long, can.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from samework.domain.calls import Message
from samework.domain.spec import Endpoint
from samework.providers import limits
from samework.providers.base import NoAnswerError

T = TypeVar("T")

SMALL_TALK = (Message("user", "Say hello in one word."),)
# How Ollama, llama.cpp and LM Studio sign their lists. They load weights in a call, and may take one call at a time.
QUEUEING_OWNERS = ("library", "llamacpp", "organization_owner")
_USUAL_TIMEOUT = Endpoint.model_fields["timeout"].default
_LOG = logging.getLogger("samework.launch")


class Liveness:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._said: set[str] = set()
        # Whoever sets a timeout knows how long their server takes.
        self._trusted = endpoint.timeout != _USUAL_TIMEOUT

    @contextmanager
    def waiting_for(self, what: str, *, seconds: float) -> Iterator[None]:
        """Says what is being waited for, unless it comes in a moment."""
        words = f"Waiting up to {seconds:g} seconds for {self._endpoint.base_url} to {what}."
        timer = asyncio.get_running_loop().call_later(limits.NOTICE_SECONDS, self._say, words)
        try:
            yield
        finally:
            timer.cancel()

    async def watch(self, call: Awaitable[T], *, model: str, is_alive: Callable[[], Awaitable[bool]]) -> T:
        """The call has the endpoint's whole timeout only once the server is known to be alive."""
        url, timeout, seconds = self._endpoint.base_url, self._endpoint.timeout, limits.SILENT_SECONDS
        what = f"answer a call to “{model}”"
        if self._trusted:
            with self.waiting_for(what, seconds=timeout):
                return await call

        async def extend() -> None:
            await asyncio.sleep(seconds / 3)
            if await is_alive() and not deadline.expired():
                deadline.reschedule(None)
                self._trusted = True
                self._say(f"{url} is up, and “{model}” is slow. Waiting up to {timeout:g} seconds for each call.")

        deadline = asyncio.timeout(seconds)
        check = asyncio.create_task(extend())
        try:
            async with deadline:
                with self.waiting_for(what, seconds=seconds):
                    return await call
        except TimeoutError:
            cause = f"{url} took a call to “{model}” and gave no answer in {seconds:g} seconds"
            fix = f"check the server and its log, or if it is only slow, set the endpoint's timeout to {2 * timeout:g}"
            raise NoAnswerError(f"{cause}; {fix}. The call may still be billed.") from None
        finally:
            check.cancel()
            await asyncio.wait([check])  # So that its own call is booked.

    def _say(self, words: str) -> None:
        if words not in self._said:
            self._said.add(words)
            _LOG.warning(words)
