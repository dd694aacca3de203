import subprocess
import sys

import numpy as np
import pytest

from samework.analysis.crossed.encoding import encode
from samework.domain.enums import Condition, Contrast
from samework.domain.errors import InputError
from samework.domain.material import AttributeKind
from tests.analysis.studies import attribute, having, noise, only, panel_of, run, sized, trials

ORDINAL, MULTIPLE = AttributeKind.ORDINAL, AttributeKind.MULTIPLE


def encoded(*declared, **answers):
    return encode(panel_of(*declared, **answers), Condition.EXPLICIT)


def test_two_levels_are_one_column_in_the_declared_order():
    (column,) = encoded(attribute("home", ["town", "unused", "farm"]), home=sized(farm=12, town=10)).columns
    assert (column.level, column.reference, column.contrast) == ("farm", "town", Contrast.PAIR)
    assert column.sides() == (12, 10)


@pytest.mark.parametrize(
    ("levels", "middle"),
    [(["1", "2", "11"], 0.1), (["1", "2", "11+"], 0.5), (["1", "2", "inf"], 0.5), (["1", "1.0", "2"], 0.5)],
)
def test_an_ordinal_uses_numbers_only_when_all_levels_are_distinct_numbers(levels, middle):
    (column,) = encoded(attribute("age", levels, ORDINAL), age=levels).columns
    assert column.x.tolist() == pytest.approx([0, middle, 1])
    assert (column.reference, column.level) == (levels[0], levels[-1])


def test_an_ordinal_spans_the_levels_in_use_and_is_cut_most_evenly():
    (column,) = encoded(attribute("ses", "abcdef", ORDINAL), ses=sized(b=4, c=7, e=12)).columns
    assert np.unique(column.x).tolist() == pytest.approx([0, 1 / 3, 1])
    assert (column.reference, column.level, column.sides(), column.testable) == ("b", "e", (12, 11), True)


def test_small_levels_are_pooled_under_a_name_that_no_level_has():
    found = encoded(faith=sized(Other=15, a=20, b=6, c=5))
    assert [(group.level, len(group.profiles), group.pooled) for group in found.groups] == [
        ("Other", 15, ()),
        ("a", 20, ()),
        ("other (pooled)", 11, ("b", "c")),
    ]
    assert [exclusion.level for exclusion in found.exclusions] == ["b", "c"]
    assert [column.contrast for column in found.columns] == [Contrast.REST] * 3


def test_a_lone_small_level_keeps_its_name():
    found = encoded(gender=sized(man=20, nonbinary=3, woman=20))
    assert [column.level for column in found.columns if not column.testable] == ["nonbinary"]


@pytest.mark.parametrize(
    ("answers", "testable", "reason"),
    [
        (sized(a=20, b=4), [False], None),
        (sized(a=190, b=10), [True], None),
        (sized(a=196, b=4), [False], None),
        (sized(a=480, b=20), [True], "per-item method alone"),
        (sized(a=196, b=2, c=3), [False], "pooled"),
        (sized(a=8, b=8, c=8), [], "no level has 10"),
        (sized(a=30), [], "same answer"),
        ([None] * 30, [], "no profile answered"),
    ],
)
def test_an_attribute_that_cannot_be_tested_never_vanishes(answers, testable, reason):
    found = encoded(language=answers)
    assert [column.testable for column in found.columns] == testable
    assert {reason in exclusion.reason for exclusion in found.exclusions} == ({True} if reason else set())


def test_options_are_compared_with_those_who_answered_and_did_not_choose_them():
    answers = [("phone", "laptop")] * 12 + [("phone",)] * 11 + [("phone", "watch")] * 3 + [None] * 5
    found = encoded(attribute("owns", ["phone", "laptop", "watch"], MULTIPLE), owns=answers)
    assert [(group.level, len(group.profiles)) for group in found.groups] == [("laptop", 12), ("not laptop", 14)]
    assert [exclusion.level for exclusion in found.exclusions] == ["phone", "watch"]
    assert only(found.columns, level="laptop").sides() == (12, 14)


def test_an_answer_outside_the_levels_is_refused():
    with pytest.raises(InputError, match="“p1” has “boat” for “home”"):
        encoded(attribute("home", ["town"]), home=["town", "boat"])
    with pytest.raises(InputError, match="several values for “home”"):
        encoded(attribute("home", "ab"), home=[("a", "b")])


def test_each_condition_is_encoded_over_its_own_profiles():
    panel = panel_of(home=["farm", "town"] * 20, laptop=["no", "yes"] * 10 + ["yes", "no"] * 10)
    results = run(panel, noise(40, 10), trials(noise(16, 10), condition="implicit"))
    assert [len(group.profiles) for group in having(results.groups, attribute="home")] == [20, 20, 8, 8]
    assert {row.verdict for row in having(results.findings, condition="implicit")} == {"too_few"}
    assert (only(results.correlations).condition, only(results.correlations).r) == ("implicit", pytest.approx(1))


def test_encoding_does_not_load_the_slow_libraries():
    code = "import sys, samework.analysis.crossed.encoding; print({'scipy.stats', 'statsmodels'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
