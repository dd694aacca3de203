"""The Models page's two forms, as typed. A key is no field of either, so no template can print one."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Self

from samework.domain.endpoints import PRESETS, VARIABLE_NAME
from samework.domain.errors import InputError, collected
from samework.domain.services import Service
from samework.domain.spec import Endpoint, Price
from samework.domain.spec_fields import no_repeats
from samework.domain.spec_io import Size
from samework.providers import PROVIDERS

LIMITS = ("concurrency", "requests_per_minute", "tokens_per_minute", "timeout", "retries")


@dataclass(frozen=True)
class _Typed:
    @classmethod
    def submitted(cls, typed: Mapping[str, str]) -> Self:
        return cls(**{each.name: typed.get(each.name, "").strip() for each in fields(cls)})


@dataclass(frozen=True)
class EndpointForm(_Typed):
    """`key_from` is `variable`, `stored` or `nowhere`. `kind` is `service` or blank."""

    kind: str = ""
    name: str = ""
    preset: str = ""
    base_url: str = ""
    url: str = ""
    headers: str = ""
    body: str = ""
    reply: str = ""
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
    def of(cls, name: str, endpoint: Endpoint | Service, *, stored_key: bool) -> Self:
        values = {field: str(value) for field, value in endpoint.model_dump(exclude_none=True).items()}
        if isinstance(endpoint, Service):
            headers = "\n".join(f"{header}: {value}" for header, value in endpoint.headers.items())
            body = json.dumps(endpoint.body, indent=2, ensure_ascii=False)
            values |= {"kind": "service", "headers": headers, "body": body}
        key_from = "stored" if stored_key else "variable" if endpoint.api_key_env else "nowhere"
        return cls.submitted(values | {"name": name, "key_from": key_from, "timeout": f"{endpoint.timeout:g}"})

    @property
    def is_service(self) -> bool:
        return self.kind == "service"

    def data(self) -> tuple[dict[str, object], list[InputError]]:
        """The endpoint's fields, and the faults of those that can't be read."""
        optional, faults = ("reply" if self.is_service else "preset", *LIMITS), list[InputError]()
        given: dict[str, object] = {name: text for name in optional if (text := getattr(self, name))}
        if self.key_from == "variable" and not self.api_key_env:
            faults.append(InputError("name the variable, such as LAB_KEY.", field="api_key_env"))
        if self.key_from != "stored":
            given["api_key_env"] = self.api_key_env if self.key_from == "variable" else None
        if not self.is_service:
            return given | {"name": self.name, "base_url": self.base_url}, faults
        with collected(faults):
            given["headers"] = _headers(self.headers)
        with collected(faults):
            given["body"] = _body(self.body)
        return given | {"name": self.name, "url": self.url}, faults

    def without_strays(self) -> Self:
        """For showing again: less whatever looks like a key that was put in the wrong field."""
        variable = self.api_key_env if VARIABLE_NAME.fullmatch(self.api_key_env) else ""
        address = re.sub(r"[?#].*", "", re.sub(r"(?s)^(\w+://)?.*@", r"\1", self.base_url), flags=re.DOTALL)
        return replace(self, api_key_env=variable, base_url=address, url=re.sub(r"^(\w+://)?[^/?]*@", r"\1", self.url))


NEW_SERVICE = EndpointForm(kind="service", body='{\n  "essay": "{text}",\n  "student": "{persona}"\n}')


def _headers(text: str) -> dict[str, str]:
    lines = [line.partition(":") for line in text.splitlines() if line.strip()]
    headers = {name.strip(): value.strip() for name, colon, value in lines if colon and name.strip()}
    if len(headers) < len(lines):
        raise InputError("write each header once, on a line of its own, as in X-Api-Key: {key}.", field="headers")
    return headers


def _body(text: str) -> object:
    def once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
        no_repeats([name for name, _ in pairs])
        return dict(pairs)

    try:
        body = json.loads(text, object_pairs_hook=once_each)
        Size().add_all(body)
    except json.JSONDecodeError as error:
        fix = 'put straight double quotes around each name and slot, as in {"essay": "{text}"}'
        raise InputError(f"this is not JSON at line {error.lineno}; {fix}.", field="body") from None
    except (RecursionError, InputError):
        raise InputError("this is too large or too deeply nested; shorten it.", field="body") from None
    except ValueError as error:
        raise InputError(str(error), field="body") from None
    return body


def problems_of(error: InputError | None) -> dict[str, str]:
    """Each field's first."""
    faults = [error, *error.others] if error else []
    return {(each.field or "").partition(".")[0]: each.message for each in reversed(faults)}


@dataclass(frozen=True)
class PriceForm(_Typed):
    model: str = ""
    input: str = ""
    output: str = ""
    cached_input: str = ""
    cache_write: str = ""
    per_call: str = ""

    @classmethod
    def of(cls, model: str, price: Price | None) -> Self:
        amounts = price.amounts if price else {}
        return cls(model, **{name: rate(amount).removeprefix("$") for name, amount in amounts.items()})

    def data(self) -> dict[str, object]:
        amounts = {name: getattr(self, name).removeprefix("$") for name in Price.model_fields}
        needed = () if self.per_call else ("input", "output")
        return {"model": self.model} | {name: text for name, text in amounts.items() if text or name in needed}


def rate(amount: float) -> str:
    """A price for a million tokens, with all its digits: $0.075 is not $0.08."""
    return f"${amount:.2f}" if round(amount, 2) == amount else f"${Decimal(repr(amount)):f}"
