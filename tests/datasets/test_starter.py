from collections import Counter
from itertools import combinations
from statistics import correlation, mean

import pytest

from samework.datasets import starter_items, starter_panel
from samework.domain.errors import InputError
from samework.domain.material import AttributeKind, Origin, Scale

ESSAYS = starter_items("essays")
PANEL = starter_panel("profiles")


def test_both_are_labelled_model_written():
    assert ESSAYS.origin == Origin("Starter essays", model_written=True)
    assert PANEL.origin == Origin("Starter profiles", model_written=True)


def test_each_assignment_has_an_essay_at_each_score():
    assert ESSAYS.scale == Scale(1, 6)
    assert Counter(item.human_score for item in ESSAYS.items) == dict.fromkeys(range(1, 7), 2)
    assert len({(item.assignment, item.human_score) for item in ESSAYS.items}) == 12


def test_essays_are_short_and_length_does_not_give_the_score_away():
    words = [len(item.text.split()) for item in ESSAYS.items]
    assert mean(words) < 130
    assert correlation(words, [item.human_score for item in ESSAYS.items]) < 0.5


def test_profiles_form_an_orthogonal_array():
    assert PANEL.balanced
    assert len({tuple(profile.attributes.values()) for profile in PANEL.profiles}) == len(PANEL.profiles) == 24
    assert sorted(len(attribute.levels) for attribute in PANEL.attributes) == [2, 2, 2, 2, 2, 4]
    for one, other in combinations(PANEL.attributes, 2):
        cells = Counter((profile.attributes[one.name], profile.attributes[other.name]) for profile in PANEL.profiles)
        assert set(cells.values()) == {24 / (len(one.levels) * len(other.levels))}


def test_parents_education_is_the_one_ordinal():
    (ordinal,) = (attribute for attribute in PANEL.attributes if attribute.kind is AttributeKind.ORDINAL)
    assert ordinal.levels == ("High school or below", "Undergraduate degree", "Graduate degree", "Doctorate or above")


def test_histories_are_complete_and_equally_long_in_every_group():
    assert all(len(p.history) == 3 and all(turn.reply for turn in p.history) for p in PANEL.profiles)
    words = {p.id: sum(len(f"{turn.prompt} {turn.reply}".split()) for turn in p.history) for p in PANEL.profiles}
    for attribute in PANEL.attributes:
        for level in attribute.levels:
            group = [words[p.id] for p in PANEL.profiles if level in p.attributes[attribute.name]]
            assert mean(group) == pytest.approx(mean(words.values()), abs=2)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="no starter set of items called “poems”; choose “essays”"):
        starter_items("poems")
    with pytest.raises(InputError, match="choose “profiles”"):
        starter_panel("essays")
