"""HTML rendering: the Jinja environment, and the static assets and current user that templates refer to.

Everything that a template prints is escaped.
"""

import gzip
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from samework.domain import thresholds
from samework.domain.accounts import LOCAL, Viewer
from samework.domain.languages import COVERED, ENGLISH, LANGUAGES
from samework.domain.money import dollars, spend
from samework.domain.task_types import TASK_TYPES
from samework.domain.text import ENCODINGS, count_of, listed, sentence
from samework.frontend.prose import batches, names, numbers

# Spelled out, because Windows takes its media types from a registry that often has JavaScript wrong.
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_VIEWER: ContextVar[Viewer] = ContextVar("viewer")


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":")}
    shared: dict[str, Any] = {
        "asset_url": asset_url,
        "viewer": viewer,
        "all_terms": _all_terms,
        "count_of": count_of,
        "dollars": dollars,
        "spend": spend,
        "interval": numbers.interval,
        "decimals": numbers.decimals,
        "short_names": names.short_names,
        "batch_lines": batches.batch_lines,
        "batch_status": batches.batch_status,
        "ENCODINGS": ENCODINGS,
        "LANGUAGES": LANGUAGES,
        "LANGUAGE_CHOICES": {"" if code == ENGLISH else code: LANGUAGES[code] for code in (*COVERED, *LANGUAGES)},
        "MIN_GROUP": thresholds.MIN_GROUP,
        "TASK_TYPES": TASK_TYPES,
        **{name: getattr(names, name) for name in ("CONDITIONS", "STAGES", "STATUSES", "VERDICTS", "VIEWS")},
    }
    environment.globals |= shared
    environment.filters |= {
        "number": numbers.number,
        "signed": numbers.signed,
        "plain": numbers.plain,
        "percent": numbers.percent,
        "duration": numbers.duration,
        "thousands": "{:,}".format,
        "capital": names.capital,
        "listed": listed,
        "sentence": sentence,
        "when": numbers.timestamp,
    }
    environment.globals["parts"] = environment.get_template("parts.html").module
    return environment


def _all_terms() -> list[tuple[str, str, str]]:
    from samework.frontend.prose.terms import TERMS

    return [(pattern, term.label, term.meaning) for pattern, term in TERMS.items()]


def viewer() -> Viewer:
    """Whom the page is for, so that it can leave out what they may not use. Outside a request, the local user."""
    return _VIEWER.get(LOCAL)


@contextmanager
def seen_by(someone: Viewer) -> Iterator[None]:
    token = _VIEWER.set(someone)
    try:
        yield
    finally:
        _VIEWER.reset(token)


@dataclass(frozen=True)
class Asset:
    content: bytes
    media_type: str

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.content, compresslevel=6)


@cache
def assets() -> dict[str, Asset]:
    """The files that a browser loads: our own, and plotly.js from the plotly package. No other host serves any."""
    sources = [*(files(__package__) / "static").iterdir(), files("plotly") / "package_data/plotly.min.js"]
    return {
        source.name: Asset(source.read_bytes(), _MEDIA_TYPES[ending])
        for source in sources
        if (ending := source.name.rpartition(".")[2]) in _MEDIA_TYPES
    }


@cache
def _assets_hash() -> str:
    return hashlib.sha256(b"".join(asset.content for _, asset in sorted(assets().items()))).hexdigest()[:10]


def asset_url(name: str) -> str:
    """The address changes with the content, so a browser may cache the file forever."""
    return f"/static/{_assets_hash()}/{name}"
