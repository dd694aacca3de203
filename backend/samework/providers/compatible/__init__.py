"""The provider for endpoints: any server with OpenAI's chat completions. Its clients are imported on use."""

from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from samework.domain.calls import Sampling
from samework.domain.endpoints import PRESETS
from samework.domain.money import FREE
from samework.domain.spec import Endpoint
from samework.providers.base import Provider, ProviderInfo

if TYPE_CHECKING:
    from samework.providers.batches import BatchService

_AZURE = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
# Those of their newest models. Older ones may need up to 4,096.
_CACHE_MINIMUMS = {"openai": 1024, "azure": 1024, "openrouter": 1024, "anthropic": 512}


@lru_cache(maxsize=64)
def describe(endpoint: Endpoint) -> ProviderInfo:
    def open_client(*, key: str | None = None, interactive: bool = False) -> Provider:
        from samework.providers.compatible.provider import CompatibleProvider

        return CompatibleProvider(endpoint, key=key, interactive=interactive)

    def open_batches(key: str | None) -> "BatchService":
        from samework.providers.batches import BatchService

        return BatchService(endpoint, key=key)

    return ProviderInfo(
        summary="Any server with OpenAI’s chat completions",
        open=open_client,
        # Other services' batches differ in their paths, limits and prices.
        open_batches=open_batches if service_of(endpoint) == "openai" else None,
        settings=endpoint,
        identity=(endpoint.base_url, endpoint.preset),
        price=FREE if endpoint.preset in PRESETS and PRESETS[endpoint.preset].free else None,
        pinned=False,
        address=endpoint.base_url,
        concurrency=endpoint.concurrency,
        requests_per_minute=endpoint.requests_per_minute,
        tokens_per_minute=endpoint.tokens_per_minute,
        retries=endpoint.retries,
        cache_minimum=_CACHE_MINIMUMS.get(service_of(endpoint) or ""),
    )


def sampling_notes(sampling: Sampling) -> list[str]:
    """For the Methods page: the settings that only some servers have."""
    tag = f" ({sampling.upstream_tag})" if sampling.upstream_tag else ""
    upstream = f"{sampling.upstream}{tag} alone" if sampling.upstream else "any provider that takes these settings"
    parts = ", with the task’s message sent in parts" if sampling.splits_messages else ""
    # A model may ignore the switch. One whose reply could be begun for it was seen not to think.
    thinking = f"thinking {'' if sampling.reply_start else 'asked to be '}{'on' if sampling.thinking else 'off'}"
    return [
        *(["top-p, top-k and penalties off"] if sampling.dialect == "vllm" else []),
        *([] if sampling.thinking is None else [thinking]),
        *(["thinking comes first in a reply, and is not graded"] if sampling.thinks_in_text else []),
        *([f"routed to {upstream}"] if sampling.dialect == "openrouter" else []),
        *(["by Anthropic’s Messages API, which has no log-probabilities"] if sampling.messages_api else []),
        *([f"caching at breakpoints asked for{parts}"] if sampling.prompt_cache else []),
        *([f"with these parameters, which come first: {sampling.parameters}"] if sampling.parameters else []),
    ]


def service_of(endpoint: Endpoint) -> str | None:
    """The name of a preset. The address outranks the endpoint's own word, as OPENAI_BASE_URL can point anywhere."""
    address = urlsplit(endpoint.base_url)
    if (address.hostname or "").endswith(_AZURE):
        return "azure"
    by_address = {urlsplit(preset.base_url).netloc: name for name, preset in PRESETS.items() if preset.base_url}
    return by_address.get(address.netloc, endpoint.preset)


def reaches_openrouter(endpoint: Endpoint) -> bool:
    """Also at a regional address, or through a gateway that has its name in the address."""
    return "openrouter" in f"{endpoint.preset} {endpoint.base_url}".lower()
