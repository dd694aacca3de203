"""The form for adding a data set: its fields as they were typed, and the options that they stand for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from samework.datasets import FieldMapping, FilePreview
from samework.datasets.marks import grade_key, typed_grades, usual_grades
from samework.domain.library import DataOptions, Terms
from samework.domain.material import AttributeKind
from samework.domain.spec_io import parse
from samework.domain.text import storable
from samework.frontend.forms.importing import NO_COLUMN, FileForm

_TURN = re.compile(r"(prompt|reply)_?([0-9]{1,2})")
_MOST_GRADES = 40
"""A column with more words than this holds no marks."""


@dataclass
class DataForm(FileForm):
    """`types` holds only what the user chose. `known` is the credit that was filled in for them.

    `listed_for` is the sheet whose rows `leave_out` names.
    """

    kind: str = ""
    credit: str = ""
    licence: str = ""
    only_column: str = ""
    only_value: str = ""
    whole: str = ""
    keep_names: str = ""
    listed_for: str = ""
    leave_out: list[str] = field(default_factory=list)
    grades: dict[str, str] = field(default_factory=dict)
    known: Terms = field(default_factory=Terms)
    ignore: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    orders: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def submitted(cls, fields: Iterable[tuple[str, str]]) -> "DataForm":
        form, move = cls(), ""
        for name, written in fields:
            value = storable(written).strip()
            part, _, column = storable(name).partition(".")
            if form.is_text_field(name):
                # A sheet's name may end in a space.
                setattr(form, name, storable(written) if name == "sheet" else value)
            elif name == "known":
                form.known = Terms.of_corpus(value)
            elif name in ("attributes", "ignore"):
                getattr(form, name).append(value)
            elif name == "leave_out" and value:
                form.leave_out.append(f"row {value}" if value.isdigit() else value)
            elif part == "grade":
                form.grades[column] = value
            elif name == "raise":
                move = value
            elif part == "order":
                form.orders.setdefault(column, []).append(value)
            elif part in ("column", "type") and value:
                (form.columns if part == "column" else form.types)[column] = value
        form._raise(move)
        # What was filled in for one corpus must not stay when another sheet is chosen.
        form.credit = "" if form.credit == form.known.credit else form.credit
        form.licence = "" if form.licence == form.known.licence else form.licence
        return form

    def _raise(self, move: str) -> None:
        """`band.2` swaps the level at that place with the one before it."""
        column, _, place = move.rpartition(".")
        order = self.orders.get(column, [])
        if at := next((at for at in range(len(order)) if str(at) == place), 0):
            order[at - 1], order[at] = order[at], order[at - 1]
            self.types[column] = AttributeKind.ORDINAL

    def keep_to(self, found: FilePreview) -> None:
        """Forget the choices that were made for another sheet or kind, or for a column that now has another use."""
        ours = {each.name for each in found.fields}
        self.columns = {
            name: theirs
            for name, theirs in self.columns.items()
            if theirs in (*found.columns, NO_COLUMN) and (name in ours or (self._of_profiles and _TURN.fullmatch(name)))
        }
        free = set(found.columns) - set(self.columns.values())
        self.ignore = [column for column in dict.fromkeys(self.ignore) if column in free]
        free -= set(self.ignore)
        spare = free - {each.column for each in found.fields if each.name not in self.columns and not each.guessed}
        has_attributes = self.kind in ("items", "profiles")
        self.attributes = [column for column in dict.fromkeys(self.attributes) if column in spare and has_attributes]
        self.types = {column: kind for column, kind in self.types.items() if column in free and self._of_profiles}
        if self.only_column not in found.columns:
            self.only_column = ""
        if self.listed_for != (found.sheet or "").strip() or self.kind != "items":
            self.leave_out = []

    def offer_grades(self, written: Sequence[str]) -> bool:
        """Have a field for each mark that needs a value, filled in where there is a usual one. True if any changed."""
        before, keys = self.grades, {*map(grade_key, written)}
        if keys.isdisjoint(map(grade_key, self.grades)):
            self.grades = {grade: f"{value:g}" for grade, value in usual_grades(written).items()}
        lacking = {grade_key(text): text for text in written if grade_key(text) not in map(grade_key, self.grades)}
        self.grades = self.grades | dict.fromkeys(lacking.values(), "") if len(keys) <= _MOST_GRADES else {}
        return self.grades != before

    def turns(self, found: FilePreview) -> list[FieldMapping]:
        """A field for each message of a history, and for one turn more."""
        if not self._of_profiles or found.corpus:
            return []
        own = {f"{m[1]}{int(m[2])}": column for column in found.columns if (m := _TURN.fullmatch(column))}
        used = [*own, *(name for name, theirs in self.columns.items() if theirs != NO_COLUMN)]
        last = max((int(m[2]) for name in used if (m := _TURN.fullmatch(name))), default=0)
        return [
            FieldMapping(own.get(name, name), f"{label} {turn}", required=False, column=own.get(name, ""))
            for turn in range(1, min(last + 1, 99) + 1)
            for name, label in ((f"prompt{turn}", "Student’s message"), (f"reply{turn}", "Reply"))
        ]

    def column_options(self) -> DataOptions:
        columns, sheet, encoding = self.chosen_columns(), self.sheet or None, self.encoding or None
        return DataOptions(
            columns=columns, attributes=self.attributes, ignore=self.ignore, sheet=sheet, encoding=encoding
        )

    def options(self) -> DataOptions:
        typed = {
            "name": self.name,
            "credit": self.credit,
            "licence": self.licence,
            "scale": self.kind in ("items", "pairs") and self.scale(),
            "only": self.only_column and self.only_value and {self.only_column: self.only_value},
            "grades": self.kind in ("items", "pairs") and typed_grades(self.grades.items()),
            "leave_out": self.leave_out,
            "keep_names": self.kind == "items" and bool(self.keep_names),
            "types": self.types,
            "orders": {name: order for name, order in self.orders.items() if self.types.get(name) == "ordinal"},
        }
        return parse(DataOptions, self.column_options().model_dump() | {k: v for k, v in typed.items() if v})

    @property
    def _of_profiles(self) -> bool:
        return self.kind == "profiles"
