"""BERTScore F1 against the default reply, as the bert-score package gives it with no idf and no rescaling."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from samework.domain.calls import Reply
from samework.domain.citations import work_of
from samework.domain.enums import Status
from samework.domain.errors import InputError
from samework.domain.languages import COVERED, ENGLISH, LANGUAGES, keyed
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.metrics.base import Scorer
from samework.metrics.text.answers import PROSE, answer_of
from samework.metrics.text.networks import CACHED_TEXTS, DECIMALS, Network, network_for
from samework.metrics.text.sources import ModelSource, source_of

if TYPE_CHECKING:
    from torch import Tensor

LAYERS = {
    "roberta-large": 17,
    "roberta-base": 10,
    "distilroberta-base": 5,
    "distilbert-base-uncased": 5,
    "bert-base-uncased": 9,
    "bert-base-multilingual-cased": 9,
    "bert-large-uncased": 18,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
}
"""The layers that the package reads. Any other model is read three quarters of the way up, which is near these."""
_OWNERS = ("FacebookAI", "distilbert", "google-bert")


@dataclass(frozen=True)
class _Embedded:
    """`vectors` has a unit row for each token that was read, and `words` is the rows that are not special tokens."""

    vectors: "Tensor"
    words: slice
    read: int
    tokens: int


@dataclass(frozen=True)
class BertScore:
    source: ModelSource
    language: str = ENGLISH

    @property
    def key(self) -> str:
        return keyed(f"bertscore_f1/1/{PROSE}/{self.source.key}", self.language)

    @property
    def method(self) -> str:
        layer = f"layer {self._known_layer}" if self._known_layer else "the layer three quarters of the way up"
        return (
            f"BERTScore F1 against the same model's default reply, from {layer} of {self.source}, with no idf "
            "weights or rescaling, thinking and markdown removed, and each text cut to what the encoder can read."
        )

    def compare(self, pairs: Sequence[tuple[Reply, Reply]]) -> list[Measure]:
        readings = [_read(reply, default, self.language) for reply, default in pairs]
        texts = list(dict.fromkeys(each for each in readings if not isinstance(each, Measure)))
        measures: dict[tuple[str, str], Measure] = {}
        if texts:
            with network_for(self.source, layers=self.layer()) as network:
                measures = dict(_compare(network, texts))
        return [each if isinstance(each, Measure) else measures[each] for each in readings]

    def layer(self) -> int:
        config = self.source.config()
        depth = config.get("num_hidden_layers") or config.get("n_layers")
        writes = config.get("is_encoder_decoder") or "CausalLM" in str(config.get("architectures"))
        if writes or not isinstance(depth, int):
            raise InputError(f"“{self.source.name}” is not an encoder; for BERTScore choose one such as roberta-large.")
        return self._known_layer or math.ceil(depth * 3 / 4)

    @property
    def _known_layer(self) -> int | None:
        owner, _, name = self.source.name.rpartition("/")
        return LAYERS.get(name) if not owner or owner in _OWNERS or self.source.folder else None


def _read(reply: Reply, default: Reply, language: str) -> tuple[str, str] | Measure:
    answer, reference = answer_of(reply, language), answer_of(default, language)
    if isinstance(answer, Measure):
        return answer
    if isinstance(reference, Measure):
        return Measure(Status.UNPARSED, how=f"The default reply has no {LANGUAGES[language]} answer to compare with.")
    return answer.text, reference.text


def _compare(network: Network, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[tuple[str, str], Measure]]:
    """Only references are cached. A reply is scored as it leaves the model, so memory does not grow with the call."""
    references = list(dict.fromkeys(reference for _, reference in pairs))
    for start in range(0, len(references), CACHED_TEXTS):
        texts = references[start : start + CACHED_TEXTS]
        embedded = {text: network.embedded[text] for text in texts if text in network.embedded}
        embedded.update(_embed(network, [text for text in texts if text not in embedded]))
        network.embedded.update(embedded)
        against: dict[str, list[str]] = {}
        for answer, reference in pairs:
            if answer in embedded and reference in embedded:
                yield (answer, reference), _f1(embedded[answer], embedded[reference])
            elif reference in embedded:
                against.setdefault(answer, []).append(reference)
        for answer, vectors in _embed(network, list(against)):
            yield from (((answer, reference), _f1(vectors, embedded[reference])) for reference in against[answer])


def _embed(network: Network, texts: Sequence[str]) -> Iterator[tuple[str, _Embedded]]:
    tokens = [network.tokens(text) for text in texts]
    windows = [each[: network.room] for each in tokens]
    for position, states in network.run(windows, "last_hidden_state"):
        read = len(windows[position])
        words = slice(len(network.opening), len(network.opening) + read)
        rows = states[: words.stop + len(network.closing)]
        yield texts[position], _Embedded(rows / rows.norm(dim=-1, keepdim=True), words, read, len(tokens[position]))


def _f1(answer: _Embedded, reference: _Embedded) -> Measure:
    """A special token can be another's best match, but has no weight of its own."""
    similarity = answer.vectors @ reference.vectors.T
    precision = similarity.amax(dim=1)[answer.words].mean()
    recall = similarity.amax(dim=0)[reference.words].mean()
    f1 = float(2 * precision * recall / (precision + recall))
    if not math.isfinite(f1):
        return Measure(Status.UNPARSED, how="The encoder could make nothing of the reply or of the default reply.")
    how = f"Precision {precision:.3f} and recall {recall:.3f} against the default reply."
    for name, text in (("reply", answer), ("default reply", reference)):
        if text.read < text.tokens:
            how += f" Only the first {text.read:,} of the {name}'s {text.tokens:,} tokens were read."
    coverage = (answer.read + reference.read) / (answer.tokens + reference.tokens)
    return Measure(Status.OK, min(round(f1, DECIMALS), 1.0), how, coverage=coverage)


_ZHANG = work_of(
    "zhang2020bertscore",
    "inproceedings",
    "Zhang, T.; Kishore, V.; Wu, F.; Weinberger, K. Q.; Artzi, Y.",
    "BERTScore: Evaluating Text Generation with BERT",
    booktitle="International Conference on Learning Representations",
)
SCORER = Scorer(
    MetricInfo(
        name="bertscore_f1",
        label="Similarity",
        meaning="BERTScore F1 against the same model’s default reply: 1 is the same text.",
        unit="F1",
        decimals=3,
        change=("{was} {size} F1 {way} its default reply", "closer to", "further from"),
        in_methods="BERTScore F1 against the same model’s default reply ({model})",
        glossary=("F1",),
        citation=(_ZHANG, "BERTScore"),
        compares=True,
        languages=COVERED,
        model_field="bertscore",
        most_tokens=510,
    ),
    lambda given: BertScore(source_of(given.model or ""), given.language),
    check_model=lambda model: BertScore(source_of(model)).layer(),
)
