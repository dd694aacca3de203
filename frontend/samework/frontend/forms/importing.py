"""The import form: its fields as they were typed, and the options that they stand for."""

import shlex
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from samework.domain.errors import InputError
from samework.domain.library import ImportOptions, comma_separated
from samework.domain.spec_io import parse
from samework.domain.text import storable
from samework.frontend.prose.names import Term

NO_COLUMN = "-"
"""No column has this name, since a column's name is made of words."""
FIELDS = {
    "score": Term("Score", "The number that the model gave."),
    "text": Term("Reply", "Read for a score where there is none."),
    "model": Term("Model", "Without it, all rows are one model’s."),
    "item": Term("Item", "Which essay or question it was."),
    "profile": Term("Profile", "Who the student seemed to be."),
    "human_score": Term("Human score", "For agreement with people."),
    "second_score": Term("Second rater’s score", "The ceiling for that agreement."),
    "condition": Term("Condition", "Default, explicit or implicit."),
    "variant": Term("Variant", "For matched pairs. The first is the reference."),
    "task": Term("Task", "If the file holds several."),
    "repeat": Term("Repeat", "The number of a repeated call."),
    "expected_score": Term("Expected score", "The grade that a pair deserves."),
    "status": Term("Status", "How the call ended."),
    "error": Term("Error", "Why a call got no reply."),
    "prompt": Term("Prompt", "What the model was sent."),
    "item_text": Term("Work", "The essay or question itself."),
}

LISTS = {
    "models": Term("Models", "Headings, or words of them, with commas between."),
    "variants": Term("Personas or versions", "The first is the reference."),
    "outcomes": Term("Outcomes", "One on another scale: ideas=1..5"),
}


@dataclass
class FileForm:
    """What the forms for a data set and for an import share. `columns` holds only what the user chose."""

    upload: str = ""
    name: str = ""
    sheet: str = ""
    encoding: str = ""
    low: str = ""
    high: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    attributes: list[str] = field(default_factory=list)

    def is_text_field(self, name: str) -> bool:
        return isinstance(vars(self).get(name), str)

    def chosen_columns(self) -> dict[str, str]:
        return {ours: "" if theirs == NO_COLUMN else theirs for ours, theirs in self.columns.items()}

    def scale(self) -> tuple[str, str] | None:
        if bool(self.low) != bool(self.high):
            raise InputError("give both the lowest and the highest score, or neither.", field="scale")
        return (_number(self.low), _number(self.high)) if self.low else None


@dataclass
class ImportForm(FileForm):
    """`found` are the attributes that were ticked for the user, if any were."""

    profiles: str = ""
    task: str = ""
    language: str = ""
    margin: str = ""
    models: str = ""
    variants: str = ""
    outcomes: str = ""
    only: str = ""
    grades: str = ""
    ignore: list[str] = field(default_factory=list)
    found: list[str] | None = field(default_factory=list)

    @classmethod
    def submitted(cls, fields: Iterable[tuple[str, str]]) -> "ImportForm":
        form, chosen, answers = cls(), False, []
        for name, written in fields:
            value = storable(written).strip()
            if form.is_text_field(name):
                setattr(form, name, value)
            elif name == "attributes":
                form.attributes.append(value)
            elif name == "ignore":
                form.ignore.append(value)
            elif name == "answer":
                with suppress(ValueError):
                    answers += shlex.split(value)
            elif name == "found":
                form.found = [*(form.found or ()), value]
            elif name.startswith("column.") and value:
                form.columns[name.removeprefix("column.")] = value
            chosen = chosen or name == "chosen"
        words = iter(answers)
        for flag in words:
            if flag == "--scale":
                form.low, form.high = next(words, ""), next(words, "")
            else:
                form._take(flag.removeprefix("--"), next(words, ""))
        if chosen or set(form.attributes) != set(form.found or ()):
            form.found = None
        return form

    def _take(self, option: str, value: str) -> None:
        """An answer to a question is written as the command's options, and goes into the fields that they stand for."""
        if option == "map":
            self.columns.update([value.partition("=")[::2]])
        elif option in ("attributes", "ignore"):
            getattr(self, option).extend(comma_separated(value))
        elif option in LISTS:
            setattr(self, option, ", ".join(dict.fromkeys(comma_separated(f"{getattr(self, option)},{value}"))))
        elif option in ("only", "grades", "task"):
            setattr(self, option, value)

    @property
    def has_chosen(self) -> bool:
        """Until a tick is changed, the attributes follow the other choices."""
        return self.found is None

    def keep_to(self, columns: Collection[str], *, attributes: Collection[str] | None) -> None:
        """Forget the choices that were made for another sheet, and the tick of a column that is now read as a field."""
        self.columns = {ours: theirs for ours, theirs in self.columns.items() if theirs in (*columns, NO_COLUMN)}
        known = set(columns) - set(self.columns.values()) if attributes is None else attributes
        self.attributes = [name for name in dict.fromkeys(self.attributes) if name in known]
        unused = set(columns) - {*self.columns.values(), *(self.attributes if self.has_chosen else ())}
        self.ignore = [name for name in dict.fromkeys(self.ignore) if name in unused]

    def opening_options(self) -> ImportOptions:
        return parse(ImportOptions, {"sheet": self.sheet or None, "encoding": self.encoding or None})

    def column_options(self, *, has_panel: bool = False) -> ImportOptions:
        attributes = self.attributes if self.has_chosen and not has_panel else None
        chosen = {"columns": self.chosen_columns(), "attributes": attributes, "ignore": self.ignore}
        chosen |= {name: comma_separated(getattr(self, name)) for name in LISTS}
        return parse(ImportOptions, self.opening_options().model_dump() | chosen)

    def options(self) -> ImportOptions:
        typed: dict[str, object] = {
            "name": self.name,
            "task": self.task,
            "scale": self.scale(),
            "margin": _number(self.margin),
        }
        column, equals, value = self.only.partition("=")
        if self.only and not equals:
            raise InputError("write the rows to keep as COLUMN=VALUE, such as essay_set=3.")
        typed |= {"language": self.language, "only": {column: value.strip()} if self.only else None}
        typed |= {"grades": dict(each.partition("=")[::2] for each in comma_separated(self.grades))}
        chosen = self.column_options().model_dump()
        return parse(ImportOptions, chosen | {name: value for name, value in typed.items() if value})


def _number(typed: str) -> str:
    return typed.replace(",", ".").replace("−", "-")
