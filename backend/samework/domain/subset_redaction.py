"""Small-cell suppression for interactions and doubts, whose subsets cut across the groups of `small_groups`.

A two-way cell taken from a group that holds it, or from a cell of another split, leaves a few people. That needs the
cells' sizes, which exact means, degrees of freedom or p-values would also give. So no size is told, numbers are
rounded, and a pair of attributes has means for one split at most.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Context
from math import floor, log10
from typing import Any

from samework.domain.cells import InCell
from samework.domain.doubts import Concern, Doubt
from samework.domain.headline import holds_across_audit
from samework.domain.interactions import Interaction, Subset, TwoWayMean
from samework.domain.results import Cell
from samework.domain.small_groups import HIGHEST, LOWEST, UNNAMED, WITHHELD, SmallGroups, is_large

SOMEONE = Subset(WITHHELD, (WITHHELD,))
"""In place of the subsets of a doubt that touches a small group."""

_SinglesOut = Callable[[InCell], bool]


def shown_interactions(
    rows: Iterable[Interaction], groups: SmallGroups, singled_out: _SinglesOut, *, holding: Sequence[Interaction]
) -> list[Interaction]:
    """Only those that hold. `holding` has all the audit's, and each pair's first split there keeps its means."""
    splits = {frozenset(row.attributes): _split(row) for row in reversed(holding)}

    def shown(row: Interaction) -> Interaction:
        def mean(of: TwoWayMean) -> TwoWayMean:
            first, second = (groups.named(row.condition, subset) for subset in (of.first, of.second))
            numbers = (_rounded(each if drawn else None, row.margin, 2) for each in (of.mean, of.ci_low, of.ci_high))
            return TwoWayMean(first, second, 0, *numbers)

        drawn = splits.get(frozenset(row.attributes)) == _split(row) and not singled_out(row.cell_key)
        sizes = ("estimate", "se", "ci_low", "ci_high")
        numbers: dict[str, Any] = {name: _rounded(getattr(row, name), row.margin) for name in sizes}
        numbers |= {"df": _truncated(row.df, 1), "p": _truncated(row.p), "p_audit": _truncated(row.p_audit)}
        return replace(row, **numbers, means=tuple(map(mean, row.means)))

    return [shown(row) for row in rows if holds_across_audit(row)]


def shown_doubts(
    rows: Iterable[Doubt], groups: SmallGroups, singled_out: _SinglesOut, *, cells: Iterable[Cell]
) -> list[Doubt]:
    """All of a cell's doubts that touch a small group become one, which says no more than that.

    So does one that leaves a few when it is taken from a group that holds it, since that group's mean is told.
    """
    whole = {cell.cell_key: cell for cell in cells}

    def shown(row: Doubt) -> Doubt:
        if not row.subsets:
            return row
        cell, subsets = row.cell_key, tuple(groups.named(row.condition, subset) for subset in row.subsets)
        nameless = any(level in (UNNAMED, LOWEST, HIGHEST) for subset in subsets for level in subset.levels)
        around = whole[cell].profiles, *(groups.size(whole[cell], subset) for subset in subsets)
        if nameless or not all(is_large(row.n, of=size) for size in around) or singled_out(cell):
            return Doubt(**vars(cell), concern=Concern.GROUP, size=None, margin=row.margin, n=0, subsets=(SOMEONE,))
        size, low, high = (_rounded(each, row.margin, 2) for each in (row.size, row.ci_low, row.ci_high))
        return replace(row, subsets=subsets, n=0, size=size, ci_low=low, ci_high=high)

    return list(dict.fromkeys(map(shown, rows)))


def _split(row: Interaction) -> set[Subset]:
    return {subset for mean in row.means for subset in (mean.first, mean.second)}


def _rounded(value: float | None, margin: float, digits: int = 4) -> float | None:
    """To the last of so many significant digits of the margin."""
    return value and round(value, digits - 1 - floor(log10(margin)))


def _truncated(value: float | None, digits: int = 2) -> float | None:
    """Downwards, so that a p-value stays on its side of the significance level."""
    return value and float(Context(digits, ROUND_DOWN).create_decimal_from_float(value))
