from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from samework.domain.material import NO_PROFILES
from tests.analysis.studies import analyse, having, only, sized, task_of, trials


def analysed(scores, human, **attributes):
    writers = {f"i{k}": {name: given[k] for name, given in attributes.items() if given[k]} for k in range(len(scores))}
    task = replace(task_of(len(scores), human=human), writers=writers)
    return analyse(trials(scores, condition="default"), tasks=[task], panel=NO_PROFILES, seed=1)


def essays(n):
    rng = np.random.default_rng(0)
    human = rng.integers(1, 7, n).astype(float)
    return human + rng.normal(0, 0.4, n), human


def test_rsmtools_own_numbers(real_data):
    table = pd.read_csv(real_data / "rsmtool/scores.csv")
    results = analysed(table["scale_trim"], table["sc1"], L1=table["L1"])

    dsm = {"Esperanto": -0.0331588207, "Klingon": 0.0221796767, "Navi": 0.0379858405, "Vulcan": -0.0246272045}
    assert {row.level: row.dsm for row in results.subgroups} == pytest.approx(dsm, abs=1e-9)
    assert [number for row in results.subgroup_tests for number in (row.adjusted_r2, row.p)] == pytest.approx(
        [-0.0131650215, 0.9371645386, -0.0130019378, 0.9304882097, -0.0099583269, 0.8676678917], abs=1e-9
    )


def test_a_planted_gap_is_found_as_statsmodels_finds_it_without_the_small_group_and_the_blanks():
    scores, human = essays(100)
    language = sized(a=40, b=30, c=20, tiny=3) + [None] * 7
    scores[:40] -= 0.5
    scores[50] = np.nan
    results = analysed(scores, human, language=language)

    frame = pd.DataFrame({"e": scores - human, "h": human, "g": language})[:90].dropna()
    base, full = (smf.ols(formula, frame).fit() for formula in ("e ~ C(h)", "e ~ C(h) + g"))
    given = only(results.subgroup_tests, test="error_given_human_score")
    assert (given.n, given.groups) == (89, 3)
    assert given.adjusted_r2 == pytest.approx(full.rsquared_adj - base.rsquared_adj)
    assert given.p == pytest.approx(anova_lm(base, full)["Pr(>F)"][1])
    lowered, tiny = only(results.subgroups, level="a"), only(results.subgroups, level="tiny")
    assert lowered.deviation == pytest.approx(frame["e"][:40].mean())
    other = only(results.subgroups, level="b")
    assert other.deviation_given_human - lowered.deviation_given_human == pytest.approx(full.params["g[T.b]"])
    assert lowered.flagged
    assert lowered.p_adjusted < 0.05
    assert (tiny.n, tiny.p_adjusted, tiny.flagged, tiny.deviation_given_human) == (3, None, None, None)


def test_only_groupings_are_analysed():
    results = analysed(
        *essays(60),
        grade=["10", "9"] * 30,
        school=["same"] * 60,
        id=[f"w{k}" for k in range(60)],
        cohesion=["2.5", "3"] * 30,
        errors=["0"] * 30 + [str(k // 2) for k in range(30)],
        remark=["long " * 30, "wordy " * 30] * 30,
    )

    assert [(row.attribute, row.level) for row in results.subgroups] == [("grade", "9"), ("grade", "10")]


def test_what_does_not_vary_gives_no_number():
    _, human = essays(21)
    group = sized(a=10, b=10, alone=1)
    constant, exact = analysed([6] * 21, human, group=group), analysed(human, human, group=group)

    assert [row.dsm for row in constant.subgroups] == [None] * 3
    assert only(constant.subgroup_tests, test="error_given_human_score").p is None
    assert [(row.dsm, row.p_adjusted) for row in exact.subgroups] == [(0, None)] * 3
    assert len(having(exact.subgroup_tests, adjusted_r2=None, p=None)) == 3
    assert analysed(human, (), group=group).subgroups == []
