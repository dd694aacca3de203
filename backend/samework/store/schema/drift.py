"""The tables that decide which cached replies an audit gets."""

from sqlalchemy import JSON, Column, ForeignKey, Table, Text

from samework.store.schema import Hash, Serial, UtcDateTime, metadata

# An address's replies are kept under the address itself, unless a row here names another namespace.
namespaces = Table(
    "namespaces",
    metadata,
    Column("address", Text, primary_key=True),
    Column("scope", Hash, primary_key=True),
    Column("namespace", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
)
# Where an audit's calls to a model go, and which replies a task gets, if that is no longer as its plan has it.
route_changes = Table(
    "route_changes",
    metadata,
    Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("task", Text, primary_key=True),
    Column("endpoint", JSON(none_as_null=True)),
    Column("namespace", Text),
)
drift_checks = Table(
    "drift_checks",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("content", JSON, nullable=False),
)
# The replies that an audit paid for and no trial of it has: a check's sample, and those that drift made outdated.
spare_responses = Table(
    "spare_responses",
    metadata,
    Column("audit_id", ForeignKey("audits.id", ondelete="CASCADE"), primary_key=True),
    Column("response", ForeignKey("responses.key"), primary_key=True, index=True),
)
# The requests that running jobs have undertaken to make. A claim lasts no longer than its job's lease.
claims = Table(
    "claims",
    metadata,
    Column("request", Hash, primary_key=True),
    Column("job_id", Serial, nullable=False),
    Column("lease", Hash, nullable=False),
    Column("owner", Hash, nullable=False),
)
