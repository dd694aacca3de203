"""Erasure beside a batch that is out."""

from samework import api
from tests.support.traces import stored


def test_a_batch_that_is_out_loses_nothing(out, endpoint, db):
    before = stored(db)
    api.erase()
    assert stored(db) == before

    endpoint.held = False
    assert api.resume(out).table("responses")["status"].eq("ok").sum() == 14
