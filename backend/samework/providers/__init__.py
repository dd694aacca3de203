"""The provider registry. A new provider is a module with a `describe` function, and its line here.

Other packages know a provider only by its `ProviderInfo`.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NoReturn, Protocol

from samework.domain.calls import EndpointError
from samework.domain.errors import InputError
from samework.domain.money import FREE
from samework.domain.plan import Host
from samework.domain.services import Service
from samework.domain.spec import Endpoint
from samework.providers import compatible, service
from samework.providers.base import ProviderInfo
from samework.providers.compatible import sampling_notes

__all__ = ["BUILT_IN_ENDPOINTS", "PROVIDERS", "check_endpoint_name", "describe", "provider_of", "sampling_notes"]

# A module's name is the prefix of its models. Any other names an endpoint, which `compatible` or `service` serves.
_PREFIXES = (
    "local",
    "python",
    "vllm",
)

_DESCRIBERS: dict[str, Callable[[Any], ProviderInfo]] = {
    prefix: import_module(f"samework.providers.{prefix}").describe for prefix in _PREFIXES
}
PROVIDERS: Mapping[str, ProviderInfo] = {prefix: describer(None) for prefix, describer in _DESCRIBERS.items()}
"""By prefix, with their default settings."""
BUILT_IN_ENDPOINTS = tuple(sorted([*PROVIDERS, "openai"]))


class Served(Protocol):
    """A model or a route."""

    @property
    def name(self) -> str: ...
    @property
    def endpoint(self) -> Host: ...


def provider_of(model: Served) -> ProviderInfo:
    return describe(model.name.partition("/")[0], model.endpoint)


def describe(prefix: str, settings: Host) -> ProviderInfo:
    """An imported or anonymised model has no provider. It is described all the same, and can't be called."""
    if isinstance(settings, Endpoint):
        return compatible.describe(settings)
    if isinstance(settings, Service):
        return service.describe(settings)
    if prefix in _DESCRIBERS:
        return _DESCRIBERS[prefix](settings)

    def refuse(**_: object) -> NoReturn:
        raise EndpointError(f"This installation has no provider “{prefix}”; resume the audit on one that has it.")

    return ProviderInfo(summary="", open=refuse, identity=prefix, price=FREE, pinned=True)


def check_endpoint_name(name: str, *, field: str) -> None:
    if name in PROVIDERS:
        raise InputError(f"“{name}” is a built-in endpoint; choose another name.", field=field)
