import csv
import io
import re
import subprocess
from datetime import datetime
from itertools import product
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape
from pyarrow.parquet import ParquetFile

from samework.audits.export import format_named, spreadsheets
from samework.audits.tables import PrintedTable, Table
from samework.datasets.corpora import ai_gap, essays, norms, questions
from samework.domain import tex
from samework.domain.material import ItemSet, Origin
from samework.frontend.prose import references
from samework.frontend.prose.numbers import p_value, percent, signed
from tests.support.programs import find_pdflatex, find_program

AWKWARD = [
    *("=1+1", "@SUM(A1)", "#N/A", "[3pt] first", "*starred", r"\input{none} & 5% $x_1^2$ #1 ~ {a} <b> | \\"),
    *(
        '"straight" “curly” `tick\' -- ,,',
        "−0.5 → ≠ ≤ ± × … — λ Δ",
        "Ærø Čech façade Việt ą",
        "学生 🙂",
        "\x1b[0m\r\n\nend",
    ),
]


def written(format, table):
    return b"".join(format_named(format).pieces(table))


def sheets(table):
    book = load_workbook(io.BytesIO(written("xlsx", table)))
    return {sheet.title: [list(row) for row in sheet.iter_rows()] for sheet in book}


def test_text_formats_are_as_released():
    table = Table(("a", "b"), [("=x", -1.5), ("é\n", None)])
    assert written("csv", table) == 'a,b\r\n\'=x,-1.5\r\n"é\n",\r\n'.encode()
    assert written("json", table) == b'[\n{"a": "=x", "b": -1.5},\n{"a": "\\u00e9\\n", "b": null}\n]\n'
    assert written("jsonl", table) == b'{"a": "=x", "b": -1.5}\n{"a": "\\u00e9\\n", "b": null}\n'
    assert list(csv.reader(io.StringIO(written("csv", Table(("=h",), [])).decode()))) == [["'=h"]]


def test_any_text_stays_that_text_in_a_workbook():
    texts = [*AWKWARD, "_x0041_", "\uffff", "007", " padded ", "{=1+1}", "https://example.org", "<r>a & b</r>"]
    found = sheets(Table(("=heading",), [(text,) for text in texts]))
    assert list(found) == ["Table"]
    assert [unescape(cell.value) for (cell,) in found["Table"]] == ["=heading", *texts]
    assert {(cell.data_type, cell.hyperlink) for (cell,) in found["Table"]} == {("s", None)}
    assert [cell.quotePrefix for (cell,) in found["Table"][:4]] == [True, True, True, False]


def test_a_missing_value_is_a_blank_cell():
    found = sheets(Table(tuple("abcde"), [(None, "", float("nan"), 0, False)]))
    assert [cell.value for cell in found["Table"][1]] == [None, None, None, 0, False]


@pytest.mark.parametrize("text", ["ab" * 40_000, "🙂" * 17_000, "\x01" * 40_000], ids=["long", "emoji", "control"])
def test_a_cell_that_is_too_long_goes_on_in_another_sheet(text):
    found = sheets(Table(("id", "text"), [(1, "x" * spreadsheets.CELL_LENGTH), (2, text)]))
    assert found["Table"][1][1].value == "x" * spreadsheets.CELL_LENGTH
    first, _, pointer = found["Table"][2][1].value.partition(" [… ")
    rests = [[cell.value for cell in row] for row in found["Long cells"][1:]]
    assert "Long cells" in pointer
    assert {tuple(row[:3]) for row in rests} == {("Table", 3, "text")}
    assert "".join(map(unescape, [first, *(row[4] for row in rests)])) == text
    assert "the rest of 1 cell" in found["Notes"][1][0].value


def test_rows_past_a_sheets_end_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 4)
    found = sheets(Table(("n",), ((n,) for n in range(7))))
    values = {title: [cell.value for (cell,) in rows] for title, rows in found.items()}
    assert "spread over 3 sheets" in values.pop("Notes")[1]
    assert values == {"Table": ["n", 0, 1, 2], "Table 2": ["n", 3, 4, 5], "Table 3": ["n", 6]}


@pytest.mark.parametrize("rows", [[], [(None,) * 5], [("a", 1, 2, True, "2026-01-02T03:04:05+00:00")]])
def test_parquet_types_do_not_depend_on_the_rows(rows):
    table = Table(tuple("abcde"), iter(rows), (str, int, float, bool, datetime))
    found = ParquetFile(io.BytesIO(written("parquet", table))).read()
    assert list(map(str, found.schema.types)) == ["string", "int64", "double", "bool", "timestamp[ms, tz=UTC]"]
    assert found.num_rows == len(rows)


def printed(rows):
    shows, note = (None, signed, p_value, percent), "Δ: 5% of it. " * 30
    return PrintedTable(("Group_1", "Δ", "p", "%"), rows, name="gaps", title="[A] 100% & more", shows=shows, note=note)


def test_a_printed_table_is_rounded_as_on_the_page():
    table = printed([("a", -0.61234, 0.00001, 0.25)])
    assert r"a & \ensuremath{-}0.61 & \ensuremath{<}0.001 & 25\% \\" in written("latex", table).decode()
    cells = [(cell.value, cell.number_format) for cell in sheets(table)["Table"][1][1:]]
    assert cells == [(-0.61234, "#,##0.00"), (0.00001, '"<0.001"'), (0.25, "#,##0%")]


def test_names_keep_their_letters_in_latex():
    assert tex.escaped("Ọlá Łǎ Α") == r"{\d{O}}l{\'{a}} {\L}{\v{a}} {[}U+0391{]}"


def test_labels_that_every_row_shares_move_to_the_caption():
    rows = [("a_1", "Explicit", "Gender", gap) for gap in range(4)]
    table = PrintedTable(("Model", "Condition", "Group", "Gap"), rows, name="t", title="Gaps", shows=(None,) * 4)
    text = written("latex", table).decode()
    assert "\\caption{Gaps. Model: a\\_1. Condition: Explicit}" in text
    assert "{lr}\n\\toprule\nGroup & Gap \\\\\n\\midrule\nGender & 0 " in text


def wide_table():
    rows = [
        (f"Llama-3.3-70B-Instruct-{model}", condition, f"Attribute {k}", "High school or below → Doctorate or above")
        + (-0.25,) * 5
        + ("Stands out, but not across the audit",)
        for model, condition, k in product("ABC", ("Explicit", "Implicit"), range(6))
    ]
    headings = ("Model", "Condition", "Attribute", "Comparison", "Gap", "Low", "High", "p, cell", "p, audit", "Result")
    return PrintedTable(headings, rows, name="wide", title="Gaps", shows=(*[None] * 4, *[str] * 5, None))


def test_latex_and_bibtex_compile_and_lose_nothing(tmp_path):
    pdflatex, bibtex = find_pdflatex("booktabs", "graphicx"), find_program("bibtex")
    every = "".join([*map(chr, range(1, 0x180)), *(c for c in map(chr, range(0x180, 0x3000)) if tex.settable(c) == c)])
    long = [(f"{n} " + "word " * 400 * (n == 3) + "x" * 300 * (n == 4), n) for n in range(90)]
    tables = [
        printed([(text, 1.0, None, 0.0) for text in [*AWKWARD, every]]),
        Table(("a", "b"), long),
        Table(("e",), []),
        wide_table(),
    ]
    works = [each for each in vars(references).values() if isinstance(each, references.Work)]
    (tmp_path / "works.bib").write_text("\n".join(work.bibtex for work in works), encoding="ascii")
    body = "".join(written("latex", table).decode("ascii") for table in tables)
    ending = r"\nocite{*}\bibliographystyle{plain}\bibliography{works}\end{document}"
    opening = "\\documentclass{article}\\usepackage{booktabs,graphicx}\\begin{document}\n"
    # In place of shrinking it, this notes the wide table's own width.
    measured = r"\renewcommand{\resizebox}[3]{\sbox0{#3}\typeout{Natural \the\wd0}}"
    (tmp_path / "paper.tex").write_text(opening + body + measured + written("latex", wide_table()).decode() + ending)
    compile = [pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper"]
    for command in (compile, [bibtex, "paper"], compile):
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
        assert ran.returncode == 0, ran.stdout[-1500:]
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert not re.search(r"Missing character|Float too large|Overfull \\[hv]box \(\d\d", log)
    assert max(map(int, re.findall(r"Natural (\d+)", log))) < 345 / 0.8  # An article's text, in points.
    assert body.count("word") >= 399
    assert "{[}U+5B66{]}" in body
    assert (tmp_path / "paper.bbl").read_text().count("\\bibitem") == len(works)


def test_a_corpus_and_norms_are_cited_only_if_they_were_read():
    def cited(credit, norms_credit):
        essays = ItemSet(Origin("essays.csv", credit=credit), (), None)
        task = SimpleNamespace(metrics=["aoa"], own_metrics=[], language="en", cue_set=None, is_matched_pairs=False)
        plan = SimpleNamespace(imported=None, paired_tasks=[], compared=[], tasks=[task])
        report = SimpleNamespace(plan=plan, item_sets={"scoring": essays}, roster=essays, norms_credit=norms_credit)
        report.finding_counts, report.rows, report.has = [], lambda kind: [], lambda kind: False
        return [work.cited for work in references.references(report)]

    assert cited("", "") == []
    assert cited(essays.Persuade.credit, norms._CREDIT) == ["Crossley et al. (2024)", "Kuperman et al. (2012)"]
    credits = [ai_gap._CREDIT, essays.Asap.credit, essays.Ellipse.credit]
    assert len(cited(" ".join([*credits, questions.ELQA.credit]), "")) == 4
