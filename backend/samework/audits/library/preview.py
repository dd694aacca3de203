"""The preview of an upload: how it would be read with a user's corrections, and which to change if it can't be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from samework.audits.library import choices_for
from samework.audits.library.uploads import Upload
from samework.datasets import Choices, FilePreview, Reading, preview_file, read_set
from samework.datasets.levels import alphabetical, natural_order
from samework.datasets.preview import Excerpt
from samework.datasets.readers import AnySet
from samework.domain.errors import InputError, in_field
from samework.domain.library import DataOptions
from samework.domain.material import Attribute, AttributeKind, Panel


@dataclass
class SetPreview:
    """The `field` of a `problem` is the option that is likeliest to fix it. `attributes` outlast most problems.

    `unarranged` are the ordered attributes whose levels just follow the alphabet. `cut_at` is how many rows were read,
    if that was not all.
    """

    dataset: AnySet | None = None
    attributes: tuple[Attribute, ...] = ()
    orders: dict[str, list[str]] = field(default_factory=dict)
    unarranged: tuple[str, ...] = ()
    problem: InputError | None = None
    cut_at: int | None = None
    reading: Reading = field(default_factory=Reading)


def preview_upload(file: Upload, kind: str, options: DataOptions) -> FilePreview:
    # A column that is chosen as an attribute is guessed for nothing else.
    ignore = (*options.ignore, *options.attributes)
    choices = Choices(columns=options.columns, ignore=ignore, sheet=options.sheet, encoding=options.encoding)
    return preview_file(file.path, kind, name=file.name, choices=choices)


def with_guesses(options: DataOptions, found: FilePreview) -> DataOptions:
    """The guessed columns are taken, and rows that have no ids are numbered."""
    columns = dict(found.suggested.columns)
    for each in found.fields:
        if each.name == "id" and not each.column:
            columns["id"] = ""
    return options.model_copy(update={"columns": columns})


def preview_set(file: Upload, found: FilePreview, options: DataOptions, *, whole: bool) -> SetPreview:
    """Of a large file only the start is read, unless `whole`."""
    excerpt, seen = Excerpt(file.path, file.name), SetPreview()

    def read(choices: Choices) -> AnySet:
        if whole:
            excerpt.reading = Reading()
            return read_set(file.path, found.kind, name=file.name, choices=choices, reading=excerpt.reading)
        return excerpt.read(found.kind, choices)

    try:
        choices = choices_for(found.kind, options)
        dataset = read(replace(choices, kinds={}, orders={}))
        if isinstance(dataset, Panel):
            with in_field("types"):
                dataset = _typed(read, dataset, choices, seen, is_all=excerpt.cut_at is None)
        seen.dataset = dataset
    except InputError as error:
        seen.problem = with_field(error, found)
    seen.cut_at, seen.reading = excerpt.cut_at, excerpt.reading
    return seen


def with_field(error: InputError, found: FilePreview) -> InputError:
    """A reader's message speaks of the file alone. On the page, a column is chosen and not renamed."""
    if error.field:
        return error
    lacking = [each for each in found.fields if each.required and not each.column and each.name != "id"]
    if lacking and " has no column " in error.message:
        return InputError(f"Choose the column for “{lacking[0].label}”, or another kind of file.", field="columns")
    signs = {" has no row with ": "only", " is outside the scale ": "scale", "from low to high.": "types"}
    signs |= {" looks like a file of ": "kind", "; choose a file of ": "kind", " has no sheet ": "sheet"}
    return InputError(error.message, field=next((f for sign, f in signs.items() if sign in error.message), "columns"))


def _typed(
    read: Callable[[Choices], AnySet], plain: Panel, choices: Choices, seen: SetPreview, *, is_all: bool
) -> AnySet:
    """An order must list just the answers that were read, and those depend on the type, so they are read first."""
    seen.attributes = plain.attributes
    kinds = {a.name: choices.kinds[a.name] for a in plain.attributes if a.name in choices.kinds}
    ordered = [name for name, kind in kinds.items() if kind is AttributeKind.ORDINAL]
    if not kinds:
        return plain
    unordered = read(replace(choices, kinds=kinds | dict.fromkeys(ordered, AttributeKind.SINGLE), orders={}))
    assert isinstance(unordered, Panel)
    seen.attributes = unordered.attributes
    levels = {attribute.name: attribute.levels for attribute in unordered.attributes if attribute.name in ordered}
    seen.orders = {name: _merged(choices.orders.get(name, ()), own, is_all=is_all) for name, own in levels.items()}
    seen.unarranged = tuple(n for n, own in levels.items() if seen.orders[n] == list(own) and _is_alphabetical(own))
    if not ordered:
        return unordered
    orders = {name: tuple(filter(set(levels[name]).__contains__, order)) for name, order in seen.orders.items()}
    return read(replace(choices, kinds=kinds, orders=orders))


def _is_alphabetical(levels: Sequence[str]) -> bool:
    return len(levels) > 2 and natural_order(levels) is None and tuple(levels) == alphabetical(levels)


def _merged(order: Sequence[str], levels: Sequence[str], *, is_all: bool) -> list[str]:
    """New answers go last. One that was not read is forgotten, unless it may be further on in the file."""
    known = set(levels)
    return list(dict.fromkeys([*(level for level in order if level in known or not is_all), *levels]))
