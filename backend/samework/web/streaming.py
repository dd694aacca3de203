"""A table as a download, a piece at a time."""

import re
from collections.abc import Callable, Iterator, Mapping

from fastapi.responses import Response, StreamingResponse

from samework.audits.export import format_named
from samework.audits.tables import PrintedTable, Table
from samework.domain.errors import NotFoundError
from samework.frontend.exhibits import Chart, Page
from samework.frontend.prose.terms import TERMS
from samework.store.database import Database, Tx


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
    writer, columns = format_named(format), chart.sheet.columns
    name = f"{chart.id}-exploratory" if exploratory else chart.id
    # LaTeX has a caption to say it in.
    marked = exploratory and writer.ending != "tex"
    table = PrintedTable(
        (*(column.heading for column in columns), *["exploratory"] * marked),
        [(*row, *[True] * marked) for row in chart.sheet.values()],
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
