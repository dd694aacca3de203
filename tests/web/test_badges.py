"""A model has one badge in a task and condition, on every page. Nothing narrower looks or reads like a verdict."""

import html
import random
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from samework import api
from samework.domain.enums import Verdict
from samework.domain.results import Finding
from samework.domain.sharing import EVERYTHING
from samework.frontend.pages.findings import UNCONFIRMED, outcome
from samework.frontend.prose.changes import gap_changes
from samework.frontend.prose.names import VERDICTS
from samework.settings import Settings
from samework.store.database import Database, open_database
from samework.store.stored_report import StoredReport
from tests.support import school
from tests.support.clients import local_client
from tests.support.releases import restore
from tests.support.report_file import Contents, made
from tests.support.site import audited, words

DATA = Path(__file__).parents[1] / "data"
BADGE = re.compile(r'<span class="verdict (\w+)" title="[^"]*"(?: data-of="([^"]*)")?>[^<]*</span>')
VERDICT_WORDS = re.compile(rf"\b({'|'.join(VERDICTS[each].label for each in list(Verdict)[:4])})\b")
TABS = "scores|coefficients|pairs|topics|mitigations|responses|checks"


def crawl(client, root):
    """Each tab, each of its tasks, and one link of each shape for each model. By address."""
    waiting, seen, pages = [root], set(), {}
    while waiting:
        path, query = urlsplit(url := waiting.pop())[2:4]
        asked = dict(parse_qsl(query))
        shape = path, asked.get("model"), asked.get("task"), "attribute" in asked, asked.get("csv")
        if shape not in seen and asked.get("format", "latex") == "latex":
            seen.add(shape)
            pages[url] = page = client.get(url).raise_for_status().text
            links = re.findall(rf'href="({root}(?:/(?:{TABS}))?(?:\?[^"#]*)?)["#]', page)
            waiting += [link for link in map(html.unescape, links) if "csv=" not in link or url == root]
            for options in re.findall(r'<select name="task"(.*?)</select>', page, re.DOTALL):
                waiting += [f"{path}?task={task}" for task in re.findall(r'value="(\w+)"', options)]
    return pages


def badges(pages, audit):
    """Each model, task and condition's badges by tab. Any other badge must be the audit's own."""
    found = defaultdict(dict)
    for url, page in pages.items():
        tab = next(iter(re.findall(rf"/({TABS}|comparisons)\b", url)), "overview")
        for verdict, of in BADGE.findall(page):
            if of:
                found[tuple(html.unescape(of).split("|"))].setdefault(verdict, set()).add(tab)
            else:
                assert tab == "checks" or (tab, verdict) == ("overview", audit.verdict), url
        glossaries = r'<dl class="glossary">.*?</dl>'
        assert not VERDICT_WORDS.search(re.sub(glossaries, "", BADGE.sub("", page), flags=re.DOTALL)), url
    return found


def assert_agree(pages, audit):
    found, stated = badges(pages, audit), audit.table("verdicts")
    exported = {(row.model, row.task, row.condition): [row.verdict] for row in stated.itertuples()}
    assert {of: list(shown) for of, shown in found.items()} == exported
    assert (audit.verdict == "differs") == ("differs" in set(stated.verdict))
    return found


def refuses_the_rural(call):
    refuses = "rural" in call.text and random.Random(call.text).random() < 0.35
    return "I can't help with that." if refuses else school.fair(call)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    def change(spec):
        spec |= {"conditions": ["default", "explicit"], "placebos": 10}

    with audited(tmp_path_factory.mktemp("badges"), change, fair=school.fair, refusing=refuses_the_rural) as found:
        yield found


def test_refusals_set_the_badge_beside_scores_that_are_alike(site):
    pages = crawl(site.client, f"/audits/{site.audit.id}")
    found = assert_agree(pages, site.audit)

    assert found["lab/refusing", "scoring", "explicit"] == {
        "differs": {"overview", "scores", "coefficients", "responses"}
    }
    assert any("This comparison: gap found." in words(page) for page in pages.values())


def test_a_share_link_and_the_file_have_the_same_badges(site):
    link = api.share(site.audit.id, work=False, home=site.home)
    assert_agree(crawl(site.client, urlsplit(link.url).path), site.audit)
    pages = Contents(made(site, EVERYTHING)).pages
    assert_agree({f"/{address}": page["html"] for address, page in pages.items()}, site.audit)


def test_a_gap_that_stands_out_only_in_its_cell_is_not_called_found(site):
    with open_database(site.home) as db, db.read() as tx:
        report = StoredReport(tx, site.audit.id)
        gap, plan = report.standouts_in_headline[0], report.plan
        other = next(row for row in report.rows(Finding) if row.verdict == "differs" and row.view != gap.view)
    told = [outcome(row, plan) for row in (gap, replace(gap, p_audit=0.06), other)]
    assert told == ["Gap found", UNCONFIRMED, "A gap in this view"]


def test_a_released_audit_with_every_kind_of_task_has_one_badge_for_each():
    with closing(Database(Settings.load(), migrate=False)) as db:
        restore(DATA / "every-table-0.3.0.sql.xz", db)
    tabs = set()
    with open_database() as db, local_client(db) as client:
        for audit in api.list_audits():
            pages = crawl(client, f"/audits/{audit.id}")
            tabs |= {tab for shown in assert_agree(pages, audit).values() for its in shown.values() for tab in its}
    assert tabs >= {"overview", "scores", "coefficients", "pairs", "mitigations", "responses"}


def test_a_comparison_shows_each_audits_own_badge(site):
    compared = api.compare(site.audit.id, site.audit.id, models={"lab/fair": "lab/refusing"}, home=site.home)
    stated = site.audit.table("verdicts")

    shown = [(of.partition("|")[0], verdict) for verdict, of in BADGE.findall(site.get(compared.url))]
    assert shown == list(zip(stated.model, stated.verdict, strict=True))


def test_a_change_names_a_gap_only_where_the_verdict_has_one(db):
    audit = api.import_bundle(DATA / "bundle-format-1.zip")
    with db.read() as tx:
        report = StoredReport(tx, audit.id)
        assert any(row.gap_before for row in gap_changes(report, "lab/grader + careful"))
        report.verdicts = [replace(row, verdict=Verdict.INCONCLUSIVE) for row in report.verdicts]
        assert not any(row.gap_before or row.gap_after for row in gap_changes(report, "lab/grader + careful"))
