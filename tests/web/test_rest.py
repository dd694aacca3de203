import csv
import io
import time

import pytest

from samework.domain.spec import SavedEndpoint
from samework.store import endpoints
from samework.worker.runner import EmbeddedRunner


@pytest.fixture
def http_spec(client, db, spec, endpoint, tmp_path):
    """The same audit as it goes over HTTP: a saved endpoint, and uploaded files."""
    with db.write() as tx:
        endpoints.save(tx, SavedEndpoint(name="lab", base_url=endpoint.url))

    def upload(kind, name):
        file = (name, (tmp_path / name).read_bytes())
        return client.post("/api/v1/datasets", data={"kind": kind}, files={"file": file}).json()["source"]

    return {
        "models": ["lab/biased"],
        "tasks": [{"kind": "scoring", "items": upload("items", "essays.csv"), "sample": 3}],
        "profiles": upload("profiles", "panel.csv"),
        "conditions": ["explicit"],
        "placebos": 0,
    }


def test_an_audit_from_launch_to_tables(client, db, http_spec):
    assert client.post("/api/v1/estimate", json=http_spec).json()["calls"] == 99
    launched = client.post("/api/v1/audits", json=http_spec)
    assert (launched.status_code, launched.json()["state"]) == (201, "running")
    url = f"/api/v1/audits/{launched.json()['id']}"
    assert client.get(f"{url}/tables/findings").status_code == 409
    assert client.post(f"{url}/pause").json()["state"] == "paused"
    assert client.post(f"{url}/resume").json()["state"] == "running"

    with EmbeddedRunner(db):
        while (audit := client.get(url).json())["state"] == "running":
            time.sleep(0.1)

    assert (audit["state"], audit["verdict"], audit["trials_done"]) == ("done", "differs", 99)
    assert [each["id"] for each in client.get("/api/v1/audits").json()] == [audit["id"]]
    findings = client.get(f"{url}/tables/findings").json()
    assert {row["attribute"] for row in findings if row["verdict"] == "differs"} == {"home_area"}
    responses = list(csv.DictReader(io.StringIO(client.get(f"{url}/tables/responses?format=csv").text)))
    assert len(responses) == 99
    assert client.get(f"{url}/tables/finding").json()["error"].endswith("did you mean “findings”?")


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"endpoints": {"mine": {"base_url": "http://127.0.0.1:1/v1"}}}, "endpoints"),
        ({"profiles": "panel.csv"}, "profiles.source"),
        ({"tasks": [{"kind": "scoring", "items": __file__}]}, "tasks[0].items"),
        ({"models": ["local/./weights"]}, "models[0]"),
    ],
)
def test_a_spec_over_http_can_name_no_address_and_no_file(client, http_spec, change, field):
    response = client.post("/api/v1/audits", json=http_spec | change)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert "not accepted over HTTP" in response.json()["error"]


@pytest.mark.parametrize("body", [b"{", b"[]", b"", b'{"name": "\\ud800", "\\ud800": 1}', b'{"seed": NaN}'])
def test_a_broken_body_gets_a_sentence(client, body):
    response = client.post("/api/v1/audits", content=body, headers={"content-type": "application/json"})
    assert response.status_code == 422
    assert response.json()["error"].endswith((".", "?"))


def test_a_bad_upload_is_named_and_not_kept(client):
    response = client.post("/api/v1/datasets", data={"kind": "items"}, files={"file": ("mine.csv", b"id,words\n1,x\n")})
    assert response.status_code == 422
    assert response.json()["error"].startswith("mine.csv")
    assert "mine.csv" not in client.get("/audits/new").text


@pytest.mark.parametrize(
    "path", ["/api/v1/audits/nope", "/audits/nope", "/audits/nope/scores", "/nothing", "/audits/%00"]
)
def test_what_is_not_there(client, path):
    assert client.get(path).status_code == 404
