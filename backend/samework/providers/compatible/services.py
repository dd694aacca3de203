"""Which known service an endpoint is. What its models take is left to the trial call."""

from urllib.parse import urlsplit

from samework.domain.presets import PRESETS
from samework.domain.spec import Endpoint

_AZURE = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")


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
