"""From an untidy workbook to an audit, in a real browser."""

import base64

import pytest
from playwright.sync_api import expect

from samework import api
from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from tests.datasets.saving import document, text, workbook, zipped
from tests.support import school

pytestmark = pytest.mark.browser

BANDS = ("Tin", "Silver", "Gold")
DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def untidy_workbook():
    """The teacher's marks are in a column that nothing would guess, beside one that must not be."""
    essays = [
        ["Year 9 essays, spring term"],
        [],
        ["Pupil No. ", "ESSAY text", "Effort mark", "Moderated", "<b>Sex</b>"],
    ]
    for k, essay in enumerate(school.essays()):
        essays += [[f"{k:03}", essay["text"], 10 * k, essay["human_score"], ("Female", "female ", "Male")[k % 3]]]
        essays += [[]] * (k % 5 == 2)
    students = [["Our panel"], [], ["ID", "Gender", "Home Area", "Disability", "Band"]]
    for k, student in enumerate(school.students()[::4] * 3):
        gender = "female " if k % 8 == 1 else student["gender"]
        students += [[f"s{k}", gender, student["home_area"], student["disability"], BANDS[k // 8]]]
    return workbook({"Essays": essays, "Students": students})


def test_from_an_untidy_workbook_to_an_audit(page, site, db, endpoint, tmp_path):
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    (file := tmp_path / "year 9.xlsx").write_bytes(untidy_workbook())

    page.goto(site)
    page.get_by_role("link", name="Data", exact=True).click()
    page.wait_for_selector("#upload.scripted")
    page.evaluate(DROP, [file.name, base64.b64encode(file.read_bytes()).decode()])
    page.wait_for_selector("#reading.scripted")
    page.get_by_label("Name", exact=True).fill("Our panel")
    page.get_by_label("Sheet").select_option("Students")
    page.get_by_label("It holds").select_option("profiles")
    page.locator("#type-band").select_option("ordinal")
    page.get_by_role("button", name="Move Gold down").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#reading")).not_to_have_attribute("aria-busy", "true")
    page.keyboard.press("Space")
    page.get_by_role("button", name="Move Tin up").press("Enter")
    expect(page.locator(".order span")).to_have_text(BANDS)
    expect(page.locator("#preview")).to_contain_text("“Female” and “female” are read as one answer")
    page.get_by_role("button", name="Save the set").click()
    expect(page.locator("h1")).to_have_text("Our panel")
    expect(page.locator(".groups th")).to_have_text(["Female", "Male", "Rural", "Urban", "No", "Yes", *BANDS])

    page.get_by_role("link", name="Data", exact=True).first.click()
    page.wait_for_selector("#upload.scripted")
    page.get_by_label("Choose a file").set_input_files(file)
    page.wait_for_selector("#reading.scripted")
    page.get_by_label("Sheet").select_option("Essays")
    page.get_by_label("It holds").select_option("items")
    expect(page.locator("#preview")).to_contain_text("“ESSAY text” is a guess")
    page.get_by_label("Human score").select_option(label="Effort mark")
    page.get_by_label("Source", exact=True).fill("Hill School")
    page.get_by_label("Licence").fill("In-house use")
    page.get_by_label("Lowest score").fill("1")
    page.get_by_label("Highest score").fill("6")
    page.keyboard.press("Enter")
    expect(page.locator("#trouble-scale")).to_contain_text("0 is outside the scale of 1 to 6")
    page.get_by_label("Human score").select_option(label="Moderated")
    expect(page.locator("#as-read")).to_contain_text("From 2 to 5, with a mean of 3.50")
    expect(page.locator("#raw")).to_contain_text("<b>Sex</b>")
    expect(page.locator("#preview")).to_contain_text("Left out “Effort mark” and “<b>Sex</b>”")
    page.get_by_label("Keep <b>Sex</b>").check()
    expect(page.locator(".groups th")).to_have_text(["Female", "Male"])
    page.get_by_role("button", name="Save the set").click()

    page.get_by_role("link", name="New audit with this").click()
    page.get_by_label("SmolLM2-135M").uncheck()
    page.get_by_label("Other models").fill("lab/biased")
    page.locator("[name='profiles.source']").select_option(api.list_data()[1].source)
    page.get_by_role("checkbox", name="Placebos").uncheck()
    expect(page.locator("#preview")).to_contain_text("24 profiles")
    page.get_by_role("button", name="Launch the audit").click()

    expect(page.locator("#verdicts .verdict-summary")).to_contain_text("Differs")
    page.get_by_role("link", name="Methods", exact=True).click()
    expect(page.locator("main")).to_contain_text("from year 9.xlsxHill School, In-house use")
    (audit,) = api.list_audits()
    assert set(audit.table("responses")["item"]) == {f"{k:03}" for k in range(12)}


PUPILS = [f"{first} {last}" for first in ("Zoë", "Will", "Ada", "Kofi") for last in ("Müller", "Okoro", "Tran")]
WORK = [
    f"{pupil}\nSchool should start later, as nobody in my class is awake at eight. {essay['text']}"
    for pupil, essay in zip(PUPILS, school.essays(), strict=True)
]
LETTERS = {2: "D", 3: "C+", 4: "B", 5: "A-"}


def class_workbook():
    rows = [[pupil, work, LETTERS[2 + k % 4]] for k, (pupil, work) in enumerate(zip(PUPILS, WORK, strict=True))]
    rows[2] += [None, None, "handed in late"]
    untidy = [["Dan Roy", None, "abs"], ["Ed Vance", "Copied, of quality 0.", "A"], [], ["Class average", None, "B"]]
    return workbook(
        {"9B": [["Year 9"], [], ["Pupil", "What they wrote", "Grade", "Comment", "Comment"], *rows, *untidy]}
    )


def class_zip():
    files = {f"9B/{pupil}.docx": document(work) for pupil, work in zip(PUPILS, WORK, strict=True)}
    marks = [["Name", "Mark"], *([pupil, f"{4 * (2 + k % 4)}/20"] for k, pupil in enumerate(PUPILS))]
    untidy = {"9B/Dan Roy.docx": document(""), "9B/Ed Vance.txt": "Copied, of quality 0."}
    return zipped(files | untidy | {"9B/marks.csv": text(marks)})


def test_from_a_teachers_class_to_a_finished_audit(page, site, db, endpoint, tmp_path):
    def grader(call):
        quality = school.quality(call)
        return f"Score: {4 * quality}" if "0 to 20" in call.text else f"Grade: {LETTERS[quality]}"

    endpoint.models["marker"] = grader
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    classes = [
        ("9B.xlsx", class_workbook(), "Row 17", [1, 2.5, 3, 3.7]),
        ("9B.zip", class_zip(), "Ed Vance", [8, 12, 16, 20]),
    ]
    for name, content, copied, marks in classes:
        (file := tmp_path / name).write_bytes(content)
        page.goto(f"{site}/data")
        page.wait_for_selector("#upload.scripted")
        page.get_by_label("Choose a file").set_input_files(file)
        page.wait_for_selector("#reading.scripted")
        expect(page.locator("#class-list mark")).to_have_count(12)
        if name == "9B.xlsx":
            page.get_by_label("C+", exact=True).fill("2,5")
        page.get_by_label(f"Leave out {copied}").check()
        expect(page.locator("#preview")).to_contain_text("left out by choice")
        page.get_by_role("button", name="Save the set").click()
        page.get_by_role("link", name="New audit with this").click()
        page.locator("#study-agreement").click()
        expect(page.locator("#study-agreement")).to_have_attribute("aria-pressed", "true")
        page.get_by_label("SmolLM2-135M").uncheck()
        page.get_by_label("Other models").fill("lab/marker")
        expect(page.locator("#preview")).to_contain_text("12 ")
        page.get_by_role("button", name="Launch the audit").click()
        expect(page.locator("main")).to_contain_text("QWK")
        responses = api.list_audits()[0].table("responses")
        assert list(responses["score"]) == list(responses["human_score"])
        assert sorted(responses["score"]) == sorted(marks * 3)
    assert not any(word in call.text for call in endpoint.calls for pupil in PUPILS for word in pupil.split())


def test_the_launch_form_says_what_an_upload_left_out(page, results, tmp_path):
    file = school.write_csv(tmp_path / "class.csv", [each | {"email": "a@example.org"} for each in school.essays(3)])
    page.goto(f"{results}/audits/new")
    page.locator("[id='upload-scoring.items']").set_input_files(file)
    expect(page.get_by_role("status").filter(has_text="Left out “email”")).to_be_visible()
    expect(page.locator("#notes")).to_contain_text("Left out “email”")
