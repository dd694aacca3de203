"""An invitation or reset link lasts no longer than the authority of the admin who made it."""

import hashlib
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from samework.audits.accounts import people
from samework.domain.accounts import Role
from samework.domain.errors import SameworkError
from tests.support.accounts import PASSWORD, with_login

ENDINGS = {"removed": ("/remove", {}), "demoted": ("", {"role": "researcher"}), "reset": ("/reset", {})}


def link_in(answer):
    return re.search(r"/join/[\w-]+", answer.raise_for_status().text)[0]


def invite(admin, name):
    return link_in(admin.post("/people", data={"name": name, "role": "admin"}))


def joins(server, link):
    return server.browser().post(link, data={"password": PASSWORD, "again": PASSWORD}).status_code == 303


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_admins_links_end_with_them_and_nobody_elses(either_database, server, ending):
    stayer, leaver, colleague = server.member("Stayer", "admin"), server.member("Leaver", "admin"), server.member("Cy")
    theirs = [invite(leaver, "Spare"), link_in(leaver.post(f"/people/{colleague.person.id}/reset"))]
    others = [invite(stayer, "Dee"), f"/join/{people.invite(server.db, 'Eve', Role.RESEARCHER, None)[1]}"]

    action, form = ENDINGS[ending]
    assert stayer.post(f"/people/{leaver.person.id}{action}", data=form).status_code < 400

    assert [joins(server, link) for link in theirs + others] == [False, False, True, True]
    assert joins(server, link_in(stayer.post(f"/people/{colleague.person.id}/reset")))


def test_a_new_limit_leaves_an_admins_links(server):
    admin = server.member("Ada", "admin")
    link = invite(admin, "Ben")
    assert admin.post(f"/people/{admin.person.id}", data={"role": "admin", "limit": "5"}).status_code == 303
    assert joins(server, link)


def test_a_request_that_was_under_way_makes_no_link(server):
    stayer, leaver = server.member("Stayer", "admin"), server.member("Leaver", "admin")
    people.change(server.db, leaver.person.id, Role.RESEARCHER, None)
    with pytest.raises(SameworkError, match="no longer an admin"):
        people.invite(server.db, "Spare", Role.ADMIN, None, by=leaver.person)
    with pytest.raises(SameworkError, match="no longer an admin"):
        people.reset(server.db, stayer.person.id, by=leaver.person)
    assert [(each.person.name, each.person.joined) for each in people.members(server.db)] == [
        ("Leaver", True),
        ("Stayer", True),
    ]


def test_links_that_release_0_3_stored_end_and_its_api_tokens_do_not(home):
    """Their maker may have been removed before the upgrade."""
    home.mkdir()
    with closing(sqlite3.connect(home / "samework.db")) as old, old:
        old.executescript((Path(__file__).parents[1] / "data/database-0.3.0.sql").read_text("utf-8"))
        for name, password, kind in (("spare", None, "invitation"), ("ada", "a hash", "api_token")):
            old.execute("INSERT INTO people VALUES (?, ?, ?, 'admin', ?, NULL, '2020-01-01')", [name] * 3 + [password])
            row = [name, hashlib.sha256(kind.encode()).hexdigest(), kind, name]
            old.execute("INSERT INTO credentials VALUES (?, ?, ?, ?, '', '2020-01-01', '9999-01-01')", row)
    with with_login() as server:
        assert not joins(server, "/join/invitation")
        assert server.program("api_token").get("/api/v1/audits").status_code == 200
        assert joins(server, f"/join/{people.reset(server.db, 'spare')}")
