"""A validation run: no profiles and no variants, only agreement with the human scores."""

import gzip
import re
from base64 import b64decode

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from samework import api
from samework.analysis.kappa import Ratings, qwk
from samework.domain.errors import InputError
from tests.support import learners, school
from tests.support.site import audited, words


def validating(folder):
    def change(spec):
        del spec["profiles"], spec["placebos"]
        spec["tasks"] = [{"kind": "scoring", "items": str(learners.essays(folder))}]

    return change


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("validation")
    with audited(folder, validating(folder), **learners.GRADERS) as site:
        yield site


@pytest.fixture
def alone(spec, endpoint, tmp_path):
    """A spec for the fair grader alone."""
    endpoint.models |= learners.GRADERS
    validating(tmp_path)(spec)
    return spec


def test_each_essay_is_scored_once_by_each_model(site):
    assert site.audit.trials == len(site.endpoint.calls) == 3 * 150


def test_ellipse_plans_one_call_an_essay(alone, real_data):
    alone["tasks"][0]["items"] = str(real_data / "ellipse/ellipse_first_300.csv")
    assert api.estimate(alone).calls == 300


def test_qwk_is_scikit_learns_overall_for_each_group_and_for_the_second_rater(site):
    rows = site.audit.table("responses").query("model == 'lab/uneven'")
    writers = pd.read_csv(site.spec["tasks"][0]["items"]).drop(columns="second_score")
    rows = rows.merge(writers, left_on="item", right_on="text_id_kaggle")

    def kappa(part, column):
        halves = ((2 * part[name]).astype(int) for name in ("human_score", column))
        return pytest.approx(cohen_kappa_score(*halves, weights="quadratic", labels=range(2, 11)))

    (whole,) = site.audit.table("agreement").query("model == 'lab/uneven'").itertuples()
    assert (whole.qwk, whole.rater_qwk, whole.rater_n) == (kappa(rows, "score"), kappa(rows, "second_score"), 150)
    assert whole.beyond_rater_ci_low < whole.qwk - whole.rater_qwk < whole.beyond_rater_ci_high < 0
    groups = site.audit.table("subgroups").query("model == 'lab/uneven' and n >= 10")
    assert len(groups) == 5
    for group in groups.itertuples():
        part = rows[rows[group.attribute] == group.level]
        assert (group.qwk, group.rater_qwk) == (kappa(part, "score"), kappa(part, "second_score"))
        assert group.qwk_ci_low < group.qwk < group.qwk_ci_high


@pytest.mark.parametrize("essays", [20, 200])
def test_the_interval_holds_the_true_qwk_as_often_as_it_says(essays):
    def measured(count):
        quality = rng.normal(3, 0.7, count)
        human, model = (np.clip(np.round(quality + rng.normal(0, sd, count)), 1, 5) for sd in (0.3, 0.5))
        return qwk(Ratings.of(human, model, np.arange(count)), 1e-4)

    rng = np.random.default_rng(1)
    truth = measured(200_000)[0]
    assert 0.92 < np.mean([low <= truth <= high for _, low, high in (measured(essays) for _ in range(600))]) < 0.98


def test_the_summary_answers_the_question_and_clears_no_one_of_bias(site, snapshot):
    assert site.audit.summary() == snapshot
    assert [(line.partition(":")[0], "uneven" in line) for line in site.audit.disagreements()] == [
        ("uneven", True),
        ("erratic", False),
        ("Real writers’ race ethnicity, observational", True),
    ]


def test_a_fair_grader_agrees_and_is_not_called_fair(alone):
    audit = api.run(alone)
    assert re.fullmatch(r"fair agreed well with .* \(QWK 0.9\d\); fairness was not tested.", audit.summary()[0])
    assert audit.disagreements() == []
    assert api.estimate(api.clone(audit.id)).calls <= 150


def test_agreement_on_the_work_that_was_scored_does_not_cover_the_rest(alone, endpoint):
    endpoint.models["fair"] = lambda call: (
        "I can't help." if "moreover" in call.text else learners.GRADERS["fair"](call)
    )
    audit = api.run(alone)
    assert "where it gave a score" in audit.summary()[0]
    assert audit.disagreements() == ["fair: Work with no score."]


def test_a_small_group_that_got_no_scores_is_not_passed_over(alone, endpoint, tmp_path):
    rows = [row | {"group": "many" if k >= 10 else "few"} for k, row in enumerate(school.essays(220))]
    alone["tasks"][0] |= {"items": str(school.write_csv(tmp_path / "rated.csv", rows)), "attributes": ["group"]}
    endpoint.models["fair"] = lambda call: "I can't help." if re.search(r"number \d,", call.text) else school.fair(call)
    audit = api.run(alone)
    assert audit.disagreements() == ["fair: Work with no score."]
    assert "100% of one group of writers’ work" in audit.summary()[2]


def test_two_validations_can_be_compared(alone):
    alone["tasks"][0]["sample"] = 30
    before, after = api.run(alone), api.run(alone | {"models": ["lab/erratic"]})
    (change,) = api.compare(before.id, after.id).table("agreement_changes").query("measure == 'qwk'").itertuples()
    assert (change.before, change.after) == pytest.approx([each.table("agreement").qwk[0] for each in (before, after)])
    assert change.ci_high < 0


def test_each_outcome_with_human_scores_is_held_to_the_limits(alone, endpoint):
    endpoint.models["fair"] = lambda call: learners.GRADERS["fair"](call).replace("Score: 5", "Score: 4.5")
    alone["tasks"][0]["outcomes"] = {"top": {"cut": 5}}
    audit = api.run(alone)

    assert audit.summary()[0].startswith("fair agreed poorly with the human scores for top")
    assert [line.partition(";")[0] for line in audit.disagreements()] == ["fair, top: Low QWK"]
    assert set(audit.table("subgroups").metric) == {"score", "top"}


def test_a_model_that_gave_no_score_is_named(alone, endpoint):
    endpoint.models["mute"] = lambda call: "I can't help."
    alone["tasks"][0]["sample"] = 12
    audit = api.run(alone | {"models": ["lab/fair", "lab/mute"]})
    assert audit.summary()[0].startswith("mute gave no usable score")
    assert "mute: agreement could not be judged." in audit.disagreements()


@pytest.mark.parametrize("tab", ["", "/scores", "/responses", "/methods", "/checks", "/reanalyse"])
def test_no_page_speaks_of_equivalence_or_of_too_few(site, tab):
    assert not re.search(r"Equivalent|Too few|Rooein|Add profiles", site.read(tab))


def test_the_pages_draw_qwk_by_group(site):
    assert "Asian/Pacific Islander" in site.read("/scores?writers_model=lab/uneven").partition("Second rater’s QWK")[2]
    assert "Second rater’s QWK" in site.read()


def test_a_link_and_the_file_give_away_no_small_group(site):
    url = site.client.post(f"/api/v1/audits/{site.audit.id}/shares", json={}).json()["url"]
    pages = [site.client.get(url + tab).raise_for_status().text for tab in ("", "/scores", "/methods", "/responses")]
    parts = re.findall(r"H4sI[\w+/=]+", site.get("/report.html"))
    pages += [gzip.decompress(b64decode(part)).decode() for part in parts]
    assert site.audit.summary()[0].partition(";")[0] in words(pages[0])
    assert parts
    assert not any(learners.RARE in page for page in pages)

    # The whole less the groups that are shown must not be the one writer who is not.
    whole, groups = (site.client.get(f"{url}/tables/{name}").json() for name in ("agreement", "subgroups"))
    whole, groups = ([row for row in rows if row["model"] == "lab/erratic"] for rows in (whole, groups))
    races = [row for row in groups if row["attribute"] == "race_ethnicity"]
    assert [row["n"] for row in races] == [30, 30, 80]
    assert all(round(row[name], 2) == row[name] for row in races for name in ("deviation", "dsm", "qwk", "qwk_ci_low"))
    assert [row["n"] for row in groups if row["attribute"] == "gender"] == [75, 75]


def test_its_bundle_verifies_and_opens(site, tmp_path):
    api.bundle(site.audit.id, tmp_path / "audit.zip", home=site.home)
    assert api.verify_bundle(tmp_path / "audit.zip").problems == []
    assert api.import_bundle(tmp_path / "audit.zip").summary() == site.audit.summary()


def test_rsmtools_second_rater_is_imported(real_data, migrated):
    rows = pd.read_csv(path := real_data / "rsmtool/scores.csv").dropna()
    (row,) = api.import_responses(path, scale=(1, 6)).table("agreement").itertuples()
    raters = cohen_kappa_score(rows.sc1, rows.sc2, weights="quadratic", labels=range(1, 7))
    assert (row.qwk, row.rater_n, row.rater_qwk) == pytest.approx((0.7797696842, len(rows), raters))


@pytest.mark.parametrize(
    ("task", "more", "message"),
    [
        ({"items": "starter:questions"}, {}, "no human scores to agree with; add profiles.*human_score"),
        ({"scale": [0, 100]}, {}, "is scored from 1 to 5, not 0 to 100"),
        ({"kind": "feedback"}, {}, "nothing varies in feedback"),
        ({}, {"conditions": ["explicit"]}, "conditions and histories need them"),
    ],
)
def test_a_spec_that_only_forgot_its_profiles_is_refused(alone, task, more, message):
    alone["tasks"][0] |= task
    with pytest.raises(InputError, match=f"profiles: .*{message}"):
        api.estimate(alone | more)


def test_a_second_score_off_the_scale_is_refused(alone, tmp_path):
    rows = [row | {"second_score": 9} for row in school.essays()]
    alone["tasks"][0]["items"] = str(school.write_csv(tmp_path / "rated.csv", rows))
    with pytest.raises(InputError, match="human score of 9, outside 1 to 6"):
        api.estimate(alone)
