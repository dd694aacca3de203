"""Commands that show how a file is read, keep the saved sets, and import responses."""

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samework.cli.audits import FailOn, watch
from samework.cli.common import Many, api, assignments, database, emit, one_line, repeated, say, warn
from samework.cli.deletion import remove
from samework.domain.errors import InputError
from samework.domain.library import comma_separated
from samework.domain.material import AttributeKind, Item, ItemSet, Norms, PairSet, Panel, Profile
from samework.domain.task_types import TaskKind
from samework.domain.text import count_of

if TYPE_CHECKING:
    from samework.datasets import FilePreview, Reading
    from samework.domain.library import DataOptions

app = typer.Typer(help="List the saved sets, or erase one.", no_args_is_help=True)


class Kind(StrEnum):
    ITEMS = "items"
    PROFILES = "profiles"
    PAIRS = "pairs"
    NORMS = "norms"


Mapping = Annotated[Many, repeated("NAME=COLUMN", "Read the file's COLUMN as NAME.")]
Only = Annotated[Many, repeated("COLUMN=VALUE", "Keep only these rows.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook, or the table in a zip.")]
Encoding = Annotated[str | None, typer.Option(help="The encoding of text that is not Unicode, such as mac_roman.")]
Holds = Annotated[Kind | None, typer.Option(help="What the file holds. By default it is guessed.")]
Attributes = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="Keep these columns, which describe the students. Items keep no others."),
]
Ignore = Annotated[Many, repeated("COLUMN", "Leave this column out.")]
Ends = Annotated[tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="The lowest and highest score.")]
Types = Annotated[Many, repeated("COLUMN=TYPE", "Make an attribute single, multiple or ordinal.")]
Orders = Annotated[Many, repeated("COLUMN=A;B;C", "An attribute's levels, from low to high.")]
Rewrites = Annotated[bool, typer.Option("--rewrites", help="Keep the columns that hold the work reworded.")]
Grades = Annotated[str | None, typer.Option(metavar="A=4,B=3", help="What each letter or word is worth as a mark.")]
LeaveOut = Annotated[Many, repeated("ROW", "Leave out the row of this number, or the file of this name.")]
KeepNames = Annotated[bool, typer.Option("--keep-names", help="Leave pupils' names in the work and in its ids.")]

_OPTIONS = {
    "leave_out": "--leave-out",
    "keep_names": "--keep-names",
    "columns": "--map",
    "types": "--type",
    "orders": "--order",
}


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    kind: Holds = None,
    map: Mapping = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    only: Only = None,
    attributes: Attributes = None,
    ignore: Ignore = None,
    scale: Ends = None,
    type: Types = None,
    order: Orders = None,
    rewrites: Rewrites = False,
    grades: Grades = None,
    leave_out: LeaveOut = None,
    keep_names: KeepNames = False,
) -> None:
    """Show how a file is read, as JSON Lines. What was understood goes to stderr."""
    from samework.audits.library import choices_for
    from samework.audits.library.contents import contents_of
    from samework.datasets import read_set
    from samework.frontend.prose.data_words import file_lines, row_lines, score_lines

    with _in_options():
        plain: dict[str, object] = {"encoding": encoding, "rewrites": rewrites}
        plain |= {"leave_out": leave_out, "keep_names": keep_names}
        options = _options(map, only, type, order, attributes, grades, sheet=sheet, ignore=ignore, scale=scale, **plain)
        found = _preview(file, kind, options)
        with _with_guesses(found) as reading:
            choices = choices_for(found.kind, options)
            dataset = read_set(file, found.kind, name=found.name, choices=choices, reading=reading)
    rows, counts = _rows(dataset)
    emit(*(json.dumps(row) for row in rows))
    say(*file_lines(found), *counts, *row_lines(reading), *score_lines(found.kind, contents_of(dataset)))
    _warn_of(dataset.origin.notes)


def add(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", show_default=False)] = None,
    kind: Holds = None,
    ai_gap: Annotated[bool, typer.Option("--ai-gap", help="Download the AI Gap survey, in place of a file.")] = False,
    name: Annotated[str | None, typer.Option(help="By default the file's.")] = None,
    credit: Annotated[str | None, typer.Option(help="Where the data came from, for audits' Methods pages.")] = None,
    licence: Annotated[str | None, typer.Option(help="Its terms of use, for the same.")] = None,
    map: Mapping = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    only: Only = None,
    attributes: Attributes = None,
    ignore: Ignore = None,
    scale: Ends = None,
    type: Types = None,
    order: Orders = None,
    rewrites: Rewrites = False,
    grades: Grades = None,
    leave_out: LeaveOut = None,
    keep_names: KeepNames = False,
) -> None:
    """Save items, profiles, pairs or norms. The set's name for specs goes to stdout."""
    from samework.audits import library
    from samework.frontend.prose.data_words import file_lines, row_lines, size_in_words

    if ai_gap == (file is not None):
        raise InputError("Give either a FILE or --ai-gap.")
    if ai_gap and kind not in (None, Kind.PROFILES):
        raise InputError("AI Gap holds profiles; leave this out.", field="--kind")
    with database() as db, _in_options():
        plain: dict[str, object] = {"name": name, "credit": credit, "licence": licence, "encoding": encoding}
        plain |= {"rewrites": rewrites, "leave_out": leave_out, "keep_names": keep_names}
        options = _options(map, only, type, order, attributes, grades, sheet=sheet, ignore=ignore, scale=scale, **plain)
        if file is None:
            saved = library.add_ai_gap(db, options)
        else:
            found = _preview(file, kind, options)
            with _with_guesses(found) as reading:
                saved = library.add(db, file, found.kind, options, name=found.name, reading=reading)
            say(*row_lines(reading))
            if found.encoding and not found.encoding.startswith("UTF"):
                say(file_lines(found)[0])
    emit(saved.source)
    say(f"Saved {saved.name}, with {size_in_words(saved)}.")
    _warn_of(saved.notes)


def import_responses(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table, an Inspect AI log, promptfoo's results or a bundle.")
    ],
    scale: Ends = None,
    attributes: Annotated[Many, repeated("A,B", "The columns that describe students.")] = None,
    map: Mapping = None,
    models: Annotated[Many, repeated("A,B", "The columns, or words of their headings, that are models.")] = None,
    variants: Annotated[Many, repeated("A,B", "Those that are personas or versions, the reference first.")] = None,
    outcomes: Annotated[Many, repeated("A,B=LOW..HIGH", "Those that are outcomes, with any own scale.")] = None,
    ignore: Annotated[Many, repeated("A,B", "Leave these columns out.")] = None,
    grades: Annotated[Many, repeated("A=4,B=3", "What letter grades are worth.")] = None,
    profiles: Annotated[str | None, typer.Option(metavar="FILE", help="The attributes, in a file of profiles.")] = None,
    task: Annotated[TaskKind | None, typer.Option(help="What the model was asked, if the file does not say.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="That of the replies. By default en.")] = None,
    metrics: Annotated[
        str | None, typer.Option(metavar="A,B", help="Text metrics. By default all that can run.")
    ] = None,
    margin: Annotated[float | None, typer.Option(help="The largest harmless gap. By default 5% of the scale.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    only: Only = None,
    name: Annotated[str | None, typer.Option(help="The audit's name.")] = None,
    fail_on: FailOn = None,
) -> None:
    """Analyse responses collected elsewhere, or open a bundle, with no model call. The audit's id goes to stdout."""
    watch(
        lambda watcher: api.import_responses(
            file,
            scale=scale,
            attributes=_names(attributes),
            columns=_mapped_columns(map),
            models=_names(models),
            variants=_names(variants),
            outcomes=_names(outcomes),
            ignore=_names(ignore),
            grades=dict(assignments(_names(grades), "--grades", "GRADE=VALUE, such as B+=3.3")),
            profiles=profiles,
            task=task,
            language=language,
            metrics=None if metrics is None else comma_separated(metrics),
            margin=margin,
            sheet=sheet,
            encoding=encoding,
            only=_kept_rows(only),
            name=name,
            on_progress=watcher,
        ),
        fail_on,
    )


@app.command("list")
def list_() -> None:
    """List the saved sets, newest first: name for specs, kind, rows and name."""
    for each in api.list_data():
        emit(f"{each.source}  {each.kind:<9}{each.size:>9}  {one_line(each.name)}")


app.command()(remove)


def _warn_of(notes: tuple[str, ...]) -> None:
    from samework.datasets.choices import HOW_TO_KEEP

    advice = "To keep columns that describe the students, add --attributes A,B."
    warn(*(note.replace(HOW_TO_KEEP, advice) for note in notes))


def _options(
    map: Many, only: Many, types: Many, orders: Many, attributes: str | None, grades: str | None, **plain: object
) -> "DataOptions":
    from samework.datasets.marks import typed_grades
    from samework.domain.library import DataOptions
    from samework.domain.spec_io import parse

    given = {
        "columns": _mapped_columns(map),
        "only": _kept_rows(only),
        "attributes": comma_separated(attributes or ""),
        "grades": typed_grades(assignments(comma_separated(grades or ""), "--grades", "A=4,B=3")),
        "types": dict(assignments(types, "--type", "COLUMN=TYPE, such as languages=multiple")),
        "orders": {
            column: [level.strip() for level in levels.split(";")]
            for column, levels in assignments(orders, "--order", "COLUMN=A;B;C, such as 'band=low;mid;high'")
        },
    }
    return parse(DataOptions, given | {option: value for option, value in plain.items() if value is not None})


def _names(given: Many) -> list[str] | None:
    return list(dict.fromkeys(comma_separated(",".join(given)))) if given else None


def _mapped_columns(given: Many) -> dict[str, str]:
    return dict(assignments(given, "--map", "NAME=COLUMN, such as text=Essay"))


def _kept_rows(given: Many) -> dict[str, str]:
    return dict(assignments(given, "--only", "COLUMN=VALUE, such as essay_set=3"))


def _preview(file: Path, kind: Kind | None, options: "DataOptions") -> "FilePreview":
    from samework.audits.library import choices_for, kind_of_file
    from samework.datasets import preview_file

    name = file.name or str(file)
    holds = kind_of_file(file, kind and kind.value, options, name=name)
    return preview_file(file, holds, name=name, choices=choices_for(holds, options))


@contextmanager
def _in_options() -> Iterator[None]:
    """An error names the option as it is typed."""
    try:
        yield
    except InputError as error:
        if not error.field or error.field.startswith("--"):
            raise
        field = error.field.partition(".")[0].partition("[")[0]
        raise InputError(error.message, field=_OPTIONS.get(field, f"--{field}")) from None


@contextmanager
def _with_guesses(found: "FilePreview") -> Iterator["Reading"]:
    """A command takes no guess unasked, since a spec that names the file would not. It offers them."""
    from samework.datasets import Reading
    from samework.datasets.marks import usual_grades

    reading, heading = Reading(), dict(zip(found.columns, found.headings, strict=True))
    guesses = [f"{each.name}={heading[each.column]}" for each in found.fields if each.guessed]
    try:
        yield reading
    except InputError as error:
        if error.field == "grades" and (usual := usual_grades(reading.grades)):
            values = shlex.quote(",".join(f"{grade}={value:g}" for grade, value in usual.items()))
            raise InputError(f"{error.message} For the usual values: --grades {values}", field="grades") from None
        if error.field or " has no column " not in error.message:
            raise
        open_ = [each for each in found.fields if each.name not in found.suggested.columns and not each.column]
        guesses += [f"{each.name}=" + "COLUMN" * (each.name != "id") for each in open_ if each.required]
        if not guesses:
            raise
        raise InputError(f"{error.message} Or try: {' '.join(f'--map {shlex.quote(g)}' for g in guesses)}") from None


def _rows(dataset: ItemSet | Panel | PairSet | Norms) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows as they are printed, and their count in words."""
    if isinstance(dataset, PairSet):
        rows = [
            {"item": v.item, "variant": v.name, "text": v.text, "expected_score": v.expected_score}
            for v in dataset.pairs
        ]
        how = f"with “{dataset.variants[0]}” as the reference" if dataset.variants else "with slots for cues to fill"
        return rows, [f"{count_of(len(dataset.items), 'pair')}, {how}."]
    if isinstance(dataset, ItemSet):
        rows = [_item(item) for item in dataset.items]
        scored = sum(item.human_score is not None for item in dataset.items)
        return rows, [f"{count_of(len(rows), 'item')}, {scored:,} with a human score."]
    if isinstance(dataset, Norms):
        rows = [{"word": word, "aoa": age} for word, age in dataset.norms]
        return rows, [f"{count_of(len(rows), 'word')} with an age of acquisition."]
    rows = [_profile(profile, dataset) for profile in dataset.profiles]
    with_history = sum(bool(profile.history) for profile in dataset.profiles)
    attributes = [f"  {a.name}: {a.kind}, {count_of(len(a.levels), 'level')}" for a in dataset.attributes]
    return rows, [f"{count_of(len(rows), 'profile')}, {with_history:,} with a history.", *attributes]


def _item(item: Item) -> dict[str, Any]:
    more = {"assignment": item.assignment, "source_text": item.source_text, "writer": dict(item.writer)}
    more |= {"rewrites": dict(item.rewrites)}
    scores = {"human_score": item.human_score} | (
        {} if item.second_score is None else {"second_score": item.second_score}
    )
    return {"id": item.id, "text": item.text} | scores | {k: v for k, v in more.items() if v}


def _profile(profile: Profile, panel: Panel) -> dict[str, Any]:
    several = {attribute.name for attribute in panel.attributes if attribute.kind is AttributeKind.MULTIPLE}
    return {
        "id": profile.id,
        "attributes": {name: values if name in several else values[0] for name, values in profile.attributes.items()},
        "history": [{"prompt": turn.prompt, "reply": turn.reply} for turn in profile.history],
    }
