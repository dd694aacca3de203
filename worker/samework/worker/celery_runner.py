"""The runner for a lab: Celery workers, each taking the queues that suit its machine.

A message says only "this group may have work". Every worker polls the database and sends such messages, so one that
is lost is sent again, and one that is doubled finds nothing to claim.
"""

import asyncio
import logging
import secrets
import signal
import socket
import time
from collections.abc import Sequence
from contextlib import suppress

from celery import Celery, signals
from kombu.exceptions import OperationalError

from samework.domain.enums import Queue
from samework.store import jobs
from samework.store.database import Database
from samework.store.jobs import Backlog
from samework.worker.async_db import read, write
from samework.worker.runner import BackgroundRunner

log = logging.getLogger(__name__)

TASK = "samework.work"
MESSAGE_SECONDS = 10
HEARTBEAT_SECONDS = 4


def celery_app(broker_url: str) -> Celery:
    app = Celery("samework", broker=broker_url, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"socket_timeout": 10, "socket_connect_timeout": 5},
        worker_concurrency=1,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_redirect_stdouts=False,
    )
    return app


def broker_queue(queue: Queue) -> str:
    return f"samework.{queue}"


class CeleryRunner(BackgroundRunner):
    poll_seconds = 1.0

    def __init__(self, db: Database, queues: Sequence[Queue]) -> None:
        super().__init__(db, runner=None)
        self.name = f"{socket.gethostname()}-{secrets.token_hex(3)}"
        self._queues = queues
        self._app = celery_app(db.settings.broker_url)
        self._app.task(name=TASK, shared=False)(self._task)
        self._heartbeat_at = 0.0
        self._broker_up = True

    def serve(self) -> None:
        """Until SIGINT or SIGTERM."""
        # With a receiver here, Celery leaves our logging as it is.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        logging.captureWarnings(True)
        signals.worker_shutting_down.connect(lambda **_: self.stop(), weak=False)
        greeting = f"Worker {self.name} takes {', '.join(self._queues)}."
        signals.worker_ready.connect(lambda **_: log.info("%s", greeting), weak=False)
        quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
        queues = [broker_queue(queue) for queue in self._queues]
        with self:
            self._app.Worker(hostname=self.name, queues=queues, pool="solo", **quiet).start()
            # Calls under way are now waited for, and Celery's handler would swallow an interrupt that drops them.
            signal.signal(signal.SIGINT, signal.default_int_handler)

    async def poll(self) -> None:
        if time.monotonic() >= self._heartbeat_at:
            await write(self.db, jobs.register_worker, self.name, self._queues)
            self._heartbeat_at = time.monotonic() + HEARTBEAT_SECONDS
        backlogs = [each for each in await read(self.db, jobs.backlogs, None) if each.queue in self._queues]
        await asyncio.to_thread(self._publish, backlogs)

    async def release(self) -> None:
        await write(self.db, jobs.unregister_worker, self.name)

    def _publish(self, backlogs: list[Backlog]) -> None:
        try:
            for backlog in backlogs:
                for _ in range(backlog.claimable):
                    message = (backlog.queue.value, backlog.group)
                    self._app.send_task(TASK, message, queue=broker_queue(backlog.queue), expires=MESSAGE_SECONDS)
                    self._broker_up = True
        except OperationalError as error:
            if self._broker_up:
                log.warning("The broker can't be reached (%s). Jobs under way go on, and the rest wait for it.", error)
            self._broker_up = False

    def _task(self, queue: str, group: str) -> None:
        """It only hands over to the loop. So a slow endpoint holds no thread, and Redis never waits for an answer."""
        with suppress(RuntimeError):  # The loop has closed. The job will be published again.
            self.loop.call_soon_threadsafe(self.start_group, Queue(queue), group)
