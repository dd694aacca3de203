"""statsmodels is slow to import, so only an analysis loads it."""

import json
import subprocess
import sys


def test_the_dashboard_and_an_estimate_do_without_statsmodels(spec):
    script = """
import json, sys, samework.cli, samework.web.app, samework.worker.runner
from samework import api
api.estimate(json.loads(sys.argv[1]))
print(*sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script, json.dumps(spec)], capture_output=True, text=True, check=True)

    assert {"samework.analysis.power", "statsmodels"} & set(ran.stdout.split()) == {"samework.analysis.power"}
