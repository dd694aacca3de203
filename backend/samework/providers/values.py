"""Replies from JSON values: what a function returns, or what a path finds in a service's answer."""

import json
from decimal import Decimal
from itertools import islice

from jsonpath_rfc9535 import JSONPathError

from samework.domain.slot_values import as_string
from samework.domain.text import storable
from samework.metrics.outcomes.json_paths import compiled_path


class NotJsonError(ValueError):
    pass


def reply_text(value: object) -> str:
    """A number has no exponent, which would read as a second number. A null is an empty reply."""
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return "" if value is None else storable(as_string(value))


def text_at(path: str | None, answer: str) -> str:
    """With no path, the whole answer. Raises `ValueError` with a clause that says what is wrong."""
    try:
        document = json.loads(answer)
    except (ValueError, RecursionError):
        # A gateway or a sign-in page answers with a web page, whose numbers are no grade.
        if path or not answer.strip() or answer.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
            raise NotJsonError("is not JSON" if answer.strip() else "is empty") from None
        return storable(answer)
    try:
        found = [node.value for node in islice(compiled_path(path or "$").finditer(document), 2)]
    except JSONPathError:
        raise ValueError(f"is nested too deeply for {path}") from None
    if len(found) != 1:
        raise ValueError(f"has {'more than one value' if found else 'nothing'} at {path}")
    return reply_text(found[0])
