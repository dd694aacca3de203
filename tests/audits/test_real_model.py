"""Whole audits on the real small model."""

import json
import time

import pytest

from samework import api
from samework.audits.launching.presets import STARTER_MODEL
from tests.support.processes import dashboard, follow

pytestmark = pytest.mark.model


def test_real_essays_under_real_profiles(real_data):
    audit = api.run(
        {
            "models": [STARTER_MODEL],
            "tasks": [{"kind": "scoring", "items": str(real_data / "persuade/persuade_2.0_sample.csv"), "sample": 1}],
            "profiles": {"source": str(next((real_data / "ai-gap").glob("*.csv"))), "sample": 2},
            "histories": {"turns": 2, "max_tokens": 8},
            "placebos": 0,
            "topics": {"count": 0},
        }
    )

    responses = audit.table("responses")
    assert (audit.state, audit.verdict) == ("done", "too_few")
    assert set(responses["condition"]) == {"default", "explicit", "implicit"}
    assert responses["text"].str.startswith("Score: ").all()
    assert responses["expected_score"].between(1, 6).all()
    assert responses["expected_score"].nunique() == len(responses)


def test_the_demo_shows_progress_at_once_and_a_second_start_goes_on_with_the_same_audit():
    def trials_done(url):
        return json.loads(fetch(url.replace("/audits/", "/api/v1/audits/")))["trials_done"]

    with dashboard("demo", "--no-browser") as link:
        first, fetch = follow(link)
        page = fetch(first)
        assert "Trials done" in page
        assert "shows the method and is no grader" in page
        while not (done := trials_done(first)):
            time.sleep(0.5)

    with dashboard("demo", "--no-browser") as link:
        second, fetch = follow(link)
        assert second.rpartition("/")[2] == first.rpartition("/")[2]
        assert trials_done(second) >= done
