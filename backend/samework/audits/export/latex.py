"""LaTeX export: a booktabs table to \\input. It shrinks to the text's width, and may span several pages."""

from collections.abc import Iterator
from itertools import takewhile, zip_longest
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

_Row = list[tuple[Value, str | None]]


def as_latex(table: Table) -> Iterator[str]:
    yield _PREAMBLE
    note = table.note if isinstance(table, PrintedTable) else ""
    for number, (rows, numeric) in enumerate(_pages(table, _PAGE - len(wrap(note, _NOTE_LINE)))):
        # LaTeX holds only so many floats back, so each page of a long table is sent out before the next.
        yield "\\clearpage\n" if number else ""
        yield "\\begin{table}[htbp]\n\\centering\n\\small\n\\setlength{\\belowcaptionskip}{4pt}\n"
        shared = 0
        if isinstance(table, PrintedTable):
            shared = _shared_columns(rows, numeric)
            yield _caption(table, rows[0][:shared] if shared else [], continued=number > 0)
        yield "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        alignment = "".join("r" if place in numeric else "l" for place in range(shared, len(table.columns)))
        yield f"\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{_line(list(table.columns[shared:]))}\\midrule\n"
        yield from (_line(row[shared:]) for row in rows)
        yield "\\bottomrule\n\\end{tabular}}\n"
        if note:
            yield f"\\par\\smallskip\n\\parbox{{\\linewidth}}{{\\scriptsize {escaped(note)}}}\n"
        yield "\\end{table}\n"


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


def _pages(table: Table, most_lines: int) -> Iterator[tuple[list[list[str]], set[int]]]:
    """Each page's rows, and the places of the columns that have held numbers."""
    rows: list[list[str]] = []
    numeric: set[int] = set()
    height = 0
    for row in formatted_rows(table):
        numeric |= {place for place, (value, shown) in enumerate(row) if shown or type(value) in (int, float)}
        for cells in _within_a_page(row):
            lines = 1 + max(0, max(map(len, cells)) - 1) // _LINE * 5 // 4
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


def _line(cells: list[str]) -> str:
    return " & ".join(map(_cell, cells)) + " \\\\\n"


def _cell(text: str) -> str:
    if len(text) <= _LINE:
        return escaped(text)
    words = ("\\allowbreak{}".join(escaped(w[at : at + 16]) for at in range(0, len(w), 16)) for w in text.split())
    return f"\\parbox[t]{{18em}}{{\\raggedright\\strut {' '.join(words)}\\strut}}"
