"""GPU scheduling: a worker holds one model at a time, and loading another can take minutes."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from samework.store.jobs import Backlog

# How long a model keeps the GPU while another audit waits for a different one.
TIME_SLICE_SECONDS = 600.0
# Long enough to bridge the step from writing histories to scoring.
IDLE_SECONDS = 10.0


class Gpu:
    def __init__(self, unload: Callable[[str], Awaitable[None]]) -> None:
        self._unload = unload
        self._group: str | None = None
        self._jobs = 0
        self._loaded_at = self._used_at = 0.0
        self._changing = asyncio.Lock()
        self._served_at: dict[str, float] = {}

    @asynccontextmanager
    async def turn(self, group: str, backlogs: Sequence[Backlog]) -> AsyncIterator[bool]:
        """Whether a job of this group may run now. `backlogs` is all the GPU work that there is, oldest first."""
        async with self._changing:
            allowed = group == self._next_group(backlogs) and (group == self._group or not self._jobs)
            if allowed and group != self._group:
                await self._free()
                self._group, self._loaded_at = group, time.monotonic()
            if allowed:
                self._jobs += 1
                self._served_at |= {each.audit_id: time.monotonic() for each in backlogs if each.group == group}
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

    def _next_group(self, backlogs: Sequence[Backlog]) -> str | None:
        claimable = [backlog for backlog in backlogs if backlog.claimable]
        served = {backlog.audit_id for backlog in backlogs if backlog.group == self._group}
        if time.monotonic() > self._loaded_at + TIME_SLICE_SECONDS:
            # An audit's own models go one after another. Only another audit is worth a change of model.
            kept_waiting = [each for each in claimable if each.audit_id not in served and not each.leased]
            if kept_waiting:
                return min(kept_waiting, key=lambda each: self._served_at.get(each.audit_id, 0)).group
        if served and (self._jobs or any(backlog.group == self._group for backlog in claimable)):
            return self._group
        return min(claimable, key=lambda backlog: backlog.leased).group if claimable else None

    async def _free(self) -> None:
        group, self._group = self._group, None
        if group:
            await self._unload(group)
