"""Commands that size up, run and list audits."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samework.cli.output import FAILED, TRIPPED, emit, printable, say, warn
from samework.cli.progress import Watcher
from samework.domain.text import count_of
from samework.domain.words import State

if TYPE_CHECKING:
    from samework.api import Audit


class Gate(StrEnum):
    DIFFERS = "differs"


SpecFile = Annotated[Path, typer.Argument(metavar="SPEC", help="A YAML spec.")]
AuditId = Annotated[str, typer.Argument(metavar="ID", help="The audit's id.")]
FailOn = Annotated[Gate | None, typer.Option(help="Exit with status 3 if the audit's verdict is this.")]


def estimate(spec: SpecFile) -> None:
    """Check a spec and size it up, without calling any model."""
    from samework import api

    size = api.estimate(spec)
    histories = f" ({size.history_calls:,} to write histories)" if size.history_calls else ""
    rows = {
        "Trials": f"{size.trials:,}",
        "Calls": f"{size.calls:,} at most{histories}",
        "Prompt tokens": f"about {round(size.prompt_tokens, -2):,}",
    }
    for each in size.conditions:
        counts = count_of(each.profiles, "profile"), count_of(each.comparisons, "comparison")
        rows[each.condition.capitalize()] = ", ".join(counts)
    emit(f"{name:<15}{value}\n" for name, value in rows.items())
    warn(size.warnings)


def run(spec: SpecFile, fail_on: FailOn = None) -> None:
    """Run an audit to its end. Its id goes to stdout, and all else to stderr."""
    from samework import api

    _watch(lambda watcher: api.run(spec, on_progress=watcher), fail_on)


def resume(id: AuditId, fail_on: FailOn = None) -> None:
    """Continue a paused, failed or interrupted audit."""
    from samework import api

    _watch(lambda watcher: api.resume(id, on_progress=watcher), fail_on)


def list_audits() -> None:
    """List the audits, newest first: id, state, verdict and name."""
    from samework import api

    emit(
        f"{a.id}  {a.state:<8}{a.verdict or '-':<14}{printable(' '.join(a.name.split()))}\n" for a in api.list_audits()
    )


def _watch(run_it: Callable[[Watcher], "Audit"], fail_on: Gate | None) -> None:
    watcher = Watcher()
    try:
        with watcher:
            audit = run_it(watcher)
    except KeyboardInterrupt:
        say(f"Paused. {_how_to_go_on(watcher.audit_id)}" if watcher.audit_id else "Stopped before launch.")
        raise typer.Exit(FAILED) from None
    if audit.state != State.DONE:
        say(f"The audit {'failed' if audit.state == State.FAILED else 'is paused'}: {audit.reason}")
        say(_how_to_go_on(audit.id))
        raise typer.Exit(FAILED)
    for line in ["", *audit.summary(), ""]:
        say(line)
    warn(audit.warnings())
    say(f"For the charts, run `samework serve` and open /audits/{audit.id}.")
    if fail_on and audit.verdict == fail_on:
        raise typer.Exit(TRIPPED)


def _how_to_go_on(audit_id: str | None) -> str:
    return f"Every reply so far is kept; go on with `samework resume {audit_id}`."
