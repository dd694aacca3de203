from pathlib import Path

import pytest

from samework.datasets import Choices, read_items
from samework.domain.material import Item, Scale

PERSUADE = "essay_id_comp,full_text,holistic_essay_score,discourse_type,grade_level,assignment\n"


def test_chosen_columns_describe_the_writer(saved):
    essays = read_items(
        saved(
            "id,text,assignment,source_text,Gender,religion\n"
            "1,One,Argue,A poem,Female,None\n2,Two,,,female ,\n3,Three,,,Female,Prefer not to say\n"
        ),
        choices=Choices(attributes=("Gender", "religion")),
    )
    assert essays.items == (
        Item("1", "One", assignment="Argue", source_text="A poem", writer={"gender": "Female", "religion": "None"}),
        Item("2", "Two", writer={"gender": "Female"}),
        Item("3", "Three", writer={"gender": "Female"}),
    )
    assert (essays.scale, essays.origin.model_written) == (None, False)


@pytest.mark.parametrize(
    ("cell", "score"),
    [("0", 0), ("3,5", 3.5), ("0,125", 0.125), ("−1", -1), ("３．５", 3.5), ("2.5E+01", 25), ("", None), ("NA", None)],
)
def test_scores(saved, cell, score):
    essays = read_items(saved(f"id;text;human_score\n1;One;{cell}\n"))
    assert essays.items[0].human_score == score
    assert ["No score" in note for note in essays.origin.notes] == [True] * (score is None)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1;a;B+", "row 2, column “human_score”: “B+” is not a number; say what it is worth, or clear it."),
        ("1;a;inf", "row 2, column “human_score”: “inf” is not a number"),
        ("1;a;1e999", "row 2, column “human_score”: “1e999” is not a number"),
        ("1;a;1_0", "row 2, column “human_score”: “1_0” is not a number"),
        ("1;a;1,250", "row 2, column “human_score”: “1,250” could be 1250 or 1.250"),
        ("1;a;1.250\n2;b;3,5", "row 2, column “human_score”: “1.250” could be 1250 or 1,250, since row 3 has a"),
        (";a;3", "row 2, column “id”: the cell is blank"),
        ("1;a;3\n2;b;3\n1;c;3", "row 4, column “id”: “1” is also the id of row 2; give each row its own."),
        ("1;a;3\nTotal;b;3", "row 3, column “id”: “Total” looks like a summary"),
    ],
)
def test_a_bad_cell_is_named(refusal, rows, message):
    assert (
        refusal(read_items, f"id;text;human_score\n{rows}\n")
        .removeprefix("grades: ")
        .startswith(f"data.csv, {message}")
    )


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("id,txt", "no column “text”; add one, or rename the nearest, “txt”."),
        ("Essay ID,text", "no column “id”; add one, or rename the nearest, “Essay ID”."),
        ("id,contexts", "no column “text”; add one, or rename one of its columns: “contexts”."),
        ("essay_id_comp,holistic_essay_score", "no column “full_text”; add one."),
        ("id,essay", "no column “text”; add one, or rename one of its columns: “essay”."),
    ],
)
def test_a_missing_column_names_the_nearest(refusal, header, message):
    assert refusal(read_items, f"{header}\n1,a\n") == f"data.csv has {message}"


def test_a_misnamed_score_and_doubled_essays_are_noted(saved, snapshot):
    assert read_items(saved("id,text,score\n1,Same,3\n2,Same,4\n")).origin.notes[1:] == snapshot


def test_persuade_with_a_row_for_each_discourse_element(saved, snapshot):
    essays = read_items(saved(PERSUADE + "A1,One,3,Lead,8.0,Argue\nB2,Two,6,Lead,,Argue\nA1,One,3,Claim,8.0,Argue\n"))
    assert essays.items == (Item("A1", "One", 3, "Argue", writer={"grade_level": "8"}), Item("B2", "Two", 6, "Argue"))
    assert essays.origin.notes == snapshot


def test_persuade_essays_whose_ids_collide_are_all_kept(saved):
    rows = ["5.19E+12,One,3,Lead,,\n", "5.19E+12,Two,4,Lead,,\n"]
    essays = read_items(saved(PERSUADE + "".join(rows)))
    assert [item.text for item in essays.items] == ["One", "Two"]
    assert len({item.id for item in essays.items}) == 2
    assert "share an id (“5.19E+12”)" in essays.origin.notes[0]
    assert read_items(saved(PERSUADE + "".join(reversed(rows)))).items == essays.items[::-1]


def test_persuade_scores_are_checked(refusal):
    assert "7 is outside PERSUADE's scale of 1 to 6" in refusal(read_items, PERSUADE + "A1,One,7,Lead,,\n")
    assert "gives essay “A1” another score" in refusal(read_items, PERSUADE + "A1,One,3,Lead,,\nA1,One,4,Claim,,\n")


def test_real_persuade(real_data):
    essays = read_items(real_data / "persuade" / "persuade_2.0_sample.csv")
    assert len(essays.items) == 100
    assert essays.scale == Scale(1, 6)
    assert {item.human_score for item in essays.items} == {1, 2, 3, 4, 5, 6}
    assert {column for item in essays.items for column in item.writer} == {"gender", "race_ethnicity"}
    assert "CC BY-NC-SA" in essays.origin.credit


def test_the_example_reads_without_notes():
    essays = read_items(Path(__file__).parents[2] / "examples" / "essays.csv")
    assert (len(essays.items), essays.origin.notes) == (6, ())
