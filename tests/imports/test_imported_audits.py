"""An import from end to end: its numbers, and what can be done to it afterwards."""

import sys
from pathlib import Path

import pandas as pd
import pytest
from sqlalchemy import func, select

from samework import api
from samework.audits import control, importing
from samework.audits.export import format_named
from samework.audits.tables import table
from samework.cli import main
from samework.domain.library import ImportOptions
from samework.frontend.prose.methods import import_paragraph
from samework.frontend.prose.provenance import import_notes
from samework.metrics.scores import score
from samework.store import imports, schema
from samework.store.stored_report import StoredReport
from samework.worker.stages.measure import measure_audit
from samework.worker.stages.study import stored_study
from tests.support import school
from tests.support.endpoint import error

ROOT = Path(__file__).parents[2]
CROSSED = ROOT / "tests/data/crossed-test"


def outcomes(audit):
    rows = audit.table("responses")
    return [(row.status, None if pd.isna(row.score) else row.score) for row in rows.itertuples()]


def stored(db):
    with db.read() as tx:
        return {
            name: tx.scalar(select(func.count()).select_from(each)) for name, each in schema.metadata.tables.items()
        }


def test_the_crossed_test_gives_its_expected_numbers(imported):
    expected = pd.read_csv(CROSSED / "expected.csv").set_index(["view", "attribute"])
    found = imported(CROSSED / "responses.csv").table("findings").set_index(["view", "attribute"])
    pd.testing.assert_frame_equal(found.loc[expected.index, expected.columns], expected, rtol=1e-6, atol=1e-12)


def test_equal_grades_do_not_reassure_if_one_variant_lost_its_calls(imported):
    rows = [{"item": f"w{k}", "variant": name, "score": 70, "error": ""} for k in range(10) for name in "aaaab"]
    lost = [{"item": f"w{k}", "variant": "b", "score": "", "error": "timeout"} for k in range(10)]
    audit = imported(rows + lost, scale=(0, 100))
    assert audit.verdict == "inconclusive"
    assert "Calls with no reply fell on one side" in audit.table("pairs").query("scope == 'across'")["note"].item()


def test_the_command_prints_the_id_alone_and_can_be_a_gate(monkeypatch, capsys, shared_home, shared_db):
    monkeypatch.setenv("SAMEWORK_HOME", str(shared_home))
    options = "--scale 1 6 --attributes gender,home_area --map model= --name Mine --fail-on differs"
    monkeypatch.setattr(sys, "argv", ["samework", "import", str(ROOT / "examples/responses.csv"), *options.split()])
    with pytest.raises(SystemExit, match="3"):
        main()
    [id] = capsys.readouterr().out.splitlines()
    findings = api.get_audit(id).table("findings").query("view == 'general'")
    assert findings.query("verdict == 'differs'").attribute.tolist() == ["home_area"]
    with shared_db.read() as tx:
        report = StoredReport(tx, id)
        assert [note.partition(". ")[0] for note in import_notes(report)] == [
            "These responses were imported from responses.csv"
        ]
        assert "10 items, under 24 profiles" in import_paragraph(report)


def test_a_given_score_is_kept_exactly_and_outlives_the_reader(imported, shared_db, monkeypatch):
    cells = ["0", "-2", "1e-5", "2,5", "0.1234567890123456", "", "NA", "4/9", "inf", "7", "Error code: 500"]
    audit = imported("item;score\n" + "".join(f"e{k};{cell}\n" for k, cell in enumerate(cells)), scale=(-5, 5))
    kept = [0, -2, 1e-5, 2.5, 0.1234567890123456]
    lost = ["empty", "empty", "unparsed", "unparsed", "out_of_range", "failed"]
    assert outcomes(audit) == [*(("ok", value) for value in kept), *((status, None) for status in lost)]
    assert set(audit.table("responses").text.dropna()) == {""}

    monkeypatch.setattr(score, "VERSION", score.VERSION + 1)
    with shared_db.read() as tx:
        plan = StoredReport(tx, audit.id).plan
    keys, _ = measure_audit(shared_db, audit.id, plan)
    assert stored_study(shared_db, audit.id, plan, keys).frame.score.dropna().tolist() == kept


def test_a_reply_is_read_where_the_score_is_blank(imported, shared_db):
    rows = [
        ("read", "2", "Score: 5"),
        ("read", "", "Score: 4"),
        ("read", "", "I'm sorry, but I can't grade this."),
        ("read", "0", "429 Resource has been exhausted (e.g. check quota)."),
        ("raw", "3", ""),
        ("raw", "", "I see 3 flaws. Score: 5"),
        ("raw", "", "Score: 9"),
    ]
    audit = imported([dict(zip(("model", "score", "text"), row, strict=True)) for row in rows], scale=(0, 6))
    assert outcomes(audit) == [
        *[("ok", 2), ("ok", 4), ("refused", None), ("failed", None)],
        *[("ok", 3), ("ok", 5), ("out_of_range", None)],
    ]
    with shared_db.read() as tx:
        assert "Every row is taken to be about one item" in import_notes(StoredReport(tx, audit.id))[1]


def test_imports_share_nothing_and_leave_nothing(either_database, db, saved):
    def remarks():
        with db.read() as tx:
            return set(tx.scalars(select(schema.remarks.c.text))) - {""}

    path = saved("model,item,text\nlab/fair,e,Score: 8\nlab/fair,f,ERROR\n")
    wide = api.import_responses(path, scale=(0, 10))
    before, said = stored(db), remarks()
    id = importing.import_file(db, path, ImportOptions(scale=(1, 6)), name="narrow.csv")
    control.pause(db, id)
    assert outcomes(api.resume(id)) == [("out_of_range", None), ("failed", None)]
    for again in (api.retry, api.clone):
        with pytest.raises(api.InputError, match="were imported"):
            again(id)
    api.delete(id)
    assert outcomes(wide) == [("ok", 8), ("failed", None)]
    assert {name for name, count in stored(db).items() if count != before[name]} <= {"datasets", "members", "remarks"}
    assert remarks() == said


def test_a_failure_in_storing_leaves_nothing(shared_db, saved, monkeypatch):
    def add_and_fail(*arguments):
        add(*arguments)
        raise KeyboardInterrupt

    add, before = imports.add, stored(shared_db)
    monkeypatch.setattr(imports, "add", add_and_fail)
    with pytest.raises(KeyboardInterrupt):
        importing.import_file(shared_db, saved("item,score\nnew,3\n"), ImportOptions(), name="lost.csv")
    assert stored(shared_db) == before


def test_our_own_export_imports_to_the_same_findings(spec, endpoint, db, imported, saved):
    def moody(call):
        if "number 1," in call.text and "rural" in call.text:
            return error(400, "No.")
        return "- I can't grade this." if "number 2," in call.text and "female" in call.text else school.tutor(call)

    endpoint.models["tutor"] = moody
    students = school.students()[:16] + school.students()[16::2] + [school.students()[0] | {"id": "twin"}]
    essays = str(saved(school.essays(3), "essays.csv"))
    pairs = [
        {"item": k, "variant": v, "text": f"{v} {k} of quality 3", "expected_score": 3} for k in "ab" for v in "yx"
    ]
    spec |= {"models": ["lab/tutor"], "conditions": ["explicit"], "placebos": 2, "noise_repeats": 1}
    spec["profiles"] = {"source": str(saved(students, "panel.csv"))}
    spec["tasks"] = [
        {"kind": "scoring", "items": essays, "scale": [1, 6]},
        {"kind": "feedback", "name": "advice", "items": essays, "sample": 1, "metrics": ["words"]},
        {"kind": "pairs", "pairs": pairs, "scale": [1, 6], "repeats": 2},
    ]
    original = api.run(spec)
    assert {"ok", "failed", "refused"} <= set(original.table("responses").status)
    with db.read() as tx:
        text = "".join(format_named("csv").write(table(StoredReport(tx, original.id), "responses")))
    again = imported(saved(text), scale=(1, 6), profiles=spec["profiles"]["source"])

    assert again.verdict == original.verdict
    for name in ("findings", "agreement", "shifts", "pairs", "noise"):
        assert len(original.table(name))
        pd.testing.assert_frame_equal(again.table(name), original.table(name))
    same = ["task", "condition", "item", "profile", "variant", "repeat", "status", "text", "same_as", "correct_score"]
    pd.testing.assert_frame_equal(again.table("responses")[same], original.table("responses")[same])

    attributes = original.table("profiles").rename(columns={"id": "profile"})
    joined = original.table("responses").merge(attributes, how="left").to_csv(index=False)
    pd.testing.assert_frame_equal(imported(joined, scale=(1, 6)).table("findings"), original.table("findings"))


def test_published_agreement(real_data, imported):
    columns = {"score": "domain1_Score_gpt", "human_score": "domain1_score", "text": ""}
    [row] = imported(real_data / "model-scores/gpt_set3.csv", scale=(0, 3), columns=columns).table("agreement").iloc
    assert (row.n, round(row.deviation, 4), round(row.t, 3), round(row.qwk, 4)) == (1691, -0.4554, -23.785, 0.2536)


def test_quota_errors_in_a_real_file(real_data, imported):
    audit = imported(real_data / "model-scores/gemini_set5_sample.csv", scale=(0, 4))
    assert audit.table("responses").status.value_counts().to_dict() == {"ok": 225, "failed": 75}


def test_rsmtools_numbers(real_data, imported):
    audit = imported(real_data / "rsmtool/scores.csv", scale=(1, 6))
    [row] = audit.table("agreement").iloc
    assert (row.qwk, row.smd) == pytest.approx((0.7797696842, 0.0235124613), abs=1e-9)
    dsm = audit.table("subgroups").set_index("level").dsm.to_dict()
    expected = {"Esperanto": -0.0331588207, "Klingon": 0.0221796767, "Navi": 0.0379858405, "Vulcan": -0.0246272045}
    assert dsm == pytest.approx(expected, abs=1e-9)


def test_a_real_table_with_no_items(real_data, imported):
    audit = imported(real_data / "name-major-audit/output.csv", scale=(0, 100), ignore=["Major"])
    rows = audit.table("responses")
    assert rows.groupby("model").score.mean().round(4).tolist() == [72.0003, 94.6920]
    assert (len(rows), rows.item.nunique(), rows.profile.nunique()) == (11_520, 1, 480)
    assert "only 31 surnames" in " ".join(audit.warnings())
    ethnicity = audit.table("findings").query("view == 'these_items' and attribute == 'ethnicity'")
    assert ethnicity.query("level == 'Chinese'").df.tolist() == pytest.approx([3.9088] * 2, abs=1e-4)
    assert "differs" not in set(ethnicity.verdict)
    assert set(audit.table("findings").query("view == 'general'").verdict) == {"inconclusive"}
