import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

from samework.domain.calls import Reply
from samework.domain.errors import SameworkError
from samework.domain.metric_info import TextModels
from samework.metrics import metric_for, release_models
from samework.metrics.text import networks
from samework.metrics.text.prose import prose_of
from samework.metrics.text.sources import source_of

pytestmark = pytest.mark.model

LIGHT = TextModels(
    sentiment="distilbert/distilbert-base-uncased-finetuned-sst-2-english", bertscore="distilbert-base-uncased"
)
PRAISE, BLAME = "This is a wonderful, moving essay.", "The argument is dull and the spelling is poor."
WORDS = ["the", "essay", "is", "good", "bad", "."]
AWKWARD = [Reply(""), Reply("Good"), Reply("Tu ensayo tiene una tesis clara."), Reply("The essay is good. " * 500)]


@pytest.fixture(scope="module", autouse=True)
def released():
    yield
    release_models()


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A classifier with random weights, which reads 14 tokens at a time."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny")
    vocabulary = {token: number for number, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS])}
    BertTokenizer(vocabulary).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 4}
    labels = dict(enumerate(["positive", "negative", "neutral"]))
    torch.manual_seed(0)
    config = BertConfig(vocab_size=11, max_position_embeddings=16, initializer_range=0.4, id2label=labels, **sizes)
    BertForSequenceClassification(config).save_pretrained(folder)
    return TextModels(sentiment=str(folder), bertscore=str(folder))


def sentiment(models, *texts):
    return [each.value for each in metric_for("sentiment", models=models).measure([Reply(text) for text in texts])]


def compare(models, *pairs):
    return metric_for("bertscore_f1", models=models).compare([(Reply(a), Reply(b)) for a, b in pairs])


def pipeline_values(model, points, texts):
    from transformers import pipeline

    classify = pipeline("text-classification", str(source_of(model).fetch()), top_k=None, device="cpu")
    return [sum(points[each["label"]] * each["score"] for each in labels) for labels in classify(texts)]


def package_values(pairs):
    from bert_score import score, utils

    folder, layer = source_of(LIGHT.bertscore).fetch(), utils.model2layers[LIGHT.bertscore]
    answers, references = ([prose_of(text).text for text in side] for side in zip(*pairs, strict=True))
    return score(answers, references, model_type=str(folder), num_layers=layer, batch_size=1)[2].tolist()


def test_sentiment_is_the_expected_label_of_the_transformers_pipeline():
    praise, blame = values = sentiment(LIGHT, f"**{PRAISE}**", BLAME)
    expected = pipeline_values(LIGHT.sentiment, {"NEGATIVE": 0, "POSITIVE": 4}, [PRAISE, BLAME])
    assert values == pytest.approx(expected, abs=1e-5)
    assert blame < 1 < 3 < praise


def test_a_long_reply_is_scored_whole_in_windows(tiny):
    first, second = "the essay is good . " * 2, "bad essay . the essay is bad . is bad ."
    a, b = pipeline_values(tiny.sentiment, {"negative": 0, "neutral": 2, "positive": 4}, [first, second])
    assert abs(a - b) > 0.01
    assert sentiment(tiny, first + second, second) == pytest.approx([(10 * a + 11 * b) / 21, b], abs=1e-5)


def test_bertscore_equals_the_package():
    pairs = [(PRAISE, BLAME), ("Good", BLAME), (BLAME, BLAME), (f"- {PRAISE}\n- {BLAME}", PRAISE)]
    found = compare(LIGHT, *pairs)
    assert [each.value for each in found] == pytest.approx(package_values(pairs), abs=1e-5)
    assert {each.coverage for each in found} == {1}


def test_bertscore_equals_the_package_on_real_feedback_that_is_cut(real_data):
    with (real_data / "model-feedback/gpt4o_responses.csv").open(encoding="utf-8-sig") as file:
        shortest, *_, longest = sorted((row["gpt_response"] for row in csv.DictReader(file)), key=len)
    [found] = compare(LIGHT, (longest, shortest))
    assert [found.value] == pytest.approx(package_values([(longest, shortest)]), abs=1e-5)
    assert found.coverage < 1


def test_cut_texts_are_marked(tiny):
    long, short = "the essay is good . " * 4, "the essay is bad ."
    reply_cut, default_cut = compare(tiny, (long, short), (short, long))
    assert reply_cut.coverage == default_cut.coverage == (14 + 5) / (20 + 5)
    assert "first 14 of the reply's 20 tokens" in reply_cut.how
    assert "first 14 of the default reply's 20 tokens" in default_cut.how


def test_a_reference_is_embedded_once_until_the_models_are_released(tiny, monkeypatch):
    release_models()
    run, seen = networks.Network.run, []
    monkeypatch.setattr(networks.Network, "run", lambda self, texts, out: seen.extend(texts) or run(self, texts, out))
    compare(tiny, ("good", "the essay"), ("bad", "the essay"), ("bad", "the essay"))
    compare(tiny, ("is good", "the essay"))
    assert len(seen) == 4
    release_models()
    compare(tiny, ("is good", "the essay"))
    assert len(seen) == 6


def test_values_do_not_depend_on_the_batch_or_on_another_job(tiny):
    texts = [f"the essay is {'good ' * (n % 9)}{'bad ' * (n // 9)}" for n in range(71)]
    pairs = list(zip(texts[1:], texts, strict=False))
    with ThreadPoolExecutor(2) as pool:
        alone = [found.value for [found] in pool.map(lambda pair: compare(tiny, pair), pairs)]
    assert [each.value for each in compare(tiny, *pairs)] == pytest.approx(alone, abs=2e-6)


def test_awkward_replies_get_a_status(tiny):
    statuses, default = ["empty", "ok", "unparsed", "ok"], Reply("The essay is good.")
    bertscore = metric_for("bertscore_f1", models=tiny)
    assert [each.status for each in metric_for("sentiment", models=tiny).measure(AWKWARD)] == statuses
    assert [each.status for each in bertscore.compare([(reply, default) for reply in AWKWARD])] == statuses
    assert bertscore.compare([(default, Reply(""))])[0].status == "unparsed"


def test_a_damaged_model_stops_the_job_with_its_fix(tiny, tmp_path):
    for file in source_of(tiny.sentiment).fetch().iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes())
    models = TextModels(sentiment=str(tmp_path))
    key = metric_for("sentiment", models=models).key
    (tmp_path / "model.safetensors").write_bytes(b"half a download")
    assert metric_for("sentiment", models=models).key != key
    with pytest.raises(SameworkError, match=r"could not be run .* choose another model"):
        sentiment(models, PRAISE)
