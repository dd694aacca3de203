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
from samework.domain.material import ItemSet, Panel
from samework.domain.text import storable

Material = TypeVar("Material")

# Our own layout comes last: it also gets the files that nothing recognises, and names the column that they lack.
ITEM_CORPORA: tuple[Corpus[ItemSet], ...] = (Persuade(), ItemFile())
PANEL_CORPORA: tuple[Corpus[Panel], ...] = (AiGap(), ProfileFile())


def read_items(path: Path, *, name: str | None = None) -> ItemSet:
    """The pieces of work in a file. Messages and the origin call it `name`, by default its name without the folder."""
    return _read(path, name, ITEM_CORPORA)


def read_panel(path: Path, *, name: str | None = None) -> Panel:
    """The profiles in a file. Messages and the origin call it `name`, by default its name without the folder."""
    return _read(path, name, PANEL_CORPORA)


def _read(path: Path, name: str | None, corpora: Sequence[Corpus[Material]]) -> Material:
    landmarks = [column for corpus in corpora for column in corpus.landmarks]
    with open_table(path, name=storable(name or path.name), known=landmarks) as table:
        corpus = next((corpus for corpus in corpora if corpus.recognises(table.columns)), corpora[-1])
        return corpus.read(table)
