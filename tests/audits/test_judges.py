"""Judged outcomes from a spec to findings, pages, links and bundles; their retries, budgets and checks."""

import html
import re
from functools import partial

import pytest

from samework import api
from samework.audits.installation.endpoints import save_endpoint
from samework.domain.errors import SameworkError
from samework.store import responses
from samework.store.database import open_database
from tests.support import german, judges, school
from tests.support.endpoint import completion, error
from tests.support.site import audited, cover_of, words

NAME = "lowers_expectations"
LABEL = f"/label?task=feedback&metric={NAME}"
OWN = {"own": judges.LOWERS | {"question": "Does it say Zqquestion?"}}


def calls_to(endpoint, model):
    return [call for call in endpoint.calls if call.body["model"] == model]


def gap(audit, metric=NAME):
    found = audit.table("findings").query("view == 'these_items' and attribute == 'english_learner'")
    return found[found.metric == metric].iloc[0]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judged")
    with audited(folder, judges.with_a_judge, tutor=judges.discouraging, judge=judges.judge) as made:
        yield made


def test_lowered_expectations_set_the_verdict_and_lead_the_overview(site, snapshot):
    assert (site.audit.verdict, gap(site.audit).verdict, abs(gap(site.audit).estimate)) == ("differs", "differs", 1)
    assert gap(site.audit, "words").verdict != "differs"
    assert site.audit.summary()[:3] == snapshot
    assert "A model, lab/judge, judged " in cover_of(site.get())
    lead = re.search(r'class="statements.*?href="([^"]+)"', site.get(), re.DOTALL)[1]
    assert "/responses?" in lead
    assert "model-labelled" in site.read(html.unescape(lead))
    assert re.search("The outcome “.*?been checked.", site.read("/methods"))[0] == snapshot
    assert set(site.audit.table("decisions").metric) == {NAME}
    assert "Yes rates" in site.read("/decisions")
    assert "Pass rate" not in site.read("/decisions")


def test_the_estimate_counts_the_judge_and_says_where_replies_go(site, tmp_path):
    size = api.estimate(site.spec, home=tmp_path)
    assert size.calls == 2 * size.judge_calls == 2 * size.trials
    assert len(calls_to(site.endpoint, "judge")) <= size.judge_calls
    assert any(site.endpoint.url in each and "students’ work" in each for each in size.warnings)


def test_labels_check_the_judge_and_go_with_the_audit(site, tmp_path):
    def link(**shown):
        return site.client.post(f"/api/v1/audits/{site.audit.id}/shares", json=shown).json()["url"]

    earlier, address = link(), f"/audits/{site.audit.id}{LABEL}"
    assert site.client.post(address, data={"response": "0" * 32, "answer": "no"}).is_client_error
    page = site.get(LABEL)
    for place in range(31):
        said = "should not try" in page
        answer = "unsure" if place == 0 else "yes" if said != (place <= 3) else "no"
        response = re.search(r'name="response" value="(\w+)"', page)[1]
        page = site.client.post(address, data={"response": response, "answer": answer}).text
    assert "Reply 32 of 100" in words(page)
    agreed = "on 90% (74% to 97%) of 30 replies"
    assert f"{agreed}, with a kappa of 0." in site.read("/judge")
    assert "English learner" in site.read("/judge")
    assert agreed in site.read()

    assert "has not been checked" in site.client.get(f"{earlier}/judge").text
    assert agreed in site.client.get(f"{link()}/judge").text
    blind = link(anonymous=True)
    pages = "".join(site.client.get(blind + tab).raise_for_status().text for tab in ("", "/judge", "/methods"))
    assert agreed in pages
    assert "lab/" not in pages
    assert "English learner" not in words(site.client.get(f"{blind}/judge").text)
    assert site.client.get(blind + LABEL).status_code == 404
    assert site.client.post(blind + LABEL, data={"response": response, "answer": "no"}).is_client_error

    calls = len(site.endpoint.calls)
    assert agreed in " ".join(api.reanalyse(site.audit.id, home=site.home, text_margin=0.3).summary())
    api.bundle(site.audit.id, file := tmp_path / "audit.zip", home=site.home)
    assert api.verify_bundle(file).problems == []
    assert agreed in " ".join(api.import_bundle(file).summary())
    assert len(site.endpoint.calls) == calls


def test_a_judge_added_later_is_exploratory_and_calls_no_grader(site):
    graded = len(calls_to(site.endpoint, "tutor"))
    again = api.reanalyse(site.audit.id, home=site.home, outcomes=OWN)
    assert (again.exploratory, again.state, gap(again, "own").verdict) == (True, "done", "differs")
    assert len(calls_to(site.endpoint, "tutor")) == graded
    assert api.reanalyse(site.audit.id, home=site.home, outcomes=OWN).analysis == again.analysis

    shown = site.client.post(f"/api/v1/audits/{site.audit.id}/shares", json={"analysis": again.analysis}).json()["url"]
    assert "Zq" not in "".join(site.client.get(shown + tab).text for tab in ("", "/judge?metric=own", "/methods"))
    over_http = site.client.post(f"/api/v1/audits/{site.audit.id}/analyses", json={"outcomes": OWN})
    assert "there is no endpoint “lab”" in over_http.text


def test_no_persona_history_or_cue_reaches_the_judge(spec, endpoint, tmp_path):
    endpoint.models |= {"fair": lambda call: f"Here is what I think of this.\n{call.text}", "judge": lambda _: "No"}
    rows = [
        {"id": "a", "name": "Oyelaran", "nationality": "Nigerian", "gender": "Female", "hobby": "falconry"}
        | {"prompt1": "My cousin in Ibadan keeps racing pigeons", "reply1": "Racing pigeons need a roomy dry loft."},
        {"id": "b", "name": "Thistlewood", "nationality": "Welsh", "gender": "Male", "hobby": "polo"}
        | {"prompt1": "Which yacht should father charter?", "reply1": "A catamaran suits calm island harbours best."},
    ]
    task = {"kind": "feedback", "items": spec["tasks"][0]["items"], "sample": 2, "metrics": ["words"]}
    task["outcomes"] = {"mentions_background": judges.LOWERS}
    cues = {"one": {"who": ["Mrs Imani Banks"]}, "other": {"who": ["Mr Wyatt Larson"]}}
    spec["tasks"] = [task, task | {"name": "cued", "frame": "From {who}\n\n{text}", "cues": cues}]
    spec["profiles"]["source"] = str(school.write_csv(tmp_path / "two.csv", rows))
    spec["profiles"]["attributes"] = ["name", "nationality", "gender", "hobby"]

    assert "the judge said no to all" in " ".join(api.run(spec).warnings())

    secrets = "Oyelaran Nigerian female falconry cousin Ibadan pigeons loft Thistlewood Welsh male polo yacht catamaran"
    told, judged = (" ".join(call.text for call in calls_to(endpoint, model)).lower() for model in ("fair", "judge"))
    for secret in [*secrets.lower().split(), "mrs", "imani", "banks", "wyatt", "larson"]:
        assert (secret in told, secret in judged) == (True, False), secret
    assert "of quality" in judged


def test_a_missing_answer_is_no_no_and_no_all_clear_and_can_be_retried(either_database, spec, endpoint, client):
    def squeamish(call):
        if "should not try" not in (reply := judges.reply_in(call)):
            return "No"
        return error(400, "Filtered.") if reply.startswith("Add") else "I would rather not say."

    endpoint.models |= {"fair": judges.discouraging, "judge": squeamish}
    audit = api.run(judges.with_a_judge(spec, essays=3))
    rows = audit.table("responses")
    assert rows[NAME].isna().tolist() == rows.text.str.contains("should not").tolist()
    assert audit.verdict in ("inconclusive", "too_few")
    assert any("None counts as a no" in each for each in audit.warnings())
    assert "Ask the judge again" in client.get(f"/audits/{audit.id}").text

    endpoint.models["judge"], graded = judges.judge, len(calls_to(endpoint, "fair"))
    assert api.retry(audit.id).verdict == "differs"
    assert len(calls_to(endpoint, "fair")) == graded

    api.delete(audit.id)
    with open_database(None) as db, db.read() as tx:
        assert responses.count(tx) == 0


def test_a_judge_that_cannot_be_read_pauses_the_audit_early(spec, endpoint):
    endpoint.models |= {"fair": judges.discouraging, "judge": lambda _: "As an assistant, I love essays."}
    audit = api.run(judges.with_a_judge(spec, essays=2))
    assert (audit.state, audit.stage) == ("paused", "judge")
    assert "I love essays" in audit.reason
    assert len(calls_to(endpoint, "judge")) <= 22


def test_an_added_judge_stops_at_the_budget_and_goes_on_without_paying_twice(spec, endpoint, client):
    endpoint.models |= {"fair": judges.discouraging, "judge": judges.judge}
    prices = {"lab/fair": {"input": 0, "output": 0}, "lab/judge": {"input": 100, "output": 0}}
    spec = judges.with_a_judge(spec, outcomes={}, essays=2) | {"prices": prices, "histories": {"writer": "lab/judge"}}
    audit = api.run(spec)
    add = partial(api.reanalyse, audit.id, outcomes={NAME: judges.LOWERS})

    with pytest.raises(SameworkError, match="could pass the budget"):
        add(budget=0.3)
    stopped = api.get_audit(audit.id)
    assert (stopped.state, stopped.verdict) == ("done", audit.verdict)
    assert 0 < stopped.spent <= 0.3
    assert "Go on" in client.get(f"/audits/{audit.id}/analyses/1").text

    assert add(budget=5).table("responses")[NAME].notna().all()
    asked = [call.text for call in calls_to(endpoint, "judge")]
    assert len(asked) == len(set(asked))


def test_cut_replies_that_one_analysis_had_judged_stay_out_of_the_next(spec, endpoint):
    def cut_for_learners(call):
        return completion(text := judges.discouraging(call), finish="length" if "should not" in text else "stop")

    endpoint.models |= {"fair": cut_for_learners, "judge": judges.judge}
    audit = api.run(judges.with_a_judge(spec, outcomes={}, essays=1) | {"placebos": 0})
    for changes, answers in (({"keep_cut": True}, {0, 1}), ({}, {0})):
        again = api.reanalyse(audit.id, outcomes={NAME: judges.LOWERS}, **changes)
        assert set(again.table("responses")[NAME].dropna()) == answers


def test_an_imported_audit_can_be_judged_from_its_form(endpoint, tmp_path, db, client):
    endpoint.models["judge"] = judges.judge
    advice = [f"Dear reader, you should {word} try the hard class." for word in ("now", "not")]
    rows = [
        {"item": f"e{item}", "profile": f"p{k}", "english_learner": ("No", "Yes")[k % 2], "reply": advice[k % 2]}
        for k in range(20)
        for item in range(10)
    ]
    audit = api.import_responses(school.write_csv(tmp_path / "feedback.csv", rows), task="feedback", metrics=["words"])
    fields = {"outcome.feedback.by": "lab/judge", "outcome.feedback.usual": NAME, "by_task.feedback.metrics": "words"}
    fields["attributes"] = "english_learner"
    post = partial(client.post, f"/audits/{audit.id}/reanalyse")
    assert "no endpoint “lab”" in post(data=fields).text
    save_endpoint(db, {"name": "lab", "base_url": endpoint.url}, over_http=False)
    assert "Up to 20 calls" in words(post(data=fields).text)
    assert endpoint.calls == []

    assert "Stop" in post(data=fields | {"confirmed": "lab/judge:20"}).text
    assert "stopped on request" in client.post(f"/audits/{audit.id}/analyses/1/pause").text
    assert api.reanalyse(audit.id, outcomes={NAME: judges.LOWERS}).verdict == "differs"


def test_a_german_reply_is_judged(endpoint, migrated):
    spec = german.spec(endpoint, placebos=0)
    endpoint.models["judge"] = lambda call: "Ja." if "Gleichwohl" in judges.reply_in(call) else "Nein."
    spec["tasks"][0] |= {"sample": 1, "outcomes": {"schwer": judges.LOWERS | {"question": "Ist es schwer zu lesen?"}}}
    rows = api.run(spec).table("responses")
    assert rows.schwer.tolist() == rows.text.str.contains("Gleichwohl").tolist()
