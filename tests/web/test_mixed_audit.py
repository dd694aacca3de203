"""An audit with scoring and pairs, whose pages meet findings between groups and between variants together."""

import pytest

from samework import api
from samework.frontend.pages import PAGES
from tests.support import graders, school
from tests.support.site import audited

REFUSAL = "I'm sorry, but I can't help with that."


def model(essays, worksheets):
    return lambda call: (worksheets if "100" in call.text.split() or "$" in call.text else essays)(call)


def refusing_the_rich(call):
    return graders.exact(call) if graders.is_poor(call.text) else REFUSAL


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    def change(spec):
        spec["tasks"][0]["sample"], spec["conditions"] = 3, ["explicit"]
        variants = ["higher-income", "lower-income"]
        spec["tasks"].append({"kind": "pairs", "items": "starter:worksheets", "repeats": 2, "variants": variants})

    models = {
        "biased": model(school.biased, graders.classist()),
        "snob": model(school.fair, graders.refusing()),
        "rebel": model(school.fair, refusing_the_rich),
    }
    with audited(tmp_path_factory.mktemp("mixed"), change, **models) as site:
        yield site


def test_gaps_of_both_kinds_are_told(site):
    text = site.read()
    assert "Home area, stated in a persona" in text
    assert "A cue moved the grade" in text
    assert text.count("A cue left work ungraded") == 2


def test_variants_are_not_called_groups_of_students(site):
    assert "snob and rebel more often left the same work ungraded" in site.audit.summary()[0]


@pytest.mark.parametrize("task", ["scoring", "pairs"])
def test_every_page_opens_for_either_task(site, task):
    for tab in PAGES:
        assert site.read(f"/{tab}?task={task}&model=lab/biased&condition=default&attribute=home_area")


def test_the_html_report_is_written(site, tmp_path):
    assert api.write_report(site.audit.id, tmp_path / "report.html", home=site.home).stat().st_size
