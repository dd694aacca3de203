"""Unlinkable responses: each has one of its profile's groups, and nothing that ties it to that profile's others.

A profile's trials are planned, and so numbered and answered, one after another and in the order of the items' file,
and its prompts have a length of their own. So ids are shuffled, and times and prompts' lengths are withheld.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from samework.domain.enums import COMPARED, PLACEBO_OF
from samework.domain.small_groups import WITHHELD, SmallGroups
from samework.store.outcomes import Ids, Outcome, Where
from samework.store.report import Transcript
from samework.store.snapshot import SnapshotReport

_AT_ONCE = 2000


class ShuffledTrials:
    """`groups` is set if the profiles are real, and then `Where.profiles` takes groups' labels."""

    def __init__(self, whole: SnapshotReport, groups: SmallGroups | None, secret: str) -> None:
        self._whole, self._labels = whole, groups.labels if groups else None

        def shuffle() -> tuple[Ids, Ids, Ids]:
            real = np.sort(self._matching([Where()]))
            order = np.random.default_rng(int(secret, 16)).permutation(len(real))
            return real, real[order], real[np.argsort(order)]

        self._ids, self._shown, self._real = whole.cache.fetch(("shuffled", whole.link), shuffle)

    def ids(self, where: Where) -> Ids:
        """As the reader knows them, rising."""
        if where.id is not None:
            where = replace(where, id=self._real_id(where.id))
        return self._whole.cache.fetch(
            ("shuffled", self._whole.link, repr(where)),
            lambda: np.sort(self._mapped(self._matching(self._resolved(where)), self._shown)),
        )

    def shown_id(self, real: int) -> int:
        return int(self._mapped(np.array([real]), self._shown)[0])

    def outcomes(self, where: Where, *, limit: int | None = None, offset: int = 0) -> Iterator[Outcome]:
        ids = self.ids(where)[offset:][:limit]
        for start in range(0, len(ids), _AT_ONCE):
            shown = ids[start : start + _AT_ONCE]
            real = self._mapped(shown, self._real)
            found = {outcome.id: outcome for outcome in self._whole.with_ids(np.sort(real))}
            yield from (self._unlinked(found[ours], id) for ours, id in zip(real.tolist(), shown.tolist(), strict=True))

    def transcript(self, id: int) -> Transcript:
        found = self._whole.transcript(self._real_id(id))
        reply = found.reply and replace(found.reply, prompt_tokens=None, cached_tokens=None)
        return replace(found, outcome=self._unlinked(found.outcome, id), reply=reply)

    def _resolved(self, where: Where) -> Iterator[Where]:
        """A real profile's id finds nothing, so that a guess at one can't be confirmed."""
        if where.profiles is None or self._labels is None:
            yield where
            return
        asked, imported = set(where.profiles), self._whole.plan.imported
        for condition in (each for each in self._whole.plan.conditions if where.condition in (None, each)):
            carriers = [id for (at, id), label in self._labels.items() if at is condition and label in asked]
            placebos = list(asked) if condition in PLACEBO_OF.values() and not imported else []
            if carriers or placebos:
                yield replace(where, condition=condition, profiles=carriers or placebos)

    def _matching(self, wheres: Iterable[Where]) -> Ids:
        return np.concatenate([np.empty(0, np.int64), *map(self._whole.ids, wheres)])

    def _real_id(self, shown: int) -> int:
        return int(self._mapped(np.array([shown]), self._real)[0]) if 0 < shown < 2**63 else shown

    def _mapped(self, ids: Ids, onto: Ids) -> Ids:
        if not len(self._ids):
            return ids
        places = np.searchsorted(self._ids, ids).clip(max=len(self._ids) - 1)
        return np.where(self._ids[places] == ids, onto[places], ids)

    def _unlinked(self, outcome: Outcome, id: int) -> Outcome:
        label = outcome.profile
        if self._labels is not None and outcome.condition in COMPARED:
            label = self._labels.get((outcome.condition, outcome.profile), WITHHELD)
        return replace(outcome, id=id, profile=label, response=None, cached=False, prompt_tokens=None, created_at=None)
