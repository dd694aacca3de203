"""Reading an ended batch's files into the cache.

Replies are read first, then errors, and last come the calls that no line tells of. So an error never takes the place
of a reply that was paid for, in whatever order and however often they come.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack
from typing import IO

from samework.domain.calls import CallError, EndpointError, Request
from samework.domain.errors import InputError
from samework.domain.money import Tab, billed, most_it_can_cost, over_budget
from samework.providers.batches import EXPIRED, BatchService, MissingError, RemoteBatch, Result, read_result
from samework.store import audits, batches
from samework.store.batches import Batch
from samework.store.database import Tx, in_chunks
from samework.worker.batches import timing
from samework.worker.batches.batch_context import BatchContext
from samework.worker.batches.booking import Ending, book
from samework.worker.batches.requests import requests_of
from samework.worker.dispatch.calls import OUTAGE_AFTER
from samework.worker.offload import read, write

_LINES_AT_ONCE = 200
_BYTES_AT_ONCE = 4 * 10**6
_UNTOLD = {
    "completed": "Its batch came back without it.",
    "expired": EXPIRED,
    "failed": "Its batch failed at the service.",
}


class NotReady(Exception):
    """A batch has ended, and the service does not have its results yet."""


async def collect(ctx: BatchContext, batch: Batch, remote: RemoteBatch) -> str | None:
    """Returns a reason to pause the audit, if there is one. After an error it can be called again."""
    service = await ctx.service()
    with ExitStack() as stack:
        files, whole = [], remote.names_its_results
        for id in remote.result_files:
            try:
                await service.download(id, file := stack.enter_context(ctx.scratch_file()))
                files.append(file)
            except MissingError:
                whole = False
        if not whole and await ctx.seconds_since(batch.ended_at) < timing.PATIENCE_SECONDS:
            raise NotReady
        return await _Collector(ctx, service, batch, remote, files).run()


class _Collector:
    def __init__(
        self, ctx: BatchContext, service: BatchService, batch: Batch, remote: RemoteBatch, files: list[IO[bytes]]
    ) -> None:
        self._ctx, self._service, self._batch, self._remote, self._files = ctx, service, batch, remote, files
        self._db = ctx.work.db
        self._succeeded: set[str] = set()
        self._torn = self._failures = 0
        self._halt: str | None = None
        self._last_failure: CallError | None = None

    async def run(self) -> str | None:
        async for results in self._results():
            self._torn += results.count(None)
            succeeded = [each for each in results if each and each.succeeded]
            self._succeeded.update(each.request for each in succeeded)
            await self._keep_replies(await read(self._db, self._with_requests, succeeded))
        if await read(self._db, batches.unanswered, self._batch.id):
            async for results in self._results():
                waited_for = await read(self._db, self._with_requests, [each for each in results if each])
                await self._book(await asyncio.to_thread(self._errors, waited_for))
            await self._account_for_the_rest()
        if self._failures >= OUTAGE_AFTER and not self._succeeded:
            return f"No call in a batch to {self._batch.model} was answered. {self._last_failure}"
        return self._halt

    async def _results(self) -> AsyncIterator[list[Result | None]]:
        for file in self._files:
            file.seek(0)
            while results := await asyncio.to_thread(_next_results, file):
                self._ctx.go_on()
                yield results

    def _with_requests(self, tx: Tx, results: Sequence[Result]) -> list[tuple[Result, Request]]:
        """Less those that are booked already, or that this batch never asked for."""
        asking = batches.members_waiting_for(tx, self._batch.id, [result.request for result in results])
        first = {member.request: trial for member, trial in reversed(asking)}
        requests = dict(zip(first, requests_of(tx, self._ctx.work, list(first.values())), strict=True))
        return [(each, found) for each in results if isinstance(found := requests.get(each.request), Request)]

    async def _keep_replies(self, results: Sequence[tuple[Result, Request]]) -> None:
        """A reply whose probe can't be made now stays in the service's file, and is read again in a later round."""
        key, price = self._service.key, self._ctx.price
        answers = await asyncio.to_thread(lambda: [result.answer(request, key=key) for result, request in results])
        balance = await read(self._db, self._ctx.balance)
        probes, endings = Tab(None if balance.budget is None else max(0.0, balance.left), self._ctx.route.price), {}
        obstacle: Exception | None = None
        for (_, request), answer in zip(results, answers, strict=True):
            if answer is None or request.key in endings:
                continue
            bill = billed(price, answer.reply) if price else 0
            if probes.budget is not None and price:
                # A budget of exactly nothing would count as none.
                saved = 0 if bill is None else most_it_can_cost(price, request) - bill
                probes.budget = max(probes.budget + saved, 1e-12)
            try:
                await self._service.chat.check(request, answer, probes)
                endings[request.key] = Ending(request.key, (request, answer.reply), bill)
            except InputError:
                obstacle = EndpointError(over_budget("call", balance.budget))
            except (CallError, EndpointError) as error:
                if isinstance(error, EndpointError) or error.retryable:
                    obstacle = error
                    break
                endings[request.key] = Ending(request.key, error, bill)
        # First, since they are paid for even if the job has meanwhile passed to another worker.
        if probes.spent or probes.maybe_spent:
            costs = {"spent": probes.spent, "maybe_spent": probes.maybe_spent}
            await write(self._db, audits.add_spend, self._ctx.audit_id, **costs)
        await self._book(list(endings.values()))
        if obstacle:
            raise obstacle

    def _errors(self, results: Sequence[tuple[Result, Request]]) -> list[Ending]:
        endings = []
        for result, request in results:
            error = result.failure(request, self._service.endpoint, key=self._service.key)
            if isinstance(error, EndpointError):
                self._halt = str(error)
                endings.append(Ending(request.key))
            else:
                counted = not (error.retryable and self._remote.status == "cancelled")
                endings.append(Ending(request.key, error if counted else None, None if error.maybe_billed else 0))
        return endings

    async def _account_for_the_rest(self) -> None:
        """As many as the service may have answered keep their ceilings booked, the dearest first."""
        remote, keys = self._remote, await read(self._db, batches.unanswered, self._batch.id)
        unseen = max(self._torn, remote.counts.completed - len(self._succeeded))
        billable = len(keys) if remote.status == "completed" else unseen
        cause = None if remote.overflowed or remote.refused else _UNTOLD.get(remote.status)
        error = CallError(cause, retryable=True) if cause else None
        for chunk in in_chunks([Ending(key, error, None if at < billable else 0) for at, key in enumerate(keys)]):
            await self._book(chunk)

    async def _book(self, endings: Sequence[Ending]) -> None:
        if endings and (failed := await write(self._db, book, self._ctx, self._batch, endings)):
            self._failures += len(failed)
            self._last_failure = failed[-1]


def _next_results(file: IO[bytes]) -> list[Result | None]:
    results: list[Result | None] = []
    start = file.tell()
    while len(results) < _LINES_AT_ONCE and file.tell() - start < _BYTES_AT_ONCE and (line := file.readline()):
        if line.strip():
            results.append(read_result(line))
    return results
