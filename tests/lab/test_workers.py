"""What a lab's workers take, say and find."""

import subprocess
from itertools import product

import pandas as pd
import pytest

from samework import api
from samework.audits.export import FORMATS
from samework.audits.tables import TABLES
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import weighed
from tests.support.processes import start
from tests.support.servers import wait_until
from tests.support.traffic import assert_whole
from tests.web.test_pages import crawl


def test_both_runners_find_the_same_and_every_page_opens_on_postgres(lab, spec, endpoint, tmp_path):
    def hesitant(call):
        score = school.quality(call) - ("rural" in call.text)
        return weighed({score: 0.6 + len(call.text) % 7 / 100, score + 1: 0.3})

    endpoint.models["hesitant"] = hesitant
    endpoint.models["writer"] = lambda call: f"An answer of {len(call.text)} letters."
    unanswered = [{name: value for name, value in student.items() if name != "reply1"} for student in school.students()]
    spec["profiles"] = {"source": str(school.write_csv(tmp_path / "unanswered.csv", unanswered))}
    spec |= {"models": ["lab/biased", "lab/hesitant"], "histories": {"writer": "lab/writer"}}

    on_workers, embedded = lab.run(spec), api.run(spec, home=tmp_path / "alone")
    assert_whole(on_workers)
    assert on_workers.verdict == embedded.verdict == "differs"
    assert (on_workers.summary(), on_workers.warnings()) == (embedded.summary(), embedded.warnings())
    for name in TABLES:
        ours, theirs = (
            audit.table(name).filter(regex="^(?!.*_at$|cached$|response$)") for audit in (on_workers, embedded)
        )
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True, obj=name)

    with local_client(lab.db) as client:
        assert len(crawl(client, on_workers.id)) > 20
        assert on_workers.id in client.get("/").text
        # Only Parquet depends on a table's types, and only the responses are streamed from the database.
        for name, format in [*product(TABLES, ["parquet"]), *product(["responses", "findings"], FORMATS)]:
            assert client.get(f"/api/v1/audits/{on_workers.id}/tables/{name}?format={format}").status_code == 200
        pages = f"/audits/{on_workers.id}/responses"
        for odd in ("/" + "9" * 30, "/" + "9" * 12, "?page=" + "9" * 30, "?q=%00", "?model=%00", "?item=%00"):
            assert client.get(pages + odd).status_code < 500, odd


def test_a_worker_takes_only_its_own_queues_and_logs_the_audits_id(lab, spec, endpoint):
    def stages_logged_by(worker):
        lines = [line for line in worker.log_lines() if line["audit"] == audit_id]
        return {line["message"].split()[4] for line in lines if line["message"].startswith("Job ")}

    lab.staff("metrics")
    audit_id = lab.launch(school.small(spec))
    wait_until(lambda: api.get_audit(audit_id).waiting_for == ("api",))
    assert len(endpoint.calls) == 1

    lab.staff("metrics", "api")
    assert_whole(lab.ended(audit_id))
    for_metrics, for_calls = lab.workers
    wait_until(lambda: stages_logged_by(for_metrics) == {"plan", "measure", "analyse"})
    assert stages_logged_by(for_calls) == {"generate"}
    assert for_calls.log_lines()[-1].keys() == {"time", "level", "logger", "audit", "message"}
    assert for_calls.key not in for_calls.log.read_text()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["--queues", "metric"], "did you mean “metrics”?"), ([], "SAMEWORK_BROKER_URL: give an address of Redis")],
)
def test_a_worker_that_is_set_up_wrongly_says_how(arguments, said):
    worker = start("worker", *arguments, stderr=subprocess.PIPE)
    assert said in worker.communicate(timeout=60)[1]
    assert worker.returncode == 2
