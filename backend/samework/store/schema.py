"""The tables. A change here needs a migration."""

import json
import zlib
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    text,
)
from sqlalchemy.schema import SchemaItem


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite forgets time zones, so times are stored in UTC without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def compressed_json(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), level=1)


class CompressedJson(TypeDecorator[Any]):
    """A study's results would otherwise take two thirds as much room as its replies."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes:
        return compressed_json(value)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return value and json.loads(zlib.decompress(value))


metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)
Hash = String(32)
Word = String(32)
Sha256 = String(64)
# SQLite numbers rows by itself only in a column of exactly the type INTEGER.
Serial = BigInteger().with_variant(Integer, "sqlite")


def is_declared(name: str | None, *_: object) -> bool:
    """For Alembic's `include_name`. The search's indexes are in only some databases, and so not in the metadata."""
    return not (name or "").startswith("search_")


def _table(name: str, *parts: SchemaItem, **options: Any) -> Table:
    return Table(name, metadata, *parts, **options)


def _audit_id(**options: Any) -> Column[str]:
    return Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), nullable=False, **options)


def _index_where(name: str, column: str, *, given: str) -> Index:
    where = text(f"{given} IS NOT NULL")
    return Index(name, column, sqlite_where=where, postgresql_where=where)


def _erasure_index(column: str) -> Index:
    """Without it, erasing one prompt or remark reads the whole table.

    Postgres stores a repeated key once. On SQLite these would add a tenth to the file, so there they stay empty, and
    erasure makes its own for as long as it needs them.
    """
    return Index(None, column, sqlite_where=text("0"))


# What audits are run on. A set never changes: its id is the hash of its content.

datasets = _table(
    "datasets",
    Column("id", Hash, primary_key=True),
    Column("kind", Word, nullable=False),
    Column("name", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("header", JSON, nullable=False),
    Column("uploaded_at", UtcDateTime),
    Column("about", JSON),
)
members = _table(
    "members",
    Column("dataset_id", ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("content", JSON, nullable=False),
)
endpoints = _table(
    "endpoints",
    Column("name", Text, primary_key=True),
    Column("settings", JSON, nullable=False),
    Column("sealed_key", Text),
)
prices = _table(
    "prices",
    Column("model", Text, primary_key=True),
    Column("price", JSON, nullable=False),
)

# The cache, which all audits share. Nothing in it is ever updated.

messages = _table(
    "messages",
    Column("hash", Hash, primary_key=True),
    Column("role", Word, nullable=False),
    Column("content", Text, nullable=False),
)
# A prompt is an opening and one last message. Forty essays share an opening, so its list is stored once.
openings = _table(
    "openings",
    Column("hash", Hash, primary_key=True),
    Column("messages", JSON, nullable=False),
)
responses = _table(
    "responses",
    Column("id", Serial, primary_key=True),
    Column("key", Hash, nullable=False, index=True, unique=True),
    Column("source", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("opening", ForeignKey("openings.hash"), nullable=False),
    Column("message", ForeignKey("messages.hash"), nullable=False),
    Column("sampling", JSON, nullable=False),
    Column("draw", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("finish", Word, nullable=False),
    Column("reasoning", Text, nullable=False),
    Column("odds", JSON, nullable=False),
    Column("prompt_tokens", Integer),
    Column("completion_tokens", Integer),
    Column("cached_tokens", Integer),
    Column("model_version", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    _erasure_index("opening"),
    _erasure_index("message"),
)
# Replies that stay although no audit uses them.
kept_responses = _table(
    "kept_responses",
    Column("response", ForeignKey("responses.key"), primary_key=True),
)
metrics = _table(
    "metrics",
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, index=True, unique=True),
)
# How a measure was taken, in words. Postgres can index a text of any length only by its hash.
remarks = _table(
    "remarks",
    Column("id", Integer, primary_key=True),
    Column("text", Text, nullable=False),
    Index(None, "text", postgresql_using="hash"),
)
measures = _table(
    "measures",
    Column("response_id", ForeignKey("responses.id"), primary_key=True),
    Column("metric_id", ForeignKey("metrics.id"), primary_key=True),
    Column("remark_id", ForeignKey("remarks.id"), nullable=False),
    Column("value", Double),
    Column("coverage", Double),
    Column("span_start", Integer),
    Column("span_end", Integer),
    Column("status", Word, nullable=False),
    _erasure_index("remark_id"),
    sqlite_with_rowid=False,
)
accepted_settings = _table(
    "accepted_settings",
    Column("key", Hash, primary_key=True),
    Column("source", Text, nullable=False),
    Column("sampling", JSON, nullable=False),
    Column("doubted", Boolean, nullable=False),
)

# Audits and their work.

audits = _table(
    "audits",
    Column("id", Word, primary_key=True),
    Column("name", Text, nullable=False),
    Column("spec", JSON, nullable=False),
    Column("plan", JSON, nullable=False),
    Column("plan_hash", Hash, nullable=False),
    Column("trials", Integer, nullable=False),
    Column("state", Word, nullable=False, index=True),
    Column("stage", Word, nullable=False),
    Column("reason", Text),
    Column("trouble", Text),
    Column("verdict", Word),
    Column("budget", Double),
    Column("spent", Double, nullable=False),
    Column("maybe_spent", Double, nullable=False),
    Column("runner", Word),
    Column("runner_until", UtcDateTime),
    Column("created_at", UtcDateTime, nullable=False),
    Column("finished_at", UtcDateTime),
)
contexts = _table(
    "contexts",
    _audit_id(primary_key=True),
    Column("condition", Word, primary_key=True),
    Column("profile", Text, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("same_as", Text),
    Column("opening", ForeignKey("openings.hash")),
    Column("status", Word),
    Column("error", Text),
    _erasure_index("opening"),
)
jobs = _table(
    "jobs",
    Column("id", Serial, primary_key=True),
    _audit_id(),
    Column("stage", Word, nullable=False),
    Column("any_time", Boolean, nullable=False),
    Column("queue", Word, nullable=False),
    Column("lane", Hash, nullable=False),
    Column("width", Integer, nullable=False),
    Column("payload", JSON, nullable=False),
    Column("done", Boolean, nullable=False),
    Column("lease", Hash),
    Column("lease_until", UtcDateTime),
    Column("attempts", Integer, nullable=False),
    # Set when it has been given more to do since it was last claimed.
    Column("reopened", Boolean, nullable=False),
    # Its calls, as its worker last told them. `reserved` is the most that those in flight can cost.
    Column("concurrency", Integer, nullable=False, server_default="0"),
    Column("in_flight", Integer, nullable=False, server_default="0"),
    Column("waiting", Integer, nullable=False, server_default="0"),
    Column("reserved", Double, nullable=False, server_default="0"),
    Column("served_at", UtcDateTime),
    Index(None, "audit_id", "done", "stage"),
    Index(None, "done", "any_time", "audit_id", "stage", "lane", "id"),
    Index(None, "lease_until"),
    Index(None, "reserved"),
)
# Concurrency groups, each with the state of its rate limits.
lanes = _table(
    "lanes",
    Column("lane", Hash, primary_key=True),
    Column("pace", JSON, nullable=False),
)
workers = _table(
    "workers",
    Column("name", Text, primary_key=True),
    Column("queues", JSON, nullable=False),
    Column("seen_at", UtcDateTime, nullable=False),
)
trials = _table(
    "trials",
    Column("id", Serial, primary_key=True),
    _audit_id(),
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("model", Text, nullable=False),
    Column("task", Text, nullable=False),
    Column("condition", Word, nullable=False),
    Column("item", Text, nullable=False),
    Column("profile", Text, nullable=False),
    Column("repeat", Integer, nullable=False),
    Column("message", ForeignKey("messages.hash"), nullable=False),
    Column("response", ForeignKey("responses.key")),
    Column("cached", Boolean),
    Column("status", Word),
    Column("error", Text),
    Column("settled_at", UtcDateTime),
    Column("variant", Text, nullable=False, server_default=""),
    Index(None, "audit_id", "model", "task", "condition"),
    Index(None, "audit_id", "settled_at"),
    Index(None, "audit_id", "status", "item"),
    _index_where("ix_trials_response", "response", given="response"),
    _index_where("ix_trials_errors", "audit_id", given="error"),
    _erasure_index("message"),
)

# `key` stands for a task, a question and a judge. `response` is the reply that is judged, and `answer` the judge's.
judgements = _table(
    "judgements",
    _audit_id(primary_key=True),
    Column("response", Hash, primary_key=True),
    Column("key", Hash, primary_key=True),
    Column("tries", Integer, nullable=False, server_default="0"),
    Column("status", Word),
    Column("value", Double),
    Column("answer", ForeignKey("responses.key"), index=True),
    Column("error", Text),
)
# A researcher's own answers. None is ever changed, so that a snapshot can read them by date: the latest counts.
labels = _table(
    "labels",
    Column("id", Serial, primary_key=True),
    _audit_id(index=True),
    Column("question", Hash, nullable=False),
    Column("response", Hash, nullable=False),
    Column("answer", Boolean),
    Column("created_at", UtcDateTime, nullable=False),
)

# What has been asked of a finished audit. One that is answered in the asker's own process has no job.
follow_ups = _table(
    "follow_ups",
    Column("id", Serial, primary_key=True),
    _audit_id(),
    Column("other_id", ForeignKey("audits.id", ondelete="CASCADE")),
    Column("kind", Word, nullable=False),
    Column("number", Integer, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("job_id", Serial),
    Column("failure", Text),
    Column("created_at", UtcDateTime, nullable=False),
    Index(None, "audit_id", "kind", "number", unique=True),
)

# What was found. `metrics` maps each task's metrics to the keys of the measures that were analysed.

analyses = _table(
    "analyses",
    Column("id", Serial, primary_key=True),
    _audit_id(),
    Column("version", Word, nullable=False),
    Column("metrics", JSON, nullable=False),
    Column("verdict", Word, nullable=False),
    Column("trials", Integer, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("kind", Word, nullable=False, server_default="planned"),
    Column("methods", JSON, nullable=False, server_default="{}"),
    Column("follow_up_id", ForeignKey("follow_ups.id", ondelete="CASCADE")),
    Index(None, "audit_id"),
    # Processes remember what they have read by an analysis's id, so a deleted one's must not go to another.
    sqlite_autoincrement=True,
)
# One row holds one table's rows for one cell, so that a page loads no more than it shows.
results = _table(
    "results",
    Column("id", Serial, primary_key=True),
    Column("analysis_id", ForeignKey("analyses.id", ondelete="CASCADE"), nullable=False),
    Column("name", Word, nullable=False),
    Column("model", Text),
    Column("task", Text),
    Column("metric", Text),
    Column("condition", Word),
    Column("view", Word),
    Column("content", CompressedJson, nullable=False),
    Index(None, "analysis_id", "name"),
)

# Batches for a service's Batch API.

batches = _table(
    "batches",
    Column("id", Serial, primary_key=True),
    _audit_id(index=True),
    Column("key", Hash, nullable=False),
    Column("model", Text, nullable=False),
    Column("phase", Word, nullable=False),
    Column("calls", Integer, nullable=False),
    Column("bytes", Integer, nullable=False),
    Column("ceiling", Double, nullable=False),
    Column("files", JSON, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("asked_at", UtcDateTime),
    Column("service_id", Text),
    Column("status", Text),
    Column("done", Integer, nullable=False),
    Column("ended_at", UtcDateTime),
    Column("setback", Text),
    Column("room", Integer),
    Column("trouble", Text),
)
# The open trials that have been in a batch. One that is to be sent again has no batch, and keeps its count.
batch_trials = _table(
    "batch_trials",
    Column("trial_id", ForeignKey("trials.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("batch_id", ForeignKey("batches.id", ondelete="CASCADE"), index=True),
    Column("request", Hash, nullable=False, index=True),
    Column("ceiling", Double, nullable=False),
    Column("failures", Integer, nullable=False),
)

# What decides which cached replies an audit gets.

# An address's replies are kept under the address itself, unless a row here names another namespace.
namespaces = _table(
    "namespaces",
    Column("address", Text, primary_key=True),
    Column("scope", Hash, primary_key=True),
    Column("namespace", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
)
# Where an audit's calls to a model go, and which replies a task gets, if that is no longer as its plan has it.
route_changes = _table(
    "route_changes",
    _audit_id(primary_key=True),
    Column("model", Text, primary_key=True),
    Column("task", Text, primary_key=True),
    Column("endpoint", JSON(none_as_null=True)),
    Column("namespace", Text),
)
drift_checks = _table(
    "drift_checks",
    Column("id", Serial, primary_key=True),
    _audit_id(index=True),
    Column("content", JSON, nullable=False),
)
# The replies that an audit paid for and no trial of it has: a check's sample, and those that drift made outdated.
spare_responses = _table(
    "spare_responses",
    _audit_id(primary_key=True),
    Column("response", ForeignKey("responses.key"), primary_key=True, index=True),
)
# The requests that running jobs have undertaken to make. A claim lasts no longer than its job's lease.
claims = _table(
    "claims",
    Column("request", Hash, primary_key=True),
    Column("job_id", Serial, nullable=False),
    Column("lease", Hash, nullable=False),
    Column("owner", Hash, nullable=False),
)

# How fast things have been on this installation, for the time estimate.
timings = _table(
    "timings",
    Column("key", Hash, primary_key=True),
    Column("amount", Double, nullable=False),
    Column("seconds", Double, nullable=False),
)

# Share links. Nothing here says who opened one, or when.
shares = _table(
    "shares",
    Column("id", Word, primary_key=True),
    Column("token_hash", Sha256, nullable=False, index=True, unique=True),
    _audit_id(index=True),
    Column("label", Text, nullable=False),
    Column("disclosure", JSON, nullable=False),
    Column("view", Text, nullable=False),
    Column("moment", JSON, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime),
    Column("revoked_at", UtcDateTime),
)
# The trials that could still change when a link was made. One with no status had not been analysed.
loose_trials = _table(
    "loose_trials",
    Column("share_id", ForeignKey("shares.id", ondelete="CASCADE"), primary_key=True),
    Column("trial_id", Serial, primary_key=True),
    Column("status", Word),
)

# Accounts. Owners are kept apart from audits, so that no report or export can name one.

# `folded` is the name as it is compared. Someone who has yet to open their link has no password.
people = _table(
    "people",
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
credentials = _table(
    "credentials",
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
password_tries = _table(
    "password_tries",
    Column("name_hash", Sha256, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("since", UtcDateTime, nullable=False),
)
# `spent_elsewhere` is what an audit had cost before it was brought here.
owners = _table(
    "owners",
    _audit_id(primary_key=True),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("spent_elsewhere", Double, nullable=False),
)
# Spending that no audit shows: tried calls, deleted audits, and what is set aside while a launch is checked.
charges = _table(
    "charges",
    Column("id", Serial, primary_key=True),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("usd", Double, nullable=False),
    Column("held_until", UtcDateTime),
)
