"""Tables as survey tools, statistics programs and chats leave them."""

import csv
from zipfile import ZipFile

import pytest

from samework.datasets import guess_kind, read_items, read_panel
from samework.domain.errors import InputError


@pytest.fixture
def table(tmp_path):
    def save(content):
        (tmp_path / "table.csv").write_text(content, encoding="utf-8")
        return tmp_path / "table.csv"

    return save


def levels(panel):
    return {attribute.name: attribute.levels for attribute in panel.attributes}


def test_a_markdown_tables_rule_is_no_row(table):
    assert [item.id for item in read_items(table("| id | text |\n|:---|---|\n| 1 | Hello |\n")).items] == ["1"]


def test_qualtrics_headings_are_no_students(tmp_path):
    rows = [["id", "ResponseId", "gender"], ["Number", "Response ID", "Your gender?"], ['{"ImportId":"QID1"}'] * 3]
    with (tmp_path / "survey.csv").open("w", newline="") as file:
        csv.writer(file).writerows([*rows, ["1", "R_1", "Female"], ["2", "R_2", "Male"]])
    panel = read_panel(tmp_path / "survey.csv")
    assert levels(panel)["gender"] == ("Female", "Male")
    assert any("row 2 and row 3" in note for note in panel.origin.notes)


def test_addresses_reach_no_persona(table):
    panel = read_panel(table("id,Email,IP,gender\n1,ana@example.org,192.0.2.1,F\n2,,192.0.2.2,M\n"))
    assert levels(panel) == {"gender": ("F", "M")}


def test_missing_values_of_statistics_programs(table):
    panel = read_panel(table("id,ses,age\n1,1,19\n2,.,-99\n3,2,20\n4,3,21\n"))
    assert levels(panel)["ses"] == ("1", "2", "3")
    assert any("keeps “-99” as an answer" in note for note in panel.origin.notes)


def test_stray_quotation_marks_swallow_no_row_of_a_tsv(table):
    with pytest.raises(InputError, match="row 2: a quotation mark joins 2 lines"):
        read_items(table('id\ttext\n1\t"Hello, he said\n2\tIt is 5"\n3\tFine\n'))
    assert read_items(table('id\ttext\n1\t"One\n\tTwo"\n')).items[0].text == "One\n\tTwo"


def test_the_kind_is_guessed_from_the_chosen_sheet(tmp_path):
    with ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("essays.csv", "id,text\n1,The larger of the two tables\n")
        archive.writestr("panel.csv", "id,gender\n1,F\n")
    assert [guess_kind(tmp_path / "both.zip", sheet=sheet) for sheet in (None, "panel.csv")] == ["items", "profiles"]
