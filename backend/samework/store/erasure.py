"""Erasure, by garbage collection: what nothing refers to is deleted, and then removed from the database's files."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sqlalchemy import Column, ColumnElement, delete, exists, func, or_, select

from samework.domain.calls import Message
from samework.domain.enums import AnalysisKind, Condition, Stage, State
from samework.domain.errors import UnavailableError
from samework.domain.formats.bundle import arrival_of
from samework.domain.library import SOURCE as IMPORTED
from samework.domain.material import Panel
from samework.domain.plan import AuditRecord, Plan
from samework.store import audits, bundles, datasets, prompts, schema, search
from samework.store.codec import decode
from samework.store.database import Database, Tx, clock, hold_off_erasure, in_chunks, insert_or_ignore, lock_for_erasure
from samework.store.datasets import used_by
from samework.store.schema import follow_ups, jobs, kept_responses, openings, responses, spare_responses, trials

RESPONSE_USERS: tuple[Column[str], ...] = (trials.c.response, spare_responses.c.response, schema.judgements.c.answer)
"""The indexed columns that hold responses' keys. Each one's table has an `audit_id`, and its rows go with the audit."""

READERS_SECONDS = 30.0
_PROMPT = responses.c["model", "opening", "message"]
_IS_KEPT = exists().where(kept_responses.c.response == responses.c.key)
# No request can have the key of an imported reply.
_IS_REUSABLE = ~or_(responses.c.source.startswith(IMPORTED), responses.c.source.startswith(bundles.SOURCE))


@dataclass(frozen=True)
class Erasure:
    """`replies` are the paid ones, and `imported` those that came in a file. `sets` are the names of sets and samples.

    `kept` counts the replies that stay although no audit uses them. `used_by` names the audits for which a set stays.
    `links` has the state of each share link, and `saved` the names of the saved sets that an audit drew from.
    `runs` names the rewriting runs that go with an audit, and `other_runs` those that stay with some of its work.
    """

    replies: int
    imported: int
    sets: tuple[str, ...]
    kept: int
    links: tuple[str, ...] = ()
    comparisons: int = 0
    used_by: tuple[str, ...] = ()
    saved: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    other_runs: tuple[str, ...] = ()


@dataclass
class Unused:
    """`paid` and `imported` are the ids of responses, and `kept` of those that stay on purpose. `sets` are by id."""

    paid: list[int] = field(default_factory=list)
    imported: list[int] = field(default_factory=list)
    kept: list[int] = field(default_factory=list)
    sets: dict[str, str] = field(default_factory=dict)


def unused(tx: Tx, *, deleted: Sequence[AuditRecord] = (), unlisted: str | None = None) -> Unused:
    """What no audit uses, or what none would if some audits were `deleted` or a set `unlisted`."""
    gone = [audit.id for audit in deleted]
    others = [audit for audit in audits.newest_first(tx) if audit.id not in gone]
    # Before the references are read, so that a trial which gets its reply meanwhile is seen in one or the other.
    needed = _PromptSet(tx)
    for audit in others:
        needed.add_needed(audit)
    released = {id for audit in deleted for id in _kept_of(tx, audit).values()}
    found = Unused()
    query = select(responses.c.id, _IS_REUSABLE, _IS_KEPT, *_PROMPT).where(~_is_used(apart_from=gone))
    for id, is_reusable, is_kept, *prompt in tx.execute(query):
        if not is_reusable:
            found.imported.append(id)
        elif not needed.has(*prompt):
            (found.kept if is_kept and id not in released else found.paid).append(id)

    sets, in_use = schema.datasets.c, {id for audit in others for id in sets_of(tx, audit)}
    unlisted_sets = select(sets.id, sets.name).where(or_(sets.uploaded_at.is_(None), sets.id == unlisted))
    found.sets = {id: name for id, name in tx.execute(unlisted_sets.order_by(sets.name, sets.id)) if id not in in_use}
    return found


def sets_of(tx: Tx, audit: AuditRecord) -> set[str]:
    """Those of its exploratory analyses too. The sets that a bundle's spec names are its author's."""
    explored = (follow_ups.c.audit_id == audit.id, follow_ups.c.kind == AnalysisKind.EXPLORATORY)
    plans = [decode(Plan, settings) for settings in tx.scalars(select(follow_ups.c.settings).where(*explored))]
    return used_by(audit.plan, {} if arrival_of(audit) else audit.spec).union(*(used_by(plan, {}) for plan in plans))


def comparisons_of(tx: Tx, audit_id: str) -> int:
    either = or_(follow_ups.c.audit_id == audit_id, follow_ups.c.other_id == audit_id)
    return tx.execute(select(func.count()).where(either, follow_ups.c.kind == AnalysisKind.COMPARISON)).scalar_one()


def is_calling(tx: Tx, audit_id: str) -> bool:
    """Whether a worker may yet store a reply or a history for it, which would bring the prompt back."""
    busy = or_(jobs.c.in_flight > 0, jobs.c.stage == Stage.HISTORIES)
    return bool(tx.scalar(select(exists().where(jobs.c.audit_id == audit_id, jobs.c.lease_until > clock(tx), busy))))


def keep_replies(tx: Tx) -> None:
    """All that no audit points to."""
    hold_off_erasure(tx)
    unreferenced = select(responses.c.key).where(~_is_used(), _IS_REUSABLE).order_by(responses.c.id)
    tx.execute(insert_or_ignore(tx.dialect.name, kept_responses).from_select(["response"], unreferenced))


def release_replies(tx: Tx, of: AuditRecord | None = None) -> None:
    """Stop keeping all replies, or those to one audit's prompts."""
    hold_off_erasure(tx)
    if of:
        _delete(tx, kept_responses.c.response, _kept_of(tx, of))
    else:
        tx.execute(delete(kept_responses))


def collect_garbage(tx: Tx) -> Unused:
    """Delete what is unused, and then what only that referred to."""
    lock_for_erasure(tx)
    search.drop_unused_indexes(tx)
    found = unused(tx)
    _delete(tx, schema.datasets.c.id, found.sets)
    for column in (schema.measures.c.response_id, responses.c.id):
        _delete(tx, column, [*found.paid, *found.imported])
    _delete_unreferenced(tx, schema.remarks.c.id)
    _delete_unreferenced(tx, schema.openings.c.hash)
    # Before the trials are read, so that one which is planned meanwhile is seen in one or the other.
    unplanned = tx.scalars(select(jobs.c.payload).where(jobs.c.stage == Stage.PLAN, jobs.c.done.is_(False)))
    listed = {message for payload in unplanned for message in _planned_messages(payload)}
    listed.update(*tx.scalars(select(schema.openings.c.messages)))
    _delete_unreferenced(tx, schema.messages.c.hash, spared=listed)
    return found


def compact(db: Database) -> None:
    """Rewrite SQLite's file and empty its WAL. Postgres's files are its administrator's to rewrite.

    `secure_delete` would not do: pages that were written without it hold stale copies of rows that have moved.
    """
    with db.read() as tx:
        if tx.dialect.name != "sqlite":
            return
        try:
            tx.exec_driver_sql("VACUUM")
            # Writers wait while a checkpoint does, so it gives way to them between tries.
            tx.exec_driver_sql("PRAGMA busy_timeout = 200")
            deadline = time.monotonic() + READERS_SECONDS
            while tx.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
                if time.monotonic() > deadline:
                    raise UnavailableError("Another program, or a download, is still reading the database.")
                time.sleep(0.2)
        finally:
            tx.invalidate()


def _is_used(*, apart_from: Sequence[str] = ()) -> ColumnElement[bool]:
    uses = ((key == responses.c.key, *(key.table.c.audit_id != id for id in apart_from)) for key in RESPONSE_USERS)
    return or_(*(exists().where(*each) for each in uses))


def _kept_of(tx: Tx, audit: AuditRecord) -> dict[str, int]:
    """The ids, by key, of the kept replies that go with it."""
    its = _PromptSet(tx)
    its.add_all(audit)
    used = or_(*(exists().where(key == responses.c.key, key.table.c.audit_id == audit.id) for key in RESPONSE_USERS))
    rows = tx.execute(select(responses.c.key, responses.c.id, used, *_PROMPT).join(kept_responses))
    return {key: id for key, id, is_used, *prompt in rows if is_used or its.has(*prompt)}


def _delete_unreferenced(tx: Tx, key: Column[Any], *, spared: Collection[str] = ()) -> None:
    tables = schema.metadata.tables.values()
    references = [fk.parent for table in tables for fk in table.foreign_keys if fk.column is key]
    unreferenced = set(tx.scalars(select(key))).difference(spared)
    for column in references:
        unreferenced.difference_update(tx.scalars(select(column).distinct()))
    with _indexed(tx, references if unreferenced else []):
        _delete(tx, key, unreferenced)


@contextmanager
def _indexed(tx: Tx, columns: Collection[Column[Any]]) -> Iterator[None]:
    """For the check of foreign keys. Postgres has these indexes for good."""
    made = {f"erasing_{n}": column for n, column in enumerate(columns) if tx.dialect.name == "sqlite"}
    for name, column in made.items():
        tx.exec_driver_sql(f"CREATE INDEX {name} ON {column.table.name} ({column.name})")
    yield
    for name in made:
        tx.exec_driver_sql(f"DROP INDEX {name}")


def _delete(tx: Tx, key: Column[Any], values: Collection[Any]) -> None:
    for some in in_chunks(sorted(values)):
        tx.execute(delete(key.table).where(key.in_(some)))


_Outline = tuple[str, ...]
"""An opening's hashes without the assistant's, so that a history is known before its replies are written."""
_Calls = Iterator[tuple[str, str, tuple[Condition, str], set[str]]]
"""Each is a model, a task, a context and the hashes of the last messages."""


class _PromptSet:
    """They match a model's reply under any address, draw and settings: to spare one too many loses nothing."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._outline_of = {hash: (*its[:1], *its[1::2]) for hash, its in tx.execute(select(openings))}
        self._messages: dict[tuple[str, _Outline], list[Collection[str]]] = defaultdict(list)
        self._profiles = cache(lambda id: datasets.load(tx, Panel, id).profiles if id else ())

    def has(self, model: str, opening: str, message: str) -> bool:
        asked = self._messages.get((model, self._outline_of.get(opening, ())), ())
        return any(message in some for some in asked)

    def add_all(self, audit: AuditRecord) -> None:
        self._add(audit, self._designed(audit))

    def add_needed(self, audit: AuditRecord) -> None:
        """What it may still ask, and what wrote its histories, without which a clone would pay for all again."""
        if audit.state is State.CANCELLED:
            self._add(audit, iter(()))
        else:
            self._add(audit, self._unanswered(audit) if audit.state is State.DONE else self._designed(audit))

    def _add(self, audit: AuditRecord, calls: _Calls) -> None:
        plan = audit.plan
        if plan.imported or arrival_of(audit):
            return
        outlines: dict[tuple[Condition, str], _Outline] = {}
        if plan.writer:
            system = Message("system", plan.writer_prompt).hash
            for condition, id in ((Condition.IMPLICIT, plan.panel), (Condition.PLACEBO_IMPLICIT, plan.placebos)):
                for profile in self._profiles(id):
                    asked = tuple(Message("user", turn.prompt).hash for turn in profile.history)
                    outlines[condition, profile.id] = asked
                    for at, prompt in enumerate(asked):
                        self._messages[plan.writer.model, (system, *asked[:at])].append((prompt,))
        for context in prompts.contexts_of(self._tx, audit.id):
            if context.opening:
                outlines[context.condition, context.profile] = self._outline_of.get(context.opening, ())[1:]
        systems = {model: plan.opening_for(model, (Message("system", plan.system_prompt),))[0] for model in plan.models}
        for model, task, context_key, messages in calls:
            outline = systems[model].hash, *outlines.get(context_key, ())
            self._messages[plan.routes[model][task].model, outline].append(messages)

    def _designed(self, audit: AuditRecord) -> _Calls:
        """From the jobs that plan the trials, which may not have run."""
        everyone = [(each.condition, each.profile) for each in prompts.contexts_of(self._tx, audit.id)]
        planning = select(jobs.c.payload).where(jobs.c.audit_id == audit.id, jobs.c.stage == Stage.PLAN)
        for payload in (each for each in self._tx.scalars(planning).all() if "task" in each):
            model, task, messages = payload["model"], payload["task"], set(_planned_messages(payload))
            for context in [(Condition.DEFAULT, "")] if audit.plan.task(task).is_paired else everyone:
                yield model, task, context, messages

    def _unanswered(self, audit: AuditRecord) -> _Calls:
        failed = (trials.c.audit_id == audit.id, trials.c.error.is_not(None), trials.c.response.is_(None))
        query = select(*trials.c["model", "task", "condition", "profile", "message"]).where(*failed)
        for model, task, condition, profile, message in self._tx.execute(query).all():
            yield model, task, (Condition(condition), profile), {message}


def _planned_messages(payload: dict[str, Any]) -> list[str]:
    to_try = [message for call in payload.get("trial_calls", ()) for message in call["prompt"]]
    return [*to_try, *(message for _, message, *_ in payload.get("messages", ()))]
