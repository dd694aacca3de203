"""The jobs that release 0.1.0 queued get today's fields."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import select, update

from samework.settings import Settings
from samework.store.database import Database, open_database
from samework.store.schema import jobs
from tests.support.releases import restore


def test_plans_get_variants_and_histories_a_condition(either_database):
    with closing(Database(Settings.load(), migrate=False)) as old:
        restore(Path(__file__).parents[1] / "data" / "database-0.1.0.sql", old)
        with old.write() as tx:
            before = tx.scalar(select(jobs.c.payload).where(jobs.c.id == 37))
            tx.execute(update(jobs).where(jobs.c.id == 37).values(done=False))
            tx.execute(update(jobs).where(jobs.c.id == 40).values(stage="histories", payload={"profiles": ["s02"]}))

    with open_database() as db, db.read() as tx:
        plan, histories = tx.scalars(select(jobs.c.payload).where(jobs.c.id.in_([37, 40])).order_by(jobs.c.id))

    assert plan == before | {"messages": [[item, message, ""] for item, message in before["messages"]]}
    assert histories == {"profiles": ["s02"], "condition": "implicit"}
