"""Which reader a file goes to."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from samework.datasets.ai_gap import AiGap
from samework.datasets.corpus import Corpus
from samework.datasets.files import open_table
from samework.datasets.items import ItemFile
from samework.datasets.persuade import Persuade
from samework.datasets.profiles import ProfileFile
from samework.domain.errors import InputError
from samework.domain.material import ItemSet, Panel
from samework.domain.text import storable

Material = TypeVar("Material")

# Our own layout comes last: it also gets the files that nothing recognises, and names the column that they lack.
ITEM_CORPORA: tuple[Corpus[ItemSet], ...] = (Persuade(), ItemFile())
PANEL_CORPORA: tuple[Corpus[Panel], ...] = (AiGap(), ProfileFile())


def read_items(path: Path, *, name: str | None = None) -> ItemSet:
    """The pieces of work in a file. Messages and the origin call it `name`, by default its name without the folder."""
    return _read(path, name, ITEM_CORPORA, others=PANEL_CORPORA, wanted="items")


def read_panel(path: Path, *, name: str | None = None) -> Panel:
    """The profiles in a file. Messages and the origin call it `name`, by default its name without the folder."""
    return _read(path, name, PANEL_CORPORA, others=ITEM_CORPORA, wanted="profiles")


def _read(
    path: Path, name: str | None, corpora: Sequence[Corpus[Material]], *, others: Sequence[Corpus[object]], wanted: str
) -> Material:
    landmarks = [column for corpus in (*corpora, *others) for column in corpus.landmarks]
    with open_table(path, name=storable(name or path.name), known=landmarks) as table:
        corpus = next((corpus for corpus in corpora if corpus.recognises(table.columns)), None)
        if corpus is None and (other := next((each for each in others if each.recognises(table.columns)), None)):
            raise InputError(f"{table.name} looks like {other.description}; choose a file of {wanted} here.")
        return (corpus or corpora[-1]).read(table)
