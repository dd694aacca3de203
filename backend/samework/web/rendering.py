"""Rendering a report's pages, and its tables as downloads. It needs no request, so a file can be made of them too."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fastapi.responses import HTMLResponse, Response, StreamingResponse

from samework.audits.export import format_named
from samework.audits.tables import PrintedTable, Table, tables_with_rows
from samework.domain.errors import NotFoundError
from samework.frontend.components import Chart, Page
from samework.frontend.pages import PAGES
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.transcript import transcript
from samework.frontend.prose.follow_ups import exploratory_changes
from samework.frontend.prose.terms import TERMS
from samework.frontend.render import render
from samework.store.database import Database, Tx
from samework.store.report_protocol import Report
from samework.store.stored_report import ORIGINAL, StoredReport

_TRANSCRIPT = re.compile(r"responses/([0-9]{1,19})")


def page_at(ctx: PageContext, place: str) -> Page:
    """`place` is a tab, or `responses/N` for a transcript."""
    if trial := _TRANSCRIPT.fullmatch(place):
        return transcript(ctx, int(trial[1]))
    if place not in (ctx.tabs if ctx.report.shared else PAGES):
        raise NotFoundError("This audit has no such page.")
    return PAGES[place](ctx)


def audit_context(report: StoredReport, query: Mapping[str, str]) -> PageContext:
    """For the lab's own pages."""
    number = report.exploration.number if report.exploration else ORIGINAL if report.replaced else None
    within = "" if number is None else f"/analyses/{number}"
    return PageContext(report, query, base=f"/audits/{report.audit.id}{within}")


def page_response(ctx: PageContext, place: str, *, has_broker: bool = False) -> Response:
    """The page, or the table of the figure that its address names as `csv`."""
    page = page_at(ctx, place)
    if ctx.filters.query.get("csv"):
        return chart_table(page, ctx.filters.query, exploratory=ctx.report.exploratory)
    return HTMLResponse(render_page(ctx, page, place, has_broker=has_broker))


def render_page(ctx: PageContext, page: Page, place: str, *, has_broker: bool = False) -> str:
    report, tab = ctx.report, place.partition("/")[0]
    frame: dict[str, Any] = {"tab": tab, "place": place, "charts": page.charts, "has_broker": has_broker}
    frame["csv_url"] = lambda chart: ctx.links.page(tab, **ctx.filters.selected, csv=chart.id)
    frame["downloads"] = downloads(report) if tab == "methods" else []
    frame["exploratory_changes"] = exploratory_changes(report)
    return render(page.template, **ctx.template_vars, **frame, **page.context)


def downloads(report: Report) -> list[str]:
    """The tables that have rows. That of the profiles is empty where their answers are withheld."""
    blank = not report.disclosure.work and not any(profile.attributes for profile in report.roster.profiles)
    return [name for name in tables_with_rows(report) if not (blank and name == "profiles")]


def streamed(db: Database, read: Callable[[Tx], Table], format: str) -> StreamingResponse:
    writer = format_named(format)

    def pieces() -> Iterator[bytes]:
        with db.read() as tx:
            found = read(tx)
            yield b""
            yield from writer.pieces(found)

    stream = pieces()
    next(stream)  # So that a wrong id or name is an error, and not a download that breaks off.
    return StreamingResponse(stream, media_type=writer.media_type)


def chart_table(page: Page, query: Mapping[str, str], *, exploratory: bool = False) -> Response:
    """The table of the figure that the address names as `csv`, in its `format`."""
    chart = next((chart for chart in page.charts if chart.id == query.get("csv")), None)
    if chart is None:
        raise NotFoundError("This page has no such figure.")
    format = query.get("format") or "csv"
    name, content = chart_file(chart, format, exploratory=exploratory)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=format_named(format).media_type, headers=headers)


def chart_file(chart: Chart, format: str, *, exploratory: bool) -> tuple[str, bytes]:
    """The file's name and content."""
    writer, columns = format_named(format), chart.table.columns
    name = f"{chart.id}-exploratory" if exploratory else chart.id
    # LaTeX has a caption to say it in.
    marked = exploratory and writer.ending != "tex"
    table = PrintedTable(
        (*(column.heading for column in columns), *["exploratory"] * marked),
        [(*row, *[True] * marked) for row in chart.table.values()],
        name=name,
        title=f"{chart.title} (exploratory analysis)" if exploratory else chart.title,
        shows=(*(column.show for column in columns), *[None] * marked),
        note=_note([column.heading for column in columns]),
    )
    # The byte-order mark is what tells Excel that the dashes and arrows are UTF-8.
    mark = "\ufeff".encode() if writer.ending == "csv" else b""
    return f"{name}.{writer.ending}", mark + b"".join(writer.pieces(table))


def _note(headings: list[str]) -> str:
    """In print, no term can be tapped for its meaning."""
    terms = (term for each in headings for pattern, term in TERMS.items() if re.fullmatch(pattern, each))
    return " ".join(f"{term.label}: {term.meaning}" for term in dict.fromkeys(terms))
