"""Running a model on a CPU: in float32, with a large model's matrices stored in the 16 bits that they came in."""

from copy import deepcopy
from typing import Any

import torch
from accelerate import init_empty_weights
from transformers import AutoModelForCausalLM

_LARGE_BYTES = 2 * 2**30
"""Smaller weights are widened once, which is faster when few replies are being written."""
_BLOCK_ROWS = 512


def load_dtype(config: Any, weight_bytes: int) -> torch.dtype:
    narrow = config.dtype in (torch.bfloat16, torch.float16) and not hasattr(config, "quantization_config")
    return config.dtype if narrow and weight_bytes > _LARGE_BYTES else torch.float32


def prepare(network: Any) -> None:
    """Make every calculation float32. Widening is exact, so how the weights are stored changes no result."""
    _keep_freed_memory()
    narrow = network.dtype != torch.float32
    for module in network.modules():
        if type(module) is torch.nn.Linear:
            module.__class__ = _Linear
        elif type(module) is torch.nn.Embedding:
            module.__class__ = _Embedding
        for name, parameter in module.named_parameters(recurse=False):
            if parameter.is_floating_point() and not (name == "weight" and isinstance(module, _Linear | _Embedding)):
                parameter.data = parameter.data.float()
    if narrow:
        _widen_buffers(network)
        try:
            with torch.inference_mode():
                network(input_ids=torch.tensor([[5, 6]]), use_cache=False)
        except RuntimeError:  # Some architectures multiply by a layer's weight without calling the layer.
            network.float()


def _widen_buffers(network: Any) -> None:
    """Constants that were rounded at loading, such as Gemma's scale for embeddings, are computed again."""
    with init_empty_weights(include_buffers=False):
        wide = AutoModelForCausalLM.from_config(deepcopy(network.config), dtype=torch.float32)  # type: ignore[no-untyped-call]
    stored = network.state_dict()
    for name, buffer in network.named_buffers():
        if buffer.is_floating_point():
            buffer.data = buffer.data.float() if name in stored else wide.get_buffer(name)


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, and taking fresh pages in every layer costs a tenth of the time.

    It keeps blocks as large as the largest that it has seen freed, up to 32 MB.
    """
    torch.empty(31 * 2**20, dtype=torch.uint8)


_USE_ONEDNN = hasattr(torch.ops.mkldnn, "_linear_pointwise") and torch.backends.cpu.get_cpu_capability() == "AVX512"
"""PyTorch multiplies float32 matrices with MKL, which on AMD processors leaves AVX-512 unused.

There oneDNN is twice as fast. Without AVX-512 it is a fifth slower.
"""


def _multiply(input: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    if not _USE_ONEDNN:
        return torch.nn.functional.linear(input, weight)
    # The operator that torch.compile emits. The public way in converts every input and output.
    output: torch.Tensor = torch.ops.mkldnn._linear_pointwise(input, weight, None, "none", [], "")
    return output


class _Linear(torch.nn.Linear):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        input = input.float()
        if self.weight.dtype == torch.float32:
            output = _multiply(input, self.weight)
        else:  # A block at a time, so that it is still in the processor's cache when it is used.
            blocks = torch.split(self.weight, _BLOCK_ROWS)
            output = torch.cat([_multiply(input, block.float()) for block in blocks], dim=-1)
        return output if self.bias is None else output + self.bias


class _Embedding(torch.nn.Embedding):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return super().forward(input).float()
