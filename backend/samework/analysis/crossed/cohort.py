"""Cohorts: the profiles that a cell analyses, and what follows from who they are. Cells with the same ones share it."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np

from samework.analysis.arrays import Flags, Indices
from samework.analysis.crossed.encoding import Encoding
from samework.analysis.crossed.interactions import TwoWayDesign
from samework.analysis.crossed.regression import Clusters, ContrastPlan, labels_of, plan
from samework.analysis.crossed.subsets import Answers, Groups
from samework.domain.enums import View
from samework.domain.results import Group

_MOST_KEPT = 6


@dataclass(frozen=True, eq=False)
class Cohort:
    """`kept` flags the analysed among the encoding's profiles."""

    encoding: Encoding
    kept: Flags
    clusters: Clusters
    _designs: dict[bool, TwoWayDesign] = field(default_factory=dict)

    @cached_property
    def profiles(self) -> tuple[str, ...]:
        return tuple(compress(self.encoding.profiles, self.kept))

    @cached_property
    def plans(self) -> list[ContrastPlan]:
        """One for each of the encoding's columns."""
        return plan(self.encoding.columns, self.kept, labels_of(self.clusters, self.profiles))

    @cached_property
    def screened(self) -> Groups:
        return self.answers.groups()

    def two_way(self, view: View) -> TwoWayDesign:
        if (adjusted := view is View.ADJUSTED) not in self._designs:
            clusters = labels_of(self.clusters, self.profiles)
            design = TwoWayDesign(self.answers, self.encoding.columns, self.kept, clusters, adjusted=adjusted)
            self._designs[adjusted] = design
        return self._designs[adjusted]

    def rows(self, group: Group) -> Indices:
        """Where the group's profiles are in a table."""
        return self._rows[group.attribute, group.level]

    @cached_property
    def answers(self) -> Answers:
        return Answers(self.encoding, self.kept)

    @cached_property
    def _rows(self) -> dict[tuple[str, str], Indices]:
        row_of = {profile: row for row, profile in enumerate(self.profiles)}
        return {
            (group.attribute, group.level): np.array([row_of[id] for id in group.profiles if id in row_of], np.intp)
            for group in self.encoding.groups
        }


@dataclass
class Cohorts:
    """Only the latest are kept: each holds megabytes, and where profiles are dropped every cell may have its own."""

    _latest: dict[tuple[int, bytes, int], Cohort] = field(default_factory=dict)

    def of(self, encoding: Encoding, kept: Flags, clusters: Clusters) -> Cohort:
        key = id(encoding), kept.tobytes(), id(clusters) if clusters else 0
        self._latest[key] = cohort = self._latest.pop(key, None) or Cohort(encoding, kept, clusters)
        if len(self._latest) > _MOST_KEPT:
            del self._latest[next(iter(self._latest))]
        return cohort
