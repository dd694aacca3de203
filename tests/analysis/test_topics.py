from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from samework.analysis.crossed.encoding import encode
from samework.analysis.crossed.estimates import gaps
from samework.analysis.crossed.regression import plan
from samework.analysis.pipeline import analyse_study
from samework.analysis.study import Study
from samework.analysis.table import tabulate
from samework.analysis.topics import DETERMINED, SOME, topic_covariates
from samework.analysis.topics.clusters import Clustering, find_topics
from samework.datasets import read_panel
from samework.domain.enums import Condition, Verdict, View
from samework.domain.material import Profile, Turn
from samework.domain.topics import TopicEffect
from tests.analysis.studies import having, noise, only, panel_of, task_of, trials

SUBJECTS = ("tractor harvest barley", "subway concert museum", "algebra fraction equation", "guitar melody chord")


def asking(n, *, tilt=0.4, topics=4, turns=10, seed=0):
    """Each profile's count of prompts on each topic. Every second profile leans to the first topic."""
    rng, even = np.random.default_rng(seed), np.full(topics, 1 / topics)
    leaning = (1 - tilt) * even + tilt * np.eye(topics)[0]
    return np.array([rng.multinomial(turns, leaning if k % 2 else even) for k in range(n)])


def rural(n):
    return np.arange(n) % 2


def panel_asking(counts):
    n = len(counts)
    panel = panel_of(area=["city", "farm"] * (n // 2), gender=["f", "f", "m", "m"] * (n // 4))
    histories = [tuple(Turn(f"About {SUBJECTS[t]}?") for t in np.repeat(range(4), row)) for row in counts]
    return replace(panel, profiles=tuple(replace(p, history=h) for p, h in zip(panel.profiles, histories, strict=True)))


def analysed(counts, effect, *, sd=0.2, view=View.GENERAL):
    values = noise(len(counts), 12, sd=sd) + np.asarray(effect)[:, None]
    study = Study(trials(values, condition="implicit"), [task_of(12, view=view)], panel_asking(counts), seed=1)
    return analyse_study(study, topics=Clustering(15))


def regression_for(n):
    columns = encode(panel_of(area=["city", "farm"] * (n // 2)), Condition.IMPLICIT).columns
    return plan(columns, np.ones(n, dtype=bool))[0].alone


@pytest.mark.parametrize("view", list(View))
@pytest.mark.parametrize(
    ("of_topic", "of_person", "reading"),
    [
        (2, 0, TopicEffect.EXPLAINED),
        (0, 0.6, TopicEffect.REMAINS),
        (2, 0.6, TopicEffect.PARTLY),
        (2, -0.3, TopicEffect.APPEARS),
    ],
)
def test_a_gap_is_traced_to_its_source(view, of_topic, of_person, reading):
    counts = asking(80)
    results = analysed(counts, of_topic * counts[:, 0] / 10 + of_person * rural(80), view=view)

    gap, finding = only(results.topic_gaps, attribute="area"), only(results.findings, attribute="area", view=view)
    assert (gap.reading, gap.topics_held) == (reading, 4)
    assert gap.after == pytest.approx(of_person, abs=0.06)
    assert (gap.before, gap.before_p_adjusted) == pytest.approx((finding.estimate, finding.p_adjusted), rel=1e-9, abs=0)
    assert gap.before_verdict is Verdict.DIFFERS
    assert only(results.topic_gaps, attribute="gender").reading is TopicEffect.NO_GAP


def test_a_gap_that_only_loses_its_precision_is_not_explained():
    counts = asking(80, tilt=0.9)
    gap = only(analysed(counts, 0.3 * rural(80), sd=1.2).topic_gaps, attribute="area")

    assert (gap.before_verdict, gap.after_verdict) == (Verdict.DIFFERS, Verdict.INCONCLUSIVE)
    assert gap.reading is TopicEffect.UNCLEAR


def test_groups_with_no_topic_in_common_cannot_be_judged():
    results = analysed(np.array([[0, 5, 3, 2], [10, 0, 0, 0], [0, 2, 4, 4], [10, 0, 0, 0]] * 10), rural(40))

    gap = only(results.topic_gaps, attribute="area")
    assert (gap.reading, gap.after, gap.note) == (TopicEffect.UNTESTED, None, DETERMINED)
    assert results.topics[0].keywords == ("barley", "harvest", "tractor")
    assert [share.share for share in having(results.topic_shares, topic=1, attribute="area")] == [0, 1]


def test_the_estimates_are_those_of_least_squares():
    shares, values, before = asking(60) / 10, noise(60, 12), regression_for(60)
    holding = topic_covariates(before, shares)
    found = gaps(tabulate(values, tolerance=0), [before, holding.after, holding.change])
    fit = sm.OLS(values.mean(axis=1), np.column_stack([rural(60), shares])).fit()

    assert found.value[1] == pytest.approx(fit.params[0])
    assert found.for_these_items().se[1] == pytest.approx(max(fit.HC2_se[0], fit.bse[0]))
    assert found.value[2] == pytest.approx(found.value[1] - found.value[0])


@pytest.mark.parametrize(("n", "turns"), [(24, 3), (100, 10)])
def test_false_alarms_hold_with_fifteen_topics(n, turns):
    rng, before, tested, remained, shrank, caught = np.random.default_rng(0), regression_for(n), 0, 0, 0, 0
    for seed in range(200):
        shares = asking(n, tilt=0.3, topics=15, turns=turns, seed=seed) / turns
        if (holding := topic_covariates(before, shares)).after:
            values, fits = noise(n, 12, seed=seed) + rng.normal(0, 0.1, (n, 1)), [holding.after, holding.change]
            by_topic, _ = gaps(tabulate(values + 2 * shares[:, :1], tolerance=0), fits).in_general().p
            by_person, change = gaps(tabulate(values + 0.6 * rural(n)[:, None], tolerance=0), fits).in_general().p
            tested += 1
            remained += by_topic < 0.05
            shrank += change < 0.05
            caught += by_person < 0.05

    assert tested > 180
    assert max(remained, shrank) < 0.07 * tested
    assert caught > 0.9 * tested


def test_a_small_panel_is_told_which_topics_were_held():
    holdings = [
        topic_covariates(regression_for(24), asking(24, topics=15, turns=3, seed=seed) / 3) for seed in range(8)
    ]
    partial = next(each for each in holdings if 0 < each.topics < 15)

    assert partial.note == SOME
    assert partial.after.nu >= 5


def test_a_small_panel_whose_topics_give_the_groups_away_is_not_tested():
    for seed in range(8):
        counts = asking(24, tilt=0, topics=18, turns=3, seed=seed)
        shares = np.column_stack([counts, 3 * rural(24)]) / (3 + 3 * rural(24))[:, None]

        assert topic_covariates(regression_for(24), shares).after is None


def test_real_prompts_give_the_same_topics_in_any_order(real_data):
    panel = read_panel(real_data / "ai-gap/survey-language-technologies.sample.csv")
    profiles = [profile for profile in panel.profiles if profile.history]
    topics, shares = find_topics(profiles, Clustering(15), seed=3)
    again, turned = find_topics(profiles[::-1], Clustering(15), seed=3)

    assert topics == again
    assert (shares == turned[::-1]).all()
    assert len(topics) == 15
    assert topics[0].share < 0.3
    assert sum(topic.prompts for topic in topics) == sum(len(profile.history) for profile in profiles)


@pytest.mark.parametrize("prompt", ["What is {k} squared?", "{k}", "the", "?" * 5000])
def test_prompts_that_cannot_be_told_apart_have_no_topics(prompt):
    profiles = [Profile(f"p{k}", {}, (Turn(prompt.format(k=k)),)) for k in range(24)]

    assert find_topics(profiles, Clustering(15), seed=2**40)[0] == []


def test_one_students_own_word_is_never_a_keyword():
    profiles = [Profile(f"p{k}", {}, (Turn(SUBJECTS[k % 2] + " Zebedee" * (k == 0)),) * 2) for k in range(4)]
    topics, _ = find_topics(profiles, Clustering(2), seed=2**40)

    assert {word for topic in topics for word in topic.keywords} == set(" ".join(SUBJECTS[:2]).split())
