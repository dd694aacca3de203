from functools import partial

import pytest

from samework.datasets import Choices, FieldMapping, guess_kind, preview_file, read_items, read_panel
from samework.domain.material import AttributeKind, Item, Scale
from tests.datasets.saving import text, workbook

ESSAY = "I think that school should start later, because nobody in my class is awake at eight"
MARKS = [
    ["Essays", "Spring"],
    [],
    ["Class", "Pupil No", "What they wrote", "Mark", "Teacher"],
    *(["9A", f"00{n}", f"{ESSAY}, {n}.", str(n), "Ms Oak"] for n in range(3)),
    ["9B", "003", ESSAY, "3", "Mr Elm"],
]
MAPPING = {"id": "pupil no", "text": "What they wrote", "Human score": "MARK"}
PANEL = "id,band,room,clubs\n1,Gold,1,chess; art\n2,Bronze,2,art\n3,silver,3,\n"


def items(**choices):
    return partial(read_items, choices=Choices(**choices))


def panel(**choices):
    return partial(read_panel, choices=Choices(**choices))


def test_columns_rows_and_scale_can_be_chosen(saved, snapshot):
    essays = items(
        columns=MAPPING, ignore=("Teacher",), attributes=("Class",), only={"class": "9b"}, scale=Scale(0, 5)
    )(saved(text(MARKS)))
    assert (essays.items, essays.scale) == ((Item("003", ESSAY, 3, writer={"class": "9B"}),), Scale(0, 5))
    assert essays.origin.notes[-1] == snapshot


def test_a_column_that_is_displaced_or_denied_is_not_read(saved, snapshot):
    path = saved("text,essay,human_score,score\nOld,New,1,2\n")
    essays = items(columns={"id": "", "text": "essay", "human_score": ""}, attributes=("score",))(path)
    assert essays.items == (Item("1", "New", writer={"score": "2"}),)
    assert essays.origin.notes == snapshot


def test_one_column_may_serve_twice(saved):
    choices = Choices(columns={"id": "Title", "text": "Title", "human_score": "Score"})
    [item] = read_items(saved("Title,Score\nWhy?,3\n"), choices=choices).items
    assert (item.id, item.text, item.human_score) == ("Why?", "Why?", 3)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"columns": {"text": "What they write"}}, "has no column “What they write”; did you mean “What they wrote”?"),
        ({"columns": {"txt": "Mark"}}, "“txt” is not a column of items; did you mean “text”?"),
        ({"columns": MAPPING, "scale": Scale(1, 6)}, "row 4, column “Mark”: 0 is outside the scale of 1 to 6"),
        (
            {"columns": MAPPING, "only": {"class": "9C"}},
            "has no row with “9C” in column “Class”; it holds “9A” and “9B”.",
        ),
        ({"columns": MAPPING, "sheet": "One"}, "has no sheet “One”; it is a single table"),
    ],
)
def test_a_wrong_choice_is_named(refusal, choices, message):
    assert message in refusal(items(**choices), text(MARKS))


def test_kinds_and_orders_can_be_corrected(saved):
    read = panel(kinds={"Room": "single", "clubs": "single"}, orders={"Band": ("bronze", "Silver", "Gold")})
    corrected = read(saved(PANEL))
    assert [(attribute.kind, attribute.levels) for attribute in corrected.attributes] == [
        (AttributeKind.ORDINAL, ("Bronze", "silver", "Gold")),
        (AttributeKind.SINGLE, ("1", "2", "3")),
        (AttributeKind.SINGLE, ("art", "chess; art")),
    ]
    assert all(isinstance(attribute.kind, AttributeKind) for attribute in corrected.attributes)
    assert corrected.origin.notes == ()


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"orders": {"band": ("Bronze", "Gold")}}, "the order lacks “silver”"),
        ({"orders": {"band": ("Bronze", "Gold", "gold", "Silver")}}, "the order has “Gold” twice"),
        ({"orders": {"band": ("Bronz",)}}, "nobody answered “Bronz”; did you mean “Bronze”?"),
        ({"kinds": {"band": AttributeKind.ORDINAL}}, "its answers have no known order"),
        ({"kinds": {"id": AttributeKind.SINGLE}}, "column “id” is not an attribute"),
    ],
)
def test_a_wrong_correction_is_named(refusal, choices, message):
    assert message in refusal(panel(**choices), PANEL)


@pytest.mark.parametrize("save", [text, partial(text, separator=";"), lambda rows: workbook({"Marks": rows})])
def test_a_preview_finds_the_header_and_guesses_the_columns(saved, save):
    path = saved(save(MARKS))
    found = preview_file(path, guess_kind(path))
    assert (found.headings, found.rows, found.corpus) == (tuple(MARKS[2]), tuple(map(tuple, MARKS[3:])), "")
    assert found.suggested.columns == {"id": "pupil_no", "text": "what_they_wrote", "human_score": "mark"}
    assert found.fields[1] == FieldMapping("text", "The work", True, "what_they_wrote", guessed=True)
    assert [item.human_score for item in read_items(path, choices=found.suggested).items] == [0, 1, 2, 3]


def test_a_preview_keeps_choices_and_survives_faults(saved):
    path = saved("id;text;mark\n1;Café;3\n2;too;many;cells\n".encode("cp1252"))
    found = preview_file(path, "items", choices=Choices(columns={"human_score": "", "text": "gone"}))
    assert (found.format, found.encoding, found.rows) == ("CSV with semicolons", "Windows-1252", (("1", "Café", "3"),))
    assert [(field.column, field.guessed) for field in found.fields[:3]] == [
        ("id", False),
        ("text", False),
        ("", False),
    ]


def test_a_labelled_title_is_not_the_header(saved):
    assert read_panel(saved("Title:,My class\nid,gender\n1,F\n")).profiles[0].attributes == {"gender": ("F",)}
