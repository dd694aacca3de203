"""The vLLM provider: models that a worker serves to itself, by starting `vllm serve`. Nothing here imports vLLM."""

from samework.domain.money import FREE
from samework.domain.spec import Vllm
from samework.providers.base import Provider, ProviderInfo


def describe(given: Vllm | None) -> ProviderInfo:
    options = given or Vllm()

    def open_client(**_: object) -> Provider:
        from samework.providers.vllm.provider import VllmProvider  # aiohttp is slow to import.

        return VllmProvider(options)

    return ProviderInfo(
        summary="Starts vLLM for a Hugging Face model, and stops it when the work is done.",
        open=open_client,
        spec_field="vllm",
        settings=options,
        identity=options.model_dump(exclude_defaults=True),
        price=FREE,
        pinned=True,
        loads_weights=True,
        starts_server=True,
        concurrency=options.concurrency,
    )
