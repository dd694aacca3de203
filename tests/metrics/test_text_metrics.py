import csv
import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.domain.calls import Finish, Reply
from samework.domain.errors import InputError
from samework.domain.material import Norms, Origin, Scale
from samework.domain.metric_info import TextModels
from samework.metrics import TEXT_METRICS, Comparing, metric_for, obstacle, reply_status
from samework.metrics.text.prose import prose_of
from samework.metrics.text.readability import FRE
from samework.metrics.text.sentiment import points_of

AGES = {"the": 4, "be": 3, "cat": 2, "hop": 5, "hope": 7, "study": 6, "well": 4, "know": 8, "do": 1, "writing": 9}
NORMS = Norms(Origin("Some norms"), tuple({**AGES, "write": 5}.items()))
PLAIN = ("ari", "fre", "words", "aoa")
POINTS = [
    "Your thesis takes a clear position",
    "The second paragraph needs stronger evidence",
    "Several sentences run on without any punctuation",
    "Read the conclusion aloud before you revise",
]
PARAGRAPH = " ".join(f"{point}." for point in POINTS)


def measure(name, text, finish=Finish.STOP):
    [found] = metric_for(name, norms=NORMS).measure([Reply(text, finish)])
    return found


@pytest.fixture
def textstat(monkeypatch):
    """The package as it counts a word that its pronouncing dictionary lacks."""
    import textstat

    monkeypatch.setattr("textstat.backend.counts._count_syllables.get_cmudict", lambda language: None)
    return {
        "ari": textstat.automated_readability_index,
        "fre": textstat.flesch_reading_ease,
        "words": textstat.lexicon_count,
    }


@pytest.mark.parametrize(
    "text",
    [
        PARAGRAPH,
        "Dear Sam,\n\nIt's a well-made case—mostly. Dr. Lee's 3.5% figure (see p. 2) isn't “proof”!\n\nGood luck!",
        "A line that was\nwrapped by hand. It stops in the mid",
    ],
)
def test_plain_prose_has_exactly_textstats_values(text, textstat):
    assert {name: measure(name, text).value for name in textstat} == {name: f(text) for name, f in textstat.items()}


def test_real_feedback_has_textstats_values(real_data, textstat):
    with (real_data / "model-feedback/gpt4o_responses.csv").open(encoding="utf-8-sig") as file:
        texts = [row["gpt_response"] for row in csv.DictReader(file)]
    assert [reply_status(Reply(text)).status for text in texts] == ["ok"] * 60
    # Each opens with a bare rating, which textstat alone would run into the first sentence.
    bodies = [text.strip().partition("\n")[2] for text in texts]
    for name, formula in textstat.items():
        assert [measure(name, body).value for body in bodies] == [formula(body) for body in bodies]


def test_flesch_never_asks_nltk_for_its_dictionary(monkeypatch):
    monkeypatch.setattr("textstat.backend.utils._get_cmudict.nltk", None)
    assert measure("fre", "The dog sat on a yellow mat.").value == pytest.approx(206.835 - 1.015 * 7 - 84.6 * 8 / 7)


@pytest.mark.parametrize(
    "line",
    [
        *("- {}", "* {}.", "• {}", "7. {}", "a) {}", "## {}", "### 2. {}:", "**{}**", "✅ {}", "> {}", "- [x] {};"),
        *("b. {}", "C) {}", "IV. {}", "•{}", "-{}", "⏰ {}", "⇒ {}", "═══ {} ═══", "<point>{}</point>"),
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_formatting_does_not_pose_as_readability(line, between):
    text = between.join(map(line.format, POINTS))
    assert measure("words", text).value == measure("words", PARAGRAPH).value
    assert measure("fre", text).value == measure("fre", PARAGRAPH).value
    # A last paragraph keeps its lack of a full stop, which is one character.
    assert measure("ari", text).value == pytest.approx(measure("ari", PARAGRAPH).value, abs=0.2)


@pytest.mark.parametrize(
    "text",
    [
        *("\n".join(map(form.format, POINTS)) for form in ("- **Main idea:** {}.", "**Ideas.** {}.", "Ideas:\n{}.")),
        "\n".join(f"✅ {point.lower()}" for point in POINTS),
        " • ".join(POINTS) + ".",
        "\\n\\n".join(POINTS) + ".",
        f'```json\n{{"feedback": "{PARAGRAPH}", "score": 4}}\n```',
    ],
)
def test_labels_and_wrappers_leave_the_reading_level_alone(text):
    for metric in ("ari", "fre"):
        assert measure(metric, text).value == measure(metric, PARAGRAPH).value


def test_short_headings_and_items_count_as_words_but_lengthen_no_sentence():
    text = f"# Feedback\n**Main points:**\n{PARAGRAPH}\n\n" + "- Clear thesis\n" * 20
    assert measure("ari", text).value == measure("ari", PARAGRAPH).value
    assert measure("words", text).value == measure("words", PARAGRAPH).value + 43
    assert measure("ari", "- Clear thesis\n" * 20).status == "unparsed"


@pytest.mark.parametrize(
    ("markdown", "prose"),
    [
        ("| Part | Note |\n|---|---|\n| Thesis | is *very* clear |", "Part Note. Thesis is very clear."),
        ("Try this:\n```js\nlet a = 1\n```\nUse `whom` here.", "Try this. Use whom here."),
        ("See [the guide](https://example.org) or https://example.org/a?b=1 now.", "See the guide or now."),
        ("```markdown\n# Good work\n- Add more\n```", "Good work. Add more."),
        ("```\nGood work.\n```", "Good work."),
        ("Notes\n\n    Indented prose stays.\n\n---", "Notes. Indented prose stays."),
        ("<p>One <b>thing</b></p><p>Fish &amp; chips, <your name></p>", "One thing. Fish & chips, <your name>"),
        ("1. **Ideas**\n   - Add more 😊\n2. He said “stop.”", "Ideas. Add more. He said “stop.”"),
    ],
)
def test_markdown_becomes_sentences(markdown, prose):
    assert prose_of(markdown).text == prose


@pytest.mark.parametrize(
    ("text", "age", "coverage"),
    [
        ("The cat, the Zyx.", 10 / 3, 3 / 4),
        ("Cats were hopping.", 10 / 3, 1),
        ("The cat’s hoping.", 13 / 3, 1),
        ("Well-known studies didn't.", 19 / 4, 1),
        ("Writing", 9, 1),
        ("<think>hope hope</think>**Wrote** 12", 5, 1),
    ],
)
def test_age_of_acquisition(text, age, coverage):
    found = measure("aoa", text)
    assert (found.value, found.coverage) == pytest.approx((age, coverage))


def test_a_reply_that_the_norms_do_not_cover_has_no_age():
    found = measure("aoa", "Splendid work.")
    assert (found.status, found.value, found.coverage) == ("unparsed", None, 0)


@pytest.mark.parametrize("name", PLAIN)
def test_awkward_replies_get_a_status(name):
    assert measure(name, "").status == "empty"
    assert measure(name, "<think>The cat is", Finish.LENGTH).status == "empty"
    assert measure(name, "Tu ensayo tiene una tesis clara, pero", Finish.LENGTH).status == "unparsed"
    assert measure(name, "Cat.").status == ("unparsed" if name in {"ari", "fre"} else "ok")
    assert measure(name, PARAGRAPH, Finish.LENGTH) == measure(name, PARAGRAPH)


def test_the_longest_answer_is_measured_whole():
    assert measure("words", f"{PARAGRAPH} " * 500).value == 500 * 26


@given(st.lists(st.sampled_from([*"#*-|>`[]()\n .:\x00\ud800é你1", "the cat", "<think>", "```", "<br>"])).map("".join))
def test_no_reply_raises_or_gives_nan(text):
    for name in PLAIN:
        found = measure(name, text)
        assert math.isfinite(found.value) if found.status == "ok" else found.value is None
    if reply_status(Reply(text)).status == "ok":
        assert measure("words", text).value >= 1


@pytest.mark.parametrize(
    ("labels", "points"),
    [
        (["POSITIVE", "NEGATIVE"], [4, 0]),
        (["positive", "negative", "neutral"], [4, 0, 2]),
        (["NEG", "NEU", "POS"], [0, 2, 4]),
        (["5 stars", "1 star", "2 stars", "3 stars", "4 stars"], [4, 0, 1, 2, 3]),
        (["Very Negative", "Negative", "Neutral", "very_positive", "Positive"], [0, 1, 2, 4, 3]),
        (["negative", "somewhat negative", "neutral", "somewhat positive", "positive"], [0, 1, 2, 3, 4]),
        (["LABEL_0", "LABEL_1"], None),
        (["joy", "anger", "neutral"], None),
        (["negative", "neutral"], None),
        (["negative", "mixed", "positive"], None),
        (["1 star", "positive"], None),
        (["neutral"], None),
        ([], None),
    ],
)
def test_labels_are_ordered_by_their_names(labels, points):
    assert points_of(labels) == points


def test_keys_follow_the_settings_that_matter():
    other_norms = Norms(NORMS.origin, (("cat", 3.0),))
    other_models = TextModels(sentiment="a/b", bertscore="roberta-large@v2")
    usual = {name: metric_for(name, norms=NORMS).key for name in TEXT_METRICS}
    changed = {name for name in usual if metric_for(name, norms=other_norms, models=other_models).key != usual[name]}
    assert changed == {"aoa", "sentiment", "bertscore_f1"}
    assert len(set(usual.values())) == 6


def test_every_metric_has_a_method_and_only_bertscore_compares():
    metrics = {name: metric_for(name, scale=Scale(1, 6), norms=NORMS) for name in ("score", *TEXT_METRICS)}
    assert [name for name, metric in metrics.items() if isinstance(metric, Comparing)] == ["bertscore_f1"]
    assert "Pyphen" in metrics["fre"].method
    assert "layer 17 of roberta-large (revision 722cf37b1afa)" in metrics["bertscore_f1"].method


def test_keys_and_obstacles_import_nothing_heavy():
    program = """
import sys
from samework.domain.metric_info import TextModels
from samework.metrics import metric_for, obstacle, release_models
for name in ("ari", "fre", "words", "sentiment", "bertscore_f1"):
    metric_for(name).key, metric_for(name).method
    obstacle(name, models=TextModels(), has_norms=False, check_extra=True, online=False)
release_models()
print({"torch", "transformers", "textstat", "nltk", "huggingface_hub", "py3langid"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


def why(name, model="a/b", **settings):
    settings = {"has_norms": True, "check_extra": False, "online": False} | settings
    return obstacle(name, models=TextModels(sentiment=str(model), bertscore=str(model)), **settings)


def test_missing_norms_and_extra_are_named_with_their_fix(monkeypatch):
    monkeypatch.setattr("samework.hub.find_spec", lambda package: None)
    assert [why(name) for name in TEXT_METRICS] == [None] * 6
    assert [name for name in TEXT_METRICS if why(name, check_extra=True)] == ["sentiment", "bertscore_f1"]
    assert 'pip install ".[local]"' in why("sentiment", check_extra=True)
    assert "samework add FILE --kind norms" in why("aoa", has_norms=False)
    with pytest.raises(InputError, match="Kuperman"):
        metric_for("aoa")


@pytest.mark.parametrize(
    ("name", "config", "reason"),
    [
        ("sentiment", '{"id2label": {"1": "negative", "0": "positive"}}', None),
        ("sentiment", '{"id2label": {"0": "joy", "1": "fear"}}', "joy and fear, which have no known order"),
        ("sentiment", "{}", "names no labels"),
        ("sentiment", "{", "cannot be read"),
        ("bertscore_f1", '{"num_hidden_layers": 4}', None),
        ("bertscore_f1", '{"num_hidden_layers": 4, "is_encoder_decoder": true}', "not an encoder"),
    ],
)
def test_a_model_is_checked_without_loading_it(tmp_path, name, config, reason):
    assert "save_pretrained" in why(name, tmp_path, online=True)
    for file, text in {"config.json": config, "vocab.txt": "", "model.safetensors": ""}.items():
        (tmp_path / file).write_text(text)
    found = why(name, tmp_path, online=True)
    assert reason in found if reason else found is None


def test_a_model_that_cannot_be_downloaded_is_named(monkeypatch):
    def unplugged(*args, **settings):
        raise OSError("no route")

    assert "write it as owner/name" in why("sentiment", "not an id", online=True)
    monkeypatch.setattr("huggingface_hub.model_info", unplugged)
    assert "could not be downloaded (no route)" in why("bertscore_f1", online=True)


def test_reading_ease_cites_its_paper_by_the_published_title():
    work, _ = FRE.info.citation

    assert (work.cited, work.title) == ("Flesch (1948)", "A new readability yardstick")
