"""`RedactedReport` under its former name, until its last users have moved."""

from typing import Self

from samework.domain.sharing import Disclosure
from samework.store.database import Tx
from samework.store.redacted_report import RedactedReport
from samework.store.stored_report import StoredReport


class SharedReport(RedactedReport):
    @classmethod
    def now(cls, tx: Tx, audit_id: str, disclosure: Disclosure, *, analysis: int | None = None) -> Self:
        return cls(StoredReport(tx, audit_id, analysis=analysis), disclosure)
