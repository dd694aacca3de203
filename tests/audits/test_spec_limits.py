"""A spec is refused for its size before anything in it is expanded."""

import pytest
import yaml

from samework import api
from samework.domain.spec_io import spec_from_yaml
from tests.web.test_form import problems

START = "models: [local/any]\ntasks: [{kind: pairs, items: 'starter:worksheets'}]\n"


def doubling(first, then, levels=6):
    lines = [f"x{k}: &x{k} {then.replace('ALIASES', ', '.join([f'*x{k - 1}'] * 9))}" for k in range(1, levels + 1)]
    return "\n".join([f"x0: &x0 {first}", *lines, f"endpoints: {{lab: {{preset: *x{levels}}}}}"])


LISTS = doubling("a", "[ALIASES]")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LISTS, "100,000 values"),
        (doubling("{a: 1}", "{<<: [ALIASES]}"), "100,000 values"),
        (doubling("a" * 10_000, "[ALIASES]", 3), "5,000,000 characters"),
        ("#" * 5_000_001, "5,000,000 characters"),
        ("name: &a [*a]", "20 deep"),
        ("name: " + "[" * 5000, "20 deep"),
        ("seed: " + "1:" * 1000 + "1", "line 3"),
        *((f"name: {value}", "line 3") for value in ("!!bool x", "!!int ''", "!!timestamp x", "2026-13-45")),
    ],
    ids=range(11),
)
def test_a_file(tmp_path, text, words):
    (tmp_path / "spec.yaml").write_text(START + text)
    with pytest.raises(api.InputError, match=words):
        api.estimate(tmp_path / "spec.yaml")


def test_the_forms_yaml(client):
    assert (
        "100,000 values" in problems(client.post("/audits/new?do=preview", data={"yaml": START + LISTS}).text)["yaml"]
    )


def test_a_dict_that_shares_its_parts():
    with pytest.raises(api.InputError, match="100,000 values"):
        api.estimate(yaml.safe_load(START + LISTS))


def test_json(client):
    response = client.post("/api/v1/estimate", json=yaml.safe_load(START) | {"name": [0] * 100_000})
    assert (response.status_code, "100,000 values" in response.text) == (422, True)


def test_only_the_first_hundred_errors_are_worded():
    with pytest.raises(api.InputError) as raised:
        api.estimate(yaml.safe_load(START) | {f"field{k}": 1 for k in range(500)})
    assert len(raised.value.others) == 100


def test_ordinary_anchors_and_merges_work():
    text = """
    models: [&model local/any]
    histories: {writer: *model}
    tasks:
      - &task {kind: pairs, items: "starter:worksheets", repeats: 3}
      - {<<: *task, name: again, repeats: 5}
    """
    spec = spec_from_yaml(text, name="spec")
    assert (spec.histories.writer, [(task.label, task.repeats) for task in spec.tasks]) == (
        "local/any",
        [("pairs", 3), ("again", 5)],
    )
