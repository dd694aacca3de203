"""The Models page's two forms, as typed. A key is no field of either, so no template can print one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Self

from samework.domain.endpoints import PRESETS
from samework.domain.errors import InputError
from samework.domain.spec import VARIABLE_NAME, Endpoint, Price
from samework.providers import PROVIDERS

LIMITS = ("concurrency", "requests_per_minute", "tokens_per_minute", "timeout", "retries")


@dataclass(frozen=True)
class _Typed:
    @classmethod
    def submitted(cls, typed: Mapping[str, str]) -> Self:
        return cls(**{each.name: typed.get(each.name, "").strip() for each in fields(cls)})


@dataclass(frozen=True)
class EndpointForm(_Typed):
    """`key_from` is `variable`, `stored` or `nowhere`."""

    name: str = ""
    preset: str = ""
    base_url: str = ""
    key_from: str = "nowhere"
    api_key_env: str = ""
    concurrency: str = ""
    requests_per_minute: str = ""
    tokens_per_minute: str = ""
    timeout: str = ""
    retries: str = ""

    @classmethod
    def from_preset(cls, name: str) -> Self:
        if not (preset := PRESETS.get(name)):
            return cls()
        return cls(
            name="lab" if name in PROVIDERS else name,
            preset=name,
            base_url=preset.base_url or "",
            key_from="variable" if preset.api_key_env else "nowhere",
            api_key_env=preset.api_key_env or "",
        )

    @classmethod
    def of(cls, name: str, endpoint: Endpoint, *, stored_key: bool) -> Self:
        values = {field: str(value) for field, value in endpoint.model_dump(exclude_none=True).items()}
        key_from = "stored" if stored_key else "variable" if endpoint.api_key_env else "nowhere"
        return cls.submitted(values | {"name": name, "key_from": key_from, "timeout": f"{endpoint.timeout:g}"})

    def data(self) -> dict[str, object]:
        given: dict[str, object] = {name: text for name in ("preset", *LIMITS) if (text := getattr(self, name))}
        if self.key_from == "variable" and not self.api_key_env:
            raise InputError("name the variable, such as LAB_KEY.", field="api_key_env")
        if self.key_from != "stored":
            given["api_key_env"] = self.api_key_env if self.key_from == "variable" else None
        return given | {"name": self.name, "base_url": self.base_url}

    def without_strays(self) -> Self:
        """For showing again: less whatever looks like a key that was put in the wrong field."""
        variable = self.api_key_env if VARIABLE_NAME.fullmatch(self.api_key_env) else ""
        address = re.sub(r"[?#].*", "", re.sub(r"(?s)^(\w+://)?.*@", r"\1", self.base_url), flags=re.DOTALL)
        return replace(self, api_key_env=variable, base_url=address)


@dataclass(frozen=True)
class PriceForm(_Typed):
    model: str = ""
    input: str = ""
    output: str = ""
    cached_input: str = ""
    cache_write: str = ""

    @classmethod
    def of(cls, model: str, price: Price | None) -> Self:
        amounts = price.model_dump(exclude_none=True) if price else {}
        return cls(model, **{name: rate(amount).removeprefix("$") for name, amount in amounts.items()})

    def data(self) -> dict[str, object]:
        amounts = {name: getattr(self, name).removeprefix("$") for name in Price.model_fields}
        optional = {name: amounts[name] or None for name in ("cached_input", "cache_write")}
        return {"model": self.model, **amounts, **optional}


def rate(amount: float) -> str:
    """A price for a million tokens, with all its digits: $0.075 is not $0.08."""
    return f"${amount:.2f}" if round(amount, 2) == amount else f"${Decimal(repr(amount)):f}"
