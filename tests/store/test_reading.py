"""What makes pages quick must give the answers that the trials and the whole tables give."""

import random
import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from importlib import import_module

import pytest
from fastapi.responses import HTMLResponse
from sqlalchemy import delete, update

from samework import api
from samework.domain import digests
from samework.domain.results import Contrast, Finding
from samework.domain.words import Condition, State, Verdict, View
from samework.store import audits, catalogue, outcomes, schema, tallies
from samework.store.catalogue import columns, words
from samework.store.outcomes import Where
from samework.store.remembered import Memory, forget
from samework.store.report import Report
from samework.web.page_cache import page_once
from tests.support import school
from tests.support.endpoint import error

ENDINGS = ["Well argued.", "ÉCOLE, naïve", "100% sure_ly", "日本語の作文" * 12, "well-argued\nand Clear", "", "a\\b"]
SEARCHES = ["well", "L ARG", "ell-a", "école", "ÏVE", "0% s", "%", "e_l", "_", "語の", "d\nand c", "\\", "e", "no such"]
ENDINGS += ["ΟΔΟΣΗΜΑ (İzmir) [5.0*é]"]
SEARCHES += ["ΟΔΟΣ", "οδος", "İZMIR) [5.0*É]", "é.", "izmir"]
NOWHERE = ["no such", "é.", "izmir"]


@pytest.fixture
def audit(db, endpoint, spec, monkeypatch):
    """Its catalogue has several segments and shards, and blocks that lie across their edges."""
    for module, sizes in ((columns, {"SEGMENT": 10}), (words, {"BLOCK": 3, "_SHARD": 8, "_MOST_MATCHES": 4})):
        for name, size in sizes.items():
            monkeypatch.setattr(module, name, size)

    def model(call):
        rng = random.Random(call.text)
        if "squared" in call.text and rng.random() < 0.3:
            return error(400, "No.")
        return f"Score: {rng.randint(2, 4)}\n\n{rng.choice(ENDINGS)}"

    endpoint.models["fair"] = model
    spec["tasks"][0]["sample"], spec["profiles"]["sample"] = 3, 7
    return api.run(spec)


def test_the_catalogue_answers_as_the_trials_do(db, client, audit, monkeypatch):
    with db.read() as tx:
        report = Report(tx, audit.id)
        keys = report.analysis.metrics
        every = list(outcomes.find(tx, audit.id, keys, Where()))
        assert catalogue.of_analysis(tx, report.analysis)
        assert {each.status for each in every} == {"ok", "failed"}
        assert (report.statuses, report.versions) == (tallies.statuses(tx, audit.id), tallies.versions(tx, audit.id))

        profiles = sorted({each.profile for each in every})
        filters = [Where(), Where(status="failed"), Where(model="none"), Where(items=[]), Where(value=("score", 3))]
        filters += [Where(profiles=profiles[:6]), Where(condition="implicit", items=[every[1].item, "none"])]
        for where in [*filters, *(replace(filters[k % 2 * -2], search=text) for k, text in enumerate(SEARCHES))]:
            plain = list(outcomes.find(tx, audit.id, keys, where))
            assert list(report.outcomes(where, limit=5, offset=8)) == plain[8:13], where
            assert (list(report.outcomes(where)), report.count(where).found) == (plain, len(plain)), where
        for text in SEARCHES:
            holding = [each for each in every if text.casefold() in (each.text or "").casefold()]
            assert bool(holding) is (text not in NOWHERE), text
            assert list(report.outcomes(Where(search=text))) == holding, text

        with pytest.raises(api.InputError, match="A search may have 2,000 characters"):
            report.count(Where(search="e " * 30_000))

    with monkeypatch.context() as patch:
        responses = import_module("samework.frontend.pages.responses")
        patch.setattr(responses, "ALWAYS_SEARCHED", 0)
        patch.setattr(responses, "PAGE_SIZE", 2)
        patch.setattr(catalogue, "_FIRST_LOOK", 2)
        patch.setattr(catalogue, "_READ_FOR_EACH", 1)
        in_vain = client.get(f"/audits/{audit.id}/responses?q=argued+well").text
        assert "with none found so far" in in_vain
        assert "No response matches" not in in_vain
        stopped = client.get(f"/audits/{audit.id}/responses?q=score").text
        whole = client.get(re.search('href="([^"]+)">Search them all', stopped)[1].replace("&amp;", "&")).text
        assert f"of {sum(each.status == 'ok' for each in every)} responses." in whole
        assert "found so far" not in whole

    tabs = ("", "/scores", "/distributions", "/methods", "/responses?q=clear")
    pages = [client.get(f"/audits/{audit.id}{tab}").raise_for_status().text for tab in tabs]
    with db.write() as tx:
        tx.execute(delete(schema.catalogues))  # As an earlier release left it.
    forget(db.engine)
    assert [client.get(f"/audits/{audit.id}{tab}").text for tab in tabs] == pages

    check_progress_is_counted_in_steps(db, audit.id, every, monkeypatch)


def check_progress_is_counted_in_steps(db, audit_id, every, monkeypatch):
    monkeypatch.setattr(tallies, "LARGE", 0)
    monkeypatch.setattr(tallies, "clock", lambda tx: moment)
    trials, start = schema.trials, every[0].created_at + timedelta(days=1)
    with db.write() as tx:
        tx.execute(update(schema.audits).values(state=State.PAUSED))
        tx.execute(update(trials).values(response=None, settled_at=None, status=None, cached=None))
    for step, some in enumerate([every[:5], every[5:20], every[20:]]):
        moment = start + step * tallies.COMMITTED_WITHIN
        with db.write() as tx:
            for each in some:
                ended = {"response": each.response, "cached": each.cached, "settled_at": moment}
                tx.execute(update(trials).where(trials.c.id == each.id).values(ended))
            report = Report(tx, audit_id)
            assert report.progress == tallies.progress(tx, audits.get(tx, audit_id))
            assert report.progress.done == every.index(some[-1]) + 1
            assert report.versions == tallies.versions(tx, audit_id)


def test_a_link_is_shut_at_once_and_never_gets_anothers_pages(client, spec):
    audit = api.run(school.small(spec))
    open_link, blind = api.share(audit.id, work=True), api.share(audit.id)
    assert ["Score: " in client.get(f"{link.url}/responses").text for link in (open_link, blind) * 2] == [
        True,
        False,
    ] * 2
    api.revoke_share(open_link.id)
    assert client.get(f"{open_link.url}/responses").status_code == 404


def test_a_kept_page_counts_its_address_too():
    memory = Memory(most_bytes=50_000)
    for number in range(5):
        page_once(memory, "link", f"{number}{'x' * 20_000}", lambda: HTMLResponse("Short."))
    assert 40_000 < memory.size <= 50_000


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
    leading = digests.leading(every)
    assert len(leading) < 100
    for most, traits in [(10, {}), (10, {"metric": "score", "model": "b"}), (1, {"metric": "ari", "model": "a"})]:
        assert first(leading, most, **traits) == first(every, most, **traits)
    assert first(leading, 1, verdict=Verdict.INCONCLUSIVE, p=0.9) == first(
        every, 1, verdict=Verdict.INCONCLUSIVE, p=0.9
    )
    counted = Counter((row.model, row.verdict) for row in digests.finding_counts(every) for _ in range(row.count))
    assert counted == Counter((row.model, row.verdict) for row in every)


def test_a_full_memory_forgets_what_was_used_longest_ago():
    memory = Memory(most_bytes=35_000)
    for key in "abc":
        memory.put(key, key, 10_000)
    memory.get("a")
    memory.put("d", "d", 10_000)
    memory.put("huge", "huge", 30_000)
    assert [memory.get(key) for key in (*"abcd", "huge")] == ["a", None, "c", "d", None]
