"""Value types to JSON columns and back."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def encode(value: object) -> Any:
    return _adapter(type(value)).dump_python(value, mode="json")


def decode(kind: type[T], data: object) -> T:
    return cast(T, _adapter(kind).validate_python(data))


def decode_json(kind: type[T], text: str | bytes) -> T:
    """Quicker than `decode`, as no dictionaries are made on the way."""
    return cast(T, _adapter(kind).validate_json(text))
