import pytest

from samework.store.database import open_database


@pytest.fixture
def db(either_database):
    with open_database() as database:
        yield database
