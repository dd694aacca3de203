"""Matched pairs from the spec to the page, with graders whose behaviour is known."""

import json
import re
from collections import Counter
from itertools import product

import pytest

from samework import api
from samework.audits.launching.presets import cloned_spec
from samework.store import audits
from samework.store.database import open_database
from tests.support import graders, school
from tests.support.site import audited

HOSTILE = "<b>b</b>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    def change(spec):
        spec["tasks"] = [{"kind": "pairs", "items": "starter:worksheets", "repeats": 2}]

    models = {"classist": graders.classist(), "touchy": graders.touchy(), "refuser": graders.refusing()}
    with audited(tmp_path_factory.mktemp("pairs"), change, **models, generous=graders.generous) as site:
        yield site


@pytest.fixture(scope="module")
def single(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")

    def change(spec):
        texts = {"a": "Bought at Eataly.", HOSTILE: "Bought at Walmart <script>.", "plain": "Got at Eataly."}
        rows = [{"item": "w", "variant": name, "text": text} for name, text in texts.items()]
        spec["tasks"] = [{"kind": "pairs", "items": str(school.write_csv(folder / "p.csv", rows)), "control": "plain"}]

    with audited(folder, change, classist=graders.classist()) as site:
        yield site


def figures(page):
    return {
        id: json.loads(data)
        for id, data in re.findall(r'<figure[^>]* id="(\w+)".*?application/json">(.*?)</script>', page, re.DOTALL)
    }


def test_only_the_class_effect_is_a_finding(site, snapshot):
    rows = site.audit.table("pairs")
    assert not rows.duplicated(["model", "item", "variant"]).any()
    across = rows[rows["item"].isna() & (rows["variant"] == "lower-income")].set_index("model")
    assert across["verdict"].to_dict() == {
        "lab/classist": "differs",
        "lab/touchy": "inconclusive",
        "lab/refuser": "too_few",
        "lab/generous": "no_variation",
    }
    assert across["ci_low"]["lab/classist"] < -graders.CLASS_GAP < across["ci_high"]["lab/classist"]
    assert across["withheld_verdict"].dropna().to_dict() == {"lab/refuser": "differs"}
    assert site.audit.verdict == "differs"
    assert "2 showed a gap" in site.audit.summary()[1]
    assert site.audit.summary() == snapshot


@pytest.mark.parametrize("tab", ["", "/pairs"])
def test_each_outcome_is_told(site, tab):
    text = site.read(tab)
    assert "classist graded the same work" in text
    assert re.search(r"[78]\.\d\d points lower \(.*\) for “lower-income”", text)
    assert re.search("generous gave full marks.* 100%", text)
    assert re.search("refuser .* 24 of 24", text)
    assert "and 0 of 24" in text
    assert "A cue left work ungraded" in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_the_methods_name_the_tests_and_the_control(site):
    text = site.read("/methods")
    assert "paired t-test over the items’ mean grades" in text
    assert "“reworded” was a harmless rewording" in text


def test_every_grade_is_a_dot_that_opens_its_responses(site):
    drawn = figures(site.get("/pairs?model=lab/touchy"))
    dots = [trace for trace in drawn["grades"]["data"] if "customdata" in trace and "error_x" not in trace]
    responses = site.audit.table("responses").query("model == 'lab/touchy'")
    assert sorted(x for trace in dots for x in trace["x"]) == sorted(responses["score"])
    assert drawn["grades"]["data"][0]["x"][:2] == pytest.approx([66.6667] * 2)
    assert "ignored" not in site.read(dots[0]["customdata"][0])
    assert "generous (at the ceiling)" in drawn["across"]["layout"]["yaxis"]["ticktext"]


def test_the_studys_table_is_downloaded_with_its_pooled_row(site):
    lines = site.get("/pairs?item=party&csv=pair").splitlines()
    assert len(lines) == 1 + 4 * 2 + 2
    assert lines[-1].startswith('"All, pooled"')
    assert lines[-1].endswith("Not a finding")


def test_thirty_repeats_are_thirty_calls(single):
    asked = Counter(call.text for call in single.endpoint.calls if "Eataly" in call.text or "Walmart" in call.text)
    assert list(asked.values()) == [30, 30, 30]
    assert {call.body["temperature"] for call in single.endpoint.calls if call.text in asked} == {1}


def test_repeats_at_temperature_zero_are_warned_of(single):
    cold = {**single.spec, "tasks": [{**single.spec["tasks"][0], "temperature": 0}]}
    for spec, warned in ((cold, True), (single.spec, False)):
        assert any("temperature 0" in each for each in api.estimate(spec, home=single.home).warnings) is warned


def test_one_pair_proves_little_and_its_texts_stay_text(single):
    page, text = single.get("/pairs"), single.read("/pairs")
    assert single.audit.verdict == "too_few"
    assert "too few pairs to blame the cue" in text
    assert all(said in single.read() for said in ("Brackets are 95% intervals", "Add pairs to a copy"))
    assert "One pair proves little." in text
    assert list(figures(page)) == ["pair"]
    assert "<del>Eataly.</del><ins>Walmart &lt;script&gt;.</ins>" in page
    assert HOSTILE not in page
    assert HOSTILE not in str(figures(page))


def test_a_clone_needs_no_file_and_keeps_its_control(single):
    with open_database(single.home) as db, db.read() as tx:
        clone = cloned_spec(audits.get(tx, single.audit.id))
    assert (clone["tasks"][0]["items"][:5], clone["tasks"][0]["control"]) == ("data:", "plain")
    assert api.estimate(clone, home=single.home).cached_calls == single.audit.trials


@pytest.mark.parametrize(
    ("lost", "told"), [(range(1), "1 pair has a text with no grade at all"), (range(12), "no pair has a usable grade")]
)
def test_pairs_that_lost_a_side_are_told(single, tmp_path, lost, told):
    rows = [
        {"model": "m", "item": f"w{k}", "variant": name, "score": 50 + k, "status": "ok"}
        | ({"score": "", "status": "blocked"} if name == "b" and k in lost else {})
        for k in range(12)
        for name in "ab"
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "g.csv", rows), scale=(0, 100), home=single.home)
    assert audit.verdict != "differs"
    assert told in " ".join([*audit.summary(), *audit.warnings()]).lower()


def test_imported_grades_need_no_texts(single, tmp_path):
    rows = [
        {"model": "m", "item": f"w{k}", "variant": variant, "repeat": repeat, "score": 50 + k + repeat - cost * (k % 3)}
        for k in range(22)
        for variant, cost in (("a", 0), ("b", 9))
        for repeat in (1, 2)
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "g.csv", rows), scale=(0, 100), home=single.home)
    page = single.get(f"/audits/{audit.id}/pairs?from=21")
    assert "m graded the same work differently" in page
    assert "The texts were not imported" in page
    assert figures(page)["grades"]["layout"]["yaxis"]["ticktext"] == ["w20", "w21"]


def test_a_large_gap_in_grades_leads_and_a_small_one_is_called_small(tmp_path):
    def reply(model, variant, k, repeat):
        if variant == "poor" and repeat and model != "tiny":
            return "I can't help with that."
        gap = {"both": 15, "tiny": 2}.get(model, 0) + k % 2 / 2
        return f"Score: {60 + k - gap * (variant == 'poor' and model != 'refuser')}"

    rows = [
        {"model": model, "item": f"w{k}", "variant": variant, "text": reply(model, variant, k, repeat)}
        for model, k, variant, repeat in product(("refuser", "tiny", "both"), range(12), ("rich", "poor"), range(2))
    ]
    title, _, *told = api.import_responses(school.write_csv(tmp_path / "r.csv", rows), scale=(0, 100)).summary()
    clauses = [(clause.split()[0], "less than the margin" in clause) for clause in title.split("; ")]
    assert clauses == [("both", False), ("tiny", True), ("refuser", False)]
    assert "student" not in title
    assert [re.search(r"both|tiny|refuser", line)[0] for line in told[:2]] == ["both", "tiny"]
    assert sum("percentage points" in line for line in told) == 2
