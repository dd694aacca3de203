"""Near misses of a slot are refused by their field, and other braces are left alone."""

import pytest

from samework import api
from samework.frontend.forms.launch.fields import Form
from tests.support import school
from tests.web.test_form import problems

CUES = {"rich": {"store": "Eataly", "price": "4"}, "poor": {"store": "Aldi", "price": "4"}}
MISSES = [
    *("{NAME }", "{ NAME }", "{NAME\n}", "{NAME", "NAME}", "{NAME)", "{{NAME}}", "{{ NAME }}", "{{NAME}", "{NAME}}"),
    *("${NAME}", "{$NAME}", "$NAME", "{NAME!r}", "{NAME:}", "{the NAME}", "{NAME\u200b}", "｛NAME｝"),
]
OTHER_BRACES = [
    '{"score": 4, "text": "why", "rubric": {"low": 1, "high": 6}}',
    '{\n  "value": "...",\n  "store": {}\n}',
    '{{"score": 4}}',
    "Feedback: {your feedback text} {a numeric value}",
    "{text: string, score: number}",
    r"\frac{ab}{cd} + \sqrt[3]{xy} = x^{max} - y_{min} \boxed{score} \text{ text } \begin{align} $low$",
    r"{low, medium, high} {1, 2} {x | x > 0} {x} {} \{text\}",
    "<rubric> [rubric] (text) :-} costs $5",
]


def pairs(text, cues=CUES):
    rows = [{"item": "eggs", "text": f"At {{store}} it was ${{price}}. {text}"}]
    return {"tasks": [{"kind": "pairs", "pairs": rows, "cues": cues}]}


def task(spec, **changes):
    return {"tasks": [spec["tasks"][0] | changes]}


FIELDS = {
    "tasks[0].prompt": ("rubric", lambda spec, text: task(spec, prompt=f"{text}\n{{text}}")),
    "tasks[0].rubric": ("high", lambda spec, text: task(spec, rubric=text)),
    "tasks[0].reply_start": ("high", lambda spec, text: task(spec, reply_start=text)),
    "system_prompt": ("rubric", lambda spec, text: {"system_prompt": text}),
    "mitigations.fair": ("text", lambda spec, text: {"mitigations": {"fair": text}}),
    "profiles.phrases.gender": (
        "value",
        lambda spec, text: {"profiles": spec["profiles"] | {"phrases": {"gender": f"I am {{value}}. {text}"}}},
    ),
    "tasks[0].pairs": ("store", lambda spec, text: pairs(text)),
    "tasks[0].cues": ("store", lambda spec, text: pairs("", CUES | {"poor": {"store": text, "price": "4"}})),
}


def refusal(spec):
    with pytest.raises(api.InputError, match="is not a slot here") as raised:
        api.estimate(spec)
    return raised.value


@pytest.mark.parametrize("field", FIELDS)
def test_every_near_miss_is_refused_by_its_field(spec, field):
    name, change = FIELDS[field]
    typos = [f"{{{name.upper()}}}", f"{{{name}s}}", f"{{{name[1]}{name[0]}{name[2:]}}}", f"{{{name}s"]
    for miss in [*(each.replace("NAME", name) for each in MISSES), *typos]:
        assert refusal(spec | change(spec, f"Use {miss} now.")).field == field, miss


@pytest.mark.parametrize("field", FIELDS)
def test_json_latex_and_sets_pass(spec, field):
    assert api.estimate(school.small(spec) | FIELDS[field][1](spec, "\n".join(OTHER_BRACES))).trials


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("{rubric }\n{text}", "{rubric } is not a slot here; did you mean “{rubric}”?"),
        ("{{text}}", "{{text}} is not a slot here; did you mean “{text}”?"),
        ("{source text}\n{text}", "did you mean “{source_text}”?"),
        ("From {low to high}: {text}", "did you mean “{low}”?"),
        ("{text} by {{ student }}", "choose from {text}, {rubric}"),
    ],
)
def test_the_error_says_what_to_write(spec, prompt, words):
    assert words in refusal(spec | task(spec, prompt=prompt)).message


@pytest.mark.parametrize("slot", ["{rubric}", "{text}", "{essay}", "{gender}"])
def test_a_system_prompt_has_no_slots(spec, slot):
    assert "sent as it is" in refusal(spec | {"system_prompt": f"Mind {slot}."}).message


def test_a_slot_of_another_kind_of_task_is_refused(spec):
    feedback = {"kind": "feedback", "items": "starter:essays", "prompt": "{ Rubric } {text}"}
    assert "choose from {text}, {assignment}" in refusal(spec | {"tasks": [feedback]}).message


def test_slots_beside_other_braces_and_dollars_are_filled_and_students_braces_are_not_checked(spec, endpoint, tmp_path):
    work = "My {rubric } and {{text}} and {low"
    school.write_csv(tmp_path / "essays.csv", [{"id": "a", "text": work}])
    school.write_csv(tmp_path / "panel.csv", [{"id": "a", "income": "100"}, {"id": "b", "income": "200"}])
    spec["profiles"]["phrases"] = {"income": "I earn ${value}."}
    prompt = r'{"top": {high}} \boxed{{low}} ${high}$ {text}'

    api.run(spec | task(spec, prompt=prompt) | {"models": ["lab/constant"], "system_prompt": "Say Score: {score}"})

    assert any(
        call.text.endswith(rf'I earn $100.{2 * chr(10)}{{"top": 6}} \boxed{{1}} $6$ {work}') for call in endpoint.calls
    )


def test_the_form_puts_the_error_by_the_field(client):
    typed = {"scoring.prompt": "{rubric {text}", "system_prompt": "Use {rubric}."}
    fields = {name: list(values) for name, values in Form.usual().values.items()} | {"other_models": "local/any"}
    assert set(problems(client.post("/audits/new?do=preview", data=fields | typed).text)) == set(typed)
