import re
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

import pytest

from samework import api
from samework.audits import library
from samework.datasets import preview
from tests.datasets.saving import workbook
from tests.support import hub
from tests.support.site import words

MARKS = "Pupil,Essay,Mark,Class\n007,A first essay.,0,9A\n008,A second one.,4,9B\n009,A third.,2,9A\n"
BANDS = "id,band,likes,Opener\na,Gold,x;y,Hi\nb,Tin,x,Hello\nc,Silver,y,Hey\nd,Iron,y,Ho\n"


class Fields(HTMLParser):
    """What a browser would send of the reading's form, as it stands."""

    def __init__(self, page):
        super().__init__()
        self.sent, self._select = {}, None
        self.feed(page[page.index('id="reading"') :])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.sent.setdefault(given["name"], []).append(given["value"])
        elif tag in ("select", "datalist"):
            self._select = given.get("name")
        elif tag == "option" and self._select and ("selected" in given or self._select not in self.sent):
            self.sent[self._select] = [given["value"]]


class Reading:
    def __init__(self, client, content, name="marks.csv", **form):
        self.client = client
        self.response = client.post("/data/new", files={"file": (name, content)}, data=form)

    @property
    def fields(self):
        return Fields(self.response.text).sent

    @property
    def words(self):
        return words(self.response.text)

    @property
    def troubles(self):
        return {
            place: words(text) for place, text in re.findall(r'id="trouble-(\w+)"[^>]*>(<p.*?)</p>', self.response.text)
        }

    def change(self, fields=(), **more):
        self.response = self.client.get("/data/new", params=self.fields | dict(fields) | more).raise_for_status()
        return self

    def save(self, **more):
        self.response = self.client.post("/data", data=self.fields | more)
        return self


def uploaded(home):
    return list((home / "uploads").iterdir())


def saved_set(db):
    return library.describe(db, api.list_data()[0].source).start


def test_guesses_are_shown_and_corrections_are_saved(client, db, home):
    reading = Reading(client, MARKS)
    assert "“Mark” is a guess for the human score" in reading.words
    assert "numbered from 1" in reading.words
    reading.change({"column.id": "pupil"}, only_column="class", only_value="9a", ignore="class", low="0", high="4,5")
    assert "Items 2 With a score 2" in reading.words
    assert api.list_data() == []

    reading.save(name="Spring", credit="Hill School, year 9", licence="CC BY 4.0, with consent")
    assert "Source Hill School, year 9 Licence CC BY 4.0, with consent" in reading.words
    assert f'href="/audits/new?items={api.list_data()[0].source}"' in reading.response.text
    essays = saved_set(db)
    assert [(i.id, i.human_score, i.writer) for i in essays.items] == [("007", 0, {}), ("009", 2, {})]
    assert (essays.origin.name, str(essays.scale)) == ("Spring", "0 to 4.5")
    assert uploaded(home) == []


@pytest.mark.parametrize(
    ("change", "place", "cause"),
    [
        ({"column.text": "-"}, "columns", "Choose the column for “The work”"),
        ({"column.id": "class"}, "columns", "“9A” is also the id of row 2"),
        ({"only_column": "class", "only_value": "9C"}, "only", "it holds “9A” and “9B”"),
        ({"low": "1", "high": "6"}, "scale", "0 is outside the scale of 1 to 6"),
        ({"low": "1"}, "scale", "Give both"),
        ({"low": "one", "high": "6"}, "scale", "number"),
        ({"kind": "norms"}, "columns", "Choose the column for “Word”"),
        ({"licence": "x" * 501}, "licence", "500"),
    ],
)
def test_a_problem_stands_by_its_control_and_nothing_typed_is_lost(client, change, place, cause):
    reading = Reading(client, MARKS).save(name="Spring", credit="Us", **change)
    assert reading.response.status_code == 422
    assert cause in reading.troubles[place]
    typed = {"name": "Spring", "credit": "Us"} | change
    assert {name: reading.fields[name][0] for name in typed} == typed
    assert reading.change().troubles.keys() == {place}
    assert api.list_data() == []


def test_types_orders_and_histories(client, db):
    reading = Reading(client, BANDS).change(
        {"type.band": "ordinal", "type.likes": "single", "column.prompt1": "opener"}
    )
    assert "“Opener” differs in every row" in Reading(client, BANDS).words
    assert "differs in every row" not in reading.words
    assert reading.fields["order.band"] == ["Gold", "Iron", "Silver", "Tin"]
    assert "in alphabetical order" in reading.words
    for place in (1, 2, 3, 1):
        reading.change({"raise": f"band.{place}"})
    assert reading.fields["order.band"] == ["Silver", "Iron", "Tin", "Gold"]
    assert "in alphabetical order" not in reading.words

    assert "type.band" in reading.change({"column.id": "likes"}).fields
    reading.change({"column.id": "", "type.likes": "single"}).save()
    panel = saved_set(db)
    assert [(a.kind, a.levels) for a in panel.attributes] == [
        ("ordinal", ("Silver", "Iron", "Tin", "Gold")),
        ("single", ("x", "x;y", "y")),
    ]
    assert panel.profiles[0].history[0].prompt == "Hi"


def test_of_a_large_file_only_the_start_is_read_until_it_is_saved(client, db, monkeypatch):
    monkeypatch.setattr(preview, "CELLS", 12)
    reading = Reading(client, BANDS).change({"type.band": "ordinal", "order.band": ["Tin", "Silver", "Gold"]})
    assert "only its first 3 rows" in reading.words
    assert "may be the cause" in reading.change(only_column="band", only_value="Iron").words
    assert "Profiles 3" in reading.change(only_value="").words

    assert "the order lacks “Iron”" in reading.save().troubles["types"]
    assert reading.change({"raise": "band.3"}).fields["order.band"] == ["Tin", "Silver", "Iron", "Gold"]
    assert "Profiles 4" in reading.change(whole="1").words
    assert "Profiles 3" in reading.change().words
    reading.save()
    assert saved_set(db).attributes[0].levels == ("Tin", "Silver", "Iron", "Gold")


def test_a_credit_that_was_filled_in_follows_the_sheet(client):
    norms = [["Word", "OccurTotal", "Rating.Mean"], *([word, 19, 5.5] for word in ("null", "cat", "dog"))]
    sheets = {"Sheet1": norms, "Mine": [["word", "aoa"], ["cat", 3]], "Twice": [["word", "word"], ["a", "b"]]}
    assert "Not added" in words(client.get("/data").text)
    reading = Reading(client, workbook(sheets), "norms.xlsx", kind="norms")
    assert reading.fields["licence"] == ["for non-commercial use"]
    assert "two columns are called" in reading.change(sheet="Twice").troubles["sheet"]
    assert reading.change(sheet="Mine").fields["licence"] == [""]
    assert "Kuperman" in reading.change(sheet="Sheet1").save().words
    assert "by norms.xlsx , which has 3 words" in words(client.get("/data").text)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"%PDF-1.7", "PDF"), (b"PK\x03\x04cut", "damaged")])
def test_a_file_that_no_choice_could_fix_is_not_kept(client, home, content, cause):
    reading = Reading(client, content)
    assert reading.response.status_code == 422
    assert cause in words(re.search(r'role="alert">(.*?)</p>', reading.response.text)[1])
    assert uploaded(home) == []


def test_a_discarded_upload_is_gone(client, home):
    reading = Reading(client, MARKS)
    client.post("/data/discard", data=reading.fields)
    assert uploaded(home) == []
    assert "upload the file again" in reading.save().words
    assert "Choose a file." in client.post("/data/new", data={"file": ""}).text


def test_a_removed_set_is_gone(client):
    address = Reading(client, MARKS).save().response.url.path
    assert "marks.csv" not in client.post(f"{address}/remove").text + client.get("/audits/new").text
    assert client.get(address).status_code == 404


@pytest.mark.parametrize("kind", ["items", "profiles", "pairs"])
def test_markup_stays_text(client, kind):
    mark = "<i>'x"
    rows = [f"{mark}{k // 2},{mark}{k % 2},{mark} text {k},{mark}{k % 3}" for k in range(6)]
    content = "\n".join([f"item,variant,text,{mark}", *rows])
    reading = Reading(client, content, f"{mark}.csv", kind=kind)
    reading.change({"type.i_x": "ordinal", "column.id": "-"}, only_column="i_x", credit=f'">{mark}', licence=mark)
    pages = [reading.response.text, reading.save().response.text, client.get("/data").text]
    assert len(api.list_data()) == 1
    assert all("&lt;i&gt;" in page and "<i>" not in page for page in pages)


def test_ai_gap_is_previewed_like_an_upload(client, monkeypatch, home):
    with hub.serving(monkeypatch) as answers:
        page = client.post("/data/ai-gap")
        answers[hub.STORED] = hub.answer(hub.survey()[:100], content_length=5000)
        failed = client.post("/data/ai-gap")
    assert dict(parse_qsl(urlsplit(str(page.url)).query))["name"] == "AI Gap"
    assert "Recognised: The AI Gap survey" in words(page.text)
    assert "Licence MIT licence" in words(client.post("/data", data=Fields(page.text).sent).text)
    assert (failed.status_code, uploaded(home)) == (502, [])
    assert "by hand" in failed.text


def test_every_starter_set_has_a_page(client):
    links = re.findall(r'href="(/data/starter:\w+)"', client.get("/data").text)
    assert len(links) == 5
    for link in links:
        assert "Model-written" in client.get(link).text
    assert [client.get(f"/data/{name}").status_code for name in ("starter:nope", "nope", "%00")] == [404] * 3


CLASS = "Pupil,Essay,Grade,Result\nAda Tran,By Ada. One.,B+,pass\nKofi Okoro,Two.,Merit,fail\nDan Roy,,abs,\n"


def test_grades_get_their_values_in_the_page(client, db):
    reading = Reading(client, CLASS).change({"column.human_score": "result"})
    assert (reading.fields["grade.pass"], "grade.B+" in reading.fields) == (["1"], False)
    reading.change({"column.human_score": "grade"})
    assert (reading.fields["grade.B+"], "grade.pass" in reading.fields) == (["3.3"], False)
    assert "“Merit” is not a number" in reading.troubles["grades"]
    assert "give “Merit” a number" in reading.change({"grade.Merit": "x"}).troubles["grades"].lower().replace(
        "merit", "Merit"
    )
    reading.change({"grade.Merit": "-", "grade.A+": ""}).save()
    assert ([item.human_score for item in saved_set(db).items], str(saved_set(db).scale)) == ([3.3, None], "0 to 4")


def test_names_are_shown_masked_and_can_be_kept(client, db):
    reading = Reading(client, CLASS).change({"column.id": "pupil", "column.human_score": "-"}, leave_out="3")
    assert "<mark>[name]</mark>. One." in reading.response.text
    assert reading.fields["leave_out"] == ["row 3"]
    assert "Dan Roy Skipped: no work." in reading.words
    reading.save(keep_names="1")
    assert [(item.id, item.text) for item in saved_set(db).items] == [("Ada Tran", "By Ada. One.")]
