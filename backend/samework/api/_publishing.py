"""Publishing an audit: share links, the HTML report and bundles. Each function takes `home` as `run` does."""

from dataclasses import dataclass
from pathlib import Path

from samework.api._audits import Audit, StrPath, snapshot
from samework.audits import bundles, sharing
from samework.audits.bundles.writing import write_bundle
from samework.domain.errors import InputError
from samework.domain.formats.bundle import Verification
from samework.domain.sharing import Share, ShareRequest
from samework.domain.spec_io import parse
from samework.store.database import open_database
from samework.worker import verifying

_USUAL_ADDRESS = "http://127.0.0.1:8000"


@dataclass(frozen=True, kw_only=True)
class ShareLink(sharing.ShareState):
    """`state` is live, expired or revoked. Only `share` gives the `url`, since no more than its hash is kept."""

    url: str | None


def share(
    audit_id: str,
    *,
    anonymous: bool = False,
    replies: bool | None = None,
    work: bool | None = None,
    label: str | None = None,
    expires_in_days: int | None = None,
    view: str = "",
    analysis: int | None = None,
    home: StrPath | None = None,
) -> ShareLink:
    """Make a read-only link to the results as they stand, or to those of an exploratory `analysis`.

    It opens on `view`, such as "coefficients?condition=explicit". Its address starts with SAMEWORK_PUBLIC_URL, or
    else with that of `samework serve` on this machine.

    `work` shows the students' work, and is on by default only for starter material. The replies' text goes with it
    unless `replies` says otherwise; they quote the work, so `replies=True` alone can give it away.
    """
    options = {"anonymous": anonymous, "replies": replies, "work": work, "view": view, "analysis": analysis}
    asked = parse(ShareRequest, options | {"label": label or None, "expires_in_days": expires_in_days})
    with open_database(home) as db:
        made, path = sharing.share(db, audit_id, asked)
        return _link(made, (db.settings.public_url or _USUAL_ADDRESS) + path)


def list_shares(audit_id: str, *, home: StrPath | None = None) -> list[ShareLink]:
    """An audit's links, newest first."""
    with open_database(home) as db:
        return [_link(each) for each in sharing.links_of(db, audit_id)]


def revoke_share(share_id: str, *, home: StrPath | None = None) -> ShareLink:
    """End one link for good."""
    with open_database(home) as db:
        return _link(sharing.revoke(db, share_id))


def _link(share: Share, url: str | None = None) -> ShareLink:
    return ShareLink(**sharing.public_fields(share), url=url)


def write_report(
    audit_id: str,
    path: StrPath,
    *,
    anonymous: bool = False,
    replies: bool | None = None,
    work: bool | None = None,
    analysis: int | None = None,
    home: StrPath | None = None,
) -> Path:
    """Write the interactive report as one HTML file that works offline, and return its path.

    `anonymous`, `replies` and `work` are as for `share`. `analysis` is the number of an exploratory analysis.
    """
    from samework.web.report_file import report_file

    target = Path(path)
    asked = parse(ShareRequest, {"anonymous": anonymous, "replies": replies, "work": work, "analysis": analysis})
    if target.is_dir() or not target.parent.is_dir():  # Before the work, which may take a minute.
        why = "it is a folder" if target.is_dir() else "its folder does not exist"
        raise InputError(f"{target} can't be written ({why}); choose another place.")
    with open_database(home) as db, db.read() as tx:
        content = report_file(tx, audit_id, asked)
    try:
        target.write_bytes(content)
    except OSError as error:
        raise InputError(f"{target} can't be written ({error.strerror}); choose another place.") from None
    return target


def bundle(audit_id: str, file: StrPath, *, home: StrPath | None = None) -> str:
    """Write a finished audit to one file, and return its fingerprint. It holds the student work, and no key."""
    with open_database(home) as db:
        return write_bundle(db, audit_id, Path(file))


def import_bundle(file: StrPath, *, home: StrPath | None = None) -> Audit:
    """Open a bundle as an audit here. The same bundle gives the same audit, however often it is imported.

    Raises `InputError` for a file that is damaged, and then nothing is stored. The findings are not verified.
    """
    with open_database(home) as db:
        return snapshot(db, bundles.import_bundle(db, Path(file), name=Path(file).name).id)


def verify_bundle(file: StrPath, *, text_models: bool = True) -> Verification:
    """Work a bundle's findings out again from its responses. Nothing is stored, called or downloaded.

    Without `text_models`, the values that need one are taken as they stand, which is much faster.
    """
    return verifying.verify_file(Path(file), text_models=text_models)


def verify(audit_id: str, *, text_models: bool = True, home: StrPath | None = None) -> Verification:
    """As `verify_bundle`, for a finished audit of this installation."""
    with open_database(home) as db:
        return verifying.verify_audit(db, audit_id, text_models=text_models)
