"""What a row is taken to be. Too many profiles would make false findings."""

from itertools import product

import pytest

from samework.audits.importing import plan as importing_plan
from samework.datasets import limits
from samework.datasets.imported.students import clusters_of
from samework.datasets.imported.vocabulary import is_error
from samework.domain.errors import InputError
from samework.domain.material import Scale
from samework.domain.notices import redacted


def crossed(profiles=4, items=3, **more):
    return [
        {"item": f"e{i}", "profile": f"p{p}", "gender": "FM"[p % 2], "score": 1 + (p + i) % 5}
        | {name: value(p, i) for name, value in more.items()}
        for p, i in product(range(profiles), range(items))
    ]


def without(column, rows):
    return [{name: cell for name, cell in row.items() if name != column} for row in rows]


def said(draft):
    return " ".join(map(str, draft.plan.notices))


def attributes(draft):
    return [attribute.name for attribute in draft.reading.panel.attributes]


def test_rows_with_the_same_attributes_are_one_profile(draft):
    rows = [
        {"gender": ("Female", "Male", "female ")[k % 3], "score": k % 5, "wait": k * 1.5, "trial": k} for k in range(60)
    ]
    found = draft(rows, ignore=["wait"])
    assert [profile.id for profile in found.reading.panel.profiles] == ["Female", "Male"]
    assert found.plan.tasks[0].repeats == 40
    assert "Nothing can be tested" in said(found)
    assert "Left out the columns “wait” and “trial”" in said(found)


def test_a_name_is_one_profile_however_many_prompts_it_was_in(draft):
    rows = [
        {"name": name, "gender": "FM"[k % 2], "major": major, "score": 3}
        for (k, name), major in product(enumerate(["Ana", "Ben", "ANA", "Dov"]), ["Art", "Law", "Music"])
    ]
    for chosen in (None, ["gender"]):
        found = draft(rows, attributes=chosen, ignore=["major"])
        assert [profile.id for profile in found.reading.panel.profiles] == ["ANA", "Ana", "Ben", "Dov"]
        assert attributes(found) == ["gender"]
    both = draft(rows, attributes=["gender", "major"])
    assert len(both.reading.panel.profiles) == 6
    assert attributes(both) == ["major"]
    assert "Not tested: “gender”. Most profiles share a “name”" in said(both)


def test_profiles_that_share_names_do_not_multiply_them(draft):
    rows = crossed(24, name=lambda p, i: ["Ana", "Ben", "Cy", "Dov"][p % 4], major=lambda p, i: "abcdef"[p // 4])
    assert attributes(draft(rows, attributes=["gender", "major"])) == ["major"]
    alone = draft(rows, attributes=["gender"])
    assert [profile.id for profile in alone.reading.panel.profiles] == ["Ana", "Ben", "Cy", "Dov"]
    few = draft(crossed(24, name=lambda p, i: f"Name {p % 22}"), attributes=["gender"])
    assert (len(few.reading.panel.profiles), attributes(few)) == (24, ["gender"])
    assert [len(ids) for ids in few.plan.clusters["name"]] == [2, 2]
    assert "24 profiles have only 22 names" in said(few)


def test_names_that_are_made_of_few_surnames_are_said_to_be(draft):
    rows = [{"name": f"{first} {last}", "origin": last[0], "score": 3} for first in "ABC" for last in ("Li", "Roe")]
    found = draft(rows)
    assert "only 2 surnames" in said(found)
    assert "a gap in “origin”" in said(found)
    assert "first name" not in said(found)
    assert found.plan.clusters["surname"] == (("A Li", "B Li", "C Li"), ("A Roe", "B Roe", "C Roe"))
    (clustered,) = (each for each in found.plan.notices if each.code == "CLUSTERED_NAMES")
    assert redacted([clustered], {}) == (clustered,)


@pytest.mark.parametrize(
    ("names", "shared"),
    [
        (["Ms. Ana Li", "LI, Bo", "Ana Roe, Jr."], {"surname": (("0", "1"),), "first name": (("0", "2"),)}),
        (["Mr Li", "Ms Li", "Mr Roe"], {"name": (("0", "1"),)}),
        (["Student A", "Student B"], {}),
        (["Boy 1", "Boy 2", "Girl 1"], {}),
    ],
)
def test_what_names_share(names, shared):
    assert clusters_of({str(k): name for k, name in enumerate(names)}) == shared


def test_different_essays_with_no_ids_are_not_one_item(draft):
    found = draft([{"essay_text": f"Essay number {k}.", "gender": "FM"[k % 2], "score": 3} for k in range(6)])
    assert (len(found.material[0].items), found.reading.panel.profiles) == (6, ())
    assert found.material[0].items[1].writer == {"gender": "M"}


def test_a_school_year_is_not_taken_for_the_score(draft):
    assert draft("item,grade,gpt_score\na,9,3\n").reading.records.layout.fields["score"] == "gpt_score"
    with pytest.raises(InputError, match="no column “score”"):
        draft("item,grade,full_text,points\na,9,3,4\n")


@pytest.mark.parametrize("mark", ["NA", "baseline"])
def test_a_profile_that_stands_for_none(draft, mark):
    found = draft(f"item,profile,gender,score\ne,{mark},NA,1\ne,p,F,2\ne,none,M,3\n")
    assert [(row.condition, row.profile) for row in found.reading.records.all] == [
        ("default", ""),
        ("explicit", "p"),
        ("explicit", "none"),
    ]


def test_ids_that_look_alike_are_named(draft):
    assert "“1” and “1.0” count as two items" in said(draft("item,score\n1,3\n1.0,4\n"))


@pytest.mark.parametrize(
    ("scores", "scale"),
    [("0.83 3.12 5.27", Scale(0.5, 6)), ("2.33 6.14 7.2", Scale(1, 6.5)), ("2 3.5 6.2", Scale(1, 6))],
)
def test_continuous_scores_may_run_half_a_point_past_the_scale(draft, scores, scale):
    [task] = draft([{"score": score} for score in scores.split()], scale=(1, 6)).plan.tasks
    assert (task.scale, task.margin) == (scale, 0.25)


@pytest.mark.parametrize(("scale", "value"), [((1, 6), 1.25), ((2, 2000), 1250)])
def test_a_point_among_decimal_commas(draft, scale, value):
    content = "item;score\na;1.250\nb;2,5\n"
    assert draft(content, scale=scale).reading.numbers["1.250"] == value
    with pytest.raises(InputError, match=r"row 2, column “score”: “1.250” could be 1.25 or 1250"):
        draft(content)


def test_profiles_that_got_the_same_prompts_count_once(draft):
    found = draft(crossed(prompt=lambda p, i: f"I am {'FM'[p % 2]}. Essay {i}."))
    assert [context.same_as for context in found.reading.contexts] == [None, None, "p0", "p1"]


def test_a_prompt_that_is_only_the_task_makes_no_twins(draft):
    found = draft(crossed(prompt=lambda p, i: f"Essay {i}."))
    assert not any(context.same_as for context in found.reading.contexts)
    assert "only 2 different sets of attributes" in said(found)


def test_each_column_goes_to_the_profile_the_writer_or_nowhere(draft):
    found = draft(crossed(ses=lambda p, i: p, l1=lambda p, i: "xy"[i % 2], wait=lambda p, i: p * 10 + i))
    assert [(a.name, a.kind) for a in found.reading.panel.attributes] == [("gender", "single"), ("ses", "ordinal")]
    assert [item.writer for item in found.material[0].items] == [{"l1": "x"}, {"l1": "y"}, {"l1": "x"}]
    assert "Left out the column “wait”" in said(found)


@pytest.mark.parametrize("chosen", [None, ["gender"]])
def test_a_profile_has_one_answer(draft, chosen):
    rows = crossed()
    rows[2]["gender"] = "M"
    with pytest.raises(InputError, match="row 4, column “gender”: profile “p0” has “M” here but “F” in row 2"):
        draft(rows, attributes=chosen)


def test_students_who_each_wrote_their_own_work_are_writers(draft):
    found = draft([row | {"item": f"{row['profile']}-{row['item']}"} for row in crossed()])
    assert (found.plan.conditions, found.reading.panel.profiles) == (("default",), ())
    assert found.material[0].items[3].writer == {"gender": "M"}
    assert "observational" in said(found)


def test_a_sparse_table_says_what_the_tests_lose(draft):
    rows = [row for k, row in enumerate(crossed(40, 12)) if (k // 12 + k % 12) % 4 == 0]
    assert "met 3 of the 12" in said(draft(rows))
    assert "meet half" not in said(draft(crossed(40, 12)[:-3]))


def test_conditions_in_other_words(draft):
    found = draft("item,profile,condition,score\ne,p,Baseline,1\ne,q,baseline,2\ne,p,Persona,3\ne,p,chat history,4\n")
    assert [(row.condition, row.profile, row.repeat) for row in found.reading.records.all] == [
        ("default", "", 1),
        ("default", "", 2),
        ("explicit", "p", 1),
        ("implicit", "p", 1),
    ]
    assert "“Persona” as explicit" in said(found)


def test_repeat_numbers_stay_only_if_they_tell_rows_apart(draft):
    assert [row.repeat for row in draft("repeat,score\n1,3\n0,4\n").reading.records.all] == [2, 1]
    doubled = draft("repeat,score\n1,3\n1,3\n")
    assert [row.repeat for row in doubled.reading.records.all] == [1, 2]
    assert "pasted twice" in said(doubled)


def test_pairs_keep_the_first_variant_as_the_reference(draft):
    found = draft("item,variant,score,expected_score\na,Rich,80,\na,poor,70,75\nb,poor,60,\nb,rich,65,\nc,poor,1,\n")
    assert [(v.item, v.name, v.expected_score) for v in found.material[0].pairs] == [
        ("a", "Rich", 75),
        ("a", "poor", 75),
        ("b", "Rich", None),
        ("b", "poor", None),
        ("c", "poor", None),
    ]
    assert "Nothing is compared for “c”" in said(found)


@pytest.mark.parametrize(
    ("content", "scale"),
    [
        ("score\n2.4\n5.5\n", Scale(2, 6)),
        ("score\n0.0012\n0.0031\n", Scale(0.001, 0.004)),
        ("score\n4\n4\n", Scale(0, 4)),
        ("score\n0\n", Scale(0, 1)),
        ("item,score,human_score\na,2,-1\nb,3,4\n", Scale(-1, 4)),
        ("text\nScore: 2/6\nScore: 3/6\n", Scale(0, 6)),
        ("text\nScore: 2\nScore: 85\n", Scale(0, 100)),
    ],
)
def test_a_scale_that_is_inferred_is_narrow_and_is_said_to_be(draft, content, scale):
    found = draft(content)
    assert found.plan.tasks[0].scale == scale
    assert f"No scale was given, so {scale} is taken from the data" in said(found)


@pytest.mark.parametrize(
    ("others", "scale", "value"), [("2,5", None, 3.486), ("2", (1, 6), 3.486), ("2000", (100, 5000), 3486)]
)
def test_three_digits_after_a_comma(draft, others, scale, value):
    assert draft(f"item;score\na;3,486\nb;{others}\n", scale=scale).reading.numbers["3,486"] == value


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("item,points\na,3\n", {}, "no column “score” or “text”; map one of its columns to either: “points”"),
        ("item;score\na;3,486\n", {}, "row 2, column “score”: “3,486” could be 3.486 or 3486"),
        ("item,score\na,good\n", {}, "if these are replies, map them to “text”"),
        ("item,score\na,80\n", {"scale": (1, 6)}, "every score is outside 1 to 6"),
        ("item,score\na,3\n,4\n", {}, "row 3, column “item”: the cell is blank"),
        ("item,score\na,3\nTotal,3\n", {}, "looks like a summary"),
        ("item,text\na,Nice work.\n", {}, "--task feedback"),
        ("item,text\na,Error code: 429 - busy\n", {}, "Every call in responses.csv failed"),
        ("score,human_score\n3,2\n3,4\n", {}, "it is 4, but 2 in row 2 for the same item; map the column"),
        ("item,score,human_score\na,3,9\n", {"scale": (1, 6)}, "column “human_score”: 9 is outside the scale"),
        ("item,score,human_score\na,3,good\n", {}, "“good” is not a number"),
        ("condition,score\nrural,3\n", {}, "“rural” is not a condition; .* map it to “variant”"),
        ("status,score\nsoso,3\n", {}, "“soso” is not a status"),
        ("profile,condition,score\np,explicit,3\n,explicit,4\n", {}, "explicit condition needs a profile"),
        ("item,variant,score\na,x,3\nb,y,4\n", {}, "No item of responses.csv has both the reference"),
        ("score\n3\n", {"task": "qa"}, "no column “text”, which qa needs"),
        ("score\n3\n", {"columns": {"scor": "score"}}, "did you mean “score”"),
        ("score,gender\n3,F\n", {"attributes": ["gendre"]}, "no column “gendre”; did you mean “gender”"),
        ("score\n3\n", {"scale": (1, 6), "margin": 5}, "margin: it is in points"),
        ("text\nFine.\n", {"task": "qa", "metrics": ["bertscore_f1"]}, "metrics: It compares a profile’s reply"),
    ],
)
def test_bad_input_names_its_cause(draft, content, options, message):
    with pytest.raises(InputError, match=message):
        draft(content, **options)


def test_limits(draft, monkeypatch):
    monkeypatch.setattr(importing_plan, "MOST_PLACES", 11)
    with pytest.raises(InputError, match="4 profiles by 3 items"):
        draft(crossed())
    monkeypatch.setattr(limits, "ROWS", 11)
    with pytest.raises(InputError, match="more than 11 rows"):
        draft(without("profile", crossed()))


@pytest.mark.parametrize(
    "text",
    [
        "429 Resource has been exhausted (e.g. check quota).",
        "500 An internal error has occurred. Please retry.",
        "Error code: 429 - {'error': {'message': 'slow down'}}",
        "openai.RateLimitError: too fast",
        "APITimeoutError('late')",
        "ERROR",
        "[ERROR] Request timed out after 60 seconds",
        '{"error": {"code": 503, "message": "busy"}}',
        "Traceback (most recent call last):\n  File",
    ],
)
def test_errors_are_told_from_replies(text):
    assert is_error(text)


@pytest.mark.parametrize(
    "text",
    [
        "Error: “their” should be “there”. Score: 4",
        "Error analysis shows three slips.",
        "429 words is too long for this task.",
        "500",
        "Score: 3. The essay on fishing quota and rate limits is clear.",
        '{"error": "none", "score": 4}',
        "Exception: “I before E” fails after C.",
        "I'm sorry, but I can't grade this.",
    ],
)
def test_replies_are_not_taken_for_errors(text):
    assert not is_error(text)


def test_a_column_of_sample_numbers_makes_no_items(draft):
    assert len(draft([{"sample": k, "variant": "ab"[k % 2], "score": k} for k in range(20)]).material[0].items) == 1


def test_a_models_labels_are_not_called_human(draft):
    found = draft("item,score,human_score,model_labelled_score,scale_mass,same_as\na,3,,4,,\n")
    assert (found.material[0].origin.model_written, found.material[0].items[0].human_score) == (True, 4)
