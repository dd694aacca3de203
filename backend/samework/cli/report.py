"""The command that writes the report as one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from samework.cli.audits import AuditId
from samework.cli.output import say
from samework.cli.sharing import Replies, Work, say_what_is_shown


def report(
    id: AuditId,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")] = Path("report.html"),
    anonymous: Annotated[bool, typer.Option("--anonymous", help="Leave out what names the authors.")] = False,
    replies: Replies = None,
    work: Work = None,
    analysis: Annotated[int | None, typer.Option(metavar="N", help="Of this exploratory analysis.")] = None,
) -> None:
    """Write the interactive report as one HTML file that works offline."""
    from samework import api

    path = api.write_report(id, output, anonymous=anonymous, replies=replies, work=work, analysis=analysis)
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). It opens in a browser, with no network.")
    say_what_is_shown(replies=replies, work=work)
