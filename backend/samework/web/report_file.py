"""The self-contained HTML report: which of a share link's pages it holds, and how they are packed into one file.

Every limit is a count, so the same audit gives the same contents on any machine.
"""

import gzip
import json
import re
from base64 import b64encode
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from html import unescape
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl

from samework.audits.export import FORMATS
from samework.audits.sharing import disclosure_for
from samework.audits.tables import table
from samework.domain.sharing import ShareRequest
from samework.frontend.components import Page
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.sentences import Summary
from samework.frontend.render import assets
from samework.frontend.report_file import document, main_of, response_table
from samework.frontend.urls import Choice, Filters, Links
from samework.store.database import Tx
from samework.store.redacted_report import RedactedReport
from samework.store.stored_report import StoredReport
from samework.web.rendering import chart_file, downloads, page_at, render_page

MOST_VIEWS = 150
MOST_OPTIONS = 30
MOST_FINDINGS = 60
TRANSCRIPTS_PER_FINDING = 3
MOST_RESPONSES = 20_000
MOST_TABLE_ROWS = 100_000

# The file has the views for these filters in combination, and for any other only on a tab's first view.
_MAIN_FILTERS = ("task", "metric", "model", "condition")
# Addresses are fragments, so that Back works and nothing is fetched.
_LINKS = Links("#/audit")
_HREF = re.compile(rf'href="({_LINKS.base}[^"]*)"')
_RESPONSES = "responses"


@dataclass(frozen=True)
class Address:
    """A tab or a transcript, with its filters in the order of their names."""

    place: str
    query: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, place: str, filters: Mapping[str, str]) -> "Address":
        return cls(place, tuple(sorted((name, value) for name, value in filters.items() if value)))

    @classmethod
    def parse(cls, href: str) -> "Address":
        place, _, query = href.removeprefix(_LINKS.base).partition("#")[0].partition("?")
        return cls.of(place.removeprefix("/"), dict(parse_qsl(query)))

    @property
    def href(self) -> str:
        return _LINKS.page(self.place, **dict(self.query))


@dataclass(frozen=True)
class RenderedPage:
    """`options` has, for each option of each filter, the address that it asks for."""

    html: str
    options: dict[str, dict[str, Address]]

    def links(self) -> list[Address]:
        return [Address.parse(unescape(href)) for href in dict.fromkeys(_HREF.findall(self.html))]


def report_file(tx: Tx, audit_id: str, asked: ShareRequest) -> bytes:
    """It is made from what a share link would show, so it can hold nothing that the link would withhold."""
    disclosure = disclosure_for(StoredReport(tx, audit_id), asked)
    site = StaticSite(RedactedReport(StoredReport(tx, audit_id, analysis=asked.analysis), disclosure))
    site.add_views()
    site.add_findings()
    site.add_tables()
    return site.packed().encode()


class StaticSite:
    """A report's pages and downloads, rendered ahead. Several addresses may lead to one page."""

    def __init__(self, report: RedactedReport) -> None:
        self._report, self._summary = report, Summary(report)
        self._pages: list[RenderedPage] = []
        self._routes: dict[Address, int] = {}
        self._files: dict[Address, tuple[str, int]] = {}
        self._parts: dict[bytes, int] = {}

    def add_views(self) -> None:
        """Each tab, what the overview links to, and then breadth first what the filters lead to."""
        tabs = [tab for tab in self._context().tabs if tab != _RESPONSES]

        def views_in(page: RenderedPage) -> Iterator[Address]:
            return (link for link in page.links() if link.place in tabs and "csv" not in dict(link.query))

        first = [self._add_view(Address(tab)) for tab in tabs]
        waiting = deque(views_in(first[0]))
        waiting += (address for page in first for address in _options(page, main=True))
        waiting += (address for page in first for address in (*views_in(page), *_options(page, main=False)))
        while waiting and len(self._pages) < MOST_VIEWS:
            if (address := waiting.popleft()) not in self._routes:
                waiting += _options(self._add_view(address), main=True)

    def add_findings(self) -> None:
        """The first links from the views to responses, which are the overview's, and the transcripts behind each."""
        links = (link for page in self._pages for link in page.links() if link.place == _RESPONSES and link.query)
        for address in list(dict.fromkeys(links))[:MOST_FINDINGS]:
            ctx = self._context(address)
            listed = page_at(ctx, _RESPONSES).context | {"most_transcripts": TRANSCRIPTS_PER_FINDING}
            page = self._store(address, ctx, Page("file_responses.html", listed), with_filters=False)
            for link in page.links():
                if link.place.startswith(f"{_RESPONSES}/"):
                    self._add_view(link)
        ctx = self._context()
        unfiltered = page_at(ctx, _RESPONSES).context | {"most_transcripts": 0, "comparison": None}
        self._store(Address(_RESPONSES), ctx, Page("file_responses.html", unfiltered), with_filters=False)
        self._store(Address("absent"), ctx, Page("file_absent.html", {}), with_filters=False)

    def add_tables(self) -> None:
        """As CSV, and whole or not at all."""
        for name in downloads(self._report):
            if name == _RESPONSES and self._report.audit.trials > MOST_RESPONSES:
                continue
            whole = table(self._report, name)
            if len(rows := list(islice(whole.rows, MOST_TABLE_ROWS + 1))) <= MOST_TABLE_ROWS:
                content = b"".join(FORMATS["csv"].pieces(replace(whole, rows=rows)))
                self._files[Address.parse(_LINKS.table(name, "csv"))] = f"{name}.csv", self._part(content)

    def packed(self) -> str:
        """The last part is the index of the others."""
        pages = [self._part(_json(self._linked(page))) for page in self._pages]
        links = (link for page in self._pages for link in page.links())
        among = dict.fromkeys(value for link in links for name, value in link.query if name == "among")
        index = {
            "pages": [[address.href, pages[number]] for address, number in self._routes.items()],
            "files": [[address.href, file] for address, file in self._files.items()],
            "table": self._part(_json(response_table(self._context(), MOST_RESPONSES, among))),
            "plotly": self._part(assets()["plotly.min.js"].content),
        }
        parts = [b64encode(gzip.compress(each, 6, mtime=0)).decode() for each in (*self._parts, _json(index))]
        return document([page.html for page in self._pages], parts, title=self._report.audit.name)

    def _context(self, address: Address | None = None) -> PageContext:
        ctx = PageContext(self._report, dict(address.query if address else ()), base=_LINKS)
        ctx.summary = self._summary
        return ctx

    def _add_view(self, asked: Address) -> RenderedPage:
        """A page resets the filters that don't fit, so it is stored under those that it shows."""
        ctx = self._context(asked)
        page = page_at(ctx, asked.place)
        shown = Address.of(asked.place, ctx.filters.selected)
        if shown not in self._routes:
            if ctx.filters.ignored:
                ctx = self._context(shown)
                page = page_at(ctx, shown.place)
            self._store(shown, ctx, page)
        self._routes[asked] = self._routes[shown]
        return self._pages[self._routes[shown]]

    def _store(self, address: Address, ctx: PageContext, page: Page, *, with_filters: bool = True) -> RenderedPage:
        for chart in page.charts:
            for format, option in (("csv", ""), ("latex", "latex")):
                name, content = chart_file(chart, format, exploratory=self._report.exploratory)
                link = Address.of(address.place, {**ctx.filters.selected, "csv": chart.id, "format": option})
                self._files[link] = name, self._part(content)
        choices = ctx.filters.choices if with_filters else []
        options = {choice.name: _targets(address.place, ctx.filters, choice) for choice in choices}
        self._routes[address] = len(self._pages)
        self._pages.append(RenderedPage(render_page(ctx, page, address.place), options))
        return self._pages[-1]

    def _linked(self, page: RenderedPage) -> dict[str, Any]:
        """Without the links and options that lead to nothing in the file. Any list of responses is the one table."""

        def checked(link: re.Match[str]) -> str:
            address = Address.parse(unescape(link[1]))
            held = address.place == _RESPONSES or address in self._routes or address in self._files
            return link[0] if held else "data-absent"

        title, main = main_of(page.html)
        options = {
            name: [[option, address.href] for option, address in addresses.items() if address in self._routes]
            for name, addresses in page.options.items()
        }
        return {"title": title, "html": _HREF.sub(checked, main), "options": options}

    def _part(self, content: bytes) -> int:
        """Its number. The same content is stored once."""
        return self._parts.setdefault(content, len(self._parts))


def _targets(place: str, filters: Filters, choice: Choice) -> dict[str, Address]:
    """The address that each option asks for. A main filter's puts all but the main ones back to their defaults."""
    if choice.name in _MAIN_FILTERS:
        kept = {each.name: each.selected for each in filters.choices if each.name in _MAIN_FILTERS}
    else:
        kept = {each.name: each.selected for each in filters.choices if each.within != choice.name}
    return {option: Address.of(place, kept | {choice.name: option}) for option in choice.options}


def _options(page: RenderedPage, *, main: bool) -> Iterator[Address]:
    for name, addresses in page.options.items():
        if (name in _MAIN_FILTERS) == main:
            yield from islice(addresses.values(), MOST_OPTIONS)


def _json(value: object) -> bytes:
    return json.dumps(value, allow_nan=False, ensure_ascii=False, separators=(",", ":")).encode()
