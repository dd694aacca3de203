import gzip
import json
import tracemalloc
from pathlib import Path

import pytest

from samework.datasets import limits, preview_file, read_items
from samework.domain.errors import InputError
from tests.datasets.saving import WAYS, document, zipped

ROWS = [["id", "text"], *([str(number), "word " * 400] for number in range(1, 5))]
ESSAYS = {f"{id}.txt": text for id, text in ROWS[1:]}
TABLES = ("separator ','", "xlsx", "json", "json lines", "parquet")


@pytest.mark.parametrize(
    ("limit", "value", "way", "message"),
    [
        ("FILE_BYTES", 1000, "json", "data.csv is more than 0.001 MB, which is the most that Samework reads; split"),
        *(("UNPACKED_BYTES", 1000, way, "unpacks to more than") for way in ("gzip", "zipped csv", "xlsx", "parquet")),
        ("UNPACKED_BYTES", 5000, "parquet", "unpacks to more than"),
        ("WORKBOOK_BYTES", 1000, "xlsx", "save the sheet as CSV"),
        ("JSON_BYTES", 1000, "json", "save its rows as JSON Lines"),
        ("ESSAY_BYTES", 1000, "essays", "file “1.txt” is more than"),
        ("ESSAY_BYTES", 1000, "documents", "file “1.docx” unpacks to more than"),
        ("MEMBERS", 3, "essays", "holds more than 3 files"),
        *(("ROWS", 3, way, "has more than 3 rows") for way in TABLES),
        *(("COLUMNS", 1, way, "has more than 1 columns") for way in TABLES),
        *(("CELL_CHARACTERS", 1000, way, "column “text”: the cell has more than 1,000") for way in (*TABLES, "essays")),
        ("ROW_CHARACTERS", 1000, "separator ','", "line 2 has more than 1,000 characters"),
    ],
)
def test_a_file_past_a_limit_is_refused(refusal, monkeypatch, limit, value, way, message):
    ways = {**WAYS, "essays": lambda _: zipped(ESSAYS), "documents": lambda _: zipped({"1.docx": document("a" * 999)})}
    monkeypatch.setattr(limits, limit, value)
    assert message in refusal(read_items, ways[way](ROWS))


@pytest.mark.parametrize("way", ["untidy csv", "utf-16", "json lines", "parquet"])
def test_too_many_rows_are_refused_before_any_is_read(saved, refusal, monkeypatch, way):
    monkeypatch.setattr(limits, "ROWS", 100)
    rows = [["id", "text"], *([str(number), "Two\nlines"] for number in range(99))]
    assert len(read_items(saved(WAYS[way](rows))).items) == 99
    assert "more than 100 rows" in refusal(read_items, WAYS[way]([rows[0], *[rows[1]] * 101]))


def test_a_cell_that_never_ends_is_not_read_to_the_end_of_the_file(refusal, monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 1000)
    assert "row 2 has more than 1,000 characters" in refusal(read_items, 'id,text\n1,"a\n' + "2,b\n" * 300)


def test_nesting_is_limited_even_where_it_is_not_read(saved, refusal):
    def question(depth):
        return '{"q": {"Title": "Why?", "Body": "", "Answers": ' + "[" * depth + "]" * depth + "}}"

    assert read_items(saved(question(limits.NESTING - 2))).items[0].text == "Why?"
    assert "nested too deeply, past 100 levels" in refusal(read_items, question(limits.NESTING - 1))


@pytest.mark.parametrize("layout", ["persuade", "json lines"])
def test_memory_follows_what_is_kept_and_not_the_file(saved, layout):
    essay = "word " * 4000
    if layout == "persuade":
        path = saved("essay_id_comp,full_text,holistic_essay_score\n" + f"A1,{essay},3\n" * 1000)
    else:
        rows = ({"id": n, "Title": f"Why {n}?", "Body": "", "Answers": [{"Body": essay}]} for n in range(1000))
        path = saved("\n".join(map(json.dumps, rows)))
    tracemalloc.start()
    try:
        read_items(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 3


@pytest.mark.parametrize(
    ("start", "row"), [(b"id,text\n", b"1,word word word\n"), (b"[", b'{"id": 1, "text": "word word word", "x": NaN},')]
)
def test_a_preview_does_not_read_to_the_end(saved, start, row):
    path = saved(gzip.compress(start + row * (20_000_000 // len(row)), compresslevel=1)[:-100])
    assert preview_file(path, "items").rows[0][:2] == ("1", "word word word")
    with pytest.raises(InputError, match="cut short"):
        read_items(path)


def test_a_json_file_that_is_too_large_gets_no_preview(refusal, monkeypatch):
    monkeypatch.setattr(limits, "JSON_BYTES", 4_500_000)
    content = json.dumps([{"id": 1, "text": "word " * 1000}] * 1000)
    assert "more than 4.5 MB" in refusal(lambda path: preview_file(path, "items"), content)


def test_the_manual_states_each_limit():
    manual = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    for name in filter(str.isupper, vars(limits)):
        value = getattr(limits, name)
        assert f"| {limits.in_words(value) if name.endswith('BYTES') else f'{value:,}'} |" in manual, name
