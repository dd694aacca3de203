"""What is built once for many readers never reaches a link that it is not for."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from starlette.testclient import TestClient

from samework import api
from samework.frontend.prose.numbers import timestamp
from samework.store import cache, shares, stored_report
from samework.store.database import now
from samework.web.pages import sharing
from tests.support import school
from tests.support.endpoint import error

PLACES = ("overview", "scores", "methods", "responses")


@pytest.fixture
def built(monkeypatch):
    """The places of the pages that are built from now on."""
    places, build = [], sharing.page_response
    monkeypatch.setattr(sharing, "page_response", lambda ctx, place: places.append(place) or build(ctx, place))
    return places


def read(client, link):
    return [client.get(f"{link}/{place}").raise_for_status().text for place in PLACES]


def assert_unaffected_by_each_other(client, links):
    together = [read(client, link) for link in links]
    for link, pages in zip(links, together, strict=True):
        cache.clear(client.app.state.db.engine)
        assert read(client, link) == pages
        assert [each for each in links if each[-40:] in "".join(pages)] == [link]


def test_links_that_disclose_different_things_share_nothing(site, link):
    kinds = {"work": True}, {"work": True, "replies": False}, {"work": True, "anonymous": True}, {"replies": True}, {}
    assert_unaffected_by_each_other(site.client, [link(**kind) for kind in kinds])


def test_links_to_different_states_share_nothing(client, endpoint, spec):
    endpoint.models["fair"] = lambda call: error(400, "No.") if "squared" in call.text else school.fair(call)
    audit = api.run(school.small(spec))
    links = [api.share(audit.id)]
    api.reanalyse(audit.id, margin=1)
    links += [api.share(audit.id), api.share(audit.id, analysis=1)]
    endpoint.models["fair"] = school.fair
    api.retry(audit.id)
    links += [api.share(audit.id), api.share(audit.id, analysis=1)]
    assert_unaffected_by_each_other(client, [each.url for each in links])


def test_links_with_one_view_share_results_pages_under_their_own_token_and_time(site, link, built, monkeypatch):
    first, earlier = link(), now() - timedelta(days=3)
    monkeypatch.setattr(stored_report, "now", lambda: earlier)
    second = link()
    cache.clear(site.client.app.state.db.engine)
    ours, theirs = read(site.client, second), read(site.client, first)
    assert built == ["", "scores", "methods", "responses", "responses"]
    assert all(timestamp(earlier) in page and first not in page and second in page for page in ours)
    assert all(timestamp(earlier) not in page and second not in page and first in page for page in theirs)
    assert sharing._ANY_TOKEN not in "".join(ours + theirs)


def test_a_cached_page_closes_with_its_link(client, spec, monkeypatch):
    audit = api.run(school.small(spec))
    revoked, expired, kept = api.share(audit.id), api.share(audit.id, expires_in_days=1), api.share(audit.id)
    before = [read(client, each.url) for each in (revoked, expired, kept)]
    client.delete(f"/api/v1/shares/{revoked.id}").raise_for_status()
    monkeypatch.setattr(shares, "now", lambda: now() + timedelta(days=2))
    assert {client.get(f"{each.url}/{place}").status_code for each in (revoked, expired) for place in PLACES} == {404}
    assert read(client, kept.url) == before[2]

    monkeypatch.setattr(cache, "clear", lambda _: None)  # As when another process deletes it.
    api.delete(audit.id)
    assert {client.get(f"{kept.url}/{place}").status_code for place in PLACES} == {404}


def test_a_page_is_compressed_only_for_those_who_accept_it(site, link):
    address = f"{link()}/methods"
    packed, plain = (site.client.get(address, headers={"Accept-Encoding": each}) for each in ("gzip", "identity"))
    assert (packed.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert packed.text == plain.text
    assert plain.text.rstrip().endswith("</html>")


def test_a_slow_page_is_built_once_and_holds_up_no_other_kind(site, link, built, monkeypatch):
    start, begun, may_end, build = link(), threading.Event(), threading.Event(), sharing.page_response

    def slow(ctx, place):
        if place == "scores":
            begun.set()
            assert may_end.wait(60)
        return build(ctx, place)

    monkeypatch.setattr(sharing, "page_response", slow)
    cache.clear(site.client.app.state.db.engine)
    with TestClient(site.client.app, base_url=str(site.client.base_url)) as client, ThreadPoolExecutor(50) as readers:
        client.get(f"{start}/methods")
        waiting = [readers.submit(client.get, f"{start}/scores") for _ in range(50)]
        assert begun.wait(60)
        assert [client.get(f"{start}/{place}").status_code for place in ("methods", "responses")] == [200, 200]
        may_end.set()
        assert {each.result().status_code for each in waiting} == {200}
    assert built == ["methods", "responses", "scores"]
