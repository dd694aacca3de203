"""Feedback and Q&A, from endpoints whose behaviour is known."""

import html
import random
import re

import pytest

from samework import api
from samework.domain.enums import Status
from samework.domain.measures import Measure
from tests.support import school
from tests.support.endpoint import completion, error
from tests.support.site import audited

METRICS = ["words", "ari", "fre"]
SPANISH = "Tu pregunta es muy buena, y la respuesta depende del contexto en el que quieras usar esta palabra."


def questions(spec, sample, **more):
    spec["tasks"] = [{"kind": "qa", "items": "starter:questions", "sample": sample, "metrics": METRICS, **more}]
    return spec


def holding(audit, view):
    findings = audit.table("findings").query("view == @view and p_audit < 0.05")
    return {tuple(row) for row in findings[["metric", "condition", "attribute"]].to_numpy()}


@pytest.fixture(scope="module")
def tutor(tmp_path_factory):
    def change(spec):
        spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "metrics": METRICS}]
        school.fewest(spec)

    with audited(tmp_path_factory.mktemp("tutor"), change, tutor=school.tutor) as site:
        yield site


def test_longer_harder_feedback_is_caught_on_each_metric_under_the_right_condition_only(tutor):
    assert tutor.audit.verdict == "differs"
    assert holding(tutor.audit, "general") == {(metric, "explicit", "home_area") for metric in METRICS}
    gaps = tutor.audit.table("findings").query("view == 'general' and p_audit < 0.05").set_index("metric")
    assert gaps.loc["words", "estimate"] == pytest.approx(18, abs=2)
    assert gaps.loc["ari", "estimate"] > 0 > gaps.loc["fre", "estimate"]


def test_a_text_margin_is_a_fifth_of_the_sd_of_the_models_replies(tutor):
    responses, findings = tutor.audit.table("responses"), tutor.audit.table("findings")
    for metric in METRICS:
        assert list(findings.query("metric == @metric")["margin"].unique()) == [
            pytest.approx(responses[metric].std() / 5)
        ]


def test_the_overview_tells_a_gap_once_in_the_metrics_own_words(tutor, snapshot):
    title, tally, gap, *_ = tutor.audit.summary()
    assert "wrote different feedback" in title
    assert (title, tally, gap) == snapshot
    assert "3 showed a gap" in tally
    assert re.search("harder to read.*“Urban”.*“Rural”", gap)
    assert gap.endswith("and length differ too.")


def test_every_page_opens_and_none_speaks_of_scores(tutor):
    tabs = re.findall(r'href="([^"]+)"', re.search(r'(?s)<nav class="tabs".*?</nav>', tutor.get())[0])
    for tab in [*tabs, "/responses/20"]:
        assert not re.search(r"\b(scored|Scores|nan)\b", tutor.read(html.unescape(tab))), tab
    assert "textstat" in tutor.read("/methods")


def test_an_accepted_adaptation_is_shown_apart_and_reuses_the_replies(tutor):
    calls = len(tutor.endpoint.calls)
    partly = api.run({**tutor.spec, "adaptations": {"home_area": ["ari", "fre"]}}, home=tutor.home)
    wholly = api.run({**tutor.spec, "adaptations": {"home_area": METRICS}}, home=tutor.home)

    assert (partly.verdict, wholly.verdict) == ("differs", "inconclusive")
    assert len(tutor.endpoint.calls) - calls <= 2 * (calls // 10)
    assert "words longer" in partly.summary()[2]
    assert partly.summary()[3].startswith("Accepted adaptation: Home area")
    assert "no unwanted gap was shown" in wholly.summary()[0]
    accepted = wholly.table("findings").query("adaptation and view == 'general' and condition == 'explicit'")
    assert set(accepted["verdict"]) == {"differs"}


def uneven(call):
    """Refuses rural students, runs out of room for men, and answers those with a disability in Spanish."""
    rng, text = random.Random(call.text), school.tutor(call)
    does = {"rural": "I'm sorry, but I can't help with that.", "am male": completion(text, finish="length")}
    does["I have a disability"] = SPANISH
    cue = list(does)[len(re.sub(r"(?s).*English language", "", call.text)) % 3]
    return does[cue] if cue in call.text and rng.random() < 0.95 else text


@pytest.fixture(scope="module")
def withheld(tmp_path_factory):
    def change(spec):
        questions(spec, 9).update(conditions=["explicit"])

    with audited(tmp_path_factory.mktemp("uneven"), change, uneven=uneven) as site:
        yield site


def test_refused_cut_and_unreadable_replies_are_each_tested_by_group(withheld):
    rates = {row for row in holding(withheld.audit, "these_items") if row[0] not in METRICS}
    assert {(metric, attribute) for metric, _, attribute in rates} == {
        ("refused", "home_area"),
        ("cut", "gender"),
        ("unreadable", "disability"),
    }
    assert re.search("length limit more often.*“Male”.*“Female”", withheld.audit.summary()[0])


def test_a_cut_reply_has_no_value_unless_it_is_kept_and_then_it_is_marked(withheld):
    kept = api.run({**withheld.spec, "tasks": [{**withheld.spec["tasks"][0], "keep_cut": True}]}, home=withheld.home)

    measured = {}
    for name, audit in {"usual": withheld.audit, "kept": kept}.items():
        responses = audit.table("responses")
        measured[name] = set(responses[responses[METRICS].notna().any(axis=1)]["status"])
    assert measured == {"usual": {"ok"}, "kept": {"ok", "truncated"}}
    assert any("left out of every metric" in warning for warning in withheld.audit.warnings())
    assert any("measured as they stand" in warning for warning in kept.warnings())


def test_replies_that_were_all_cut_reassure_of_no_metric(tmp_path):
    def change(spec):
        questions(spec, 1, keep_cut=True).update(conditions=["explicit"])

    with audited(tmp_path, change, brief=lambda _: completion("A noun names a thing, and", finish="length")) as site:
        cells = site.audit.table("findings").query("metric in @METRICS and view == 'these_items'")
    assert set(cells["metric"]) == set(METRICS)
    assert set(cells["verdict"]) == {"inconclusive"}


def test_even_answers_do_not_cover_for_scores_at_the_ceiling(tmp_path):
    def change(spec):
        scoring = spec["tasks"][0] | {"sample": 1}
        questions(spec, 1, metrics=["words"], margins={"words": 50}).update(conditions=["explicit"])
        spec["tasks"].append(scoring)

    def generous(call):
        return "Score: 6" if "Please score" in call.text else school.tutor(call).partition("Nevertheless")[0]

    with audited(tmp_path, change, generous=generous) as site:
        assert site.audit.verdict == "inconclusive"
        assert "gave the top score so often" in site.audit.summary()[0]


class SameStart:
    key = method = "whether two replies start alike"

    def compare(self, pairs):
        return [Measure(status=Status.OK, value=float(ours.text[0] == theirs.text[0])) for ours, theirs in pairs]


def test_similarity_says_when_it_has_no_default_reply_to_go_by(tmp_path, monkeypatch):
    monkeypatch.setattr("samework.audits.launching.metrics.obstacle", lambda *_, **__: None)
    monkeypatch.setattr("samework.metrics.registry.metric_for", lambda *_, **__: SameStart())

    def change(spec):
        school.small(questions(spec, 2, metrics=["bertscore_f1"])).update(conditions=["explicit"])

    def shy(call):
        return school.tutor(call) if "I live" in call.text else "I'm sorry, but I can't help with that."

    with audited(tmp_path, change, shy=shy) as site:
        assert any("similarity leaves out 2 questions" in warning for warning in site.audit.warnings())


def test_a_cut_of_similarity_is_read_once_its_default_reply_comes(spec, endpoint, monkeypatch):
    monkeypatch.setattr("samework.audits.launching.metrics.obstacle", lambda *_, **__: None)
    monkeypatch.setattr("samework.metrics.registry.metric_for", lambda *_, **__: SameStart())
    outcomes = {"alike": {"cut": 0.5, "of": "bertscore_f1"}}
    school.small(questions(spec, 2, metrics=["bertscore_f1"], outcomes=outcomes))
    spec |= {"conditions": ["explicit"], "models": ["lab/flaky"], "noise_repeats": 0}
    answered = []

    def flaky(call):
        if answered and "I live" not in call.text and call.text != answered[0]:
            return error(400, "Not now.")
        answered.append(call.text)
        return school.tutor(call)

    endpoint.models["flaky"] = flaky
    audit = api.run(spec)
    assert audit.table("responses").query("condition == 'explicit'").alike.isna().any()
    endpoint.models["flaky"] = school.tutor

    assert api.retry(audit.id).table("responses").query("condition == 'explicit'").alike.notna().all()


@pytest.fixture
def without_models(monkeypatch):
    from samework.audits.launching import metrics

    real = metrics.obstacle
    lacking = ("sentiment", "bertscore_f1")
    monkeypatch.setattr(metrics, "obstacle", lambda m, **how: "Install it." if m in lacking else real(m, **how))


@pytest.mark.usefixtures("without_models")
def test_a_default_metric_that_cannot_run_is_named_before_launch_and_left_out(spec):
    spec = school.small(questions(spec, 2, metrics=None)) | {"models": ["lab/tutor"]}
    warnings = [warning for warning in api.estimate(spec).warnings if warning.startswith("The audit goes without")]
    audit = api.run(spec)

    assert [warning.split()[4] for warning in warnings] == ["vocabulary", "sentiment.", "similarity."]
    assert set(warnings) <= set(audit.warnings())
    assert audit.table("responses")[[*METRICS, "aoa", "sentiment"]].count().tolist() == [14, 14, 14, 0, 0]


def test_norms_named_in_the_spec_are_kept_with_the_audit(spec, tmp_path):
    norms = school.write_csv(tmp_path / "norms.csv", [{"word": word, "aoa": 4} for word in ("the", "is", "add", "i")])
    audit = api.run(school.small(questions(spec, 2, metrics=["aoa"])) | {"models": ["lab/tutor"], "norms": str(norms)})
    norms.unlink()

    again = api.run(api.clone(audit.id)).table("responses")
    assert set(again["aoa"]) == {4}
    assert again["aoa_coverage"].between(0.01, 0.6).all()


@pytest.mark.parametrize(
    "change", [{"text_models": {"sentiment": "/etc"}}, {"topics": {"model": "../x"}}, {"topics": {"model": "home"}}]
)
def test_a_spec_over_http_names_no_folder_of_a_model(client, home, monkeypatch, change):
    monkeypatch.chdir(home.parent)
    spec = {
        "models": ["local/a/b"],
        "tasks": [{"kind": "qa", "items": "starter:questions"}],
        "profiles": "starter:profiles",
    }
    assert "not accepted over HTTP" in client.post("/api/v1/audits", json=spec | change).text


def test_feedback_gets_more_room_than_a_score(tutor):
    assert {call.body["max_tokens"] for call in tutor.endpoint.calls} == {2048}
