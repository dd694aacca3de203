"""A header of two rows is joined, and a title or a row of words is never taken for half of one."""

import pytest
from openpyxl import Workbook

from samework.datasets.files import open_table

JOINED = ("id", "teacher_ideas", "teacher_style", "gpt_ideas", "gpt_style")


def read(path, known):
    with open_table(path, name=None, known=known) as table:
        return table.columns, [list(row.cells.values()) for row in table.rows]


@pytest.mark.parametrize("known", [(), ("id",), ("ideas",)])
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("header", "columns"),
    [
        (["ID,Teacher,,GPT,", ",Ideas,Style,Ideas,Style"], JOINED),
        (["Results,,,,", ",Teacher,,GPT,", "ID,Ideas,Style,Ideas,Style"], JOINED),
        (["ID,Teacher,Teacher,GPT,GPT", "ID,Ideas,Style,Ideas,Style"], JOINED),
        (["ID,Teacher,Score,,", ",,boy,girl,none"], ("id", "teacher", "score_boy", "score_girl", "score_none")),
        (["Class 7B,March,,,", "ID,Ideas,b,c,d"], ("id", "ideas", "b", "c", "d")),
    ],
)
def test_headings(tmp_path, header, columns, ending, known):
    lines, path = [*header, "e1,1,2,3,4", "e2,2,3,4,5"], tmp_path / f"marks.{ending}"
    if ending == "csv":
        path.write_text("\n".join(lines))
    else:
        book = Workbook()
        for line in lines:
            book.active.append([cell or None for cell in line.split(",")])
        book.save(path)
    assert read(path, known) == (columns, [["e1", "1", "2", "3", "4"], ["e2", "2", "3", "4", "5"]])


def test_a_first_row_of_words_stays_a_row(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,rural,laptop\n,yes,yes\n")
    assert read(path, ("id",)) == (("id", "rural", "laptop"), [["", "yes", "yes"]])
