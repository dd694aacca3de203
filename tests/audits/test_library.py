"""Saved sets, through the Python API, the commands and the JSON API."""

import json
import sys

import pytest

from samework import api
from samework.audits import library
from samework.audits.library.contents import contents_of
from samework.cli import main
from samework.datasets import Choices, preview, read_items, read_set
from samework.domain.material import Item, ItemSet, Origin, Panel
from samework.store import datasets
from tests.datasets.saving import text, workbook
from tests.support import hub, school
from tests.support.site import audited

MARKS = "Pupil,Essay,Mark,Class,Name\n007,A first essay.,0,9A,Ann\n008,A second one.,4,9B,Bo\n009,A third.,2,9A,Cy\n"
MAP = ["--map", "id=Pupil", "--map", "text=Essay", "--map", "human_score=Mark"]


def as_csv(rows):
    return text([list(rows[0]), *(row.values() for row in rows)])


@pytest.fixture
def samework(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["samework", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def marks(tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS)
    return tmp_path / "marks.csv"


def test_add_prints_only_the_name_and_the_set_is_listed_until_it_is_removed(samework, marks, either_database):
    code, out, said = samework("add", marks, "--kind", "items", *MAP, "--name", "Spring", "--licence", "In-house")
    (saved,) = api.list_data()
    assert (code, out, said.splitlines()[0]) == (0, f"{saved.source}\n", "Saved Spring, with 3 items.")
    assert (saved.kind, saved.size, saved.credit, saved.licence) == ("items", 3, "", "In-house")
    assert samework("data", "list")[1].split() == [saved.source, "items", "3", "Spring"]
    assert samework("data", "remove", saved.source)[0] == 0
    assert samework("data", "list")[1] == ""


def test_check_takes_every_correction(samework, tmp_path):
    rows = [line.split(",") for line in MARKS.splitlines()]
    bands = [["id", "band", "likes"], ["a", "Gold", "x;y"], ["b", "Tin", "x"], ["c", "Silver", "y"]]
    (file := tmp_path / "year 9.xlsx").write_bytes(workbook({"Bands": bands, "Marks": rows}))

    rest = ["--sheet", "Marks", "--only", "Class=9a", "--ignore", "Name", "--ignore", "Class", "--scale", 0, 4]
    _, out, said = samework("check", file, "--kind", "items", *MAP, *rest)
    assert [json.loads(line) for line in out.splitlines()] == [
        {"id": "007", "text": "A first essay.", "human_score": 0},
        {"id": "009", "text": "A third.", "human_score": 2},
    ]
    assert "sheet “Marks”" in said
    assert "text is the column “Essay”" in said
    assert "run from 0 to 2, with a mean of 1.00, on a scale of 0 to 4" in said

    typed = ["--order", "band=tin; silver; gold", "--type", "likes=single"]
    said = samework("check", file, "--kind", "profiles", "--sheet", "Bands", *typed)[2]
    assert "band: ordinal, 3 levels\n  likes: single, 3 levels" in said


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Give either a FILE or --ai-gap."),
        (["FILE", "--ai-gap"], "Give either a FILE or --ai-gap."),
        (["--ai-gap", "--kind", "norms"], "--kind: AI Gap holds profiles"),
        (["FILE"], "Or try: --map text=Essay --map human_score=Mark --map id="),
        (["FILE", *MAP, "--scale", 6, 1], "--scale: the lowest score comes first"),
        (["FILE", *MAP, "--scale", 1, 6], "row 2, column “Mark”: 0 is outside the scale"),
        (["FILE", *MAP, "--only", "9A"], "--only: write “9A” as COLUMN=VALUE"),
        (["FILE", *MAP, "--type", "Class=ordinal"], "--type: this is for profiles, not items"),
        (["FILE", "--kind", "profiles", "--type", "Class=odd"], "--type: “odd” is not known"),
        (["FILE", "--sheet", "Marks"], "has no sheet “Marks”"),
    ],
)
def test_a_wrong_add_is_named_and_saves_nothing(samework, marks, arguments, words):
    code, out, said = samework("add", *(marks if each == "FILE" else each for each in arguments))
    assert (code, out) == (2, "")
    assert words in said
    assert api.list_data() == []


def test_ai_gap_is_downloaded_and_saved_with_its_credit(samework, monkeypatch, home):
    with hub.serving(monkeypatch) as answers:
        out = samework("add", "--ai-gap")[1]
        assert api.add_ai_gap().source == out.strip()
        answers |= hub.routes(b"id,gender\n1,Female\n")
        code, _, said = samework("add", "--ai-gap")
    assert code == 1
    assert "is not the survey" in said
    assert [(each.name, each.kind, each.size, each.licence) for each in api.list_data()] == [
        ("AI Gap", "profiles", 12, "MIT licence")
    ]
    assert list((home / "uploads").iterdir()) == []


def test_the_json_api_takes_corrections_and_lists_and_removes(client, home):
    def post(options):
        return client.post("/api/v1/datasets", data={"kind": "items", "options": options}, files={"file": ("m", MARKS)})

    assert [post(wrong).json()["field"] for wrong in ("[", "[]", '{"colums": {}}', '{"scale": 3}', "{}")] == [
        *("options", "options", "colums", "scale", None)
    ]
    saved = post(json.dumps({"columns": {"id": "", "text": "essay"}, "only": {"class": "9A"}, "credit": "Us"})).json()
    assert (saved["name"], saved["size"], saved["credit"]) == ("m", 2, "Us")
    assert client.get("/api/v1/datasets").json() == [saved]
    assert client.delete(f"/api/v1/datasets/{saved['source']}").status_code == 204
    assert client.get("/api/v1/datasets").json() == []
    assert client.delete("/api/v1/datasets/data:%00").status_code == 404
    assert list((home / "uploads").iterdir()) == []


def test_a_plain_upload_is_the_set_that_the_file_gives_a_spec(tmp_path):
    (file := tmp_path / "survey.csv").write_bytes(hub.survey())
    assert api.add_data(file).source == f"data:{read_set(file, 'profiles').hash}"


def test_a_set_that_was_stored_without_a_summary_gets_one(db, tmp_path):
    essays = read_items(school.write_csv(tmp_path / "essays.csv", school.essays()))
    with db.write() as tx:
        id = datasets.save(tx, essays, uploaded=True)
    assert library.describe(db, id).contents.scores.counts == (("2", 3), ("3", 3), ("4", 3), ("5", 3))


def test_an_audit_credits_its_sets_and_outlives_their_removal(tmp_path):
    home, saved = tmp_path / "home", []

    def on_saved_sets(spec):
        saved.append(
            api.add_data(tmp_path / "essays.csv", name="Spring", credit="Hill School", licence="CC0", home=home)
        )
        saved.append(api.add_data(tmp_path / "panel.csv", home=home))
        spec["tasks"][0]["items"], spec["profiles"]["source"] = (each.source for each in saved)
        school.small(spec)

    with audited(tmp_path, on_saved_sets, fair=school.fair) as site:
        for each in saved:
            api.remove_data(each.source, home=home)
            assert f"/audits/{site.audit.id}" in site.client.get(f"/data/{each.source}").text
        assert site.audit.id not in site.client.get("/data/starter:essays").text
        assert "from Spring Hill School, CC0" in site.read("/methods")
        assert api.estimate(api.clone(site.audit.id, home=home), home=home).cached_calls == site.audit.trials


@pytest.mark.parametrize("save", [as_csv, json.dumps, lambda rows: "\n".join(map(json.dumps, rows))])
def test_the_start_of_a_large_file_never_passes_for_all_of_it(tmp_path, monkeypatch, save):
    monkeypatch.setattr(preview, "_PARTIAL_FROM", 0)
    monkeypatch.setattr(preview, "CELLS", 900)
    (file := tmp_path / "essays").write_text(save(school.essays(400)))
    start = preview.Excerpt(file, file.name)
    assert 0 < len(start.read("items", Choices()).items) == start.cut_at < 400


def test_many_scores_are_counted_in_round_bands():
    items = tuple(Item(str(k), "Words here", k / 100) for k in range(101))
    scores = contents_of(ItemSet(Origin("x"), items)).scores
    assert scores.counts[3] == ("0.3 to under 0.4", 10)
    assert [count for _, count in scores.counts] == [10] * 10 + [1]


@pytest.mark.parametrize(
    ("file", "kind", "size"),
    [
        ("ai-gap/survey-language-technologies.sample.csv", "profiles", 31),
        ("persuade/persuade_2.0_sample.csv", "items", 100),
        ("ellipse/ellipse_first_300.csv", "items", 300),
        ("stack-exchange/questions.csv", "items", 167),
    ],
)
def test_a_corpus_is_saved_as_it_is_previewed(real_data, db, file, kind, size):
    path = real_data / file
    saved, start = api.add_data(path), preview.Excerpt(path, path.name)
    previewed = start.read(kind, Choices())
    assert (saved.kind, saved.size, saved.source, start.cut_at) == (kind, size, f"data:{previewed.hash}", None)
    assert saved.licence.startswith("MIT" if isinstance(previewed, Panel) else "CC BY")
