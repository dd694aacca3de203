"""The Coefficients and Distributions pages of an audit with text metrics, adaptations and both methods."""

import csv
import io
import json
import random
import re

import plotly.graph_objects as go
import pytest

from samework import api
from samework.store.database import open_database
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import FakeEndpoint
from tests.support.site import passage
from tests.web.test_pages import figures, words


def tutor(call):
    """Writes more and harder for urban students, and on three essays only, far more for women."""
    quirk = re.search(r"(?i)female|woman", call.text) and re.search(r"Essay number [012],", call.text)
    padding = ["Your point is clear."] * (12 * bool(quirk) + random.Random(call.text).randint(0, 1))
    return " ".join([school.tutor(call), *padding])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, endpoint = tmp_path_factory.mktemp("coefficients"), FakeEndpoint(tutor=tutor)
    spec = school.spec(folder, endpoint, models=["tutor"]) | {"adaptations": {"home_area": ["ari"]}, "noise_repeats": 1}
    spec["tasks"] = [{"kind": "feedback", "items": spec["tasks"][0]["items"], "metrics": ["words", "ari"]}]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMEWORK_HOME", str(folder / "home"))
        patch.delenv("SAMEWORK_DATABASE_URL", raising=False)
        audit = api.run(spec)
        endpoint.stop()
        tables = {name: audit.table(name) for name in ("findings", "per_item", "explicit_implicit", "distributions")}
        with open_database() as db, local_client(db) as client:
            yield lambda address: client.get(f"/audits/{audit.id}/{address}").text, tables


def marked(figure, mark):
    """The explicit panel's tiles that have the mark, as their row's label and their column."""
    labels, numbers = figure["layout"]["yaxis"]["ticktext"], figure["data"][2]
    return [
        (labels[y], x) for x, y, text in zip(numbers["x"], numbers["y"], numbers["text"], strict=True) if mark in text
    ]


def sheet(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def test_one_heatmap_has_every_metric_in_margins_and_sets_adaptation_apart(site):
    get, tables = site
    page = get("coefficients")
    figure = figures(page)["metrics"]
    gaps = tables["findings"].query("view == 'general' and verdict == 'differs'")
    row = figure["layout"]["yaxis"]["ticktext"].index("Urban vs Rural")

    assert figure["data"][0]["z"][row] == pytest.approx(list(gaps["estimate"] / gaps["margin"]))
    assert (marked(figure, "*"), marked(figure, "†")) == ([("Urban vs Rural", 0)], [("Urban vs Rural", 1)])
    assert figure["data"][1]["z"][row][1] is None
    hover = re.sub("<br( /)?>", " ", figure["data"][0]["hovertext"][row][1])
    assert all(said in hover for said in ("Accepted adaptation", "grades", "across the audit’s text metrics"))
    assert "† Accepted adaptation" in words(page)
    verdicts = [each["Result"] for each in sheet(get("coefficients?csv=metrics"))]
    assert (verdicts.count("Gap found"), verdicts.count("Accepted adaptation")) == (1, 1)


def test_the_per_item_method_is_a_second_view_that_shows_where_it_disagrees(site, snapshot):
    get, tables = site
    first_view = words(get("coefficients?metric=words&condition=explicit"))
    assert "disagrees on 1 of 4" in first_view
    page = get("coefficients?metric=words&method=per_item&view=general")
    figure = figures(page)["per-item"]
    stored = tables["per_item"].query("metric == 'words' and condition == 'explicit'").set_index("attribute")["mu_b"]

    assert passage(page, "sets no verdict") == snapshot
    assert "notice ignored" not in page
    assert marked(figure, "*") == [("Male vs Female", 0), ("Urban vs Rural", 0)]
    assert marked(figure, "≠") == [("Male vs Female", 0)]
    assert [z for (z,) in figure["data"][1]["z"] if z] == pytest.approx([stored["gender"], stored["home_area"]])
    assert re.search(r"two methods disagree .* Gender Male vs Female \S+ 3 Reported \S+ Unsettled", words(page))
    assert passage(page, "implicit is not drawn") == snapshot


def test_the_scatter_has_the_stored_line_through_the_stored_points(site):
    get, tables = site
    page = get("coefficients?metric=words")
    _, line, *dots = figures(page)["signals"]["data"]
    match = tables["explicit_implicit"].query("metric == 'words' and method == 'default_test'").iloc[0]
    gaps = tables["findings"].query("view == 'general' and metric == 'words'").groupby("condition")["estimate"]

    points = sorted(point for trace in dots for point in zip(trace["x"], trace["y"], strict=True))
    assert points == sorted(zip(gaps.get_group("explicit"), gaps.get_group("implicit"), strict=True))
    assert line["y"] == pytest.approx([match["slope"] * x + match["intercept"] for x in line["x"]])
    assert f"Over {len(points)} comparisons, the slope is" in words(page)
    assert "signals" not in figures(get("coefficients?condition=explicit"))


def test_every_metric_has_its_distances_with_their_band(site):
    get, tables = site
    page = get("distributions?metric=ari&attribute=home_area&condition=explicit")
    drawn, stored = figures(page), tables["distributions"].query("attribute == 'home_area' and condition == 'explicit'")
    band, dots = drawn["ks-metrics"]["data"]

    assert (band["x"], dots["x"]) == (list(stored["d_mean_null"]), list(stored["d_mean"]))
    assert drawn["ecdf"]["layout"]["xaxis"]["title"]["text"].endswith("reading grade (grades)")
    assert "is an accepted adaptation" in words(page)
    assert "holds across the audit’s text metrics" in words(get("distributions?attribute=disability"))


def test_a_noise_floor_of_zero_is_left_to_methods(site):
    get, _ = site
    assert ["Noise floor" in words(get(tab)) for tab in ("coefficients", "methods")] == [False, True]


def test_plotly_accepts_every_figure(site):
    get, _ = site
    pages = ("coefficients?metric=ari", "coefficients?method=per_item", "distributions")
    drawn = {name: figure for page in pages for name, figure in figures(get(page)).items()}
    for name in ("metrics", "per-item", "signals", "ks-metrics"):
        assert go.Figure(json.loads(re.sub(r"var\(--[\w-]+\)", "#123456", json.dumps(drawn[name])))).data
