"""What each release stored still gives the verdicts, exports and hashes that it gave.

A file's entry in `pinned-exports.json` was recorded by its release, or by 0.3.0 for earlier ones, and is never recorded
again. It has a checksum of each column, so a table may gain columns at its end.
"""

import hashlib
import json
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from sqlalchemy import select

from samework import api
from samework.audits.tables import TABLES, comparison_table, table
from samework.domain.calls import Request, Sampling
from samework.domain.enums import AnalysisKind
from samework.domain.material import Item, ItemSet, Origin
from samework.settings import Settings
from samework.store import datasets, follow_ups, prompts, schema
from samework.store.codec import decode
from samework.store.comparison import ComparisonReport
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from tests.support.releases import restore

DATA = Path(__file__).parents[1] / "data"
DATABASES = ["database-0.1.0.sql", "database-0.2.0.sql", "database-0.3.0.sql", "every-table-0.3.0.sql.xz"]
DATABASES += ["database-0.4.0.sql.xz"]
BUNDLES = ["bundle-format-1.zip", "bundle-pairs-0.3.0.zip", "bundle-0.4.0.zip"]


def stored(name):
    if name in BUNDLES:
        api.import_bundle(DATA / name)
    else:
        with closing(Database(Settings.load(), migrate=False)) as db:
            restore(DATA / name, db)
    return open_database()


def checksums(found):
    """Each column's name, type and values."""
    rows = list(found.rows)
    values = (hashlib.sha256(json.dumps([row[k] for row in rows]).encode()) for k in range(len(found.columns)))
    described = zip(found.columns, found.types, values, strict=True)
    return [f"{column} {kind.__name__} {each.hexdigest()[:8]}" for column, kind, each in described] if rows else []


def exports(db):
    found = {}
    with db.read() as tx:
        for audit in api.list_audits():
            explorations = follow_ups.of_audit(tx, audit.id, AnalysisKind.EXPLORATORY)
            for number in (None, *(each.number for each in explorations)):
                report, name = StoredReport(tx, audit.id, analysis=number), f"{audit.name} {number or 'planned'}"
                found[f"{name} verdict"] = [report.analysis and report.analysis.verdict, report.audit.verdict]
                for each in TABLES if report.analysis else ["responses", "profiles"]:
                    found[f"{name} {each}"] = checksums(table(report, each))
            for asked in follow_ups.of_audit(tx, audit.id, AnalysisKind.COMPARISON):
                for each in ("gap_changes", "agreement_changes"):
                    changes = comparison_table(ComparisonReport(tx, audit.id, asked.number), each)
                    found[f"{audit.name} comparison {asked.number} {each}"] = checksums(changes)
    return found


@pytest.mark.parametrize("name", [*DATABASES, *BUNDLES])
def test_every_export_and_verdict_is_unchanged(name, either_database):
    pinned = json.loads((DATA / "pinned-exports.json").read_text("utf-8"))[name]
    with stored(name) as db:
        now = exports(db)
    released = {what.split()[-1] for what in pinned}
    now = {what: its for what, its in now.items() if its and what.split()[-1] in released}
    assert {what: its[: len(pinned.get(what, ()))] for what, its in now.items()} == pinned


@pytest.mark.parametrize("name", DATABASES)
def test_sets_and_requests_keep_their_hashes(name):
    kinds = {stored_as: kind for kind, stored_as in datasets.KINDS.items()}
    with stored(name) as db, db.read() as tx:
        for row in tx.execute(select(schema.datasets)):
            loaded = datasets.load(tx, kinds[row.kind], row.id)
            # Storage turns a scale's 1 and 6 into 1.0 and 6.0.
            ends = getattr(loaded, "scale", None)
            whole = ends and replace(loaded, scale=type(ends)(int(ends.low), int(ends.high)))
            assert row.id in (loaded.hash, whole and whole.hash)
        called = tx.execute(select(schema.responses).where(schema.responses.c.source.startswith("http"))).all()
        called = [row for row in called if "slots" not in row.sampling]  # A service's values are not stored.
        for row in called[:: len(called) // 20 + 1]:
            prompt = (*prompts.load_opening(tx, row.opening), prompts.load_messages(tx, [row.message])[row.message])
            assert Request(row.source, row.model, prompt, decode(Sampling, row.sampling), row.draw).key == row.key


def test_a_new_field_changes_a_sets_hash_only_where_it_is_used():
    @dataclass(frozen=True)
    class Later(Item):
        language: str = "en"

    before, unused, used = (
        ItemSet(Origin("essays"), (item,)).hash
        for item in (Item("a", "Text"), Later("a", "Text"), Later("a", "Text", language="de"))
    )
    assert before == unused != used
