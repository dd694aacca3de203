"""Which model has this worker's GPU. It holds one at a time, and loading another can take minutes."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from samework.store.jobs import Backlog

# How long a model keeps the GPU while another audit waits for a different one.
TURN_SECONDS = 600.0
# Long enough to bridge the step from writing histories to scoring.
IDLE_SECONDS = 10.0


class Gpu:
    def __init__(self, unload: Callable[[str], Awaitable[None]]) -> None:
        self._unload = unload
        self._lane: str | None = None
        self._jobs = 0
        self._loaded_at = self._used_at = 0.0
        self._changing = asyncio.Lock()
        self._served_at: dict[str, float] = {}

    @asynccontextmanager
    async def turn(self, lane: str, backlogs: Sequence[Backlog]) -> AsyncIterator[bool]:
        """Whether a job of this lane may run now. `backlogs` is all the GPU work that there is, oldest first."""
        async with self._changing:
            allowed = lane == self._next_lane(backlogs) and (lane == self._lane or not self._jobs)
            if allowed and lane != self._lane:
                await self._free()
                self._lane, self._loaded_at = lane, time.monotonic()
            if allowed:
                self._jobs += 1
                self._served_at |= {each.audit_id: time.monotonic() for each in backlogs if each.lane == lane}
        try:
            yield allowed
        finally:
            if allowed:
                self._jobs -= 1
                self._used_at = time.monotonic()

    async def free_if_idle(self) -> None:
        async with self._changing:
            if not self._jobs and time.monotonic() > self._used_at + IDLE_SECONDS:
                await self._free()

    def _next_lane(self, backlogs: Sequence[Backlog]) -> str | None:
        open_ones = [backlog for backlog in backlogs if backlog.claimable]
        served = {backlog.audit_id for backlog in backlogs if backlog.lane == self._lane}
        if time.monotonic() > self._loaded_at + TURN_SECONDS:
            # An audit's own models go one after another. Only another audit is worth a change of model.
            kept_waiting = [each for each in open_ones if each.audit_id not in served and not each.leased]
            if kept_waiting:
                return min(kept_waiting, key=lambda each: self._served_at.get(each.audit_id, 0)).lane
        if served and (self._jobs or any(backlog.lane == self._lane for backlog in open_ones)):
            return self._lane
        return min(open_ones, key=lambda backlog: backlog.leased).lane if open_ones else None

    async def _free(self) -> None:
        lane, self._lane = self._lane, None
        if lane:
            await self._unload(lane)
