"""Nothing that is done to an audit afterwards changes what a link shows."""

from types import SimpleNamespace

import pytest

from samework import api
from samework.audits.launching import metrics
from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.store import cache
from tests.support import school
from tests.support.endpoint import error
from tests.support.site import words

PLACES = ("overview", "methods", "checks", "responses", "responses?q=score", "tables/responses")
PLACES += tuple(f"responses/{n}" for n in (2, 5, 14))


def seen(client, link):
    """As after a restart: a page that was kept would prove nothing."""
    cache.clear(client.app.state.db.engine)
    return {place: client.get(f"{link.url}/{place}").text for place in PLACES}


def test_a_retry_and_later_analyses_change_nothing(either_database, client, endpoint, spec):
    endpoint.models["fair"] = lambda call: error(400, "No.") if "squared" in call.text else school.fair(call)
    audit = api.run(school.small(spec))
    api.reanalyse(audit.id, margin=1)
    planned, exploratory = api.share(audit.id, work=True), api.share(audit.id, analysis=1)
    before = seen(client, planned), seen(client, exploratory)
    assert "6 calls got no reply" in words(before[0]["overview"])
    assert "1 exploratory analysis with other settings" in words(before[0]["overview"])
    assert "Exploratory analysis 1." in words(before[1]["overview"])

    endpoint.models["fair"] = school.fair
    assert set(api.retry(audit.id).table("responses").status) == {"ok"}
    api.reanalyse(audit.id, margin=2)
    with client.app.state.db.write() as tx:
        tx.exec_driver_sql("ANALYZE")  # As Postgres does by itself. Rows that no query orders then come another way.
    assert (seen(client, planned), seen(client, exploratory)) == before
    assert "got no reply" not in client.get(api.share(audit.id).url).text

    api.delete(audit.id)
    assert client.get(planned.url).status_code == 404


def test_partial_results_stay_partial(client, endpoint, spec):
    spec["endpoints"]["lab"]["concurrency"] = 1
    endpoint.models["fair"] = lambda call: school.fair(call) if len(endpoint.calls) < 9 else error(401, "Bad key.")
    audit = api.run(school.small(spec))
    with pytest.raises(api.SameworkError, match="no results to share yet"):
        api.share(audit.id)
    api.analyse(audit.id)
    link = api.share(audit.id)
    before = seen(client, link)
    assert "the audit was paused when this was shared" in words(before["overview"])
    assert 0 < len(client.get(f"{link.url}/tables/responses").json()) < 14

    endpoint.models["fair"] = school.fair
    assert api.resume(audit.id).state == "done"
    assert seen(client, link) == before


def test_a_similarity_that_was_measured_later_is_not_shown(client, endpoint, spec, monkeypatch):
    """Replies are compared with the default's first repeat, which fails here while its second is answered."""
    alike = SimpleNamespace(key="alike", method="", compare=lambda pairs: [Measure(Status.OK, 0.5)] * len(pairs))
    monkeypatch.setattr("samework.metrics.registry.metric_for", lambda *_, **__: alike)
    monkeypatch.setattr(metrics, "obstacle", lambda *_, **__: None)
    spec["endpoints"]["lab"]["concurrency"] = 1
    spec = school.small(spec) | {"conditions": ["explicit"], "noise_repeats": 1}
    spec["tasks"] = [{"kind": "qa", "items": "starter:questions", "sample": 2, "metrics": ["bertscore_f1"]}]
    once = [error(400, "No.")]

    def tutor(call):
        is_other_default = call.text != endpoint.calls[0].text and "I live in" not in call.text
        return once.pop() if once and is_other_default else "It is a long story."

    endpoint.models["fair"] = tutor
    audit = api.run(spec)
    link = api.share(audit.id)

    def measured(link):
        cache.clear(client.app.state.db.engine)
        rows = client.get(f"{link.url}/tables/responses").json()
        return sum(row["bertscore_f1"] is not None for row in rows if row["condition"] == "explicit")

    before = measured(link), seen(client, link)
    api.retry(audit.id)
    assert (before[0], measured(link), measured(api.share(audit.id))) == (3, 3, 6)
    assert seen(client, link) == before[1]
