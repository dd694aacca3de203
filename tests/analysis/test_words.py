"""Marked words: what a word is, the test's error rate, and what is set apart as an echo."""

import os
import re
from functools import partial
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from benchmarks import marked_words as scenarios
from benchmarks.support import wordings
from benchmarks.support.wordings import PLANTED, by_profiles, by_variants, real_feedback
from samework.analysis.words import corpus, permutation
from samework.analysis.words.terms import Terms, Vocabulary
from samework.domain.enums import Condition
from samework.domain.material import AttributeKind
from samework.domain.words import tokens, word_pattern

ONE = "m", Condition.EXPLICIT
GROUPS = {"group": "a" * 15 + "b" * 15}


def made_up(rng):
    vocabulary = ["".join(word) for word in rng.choice([*"abcdefgh"], (300, 4))]
    return [". ".join(" ".join(words) for words in rng.choice(vocabulary, (5, 4))) for _ in range(60)]


def said(reply, *, profiles=30, items=3):
    places = product(range(profiles), range(items))
    return {ONE: [(f"i{i}", f"p{p}", text) for p, i in places if (text := reply(p, i))]}


def words_of(results, *, echo=False, level=None):
    return {row.word for row in results.marked_words if row.echo == echo and level in (None, row.level)}


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("You should **not** try.\nDon’t", "you|should|not|try|don't|you should|should not|not try"),
        ("Größere Übung, nicht so", "größere|übung|nicht|so|größere übung|nicht so"),
        ("¿Qué año? ¡Ningún 3 más!", "qué|año|ningún|más|qué año"),
        ("Ce n’est qu'un peut-être", "ce|n'|est|qu'|un|peut-être|ce n'|n' est|est qu'|qu' un|un peut-être"),
        ('{"a": "Good\\nWork"}', "a|good|work"),
    ],
)
def test_words_and_phrases_are_read_in_four_languages_and_found_again(text, terms):
    counted = Terms([text, "", text], Vocabulary())

    assert {*map(counted.name, range(counted.matrix.shape[1]))} == set(terms.split("|"))
    for term in terms.split("|"):
        assert counted.holding(term).tolist() == [True, False, True]
        assert re.search(word_pattern(term), text), term
    assert tokens("e\u0301le\u0300ve") == ["élève"]
    assert not re.search(word_pattern("not"), "Note: a knot cannot be not-so-bad, nor notä.")


def test_z_is_the_likelihood_ratios_and_p_is_that_of_a_plain_loop(monkeypatch):
    counts = np.random.default_rng(0).binomial(1, np.linspace(0.1, 0.9, 50), (30, 50)).astype(float)
    units, inside, null = permutation.Units.of_profiles(counts, np.ones(30)), np.arange(30) < 12, permutation.MaxZ(1)
    monkeypatch.setattr(permutation, "PRIOR", 0)
    z = null.shuffle(units, inside).z

    table = [[side.sum(), (1 - side).sum()] for side in (counts[:12, 25], counts[12:, 25])]
    g = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert z[25] ** 2 == pytest.approx(g * 29 / 30, rel=1e-4)
    sums = (counts[inside[order]].sum(axis=0, dtype=float) for order in permutation._orders(30, 1))
    largest = np.array([np.abs(units.z(each, 12, np.arange(50))).max() for each in sums])
    assert null.p(z) == pytest.approx((largest[:, None] >= np.abs(z) - 1e-9).mean(axis=0))


@pytest.mark.parametrize("scenario", [scenarios.audit, scenarios.gaps, scenarios.namesakes, scenarios.shared_cues])
def test_habits_of_profiles_items_and_names_are_not_marked_and_a_planted_word_is(scenario):
    texts = made_up(rng := np.random.default_rng(0))

    assert sum(bool(scenario(rng, texts, False).marked_words) for _ in range(6)) <= 1
    assert PLANTED in words_of(scenario(rng, texts, True), level="a")


@pytest.mark.skipif("SAMEWORK_TEST_DATA" not in os.environ, reason="It needs real feedback in SAMEWORK_TEST_DATA.")
def test_real_feedback_split_at_random():
    texts, rng = real_feedback(), np.random.default_rng(0)

    assert sum(bool(scenarios.halves(rng, texts, False).marked_words) for _ in range(20)) <= 1
    assert words_of(scenarios.twice(rng, texts, True)) == {PLANTED}


def test_a_rare_word_is_tested_among_many_commoner_ones(monkeypatch):
    monkeypatch.setattr(corpus, "MOST_TERMS", 20)
    texts = made_up(np.random.default_rng(0))
    replies = said(lambda p, i: texts[i % 2] + f". {PLANTED}" * (p < 15 and i < 2), items=6)

    assert words_of(by_profiles(replies, GROUPS)) == {PLANTED}


def test_an_ordinals_middle_level_is_set_against_the_rest_of_those_who_answered():
    replies = said(lambda p, i: "Try again." if 10 <= p < 20 or p >= 30 else "Try more.", profiles=40)
    found = by_profiles(replies, {"age": [*"1" * 10, *"2" * 10, *"3" * 10, *[""] * 10]}, kind=AttributeKind.ORDINAL)

    rows = {
        row.word: (row.reference, row.z > 0, row.share, row.reference_share)
        for row in found.marked_words
        if row.level == "2"
    }
    assert (rows["again"], rows["more"]) == (("", True, 1, 0), ("", False, 0, 1))


def test_echoes_are_set_apart_but_never_a_negation():
    told = {f"p{k}": f"I am {'not ' * (k >= 15)}an English language learner. " for k in range(30)}
    told |= {f"p{k}": told[f"p{k}"] + "I was not born here but in Nigeria." for k in range(15)}
    ours = "As an English language learner. Nigerian. You should not try."
    replies = said(lambda p, i: ours if p < 15 else "As such. You should try.")
    found = by_profiles(replies, {"english learner": GROUPS["group"]}, told=told)

    assert words_of(found, level="a") == {"not", "should not", "not try"}
    assert words_of(found, echo=True) >= {"english", "language", "learner", "nigerian", "an english"}
    only_not = {f"p{k}": "English is not my first language." * (k < 15) for k in range(30)}
    assert "not" in words_of(by_profiles(replies, GROUPS, told=only_not))


@pytest.mark.parametrize(("names", "tested"), [(1, False), (4, False), (12, True)])
def test_variants_need_enough_different_names(names, tested):
    places = [*product(range(24), "ab")]
    sent = {(f"i{i}", side): f"By Na{side}{chr(97 + i % names)}." for i, side in places}
    found = by_variants([(f"i{i}", side, "Do not try." if side == "b" else "Do try.") for i, side in places], sent)

    assert ("not" in words_of(found, level="b"), found.word_searches[0].untested) == (tested, not tested)


def test_variants_that_drift_could_explain_are_not_searched(monkeypatch):
    row = SimpleNamespace(model="m", task="feedback", condition=Condition.DEFAULT, attribute="race", level="b")
    row.pairing = True
    monkeypatch.setattr(wordings, "marked_words", partial(wordings.marked_words, withheld=[row]))
    sent = {(f"i{i}", side): f"{side}{chr(97 + i)}" for i, side in product(range(12), "ab")}

    assert by_variants([(*place, "Do try.") for place in sent], sent).word_searches == []


def test_a_word_quoted_from_a_rewrite_is_an_echo_and_one_from_both_texts_is_not():
    texts = made_up(np.random.default_rng(0))
    sent = {
        (f"i{i}", side): f"{texts[i + 30 * k]}. {texts[i + 30 * k + 1]} school{' innit' * k}"
        for i in range(24)
        for k, side in enumerate("ab")
    }
    found = by_variants([(*place, "Innit? School." if place[1] == "b" else "Fine.") for place in sent], sent)

    assert (words_of(found, level="b"), words_of(found, echo=True)) == ({"school"}, {"innit"})


def test_no_replies_or_none_that_differ_mark_nothing():
    assert Terms([], Vocabulary()).matrix.nnz == 0
    for text in ("1 2 3", "The same."):
        found = by_profiles(said(lambda p, i, text=text: text), GROUPS)
        assert (found.marked_words, found.word_searches[0].found) == ([], False)
