"""Where an audit's batches stand, for its pages and the terminal."""

from samework.domain.enums import AFTER_THE_TRIALS, State
from samework.domain.money import dollars
from samework.domain.plan import AuditRecord
from samework.domain.text import count_of, listed
from samework.frontend.prose.numbers import timestamp
from samework.store.batches import Batch, BatchProgress, Phase

_STATUSES = {
    "validating": "Being checked",
    "in_progress": "In progress",
    "finalizing": "Finishing",
    "cancelling": "Being cancelled",
}


def batch_lines(audit: AuditRecord, progress: BatchProgress) -> list[str]:
    """Once all is collected, only files that were left at the service are worth a word."""
    troubles = list(dict.fromkeys(batch.trouble for batch in progress.batches if batch.trouble))
    if audit.state is State.CANCELLED:
        return [*_cancelling(progress), *troubles]
    if not audit.plan.batched or audit.stage in AFTER_THE_TRIALS:
        return troubles
    lines = [*_out(progress), *_waiting(audit, progress), *troubles]
    if audit.state is not State.RUNNING:
        kept = "What is out goes on and is billed. Resume within 30 days to collect it, or cancel to stop it."
        return [*lines, kept] if progress.pending else lines
    lines.append("A batch can take up to 24 hours.")
    if any(batch.phase is Phase.OUT for batch in progress.batches):
        rest = " and send the rest" if progress.unsent else ""
        lines[-1] += f" You can switch this computer off: once started again, Samework will collect the replies{rest}."
    if usual := [model for model in audit.plan.models if model not in audit.plan.batched]:
        verb = "is" if len(usual) == 1 else "are"
        lines.append(f"{listed(usual, most=3)} {verb} called as usual, not in batches, and only while Samework runs.")
    if progress.set_aside:
        lines.append(f"Until their bills come, batches count at the most they can cost: {dollars(progress.set_aside)}.")
    return lines


def batch_status(batch: Batch) -> str:
    return "Being sent" if batch.phase is Phase.SENDING else _STATUSES.get(batch.status or "", "Being collected")


def _out(progress: BatchProgress) -> list[str]:
    out = [batch for batch in progress.batches if batch.phase is Phase.OUT]
    if not out:
        return ["A batch is being sent."] if progress.pending else []
    done, calls = sum(batch.done for batch in out), sum(batch.calls for batch in out)
    subject = f"{count_of(len(out), 'batch has', 'batches have')} been out since {timestamp(out[0].created_at)}"
    return [f"{subject}, with {done:,} of {count_of(calls, 'call')} done."]


def _waiting(audit: AuditRecord, progress: BatchProgress) -> list[str]:
    if not (progress.unsent and progress.batches):
        first = ", once the other paid calls are made" if audit.budget and audit.plan.paid_as_usual else ""
        return [] if progress.batches else [f"Calls to {listed(audit.plan.batched, most=3)} will go in batches{first}."]
    latest = {batch.model: batch for batch in progress.batches}.values()
    setbacks = dict.fromkeys(batch.setback for batch in latest if batch.setback)
    return [f"{count_of(progress.unsent, 'trial waits', 'trials wait')} for a later batch.", *setbacks]


def _cancelling(progress: BatchProgress) -> list[str]:
    if not (left := [batch for batch in progress.batches if batch.phase is not Phase.CLOSED]):
        return []
    being = f"{count_of(len(left), 'batch is', 'batches are')} being cancelled, which can take ten minutes."
    return [being, "The calls that were made are billed. Their replies are collected while a dashboard or worker runs."]
