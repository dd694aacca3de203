"""A lab's machines as processes: real workers on one Postgres and one Redis."""

import json
import os
import subprocess
import sys
from itertools import count

from samework import api
from samework.audits.launching.launch import launch
from samework.audits.launching.sources import prepare
from samework.domain.spec import Spec
from samework.domain.spec_io import parse
from samework.settings import Settings
from samework.store import audits, jobs
from samework.store.database import Database
from tests.support.servers import wait_until

KEY_VARIABLE = "LAB_KEY"
# `samework` with shorter waits. An audit waits for a poll at each change of queue.
_COMMAND = """
from samework.cli import main
from samework.worker import celery_runner, engine
from samework.worker.dispatch import calls
celery_runner.CeleryRunner.poll_seconds, engine.GRACE_SECONDS, calls.FIRST_WAIT = 0.15, 0.5, 0.05
main()
"""


class Worker:
    """Each has a key of its own, by which an endpoint can tell whose a call is."""

    def __init__(self, queues, key, folder, env):
        self.queues, self.key, self.log = queues, key, folder / f"{key}.log"
        env = env | {KEY_VARIABLE: key, "SAMEWORK_HOME": str(folder / key), "SAMEWORK_LOG_FORMAT": "json"}
        command = [sys.executable, "-c", _COMMAND, "worker", "--queues", queues]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env=os.environ | env, stdout=subprocess.DEVNULL, stderr=log)

    def made(self, call):
        return call.headers["authorization"] == f"Bearer {self.key}"

    def log_lines(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    @property
    def name(self):
        """None until it has started."""
        assert self.process.poll() is None, self.log.read_text()
        greetings = (line["message"].split() for line in self.log_lines() if line["message"].startswith("Worker "))
        return next((words[1] for words in greetings), None)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Lab:
    def __init__(self, postgres, redis, folder):
        self.env = {"SAMEWORK_DATABASE_URL": postgres.new_database(), "SAMEWORK_BROKER_URL": redis.new_database()}
        self.db = Database(Settings(folder, *self.env.values(), secret_key=""))
        self.workers = []
        self._folder, self._keys = folder, (f"key-of-worker-{number}" for number in count())

    def staff(self, *wanted):
        """See that there is a live worker for each of these `--queues`, and no other."""
        spare, self.workers = [worker for worker in self.workers if worker.process.poll() is None], []
        for queues in wanted:
            if worker := next((worker for worker in spare if worker.queues == queues), None):
                spare.remove(worker)
            self.workers.append(worker or Worker(queues, next(self._keys), self._folder, self.env))
        for worker in spare:
            worker.process.terminate()
        for worker in spare:
            worker.process.wait(60)
        wait_until(lambda: {worker.name for worker in self.workers} <= self.alive())

    def alive(self):
        with self.db.read() as tx:
            return {worker.name for worker in jobs.live_workers(tx)}

    def maker_of(self, call):
        return next(worker for worker in self.workers if worker.made(call))

    def launch(self, spec):
        return launch(self.db, prepare(self.db, parse(Spec, spec), folder=self._folder))

    def ended(self, audit_id):
        """The audit, once it has stopped running."""
        wait_until(lambda: self.record(audit_id).state != "running", seconds=120)
        return api.get_audit(audit_id)

    def record(self, audit_id):
        with self.db.read() as tx:
            return audits.get(tx, audit_id)

    def run(self, spec):
        return self.ended(self.launch(spec))

    def close(self):
        for worker in self.workers:
            worker.kill()
        self.db.close()
