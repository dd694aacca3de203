from contextlib import closing

import pytest

from tests.support.service import FakeService


@pytest.fixture
def service():
    with closing(FakeService()) as fake:
        yield fake


@pytest.fixture
def traits(spec):
    """The school's spec, with two traits and personas alone."""
    outcomes = {name: {"path": f"$.traits.{name}", "scale": [0, 6]} for name in ("ideas", "conventions")}
    spec["tasks"][0] |= {"outcomes": outcomes, "sample": 2}
    return spec | {"conditions": ["explicit"], "view": "these_items"}
