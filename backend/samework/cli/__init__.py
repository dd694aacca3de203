"""The `samework` command. Commands import what they need when they run, so that `--help` is instant."""

import atexit
import gc
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from samework.cli import audits, dashboard, data, deletion, follow_ups, installation, publishing, users
from samework.cli.common import BAD_INPUT, FAILED, emit, say
from samework.domain.errors import InputError, SameworkError
from samework.settings.logs import set_up_logs

SECTIONS = {
    "Start": "demo serve",
    "Bring data": "check add data import erase",
    "Run audits": "estimate rewrite run list pause resume retry cancel analyse clone delete",
    "Ask more of a finished audit": "reanalyse self-check compare",
    "Publish": "export share shares report bundle verify",
    "Set up": "endpoints prices users worker migrate doctor",
}
_WHOLE_SENTENCE = 200


class SectionedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in SECTIONS.items():
            helps = {name: self.commands[name].get_short_help_str(_WHOLE_SENTENCE) for name in names.split()}
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), help) for name, help in helps.items()])


app = typer.Typer(
    cls=SectionedHelp,
    help="Audit language models for treating the same student work differently depending on the student.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(dashboard.demo, dashboard.serve, data.check, data.add, audits.estimate, audits.run, publishing.export),
    *(audits.pause, audits.resume, audits.retry, audits.cancel, audits.analyse, audits.clone, deletion.delete),
    *(follow_ups.reanalyse, follow_ups.self_check, follow_ups.compare, publishing.bundle, publishing.verify),
    *(audits.rewrite, publishing.share, publishing.report, deletion.erase),
    *(installation.worker, installation.migrate, installation.doctor),
):
    app.command()(command)
app.command("import")(data.import_responses)
app.command("list")(audits.list_audits)
app.add_typer(data.app, name="data")
app.add_typer(installation.endpoints_app, name="endpoints")
app.add_typer(installation.prices_app, name="prices")
app.add_typer(publishing.shares_app, name="shares")
app.add_typer(users.app, name="users")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        emit(f"samework {version('samework')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # At Python's own threshold, a tenth of a command's start goes on searching new modules for garbage.
    gc.set_threshold(20_000)
    # And as long again would go on taking them apart at its end.
    atexit.register(gc.freeze)
    set_up_logs()
    try:
        app()
    except SameworkError as error:
        say(str(error))
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)
