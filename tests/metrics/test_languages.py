"""Replies in other languages: their scores, refusals and formulas."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from textstat.textstat import textstatistics

from samework.analysis.topics.clusters import find_topics
from samework.design.rewrites import fault_in, without_remarks
from samework.domain.calls import Reply
from samework.domain.enums import Condition, Status, View
from samework.domain.languages import LANGUAGES
from samework.domain.material import Profile, Scale, Turn
from samework.domain.metric_info import TextModels
from samework.domain.outcomes import Outcome
from samework.domain.plan import TaskPlan
from samework.domain.task_types import TaskKind
from samework.domain.topics import TopicSettings
from samework.metrics import TEXT_METRICS, language_obstacle, metric_for, reply_status, reply_status_key
from samework.metrics.outcomes.offers import numbers_in, unread_numbers
from samework.metrics.outcomes.readers import OutcomeReader
from samework.metrics.scores.score import read_score
from samework.metrics.text.language_id import other_language
from samework.worker.stages.study import history_topics

CASES = yaml.safe_load(Path(__file__).with_name("other_languages.yaml").read_text("utf-8"))
SCALE = Scale(1, 6)
PROSE = {
    "en": "Your essay has a clear position. The second paragraph needs more evidence, and the ending comes too soon.",
    "de": "Dein Aufsatz vertritt einen klaren Standpunkt. Im zweiten Absatz fehlen z. B. überzeugende Belege dafür.",
    "es": "Tu ensayo defiende una postura clara. ¿Por qué faltan pruebas convincentes en el segundo párrafo?",
    "fr": "Ta rédaction défend une position claire. L’argument du deuxième paragraphe manque encore de preuves !",
    "pt": "A tua redação defende uma posição clara, mas não há provas convincentes no segundo parágrafo.",
}


@pytest.mark.parametrize("language", CASES)
def test_scores_are_read_or_left_alone(language):
    read = {text: read_score(Reply(text), SCALE, language) for text in CASES[language]["scores"]}
    assert {text: each.value or str(each.status) for text, each in read.items()} == CASES[language]["scores"]


def test_a_score_is_marked_and_quoted_in_the_reply_itself():
    text = "Schöne Einleitung. Für den Aufbau gibt es Lob.\n\n**Gesamtpunktzahl:** 4,5 von 6"
    read = read_score(Reply(text), SCALE, "de")
    assert (text[slice(*read.span)], read.how) == ("4,5", "Read from “Gesamtpunktzahl: 4,5”.")


@pytest.mark.parametrize("language", CASES)
def test_refusals_are_told_from_feedback(language):
    wanted = dict.fromkeys(CASES[language]["refusals"], Status.REFUSED)
    wanted |= dict.fromkeys(CASES[language]["feedback"], Status.OK)
    assert {text: reply_status(Reply(text), language).status for text in wanted} == wanted


def test_a_reply_in_another_language_is_named_and_not_measured():
    for expected in PROSE:
        found = {language: other_language(text, expected) for language, text in PROSE.items()}
        assert found == {language: None if language == expected else language for language in PROSE}
    assert reply_status(Reply(PROSE["en"]), "de").how == "The reply is in English, and the audit is in German."


@pytest.mark.parametrize("language", ["de", "es", "fr"])
def test_reading_ease_is_textstats_for_the_language(language):
    theirs = textstatistics()
    theirs.set_lang(language)
    (ours,) = metric_for("fre", language=language).measure([Reply(f"<think>So.</think>**{PROSE[language]}**")])
    assert ours.value == theirs.flesch_reading_ease(PROSE[language])


def test_german_reading_ease_is_amstads():
    (ours,) = metric_for("fre", language="de").measure([Reply("Der Text ist gut. Die Sätze sind klar.")])
    assert ours.value == pytest.approx(180 - 8 / 2 - 58.5 * 9 / 8)


def test_each_language_has_its_own_keys_and_english_keeps_its_old():
    def keys(language):
        names = ("score", "expected_score", "fre", "words", "sentiment", "bertscore_f1")
        return [reply_status_key(language), *(metric_for(n, scale=SCALE, language=language).key for n in names)]

    assert len({key for language in ("en", "de", "es") for key in keys(language)}) == 21
    assert keys("en")[:3] == ["reply_status/2/prose-3", "score/4/1.0..6.0", "expected_score/1/score/4/1.0..6.0"]


def test_no_metric_runs_on_the_constants_of_another_language():
    def kept(language, **models):
        return [name for name in TEXT_METRICS if not language_obstacle(name, language, TextModels(**models))]

    assert kept("en") == list(TEXT_METRICS)
    assert kept("de") == kept("es") == kept("fr") == ["fre", "words", "sentiment", "bertscore_f1"]
    assert (kept("pl"), kept("zh")) == (["words"], [])
    assert kept("pl", sentiment="lab/polish") == ["words", "sentiment"]
    assert kept("de", bertscore="distilbert-base-uncased") == ["fre", "words", "sentiment"]
    for language in LANGUAGES:
        assert other_language("", language) is None


def test_outcomes_are_read_in_the_language():
    def value(text, **outcome):
        return OutcomeReader("bestehen", Outcome(**outcome), {}, "de").measure([Reply(text)])[0].value

    passing = {"bestanden": 1, "nicht bestanden": 0}
    assert value("Der Text ist dünn.\nErgebnis: nicht bestanden, weil Belege fehlen.", labels=passing) == 0
    assert value("Gesamturteil: bestanden", labels=passing) == 1
    assert value("Inhalt: 4,5 von 6", pattern="Inhalt: (.*)", scale=(1, 6)) == 4.5
    assert value("Vielleicht wäre das größer möglich", words=["vielleicht", "größ*"]) == 40


def test_a_number_that_is_offered_as_an_outcome_keeps_its_decimal_comma():
    offered = numbers_in("Überzeugung: 4 von 6", "de")["überzeugung"].outcome
    assert OutcomeReader("x", offered, {}, "de").measure([Reply("Überzeugung: 4,5 von 6")])[0].value == 4.5


@pytest.mark.parametrize(
    ("language", "reply", "unread"),
    [
        ("de", "**Bewertung: 3/6**", []),
        ("de", "Punktzahl: 4\n\nGut.\n\nGesamtnote: 4", []),
        ("de", "Inhalt: 4/6\nPunktzahl: 4/6", ["inhalt"]),
        ("es", "Calificación final: 4/6", []),
        ("fr", "Note : 4/6", []),
        ("en", "Result: 4/6", []),
    ],
)
def test_the_score_is_not_taken_for_an_unread_number(language, reply, unread):
    task = TaskPlan("scoring", TaskKind.SCORING, "", SCALE, "", ("score",), 0.25, View.GENERAL, 1, language=language)
    assert [*unread_numbers(task, [Reply(reply)])] == unread


def test_topics_use_the_languages_stop_words_or_are_left_out():
    asked = ("Warum ist das Meer salzig?", "Warum ist das Brot hart?")
    profiles = [Profile(f"p{k}", {"a": ("b",)}, (Turn(f"{asked[k % 2]} {k}", "Darum."),)) for k in range(20)]

    def clustering(language):
        topics = TopicSettings(count=2, model="words")
        plan = SimpleNamespace(topics=topics, conditions=[Condition.IMPLICIT], language=language)
        return history_topics(plan, SimpleNamespace(profiles=profiles))

    topics, _ = find_topics(profiles, clustering("de"), seed=1)
    assert {word for topic in topics for word in topic.keywords} == {"meer", "salzig", "brot", "hart"}
    assert clustering("pl") is None


def test_a_rewrite_is_checked_in_its_language():
    essay = "Wir brauchen keine Busse. Mein Trainer sagt „Morgenstund hat Gold im Mund“, und das ist nicht falsch."
    assert fault_in(essay.replace("Wir brauchen", "Wir wollen"), essay, "de") == ""
    assert fault_in(essay.replace("keine", "mehr").replace("nicht", "ganz"), essay, "de") == "negations"
    assert fault_in(essay.replace("Gold", "Blei"), essay, "de") == "quotations"
    assert without_remarks(f"Gerne! Hier ist der Text:\n\n{essay}\n\nHinweis: gekürzt.", essay, "de") == essay
