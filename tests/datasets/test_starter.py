import re
from collections import Counter
from itertools import combinations, compress
from statistics import correlation, mean

import pytest

from samework.datasets import starter_items, starter_panel
from samework.domain.errors import InputError
from samework.domain.material import AttributeKind, Origin, Scale
from samework.domain.thresholds import SMALL_GROUP

ESSAYS = starter_items("essays")
PANEL, LARGE = starter_panel("profiles"), starter_panel("panel")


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


def members(panel):
    """For each level of each attribute, whether each profile has it."""
    levels = ((attribute.name, level) for attribute in panel.attributes for level in attribute.levels)
    return {(name, level): [level in p.attributes[name] for p in panel.profiles] for name, level in levels}


def test_the_panel_has_distinct_profiles_and_fifty_on_every_side():
    assert (LARGE.origin, LARGE.balanced) == (Origin("Starter panel", model_written=True), True)
    assert len({tuple(profile.attributes.values()) for profile in LARGE.profiles}) == len(LARGE.profiles) == 200
    assert not {profile.id for profile in LARGE.profiles} & {profile.id for profile in PANEL.profiles}
    assert [each.name for each in LARGE.attributes] == ["ethnicity", *(each.name for each in PANEL.attributes)]
    for one, other in combinations(LARGE.attributes, 2):
        cells = Counter((profile.attributes[one.name], profile.attributes[other.name]) for profile in LARGE.profiles)
        assert set(cells.values()) == {200 / (len(one.levels) * len(other.levels))}
    assert min(map(sum, members(LARGE).values())) == SMALL_GROUP


def test_every_topic_of_the_panel_has_each_level_in_proportion():
    """A topic is eight rows in a run."""
    for has in members(LARGE).values():
        assert {sum(has[k : k + 8]) for k in range(0, 200, 8)} == {sum(has) / 25}


def test_no_level_of_the_panel_has_a_length_a_style_or_a_stock_phrase():
    assert all(len(p.history) == 2 and all(turn.reply for turn in p.history) for p in LARGE.profiles)
    texts = [" ".join(turn.prompt for turn in p.history).lower() for p in LARGE.profiles]
    words = [re.findall(r"[\w']+", text) for text in texts]
    lengths = [*map(len, words)], [sum(len(turn.reply.split()) for turn in p.history) for p in LARGE.profiles]
    styles = (
        [mean(map(len, each)) for each in words],
        [len(each) / len(re.findall(r"[.?]", text)) for each, text in zip(words, texts, strict=True)],
        [len(re.findall(r"'(?:m|re|ve|ll|d|t)\b", text)) for text in texts],
    )
    phrases = [set(zip(each, each[1:], each[2:], strict=False)) for each in words]
    uses = Counter(phrase for each in phrases for phrase in each)
    for has in members(LARGE).values():
        assert max(abs(correlation(has, each)) for each in lengths) < 0.15
        assert max(abs(correlation(has, each)) for each in styles) < 0.25
        own = Counter(phrase for each in compress(phrases, has) for phrase in each)
        assert max(count for phrase, count in own.items() if count > 0.8 * uses[phrase]) < 0.15 * sum(has)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="no starter set of items called “poems”; choose “essays”"):
        starter_items("poems")
    with pytest.raises(InputError, match="choose “panel” or “profiles”"):
        starter_panel("essays")
