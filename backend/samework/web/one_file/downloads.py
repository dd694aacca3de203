"""The tables that the file's pages offer, written ahead."""

from time import monotonic

from samework.audits.export import FORMATS
from samework.audits.tables import table
from samework.frontend.exhibits import Page
from samework.store.report_protocol import Report
from samework.web.one_file.limits import Limits
from samework.web.one_file.packs import Packs
from samework.web.rendering import downloads
from samework.web.streaming import chart_file

Files = dict[str, dict[str, tuple[str, int]]]
"""For each table or figure, then each format: the file's name, and its pack."""

# As CSV. Past this, a table comes in no other format.
_SMALL = 1_500_000
_COMPRESSION = 4
_EMPTY_WORKBOOK = 300
"""What one costs before it has a cell, counted in cells."""


class ChartFiles:
    def __init__(self, packs: Packs, limits: Limits, *, exploratory: bool) -> None:
        self._packs, self._cells_left, self._exploratory = packs, limits.workbook_cells, exploratory
        self._written: dict[tuple[str, str, int], dict[str, tuple[str, int]]] = {}

    def of(self, page: Page) -> Files:
        files: Files = {}
        for chart in page.charts:
            name, content = chart_file(chart, "csv", exploratory=self._exploratory)
            key = name, chart.title, self._packs.add(content)
            if key not in self._written:
                self._written[key] = {"csv": (name, key[2])}
                # A workbook is slow to write, and can't be compressed.
                self._cells_left -= _EMPTY_WORKBOOK + len(chart.sheet.rows) * len(chart.sheet.columns)
                for format in ("latex", "xlsx") if self._cells_left >= 0 else ("latex",):
                    name, content = chart_file(chart, format, exploratory=self._exploratory)
                    self._written[key][format] = name, self._packs.add(content)
            files[chart.id] = self._written[key]
        return files


def table_files(report: Report, packs: Packs, limits: Limits) -> Files:
    """Every table as CSV before any in another format, and the responses last, for they are by far the largest."""
    files: Files = {name: {} for name in sorted(downloads(report), key="responses".__eq__)}
    full, deadline = packs.size + limits.table_bytes, monotonic() + limits.table_seconds

    def write(name: str, format: str) -> int:
        content = bytearray()
        for piece in FORMATS[format].pieces(table(report, name)):
            content += piece
            if packs.size + len(content) // _COMPRESSION > full or monotonic() > deadline:
                return 0
        files[name][format] = f"{name}.{FORMATS[format].ending}", packs.add(bytes(content))
        return len(content)

    small = [name for name in files if 0 < write(name, "csv") < _SMALL]
    for name in small:
        for format in ("json", "parquet", "latex", "xlsx"):
            if packs.size < full and monotonic() < deadline:
                write(name, format)
    return files
