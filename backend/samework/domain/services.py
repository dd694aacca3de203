"""HTTP services: graders with a JSON shape of their own, described by an address, headers and a body with slots."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field, JsonValue, field_validator

from samework.domain.endpoints import Concurrency, KeyVariable, Retries, Timeout, TokenRate, split_address
from samework.domain.formats.hashes import digest
from samework.domain.parameters import MOST_CHARACTERS
from samework.domain.slot_values import KEY, SLOT, SLOTS, filled, parts_of, slots_in
from samework.domain.spec_fields import Count, Name, Section
from samework.domain.text import storable

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_SET_BY_HTTP = ("host", "content-length", "transfer-encoding", "connection")
_WITH_THE_WORK = {"text", "prompt", "messages"}


class Service(Section):
    """The key itself is never part of it. Its path, query and headers may hold secrets all the same."""

    preset: ClassVar[None] = None

    url: Name
    headers: Annotated[dict[Name, Annotated[str, Field(max_length=8000)]], Field(max_length=50)] = {}
    api_key_env: KeyVariable | None = None
    body: dict[str, JsonValue]
    reply: Name | None = None
    concurrency: Concurrency = 8
    requests_per_minute: Count | None = None
    tokens_per_minute: TokenRate | None = None
    timeout: Timeout = 300
    retries: Retries = 8

    def __hash__(self) -> int:
        return hash(self.url)

    @property
    def address(self) -> str:
        return self.url

    @property
    def base_url(self) -> str:
        """Its scheme, host and port: all of its address that errors, links and bundles show."""
        return _origin(self.url)

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(name for name in slots_in(self.body) if name != KEY)

    @property
    def places_key(self) -> bool:
        return KEY in slots_in([self.url, self.headers, self.body])

    @property
    def recipe(self) -> str:
        """A hash of all else that can change a reply."""
        return digest([self.url.removeprefix(self.base_url), self.headers, self.body, self.reply])

    def body_for(self, values: Mapping[str, Any], parameters: str = "") -> dict[str, Any]:
        """`parameters` is JSON, and has no slots."""
        return {**filled(self.body, values), **json.loads(parameters or "{}")}

    @field_validator("url")
    @classmethod
    def _whole_url(cls, url: str) -> str:
        parts = split_address(url, example="http://127.0.0.1:9000/grade")
        if "@" in parts.netloc or parts.fragment:
            raise ValueError("the address is stored, so keep passwords and # out of it; write {key} for the key.")
        if "{" in parts.netloc or set(slots_in(url)) - {KEY}:
            raise ValueError("only {key} is filled in an address, after its host; put other slots in the body.")
        return parts.scheme + url[len(parts.scheme) :]

    @field_validator("headers")
    @classmethod
    def _sendable(cls, headers: dict[str, str]) -> dict[str, str]:
        """A value may be a secret, and so may a name that is none, so neither is quoted."""
        if not all(map(_HEADER_NAME.fullmatch, headers)):
            raise ValueError("write each header as a name and a value, as in X-Api-Key: {key}.")
        for name, value in headers.items():
            if name.lower() in _SET_BY_HTTP or [*map(str.lower, headers)].count(name.lower()) > 1:
                raise ValueError(f"{name} is already set; remove it.")
            if not (value.isascii() and value.isprintable()):
                raise ValueError(f"{name} holds a line break or a character outside ASCII; remove that.")
            if re.search(r"[{}]", value.replace("{key}", "")) and (SLOT.search(value) or KEY in value.lower()):
                raise ValueError(f"only {{key}} is filled in a header such as {name}; put other slots in the body.")
        return headers

    @field_validator("body")
    @classmethod
    def _holds_the_work(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for part in (part for part in parts_of(body) if isinstance(part, dict)):
            if unquoted := next((name for name in (*SLOTS, KEY) if part == {name: None}), None):
                raise ValueError(f'put quotes around the slot, as in "{{{unquoted}}}".')
            if slots_in([*part]):
                raise ValueError("a field’s name can't be a slot; put the slot in its value.")
        if not _WITH_THE_WORK & {*slots_in(body)}:
            raise ValueError('the service would never see the work; put "{text}" where it goes.')
        text = json.dumps(body, ensure_ascii=False, allow_nan=False)
        if len(text) > MOST_CHARACTERS:
            raise ValueError(f"this is over the limit of {MOST_CHARACTERS:,} characters; shorten it.")
        if storable(text) != text or "\\u0000" in text:
            raise ValueError("it holds a broken character; type it again.")
        return body


def without_secrets(endpoint: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a service or another endpoint, as they may leave this installation."""
    if not isinstance(endpoint.get("url"), str):
        return dict(endpoint)
    return {**endpoint, "url": _origin(endpoint["url"])} | ({"headers": {}} if "headers" in endpoint else {})


def spec_without_secrets(spec: Mapping[str, Any]) -> dict[str, Any]:
    """As the dashboard shows it. A spec file's service can't be launched from there, so nothing is lost."""
    shown = {name: without_secrets(fields) for name, fields in spec.get("endpoints", {}).items()}
    return {**spec, "endpoints": shown} if shown else dict(spec)


def _origin(url: str) -> str:
    return "".join(re.findall(r"^\w+://[^/?#]*", url))
