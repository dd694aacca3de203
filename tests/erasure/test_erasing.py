"""Deleting leaves no trace of what nothing else uses."""

import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from samework import api
from samework.audits.launching.launch import launch
from samework.audits.launching.preview_calls import try_calls
from samework.audits.launching.sources import prepare
from samework.audits.library import uploads
from samework.cli import app
from samework.domain.calls import Reply, Request, Sampling
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store import prompts, responses, schema
from samework.store.database import open_database
from samework.worker.runner import EmbeddedRunner
from tests.store.test_released import dump_of, restored
from tests.support import processes, school
from tests.support.servers import wait_until
from tests.support.traces import stored, traces

WORD, OTHER = "quokka", "narwhal"


def samework(*arguments, typed=""):
    return CliRunner().invoke(app, arguments, input=typed)


def test_an_audit_goes_with_all_that_only_it_used(either_database, marked, db, home, tmp_path):
    other = api.run(marked(OTHER))
    before, spec = stored(db), marked(WORD)
    try_calls(db, prepare(db, parse(Spec, spec | {"system_prompt": f"Tried {WORD}."}), folder=tmp_path))
    audit = api.run(spec | {"placebos": 2, "mitigations": {"blind": f"Be fair, {WORD}."}})
    api.share(audit.id)
    with db.write() as tx:  # The same prompt under another draw, which no trial points to.
        row = tx.execute(select(schema.responses).order_by(schema.responses.c.id.desc())).first()
        prompt = (*prompts.load_opening(tx, row.opening), *prompts.load_messages(tx, [row.message]).values())
        responses.save(tx, [(Request(row.source, row.model, prompt, Sampling(), draw=99), Reply(WORD))])

    api.delete(audit.id)

    assert traces(home, WORD) == []
    assert stored(db) == before
    assert api.verify(other.id).holds


def test_a_dashboard_in_another_process_keeps_no_copy(marked, home):
    audit = api.run(marked(WORD))
    with processes.dashboard():
        api.compare(audit.id, (second := api.run(marked(WORD) | {"fresh": True})).id)
        assert "samework.db-wal" in traces(home, WORD)
        api.delete(audit.id)
        api.delete(second.id)
        assert traces(home, WORD) == []


def test_a_reader_that_holds_the_old_pages_is_reported_and_erase_finishes(marked, home, monkeypatch):
    monkeypatch.setattr("samework.store.erasure.READERS_SECONDS", 0)
    audit = api.run(marked(WORD))
    with closing(sqlite3.connect(home / "samework.db")) as reader:
        rows = reader.execute("SELECT * FROM messages")
        with pytest.raises(api.SameworkError, match=r"still reading.*samework erase"):
            api.delete(audit.id)
        rows.close()
        assert samework("erase", "--keep-replies", "--yes").exit_code == 0
        assert traces(home, WORD) == []


def test_imports_and_bundles_go_even_when_replies_are_kept(marked, db, home, tmp_path):
    empty, audit = stored(db), api.run(marked(WORD))
    audit.table("responses").to_csv(tmp_path / "responses.csv", index=False)
    api.bundle(audit.id, tmp_path / "audit.zip")
    api.delete(audit.id)

    for made in (
        api.import_responses(tmp_path / "responses.csv", scale=(1, 6)),
        api.import_bundle(tmp_path / "audit.zip"),
    ):
        api.delete(made.id, keep_replies=True)
    assert (stored(db), traces(home, WORD)) == (empty, [])


def test_a_set_goes_with_its_uploads_and_tried_calls(marked, db, client, home, tmp_path):
    spec = marked(WORD)
    file, spec["profiles"] = tmp_path / f"{WORD[::-1]}-essays.csv", "starter:profiles"
    with file.open("rb") as abandoned:
        uploads.save(home, abandoned, file.name)
    spec["tasks"][0]["items"] = source = api.add_data(file).source
    try_calls(db, prepare(db, parse(Spec, spec), folder=tmp_path))

    assert "3 paid replies" in client.get(f"/data/{source}?remove=true").text
    assert samework("data", "remove", source, typed="n\n").exit_code == 1
    api.remove_data(source)

    assert traces(home, WORD) == []
    with pytest.raises(api.InputError, match="no set of items"):  # This `db` had read it.
        prepare(db, parse(Spec, spec), folder=tmp_path)


def test_a_set_that_an_audit_drew_from_stays_until_that_is_deleted(marked, client, home):
    spec = marked(WORD)
    source = api.add_data(spec["tasks"][0]["items"]).source
    spec["tasks"][0] |= {"items": source, "sample": 1}
    audit = api.run(spec)

    assert "used by 1 audit" in client.get(f"/data/{source}?remove=true").text
    assert "off the list" in client.post(f"/data/{source}/remove").text
    assert api.estimate(api.clone(audit.id)).trials == audit.trials
    client.post(f"/data/{source}/restore")
    assert [each.source for each in api.list_data()] == [source]

    api.remove_data(source)
    api.delete(audit.id)
    assert traces(home, WORD) == []


def test_the_confirmations_count_what_goes(marked, db, client):
    audit = api.run(marked(WORD))
    one_essay = marked(WORD)
    one_essay["tasks"][0]["sample"] = 1
    api.run(one_essay)
    api.compare(api.run(one_essay | {"fresh": True}).id, audit.id)
    api.share(audit.id)
    before = stored(db)["responses"]

    refused = samework("delete", audit.id, typed="n\n")
    for words in (client.get(f"/audits/{audit.id}/delete").text, refused.stderr):
        assert all(each in words for each in ("7 paid replies", "1 share link", "1 comparison", "keep their prompts"))
    assert stored(db)["responses"] == before
    assert samework("delete", audit.id, typed="y\n").exit_code == 0
    assert len(before - stored(db)["responses"]) == 7


@pytest.mark.parametrize(
    ("keep", "erase"),
    [
        (lambda _, id: api.delete(id, keep_replies=True), lambda _: api.erase()),
        (lambda _, id: samework("delete", id, "--yes", "--keep-replies"), lambda _: samework("erase", typed="y\n")),
        (
            lambda client, id: client.post(f"/audits/{id}/delete", data={"keep_replies": "true"}),
            lambda client: client.post("/data/unused/remove"),
        ),
        (
            lambda client, id: client.delete(f"/api/v1/audits/{id}?keep_replies=true"),
            lambda client: client.delete("/api/v1/datasets/unused"),
        ),
    ],
    ids=["python", "command", "page", "http"],
)
def test_kept_replies_can_be_erased_later(marked, db, client, home, keep, erase):
    audit = api.run(marked(WORD))
    paid = stored(db)["responses"]
    keep(client, audit.id)
    assert (api.list_audits(), stored(db)["responses"], stored(db)["members"]) == ([], paid, 0)
    assert "20 paid replies" in client.get("/data/unused").text

    erase(client)
    assert traces(home, WORD) == []


def test_kept_replies_outlast_other_deletions_and_go_with_an_audit_that_reused_them(either_database, marked, db):
    empty, audit = stored(db), api.run(marked(WORD))
    paid = stored(db)["responses"]
    api.delete(audit.id, keep_replies=True)
    api.delete(api.run(marked(OTHER)).id)
    assert stored(db)["responses"] == paid

    api.delete(api.run(marked(WORD)).id)
    assert stored(db) == empty


def test_a_reply_that_comes_after_cancelling_does_not_bring_its_prompt_back(
    marked, endpoint, db, client, home, tmp_path
):
    spec, arrived = marked(WORD) | {"conditions": ["explicit"]}, threading.Event()
    id = launch(db, prepare(db, parse(Spec, spec), folder=tmp_path))
    calls, endpoint.models[WORD[::-1]] = len(endpoint.calls), lambda _: arrived.wait(30) and f"Score: 3, {WORD}"
    with EmbeddedRunner(db):
        wait_until(lambda: len(endpoint.calls) > calls, every=0.02)
        api.cancel(id)
        threading.Timer(0.5, arrived.set).start()
        api.delete(id)
        assert arrived.is_set()
    assert traces(home, WORD) == []


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0", "0.3.0"])
def test_what_an_earlier_release_stored_is_erased_one_audit_at_a_time(home, release):
    found = list(restored(home, dump_of(release)).values())
    last = next(audit for audit in found if audit.state == "done")
    table = last.table("responses")
    with open_database() as db:
        with db.read() as tx:
            texts = [text[:40] for text in tx.scalars(select(schema.messages.c.content)) if len(text) > 40]
        for audit in found:
            if audit is not last:
                api.delete(audit.id)
        assert api.get_audit(last.id).table("responses").equals(table)
        api.delete(last.id)
        for each in api.list_data():
            api.remove_data(each.source)
        assert not any(stored(db).values())
    assert traces(home, texts[-1]) == []


def test_what_release_0_3_left_of_deleted_audits_stays_until_it_is_erased(home, tmp_path):
    deleted = dump_of("0.3.0") + "PRAGMA foreign_keys = ON; DELETE FROM audits; UPDATE datasets SET uploaded_at = NULL;"
    assert restored(home, deleted) == {}
    with open_database() as db:
        with db.read() as tx:
            paid = set(tx.scalars(select(schema.responses.c.key).where(schema.responses.c.source.startswith("http"))))
        api.remove_data(api.add_data(school.write_csv(tmp_path / "e.csv", school.essays())).source)
        assert (stored(db)["responses"], stored(db)["members"]) == (paid, 0)
        assert f"{len(paid):,} paid replies" in samework("erase", "--yes").stderr
        assert not any(stored(db).values())
