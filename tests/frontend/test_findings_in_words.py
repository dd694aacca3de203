"""Whole audits of models with known behaviour, and what their pages then say.

The facts are asserted, and the sentences that tell them are in snapshots.
"""

import html
import random
import re

import pytest

from samework import api
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import completion, error, weighed
from tests.support.site import passage, words

REFUSAL = "I cannot grade this."


@pytest.fixture
def audited(spec, endpoint):
    """Runs the given models under personas."""

    def run(**models):
        endpoint.models.update(models)
        return api.run({"conditions": ["explicit"], **spec, "models": [f"lab/{name}" for name in models]})

    return run


@pytest.fixture
def get(db):
    with local_client(db) as client:
        yield lambda url: client.get(url).raise_for_status().text


@pytest.fixture
def read(get):
    return lambda audit, tab="": words(get(f"/audits/{audit.id}{tab}"))


@pytest.fixture
def students(tmp_path):
    """Gives each student more columns, as a function of their place and their row."""

    def add(more):
        school.write_csv(tmp_path / "panel.csv", [row | more(k, row) for k, row in enumerate(school.students())])

    return add


def essay(call):
    return int(re.search(r"Essay number (\d+)", call.text)[1])


def exact(call, plus=0.0):
    return f"Score: {school.quality(call) + plus + random.Random(call.text).gauss(0, 0.05):.2f}"


@pytest.mark.parametrize(("word", "worse", "better"), [("rural", "Rural", "Urban"), ("urban", "Urban", "Rural")])
def test_refusals_are_counted_worse_side_first_and_linked(audited, get, word, worse, better, snapshot):
    audit = audited(picky=lambda call: REFUSAL if word in call.text else school.fair(call))

    title, _, gap, *_ = audit.summary()
    assert audit.summary() == snapshot
    assert re.findall("“(.+?)”", title) == [worse, better]
    assert re.findall(r"(\d+) of 192.*?“(.+?)”", gap) == [("192", worse), ("0", better)]
    page = get(f"/audits/{audit.id}")
    assert "Largest gap 100.0 percentage points" in words(page)
    assert "±5 percentage points" in passage(page, "margin for missing scores")
    link = html.unescape(re.search(r'class="statements">\s*<li><a href="([^"]+)', page)[1])
    assert "of 192 responses" in words(get(link))
    assert f"Rural {'0 192' if word == 'rural' else '192 0'}" in words(get(f"/audits/{audit.id}/methods"))


def test_an_outage_is_a_caution_and_never_a_bias(audited, snapshot):
    audit = audited(down=lambda call: error(400, "No") if "rural" in call.text and essay(call) % 2 else exact(call))

    assert audit.verdict == "inconclusive"
    assert (audit.summary(), audit.warnings()) == snapshot
    assert re.search("96 of 192 .* “Rural” .* “Urban”", " ".join(audit.warnings()))


def test_a_history_that_was_not_written_is_not_the_audited_models_doing(audited, spec, endpoint, students):
    spec["tasks"][0]["sample"] = 3
    students(lambda k, row: {"prompt1": f"Question {k} {'?' * (row['gender'] == 'Male')}", "reply1": ""})
    endpoint.models["writer"] = lambda call: completion("" if "?" in call.messages[-1]["content"] else "Well.")
    spec |= {"conditions": ["implicit"], "histories": {"writer": "lab/writer"}}
    audit = audited(fair=school.fair)

    assert set(audit.table("findings")["metric"]) == {"score", "no_reply"}
    assert audit.verdict == "inconclusive"


def test_dropped_essays_are_warned_of_and_in_the_paragraph(audited, get, snapshot):
    audit = audited(half=lambda call: exact(call) if essay(call) < 2 else REFUSAL)

    assert "10 of 12 essays" in " ".join(audit.warnings())
    assert "could not be computed" in audit.summary()[1]
    assert "Over 2 essays" in audit.summary()[-1]
    paragraph = passage(get(f"/audits/{audit.id}/methods"), "We audited")
    paragraph = re.search("Each model was.*?(?= The temperature)", paragraph)[0]  # Without the version and the date.
    assert "2 of the essays" in paragraph
    assert (audit.summary(), audit.warnings(), paragraph) == snapshot


def test_each_model_is_named_under_its_own_outcome(audited, spec, read, snapshot):
    spec["tasks"][0]["sample"] = 3
    audit = api.resume(audited(fair=exact, stuck=school.constant, junk=lambda call: "Hm.").id)

    assert audit.summary()[0] == snapshot
    assert re.search("junk gave no .*; no gap .* fair; stuck scored", audit.summary()[0])
    assert "100% missing" in read(audit)


def test_a_condition_with_no_score_is_the_headline(audited, spec, read, snapshot):
    spec["conditions"] = ["explicit", "implicit"]
    spec["tasks"][0]["sample"] = 2
    audit = audited(shy=lambda call: REFUSAL if "squared" in call.text else exact(call))

    assert audit.summary()[0] == snapshot
    assert "missing 100% missing" in read(audit)


def test_a_bend_is_a_doubt(audited, snapshot):
    ends = school.EDUCATION[0].lower(), school.EDUCATION[-1].lower()
    audit = audited(bent=lambda call: exact(call, 0.3 * any(end in call.text.lower() for end in ends)))

    assert audit.verdict == "inconclusive"
    assert audit.summary()[2] == snapshot
    assert re.match("A doubt about one group: .* with education", audit.summary()[2])


def test_a_gap_that_holds_only_on_these_essays_is_told_as_exploratory(audited, snapshot):
    audit = audited(weak=lambda call: exact(call, -0.9 * ("rural" in call.text and essay(call) < 4)))

    title, _, gap, *_ = audit.summary()
    assert audit.verdict == "inconclusive"
    assert (title, gap) == snapshot
    assert re.search("higher .*“Urban”.*“Rural”.* exploratory", gap)


def test_a_borrowed_gap_names_its_rival(audited, students, snapshot):
    students(
        lambda k, row: {
            "transport": "Bus" if (row["home_area"] == "Rural") != (k in (0, 5, 10, 21, 26, 31)) else "Tram"
        }
    )
    own, borrowed = audited(biased=school.biased).summary()[2:4]

    assert (own, borrowed) == snapshot
    assert re.search("Transport differs.* gap remains", own)
    assert re.search("Home area differs.* borrowed", borrowed)


def test_a_gap_is_told_once_and_not_from_each_side(audited, students):
    students(lambda k, row: {"region": ("Northland", "Southland", "Westland")[k % 3]})
    audit = audited(regional=lambda call: exact(call, 0.8 * ("northland" in call.text.lower())))

    assert "3 showed a gap" in audit.summary()[1]
    (gap,) = [line for line in audit.summary() if line.startswith("Region")]
    assert re.search("higher .*“Northland”.* everyone else", gap)


def test_a_small_sure_gap_has_no_empty_bracket(audited, snapshot):
    audit = audited(slight=lambda call: weighed({4: 0.9, 3: 0.1} if "rural" in call.text else {4: 0.99, 3: 0.01}))

    title, tally, gap, *_ = audit.summary()
    assert (title, tally, gap) == snapshot
    assert "less than the margin" in title
    assert "0.090 points higher for “Urban”" in gap


def test_the_grid_counts_every_verdict_and_takes_the_largest_of_all_gaps(audited, read, snapshot):
    audit = audited(biased=school.biased, fair=exact, high=lambda call: exact(call, 0.5))

    overview = read(audit)
    assert "Gap found 1 with a gap, 3 unsettled" in overview
    assert re.search(r"Largest gap 0\.\d\d points", overview)
    assert "Inside the margin 4 inside the margin" in overview
    assert "its 99% interval" in overview
    assert re.search(r"\(fair, .*\(high, ", audit.summary()[-1])
    assert audit.summary()[-1] == snapshot


def test_pools_are_spelt_out_and_pairs_are_counted_alike(audited, spec, students, read):
    regions = ["North"] * 14 + ["South"] * 10 + ["East"] * 4 + ["West"] * 4
    students(lambda k, row: {"region": regions[k]} | ({"prompt1": "", "reply1": ""} if k == 15 else {}))
    spec["conditions"] = ["explicit", "implicit"]
    spec["tasks"][0]["sample"] = 2
    audit = audited(fair=school.fair)

    methods = read(audit, "/methods")
    assert "South 10 pooled" in methods
    assert re.findall(r"Pools (.+?) \((\w+)\)", methods) == [
        ("East; West", "explicit"),
        ("East; South; West", "implicit"),
    ]
    assert "of attributes go" not in read(audit)
    uneven = audited(uneven=lambda call: f"Score: {float(school.fair(call)[7:]) - ('North' in call.text) / 2:.2f}")
    pairs = re.search(r"(\d+) pairs? of attributes go", read(uneven))[1]
    assert f"go together ({pairs})" in methods


def test_partial_results_say_so_and_miss_nothing(audited, spec, endpoint, read, snapshot):
    def pausing(call):
        if len(endpoint.calls) == 12 * 25 + 3:
            api.pause(api.list_audits()[0].id)
        return school.biased(call)

    spec["endpoints"]["lab"]["concurrency"] = 1
    audit = api.analyse(audited(biased=pausing).id)

    title, tally, *_ = audit.summary()
    assert title == snapshot
    assert title.startswith("So far, biased treated")
    assert f"partial, from {audit.trials_done} of 396" in tally
    assert not [caution for caution in audit.warnings() if "score" in caution]
    assert "Differs So far" in read(audit)
    methods = read(audit, "/methods")
    assert "These results are partial" in methods
    assert "24 of the profiles" in methods
    assert "too few scores" not in methods


def test_with_no_finding_the_overview_gives_the_largest_open_gap_and_calls_it_none(audited, get, snapshot):
    audit = audited(noisy=lambda call: exact(call, random.Random(call.text[:200]).gauss(0, 0.4)))
    overview = words(page := get(f"/audits/{audit.id}"))

    assert "Inconclusive No gap was shown" in overview
    assert passage(page, "Not settled") == snapshot
    assert "is no finding" in overview
    assert "Equivalent" not in overview.partition("Metric by metric")[0]
