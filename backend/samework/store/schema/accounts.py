"""The tables of accounts. Owners are kept apart from audits, so that no report or export can name one."""

from sqlalchemy import Column, Double, ForeignKey, Integer, String, Table, Text

from samework.store.schema import Serial, UtcDateTime, Word, metadata

Sha256 = String(64)

# `folded` is the name as it is compared. Someone who has yet to open their link has no password.
people = Table(
    "people",
    metadata,
    Column("id", Word, primary_key=True),
    Column("name", Text, nullable=False),
    Column("folded", Text, nullable=False, index=True, unique=True),
    Column("role", Word, nullable=False),
    Column("password_hash", Text),
    Column("spending_limit", Double),
    Column("created_at", UtcDateTime, nullable=False),
)
# Sign-ins, API tokens and one-time links, each known only by the hash of its secret.
# `issuer_id` is the admin who made a link on the People page.
credentials = Table(
    "credentials",
    metadata,
    Column("id", Word, primary_key=True),
    Column("hash", Sha256, nullable=False, index=True, unique=True),
    Column("kind", Word, nullable=False),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), index=True),
    Column("label", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime),
    Column("issuer_id", ForeignKey("people.id", ondelete="CASCADE")),
)
# Tries at a name's password, whether or not anyone has that name.
password_tries = Table(
    "password_tries",
    metadata,
    Column("name_hash", Sha256, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("since", UtcDateTime, nullable=False),
)
# `spent_elsewhere` is what an audit had cost before it was brought here.
owners = Table(
    "owners",
    metadata,
    Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("spent_elsewhere", Double, nullable=False),
)
# Spending that no audit shows: tried calls, deleted audits, and what is set aside while a launch is checked.
charges = Table(
    "charges",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("usd", Double, nullable=False),
    Column("held_until", UtcDateTime),
)
