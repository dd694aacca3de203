"""From a request to a reply."""

from samework.domain.spec import Endpoint
from samework.providers.base import Provider


def provider_for(endpoint: Endpoint | None) -> Provider:
    """The provider of an endpoint; None stands for `local`. Each is imported on use, as their SDKs are slow to load."""
    if endpoint is None:
        from samework.providers.local import LocalProvider

        return LocalProvider()
    from samework.providers.compatible import CompatibleProvider

    return CompatibleProvider(endpoint)
