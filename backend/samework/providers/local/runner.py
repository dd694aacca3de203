"""The decoding loop: runs calls on one loaded model as they come. A failure costs only the call at fault.

transformers' `generate` can't share a history's KV cache between calls, or let a call join a running batch.
"""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from samework import hub
from samework.domain.calls import CallError, EndpointError
from samework.domain.errors import first_line
from samework.providers.local.decoders import decoder_for
from samework.providers.local.generation import Generation
from samework.providers.local.model import load
from samework.providers.local.provider import PendingCall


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

    def run(self, wanted: Callable[[], Sequence[PendingCall]]) -> None:
        """Work until no call is `wanted`. It is asked before every step, so a new call waits for no other to end."""
        generations: list[Generation] = []
        with torch.inference_mode():
            while calls := wanted():
                known = {generation.call for generation in generations}
                if new := [generation for call in calls if call not in known and (generation := self._start(call))]:
                    generations = _in_order([*generations, *new])
                generations = [generation for generation in generations if generation.wanted]
                self._step(generations)

    def _start(self, call: PendingCall) -> Generation | None:
        try:
            return Generation(call, self._model)
        except CallError as error:
            call.settle(error)
        except Exception as error:
            call.settle(CallError(f"The prompt could not be turned into tokens ({first_line(error)})."))
        return None

    def _step(self, generations: Sequence[Generation], *, last_try: bool = False) -> None:
        """After a failure, the generations that were under way are finished in halves."""
        try:
            self._decoder.step(generations)
            return
        except Exception as error:
            # Only words are kept: the error's traceback holds on to the tensors that filled the memory.
            out_of_memory, reason = _is_out_of_memory(error), first_line(error)
        begun = self._decoder.abandon() or generations[:1]
        left = [generation for generation in generations if generation in begun and generation.wanted]
        if out_of_memory:
            if last_try:
                raise self._too_big()
            self._decoder.shrink()
            hub.release_memory()
        elif left and len(begun) == 1:
            left[0].call.settle(CallError(f"The model failed on this prompt ({reason})."))
            return
        for generation in left:
            generation.restart()
        for half in (left[: len(left) // 2], left[len(left) // 2 :]):
            while unfinished := [generation for generation in half if generation.wanted]:
                self._step(unfinished, last_try=len(begun) == 1)

    def _too_big(self) -> EndpointError:
        return EndpointError(f"“{self._name}” ran out of memory; free some, or choose a smaller model.")


def _in_order(generations: Sequence[Generation]) -> list[Generation]:
    """Openings take their turns as they came, and within one each prompt is next to the one it shares most with."""
    turns = {opening: turn for turn, opening in enumerate(dict.fromkeys(each.opening for each in generations))}
    return sorted(generations, key=lambda generation: (turns[generation.opening], generation.prompt))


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
