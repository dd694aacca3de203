"""LaTeX export: a booktabs table to \\input. It shrinks to the text's width, and may span several pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile, zip_longest
from textwrap import wrap

from samework.audits.tables import PrintedTable, Table, Value, formatted_rows
from samework.domain.tex import escaped, settable

_LINE = 36
"""How many characters a cell may have before it is wrapped."""
_PAGE = 38
"""In lines."""
_NOTE_LINE = 80
_FEWEST_ROWS = 4
_PART = 24 * _LINE
_PREAMBLE = (
    "% Needs \\usepackage{booktabs,graphicx}.\n"
    "% A character that pdfLaTeX has no glyph for is written as its code point, such as [U+4E2D].\n"
)

_WIDEST = 92
"""In characters. A table that wide fits an article's text at four fifths of its size."""

_Row = list[tuple[Value, str | None]]


@dataclass(frozen=True)
class _Layout:
    """A `tight` table has little padding, and its first columns, so many as are `banded`, head groups of rows."""

    line: int = _LINE
    banded: int = 0
    tight: bool = False


def as_latex(table: Table) -> Iterator[str]:
    yield _PREAMBLE
    note = table.note if isinstance(table, PrintedTable) else ""
    layout = _fitted(table) if isinstance(table, PrintedTable) else _Layout()
    for number, (rows, numeric) in enumerate(_pages(table, _PAGE - len(wrap(note, _NOTE_LINE)), layout)):
        # LaTeX holds only so many floats back, so each page of a long table is sent out before the next.
        yield "\\clearpage\n" if number else ""
        yield "\\begin{table}[htbp]\n\\centering\n\\small\n\\setlength{\\belowcaptionskip}{4pt}\n"
        shared = 0
        if isinstance(table, PrintedTable):
            shared = _shared_columns(rows, numeric)
            yield _caption(table, rows[0][:shared] if shared else [], continued=number > 0)
        yield "\\setlength{\\tabcolsep}{3pt}\n" * layout.tight
        yield "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        yield from _tabular(table, rows, numeric, shared, layout)
        if note:
            yield f"\\par\\smallskip\n\\parbox{{\\linewidth}}{{\\scriptsize {escaped(note)}}}\n"
        yield "\\end{table}\n"


def _tabular(table: Table, rows: list[list[str]], numeric: set[int], shared: int, layout: _Layout) -> Iterator[str]:
    first = max(shared, layout.banded)
    sides = ["r" if place in numeric else "l" for place in range(first, len(table.columns))]
    headings = (_heading(each, side, layout) for each, side in zip(table.columns[first:], sides, strict=True))
    yield f"\\begin{{tabular}}{{{''.join(sides)}}}\n\\toprule\n{_line(headings)}\\midrule\n"
    for band, its_rows in groupby(rows, lambda row: ", ".join(row[shared:first])):
        if band:
            yield "\\addlinespace\n" + _line([f"\\multicolumn{{{len(sides)}}}{{l}}{{\\emph{{{escaped(band)}}}}}"])
        yield from (_line(_cell(text, layout.line) for text in row[first:]) for row in its_rows)
    yield "\\bottomrule\n\\end{tabular}}\n"


def _fitted(table: PrintedTable) -> _Layout:
    """The roomiest layout that need not be shrunk much, or else the narrowest."""
    rows = [[_plain(value) if shown is None else shown for value, shown in row] for row in formatted_rows(table)]
    numeric = {place for place, show in enumerate(table.shows) if show}
    if not (rows and numeric):
        return _Layout()
    shared, longest = _shared_columns(rows, numeric), [max(map(len, column)) for column in zip(*rows, strict=True)]
    bands = [
        count
        for count in range(shared + 1, min(numeric))
        if 2 * len(list(groupby(row[:count] for row in rows))) <= len(rows) and sum(longest[shared:count]) < _WIDEST
    ]
    layouts = [_Layout(), *(_Layout(line, count, tight=True) for line in (_LINE, 24, 16) for count in (0, *bands))]

    def width(layout: _Layout) -> float:
        headings = (max(map(len, _stacked(heading, layout))) for heading in table.columns)
        widths = [max(heading, min(cell, layout.line)) for heading, cell in zip(headings, longest, strict=True)]
        return sum(each + (1.3 if layout.tight else 2.6) for each in widths[max(shared, layout.banded) :])

    return next((each for each in layouts if width(each) <= _WIDEST), min(layouts, key=width))


def _shared_columns(rows: list[list[str]], numeric: set[int]) -> int:
    """How many of the first columns say the same in every row. A wide table is set larger without them."""
    if len(rows) < _FEWEST_ROWS or not numeric:
        return 0
    labels = range(min(numeric) - 1)
    return len(list(takewhile(lambda at: len(rows[0][at]) <= _LINE and len({row[at] for row in rows}) == 1, labels)))


def _caption(table: PrintedTable, shared: list[str], *, continued: bool) -> str:
    said = "".join(f". {heading}: {cell}" for heading, cell in zip(table.columns, shared, strict=False))
    if continued:
        return f"\\addtocounter{{table}}{{-1}}\\caption[]{{{escaped(f'{table.title} (continued){said}')}}}\n"
    return f"\\caption{{{escaped(table.title + said)}}}\n\\label{{tab:{table.name}}}\n"


def _pages(table: Table, most_lines: int, layout: _Layout) -> Iterator[tuple[list[list[str]], set[int]]]:
    """Each page's rows, and the places of the columns that have held numbers."""
    rows: list[list[str]] = []
    numeric: set[int] = set()
    height = 0
    for row in formatted_rows(table):
        numeric |= {place for place, (value, shown) in enumerate(row) if shown or type(value) in (int, float)}
        for cells in _within_a_page(row):
            lines = 1 + max(0, max(map(len, cells[layout.banded :])) - 1) // layout.line * 5 // 4
            if layout.tight:
                lines = max(len(wrap(cell, layout.line - 2)) for cell in cells[layout.banded :]) or 1
                lines += 2 * (not rows or rows[-1][: layout.banded] != cells[: layout.banded])
            if height + lines > most_lines:
                yield rows, numeric
                rows, height = [], 0
            rows.append(cells)
            height += lines
    yield rows, numeric


def _within_a_page(row: _Row) -> Iterator[list[str]]:
    """A cell can't break across pages, so a very long one goes on in further rows."""
    texts = [settable(_plain(value) if shown is None else shown) for value, shown in row]
    parts = [wrap(text, _PART) if len(text) > _PART else [text] for text in texts]
    return map(list, zip_longest(*parts, fillvalue=""))


def _plain(value: Value) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    digits = f"{value:.4g}" if isinstance(value, float) and abs(value) < 1000 else f"{value:.0f}"
    return digits.replace("-", "−")


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + " \\\\\n"


def _stacked(heading: str, layout: _Layout) -> list[str]:
    return (layout.tight and wrap(heading, 8, break_long_words=False)) or [heading]


def _heading(text: str, side: str, layout: _Layout) -> str:
    first, *more = (_cell(line, _LINE) for line in _stacked(text, layout))
    return f"\\shortstack[{side}]{{" + "\\\\{}".join([first, *more]) + "}" if more else first


def _cell(text: str, line: int) -> str:
    if len(text) <= line:
        return escaped(text)
    words = ("\\allowbreak{}".join(escaped(w[at : at + 16]) for at in range(0, len(w), 16)) for w in text.split())
    return f"\\parbox[t]{{{line // 2}em}}{{\\raggedright\\strut {' '.join(words)}\\strut}}"
