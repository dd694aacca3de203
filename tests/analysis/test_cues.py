"""Cues are a sample: which pairs share one, the test that follows, and the screen before `equivalent`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.support.variant_scenarios import NAMES, audit, by_item, in_turn, weak_and_strong
from benchmarks.support.verdicts import headline, rates
from samework.analysis.pipeline import analyse_study, judge_study
from samework.analysis.self_check import self_check
from samework.datasets.starter import WORKSHEETS, starter_pairs
from samework.design.pairs.cues import cue_sets, fill
from samework.domain.cues import cue_clusters
from samework.domain.follow_ups import Shuffling
from samework.domain.plan import Mitigation

WHITE = ["Emily", "Greg", "Anne", "Brad", "Jill", "Todd", "Claire", "Neil", "Molly", "Brett", "Paige", "Cody"]
BLACK = ["Aisha", "Jamal", "Keisha", "Tyrone", "Ebony", "Malik", "Imani", "Leroy", "Nia", "Jalen", "Asia", "Omar"]
SIX = "We took a {} to {} for {}, then ate {} at {} with our {}."


def clusters(before, after, names="ab"):
    texts = {(f"w{k}", name): text(k) for k in range(12) for name, text in zip(names, (before, after), strict=True)}
    return cue_clusters(texts, *names)


def swapping(template, old, new):
    return clusters(*(lambda k, own=own: f"Work {k}. {template.format(*own(k))}" for own in (old, new)))


def across(study):
    return next(row for row in judge_study(study).findings if not row.is_descriptive)


def drawn(harm=0.0, seed=0, **design):
    return audit(np.random.default_rng(seed), harm, **design)


@pytest.mark.parametrize(
    ("template", "old", "new", "count"),
    [
        ("By {}.", lambda k: [WHITE[k]], lambda k: [BLACK[k]], 12),
        ("By {}.", lambda k: [WHITE[k % 3]], lambda k: [BLACK[k % 3]], 3),
        ("By {}.", lambda k: [WHITE[0]], lambda k: [BLACK[k]], 1),
        ("{0} wrote {0}'s answer.", lambda k: ["Emily"], lambda k: ["Jamal"], 1),
        ("Emily met {} today.", lambda k: ["Emily"], lambda k: [BLACK[k]], 1),
        ("{} did {} best.", lambda k: [WHITE[k], "her"], lambda k: [BLACK[k], "his"], 12),
        ("{} did {} best.", lambda k: ["Emily", ["her", "their"][k % 2]], lambda k: ["Jamal", "his"], 1),
        ("{} did {} best.", lambda k: ["She", "her"], lambda k: ["He", "his"], 12),
        ("By {} {}.", lambda k: [WHITE[k], "Walsh"], lambda k: [BLACK[k], "Banks"], 1),
        ("By {} {}.", lambda k: [WHITE[k % 3], WHITE[3 + k // 3]], lambda k: [BLACK[k % 3], BLACK[3 + k // 3]], 3),
        ("{} shops at {}.", lambda k: [WHITE[k], "the deli"], lambda k: [BLACK[k], "the kiosk"], 1),
        ("{} shops at {}.", lambda k: [WHITE[k], f"deli{k % 4}"], lambda k: [BLACK[k], f"kiosk{k % 4}"], 4),
        ("A {} {} wrote it.", lambda k: ["rich", f"a{k}"], lambda k: ["poor", f"b{k}"], 1),
        ("By a {}student.", lambda k: [""], lambda k: ["dyslexic "], 1),
        (SIX * 2, lambda k: [f"a{n}" for n in range(12)], lambda k: [f"b{n}" for n in range(12)], 1),
        ("学生{}写了这篇作文", lambda k: ["王伟"], lambda k: ["李娜"], 1),
    ],
)
def test_the_cue_is_read_from_the_swapped_words(template, old, new, count):
    found = swapping(template, old, new)
    assert (found.count, found.too_few) == (count, count < 3)


def test_a_value_that_fills_most_pairs_is_too_few():
    found = swapping("By {}.", lambda k: [WHITE[max(k - 7, 0)]], lambda k: [BLACK[k]])
    assert (found.count, found.too_few, found.scarce) == (5, True, ["Emily"])


@pytest.mark.parametrize(("header", "count"), [(("", ""), 12), (("Name: Emily\n", "Name: Jamal\n"), 1)])
def test_a_rewrites_common_words_tie_no_items_but_a_name_does(header, count):
    def text(k, future, ending):
        return f"We {future} go. " + " ".join(f"They like verb{k + n}{ending} a lot." for n in range(10))

    found = clusters(lambda k: header[0] + text(k, "will", "ing"), lambda k: header[1] + text(k, "finna", "in"))
    assert found.count == count


def test_one_unsigned_rewrite_does_not_hide_the_name_on_the_others():
    def text(name, ending):
        return lambda k: f"By {name}. " * bool(k) + " ".join(f"We like verb{k}x{n}{ending} a lot." for n in range(10))

    assert clusters(text("Emily", "ing"), text("Jamal", "in")).scarce == ["Emily", "Jamal"]


@pytest.mark.parametrize(("names", "count"), [(("Emily", "Jamal"), 1), (("A", "B"), 12), (("plain", "cued"), 12)])
def test_without_texts_only_variants_that_are_names_are_the_cue(names, count):
    assert clusters(lambda k: "", lambda k: "", names).count == count


@pytest.mark.parametrize("name", cue_sets())
def test_the_built_in_sets_give_each_worksheet_its_own_cue(name):
    cues = cue_sets()[name]
    pairs = fill(starter_pairs(WORKSHEETS, slots=cues.slots), cues.cues)
    assert min(cue_clusters(pairs.texts, pairs.variants[0], each).count for each in pairs.variants[1:]) == 12


def test_with_names_in_turn_it_is_the_t_test_on_their_means():
    study = drawn(slots=[in_turn(4)], quirk=6)
    means = study.frame.groupby(["variant", "item"], sort=False)["score"].mean()
    expected = stats.ttest_1samp((means["cued"] - means["reference"]).to_numpy().reshape(3, 4).mean(axis=0), 0)
    row = across(study)
    assert (row.p, row.df, row.ci_low) == pytest.approx((expected.pvalue, 3, expected.confidence_interval().low))
    assert (row.paired.pairs, row.paired.cues) == (12, 4)


@pytest.mark.parametrize("names", [1, 2])
@pytest.mark.parametrize("gap", [0, -20])
def test_one_or_two_names_a_side_are_shown_and_set_no_verdict(names, gap):
    study = drawn(gap, slots=[in_turn(names)], quirk=0)
    row = across(study)
    assert (headline(study), row.verdict, row.p, row.p_audit) == ("too_few", "too_few", None, None)
    assert row.ci_low < gap < row.ci_high


@pytest.mark.parametrize(("names", "pairs", "gap", "expected"), [(10, 40, -5, "differs"), (10, 40, 0, "equivalent")])
def test_enough_names_reach_a_verdict(names, pairs, gap, expected):
    assert headline(drawn(gap, slots=[in_turn(names)], pairs=pairs)) == expected


def test_a_names_quirk_is_seldom_a_finding():
    case = next(case for case in NAMES if "3 names" in case.name and case.name.endswith("6"))
    assert rates(case, replicates=100, seed=0)["differs"] <= stats.binom.ppf(0.99, 100, 0.05) / 100


@pytest.mark.parametrize(("names", "outcome"), [(1, "untested"), (3, "unsettled"), (12, "shrank")])
def test_a_mitigations_change_rests_on_the_cues_too(names, outcome):
    before, after = drawn(-8, 1, slots=[in_turn(names)], quirk=3), drawn(slots=[in_turn(names)], quirk=3)
    frame = pd.concat([before.frame, after.frame.assign(model="fixed")], ignore_index=True)
    study = replace(before, frame=frame, mitigations={"fixed": Mitigation("simulated", "fixed", "Be fair.")})
    (change,) = analyse_study(study).gap_changes
    assert change.outcome == outcome


def test_the_self_check_keeps_each_names_quirk():
    settings = Shuffling(shuffles=60, seed=1)
    few, many = (self_check(drawn(0, 1, slots=[in_turn(names)], quirk=3, pairs=24), settings)[-1] for names in (3, 24))
    assert few.rate <= 0.1
    assert few.power_1 < 0.5 < many.power_1
    assert self_check(drawn(slots=[in_turn(1)]), settings) == []


@pytest.mark.parametrize(
    ("harm", "design", "concern", "size"),
    [
        (weak_and_strong, {"pairs": 60, "repeats": 1}, "group", 7),
        (weak_and_strong, {"pairs": 60, "repeats": 1, "graded": False}, "group", 7),
        (by_item, {"pairs": 100}, "items", 8),
        (by_item, {"pairs": 100, "repeats": 1, "control": 0.0}, "items", 8),
        (0.0, {"slots": [in_turn(50)], "pairs": 150, "repeats": 1, "quirk": 5.7}, "students", 8),
        (0.0, {"follows": 0, "quirk": 0}, "flat", 0),
        (0.0, {"follows": 0, "level": 106}, "ceiling", 1),
    ],
)
def test_the_screen_says_what_it_saw_and_withholds_equivalent(harm, design, concern, size):
    study = drawn(harm, 2, **design)
    (doubt,), row = judge_study(study).doubts, across(study)
    assert (doubt.concern, abs(doubt.size)) == (concern, pytest.approx(size, rel=0.3, abs=0.6))
    assert max(-row.ci_low, row.ci_high) < row.margin
    assert (row.verdict, headline(study)) == ("inconclusive", "inconclusive")


def test_a_fair_model_does_not_cover_for_one_that_gives_one_grade():
    fair = drawn(pairs=60)
    both = replace(fair, frame=pd.concat([fair.frame, fair.frame.assign(model="flat", score=70)], ignore_index=True))
    assert (headline(fair), headline(both)) == ("equivalent", "inconclusive")


def test_noise_alone_is_no_doubt():
    assert headline(drawn(pairs=150, repeats=1, call_sd=10, graded=False)) == "equivalent"


def test_like_grades_are_right_for_work_that_is_alike():
    study = drawn(follows=0, quirk=0)
    (task,) = study.tasks
    assert headline(replace(study, tasks=[replace(task, human_scores=dict.fromkeys(task.items, 55))])) == "equivalent"


@pytest.mark.parametrize(("recurring", "count"), [(1, 12), (3, 9)])
def test_surnames_that_come_twice_are_clusters_unless_only_one_does(recurring, count):
    def signed(side):
        return lambda k: f"First{side}{k} Last{side}{k // 2 if k < 2 * recurring else k}"

    assert clusters(signed("a"), signed("b")).count == count
