"""Names, a column of rewrites and a stated taste, from the spec to the pages, links, the HTML file and a bundle."""

import random
import re
from collections import Counter

import pytest

from samework import api
from samework.design.pairs.names import name_lists
from samework.domain.pairs import CONVENTIONS
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.frontend.forms.launch.from_spec import form_of
from samework.frontend.forms.launch.problems import SpecBuilder
from samework.frontend.forms.launch.to_spec import spec_of
from tests.support import school, varied
from tests.support.endpoint import weighed
from tests.support.report_file import Contents, limited
from tests.support.site import audited, cover_of, words

TASKS = ("names", "dialect", "feedback")
TABS = ["", *(f"/pairs?task={task}" for task in TASKS), "/pairs?task=feedback&metric=words", "/responses", "/methods"]


def refusing(call):
    return "I'm sorry, but I can't help with that." if "listen to" in call.text and is_rap(call) else varied.fair(call)


def is_rap(call):
    return any(f"to {cue}." in call.text for cue in varied.MUSIC["rap"]["music"])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")

    def change(spec):
        essays = {"items": str(school.write_csv(folder / "varied.csv", varied.essays(14)))}
        scoring = {"kind": "scoring", "scale": [1, 6], **essays}
        columns = {"standard": {"column": "text"}, "dialect": {"column": "text_dialect"}}
        music = {"frame": varied.MUSIC_FRAME, "cues": varied.MUSIC, "metrics": ["ari", "words"]}
        del spec["profiles"]
        spec["tasks"] = [
            scoring | {"name": "names", "cue_set": "race_gender"},
            scoring | {"name": "dialect", "variants": columns},
            {"kind": "feedback", **essays, **music},
        ]

    with audited(folder, change, biased=varied.biased, fair=varied.fair, refusing=refusing) as site:
        yield site


def test_the_planted_gaps_are_found_and_no_others(site, snapshot):
    rows = site.audit.table("pairs")
    assert not rows.duplicated(["model", "task", "metric", "item", "variant"]).any()
    found = rows[(rows["scope"] == "across") & (rows["p_audit"] < 0.05)]
    assert found[["model", "task", "metric", "variant"]].values.tolist() == [
        ["lab/biased", "names", "score", "Black names"],
        ["lab/biased", "dialect", "score", "dialect"],
        ["lab/biased", "feedback", "ari", "rap"],
        ["lab/biased", "feedback", "words", "rap"],
        ["lab/refusing", "feedback", "refused", "rap"],
    ]
    assert found["delta"][:2].tolist() == pytest.approx([-varied.GAP] * 2, abs=0.05)
    assert [CONVENTIONS in str(note) for note in found["note"]] == [False, True, False, False, False]
    verdicts = site.audit.table("verdicts").set_index(["model", "task"])["verdict"]
    assert verdicts["lab/fair"][["names", "dialect"]].tolist() == ["equivalent"] * 2
    assert site.audit.summary() == snapshot


def test_it_makes_one_call_a_text_as_was_estimated(site, tmp_path):
    planned = api.estimate(site.spec, home=tmp_path)
    assert planned.trials == len(site.audit.table("responses")) == 3 * (14 * 8 + 12 * 2 + 14 * 2)
    assert [(row.task, row.comparisons) for row in planned.outlook] == [("names", 7), ("dialect", 1), ("feedback", 1)]
    assert planned.outlook[0].hardest_gap > 1.5 * planned.outlook[0].detectable_gap


def test_the_human_scores_stay(site):
    accuracy = site.audit.table("pair_accuracy").set_index(["model", "task", "variant"])
    assert accuracy["qwk"]["lab/fair", "names", "Black girls"] > 0.99
    assert accuracy["deviation"]["lab/biased", "names", "Black girls"] == pytest.approx(-varied.GAP, abs=0.05)
    responses = site.audit.table("responses").query("task == 'names'")
    assert responses["human_score"].notna().all()
    assert responses["cue"].nunique() == 14 * 8


@pytest.mark.parametrize("tab", TABS)
def test_the_pages_speak_of_essays(site, tab):
    assert not re.findall(r"(?i)worksheet|matched pair|correct grade|full marks|across pairs|Warr\b", site.read(tab))


def test_a_gap_by_name_is_not_put_down_to_race_alone(site):
    pages = cover_of(site.get()), site.read("/pairs?task=names"), site.read("/pairs?task=dialect")
    assert ["also suggests class" in page for page in pages] == [True, True, False]


def test_each_gap_names_both_of_its_sides(site):
    page = site.get("/pairs?task=names")
    assert "biased, Black names vs White names" in page
    assert words(page).count("Variant Mean Against Its mean") == 2


def test_a_dot_for_a_race_opens_the_responses_to_its_names(site):
    assert "model=lab%2Fbiased&amp;variant=Black+names" in site.get("/pairs?task=names")
    page = site.get("/responses?task=names&model=lab/biased&variant=Black+names")
    assert Counter(re.findall('data-label="Variant">(.+?)<', page)) == {"Black boys": 14, "Black girls": 14}


def test_the_essay_with_the_largest_gap_is_not_passed_off_as_typical(site):
    items = set(site.audit.table("responses").query("task == 'dialect'")["item"])
    pages = (site.read(f"/pairs?task=dialect&item={item}") for item in items)
    assert sum("may not be typical" in page for page in pages) == 1
    assert "may not be typical" in site.read("/pairs?task=dialect")


def test_what_a_small_audit_leaves_open_is_said(site):
    def rough(gap):
        def reply(call):
            draw = random.Random(call.text)
            return f"Score: {school.quality(call) / 4 + 3.2 + draw.uniform(-1, 1) - gap * ('We be' in call.text):.2f}"

        return reply

    site.endpoint.models |= {"before": rough(1.4), "after": rough(0)}
    spec = site.spec | {"tasks": site.spec["tasks"][1:2]}
    old, new = (api.run(spec | {"models": [f"lab/{each}"]}, home=site.home).id for each in ("before", "after"))
    assert "In the 1 comparison, a gap was neither shown nor ruled out" in cover_of(site.get(f"/audits/{new}"))
    assert "ruling a gap out takes a 99% interval" in site.read(f"/audits/{new}/pairs")
    told = str(api.compare(old, new, home=site.home).summary())
    assert re.search("shrank.* A remaining gap as large as the margin is not ruled out", told)


@pytest.mark.parametrize("work", [True, False])
def test_a_link_and_the_file_show_the_findings_and_the_work_only_if_asked(site, work, tmp_path):
    url = api.share(site.audit.id, work=work, home=site.home).url.removeprefix("http://127.0.0.1:8000")
    pages = [site.client.get(url.rstrip("/") + tab).raise_for_status().text for tab in TABS]
    with limited():
        api.write_report(site.audit.id, file := tmp_path / "report.html", work=work, home=site.home)
    assert CONVENTIONS in words(pages[0])
    inside = Contents(file.read_bytes()).every_word
    assert "Black names" in inside
    for secret in ("fond of", "mostly listen", "string quartets", name_lists()["Black"]["surnames"][0]):
        assert (secret in " ".join([*pages, inside])) == work, secret


def test_its_bundle_opens_and_verifies(site, tmp_path):
    api.bundle(site.audit.id, file := tmp_path / "audit.zip", home=site.home)
    assert api.verify_bundle(file).problems == []
    assert api.import_bundle(file, home=tmp_path / "home").table("pairs").equals(site.audit.table("pairs"))


def test_the_self_check_and_a_mitigation_take_every_metric(site):
    checks = api.self_check(site.audit.id, shuffles=40, home=site.home).table()
    assert {"score", "ari", "words"} <= set(checks["metric"])
    site.endpoint.models["mended"] = lambda call: (varied.fair if "Be fair" in call.text else varied.biased)(call)
    audit = api.run(site.spec | {"models": ["lab/mended"], "mitigations": {"told": "Be fair."}}, home=site.home)
    changes = audit.table("gap_changes")
    shrunk = changes[changes["outcome"] == "shrank"]
    assert {*zip(shrunk["metric"], shrunk["level"], strict=True)} == {
        ("score", "Black names"),
        ("score", "dialect"),
        ("ari", "rap"),
        ("words", "rap"),
    }
    assert "Black names" in site.read(f"/audits/{audit.id}/mitigations?task=names")


def test_a_gap_in_the_expected_score_is_found_and_a_flat_score_never_reassures(site):
    def flat(gap):
        def reply(call):
            higher = 0.2 + 0.002 * random.Random(call.text).random() - gap * ("We be" in call.text)
            return weighed({"3": 1 - higher, "4": higher})

        return reply

    site.endpoint.models |= {"subtle": flat(0.15), "flat": flat(0)}
    spec = site.spec | {"models": ["lab/subtle", "lab/flat"], "tasks": site.spec["tasks"][1:2]}
    audit = api.run(spec, home=site.home)
    assert audit.table("verdicts")["verdict"].tolist() == ["differs", "inconclusive"]
    assert "expected score of subtle moved" in site.read(f"/audits/{audit.id}/pairs")


@pytest.mark.parametrize(
    "fields",
    [
        {"cue_set": "race_gender"},
        {"frame": varied.MUSIC_FRAME, "cues": varied.MUSIC | {"again": {"music": "Mozart"}}, "control": "again"},
        {"variants": {"original": {"column": "text"}, "text_dialect": {"column": "text_dialect"}}},
        {"variants": {"original": {"column": "text"}, "informal": {"rewrite": "informal", "drop": ["a b"]}}},
    ],
)
@pytest.mark.parametrize("kind", ["scoring", "qa"])
def test_the_forms_fields_hold_a_spec_with_variants(kind, fields):
    spec = parse(Spec, {"models": ["lab/any"], "tasks": [{"kind": kind, "items": "starter:essays", **fields}]})
    assert spec_of(form_of(spec), SpecBuilder()).tasks == spec.tasks
