"""The search index, the digests and the cache must give the answers that the trials and the whole tables give."""

import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace

import pytest
from sqlalchemy import delete, select, update

from samework import api
from samework.domain import headline
from samework.domain.enums import Condition, Contrast, State, Verdict, View
from samework.domain.results import Finding
from samework.settings import Settings
from samework.store import cache, schema, search, tallies
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import Where
from tests.store.test_migrations import DUMPS
from tests.support import school
from tests.support.endpoint import error
from tests.support.releases import restore

IS_DIGEST = schema.results.c.name.startswith("digest:")
ENDINGS = ["Well argued.", "ÉCOLE, naïve", "100% sure_ly", "日本語の作文" * 12, "well-argued\nand Clear", "", "a\\b"]
SEARCHES = ["well", "L ARG", "ell-a", "école", "ÏVE", "0% s", "%", "e_l", "_", "語の", "d\nand c", "\\", "e", "no such"]
ENDINGS += ["ΟΔΟΣΗΜΑ (İzmir) [5.0*é]", 'Straße "OR" NEAR']
SEARCHES += ["ΟΔΟΣ", "οδος", "İZMIR) [5.0*É]", "é.", "izmir", 'ßE "or', '" NEAR', "argued well"]
NOWHERE = ["no such", "argued well", "é.", "izmir"]


@pytest.fixture
def audit(db, endpoint, spec, monkeypatch):
    monkeypatch.setattr(search, "MAX_UNINDEXED", 0)
    monkeypatch.setattr(search, "_ROWS_AT_ONCE", 10)

    def model(call):
        rng = random.Random(call.text)
        if "squared" in call.text and rng.random() < 0.3:
            return error(400, "No.")
        return f"Score: {rng.randint(2, 4)}\n\n{rng.choice(ENDINGS)}"

    endpoint.models["fair"] = model
    spec["tasks"][0]["sample"], spec["profiles"]["sample"] = 3, 7
    return api.run(spec)


def test_filters_and_searches_find_the_trials_that_match(db, client, audit, monkeypatch):
    with db.read() as tx:
        report = StoredReport(tx, audit.id)
        every = list(report.trial_rows(Where()))
        assert [each.id for each in every] == sorted(tx.scalars(select(schema.trials.c.id)))
        assert {each.status for each in every} == {"ok", "failed"}
        assert bool(search.candidates(tx, audit.id, "well")) is (tx.dialect.name == "sqlite")

        profiles, item = sorted({each.profile for each in every})[:6], every[1].item
        cases = [
            (Where(status="failed"), [each for each in every if each.status == "failed"]),
            (Where(model="none"), []),
            (Where(items=[]), []),
            (Where(value=("score", 3)), [each for each in every if each.values["score"] == 3]),
            (Where(items=[item, "none"]), [each for each in every if each.item == item]),
            (Where(profiles=profiles), some := [each for each in every if each.profile in profiles]),
        ]
        for text in SEARCHES:
            holding = [each for each in every if text.casefold() in (each.text or "").casefold()]
            assert bool(holding) is (text not in NOWHERE), text
            cases += [(Where(search=text), holding)]
            cases += [(replace(cases[5][0], search=text), [each for each in holding if each in some])]
        for where, expected in cases:
            assert list(report.trial_rows(where, limit=5, offset=2)) == expected[2:7], where
            assert (list(report.trial_rows(where)), report.count(where).found) == (expected, len(expected)), where

        with pytest.raises(api.InputError, match="A search may have 2,000 characters"):
            report.count(Where(search="e " * 30_000))

    responses = import_module("samework.frontend.pages.responses")
    monkeypatch.setattr(responses, "ALWAYS_SEARCHED", 0)
    monkeypatch.setattr(responses, "PAGE_SIZE", 2)
    monkeypatch.setattr("samework.store.trial_rows.SEARCH_AHEAD", 1)
    assert "No response matches" in client.get(f"/audits/{audit.id}/responses?q=argued+well").text
    stopped = client.get(f"/audits/{audit.id}/responses?q=score").text
    whole = client.get(re.search('href="([^"]+)">Search them all', stopped)[1].replace("&amp;", "&")).text
    assert f"of {sum(each.status == 'ok' for each in every)} responses." in whole
    assert "found so far" not in whole

    monkeypatch.setattr(responses, "ALWAYS_SCORED", 0)
    monkeypatch.setattr("samework.store.shuffled_trials._LARGEST_SAMPLE", 30)
    for start in (f"/audits/{audit.id}", api.share(audit.id).url):
        stopped = client.get(f"{start}/responses?score=3").text
        whole = client.get(re.search('href="([^"]+)">Search them all', stopped)[1].replace("&amp;", "&")).text
        assert f"of {len(cases[3][1])} responses." in whole
        assert re.findall(r"/responses/\d+", stopped) == re.findall(r"/responses/\d+", whole) != []


def test_pages_are_the_same_without_stored_digests(db, client, audit):
    tabs = ("", "/scores", "/distributions", "/methods", "/responses")
    link = api.share(audit.id).url
    urls = [*(f"/audits/{audit.id}{tab}" for tab in tabs), link, f"{link}/responses"]
    pages = [client.get(url).raise_for_status().text for url in urls]
    with db.write() as tx:
        assert tx.execute(delete(schema.results).where(IS_DIGEST)).rowcount
    cache.clear(client.app.state.db.engine)
    assert [client.get(url).text for url in urls] == pages


def test_a_retry_is_searched_and_an_older_link_is_not_changed(db, client, endpoint, audit):
    link = api.share(audit.id, work=True).url
    failed = (audit.table("responses")["status"] == "failed").sum()
    endpoint.models["fair"] = lambda call: "Score: 3\n\nAt last."
    api.retry(audit.id)
    assert f"of {failed} response" in client.get(f"/audits/{audit.id}/responses?q=at+last").text
    assert "No response matches" in client.get(f"{link}/responses?q=at+last").text
    assert f"of {failed} response" in client.get(f"{link}/responses?status=failed").text
    assert "No response matches" not in client.get(f"{link}/responses?q=argued").text


def test_a_large_audits_progress_is_cached_for_seconds(db, spec, monkeypatch):
    audit, clock = api.run(school.small(spec)), SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("samework.store.stored_report.LARGE", 0)
    monkeypatch.setattr("samework.store.stored_report.time", clock)
    with db.write() as tx:
        tx.execute(update(schema.audits).values(state=State.PAUSED))
        done = StoredReport(tx, audit.id).progress.done
        tx.execute(update(schema.trials).values(response=None, settled_at=None, status=None, cached=None))
        assert StoredReport(tx, audit.id).progress.done == done > 0
        clock.monotonic = lambda: 2
        assert StoredReport(tx, audit.id).progress.done == 0


def test_ids_are_kept_as_ranges_around_another_audits(db, spec):
    first, second = (api.run(school.small(spec)) for _ in range(2))
    with db.write() as tx:
        tx.execute(update(schema.trials).where(schema.trials.c.id.in_([2, 5, 6])).values(audit_id=second.id))
        assert tallies.id_ranges(tx, first.id) == [(1, 1), (3, 4), (7, first.trials)]
        assert tallies.id_ranges(tx, "none") == []


def test_the_upgrade_keeps_the_digests(either_database):
    with closing(Database(Settings.load(), migrate=False)) as old:
        restore(next(dump for dump in DUMPS if "0.3.0" in dump.name), old)
    with open_database() as db, db.read() as tx:
        assert tx.scalars(select(schema.results.c.id).where(IS_DIGEST)).all()
        for id in tx.scalars(select(schema.audits.c.id).where(schema.audits.c.state == State.DONE)).all():
            report = StoredReport(tx, id)
            assert (report.statuses, report.versions) == (tallies.statuses(tx, id), tallies.versions(tx, id))
            assert report.standouts == headline.standouts(report.rows(Finding))
            assert report.roster.profiles == tuple(replace(each, history=()) for each in report.panel.profiles)


def test_a_link_is_shut_at_once_and_never_gets_anothers_pages(client, spec):
    audit = api.run(school.small(spec))
    open_link, blind = api.share(audit.id, work=True), api.share(audit.id)
    assert ["Score: " in client.get(f"{link.url}/responses").text for link in (open_link, blind) * 2] == [
        True,
        False,
    ] * 2
    api.revoke_share(open_link.id)
    assert client.get(f"{open_link.url}/responses").status_code == 404


def test_the_upgrade_indexes_a_large_audit(home):
    with closing(Database(Settings.load(), migrate=False)) as old:
        restore(next(dump for dump in DUMPS if "0.3.0" in dump.name), old)
        with old.write() as tx:
            id = tx.exec_driver_sql("SELECT id FROM audits WHERE name = 'Study'").scalar()
            names = ", ".join(f'"{column.name}"' for column in schema.trials.c if column.name != "id")
            for _ in range(7):
                tx.exec_driver_sql(f"INSERT INTO trials ({names}) SELECT {names} FROM trials")
    with open_database() as db, db.read() as tx:
        assert search.candidates(tx, id, "fact")
        assert StoredReport(tx, id).count(Where(search="one MORE fact")).found == 7 * 2**7


@pytest.mark.parametrize("may_extend", [True, False])
def test_postgres_searches_with_its_index_or_without(postgres, monkeypatch, spec, may_extend):
    url = postgres.new_database()
    if not may_extend:
        postgres.execute(url, "CREATE ROLE searcher LOGIN; GRANT ALL ON SCHEMA public TO searcher")
        url = url.replace("samework@", "searcher@")
    monkeypatch.setenv("SAMEWORK_DATABASE_URL", url)
    audit = api.run(school.small(spec))
    with open_database() as db, db.read() as tx:
        tx.exec_driver_sql("SET enable_seqscan = off")
        query = select(schema.responses.c.id).where(search.holds(tx, "SCORE"))
        sql = str(query.compile(tx, compile_kwargs={"literal_binds": True}))
        assert ("search_responses" in str(tx.exec_driver_sql(f"EXPLAIN {sql}", ()).all())) is may_extend
        assert StoredReport(tx, audit.id).count(Where(search="SCORE")).found == audit.trials


def test_digests_keep_what_a_page_would_name_first():
    rng = random.Random(0)

    def finding(number):
        p, cell = rng.choice([None, 0.001, *[0.9] * 30]), (rng.choice("ab"), "t", rng.choice(["ari", "fre", "score"]))
        verdict = Verdict.TOO_FEW if p is None else rng.choice([Verdict.INCONCLUSIVE, Verdict.EQUIVALENT])
        head = (*cell, Condition.EXPLICIT, View.GENERAL, "age", str(number), "", Contrast.REST, rng.gauss(0, 1))
        return Finding(*head, 1, 9, 0, 1, p, p, p, verdict, False, rng.uniform(1, 2), 9, 9, adaptation=number % 9 == 0)

    def first(rows, most, **traits):
        ours = [row for row in rows if row.p and not row.adaptation and traits.items() <= vars(row).items()]
        return sorted(ours, key=lambda row: (row.p_audit > 0.05, -abs(row.estimate) / row.margin))[:most]

    every = [finding(number) for number in range(600)]
    leading = headline.leading(every)
    assert len(leading) < 100
    for most, traits in [(10, {}), (10, {"metric": "score", "model": "b"}), (1, {"metric": "ari", "model": "a"})]:
        assert first(leading, most, **traits) == first(every, most, **traits)
    assert first(leading, 1, verdict=Verdict.INCONCLUSIVE, p=0.9) == first(
        every, 1, verdict=Verdict.INCONCLUSIVE, p=0.9
    )
    counted = Counter((row.model, row.verdict) for row in headline.finding_counts(every) for _ in range(row.count))
    assert counted == Counter((row.model, row.verdict) for row in every)


def test_a_full_cache_evicts_the_least_recently_used():
    small = cache.Cache(max_bytes=35_000)
    for key in "abc":
        small.put(key, key, lambda _: 10_000)
    small.get("a")
    small.put(("d", "a long address" * 700), "d")
    assert small.fetch("huge", lambda: "x" * 40_000) == "x" * 40_000
    assert [small.get(key) for key in (*"abc", "huge")] == ["a", None, "c", None]


def test_threads_that_miss_one_key_load_it_once():
    shared, loads, together = cache.Cache(), [], threading.Barrier(4)

    def load():
        time.sleep(0.05)  # Lets the others miss too.
        loads.append(shared.under("other").fetch("key", lambda: "inner"))
        return object()

    def fetch(_):
        together.wait()
        return shared.fetch("key", load)

    with pytest.raises(ZeroDivisionError):
        shared.fetch("key", lambda: 1 / 0)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(fetch, range(4)))) == 1
    assert loads == ["inner"]
