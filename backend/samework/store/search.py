"""Substring search of replies, in any case, whatever the database and its locale.

A trigram index only narrows down the replies to read, so a search finds the same without one. Postgres has one from
pg_trgm, on the expression in `holds`. On SQLite a large audit has an FTS5 table of its own, because only dropping a
table erases all of it: FTS5 can keep a deleted row's terms.
"""

import json
import re
import secrets

from sqlalchemy import ColumnElement, TableClause, Text, cast, column, func, inspect, select, table

from samework.domain.errors import InputError
from samework.domain.text import storable
from samework.domain.words import in_any_case, word_pattern
from samework.store.database import Database, Tx, in_chunks
from samework.store.schema import audits, responses, trials

LONGEST = 2000
"""Both databases refuse a pattern that is very much longer."""
MAX_UNINDEXED = 2000
"""So many replies are searched in a few milliseconds."""
_MAX_TRIGRAMS = 32
_ROWS_AT_ONCE = 2000
_FTS5 = "fts5(text, content='', columnsize=0, detail=none, tokenize='trigram case_sensitive 1')"


def holds(tx: Tx, search: str) -> ColumnElement[bool]:
    """A reply that passes also holds the search once both are case-folded, which the FTS5 tables rely on."""
    if len(search) > LONGEST:
        raise InputError(f"A search may have {LONGEST:,} characters; give a part of it.")
    search = storable(search)
    if not search.isascii():
        return responses.c.text.regexp_match("".join(map(in_any_case, search)))
    # Quicker than a pattern. Each ignores the case of English letters, and of no others.
    if tx.dialect.name == "sqlite":
        return responses.c.text.contains(search, autoescape=True)
    return func.lower(responses.c.text.collate("C"), type_=Text).contains(search.lower(), autoescape=True)


def holds_word(term: str) -> ColumnElement[bool]:
    """As a whole word or phrase. It is slow, so `holds` should first look for its `longest_part`."""
    return responses.c.text.regexp_match(word_pattern(storable(term)))


def longest_part(term: str) -> str:
    """Every reply that has the word or phrase has these letters."""
    return max(re.split("[ ']", term), key=len)


def candidates(tx: Tx, audit_id: str, search: str) -> tuple[TableClause, ColumnElement[bool]] | None:
    """The audit's FTS5 table, whose `rowid` is a trial's id, and a test for rows that have the search's trigrams."""
    folded, index = storable(search).casefold(), _table(f"search_{audit_id}")
    trigrams = list(dict.fromkeys(folded[at : at + 3] for at in range(len(folded) - 2)))[:_MAX_TRIGRAMS]
    if not (trigrams and tx.dialect.name == "sqlite" and inspect(tx).has_table(index.name)):
        return None
    return index, column(index.name).match(" ".join('"' + each.replace('"', '""') + '"' for each in trigrams))


def build_index(db: Database, audit_id: str) -> None:
    """Every trial must have ended. The old table serves until the new one is whole, and writers wait only briefly.

    Rows travel as JSON, since each row of its own would wait for the interpreter's lock while an analysis runs.
    """
    with db.read() as tx:
        if tx.dialect.name != "sqlite":
            return
        answered = trials.c.audit_id == audit_id, trials.c.response.is_not(None)
        ids = sorted(json.loads(tx.execute(select(func.json_group_array(trials.c.id)).where(*answered)).scalar_one()))
    if len(ids) <= MAX_UNINDEXED:
        return
    draft = _table(f"search_{audit_id}_{secrets.token_hex(4)}")
    with db.write() as tx:
        tx.exec_driver_sql(f"CREATE VIRTUAL TABLE {draft.name} USING {_FTS5}")
        # By default FTS5 merges four segments at a time, and so writes a large index several times over.
        for option, segments in (("automerge", 16), ("crisismerge", 64)):
            tx.exec_driver_sql(f"INSERT INTO {draft.name}({draft.name}, rank) VALUES ('{option}', {segments})")
    texts = select(func.json_group_object(cast(trials.c.id, Text), responses.c.text)).join_from(trials, responses)
    add = f"INSERT INTO {draft.name}(rowid, text) SELECT CAST(key AS INTEGER), value FROM json_each(?) ORDER BY 1"
    for some in in_chunks(ids, _ROWS_AT_ONCE):
        with db.read() as tx:
            found = tx.execute(texts.where(trials.c.id.in_(some))).scalar_one()
        with db.write() as tx:
            tx.exec_driver_sql(add, (found.casefold(),))  # JSON's escapes are in lower case already.
    with db.write() as tx:
        for name, owner in _indexes(tx).items():
            if owner == audit_id and name != draft.name:
                tx.exec_driver_sql(f"DROP TABLE {name}")
        tx.exec_driver_sql(f"ALTER TABLE {draft.name} RENAME TO search_{audit_id}")


def drop_unused_indexes(tx: Tx) -> None:
    """Those of deleted audits, finished or not."""
    existing = set(tx.scalars(select(audits.c.id)))
    for name, owner in _indexes(tx).items():
        if owner not in existing:
            tx.exec_driver_sql(f"DROP TABLE {name}")


def _table(name: str) -> TableClause:
    return table(name, column("rowid"), column("text"))


def _indexes(tx: Tx) -> dict[str, str]:
    """The audit's id for each FTS5 table. Ids are our own letters and digits."""
    query = "SELECT name FROM sqlite_master WHERE name GLOB 'search_*' AND sql GLOB 'CREATE VIRTUAL TABLE *'"
    return {name: name.split("_")[1] for (name,) in (tx.exec_driver_sql(query) if tx.dialect.name == "sqlite" else ())}
