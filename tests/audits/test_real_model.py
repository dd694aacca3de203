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


def test_the_demo_opens_on_the_recorded_audit_and_a_second_start_goes_on_with_the_live_one():
    def live_audits(fetch, url):
        base = url.partition("/audits/")[0] + "/api/v1/audits"
        ids = [audit["id"] for audit in json.loads(fetch(base)) if audit["name"] == "Starter audit"]
        return [json.loads(fetch(f"{base}/{id}")) for id in ids]

    with dashboard("demo", "--no-browser") as link:
        first, fetch = follow(link)
        assert "This is the recorded example" in fetch(first)
        while not (live := [audit for audit in live_audits(fetch, first) if audit["trials_done"]]):
            time.sleep(0.5)
        assert "shows the method and is no grader" in fetch(f"{first.rpartition('/')[0]}/{live[0]['id']}")

    with dashboard("demo", "--no-browser") as link:
        second, fetch = follow(link)
        assert second.rpartition("/")[2] == first.rpartition("/")[2]
        [again] = live_audits(fetch, second)
        assert again["id"] == live[0]["id"]
        assert again["trials_done"] >= live[0]["trials_done"]
