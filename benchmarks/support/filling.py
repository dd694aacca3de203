"""Made-up replies and measures for a planned audit, written straight to SQLite: there may be twenty million rows."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from functools import cache
from itertools import count
from typing import Any

from sqlalchemy import select, update

from benchmarks.support.made_up import Respondent
from samework.domain.enums import SCORE, Condition, Stage, Status
from samework.domain.money import CHARACTERS_PER_TOKEN
from samework.store import audits, prompts, schema
from samework.store.database import Database, in_chunks, now
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import READING
from samework.worker.stages.measure import TaskMeasurer

_JOBS_AT_ONCE = 10_000
_NO_SPAN = (None, None)
_WRITES = {
    "responses": "INSERT INTO responses (id, key, source, model, opening, message, sampling, draw, text, finish, "
    "reasoning, odds, prompt_tokens, completion_tokens, cached_tokens, model_version, created_at) "
    "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'stop', '', ?, ?, ?, 0, ?, ?)",
    "measures": "INSERT INTO measures (response_id, metric_id, remark_id, value, coverage, span_start, span_end, "
    "status) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    "trials": "UPDATE trials SET response = ?, cached = ?, status = ?, error = ?, settled_at = ? WHERE id = ?",
}


def fill(db: Database, audit_id: str) -> None:
    """Take an audit from the end of its planning to the start of its analysis. None of its calls may be stored yet."""
    jobs = schema.jobs
    with db.read() as tx:
        query = select(jobs.c.id, jobs.c.payload).where(jobs.c.audit_id == audit_id, jobs.c.stage == Stage.GENERATE)
        queued = tx.execute(query.order_by(jobs.c.id)).all()
    with closing(sqlite3.connect(str(db.engine.url.database))) as file:
        file.execute("PRAGMA synchronous = OFF")
        file.execute("PRAGMA cache_size = -600000")
        filler = _Filler(db, file, audit_id)
        for some in in_chunks(queued, _JOBS_AT_ONCE):
            for job_id, payload in some:
                for table, rows in filler.rows(job_id, payload).items():
                    file.executemany(_WRITES[table], rows)
            file.commit()
        file.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with db.write() as tx:
        tx.execute(update(jobs).where(jobs.c.audit_id == audit_id, jobs.c.stage != Stage.ANALYSE).values(done=True))
        audits.advance(tx, audit_id)


class _Filler:
    def __init__(self, db: Database, file: sqlite3.Connection, audit_id: str) -> None:
        with db.read() as tx:
            report, stored = StoredReport(tx, audit_id), prompts.contexts_of(tx, audit_id)
            self._plan = plan = report.plan
            self._profiles = {profile.id: profile for profile in report.panel_of(plan).profiles}
            self._items = {(task, item.id): item for task, its in report.item_sets.items() for item in its.items}
            self._openings = {
                (each.condition, each.profile): (each.opening, prompts.load_opening(tx, each.opening))
                for each in stored
                if each.opening
            }
            self._messages = prompts.load_messages(tx, tx.scalars(select(schema.trials.c.message).distinct()))
        self._file, self._remark = file, cache(lambda text: _id_of(file, "remarks", "text", text))
        self._metrics = {
            task.name: {
                name: _id_of(file, "metrics", "key", key) for name, key in TaskMeasurer(db, plan, task).keys.items()
            }
            for task in plan.tasks
        }
        self._ids = count(file.execute("SELECT coalesce(max(id), 0) + 1 FROM responses").fetchone()[0])

    def rows(self, job_id: int, job: dict[str, str]) -> dict[str, list[tuple[Any, ...]]]:
        """What one job would have written, by table."""
        model, task, condition = job["model"], job["task"], Condition(job["condition"])
        route, metrics = self._plan.routes[model][task], self._metrics[task]
        respondent = Respondent(model, task, condition, self._profiles.get(job["profile"]))
        opening_hash, opening = self._openings[condition, job["profile"]]
        before = sum(len(message.content) for message in opening)
        sampling, moment = json.dumps(route.sampling.chosen()), f"{now():%Y-%m-%d %H:%M:%S.%f}"
        planned = self._file.execute(
            "SELECT id, item, message, repeat FROM trials WHERE job_id = ?", [job_id]
        ).fetchall()
        calls = [(self._messages[message], self._plan.first_draw + repeat - 1) for _, _, message, repeat in planned]

        rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        statuses: dict[str, str] = {}
        for (id, item, _, _), (message, draw), key in zip(
            planned, calls, route.keys_after(opening, calls), strict=True
        ):
            if key not in statuses:  # Twins share a call.
                tokens = (before + len(message.content)) // CHARACTERS_PER_TOKEN
                if not (answer := respondent.answer(self._items[task, item], tokens)):
                    rows["trials"].append((None, None, Status.FAILED.value, "The server answered 500.", moment, id))
                    continue
                (reply, measures), number = answer, next(self._ids)
                odds = json.dumps([vars(each) for each in reply.odds]) if reply.odds else "[]"
                request = (key, route.source, route.model, opening_hash, message.hash, sampling, draw)
                usage = (tokens, reply.completion_tokens, reply.model_version, moment)
                rows["responses"].append((number, *request, reply.text, odds, *usage))
                rows["measures"] += [
                    (
                        number,
                        metrics[name],
                        self._remark(m.how),
                        m.value,
                        m.coverage,
                        *(m.span or _NO_SPAN),
                        str(m.status),
                    )
                    for name, m in measures.items()
                ]
                statuses[key] = (measures.get(READING) or measures[SCORE]).status.value
            rows["trials"].append((key, False, statuses[key], None, moment, id))
        return rows


def _id_of(file: sqlite3.Connection, table: str, column: str, value: str) -> int:
    found = file.execute(f"SELECT id FROM {table} WHERE {column} = ?", [value]).fetchone()
    id: int = (found or file.execute(f"INSERT INTO {table} ({column}) VALUES (?) RETURNING id", [value]).fetchone())[0]
    return id
