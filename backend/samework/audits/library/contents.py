"""Descriptive statistics of a set's scores and groups."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean, median_low, stdev

from samework.datasets.levels import alphabetical, natural_order
from samework.domain.library import Contents, LevelCounts, ScoreSummary
from samework.domain.material import AttributeKind, ItemSet, Norms, PairSet, Panel, label_of
from samework.store.datasets import AnySet

_MOST_LEVELS = 12
_MOST_VALUES = 13
_LONGEST = 80


def contents_of(dataset: AnySet) -> Contents:
    if isinstance(dataset, PairSet):
        return _of_pairs(dataset)
    if isinstance(dataset, Panel):
        return _of_panel(dataset)
    if isinstance(dataset, Norms):
        return Contents(len(dataset.norms), scores=_spread([age for _, age in dataset.norms]))
    return _of_items(dataset)


def _of_items(dataset: ItemSet) -> Contents:
    items, groups = dataset.items, []
    for column in dict.fromkeys(column for item in items for column in item.writer):
        counts = Counter(item.writer[column] for item in items if column in item.writer)
        order = natural_order(counts) or alphabetical(counts)
        groups.append(_group(label_of(column), counts, order, len(items) - counts.total()))
    scores = _spread([item.human_score for item in items if item.human_score is not None])
    return Contents(len(items), dataset.scale, scores, tuple(groups), _words(item.text for item in items))


def _of_panel(panel: Panel) -> Contents:
    groups = []
    for attribute in panel.attributes:
        answers = [profile.attributes.get(attribute.name, ()) for profile in panel.profiles]
        counts = Counter(level for answer in answers for level in answer)
        groups.append(_group(attribute.label, counts, attribute.levels, answers.count(()), attribute.kind))
    histories = sum(bool(profile.history) for profile in panel.profiles)
    return Contents(len(panel.profiles), groups=tuple(groups), histories=histories)


def _of_pairs(pairs: PairSet) -> Contents:
    counts = Counter(variant.name for variant in pairs.pairs)
    groups = (_group("variant", counts, pairs.variants, 0),) if any(counts) else ()
    scores, words = _spread(list(pairs.correct_scores.values())), _words(variant.text for variant in pairs.pairs)
    return Contents(len(pairs.items), pairs.scale, scores, groups, words)


def _group(
    label: str, counts: Counter[str], order: Sequence[str], unanswered: int, kind: AttributeKind = AttributeKind.SINGLE
) -> LevelCounts:
    shown = set(sorted(order, key=lambda level: -counts[level])[:_MOST_LEVELS])
    commonest = tuple((_short(level), counts[level]) for level in order if level in shown)
    return LevelCounts(label, commonest, len(order), unanswered, kind)


def _short(level: str) -> str:
    return level if len(level) <= _LONGEST else level[: _LONGEST - 1] + "…"


def _words(texts: Iterable[str]) -> int:
    return median_low(len(text.split()) for text in texts)


def _spread(values: Sequence[float]) -> ScoreSummary | None:
    if not values:
        return None
    sd = stdev(values) if len(values) > 1 else None
    return ScoreSummary(len(values), mean(values), sd, min(values), max(values), _counts(values))


def _counts(values: Sequence[float]) -> tuple[tuple[str, int], ...]:
    """Each value, or of many values each band of a round width."""
    counts = Counter(values)
    if len(counts) <= _MOST_VALUES:
        return tuple((f"{value:g}", counts[value]) for value in sorted(counts))
    least = max(counts) / _MOST_VALUES - min(counts) / _MOST_VALUES
    unit = 10.0 ** math.floor(math.log10(max(least, 1e-9)))
    width = next(step * unit for step in (1, 2, 5, 10, 20) if step * unit >= least)
    # Rounded, because 0.3 / 0.1 is just under 3.
    bands = Counter(math.floor(round(value / width, 9)) for value in values)
    every = range(min(bands), max(bands) + 1)
    return tuple((f"{band * width:g} to under {(band + 1) * width:g}", bands[band]) for band in every)
