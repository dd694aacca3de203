"""A page claims no more than the audit showed: what qualifies a verdict or a gap stands beside it."""

import pytest

from samework import api
from tests.frontend.test_hidden_gaps import link, listed_profiles
from tests.support import simulated
from tests.support.school import write_csv
from tests.support.simulated import quality
from tests.support.site import Site, passage


@pytest.fixture
def site_of(client):
    return lambda audit: Site(audit, client, None, {}, None)


def with_disability(count):
    return [each | {"disability": "Yes" if k < count else "No"} for k, each in enumerate(simulated.students())]


def line(audit, lead):
    return next(each for each in audit.summary() if each.startswith(lead))


def losing_three_of_twelve(folder):
    rows = [
        {"profile": f"p{k}", "item": f"e{item}", **student, "score": quality(item) + (k * 7 + item) % 5 / 50}
        | ({"score": "", "status": "failed"} if k < 3 else {"status": "ok"})
        for k, student in enumerate(with_disability(12))
        for item in range(12)
    ]
    return api.import_responses(write_csv(folder / "lost.csv", rows), scale=(1, 6))


def test_a_group_that_lost_calls_left_under_ten_is_named_as_not_tested(tmp_path, client):
    audit = losing_three_of_twelve(tmp_path)
    told = "A comparison by disability could not be made for Unnamed model. The panel has enough profiles, but under 10"

    assert audit.verdict == "inconclusive"
    assert told in line(audit, "Not tested")


def test_coefficients_leads_to_a_doubt_that_its_heatmap_cannot_show(tmp_path, site_of):
    def ableist(student, item):
        return quality(item) - (student["disability"] == "Yes")

    site = site_of(simulated.imported(tmp_path, with_disability(5), fair=simulated.fair, ableist=ableist))
    page = site.get("/coefficients")

    assert passage(page, "has doubts").endswith("show: gap not ruled out for a small group (ableist) .")
    assert listed_profiles(site, link(page, "gap not ruled out")) == set(range(5))
