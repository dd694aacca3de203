"""Our sample files read the same however they are saved, and so do tables that are made up at random."""

import csv
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samework.datasets import guess_kind, preview_file, read_items, read_set
from samework.domain.errors import InputError
from samework.domain.material import Item
from tests.datasets.saving import WAYS, document, text, zipped

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    with (EXAMPLES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


SAMPLES = {
    "items": example("essays.csv"),
    "profiles": example("panel.csv"),
    "pairs": [
        ["item", "variant", "text", "expected_score"],
        ["007", "reference", "Zoë’s café sold 3 buns;\nshe said “fine”.", "87.5"],
        ["007", "None", 'José sold 3 buns, and said "fine".', "87.5"],
        ["8", "reference", "1 + 1 = 3", "0"],
        ["8", "None", "One and one are three", "0"],
    ],
    "norms": [["word", "aoa"], ["null", "11.5"], ["true", "4"], ["don’t", "3.25"]],
}


def content(dataset):
    return replace(dataset, origin=None)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", SAMPLES)
def test_a_sample_reads_the_same_however_it_is_saved(saved, kind, way):
    clean = read_set(saved(text(SAMPLES[kind])), kind)
    path = saved(WAYS[way](SAMPLES[kind]), "upload")
    assert content(read_set(path, kind)) == content(clean)
    assert guess_kind(path) == kind
    assert list(preview_file(path, kind).columns) == SAMPLES[kind][0]


@pytest.mark.parametrize("packed", [True, False])
def test_the_sample_essays_read_the_same_as_files(saved, tmp_path, packed):
    essays = sorted(read_items(EXAMPLES / "essays.csv").items, key=lambda item: item.id)
    files = {f"{essay.id}.docx": document(essay.text) for essay in essays[:2]}
    for essay, encoding in zip(essays[2:], ("utf-8", "utf-8-sig", "utf-16", "cp1252"), strict=True):
        files[f"{essay.id}.TXT"] = (essay.text + "\n").replace("\n", "\r\n").encode(encoding)
    files |= dict.fromkeys([".DS_Store", "._library-1.docx", "~$library-1.docx", "Thumbs.db"], b"\0\0\0\1")
    if packed:
        path = saved(zipped({"__MACOSX/class/x.txt": b"\0", **{f"class/{n}": data for n, data in files.items()}}))
    else:
        path = tmp_path
        for name, data in files.items():
            saved(data, name)
    read = read_items(path)
    assert (read.items, read.origin.notes) == (tuple(Item(essay.id, essay.text) for essay in essays), ())


IDS = st.sampled_from(["007", "7", "0", "1.5", "None", "NA", "true", "a b", "5194E12", "2024-01-02"])
TEXTS = st.text("ab0 é,;|\t\"'\n{[\\<&", min_size=1, max_size=20).map(str.strip).filter(bool)
SCORES = st.sampled_from(["", "0", "3", "2.5", "0.25", "100"])


@settings(max_examples=120)
@given(
    rows=st.lists(st.tuples(IDS, TEXTS, SCORES), min_size=1, max_size=4, unique_by=lambda row: row[0]),
    # A stray accent can't tell an encoding, and a data frame or decimal commas would change ids that are numbers.
    way=st.sampled_from([way for way in WAYS if way not in ("cp1252", "decimal commas") and "pandas json" not in way]),
)
def test_any_table_survives_any_way_of_saving(tmp_path_factory, rows, way):
    path = tmp_path_factory.getbasetemp() / "any-table"
    path.write_bytes(WAYS[way]([["id", "text", "human_score"], ["first", "A text", "1"], *map(list, rows)]))
    assert read_items(path).items[1:] == tuple(Item(id, text, float(s) if s else None) for id, text, s in rows)


@cache
def whole(way):
    return zipped({"a.docx": document("One"), "b.txt": "Two"}) if way == "essays" else WAYS[way](SAMPLES["pairs"])


@settings(max_examples=120)
@given(
    way=st.sampled_from(["xlsx", "parquet", "gzip", "zipped csv", "essays", "json", "pandas json split", "utf-16"]),
    at=st.integers(0, 999),
    damage=st.none() | st.binary(min_size=1, max_size=4),
)
def test_a_damaged_file_is_read_or_refused_with_a_message(tmp_path_factory, way, at, damage):
    data, path = whole(way), tmp_path_factory.getbasetemp() / "damaged"
    cut = len(data) * at // 1000
    path.write_bytes(data[:cut] + (damage + data[cut + len(damage) :] if damage else b""))
    with suppress(InputError):
        assert all(variant.item and variant.text for variant in read_set(path, "pairs").pairs)
    with suppress(InputError):
        assert len((found := preview_file(path, "items")).columns) == len(found.headings)
