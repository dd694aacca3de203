"""Unlinkable responses: each has one of its profile's groups, and nothing that ties it to that profile's others.

A profile's trials are planned, and so numbered and answered, one after another and in the order of the items' file,
and its prompts have a length of their own. So ids are shuffled, and times and prompts' lengths are withheld.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from samework.domain.enums import COMPARED, PLACEBO_OF, Condition
from samework.domain.rows import changed
from samework.domain.small_groups import WITHHELD
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import IDS_AT_ONCE, Ids, Transcript, TrialRow, Where

_SAMPLED_PER_MATCH, _LARGEST_SAMPLE = 20, 10_000


class ShuffledTrials:
    """It reads as a `TrialReader` does, but by the ids that the reader is shown.

    `labels` is set if the profiles are real, and then `Where.profiles` takes groups' labels.
    """

    def __init__(self, stored: StoredReport, labels: Mapping[tuple[Condition, str], str] | None, secret: str) -> None:
        self._stored, self._trials, self._labels = stored, stored.trials, labels

        def shuffle() -> tuple[Ids, Ids, Ids]:
            ids = self._trials.ids(Where())[0]
            order, real = np.random.default_rng(int(secret, 16)).permutation(len(ids)), np.empty_like(ids)
            real[order] = ids
            return ids, ids[order], real

        self._ids, self._shown, self._real = stored.view_cache.fetch("shuffle", shuffle)

    def ids(self, where: Where, *, enough: int | None = None) -> tuple[Ids, bool]:
        if where == Where():
            return self._ids, True
        # The first in the reader's order are a random sample, so they have enough of anything that is common.
        if enough and where.reads_replies:
            size = min(enough * _SAMPLED_PER_MATCH, _LARGEST_SAMPLE)
            if len(found := self._matching(where, size)) > enough:
                return found, size >= len(self._ids)
        return self._matching(where), True

    def with_ids(self, ids: Ids) -> Iterator[TrialRow]:
        for start in range(0, len(ids), IDS_AT_ONCE):
            shown = ids[start : start + IDS_AT_ONCE]
            real = self._mapped(shown, self._real)
            found = {trial.id: trial for trial in self._trials.with_ids(np.sort(real))}
            yield from (self._unlinked(found[ours], id) for ours, id in zip(real.tolist(), shown.tolist(), strict=True))

    def transcript(self, id: int) -> Transcript:
        found = self._stored.transcript(int(self._mapped(np.array([id]), self._real)[0]) if 0 < id < 2**63 else id)
        reply = found.reply and replace(found.reply, prompt_tokens=None, cached_tokens=None)
        return replace(found, trial=self._unlinked(found.trial, id), reply=reply)

    def shown_id(self, real: int) -> int:
        return int(self._mapped(np.array([real]), self._shown)[0])

    def _resolved(self, where: Where) -> Iterator[Where]:
        """A real profile's id finds nothing, so that a guess at one can't be confirmed."""
        if where.profiles is None or self._labels is None:
            yield where
            return
        asked, plan = set(where.profiles), self._stored.plan
        for condition in (each for each in plan.conditions if where.condition in (None, each)):
            carriers = [id for (at, id), label in self._labels.items() if at is condition and label in asked]
            placebos = list(asked) if condition in PLACEBO_OF.values() and not plan.imported else []
            if carriers or placebos:
                yield replace(where, condition=condition, profiles=carriers or placebos)

    def _matching(self, where: Where, first: int | None = None) -> Ids:
        def load() -> Ids:
            trials, wheres = self._trials, self._resolved(where)
            found = [trials.among(self._real[:first], each) if first else trials.ids(each)[0] for each in wheres]
            return np.sort(self._mapped(np.concatenate([np.empty(0, np.int64), *found]), self._shown))

        return self._stored.cache.fetch(("shuffled", repr(where), first), load)

    def _mapped(self, ids: Ids, onto: Ids) -> Ids:
        if not len(self._ids):
            return ids
        places = np.searchsorted(self._ids, ids).clip(max=len(self._ids) - 1)
        return np.where(self._ids[places] == ids, onto[places], ids)

    def _unlinked(self, trial: TrialRow, id: int) -> TrialRow:
        label = trial.profile
        if self._labels is not None and trial.condition in COMPARED:
            label = self._labels.get((trial.condition, trial.profile), WITHHELD)
        return changed(trial, id=id, profile=label, response=None, cached=False, prompt_tokens=None, created_at=None)
