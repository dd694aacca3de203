"""The hash recipe of a data set. Its hash is its id, which specs, plans and bundles hold."""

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


def hashed_content(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [hashed_content(each) for each in value]
    if not is_dataclass(value):
        return value
    always = {name for kind in type(value).__mro__ for name in ALWAYS_HASHED.get(kind.__name__, ())}
    later = {each.name for each in fields(value) if each.name not in always and not _at_default(value, each)}
    return {name: hashed_content(getattr(value, name)) for name in always | later}


def _at_default(value: object, field: Field[Any]) -> bool:
    default = field.default if field.default_factory is MISSING else field.default_factory()
    return bool(getattr(value, field.name) == default)
