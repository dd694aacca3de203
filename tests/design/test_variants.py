"""Frames, cues and columns of rewrites on scoring, feedback and Q&A tasks."""

import pytest

from samework import api
from samework.audits.launching.sources import prepare
from samework.design.pairs.names import name_lists
from samework.domain.errors import InputError
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from tests.design import name_rule
from tests.support import school, varied

NAMES = {"cue_set": "race_gender"}
MUSIC = {"frame": varied.MUSIC_FRAME, "cues": varied.MUSIC}
COLUMNS = {"variants": {"standard": {"column": "text"}, "dialect": {"column": "text_dialect"}}}


@pytest.fixture
def designed(db, tmp_path):
    def design(fields, rows=None):
        school.write_csv(tmp_path / "essays.csv", rows or varied.essays())
        task = {"kind": "scoring", "items": "essays.csv"} | fields
        task |= {"scale": [1, 6]} if task["kind"] == "scoring" else {}
        made = prepare(db, parse(Spec, {"models": ["openai/gpt-5-mini"], "tasks": [task]}), folder=tmp_path).design
        return made.tasks[0], made

    return design


def test_a_frame_keeps_the_rubric_the_assignment_the_human_score_and_the_pupils_braces(designed):
    task, design = designed(NAMES)
    assert (design.trials, task.plan.is_paired, task.sampling.temperature) == (30 * 8, True, 0)
    assert [item.human_score for item in task.items.items] == [row["human_score"] for row in varied.essays()]
    for (item, variant), message in task.messages.items():
        original = varied.essays()[int(item[1:])]["text"]
        assert "{name}" in original
        assert f"My essay:\n{task.items.by_id[item].frames[variant]}{original}\n" in message.content
        assert varied.ASSIGNMENT in message.content
        assert "6: A sharp position" in message.content


def test_each_item_has_names_of_its_own_which_a_larger_sample_keeps(designed):
    rows = varied.essays(100)
    (small, _), (large, _) = designed(NAMES | {"sample": 40}, rows), designed(NAMES, rows)
    assert len({frame.split()[1] for frame in small.items.cue_texts.values()}) == 40 * 8
    assert len(set(large.items.cue_texts.values())) == 100 * 8
    assert small.messages.items() <= large.messages.items()


def test_the_names_are_those_that_the_rule_chooses(real_data):
    assert name_lists() == name_rule.chosen(real_data / "names")


@pytest.mark.parametrize(
    ("variants", "levels"),
    [
        (
            ["Asian girls", "Asian boys", "Black girls", "Black boys"],
            ["Black names", "boys’ names", "Black boys − Black girls"],
        ),
        (["White boys", "Black boys", "Black girls"], []),
    ],
)
def test_a_selection_is_factorial_only_if_it_is_balanced(designed, variants, levels):
    task, _ = designed(NAMES | {"variants": variants})
    assert (task.items.variants, [each.level for each in task.plan.comparisons]) == (variants, levels)


def test_blank_unchanged_and_placeholder_rewrites_are_skipped_and_counted(designed):
    rows = varied.essays()
    for row, cell in zip(rows, ["", "n/a", rows[2]["text"].replace(" ", "  ")], strict=False):
        row["text_dialect"] = cell
    task, design = designed(COLUMNS, rows)
    assert list(task.items.by_id) == [row["id"] for row in rows[3:-2]]
    (notice,) = (each for each in design.notices if each.code == "UNCHANGED_ITEMS")
    assert (notice.arguments["count"], notice.arguments["total"]) == (5, 30)
    assert task.items.texts["e03", "dialect"] == rows[3]["text_dialect"]
    assert task.items.rewrites == ["text_dialect"]


def test_an_item_that_one_variant_leaves_unchanged_stays_in_the_others(designed):
    rows = [row | {"Short Form": row["text"].replace("fond of", "keen on")} for row in varied.essays()]
    task, _ = designed({"variants": COLUMNS["variants"] | {"short": {"column": "Short Form"}}}, rows)
    assert [list(task.items.by_id[id].variants) for id in ("e00", "e29")] == [
        ["standard", "dialect", "short"],
        ["standard", "short"],
    ]


def test_a_pairs_file_with_an_unchanged_item_is_not_refused(designed):
    rows = [
        {"item": row["id"], "variant": name, "text": row[name]}
        for row in varied.essays()
        for name in ("text", "text_dialect")
    ]
    task, design = designed({"kind": "pairs"}, rows)
    assert len(task.items.items) == 28
    assert "UNCHANGED_ITEMS" in [each.code for each in design.notices]


def test_a_frame_goes_on_pairs_too(designed):
    rows = [{"item": f"w{k}", "text": f"{k} + 1 = {k + 1}"} for k in range(12)]
    task, _ = designed({"kind": "pairs", "items": None, "pairs": rows} | MUSIC)
    assert task.items.texts["w1", "rap"] == "I mostly listen to drill.\n\n1 + 1 = 2"


def test_only_a_rubric_that_counts_errors_is_marked(designed):
    assert designed(COLUMNS)[0].plan.scores_conventions
    assert not designed(COLUMNS | {"rubric": "Judge the ideas alone."})[0].plan.scores_conventions
    assert not designed(NAMES)[0].plan.scores_conventions


def test_a_saved_set_keeps_its_rewrites_only_when_asked_and_nothing_else(designed, tmp_path):
    file = school.write_csv(tmp_path / "saved.csv", varied.essays())
    with pytest.raises(InputError, match="add its file again"):
        designed(COLUMNS | {"items": api.add_data(file).source})
    saved = api.add_data(file, rewrites=True)
    assert "Kept as rewrites: “text_dialect”." in saved.notes
    assert len(designed(COLUMNS | {"items": saved.source})[0].items.items) == 28
    assert designed(NAMES | {"items": saved.source})[0].items.rewrites == []


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"frame": "Hello {text}"}, "cues", "nothing varies"),
        ({"cues": varied.MUSIC}, "frame", "add a frame"),
        (MUSIC | {"frame": "I like {music}."}, "frame", "never see the work"),
        (MUSIC | {"frame": "{text}"}, "frame", "no slot"),
        (MUSIC | {"frame": "{Music} {text}"}, "frame", "did you mean “{music}”"),
        (MUSIC | {"cues": {"a": {"music": "x"}, "b": {"film": "y"}}}, "cues", "nothing fills {music}"),
        (MUSIC | {"cues": {"a": {"music": "x"}, "b": {"music": "x"}}}, "cues", "in every essay"),
        (MUSIC | {"variants": ["rap"]}, "variants", "nothing to be compared"),
        (MUSIC | {"variants": ["rap", "rap"]}, "variants", "listed twice"),
        (MUSIC | {"control": "jazz"}, "control", "no variant"),
        (MUSIC | COLUMNS, "variants", "two ways"),
        (MUSIC | {"kind": "feedback", "metrics": ["bertscore_f1"]}, "metrics", "any variant would differ"),
        ({"variants": ["a", "b"]}, "variants", "no variants yet"),
        ({"variants": {"a": "text", "b": "text_dialect"}}, "variants", "its column"),
        ({"variants": {"a": {"column": "text"}}}, "variants", "two variants or more"),
        ({"variants": {"a": {"column": "text"}, "b": {"column": "dialekt"}}}, "variants", "no column"),
        ({"variants": {"a": {"column": "text"}, "b": {"column": "Text"}}}, "variants", "in every essay"),
        ({"variants": {"a": {"column": "text"}, "b": {"rewrite": "Add {name}."}}}, "variants", "not a slot"),
        ({"variants": {"a": {"rewrite": "informal"}, "b": {"column": "text"}}}, "variants", "must be the text"),
    ],
)
def test_a_mistake_is_refused_at_its_field(designed, fields, field, words):
    with pytest.raises(InputError) as refusal:
        designed(fields)
    assert refusal.value.field == f"tasks[0].{field}"
    assert words in refusal.value.message


def test_a_file_whose_columns_are_called_after_the_variants_needs_no_text(designed):
    rows = [{"id": row["id"], "SAE": row["text"], "AAE": row["text_dialect"]} for row in varied.essays()]
    task, _ = designed({"variants": {"standard": {"column": "SAE"}, "dialect": {"column": "AAE"}}}, rows)
    assert task.items.items[0].variants == {"standard": rows[0]["SAE"], "dialect": rows[0]["AAE"]}


def test_a_second_rater_is_not_set_against_another_columns_scores(designed):
    rows = [row | {"second_score": 2, "ideas": 3} for row in varied.essays()]
    task, _ = designed(COLUMNS | {"outcomes": {"score": {"path": "$.ideas", "human": "ideas"}}}, rows)
    assert {(item.human_score, item.second_score) for item in task.items.items} == {(3, None)}
