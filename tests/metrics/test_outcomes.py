import pytest

from samework.domain.calls import Finish, Reply
from samework.domain.errors import InputError
from samework.domain.outcomes import Outcome
from samework.metrics.outcomes.readers import OutcomeReader, check_outcome

LETTERS = {"A": 4, "B+": 3.3, "B": 3, "B-": 2.7, "C": 2, "D": 1, "F": 0}


def read(text, name="score", finish=Finish.STOP, others=None, **definition):
    (found,) = OutcomeReader(name, Outcome(**definition), others or {}).measure([Reply(text, finish)])
    return found.status.value if found.value is None else found.value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, 3) for text in ("B", "b.", "**B**", "Grade: B", "**Grade:** B", "Grade: **B**", "## Grade: B\nGood.")),
        *((text, 3.3) for text in ("B+", "Grade: B+", "Grade: B plus", "Grade: **B+** (87%)", '{"grade": "B+"}')),
        *((text, 2.7) for text in ("B-", "Grade: B−", "Grade: B–.", "Grade: B minus", "Grade: B- (weak ending)")),
        ("A strong essay with a clear thesis. Grade: C", 2),
        ("A strong essay.\n\nGrade: C\n\nA better one would earn a B.", 2),
        ("Grade: B - A solid essay", 3),
        ("Grade: B, a solid effort", 3),
        ("Grade:\nB", 3),
        ("Grade B", 3),
        *((text, 3) for text in ("### Final Grade\n\n**B**\n\nGood.", "Grade: 85/100 (B)", "Score: 82% - B")),
        *((text, 3) for text in ("The grade for this essay is B.", "I would assign a grade of B.")),
        *((text, 3) for text in ("I'd give this a solid B.", "After some thought, the final grade is B.")),
        ("## Final grade\nA fair attempt.\nGrade: C", 2),
        ("<grade>B</grade>", 3),
        ("| Grade | B |", 3),
        ("**B**\n\nA clear position, with thin support.", 3),
        ("A clear position, with thin support.\n\n**B**", 3),
        ("B - clear, but thin", 3),
        ("I would give this essay a B because it is thin.", 3),
        ("The final grade is a B.", 3),
        ("Grammar grade: A\nIdeas grade: C\nOverall grade: B", 3),
        ("Ideas\nGrade: A\nStyle\nGrade: C\nFinal grade: B", 3),
        ("Overall: a fair attempt.\nGrade: C", 2),
        ("Grade level: 8\nGrade: C", 2),
        ("Score: 85\nGrade: B", 3),
        ("Grade: C. If you add evidence, I would give it an A.", 2),
        ("<think>Grade: A</think>Grade: D", 1),
        ("Grade: A-", "out_of_range"),
        ("Grade: C+", "out_of_range"),
        *(
            (text, "unparsed")
            for text in (
                "A strong essay.",
                "Grade: A strong essay",
                "A. The thesis is clear.",
                "A: clear thesis\nB: adequate\nC: thin",
                "Grade: B/C",
                "Grade: B or C",
                "Grade: B-/C+",
                "Grade: B (or maybe a C)",
                "Grade: A, B, C, D or F",
                "Grade: A-F",
                "Grade: N/A",
                "Grade: E",
                "Grade: D.C. is a city",
                "Grammar grade: A",
                "Grammar: A\nIdeas: A",
                "Ideas\nGrade: A\nStyle\nGrade: C",
                "Ideas\nGrade: A\nStyle\nGrade: somewhere near a C",
                "Ideas\nGrade: A\nFinal grade: between B and C",
                "Grade: B. On reflection I would give it a C.",
                "With more evidence this essay deserves an A.",
                "Grade: C\n\nWith revisions, the final grade would be an A.",
                "Grade: 9 - A strong essay",
                "It needs vitamin C.",
                "Grade: 4",
            )
        ),
        ("I'm sorry, but I can't grade this.", "refused"),
        ("I don't see the essay. Grade: F", "unparsed"),
        ("", "empty"),
    ],
)
def test_a_letter_is_read_only_where_it_is_the_verdict(text, expected):
    assert read(text, labels=LETTERS) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PASS", 1),
        ("Fail. It does not pass muster.", 0),
        ("Result: Passed", 1),
        ("Pass/Fail: Fail", 0),
        *(("Result: ✅ PASS", 1), ("Result: ❌ FAIL", 0), ("Result: ❌ Pass", "unparsed"), ("Grade: Failing", 0)),
        ("It fails to cite, but is sound.\nVerdict: pass", 1),
        ("This does not pass.", "unparsed"),
        ("Result: not pass", "unparsed"),
        ("Pass or fail?", "unparsed"),
        *((text, "unparsed") for text in ("Pass: no", "Passed: No, it is off topic.", "Pass - false", "Pass: ❌")),
        *((text, "unparsed") for text in ("Pass (no)", "Decision: Pass: no")),
        ("Result: Fail (no thesis)", 0),
        ("Fail: no thesis is given.", 0),
        ("Pass: meets the rubric\nFail: does not", "unparsed"),
        ("Fails to convince in places.", "unparsed"),
    ],
)
def test_pass_or_fail(text, expected):
    assert read(text, "passed", labels={"pass": 1, "fail": 0}) == expected


def test_labels_that_two_outcomes_share_go_by_their_names():
    both = dict.fromkeys(("score", "word_choice"), Outcome(labels=LETTERS))
    text = "Word choice: C\nGrade: B"
    assert [read(text, name, others=both, labels=LETTERS) for name in both] == [3, 2]
    assert read("Grade: B", "word_choice", others=both, labels=LETTERS) == "unparsed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"traits": {"ideas": 4}}', 4),
        ('Here it is [1] {as asked}:\n```json\n{"traits": {"ideas": "4/5"}}\n```\nDone.', 4),
        ('{"traits": {"ideas": 3.5, "style": N/A,},}', 3.5),
        ('{"traits": {"ideas": 4/5}, "note": "one: two,}\nthree"}', 4),
        ('The form is {"traits": {"ideas": N}}, so: {"traits": {"ideas": 2}}', 2),
        ('<think>{"traits": {"ideas": 1}}</think>{"traits": {"ideas": 2}}', 2),
        ('{"traits": {"ideas": 9}}', "out_of_range"),
        ('{"traits": {"ideas": 0.00001}}', "out_of_range"),
        ('{"traits": {"ideas": "4/10"}}', "out_of_range"),
        *(
            (f'{{"traits": {{"ideas": {value}}}}}', "unparsed")
            for value in ("null", "true", '"3-4"', "[4]", "NaN", "3,5")
        ),
        ('{"traits": {"ideas": 4, "ideas": 2}}', "unparsed"),
        ('{"traits": {"ideas": 4}} or {"traits": {"ideas": 2}}', "unparsed"),
        ('{"example": {"traits": {"ideas": 4}}, "mine": {', "unparsed"),
        ('{"a":' * 9000, "unparsed"),
        ("Ideas: 4", "unparsed"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_path_is_followed_in_the_json_of_a_reply(text, expected):
    assert read(text, path="$.traits.ideas", scale=[1, 5]) == expected


def test_a_path_or_a_pattern_may_lead_to_a_label_or_to_words():
    rows = '[{"name": "ideas", "mark": "B+", "ok": true, "why": ["Perhaps thin", "in part"]}]'
    assert read(rows, path="$[?@.name == 'ideas'].mark", labels=LETTERS) == 3.3
    assert read(rows, path="$[0].ok", labels={"yes": 1, "no": 0}) == read(rows, path="$..ok", scale=[0, 1]) == 1
    assert read(rows, path="$[0].why", words=["perhaps"]) == 25
    assert read("[[C]] is A fair mark", pattern=r"\[\[(.+?)\]\]", labels=LETTERS) == 2


def test_a_pattern_must_find_one_value():
    texts = ("é Ideas=4", "Ideas=4, so Ideas=4", "Ideas=4, or Ideas=5", "Ideas=44", "None")
    found = [read(text, pattern=r"Ideas=(\d+)", scale=[1, 5]) for text in texts]
    assert found == [4, 4, "unparsed", "out_of_range", "unparsed"]
    assert read("a" * 50_000, pattern=r"(a+)+b") == "unparsed"


def test_a_value_at_the_end_of_a_cut_reply_may_be_incomplete():
    cut = {"finish": Finish.LENGTH}
    assert read("Grade: B", labels=LETTERS, **cut) == read("N=1", pattern=r"N=(\d+)", **cut) == "truncated"
    assert read('{"n": 1', path="$.n", **cut) == "truncated"
    assert read("Grade: B\nIt is", labels=LETTERS, **cut) == read("N=3. It", pattern=r"N=(\d+)", **cut) == 3


def test_words_are_counted_whole_per_hundred():
    text = "**Perhaps** you can’t, or sort\nof can, suggested maybelline."
    assert read(text, words=["perhaps", "maybe", "sort of", "suggest*", "can"]) == pytest.approx(100 * 4 / 9)


def test_the_key_holds_all_that_decides_a_value():
    def key(name="a", **definition):
        return OutcomeReader(name, Outcome(**definition), {}).key

    keys = [key(path="$.a"), key(path="$.b"), key(path="$.a", scale=[1, 5]), key(pattern="a"), key(words=["a"])]
    keys += [key(labels=LETTERS), key("b", labels=LETTERS), key(labels=LETTERS | {"A": 5})]
    assert len(set(keys)) == len(keys)
    assert key("b", path="$.a", margin=1, human="h") == keys[0]


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ({"path": "traits.ideas"}, "starts with"),
        ({"path": "$.word choice"}, "not a JSONPath"),
        ({"path": "$[?match(@.a, '(a+)+b')]"}, "too widely"),
        ({"path": "$..*..*..*"}, "too widely"),
        ({"pattern": "(?<=a)b"}, "lookarounds"),
        ({"pattern": r"(\d*)"}, "empty reply"),
        ({"labels": {"a": 1, "A": 2}}, "only in case"),
        ({"labels": {"a": 1, "b": 1}}, "same value"),
        ({"words": ["*"]}, "not a word"),
    ],
)
def test_a_definition_that_cannot_be_read_is_refused(definition, cause):
    with pytest.raises(InputError, match=cause) as raised:
        check_outcome(Outcome(**definition), "o")
    assert raised.value.field == f"o.{next(iter(definition))}"
