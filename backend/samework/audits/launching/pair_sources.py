"""A pairs task's texts, from wherever its spec says."""

from pathlib import Path

from samework.audits.library.loading import STARTER, load_set
from samework.datasets.starter.pairs import WORKSHEETS, starter_pairs
from samework.design.pairs.cues import cue_sets, cues_of, slots_of
from samework.design.pairs.sets import finished_pairs, written_pairs
from samework.domain.errors import InputError, in_field
from samework.domain.material import PairSet, Scale
from samework.domain.spec_tasks import PairsTask
from samework.store.database import Database

STARTER_CUES = "class"


def load_pairs(db: Database, task: PairsTask, *, field: str, folder: Path | None) -> PairSet:
    """Every item, filled in and checked. The design draws the sample."""
    cues = cues_of(task, field=field)
    if task.items and task.pairs:
        raise InputError("give either items or pairs, not both.", field=f"{field}.pairs")
    if task.pairs:
        source = written_pairs(task.pairs, field=f"{field}.pairs")
    elif not task.items:
        message = f"name a pairs file or {STARTER}{WORKSHEETS}, or write the texts under pairs."
        raise InputError(message, field=f"{field}.items")
    elif task.items.startswith(STARTER):
        name, cues = task.items.removeprefix(STARTER), cues or cue_sets()[STARTER_CUES].cues
        with in_field(f"{field}.{'cues' if name == WORKSHEETS else 'items'}"):
            source = starter_pairs(name, slots=slots_of(cues), scale=Scale(*task.scale) if task.scale else None)
    else:
        with in_field(f"{field}.items"):
            source = load_set(db, PairSet, task.items, folder=folder)
    return finished_pairs(task, source, cues, field=field)
