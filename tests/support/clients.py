"""A test client for the dashboard on loopback."""

from fastapi.testclient import TestClient

from samework.web.app import create_app


def local_client(db):
    """As the person who started the dashboard."""
    app = create_app(db)
    return TestClient(app, base_url="http://127.0.0.1:8000", headers=bearer(app.state.token.secret))


def bearer(token):
    return {"authorization": f"Bearer {token}"}
