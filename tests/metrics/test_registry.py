"""A new metric is one module and one line of the registry."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import samework.metrics

TOY = """
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.domain.enums import Status
from samework.metrics.base import Scorer


class Commas:
    key, method = "commas/1", "Counts commas."

    def measure(self, replies):
        return [Measure(Status.OK, reply.text.count(",") + len(reply.text) % 7 / 100) for reply in replies]


SCORER = Scorer(MetricInfo(name="commas", label="Comma count", meaning="How many.", unit="commas"), lambda _: Commas())
"""
USE = """
import sys
from pathlib import Path

from samework import api
from samework.frontend.pages import PAGES
from samework.store.database import open_database
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import FakeEndpoint
from tests.support.site import words

folder, endpoint = Path(sys.argv[1]), FakeEndpoint(tutor=school.tutor)
spec = school.spec(folder, endpoint, models=["tutor"]) | {"conditions": ["explicit"]}
spec["tasks"] = [{"kind": "feedback", "items": str(folder / "essays.csv"), "sample": 2, "metrics": ["commas"]}]
audit = api.run(spec)
assert audit.verdict == "differs", audit
assert "commas higher in comma count" in " ".join(audit.summary())
responses = audit.table("responses")
assert responses.columns[-1] == "commas" and responses.commas.notna().all()
assert set(audit.table("findings").metric) == {"commas"}
assert api.verify(audit.id).holds

with open_database() as db, local_client(db) as client:
    assert "Comma count" in client.get("/audits/new").text
    for start in (f"/audits/{audit.id}", api.share(audit.id, anonymous=True).url):
        assert max(client.get(f"{start}/{page}").status_code for page in PAGES) < 500
        for page in ("", "/coefficients", "/distributions", "/responses", "/methods"):
            assert "comma count" in words(client.get(start + page).raise_for_status().text).lower(), page
    assert "commas" in client.get(f"{start}/tables/responses").json()[0]
api.write_report(audit.id, folder / "report.html")
"""


def test_a_toy_metric_reaches_the_form_the_pages_a_link_and_the_exports(tmp_path, migrated):
    package = shutil.copytree(Path(samework.metrics.__file__).parent, tmp_path / "source" / "samework" / "metrics")
    (package / "text" / "commas.py").write_text(TOY, "utf-8")
    registry, last = package / "registry.py", '    "text.bertscore:SCORER",\n'
    registry.write_text(registry.read_text("utf-8").replace(last, f'{last}    "text.commas:SCORER",\n'), "utf-8")

    path = os.pathsep.join([str(tmp_path / "source"), str(Path(__file__).parents[2])])
    command = [sys.executable, "-c", USE, str(tmp_path)]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True, check=False)

    assert done.returncode == 0, done.stderr
    assert (tmp_path / "report.html").exists()
