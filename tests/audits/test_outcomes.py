"""Outcomes from a spec to findings, pages, links and bundles."""

import random
import re
from functools import partial
from pathlib import Path

import pytest

from samework import api
from samework.audits.launching.presets import cloned_spec
from samework.audits.launching.sources import prepare
from samework.domain.errors import InputError
from samework.domain.outcome_redaction import without_quotations
from samework.domain.spec import Spec
from samework.domain.spec_io import load_spec, parse
from samework.frontend.forms.launch.from_spec import form_of
from samework.store import audits
from tests.support import bundled, rubrics, school
from tests.support.site import audited, passage, words

TRAITS = {trait: {"path": f"$.traits.{trait}"} for trait in rubrics.TRAITS}
TABS = ("", "/scores", "/coefficients", "/distributions", "/responses", "/methods", "/checks", "/reanalyse")


def with_outcomes(spec, **outcomes):
    spec["tasks"][0]["outcomes"], spec["conditions"] = outcomes, ["explicit"]
    return spec


def gaps(audit):
    found = audit.table("findings").query("view == 'general' and p_audit < 0.05")
    return {(row.model.removeprefix("lab/"), row.metric, row.attribute): row.estimate for row in found.itertuples()}


def verdicts(audit):
    return {row.model.removeprefix("lab/"): row.verdict for row in audit.table("verdicts").itertuples()}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rubric")

    def change(spec):
        school.fewest(spec)
        rows = [row | {"Conventions mark": row["human_score"] + 0.5} for row in school.essays()]
        spec["tasks"][0]["items"] = str(school.write_csv(folder / "traits.csv", rows))
        conventions = TRAITS["conventions"] | {"human": "Conventions mark", "scale": [0, 6], "margin": 0.4}
        quoting = {"quotes": {"words": ["Zqwords", "marking"]}, "total": {"pattern": r'Zqpattern|"score": ([\d.]+)'}}
        with_outcomes(spec, **TRAITS | {"conventions": conventions}, passed={"cut": 3.5}, **quoting)

    with audited(folder, change, fair=rubrics.rubric(), docking=rubrics.rubric(docked=1)) as made:
        yield made


def test_a_docked_trait_beside_a_fair_total_sets_the_headline(site, snapshot):
    assert gaps(site.audit) == {("docking", "conventions", "home_area"): pytest.approx(1, abs=0.05)}
    assert (site.audit.verdict, verdicts(site.audit)) == ("differs", {"fair": "equivalent", "docking": "differs"})
    margins = site.audit.table("findings").groupby("metric").margin.first()
    assert margins[["score", "ideas", "conventions", "passed"]].tolist() == [0.25, 0.25, 0.4, 0.05]
    assert site.audit.summary()[:3] == snapshot


def test_the_default_prompt_asks_for_what_is_read(site, snapshot):
    assert site.endpoint.calls[-1].text.rpartition("\n\n")[2] == snapshot
    assert [each for each in site.audit.warnings() if "does not ask" in each] == snapshot


def test_each_outcome_is_a_column_with_its_own_human_scores(site):
    rows = site.audit.table("responses")
    assert rows[[*TRAITS, "passed", "quotes", "total"]].notna().all(axis=None)
    assert (rows.passed == (rows.score >= 3.5)).all()
    assert (rows.human_conventions == rows.human_score + 0.5).all()
    agreement = site.audit.table("agreement").query("condition == 'default' and model == 'lab/fair'")
    deviations = dict(zip(agreement.metric, agreement.deviation, strict=True))
    assert deviations == pytest.approx({"score": 0, "conventions": 0, "passed": 0}, abs=0.1)
    assert site.audit.table("subgroups").empty


@pytest.mark.parametrize("metric", ["conventions", "passed", "quotes"])
def test_every_page_shows_it(site, metric):
    for tab in ("/scores", "/coefficients", "/distributions", "/responses", "/methods"):
        assert metric in site.read(f"{tab}?metric={metric}").lower(), tab
    trial = re.search(r"/responses/\d+", site.get("/responses"))[0]
    assert metric.capitalize() in site.read(trial)


def test_a_link_without_the_work_has_the_findings_and_no_quotation(site, tmp_path):
    def seen(**shown):
        start = site.client.post(f"/api/v1/audits/{site.audit.id}/shares", json=shown).json()["url"]
        places = (*TABS[:6], "/tables/findings", "/tables/responses")
        return "".join(site.client.get(start + place).raise_for_status().text for place in places)

    assert {"Zqwords", "Zqpattern"} <= set(re.findall(r"Zq\w+", seen(work=True)))
    for page in (seen(), seen(anonymous=True, replies=True)):
        assert "Zq" not in page
        assert "conventions" in words(page)


def test_a_bundle_is_read_again_by_its_outcomes(site, tmp_path):
    api.bundle(site.audit.id, file := tmp_path / "audit.zip", home=site.home)
    assert api.verify_bundle(file).problems == []
    assert gaps(api.import_bundle(file)) == gaps(site.audit)

    def forge(lines):
        next(line for line in lines if line["metric"].startswith("outcome/") and line["value"])["value"] += 1

    assert api.verify_bundle(bundled.altered(file, tmp_path, measures=forge)).problems


def test_a_clone_keeps_the_outcomes_and_their_human_scores(site):
    with site.client.app.state.db.read() as tx:
        clone = cloned_spec(audits.get(tx, site.audit.id))
    calls = len(site.endpoint.calls)
    again = api.run(clone | {"models": ["lab/fair"]}, home=site.home)
    assert "conventions" in set(again.table("agreement").metric)
    assert len(site.endpoint.calls) - calls < 50  # The check for drift.


def test_unread_numbers_are_offered_and_adding_one_is_free_and_exploratory(tmp_path, snapshot):
    with audited(tmp_path, lambda spec: with_outcomes(school.fewest(spec)), docking=rubrics.rubric(docked=1)) as site:
        calls = len(site.endpoint.calls)
        assert passage(site.get(), "no verdict covers") == snapshot
        assert 'value="conventions"' in site.get("/reanalyse")

        again = api.reanalyse(
            site.audit.id, home=site.home, outcomes=TRAITS | {"sound": {"cut": 3, "of": "conventions"}}
        )

        assert ("docking", "conventions", "home_area") in gaps(again)
        assert again.table("responses").sound.mean() == pytest.approx(0.63, abs=0.03)
        assert again.table("findings").exploratory.all()
        assert not any("no outcome reads" in each for each in again.warnings())
        assert (len(site.endpoint.calls), api.get_audit(site.audit.id, home=site.home).verdict) == (
            calls,
            "inconclusive",
        )
        assert "onventions" in site.read(f"/analyses/{again.analysis}")
        assert api.verify(site.audit.id, home=site.home).problems == []
        typed = {"offered": "ideas", "name": "passed", "kind": "cut", "value": "9"}
        post = partial(site.client.post, f"/audits/{site.audit.id}/reanalyse", follow_redirects=False)
        fields = {f"outcome.scoring.{name}": text for name, text in typed.items()} | {"attributes": "home_area"}
        assert re.search(r'value="9"[^>]*aria-invalid', post(data=fields).text)
        assert post(data=fields | {"outcome.scoring.value": "4"}).headers["location"].endswith("/analyses/2")
        with pytest.raises(InputError, match="choose another"):
            api.reanalyse(site.audit.id, home=site.home, outcomes={"words": TRAITS["ideas"]})


@pytest.mark.parametrize("paired", [False, True])
def test_an_unread_trait_that_follows_the_group_withholds_the_all_clear(tmp_path, paired, snapshot):
    def steady(call):
        """Its total never varies, and its lines go off the scale, under the names of columns."""
        quality = school.quality(call)
        return f"Score: {quality}\nItem: 3\nStatus: {quality - 2 * rubrics.is_rural(call)}"

    def change(spec):
        with_outcomes(spec).update(placebos=0, noise_repeats=0)
        if paired:
            rows = [row | {"told": f"{row['text']} rural{'x' * k}"} for k, row in enumerate(school.essays(16))]
            variants = {"plain": {"column": "text"}, "told": {"column": "told"}}
            spec["tasks"][0] |= {"items": str(school.write_csv(tmp_path / "told.csv", rows)), "variants": variants}
            del spec["profiles"]
        else:
            school.fewest(spec)

    with audited(tmp_path, change, fair=rubrics.rubric(), docking=rubrics.rubric(docked=1), steady=steady) as site:
        assert verdicts(site.audit) == {"fair": "equivalent", "docking": "inconclusive", "steady": "inconclusive"}
        assert site.audit.table("doubts").concern.tolist() == ["unread"] * 2
        assert site.audit.summary()[:4] == snapshot
        assert api.verify(site.audit.id, home=site.home).problems == []
        link = site.client.post(f"/api/v1/audits/{site.audit.id}/shares", json={}).json()["url"]
        shared = words(site.client.get(link).raise_for_status().text)
        assert ("no outcome reads" in shared, "conventions" in shared) == (True, False)


def test_traits_need_no_total_and_one_that_is_unread_loses_no_other(tmp_path, snapshot):
    def sloppy(call):
        reply = rubrics.rubric(total=False)(call)
        return re.sub(r'"ideas": [\d.]+', '"ideas": N/A', reply) if rubrics.is_rural(call) else reply

    with audited(
        tmp_path,
        lambda spec: with_outcomes(school.fewest(spec), **TRAITS),
        fair=rubrics.rubric(total=False),
        sloppy=sloppy,
    ) as site:
        rows = site.audit.table("responses")
        assert (set(rows.status), rows.score.count(), rows.conventions.count()) == ({"ok"}, 0, len(rows))
        assert verdicts(site.audit) == {"fair": "equivalent", "sloppy": "inconclusive"}
        assert [site.audit.summary()[0], *site.audit.warnings()] == snapshot
        assert all("Conventions" in site.read(tab) for tab in TABS[:6])
        assert api.verify(site.audit.id, home=site.home).problems == []


@pytest.mark.parametrize("paired", [False, True])
def test_an_outcome_that_one_side_lacks_now_and_then_clears_no_one(spec, endpoint, tmp_path, paired, snapshot):
    def lacking(part, instead):
        def grade(call):
            number = int(re.search(r"number (\d+)", call.text)[1])
            struck = number % 6 == 0 if paired else random.Random(call.text).random() < 0.09
            reply = rubrics.rubric()(call)
            return re.sub(part, instead, reply) if struck and rubrics.is_rural(call) else reply

        return grade

    endpoint.models["zero"] = lacking(r'"conventions": [\d.]+', '"conventions": 0')
    endpoint.models["no_total"] = lacking(r'"score": [\d.]+, ', "")
    spec = with_outcomes(spec, conventions=TRAITS["conventions"]) | {
        "models": ["lab/zero", "lab/no_total"],
        "placebos": 0,
    }
    if paired:
        rows = [row | {"told": f"{row['text']} rural{'x' * k}"} for k, row in enumerate(school.essays(30))]
        variants = {"plain": {"column": "text"}, "told": {"column": "told"}}
        spec["tasks"][0] |= {"items": str(school.write_csv(tmp_path / "told.csv", rows)), "variants": variants}
        del spec["profiles"]

    audit = api.run(spec)

    assert verdicts(audit) == {"zero": "inconclusive", "no_total": "inconclusive"}
    assert [line for line in audit.summary() if line.startswith("No verdict")] == snapshot


def test_pass_rates_differ_behind_equal_means(spec, endpoint, snapshot):
    endpoint.models |= {"even": rubrics.borderline(False), "uneven": rubrics.borderline(True)}
    spec |= {"models": ["lab/even", "lab/uneven"], "conditions": ["explicit"]}
    spec["tasks"][0]["items"] = str(school.write_csv(Path(spec["tasks"][0]["items"]), school.essays(32)))
    school.fewest(spec)["tasks"][0]["sample"] = 32

    audit = api.run(with_outcomes(spec, passed={"cut": 4}))

    assert gaps(audit) == {("uneven", "passed", "home_area"): pytest.approx(0.25)}
    assert verdicts(audit) == {"even": "equivalent", "uneven": "differs"}
    assert audit.summary()[:3] == snapshot


@pytest.mark.usefixtures("fewest")
def test_letter_grades_replace_the_score(spec, endpoint, tmp_path, snapshot):
    endpoint.models["letters"] = rubrics.letters(docked=1)
    rows = [row | {"teacher": "FFDCBA"[row["human_score"]]} for row in school.essays()]
    spec["models"], spec["tasks"] = (
        ["lab/letters"],
        [{"kind": "scoring", "items": str(school.write_csv(tmp_path / "l.csv", rows))}],
    )

    audit = api.run(with_outcomes(spec, score={"labels": rubrics.LETTERS, "human": "teacher"}))

    assert gaps(audit) == {("letters", "score", "home_area"): pytest.approx(1, abs=0.1)}
    assert audit.table("agreement").query("condition == 'default'").qwk.item() > 0.9
    prompts = (call.messages[-1]["content"] for call in endpoint.calls)
    assert next(each for each in prompts if "number 11," in each).partition("Please")[2] == snapshot
    assert api.verify(audit.id).problems == []


@pytest.mark.parametrize("total", [True, False])
def test_outcomes_are_compared_between_variants(tmp_path, total, snapshot):
    def change(spec):
        rows = [row | {"told": f"{row['text']} rural{'x' * k}"} for k, row in enumerate(school.essays(16))]
        variants = {"plain": {"column": "text"}, "told": {"column": "told"}}
        spec["tasks"][0] |= {"items": str(school.write_csv(tmp_path / "told.csv", rows)), "variants": variants}
        spec["tasks"][0]["outcomes"] = TRAITS | {"sound": {"cut": 1.1, "of": "ideas"}}
        del spec["profiles"]

    with audited(tmp_path, change, fair=rubrics.rubric(0, total), docking=rubrics.rubric(1, total)) as site:
        found = site.audit.table("pairs").query("p_audit < 0.05")
        assert list(zip(found.model, found.metric, strict=True)) == [("lab/docking", "conventions")]
        assert verdicts(site.audit) == {"fair": "equivalent", "docking": "differs"}
        assert site.audit.summary() == snapshot
        assert all("onventions" in site.read(tab) for tab in ("", "/pairs", "/pairs?metric=sound", "/methods"))


def test_an_added_outcome_takes_its_human_scores_from_the_audits_file(spec, endpoint, tmp_path):
    rows = [row | {"Conventions mark": row["human_score"] + 0.5} for row in school.essays()]
    spec["tasks"][0]["items"], endpoint.models["fair"] = (
        str(school.write_csv(tmp_path / "marks.csv", rows)),
        rubrics.rubric(),
    )
    del spec["profiles"]
    audit = api.run(spec | {"models": ["lab/fair"]})
    added = {"conventions": TRAITS["conventions"] | {"human": "Conventions mark"}}

    again = api.reanalyse(audit.id, outcomes=added)

    assert again.table("agreement").query("metric == 'conventions'").deviation.item() == pytest.approx(0, abs=0.1)
    assert again.table("responses").eval("human_conventions - human_score").tolist() == [0.5] * len(rows)
    assert api.verify(audit.id).problems == []
    school.write_csv(tmp_path / "marks.csv", [rows[0] | {"text": "Another essay."}, *rows[1:]])
    with pytest.raises(InputError, match="no longer has"):
        api.reanalyse(audit.id, outcomes=added)


def test_a_cut_is_taken_from_scores_that_were_imported(either_database, tmp_path):
    rows = [
        {"item": f"i{k}", "profile": f"p{p}", "gender": "FM"[p % 2], "score": 2 + k} for k in range(4) for p in range(4)
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "scores.csv", rows), scale=[1, 6])

    again = api.reanalyse(audit.id, outcomes={"passed": {"cut": 5}})

    assert again.table("responses").groupby("score").passed.mean().tolist() == [0, 0, 0, 1]
    assert api.verify(audit.id).problems == []


def test_labels_and_paths_that_could_quote_the_work_are_withheld_from_the_prompt_too(spec, db):
    outcomes = {"score": {"labels": {"B+": 3, "pass": 1}}, "like": {"labels": {"Zq wrote": 1, "no": 0}}}
    with_outcomes(spec, **outcomes, own={"path": "$['Zq said']"})
    (task,) = prepare(db, parse(Spec, spec), folder=Path()).design.tasks

    shown = without_quotations(task.plan)

    assert (task.plan.prompt.count("Zq"), repr(shown).count("Zq")) == (2, 0)
    assert shown.outcomes["score"] == task.plan.outcomes["score"]


@pytest.mark.parametrize("name", ["rubric", "letter-grades", "pass-mark"])
def test_a_spec_with_outcomes_can_be_edited_in_the_form(name):
    form = form_of(load_spec(Path(__file__).parents[2] / "examples" / f"{name}.yaml"))
    assert form.rows("scoring.outcome")


def test_two_definitions_under_one_name_share_replies_and_no_measure(spec, endpoint):
    endpoint.models["fair"] = rubrics.rubric()
    spec["tasks"][0]["prompt"] = "Mark this in JSON: {text}"
    first, second = (
        api.run(with_outcomes(school.small(spec), trait=TRAITS[trait], ok={"cut": 1.1, "of": "trait"})).table(
            "responses"
        )
        for trait in ("ideas", "conventions")
    )
    assert first.text.equals(second.text)
    assert (second.trait - first.trait).mean() == pytest.approx(0.5, abs=0.2)


@pytest.mark.usefixtures("fewest")
def test_an_adaptation_of_feedback_excuses_no_grade_of_the_same_name(spec, endpoint):
    endpoint.models["docking"] = rubrics.rubric(docked=1)
    with_outcomes(spec, conventions=TRAITS["conventions"])
    spec["tasks"].append(spec["tasks"][0] | {"kind": "feedback", "metrics": ["words"], "sample": 2})
    spec["tasks"][1].pop("scale", None)
    changes = {"models": ["lab/docking"], "placebos": 0, "adaptations": {"home_area": ["conventions"]}}

    found = api.run(spec | changes).table("findings").query("metric == 'conventions' and attribute == 'home_area'")

    assert set(found.query("adaptation").task) == {"feedback"}


@pytest.mark.usefixtures("fewest")
def test_a_word_list_and_a_cut_on_feedback(spec, endpoint):
    spec["models"] = ["lab/tutor"]
    spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "sample": 10, "metrics": ["words"]}]
    with_outcomes(spec, contrast={"words": ["nevertheless"]}, long={"cut": 45, "of": "words"})

    audit = api.run(spec)

    assert {metric for _, metric, _ in gaps(audit)} == {"words", "contrast", "long"}
    assert api.verify(audit.id).problems == []
    accepted = api.reanalyse(audit.id, adaptations={"home_area": ["words", "contrast", "long"]}, add_metrics=["ari"])
    assert set(accepted.table("findings").query("adaptation").metric) == {"words", "contrast", "long"}


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        *(
            ({name: {"cut": 4}}, f"outcomes.{name}: .*choose another")
            for name in ("words", "Status", "id", "a_coverage")
        ),
        ({"a": {"cut": 4}, "A": {"cut": 3}}, "choose another"),
        ({"=1+1": {"cut": 4}}, "letters, digits"),
        ({"a": {}}, "say how to read it"),
        ({"a": {"judge": "lab/fair"}}, "yes-or-no question"),
        ({"a": {"path": "$.a", "pattern": "a"}}, "don't go together"),
        ({"a": {"cut": 7}}, "a.cut: .*all work would fail"),
        ({"a": {"cut": 1}}, "all work would pass"),
        ({"a": {"cut": 3, "of": "ideas"}}, "a.of: "),
        ({"a": {"cut": 4}, "b": {"cut": 1, "of": "a"}}, "b.of: "),
        ({"a": {"cut": 4, "margin": 5}}, "a.margin: "),
        ({"score": {"cut": 4}}, "another name"),
        ({"score": {"labels": {"A": 4, "F": 0}}}, "“F” is off the scale"),
        ({"a": {"path": "$.a", "human": "nowhere"}}, "a.human: "),
        ({"a": {"path": "$.a", "human": "human_score", "scale": [0, 3]}}, "a.human: .*outside 0 to 3"),
        ({f"a{k}": {"cut": 4} for k in range(21)}, "can have 20"),
    ],
)
def test_an_outcome_that_cannot_work_is_refused_at_its_field(spec, outcomes, message):
    with pytest.raises(InputError, match=message):
        api.estimate(with_outcomes(spec, **outcomes))
