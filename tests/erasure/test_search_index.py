"""The search index holds the replies' trigrams, so it goes with its audit."""

import pytest

from samework import api
from samework.store import search
from tests.support.traces import traces

# One trigram, which only the index has in lower case. No other starts with its first byte, so it is stored whole.
WORD = "ЖУК"


@pytest.fixture(autouse=True)
def _index_every_audit(monkeypatch):
    monkeypatch.setattr(search, "MAX_UNINDEXED", 0)


def test_no_trigram_outlives_its_audit(marked, endpoint, db, home, tmp_path):
    other, spec = api.run(marked("narwhal")), marked("quokka")
    endpoint.models["akkouq"] = lambda call: f"Score: 4\n\n{WORD}"
    audit = api.run(spec)
    api.bundle(audit.id, tmp_path / "bundle.zip")
    copy = api.import_bundle(tmp_path / "bundle.zip")
    api.delete(audit.id)
    assert traces(home, WORD.casefold())

    api.delete(copy.id)

    assert traces(home, WORD.casefold()) == []
    with db.read() as tx:
        assert search.candidates(tx, other.id, "narwhal")


def test_nor_does_an_index_that_was_never_finished(marked, endpoint, db, home, monkeypatch):
    spec = marked("quokka")
    endpoint.models["akkouq"] = lambda call: f"Score: 4\n\n{WORD}"
    monkeypatch.setattr(search, "MAX_UNINDEXED", 100)
    audit = api.run(spec)
    with monkeypatch.context() as patch:
        patch.setattr(search, "MAX_UNINDEXED", 0)
        patch.setattr(search, "_indexes", lambda tx: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            search.build_index(db, audit.id)
    assert traces(home, WORD.casefold())

    api.delete(audit.id)

    assert traces(home, WORD.casefold()) == []
