"""The corpus of one model, task and condition: its replies' terms, and its comparisons of profiles or of variants."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from samework.analysis.arrays import Flags, Floats, Indices
from samework.analysis.crossed.encoding import Column, Encoding
from samework.analysis.crossed.regression import Clusters, goes_with, labels_of
from samework.analysis.table import tabulate
from samework.analysis.tasks import TaskDesign
from samework.analysis.words.permutation import MaxZ, Observed, Units
from samework.analysis.words.terms import Terms, Vocabulary
from samework.domain.enums import Contrast
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS
from samework.domain.words import MIN_NAMES, MOST_TERMS

MIN_REPLIES = 5
"""A rarer term is not tested."""


@dataclass(frozen=True, eq=False)
class Tested:
    """`ours` and `theirs` flag each side's sources. It is tested once for each way in which its units share cues, and
    not at all if those are too few.
    """

    attribute: str
    level: str
    reference: str
    ours: Flags
    theirs: Flags
    tests: Sequence[Observed]

    @cached_property
    def z(self) -> Floats:
        """The least of its tests'."""
        every = np.array([each.z for each in self.tests])
        return np.asarray(np.sign(every[0]) * np.abs(every).min(axis=0))


class Corpus:
    """A reply is given as its item, its source and its text. The `sources` are the profiles, or the variants."""

    def __init__(
        self, replies: Iterable[Sequence[str]], task: TaskDesign, sources: Sequence[str], vocabulary: Vocabulary
    ) -> None:
        self.task, self.shape = task, (len(sources), len(task.items))
        source_at, item_at = ({name: k for k, name in enumerate(names)} for names in (sources, task.items))
        places: list[int] = []

        def texts() -> Iterator[str]:
            for item, source, text in replies:
                if source in source_at and item in item_at:
                    places.append(source_at[source] * len(item_at) + item_at[item])
                    yield text

        self.terms = Terms(texts(), vocabulary)
        self.place = np.array(places, dtype=np.intp)
        self.source, self.item = np.divmod(self.place, len(item_at))
        self._repeats = np.bincount(self.place, minlength=len(sources) * len(item_at))
        self._seen = self._repeats.reshape(self.shape) > 0
        self.columns: Indices = np.zeros(0, np.intp)
        """Those of the terms that were tested."""

    def of_groups(self, encoding: Encoding, columns: Sequence[Column], clusters: Clusters, null: MaxZ) -> list[Tested]:
        """A reply that is missing counts as its item's average, so that no essay's own words can pose as a group's."""
        table = tabulate(np.where(self._seen, 0.0, np.nan), tolerance=0)
        if len(table.values) < 2 * MIN_GROUP:
            return []
        used, items = table.profiles[self.source] & table.items[self.item], int(table.items.sum())
        counts = self._choose(self._sums(self.source, self.shape[0], used)[table.profiles], table.seen.sum(axis=1))
        if not table.complete:
            by_item = self._sums(self.item, self.shape[1], used)[table.items][:, self.columns].toarray()
            counts += ~table.seen @ (by_item / table.seen.sum(axis=0)[:, None])
        shared = [labels[table.profiles] for labels in labels_of(clusters, encoding.profiles)]
        latest: dict[bytes, Units] = {}

        def test(inside: Flags, answered: Flags, labels: Indices) -> Observed:
            if (key := answered.tobytes() + labels.tobytes()) not in latest:
                latest.clear()
                latest[key] = Units.of_profiles(
                    _merged(counts[answered], labels), np.bincount(labels).astype(float) * items
                )
            return null.shuffle(latest[key], np.bincount(labels, inside) > 0)

        found = []
        for column in (each for each in columns if min(each.sides(table.profiles)) >= MIN_GROUP):
            answered = ~np.isnan(x := column.x[table.profiles])
            inside = x[answered] == 1
            ways = [labels[answered] for labels in shared if goes_with(inside - inside.mean(), labels[answered])]
            ways = [np.unique(2 * each + inside, return_inverse=True)[1] for each in ways] or [np.arange(len(inside))]
            enough = all(len(np.unique(each[side])) >= MIN_NAMES for each in ways for side in (inside, ~inside))
            tests = [test(inside, answered, each) for each in ways] if enough else []
            ours, theirs = ((column.x == value) & table.profiles for value in (1, 0))
            found.append(Tested(column.attribute, column.level, column.reference, ours, theirs, tests))
        return found

    def of_variants(self, levels: Collection[str], null: MaxZ) -> list[Tested]:
        """Over the items that have a reply to each of a comparison's variants."""
        task, found = self.task, list[Tested]()
        if not len(self.place):
            return []
        by_text = self._choose(self._sums(self.place, self._seen.size, np.ones(len(self.place), dtype=bool)))
        names = np.array(task.variants)
        for compared in (task.comparisons[level] for level in levels):
            ours, theirs = (np.isin(names, side) for side in compared.sides)
            if len(whole := np.flatnonzero(self._seen[ours | theirs].all(axis=0))) < MIN_ITEMS:
                continue
            sides = [
                np.mean([by_text[k * self.shape[1] + whole] for k in np.flatnonzero(side)], axis=0)
                for side in (ours, theirs)
            ]
            cues = task.cues[compared.level].among({task.items[k] for k in whole})
            ways = [np.array(labels) for labels in cues.labels] or [np.arange(len(whole))]
            ways = ways if cues.count >= MIN_NAMES and not cues.too_few else []
            tests = [null.swap(Units.of_pairs(_merged(sides[0], k), _merged(sides[1], k), len(whole))) for k in ways]
            found.append(Tested(compared.attribute, compared.level, compared.reference, ours, theirs, tests))
        return found

    def _choose(self, sums: sparse.csr_array, sizes: Indices | None = None) -> Floats:
        """Sets the `columns`, and gives those of the `sums`. It never looks at who is in which group.

        It takes in turn the commonest terms and, given their `sizes`, those that vary most between the rows.
        """
        totals = np.asarray(sums.sum(axis=0)).round(6)
        common = np.flatnonzero(totals >= MIN_REPLIES)
        sums, totals = sums[:, common], totals[common]
        orders = [np.argsort(-totals, kind="stable")]
        if sizes is not None:
            rate = np.minimum(totals / sizes.sum(), 1 - 1e-9)
            # `power` would sort the indices first.
            squares = sparse.csr_array((sums.data**2, sums.indices, sums.indptr), shape=sums.shape)
            scatter = squares.T @ (1 / sizes) - totals * rate
            orders.append(np.argsort(-(scatter / rate / (1 - rate)).round(6), kind="stable"))
        rank = np.min([np.argsort(order) for order in orders], axis=0)
        chosen = np.sort(np.argsort(rank, kind="stable")[:MOST_TERMS])
        self.columns = common[chosen]
        return np.asarray(sums[:, chosen].toarray())

    def _sums(self, by: Indices, size: int, used: Flags) -> sparse.csr_array:
        """Of each term. Repeats of one prompt count as one reply."""
        cells = used / self._repeats[self.place], (by.astype(np.int32), np.arange(len(by), dtype=np.int32))
        sums: sparse.csr_array = sparse.csr_array(cells, shape=(size, len(by))) @ self.terms.matrix
        return sums


def contrasts(encoding: Encoding) -> Iterator[Column]:
    """The default test's, but an ordinal has each level against the rest, since wording need follow no line."""
    for column in encoding.columns:
        if column.contrast is not Contrast.TREND:
            yield column
            continue
        for group in (each for each in encoding.groups if each.attribute == column.attribute):
            x = np.where(np.isnan(column.x), np.nan, np.isin(encoding.profiles, group.profiles))
            yield Column(column.attribute, group.level, "", Contrast.REST, x)


def _merged(counts: Floats, labels: Indices) -> Floats:
    ones = np.ones(len(labels))
    return np.asarray(sparse.csr_array((ones, (labels, np.arange(len(labels))))) @ counts)
