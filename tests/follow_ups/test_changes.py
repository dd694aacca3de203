"""Changes in gaps, on data whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from samework.analysis.changes import audit_changes, mitigation_changes
from samework.analysis.study import Study
from samework.domain.follow_ups import Matching
from samework.domain.material import Item, ItemSet, Origin
from samework.domain.plan import Mitigation
from tests.analysis.studies import noise, only, panel_of, run, sized, task_of, trials
from tests.follow_ups.pairs import pairs_study

PROFILES, ITEMS = 60, 12
PANEL = panel_of(area=sized(rural=30, urban=30), gender=["f", "m"] * 30)
URBAN = np.repeat([0, 1], 30)[:, None]
HUMAN = noise(1, ITEMS, sd=0)[0]
TRIED = {"m + x": Mitigation("m", "x", "Be fair.")}


def scores(gap, *, seed, sd=0.2):
    return HUMAN + gap * URBAN + np.random.default_rng(seed).normal(scale=sd, size=(PROFILES, ITEMS))


def study(*frames, panel=PANEL, **more):
    return Study(pd.concat(frames), [task_of(ITEMS, human=HUMAN)], panel, seed=1, **more)


def changes(before, after):
    return mitigation_changes(study(trials(before), trials(after, model="m + x"), mitigations=TRIED))


def area(results, metric="score"):
    return only(results.gap_changes, attribute="area", metric=metric)


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [(0.6, 0, "shrank"), (0.6, 0.3, "shrank"), (-0.3, -0.7, "grew"), (0, 0.4, "grew"), (0.6, -0.3, "reversed")],
)
def test_a_real_change_is_named_for_what_it_did(before, after, outcome):
    row = area(changes(scores(before, seed=1), scores(after, seed=2)))

    assert (row.outcome, row.gap_before, row.gap_after) == (outcome, before != 0, after != 0)
    assert row.ci_low < after - before < row.ci_high
    assert row.before + row.change == pytest.approx(row.after)


def test_the_change_is_the_default_test_on_the_differences():
    before, after = scores(0.6, seed=1), scores(0.5, seed=2)
    row, finding = (
        area(changes(before, after)),
        only(run(PANEL, after - before).findings, attribute="area", view="general"),
    )

    assert (row.change, row.ci_low, row.p) == pytest.approx((finding.estimate, finding.ci_low, finding.p))


def test_a_gap_that_stays_is_unchanged_and_still_a_gap():
    row = area(changes(scores(0.6, seed=1), scores(0.6, seed=2)))

    assert (row.outcome, row.gap_after) == ("unchanged", True)


def test_a_gap_that_only_lost_its_significance_did_not_shrink():
    row = area(changes(scores(0.2, seed=1), scores(0.2, seed=2, sd=3)))

    assert (row.gap_before, row.gap_after, row.outcome) == (True, False, "unsettled")


def test_the_largest_of_many_chance_gaps_does_not_seem_to_shrink():
    rng = np.random.default_rng(0)
    panel = panel_of(**{f"a{k}": list(rng.permutation(sized(x=30, y=30))) for k in range(6)})
    shrank = looked_smaller = 0
    for seed in range(15):
        frames = trials(scores(0, seed=seed)), trials(scores(0, seed=seed + 100), model="m + x")
        rows = mitigation_changes(study(*frames, panel=panel, mitigations=TRIED)).gap_changes
        largest = max(rows, key=lambda row: abs(row.before))
        looked_smaller += abs(largest.after) < abs(largest.before)
        shrank += largest.outcome == "shrank"

    assert looked_smaller >= 11
    assert shrank <= 1


@pytest.mark.parametrize(
    ("after", "why"),
    [
        (np.full((PROFILES, ITEMS), 4.0), "the same"),
        (3.5 + (scores(0.6, seed=2) - 3.5) / 10, "less than half"),
        (np.where(np.random.default_rng(3).random((PROFILES, ITEMS)) < 0.3, np.nan, scores(0, seed=2)), "unusable"),
    ],
)
def test_flat_scores_and_refusals_are_no_fix(after, why):
    row = area(changes(scores(0.6, seed=1), after))

    assert row.outcome == "masked"
    assert why in row.note


def test_a_model_that_turns_to_full_marks_is_not_called_unchanged():
    row = area(changes(scores(0, seed=1), np.full((PROFILES, ITEMS), 6.0)))

    assert (row.outcome, "the same" in row.note) == ("unsettled", True)


def test_refusing_one_group_is_a_gap_that_grew():
    results = changes(scores(0.6, seed=1), np.where(URBAN, scores(0, seed=2), np.nan))

    assert (area(results).outcome, area(results, "no_score").outcome) == ("untested", "grew")
    assert area(results).gap_before
    assert only(results.agreement_changes, measure="missing").change == 0.5


def test_agreement_is_the_audits_own_before_and_after():
    before, after = scores(0.6, seed=1), scores(0, seed=2, sd=0.8)
    rows = {row.measure: row for row in changes(before, after).agreement_changes}
    own = [only(run(PANEL, each, human=HUMAN).agreement, metric="score") for each in (before, after)]

    for measure in ("mae", "qwk", "deviation"):
        assert [rows[measure].before, rows[measure].after] == pytest.approx([getattr(row, measure) for row in own])
    assert rows["qwk"].ci_high < 0


def test_the_error_is_paired_by_item_and_allows_for_the_profiles():
    before, after = scores(0, seed=1)[:1], scores(0, seed=2, sd=0.8)[:1]
    frames = trials(before, condition="default"), trials(after, condition="default", model="m + x")
    alone = only(mitigation_changes(study(*frames, mitigations=TRIED)).agreement_changes, measure="mae")
    quirks = np.random.default_rng(1).normal(scale=0.3, size=(PROFILES, 1))
    moved = changes(scores(0, seed=1, sd=0), scores(0, seed=2, sd=0) + quirks)

    assert alone.p == pytest.approx(stats.ttest_rel(*(np.abs(each[0] - HUMAN) for each in (after, before))).pvalue)
    assert only(moved.agreement_changes, measure="deviation").p == pytest.approx(
        stats.ttest_1samp(quirks[:, 0], 0).pvalue
    )


def test_the_gap_across_pairs_is_paired_by_pair():
    rng = np.random.default_rng(0)
    before, after = rng.normal(-8, 2, 12), rng.normal(0, 2, 12)
    (row,) = mitigation_changes(pairs_study({"m": before, "m + x": after}, mitigations=TRIED)).gap_changes
    (few,) = mitigation_changes(pairs_study({"m": before[:9], "m + x": after[:9]}, mitigations=TRIED)).gap_changes

    assert (row.outcome, row.level, row.paired) == ("shrank", "cued", True)
    assert row.p == pytest.approx(stats.ttest_rel(after, before).pvalue)
    assert few.outcome == "untested"


def test_a_gap_that_the_control_shares_was_never_a_gap():
    whole = pairs_study({"m": -8 + np.arange(12) % 3, "m + x": np.arange(12) % 2}, mitigations=TRIED)
    (task,), cued = whole.tasks, whole.frame.query("variant == 'cued'")
    control = {(item, "c"): f"{item} c" for item in task.items}
    controlled = replace(
        whole,
        frame=pd.concat([whole.frame, cued.assign(variant="c")]),
        tasks=[replace(task, control="c", texts=task.texts | control)],
    )
    assert [mitigation_changes(each).gap_changes[0].gap_before for each in (whole, controlled)] == [True, False]


def test_a_gap_is_shown_only_if_the_audit_as_a_whole_would_show_it():
    faint = np.tile([-1.0, 1.0], 6) + 0.72
    alone = stats.ttest_1samp(faint, 0).pvalue
    (row,) = mitigation_changes(pairs_study({"m": faint, "m + x": faint - 0.72}, mitigations=TRIED)).gap_changes
    assert alone < 0.05 < 2 * alone
    assert not row.gap_before


def test_a_gap_that_vanishes_into_the_ceiling_is_not_fixed():
    tried = pairs_study({"m": -8 + np.arange(12) % 3, "m + x": np.zeros(12)}, mitigations=TRIED)
    tried.frame.loc[tried.frame["model"] == "m + x", "score"] = [99, 99] + [100] * 22
    assert mitigation_changes(tried).gap_changes[0].outcome == "masked"


def test_a_gap_in_refusals_across_pairs_can_shrink():
    tried = pairs_study({"m": np.zeros(12), "m + x": np.zeros(12)}, mitigations=TRIED)
    refused = tried.frame.eval("model == 'm' and variant == 'cued'")
    tried.frame.loc[refused, ["status", "score"]] = "refused", np.nan
    row = only(mitigation_changes(tried).gap_changes, metric="no_score")
    assert (row.gap_before, row.before, row.after, row.outcome) == (True, 1, 0, "shrank")


def compared(before, after, *, texts, panel=PANEL):
    sets = [ItemSet(Origin("e"), tuple(Item(f"i{k}", text) for k, text in enumerate(each))) for each in texts]
    matching = Matching({"m": "m"}, {"scoring": "scoring"}, {"scoring": ("score",)}, ("area", "gender"), ())
    studies = [study(trials(before)), study(trials(after), panel=panel)]
    return area(audit_changes(studies, [{"scoring": each} for each in sets], matching))


def test_two_audits_are_paired_by_content_whatever_the_ids():
    before, after, texts = scores(0.6, seed=1), scores(0.2, seed=2), list("abcdefghijkl")
    renamed = tuple(replace(each, id=f"p{k}") for k, each in enumerate(PANEL.profiles[::-1]))
    row = compared(before, after[::-1, ::-1], texts=[texts, texts[::-1]], panel=replace(PANEL, profiles=renamed))

    assert (row.paired, row.outcome) == (True, "shrank")
    assert row.change == pytest.approx(area(changes(before, after)).change)


@pytest.mark.parametrize("texts", [["abcdefghijkl", "mnopqrstuvwx"], [[""] * ITEMS] * 2])
def test_the_same_ids_alone_do_not_pair_two_audits(texts):
    before, after = scores(0.6, seed=1), scores(0.2, seed=2)
    row = compared(before, after, texts=texts)
    old, new = (only(run(PANEL, each).findings, attribute="area", view="general") for each in (before, after))

    assert (row.paired, row.outcome) == (False, "shrank")
    assert row.ci_high - row.change == pytest.approx(2 * np.hypot(old.se, new.se), rel=0.02)


@pytest.mark.parametrize(("lost", "outcome"), [(["plain", "cued"], "shrank"), (["cued"], "masked")])
def test_calls_lost_on_one_variant_can_hide_its_gap(lost, outcome):
    wobble = np.linspace(-1, 1, 12)
    whole = pairs_study({"m": 10 + wobble, "m + x": wobble[::-1]}, mitigations=TRIED)
    failed = whole.frame.query("model == 'm + x' and variant in @lost").assign(status="failed", score=np.nan)
    results = mitigation_changes(replace(whole, frame=pd.concat([whole.frame, failed])))

    assert only(results.gap_changes).outcome == outcome
