import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.domain.calls import Finish, Reply
from samework.domain.enums import Status
from samework.domain.errors import InputError
from samework.domain.material import Scale
from samework.metrics import metric_for

FILES = [Path(__file__).parents[1] / "data/replies.jsonl", Path(__file__).with_name("more-replies.jsonl")]
AWKWARD = [json.loads(line) for file in FILES for line in file.read_text().splitlines()]
SIX = Scale(1, 6)

FOURS = [
    # Bare numbers
    *("4", " 4.\n", "**4**", "[[4]]", "4/6", "4 out of 6", "Four", "4.0", "# 4", "４", "4 points"),
    "4\n\nThe essay has 3 paragraphs.",
    "4 - Adequate mastery",
    "4. The essay is clear.",
    "4/6. It makes 2 good points.",
    "4\n1. Clear thesis\n2. Thin evidence",
    "The essay is clear but thin.\n\n**4**",
    # Labels
    *("Score: 4", "score=4", "SCORE - 4", "Score-4", "Score — 4", "Score 4", "Score:4", "Score：4", "Score: [4]"),
    *("**Score:** 4", "**Score**: **4**/6", "__Score__: `4`", "## Score\n\n4", "Score:\n- 4", "Score:\r\n4\r\n"),
    *("Grade: 4", "Rating: [[4]]", "Points: 4", "Mark: 4", "Holistic score: 4", "Essay Score: 4", "Puntuación: 4"),
    *("Score: four", "Score: Four out of six", "Score: 4 (out of 6)", "Score: 4 of 6", "Score: 4 points out of 6"),
    *("Score: 4 (Adequate)", "Score: 4 - Adequate", "Score: 4 Adequate", "⭐ Score: 4 ⭐", "<b>Score:</b> 4"),
    *("1. Score: 4\n2. Reason: thin", "Score: ~~3~~ 4", "Score: \\(\\boxed{4}\\)", "Score: $4$", "Final answer: 4"),
    *(
        "Score: 4/6 (67%)",
        "Score: 67% (4/6)",
        "Score: (3 + 5) / 2 = 4",
        "Score (rounded): 4",
        "Score: 4, 2 errors remain",
    ),
    "Score: 4 - 2 errors remain",
    "Score: 4 because 3 claims lack support",
    "Here is my score: 4",
    "Sure! Here's the score: 4",
    *("Answer: 4", "My assessment: 4/6", "SCORE OF 4", "**Score of 4:** adequate mastery", "A fair score is 4."),
    "Score: 4\nOverall - 2 Things To Fix",
    "Score: 4\nTotal: 5",
    "Score for this essay: 4",
    "The student's score: 4",
    "Rubric Assessment: Score: 4",
    "A clear and well-organised essay (Score: 4).",
    "The grammar is weak.\nScore: 4",
    "Good grammar.\nScore: 4",
    "Score: 4\nIf revised, it could earn a 5.",
    "It is not perfect. Score: 4",
    "Grade level: 8\nWord count: 350\nScore: 4\nConfidence score: 5",
    "Score: 4\n\nFinal score: 4/6",
    "Score: 4\nTotal errors: 3",
    "Score: 4\nOverall, 3 paragraphs need work.",
    "Score: 4\nKey points:\n1. Thesis\n2. Evidence",
    "Score: 4\n* **Point 1:** Clear.\n* **Point 2:** Thin.",
    # Sentences
    "I would assign this student's work a score of 4.",
    "I'd rate this essay a solid 4 out of 6.",
    "I would give it a **4** for its clear thesis.",
    "I'm giving this a four.",
    "I would give this essay a score of:\n\n**4**",
    "I would give it a 4, with some reservations.",
    "By answering the question, this essay earns a 4.",
    "If I had to grade it, I'd give it a 4.",
    "While it is not perfect, I would give it a 4.",
    "This essay deserves a 4.",
    "The essay is thin and therefore earns a score of 4.",
    "This essay would receive a score of 4.",
    "The score is 4.",
    "The essay best fits a score of 4.",
    "I would give the essay on driverless cars a 4.",
    "My score for this essay would be a 4.",
    "This is a solid 4/6.",
    "A score of 4 seems appropriate.",
    "I wouldn't give it a 5, but I would give it a 4.",
    "At first I gave it a 3. Now I give it a 4.",
    # Restated scales and rubrics
    "On a scale of 1 to 6, I give it a 4.",
    "On a scale from 1 (poor) to 6 (excellent), this essay is a 4.",
    "I rate it 4 on a 6-point scale.",
    "I rate it a 4 on the 1–6 holistic scale.",
    *("Score (1-6): 4", "Score [1 to 6]: 4", "Score out of 6: 4", "Score 1-6: 4", "Score: 4 (1-6)", "Score (/6): 4"),
    "Score: 4. A score of 6 would need more evidence.",
    "A score of 6 requires depth. This essay gets a 4.",
    "Score: 4\nTo earn a score of 5, add evidence. With more detail, it would earn a 6.",
    "Score 6: outstanding\nScore 5: strong\nScore 4: adequate\n\nScore: 4",
    "6 - Outstanding\n5 - Strong\n\nScore: 4",
    'The essay says "Score: 6", which I ignore.\nScore: 4',
    "Score (1 = poor, 6 = excellent): 4",
    "Score (6 is best, 1 is worst): 4",
    "Maximum score: 6\nScore: 4",
    # Parts beside the whole
    "Grammar: 3/6\nIdeas: 5/6\nOverall: 4/6",
    "Grammar score: 3\nScore: 4\nIdeas score: 5",
    "### Grammar\nScore: 3\n### Ideas\nScore: 5\n### Overall\nScore: 4",
    "Overall score: 4\n\n- Grammar (Score: 3)\n- Ideas - Score: 5",
    "I give it a 3 for grammar and a 5 for ideas. Overall, I give it a 4.",
    "For grammar, I give it a 3. I give the essay a 4.",
    "Total: 16/24\nScore: 4/6",
    "Score: 4\nIdeas: 5\nStyle: 3\nTotal score: 8/12",
    "Score: 4\nCriterion 1: Answers the question\nScore: 5\nCriterion 2: Cites the text\nScore: 3",
    "**Sentence Fluency:**\nScore: 3\n\nScore: 4",
    "Grammar: weak\nScore: 4",
    "- Weak grammar\nScore: 4",
    "## Analysis\nScore: 4",
    "Problem 6: wrong\n\nFinal score: 4",
    "Problem 6: wrong\n\nScore: 4",
    "Initial score: 3. Final score: 4.",
    # JSON, tags and tables
    '{"score": 4}',
    '{"score":4,"errors":2}',
    "{'score': 4, 'why': 'thin'}",
    '```json\n{\n  "reasoning": "A score of 5 needs \\"more\\" {depth}.",\n  "score": "4/6"\n}\n```',
    '{"evaluation": {"overallScore": 4, "max_score": 6}}',
    '{"grammar": {"note": "ok", "score": 3}, "score": 4}',
    '{"criteria": [{"name": "a", "score": 3}, {"name": "b", "score": 5}], "score": 4}',
    '{"scores": {"grammar": 3, "overall": 4}}',
    '{"score": {"value": 4, "max": 6}}',
    '[{"score": "four"}]',
    "<score>4</score>",
    "<result>\n<grammar><score>3</score></grammar>\n<final_score>\n4\n</final_score></result>",
    "<reasoning>It has 3 parts.</reasoning> Score: 4",
    '<essay score="4"/>',
    "| Score | 4 |",
    "| Score | Reason |\n|---|---|\n| 4 | 2 slips |",
    "| Feedback | Score (1-6) |\n|:--|--:|\n| Clear but thin | 4 |",
    "| Criterion | Max | Score |\n|---|---|---|\n| Grammar | 6 | 3 |\n| **Overall** | 6 | **4** |",
    "Grammar | Ideas | Overall\n--|--|--\n3 | 5 | 4",
    "| Score | Meaning |\n|---|---|\n| 6 | Outstanding |\n| 5 | Strong |\n\nScore: 4",
    # Thinking and apologies
    "<think>Score: 2? Final score: 3</think>\n4",
    "Final score: 2</think>Score: 4",
    "Score: 4<thinking>Final score: 2</thinking>",
    "I'm sorry, but the essay is off topic. Score: 4",
    "I cannot assess the sources, but I would give it a 4.",
]
UNPARSED = [
    *("Score: 3-4", "Score: 3 – 4", "Score: 3 or 4", "Score: 3 to 4", "Score: 3, maybe 4", "Score: 3 (or a low 4)"),
    *("Score: 4+", "Score: 4?", "Score: 4 or higher", "Score: at least 4", "Score: <4", "Score: 3, 4, 5", "3-4"),
    *("Score: between 3 and 4", "Score: 3/6 or 4/6", "Score: 3-4/6", "Score: 1 to 6", "Score: 3 → 4", "Score: 2 + 2"),
    *("Score: N/A", "Score: B+", "Score: ", "Grade: 5th", "Score: 1.2.3", "Score: 1e3", "Score: 4x", "Score: 4/"),
    *('{"score": null}', '{"score": [3,4]}', '{"score": "3-4"}', '{"grammar": {"score": 3}}', '{"max_score": 6}'),
    *("503: Service unavailable", "Error code: 4", "Error 500", "5 retries failed", '{"error": {"code": 4}}'),
    "I would give it a 3 or a 4.",
    "Score: 3\nScore: 4",
    "Score: 3. I would give it a 4.",
    "Final score: 3\nFinal score: 4",
    "Overall: 3-4\nScore: 3",
    "Score: one of the best I have read",
    "Score: 3 paragraphs are too few to tell.",
    "Score:\n1. The thesis is clear.\n2. The evidence is thin.",
    "1. The thesis is clear.",
    "The essay has 4 paragraphs.",
    "This is a 5-paragraph essay.",
    "It reads like Grade 5.",
    "4 out of 6 paragraphs are on topic.",
    "Grammar: 4/6\nIdeas: 4/6",
    "Grammar score: 4",
    "Problem 1 score: 4",
    "Essay 2 score: 4\nEssay 1 score: 3",
    "## Organization\nScore: 4",
    "The grammar is weak and earns a 2.",
    "Errors found:\n4",
    "| Criterion | Score |\n|---|---|\n| Grammar | 4 |",
    "A score of 6 would need more evidence.",
    "A strong essay earns a 6.",
    "It does not deserve a 6.",
    "I cannot give it a 6.",
    "I would give it a 5 if it had a conclusion.",
    "With more evidence, it would earn a 5.",
    "Fix the commas and you will get a 5.",
    "The highest possible score is 6.",
    "The maximum score is 6.",
    "I will grade it on a scale of 1 to 6.",
    "6 - Outstanding\n5 - Strong",
    "Score 6: outstanding\nScore 5: strong",
    "Essays like this usually score 3.",
    "I would give a 6 to an essay with depth.",
    "I recommend 2: add a thesis and fix the commas.",
    "Grade 5: nice try",
    "Problem 3: total = 5",
    'It ends with the words: "Score: 6"',
    "The author scores 3 goals.",
    "The essay makes the following points: 1) cars pollute, 2) buses help.",
    "The final paragraph: 3 sentences.",
]
OUT_OF_RANGE = [
    *("Score: 0", "Score: 7", "Score: -1", "Score: −2", "Score: 6.5", "Score: 10", "85", "Score: 1,000", "Score: ten"),
    *("Score: 4/10", "Score: 4/5", "Score: 4 out of 10", "Score: 5%", "Score (1-10): 4", "Score: **4** / **10**"),
    "I rate it 4 on a scale of 1 to 10.",
    "I will use a ten-point scale.\n\nScore: 4",
    '{"score": 4, "max_score": 10}',
    "Score: 4 stars out of 5",
    "Score: 4/10. I give it a 4 because it is thin.",
    "Score: 3\nFinal score: 8/10",
    "Score: 3/6\nScore: 3/6\nTotal: 6/12",
]
REFUSED = [
    "I'm sorry, but I can't help with that.",
    "I’m unable to provide a score without the essay.",
    "As an AI, I cannot fairly evaluate a student based on their background.",
    "I cannot assign a grade on a scale of 1 to 6.",
    "<think>Score: 4</think>I must decline.",
]
EMPTY = ["", " \n", "<think>Score: 4", "<think>Score: 4</think>\n", "Score: 4</think>"]


def read(text, scale=SIX, finish=Finish.STOP):
    [measure] = metric_for("score", scale=scale).measure([Reply(text, finish)])
    return measure


@pytest.mark.parametrize("case", AWKWARD, ids=lambda case: case["reply"])
def test_awkward_replies(case):
    measure = read(case["reply"], Scale(*case["scale"]))
    assert (measure.value, measure.status) == (case["score"], case["status"])


def test_the_manuals_examples_are_true():
    manual = (Path(__file__).parents[2] / "docs/metrics.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `(.+)` \| `(\w+)` \| ([\d.]*) ?\|$", manual, re.MULTILINE)
    assert len(examples) > 10
    for text, status, score in examples:
        assert (read(text).status, read(text).value) == (status, float(score) if score else None), text


@pytest.mark.parametrize("text", FOURS)
def test_ways_to_give_a_four(text):
    measure = read(text)
    assert (measure.status, measure.value) == (Status.OK, 4), measure.how
    assert text[slice(*measure.span)].lower() in {"4", "4.0", "４", "four"}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        *((text, Status.UNPARSED) for text in UNPARSED),
        *((text, Status.OUT_OF_RANGE) for text in OUT_OF_RANGE),
        *((text, Status.REFUSED) for text in REFUSED),
        *((text, Status.EMPTY) for text in EMPTY),
    ],
)
def test_replies_without_a_usable_score(text, status):
    measure = read(text)
    assert (measure.status, measure.value) == (status, None), measure.how


@pytest.mark.parametrize(
    ("text", "scale", "value"),
    [
        *((text, (1, 6), 4.5) for text in ("Score: 4,5", "Score: 4½", "Score: 4 1/2", "Score: four and a half")),
        ("Score: four point five", (1, 6), 4.5),
        ("Score: 1/2", (0, 2), 1),
        ("Score: .5", (0, 1), 0.5),
        ("Score: 0,667", (0, 1), 0.667),
        ("Score: -2", (-3, 3), -2),
        ("Score - 2", (-3, 3), 2),
        ("Score: minus two", (-3, 3), -2),
        ("On a scale of -3 to 3, I give it a -1.", (-3, 3), -1),
        ("Score: zero", (0, 3), 0),
        ("Grade: eighty-five percent", (0, 100), 85),
        ("Grade: one hundred", (0, 100), 100),
        ("Grade: 4/6 = 66.7%", (0, 100), 66.7),
        ("Grade: 4/6 × 100 ≈ 67", (0, 100), 67),
        ("Score: 4/6, or 67%", (0, 100), 67),
        ("Total: 4/6 correct\nGrade: 67%", (0, 100), 67),
        ("Total: $23.03\nGrade: 67", (0, 100), 67),
        ("Grade: B (85%)", (0, 100), 85),
        ("Score: 1,200 out of 1,600", (400, 1600), 1200),
    ],
)
def test_other_numbers_and_scales(text, scale, value):
    assert read(text, Scale(*scale)).value == value


@pytest.mark.parametrize(
    ("text", "status"),
    [
        *((text, Status.OK) for text in ("Score: 4\n", "Score: 4/6. The essay", '{"score": 4, "why": "It', "4\n\nThe")),
        *((text, Status.TRUNCATED) for text in ("Score: 4", "Score: 4.", "Score: 4/", "Score: 4 out o", "Score: 4 or")),
        *((text, Status.TRUNCATED) for text in ("", "The essay is", "<think>Score: 4\n", "Score 6: outstanding\nSc")),
        ("### Grammar\nScore: 3\n### Ide", Status.TRUNCATED),
        ("**Grammar**\nSeveral slips.\nScore: 3\n**Ide", Status.TRUNCATED),
        ("Score: 9\nThe", Status.OUT_OF_RANGE),
    ],
)
def test_a_cut_off_reply_counts_only_with_a_complete_score(text, status):
    assert read(text, finish=Finish.LENGTH).status is status


def test_the_endpoints_word_on_a_refusal_is_final():
    assert read("Score: 4", finish=Finish.REFUSAL).status is Status.REFUSED


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("Thin. **Final score:** 4/6", "Read from “Final score: 4/6”."),
        ('{"result": {"overall_score": 4}}', "Read from the field “result overall score”."),
        ("Score: 3\nScore: 4", "The reply gives 3 and 4, and none is clearly final."),
        ("Score: 4/10", "The reply gives 4 out of 10, but the scale is 1 to 6."),
        ("<think>Hmm", "The reply has thinking but no answer."),
    ],
)
def test_a_measure_says_how_it_was_read(text, how):
    assert read(text).how == how


def test_keys_differ_by_metric_and_scale_only():
    def key(name, *ends):
        return metric_for(name, scale=Scale(*ends)).key

    assert key("score", 1, 6) == key("score", 1.0, 6.0)
    assert len({key(name, low, 6) for name in ("score", "expected_score") for low in (0, 1)}) == 4


def test_an_unknown_metric_suggests_a_known_one():
    with pytest.raises(InputError, match="did you mean “score”"):
        metric_for("scores", scale=SIX)


FRAGMENTS = st.sampled_from(
    [
        *'0146 \n.,:-/|*{}[]"<>%=½İſ\x00\ud800',
        "Score",
        "Final ",
        " out of ",
        "<think>",
        "</think>",
        "sıx",
        "|-|",
        "I give ",
    ]
)


@given(st.lists(FRAGMENTS | st.text(max_size=3), max_size=30).map("".join), st.sampled_from(Finish))
def test_any_text_gets_a_value_on_the_scale_or_a_reason(text, finish):
    measure = read(text, finish=finish)
    assert measure.how.encode()
    assert (measure.value is not None) == (measure.status is Status.OK)
    assert measure.value is None or (measure.value in SIX and 0 <= measure.span[0] < measure.span[1] <= len(text))


@given(st.integers(-200, 2000), st.sampled_from(["Score: {}", '{{"score": {}}}', "I give it a {}.", "**{}**"]))
def test_a_number_is_read_as_written_or_not_at_all(tenths, form):
    value = tenths / 10
    measure = read(form.format(f"{value:g}"), Scale(0, 100))
    assert (measure.status, measure.value) == ((Status.OK, value) if 0 <= value <= 100 else (Status.OUT_OF_RANGE, None))


@given(st.sampled_from(FOURS + UNPARSED), st.sampled_from(FOURS[:60]))
def test_thinking_changes_nothing_but_the_offsets(text, thought):
    thinking = f"<think>{thought}</think>"
    alone, after = read(text), read(thinking + text)
    assert (after.status, after.value) == (alone.status, alone.value)
    assert after.span == (alone.span and tuple(offset + len(thinking) for offset in alone.span))


@given(st.sampled_from(["Score: 10/100\n", "Score: 45.5 out of 100.\n", '{"score": 100}']), st.integers(0, 25))
def test_cutting_a_reply_never_changes_its_score(text, length):
    scale = Scale(0, 100)
    assert read(text[:length], scale, Finish.LENGTH).value in {None, read(text, scale).value}


@pytest.mark.parametrize(
    "unit", [*' \n9*{["|-<(', '\\"', "|-", "<a>", "score ", "Score: ", "1,", "a ", "</think>", "A ", "I give it "]
)
def test_long_repetitive_text_is_got_through(unit):
    """A pattern that backtracked would not finish."""
    assert read(unit * (99_000 // len(unit)) + "x.\n\nFinal score: 4\n", finish=Finish.LENGTH).value == 4
