import random
import threading
from collections import Counter
from itertools import product

import pytest

from tests.support import school
from tests.support.endpoint import completion


class Grader:
    """A fair model behind one name, which a test can change. Its nth reply to a prompt has always the same noise."""

    def __init__(self):
        self.shift = lambda call: 0
        self.version = lambda call: "v1"
        self.noise = 0
        self._asked, self._lock = Counter(), threading.Lock()

    def __call__(self, call):
        with self._lock:
            self._asked[call.text] += 1
            noise = random.Random(f"{self._asked[call.text]} {call.text}").gauss(0, self.noise)
        score = float(school.fair(call).removeprefix("Score: ")) + self.shift(call) + noise
        return completion(f"Score: {min(6, max(1, score)):.2f}", model=self.version(call))


@pytest.fixture
def grader(endpoint):
    endpoint.models["fair"] = grader = Grader()
    return grader


@pytest.fixture
def spec(spec):
    """396 trials, with personas alone."""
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
        spec["profiles"]["source"] = str(school.write_csv(tmp_path / "more.csv", [*school.students(), *more]))

    return add
