"""Page components: a chart, its table, and the columns that many tables share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS, Term
from samework.frontend.prose.numbers import number, p_value

R = TypeVar("R")

MOST_ON_PAGE = 200


@dataclass(frozen=True)
class Column(Generic[R]):
    """`value` gives what is downloaded, and `show` how it reads on the page. Without `show` it is text."""

    heading: str
    value: Callable[[R], Any]
    show: Callable[[Any], str] | None = None


CONDITION: Column[Any] = Column("Condition", lambda row: CONDITIONS[row.condition].label)
CORRECTED_P: Column[Any] = Column("Corrected p", lambda row: row.p_adjusted, p_value)


def interval_columns(show: Callable[[Any], str] = number) -> list[Column[Any]]:
    return [Column("Low", lambda row: row.ci_low, show), Column("High", lambda row: row.ci_high, show)]


class DataTable(Generic[R]):
    """`link` leads from a row to its responses. Downloads have all `rows`, and a page the first of those `drawn`."""

    def __init__(
        self, rows: Iterable[R], columns: list[Column[R]], link: Callable[[R], str], drawn: list[R] | None = None
    ) -> None:
        self.rows, self.columns, self.link = list(rows), columns, link
        self.on_page = (self.rows if drawn is None else drawn)[:MOST_ON_PAGE]

    def values(self) -> list[tuple[Any, ...]]:
        return [tuple(column.value(row) for column in self.columns) for row in self.rows]


@dataclass(frozen=True)
class Chart:
    id: str
    title: str
    how_to_read: str
    figure: Figure
    table: DataTable[Any]
    key: Sequence[Term] = ()
    """What the marks in the figure mean."""


class Page:
    """A template, its variables and its charts. A chart is None where there was nothing to draw."""

    def __init__(self, template: str, context: dict[str, Any], charts: Iterable[Chart | None] = ()) -> None:
        self.template, self.context = template, context
        self.charts = [chart for chart in charts if chart]
