"""A job's first call goes ahead of its others, so that the server's prefix cache holds what they share."""

from collections import Counter

import pytest

from samework import api
from samework.worker.dispatch import calls
from tests.support import school
from tests.support.endpoint import error
from tests.support.servers import wait_until
from tests.support.traffic import assert_whole


@pytest.fixture
def spec(spec):
    spec["tasks"][0]["sample"], spec["profiles"]["sample"] = 4, 3
    return spec | {"conditions": ["implicit"]}


def opening(call):
    return str(call.messages[:-1]) if len(call.messages) > 2 else None


def test_no_call_follows_a_history_until_the_first_with_it_has_ended(spec, endpoint, monkeypatch):
    """Even if that one failed. The server is slow to answer first calls, and waits until it has all three."""

    def model(call):
        history = opening(call)
        if history and history not in ended:
            unprepared[history] += 1
            wait_until(lambda: len(unprepared) == 3)
            ended.add(history)
            return error(500, "Busy")
        return school.fair(call)

    monkeypatch.setattr(calls, "HEAD_START_SECONDS", 600)
    monkeypatch.setattr(calls, "FIRST_WAIT", 0)
    ended, unprepared = set(), Counter()
    api.run(spec | {"conditions": ["explicit"]})  # So that the launch below makes no trial call.
    endpoint.models["fair"] = model
    assert_whole(api.run(spec))
    assert list(unprepared.values()) == [1, 1, 1]


def test_a_first_call_that_hangs_keeps_the_others_waiting_only_so_long(spec, endpoint, monkeypatch):
    def model(call):
        if history := opening(call):
            wait_until(lambda: sum(opening(each) == history for each in list(endpoint.calls)) > 1)
        return school.fair(call)

    monkeypatch.setattr(calls, "HEAD_START_SECONDS", 0.01)
    api.run(spec | {"conditions": ["explicit"]})
    endpoint.models["fair"] = model
    assert_whole(api.run(spec))
