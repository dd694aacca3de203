import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora, which their licences keep out of the repository."""
    folder = os.environ.get("SAMEWORK_TEST_DATA")
    if not folder:
        pytest.skip("SAMEWORK_TEST_DATA does not name a folder of real corpora")
    return Path(folder)
