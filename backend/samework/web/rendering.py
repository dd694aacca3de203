"""One page of a report as HTML. It needs no request, so a file can be made of it too."""

import re
from typing import Any

from samework.audits.tables import tables_with_rows
from samework.domain.errors import NotFoundError
from samework.frontend.exhibits import Chart, Page
from samework.frontend.pages import PAGES
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.transcript import transcript
from samework.frontend.prose.differences import exploratory_changes
from samework.frontend.render import render
from samework.store.report_protocol import Report

_TRANSCRIPT = re.compile(r"responses/([0-9]{1,19})")


def page_at(ctx: PageContext, place: str) -> Page:
    """`place` is a tab, or `responses/N` for a transcript."""
    if trial := _TRANSCRIPT.fullmatch(place):
        return transcript(ctx, int(trial[1]))
    if place not in (ctx.tabs if ctx.report.shared else PAGES):
        raise NotFoundError("This audit has no such page.")
    return PAGES[place](ctx)


def framed(ctx: PageContext, page: Page, place: str, *, has_broker: bool = False) -> str:
    report, tab = ctx.report, place.partition("/")[0]

    def csv_url(chart: Chart) -> str:
        return ctx.links.page(tab, **ctx.filters.selected, csv=chart.id)

    frame: dict[str, Any] = {"tab": tab, "place": place, "charts": page.charts, "csv_url": csv_url}
    frame["downloads"] = downloads(report) if tab == "methods" else []
    frame["exploratory_changes"] = exploratory_changes(report)
    frame["has_broker"] = has_broker
    return render(page.template, **ctx.template_vars, **frame, **page.context)


def downloads(report: Report) -> list[str]:
    """The tables that have rows. That of the profiles is empty where their answers are withheld."""
    blank = not report.disclosure.work and not any(profile.attributes for profile in report.roster.profiles)
    return [name for name in tables_with_rows(report) if not (blank and name == "profiles")]
