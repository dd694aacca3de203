"""Page components: a chart, its table, and the columns that many tables share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from samework.frontend.figures.theme import Figure
from samework.frontend.prose.names import CONDITIONS, Term
from samework.frontend.prose.numbers import decimals, fixed, number, p_in_column, p_value, plain, plain_column, signed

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


def _aligned(columns: list[Column[R]], rows: list[R]) -> list[Column[R]]:
    """Formats that suit each number's size become one for a whole column, which a gap shares with its interval.

    It shows two digits of each metric's largest value.
    """
    free = [column for column in columns if column.show in (number, signed)]
    by_metric: dict[str, list[float | None]] = {}
    for row in rows if free else ():
        by_metric.setdefault(getattr(row, "metric", ""), []).extend(column.value(row) for column in free)
    places = max((decimals(*values) for values in by_metric.values()), default=2)
    formats: dict[object, Callable[[Any], str]] = {
        number: fixed(places),
        signed: fixed(places, signed=True),
        p_value: p_in_column,
    }
    return [
        replace(c, show=plain_column(map(c.value, rows)) if c.show is plain else formats.get(c.show, c.show))
        for c in columns
    ]


class DataTable(Generic[R]):
    """`link` leads from a row to its responses. Downloads have all `rows`, and a page the first of those `drawn`."""

    def __init__(
        self, rows: Iterable[R], columns: list[Column[R]], link: Callable[[R], str], drawn: list[R] | None = None
    ) -> None:
        self.rows, self.link = list(rows), link
        self.columns = _aligned(columns, self.rows)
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
