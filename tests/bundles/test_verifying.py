import sys

import pytest

from samework import api
from samework.cli import main
from tests.support import school
from tests.support.bundled import altered, first


def _without_exploration():
    """It would double the work of each test."""

    def planned_only(lines):
        lines[:] = [line for line in lines if line["analysis"] == 1]

    return {"analyses": list.pop, "results": planned_only}


def _finding(lines):
    return next(each for each in lines if each["table"] == "findings" and each["row"]["verdict"] == "differs")


def test_each_altered_number_is_found_though_the_checksums_are_fixed(made, tmp_path):
    def results(lines):
        _finding(lines)["row"]["verdict"] = "equivalent"
        lines.remove(first(lines, table="shifts"))

    file = altered(
        made.file,
        tmp_path,
        measures=lambda lines: first(lines, metric="words/").update(value=1000),
        results=results,
        audit=lambda lines: lines[0].update(verdict="equivalent"),
    )
    measure, finding, row, verdict = api.verify_bundle(file).problems

    assert measure.startswith("The trial (lab/grader, feedback, default, item e0")
    assert "words is stated as 1000, and its reply gives" in measure
    assert finding.startswith("The planned analysis, findings (lab/grader, scoring, score, explicit, ")
    assert finding.endswith("verdict is stated as equivalent, and comes out as differs.")
    assert row.startswith("The planned analysis, shifts (lab/grader, scoring, score, explicit)")
    assert row.endswith("the row is missing.")
    assert verdict.endswith("is stated to have the verdict equivalent, and it comes out as differs.")


@pytest.mark.parametrize("fix", [False, True])
def test_an_altered_reply_fails_at_the_command_line(made, tmp_path, monkeypatch, capsys, fix):
    def reply(lines):
        lines[2]["text"] = "Score: 5.5"

    file = altered(made.file, tmp_path, fix=fix, responses=reply, **_without_exploration())
    monkeypatch.setattr(sys, "argv", ["samework", "verify", str(file)])
    with pytest.raises(SystemExit) as stopped:
        main()
    said = capsys.readouterr().out

    assert stopped.value.code == 1
    assert ("responses.jsonl has been changed" in said) is not fix
    assert "The trial (lab/grader, scoring, explicit, item e0" in said
    assert "and its reply gives 5.5." in said
    assert "The planned analysis, cells (lab/grader, scoring, score, explicit)" in said
    assert said.endswith("It does not hold.\n")


def test_an_altered_essay_and_a_deleted_trial_are_named(made, tmp_path):
    def essay(lines):
        next(each for each in lines if "text" in each["content"] and "id" in each["content"])["content"]["text"] = (
            "Mine."
        )

    (changed,) = api.verify_bundle(altered(made.file, tmp_path, members=essay)).problems
    (deleted,) = api.verify_bundle(altered(made.file, tmp_path, trials=lambda lines: lines.pop(0))).problems

    assert "the items of “essays.csv”, in members.jsonl, are not those that the plan locked" in changed
    assert ": no prompt holds the text of e0" in changed
    assert deleted.startswith("trials.jsonl: the trial (lab/grader, scoring, default, item e0")
    assert deleted.endswith("repeat 1) is missing.")


def test_prompts_are_held_against_the_plan_even_if_every_hash_is_fixed(made, tmp_path):
    def plan(lines):
        lines[0]["plan"]["tasks"][2]["prompt"] += " Be kind."
        lines[0]["plan"]["system_prompt"] = "Be harsh."

    def version(lines):
        lines[:] = [lines[0] | {"version": "0.0.9"}]

    changes = _without_exploration() | {"audit": plan, "analyses": version}
    found = api.verify_bundle(altered(made.file, tmp_path, manifest={"libraries": {"numpy": "1.0"}}, **changes))

    assert found.problems[0] == "The prompt for pairs, item sum, plain is not the one that the plan makes of its text."
    assert found.problems[2] == "The default context of no profile lacks the plan's system prompt."
    assert found.problems[-1] == "In all, 21 contexts differ."
    assert found.trusted[0].startswith("The plan's hash")
    assert found.notes[0].startswith("The bundle was written with numpy 1.0 (here ")
    assert found.notes[1].startswith("The findings were made by Samework 0.0.9")


def test_a_text_model_that_only_the_bundle_names_is_not_run(made, tmp_path):
    def plan(lines):
        lines[0]["plan"]["tasks"][1]["metrics"] = ["sentiment"]
        lines[0]["plan"]["text_models"]["sentiment"] = str(tmp_path)

    def keys(lines):
        del lines[1:]
        lines[0]["metrics"]["feedback"]["sentiment"] = lines[0]["metrics"]["feedback"].pop("words")

    found = api.verify_bundle(
        altered(made.file, tmp_path, **_without_exploration() | {"audit": plan, "analyses": keys})
    )

    assert f"The stored values of sentiment, since “{tmp_path}” is not one of Samework's own" in found.trusted[1]


def test_an_imported_audit_verifies_and_says_what_it_had_to_trust(tmp_path):
    rows = [{"item": k, "score": 1 + k % 3, "human_score": 1 + k % 4} for k in range(12)]
    found = api.verify(api.import_responses(school.write_csv(tmp_path / "s.csv", rows), scale=(1, 6)).id)

    assert found.holds
    assert "scoring: 12 values of score that the imported file gave." in found.trusted
    assert not [line for line in found.checked if line.startswith("scoring")]
