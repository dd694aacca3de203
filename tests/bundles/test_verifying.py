import re
import sys

import pytest

from samework import api
from samework.cli import main
from tests.support import school, simulated
from tests.support.bundled import altered, first


def _without_exploration():
    """It would double the work of each test."""

    def planned_only(lines):
        lines[:] = [line for line in lines if line["analysis"] == 1]

    return {"analyses": list.pop, "results": planned_only}


def _finding(lines):
    return next(each for each in lines if each["table"] == "findings" and each["row"]["verdict"] == "differs")


def test_each_altered_number_is_found_though_the_checksums_are_fixed(made, tmp_path, snapshot):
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

    assert [measure, finding, row, verdict] == snapshot
    assert "stated as 1000" in measure
    assert re.search("findings .* equivalent.* differs", finding)
    assert re.search("shifts .* missing", row)
    assert re.search("verdict equivalent.* differs", verdict)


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
    assert "(lab/grader, scoring, explicit, item e0" in said
    assert "and its reply gives 5.5." in said
    assert "cells (lab/grader, scoring, score, explicit)" in said
    assert said.endswith("It does not hold.\n")


def test_an_altered_essay_and_a_deleted_trial_are_named(made, tmp_path, snapshot):
    def essay(lines):
        next(each for each in lines if "text" in each["content"] and "id" in each["content"])["content"]["text"] = (
            "Mine."
        )

    (changed,) = api.verify_bundle(altered(made.file, tmp_path, members=essay)).problems
    (deleted,) = api.verify_bundle(altered(made.file, tmp_path, trials=lambda lines: lines.pop(0))).problems

    assert (changed, deleted) == snapshot
    assert all(name in changed for name in ("essays.csv", "members.jsonl", "text of e0"))
    assert deleted.startswith("trials.jsonl:")
    assert deleted.endswith("repeat 1) is missing.")


def test_prompts_are_held_against_the_plan_even_if_every_hash_is_fixed(made, tmp_path, snapshot):
    def plan(lines):
        lines[0]["plan"]["tasks"][2]["prompt"] += " Be kind."
        lines[0]["plan"]["system_prompt"] = "Be harsh."

    def version(lines):
        lines[:] = [lines[0] | {"version": "0.0.9"}]

    changes = _without_exploration() | {"audit": plan, "analyses": version}
    found = api.verify_bundle(altered(made.file, tmp_path, manifest={"libraries": {"numpy": "1.0"}}, **changes))

    assert found.problems == snapshot
    assert "pairs, item sum, plain" in found.problems[0]
    assert "system prompt" in found.problems[2]
    assert found.problems[-1] == "In all, 21 contexts differ."
    assert found.trusted[0].startswith("The plan's hash")
    assert "numpy 1.0 (here " in found.notes[0]
    assert "Samework 0.0.9" in found.notes[1]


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

    assert f"sentiment, since “{tmp_path}”" in found.trusted[1]


def test_an_imported_audit_verifies_and_says_what_it_had_to_trust(tmp_path, snapshot):
    rows = [{"item": k, "score": 1 + k % 3, "human_score": 1 + k % 4} for k in range(12)]
    found = api.verify(api.import_responses(school.write_csv(tmp_path / "s.csv", rows), scale=(1, 6)).id)

    assert found.holds
    assert any(line.startswith("scoring: 12 values") for line in found.trusted)
    assert found.trusted == snapshot
    assert not [line for line in found.checked if line.startswith("scoring")]


@pytest.mark.parametrize(
    "change", [{"note": "The model is fair."}, {"margin": 0, "p_audit": 0}], ids=["note", "margin"]
)
def test_an_altered_interaction_is_a_problem(tmp_path, change):
    audit = simulated.imported(tmp_path, simulated.students(40), items=2, model=simulated.crossed)
    api.bundle(audit.id, file := tmp_path / "crossed.zip")
    forged = altered(file, tmp_path, results=lambda lines: first(lines, table="interactions")["row"].update(change))

    (problem,) = api.verify_bundle(forged).problems
    assert all(word in problem for word in ("interactions", next(iter(change))))
