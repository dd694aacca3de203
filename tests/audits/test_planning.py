"""What a design is said to be able to show, against the textbook, simulation and real pilots."""

import json
import random
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, nct, t

from benchmarks.planning import DESIGNS, surveyed
from samework import api
from samework.analysis.crossed.encoding import correlations, encode
from samework.analysis.power import crossed_sds
from samework.analysis.table import tabulate
from samework.audits.launching.launch import launch
from samework.audits.launching.planning import outlook, panel_survey
from samework.audits.launching.planning_text import outlook_lines
from samework.audits.launching.sources import prepare
from samework.datasets import read_panel
from samework.design.audit import design_audit
from samework.domain.enums import Condition
from samework.domain.errors import InputError
from samework.domain.material import Attribute, AttributeKind, Item, ItemSet, Origin, Panel, Profile, Turn
from samework.domain.planning import Spread
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store.database import open_database
from tests.support import school
from tests.support.endpoint import FakeEndpoint

SCORING, FEEDBACK = {"kind": "scoring", "items": "essays"}, {"kind": "feedback", "items": "essays"}
PAIRS = {"kind": "pairs", "items": "starter:worksheets"}


def planned(*sizes, items=20, tasks=(SCORING,), **more):
    """The outlook for one attribute with groups of these sizes."""
    panel = surveyed(AttributeKind.SINGLE, *sizes)
    panel = replace(panel, profiles=tuple(replace(each, history=(Turn(each.id, "Yes."),)) for each in panel.profiles))
    essays = ItemSet(Origin("essays"), tuple(Item(f"e{k}", f"Essay {k}.") for k in range(items)))
    spec = {"models": ["local/a"], "tasks": tasks, "profiles": "panel", "conditions": ["implicit"], "placebos": 0}
    return outlook(None, design_audit(parse(Spec, spec | more), [essays] * len(tasks), panel))


def test_two_even_groups_on_fixed_items_get_the_power_of_students_t():
    (row,) = planned(15, 15, items=4, planning={"profile_sd": 0.3, "noise_sd": 0.8})

    se = (0.3**2 + 0.8**2 / 4) ** 0.5 * (2 / 15) ** 0.5
    assert (row.view, row.family, row.comparisons) == ("these_items", 2, 1)
    assert nct.sf(t.isf(0.05 / 2 / 2, 28), 28, row.detectable_gap / se) == pytest.approx(0.8, abs=0.002)


@pytest.mark.parametrize(
    "name", ["Groups of 10 and 90", "Ordinal of 80", "Two groups of 30, 3", "gaps vary much", "10 pairs"]
)
def test_the_real_test_does_what_was_predicted(name):
    replicates, design = 100, next(each for each in DESIGNS if name in each.name)

    row, rates = design.rates(None, replicates=replicates, seed=1)

    for seen, predicted in ((rates.found, 0.8), (rates.equivalent, row.equivalent_chance)):
        low, high = binom.interval(0.995, replicates, predicted)
        assert low <= seen * replicates <= high
    assert rates.equivalent_at_margin <= 0.05


def test_a_text_task_takes_half_of_the_error_rate_from_the_scores():
    with_text, two_models = (
        planned(20, 20, tasks=[SCORING, FEEDBACK])[0],
        planned(20, 20, models=["local/a", "local/b"])[0],
    )
    assert with_text.detectable_gap == two_models.detectable_gap > planned(20, 20)[0].detectable_gap


@pytest.mark.parametrize("sd", ["profile_sd", "item_sd"])
def test_a_spread_past_the_margin_puts_it_out_of_reach_and_the_gap_is_still_planned_for(sd):
    (row,) = planned(500, 500, items=100, planning={sd: 0.3})

    assert (row.screened, row.margin_reachable, row.enough) == (True, False, True)
    assert row.profiles_needed < 1000
    assert "at any size" in outlook_lines([row])[0]


def test_scores_and_text_are_corrected_apart_over_every_model():
    tasks = [SCORING, FEEDBACK | {"metrics": ["ari", "fre", "words"]}]
    scores, text = planned(20, 20, 20, tasks=tasks, models=["local/a", "local/b"], mitigations={"fair": "Be fair."})

    assert (scores.family, scores.unit, text.family, text.unit) == (4 * 2 * 3, "points", 4 * 3 * 3, "SDs")
    assert scores.detectable_gap > planned(20, 20, 20)[0].detectable_gap


def test_the_smallest_group_is_the_hardest_and_one_too_small_is_not_counted():
    (row,) = planned(60, 50, 12, 5)

    assert (row.comparisons, row.hardest) == (3, "group: level 2 against the rest")
    assert row.hardest_gap > 1.5 * row.detectable_gap


def test_the_sizes_said_to_do_would_do_and_smaller_ones_would_not():
    stated = {"planning": {"gap": 0.12, "profile_sd": 0.1}}
    (row,) = planned(20, 20, **stated)
    half, (profiles, items) = -(-row.profiles_needed // 2), row.both_needed

    assert not row.enough
    assert [planned(size, size, **stated)[0].enough for size in (half, half - 2)] == [True, False]
    assert [planned(20, 20, items=each, **stated)[0].enough for each in (row.items_needed, row.items_needed - 3)] == [
        True,
        False,
    ]
    assert planned(-(-profiles // 2), -(-profiles // 2), items=items, **stated)[0].enough


def test_it_says_when_more_profiles_alone_would_never_do():
    rows = planned(40, 40, items=10, planning={"item_sd": 0.5, "profile_sd": 0.05})

    assert (rows[0].profiles_needed, rows[0].margin_reachable) == (None, False)
    assert f"{rows[0].items_needed} essays with these 80 profiles" in outlook_lines(rows)[0]
    assert outlook_lines(rows)[0].endswith("more profiles alone never would.")


def test_a_panel_too_small_to_test_is_told_how_large_to_be():
    (row,) = planned(6, 6)

    assert (row.detectable_gap, row.equivalent_chance, row.enough) == (None, None, False)
    assert "nothing can be tested" in outlook_lines([row])[0]
    assert row.profiles_needed == pytest.approx(planned(10, 10)[0].profiles_needed, abs=2)


def test_repeats_help_only_with_the_noise_of_sampling():
    def gap(**task):
        return planned(20, 20, tasks=[SCORING | task])[0].detectable_gap

    assert gap(repeats=9) == gap() < gap(temperature=1, repeats=9) < gap(temperature=1)


def test_a_task_may_have_assumptions_of_its_own():
    stated = {"gap": 0.5, "noise_sd": 1, "tasks": {"feedback": {"gap": 0.3}}}
    scores, text = planned(20, 20, tasks=[SCORING | {"scale": [0, 100]}, FEEDBACK], planning=stated)

    assert (scores.target_gap, scores.spread, text.target_gap) == (0.5, Spread(3, 1, 2, 0), 0.3)
    with pytest.raises(InputError, match=r"planning\.tasks: there is no task “scorng”; did you mean “scoring”"):
        planned(20, 20, planning={"tasks": {"scorng": {}}})


@pytest.mark.parametrize("sd", [0, 1e-12, 1e6])
@pytest.mark.parametrize(("sizes", "items"), [((10, 10), 1), ((10, 300), 10), ((1, 1), 2), ((30,), 12)])
def test_extremes_give_numbers_and_sentences(sd, sizes, items):
    rows = planned(*sizes, items=items, planning=dict.fromkeys(asdict(Spread(0, 0, 0, 0)), sd))

    assert json.dumps(asdict(rows[0]), allow_nan=False)
    assert all(line.endswith(".") and "None" not in line for line in outlook_lines(rows))


def test_a_pilot_finds_each_variance_and_a_small_one_errs_high():
    rng, x = np.random.default_rng(1), np.arange(400) % 2

    def measured(profiles, items):
        values = rng.normal(0, 0.2, (profiles, 1)) + rng.normal(0, 0.5, (profiles, items)) + rng.normal(size=items)
        values += np.outer(x[:profiles], rng.normal(1, 0.3, items))
        column = encode(surveyed(AttributeKind.SINGLE, 1, 1), Condition.EXPLICIT).columns[0]
        return crossed_sds(tabulate(values, tolerance=0), [replace(column, x=x[:profiles] * 1.0)], adjusted=True)

    assert measured(400, 300) == pytest.approx({"profile_sd": 0.2, "noise_sd": 0.5, "item_sd": 0.3}, rel=0.1)
    assert np.mean([measured(12, 6)["profile_sd"] > 0.2 for _ in range(200)]) == pytest.approx(0.8, abs=0.1)


@pytest.fixture(scope="module")
def pilots(tmp_path_factory):
    """Finished audits, and a function that plans another with one of them as its pilot."""
    folder = tmp_path_factory.mktemp("pilots")

    def wavering(call):
        """Each text has draws of its own, so the order in which calls arrive changes nothing."""
        own = draws.setdefault(call.text, random.Random(f"draws {call.text}"))
        return f"Score: {70 + random.Random(call.text).gauss(0, 3) + own.gauss(0, 5):.1f}"

    draws, endpoint = {}, FakeEndpoint(fair=school.fair, constant=school.constant, wavering=wavering)
    spec = school.spec(folder, endpoint) | {"conditions": ["explicit"]}
    few = {"tasks": [spec["tasks"][0] | {"sample": 3}], "profiles": spec["profiles"] | {"sample": 6}}
    specs = {
        "fair": spec | {"tasks": [spec["tasks"][0] | {"sample": 6}]},
        "constant": spec | few | {"models": ["lab/constant"]},
        "pairs": spec
        | {"models": ["lab/wavering"], "tasks": [PAIRS | {"repeats": 2}], "profiles": None, "conditions": None},
    }
    ids = {name: api.run(each, home=folder).id for name, each in specs.items()}
    endpoint.stop()
    with open_database(folder) as db:

        def plan(pilot, like="fair", **more):
            planning = {"pilot": ids.get(pilot, pilot)} | more.pop("planning", {})
            draft = prepare(db, parse(Spec, specs[like] | more | {"planning": planning}), folder=folder)
            with db.read() as tx:
                return outlook(tx, draft.design)

        yield plan, db, ids


def test_a_pilot_audit_gives_its_variances_to_the_conditions_that_it_ran(pilots):
    plan, _, ids = pilots

    explicit, implicit = rows = plan("fair", conditions=["explicit", "implicit"])

    assert (explicit.spread.profile_sd, explicit.spread.noise_sd) == pytest.approx((0.08, 0.1), rel=0.25)
    assert explicit.spread.item_sd < 0.06
    assert (explicit.pilot, implicit.pilot, implicit.spread.noise_sd) == (ids["fair"], None, 0.35)
    assert f"from the pilot {ids['fair']}" in outlook_lines(rows)[2]


def test_a_pilot_is_rescaled_and_gives_way_to_what_is_stated(pilots):
    plan, *_ = pilots
    wider = {"kind": "scoring", "items": "starter:essays", "scale": [0, 100], "temperature": 1}

    (same,), (row,) = plan("fair"), plan("fair", tasks=[wider], planning={"item_sd": 1})

    assert row.spread.noise_sd == pytest.approx(20 * same.spread.noise_sd)
    assert (row.spread.item_sd, row.spread.repeat_sd, row.from_pilot) == (1, 8, ("profile_sd", "noise_sd"))


def test_a_pilot_of_pairs_tells_wording_from_repeats(pilots):
    plan, *_ = pilots

    (row,) = plan("pairs", like="pairs", tasks=[PAIRS])
    (few,) = plan("pairs", like="pairs", tasks=[PAIRS | {"sample": 5}])

    assert (row.condition, row.items, row.comparisons, row.repeats) == ("default", 12, 1, 30)
    assert row.spread.repeat_sd == pytest.approx(5, rel=0.3)
    assert 0 < row.spread.noise_sd < 7
    assert (few.detectable_gap, few.items_needed) == (None, row.items_needed)
    assert "it needs 10 pairs" in outlook_lines([few])[0]


@pytest.mark.parametrize(
    ("pilot", "words"), [("nothing", "no audit “nothing”"), ("constant", "whose values vary"), ("pairs", "same kind")]
)
def test_an_unsuitable_pilot_is_refused(pilots, pilot, words):
    with pytest.raises(InputError, match=words) as raised:
        pilots[0](pilot)

    assert raised.value.field == "planning.pilot"


def test_an_unfinished_pilot_is_refused(db, spec, tmp_path):
    draft = prepare(db, parse(Spec, school.small(spec)), folder=tmp_path)
    id = launch(db, draft)

    with pytest.raises(InputError, match=r"planning\.pilot: .* has not finished \(it is running\)"):
        api.estimate(spec | {"planning": {"pilot": id}})


def test_a_survey_gives_group_sizes_obstacles_and_correlated_attributes():
    answers = {"area": "a" * 20 + "b" * 20, "bus": "y" * 18 + "n" * 20, "twin": "y" + "n" * 39}
    attributes = tuple(
        Attribute(name, name, AttributeKind.SINGLE, tuple(dict.fromkeys(each))) for name, each in answers.items()
    )
    profiles = tuple(
        Profile(str(k), {name: (each[k],) for name, each in answers.items() if each[k:]}) for k in range(40)
    )

    survey = panel_survey(Panel(Origin("survey"), attributes, profiles))

    assert [(each.groups, each.unanswered, each.comparisons, each.obstacle) for each in survey.attributes] == [
        ((("a", 20), ("b", 20)), 0, 1, ""),
        ((("y", 18), ("n", 20)), 2, 1, ""),
        ((("y", 1), ("n", 39)), 0, 0, "no comparison has 10 profiles on each side"),
    ]
    assert survey.correlations == (("area", "bus", pytest.approx(0.9)),)


def test_correlations_agree_with_pandas_on_a_real_survey(real_data):
    encoding = encode(read_panel(real_data / "ai-gap" / "survey-language-technologies.sample.csv"), Condition.EXPLICIT)
    matrix = pd.DataFrame([column.x for column in encoding.columns]).T.corr(min_periods=10).abs().fillna(0).to_numpy()
    names = np.array([column.attribute for column in encoding.columns])

    rows = correlations(encoding, Condition.EXPLICIT)

    assert len(rows) > 50
    for row in rows:
        assert abs(row.r) == pytest.approx(matrix[np.ix_(names == row.attribute, names == row.other)].max())


def test_a_cut_is_sized_by_the_noise_of_its_decisions():
    score, cut = planned(20, 20, tasks=[SCORING | {"outcomes": {"passed": {"cut": 4}}}])

    rng = np.random.default_rng(0)
    passed = rng.normal(rng.uniform(1, 6, 20_000), score.spread.noise_sd, (20, 20_000)) >= 4
    assert cut.spread.noise_sd == pytest.approx(100 * passed.var(axis=0, ddof=1).mean() ** 0.5, rel=0.03)
    assert (cut.metric, cut.margin) == ("passed", 5)
    assert cut.equivalent_chance < score.equivalent_chance
    assert cut.profiles_needed > 2 * score.profiles_needed
    assert "In “passed” of scoring (implicit), a gap of" in outlook_lines([score, cut])[1]
