"""Accounts: people, their roles and their spending."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Role(StrEnum):
    RESEARCHER = "researcher"
    ADMIN = "admin"


class CredentialKind(StrEnum):
    SIGN_IN = "sign_in"
    BROWSER = "browser"  # It opens nothing: it only shows that its holder has signed in before.
    API_TOKEN = "api_token"
    INVITATION = "invitation"
    FIRST_ADMIN = "first_admin"


@dataclass(frozen=True)
class Person:
    """They have `joined` once they have chosen a password. `spending_limit` is in US dollars, for all time."""

    id: str
    name: str
    role: Role
    joined: bool
    spending_limit: float | None


@dataclass(frozen=True)
class Credential:
    id: str
    kind: CredentialKind
    person_id: str | None
    label: str
    created_at: datetime
    expires_at: datetime | None


@dataclass(frozen=True)
class Spending:
    """`held` is what running audits may still spend of their budgets."""

    spent: float
    held: float

    def left_of(self, limit: float) -> float:
        return max(0.0, limit - self.spent - self.held)


@dataclass(frozen=True)
class Viewer:
    """Where there is no login, the viewer is an admin and no person."""

    role: Role | None = None
    person: Person | None = None
    owned: frozenset[str] = frozenset()

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN

    def may_change(self, audit_id: str) -> bool:
        return self.is_admin or audit_id in self.owned


STRANGER = Viewer()
LOCAL = Viewer(Role.ADMIN)
