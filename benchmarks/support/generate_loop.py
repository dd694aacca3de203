"""The baseline for local models: transformers' `generate`, greedy and in float32, one prompt at a time."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import transformers

from samework.domain.calls import Message, as_sent


@dataclass(frozen=True)
class Written:
    """`reading` is the seconds until the first token, and `writing` those of the rest. `logits` has a row a token."""

    prompt_tokens: int
    tokens: list[int]
    logits: torch.Tensor
    reading: float
    writing: float


class GenerateLoop:
    def __init__(self, model: str) -> None:
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(model)
        self._network: Any = transformers.AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
        self._network.to("cuda" if torch.cuda.is_available() else "cpu")
        self.write([Message("user", "Warm up.")], start="", max_tokens=2)

    def write(self, prompt: Sequence[Message], *, start: str, max_tokens: int) -> Written:
        times = [time.perf_counter()]

        def clock(tokens: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            times.append(time.perf_counter())
            return torch.tensor([False], device=tokens.device)

        inputs = torch.tensor([self.tokens(prompt, start=start)], device=self._network.device)
        output = self._network.generate(
            input_ids=inputs,
            attention_mask=torch.ones_like(inputs),
            max_new_tokens=max_tokens,
            do_sample=False,
            stopping_criteria=[clock],
            output_logits=True,
            return_dict_in_generate=True,
        )
        read = inputs.shape[1]
        tokens = output.sequences[0, read:].tolist()
        return Written(read, tokens, torch.cat(output.logits).cpu(), times[1] - times[0], times[-1] - times[1])

    def tokens(self, prompt: Sequence[Message], *, start: str) -> list[int]:
        text = self.tokenizer.apply_chat_template(as_sent(prompt), tokenize=False, add_generation_prompt=True)
        return list(self.tokenizer.encode(text + start, add_special_tokens=False))

    def text(self, tokens: Sequence[int]) -> str:
        kept = [token for token in tokens if token != self.tokenizer.eos_token_id]
        return str(self.tokenizer.decode(kept, clean_up_tokenization_spaces=False))

    def lead_where_it_parts(self, written: Written, other: str) -> float:
        """How far the loop's token led the runner-up at the first place where `other` has something else.

        It is infinite if `other` does not have the runner-up there, since then no tie explains the difference.
        """

        def opens_other(tokens: Sequence[int]) -> bool:
            if tokens[-1] == self.tokenizer.eos_token_id:
                return self.text(tokens) == other
            return other.startswith(self.text(tokens).rstrip("\ufffd"))

        for at, logits in enumerate(written.logits):
            if not opens_other(written.tokens[: at + 1]):
                (first, second), (_, runner_up) = (each.tolist() for each in logits.topk(2))
                return float(first - second) if opens_other([*written.tokens[:at], runner_up]) else torch.inf
        return torch.inf
