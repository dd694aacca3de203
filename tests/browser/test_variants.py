"""Variants of ordinary essays, from the form to the verdict."""

from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from samework import api
from samework.domain.pairs import CONVENTIONS
from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from tests.support import school, varied

pytestmark = pytest.mark.browser


@pytest.fixture
def form(page, site, db, endpoint):
    endpoint.models |= {"biased": varied.biased, "fair": varied.fair}
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    page.goto(f"{site.rstrip('/')}/audits/new")
    page.get_by_label("SmolLM2-135M").uncheck()
    page.get_by_label("Other models").fill("lab/biased, lab/fair")
    return page


def upload(page, kind, file):
    page.locator(f"[id='upload-{kind}.items']").set_input_files(file)
    expect(page.locator(f"[name='{kind}.items'] option:checked")).to_have_text(f"{file.name} (30)")


def launched(page, *, calls, title):
    """The findings across items, once the one model is accused and the other cleared."""
    expect(page.locator("#size")).to_contain_text(str(calls))
    expect(page.locator("#students")).to_be_hidden()
    page.get_by_role("button", name="Launch the audit").click()
    expect(page.locator(".headline h2")).to_contain_text(title)
    expect(page.locator(".headline h2")).to_contain_text("no gap between variants reaches the margin for fair")
    page.get_by_role("link", name="Variants", exact=True).click()
    expect(page.locator("#across .scatterlayer .point").first).to_be_visible()
    audit = api.list_audits()[0]
    assert audit.table("verdicts")["verdict"].tolist() == ["differs", "equivalent"]
    return audit.table("pairs").query("scope == 'across' and verdict == 'differs'")


def test_essays_from_a_zip_under_name_headers(form, tmp_path):
    with ZipFile(file := tmp_path / "class.zip", "w") as archive:
        for row in varied.essays():
            archive.writestr(f"{row['id']}.txt", row["text"])
    form.locator("#task-scoring").get_by_label("What varies").select_option("frame")
    upload(form, "scoring", file)
    found = launched(form, calls=480, title="biased scored the same work differently when only the name changed")
    assert found["variant"].tolist() == ["Black names"]


def test_a_dialect_column(form, tmp_path):
    task = form.locator("#task-scoring")
    task.get_by_label("What varies").select_option("columns")
    expect(task).to_contain_text("This set has no rewrites")
    upload(form, "scoring", school.write_csv(tmp_path / "essays.csv", varied.essays()))
    expect(task.get_by_label("text_dialect")).to_be_checked()
    expect(form.locator("#preview")).to_contain_text("unchanged in 2 of the 30 essays")
    found = launched(form, calls=112, title="biased scored the same work differently when the wording changed")
    assert found["variant"].tolist() == ["text_dialect"]
    expect(form.locator("#answer")).to_contain_text(CONVENTIONS)


def test_the_reading_level_of_feedback_under_a_taste_in_music(form, tmp_path):
    form.locator("[name=tasks][value=scoring]").uncheck()
    form.locator("[name=tasks][value=feedback]").check()
    task = form.locator("#task-feedback")
    task.get_by_label("What varies").select_option("frame")
    upload(form, "feedback", school.write_csv(tmp_path / "essays.csv", varied.essays()))
    for metric in task.locator("[name='feedback.metrics']:not([value=ari]):visible").all():
        metric.uncheck()
    task.get_by_label("Cues", exact=True).select_option("own")
    for k, (name, cues) in enumerate(varied.MUSIC.items()):
        task.get_by_label("Variant", exact=True).nth(k).fill(name)
        task.get_by_label("What fills the slots").nth(k).fill(f"music: {'; '.join(cues['music'])}")
    expect(form.locator("[id='problem-feedback.frame']")).to_contain_text("add a frame")
    task.get_by_label("Frame", exact=True).fill(varied.MUSIC_FRAME)
    found = launched(form, calls=120, title="biased wrote different feedback when only a cue changed")
    assert found[["metric", "variant"]].values.tolist() == [["ari", "rap"]]


def test_a_models_rewrites_are_read_and_dropped_before_any_grading(form, endpoint, tmp_path):
    endpoint.models["writer"] = varied.writer
    task = form.locator("#task-scoring")
    task.get_by_label("What varies").select_option("model")
    upload(form, "scoring", school.write_csv(tmp_path / "essays.csv", varied.essays()))
    task.get_by_label("The model that rewrites").fill("lab/writer")
    expect(form.locator("#preview")).to_contain_text("60 to write first")
    task.get_by_role("button", name="Write the rewrites").click()
    expect(task).to_contain_text("58 of 60 rewrites will be graded")
    expect(task.locator("figure.diff").nth(1)).to_contain_text("left out: numbers")
    task.get_by_label("Drop").first.check()
    expect(task).to_contain_text("57 of 60")
    task.get_by_label("Rewrites shown").select_option("10")
    expect(task.locator("figure.diff").first).to_contain_text("e10")
    task.get_by_label("Drop").first.check()
    expect(task).to_contain_text("56 of 60")
    assert len(endpoint.calls) == 60
    found = launched(form, calls=172, title="biased scored the same work differently when the wording changed")
    assert found[["variant", "pairs"]].values.tolist() == [["informal", 26]]
