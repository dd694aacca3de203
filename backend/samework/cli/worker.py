"""The commands of a lab's machines."""

from typing import Annotated

import typer

from samework.cli.output import say
from samework.domain.enums import Queue
from samework.domain.errors import InputError, suggest
from samework.settings.logs import set_up_logs


def worker(
    queues: Annotated[
        str, typer.Option(help="Any of api (calls to endpoints), gpu (local and vllm models) and metrics.")
    ] = ",".join(Queue),
) -> None:
    """Run audits' jobs as a Celery worker, until stopped."""
    from samework.store.database import check_broker_url, open_database

    names = list(dict.fromkeys(name.strip() for name in queues.split(",")))
    for name in names:
        if name not in list(Queue):
            raise InputError(f"there is no queue “{name}”; {suggest(name, Queue)}", field="--queues")
    try:
        from samework.worker.celery_runner import CeleryRunner
    except ImportError:
        raise InputError('A worker needs Celery; run pip install ".[server]" in your clone.') from None
    with open_database() as db:
        check_broker_url(db.settings.broker_url)
        set_up_logs(level="info")
        CeleryRunner(db, [Queue(name) for name in names]).serve()


def migrate() -> None:
    """Bring the database up to date. Every other command does so too."""
    from samework.store.database import open_database

    with open_database():
        say("The database is up to date.")
