"""A test client for the dashboard on loopback."""

from fastapi.testclient import TestClient

from samework.web.app import create_app


def local_client(db):
    """As the person who started the dashboard."""
    return TestClient(create_app(db), base_url="http://127.0.0.1:8000")
