"""Options that several commands take, and reading those of the form NAME=VALUE."""

from typing import Annotated, Any

import typer

from samework.domain.errors import InputError

Many = list[str] | None


def repeated(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} It can be repeated.")


Mapping = Annotated[Many, repeated("NAME=COLUMN", "Read the file's COLUMN as NAME.")]
Only = Annotated[Many, repeated("COLUMN=VALUE", "Keep only these rows.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook, or the table in a zip.")]
Encoding = Annotated[str | None, typer.Option(help="The encoding of text that is not Unicode, such as mac_roman.")]


def assignments(given: Many, option: str, form: str) -> list[tuple[str, str]]:
    if wrong := [each for each in given or () if "=" not in each]:
        raise InputError(f"write “{wrong[0]}” as {form}.", field=option)
    return [(name.strip(), value.strip()) for name, _, value in (each.partition("=") for each in given or ())]


def mapped_columns(given: Many) -> dict[str, str]:
    return dict(assignments(given, "--map", "NAME=COLUMN, such as text=Essay"))


def kept_rows(given: Many) -> dict[str, str]:
    return dict(assignments(given, "--only", "COLUMN=VALUE, such as essay_set=3"))
