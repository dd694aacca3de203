"""One transaction for some of a batch's calls: their replies, their trials, and their bills for their ceilings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.calls import CallError, Reply, Request
from samework.domain.enums import Status
from samework.store import audits, batches, responses, trials
from samework.store.batches import Batch, Member
from samework.store.database import Tx
from samework.worker.batches.batch_context import BatchContext

MOST_SENDS = 3


@dataclass(frozen=True)
class Ending:
    """One with no `outcome` is sent again, and the try is not counted. A `bill` of None keeps its ceiling booked."""

    key: str
    outcome: tuple[Request, Reply] | CallError | None = None
    bill: float | None = 0


def book(tx: Tx, ctx: BatchContext, batch: Batch, endings: Sequence[Ending]) -> list[CallError]:
    """A call leaves its batch as it is booked, so none is booked twice. Returns the errors that failed one for good."""
    ctx.hold(tx)
    waiting: dict[str, list[Member]] = defaultdict(list)
    for member, _ in batches.members_waiting_for(tx, batch.id, [ending.key for ending in endings]):
        waiting[member.request].append(member)
    answered, settled, failed = [], [], []
    again: dict[bool, list[int]] = {True: [], False: []}
    spent = freed = 0.0
    for ending in endings:
        if not (its := waiting.pop(ending.key, None)):
            continue
        ids, outcome = [member.trial_id for member in its], ending.outcome
        if ending.bill is not None:
            spent += ending.bill
            freed += sum(member.ceiling for member in its)
        if isinstance(outcome, tuple):
            answered.append(outcome)
            settled += trials.settlements(ids, ending.key)
        elif outcome is None or (outcome.retryable and its[0].failures + 1 < MOST_SENDS):
            again[outcome is not None] += ids
        else:
            settled += trials.settlements(ids, outcome)
            failed += [outcome] if outcome.status is Status.FAILED else []
    responses.save(tx, answered)
    trials.settle(tx, settled)
    batches.remove_members(tx, [each.trial_id for each in settled])
    for counted, ids in again.items():
        batches.release_members(tx, ids, failed=counted)
    batches.free_money(tx, ctx.audit_id, freed)
    audits.add_spend(tx, ctx.audit_id, spent=spent)
    return failed
