import gc

import pytest

from samework.store.database import open_database
from samework.worker.runner import EmbeddedRunner


@pytest.mark.parametrize(("chosen", "meanwhile"), [(700, 50_000), (0, 0), (80_000, 80_000)])
def test_a_runner_leaves_the_garbage_collector_as_the_program_had_it(chosen, meanwhile):
    before = gc.get_threshold()
    gc.set_threshold(chosen)
    try:
        with open_database() as db, EmbeddedRunner(db) as runner:
            assert runner.idle.wait(30)
            assert gc.get_threshold() == (meanwhile, *before[1:])
        assert gc.get_threshold() == (chosen, *before[1:])
    finally:
        gc.set_threshold(*before)
