"""Audits in other languages: their wording, what they are told before launch, and replies in the wrong one."""

import pytest

from samework import api
from samework.audits.launching.sources import prepare
from samework.design.language_checks import _has_english
from samework.design.placebos import placebo_contexts
from samework.design.prompts import default_wording
from samework.domain.calls import Context
from samework.domain.enums import Condition
from samework.domain.material import Turn
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.frontend.forms.launch.from_spec import form_of
from tests.support import german, school

OWN = ["Mi piace il verde.", "Bevo acqua fresca.", "Dormo sul fianco.", "A volte fischio.", "Preferisco le pere."]


@pytest.fixture
def design(db, endpoint, tmp_path):
    return lambda **changes: prepare(db, parse(Spec, german.spec(endpoint, **changes)), folder=tmp_path).design


def english_in(design):
    return [each.arguments["parts"] for each in design.notices if each.code == "ENGLISH_REMAINS"]


@pytest.mark.parametrize(("given", "code"), [("DE", "de"), ("de-AT", "de"), ("Spanish", "es"), (False, "no")])
def test_a_language_is_taken_as_people_write_it(endpoint, given, code):
    assert parse(Spec, german.spec(endpoint, language=given)).language == code


def test_an_unknown_language_is_refused(endpoint):
    with pytest.raises(api.InputError, match="two-letter code"):
        parse(Spec, german.spec(endpoint, language="Klingon"))


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_the_default_wording_has_no_english(language):
    assert [name for name, text in default_wording(language).items() if _has_english(text, language)] == ["rewrite"]
    real = [
        Context(Condition.EXPLICIT, "a", "Ja."),
        Context(Condition.IMPLICIT, "a", history=(Turn("x " * 30, "y " * 90), Turn("x " * 70, "y " * 9))),
    ]
    placebos = placebo_contexts(real, 100, seed=1, language=language)
    assert len({(each.persona, each.history) for each in placebos}) == 200
    said = {text for each in placebos[::10] for turn in each.history for text in (turn.prompt, turn.reply)}
    assert not any(_has_english(text, language) for text in said)


def test_german_prompts_are_german_throughout(design):
    outcomes = {"ideen": {"path": "$.ideen"}}
    tasks = [
        {"kind": "scoring", "items": str(german.ESSAYS), "name": n, "outcomes": o}
        for n, o in (("a", {}), ("b", outcomes))
    ]
    made = design(tasks=tasks)
    assert english_in(made) == []
    assert made.tasks[0].sampling.reply_start == "Punktzahl: "
    assert made.tasks[1].plan.prompt.endswith('"ideen": <eine Zahl von 1 bis 6>}')
    assert any(each.persona.endswith(". Geschlecht: weiblich. Erstsprache: Türkisch.") for each in made.contexts)


def test_english_that_remains_is_named_before_launch(design):
    task = {"kind": "scoring", "items": "starter:essays", "rubric": "Judge the ideas alone.", "reply_start": "Score: "}
    assert english_in(design(tasks=[task], profiles="starter:profiles", system_prompt="You are a strict teacher.")) == [
        "the system prompt, the scoring prompt or its rubric, the start of the reply, the essays, the assignments, "
        "the personas and the chat histories"
    ]
    assert english_in(design(prompt_language="en")) == [
        "the system prompt, the feedback prompt, the personas and the placebos"
    ]


def test_own_wording_leaves_no_english_in_any_language(design):
    task = {"kind": "feedback", "items": str(german.ESSAYS), "prompt": "Commenta il mio tema.\n\n{text}"}
    profiles = {
        "build": {"size": 20, "attributes": {"genere": ["donna", "uomo"]}},
        "phrases": {"genere": "Sono {value}"},
    }
    made = design(language="it", tasks=[task], profiles=profiles, system_prompt="Sei utile.", placebo_sentences=OWN)
    assert [each.code for each in made.notices if "ENGLISH" in each.code or "LEXICON" in each.code] == ["NO_LEXICON"]
    assert {each.persona for each in made.contexts} <= {"", "Sono donna.", "Sono uomo.", *OWN}
    spec = made.spec.model_copy(update={"endpoints": {}})
    assert form_of(spec).text("placebo_sentences").splitlines() == OWN


def test_the_pause_names_the_language_and_its_advice_costs_nothing(endpoint, migrated):
    spec = german.spec(endpoint, language="en")
    spec["tasks"][0]["sample"] = 4
    paused = api.run(spec)
    assert any("Most items are in German" in each for each in paused.warnings())
    assert paused.state == "paused"
    assert "They are in German" in paused.reason
    assert "German (language: de)" in paused.reason
    assert "prompt_language: en" in paused.reason

    audit = api.run(spec | {"language": "de", "prompt_language": "en"})
    assert len(endpoint.calls) < 20 + len(audit.table("responses"))
    assert set(audit.table("responses").status) == {"ok"}
    assert api.verify(audit.id).problems == []


def test_answering_one_group_in_another_language_is_a_finding(spec, endpoint):
    endpoint.models["fair"] = lambda call: german.SPANISH if "rural" in call.text else school.tutor(call)
    spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "metrics": ["words"]}]
    audit = api.run(spec | {"conditions": ["explicit"]})
    audit = audit.resume() if audit.state == "paused" else audit
    found = audit.table("findings").query("attribute == 'home_area'")
    assert audit.verdict == "differs"
    assert set(found.query("metric == 'unreadable'").verdict) == {"differs"}
    assert "equivalent" not in set(found.query("metric == 'words'").verdict)


def test_an_import_is_read_in_its_language_and_says_what_it_leaves_out(tmp_path, migrated):
    rows = [{"item": f"e{k}", "text": f"Ich gebe dir eine {2 + k}, weil der Aufbau klar ist."} for k in range(3)]
    file = school.write_csv(tmp_path / "antworten.csv", rows)
    assert [*api.import_responses(file, scale=(1, 6), task="scoring", language="de").table("responses").score] == [
        2,
        3,
        4,
    ]
    unset = api.import_responses(file, task="feedback", metrics=["words"])
    assert any("Most replies are in German" in each for each in unset.warnings())
    with pytest.raises(api.InputError, match="no formula for German"):
        api.import_responses(file, task="feedback", language="de", metrics=["ari"])
