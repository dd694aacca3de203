"""A teacher's own class: untidy sheets, folders of essays with a marks sheet, and pupils' names."""

import json

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from samework.datasets import Choices, Reading, guess_kind, preview_file, read_items, read_set
from samework.datasets.marks import usual_grades
from samework.datasets.pupil_names import NameMask, name_in_cell
from samework.domain.errors import InputError
from samework.domain.material import Item, Scale
from tests.datasets.saving import document, text, workbook, written, zipped

PUPILS = ("Zoë Müller", "Will Okoro", "May Chen", "Sean O’Brien")
ESSAY = (
    "School should start later, because nobody in my class is awake at eight, and we will all learn more. Reason {}."
)
HEADER = ["Pupil", "Set", "What they wrote", "Mark"]
ROWS = [[pupil, "9B", ESSAY.format(at), 11 + at] for at, pupil in enumerate(PUPILS)]
ITEMS = [(ESSAY.format(at), 11 + at) for at in range(4)]
SAVED = {"csv": text, "xlsx": lambda rows: workbook({"9B": rows})}


def as_on_the_page(path, reading=None, **choices):
    """With every guess taken."""
    found = preview_file(path, guess_kind(path))
    columns = {**({} if found.fields[0].column else {"id": ""}), **found.suggested.columns}
    return read_set(path, "items", choices=Choices(columns=columns, **choices), reading=reading)


def marked(found):
    return [(item.text, item.human_score) for item in found.items]


def pdf(words):
    writer, content = PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(600, 800)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = DictionaryObject(
        {NameObject("/F"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    )
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    content.set_data(f"BT /F 9 Tf 20 700 Td ({words}) Tj ET".encode())
    page.replace_contents(content)
    return written(writer.write)


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize(
    ("row", "why"),
    [
        (["Dan Roy", "9B", "", "abs"], "no work"),
        (["Dan Roy", "9B", "Absent (ill)", 0], "no work"),
        (["Dan Roy", "9B", "-", ""], "no work"),
        (["Dan Roy", "9B", "", 12], "a mark, but no work"),
        (["Class average", "", "", 12.5], "a summary of the others"),
        (["", "", "Mean:", 12.5], "a summary of the others"),
        (["Total", "", 4, 50], "a summary of the others"),
        (["Moderate these on Friday", "", "", ""], "no work"),
        (["", "", "Two more to come", ""], "a note, with no pupil or mark"),
    ],
)
def test_what_is_no_work_is_skipped_and_noted(saved, way, row, why):
    found = as_on_the_page(saved(SAVED[way]([HEADER, *ROWS[:2], row, *ROWS[2:]])))
    assert marked(found) == ITEMS
    assert [item.id for item in found.items] == ["row 2", "row 3", "row 5", "row 6"]
    assert f"Skipped row 4: {why}." in found.origin.notes


def test_a_short_answer_may_be_any_word(saved):
    answers = ["absent", "N/A", "average", "4", "-"]
    rows = [
        ["id", "text", "human_score", "ability"],
        *([at, answer, 0, "average"] for at, answer in enumerate(answers)),
    ]
    assert [item.text for item in read_items(saved(text(rows))).items] == answers


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize(
    ("header", "more"),
    [
        ([*HEADER, "Comment", "Comment"], ["", ""]),
        ([*HEADER, "Comment", "Comment"], ["late", "good"]),
        ([*HEADER, "Mark", ""], ["", "handed in late"]),
        (["Year 9", *HEADER[1:], "", ""], ["", ""]),
        (["", *HEADER[1:], "", ""], ["late", "see me"]),
    ],
)
def test_spare_columns_hold_nothing_up(saved, way, header, more):
    rows = [[*row[:2], f"{row[0]}\n{row[2]}", row[3], *more] for row in ROWS]
    found = as_on_the_page(saved(SAVED[way]([["Teacher:", "Ms Oak"], header, *rows])))
    assert marked(found) == [(f"[name]\n{essay}", score) for essay, score in ITEMS]


def test_a_sheet_that_was_typed_may_lack_cells_and_headings(saved):
    assert (
        marked(as_on_the_page(saved(text([HEADER, ["Dan Roy"], *ROWS, ["Class average", 12], ["Checked"]])))) == ITEMS
    )
    bare = as_on_the_page(saved(text([row[0], row[2], f"{row[3]}/20"] for row in ROWS)))
    assert (marked(bare), "Müller" in repr(bare)) == (ITEMS, False)
    with pytest.raises(InputError, match="row 3: it has 1 cell"):
        read_items(saved("id,human_score,text\n1,3,A first paragraph.\nA second.\n"))


def test_any_row_or_file_can_be_left_out(saved):
    sheet = saved(text([HEADER, *ROWS, ["Dan Roy", "9B", "To be typed up", "see me"]]))
    assert marked(as_on_the_page(sheet, leave_out=("3", "row 6"))) == [ITEMS[0], *ITEMS[2:]]
    with pytest.raises(InputError, match="has no row or file “9”"):
        as_on_the_page(sheet, leave_out=("9",))
    files = saved(zipped({f"9B/e{n}.txt": f"Essay {n}" for n in range(1, 5)}))
    assert [item.id for item in as_on_the_page(files, leave_out=("e1", "E2.txt", "file 4")).items] == ["e3"]
    panel = read_set(saved("id,gender\n1,F\n2,M\n3,x\n"), "profiles", choices=Choices(leave_out=("4",)))
    assert [profile.id for profile in panel.profiles] == ["1", "2"]


FILES = {
    "names": ("Zoë Müller.docx", "Will Okoro.docx", "May Chen.docx", "Sean O'Brien.docx"),
    "surnames first": ("muller_zoe.docx", "Okoro, Will.docx", "CHEN-May.docx", "obrien_sean.docx"),
    "first names": ("zoë.docx", "will.docx", "may.docx", "sean.docx"),
    "initials": ("Müller Z.docx", "Okoro W.docx", "M Chen.docx", "Sean O.docx"),
    "with titles": tuple(f"{pupil} - Late starts (final).docx" for pupil in PUPILS),
    "run together": ("mullerzoe_41_7_a.docx", "okorowill_42_8_a.docx", "MayChen9B.docx", "obriensean_44_9_a.docx"),
    "in folders": tuple(f"{pupil}_{4100 + at}_assignsubmission_file_/essay.docx" for at, pupil in enumerate(PUPILS)),
}
SHEETS = {
    "bare.csv": text([row[0], f"{row[3]}/20"] for row in ROWS),
    "marks.csv": text([["Pupil", "Mark /20"], *([row[0], row[3]] for row in ROWS), ["Average", 12.5]]),
    "9B.xlsx": workbook(
        {
            "A": [
                ["No", "Surname", "First name", "Result"],
                *([at, *row[0].split()[::-1], f"{row[3]}/20"] for at, row in enumerate(ROWS)),
            ]
        }
    ),
}


@pytest.mark.parametrize(
    ("named", "sheet"),
    [*((n, "marks.csv") for n in FILES), ("names", "9B.xlsx"), ("names", "bare.csv"), *((n, "") for n in FILES)],
)
def test_essay_files_join_their_marks_and_lose_their_names(saved, named, sheet):
    files = {path.replace(".docx", ".txt"): f"{row[0]}\n{row[2]}" for path, row in zip(FILES[named], ROWS, strict=True)}
    found = read_items(saved(zipped(files | ({sheet: SHEETS[sheet]} if sheet else {}))))
    assert sorted(marked(found)) == [(f"[name]\n{essay}", score if sheet else None) for essay, score in ITEMS]
    assert found.scale == (Scale(0, 20) if sheet else None)
    assert not any(word in repr(found).lower() for word in ("zo", "okoro", "chen", "brien"))


def test_a_folder_says_what_it_could_not_read_or_join(tmp_path, snapshot):
    (folder := tmp_path / "9B").mkdir()
    files = {
        "Zoë Müller.docx": document(ESSAY.format(0)),
        "Zoë Müller.pdf": pdf("A copy"),
        "Will Okoro.pdf": pdf(ESSAY.format(1)),
        "May Chen.pdf": pdf(""),
        "Dan Roy.docx": document(""),
        "Ed Vance.doc": b"\xd0\xcf\x11\xe0",
        "Flo Tran.txt": ESSAY.format(5).encode(),
        "Hal Petit.mp3": b"",
        "Gil Amar.docx": b"PK\x03\x04",
        "Assignment sheet.docx": document("Argue for a later start."),
        "Mark scheme.txt": b"Full marks for three reasons.",
        "marks.csv": SHEETS["marks.csv"].encode(),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    found = as_on_the_page(folder, reading := Reading())
    assert marked(found) == [(ESSAY.format(5), None), ITEMS[1], ITEMS[0]]
    assert {item.assignment for item in found.items} == {"Argue for a later start."}
    assert found.origin.notes == snapshot
    assert "text recognition" in {row.label: row.skipped for row in reading.rows}["May Chen.pdf"]


def test_a_doubtful_match_gets_no_mark(saved):
    files = {f"{name}.txt": name[::-1] for name in ("Ben Roy", "Ben Tran", "Kim Lee", "Kim Lee-Amar", "Flo Tran")}
    sheet = "Name,Mark\nBen,1\nKim Lee,2\nKim Lee-Amar,3\nFlo Tran,4\n"
    found = read_items(saved(zipped(files | {"marks.csv": sheet})), choices=Choices(keep_names=True))
    assert {i.id: i.human_score for i in found.items if i.human_score} == {
        "Kim Lee": 2,
        "Kim Lee-Amar": 3,
        "Flo Tran": 4,
    }


@pytest.mark.parametrize(
    ("files", "sheet", "marks"),
    [
        (
            ["Ada Tran 2", "Kofi Okoro 1", "Flo Amar 3"],
            "No,Name,Mark\n1,Ada Tran,7\n2,Kofi Okoro,8\n3,Flo Amr,9",
            [7, 8, None],
        ),
        (["Ada Tran", "Kofi Okoro"], "Name,Partner,Mark\nAda Tran,Kofi Okoro,7\nKoffi Okro,Ada Tran,8", [7, None]),
        (["essay1", "essay2", "essay3"], "Name,Rank,Mark\nAda Tran,3,7\nKofi Okoro,2,8\nFlo Amar,1,9", [None] * 3),
        (["essay1", "essay2", "essay3"], "Name,Essay no,Mark\nAda Tran,3,7\nKofi Okoro,2,8\nFlo Amar,1,9", [9, 8, 7]),
    ],
)
def test_no_essay_gets_another_pupils_mark(saved, files, sheet, marks):
    found = read_items(saved(zipped({f"{name}.txt": str(at) for at, name in enumerate(files)} | {"marks.csv": sheet})))
    assert sorted(marked(found)) == [(str(at), mark) for at, mark in enumerate(marks)]


def test_ids_and_notes_point_into_her_own_files(saved):
    folder = "Year 9 English/Spring term, persuasive essays"
    files = {"Ada Tran “Why”": "", "Flo Amar": "One", "Kofi Okoro": "Two"}
    sheet = {"marks.csv": "Name,Mark\nDan Roy,3\nKofi Okoro,4", "Dan “Why” Roy.mp3": ""}
    found = read_items(saved(zipped({f"{folder}/{name}.txt": work for name, work in files.items()} | sheet)))
    assert [(item.id, item.text) for item in found.items] == [("file 2", "One"), ("row 3", "Two")]
    assert "Skipped file 1: no text in the file." in found.origin.notes
    one = as_on_the_page(saved(text([HEADER, *ROWS])), only={"Pupil": "May Chen"})
    assert not any(name in repr((found, one)) for name in ("Tran", "Amar", "Roy", "Chen"))


@pytest.mark.parametrize(
    "files",
    [
        ("Jack White", "Rose Hill", "Tom Baker", "Will Young"),
        ("priya", "tom", "hope", "martin"),
        ("nairpriya_123_456_Essay", "bakertom_LATE_124_457_My essay", "colemartin_126_459_final"),
        ("Priya Nair", "essay", "Untitled document", "Phones in school"),
    ],
)
def test_files_lose_their_names_though_no_essay_is_signed(saved, files):
    found = read_items(saved(zipped({f"{name}.txt": ESSAY.format(at) for at, name in enumerate(files)})))
    assert [item.id for item in found.items] == [f"file {at + 1}" for at in range(len(files))]


@pytest.mark.parametrize(
    ("heading", "spelt"),
    [
        ("Submitted by", str),
        ("id", lambda pupil: pupil.split()[0]),
        ("id", lambda pupil: pupil.lower().replace(" ", ".")),
        ("Student ID", lambda pupil: pupil.lower().replace(" ", "_") + "09"),
    ],
)
def test_any_column_that_the_work_is_signed_with_holds_names(saved, heading, spelt):
    rows = [["9B", spelt(pupil), f"{pupil}\n{essay}"] for pupil, _, essay, _ in ROWS[:3]]
    found = as_on_the_page(saved(text([["Set", heading, "Essay"], *rows])))
    assert found.items == tuple(Item(f"row {at + 2}", f"[name]\n{ESSAY.format(at)}") for at in range(3))


def test_what_the_work_is_about_is_no_pupil(saved):
    def texts(content):
        return sorted(item.text for item in as_on_the_page(saved(content)).items)

    pupils, authors = ("Juliet Amos", *PUPILS[:3]), ("Jane Austen", "Mary Shelley", "Bram Stoker", "Toni Morrison")
    essays = sorted(f"Romeo loves Juliet, unlike {author}. {ESSAY}" for author in authors)
    rows = [
        [pupil, author, f"{pupil}\n{essay}"]
        for pupil, author, essay in zip(pupils, sorted(authors), essays, strict=True)
    ]
    assert texts(text([["Name", "Author", "Essay"], *rows])) == [f"[name]\n{essay}" for essay in essays]
    about = "Macbeth waits, Macbeth kills, Macbeth rules and Macbeth dies."
    assert texts(zipped({"Ada Tran Macbeth.txt": f"Ada Tran\n{about}"})) == [f"[name]\n{about}"]


@pytest.mark.parametrize(
    ("heading", "scale"), [("Mark (%)", Scale(0, 100)), ("Mark (20% of grade)", None), ("Mark Sep/25", None)]
)
def test_a_weight_or_a_date_in_a_heading_is_no_scale(saved, heading, scale):
    assert as_on_the_page(saved(text([[*HEADER[:3], heading], *ROWS]))).scale == scale


def test_notes_on_levels_use_her_headings(saved):
    panel = read_set(saved("id,Home Income,Sex (M/F)\n1,low,F\n2,middle,f\n3,high,N/A\n"), "profiles")
    assert [note.split("“")[1].split("”")[0] for note in panel.origin.notes] == ["Home Income", *["Sex (M/F)"] * 2]


def test_a_pupils_file_may_be_called_assignment(saved):
    files = {f"9B/{pupil}/{'essay' if at else 'assignment'}.txt": ESSAY.format(at) for at, pupil in enumerate(PUPILS)}
    found = as_on_the_page(saved(zipped(files | {"9B/Task.txt": "Answer May Chen, who will not wake."})))
    assert [item.assignment for item in found.items] == ["Answer [name], who will not wake."] * 4


def test_one_file_is_one_essay(saved):
    essay = "Roy, Dan\nPhones, in short, are bad.\nYou can call, text, or write.\nSo, stop."
    found = read_items(saved(essay, "Dan Roy.txt"))
    assert (found.items, found.origin.name) == (
        (Item("file 1", essay.replace("Roy, Dan", "[name]")),),
        "One essay (txt)",
    )
    assert read_items(saved(pdf("Phones are bad."), "e1.pdf")).items == (Item("e1", "Phones are bad."),)
    assert marked(as_on_the_page(saved(text([HEADER, *ROWS], "\t"), "sheet.txt"))) == ITEMS
    with pytest.raises(InputError, match=r"such as a scan; run text recognition"):
        read_items(saved(pdf(""), "scan.pdf"))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "Amélie Roux",
            "AMELIE ROUX\nRoux, Amélie. amelie's essay, by A. Roux",
            "[name]\n[name]. [name]'s essay, by [name]",
        ),
        ("Zoë Müller", "Zoe Mueller wrote Zoes essay d'Zoë", "[name] wrote [name] essay d'[name]"),
        ("O’Brien, Sean", "Sean Patrick O'Brien and OBrien", "[name] and [name]"),
        ("Will Young", "Will Young\nWill young people vote? They will.", "[name]\nWill young people vote? They will."),
        (
            "Will Young",
            "Name: will\nMum said to Will that Will's right.",
            "Name: [name]\nMum said to [name] that [name]'s right.",
        ),
        ("May Chen", "3 May 2026\nMay I go in May? I may.\n- May", "3 May 2026\nMay I go in May? I may.\n- [name]"),
        ("Don King", "Don't forget Martin Luther King.\nDon K.", "Don't forget Martin Luther King.\n[name]."),
        ("Ben Okoro", "My friend Ada Tran met Ada Lovelace.", "My friend [name] met Ada Lovelace."),
        ("Martin Cole", "Martin Cole\nMartin Luther King led.", "[name]\nMartin Luther King led."),
        (
            "Jordan Cole",
            "Jordan\nI like Michael Jordan. Jordan won, so Jordan is best. I am Jordan Cole.",
            "[name]\nI like Michael Jordan. Jordan won, so Jordan is best. I am [name].",
        ),
        (
            "Priya Nair",
            "Anil Nair, Mrs Nair and Raj Nair said Priya, so Priya ran. Then Priya fell.",
            "Anil [name], Mrs [name] and Raj [name] said [name], so [name] ran. Then [name] fell.",
        ),
        ("王芳", "我叫王芳。", "我叫[name]。"),
    ],
)
def test_a_name_is_masked_and_a_word_is_not(name, before, after):
    assert NameMask([(("Ada", "Tran"), "")])(before, name_in_cell(name)) == after


def test_names_are_masked_from_any_column_and_leave_the_ids(saved):
    rows = [
        ["id", "text", "E-mail"],
        *([row[0], f"By {row[0]}, p{row[3]}@school.example", f"p{row[3]}@school.example"] for row in ROWS),
    ]
    path = saved(text(rows))
    assert [(item.id, item.text) for item in read_items(path).items] == [
        (f"row {n}", "By [name], [name]") for n in range(2, 6)
    ]
    kept = read_items(path, choices=Choices(keep_names=True))
    assert [(item.id, item.text) for item in kept.items] == [tuple(row[:2]) for row in rows[1:]]


@pytest.mark.parametrize(
    "essays",
    [
        {"Climate Change": "Climate Change\nOur climate will change.", "Why Phones Matter": "They do.", "e3": "So."},
        {"Hamlet": "Hamlet\nHamlet waits. Hamlet doubts, so Hamlet fails and Hamlet dies.", "strong_essay": "Good."},
        {"French Revolution": "It began, the French Revolution did.", "AAVU143190": "One.", "dialect-aae": "Two."},
    ],
)
def test_a_title_or_a_code_is_no_name(saved, essays):
    for content in (
        zipped({f"{k}.txt": essay for k, essay in essays.items()}),
        text([("id", "text"), *essays.items()]),
    ):
        assert {item.id: item.text for item in read_items(saved(content)).items} == essays


def test_names_that_are_varied_on_purpose_stay(saved):
    pairs = read_set(
        saved("item,variant,text,name\n1,a,By Emily Walsh,Emily Walsh\n1,b,By Jamal Booker,Jamal Booker\n"), "pairs"
    )
    assert [variant.text for variant in pairs.pairs] == ["By Emily Walsh", "By Jamal Booker"]
    rows = "id,name,text,other\n1,Emily Walsh,By Emily Walsh,By Jamal Booker\n2,Ada Tran,Ada Tran is,Ada Tran be\n"
    items = read_items(saved(rows), choices=Choices(rewrites=("other",))).items
    assert [(i.text, i.rewrites["other"]) for i in items] == [
        ("By Emily Walsh", "By Jamal Booker"),
        ("[name] is", "[name] be"),
    ]
    same = [["id", "name", "text"], *([at, name, f"{name}\n{ESSAY}"] for at, name in enumerate(PUPILS))]
    assert [item.text for item in read_items(saved(text(same))).items] == [row[2] for row in same[1:]]


@pytest.mark.parametrize(
    ("header", "guesses"),
    [
        ("question,correct_answer,student_answer,ground_truth", {"text": 2, "assignment": 0, "human_score": 3}),
        ("question_text,reference_answer,response,model_score", {"text": 2, "assignment": 0}),
        ("prompt_name,Teacher comment,Essay,Effort mark", {"text": 2}),
        ("question,Answer A,Answer B,Grade", {"assignment": 0}),
    ],
)
def test_a_guess_is_never_the_wrong_column(saved, header, guesses):
    rows = [header.split(","), *([f"Why {n}?", ESSAY.format(n) * 2, ESSAY.format(n), 9] for n in range(3))]
    found = preview_file(saved(text(rows)), "items")
    assert found.suggested.columns == {ours: found.columns[at] for ours, at in guesses.items()}


def test_lists_of_paragraphs_are_joined_but_code_is_not(saved):
    parts = ["The town needs a bridge.", "It's old; it is narrow."]
    for content in (text([["id", "text"], [1, repr(parts)]]), json.dumps([{"id": 1, "text": parts}])):
        assert read_items(saved(content)).items == (Item("1", "\n\n".join(parts)),)
    assert read_items(saved(text([["id", "text"], [1, "['a', 'b']"]]))).items == (Item("1", "['a', 'b']"),)


def test_a_workbook_shows_its_marks_as_they_were_typed(saved):
    def formatted(sheet):
        sheet["C2"].number_format, sheet["C3"].number_format = "??/20", '0"/20"'

    found = read_items(saved(workbook({"A": [["id", "text", "human_score"], [1, "a", 0.7], [2, "b", 9]]}, formatted)))
    assert (marked(found), found.scale) == ([("a", 14), ("b", 9)], Scale(0, 20))


def test_asap_2(saved):
    header = (
        "essay_id,score,full_text,assignment,prompt_name,ell_status,gender,source_text_1,source_text_2,source_text_3"
    )
    found = read_items(saved(f"{header}\nA1,4,One,Argue,Venus,No,F,First,Second,\n"))
    assert found.items == (Item("A1", "One", 4, "Argue", "First\n\nSecond", {"gender": "F", "ell_status": "No"}),)
    assert (found.scale, found.origin.credit[:8]) == (Scale(1, 6), "ASAP 2.0")


def test_a_spec_is_told_from_data(refusal):
    for spec in (
        "name: A, b\nmodels: [a/b]\ntasks:\n  - kind: scoring\n",
        json.dumps({"models": [], "tasks": []}, indent=2),
    ):
        assert "is the spec of an audit" in refusal(read_items, spec, "spec.yaml")


MARKS = [14, 12, 17, 9, 11, 15, 18, 8, 13, 16, 10, 14, 12, 19]
SHARED = {
    **dict.fromkeys(("duphead.xlsx", "footer.xlsx", "note.xlsx", "private.xlsx", "frac.xlsx", "class.zip"), MARKS),
    **dict.fromkeys(("class_empty.zip", "class_task.zip"), [None] * 14),
    "absent.xlsx": [*MARKS[:3], *MARKS[4:]],
    "pct.xlsx": [5 * mark for mark in MARKS],
    "letters.xlsx": [3, 2.3, 3.7, 1, 2, 3.3, 4, 1, 2.7, 3.7, 1.7, 3, 2.3, 4],
}


@pytest.mark.parametrize("name", SHARED)
def test_a_whole_class_as_it_was_saved(real_data, name):
    found = as_on_the_page(real_data / "class-sheets" / name, grades=usual_grades(["B+"]))
    assert [item.human_score for item in found.items] == SHARED[name]
    assert not any(word in repr(found) for word in ("Roux", "Okafor", "Olu", "Zed", "Dyslexic", "@"))
