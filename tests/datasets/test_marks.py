from datetime import datetime

import pytest

from samework.datasets import Choices, read_items, read_set
from samework.datasets.marks import usual_grades
from samework.domain.errors import InputError
from samework.domain.material import Scale
from tests.datasets.saving import text, workbook


def read(saved, marks, heading="Mark", save=text, **choices):
    rows = [["id", "text", heading], *([at, f"Essay {at}", mark] for at, mark in enumerate(marks))]
    found = read_items(saved(save(rows)), choices=Choices(columns={"human_score": heading}, **choices))
    return [item.human_score for item in found.items], found.scale


@pytest.mark.parametrize(
    ("marks", "values", "high"),
    [
        (["14/20", "12,5 / 20", "9½ out of 20", "8 sur 20", "0", "abs", ""], [14, 12.5, 9.5, 8, 0, None, None], 20),
        (["70%", "62.5 %", "-", "Absent (ill)"], [70, 62.5, None, None], 100),
        (["14/20", "20-Dec", "Nov-20", "01/09/2020", "2026-08-20"], [14, 12, 11, 9, 8], 20),
        (["2026-07-10", "2026-10-08", "2026-10-10", "2026-10-01"], [7, 8, 10, 1], 10),
        (["14 marks", "3 pts", "7"], [14, 3, 7], None),
    ],
)
def test_marks_state_their_scale(saved, marks, values, high):
    assert read(saved, marks) == (values, high and Scale(0, high))


@pytest.mark.parametrize(
    ("heading", "high"), [("Mark /20", 20), ("Score (out of 25)", 25), ("Result (%)", 100), ("Mark 2025/26", None)]
)
def test_a_heading_states_the_scale(saved, heading, high):
    assert read(saved, ["14", "9"], heading) == ([14, 9], high and Scale(0, high))


def test_dates_in_a_workbook_are_the_fractions_that_were_typed(saved):
    marks = ["14/20", datetime.fromisoformat("2020-12-01"), datetime.fromisoformat("2026-09-20")]
    assert read(saved, marks, save=lambda rows: workbook({"A": rows})) == ([14, 12, 9], Scale(0, 20))


@pytest.mark.parametrize(
    ("marks", "choices", "field", "message"),
    [
        (["14/20", "7/10"], {}, "scale", "row 3, column “Mark”: “7/10” is not out of the same as “14/20” in row 2"),
        (["70%", "0.7"], {}, "scale", "“0.7” is not out of the same as “70%”"),
        (["14/20"], {"scale": Scale(1, 6)}, "scale", "“14/20” can't be put on a scale of 1 to 6"),
        (["21/20"], {}, None, "21/20 is outside the scale of 0 to 20"),
        (["14/20", "2026-07-10"], {}, None, "“2026-07-10” is a date"),
        (["2020-12-01"], {}, None, "“2020-12-01” is a date"),
        (["B+", "C", "A"], {"grades": {"C": 2}}, "grades", "“B+” is not a number, nor is “A”"),
    ],
)
def test_what_reads_two_ways_is_a_question(saved, marks, choices, field, message):
    with pytest.raises(InputError) as caught:
        read(saved, marks, **choices)
    assert (caught.value.field, message in caught.value.message) == (field, True)


def test_a_scale_settles_mixed_marks(saved):
    assert read(saved, ["14/20", "6/10", "55%", "9"], scale=Scale(0, 20)) == ([14, 12, 11, 9], Scale(0, 20))


def test_letters_take_their_values(saved):
    grades = {"A": 4, "B-": 2.7, "F": 0, "see me": None}
    assert read(saved, ["a", "B −", "See me", "abs"], grades=grades) == ([4, 2.7, None, None], Scale(0, 4))


def test_the_values_that_are_offered_follow_the_system():
    assert usual_grades(["B", "c"]) == {"A": 4, "B": 3, "C": 2, "D": 1, "F": 0}
    assert usual_grades(["B+", "C"])["C-"] == 1.7
    assert list(usual_grades(["A*", "E", "U"])) == ["A*", "A", "B", "C", "D", "E", "U"]
    assert usual_grades(["Merit"]) == {}


def test_pairs_take_marks_too(saved):
    pairs = read_set(saved("item,variant,text,expected_score\n1,a,One,80%\n1,b,Two,\n"), "pairs")
    assert (pairs.correct_scores, pairs.scale) == ({"1": 80}, Scale(0, 100))
