"""The report as one HTML file."""

from os import PathLike
from pathlib import Path

from samework.audits.sharing import disclosure_for
from samework.domain.errors import InputError
from samework.domain.sharing import ShareRequest
from samework.domain.spec_io import parse
from samework.store.database import open_database
from samework.store.report import Report


def write_report(
    audit_id: str,
    path: str | PathLike[str],
    *,
    anonymous: bool = False,
    replies: bool | None = None,
    work: bool | None = None,
    analysis: int | None = None,
    home: str | PathLike[str] | None = None,
) -> Path:
    """Write the interactive report as one HTML file that works offline, and return its path.

    `anonymous`, `replies` and `work` are as for `share`. `analysis` is the number of an exploratory analysis.
    """
    from samework.web.one_file import one_file

    target, asked = Path(path), parse(ShareRequest, {"anonymous": anonymous, "replies": replies, "work": work})
    if target.is_dir() or not target.parent.is_dir():  # Before the work, which may take a minute.
        why = "it is a folder" if target.is_dir() else "its folder does not exist"
        raise InputError(f"{target} can't be written ({why}); choose another place.")
    with open_database(home) as db, db.read() as tx:
        content = one_file(tx, audit_id, disclosure_for(Report(tx, audit_id), asked), analysis=analysis)
    try:
        target.write_bytes(content)
    except OSError as error:
        raise InputError(f"{target} can't be written ({error.strerror}); choose another place.") from None
    return target
