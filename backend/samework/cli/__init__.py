"""The `samework` command. Commands import what they need when they run, so that `--help` is instant."""

import logging
import sys

import typer

from samework.cli import audits, dashboard, endpoints, files
from samework.cli.output import BAD_INPUT, FAILED, say
from samework.domain.errors import InputError, SameworkError

app = typer.Typer(
    help="Audit language models for treating the same student work differently depending on the student.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (dashboard.demo, dashboard.serve, audits.estimate, audits.run, audits.resume, files.export, files.check):
    app.command()(command)
app.command("list")(audits.list_audits)
app.add_typer(endpoints.app, name="endpoints")


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    try:
        app()
    except SameworkError as error:
        say(str(error))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
