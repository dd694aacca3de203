"""The dashboard's own pages, rendered for the file."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from samework.domain.enums import AnalysisKind
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.sentences import Summary
from samework.store.follow_ups import FollowUp
from samework.store.outcomes import Count, Outcome, Where
from samework.store.shared_report import SharedReport

Query = tuple[tuple[str, str], ...]
"""Filters in the order of their names, without the empty ones."""

BASE = "#/audit"
"""The file's addresses are fragments, so Back works and nothing is fetched."""
_LINK = re.compile(rf"""{BASE}(?:/(\w+))?(?:\?([^"#\s]*))?["#]""")
_MAIN = re.compile(r"(.*?<main\b[^>]*>)(.*)(</main>.*)", re.DOTALL)


class RememberedReport(SharedReport):
    """Hundreds of views are made from it, so it reads nothing twice."""

    @cached_property
    def summary(self) -> Summary:
        return Summary(self)

    @cached_property
    def _remembered(self) -> dict[object, Any]:
        return {}

    def follow_ups(self, kind: AnalysisKind) -> list[FollowUp]:
        if kind not in self._remembered:
            self._remembered[kind] = super().follow_ups(kind)
        return list(self._remembered[kind])

    def page_context(self, query: Query = ()) -> PageContext:
        ctx = PageContext(self, dict(query), base=BASE)
        ctx.summary = self.summary
        return ctx


class RowlessReport(RememberedReport):
    """For the parts of Responses that stand above its rows. The browser lists those."""

    def outcomes(self, where: Where, *, limit: int | None = None, offset: int = 0) -> Iterator[Outcome]:
        return iter(())

    def count(self, where: Where, *, enough: int | None = None) -> Count:
        return Count(0)


def query_of(filters: Mapping[str, str]) -> Query:
    return tuple(sorted((name, str(value)) for name, value in filters.items() if value))


def links_in(html: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The tab and the filters of each link, and of each dot or cell in a figure."""
    for tab, query in dict.fromkeys(_LINK.findall(html)):
        yield tab, dict(parse_qsl(query.replace("&amp;", "&").replace("\\u0026", "&")))


def around_main(html: str) -> tuple[str, str, str]:
    """What stands before a page's own content, that content, and what stands after."""
    found = _MAIN.fullmatch(html)
    assert found
    return found[1], found[2], found[3]
