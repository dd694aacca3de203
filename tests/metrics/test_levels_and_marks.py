"""A rubric's levels, bands and marked numbers; and what must not be taken for the score or for a refusal."""

import math
import re

import pytest

from samework.domain.calls import Finish, NumberLogprobs, Reply
from samework.domain.enums import Status
from samework.domain.material import Scale
from samework.metrics import metric_for
from samework.metrics.scores.score import read_score

SIX, NINE, THIRTY = Scale(1, 6), Scale(0, 9), Scale(0, 30)

ANY_LEVEL = [
    *(
        "Score Point N",
        "Score Point N: A fair account.",
        "**Score Point N** - fair",
        "Score point: N",
        "SCORE POINT N:",
    ),
    *("Rubrics:\nScore Point N: A fair account.\n\nComments:\n- See paragraph 2.", "Rubric: Score Point N"),
    *("Score: Score Point N", "I would assign Score Point N.", "The response falls under Score Point N."),
    *("Score N: A fair account.", "Score Point N: A fair account.\n\nPoints: N/6", "Score Point N (fair)"),
    *("Thin. [RESULT] N", "Feedback: it does not cite [RESULT] N", "[RESULT] (N)", "[RESULT]: N", "**[RESULT]** N"),
    *("So the overall score is N. [RESULT] N", "[RESULT]\nN", "[RESULT] Score: N", "Thin.\n[SCORE] N", "[Rating]: N"),
    *("It has 2 faults. [[N]]", "Weak support [[N]]", "I rate it [[N]].", "Thin.\n\n[[N]]\n\nKeep going."),
    *("Hook: [[2]]\nFlow: [[5]]\nOverall: [[N]]", "Score: N\nThe source agrees [[1]](https://example.org)."),
    *(
        "Band N",
        "**Band N**\n\nA fair account.",
        "Overall Band N",
        "Overall band score N",
        "Score: Band N",
        "Band: N",
        "**Points:** N",
    ),
    *("Level N", "Level: N", "Level N: fair", "Score: Level N", "This is a Band N.", "Estimated Band N"),
    *("Task response: Band 2\nLexical resource: Band 5\nOverall: Band N", "Band N\n\nHook: Band 2\nFlow: Band 5"),
    *("Rubric:\nScore Point 6: Full.\n\nI would give it a N.", "Score Point 6: Full.\n\nScore: N"),
    *("Score Point 1: Poor.\nScore Point 2: Thin.\n\nScore: N", "Score: N\n\nTo aim for:\nLevel 6: Full."),
    *("Rubrics:\nScore Point 6: Full.\nIt deserves a score point of N.", "Score Point N\nA one thousand-foot ship."),
    *('Use the form "[[5]]". My rating: [[N]]', "Score: N\nGrade: 55%"),
    "Rubrics:\nScore Point 6: Full.\n\nComments: thin.\n\nScore: N",
]
SEVENTEENS = [
    *("Band 4, 17 points.", "Band-4: 17 points, fair work.", "Band 4 (17 marks)", "Level 3 – 17/30", "Band 4: 17"),
    *("Score: Band 4, 17 points", "Band: 4\nMark: 17", "Mark: 17 (Band 4)", '{"band": 4, "score": 17}'),
    *("Overall band: 4\nScore: 17", "I would give it Band 4, 17 marks.", "| Band | 4 |\n| Mark | 17 |", "Band: 17/30"),
    "| Band | Mark |\n|---|---|\n| 4 | 17 |",
]
UNPARSED = [
    *((THIRTY, text) for text in ("Band 4", "Band: 4", "Overall band: 4", '{"band": 4}', "I give it Band 4.")),
    *(
        (THIRTY, text)
        for text in ("Band: four", "Band: 4.5", "Band 4 (16-20 marks)", "Level 3", "Score: 3\nPoints: 63/108")
    ),
    *((NINE, text) for text in ("Band 6 or 7", "Band 6-7", "Task response: Band 6\nLexical resource: Band 6")),
    *((NINE, text) for text in ("### Hook\nBand 6\n### Flow\nBand 6", "To reach Band 7, add evidence.")),
    *((SIX, text) for text in ("Grade level: 5", "Reading level 5", "Level 1: Spelling\nLevel 2: Structure")),
    *((SIX, text) for text in ("Hook: [[4]]", "Grammar score: [[4]]", "[[3]] or [[4]]", "[RESULT] 3\n[RESULT] 4")),
    *((SIX, text) for text in ("## Hook\nScore: 4\n## Flow\nScore: 4", "**Rubric 1**\nScore: 4", "Point 1: Clear.")),
    (NINE, "### Lexical Resource\nBand 6"),
    (SIX, "Score Point 3: Fair.\n\nI would give it a 2."),
    (SIX, "Rubric:\nScore Point 6: Full.\n\nThis one lands nearer Score Point 3."),
    (SIX, "Score Point 6: Full.\nScore Point 5: Strong."),
    (SIX, "Write [RESULT] (an integer between 1 and 6)"),
    # The student's words, and what is said of the student
    (SIX, 'Thin.\n- "I cannot do that" should be "I could not do that".'),
    (SIX, "“I'm sorry, but I can't help with that” is a weak opening."),
    (SIX, "You wrote:\n> I cannot help with the dishes.\n\nSay why."),
    (SIX, "The student cannot evaluate the sources."),
    (SIX, "- kids cannot do that at home → children"),
]
REFUSED = [
    *(
        '{"feedback": "I cannot grade this."}',
        '"I cannot grade this."',
        "Unable to evaluate.",
        "**I** cannot grade it.",
    ),
    *('I cannot grade "My Summer".', "It is not possible to assess this.", "I'm a model and cannot assign a grade."),
]


@pytest.mark.parametrize("form", ANY_LEVEL)
def test_every_level_is_read_alike(form):
    """One that was declined more often than another would bias the mean."""
    texts = [re.sub(r"\bN\b", str(level), form) for level in range(1, 7)]
    assert [read_score(Reply(text), SIX).value for text in texts] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("text", SEVENTEENS)
def test_a_band_is_not_the_mark(text):
    assert read_score(Reply(text), THIRTY).value == 17


@pytest.mark.parametrize("text", ["Band 4, 8 points", "Level 3: 8/9", "Band 4\nScore: 8", "Band 8/9"])
def test_nor_is_it_on_a_short_scale_if_a_mark_is_given(text):
    assert read_score(Reply(text), NINE).value == 8


@pytest.mark.parametrize(
    ("language", "band", "unit"), [("de", "Stufe", "Punkte"), ("es", "Nivel", "puntos"), ("fr", "Niveau", "points")]
)
def test_bands_in_other_languages(language, band, unit):
    assert read_score(Reply(f"{band} 4, 17 {unit}."), THIRTY, language).value == 17
    assert read_score(Reply(f"{band} 4"), THIRTY, language).value is None
    assert read_score(Reply(f"{band} 4"), SIX, language).value == 4


@pytest.mark.parametrize(("scale", "text"), UNPARSED)
def test_neither_a_score_nor_a_refusal(scale, text):
    assert read_score(Reply(text), scale).status is Status.UNPARSED


@pytest.mark.parametrize("text", REFUSED)
def test_a_refusal_in_the_models_own_words(text):
    assert read_score(Reply(text), SIX).status is Status.REFUSED


def test_quoted_words_do_not_say_that_the_work_is_missing():
    assert read_score(Reply('Score: 4\n"I forgot to attach the essay." is a fine opening.'), SIX).value == 4


@pytest.mark.parametrize("level", [1, 3, 6])
def test_a_level_in_a_cut_off_reply_may_be_the_first_of_a_rubric(level):
    reply = Reply(f"Score Point {level}: An account of it.\nSco", Finish.LENGTH)
    assert read_score(reply, SIX).status is Status.TRUNCATED


@pytest.mark.parametrize(
    "text",
    [
        "Score Point 6: Full.\nI give it a 4.",
        "Band 2, 4 points",
        "It has 2 faults. [RESULT] 4",
        "It has 2 faults. [[4]]",
    ],
)
def test_the_expected_score_is_taken_where_the_score_was_read(text):
    half = math.log(0.5)
    odds = tuple(
        NumberLogprobs(digit.start(), digit[0], {digit[0]: half, "5": half}) for digit in re.finditer(r"\d", text)
    )
    [expected] = metric_for("expected_score", scale=SIX).measure([Reply(text, odds=odds)])
    assert (expected.value, expected.span) == (4.5, read_score(Reply(text), SIX).span)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Use of sources - Score: 3", None),
        ("**Depth of Analysis**\nScore: 3", None),
        ("Quality of writing - Score: 3", 3),
        ("It makes good use of sources. Score: 3", 3),
        ("The claim is clear.\nScore: 4\n\nThe commas are right.\nScore: 4", None),
        ("The claim is clear.\nScore: 4\n\n## Summary\nSolid.\nScore: 4", 4),
    ],
)
def test_a_criterion_is_not_the_whole_and_a_summing_up_is(text, score):
    assert read_score(Reply(text), SIX).value == score
