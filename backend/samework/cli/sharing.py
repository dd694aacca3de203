"""Commands for the links by which someone with no account reads an audit."""

from typing import Annotated

import typer

from samework.cli.audits import AuditId
from samework.cli.output import emit, printable, say, warn

app = typer.Typer(help="List and revoke the links that `samework share` makes.", no_args_is_help=True)

Replies = Annotated[bool | None, typer.Option(help="Show what the models wrote. By default it goes with the work.")]
Work = Annotated[bool | None, typer.Option(help="Show the students' work. By default only starter material is shown.")]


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
    from samework import api
    from samework.settings import Settings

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
    emit([f"{link.url}\n"])
    say(f"Keep it: it can’t be shown again. To end it, run `samework shares revoke {link.id}`.")
    say_what_is_shown(replies=replies, work=work)
    if not Settings.load().public_url:
        warn(
            ["SAMEWORK_PUBLIC_URL is not set, so this address works only on this machine. Send the HTML file instead."]
        )
    elif anonymous:
        warn(["The link’s address names this server. If that gives you away, send the HTML file instead."])


def say_what_is_shown(*, replies: bool | None, work: bool | None) -> None:
    if replies and not work:
        warn(["Replies quote the students’ work, names and all; without --replies they are withheld with it."])
    elif work is None:
        say("Unless it is all starter material, the students’ work and the replies are withheld; --work shows them.")


@app.command("list")
def list_shares(id: AuditId) -> None:
    """List an audit's links, newest first: id, state, day made, last day, what it shows, and label."""
    from samework import api

    for link in api.list_shares(id):
        shows = ",".join(name for name in ("anonymous", "replies", "work") if getattr(link, name)) or "-"
        until = f"{link.expires_at:%Y-%m-%d}" if link.expires_at else "-"
        label = printable(" ".join(link.label.split()))
        emit(
            [f"{link.id}  {link.state:<8} {link.created_at:%Y-%m-%d}  {until:<10}  {shows:<22}  {label}".rstrip(), "\n"]
        )


@app.command()
def revoke(link: Annotated[str, typer.Argument(metavar="LINK_ID", help="As `samework shares list` gives it.")]) -> None:
    """End one link for good."""
    from samework import api

    say(f"Revoked {api.revoke_share(link).id}.")
