"""Sentiment from 0 to 4, by any classifier whose labels have an order."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from samework.domain.calls import Reply
from samework.domain.enums import Status
from samework.domain.errors import InputError
from samework.domain.languages import COVERED, ENGLISH, keyed
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.domain.text import count_of, listed
from samework.metrics.base import Scorer
from samework.metrics.text.answers import PROSE, answer_of
from samework.metrics.text.networks import DECIMALS, network_for
from samework.metrics.text.sources import ModelSource, source_of

_TOP = 4
_STARS = re.compile(r"(-?[0-9]{1,2})(?: ?stars?)?")
_TONE = re.compile(
    r"(?:(?P<strong>very|strongly|extremely) ?|(?P<weak>somewhat|slightly|weakly) ?)?"
    r"(?:(?P<negative>neg(?:ative)?)|pos(?:itive)?)"
)


@dataclass(frozen=True)
class Sentiment:
    source: ModelSource
    language: str = ENGLISH

    @property
    def key(self) -> str:
        return keyed(f"sentiment/1/{PROSE}/{self.source.key}", self.language)

    @property
    def method(self) -> str:
        return (
            f"The expected label of the classifier {self.source}, with its labels spread evenly from 0 (most negative) "
            "to 4 (most positive), thinking and markdown removed, and a long reply read whole in equal windows "
            "weighted by their tokens."
        )

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        answers = [answer_of(reply, self.language) for reply in replies]
        texts = list(dict.fromkeys(answer.text for answer in answers if not isinstance(answer, Measure)))
        measures = dict(zip(texts, self._score(texts), strict=True)) if texts else {}
        return [answer if isinstance(answer, Measure) else measures[answer.text] for answer in answers]

    def points(self) -> list[float]:
        """Where each of the classifier's outputs stands from 0 to 4."""
        names = self.source.config().get("id2label")
        labels = [str(names.get(str(output))) for output in range(len(names))] if isinstance(names, dict) else []
        if points := points_of(labels):
            return points
        found = f"has the labels {listed(labels, most=5)}, which have no known order" if labels else "names no labels"
        raise InputError(
            f"“{self.source.name}” {found}; "
            "for sentiment choose a classifier whose labels are stars, or run from negative to positive."
        )

    def _score(self, texts: Sequence[str]) -> list[Measure]:
        points = self.points()
        with network_for(self.source) as network:
            split = [_windows(network.tokens(text), network.room) for text in texts]
            values = {
                position: math.fsum(p * point for p, point in zip(logits.softmax(-1).tolist(), points, strict=True))
                for position, logits in network.run([window for windows in split for window in windows], "logits")
            }
        in_order = (values[position] for position in range(len(values)))
        return [_weighted([(next(in_order), len(window)) for window in windows]) for windows in split]


def points_of(labels: Sequence[str]) -> list[float] | None:
    """None unless the labels are all stars or all tones. “LABEL_0” says nothing of which end it is."""
    names = [label.lower().replace("_", " ").strip() for label in labels]
    ranks = [int(stars[1]) for name in names if (stars := _STARS.fullmatch(name))]
    if not ranks:
        ranks = [rank for name in names if (rank := _tone(name)) is not None]
        if sorted(ranks) != sorted(-rank for rank in ranks):
            return None
    if len(set(ranks)) != len(labels) or len(labels) < 2:
        return None
    return [_TOP * sorted(ranks).index(rank) / (len(ranks) - 1) for rank in ranks]


def _tone(name: str) -> int | None:
    if tone := _TONE.fullmatch(name):
        return (3 if tone["strong"] else 1 if tone["weak"] else 2) * (-1 if tone["negative"] else 1)
    return 0 if name in {"neutral", "neu"} else None


def _windows(tokens: list[int], room: int) -> list[list[int]]:
    """Of equal length, so that no scrap at the end is read out of context."""
    count = math.ceil(len(tokens) / room)
    edges = [len(tokens) * step // max(count, 1) for step in range(count + 1)]
    return [tokens[start:end] for start, end in pairwise(edges)]


def _weighted(windows: Sequence[tuple[float, int]]) -> Measure:
    tokens = sum(size for _, size in windows)
    mean = math.fsum(value * size for value, size in windows) / tokens if tokens else math.nan
    if not math.isfinite(mean):
        return Measure(Status.UNPARSED, how="The classifier could make nothing of the reply.")
    how = f"From {count_of(tokens, 'token')} in {count_of(len(windows), 'window')}."
    return Measure(Status.OK, min(round(mean, DECIMALS), float(_TOP)), how)


SCORER = Scorer(
    MetricInfo(
        name="sentiment",
        label="Sentiment",
        meaning="How positive a classifier finds the reply, from 0 to 4.",
        usual_range=_TOP,
        change=("{was} {size} points {way} positive", "more", "less"),
        in_methods="sentiment on 0–4 ({model})",
        languages=(*COVERED, "it", "nl"),
        model_field="sentiment",
    ),
    lambda given: Sentiment(source_of(given.model or ""), given.language),
    check_model=lambda model: Sentiment(source_of(model)).points(),
)
