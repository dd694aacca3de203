"""The files that a browser loads: our own, and plotly.js from the plotly package. None comes from a third party."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable

# Spelled out, because Windows takes its media types from a registry that often has JavaScript wrong.
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@dataclass(frozen=True)
class Asset:
    content: bytes
    media_type: str

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.content, compresslevel=6)


@cache
def assets() -> dict[str, Asset]:
    sources: list[Traversable] = [
        *(files(__package__) / "static").iterdir(),
        files("plotly") / "package_data/plotly.min.js",
    ]
    return {
        source.name: Asset(source.read_bytes(), _MEDIA_TYPES[ending])
        for source in sources
        if (ending := source.name.rpartition(".")[2]) in _MEDIA_TYPES
    }


@cache
def _edition() -> str:
    return hashlib.sha256(b"".join(asset.content for _, asset in sorted(assets().items()))).hexdigest()[:10]


def asset_url(name: str) -> str:
    """The address changes with the content, so a browser may keep the file for good."""
    return f"/static/{_edition()}/{name}"
