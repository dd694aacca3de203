"""Which views go into the file: those that a reader reaches in the fewest and likeliest steps."""

import heapq
import re
from collections.abc import Iterator
from html import unescape
from itertools import count
from time import monotonic

from samework.frontend.exhibits import Page
from samework.frontend.filters import Filters
from samework.frontend.pages.page_context import PageContext
from samework.web.one_file.downloads import ChartFiles
from samework.web.one_file.limits import Limits
from samework.web.one_file.packs import Packs
from samework.web.one_file.pages import Query, RememberedReport, around_main, links_in, query_of
from samework.web.rendering import framed, page_at

_STEPS = {"task": 1.0, "model": 1.0, "condition": 1.0, "metric": 1.0, "method": 1.5, "attribute": 2.0, "view": 2.5}
_OTHER_STEP, _LINK_STEP, _OVERVIEW_STEP, _EACH_OPTION_DOWN = 3.5, 0.5, 0.1, 0.02
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="[^"]*/([^"/]+)"')


class Views:
    """`routes` leads from each address to a stored view, and to what the dashboard says of filters that it reset."""

    def __init__(self, report: RememberedReport, packs: Packs, limits: Limits) -> None:
        self._report, self._packs, self._limits = report, packs, limits
        self._chart_files = ChartFiles(packs, limits, exploratory=report.exploratory)
        tabs = [tab for tab in report.page_context().tabs if tab != "responses"]
        self._order = count()
        self._waiting: dict[str, list[tuple[float, int, Query]]] = {tab: [(0, -1, ())] for tab in tabs}
        self.routes: dict[tuple[str, Query], tuple[int, str]] = {}
        self.labels: dict[int, str] = {}
        self.stylesheets: dict[str, None] = {}
        self.drill_downs: list[dict[str, str]] = []

    def render(self) -> bool:
        """True if all views fit. Each tab has its first whatever the limits, and then they share the time equally.

        What the overview links to is not held to the time, so that a slow machine does not cost a finding its view.
        """
        limits, size_before = self._limits, self._packs.size
        spent = dict.fromkeys(self._waiting, 0.0)
        for tab in self._waiting:
            self._take(tab)
        while tabs := [tab for tab in self._waiting if self._has_more(tab)]:
            size, seconds = self._packs.size - size_before, sum(spent.values())
            linked = [tab for tab in tabs if self._waiting[tab][0][0] <= _OVERVIEW_STEP]
            late = seconds >= limits.view_seconds and not linked
            if late or len(self.labels) >= limits.views or size >= limits.view_bytes:
                return False
            tab, start = min(linked or tabs, key=spent.__getitem__), monotonic()
            self._take(tab)
            spent[tab] += monotonic() - start
        return True

    def _has_more(self, tab: str) -> bool:
        waiting = self._waiting[tab]
        while waiting and (tab, waiting[0][2]) in self.routes:
            heapq.heappop(waiting)
        return bool(waiting)

    def _take(self, tab: str) -> None:
        cost, _, asked = heapq.heappop(self._waiting[tab])
        ctx = self._report.page_context(asked)
        page = page_at(ctx, tab)
        shown, notice = query_of(ctx.filters.selected), " ".join(ctx.filters.ignored)
        if (tab, shown) not in self.routes:
            if notice:
                ctx = self._report.page_context(shown)
                page = page_at(ctx, tab)
            self.routes[tab, shown] = self._store(tab, ctx, page, cost), ""
        self.routes[tab, asked] = self.routes[tab, shown][0], notice

    def _store(self, tab: str, ctx: PageContext, page: Page, cost: float) -> int:
        before, main, _ = around_main(framed(ctx, page, tab))
        self.stylesheets |= dict.fromkeys(_STYLESHEET.findall(before))
        title = unescape(before.partition("<title>")[2].partition("</title>")[0])
        view = self._packs.add_json({"title": title, "html": main, "files": self._chart_files.of(page)})
        self.labels[view] = _label(ctx.filters)
        for step, query in _one_change_away(ctx.filters):
            self._wait(tab, query, cost + step)
        for other, filters in links_in(main):
            if other == "responses":
                self.drill_downs.append(filters)
            elif other in self._waiting and "csv" not in filters:
                self._wait(other, query_of(filters), cost + (_LINK_STEP if tab else _OVERVIEW_STEP))
        return view

    def _wait(self, tab: str, query: Query, cost: float) -> None:
        if (tab, query) not in self.routes:
            heapq.heappush(self._waiting[tab], (cost, next(self._order), query))


def _one_change_away(filters: Filters) -> Iterator[tuple[float, Query]]:
    for choice in filters.choices:
        cleared = {each.name: "" for each in filters.choices if each.within == choice.name}
        for place, option in enumerate(choice.options):
            if option != choice.selected:
                step = _STEPS.get(choice.name, _OTHER_STEP) + place * _EACH_OPTION_DOWN
                yield step, query_of(filters.selected | cleared | {choice.name: option})


def _label(filters: Filters) -> str:
    return " · ".join(f"{c.label}: {c.options[c.selected]}" for c in filters.choices if len(c.options) > 1)
