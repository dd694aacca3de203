"""Runs jobs on one loaded model, in batches that fit memory, so that a failure costs only the job at fault."""

import threading
from collections.abc import Sequence
from pathlib import Path

import torch

from samework.domain.calls import CallError, EndpointError
from samework.providers.local.decoders import decoder_for
from samework.providers.local.draft import Draft
from samework.providers.local.job import Job, first_line
from samework.providers.local.model import load, release_memory


class Runner:
    def __init__(self, folder: Path, *, name: str, revision: str, stopped: threading.Event) -> None:
        self._name = name
        try:
            self._model = load(folder, revision=revision)
        except Exception as error:
            if _is_out_of_memory(error):
                raise self._too_big() from error
            raise
        _interrupt_when(stopped, self._model.network)
        with torch.inference_mode():
            self._decoder = decoder_for(self._model.network)

    def run(self, jobs: Sequence[Job]) -> None:
        drafts = [draft for job in jobs if job.wanted and (draft := self._draft(job))]
        # In this order each prompt comes next to the one that it shares most with.
        drafts.sort(key=lambda draft: draft.prompt)
        with torch.inference_mode():
            while drafts:
                size = self._fitting(drafts)
                self._write(drafts[:size])
                del drafts[:size]

    def _draft(self, job: Job) -> Draft | None:
        try:
            return Draft(job, self._model)
        except CallError as error:
            job.settle(error)
        except Exception as error:
            job.settle(CallError(f"The prompt could not be turned into tokens ({first_line(error)})."))
        return None

    def _fitting(self, drafts: Sequence[Draft]) -> int:
        """How many of the leading drafts make a batch: at least one."""
        prompt = reply = 0
        for rows, draft in enumerate(drafts, start=1):
            prompt, reply = max(prompt, len(draft.prompt)), max(reply, draft.max_tokens)
            if rows > 1 and rows * (prompt + reply) > self._decoder.room:
                return rows - 1
        return len(drafts)

    def _write(self, drafts: Sequence[Draft], *, last_try: bool = False) -> None:
        try:
            self._decoder.write(drafts)
            return
        except Exception as error:
            # Only words are kept: the error's traceback holds on to the tensors that filled the memory.
            out_of_memory, reason = _is_out_of_memory(error), first_line(error)
        left = [draft for draft in drafts if draft.job.wanted]
        if out_of_memory:
            if last_try:
                raise self._too_big()
            self._decoder.economise()
            release_memory()
        elif len(drafts) == 1:
            drafts[0].job.settle(CallError(f"The model failed on this prompt ({reason})."))
            return
        for draft in left:
            draft.restart()
        for half in filter(None, (left[: len(left) // 2], left[len(left) // 2 :])):
            self._write(half, last_try=len(drafts) == 1)

    def _too_big(self) -> EndpointError:
        return EndpointError(f"“{self._name}” ran out of memory; free some, or choose a smaller model.")


def _is_out_of_memory(error: Exception) -> bool:
    """Only CUDA has an error class for it."""
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or any(
        words in str(error) for words in ("out of memory", "allocate memory", "not enough memory")
    )


def _interrupt_when(stopped: threading.Event, network: torch.nn.Module) -> None:
    """Check before every layer, as a whole forward pass of a large model is too long to wait for."""

    def check(*_: object) -> None:
        if stopped.is_set():
            raise InterruptedError

    for stack in network.modules():
        if isinstance(stack, torch.nn.ModuleList):
            for layer in stack:
                layer.register_forward_pre_hook(check)
