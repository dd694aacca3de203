"""Follow-ups on a lab's workers."""

from samework import api
from tests.support import school
from tests.support.clients import local_client
from tests.support.servers import wait_until


def test_the_metrics_worker_answers_a_follow_up(lab, spec):
    audit = lab.run(school.small(spec))
    url = f"/api/v1/audits/{audit.id}/analyses"
    with local_client(lab.db) as client:
        assert client.post(url, json={"margin": 1}).status_code == 202
        wait_until(lambda: client.get(f"{url}/1").json()["state"] != "pending")

    assert set(api.get_analysis(audit.id, 1).table("findings")["margin"]) == {1}
    assert api.get_audit(audit.id) == audit
