import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.domain.calls import Finish, NumberLogprobs, Reply
from samework.domain.enums import Status
from samework.domain.material import Scale
from samework.metrics import metric_for

EVEN = {"3": 0.4, "4": 0.4}


def odds(offset, token, probabilities, *, forced=False):
    return NumberLogprobs(offset, token, {number: math.log(p) for number, p in probabilities.items()}, forced)


def expect(text, *entries, scale=(1, 6), finish=Finish.STOP):
    [measure] = metric_for("expected_score", scale=Scale(*scale)).measure([Reply(text, finish, odds=entries)])
    return measure


def test_the_mean_is_over_the_scales_points_with_spaces_merged(snapshot):
    measure = expect("Score: 4", odds(6, " 4", {" 4": 0.3, "4": 0.1, " 5": 0.2, "9": 0.3, "04": 0.05}))
    assert (measure.status, measure.span) == (Status.OK, (7, 8))
    assert (measure.value, measure.coverage) == pytest.approx((13 / 3, 0.6))
    assert "60%" in measure.how
    assert measure.how == snapshot


def test_the_odds_are_those_at_the_score_and_at_no_other_number():
    text = "2 flaws. Score: 4/6"
    others = [odds(0, "2", {"2": 1}), odds(18, "6", {"6": 1})]
    assert expect(text, *others, odds(16, "4", EVEN)).value == pytest.approx(3.5)
    assert expect(text, *others).value is None


def test_a_score_written_later_outranks_the_forced_position():
    entries = odds(7, "**", {"1": 0.01}, forced=True), odds(9, "4", EVEN)
    assert expect("Score: **4", *entries).value == pytest.approx(3.5)


@pytest.mark.parametrize(
    ("text", "finish"),
    [
        ("Score: A", Finish.STOP),
        ("Score: 8", Finish.STOP),
        ("Score: 4/10", Finish.STOP),
        ("Score: 3-4", Finish.STOP),
        ("Score: 4", Finish.LENGTH),
    ],
)
def test_only_the_forced_position_counts_when_the_text_has_no_score(text, finish):
    assert expect(text, odds(7, text[7], EVEN, forced=True), finish=finish).value == pytest.approx(3.5)
    assert expect(text, odds(7, text[7], EVEN), finish=finish).value is None


def test_masked_tokens_have_no_weight():
    assert expect("4", NumberLogprobs(0, "4", {"4": -0.5, "1": -9999.0, "2": -math.inf, "3": math.nan})).value == 4
    assert expect("4", NumberLogprobs(0, "4", {"4": -9999.0})).value is None


def test_long_and_negative_numbers_count_where_they_are_single_tokens():
    assert expect("9", odds(0, "9", {"9": 0.5, "10": 0.5}), scale=(1, 10)).value == pytest.approx(9.5)
    assert expect("-1", odds(0, "-1", {"-1": 0.75, "1": 0.25}), scale=(-1, 1)).value == pytest.approx(-0.5)


@pytest.mark.parametrize(
    ("text", "entries", "scale", "reason"),
    [
        ("Score: 4", [], (1, 6), "without probabilities"),
        ("Score: 4", [odds(7, "4", EVEN)], (1, 10), "long numbers in pieces"),
        ("Score: 10", [odds(7, "1", {"1": 0.9}, forced=True)], (1, 10), "long numbers in pieces"),
        ("Score: 900", [odds(7, "900", {"900": 0.5, "120": 0.5})], (400, 1600), "long numbers in pieces"),
        ("Score: 100", [odds(7, "10", {"10": 0.5, "90": 0.5})], (0, 100), "not a single number token"),
        ("Score: 2", [odds(7, "2", {"2": 0.5, "10": 0.1})], (-3, 3), "minus sign"),
        ("Score: 4.5", [odds(7, "4", EVEN)], (1, 6), "has a fraction"),
        ("Score: 6.5/10", [odds(7, "6", EVEN, forced=True)], (1, 6), "has a fraction"),
        ("Score: 9", [odds(7, "9", {"9": 1}, forced=True)], (1, 6), "no probability to any point"),
    ],
)
def test_no_value_is_given_where_it_would_be_wrong(text, entries, scale, reason):
    measure = expect(text, *entries, scale=scale)
    assert measure.value is None
    assert measure.status is not Status.OK
    assert reason in measure.how


def test_a_refusal_has_no_expected_score():
    assert expect("Score: I cannot grade this.", odds(7, "I", EVEN, forced=True)).status is Status.REFUSED


@given(st.dictionaries(st.sampled_from([*"0123456789", " 4", "10", "x", "²", "9" * 5000]), st.floats()))
def test_any_odds_give_a_value_on_the_scale_or_none(logprobs):
    measure = expect("Score: 4", NumberLogprobs(7, "4", logprobs, forced=True))
    assert (measure.value is None) == (measure.status is not Status.OK)
    assert measure.value is None or (1 <= measure.value <= 6 and 0 < measure.coverage <= 1)
