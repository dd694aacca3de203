"""Table layouts: a reader for each of Samework's own, and for each public corpus."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Generic, TypeVar

from samework.datasets.choices import Choices
from samework.datasets.table import Table

Material_co = TypeVar("Material_co", covariant=True)


class Corpus(ABC, Generic[Material_co]):
    """A layout that is known by its header. To add one, subclass this and list it in `readers`."""

    title = ""
    """The corpus's name. Samework's own layouts have none."""
    description: str
    """What a file of this layout is, to finish the sentence "data.csv looks like ..."."""
    landmarks: tuple[str, ...]
    """Columns that tell the header from a title above it."""

    @abstractmethod
    def recognises(self, columns: Collection[str]) -> bool: ...

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        """The column that it reads for each of our fields, where that has another name."""
        return {}

    @abstractmethod
    def read(self, table: Table, choices: Choices) -> Material_co:
        """The table already has the user's choice of columns and rows."""
