"""Commands that publish an audit: exports, share links, the HTML report and bundles."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samework.cli.common import FAILED, TRIPPED, Analysis, AuditId, api, database, emit, one_line, printable, say, warn
from samework.domain.errors import InputError
from samework.settings import Settings

if TYPE_CHECKING:
    from samework.audits.export import Format
    from samework.audits.tables import Table
shares_app = typer.Typer(help="List and revoke the links that `samework share` makes.", no_args_is_help=True)
Replies = Annotated[bool | None, typer.Option(help="Show what the models wrote. By default it goes with the work.")]
Work = Annotated[bool | None, typer.Option(help="Show the students' work. By default only starter material is shown.")]


def export(
    id: AuditId,
    table: Annotated[str, typer.Argument(metavar="TABLE", help="findings, responses, agreement, shifts and so on.")],
    format: Annotated[
        str | None, typer.Option(help="csv, xlsx, json, jsonl, parquet or latex. By default FILE's ending, or csv.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default stdout.")] = None,
    analysis: Analysis = None,
) -> None:
    """Write one table of an audit."""
    from samework.audits import tables
    from samework.store.stored_report import StoredReport

    writer = format_for(format, output)
    with database() as db, db.read() as tx:
        write_table(tables.table(StoredReport(tx, id, analysis=analysis), table), writer, output)


def format_for(format: str | None, output: Path | None) -> "Format":
    from samework.audits.export import format_named

    writer = format_named(format or (output and output.suffix[1:].lower()) or "csv")
    if writer.binary and output is None and sys.stdout.isatty():
        fix = f"send it to a file, as in > table.{writer.ending}"
        raise InputError(f"{writer.label} is not text, so a terminal can't show it; {fix}.", field="--format")
    return writer


def write_table(table: "Table", writer: "Format", output: Path | None) -> None:
    pieces = writer.pieces(table)
    if output is None:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
        return
    try:
        with output.open("wb") as file:
            file.writelines(pieces)
    except OSError as error:
        raise InputError(f"{output} can't be written ({error.strerror}); choose another place.") from None


def share(
    id: AuditId,
    anonymous: Annotated[bool, typer.Option("--anonymous", help="For blind review.")] = False,
    replies: Replies = None,
    work: Work = None,
    label: Annotated[str | None, typer.Option(help="A reminder of whom it is for. Its reader never sees it.")] = None,
    expires_in_days: Annotated[int | None, typer.Option(metavar="DAYS", help="By default it never expires.")] = None,
    view: Annotated[str, typer.Option(metavar="PAGE", help="Where it opens, such as scores?model=lab/x.")] = "",
    analysis: Annotated[int | None, typer.Option(metavar="N", help="Share this exploratory analysis.")] = None,
) -> None:
    """Make a read-only link to an audit's results as they stand. It goes to stdout, and is shown only this once."""
    link = api.share(
        id,
        anonymous=anonymous,
        replies=replies,
        work=work,
        label=label,
        expires_in_days=expires_in_days,
        view=view,
        analysis=analysis,
    )
    emit(str(link.url))
    say(f"Keep it: it can’t be shown again. To end it, run `samework shares revoke {link.id}`.")
    _say_what_is_shown(replies=replies, work=work)
    if not Settings.load().public_url:
        warn("SAMEWORK_PUBLIC_URL is not set, so this address works only on this machine. Send the HTML file instead.")
    elif anonymous:
        warn("The link’s address names this server. If that gives you away, send the HTML file instead.")


def _say_what_is_shown(*, replies: bool | None, work: bool | None) -> None:
    if replies and not work:
        warn("Replies quote the students’ work, names and all; without --replies they are withheld with it.")
    elif work is None:
        say("Unless it is all starter material, the students’ work and the replies are withheld; --work shows them.")


@shares_app.command("list")
def list_shares(id: AuditId) -> None:
    """List an audit's links, newest first: id, state, day made, last day, what it shows, and label."""
    for link in api.list_shares(id):
        shows = ",".join(name for name in ("anonymous", "replies", "work") if getattr(link, name)) or "-"
        until = f"{link.expires_at:%Y-%m-%d}" if link.expires_at else "-"
        label = one_line(link.label)
        emit(f"{link.id}  {link.state:<8} {link.created_at:%Y-%m-%d}  {until:<10}  {shows:<22}  {label}".rstrip())


@shares_app.command()
def revoke(link: Annotated[str, typer.Argument(metavar="LINK_ID", help="As `samework shares list` gives it.")]) -> None:
    """End one link for good."""
    say(f"Revoked {api.revoke_share(link).id}.")


def report(
    id: AuditId,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")] = Path("report.html"),
    anonymous: Annotated[bool, typer.Option("--anonymous", help="Leave out what names the authors.")] = False,
    replies: Replies = None,
    work: Work = None,
    analysis: Analysis = None,
) -> None:
    """Write the interactive report as one HTML file that works offline."""
    path = api.write_report(id, output, anonymous=anonymous, replies=replies, work=work, analysis=analysis)
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). It opens in a browser, with no network.")
    _say_what_is_shown(replies=replies, work=work)


def bundle(
    id: AuditId,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default ID.samework.zip.")
    ] = None,
) -> None:
    """Write a finished audit to one file, the students' work and all. Its fingerprint goes to stdout."""
    from samework.domain.formats.bundle import ENDING

    path = output or Path(api.get_audit(id).id + ENDING)
    say(
        "A bundle withholds nothing: it holds the students’ work, each one’s id, attributes and history, and every "
        "reply. For a reader who may not see those, use `samework report` or `samework share`."
    )
    emit(api.bundle(id, path))
    say(f"Wrote {path}.")


def verify(
    what: Annotated[str, typer.Argument(metavar="FILE|ID", help="A bundle, or an audit of this installation.")],
    text_models: Annotated[bool, typer.Option(help="Run the text models that are on this machine.")] = True,
) -> None:
    """Work every finding out again from the responses. Exits 1 if anything is altered, and 3 if superseded."""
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
    emit(*(printable(" ".join(line.splitlines())) for line in lines))
    if not found.holds:
        raise typer.Exit(FAILED if found.problems else TRIPPED)
