"""The `samework` command. Commands import what they need when they run, so that `--help` is instant."""

import gc
import sys
from typing import Annotated

import typer

from samework.cli import (
    audits,
    bundles,
    dashboard,
    data,
    deletion,
    doctor,
    endpoints,
    files,
    follow_ups,
    importing,
    prices,
    report,
    sharing,
    users,
    worker,
)
from samework.cli.output import BAD_INPUT, FAILED, emit, say
from samework.cli.sections import InSections
from samework.domain.errors import InputError, SameworkError
from samework.settings.logs import set_up_logs

app = typer.Typer(
    cls=InSections,
    help="Audit language models for treating the same student work differently depending on the student.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(dashboard.demo, dashboard.serve, data.check, data.add, audits.estimate, audits.run, files.export),
    *(audits.pause, audits.resume, audits.retry, audits.cancel, audits.analyse, audits.clone, deletion.delete),
    *(follow_ups.reanalyse, follow_ups.self_check, follow_ups.compare, bundles.bundle, bundles.verify),
    *(sharing.share, report.report, deletion.erase),
    *(worker.worker, worker.migrate, doctor.doctor),
):
    app.command()(command)
app.command("import")(importing.import_responses)
app.command("list")(audits.list_audits)
app.add_typer(data.app, name="data")
app.add_typer(endpoints.app, name="endpoints")
app.add_typer(prices.app, name="prices")
app.add_typer(sharing.app, name="shares")
app.add_typer(users.app, name="users")


def _tell_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        emit([f"samework {version('samework')}\n"])
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_tell_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # At Python's own threshold, a tenth of a command's start goes on searching new modules for garbage.
    gc.set_threshold(20_000)
    set_up_logs()
    try:
        app()
    except SameworkError as error:
        say(str(error))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
