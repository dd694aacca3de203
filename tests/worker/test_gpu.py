"""One model at a time on a GPU. A group here is named after its model."""

import asyncio
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from samework.domain.enums import Queue
from samework.store.jobs import Backlog
from samework.worker import gpu
from samework.worker.gpu import IDLE_SECONDS, TIME_SLICE_SECONDS, Gpu


def backlog(group, audit_id="a", *, leased=0, claimable=1):
    return Backlog(Queue.GPU, group, audit_id, leased, claimable)


class Bench:
    def __init__(self, run):
        self.now, self.unloaded = 1000.0, []
        self._run, self._jobs, self._gpu = run, AsyncExitStack(), Gpu(self._unload)

    async def _unload(self, group):
        self.unloaded.append(group)

    def starts(self, *backlogs):
        """Offer a job of each group, last first, and return the groups of those that start."""
        offers = [(each.group, self._gpu.turn(each.group, backlogs)) for each in reversed(backlogs)]
        return [group for group, turn in offers if self._run(self._jobs.enter_async_context(turn))]

    def end_jobs(self):
        self._run(self._jobs.aclose())

    def wait(self, seconds):
        self.now += seconds
        self._run(self._gpu.free_if_idle())


@pytest.fixture
def bench(monkeypatch):
    with asyncio.Runner() as runner:
        bench = Bench(runner.run)
        monkeypatch.setattr(gpu, "time", SimpleNamespace(monotonic=lambda: bench.now))
        yield bench
        bench.end_jobs()


def test_a_model_is_drained_and_unloaded_before_the_next(bench):
    assert bench.starts(backlog("x"), backlog("y")) == ["x"]
    assert bench.starts(backlog("x", leased=1), backlog("y")) == ["x"]
    assert "y" not in bench.starts(backlog("x", leased=2, claimable=0), backlog("y"))
    assert bench.starts(backlog("y")) == bench.unloaded == []

    bench.end_jobs()
    assert bench.starts(backlog("y")) == ["y"]
    assert bench.unloaded == ["x"]


def test_a_model_is_unloaded_when_idle_and_never_while_it_works(bench):
    bench.starts(backlog("x"))
    bench.wait(100 * IDLE_SECONDS)
    bench.end_jobs()
    bench.wait(IDLE_SECONDS - 1)
    assert bench.unloaded == []
    bench.wait(2)
    bench.wait(2)
    assert bench.unloaded == ["x"]


def test_an_audits_own_next_model_waits_however_long_it_takes(bench):
    bench.starts(backlog("x"))
    bench.wait(10 * TIME_SLICE_SECONDS)
    bench.end_jobs()
    assert bench.starts(backlog("x"), backlog("y")) == ["x"]


def test_audits_take_turns_in_a_ring(bench):
    work, order = (backlog("x", "a"), backlog("y", "b"), backlog("z", "c")), []
    for _ in range(6):
        order += bench.starts(*work)
        bench.wait(TIME_SLICE_SECONDS - 1)
        assert bench.starts(*work) == order[-1:]
        bench.wait(2)
        assert bench.starts(*work) == []
        bench.end_jobs()
    assert order == ["x", "y", "z", "x", "y", "z"]
    assert bench.unloaded == order[:-1]


def test_a_second_gpu_takes_the_model_that_no_other_has(bench):
    assert bench.starts(backlog("x", leased=2), backlog("y")) == ["y"]
