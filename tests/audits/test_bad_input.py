"""A wrong spec gets one sentence that names the field and the fix, before any call."""

import pytest

from samework import api
from tests.support import school


def task(**changes):
    return lambda spec: spec["tasks"][0].update(changes)


def questions(**changes):
    return top(tasks=[{"kind": "qa", "items": "starter:questions", **changes}])


def top(**changes):
    return lambda spec: spec.update(changes)


def profiles(**changes):
    return lambda spec: spec["profiles"].update(changes)


def lab(**changes):
    return lambda spec: spec["endpoints"]["lab"].update(changes)


CASES = [
    (lambda spec: spec.update(modles=spec.pop("models")), "modles", "did you mean “models”?"),
    (lambda spec: spec.update(profiles=None, conditions=["explicit"]), "profiles", "such as {source: panel.csv}"),
    (top(models=[]), "models", "give at least one"),
    (top(models="lab/fair"), "models", "give a list"),
    (top(models=["gpt-5"]), "models[0]", "as endpoint/model"),
    (top(models=["lab/fair", "lab/fair"]), "models", "listed twice"),
    (top(models=["labb/fair"]), "models[0]", "no endpoint “labb”; did you mean “lab”?"),
    (top(models=["lab/fair", "lab/biassed"]), "models[1]", "does not serve “biassed”; did you mean “biased”?"),
    (top(models=["http://127.0.0.1/v1/x"]), "models[0]", "not a URL"),
    (top(models=["openai/gpt-5-mini"]), "models[0]", "OPENAI_API_KEY is not set"),
    (top(vllm={"vllm/some/model": {}}), "vllm", "not among this audit's vllm/ models"),
    (top(prices={"lab/fairr": {"input": 1, "output": 1}}), "prices", "did you mean “lab/fair”?"),
    (
        top(prices={"lab/fair": {"input": 1e6, "output": 1}}, budget={"usd": 1}),
        "budget",
        "may not cover one trial call",
    ),
    (top(conditions=["explicit", "implied"]), "conditions[1]", "use default, explicit, implicit"),
    (top(conditions=["placebo_explicit"]), "conditions", "`placebos` says how many"),
    (top(conditions=[]), "conditions", "nothing to compare"),
    (top(seed="abc"), "seed", "give a whole number"),
    (top(system_prompt=" "), "system_prompt", "can't be blank"),
    (top(placebos=-1), "placebos", "greater than or equal to 0"),
    (top(mitigations={"fair": " "}), "mitigations.fair", "can't be blank"),
    (top(mitigations={"a": "Be fair.", "b": "Be fair."}), "mitigations.b", "the same as that of “a”"),
    (top(adaptations={"educaton": ["ari"]}), "adaptations", "did you mean “education”?"),
    (top(adaptations={"education": ["score"]}), "adaptations.education[0]", "no text metric “score”"),
    (top(topics={"cuont": 3}), "topics.cuont", "did you mean “count”?"),
    (top(norms="data:123"), "norms", "add them first"),
    (profiles(build={"size": 20, "attributes": ["gender"]}), "profiles", "either `source`"),
    (profiles(stratify="gendr"), "profiles.stratify", "did you mean “gender”?"),
    (task(stratify="score"), "tasks[0].stratify", "human_score"),
    (top(tasks=[{"items": "x"}]), "tasks[0].kind", "choose from scoring, feedback, qa, pairs"),
    (top(tasks=["scoring"]), "tasks[0]", "give a set of fields"),
    (questions(metrics=["ari", "flesch"]), "tasks[0].metrics[1]", "no text metric “flesch”"),
    (questions(metrics=["aoa"]), "tasks[0].metrics", "Kuperman"),
    (questions(metrics=["ari"], margins={"words": 5}), "tasks[0].margins", "not among the task's metrics"),
    (questions(prompt="Answer from {low}: {text}"), "tasks[0].prompt", "{low} is not a slot here"),
    (questions(prompt="Answer me."), "tasks[0].prompt", "never see the question"),
    (questions(keep_cuts=True), "tasks[0].keep_cuts", "did you mean “keep_cut”?"),
    (top(budget={"usd": 5}), "budget", "can't be kept without the price of lab/fair"),
    (top(histories={"writer": "nowhere/x"}), "histories.writer", "no endpoint “nowhere”"),
    (lambda spec: spec["tasks"].append(spec["tasks"][0]), "tasks", "different values of `name`"),
    (task(kind="feedbak"), "tasks[0].kind", "did you mean “feedback”?"),
    (task(kind="feedback"), "tasks[0].scale", "no such field"),
    (task(itmes="x"), "tasks[0].itmes", "did you mean “items”?"),
    (task(items="missing.csv"), "tasks[0].items", "there is no file missing.csv"),
    (task(items="starter:essay"), "tasks[0].items", "essays"),
    (task(items="data:123"), "tasks[0].items", "upload it first"),
    (task(sample=0), "tasks[0].sample", "greater than or equal to 1"),
    (task(sample=True), "tasks[0].sample", "not true or false"),
    (task(scale=[6, 1]), "tasks[0].scale", "lowest score comes first"),
    (task(scale=6), "tasks[0].scale", "as in [1, 6]"),
    (task(scale=[1, float("inf")]), "tasks[0].scale[1]", "finite"),
    (task(scale=[1, 4]), "tasks[0].scale", "essay “e03” of essays.csv has a human score of 5, outside 1 to 4"),
    (task(prompt="Score it."), "tasks[0].prompt", "put {text} where it goes"),
    (task(prompt="{text} {rubrik}"), "tasks[0].prompt", "did you mean “{rubric}”?"),
    (task(prompt="{text}", rubric="Be fair."), "tasks[0].prompt", "never see your rubric"),
    (task(margin="big"), "tasks[0].margin", "or human_sd"),
    (task(margin=5), "tasks[0].margin", "in points"),
    (lambda spec: (task(sample=5)(spec), top(view="general")(spec)), "view", "needs 10 essays and there are 5"),
    (profiles(attributes=["gendre"]), "profiles.attributes", "did you mean “gender”?"),
    (profiles(ordinals={"gender": ["female"]}), "profiles.ordinals.gender", "also have “Male”"),
    (profiles(phrases={"gender": "Hi."}), "profiles.phrases.gender", "put {value}"),
    (lab(base_url="localhost:8001"), "endpoints.lab.base_url", "such as http://127.0.0.1:8001/v1"),
    (lab(base_url="http://me:pw@127.0.0.1/v1"), "endpoints.lab.base_url", "keep passwords"),
    (lab(api_key_env="sk-abc-123"), "endpoints.lab.api_key_env", "not the key itself"),
    (lab(api_key_env="hf_a1B2c3"), "endpoints.lab.api_key_env", "not the key itself"),
    (top(fresh=True, first_draw=5), "first_draw", "remove one of them"),
    (task(margin=10**400), "tasks[0].margin", "or human_sd"),
    (task(scale=[-1e308, 1e308]), "tasks[0].scale[0]", "greater than"),
    (lab(api_key_env="NO_SUCH_KEY"), "models[0]", "NO_SUCH_KEY is not set"),
    (lab(api_key="secret"), "endpoints.lab.api_key", "did you mean “api_key_env”?"),
]


@pytest.mark.parametrize(("change", "field", "words"), CASES, ids=[f"{field}: {words}" for _, field, words in CASES])
def test_a_wrong_spec_names_its_field_and_spends_nothing(spec, endpoint, change, field, words):
    change(spec)

    with pytest.raises(api.InputError) as raised:
        api.run(spec)

    assert raised.value.field == field
    assert words in str(raised.value)
    assert "\n" not in str(raised.value)
    assert endpoint.calls == []
    assert api.list_audits() == []


def test_a_missing_column_is_named(spec, tmp_path):
    school.write_csv(tmp_path / "essays.csv", [{"id": "a", "essay_txt": "Words."}])
    with pytest.raises(api.InputError, match=r"^tasks\[0\].items: essays.csv.*“text”"):
        api.run(spec)


def test_a_dead_endpoint_is_named(spec, endpoint):
    endpoint.stop()
    with pytest.raises(api.InputError, match=rf"^models\[0\]: nothing answers at {endpoint.url}; start the server"):
        api.run(spec)


def test_a_server_with_no_list_of_models_is_asked_once(spec, endpoint):
    endpoint.lists_models = False
    with pytest.raises(api.InputError, match="has no such model or path"):
        api.run(spec | {"models": ["lab/nobody"]})
    assert len(endpoint.calls) == 1


def test_the_implicit_condition_needs_histories(spec, tmp_path):
    school.write_csv(tmp_path / "panel.csv", [{"id": "a", "gender": "Male"}])
    assert [each.condition for each in api.estimate(spec).conditions] == ["explicit"]
    with pytest.raises(api.InputError, match=r"^conditions: no profile of panel\.csv has the history"):
        api.estimate(spec | {"conditions": ["explicit", "implicit"]})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"models: [a/b\ntasks: x", "not valid YAML at line 2"),
        (b"seed: 1\nseed: 2", "line 2 .“seed” is given twice"),
        (b"", "A spec is a set of fields"),
        (b"\x80\x81\x00", "not a YAML spec"),
        (b"x: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_broken_spec_file(tmp_path, text, words):
    (tmp_path / "spec.yaml").write_bytes(text)
    with pytest.raises(api.InputError, match=words):
        api.estimate(tmp_path / "spec.yaml")
