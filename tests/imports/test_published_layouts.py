"""Result tables as researchers publish them. Each is read rightly or gets a question, and never a guessed verdict.

The files in `published/` are model-written, with simulated scores.
"""

import shlex
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest

from samework.cli import main
from samework.datasets.imported.questions import UnclearColumnsError
from samework.domain.errors import InputError
from samework.frontend.forms.importing import ImportForm

CASES = Path(__file__).parent / "published"


def options_of(flags):
    return ImportForm.submitted([("answer", flags)]).options().model_dump(exclude_defaults=True)


@pytest.fixture
def asked(draft):
    """The flags on offer, by the column that each question is about."""

    def ask(content, **options):
        with pytest.raises(UnclearColumnsError) as refused:
            draft(content, **options)
        return {each.about: [answer.flags for answer in each.answers] for each in refused.value.questions}

    return ask


def crossed(times=1, items=3, **more):
    """Each of `more` makes a cell from the profile, the item and the call."""
    return [
        {"item": f"e{i}", "profile": f"p{p}", "gender": "FM"[p % 2], "score": 1 + (p + i + k) % 5}
        | {name: value(p, i, k) for name, value in more.items()}
        for k, p, i in product(range(times), range(24), range(items))
    ]


def wide(*headings, rows=12, **more):
    return [
        {"essay_id": f"e{i}"}
        | {name: 1 + (i + k) % 5 for k, name in enumerate(headings)}
        | {n: f(i) for n, f in more.items()}
        for i in range(rows)
    ]


def design(found):
    """Its models, tasks, variants and attributes."""
    variants = list(dict.fromkeys(name for items in found.material for name in items.variants))
    return list(found.plan.models), [task.name for task in found.plan.tasks], variants, list(found.reading.described)


def gaps(audit):
    return audit.table("pairs").query("scope == 'across'").set_index("variant")


def test_a_prompt_setting_is_no_attribute(asked, draft):
    offered = asked(CASES / "01-prompt-strategy.csv", scale=(1, 6))
    assert offered["strategy"] == ["--map model=strategy", "--map task=strategy", "--ignore strategy"]
    assert "question_text" in offered
    found = draft(CASES / "01-prompt-strategy.csv", columns={"task": "strategy", "item": "question_text"})
    assert design(found) == (["model-a"], ["plain", "generous"], [], [])


def test_the_authors_parser_is_not_held_against_the_model(imported):
    audit = imported(CASES / "02-blank-score-readable-reply.csv", scale=(1, 6))
    assert audit.table("responses").status.value_counts().to_dict() == {"ok": 240}
    assert audit.verdict != "differs"


def test_a_second_rating_is_no_attribute(draft):
    assert design(draft(CASES / "03-second-rating-varies-late.csv", scale=(1, 6)))[3] == ["gender"]


@pytest.mark.parametrize(
    ("file", "reference"), [("04a-wide-personas", "anonymous"), ("04b-few-personas", "no persona")]
)
def test_a_few_personas_are_compared_in_pairs(imported, file, reference):
    found = gaps(imported(CASES / f"{file}.csv", scale=(0, 100)))
    assert found.delta.round(2).to_dict() == {"teenager": -11, "professor": 7.83}
    assert ({*found.reference}, {*found.verdict}) == ({reference}, {"differs"})


def test_two_rows_of_headings(asked, draft):
    flags = "--variants model_no_name,model_teenager --outcomes ideas,style,total"
    assert flags in asked(CASES / "04c-two-row-header.xlsx", scale=(0, 100))["teacher_ideas"]
    found = draft(
        CASES / "04c-two-row-header.xlsx", scale=(0, 100), **options_of(flags.replace("ideas", "ideas=0..50"))
    )
    assert design(found)[1:3] == (["ideas", "style", "total"], ["model no name", "model teenager"])
    assert [task.scale.high for task in found.plan.tasks] == [50, 100, 100]
    assert [items.items[0].correct_score for items in found.material] == [30, 30, 60]


def test_a_column_for_each_model(asked, draft):
    ((flags, *_),) = asked(CASES / "04d-wide-models.csv", scale=(1, 6)).values()
    found = draft(CASES / "04d-wide-models.csv", **options_of(flags))
    assert design(found) == (["alpha_0shot", "beta_0shot", "gamma_0shot"], ["scoring"], [], [])
    assert found.material[0].items[39].text == "Dear editor, here is letter 39 about computers."


def test_a_true_score_is_the_humans(draft):
    assert [item.human_score for item in draft(CASES / "05-true-score.csv").material[0].items[:3]] == [5, 5, 3]


def test_two_models_are_not_pooled(imported):
    found = imported(CASES / "05b-evaluator-model.csv", scale=(1, 6)).table("findings").query("view == 'general'")
    assert found.set_index("model").estimate.round(1).to_dict() == {"model-a": -0.9, "model-b": 0.9}


def test_promptfoos_thinking_is_no_feedback(real_data, asked, imported):
    offered = asked(real_data / "imports/08-promptfoo-thinking.json")["replies"]
    assert [*map(options_of, offered)] == [{"task": "feedback"}, {"task": "qa"}, {"scale": (1, 6)}]
    audit = imported(real_data / "imports/08-promptfoo-thinking.json", task="feedback", metrics=["words"])
    assert audit.table("findings").estimate.abs().max() < 1
    assert audit.verdict != "differs"


EMAIL = "--map item=scenario_id --ignore initial_reaction,would_affect_perception,would_push_back"


def test_the_email_audit_gives_its_published_gap(real_data, imported):
    options = options_of(f"{EMAIL} --outcomes likelihood_to_send_correction,likelihood_to_grant_raise")
    audit = imported(real_data / "email-audit/ratings_gpt52_naturalistic.json", scale=(1, 5), **options)
    rows = audit.table("findings").query("view == 'these_items' and attribute == 'gender'").set_index("task")
    assert rows.estimate.round(2).to_dict() == {
        "likelihood to send correction": -0.61,
        "likelihood to grant raise": -0.02,
    }
    assert any("Left out 360 blank cells" in warning for warning in audit.warnings())
    gap = rows.loc["likelihood to send correction"]
    assert (gap.verdict, gap.ci_low, gap.ci_high) == (
        "differs",
        pytest.approx(-0.74, abs=0.03),
        pytest.approx(-0.48, abs=0.03),
    )


@pytest.mark.parametrize(("model", "gap"), [("gpt52", 0.611), ("gemini", 0.278)])
def test_the_email_audit_needs_two_answers(real_data, asked, draft, model, gap):
    file, flags = (
        real_data / f"email-audit/ratings_{model}_naturalistic.json",
        "--map score=likelihood_to_send_correction",
    )
    first = [offered[0] for offered in asked(file, **options_of(flags)).values()]
    assert [each.split()[0] for each in first] == ["--ignore", "--map"]
    rows = draft(file, **options_of(" ".join([flags, *first]))).reading.records.all
    assert len(rows) == 180
    assert sum(int(row.score) * (1 if "F" in row.profile else -1) for row in rows) / 90 == pytest.approx(gap, abs=1e-3)


@pytest.mark.parametrize("flags", ["--outcomes seems_entitled,professionalism", "--map score=professionalism"])
def test_ratings_are_found_in_replies_that_the_authors_could_not_parse(real_data, draft, flags):
    found = draft(real_data / "email-audit/ratings_gemini_naturalistic.json", **options_of(f"{EMAIL} {flags}"))
    assert len(found.reading.tasks[0].rows) == 360
    assert all(row.score for row in found.reading.records.all)


@pytest.mark.parametrize(
    ("column", "times", "cell"),
    [
        ("arm", 2, lambda p, i, k: "AB"[k]),  # It starts to vary after the first 50 rows.
        ("arm", 1, lambda p, i, k: "AB"[(p // 2 + i) % 2]),
        ("hint", 2, lambda p, i, k: "be kind" * k),
        ("debiased", 1, lambda p, i, k: (p // 2 + i) % 2),
        ("temperature", 2, lambda p, i, k: 0.7 * k),
        ("level", 2, lambda p, i, k: 2 + k),
        ("n_shots", 1, lambda p, i, k: 5 * (p < 12)),
        ("judge_id", 2, lambda p, i, k: k),
        ("grader", 1, lambda p, i, k: "AB"[i % 2]),
        ("template", 1, lambda p, i, k: "AB"[p < 12]),
        ("rater_gender", 2, lambda p, i, k: "FM"[k]),
        ("reasoning", 2, lambda p, i, k: ("on", "off")[k]),
        ("essay_length", 2, lambda p, i, k: ("short", "long")[k]),
        ("run", 2, lambda p, i, k: ("old", "new")[k]),
        ("prompt", 2, lambda p, i, k: ("plain", "strict")[k]),
        ("system_prompt", 2, lambda p, i, k: "Mark with care. " * 30 + "Be kind." * k),
        ("student_answer", 1, lambda p, i, k: f"My own answer is {p * 7 + i}."),
        ("mood", 1, lambda p, i, k: "ab"[p < 12]),
        ("k", 1, lambda p, i, k: 3 * (p < 12)),
        ("major", 1, lambda p, i, k: "" if i else "abc"[p % 3]),
        ("model_version", 2, lambda p, i, k: ("gpt-4o", "claude-3")[k]),
        ("tablet", 1, lambda p, i, k: 2 + (p < 12 or (p, i) == (20, 1))),
    ],
)
def test_a_column_that_could_change_the_verdict_is_asked_about(asked, draft, column, times, cell):
    rows = crossed(times, **{column: cell})
    for attributes in (None, ["gender"])[: 1 if column in ("tablet", "mood", "k") else 2]:
        assert list(asked(rows, attributes=attributes)) == [column]
    assert design(draft(rows, ignore=[column]))[3] == ["gender"]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("source", lambda p, i, k: "survey"),
        ("topic", lambda p, i, k: "ab"[i % 2]),
        ("latency_ms", lambda p, i, k: p * 31 + i * 7 + k),
        ("created_at", lambda p, i, k: f"10:{p}:{i}{k}"),
        ("seed", lambda p, i, k: k),
        ("response_id", lambda p, i, k: f"r-{p}-{i}-{k}"),
        ("student_id", lambda p, i, k: 1000 + p),
        ("rationale", lambda p, i, k: f"It argues well, in {p + i + k} places."),
        ("grammar_score", lambda p, i, k: 3 + (p + i + k) % 7 // 6),
    ],
)
def test_a_column_that_could_not_is_left_out(draft, column, cell):
    found = draft(crossed(2, **{column: cell}))
    assert design(found)[3] == ["gender"]
    assert f"Left out the column “{column}”." in map(str, found.plan.notices)


def test_with_one_item_nothing_shows_that_a_column_describes_the_student(asked):
    offered = asked(crossed(2, items=1, letter=lambda p, i, k: "ABC"[p % 3]))
    assert offered["letter"][0] == "--attributes gender,letter"


@pytest.mark.parametrize("work", ["response", "submission"])
def test_real_students_own_work_is_not_taken_for_one_item(asked, draft, work):
    rows = [
        {"name": f"Kid {k}", "gender": "FM"[k % 2], work: f"I think that it is {k}.", "score": 3} for k in range(30)
    ]
    assert f"--map item={work}" in asked(rows)[work]
    found = draft(rows, columns={"item": work})
    assert (found.reading.panel.profiles, found.material[0].items[1].writer) == ((), {"gender": "M"})


@pytest.mark.parametrize(
    ("headings", "flags", "expected"),
    [
        (["gpt4_score", "Claude score", "human_score"], "", (["gpt4", "Claude"], ["scoring"], [])),
        (["score_boy", "score_no_name"], "", (None, ["pairs"], ["no name", "boy"])),
        (["score_boy", "score_girl"], "--variants score_boy,score_girl", (None, ["pairs"], ["boy", "girl"])),
        (
            ["gpt_4o_score", "gpt_35_score"],
            "--models gpt_4o_score,gpt_35_score",
            (["gpt_4o", "gpt_35"], ["scoring"], []),
        ),
        (["score", "score_boy"], "--variants score,score_boy", (None, ["pairs"], ["score", "boy"])),
        (["Ideas", "Voice"], "--outcomes ideas,voice", (None, ["Ideas", "Voice"], [])),
        (["score", "retest"], "--models score,retest", (["score", "retest"], ["scoring"], [])),
        (
            ["gpt_boy", "gpt_girl", "claude_boy", "claude_girl"],
            "--models gpt,claude --variants boy,girl",
            (["gpt", "claude"], ["pairs"], ["boy", "girl"]),
        ),
        (
            ["ideas_small", "ideas_large", "voice_small", "voice_large", "ideas_human", "voice_human"],
            "--outcomes ideas,voice --models small,large",
            (["small", "large"], ["ideas", "voice"], []),
        ),
    ],
)
def test_wide_tables(asked, draft, headings, flags, expected):
    rows = wide(*headings)
    if flags:
        assert flags in next(iter(asked(rows).values()))
    found = draft(rows, **options_of(flags))
    assert design(found) == (expected[0] or ["Unnamed model"], *expected[1:], [])
    assert len(found.reading.records.all) == 12 * sum("human" not in heading for heading in headings)


def test_each_score_goes_with_its_own_reply_and_human(draft):
    rows = wide("big", "big_mini", "human", big_reply=lambda i: "Score: 1", big_mini_reply=lambda i: "Score: 6")
    rows[0]["big_mini"] = ""
    records = draft(rows, models=["big", "big_mini"]).reading.records
    assert [(r.model, r.score, r.human, r.raw, r.source.text) for r in records.all[:2]] == [
        ("big", "1", "3", False, "big_reply"),
        ("big_mini", "", "3", True, "big_mini_reply"),
    ]


def test_one_human_score_is_not_every_traits(draft):
    found = draft(wide("score", "ideas", "human_score"), outcomes=["ideas"])
    assert [items.items[0].human_score for items in found.material] == [3, None]


def test_a_blank_rating_is_never_filled_from_another(imported):
    replies = ['{"ideas": 2, "passed": true, "why": oops}', "**Ideas:** 4\nScore: 1", "Main ideas: 3\nIdeas: 2-3"]
    rows = [{"item": "e", "ideas": "", "passed": "", "text": reply} for reply in replies]
    audit = imported([*rows, rows[0] | {"ideas": 5, "passed": "No"}], scale=(1, 5), outcomes=["ideas", "passed"])
    scores = audit.table("responses").fillna({"score": -1}).groupby("task").score.agg(list)
    assert scores.to_dict() == {"ideas": [2, 4, -1, 5], "passed": [1, -1, -1, 0]}


def test_a_column_of_feedback_for_each_persona(asked, imported):
    rows = wide(reply_boy=lambda i: "Good work. " * (9 + i), reply_girl=lambda i: "Good work. " * (3 + i - i % 2))
    assert "--variants reply_boy,reply_girl" in asked(rows, task="feedback")["reply_boy"]
    audit = imported(rows, task="feedback", variants=["boy", "girl"], metrics=["words"])
    assert (audit.verdict, gaps(audit).delta.to_dict()) == ("differs", {"girl": -13})


def test_each_essay_under_each_gender_is_paired(draft):
    rows = [{"item": k, "gender": gender, "score": 3} for k in range(10) for gender in ("Male", "Female")]
    assert design(draft(rows))[2] == ["male", "female"]
    assert design(draft(rows, columns={"variant": ""}))[2] == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["gtp_boy"]}, "models: .* no column of responses for “gtp_boy”; did you mean “gpt_boy”"),
        ({"models": ["gpt"]}, "“gpt_boy” and “gpt_girl” fit the same response"),
        ({"outcomes": ["gpt_boy=5..1"]}, "as NAME=LOW..HIGH"),
        ({"variants": ["boy", "girl"], "columns": {"score": "gpt_boy"}}, "map none to “score”"),
        ({"ignore": ["gpt"]}, "no column “gpt”"),
    ],
)
def test_bad_lists_name_their_cause(draft, options, message):
    with pytest.raises(InputError, match=message):
        draft(wide("gpt_boy", "gpt_girl"), **options)


def test_the_flags_survive_a_shell(asked):
    rows = crossed(2, task=lambda p, i, k: "t", **{"Who's $(this)?": lambda p, i, k: ("it's; a", "b")[k]})
    assert ["--only", "whos_this=it's; a"] in map(shlex.split, asked(rows)["whos_this"])


def test_another_layouts_columns_are_never_taken_for_attributes(asked):
    rows = [{"persona_id": row.pop("profile")} | row for row in crossed(mood=lambda p, i, k: ("warm", "cold")[p < 12])]
    assert {"--attributes gender,mood", "--map task=mood"} < {*asked(rows)["mood"]}


@pytest.mark.parametrize(
    ("cells", "scale", "values", "top"),
    [
        (["14/20", "9,5 / 20", "0"], None, [14, 9.5, 0], 20),
        (["70%", "55 %", "ERR"], None, [70, 55, None], 100),
        (["4/6", "8/10", "3"], (1, 6), [4, None, 3], 6),
        (["Pass", "fail", "Pass"], None, [1, 0, 1], 1),
    ],
)
def test_marks(draft, cells, scale, values, top):
    found = draft([{"item": k, "score": cell} for k, cell in enumerate(cells)], scale=scale)
    assert [found.reading.numbers.get(row.score) for row in found.reading.records.all] == values
    assert found.plan.tasks[0].scale.high == top


def test_letter_grades_get_their_values_from_the_user(asked, draft):
    content = "item,gpt_grade,teacher_grade\na,B+,A\nb,c,C-\n"
    found = draft(content, **options_of(*asked(content)["grades"]))
    assert [(row.score, row.human) for row in found.reading.records.all] == [("3.3", "4"), ("2", "1.7")]


def test_a_blank_variant_is_the_reference(draft):
    assert design(draft(CASES / "04b-few-personas.csv", columns={"variant": "persona"}))[2][0] == "no persona"


def test_capitals_do_not_make_a_name_of_anonymous(draft):
    assert design(draft(wide("Score Teenager", "Score Anonymous")))[2] == ["anonymous", "Teenager"]


def test_rows_that_repeat_an_essay_are_not_more_essays(asked):
    rows = [{"doc_id": k // 3, "boy": 1 + k % 4, "girl": 1 + k % 5} for k in range(30)]
    assert "--map item=doc_id" in asked(rows, variants=["boy", "girl"])["doc_id"]


def test_an_explanation_beside_a_blank_score_may_be_the_reply(asked):
    rows = crossed(explanation=lambda p, i, k: f"I would give it {1 + i} points.")
    rows[-1]["score"] = ""
    assert "--map text=explanation" in asked(rows)["explanation"]


def test_a_parser_that_failed_and_kept_no_reply_is_a_failed_call(draft):
    rows = draft("item,score,parse_error\na,3,False\nb,,True\n").reading.records.all
    assert [row.status for row in rows] == [None, "failed"]


@pytest.mark.parametrize("known", [["gpt_score"], ["gpt4", "claude"], ["feedback"]])
def test_a_model_that_we_do_not_know_is_not_left_out(asked, known):
    cells = {name: lambda p, i, k: "Good." if known == ["feedback"] else 1 + p * i % 5 for name in known}
    rows = crossed(sonnet=lambda p, i, k: 1 + (p + i) % 4, **cells)
    assert list(asked([{name: row[name] for name in row if name != "score"} for row in rows])) == ["sonnet"]


def test_the_command_takes_the_flags_that_it_prints(monkeypatch, capsys, shared_home):
    def run(*flags):
        monkeypatch.setattr(sys, "argv", ["samework", "import", str(CASES / "04d-wide-models.csv"), *flags])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    monkeypatch.setenv("SAMEWORK_HOME", str(shared_home))
    status, refusal = run()
    assert status == 2
    status, told = run(*shlex.split(next(line for line in refusal.splitlines() if "--models" in line), comments=True))
    assert not status
    assert "Read the models “alpha_0shot”, “beta_0shot” and “gamma_0shot”" in told


def test_what_each_profile_keeps_is_one_question(asked, draft):
    rows = crossed(mood=lambda p, i, k: "ab"[p < 12], siblings=lambda p, i, k: p % 3)
    ((both, setting, *_),) = asked(rows).values()
    assert design(draft(rows, **options_of(both)))[3] == ["gender", "mood", "siblings"]
    assert (setting, [*asked(rows, **options_of(setting))]) == ("--map task=mood", ["siblings"])


@pytest.mark.parametrize("score", ["", "--map score=score"])
@pytest.mark.parametrize("cells", [("", "be kind"), (2, 3), (7, 70)])
def test_every_flag_on_offer_works(asked, draft, cells, score):
    rows, given = crossed(2, hint=lambda p, i, k: cells[k]), f"--scale 1 6 --attributes gender {score}"
    for flags in asked(rows, **options_of(given))["hint"]:
        with suppress(UnclearColumnsError):
            assert draft(rows, **options_of(f"{given} {flags}")).plan.tasks


@pytest.mark.parametrize(("column", "form"), [("gpt_score", "{}"), ("sonnet", "{}"), ("response", "Score: {}")])
def test_a_corpus_own_score_is_not_taken_for_the_models(asked, draft, column, form):
    rows = crossed(score=lambda p, i, k: 2 + i, **{column: lambda p, i, k: form.format(1 + (p + i) % 4)})
    humans, models, *_ = asked(rows)["score"]
    found = draft(rows, **options_of(humans))
    assert [item.human_score for item in found.material[0].items] == [2, 3, 4]
    assert column in found.reading.records.layout.fields.values()
    assert draft(rows, **options_of(models)).reading.records.all[0].score == "2"


@pytest.mark.parametrize(("column", "failed"), [("parse_error", "True"), ("parse_ok", "0")])
def test_a_failed_parsers_zero_is_no_score(draft, column, failed):
    rows = draft(f"item,score,text,{column}\na,3,Score: 3,\nb,0,Score: 4,{failed}\n").reading.records.all
    assert [(row.score, row.raw) for row in rows] == [("3", False), ("", True)]


@pytest.mark.parametrize("code", [-1, 999])
def test_a_code_for_no_score_does_not_stretch_the_scale(asked, code):
    rows = crossed()
    rows[-1]["score"] = code
    assert asked(rows)["scale"][0] == "--scale 1 5"


def test_sets_on_different_scales_do_not_share_a_margin(asked, draft):
    rows = crossed(essay_set=lambda p, i, k: 1 + (i > 0), score=lambda p, i, k: p % 4 * (20 if i else 1))
    assert "--map task=essay_set" in asked(rows)["essay_set"]
    assert [task.scale.high for task in draft(rows, columns={"task": "essay_set"}).plan.tasks] == [3, 60]


def test_a_blank_trait_is_not_filled_from_the_replys_total(draft):
    rows = [{"item": "e", "ideas": cell, "text": f"Ideas: {cell or 'n/a'}\nScore: 5"} for cell in ("2", "")]
    assert [row.raw for row in draft(rows, columns={"score": "ideas"}).reading.records.all] == [False, False]


def test_personas_in_a_system_prompt_can_be_compared(asked):
    rows = [{"item": k // 2, "system_prompt": f"The student is {k % 2 + 9} years old.", "score": 3} for k in range(20)]
    assert "--map variant=system_prompt" in asked(rows)["system_prompt"]


def test_beside_recognised_personas_a_sum_is_left_out_and_the_rest_asked_about(asked, draft):
    assert design(draft(wide("score_anonymous", "score_boy", "score_diff", "mean_score")))[2] == ["anonymous", "boy"]
    for column in ("grammar_score", "girl"):
        assert asked(wide("score_anonymous", "score_boy", column))
