"""Making replies durable, in batches that grow with the load."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.calls import CallError, Reply, Request
from samework.store import responses, trials
from samework.store.database import Database, Tx
from samework.store.trials import Settlement
from samework.worker.offload import write


@dataclass(frozen=True)
class Answer:
    """How a call ended, and the trials that were waiting for it."""

    request: Request
    outcome: Reply | CallError
    trial_ids: Sequence[int]

    def settlements(self) -> list[Settlement]:
        if isinstance(self.outcome, CallError):
            return [Settlement(id, status=self.outcome.status, error=str(self.outcome)) for id in self.trial_ids]
        return [Settlement(id, self.request.key, cached=twin > 0) for twin, id in enumerate(self.trial_ids)]


class Recorder:
    """Whatever arrives during one commit goes into the next, so a reply never waits for a batch to fill."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: list[Answer] = []
        self._next: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    async def record(self, answer: Answer) -> None:
        """Returns once it is on disk. Cancelling the caller does not lose it."""
        self._waiting.append(answer)
        self._next = self._next or asyncio.create_task(self._commit())
        await asyncio.shield(self._next)

    async def drain(self) -> None:
        if self._next:
            await asyncio.wait([self._next])
        async with self._turn:
            return

    async def _commit(self) -> None:
        async with self._turn:
            batch, self._waiting, self._next = self._waiting, [], None
            await write(self._db, _store, batch)


def _store(tx: Tx, batch: list[Answer]) -> None:
    responses.save(tx, [(answer.request, answer.outcome) for answer in batch if isinstance(answer.outcome, Reply)])
    trials.settle(tx, [settlement for answer in batch for settlement in answer.settlements()])
