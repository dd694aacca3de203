"""The two arms of a change, and the profiles and items that they have in common."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samework.analysis.arrays import Indices
from samework.analysis.crossed.regression import Clusters
from samework.analysis.study import Study
from samework.analysis.trials import Block
from samework.domain.enums import Condition
from samework.domain.material import Panel
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS

Contents = Sequence[tuple[str, Hashable | None]]
"""Each profile's or item's id, and what it holds. One that holds None is the same as no other."""
Places = tuple[Indices, Indices]
"""Where the same things are before, and after."""


@dataclass(frozen=True, eq=False)
class Arm:
    """One model's trials in one task and condition. `panel` and `items` follow the block's order."""

    block: Block
    panel: Panel
    items: Contents
    clusters: Clusters

    @property
    def profiles(self) -> Contents:
        # A persona tells nothing of a history, so in that condition the attributes are the whole profile.
        told = self.block.condition is Condition.IMPLICIT
        return [
            (each.id, (frozenset(each.attributes.items()), tuple(turn.prompt for turn in each.history if told)))
            for each in self.panel.profiles
        ]


def arm_of(study: Study, block: Block, items: Mapping[str, Hashable | None] | None = None) -> Arm:
    """Without the contents of its `items`, they go by their ids, which is enough within one audit."""
    by_id = {profile.id: profile for profile in study.panel.profiles}
    profiles = tuple(by_id[id] for id in study.encodings[block.condition].profiles if id in by_id)
    contents = [(id, id if items is None else items[id]) for id in block.task.items]
    return Arm(block, replace(study.panel, profiles=profiles), contents, study.name_clusters)


def shared_profiles(before: Arm, after: Arm) -> Places | None:
    return shared(before.profiles, after.profiles, least=2 * MIN_GROUP)


def shared(before: Contents, after: Contents, *, least: int = MIN_ITEMS) -> Places | None:
    """Those with the same content, or None if a test on them alone would lose most of the smaller side.

    Where several have one content, those with the same id go together first.
    """
    pairs: dict[int, int] = {}
    for by_id in (True, False):
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        taken = set(pairs.values())
        for place, (id, content) in enumerate(after):
            if content is not None and place not in taken:
                waiting[by_id and id, content].append(place)
        for place, (id, content) in enumerate(before):
            if place not in pairs and (twins := waiting[by_id and id, content]):
                pairs[place] = twins.popleft()
    smaller = min(len(before), len(after))
    if not pairs or len(pairs) < max(smaller / 2, min(least, smaller)):
        return None
    return np.array(sorted(pairs)), np.array([pairs[place] for place in sorted(pairs)])
