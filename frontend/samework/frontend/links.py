"""Addresses within an audit. Every filter is in the address, so any view is a link."""

from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlencode

from samework.domain.cells import InCell
from samework.domain.follow_ups import GapChange
from samework.domain.results import Distribution, Finding
from samework.domain.small_groups import HIGHEST, LOWEST


@dataclass(frozen=True)
class Links:
    """`base` is the address of an audit, of one of its exploratory analyses, or of a share link."""

    base: str
    home: str = ""
    """The overview's name, where `base` itself leads elsewhere."""

    def table(self, name: str, format: str = "json") -> str:
        api = "/api/v1" if self.base.startswith("/audits/") else ""
        return f"{api}{self.base}/tables/{name}{'' if format == 'json' else f'?format={format}'}"

    def page(self, name: str = "", /, **filters: object) -> str:
        name = name or self.home
        query = "&".join([_filter(key, str(value)) for key, value in filters.items() if value not in (None, "")])
        return f"{self.base}{f'/{name}' if name else ''}{f'?{query}' if query else ''}"

    def responses(self, cell: InCell, **filters: object) -> str:
        return self.page("responses", model=cell.model, task=cell.task, condition=cell.condition, **filters)

    def behind(self, row: Finding | Distribution | GapChange, **filters: object) -> str:
        """A contrast's groups, and the responses of its one side, each of which opens beside one from the other."""
        contrast = {"attribute": row.attribute, "level": row.level, "versus": row.reference, "metric": row.metric}
        view = {} if isinstance(row, Distribution) else {"view": row.view}
        chosen = {**contrast, **view, **filters}
        return self.responses(row, **{name: value for name, value in chosen.items() if value not in (LOWEST, HIGHEST)})


@lru_cache(maxsize=1024)
def _filter(name: str, value: str) -> str:
    """A figure has a link for each cell, and few different filters among them."""
    return urlencode({name: value})
