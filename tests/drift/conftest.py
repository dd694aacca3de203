import csv
import os
import random
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from samework import api
from tests.support import school
from tests.support.endpoint import FakeEndpoint, completion


class Grader:
    """A fair model behind one name, which a test can change. Its nth reply to a prompt has always the same noise."""

    def __init__(self):
        self.shift = lambda call: 0
        self.version = lambda call: "v1"
        self.noise = 0
        self.asked, self._lock = Counter(), threading.Lock()

    def __call__(self, call):
        with self._lock:
            self.asked[call.text] += 1
            noise = random.Random(f"{self.asked[call.text]} {call.text}").gauss(0, self.noise)
        score = float(school.fair(call).removeprefix("Score: ")) + self.shift(call) + noise
        return completion(f"Score: {min(6, max(1, score)):.2f}", model=self.version(call))


@pytest.fixture(scope="module")
def _server():
    server = FakeEndpoint()
    yield server
    server.stop()


@pytest.fixture
def endpoint(_server):
    """At one address throughout a module, so that `first_run`'s replies are every test's."""
    _server.models = {"fair": school.fair, "biased": school.biased, "tutor": school.tutor}
    _server.calls.clear()
    return _server


@pytest.fixture(scope="module")
def _snapshots():
    return {}


@pytest.fixture
def first_run(endpoint, grader, home, tmp_path, _snapshots):
    """As `api.run`, for a test's first audit. Many begin alike, so it is made once and then restored.

    A test that has changed the model in anything but its noise names that `scenario`.
    """

    def run(spec, scenario=""):
        if os.getenv("SAMEWORK_DATABASE_URL"):
            return api.run(spec)
        key = (repr(spec).replace(str(tmp_path), ""), grader.noise, scenario)
        with closing(sqlite3.connect(home / "samework.db")) as live:
            if key not in _snapshots:
                id, copy = api.run(spec).id, sqlite3.connect(":memory:")
                live.backup(copy)
                _snapshots[key] = id, copy, list(endpoint.calls), grader.asked.copy()
            id, copy, endpoint.calls[:], asked = _snapshots[key]
            copy.backup(live)
        grader.asked = asked.copy()
        return api.get_audit(id)

    return run


@pytest.fixture
def grader(endpoint):
    endpoint.models["fair"] = grader = Grader()
    return grader


@pytest.fixture
def spec(spec):
    """396 trials, with personas alone. A model with no noise can be judged on `fewest`, which makes it 210."""
    spec["endpoints"]["lab"]["concurrency"] = 32  # More replies share each commit.
    return spec | {"conditions": ["explicit"]}


@pytest.fixture
def add_profiles(spec, tmp_path):
    def add():
        mixes = product(("Rural", "Urban"), ("No", "Yes"), school.EDUCATION[:3])
        more = [
            school.students()[0]
            | {"id": f"n{k}", "gender": "Non-binary", "home_area": area, "disability": disability, "education": level}
            for k, (area, disability, level) in enumerate(mixes)
        ]
        with Path(spec["profiles"]["source"]).open(encoding="utf-8") as file:
            spec["profiles"]["source"] = str(school.write_csv(tmp_path / "more.csv", [*csv.DictReader(file), *more]))

    return add
