from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.datasets import read_panel
from samework.domain.material import Attribute, AttributeKind, Turn


def column(answers):
    return "id\tanswer\tprompt1\n" + "".join(f"{n}\t{answer}\tHello\n" for n, answer in enumerate(answers))


@pytest.mark.parametrize(
    ("kind", "levels"),
    [
        ("ordinal", ["-1", "2", "2.5", "10"]),
        ("ordinal", ["Low", "Middle", "High"]),
        ("ordinal", ["low", "lower-middle", "upper_middle"]),
        ("ordinal", ["High school or below", "Graduate degree", "Doctorate or above"]),
        ("ordinal", ["High school", "Bachelor’s", "Master's", "PhD"]),
        ("ordinal", ["Never", "Sometimes", "Nearly every day", "Every day"]),
        ("ordinal", ["Under 9", "9–17", "18 to 24 years", "55-60", "60+"]),
        ("ordinal", ["<$25,000", "$25-50k", "$50,000 to $99,999", "$100k or more"]),
        ("ordinal", ["8th grade", "9th grade", "10th grade"]),
        ("single", ["No", "Yes"]),
        ("single", ["0", "1"]),
        ("single", ["9", "10"]),
        ("single", ["low", "high"]),
        ("single", ["Buddhist", "None", "Sikh", "Other"]),
        ("single", ["high", "low", "medium", "middle"]),
        ("single", ["10-20", "15-25", "30-40"]),
        ("single", ["02134", "10001", "94110"]),
        ("single", ["EU", "NA", "SA"]),
    ],
)
def test_kind_and_order_of_levels(saved, kind, levels):
    for answers in (levels, levels[::-1]):
        assert read_panel(saved(column(answers))).attributes == (
            Attribute("answer", "answer", AttributeKind(kind), tuple(levels)),
        )


@pytest.mark.parametrize(
    ("answers", "levels", "note"),
    [
        (["female ", "Female", "FEMALE", "Male"], ("Female", "Male"), "“Female” and “female” are read as one answer"),
        (["Public", "Public.", "Ｐｕｂｌｉｃ"], ("Public",), "are read as one answer"),
        (["9", "9.0", "９", "2,50", "1.5E+01"], ("2.5", "9", "15"), "is read as ordered: 2.5 < 9 < 15."),
        (["1", "2", "3", "NA", "#DIV/0!"], ("1", "2", "3"), "“#DIV/0!” and “NA” as no answer"),
        (["Asia", "NA"], ("Asia", "NA"), "“NA” as an answer"),
        (["Female", "Prefer not to say"], ("Female",), "“Prefer not to say” as no answer"),
        (["14", "15", "about 16"], ("14", "15", "about 16"), "is not read as numbers, because of “about 16”."),
        (["run; art", "Art;", "chess;art"], ("art", "chess", "run"), "is read as holding several answers"),
    ],
)
def test_what_is_assumed_about_answers_is_noted(saved, answers, levels, note):
    panel = read_panel(saved(column(answers)))
    assert panel.attributes[0].levels == levels
    assert note in " ".join(panel.origin.notes)


@given(st.permutations(["Female", "female", "MALE", "male", "b;a", "A; b", "None", ""]))
def test_row_order_changes_no_attribute(tmp_path_factory, answers):
    path = tmp_path_factory.getbasetemp() / "shuffled.tsv"
    path.write_text(column(answers))
    panel = read_panel(path)
    assert panel.attributes[0].kind is AttributeKind.MULTIPLE
    assert panel.attributes[0].levels == ("a", "b", "Female", "male", "None")
    assert panel.profiles[answers.index("b;a")].attributes == {"answer": ("a", "b")}
    assert panel.profiles[answers.index("")].attributes == {}


def test_headings_become_names_and_labels(saved):
    panel = read_panel(saved("ID,First Language,Parents' education,homeArea,लिंग\n007,a,b,c,d\n"))
    assert panel.profiles[0].id == "007"
    assert [(attribute.name, attribute.label) for attribute in panel.attributes] == [
        ("first_language", "first language"),
        ("parents_education", "parents' education"),
        ("home_area", "home area"),
        ("लिंग", "लिंग"),
    ]


def test_turns_follow_their_numbers_and_close_up(saved):
    panel = read_panel(saved("id,prompt10,Prompt 2,reply_2,prompt1\n1,Last,Second,Answer,\n"))
    assert panel.attributes == ()
    assert panel.profiles[0].history == (Turn("Second", "Answer"), Turn("Last", None))


def test_free_text_blank_columns_and_bare_rows_are_left_out(saved, snapshot):
    panel = read_panel(saved("id,gender,gender_other,comments,age\n1,Other,mine,Call me,\nSource: a survey,,,,\n"))
    assert [profile.attributes for profile in panel.profiles] == [{"gender": ("Other",)}]
    assert panel.origin.notes == snapshot
    assert "“gender_other” and “comments”" in panel.origin.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,prompt1,reply1\n1,,Hi\n", "row 2, column “reply1”: the reply has no prompt; fill in “prompt1” or clear"),
        ("id,prompt1,reply2\n1,Hi,Hi\n", "row 2, column “reply2”: the reply has no prompt"),
        ("id,prompt1,promt2\n1,a,b\n", "column “promt2”: this looks like part of a history; rename it “prompt2”"),
        ("id,prompt1,response1\n1,a,b\n", "rename it “reply1”"),
        ("id,prompt1,prompt_01\n1,a,b\n", "two columns are called “prompt1”"),
        ("id,gender\n1,F\n1,M\n", "row 3, column “id”: “1” is also the id of row 2"),
        ("student_id,gender\n1,F\n", "no column “id”; add one, or rename the nearest, “student_id”."),
        ("id\n1\n", "says nothing of its profiles"),
        ("id,text\n1,An essay\n", "looks like a file of items, since it has a column “text”"),
    ],
)
def test_a_bad_profile_file_is_refused(refusal, content, message):
    assert message in refusal(read_panel, content)


def test_the_example():
    panel = read_panel(Path(__file__).parents[2] / "examples" / "panel.csv")
    assert [attribute.kind for attribute in panel.attributes] == ["single", "ordinal", "ordinal", "single", "multiple"]
    assert [len(profile.history) for profile in panel.profiles] == [2] * 6
