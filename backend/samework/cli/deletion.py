"""Commands that delete and erase."""

from typing import TYPE_CHECKING, Annotated

import typer

from samework.cli.common import AuditId, database, printable, say, warn
from samework.domain.text import count_of

if TYPE_CHECKING:
    from samework.frontend.prose.erasure import Confirmation

Yes = Annotated[bool, typer.Option("--yes", help="Don't ask.")]
KeepReplies = Annotated[
    bool,
    typer.Option("--keep-replies", help="Keep the paid replies, with their prompts, which hold the students' work."),
]


def delete(id: AuditId, yes: Yes = False, keep_replies: KeepReplies = False) -> None:
    """Delete an audit, and erase the data and replies that nothing else uses."""
    from samework.audits import deletion
    from samework.domain.sharing import deletion_warnings
    from samework.frontend.prose.erasure import of_audit
    from samework.store import audits

    with database() as db:
        with db.read() as tx:
            audit = audits.get(tx, id)
            deletion.check_deletable(tx, audit)
            erasure = deletion.preview_delete(tx, audit)
        _explain(of_audit(erasure, keeping=keep_replies), keep_replies)
        warn(*deletion_warnings(erasure.links))
        if yes or typer.confirm(f"Delete “{printable(audit.name)}”?", abort=True, err=True):
            deletion.delete(db, id, keep_replies=keep_replies)
            say(f"Deleted “{audit.name}”.")


def remove(
    source: Annotated[str, typer.Argument(metavar="SET", help="Its data:… name.")],
    yes: Yes = False,
    keep_replies: KeepReplies = False,
) -> None:
    """Erase a set. One that an audit uses only leaves the list, until that audit is deleted."""
    from samework.audits import deletion
    from samework.frontend.prose.erasure import of_set

    with database() as db:
        with db.read() as tx:
            erasure = deletion.preview_remove_set(tx, source)
        _explain(of_set(erasure, keeping=keep_replies), keep_replies)
        # A set can be added again from its file, so only paid replies are worth a question.
        if yes or keep_replies or not erasure.replies or typer.confirm("Remove the set?", abort=True, err=True):
            deletion.remove_set(db, source, keep_replies=keep_replies)
            say("It is off the list." if erasure.used_by else "It is erased.")


def erase(yes: Yes = False, keep_replies: KeepReplies = False) -> None:
    """Erase all that no audit uses, such as the replies that were kept from deleted audits."""
    from samework.audits import deletion
    from samework.frontend.prose.erasure import of_unused

    with database() as db:
        with db.read() as tx:
            erasure = deletion.preview_erase_unused(tx)
        _explain(of_unused(erasure, keeping=keep_replies), keep_replies)
        if yes or typer.confirm("Erase them?", abort=True, err=True):
            deletion.erase_unused(db, keep_replies=keep_replies)
            say("Erased.")


def _explain(confirmation: "Confirmation", keeping: bool) -> None:
    from samework.frontend.prose.erasure import KEPT_PROMPTS

    say("Erased for good:", *(f"  {each}" for each in confirmation.goes), *confirmation.notes)
    if confirmation.keepable:
        replies = count_of(confirmation.keepable, "paid reply", "paid replies")
        say(f"{'This keeps' if keeping else 'Add --keep-replies to keep'} {replies} for later audits. {KEPT_PROMPTS}")
