"""Polling batches: each is taken as far as it can go now, up to collecting its results and deleting its files.

Replies are read first, then errors, and last come the calls that no line mentions. So an error never takes the place
of a reply that was paid for, in whatever order and however often they come.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack
from typing import IO

from samework.domain.calls import CallError, EndpointError, Request
from samework.domain.enums import State
from samework.domain.errors import InputError
from samework.domain.money import UnbookedCost, billed, most_it_can_cost, over_budget
from samework.domain.text import listed, storable
from samework.providers.batches import EXPIRED, BatchService, MissingError, RemoteBatch, Result, read_result
from samework.settings.logs import log_event
from samework.store import audits, batches
from samework.store.batches import Batch, Phase
from samework.store.database import Tx, clock, in_chunks
from samework.worker.async_db import read, write
from samework.worker.batches import timing
from samework.worker.batches.context import BatchContext, CallResult, book
from samework.worker.circuit_breakers import OUTAGE_AFTER
from samework.worker.stages.generate import calls_for

_LINES_AT_ONCE = 200
_BYTES_AT_ONCE = 4 * 10**6
_NO_LINE_CAUSES = {
    "completed": "Its batch came back without it.",
    "expired": EXPIRED,
    "failed": "Its batch failed at the service.",
}
_OVERFLOW = "The account’s queue of batches had no room"


async def poll_batch(ctx: BatchContext, batch: Batch) -> None:
    if batch.phase is Phase.SENDING:
        batch = await _reconcile(ctx, batch)
    if batch.phase is Phase.OUT:
        batch = await _poll(ctx, batch)
    if batch.phase is Phase.COLLECTED:
        await _remove_files(ctx, batch)


async def _reconcile(ctx: BatchContext, batch: Batch) -> Batch:
    """Its sending was broken off. It is never asked for twice: it is found, or else given up for a new one."""
    service = await ctx.service()
    # Read before the list is, so that a list which is long in coming is not taken for a later one.
    in_doubt = batch.asked_at and await ctx.seconds_since(batch.asked_at) < timing.DOUBT_SECONDS
    remote = await service.find(batch.key) if batch.files else None
    if remote is None and batch.asked_at:
        if in_doubt:
            return batch
        # Without its file, a request that is still on its way can make no batch after this last search.
        await service.delete(batch.files[0])
        remote = await service.find(batch.key)
    if remote:
        return await ctx.record(batch, phase=Phase.OUT, service_id=remote.id, trouble=None)
    batch = await ctx.record(batch, files=batch.files or await service.uploads(batch.key))
    setback = batch.trouble or "Its sending was broken off."
    return await _finish(ctx, batch, setback=f"A batch could not be sent. {setback}")


async def _poll(ctx: BatchContext, batch: Batch) -> Batch:
    assert batch.service_id, "The service has named a batch that is out."
    service = await ctx.service()
    remote = await service.get(batch.service_id)
    if ctx.job.any_time and not remote.ended and remote.status not in ("cancelling", "finalizing"):
        remote = await service.cancel(remote.id)
    progress = {"status": remote.status, "done": min(batch.calls, remote.completed + remote.failed)}
    if not remote.ended:
        return await ctx.record(batch, **progress, trouble=None)
    files = list(dict.fromkeys([*batch.files, *map(storable, remote.result_files)]))
    batch = await ctx.record(batch, **progress, files=files, ended_at=batch.ended_at or await read(ctx.db, clock))
    with ExitStack() as stack:
        downloads, whole = [], remote.names_its_results
        for id in remote.result_files:
            try:
                await service.download(id, file := stack.enter_context(ctx.scratch_file()))
                downloads.append(file)
            except MissingError:
                whole = False
        if not whole and await ctx.seconds_since(batch.ended_at) < timing.PATIENCE_SECONDS:
            # Not yet there. As trouble, that would let a cancelled audit be deleted just before its replies come.
            return await ctx.record(batch, trouble=None)
        halt = await _Collector(ctx, service, batch, remote, downloads).run()
    if remote.overflowed:
        others = [each for each in await read(ctx.db, ctx.history) if each.id != batch.id]
        room = timing.room_after_overflow(batch, others, remote.token_limit)
        return await _finish(ctx, batch, setback=f"{_OVERFLOW} ({remote.first_error(service.key)}).", room=room)
    if remote.refused:
        fix = "fix that and resume, or clone the audit without batches"
        halt = f"The service refused a batch of calls to {batch.model} ({remote.first_error(service.key)}); {fix}."
    elif remote.status == "cancelled":
        halt = f"A batch of calls to {batch.model} was cancelled at the service; resume to send the rest again."
    return await _finish(ctx, batch, halt=halt)


async def _finish(
    ctx: BatchContext, batch: Batch, *, setback: str | None = None, room: int | None = None, halt: str | None = None
) -> Batch:
    """Calls that it still holds were never made, and wait for another batch."""
    for keys in in_chunks(await read(ctx.db, batches.unanswered, batch.id)):
        await write(ctx.db, book, ctx, batch, [CallResult(key) for key in keys])
    in_a_row = 1 + timing.setbacks_in_a_row([each for each in await read(ctx.db, ctx.history) if each.id < batch.id])
    if setback and in_a_row % timing.MOST_SETBACKS == 0:
        halt = f"{timing.MOST_SETBACKS} batches in a row to {batch.model} never ran; resume later. {setback}"

    def close(tx: Tx) -> Batch:
        ctx.hold_lease(tx)
        if halt and audits.stop(tx, ctx.job.audit_id, State.PAUSED, halt):
            log_event(ctx.job.audit_id, f"The audit is paused. {halt}", unasked=True)
        ended = {"phase": Phase.COLLECTED, "ended_at": batch.ended_at or clock(tx), "trouble": None}
        return batches.change(tx, batch, **ended, setback=setback, room=room)

    return await write(ctx.db, close)


async def _remove_files(ctx: BatchContext, batch: Batch) -> None:
    """They hold student text. One that can't be removed is named to the user, and holds the audit up no longer."""
    service, left = await ctx.service(), {}
    for file in batch.files:
        try:
            await service.delete(file)
        except (CallError, EndpointError) as error:
            if isinstance(error, CallError) and await ctx.seconds_since(batch.ended_at) < timing.PATIENCE_SECONDS:
                raise
            left[file] = str(error)
    trouble = None
    if left:
        trouble = f"Student text is left at the service in {listed(list(left))}; delete it there. {left.popitem()[1]}"
        log_event(ctx.job.audit_id, trouble, unasked=True)
    await ctx.record(batch, phase=Phase.CLOSED, trouble=trouble)


class _Collector:
    def __init__(
        self, ctx: BatchContext, service: BatchService, batch: Batch, remote: RemoteBatch, files: list[IO[bytes]]
    ) -> None:
        self._ctx, self._service, self._batch, self._remote, self._files = ctx, service, batch, remote, files
        self._succeeded: set[str] = set()
        self._torn = self._failures = 0
        self._halt: str | None = None
        self._last_failure: CallError | None = None

    async def run(self) -> str | None:
        """Returns a reason to pause the audit, if there is one. After an error the files can be read again."""
        async for results in self._results():
            self._torn += results.count(None)
            succeeded = [each for each in results if each and each.succeeded]
            self._succeeded.update(each.request for each in succeeded)
            await self._keep_replies(await read(self._ctx.db, self._with_requests, succeeded))
        if await read(self._ctx.db, batches.unanswered, self._batch.id):
            async for results in self._results():
                waited_for = await read(self._ctx.db, self._with_requests, [each for each in results if each])
                await self._book(await asyncio.to_thread(self._errors, waited_for))
            await self._account_for_the_rest()
        if self._failures >= OUTAGE_AFTER and not self._succeeded:
            return f"No call in a batch to {self._batch.model} was answered. {self._last_failure}"
        return self._halt

    async def _results(self) -> AsyncIterator[list[Result | None]]:
        for file in self._files:
            file.seek(0)
            while results := await asyncio.to_thread(_next_results, file):
                self._ctx.check_stop()
                yield results

    def _with_requests(self, tx: Tx, results: Sequence[Result]) -> list[tuple[Result, Request]]:
        """Less those that are booked already, or that this batch never asked for."""
        members = batches.members_waiting_for(tx, self._batch.id, [result.request for result in results])
        calls, _ = calls_for(tx, self._ctx, [trial for _, trial in members])
        return [(result, calls[result.request].request) for result in results if result.request in calls]

    async def _keep_replies(self, results: Sequence[tuple[Result, Request]]) -> None:
        """A reply whose probe can't be made now stays in the service's file, and is read again in a later round."""
        key, price = self._service.key, self._ctx.price
        answers = await asyncio.to_thread(lambda: [result.answer(request, key=key) for result, request in results])
        balance = await read(self._ctx.db, self._ctx.balance)
        probes = UnbookedCost(None if balance.budget is None else max(0.0, balance.left), self._ctx.route.price)
        booked: dict[str, CallResult] = {}
        obstacle: Exception | None = None
        for (_, request), answer in zip(results, answers, strict=True):
            if answer is None or request.key in booked:
                continue
            bill = billed(price, answer.reply) if price else 0
            if probes.budget is not None and price:
                # A budget of exactly nothing would count as none.
                saved = 0 if bill is None else most_it_can_cost(price, request) - bill
                probes.budget = max(probes.budget + saved, 1e-12)
            try:
                await self._service.chat.check(request, answer, probes)
                booked[request.key] = CallResult(request.key, (request, answer.reply), bill)
            except InputError:
                obstacle = EndpointError(over_budget("call", balance.budget))
            except (CallError, EndpointError) as error:
                if isinstance(error, EndpointError) or error.retryable:
                    obstacle = error
                    break
                booked[request.key] = CallResult(request.key, error, bill)
        # First, since they are paid for even if the job has meanwhile passed to another worker.
        if probes.spent or probes.maybe_spent:
            costs = {"spent": probes.spent, "maybe_spent": probes.maybe_spent}
            await write(self._ctx.db, audits.add_spend, self._ctx.job.audit_id, **costs)
        await self._book(list(booked.values()))
        if obstacle:
            raise obstacle

    def _errors(self, results: Sequence[tuple[Result, Request]]) -> list[CallResult]:
        booked = []
        for result, request in results:
            error = result.failure(request, self._service.endpoint, key=self._service.key)
            if isinstance(error, EndpointError):
                self._halt = str(error)
                booked.append(CallResult(request.key))
            else:
                counted = not (error.retryable and self._remote.status == "cancelled")
                booked.append(CallResult(request.key, error if counted else None, None if error.maybe_billed else 0))
        return booked

    async def _account_for_the_rest(self) -> None:
        """As many as the service may have answered keep their ceilings booked, the dearest first."""
        remote, keys = self._remote, await read(self._ctx.db, batches.unanswered, self._batch.id)
        unseen = max(self._torn, remote.completed - len(self._succeeded))
        billable = len(keys) if remote.status == "completed" else unseen
        cause = None if remote.overflowed or remote.refused else _NO_LINE_CAUSES.get(remote.status)
        error = CallError(cause, retryable=True) if cause else None
        for chunk in in_chunks([CallResult(key, error, None if at < billable else 0) for at, key in enumerate(keys)]):
            await self._book(chunk)

    async def _book(self, booked: Sequence[CallResult]) -> None:
        if booked and (failed := await write(self._ctx.db, book, self._ctx, self._batch, booked)):
            self._failures += len(failed)
            self._last_failure = failed[-1]


def _next_results(file: IO[bytes]) -> list[Result | None]:
    results: list[Result | None] = []
    start = file.tell()
    while len(results) < _LINES_AT_ONCE and file.tell() - start < _BYTES_AT_ONCE and (line := file.readline()):
        if line.strip():
            results.append(read_result(line))
    return results
