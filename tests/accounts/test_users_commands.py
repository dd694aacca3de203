import re
from unittest.mock import MagicMock

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from samework.cli import app, dashboard
from samework.domain.errors import InputError
from tests.support.accounts import PASSWORD, SITE
from tests.support.clients import bearer


def users(*arguments):
    return CliRunner().invoke(app, ["users", *arguments], catch_exceptions=False).stdout.strip()


def test_the_command_line_makes_the_first_admin_and_lets_them_back_in(server, monkeypatch):
    monkeypatch.setenv("SAMEWORK_PUBLIC_URL", f"{SITE}/")
    ada, typed = server.browser(), {"password": PASSWORD, "again": PASSWORD}
    ada.post(users("add", "Ada", "--role", "admin"), data=typed)
    assert ada.get("/people").status_code == 200
    users("add", "Ben")
    users("set", "ben", "--limit", "50")
    assert users("list") == "Ada  admin  $0.00 spent\nBen  researcher  $0.00 of $50.00 spent  invited"
    with pytest.raises(InputError, match="the last admin"):
        users("remove", "Ada")

    link = users("reset", "Ada")
    assert ada.get("/people").status_code == 303
    ada.post(link, data=typed)
    users("remove", "Ben")
    assert "Ben" not in ada.get("/people").raise_for_status().text


@pytest.mark.parametrize(("host", "status"), [("127.0.0.1", 200), ("0.0.0.0", 401), ("::", 401)])
def test_serving_beyond_loopback_needs_a_login_even_in_a_container(monkeypatch, capsys, host, status):
    listener, answers = MagicMock(), []
    listener.__enter__().getsockname.return_value = (host, 8000)

    def ask(server, sockets):
        client = TestClient(server.config.app, base_url="http://127.0.0.1", headers=bearer("a-token-for-the-tests"))
        answers.append(client.get("/api/v1/audits").status_code)

    monkeypatch.setenv("SAMEWORK_TOKEN", "a-token-for-the-tests")
    monkeypatch.setenv("SAMEWORK_IN_CONTAINER", "1")
    monkeypatch.setattr(dashboard, "_listen", lambda *_: listener)
    monkeypatch.setattr(dashboard, "signal", MagicMock())
    monkeypatch.setattr("uvicorn.Server.run", ask)
    dashboard.serve(host)
    assert answers == [status]
    assert bool(re.search(r"http://127.0.0.1:8000/join/\S{43}", capsys.readouterr().err)) == (status == 401)
