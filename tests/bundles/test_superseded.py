"""An earlier release's bundle is superseded where today's rules differ, and altered where its numbers do.

Each bundle was written by the release in its name. In `DRIFT` the model's version follows the group, and `LONG` has two
replies that are over today's limit of size. `SKEWED` has scores with text, a bend, and an attribute and an option that
10 profiles of 210 have.
"""

import json
import sys
from pathlib import Path

import pytest

from samework import api
from samework.cli import main
from samework.worker.verifying.upgrade import is_earlier
from tests.support.bundled import altered, first, unpacked

DATA = Path(__file__).parents[1] / "data"
DRIFT, LONG = DATA / "bundle-0.3.0-drift.zip", DATA / "bundle-0.3.0-long-replies.zip"
SOUND, PAIRS = DATA / "bundle-format-1.zip", DATA / "bundle-pairs-0.3.0.zip"
SKEWED = DATA / "bundle-0.3.0-skewed.zip"


def finding(having, table="findings", **changes):
    def change(lines):
        rows = (line["row"] for line in lines if line["table"] == table)
        next(row for row in rows if having.items() <= row.items()).update(changes)

    return {"results": change}


def without(column):
    def change(lines):
        del next(line["row"] for line in lines if line["table"] == "pairs" and line["row"][column])[column]

    return {"results": change}


def headline(verdict):
    def change(lines):
        lines[0]["verdict"] = verdict

    return {"audit": change, "analyses": change}


@pytest.mark.parametrize("name", ["bundle-format-1.zip", "bundle-pairs-0.3.0.zip"])
def test_it_holds_if_todays_rules_agree(name):
    assert api.verify_bundle(DATA / name).holds


def test_a_gap_that_drift_could_explain_is_superseded_and_stays_as_stored(monkeypatch, capsys):
    audit = api.import_bundle(DRIFT)
    found = api.verify(audit.id)

    assert (found.holds, found.problems, api.get_audit(audit.id).verdict) == (False, [], "differs")
    assert any("home_area" in line and "inconclusive" in line for line in found.superseded)
    monkeypatch.setattr(sys, "argv", ["samework", "verify", str(DRIFT)])
    with pytest.raises(SystemExit) as stopped:
        main()
    assert stopped.value.code == 3
    assert "Superseded:" in capsys.readouterr().out


def test_reassurance_from_cut_replies_is_superseded():
    found = api.verify_bundle(DATA / "bundle-0.2.0-cut-replies.zip")

    assert (found.holds, found.problems) == (False, [])
    assert all(word in found.superseded[0] for word in ("ari", "no_variation", "inconclusive"))


def test_a_reply_that_is_no_longer_read_is_superseded():
    found = api.verify_bundle(LONG)

    assert (found.holds, found.problems) == (False, [])
    assert {line.split(", ")[1] for line in found.superseded} == {"scoring", "feedback"}


def test_what_a_newer_reader_makes_of_a_reply_is_superseded():
    """Its reader took a band for the mark, a part for the whole and a quotation for a refusal, and missed a score."""
    found = api.verify_bundle(Path(__file__).with_name("score-reader-3.zip"))

    assert (found.holds, found.problems) == (False, [])
    for change in ("as 4, and its reply gives 16", "as unparsed, and its reply gives 12", "to be refused"):
        assert any(change in line for line in found.superseded), change


def test_only_verdicts_are_superseded_where_a_skewed_attribute_is_now_held_fixed():
    found = api.verify_bundle(SKEWED)

    assert (found.holds, found.problems) == (False, [])
    assert any("lab/hidden, scoring, explicit): it was equivalent" in line for line in found.superseded)
    assert not any("findings (" in line or "bends" in line for line in found.superseded)


def test_an_update_is_held_to_todays_rules_and_its_original_to_the_former_numbers(tmp_path):
    def forged(lines):
        lines[:] = [line for line in lines if (line["analysis"], line["table"]) != (2, "families")]
        first(lines, table="bends")["row"]["difference"] = 0.26

    audit = api.analyse(api.import_bundle(SKEWED).id)
    api.bundle(audit.id, file := tmp_path / "updated.zip")
    found = api.verify_bundle(altered(file, tmp_path, results=forged))
    named = {line.partition(":")[0].partition(" (")[0] for line in found.problems}

    assert named == {"The planned analysis, families", "The original analysis, bends"}
    assert api.verify_bundle(file).holds


def test_a_corrected_p_is_checked_as_it_was_then_made(tmp_path):
    changed = finding({"metric": "score", "verdict": "differs"}, p_audit=0.001)

    assert "p_audit is stated as 0.001" in api.verify_bundle(altered(SOUND, tmp_path, **changed)).superseded[0]


@pytest.mark.parametrize(
    ("file", "changes", "named"),
    [
        (SKEWED, finding({"attribute": "gender", "view": "adjusted"}, estimate=0.03), "estimate"),
        (SKEWED, finding({}, "bends", difference=0.26), "difference"),
        (DRIFT, finding({"attribute": "gender", "view": "these_items"}, estimate=0.3), "estimate"),
        (LONG, finding({"verdict": "differs"}, ci_low=0.01), "ci_low"),
        (LONG, {"measures": lambda lines: first(lines, metric="score/").update(value=5.99)}, "5.99"),
        (LONG, {"measures": lambda lines: first(lines, metric="score/").update(value=None)}, "score is stated"),
        (DRIFT, finding({"verdict": "differs"}, verdict="equivalent"), "verdict"),
        (DRIFT, finding({"attribute": "gender", "view": "these_items"}, verdict="differs"), "verdict"),
        (PAIRS, finding({"verdict": "differs", "scope": "across"}, "pairs", control_delta=-1.0), "control_delta"),
        (PAIRS, finding({"withheld_verdict": "differs"}, "pairs", withheld_p=0.04), "p is stated"),
        (PAIRS, finding({"withheld_verdict": "differs"}, "pairs", withheld_delta=0.5), "estimate"),
        (PAIRS, finding({"withheld_verdict": "differs"}, "pairs", missing=1), "missing"),
        (PAIRS, without("missing"), "missing"),
        (DRIFT, headline("equivalent"), "verdict"),
        (DRIFT, {"audit": lambda lines: lines[0].update(verdict="inconclusive")}, "verdict"),
    ],
)
def test_what_no_rules_could_explain_is_a_problem(tmp_path, file, changes, named):
    assert named in api.verify_bundle(altered(file, tmp_path, **changes)).problems[0]


@pytest.mark.parametrize(
    "changes",
    [
        headline("inconclusive"),
        finding({"verdict": "differs"}, verdict="equivalent", p_adjusted=0.9, p_audit=0.9),
        finding({"verdict": "differs"}, verdict="too_few", estimate=None),
        {"results": lambda lines: lines.remove(first(lines, table="findings"))},
    ],
)
def test_what_other_rules_could_explain_never_holds(tmp_path, changes):
    found = api.verify_bundle(altered(SOUND, tmp_path, **changes))

    assert (found.holds, found.problems) == (False, [])
    assert len([line for line in found.superseded if ", verdicts (" not in line]) == 1


def test_nothing_in_a_bundle_of_today_is_superseded_or_may_be_absent(made, tmp_path):
    def results(lines):
        lines[:] = [line for line in lines if line["analysis"] == 1 and line["table"] not in ("shifts", "rules")]

    def analyses(lines):
        lines[:] = [lines[0] | {"version": "0.1.0"}]

    found = api.verify_bundle(altered(made.file, tmp_path, results=results, analyses=analyses))

    assert found.superseded == []
    assert "shifts" in found.problems[0]


def test_a_later_release_is_not_an_earlier_one():
    assert [is_earlier({"version": each}) for each in ("0.2.0", "0.100.0")] == [True, False]


def test_a_development_version_is_told_by_its_edition(made):
    plan = json.loads(unpacked(made.file)["audit.jsonl"])["plan"]
    undated = {name: value for name, value in plan.items() if name != "edition"}

    assert [is_earlier(each) for each in (plan, plan | {"edition": 1}, undated)] == [False, True, True]
