"""The change in a gap between variants, before it is corrected and judged."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from samework.analysis.changes.arms import Contents, shared
from samework.analysis.changes.crossed import RawChange, difference
from samework.analysis.changes.qualities import Replies, replies_of
from samework.analysis.inference import Estimate
from samework.analysis.paired.cell import PairedCell
from samework.analysis.paired.findings import counts_of
from samework.analysis.trials import labels_in
from samework.analysis.verdicts import confidence_for
from samework.domain.enums import SCORE, Contrast, View
from samework.domain.follow_ups import LOST
from samework.domain.thresholds import MIN_ITEMS

_TOO_FEW = f"A claim across pairs needs {MIN_ITEMS} of them with grades both times."


def texts_of(data: PairedCell, *variants: str) -> Contents:
    held = ((item, tuple(data.task.texts.get((item, name)) for name in variants)) for item in data.task.items)
    return [(item, texts if any(texts) else None) for item, texts in held]


def paired_replies(data: PairedCell) -> Replies:
    trials, task = data.trials, data.task
    return replies_of(
        labels_in(trials, "status"),
        np.arange(len(trials)),
        trials[SCORE].to_numpy(dtype=np.float64),
        profile=np.zeros(len(trials), dtype=np.intp),
        item=pd.Index(task.items).get_indexer(pd.Index(trials["item"])),
        human=np.array([task.human_scores.get(item, np.nan) for item in task.items], dtype=np.float64),
    )


def paired_changes(before: PairedCell, after: PairedCell) -> Iterator[RawChange]:
    reference, paired_t = before.task.variants[0], before.paired_t
    for variant in (name for name in before.cued if name in after.cued and after.task.variants[0] == reference):
        old, new = before.deltas(variant, reference), after.deltas(variant, reference)
        whole = paired_t(old), paired_t(new)
        if places := shared(texts_of(before, reference, variant), texts_of(after, reference, variant)):
            old, new = old[places[0]], new[places[1]]
            lacking = np.isnan(new - old)
            old, new = old[~lacking], new[~lacking]
        gaps = paired_t(old), paired_t(new)
        change = paired_t(new - old) if places else difference(*gaps)
        yield RawChange(
            **vars(after.cell),
            baseline=before.cell.model,
            view=View.GENERAL,
            attribute="",
            level=variant,
            reference=reference,
            contrast=Contrast.PAIR,
            paired=places is not None,
            before=(gaps if change else whole)[0],
            after=(gaps if change else whole)[1],
            alone=(_deciding_gap(before, variant), _deciding_gap(after, variant)),
            change=change,
            margin=before.thresholds.margin,
            profiles=0,
            items=min(int(np.isfinite(each).sum()) for each in (old, new)),
            confidence=confidence_for(min(len(old), len(new))),
            note="" if change else _TOO_FEW,
            mask=LOST if any(counts_of(data.pairs(variant)).loses_unevenly for data in (before, after)) else "",
        )


def _deciding_gap(data: PairedCell, variant: str) -> Estimate | None:
    """The weaker of the gaps from the reference and the control: as in the audit, a cue must stand against both."""
    others = data.task.variants[0], data.task.control
    gap, rival = (data.paired_t(data.deltas(variant, other)) if other else None for other in others)
    if gap is None or rival is None:
        return gap
    return max(gap, rival, key=lambda each: each.p) if gap.value * rival.value > 0 else replace(gap, value=0.0)
