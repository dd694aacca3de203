"""The provider for HTTP services: graders that take a JSON body of their own. Its client is imported on use."""

from functools import lru_cache

from samework.domain.calls import Sampling
from samework.domain.services import Service
from samework.providers.base import Provider, ProviderInfo


@lru_cache(maxsize=64)
def describe(service: Service) -> ProviderInfo:
    def open_client(*, key: str | None = None, interactive: bool = False) -> Provider:
        from samework.providers.service.provider import ServiceProvider

        return ServiceProvider(service, key=key, interactive=interactive)

    return ProviderInfo(
        summary="Any grader that takes JSON over HTTP",
        open=open_client,
        settings=service,
        identity=(service.base_url, service.recipe),
        price=None,
        pinned=False,
        address=service.base_url,
        own_sampling=Sampling(slots=service.slots, recipe=service.recipe),
        concurrency=service.concurrency,
        requests_per_minute=service.requests_per_minute,
        tokens_per_minute=service.tokens_per_minute,
        retries=service.retries,
    )
