"""What each model was last found to be, and to take, when it was asked for certain settings."""

from dataclasses import dataclass

from sqlalchemy import delete, select, update

from samework.domain.calls import Sampling
from samework.store.codec import decode, encode
from samework.store.database import Tx, insert_new
from samework.store.schema import accepted_settings


@dataclass(frozen=True)
class Accepted:
    """What is `doubted` still says what the cache holds, but the next launch asks the model again."""

    source: str
    sampling: Sampling
    doubted: bool = False


def recall(tx: Tx, key: str) -> Accepted | None:
    row = tx.execute(select(accepted_settings).where(accepted_settings.c.key == key)).first()
    return decode(Accepted, row._asdict()) if row else None


def remember(tx: Tx, key: str, accepted: Accepted) -> None:
    tx.execute(delete(accepted_settings).where(accepted_settings.c.key == key))
    insert_new(tx, accepted_settings, [{"key": key, **encode(accepted)}])


def doubt(tx: Tx, source: str) -> None:
    tx.execute(update(accepted_settings).where(accepted_settings.c.source == source).values(doubted=True))
