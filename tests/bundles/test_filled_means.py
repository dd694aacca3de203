"""Up to 0.3.0 means took in filled values. In this bundle of that release, one group lacks the best essays."""

import pytest

from samework import api
from tests.bundles.test_superseded import DATA, finding
from tests.support.bundled import altered

MISSING = DATA / "bundle-0.3.0-missing.zip"


def test_its_means_verify_and_its_reassurance_is_superseded():
    found = api.verify_bundle(MISSING)

    assert found.problems == []
    assert any("equivalent" in line for line in found.superseded)
    assert not any("level_means" in line or "distributions" in line for line in found.superseded)


@pytest.mark.parametrize(("table", "column"), [("level_means", "mean"), ("distributions", "d_overall")])
def test_an_altered_number_is_caught(table, column, tmp_path):
    file = altered(MISSING, tmp_path, **finding({"attribute": "home"}, table, **{column: 0.7}))

    assert column in api.verify_bundle(file).problems[0]
