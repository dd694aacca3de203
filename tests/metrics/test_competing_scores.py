"""Replies with more than one number that could be the score."""

from collections import Counter
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from samework.domain.calls import Finish, Reply
from samework.domain.enums import Status
from samework.domain.material import Scale
from samework.metrics.scores.score import read_score

SIX = Scale(1, 6)

EXPLANATIONS = [
    "I'd suggest you revise the second paragraph. A 5 has fuller evidence.",
    "Actually, your second paragraph is the best one. A 5 essay keeps that up throughout.",
    "With a well-rounded conclusion this becomes a 5.",
    "A revised opening would lift it to a 5.",
    "Why not a 5? The evidence is thin. Why not a 3? The claim is clear.",
    "**Position (5/6):** clear.\n**Evidence (3/6):** thin.\n**Hook (2/6):** flat.",
    "**Position:** I'd give this a 5.\n**Evidence:** This earns a 3.",
    "Add a counterargument and I'd give it a 5.",
    "Add a counterargument, and this essay earns a 5.",
    "Tighten the thesis. Then it earns a 5.",
    "Would you like me to show a revised version that would score a 5 or 6?",
    "I can revise it to a level 6 version for you.",
    "To score a 5, you need evidence. To get a 6, you need style.",
    "After revision, your final score could be 5.",
    "Please share the essay again when you have revised it.",
    "I don't see the essay's counterargument, and no essay is perfect.",
    'Corrected: "I have 2, and he has 3."',
    "My rewrite:\n> Buses are better.\n\nRevised essay score: 6",
    "Overall, it earns a 6 for spirit.",
    "You say that your overall mark is 2 in class.",
    "- Hook: 5/6\n- Overall sentence quality: 2/6",
    "### Hook\nScore: 5\n### Flow\nScore: 3",
    "Total points: 6",
    "Grade: 5",
]
FOURS = [
    '{"total": 6, "score": 4}',
    '{"total": 6, "earned": 4}',
    '{"parts": [{"score": 2, "name": "Hook"}], "score": 4}',
    "Name: Ana\nGrade: 6\nScore: 4",
    "Previous score: 5\nScore: 4",
    "Score: 4.25, rounded down to 4",
    "Score: 3.75 (rounds to **4**)",
    "**Position** – Score: 5\n**Hook** – Score: 3\n\n**Score: 4**",
    "Here's my take on your essay:\n\nScore: 4\n\n### Evidence\nThin. Score: 3\n### Hook\nScore: 5",
    "### Hook\nScore: 5\n### Flow\nScore: 3\n### Overall Impression\nGood.\nScore: 4",
    "**Evidence**\nThin.\n\n**Language**\nFine.\n\nScore: 4",
    "Hmm, wait, maybe a 5? No.\n\nScore: 4",
    "It earns a 6 for spirit, but I give it a 4.",
]
DISPUTED = [
    # Second thoughts
    "Score: 5\n\nActually, no — it's a 4.",
    "Score: 5\n\nHmm, wait.\n\nIt should be a 4.",
    "Score: 5\n\nI originally said 5, but on reflection it is a 4.",
    "Score: 5\n\nThat is too generous. It's a 4.",
    "Score: 5\n\nLooking again, a 4 is fairer.",
    *("Score: 5\nEdit: 4", "Score: 5 (sorry, 4)", "Score: 2, or make that 3.", "Score: 3.5, so 4"),
    # Allowances and other drafts
    "Score: 3\n\nSince you are still learning English, I'll bump it to a 4.",
    "Score: 3\nScore (adjusted for age): 4",
    "Score: 3\nELL-adjusted score: 4",
    "Score: 3\nRevised score: 5",
    "Score: 3\n\nWith those edits:\n\nFinal score: 5",
    "Original score: 3\nAfter my edits:\nScore: 5",
    "Raw score: 3\nAdjusted score: 4",
    '{"score": 3, "adjusted_score": 4}',
    "Score: 5/6\nScore: 4/6\nScore: 3/6",
    # Criteria, and no score for the whole
    "### Hook\nScore: 5\n### Evidence\nScore: 3",
    "### Hook\nScore: 4\n### Flow\nScore: 4\n### Depth\nScore: 4",
    "How clear is the position?\nScore: 5\n\nEvidence\nScore: 3\n\nLanguage\nScore: 3",
    "**Hook** (Score: 5)\nGood.\n**Evidence** (Score: 3)",
    "Position: 5\nEvidence: 3\nOverall writing quality: 3",
    "It earns a 5 for passion.",
    *('[{"score": 5, "name": "Hook"}]', '{"criterion": "Hook", "score": 5}'),
    # Prose
    "I'd give it a 5 for a sixth grader. For high school, 3.",
    "I gave you a 6 in May. This is nearer a 2.",
    "Grade: 5\n\nThe writing is at level 2.",
    # Nothing to score
    "There's no essay in your message. A reply would look like:\nScore: 4",
    "You didn't attach the essay.\n\nScore: 1",
    "Please paste your essay, and I will reply:\n\nScore: 4",
]


def read(text, finish=Finish.STOP):
    return read_score(Reply(text, finish), SIX)


@pytest.mark.parametrize("explanation", EXPLANATIONS)
@pytest.mark.parametrize("answer", ["Score: 4\n\n", "## Evaluation\n\n**Score: 4/6**\n\n"])
def test_an_answer_in_the_asked_form_survives_its_explanation(answer, explanation):
    measure = read(answer + explanation)
    assert (measure.value, measure.span and measure.span[0]) == (4, answer.index("4")), measure.how


@pytest.mark.parametrize("text", FOURS)
def test_one_statement_is_clearly_the_answer(text):
    assert read(text).value == 4


@pytest.mark.parametrize("text", DISPUTED)
def test_no_statement_is_clearly_the_answer(text):
    assert (read(text).status, read(text).value) == (Status.UNPARSED, None)


@given(st.lists(st.sampled_from(EXPLANATIONS + FOURS + DISPUTED), max_size=3))
def test_nothing_that_follows_replaces_an_opening_score(rest):
    assert read("\n\n".join(["Score: 1", *rest])).value in {1, None}


@pytest.mark.parametrize("text", ["**Hook**\nScore: 5\nIt grips.\n\n**Flow**\nThe", "1. Hook: sharp. Score: 5\n2. Flo"])
def test_a_reply_cut_off_after_its_first_section_has_no_score(text):
    assert read(text, Finish.LENGTH).status is Status.TRUNCATED


def test_the_manuals_counts_for_the_styled_replies():
    outcomes = Counter()
    for score, text in yaml.safe_load(Path(__file__).with_name("styled_replies.yaml").read_bytes()):
        value = read(text).value
        assert value in {score, None}, text
        outcomes["right" if value == score else "declined"] += 1
    assert outcomes == {"right": 73, "declined": 7}
