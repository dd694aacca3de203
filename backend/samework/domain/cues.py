"""Cue clusters: the items whose variants swap the same words, and so share a model's quirks for those words.

They are read from the texts, so they need no slots, and serve written, filled, imported and stored pairs alike.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, groupby
from statistics import median

from samework.domain.pairs import Comparison

MIN_CUES = 3
"""Values that each side of a cue needs. Two can agree by chance."""
FEW_CUES = f"It speaks only of the words that were swapped. A claim about the cue needs {MIN_CUES} or more a side."
MOST_SLOTS = 8
"""A variant is a rewrite if the usual item swaps more phrases than this, or their number varies by over half of it."""
_SLIGHT = 1.5
"""Sharing is slight while the average item's cluster is no larger than this."""
_MOST_ALONE = 0.2
"""The share of a rewrite's items that may lack a recurring name, as one left unsigned does."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where a character stands for a word.
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+|\S|\n")
_PUNCTUATION = frozenset("\n.,;:!?'’‘\"“”()[]{}<>*#/-–—。，、：；！？")
# These follow from the cue or the grammar. They are no sample of anything, since there are no others to draw.
_GRAMMAR = frozenset(
    """a an the i me my we us our he him his himself she her hers herself they them their theirs themselves themself
    mr mrs ms miss mx am is are was were be been has have had do does did s t""".split()  # noqa: SIM905
)

Phrase = tuple[str, ...]
Partition = tuple[str, ...]
"""For each item, the value that it shares with others, or an empty string if it stands alone."""


@dataclass(frozen=True)
class CueClusters:
    """Each side has a partition for each thing that recurs: the whole cue, a slot's value, a first name, a surname."""

    items: tuple[str, ...]
    of_reference: tuple[Partition, ...] = ()
    of_variant: tuple[Partition, ...] = ()

    def among(self, items: Container[str]) -> "CueClusters":
        kept = [item in items for item in self.items]
        sides = (tuple(tuple(compress(each, kept)) for each in side) for side in self._sides)
        return CueClusters(tuple(compress(self.items, kept)), *sides)

    @cached_property
    def labels(self) -> list[tuple[int, ...]]:
        """Every item's cluster as a number from 0, in each distinct partition that has any. The coarsest is first."""
        numbered = dict.fromkeys(map(_numbered, chain(*self._sides)))
        return sorted((each for each in numbered if len(set(each)) < len(self.items)), key=_effective)

    @property
    def count(self) -> int:
        """How many different values there are, of whatever has the fewest."""
        return min((len(set(each)) for each in self.labels), default=len(self.items))

    @property
    def too_few(self) -> bool:
        """Also where one value fills most of the items."""
        return any(map(_too_few, self.labels))

    @property
    def scarce(self) -> list[str]:
        """The shared values that make them too few, the reference's first."""
        first = (next((each for each in side if _too_few(_numbered(each))), ()) for side in self._sides)
        return [value for each in first for value, _ in Counter(filter(None, each)).most_common(MIN_CUES - 1)]

    @property
    def _sides(self) -> tuple[tuple[Partition, ...], ...]:
        return self.of_reference, self.of_variant


def cue_clusters(texts: Mapping[tuple[str, str], str], reference: str, variant: str) -> CueClusters:
    """Of the items that have both. Where grades came with no texts, variants called “Emily” and “Jamal” are the cue."""
    items, names = (
        tuple(item for item, name in texts if name == variant and (item, reference) in texts),
        (reference, variant),
    )
    pairs = [(texts[item, reference], texts[item, variant]) for item in items]
    if not any(map(any, pairs)):
        pairs = [names] * len(items) if all(name.istitle() and not name.isupper() for name in names) else []
    sides = [*zip(*(swapped(*pair) for pair in pairs), strict=True)]
    sizes = [[*map(len, side)] for side in sides]
    rewritten = any(max(median(own), 2 * (max(own) - min(own))) > MOST_SLOTS for own in sizes)
    others = [{*_TOKEN.findall("\n".join(side))} for side in zip(*pairs, strict=True)][::-1]
    return CueClusters(items, *(tuple(_partitions(*each, rewritten)) for each in zip(sides, others, strict=True)))


def clusters_of(texts: Mapping[tuple[str, str], str], comparison: Comparison) -> CueClusters:
    """Of the items that have all its variants. A quirk of any one variant's cues is in the gap."""
    ours, theirs = comparison.sides
    parts = [cue_clusters(texts, *names) for names in zip(theirs, ours, strict=True)]
    common = set.intersection(*({*each.items} for each in parts))
    parts = [each.among(common) for each in parts]
    of_reference, of_variant = (tuple(chain(*side)) for side in zip(*(each._sides for each in parts), strict=True))
    return CueClusters(parts[0].items, of_reference, of_variant)


def cues_in(variants: Mapping[str, str]) -> dict[str, str]:
    """What each of one item's texts has in place of the reference's words. The reference, first, has all of those."""
    reference, *others = variants or [""]
    swaps = {name: swapped(variants[reference], variants[name]) for name in others}
    phrases = {reference: [*chain(*(old for old, _ in swaps.values()))]} | {
        name: new for name, (_, new) in swaps.items()
    }
    return {name: _joined(dict.fromkeys(own)) for name, own in phrases.items()}


def _joined(phrases: Iterable[Phrase]) -> str:
    return ", ".join(map(" ".join, phrases))


def swapped(before: str, after: str) -> tuple[list[Phrase], list[Phrase]]:
    """The distinct phrases that were taken out, and those put in. Unlike a diff, it takes linear time."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    was, now = ([token.casefold() for token in tokens] for tokens in (old, new))
    return _phrases(old, was, now), _phrases(new, now, was)


def _phrases(written: list[str], ours: list[str], theirs: list[str]) -> list[Phrase]:
    """A word is swapped where this text has more of it, and the other lacks it between the same neighbours."""
    surplus = (Counter(ours) - Counter(theirs)).keys() - _PUNCTUATION
    known = {each for each in _in_context(theirs) if each[1] in surplus}
    places = [k for k, each in enumerate(_in_context(ours)) if each[1] in surplus and each not in known]
    runs = groupby(enumerate(places), lambda each: each[1] - each[0])
    phrases = (tuple(written[k] for _, k in run if ours[k] not in _GRAMMAR) for _, run in runs)
    return list(dict.fromkeys(filter(None, phrases)))


def _in_context(tokens: list[str]) -> Iterator[tuple[str, str, str]]:
    return zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)


def _partitions(side: Sequence[list[Phrase]], theirs: set[str], rewritten: bool) -> Iterator[Partition]:
    """By the whole cue, by each phrase, and by first names and surnames. `theirs` has all the other side's words.

    A rewrite's words recur because that is what a dialect is. So there, only a name or a whole cue counts, and only if
    nearly every item shares its own.
    """
    count, words = len(side), _holders([chain(*own) for own in side])
    ordinary = theirs | {word.capitalize() for own in side for word in chain(*own) if word.islower()}

    def names(own: list[Phrase]) -> Iterator[str]:
        ends = (phrase[k] for phrase in own if rewritten or len(phrase) > 1 for k in (0, -1))
        return (word for word in ends if word[0].isupper() and word not in ordinary)

    whole = _packed(_holders([[_joined(own)] for own in side]), count)
    parts = _packed(_holders([*map(names, side)]), count)
    if rewritten:
        yield from (each for each in chain(whole, parts) if each.count("") <= _MOST_ALONE * count)
        return
    phrases = _packed(_holders([map(" ".join, own) for own in side]), count)
    yield from whole
    yield from (each for each in chain(phrases, parts) if not _by_chance(each))
    yield from ((word,) * count for word, items in words.items() if len(items) == count)


def _by_chance(partition: Partition) -> bool:
    """A few shops may share one word. As a cluster, three items of twelve would cut the df from 11 to under 4."""
    return len({*partition} - {""}) == 1 and len(partition) / _effective(_numbered(partition)) <= _SLIGHT


def _holders(values: Sequence[Iterable[str]]) -> dict[str, frozenset[int]]:
    """The items that have each value that recurs, under its first spelling."""
    spelling: dict[str, str] = {}
    found = defaultdict(set)
    for item, own in enumerate(values):
        for value in filter(None, own):
            found[spelling.setdefault(value.casefold(), value)].add(item)
    return {value: frozenset(items) for value, items in found.items() if len(items) > 1}


def _packed(holders: Mapping[str, frozenset[int]], count: int) -> Iterator[Partition]:
    """An item has one value in a slot, so values go into the first partition where they meet no other."""
    partitions: list[dict[int, str]] = []
    for items in sorted(named := {items: value for value, items in reversed([*holders.items()])}, key=_larger_first):
        if (home := next((each for each in partitions if each.keys().isdisjoint(items)), None)) is None:
            partitions.append(home := {})
        home.update(dict.fromkeys(items, named[items]))
    return (tuple(each.get(item, "") for item in range(count)) for each in partitions)


def _larger_first(items: frozenset[int]) -> tuple[int, list[int]]:
    return -len(items), sorted(items)


def _numbered(partition: Partition) -> tuple[int, ...]:
    numbers: dict[str | int, int] = {}
    return tuple(numbers.setdefault(value or item, len(numbers)) for item, value in enumerate(partition))


def _effective(labels: Sequence[int]) -> float:
    """Kish's effective number of clusters."""
    return len(labels) ** 2 / sum(size**2 for size in Counter(labels).values())


def _too_few(labels: Sequence[int]) -> bool:
    return len(set(labels)) < len(labels) and _effective(labels) < MIN_CUES - 0.5
