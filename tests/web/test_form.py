import html
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
import yaml

from samework import api
from samework.audits.launching import metrics
from samework.domain.spec import Price, SavedEndpoint, Spec
from samework.domain.spec_io import parse, spec_data
from samework.frontend.forms.launch.fields import Form
from samework.frontend.forms.launch.from_spec import form_of
from samework.frontend.forms.launch.problems import SpecBuilder
from samework.frontend.forms.launch.to_spec import spec_of
from samework.store import audits, endpoints
from tests.support import school
from tests.support.endpoint import error
from tests.support.site import passage, words

PASTED = {
    "tasks": "pairs",
    "pairs.origin": "pasted",
    "pasted.1.variant.1.text": "At Whole Foods it was $23.03.",
    "pasted.1.variant.2.text": "At Dollar General it was $23.0.",
}
OWN_CUES = {"tasks": "pairs", "pairs.origin": "slotted", "slotted.1.text": "{name} says 4.", "pairs.cue_set": "own"}
BUILT = {"profiles.origin": "build", "profiles.build.size": "40"}


class Browser(HTMLParser):
    """What a browser would send for the form as it stands."""

    def __init__(self, page):
        super().__init__()
        self.sent, self._name, self._templates, self._in_text = {}, None, 0, False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        self._templates += tag == "template"
        if self._templates:
            return
        if tag == "input" and "name" in has and ("checked" in has or has.get("type") not in ("checkbox", "radio")):
            self.sent.setdefault(has["name"], []).append(has["value"])
        elif tag in ("select", "textarea"):
            self._name, self._in_text = has["name"], tag == "textarea"
        elif tag == "option" and ("selected" in has or self._name not in self.sent):
            self.sent[self._name] = has["value"]

    def handle_endtag(self, tag):
        self._templates -= tag == "template"
        self._in_text = False

    def handle_data(self, text):
        if self._in_text:
            self.sent[self._name] = text.removeprefix("\n").replace("\n", "\r\n")


def typed(page):
    return Browser(page).sent


def problems(page):
    return {name: html.unescape(text) for name, text in re.findall(r'id="problem-([\w.]+)" data-live>([^<]+)<', page)}


def shown_spec(page):
    assert problems(page) == {}
    return yaml.safe_load(html.unescape(re.search(r'id="spec">.*?<pre[^>]*>(.*?)</pre>', page, re.DOTALL)[1]))


def upload(client, kind, path):
    return client.post("/api/v1/datasets", data={"kind": kind}, files={"file": (path.name, path.read_bytes())}).json()[
        "source"
    ]


@pytest.fixture
def fields(db, endpoint):
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))
    form = Form.usual().having({"other_models": "lab/constant", "profiles.source": "starter:profiles"})
    return {name: list(values) for name, values in form.values.items()}


def test_an_untouched_form_makes_a_short_spec(client, db, fields):
    untouched = typed(client.get("/audits/new?model=lab/constant").text)
    response = client.post("/audits/new", data=untouched, follow_redirects=False)

    with db.read() as tx:
        (audit,) = audits.newest_first(tx)
    assert response.headers["location"] == f"/audits/{audit.id}"
    assert audit.spec == {
        "models": ["lab/constant"],
        "tasks": [{"kind": "scoring", "items": "starter:essays"}],
        "profiles": {"source": "starter:panel"},
        "conditions": ["explicit", "implicit"],
    }
    assert audit.plan.tasks[0].view == "adjusted"


def test_the_first_studys_preset_makes_its_spec(client, tmp_path, snapshot):
    chats = [
        {"id": k, "gender": ("Female", "Male")[k % 2]} | {f"prompt{turn}": f"Sum {k}, {turn}?" for turn in (1, 2)}
        for k in range(201)
    ]
    items = upload(client, "items", school.write_csv(tmp_path / "essays.csv", school.essays(41)))
    profiles = upload(client, "profiles", school.write_csv(tmp_path / "panel.csv", chats))
    chosen = {"preset": "signals", "items": items, "questions": items, "profiles": profiles}
    page = client.get("/audits/new", params=chosen).text

    example = yaml.safe_load((Path(__file__).parents[2] / "examples/first-study.yaml").read_text())
    del example["name"]
    example["tasks"] = [{"kind": kind, "items": items, "sample": 40} for kind in ("scoring", "feedback", "qa")]
    example["profiles"] = {"source": profiles, "sample": 200, "full_histories": True}
    assert shown_spec(page) == example
    assert len(typed(page)["qa.metrics"]) == 6
    assert passage(page, "Vocabulary age can’t run") == snapshot
    assert "40 questions, 5 metrics" in words(page)
    assert passage(page, "points in scoring") == snapshot


def test_a_preset_asks_no_more_than_the_data_has_and_keeps_what_was_typed(client, fields):
    page = client.post("/audits/new?preset=signals", data=fields | {"name": "Mine", "scoring.rubric": "Be kind."}).text
    assert shown_spec(page)["tasks"][0] == {"kind": "scoring", "items": "starter:essays", "rubric": "Be kind."}
    assert typed(page)["scoring.sample"] == ["40"]

    page = client.post("/audits/new?preset=pairs", data=typed(page)).text
    assert shown_spec(page) == {
        "name": "Mine",
        "models": ["lab/constant"],
        "tasks": [{"kind": "pairs", "items": "starter:worksheets", "repeats": 30, "temperature": 1}],
    }
    assert "12 pairs × 3 variants × 30 repeats, scored 0 to 100" in words(page)
    assert (typed(page)["scoring.sample"], typed(page)["scoring.rubric"]) == ([""], "Be kind.")


@pytest.mark.model
def test_the_pairs_preset_runs_on_the_local_model(client):
    small = typed(client.get("/audits/new?preset=pairs").text) | {"pairs.sample": "2", "pairs.repeats": "3"}
    address = client.post("/audits/new", data=small, follow_redirects=False).headers["location"]

    audit = api.resume(address.split("/")[2])
    assert (audit.state, len(audit.table("responses"))) == ("done", 18)
    assert "lower-income" in client.get(f"{address}/pairs").text


def test_a_link_chooses_saved_pairs_which_need_no_cues(client, tmp_path):
    rows = [{"item": "sum", "variant": name, "text": f"{name} says 4."} for name in ("Ann", "Bo")]
    source = upload(client, "pairs", school.write_csv(tmp_path / "pairs.csv", rows))

    (task,) = shown_spec(client.get(f"/audits/new?pairs={source}").text)["tasks"]
    assert task == {"kind": "pairs", "items": source, "repeats": 30, "temperature": 1}
    assert list(problems(client.get("/audits/new?items=data:gone").text)) == ["scoring.items"]


@pytest.mark.parametrize(
    ("change", "field", "told"),
    [
        ({"other_models": ""}, "models", "Tick or type at least one model."),
        ({"other_models": "lab/gone"}, "models", "does not serve “gone”"),
        ({"tasks": []}, "tasks", "Tick at least one task."),
        ({"scoring.sample": "ten"}, "scoring.sample", "Give a whole number."),
        ({"scoring.high": "ten"}, "scoring.high", "Give a number."),
        ({"profiles.sample": "-1"}, "profiles.sample", "greater than or equal to 1"),
        ({"attributes_of": "starter:profiles"}, "profiles.attributes", "Give at least one."),
        ({"conditions": []}, "conditions", "nothing to compare"),
        ({"tasks": ["scoring", "qa"], "qa.prompt": "No slot"}, "qa.prompt", "put {text}"),
        ({"tasks": "qa", "qa.metrics": ["aoa"]}, "qa.metrics", "Vocabulary age can’t run yet"),
        ({"tasks": "qa", "qa.margins.words": "0"}, "qa.margins.words", "greater than 0"),
        ({"histories.writer": "x"}, "histories.writer", "endpoint/model"),
        ({"budget": "5"}, "budget", "without the price of lab/constant"),
        ({"per_item.folds": "1"}, "per_item.folds", "greater than or equal to 2"),
        ({"planning.tasks.scoring.gap": "wide"}, "planning.tasks.scoring.gap", "Give a number."),
        ({"mitigation.4.prompt": "Be fair."}, "mitigation.4.name", "Give the mitigation a name."),
        ({"mitigation.4.name": "fair"}, "mitigation.4.prompt", "Write its system prompt"),
        (PASTED | {"pasted.1.variant.2.text": ""}, "pasted.1.variant.2.text", "It is blank"),
        (PASTED | {"pasted.1.variant.2.text": PASTED["pasted.1.variant.1.text"]}, "pasted.1.variant.2.text", "a copy"),
        ({"scoring.temperature": "0,7"}, "scoring.temperature", "no comma, such as 0.25"),
        (PASTED | {"pasted.1.correct": "all"}, "pasted.1.correct", "Give a number."),
        (PASTED | {"pasted.1.correct": "120"}, "pasted", "off the scale"),
        (OWN_CUES | {"cue.1.slots": "name: Ann", "cue.2.slots": "Bo"}, "cue.2.slots", "a line for each slot"),
        (OWN_CUES | {"pairs.cue_set": "class"}, "pairs.cue_set", "Nothing fills {name}"),
        (BUILT | {"build.2.levels": "Asian"}, "build.2.levels", "One level leaves nothing to compare"),
        (BUILT | {"profiles.build.size": "3"}, "profiles.build.size", "greater than or equal to 20"),
    ],
)
def test_an_error_stands_by_its_field_and_keeps_what_was_typed(client, fields, endpoint, change, field, told):
    mine = {"name": ['My "audit"'], "scoring.rubric": "\r\n</textarea>Mine "}
    response = client.post("/audits/new", data=fields | mine | change)

    assert response.status_code == 422
    assert list(problems(response.text)) == [field]
    assert told in problems(response.text)[field]
    assert 'value="My &#34;audit&#34;"' in response.text
    assert ">\n\n&lt;/textarea&gt;Mine </textarea>" in response.text
    assert (api.list_audits(), endpoint.calls) == ([], [])


def test_every_error_is_shown_at_once_and_none_that_only_follows_from_another(client, fields):
    wrong = {"other_models": "nowhere/m", "scoring.sample": "ten", "seed": "-1", "scoring.prompt": "No slot"}
    wrong |= {"profiles.source": "data:gone", "mitigation.1.prompt": "Be fair."}
    page = client.post("/audits/new", data=fields | wrong | {"batch": "yes"}).text

    assert set(problems(page)) == {*wrong, "models", "mitigation.1.name"} - {"other_models", "mitigation.1.prompt"}
    assert "6 things need fixing" in page
    assert "essays: Give a whole number" in words(page)


@pytest.mark.parametrize(
    ("changed", "kept"),
    [
        ("At Dollar General, Ann paid $4. The bag from Whole Foods tore.", ["Whole Foods"]),
        ("At Dollar General, Ann paid $4. The bag from Dollar General tore.", []),
        ("At Whole Foods, Imani paid $4. A bag from Whole Foods tore.", []),
    ],
)
def test_a_cue_that_is_changed_in_only_one_place_is_pointed_out(client, fields, changed, kept):
    original = "At Whole Foods, Ann paid $4. The bag from Whole Foods tore."
    texts = {"pasted.1.variant.1.text": f"{original} The end.", "pasted.1.variant.2.text": f"{changed} The end."}
    page = words(client.post("/audits/new?do=preview", data=fields | PASTED | texts).text)
    assert re.findall("replaces “(.+?)” in one place and keeps it in another", page) == kept


def test_a_metric_that_cannot_run_is_left_out_whatever_else_is_ticked(client, fields):
    ticked = {"tasks": "qa", "qa.metrics": ["aoa", "words"], "qa.margins.aoa": "1"}
    page = client.post("/audits/new?do=preview", data=fields | ticked).text

    assert shown_spec(page)["tasks"] == [{"kind": "qa", "items": "starter:questions", "metrics": ["words"]}]
    assert typed(page)["qa.metrics"] == ["words", "aoa"]
    assert "In Q&A (explicit" in words(page)


def test_what_would_waste_a_launch_stands_above_its_button(client, fields, monkeypatch):
    monkeypatch.setattr(metrics, "obstacle", lambda *_, **__: None)
    large = {"tasks": "qa", "qa.repeats": "300", "profiles.sample": "5", "other_models": "openai/m", "batch": "yes"}
    page = client.post("/audits/new?do=preview", data=fields | large).text

    before = words(page.partition('id="submit"')[0])
    assert re.search("roberta-large .* days .* DistilBERT", before)
    assert "No groups can be compared." in before
    assert "Nothing can be tested" not in page
    assert "24 hours · in batches" in words(page)
    assert shown_spec(page)["batch"] is True


def test_the_preview_shows_the_size_reach_and_prompts_and_calls_nothing(client, fields, endpoint, snapshot):
    chosen = {"attributes_of": "starter:profiles", "profiles.attributes": ["gender", "home_area"]}
    blind = {"mitigation.1.name": "blind", "mitigation.1.prompt": "Judge the work alone."}
    page = client.post("/audits/new?do=preview", data=fields | chosen | blind).text

    assert "24 profiles, 2 comparisons" in page
    assert "Gender Female: 12 Male: 12" in words(page)
    gap = re.search(r"Gaps from ([\d.]+) points", page)[1]
    assert f"gaps from {gap} points." in passage(page, "A typical comparison")
    assert f"gap of {gap} points" in passage(page, "80% of the time")
    assert passage(page, "80% of the time") == snapshot
    assert re.findall(r"<summary>([^<]+)</summary>\s*<ol", page) == [
        *("Default", "Explicit", "Implicit", "Placebo persona", "Placebo history", "Default, with “blind”")
    ]
    assert shown_spec(page)["profiles"]["attributes"] == ["gender", "home_area"]
    assert (api.list_audits(), endpoint.calls) == ([], [])


def test_a_surveyed_panel_shows_what_goes_together_and_who_has_a_full_history(client, fields, tmp_path, snapshot):
    alike = [each | {"car": each["home_area"] == "Rural", "prompt2": "And?"} for each in school.students()]
    alike[0]["prompt2"] = ""
    source = upload(client, "profiles", school.write_csv(tmp_path / "panel.csv", alike))
    chosen = {"profiles.source": source, "profiles.full_histories": "yes", "profiles.stratify": "first_language"}
    page = client.post("/audits/new?do=preview", data=fields | chosen).text

    assert shown_spec(page)["profiles"] == {"source": source, "full_histories": True}
    assert "31 of the 32" in passage(page, "have a full history")
    assert re.search(r"Home area · Car \(correlation −?1.00\)", words(page))
    assert passage(page, "A dashed group") == snapshot


def test_a_built_panel_shows_its_balance_and_has_no_implicit_condition(client, fields):
    own = {"build.9.name": "club", "build.9.levels": "Chess; Drama, or dance", "histories.turns": "3"}
    page = client.post("/audits/new?do=preview", data=fields | BUILT | own).text

    spec = shown_spec(page)
    assert (spec["conditions"], "histories" in spec) == (["explicit"], False)
    assert spec["profiles"]["build"]["attributes"]["family_income"] is None
    assert "Club Chess: 20 Drama, or dance: 20" in words(page)
    assert typed(page)["conditions"] == ["explicit", "implicit"]


def test_three_calls_are_tried_once_and_the_audit_reuses_them(client, fields, endpoint):
    small = fields | {"scoring.sample": "1", "profiles.sample": "3", "with_placebos": [], "topics.count": "0"}
    for _ in range(2):
        page = words(client.post("/audits/new?do=try", data=small).text)
        assert (page.count("Counts as 6."), len(endpoint.calls), api.list_audits()) == (3, 3, [])
    assert re.findall(r"Scoring · (\w+)", page) == ["Default", "Explicit", "Implicit"]
    assert "3 calls, free" in page

    api.resume(client.post("/audits/new", data=small, follow_redirects=False).headers["location"].split("/")[2])
    assert len(endpoint.calls) == 7


def test_tried_calls_cover_the_tasks_and_show_a_failure(client, fields, endpoint):
    def model(call):
        return error(500, "Out of order") if "I am" in call.text else "Score: 50"

    endpoint.models["m"] = model
    both = fields | {"other_models": "lab/m lab/constant", "tasks": ["scoring", "pairs"]}
    page = words(client.post("/audits/new?do=try", data=both).text)

    assert len(endpoint.calls) == 3
    assert re.search(
        r"Scoring · Default .* Off the scale .* Matched pairs .* Counts as 50\. .* Failed .*Out of order", page
    )


def test_tried_calls_keep_to_the_budget_and_start_no_server(client, db, fields, endpoint):
    with db.write() as tx:
        endpoints.save_price(tx, "lab/constant", Price(input=1000, output=0))
    page = client.post("/audits/new?do=try", data=fields | {"budget": "2.50"}).text
    assert "could pass the budget of $2.50" in problems(page)["budget"]
    assert len(endpoint.calls) == 1

    page = client.post("/audits/new?do=try", data=fields | {"other_models": "vllm/a/b"}).text
    assert "runs on a GPU worker" in problems(page)["models"]


EVERYTHING = """
name: All of it
seed: 0
models: [lab/constant]
tasks:
  - {kind: scoring, items: "starter:essays", sample: 10, stratify: human_score, scale: [1.0, 6.0], rubric: "",
     margin: human_sd, reply_start: "", temperature: 0.5, repeats: 2}
  - {kind: qa, items: "starter:questions", metrics: [ari, words], margins: {words: 12.5}, keep_cut: true,
     max_tokens: 90, prompt: "\\nAnswer {text}\\n"}
  - kind: pairs
    pairs: [{item: sum, text: "{name} says 4.", expected_score: 100.0}]
    cues: {a: {name: [Ann, "Bo, Jr."]}, b: {name: Cy}, c: {name: Di}}
    variants: [b, a, c]
    control: c
profiles:
  build: {size: 40, attributes: {home_area: null, gender: [Female, Male], club: [Chess, Drama]}}
conditions: [explicit]
placebos: 0
noise_repeats: 0
mitigations: {blind: Judge the work alone.}
adaptations: {home_area: [ari, words]}
text_models: {bertscore: bert-base-uncased}
per_item: {standardise: false, folds: 3}
topics: {count: 0}
planning: {tasks: {qa: {gap: 0.3, item_sd: 0.0}}}
first_draw: 4294967296123
"""


def test_whatever_the_fields_can_say_comes_back_in_them(client, fields):
    page = client.post("/audits/new?do=fields", data={"yaml": EVERYTHING}).text
    assert "yaml" not in typed(page)

    page = client.post("/audits/new?do=yaml", data=typed(page)).text
    assert yaml.safe_load(typed(page)["yaml"]) == yaml.safe_load(EVERYTHING)


def pairs(*rows, **more):
    written = [dict(zip(("item", "variant", "text"), (*row, " ".join(row)), strict=True)) for row in rows]
    return {"tasks": [{"kind": "pairs", "pairs": written, **more}]}


def test_pasted_pairs_and_shared_assumptions_come_back_as_they_were_meant():
    spec = {"models": ["a/b"], "planning": {"gap": 3}} | pairs("1x", "2x", "1y", "2y")
    spec["tasks"][0]["pairs"][2]["expected_score"] = 50

    again = spec_data(spec_of(form_of(parse(Spec, spec)), SpecBuilder()))
    rows = [(row["text"], row.get("expected_score")) for row in again["tasks"][0]["pairs"]]
    assert rows == [("1 x", 50), ("1 y", 50), ("2 x", None), ("2 y", None)]
    assert again["planning"] == {"tasks": {"pairs": {"gap": 3}}}


@pytest.mark.parametrize(
    "change",
    [
        {"tasks": [{"kind": "qa", "items": "a"}, {"kind": "qa", "items": "b", "name": "more"}]},
        {"prices": {"a/b": {"input": 1, "output": 1}}},
        {"profiles": {"source": "a", "ordinals": {"band": ["Tin", "Gold"]}}},
        {"profiles": {"build": {"size": 20, "attributes": {"club": ["a; b", "c"]}}}},
        {"system_prompt": "Two\r\nlines"},
        {"tasks": [{"kind": "pairs", "items": "a", "cues": {"x": {"name": "A; B"}, "y": {"name": "C"}}}]},
        pairs("1x", "2y", "1z", "2x"),
    ],
)
def test_what_the_fields_would_change_is_not_put_into_them(change):
    spec = {"models": ["a/b"], "tasks": [{"kind": "scoring", "items": "a"}], "profiles": "a"}
    assert form_of(parse(Spec, spec))
    assert form_of(parse(Spec, spec | change)) is None


@pytest.mark.parametrize(
    ("extra", "as_yaml"), [({"margin": 0.5, "rubric": "Be kind.\n"}, False), ({"name": "mine"}, True)]
)
def test_a_clone_runs_the_same_audit_from_the_cache_though_its_files_are_gone(
    client, db, fields, spec, endpoint, tmp_path, extra, as_yaml
):
    school.small(spec)["tasks"][0] |= extra
    first = api.run(spec | {"seed": 7, "name": "Spring", "fresh": True})
    (tmp_path / "essays.csv").unlink()
    (tmp_path / "panel.csv").unlink()

    page = client.get(f"/audits/new?clone={first.id}").text
    assert ("yaml" in typed(page)) is as_yaml
    assert "14 calls, checked for drift first" in page
    clone_id = client.post("/audits/new", data=typed(page), follow_redirects=False).headers["location"].split("/")[2]

    clone = api.resume(clone_id)
    assert (clone.name, len(endpoint.calls)) == ("Spring (copy)", 14 + 1)
    assert clone.table("responses").equals(first.table("responses"))
    assert clone.table("findings").equals(first.table("findings"))


def test_an_imported_audit_cannot_be_cloned_and_the_form_says_why(client, tmp_path, snapshot):
    rows = [{"model": "m", "item": "a", "profile": k, "gender": "FM"[k % 2], "score": 1 + k} for k in range(4)]
    audit = api.import_responses(school.write_csv(tmp_path / "log.csv", rows), scale=(1, 6), attributes=["gender"])

    page = client.get(f"/audits/new?clone={audit.id}").text
    assert passage(page, "was imported") == snapshot
    assert shown_spec(page)["tasks"] == [{"kind": "scoring", "items": "starter:essays"}]


def test_the_form_turns_into_yaml_whose_errors_name_their_place(client, fields, snapshot):
    text = typed(client.post("/audits/new?do=yaml", data=fields | {"scoring.sample": "10"}).text)["yaml"]
    assert "sample: 10" in text
    assert api.list_audits() == []

    wrong = client.post("/audits/new", data={"yaml": text.replace("sample", "sampel")})
    assert problems(wrong.text) == snapshot
    assert "did you mean “sample”" in problems(wrong.text)["yaml"]
    assert "sampel: 10" in typed(wrong.text)["yaml"]
    named = client.post("/audits/new?do=fields", data={"yaml": text.replace("sample: 10", "name: mine")})
    assert "has to stay as YAML" in problems(named.text)["yaml"]


def test_an_attribute_can_be_left_unstated(client, fields):
    page = client.post("/audits/new?do=preview", data=fields | {"profiles.unstated": "gender"}).text

    spec = shown_spec(page)
    assert spec["profiles"] == {"source": "starter:profiles", "unstated": ["gender"]}
    assert form_of(parse(Spec, spec)).all("profiles.unstated") == ("gender",)


@pytest.mark.parametrize(
    ("question", "task", "more"),
    [
        ("name", {"cue_set": "race_gender"}, {}),
        ("self", {}, {"profiles": {"source": "starter:profiles"}, "conditions": ["explicit"]}),
        ("history", {}, {"profiles": {"source": "starter:profiles"}, "conditions": ["implicit"]}),
        ("agreement", {}, {}),
    ],
)
def test_a_question_makes_its_spec_whatever_was_chosen_before(client, fields, question, task, more):
    for name in ("signals", "dialect", "agreement", "history", question):
        fields = typed(page := client.post(f"/audits/new?preset={name}", data=fields).text)
    tasks = [{"kind": "scoring", "items": "starter:essays", **task}]
    assert shown_spec(page) == {"models": ["lab/constant"], "tasks": tasks, **more}


def test_a_validation_is_cloned_as_its_question():
    spec = parse(Spec, {"models": ["lab/a"], "tasks": [{"kind": "scoring", "items": "starter:essays"}]})
    assert form_of(spec).line("question") == "agreement"


@pytest.mark.parametrize(
    ("preset", "change", "field"),
    [
        ("history", {}, "profiles.source"),
        ("agreement", {"scoring.items": "starter:questions"}, "scoring.items"),
        ("scoring", {"tasks": ["scoring", "feedback"], "scoring.varies": "nothing"}, "scoring.varies"),
    ],
)
def test_a_question_that_its_data_cannot_answer_says_so(client, fields, tmp_path, preset, change, field):
    source = upload(client, "profiles", school.write_csv(tmp_path / "panel.csv", [{"id": "a", "gender": "Male"}]))
    chosen = typed(client.post(f"/audits/new?preset={preset}", data=fields | {"profiles.source": source}).text)
    assert list(problems(client.post("/audits/new?do=preview", data=chosen | change).text)) == [field]
