"""From a request to a reply."""

from samework.domain.plan import Host
from samework.domain.spec import Vllm
from samework.providers.base import Provider


def provider_for(host: Host, *, key: str | None = None, interactive: bool = False) -> Provider:
    """Each is imported on use, as their libraries are slow to load.

    `interactive` is for calls that a person is waiting for: they are told of a wait, and a silent server is given up.
    """
    if host is None:
        from samework.providers.local import LocalProvider

        return LocalProvider()
    if isinstance(host, Vllm):
        from samework.providers.vllm import VllmProvider

        return VllmProvider(host)
    from samework.providers.compatible import CompatibleProvider

    return CompatibleProvider(host, key=key, interactive=interactive)
