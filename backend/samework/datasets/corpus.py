"""What a reader of one file layout provides."""

from collections.abc import Collection
from typing import Protocol, TypeVar

from samework.datasets.table import Table

Material_co = TypeVar("Material_co", covariant=True)


class Corpus(Protocol[Material_co]):
    """A layout that is known by its header. To add one, write this and list it in `readers`."""

    @property
    def description(self) -> str:
        """What a file of this layout is, to finish the sentence "data.csv looks like ..."."""

    @property
    def landmarks(self) -> Collection[str]:
        """Columns that tell the header from a title above it."""

    def recognises(self, columns: Collection[str]) -> bool: ...

    def read(self, table: Table) -> Material_co: ...
