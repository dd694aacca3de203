import pytest

from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.store import audits, batches
from samework.worker.batches import timing
from samework.worker.runner import EmbeddedRunner
from tests.support import school
from tests.support.batch_service import FakeBatches
from tests.support.hurry import quick_rounds, with_statistics  # noqa: F401
from tests.support.servers import wait_until


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    for name in ("SHORTEST_WAIT", "LONGEST_WAIT", "DOUBT_SECONDS"):
        monkeypatch.setattr(timing, name, 0)


@pytest.fixture
def endpoint():
    fake = FakeBatches(fair=school.fair, biased=school.biased, constant=school.constant)
    yield fake
    fake.stop()


@pytest.fixture
def spec(spec):
    """14 trials, of which the trial call answers one. A call's bill in a batch is $0.000054."""
    spec["endpoints"]["lab"] |= {"preset": "openai", "api_key_env": None}
    return school.small(spec) | {"batch": True, "prices": {"lab/fair": {"input": 1, "output": 2}}}


@pytest.fixture
def out(spec, endpoint, db, tmp_path):
    """The id of an audit whose batch is out and half done. No runner has it."""
    endpoint.held = True
    audit_id = launch(db, prepare(db, parse(Spec, spec), folder=tmp_path))

    def half_done():
        with db.read() as tx:
            return any(batch.done for batch in batches.progress(tx, audits.get(tx, audit_id)).pending)

    with EmbeddedRunner(db):
        wait_until(half_done, every=0.02)
    return audit_id
