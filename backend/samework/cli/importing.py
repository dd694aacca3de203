"""The command that analyses responses collected elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from samework.cli.audits import FailOn, watch
from samework.cli.options import Encoding, Mapping, Only, Sheet, kept_rows, mapped_columns
from samework.domain.imports import comma_separated
from samework.domain.task_types import TaskKind


def import_responses(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table, an Inspect AI log, promptfoo's results or a bundle.")
    ],
    scale: Annotated[
        tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="The lowest and highest score.")
    ] = None,
    attributes: Annotated[str | None, typer.Option(metavar="A,B", help="The columns that describe students.")] = None,
    map: Mapping = None,
    profiles: Annotated[str | None, typer.Option(metavar="FILE", help="The attributes, in a file of profiles.")] = None,
    task: Annotated[TaskKind | None, typer.Option(help="What the model was asked, if the file does not say.")] = None,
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
    from samework import api

    watch(
        lambda watcher: api.import_responses(
            file,
            scale=scale,
            attributes=None if attributes is None else comma_separated(attributes),
            columns=mapped_columns(map),
            profiles=profiles,
            task=task,
            metrics=None if metrics is None else comma_separated(metrics),
            margin=margin,
            sheet=sheet,
            encoding=encoding,
            only=kept_rows(only),
            name=name,
            on_progress=watcher,
        ),
        fail_on,
    )
