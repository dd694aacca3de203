"""URLs of an audit's pages: reading filters from the query string, and building links.

Every filter is in the URL, so any view is a link.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from math import isfinite
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlencode

from pydantic import Field, TypeAdapter, ValidationError

from samework.domain.cells import InCell
from samework.domain.follow_ups import GapChange
from samework.domain.interactions import Subset
from samework.domain.results import Distribution, Finding
from samework.domain.small_groups import HIGHEST, LOWEST

R = TypeVar("R")

_Subsets = Annotated[list[tuple[str, Literal["is", "not"], tuple[str, ...]]], Field(max_length=2)]
_SUBSETS = TypeAdapter[_Subsets](_Subsets)


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: Mapping[str, str]
    selected: str
    within: str = ""
    """The filter whose change clears this one."""


@dataclass
class Filters:
    """What the URL asks for, checked against what exists."""

    query: Mapping[str, str]
    choices: list[Choice] = field(default_factory=list)
    _read: set[str] = field(default_factory=set)
    _replaced: list[str] = field(default_factory=list)

    def text(self, name: str) -> str:
        """What the address says, unchecked."""
        self._read.add(name)
        return self.query.get(name, "")

    def number(self, name: str) -> float | None:
        if not (asked := self.text(name)):
            return None
        with suppress(ValueError):
            if isfinite(value := float(asked)):
                return value
        self._replaced.append(f"“{name}” takes a number, so “{asked}” was ignored.")
        return None

    def subsets(self, name: str) -> tuple[Subset, ...]:
        """As `subsets_text` wrote them."""
        if not (asked := self.text(name)):
            return ()
        with suppress(ValidationError):
            return tuple(Subset(of, levels, how == "not") for of, how, levels in _SUBSETS.validate_json(asked))
        self._replaced.append(f"“{name}” could not be read, so it was ignored. A figure’s dots set it.")
        return ()

    def carry(self, name: str, *, within: str = "") -> str:
        """As `text`, and kept in the address while other filters change."""
        value = self.text(name)
        self.choices.append(Choice(name, name, {}, value, within))
        return value

    def pick(
        self, name: str, label: str, options: Mapping[str, str], *, default: str | None = None, within: str = ""
    ) -> str:
        """The option that the address names. Filters depend on each other, so one that no longer fits is reset."""
        asked = self.text(name)
        selected = next((str(each) for each in (asked or None, default, *options) if each in options), "")
        if asked and asked != selected:
            instead = f"“{options[selected]}” is shown instead" if selected else "it was ignored"
            self._replaced.append(f"{label} “{asked}” is not available here, so {instead}.")
        self.choices.append(Choice(name, label, {str(key): text for key, text in options.items()}, selected, within))
        return selected

    def subset(
        self, rows: Sequence[R], name: str, label: str, options: Mapping[str, str], *, default: str | None = None
    ) -> list[R]:
        """The rows with the picked value of their field `name`. Only the options that some row has are offered."""
        present = {getattr(row, name) for row in rows}
        chosen = self.pick(name, label, {key: text for key, text in options.items() if key in present}, default=default)
        return [row for row in rows if getattr(row, name) == chosen]

    def narrow(self, name: str, label: str, options: Mapping[str, str]) -> str | None:
        """As `pick`, with "All" first, for which it gives None."""
        return self.pick(name, label, {"": "All", **options} if len(options) > 1 else options) or None

    @property
    def selected(self) -> dict[str, str]:
        return {choice.name: choice.selected for choice in self.choices if choice.selected}

    @property
    def ignored(self) -> list[str]:
        """A sentence for each part of the address that the page did not follow."""
        unread = [name for name, value in self.query.items() if value and name not in self._read]
        return [*self._replaced, *(f"The filter “{name}” does not apply here, so it was ignored." for name in unread)]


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
        query = "&".join([_parameter(key, str(value)) for key, value in filters.items() if value not in (None, "")])
        return f"{self.base}{f'/{name}' if name else ''}{f'?{query}' if query else ''}"

    def responses(self, cell: InCell, **filters: object) -> str:
        return self.page("responses", model=cell.model, task=cell.task, condition=cell.condition, **filters)

    def behind(self, row: Finding | Distribution | GapChange, **filters: object) -> str:
        """A contrast's groups, and the responses of its one side, each of which opens beside one from the other."""
        contrast = {"attribute": row.attribute, "level": row.level, "versus": row.reference, "metric": row.metric}
        view = {} if isinstance(row, Distribution) else {"view": row.view}
        chosen = {**contrast, **view, **filters}
        return self.responses(row, **{name: value for name, value in chosen.items() if value not in (LOWEST, HIGHEST)})


def subsets_text(subsets: Sequence[Subset]) -> str:
    """JSON, since a level may hold any sign."""
    return _SUBSETS.dump_json(
        [(each.attribute, "not" if each.outside else "is", each.levels) for each in subsets]
    ).decode()


@lru_cache(maxsize=1024)
def _parameter(name: str, value: str) -> str:
    """A figure has a link for each cell, and few different filters among them."""
    return urlencode({name: value})
