"""Erasure never takes what another audit uses or will use."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from samework import api
from samework.audits import deletion
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.calls import Message, Reply, Request, Sampling
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store import erasure, prompts, responses, schema
from samework.worker.runner import EmbeddedRunner
from tests.support.endpoint import error
from tests.support.servers import wait_until
from tests.support.traces import stored

WORD = "quokka"


def draft(db, spec, folder):
    return prepare(db, parse(Spec, spec), folder=folder)


def test_a_clone_that_is_not_planned_yet_gets_every_reply(either_database, marked, db, tmp_path):
    audit = api.run(marked(WORD) | {"placebos": 2, "mitigations": {"blind": "Be fair."}})
    paid = stored(db)["responses"]
    clone = launch(db, draft(db, api.clone(audit.id), tmp_path))
    api.pause(clone)

    api.delete(audit.id)
    assert paid <= stored(db)["responses"]
    assert api.resume(clone).state == "done"
    api.erase()  # Now that it is done, only its histories need the writer's replies.
    assert paid <= stored(db)["responses"]


def test_an_unfinished_audit_of_another_model_holds_no_replies_back(marked, db, endpoint, tmp_path):
    audit = api.run(marked(WORD))
    paid = stored(db)["responses"]
    other = launch(db, draft(db, marked(WORD) | {"models": ["lab/constant"]}, tmp_path))

    api.delete(audit.id)
    assert not paid & stored(db)["responses"]
    assert api.resume(other).table("responses")["status"].eq("ok").all()


def test_a_finished_audit_keeps_the_replies_that_a_retry_would_get(marked, db, endpoint):
    spec = marked(WORD) | {"conditions": ["explicit"]}
    works = endpoint.models[WORD[::-1]]
    endpoint.models[WORD[::-1]] = lambda call: error(500, "Down") if f"{WORD}1" in call.text else works(call)
    assert (failed := api.run(spec)).state == "done"
    endpoint.models[WORD[::-1]], had = works, stored(db)["responses"]
    second = api.run(spec)
    paid = stored(db)["responses"]

    api.delete(second.id)
    assert had < paid
    assert api.retry(failed.id).table("responses")["status"].eq("ok").all()
    assert len([call for call in endpoint.calls if f"{WORD}1" in call.text]) == 2 * 2 + 2


def test_an_exploratory_analysis_keeps_its_own_sets(marked, client):
    spec = marked(WORD)
    audit = api.run(spec | {"profiles": {"source": "starter:profiles", "sample": 4}, "conditions": ["explicit"]})
    api.reanalyse(audit.id, attributes=["gender"])
    api.erase()
    assert list(api.get_analysis(audit.id, 1).table("profiles")) == ["id", "gender"]


def test_a_launch_whose_set_was_erased_meanwhile_is_refused(marked, db, tmp_path):
    spec = marked(WORD)
    spec["tasks"][0] |= {"items": (source := api.add_data(spec["tasks"][0]["items"]).source), "sample": 1}
    ready = draft(db, spec, tmp_path)
    api.remove_data(source)
    with pytest.raises(api.InputError, match="just been erased"):
        launch(db, ready)
    assert api.list_audits() == []


def test_a_message_that_a_writer_found_stored_stays_until_it_commits(either_database, db):
    request = Request("source", "model", (Message("system", "Hello."), Message("user", "Essay.")), Sampling())
    with db.write() as tx:
        prompts.save_messages(tx, request.prompt)
    with ThreadPoolExecutor() as pool:
        with db.write() as tx:
            prompts.save_messages(tx, request.prompt)
            erased = pool.submit(deletion.erase_unused, db, keep_replies=True)
            with pytest.raises(TimeoutError):
                erased.result(0.3)
            responses.save(tx, [(request, Reply("Fine."))])
            erasure.keep_replies(tx)
        erased.result()
    assert (stored(db)["responses"], stored(db)["messages"]) == ({request.key}, 2)


def test_erasing_over_and_over_beside_a_worker_costs_no_call(either_database, marked, db, endpoint, tmp_path):
    id, stop = launch(db, draft(db, marked(WORD) | {"placebos": 3}, tmp_path)), threading.Event()

    def keep_erasing():
        while not stop.wait(0.02):
            deletion.erase_unused(db)

    with ThreadPoolExecutor() as pool, EmbeddedRunner(db):
        erasing = pool.submit(keep_erasing)
        try:
            wait_until(lambda: api.get_audit(id).state != "running", every=0.1)
        finally:
            stop.set()
        erasing.result()
    assert api.verify(id).holds
    assert len(stored(db)["responses"]) == len(endpoint.calls)


def test_every_reference_to_a_response_is_known():
    references = {
        key.parent
        for table in schema.metadata.tables.values()
        for key in table.foreign_keys
        if key.references(schema.responses)
    }
    assert references - {schema.measures.c.response_id, schema.kept_responses.c.response} <= {*erasure.RESPONSE_USERS}
