"""Cache namespaces: which of an endpoint's stored replies are those of the model that it serves now.

Replies are immutable, so a model that has drifted gets a new namespace, and an endpoint that has moved keeps its old.
"""

from collections.abc import Sequence

from sqlalchemy import delete, exists, select

from samework.domain.drift import RECENT
from samework.domain.hashing import digest
from samework.domain.plan import Route
from samework.store.database import Tx, insert_new, now
from samework.store.schema import accepted_settings
from samework.store.schema.drift import namespaces

_EVERY_MODEL = ""


def current(tx: Tx, address: str, model: str, *, first_draw: int | None) -> str:
    """Empty for the address's own. A writer of histories gives no draw: they are stimuli, and outlast its drift."""
    scopes = [_EVERY_MODEL] if first_draw is None else [_EVERY_MODEL, _scope(model, first_draw)]
    query = select(namespaces.c.namespace).where(namespaces.c.address == address, namespaces.c.scope.in_(scopes))
    return tx.scalar(query.order_by(namespaces.c.scope.desc()).limit(1)) or ""


def renew(tx: Tx, routes: Sequence[Route], candidate: str, *, first_draw: int) -> str:
    """Retire one model's namespace, and return its successor. Audits that find the same drift at once share one."""
    route = routes[0]
    scope = _scope(route.model, first_draw)
    ours = (namespaces.c.address == route.source, namespaces.c.scope == scope)
    outdated = namespaces.c.namespace.in_([each.namespace for each in routes])
    tx.execute(delete(namespaces).where(*ours, outdated | (namespaces.c.created_at < now() - RECENT)))
    insert_new(tx, namespaces, [{"address": route.source, "scope": scope, "namespace": candidate, "created_at": now()}])
    return current(tx, route.source, route.model, first_draw=first_draw)


def move(tx: Tx, old: str, new: str) -> None:
    """Let a new address reuse the old one's replies, unless it has been called and so has its own."""
    if old == new or tx.scalar(select(exists().where(accepted_settings.c.source == new))):
        return
    rows = tx.execute(select(namespaces.c.scope, namespaces.c.namespace).where(namespaces.c.address == old))
    kept = {_EVERY_MODEL: old} | {row.scope: row.namespace for row in rows}
    moved = [{"address": new, "scope": scope, "namespace": name, "created_at": now()} for scope, name in kept.items()]
    insert_new(tx, namespaces, moved)


def _scope(model: str, first_draw: int) -> str:
    return digest([model, first_draw])
