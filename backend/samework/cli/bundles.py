"""The commands that put an audit in one file, and check one."""

import os
from pathlib import Path
from typing import Annotated

import typer

from samework.cli.audits import AuditId
from samework.cli.output import FAILED, TRIPPED, emit, printable, say


def bundle(
    id: AuditId,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default ID.samework.zip.")
    ] = None,
) -> None:
    """Write a finished audit to one file, the students' work and all. Its fingerprint goes to stdout."""
    from samework import api
    from samework.domain.bundle import ENDING

    path = output or Path(api.get_audit(id).id + ENDING)
    say(
        "A bundle withholds nothing: it holds the students’ work, each one’s id, attributes and history, and every "
        "reply. For a reader who may not see those, use `samework report` or `samework share`."
    )
    emit([f"{api.bundle(id, path)}\n"])
    say(f"Wrote {path}.")


def verify(
    what: Annotated[str, typer.Argument(metavar="FILE|ID", help="A bundle, or an audit of this installation.")],
    text_models: Annotated[bool, typer.Option(help="Run the text models that are on this machine.")] = True,
) -> None:
    """Work every finding out again from the responses. Exits 1 if anything is altered, and 3 if superseded."""
    from samework import api

    is_id = what.isalnum() and not os.path.isfile(what)
    found = (api.verify if is_id else api.verify_bundle)(what, text_models=text_models)
    parts = {
        "Checked": found.checked,
        "Taken on trust": found.trusted,
        "Notes": found.notes,
        "Superseded": found.superseded,
        "Problems": found.problems,
    }
    lines = [line for title, each in parts.items() if each for line in (f"{title}:", *(f"  {one}" for one in each))]
    if found.holds:
        lines += [f"It holds: the findings follow from the responses. Fingerprint {found.fingerprint}"]
    elif found.problems:
        lines += ["It does not hold."]
    else:
        lines += [
            "It is superseded: an earlier Samework made it, and today’s rules differ where listed. The other estimates "
            "follow from the responses. To check the verdicts as stated, verify it with the version that made it. "
            f"Fingerprint {found.fingerprint}"
        ]
    emit(f"{printable(' '.join(line.splitlines()))}\n" for line in lines)
    if not found.holds:
        raise typer.Exit(FAILED if found.problems else TRIPPED)
