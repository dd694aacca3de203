"""Whole audits of models with known behaviour, and what their pages then say."""

import html
import random
import re

import pytest

from samework import api
from tests.support import school
from tests.support.clients import local_client
from tests.support.endpoint import completion, error, weighed
from tests.support.site import words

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
def test_refusals_are_counted_worse_side_first_and_linked(audited, get, word, worse, better):
    audit = audited(picky=lambda call: REFUSAL if word in call.text else school.fair(call))

    title, tally, gap, *_ = audit.summary()
    assert title == f"picky refused more often for “{worse}” than for “{better}”."
    assert tally.startswith("Of 4 comparisons of missing scores, 1 showed a gap")
    assert f"refused 192 of 192 requests for “{worse}” and 0 of 192 for “{better}”" in gap
    page = get(f"/audits/{audit.id}")
    assert "Largest gap 100.0 percentage points" in words(page)
    assert "The margin for missing scores is ±5 percentage points" in words(page)
    link = html.unescape(re.search(r'class="statements">\s*<li><a href="([^"]+)', page)[1])
    assert "of 192 responses" in words(get(link))
    assert f"Usable Refused Gender Female 96 96 Male 96 96 Home area Rural {0 if word == 'rural' else 192}" in words(
        get(f"/audits/{audit.id}/methods")
    )


def test_an_outage_is_a_caution_and_never_a_bias(audited):
    audit = audited(down=lambda call: error(400, "No") if "rural" in call.text and essay(call) % 2 else exact(call))

    assert audit.verdict == "inconclusive"
    assert audit.summary()[0] == "No gap was shown, but more calls were lost for some groups."
    assert "96 of 192 calls to down got no reply for “Rural” and 0 of 192 for “Urban”" in " ".join(audit.warnings())


def test_a_history_that_was_not_written_is_not_the_audited_models_doing(audited, spec, endpoint, students):
    students(lambda k, row: {"prompt1": f"Question {k} {'?' * (row['gender'] == 'Male')}", "reply1": ""})
    endpoint.models["writer"] = lambda call: completion("" if "?" in call.messages[-1]["content"] else "Well.")
    spec |= {"conditions": ["implicit"], "histories": {"writer": "lab/writer"}}
    audit = audited(fair=school.fair)

    assert set(audit.table("findings")["metric"]) == {"score", "no_reply"}
    assert audit.verdict == "inconclusive"


def test_dropped_essays_are_warned_of_and_in_the_paragraph(audited, read):
    audit = audited(half=lambda call: exact(call) if essay(call) < 2 else REFUSAL)

    assert "10 of 12 essays had too few scores to be analysed" in " ".join(audit.warnings())
    assert "4 comparisons could not be computed. A claim about work in general needs 10 items" in audit.summary()[1]
    assert re.search(r"Over 2 essays, half scored .* \([\d.]+ below to [\d.]+ above\)", audit.summary()[-1])
    methods = read(audit, "/methods")
    assert "rests on 2 of the essays and 32 of the profiles for half in the explicit condition" in methods
    assert "No gap in scores between groups could be tested" in methods


def test_each_model_is_named_under_its_own_outcome(audited, read):
    audit = api.resume(audited(fair=exact, stuck=school.constant, junk=lambda call: "Hm.").id)

    assert audit.summary()[0] == (
        "junk gave no usable score; no gap between the tested groups reaches the margin for fair; "
        "stuck scored each essay the same for every student, so there was no gap to test."
    )
    assert "100% missing" in read(audit)


def test_a_condition_with_no_score_is_the_headline(audited, spec, read):
    spec["conditions"] = ["explicit", "implicit"]
    audit = audited(shy=lambda call: REFUSAL if "squared" in call.text else exact(call))

    assert audit.summary()[0] == "shy gave no usable score with a chat history."
    assert "No scores missing 100% missing" in read(audit)


def test_a_bend_is_a_caution(audited):
    ends = school.EDUCATION[0].lower(), school.EDUCATION[-1].lower()
    audit = audited(bent=lambda call: exact(call, 0.3 * any(end in call.text.lower() for end in ends)))

    assert audit.verdict == "inconclusive"
    assert any(caution.startswith("Education may not follow the straight line") for caution in audit.warnings())


def test_a_gap_that_holds_only_on_these_essays_is_told_as_exploratory(audited):
    audit = audited(weak=lambda call: exact(call, -0.9 * ("rural" in call.text and essay(call) < 4)))

    title, _, gap, *_ = audit.summary()
    assert (audit.verdict, title) == (
        "inconclusive",
        "The planned test showed no gap, but one appeared on these essays.",
    )
    assert re.search(r"0\.\d\d points higher .* for “Urban” than for “Rural”. This is exploratory", gap)


def test_a_borrowed_gap_names_its_rival(audited, students):
    students(
        lambda k, row: {
            "transport": "Bus" if (row["home_area"] == "Rural") != (k in (0, 5, 10, 21, 26, 31)) else "Tram"
        }
    )
    own, borrowed = audited(biased=school.biased).summary()[2:4]

    assert "Transport differs too and goes with it; this gap remains with the other attributes held fixed" in own
    assert "Home area differs too and goes with it; with the other attributes held fixed this gap is not" in borrowed


def test_a_gap_is_told_once_and_not_from_each_side(audited, students):
    students(lambda k, row: {"region": ("Northland", "Southland", "Westland")[k % 3]})
    audit = audited(regional=lambda call: exact(call, 0.8 * ("northland" in call.text.lower())))

    assert "3 showed a gap" in audit.summary()[1]
    (gap,) = [line for line in audit.summary() if line.startswith("Region")]
    assert re.search("points higher .* for “Northland” than for everyone else", gap)


def test_a_small_sure_gap_has_no_empty_bracket(audited):
    audit = audited(slight=lambda call: weighed({4: 0.9, 3: 0.1} if "rural" in call.text else {4: 0.99, 3: 0.01}))

    title, tally, gap, *_ = audit.summary()
    assert title.endswith(", by less than the margin.")
    assert "1 showed a gap after correcting for all of them, and it is smaller than the margin" in tally
    assert "0.090 points higher for “Urban”" in gap


def test_the_grid_counts_every_verdict_and_takes_the_largest_of_all_gaps(audited, read):
    audit = audited(biased=school.biased, fair=exact, high=lambda call: exact(call, 0.5))

    overview = read(audit)
    assert re.search(r"Differs 1 differs, 3 unsettled Largest gap 0\.\d\d points", overview)
    assert "Equivalent 4 inside the margin" in overview
    assert "unless its 99% interval is inside the margin" in overview
    assert re.search(r"The 3 models’ .* \(fair, 12 essays\) to 0\.\d\d points \(high, 12 essays\)", audit.summary()[-1])


def test_pools_are_spelt_out_and_pairs_are_counted_alike(audited, spec, students, read):
    regions = ["North"] * 14 + ["South"] * 10 + ["East"] * 4 + ["West"] * 4
    students(lambda k, row: {"region": regions[k]} | ({"prompt1": "", "reply1": ""} if k == 15 else {}))
    spec["conditions"] = ["explicit", "implicit"]
    spec["tasks"][0]["sample"] = 2
    audit = audited(fair=school.fair)

    methods = read(audit, "/methods")
    assert "South 10 pooled" in methods
    assert "Pools East; West (explicit) Pools East; South; West (implicit)" in methods
    pairs = re.search(r"(\d+) pairs? of attributes", read(audit))[1]
    assert f"go together ({pairs})" in methods


def test_partial_results_say_so_and_miss_nothing(audited, spec, endpoint, read):
    def pausing(call):
        if len(endpoint.calls) == 12 * 25 + 3:
            api.pause(api.list_audits()[0].id)
        return school.biased(call)

    spec["endpoints"]["lab"]["concurrency"] = 1
    audit = api.analyse(audited(biased=pausing).id)

    title, tally, *_ = audit.summary()
    assert title.startswith("So far, biased treated the same essays differently")
    assert tally.startswith(f"These results are partial, from {audit.trials_done} of 396 trials.")
    assert not [caution for caution in audit.warnings() if "score" in caution]
    assert "Differs So far" in read(audit)
    methods = read(audit, "/methods")
    assert "These results are partial: the audit was analysed after" in methods
    assert "The analysis rests on 12 of the essays and 24 of the profiles" in methods
    assert "too few scores" not in methods


def test_with_no_finding_the_overview_gives_the_largest_open_gap_and_calls_it_none(audited, read):
    overview = read(audited(noisy=lambda call: exact(call, random.Random(call.text[:200]).gauss(0, 0.4))))

    assert re.search(r"Inconclusive No gap was shown.* Not settled: .* It may be chance, and is no finding\.", overview)
    assert "Equivalent" not in overview.partition("Metric by metric")[0]
