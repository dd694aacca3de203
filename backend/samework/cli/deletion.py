"""Commands that delete and erase."""

from typing import Annotated

import typer

from samework.cli.common import AuditId, database, deletion, erasure, printable, say, warn
from samework.domain.text import count_of

Yes = Annotated[bool, typer.Option("--yes", help="Don't ask.")]
KeepReplies = Annotated[
    bool,
    typer.Option("--keep-replies", help="Keep the paid replies, with their prompts, which hold the students' work."),
]


def delete(id: AuditId, yes: Yes = False, keep_replies: KeepReplies = False) -> None:
    """Delete an audit, and erase the data and replies that nothing else uses."""
    from samework.domain.sharing import deletion_warnings
    from samework.store import audits

    with database() as db:
        with db.read() as tx:
            audit = audits.get(tx, id)
            deletion.check_deletable(tx, audit)
            erased = deletion.preview_delete(tx, audit)
        _explain(erasure.of_audit(erased, keeping=keep_replies), keep_replies)
        warn(*deletion_warnings(erased.links))
        if yes or typer.confirm(f"Delete “{printable(audit.name)}”?", abort=True, err=True):
            deletion.delete(db, id, keep_replies=keep_replies)
            say(f"Deleted “{audit.name}”.")


def remove(
    source: Annotated[str, typer.Argument(metavar="SET", help="Its data:… name.")],
    yes: Yes = False,
    keep_replies: KeepReplies = False,
) -> None:
    """Erase a set. One that an audit uses only leaves the list, until that audit is deleted."""
    with database() as db:
        with db.read() as tx:
            erased = deletion.preview_remove_set(tx, source)
        _explain(erasure.of_set(erased, keeping=keep_replies), keep_replies)
        # A set can be added again from its file, so only paid replies are worth a question.
        if yes or keep_replies or not erased.replies or typer.confirm("Remove the set?", abort=True, err=True):
            deletion.remove_set(db, source, keep_replies=keep_replies)
            say("It is off the list." if erased.used_by else "It is erased.")


def erase(yes: Yes = False, keep_replies: KeepReplies = False) -> None:
    """Erase all that no audit uses, such as the replies that were kept from deleted audits."""
    with database() as db:
        with db.read() as tx:
            erased = deletion.preview_erase_unused(tx)
        _explain(erasure.of_unused(erased, keeping=keep_replies), keep_replies)
        if yes or typer.confirm("Erase them?", abort=True, err=True):
            deletion.erase_unused(db, keep_replies=keep_replies)
            say("Erased.")


def _explain(confirmation: "erasure.Confirmation", keeping: bool) -> None:
    say("Erased for good:", *(f"  {each}" for each in confirmation.goes), *confirmation.notes)
    if confirmation.keepable:
        replies = count_of(confirmation.keepable, "paid reply", "paid replies")
        opening = "This keeps" if keeping else "Add --keep-replies to keep"
        say(f"{opening} {replies} for later audits. {erasure.KEPT_PROMPTS}")
