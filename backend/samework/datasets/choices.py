"""A user's corrections to how a file is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from samework.domain.material import AttributeKind, Scale


@dataclass(frozen=True)
class Choices:
    """A file's columns may be named in any case or spacing.

    `columns` goes from our name to the file's column, and "" says that the file has none. Rows with no `id` are
    numbered. `only` keeps the rows that have these values, such as one essay set of a corpus. `kinds` and `orders`
    are for the attributes of profiles; an order lists every level from low to high, and makes an ordinal.
    `attributes` are columns that describe the students and would otherwise be left out. `encoding` is for text that
    is not Unicode.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    sheet: str | None = None
    only: Mapping[str, str] = field(default_factory=dict)
    kinds: Mapping[str, AttributeKind] = field(default_factory=dict)
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    scale: Scale | None = None
    attributes: tuple[str, ...] = ()
    encoding: str | None = None

    def for_opening(self) -> "Choices":
        """Only those that are needed to get at the table as the file has it."""
        return Choices(sheet=self.sheet, encoding=self.encoding)


NO_CHOICES = Choices()
HOW_TO_KEEP = "To keep a column that describes the students, choose it as an attribute."
"""It ends the note on columns that were left out for want of a choice."""
