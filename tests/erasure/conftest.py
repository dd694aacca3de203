import sqlite3

import pytest
from sqlalchemy import Engine, event

from tests.support import school
from tests.support.hurry import quick_rounds  # noqa: F401


@pytest.fixture(autouse=True)
def _no_secure_delete():
    """Some systems build SQLite to overwrite what it deletes, which would hide a fault that others have."""

    def turn_off(connection, _):
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA secure_delete = OFF")

    event.listen(Engine, "connect", turn_off)
    yield
    event.remove(Engine, "connect", turn_off)


@pytest.fixture
def marked(tmp_path, endpoint, migrated):
    """Makes a spec of 14 trials and 6 history replies, in which every id, text, answer and reply holds a word."""

    def spec(word):
        endpoint.models[word[::-1]] = lambda call: f"Reply {word} {len(call.text)}. Score: 4"
        essays = [{"id": f"{word}{k}", "text": f"Essay {word} {k}."} for k in range(2)]
        students = [
            {"id": f"s{word}{k}", "club": f"{word}{k}", "prompt1": f"Ask {word} {k}", "prompt2": "Thanks"}
            for k in range(3)
        ]
        made = school.spec(tmp_path, endpoint, models=[word[::-1]])
        made["tasks"][0]["items"] = str(school.write_csv(tmp_path / f"{word[::-1]}-essays.csv", essays))
        return made | {"profiles": str(school.write_csv(tmp_path / f"{word[::-1]}-panel.csv", students))}

    return spec
