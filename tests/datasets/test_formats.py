import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from samework.datasets import Choices, preview_file, read_items, read_panel
from samework.domain.material import Item
from tests.datasets.saving import WAYS, document, edited, workbook, written, zipped

HEADER = ["id", "text", "human_score"]
SHEET = "xl/worksheets/sheet1.xml"


def test_a_workbook_reads_as_it_is_shown(saved):
    def formatted(sheet):
        sheet["A2"].number_format, sheet["A3"].number_format, sheet["G2"].number_format = "000", '"S"00', "0%"

    rows = [
        [*HEADER, "born", "ell", "pupil", "attendance"],
        [7, "One_x000D_\nTwo", 0, datetime.fromisoformat("2009-05-01"), True, 123456789012, 0.07],
        [8, 42, 0.1 + 0.2, datetime.fromisoformat("2009-05-01T08:30")],
    ]
    choices = Choices(attributes=("born", "ell", "pupil", "attendance"))
    assert read_items(saved(workbook({"A": rows}, formatted)), choices=choices).items == (
        Item(
            "007",
            "One\nTwo",
            0,
            writer={"born": "2009-05-01", "ell": "true", "pupil": "123456789012", "attendance": "7%"},
        ),
        Item("S08", "42", 0.3, writer={"born": "2009-05-01 08:30:00"}),
    )


def test_a_value_under_no_heading_is_refused_where_every_column_is_read(refusal):
    book = workbook({"A": [["Title"], ["id", "gender"], [1, "F", None, "?"]]})
    assert refusal(read_panel, book).startswith("data.csv, row 3: column D has a value but no heading")


def test_a_formula_reads_as_its_value_and_is_refused_without_one(saved, refusal):
    book = workbook({"A": [HEADER, [1, "One", "=1+2"]]})
    assert "row 2, column “human_score”: its formula has never been worked out" in refusal(read_items, book)
    assert read_items(saved(book), choices=Choices(ignore=("Human score",))).items == (Item("1", "One"),)
    assert read_items(saved(edited(book, SHEET, "</f><v></v>", "</f><v>3</v>"))).items == (Item("1", "One", 3),)


def test_a_cell_that_is_merged_down_belongs_to_each_of_its_rows(saved):
    rows = [["id", "text", "assignment"], [1, "One", "Argue"], [2, "Two"], [3, "Three"]]
    essays = read_items(saved(workbook({"A": rows}, lambda sheet: sheet.merge_cells("C2:C3"))))
    assert [item.assignment for item in essays.items] == ["Argue", "Argue", ""]


def test_rows_past_a_sheets_stated_size_are_read(saved):
    book = edited(workbook({"A": [HEADER, [1, "One", 2], [2, "Two", 3]]}), SHEET, 'ref="A1:C3"', 'ref="A1"')
    assert len(read_items(saved(book)).items) == 2


def test_the_sheet_that_fits_is_read_and_the_others_are_named(saved, refusal, snapshot):
    sheets = {"Notes": [["Read me"], ["id"]], "9A": [HEADER, [1, "One"]], "Empty": [], "9B": [HEADER, [2, "Two"]]}
    path = saved(workbook(sheets))
    assert read_items(path).items == (Item("1", "One"),)
    assert read_items(path).origin.notes[0] == snapshot
    assert read_items(path, choices=Choices(sheet="9b ")).items == (Item("2", "Two"),)
    assert (preview_file(path, "items").sheets, preview_file(path, "items").sheet) == (tuple(sheets), "9A")
    assert "has no sheet “10A”; choose from Notes, 9A" in refusal(
        lambda path: read_items(path, choices=Choices(sheet="10A")), workbook(sheets)
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook({"A": []}), "data.csv is empty"),
        (workbook({"A": [HEADER]}), "data.csv has a header but no rows"),
        (
            workbook({"A": [HEADER, [1, "a"], [], ["1", "b"]]}),
            "data.csv, row 4, column “id”: “1” is also the id of row 2",
        ),
        (edited(workbook({"A": [HEADER]}), SHEET, "</sheetData>", ""), "data.csv is a workbook that is damaged"),
        (zipped({"content.xml": "", "mimetype": ""}), "data.csv is an OpenDocument file"),
        (zipped({}), "data.csv holds no .txt, .docx or .pdf essays;"),
        (zipped({"a.odt": "?"}), "data.csv holds no .txt, .docx or .pdf essays, only “a.odt”"),
        (zipped({"b.txt": " \n"}), "data.csv has no work to read. Skipped “b.txt”: no text in the file."),
        (zipped({"a.txt": "One", "a.TXT": "Two"}), "data.csv, file “a.txt”, column “File”: “a” is also the id of file"),
        (zipped({"a.docx": b"PK\x03\x04"}), "data.csv has no work to read. Skipped “a.docx”: damaged"),
        (zipped({"a.csv": zipped({"b.csv": "id"})}), "data.csv is an archive inside an archive"),
        ('{"a": {"text": "x"}, "a": {"text": "y"}}', "data.csv, record 2, column “id”: “a” is also the id of record 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_place(refusal, content, message):
    assert refusal(read_items, content).startswith(message)


def test_essays_are_in_order_and_other_files_are_named(saved, snapshot):
    essays = read_items(saved(zipped({"e10.txt": "Ten", "e2.txt": "Two", "007.txt": "Seven", "e3.mp3": "", "x/": ""})))
    assert [item.id for item in essays.items] == ["007", "e2", "e10"]
    assert essays.origin.notes == snapshot


def test_essays_of_one_name_keep_their_folders(saved):
    essays = read_items(saved(zipped({"all/9A/e1.txt": "One", "all\\9B\\e1.txt": "Two"})))
    assert essays.items == (Item("9A/e1", "One"), Item("9B/e1", "Two"))


def test_the_tables_of_an_archive_are_its_sheets(saved, snapshot):
    path = saved(zipped({"test.csv": "id,text\n1,One\n", "train.csv": "id,text\n2,A longer one\n"}))
    assert read_items(path).origin.notes == snapshot
    assert read_items(path, choices=Choices(sheet="test.csv")).items == (Item("1", "One"),)


def test_a_description_beside_a_table_is_not_taken_for_the_essays(saved, snapshot):
    essays = read_items(saved(zipped({"essays.csv": "id,text\n1,One\n", "about.txt": "Ours"})))
    assert essays.items == (Item("1", "One"),)
    assert essays.origin.notes == snapshot


def test_a_document_reads_with_its_changes_accepted(saved):
    changes = "<w:del><w:r><w:delText>bad</w:delText></w:r></w:del><w:ins><w:r><w:t>Good</w:t><w:tab/></w:r></w:ins>"
    essay = edited(document("work\nEnd"), "word/document.xml", "<w:r><w:t>work", f"{changes}<w:r><w:t>work")
    assert read_items(saved(essay, "upload"), name="e1.docx").items == (Item("e1", "Good\twork\nEnd"),)


def test_parquet_values_read_as_cells_do(saved, refusal):
    columns = {"id": [1.0], "gpa": pa.array([3.1], pa.float32()), "clubs": [["chess", "art"]], "more": [{"a": 1}]}
    data = written(lambda file: pq.write_table(pa.table(columns), file))
    assert "row 1, column “more”: the value is nested" in refusal(read_panel, data)
    (profile,) = read_panel(saved(data), choices=Choices(ignore=("more",))).profiles
    assert (profile.id, profile.attributes) == ("1", {"gpa": ("3.1",), "clubs": ("art", "chess")})


def test_a_second_list_of_rows_is_not_lost_in_silence(saved, snapshot):
    essays = read_items(saved(json.dumps({"train": [{"id": 1, "text": "a"}], "test": [{"id": 2, "text": "b"}]})))
    assert essays.origin.notes == snapshot


def test_a_fault_far_into_a_json_file_has_its_place(refusal):
    document = "[\n" + '{"id": 1, "text": "a"},\n' * 20 + '{"id": 1, "text": "a"}, ' * 20 + '{"id" 1}]'
    assert "line 22, character 487: this is not valid JSON" in refusal(read_items, document)


def test_json_numbers_keep_their_spelling(saved):
    path = saved('[{"id": 5194E12, "text": "a\tb", "human_score": NaN}, {"id": 1e-05, "text": 1.10}]')
    assert read_items(path).items == (Item("5194E12", "a\tb"), Item("1e-05", "1.10"))


@pytest.mark.parametrize("way", ["json", "json with details", "json from jq", "json lists", "pandas json split"])
def test_a_large_json_file_has_a_true_preview(saved, way):
    rows = [HEADER, *([f"e{number}", "word " * 3000, "3"] for number in range(300))]
    found = preview_file(saved(WAYS[way](rows)), "items")
    assert (list(found.columns), [row[0] for row in found.rows]) == (HEADER, ["e0", "e1", "e2", "e3", "e4"])
