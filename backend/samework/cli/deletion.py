"""Commands that delete."""

from typing import Annotated

import typer

from samework.cli.audits import AuditId
from samework.cli.output import printable, say, warn


def delete(id: AuditId, yes: Annotated[bool, typer.Option("--yes", help="Don't ask.")] = False) -> None:
    """Delete an audit and its results. Its replies stay in the cache."""
    from samework import api
    from samework.domain.sharing import deletion_warnings

    name = printable(api.get_audit(id).name)
    warn(deletion_warnings(link.state for link in api.list_shares(id)))
    if yes or typer.confirm(f"Delete “{name}”?", abort=True, err=True):
        api.delete(id)
        say(f"Deleted “{name}”.")
