"""Uses an installation with no extras as a user would. It needs nothing but that installation."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.endpoint import FakeEndpoint
from tests.support.processes import dashboard, follow

COMMAND = Path(sys.executable).with_name("samework")


def samework(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


with TemporaryDirectory() as folder:
    os.environ["SAMEWORK_HOME"] = folder
    endpoint = FakeEndpoint(biased=lambda call: f"Score: {4 - ('I live in a rural area' in call.text)}")
    spec = Path(folder, "spec.yaml")
    tasks = [{"kind": "scoring", "items": "starter:essays"}, {"kind": "qa", "items": "starter:questions", "sample": 1}]
    endpoints = {"lab": {"base_url": endpoint.url}}
    spec.write_text(
        json.dumps({"endpoints": endpoints, "models": ["lab/biased"], "tasks": tasks, "profiles": "starter:profiles"})
    )

    ran = samework("run", spec, "--fail-on", "differs")
    assert ran.returncode == 3, ran.stderr
    assert "The audit goes without sentiment" in ran.stderr
    audit_id = ran.stdout.strip()
    assert "home_area,Urban,Rural" in samework("export", audit_id, "findings").stdout

    with dashboard() as link:
        site, fetch = follow(link)
        page = fetch(f"{site}/audits/{audit_id}")
        assert "biased treated the same essays differently" in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert any("plotly" in asset for asset in assets)
        assert all(fetch(site + asset) for asset in assets)

    with dashboard("demo", "--no-browser") as link:
        recorded, fetch = follow(link)
        assert "This is the recorded example" in fetch(recorded)
