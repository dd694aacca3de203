import csv
import gzip
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.datasets import preview_file, read_items, read_panel
from samework.domain.errors import InputError
from samework.domain.material import Item

HEADER = ["id", "text", "human_score"]
ROWS = [["007", 'The café said “no”; I said "why, then?"\n\nIt’s naïve.', "3.5"], ["8", "None", "0"]]
ITEMS = tuple(Item(item_id, text, float(score)) for item_id, text, score in ROWS)
RECORDS = [{"id": item.id, "text": item.text, "human_score": item.human_score} for item in ITEMS]


def delimited(rows=(HEADER, *ROWS), *, separator=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().replace("\n", end)


SAVED_AS = {
    **{f"separator {s!r}": delimited(separator=s) for s in ",;\t|"},
    **{f"line end {end!r}": delimited(end=end) for end in ("\r\n", "\r")},
    **{code: delimited().encode(code) for code in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "headings": delimited([[" ID ", "TEXT", "Human Score"], *ROWS]),
    "camel case": delimited([["Id", "Text", "humanScore"], *ROWS]),
    "run together": delimited([["id", "text", "HUMANSCORE"], *ROWS]),
    "title": 'Essays, class 9, spring, 12" margins\n\n' + delimited(separator=";"),
    "separator hint": "sep=;\n" + delimited(separator=";"),
    "blank rows": delimited([[], HEADER, ["", "", ""], ROWS[0], [], ROWS[1], [" "]]),
    "blank columns": delimited([["", row[0], "", *row[1:], ""] for row in (HEADER, *ROWS)]),
    "trailing separators": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "row numbers": delimited([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "repeated header": delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "decimal commas": delimited(separator=";").replace("3.5", "3,5"),
    "space after commas": delimited().replace("007,", "007, ").replace(",0", ", 0"),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json array": json.dumps(RECORDS, indent=2),
    "json wrapped": json.dumps({"essays": RECORDS}),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_reads_the_same(saved, way):
    assert read_items(saved(SAVED_AS[way])).items == ITEMS


@pytest.mark.parametrize(
    ("way", "note"),
    [
        ("title", "Skipped 1 line above the header."),
        ("cp1252", "The file is not UTF-8 and was read as cp1252; check its accents and quotes."),
        ("row numbers", "Skipped the first column, which has no heading."),
        ("repeated header", "Skipped row 3 (line 5), which repeats the header."),
    ],
)
def test_what_was_skipped_or_assumed_is_noted(saved, way, note):
    assert read_items(saved(SAVED_AS[way])).origin.notes == (note,)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", ["", 'Class 9, 12" margins\n\n'])
def test_the_separator_is_found_without_a_known_column(saved, separator, title):
    rows = [["Pupil", "Work", "Mark"], *([n, "First, second, third; so,\n" * 40, "3,5"] for n in range(3))]
    assert preview_file(saved(title + delimited(rows, separator=separator)), "items").columns == (
        "pupil",
        "work",
        "mark",
    )


def test_an_unquoted_tab_separated_cell_may_start_with_a_quotation(saved):
    items = read_items(saved('id\ttext\n1\t"Stop," she said.\n2\tFine.\n')).items
    assert [item.text for item in items] == ['"Stop," she said.', "Fine."]


def test_text_is_storable(saved):
    assert read_items(saved("id,text\n1,a\0b\n")).items[0].text == "a\ufffdb"
    assert read_items(saved('{"id": 1, "text": "a\\ud800b"}')).items[0].text == "a\ufffdb"


def test_json_values_read_as_cells_do(saved):
    path = saved('{"id": 1.10, "ell": true, "clubs": ["chess", "art"]}\n{"id": 2, "ell": NaN, "age": 9}\n')
    assert [(profile.id, profile.attributes) for profile in read_panel(path).profiles] == [
        ("1.10", {"ell": ("true",), "clubs": ("art", "chess")}),
        ("2", {"age": ("9",)}),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "data.csv is empty; it needs a header and at least one row."),
        ("\ufeff\n \n", "data.csv is empty"),
        ("[]", "data.csv is empty"),
        ("id,text\n", "data.csv has a header but no rows"),
        ("id,text,Text \n1,a,b\n", "data.csv, row 1: two columns are called “text”"),
        ("id,text\n1,a\n2,b, c\n", "data.csv, row 3: it has 3 cells but the header has 2; put quotation marks"),
        ('id,text\n1,"a\nb"\n2\n', "data.csv, row 3 (line 4): it has 1 cell but the header has 2; add the missing"),
        ("id,text,assignment\n1,a, b,\n2,c,\n", "data.csv, row 2: it has 4 cells but the header has 3"),
        ("id,text,\n1,a, b\n", "data.csv, row 2: column 3 has a value but no heading"),
        ('id,text\n1,"a\n2,b\n', "data.csv, row 2: a quotation mark opens a cell but does not close it"),
        ('id,text\n1,"a\n2,"b"\n', "data.csv, row 2: a quotation mark opens a cell but does not close it"),
        ('id\ttext\n1\t"a\n2\t"b"\n', "data.csv, row 2: a quotation mark opens a cell but does not close it"),
        ('{"id": 1, "text": "a"}\n{"id": 2,}\n', "data.csv, line 2, character 10: this is not valid JSON"),
        ('[{"id": 1, "text": "a"}, 2]', "data.csv, record 2: it is not an object"),
        ('[{"id": 1, "text": "a", "text": "b"}]', "data.csv, record 1: two columns are called “text”"),
        ('[{"id": 1, "text": {"a": 1}}]', "data.csv, record 1, column “text”: the value is nested"),
        pytest.param("[" * 100_000, "data.csv is nested too deeply", id="deep"),
        (b"PK\x03\x04\x14\x00", "data.csv is damaged or cut short"),
        (b"PAR1\x15\x04", "data.csv is a Parquet file that is damaged"),
        (gzip.compress(b"id,text\n1,a\n", mtime=0)[:-9], "data.csv is damaged or cut short"),
        (gzip.compress(gzip.compress(b"id", mtime=0), mtime=0), "data.csv is an archive inside an archive"),
        (b"\xd0\xcf\x11\xe0\xa1", "data.csv is an .xls or .doc file, or has a password; save it as .xlsx"),
        ("<!DOCTYPE html>\n<html>", "data.csv is a web page, not the data"),
        ('[{"id": 1, "text": "a"}', "data.csv, line 1, character 24: this is not valid JSON (It ends too soon)"),
        (bytes(range(256)), "data.csv is not a text file"),
        ("id,text\n1,café\n".encode() + b"2,caf\xe9\n", "encoding: data.csv is not all UTF-8"),
        ("id,text\n1,a\n".encode("utf-16")[:-1], "data.csv is not a text file"),
    ],
)
def test_a_broken_file_is_refused_with_its_place(refusal, content, message):
    assert refusal(read_items, content).startswith(message)


def test_a_value_is_not_taken_for_the_header(refusal):
    assert "no column “id”" in refusal(read_panel, "student,state\n1,ID\n2,OH\n")
    assert "“Name” and “Essay”" in refusal(read_items, 'Name,Essay\nAda,"You can\ncall, text, or write"\n')


def test_messages_and_origins_never_hold_the_folder(saved, tmp_path):
    assert read_items(saved(delimited())).origin.name == "data.csv"
    assert read_items(saved(delimited()), name="Spring essays").origin.name == "Spring essays"
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match=r"^upload (does not exist|holds no .txt)") as caught:
            read_items(path, name="upload")
        assert tmp_path.name not in str(caught.value)


@given(
    texts=st.lists(st.text('ab é,;|\t"\n', min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t|"),
)
def test_any_text_survives_a_round_trip(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(delimited([["id", "text"], *enumerate(texts)], separator=separator).encode())
    assert [item.text for item in read_items(path).items] == texts


PIECES = [b"id", b"text", b"reply1", b"1", b",", b";", b'"', b"\n", b"\r", b"\0", b"\xe9", b"{", b"[", b":", b"}"]


@given(start=st.sampled_from([b"", b"id,text\n1,", b"id,a\n1,"]), rest=st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_bytes_are_read_or_refused_with_a_message(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_bytes(start + b"".join(rest))
    with suppress(InputError):
        assert all(item.id and item.text for item in read_items(path).items)
    with suppress(InputError):
        assert all(profile.attributes or profile.history for profile in read_panel(path).profiles)
