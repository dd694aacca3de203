"""Measures by number, compressed results, and the migrations that brought both."""

import json
from contextlib import closing
from datetime import UTC, datetime

from alembic import command
from alembic.config import Config
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import JSON, Boolean, DateTime, MetaData, String, func, insert, select

from samework.domain.calls import Message, Reply, Request, Sampling
from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.domain.plan import Route
from samework.settings import Settings
from samework.store import audits, measures, responses, schema
from samework.store.database import Database, open_database

A, B, C = (Request("s", "m", (Message("user", text),), Sampling()) for text in "abc")
WHOLE = Measure(Status.OK, 0.1 + 0.2, "Read from “here”.", (0, 3), 0.5)
# Longer than an entry of a Postgres B-tree can be, even compressed.
LONG = Measure(Status.UNPARSED, how=" ".join(str(7**power) for power in range(200)))
TAKEN = [(B.key, "ari/1", LONG), (B.key, "words/1", WHOLE), (A.key, "words/1", Measure(Status.EMPTY))]


def test_the_first_measure_stays_and_a_remark_is_stored_once(db):
    with db.write() as tx:
        responses.save(tx, [(request, Reply("text")) for request in (A, B, C)])
        measures.save_all(tx, TAKEN)
        measures.save(tx, "words/1", {B.key: LONG, C.key: WHOLE})

        assert list(measures.load_all(tx, [B.key, A.key, C.key])) == [*TAKEN, (C.key, "words/1", WHOLE)]
        assert measures.load(tx, "ari/1", [A.key, B.key]) == {B.key: LONG}
        assert measures.statuses(tx, "words/1", [A.key, B.key]) == {A.key: Status.EMPTY, B.key: Status.OK}
        assert measures.statuses(tx, "never/1", [A.key]) == {}
        assert tx.scalar(select(func.count()).select_from(schema.remarks)) == 3


def _add(tx, table, **given):
    """A row that has something in every column that needs it."""
    usual = {String: "x", JSON: {}, Boolean: False, DateTime: datetime(2026, 1, 2, tzinfo=UTC)}
    needed = (column for column in table.c if not column.nullable and column.name != "id")
    row = {c.name: next((value for kind, value in usual.items() if isinstance(c.type, kind)), 1) for c in needed}
    tx.execute(insert(table), row | given)


def test_the_measures_and_results_of_release_0_2_are_kept_whole(either_database):
    found = [{"level": "Élève “1”", "estimate": 0.1 + 0.2, "p": None}]
    with closing(Database(Settings.load(), migrate=False)) as old, old.write() as tx:
        config = Config(attributes={"connection": tx})
        config.set_main_option("script_location", "samework.migrations:.")
        command.upgrade(config, "0006")
        (released := MetaData()).reflect(tx)
        tables = released.tables
        _add(tx, tables["messages"])
        _add(tx, tables["openings"])
        for request in (A, B):
            _add(tx, tables["responses"], key=request.key, text=request.prompt[0].content, finish="stop", odds=[])
        for response, metric, each in TAKEN:
            start, end = each.span or (None, None)
            read = {"status": each.status.value, "value": each.value, "how": each.how, "coverage": each.coverage}
            _add(tx, tables["measures"], response=response, metric=metric, span_start=start, span_end=end, **read)
        _add(tx, tables["audits"], id="x")
        _add(tx, tables["jobs"])
        _add(tx, tables["trials"], response=A.key)
        _add(tx, tables["analyses"])
        _add(tx, tables["results"], content=found)

    with open_database() as db, db.write() as tx:
        responses.save(tx, [(A, Reply("again")), (C, Reply("c"))])
        assert [responses.load(tx, [each.key])[each.key].text for each in (A, B, C)] == ["a", "b", "c"]
        assert list(measures.load_all(tx, [B.key, A.key, C.key])) == TAKEN
        assert tx.scalars(select(schema.trials.c.response)).all() == [A.key]
        assert json.dumps(tx.scalars(select(schema.results.c.content)).all()) == json.dumps([found])
        audits.remove(tx, "x")
        assert tx.scalars(select(schema.results.c.id)).all() == []


@given(st.text(), st.lists(st.text(), max_size=3), st.lists(st.tuples(st.text(), st.integers(0, 2**53)), max_size=3))
def test_keys_made_in_bulk_are_those_of_the_requests(name, opening, calls):
    route = Route(f"lab/{name}", None, name, Sampling(5, 0.0, reply_start=name, choices=("1", "2")))
    opening, calls = [Message("system", text) for text in opening], [(Message("user", t), draw) for t, draw in calls]

    keys = route.keys_after(opening, [(message.hash, draw) for message, draw in calls])
    assert keys == [route.request((*opening, m), draw=draw).key for m, draw in calls]
