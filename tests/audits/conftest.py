import pytest
from fastapi.testclient import TestClient

from samework.web.app import create_app


@pytest.fixture
def client(db):
    with TestClient(create_app(db), base_url="http://127.0.0.1:8000") as test_client:
        yield test_client
