"""What is done in stretches or by a short cut gives what the plain way does."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, select, update

from samework import api
from samework.audits.export.spreadsheets import FORMULA, as_csv
from samework.audits.tables import Table
from samework.datasets import limits
from samework.store import analysis_rows, measures, schema
from samework.store.database import open_database
from samework.store.stored_report import StoredReport
from samework.worker.stages.measure import measure_audit
from samework.worker.stages.study import trial_frame
from tests.support import school
from tests.support.endpoint import FakeEndpoint


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder, endpoint = tmp_path_factory.mktemp("large"), FakeEndpoint(tutor=school.tutor)
    spec = school.with_text_tasks(school.small(school.spec(folder, endpoint)), metrics=("words", "ari"))
    spec["tasks"][1:] = [spec["tasks"][1] | {"sample": 2}]
    try:
        return api.run(spec, home=folder), folder
    finally:
        endpoint.stop()


def test_the_frame_has_the_exported_values_whatever_its_stretches(done, monkeypatch):
    audit, home = done
    monkeypatch.setattr(analysis_rows, "_ROWS_AT_ONCE", 3)
    with open_database(home) as db, db.read() as tx:
        frame = trial_frame(tx, audit.id, StoredReport(tx, audit.id).analysis.metrics)

    exported = audit.table("responses").query("same_as.isna()").fillna({"profile": ""}).reset_index()
    columns = ["model", "task", "condition", "item", "profile", "repeat", "status", "score", "words", "ari"]
    assert frame["score"].count() == frame["words"].count() == len(frame) / 2 > 3
    labels = dict.fromkeys(frame.select_dtypes("category"), str)
    pd.testing.assert_frame_equal(frame.astype(labels)[columns], exported[columns], check_dtype=False)


def test_a_missing_measure_and_a_wrong_status_are_put_right(done):
    (audit, home), trials = done, schema.trials
    before = audit.table("responses")
    with open_database(home) as db:
        with db.write() as tx:
            report = StoredReport(tx, audit.id)
            ari = measures.id_of(report.analysis.metrics["feedback"]["ari"])
            last = select(schema.responses.c.id).join(trials).order_by(trials.c.id.desc()).limit(1).scalar_subquery()
            its = (schema.measures.c.metric_id == ari, schema.measures.c.response_id == last)
            assert tx.execute(delete(schema.measures).where(*its)).rowcount == 1
            tx.execute(update(trials).where(trials.c.task == "scoring").values(status="refused"))
        measure_audit(db, audit.id, report.plan)

    assert audit.table("responses").equals(before)


@pytest.mark.parametrize(("limit", "cause"), [("ROWS", "more than 20 trials"), ("UNPACKED_BYTES", "would unpack to")])
def test_no_bundle_is_written_that_nobody_could_open(done, tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 20)
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(api.SameworkError, match=cause):
        api.bundle(done[0].id, folder / "audit.zip", home=done[1])
    assert list(folder.iterdir()) == []


TEXT = st.text("ab é,\"'\r\n\t;").filter(lambda text: not FORMULA.match(text))


@given(st.lists(st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT, min_size=1, max_size=4))
def test_csv_is_as_the_csv_module_writes_it(row):
    table, plain = Table(("name",) * len(row), [tuple(row)]), io.StringIO()
    csv.writer(plain).writerows([table.columns, row])

    assert "".join(as_csv(table)) == plain.getvalue()
