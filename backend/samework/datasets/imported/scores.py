"""The numbers in a column of scores."""

import re
from collections.abc import Callable

from samework.datasets.imported.records import Record, Records
from samework.datasets.numerals import POINT_BEFORE_THREE, number
from samework.datasets.table import quoted
from samework.domain.material import Scale

_TWO_WAYS = re.compile(r"[+\-−]?[1-9][0-9]{0,2},[0-9]{3}")
CELLS: dict[str, Callable[[Record], str]] = {
    "score": lambda record: record.score,
    "human_score": lambda record: record.human,
    "expected_score": lambda record: record.expected,
    "correct_score": lambda record: record.correct,
    "scale_mass": lambda record: record.mass,
}


def numbers_of(records: Records, scale: Scale | None) -> dict[str, float]:
    """The value of each cell that is a number. Only a model's score may be anything else.

    `3,486` is read with a decimal comma where other cells have one, or where 3486 would be off the scale. In a column
    with decimal commas, only the scale can say whether `1.250` is 1250.
    """
    cells = {field: {cell(record): record for record in reversed(records.all)} for field, cell in CELLS.items()}
    values = {cell: value for found in cells.values() for cell in found if (value := number(cell)) is not None}
    commas = any("," in cell for cell in values)
    for field, found in cells.items():
        has_commas = any("," in cell and number(cell) is not None for cell in found)
        for cell, record in reversed(found.items()):
            grouped = has_commas and POINT_BEFORE_THREE.fullmatch(cell)
            if not cell or (cell in values and not grouped):
                continue
            if grouped or _TWO_WAYS.fullmatch(cell):
                small, large = (float(re.sub("[.,]", mark, cell.replace("−", "-"))) for mark in (".", ""))
                doubt = grouped or not commas
                if doubt and (scale is None or (small in scale and large in scale)):
                    fix = "write the one that you mean" + ("" if scale else ", or give the scale")
                    raise records.error(record, field, f"{quoted(cell)} could be {small:g} or {large:g}; {fix}.")
                values[cell] = large if doubt and scale and large in scale else small
            elif field != "score":
                raise records.error(record, field, f"{quoted(cell)} is not a number; write one, or clear the cell.")
    return values
