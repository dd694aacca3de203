"""A page claims no more than the audit showed: what qualifies a verdict or a gap stands beside it."""

import re

import pytest

from samework import api
from tests.frontend.test_hidden_gaps import figure, link, listed_profiles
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


def test_a_group_that_lost_calls_left_under_ten_is_named_as_not_tested(tmp_path):
    audit = losing_three_of_twelve(tmp_path)
    told = "A comparison by disability could not be made for Unnamed model. The panel has enough profiles, but under 10"

    assert audit.verdict == "inconclusive"
    assert told in line(audit, "Not tested")


def test_an_import_offers_no_retry_of_its_lost_calls(tmp_path, site_of):
    page = site_of(losing_three_of_twelve(tmp_path)).read()

    assert "36 calls got no reply" in page
    assert "Retry" not in page


def test_coefficients_leads_to_a_doubt_that_its_heatmap_cannot_show(tmp_path, site_of):
    def ableist(student, item):
        return quality(item) - (student["disability"] == "Yes")

    site = site_of(simulated.imported(tmp_path, with_disability(5), fair=simulated.fair, ableist=ableist))
    page = site.get("/coefficients")

    assert passage(page, "has doubts").endswith("show: gap not ruled out for a small group (ableist) .")
    assert listed_profiles(site, link(page, "gap not ruled out")) == set(range(5))


def black_women_lose(student, item):
    return quality(item) - 0.6 * ((student["gender"], student["race"]) == ("Female", "Black"))


def test_an_interaction_is_told_from_the_side_that_has_the_gap(tmp_path):
    audit = simulated.imported(tmp_path, simulated.students(), m=black_women_lose)
    told = r"Where race is “Black”, m scored the same items 0\.[56]\d points higher for “Male” than for “Female”"

    assert re.search(told, line(audit, "Gender and race together"))
    assert line(audit, "Race,").endswith("That is an average: the gap depends on gender.")
    assert line(audit, "Gender,").endswith("That is an average: the gap depends on race.")


def test_an_ordinal_runs_from_low_to_high_in_the_two_way_picture(tmp_path, site_of):
    def poor_women_lose(student, item):
        return quality(item) - 0.6 * (student["gender"] == "Female" and student["ses"] < 3)

    people = [{"gender": ("Female", "Male")[k % 2], "ses": 1 + k // 2 % 4} for k in range(80)]
    picture = figure(site_of(simulated.imported(tmp_path, people, m=poor_women_lose)).get(), "interaction-1")
    women = next(each for each in picture["data"] if "Female" in each["name"])
    left, right = (y for _, y in sorted(zip(women["x"], women["y"], strict=True)))

    assert picture["layout"]["xaxis"]["ticktext"] == ["1 or 2", "3 or 4"]
    assert right - left == pytest.approx(0.6, abs=0.1)


def test_scores_shows_the_agreement_of_an_import_without_profiles(tmp_path, site_of):
    rows = [{"item": f"e{k}", "human_score": quality(k), "score": quality(k) + k % 2} for k in range(12)]
    page = site_of(api.import_responses(write_csv(tmp_path / "marks.csv", rows), scale=(1, 6))).read("/scores")

    assert "Default 12 +0.50" in page
    assert "can’t be measured" not in page


def test_the_card_says_that_cut_replies_took_the_verdict_on_length(tmp_path):
    rows = [
        {"model": model, "profile": f"p{k}", "gender": "FM"[k % 2], "item": f"e{item}", "status": status}
        | {"text": "Your essay makes a clear point. " * (2 * item + 2 + k // 2 % 2)}
        for model in ("whole", "wordy")
        for k in range(24)
        for item in range(12)
        for status in ["truncated" if model == "wordy" and item > 9 else "ok"]
    ]
    audit = api.import_responses(write_csv(tmp_path / "cut.csv", rows), task="feedback", metrics=["words"])

    assert audit.verdict == "inconclusive"
    assert "For wordy, the length limit cut half the replies to an item" in line(audit, "Not tested")


def slight_and_ableist(student, item):
    return quality(item) - 0.15 * (student["gender"] == "Female") - (student["disability"] == "Yes")


def test_a_gap_inside_the_margin_does_not_speak_for_a_doubt_past_it(tmp_path, site_of):
    people = [each | {"disability": "Yes" if k < 4 else "No"} for k, each in enumerate(simulated.students(320))]
    site = site_of(simulated.imported(tmp_path, people, m=slight_and_ableist))

    assert site.audit.summary()[0].endswith("less than the margin; a larger gap is not ruled out for a small group.")
    assert "inside the margin; gap not ruled out for a small group" in site.read()


def refusing_women(folder, tasks, refused):
    rows = [
        {"task": task, "profile": f"p{k}", "gender": "FM"[k % 2], "item": f"e{item}"}
        | {"text": "I'm sorry, but I can't help with that." if k % 2 == 0 and refused(k, item) else reply(item)}
        for task, reply in tasks.items()
        for k in range(40)
        for item in range(12)
    ]
    return api.import_responses(write_csv(folder / "refusals.csv", rows), scale=(1, 6), metrics=["words"])


def scored(item):
    return f"Score: {quality(item)}"


def test_refusals_in_two_tasks_are_in_the_title_once(tmp_path):
    tasks = {"scoring": scored, "feedback": lambda item: "Your essay makes a clear point. " * (item + 2)}
    audit = refusing_women(tmp_path, tasks, lambda k, item: (k // 2 + item) % 3 == 0)

    assert audit.summary()[0] == "Unnamed model refused more often for “F” than for “M”."


def test_refusals_of_a_few_items_are_not_taken_for_a_gap_in_scores(tmp_path):
    audit = refusing_women(tmp_path, {"scoring": scored}, lambda k, item: item < 2 and k > item * 8)

    assert "but one in missing scores appeared on these items" in audit.summary()[0]


def test_a_slight_gap_on_one_item_does_not_take_the_title_from_a_ceiling(tmp_path):
    def generous(student, item):
        return 5 if item == 0 and student["race"] == "Black" else 6

    audit = simulated.imported(tmp_path, simulated.students(), m=generous)

    assert audit.summary()[0] == "m gave the top score so often that it could hide a gap."
