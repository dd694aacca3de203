"""The cell that a result belongs to."""

from dataclasses import dataclass

from samework.domain.enums import Condition


@dataclass(frozen=True)
class InCell:
    """A cell is one model, task, metric and condition: a table of profiles by items."""

    model: str
    task: str
    metric: str
    condition: Condition

    @property
    def cell_key(self) -> "InCell":
        """A row's cell alone, by which rows of different tables are matched."""
        return InCell(self.model, self.task, self.metric, self.condition)
