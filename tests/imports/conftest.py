import pytest

from samework import api
from samework.audits.importing import drafted
from samework.domain.library import ImportOptions
from samework.store.database import open_database
from tests.support.school import write_csv


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    """Making a database takes longer than most of these tests do."""
    return tmp_path_factory.mktemp("imports")


@pytest.fixture(scope="session")
def shared_db(shared_home):
    with open_database(shared_home) as db:
        yield db


@pytest.fixture
def saved(tmp_path):
    """A file of the lines that are given, or of dicts as CSV."""

    def save(content, name="responses.csv"):
        if not isinstance(content, str):
            return write_csv(tmp_path / name, content)
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def draft(shared_db, saved):
    """What would be imported, with nothing stored or analysed."""

    def read(content, **options):
        path = saved(content) if isinstance(content, str | list) else content
        with drafted(shared_db, path, ImportOptions(**options), name=path.name) as found:
            return found

    return read


@pytest.fixture
def imported(shared_home, saved):
    def run(content, **options):
        path = saved(content) if isinstance(content, str | list) else content
        audit = api.import_responses(path, home=shared_home, **options)
        assert audit.state == "done", audit.reason
        return audit

    return run
