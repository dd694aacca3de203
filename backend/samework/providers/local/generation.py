"""Generation of one reply: sampling each token from the logits, log-probabilities, and when to stop."""

import math
from collections.abc import Hashable

import torch

from samework.domain.calls import CallError, Finish, NumberLogprobs, Reply
from samework.domain.enums import Status
from samework.providers.limits import number_end
from samework.providers.local.model import LoadedModel
from samework.providers.local.provider import PendingCall

_NEGLIGIBLE = math.log(1e-7)


class Generation:
    def __init__(self, call: PendingCall, model: LoadedModel) -> None:
        self.call = call
        self._model = model
        self._sampling = call.request.sampling
        self.prompt, self._given = model.chat.prompt(call.request.prompt, self._sampling.reply_start)
        self.opening: Hashable = call.request.prompt[:-1]
        self.max_tokens = self._sampling.max_tokens or 1
        if model.context is not None and len(self.prompt) + self.max_tokens > model.context:
            raise CallError(
                f"The prompt's {len(self.prompt):,} tokens and up to {self.max_tokens:,} of reply "
                f"do not fit the model's context of {model.context:,}.",
                status=Status.TOO_LONG,
            )
        self.restart()

    @property
    def wanted(self) -> bool:
        return self.call.wanted

    def restart(self) -> None:
        self.tokens: list[int] = []
        self._odds: list[NumberLogprobs] = []
        self._generator = torch.Generator().manual_seed(int(self.call.request.key[:15], 16))

    def advance(self, logits: torch.Tensor) -> None:
        """Write one token, and hand the call its reply if that was the last."""
        if not logits.max().isfinite():
            self.call.settle(CallError("The model's output was not a number; its weights or precision are at fault."))
            return
        token = self._pick(logits)
        self.tokens.append(token)
        forced = bool(self._sampling.reply_start) and len(self.tokens) == 1
        if self._sampling.logprobs and (forced or token in self._model.chat.numbers):
            self._odds.append(self._weigh(logits, forced=forced))

        start = self._sampling.reply_start
        if start and (end := number_end(self._text()[len(start) :])) is not None:
            self._finish(self._text()[: len(start) + end], Finish.STOP)
        elif token in self._model.stops:
            self._finish(self._text(), Finish.STOP)
        elif len(self.tokens) >= self.max_tokens:
            self._finish(self._text(), Finish.LENGTH)

    def _pick(self, logits: torch.Tensor) -> int:
        if not self._sampling.temperature:
            return int(logits.argmax())
        weights = ((logits - logits.max()).double() / self._sampling.temperature).softmax(-1)
        return int(torch.multinomial(weights, 1, generator=self._generator))

    def _written(self) -> str:
        return self._model.chat.decode([token for token in self.tokens if token not in self._model.stops])

    def _text(self) -> str:
        start = self._sampling.reply_start
        return start + self._written().removeprefix(start[len(self._given) :])

    def _weigh(self, logits: torch.Tensor, *, forced: bool) -> NumberLogprobs:
        numbers = self._model.chat.numbers
        logprobs = logits.log_softmax(-1)[list(numbers)].tolist()
        ranked = sorted(zip(numbers.values(), logprobs, strict=True), key=lambda pair: -pair[1])
        kept = [pair for pair in ranked if pair[1] > _NEGLIGIBLE]
        # However unlikely, one long number shows that this tokenizer does not split digits.
        kept += [pair for pair in ranked if len(pair[0].strip()) > 1 and math.isfinite(pair[1])][:1]
        token = self._written() if forced else numbers[self.tokens[-1]]
        return NumberLogprobs(len(self._text()) - len(token), token, dict(kept), forced)

    def _finish(self, text: str, finish: Finish) -> None:
        self.call.settle(
            Reply(
                text,
                finish,
                odds=tuple(odds for odds in self._odds if odds.forced or odds.offset < len(text)),
                prompt_tokens=len(self.prompt),
                completion_tokens=len(self.tokens),
                model_version=self._model.revision,
            )
        )
