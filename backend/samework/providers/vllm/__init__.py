"""Models that a worker serves to itself, by starting `vllm serve`. Nothing here imports vLLM."""

from samework.providers.vllm.provider import VllmProvider

__all__ = ["VllmProvider"]
