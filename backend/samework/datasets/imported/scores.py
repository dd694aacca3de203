"""An import's cells of scores as numbers: decimal commas, marks such as 4/6, letter grades, and yes or no."""

import re
from collections import defaultdict
from collections.abc import Mapping

from samework.datasets.imported.headings import YES_OR_NO
from samework.datasets.imported.questions import Question, UnclearColumnsError, answer
from samework.datasets.imported.records import CELLS, Records
from samework.datasets.imported.wide import ScoreColumn
from samework.datasets.marks import grade_key, mark, usual_grades
from samework.datasets.numerals import POINT_BEFORE_THREE, number
from samework.datasets.table import quoted
from samework.domain.library import ImportOptions
from samework.domain.material import Scale

_TWO_WAYS = re.compile(r"[+\-−]?[1-9][0-9]{0,2},[0-9]{3}")
_MARKED = ("score", "human", "second", "correct")


def settle_marks(
    records: Records, options: ImportOptions, attributes: tuple[str, ...]
) -> dict[ScoreColumn, Scale | None]:
    """Writes each mark as a plain number, and gives the scale that the user or the marks state for each column."""
    by_source = defaultdict(list)
    for row in records.all:
        by_source[row.source].append(row)
    scales = {}
    for source, rows in by_source.items():
        cells = {getattr(row, field) for row in rows for field in _MARKED} - {""}
        scale = source.scale or (Scale(*options.scale) if options.scale else None)
        scales[source], values = _read(cells, scale, options.grades)
        letters = sorted(cell for cell in cells - values.keys() if usual_grades([cell]))
        if 2 * len(letters) > len(cells) or (letters and options.grades):
            usual = {**usual_grades(cells), **options.grades}
            offer = answer("These values, which you can change", grades=[f"{k}={v:g}" for k, v in usual.items()])
            question = Question("grades", f"What is a grade such as {quoted(letters[0])} worth?", (offer,))
            raise UnclearColumnsError(f"{records.file} has letter grades with no value.", [question], attributes)
        for row in rows if values else ():
            for field in _MARKED:
                setattr(row, field, values.get(getattr(row, field), getattr(row, field)))
    return scales


def _read(cells: set[str], scale: Scale | None, grades: Mapping[str, float]) -> tuple[Scale | None, dict[str, str]]:
    """A mark out of another top than the scale's is left as it is: 8/10 is no score on a scale up to 6."""
    worth = {grade_key(grade): value for grade, value in grades.items()}
    values = {cell: worth[grade_key(cell)] for cell in cells if grade_key(cell) in worth}
    if values and len(set(worth.values())) > 1:
        scale = scale or Scale(min(worth.values()), max(worth.values()))
    elif cells and all(cell.lower() in YES_OR_NO for cell in cells):
        return Scale(0, 1), {cell: YES_OR_NO[cell.lower()] for cell in cells}
    marks = {cell: found for cell in cells - values.keys() if number(cell) is None and (found := mark(cell))}
    tops = {found.out_of for found in marks.values()}
    if not scale and len(tops) == 1 and (top := tops.pop()) and 2 * len(marks) > len(cells):
        scale = Scale(0, top)
    values |= {cell: found.value for cell, found in marks.items() if found.out_of in (None, scale and scale.high)}
    return scale, {cell: f"{value:.15g}" for cell, value in values.items()}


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
