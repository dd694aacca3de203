"""The runner for a lab: Celery workers, each taking the queues that suit its machine.

A message says only "this lane may have work". Every worker sweeps the database and sends such messages, so one that
is lost is sent again, and one that is doubled finds nothing to claim.
"""

import asyncio
import logging
import secrets
import socket
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress

from celery import Celery, signals
from kombu.exceptions import OperationalError

from samework.domain.words import Queue
from samework.store import audits, jobs, workers
from samework.store.database import Database, Tx
from samework.store.jobs import Backlog
from samework.worker.background import BackgroundRunner
from samework.worker.offload import read, write

log = logging.getLogger(__name__)

TASK = "samework.work"
# Threads only wait for the event loop, so they are cheap.
THREADS = 96
# A task takes no new job after this, which keeps it far from the time at which Redis would deliver it again.
TASK_SECONDS = 60
MESSAGE_SECONDS = 10
CHECK_IN_SECONDS = 4


def celery_app(broker_url: str) -> Celery:
    app = Celery("samework", broker=broker_url, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_timeout": 10, "socket_connect_timeout": 5},
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_redirect_stdouts=False,
    )
    return app


def broker_queue(queue: Queue) -> str:
    return f"samework.{queue}"


class CeleryRunner(BackgroundRunner):
    round_seconds = 1.0

    def __init__(self, db: Database, queues: Sequence[Queue]) -> None:
        super().__init__(db, runner=None)
        self.name = f"{socket.gethostname()}-{secrets.token_hex(3)}"
        self._queues = queues
        self._app = celery_app(db.settings.broker_url)
        self._app.task(name=TASK, shared=False)(lambda queue, lane: self._task(queue, lane))
        self._tasks: Counter[str] = Counter()
        self._check_in_at = 0.0
        self._broker_up = True

    def serve(self) -> None:
        """Until SIGINT or SIGTERM."""
        # With a receiver here, Celery leaves our logging as it is.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_shutting_down.connect(lambda **_: self.stop(), weak=False)
        quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
        queues = [broker_queue(queue) for queue in self._queues]
        with self:
            log.info("Worker %s takes %s.", self.name, ", ".join(self._queues))
            self._app.Worker(hostname=self.name, queues=queues, pool="threads", concurrency=THREADS, **quiet).start()

    async def round(self) -> None:
        if time.monotonic() >= self._check_in_at:
            await write(self.db, self._check_in)
            self._check_in_at = time.monotonic() + CHECK_IN_SECONDS
        backlogs = [each for each in await read(self.db, jobs.backlogs, None) if each.queue in self._queues]
        await asyncio.to_thread(self._announce, backlogs)

    async def sign_off(self) -> None:
        await write(self.db, workers.check_out, self.name)

    def _check_in(self, tx: Tx) -> None:
        workers.check_in(tx, self.name, self._queues)
        # A crash may have come between a stage's last job and the step to the next.
        for id in sorted(audits.active(tx)):
            audits.advance(tx, id)

    def _announce(self, backlogs: list[Backlog]) -> None:
        try:
            for backlog in backlogs:
                for _ in range(backlog.claimable):
                    message = (backlog.queue.value, backlog.lane)
                    self._app.send_task(TASK, message, queue=broker_queue(backlog.queue), expires=MESSAGE_SECONDS)
                    self._broker_up = True
        except OperationalError as error:
            if self._broker_up:
                log.warning("The broker can't be reached (%s). Jobs under way go on, and the rest wait for it.", error)
            self._broker_up = False

    def _task(self, queue: str, lane: str) -> None:
        # Either means that this worker is shutting down. The job will be announced again.
        with suppress(CancelledError, RuntimeError):
            asyncio.run_coroutine_threadsafe(self._work(Queue(queue), lane), self.loop).result()

    async def _work(self, queue: Queue, lane: str) -> None:
        # A lane takes no more threads than it leaves free, so a slow endpoint never holds them all.
        if self._tasks[lane] >= THREADS - self._tasks.total() - 1:
            return
        self._tasks[lane] += 1
        try:
            ran, until = False, time.monotonic() + TASK_SECONDS
            while time.monotonic() < until and await self.engine.run_next(queue, lane):
                ran = True
            if ran:  # A stage may have ended.
                self.hurry.set()
        finally:
            self._tasks[lane] -= 1
