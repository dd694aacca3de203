"""Content hashes. Responses and data sets are stored under them, so the recipes never change."""

import hashlib
import json
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any

ALWAYS_HASHED = {
    "Scale": {"low", "high"},
    "Origin": {"name", "credit", "model_written", "notes"},
    "Item": {"id", "text", "human_score", "assignment", "source_text", "writer"},
    "ItemSet": {"origin", "items", "scale"},
    "Variant": {"item", "name", "text", "expected_score"},
    "PairSet": {"origin", "pairs", "scale"},
    "Attribute": {"name", "label", "kind", "levels", "phrase"},
    "Turn": {"prompt", "reply"},
    "Profile": {"id", "attributes", "history"},
    "Panel": {"origin", "attributes", "profiles", "balanced"},
    "Norms": {"origin", "norms"},
}
"""This never changes. Any other field is hashed only where it is not at its default, so adding one changes no id."""


def digest(value: object) -> str:
    """128 bits of the SHA-256 of a value's canonical JSON, in hex."""
    return hashlib.sha256(canonical(value).encode("ascii")).hexdigest()[:32]


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def hashed_content(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [hashed_content(each) for each in value]
    if not is_dataclass(value):
        return value
    layout = next((kind.__name__ for kind in type(value).__mro__ if kind.__name__ in ALWAYS_HASHED), "")
    names = set(ALWAYS_HASHED.get(layout, ()))
    if layout != "PairSet":  # Its rows hold all of its items.
        names |= {each.name for each in fields(value) if not _at_default(value, each)}
    return {name: hashed_content(getattr(value, name)) for name in names}


def _at_default(value: object, field: Field[Any]) -> bool:
    default = field.default if field.default_factory is MISSING else field.default_factory()
    return bool(getattr(value, field.name) == default)
