"""Links by which someone with no account reads an audit. Each function takes `home` as `run` does."""

from dataclasses import dataclass

from samework.api._run import StrPath
from samework.audits import sharing
from samework.domain.sharing import Share, ShareRequest
from samework.domain.spec_io import parse
from samework.store.database import open_database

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
