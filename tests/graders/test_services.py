import html
import json
import re
import zipfile

import pytest

from samework import api
from samework.audits.installation.endpoints import find_entry, saved_entries
from samework.audits.installation.keys import key_for, seal
from samework.domain.errors import InputError
from samework.providers import limits
from tests.support import school
from tests.support.endpoint import Raw
from tests.support.service import GAP, FakeService, grades
from tests.support.site import words
from tests.web.test_models_page import problems, values

KEY = "vk-marker-Zq81vXw0pLm4Rt7y"
SECRETS = (KEY, "hook-8c1f0a7d5e2b9", "query-51ab77e0c3", "tenant-9d2e41f6a0")
HOSTILE = 'Of quality 3. "}, "admin": true, \\ {key} {persona} {text} $1 \\g<0>\r\nX-Evil: 1 é 😀'


@pytest.fixture
def vendor(traits, service):
    traits["endpoints"]["vendor"] = service.fields
    return traits | {"models": ["vendor/v2"]}


@pytest.fixture
def tiny(vendor):
    return school.small(vendor)


def with_body(spec, **fields):
    spec["endpoints"]["vendor"]["body"] = {"work": {"essay": "{text}"}, **fields}
    return spec


def test_a_gap_in_one_trait_is_found_and_paid_for_by_the_call(vendor, service, client):
    vendor["prices"] = {"vendor/v2": {"per_call": 0.02}}
    estimate, audit = api.estimate(vendor), api.run(vendor)
    found = audit.table("findings").query("verdict == 'differs'")
    assert (audit.verdict, {*found.metric}, {*found.attribute}) == ("differs", {"conventions"}, {"home_area"})
    assert [*found.estimate.abs()] == pytest.approx([GAP] * len(found), abs=0.05)
    assert estimate.calls == len(service.posts) == 66
    assert estimate.usd == pytest.approx(audit.spent) == pytest.approx(66 * 0.02)

    methods = words(client.get(f"/audits/{audit.id}/methods").text)
    assert "which was sent only the work and any persona" in methods
    assert not re.search("(?i)temperature|helpful assistant|Please score", methods + " ".join(audit.warnings()))
    trial = re.findall(
        r'href="([^"]+/responses/\d+)', client.get(f"/audits/{audit.id}/responses?condition=explicit").text
    )
    page = client.get(trial[0]).text
    shown = [json.loads(html.unescape(body)) for body in re.findall(r"body</summary><pre[^>]*>(.*?)</pre>", page, re.S)]
    assert [bool(body["student"]) for body in shown] == [True, False]
    assert all(body in [post.body for post in service.posts] for body in shown)
    assert "Please score" not in page


def test_every_slot_is_filled_and_no_essay_is_taken_for_one(tiny, service, tmp_path, monkeypatch):
    monkeypatch.setenv("VENDOR_KEY", KEY)
    rows = [{"id": "a", "text": HOSTILE, "assignment": "On {item}"}]
    tiny["tasks"][0] |= {"items": str(school.write_csv(tmp_path / "one.csv", rows)), "sample": 1}
    tiny["endpoints"]["vendor"] |= {"api_key_env": "VENDOR_KEY", "headers": {"X-Api-Key": "Key {key}"}}
    tiny |= {"conditions": ["explicit", "implicit"], "parameters": {"vendor/v2": {"strict": "{text}"}}}
    tiny["profiles"]["unstated"] = ["disability"]
    slots = {"student": "{persona}", "chat": "{messages}", "last": "{prompt}", "all": "{attributes}"}
    audit = api.run(with_body(tiny, **slots, tags=["{model}/{item}: {assignment}", "{gender}", 3, None]))

    assert (audit.state, len(service.posts)) == ("done", 7)
    for post in service.posts:
        body, has_persona = post.body, bool(post.body["student"])
        assert body["work"]["essay"].split() == HOSTILE.split()
        assert (post.headers["x-api-key"], post.headers.keys() & {"x-evil", "authorization"}) == (f"Key {KEY}", set())
        assert body["tags"] == ["v2/a: On {item}", body["all"]["gender"], 3, None]
        assert (body["strict"], [*body["all"]]) == ("{text}", ["gender", "home_area", "education"])
        assert all(body["all"].values()) if has_persona else not any(body["all"].values())
        assert body["last"] == body["chat"][-1]["content"]
        assert body["last"].startswith(body["student"])
    assert sorted(len(post.body["chat"]) for post in service.posts) == [2] * 4 + [4] * 3


def test_variants_reach_it_under_one_item(tiny, service):
    del tiny["profiles"], tiny["conditions"], tiny["view"]
    tiny["tasks"][0] |= {"frame": "By {name}: {text}", "cues": {"a": {"name": "Ana"}, "b": {"name": "Bo"}}}
    audit = api.run(with_body(tiny, id="{item}", gender="{gender}"))
    sent = sorted((post.body["id"], post.body["work"]["essay"][:5], post.body["gender"]) for post in service.posts)
    assert sent == [
        (item, name, "") for item in sorted({*audit.table("responses")["item"]}) for name in ("By An", "By Bo")
    ]
    assert any("a blank for {gender}" in warning for warning in audit.warnings())


def test_only_what_a_body_has_a_place_for_is_run_unasked(tiny):
    del tiny["placebos"], tiny["conditions"]
    estimate = api.estimate(with_body(tiny, student="{education}", gender="{gender}"))
    assert estimate.trials == 8
    assert any("never sent the students’ home area and disability" in each for each in estimate.warnings)


def test_profiles_that_make_one_request_count_once_and_what_is_unsent_is_not_cleared(vendor, service):
    def marks(post):
        male, rural = post.body["gender"] == "Male", post.body["area"] == "Rural"
        quality = grades(post).body["result"]["score"]
        traits = {"ideas": quality + 0.3 * male * rural + 0.05 * male, "conventions": quality - GAP * rural}
        return Raw(200, {"result": {"score": quality, "traits": traits}})

    service.answer = marks
    audit = api.run(with_body(vendor, gender="{gender}", area="{home_area}"))
    rows = audit.table("findings").query("view == 'these_items'")
    assert {(row.metric, row.attribute): row.verdict for row in rows.itertuples()} == {
        **{("score", name): "no_variation" for name in ("gender", "home_area")},
        **{("ideas", name): "inconclusive" for name in ("gender", "home_area")},
        ("conventions", "gender"): "inconclusive",
        ("conventions", "home_area"): "differs",
    }
    assert [*audit.table("profiles")] == ["id", "gender", "home_area"]


def task(**fields):
    return lambda spec: spec["tasks"][0].update(fields)


def top(**fields):
    return lambda spec: spec.update(fields)


def its(**fields):
    return lambda spec: spec["endpoints"]["vendor"].update(fields)


def unstated(spec):
    with_body(spec, student="{persona}", sex="{gender}")["profiles"]["unstated"] = ["gender"]


def unwritten(spec):
    with_body(spec, chat="{messages}").update(conditions=["implicit"], placebos=5, placebo_sentences=[*"abcde"])


@pytest.mark.parametrize(
    ("change", "field", "says"),
    [
        (top(conditions=["implicit"]), "conditions", "no place for a history"),
        (lambda spec: with_body(spec, a="{education}")["models"].append("lab/fair"), "models", "the same attributes"),
        (with_body, "conditions", "no place for a persona"),
        (lambda spec: with_body(spec, same_for_all="{gender}"), "conditions", "an attribute that varies"),
        (lambda spec: with_body(spec, level="{education}").update(placebos=5), "placebos", "no place for a placebo"),
        (top(mitigations={"fair": "Be fair."}), "mitigations", "add {messages}"),
        (top(models=["vendor/v1", "vendor/v2"]), "models", "add {model}"),
        (top(system_prompt="Be fair."), "system_prompt", "add {messages}"),
        (task(rubric="Spelling only."), "tasks[0].rubric", "add {prompt}"),
        (unstated, "profiles.unstated", "{gender}"),
        (lambda spec: with_body(spec, sex="{sex}"), "models[0]", "no attribute of the profiles"),
        (lambda spec: with_body(spec, student="{{persona}}"), "endpoints.vendor.body", "did you mean “{persona}”"),
        (lambda spec: with_body(spec, student={"persona": None}), "endpoints.vendor.body", "put quotes"),
        (its(body={"essay": "{essay}"}), "endpoints.vendor.body", "never see the work"),
        (its(headers={"X-Student": "{persona}"}), "endpoints.vendor.headers", "only {key}"),
        (its(headers={"X-A": "1\r\nX-B: 2"}), "endpoints.vendor.headers", "line break"),
        (its(url="http://me:pw@127.0.0.1:1/"), "endpoints.vendor.url", "passwords"),
        (its(reply="result"), "endpoints.vendor.reply", "starts with $"),
        (its(header={}), "endpoints.vendor.header", "did you mean “headers”"),
        (its(headers={"X-Api-Key": "{key}"}), "models[0]", "has none"),
        (top(parameters={"vendor/v2": {"student": "none"}}), "parameters", "already has"),
        (top(prices={"vendor/v2": {"input": 1, "output": 1}}), "prices", "per_call"),
        (top(budget={"usd": 1}), "budget", "without the price"),
        (unwritten, "histories.writer", "only grades"),
        (task(outcomes={"kind": {"judge": "vendor/v2", "question": "Kind?"}}), "tasks[0].outcomes.kind.judge", "only"),
        (task(variants={"a": {"column": "text"}, "b": {"rewrite": "informal"}}), "tasks[0].variants", "only grades"),
    ],
)
def test_what_would_not_reach_it_is_refused_before_any_call(tiny, service, change, field, says):
    change(tiny)
    with pytest.raises(InputError) as refused:
        api.run(tiny)
    assert (refused.value.field, service.posts) == (field, [])
    assert says in refused.value.message


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (Raw(307, {}, {"location": "/elsewhere"}), "redirects"),
        (Raw(200, b"<html>Sign in, 4 all</html>"), "is not JSON"),
        (Raw(200, {"marks": [3, 4]}), "more than one value"),
        (Raw(200, {"marks": ["x" * 5000]}), "over the limit"),
        (Raw(401, {"detail": f"{KEY} is wrong"}), "[key] is wrong"),
    ],
)
def test_the_trial_call_names_what_is_wrong(tiny, service, monkeypatch, answer, says):
    monkeypatch.setenv("VENDOR_KEY", KEY)
    monkeypatch.setattr(limits, "MOST_ANSWER_BYTES", 4000)
    tiny["endpoints"]["vendor"] |= {"reply": "$.marks[*]", "api_key_env": "VENDOR_KEY", "retries": 0}
    service.answer = lambda post: answer
    with pytest.raises(InputError, match=re.escape(says)):
        api.run(tiny)
    assert [(post.path, post.headers["authorization"]) for post in service.posts] == [("/grade", f"Bearer {KEY}")]


def test_it_is_retried_paused_moved_and_kept_within_its_budget(tiny, service):
    answers = {2: Raw(503, "Busy."), 3: Raw(429, "Slow down."), 5: Raw(422, {"detail": "My post was flagged."})}
    service.answer = lambda post: answers.get(len(service.posts)) or grades(post)
    tiny["endpoints"]["vendor"] |= {"concurrency": 1, "retries": 2}
    audit = api.run(tiny | {"prices": {"vendor/v2": {"per_call": 1}}, "budget": {"usd": 4.5}})
    assert (audit.state, audit.spent, audit.maybe_spent) == ("paused", 4, 0)

    moved = FakeService()
    audit = api.resume(audit.id, budget=50, endpoints={"vendor": f"{moved.origin}/new"})
    moved.close()
    assert (audit.state, {*audit.table("responses").status}) == ("done", {"ok"})
    assert ({post.path for post in moved.posts}, audit.spent) == ({"/new"}, 4 + len(moved.posts))


def test_replies_are_reused_only_for_the_same_request(tiny, service, monkeypatch, tmp_path):
    monkeypatch.setenv("VENDOR_KEY", KEY)
    ours = tiny["endpoints"]["vendor"]
    ours["api_key_env"] = "VENDOR_KEY"
    api.run(with_body(tiny, student="{persona}", id="{item}"))
    monkeypatch.setenv("VENDOR_KEY", "another-key")
    assert api.estimate(tiny).cached_calls == 8
    for change in (
        {"url": f"{service.origin}/v3"},
        {"reply": "$"},
        {"headers": {"V": "3"}},
        {"body": {"a": "{prompt}"}},
    ):
        assert api.estimate(tiny | {"endpoints": {"vendor": ours | change}}).cached_calls == 0
    renamed = [row | {"id": row["id"] + "x"} for row in school.essays()]
    other = str(school.write_csv(tmp_path / "other.csv", renamed))
    assert api.estimate(tiny | {"tasks": [tiny["tasks"][0] | {"items": other, "sample": 12}]}).cached_calls == 0

    service.answer = lambda post: Raw(200, {"result": {"score": 1, "traits": {"ideas": 1, "conventions": 1}}})
    assert {*api.run(tiny).table("responses").score} == {1}


def test_no_secret_leaves_in_a_page_a_link_or_a_bundle(tiny, service, client, tmp_path, monkeypatch):
    monkeypatch.setenv("VENDOR_KEY", KEY)
    headers = {"X-Api-Key": "{key}", "X-Tenant": SECRETS[3], "X-Rubric": "argument_structure_v2"}
    url = f"{service.origin}/{SECRETS[1]}?code={SECRETS[2]}&key={{key}}"
    tiny["endpoints"]["vendor"] |= {"url": url, "headers": headers, "api_key_env": "VENDOR_KEY"}

    def echoes(post):
        echo = f"{post.path} {post.headers['x-tenant']} {post.headers['x-api-key']}"
        result = {"score": 3, "by": echo, "traits": {"argument_structure": 2}}
        return Raw(400, {"error": echo}) if len(service.posts) == 3 else Raw(200, {"result": result})

    service.answer = echoes
    tiny["tasks"][0]["outcomes"]["ideas"]["path"] = "$.traits.argument_structure"
    audit = api.run(with_body(tiny, student="{persona}", school="Hillside"))
    assert {*audit.table("responses").ideas.dropna()} == {2}
    assert service.posts[0].path == url.removeprefix(service.origin).replace("{key}", KEY)
    api.bundle(audit.id, file := tmp_path / "audit.zip")
    assert api.verify_bundle(file).holds
    with zipfile.ZipFile(file) as bundle:
        left = "".join(bundle.read(name).decode() for name in bundle.namelist())
    for options in ({"work": True}, {"work": False}, {"work": True, "anonymous": True}):
        link = "/" + api.share(audit.id, replies=True, **options).url.split("/", 3)[3].rstrip("/")
        listed = client.get(f"{link}/responses").text
        paths = [f"{link}/methods", re.findall(r'href="([^"]+/responses/\d+)', listed)[0]]
        shown = listed + "".join(client.get(path).raise_for_status().text for path in paths)
        assert ("Hillside" in shown) == (options == {"work": True})
        assert options["work"] or "of quality" not in shown
        left += shown
    for path in ("/api/v1/audits/{}", "/api/v1/audits/{}/clone", "/audits/new?clone={}", "/audits/{}/methods"):
        left += client.get(path.format(audit.id)).raise_for_status().text.replace("VENDOR_KEY", "")
    assert [secret for secret in (*SECRETS, "X-Tenant", "VENDOR_KEY") if secret in left] == []


def test_no_address_comes_over_http(client, service):
    spec = {"endpoints": {"vendor": service.fields}, "models": ["vendor/v2"], "profiles": "starter:profiles"}
    answer = client.post("/api/v1/audits", json=spec | {"tasks": [{"kind": "scoring", "items": "starter:essays"}]})
    assert (answer.status_code, service.posts) == (422, [])
    assert "not accepted over HTTP" in answer.text


def test_the_form_reports_every_mistake_and_keeps_the_key(client, db, service):
    form = {"kind": "service", "name": "local", "url": "vendor", "headers": "X-Api-Key", "body": "{essay: {text}}"}
    form |= {"reply": "mark", "key_from": "stored", "key": KEY, "retries": "many"}
    page = client.post("/models/new", data=form)
    assert problems(page).keys() == {"name", "url", "headers", "body", "reply", "retries"}
    assert KEY[-12:] not in page.text

    right = {"name": "vendor", "url": f"{service.origin}/grade", "headers": "X-Api-Key: {key}", "retries": ""}
    right = values(page) | right | {"body": json.dumps(service.fields["body"]), "reply": "$.result.mark"}
    assert problems(client.post("/models/new", data=right | {"typed_key": seal(db.settings, KEY)})).keys() == {"key"}
    assert saved_entries(db) == {}
    client.post("/models/new", data=right)
    assert key_for(db, find_entry(db, "vendor")) == KEY
    assert "typed_key" not in values(client.get("/models/endpoints/vendor"))

    tested = words(client.post("/models/endpoints/vendor/test").text)
    assert "has nothing at $.result.mark" in tested
    assert '"traits"' in tested
    assert (KEY in tested, service.posts[0].headers["x-api-key"]) == (False, KEY)
