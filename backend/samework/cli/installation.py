"""Commands that set an installation up: endpoints, prices, workers, migrations and the health check."""

import getpass
import sys
from enum import StrEnum
from typing import Annotated

import typer

from samework.cli.common import FAILED, database, emit, endpoints, one_line, printable, say, warn
from samework.domain.endpoints import PRESETS
from samework.domain.enums import Queue
from samework.domain.errors import InputError, check_known
from samework.settings import Settings
from samework.settings.logs import set_up_logs

endpoints_app = typer.Typer(help="Save OpenAI-compatible servers under a name.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="What comes before the / in a model's name.")]
prices_app = typer.Typer(help="Keep models' prices, in US dollars for a million tokens.", no_args_is_help=True)
Model = Annotated[str, typer.Argument(metavar="MODEL", help="As endpoint/model.")]


@endpoints_app.command("add")
def add_endpoint(
    name: Name,
    base_url: Annotated[
        str | None, typer.Argument(metavar="[URL]", help="Such as http://127.0.0.1:8001/v1. A preset may have one.")
    ] = None,
    preset: Annotated[str | None, typer.Option(help=f"One of {', '.join(PRESETS)}.")] = None,
    api_key_env: Annotated[str | None, typer.Option(help="The environment variable that holds its key.")] = None,
    key_stdin: Annotated[bool, typer.Option("--key-stdin", help="Read its key, and store it encrypted.")] = False,
    concurrency: Annotated[int | None, typer.Option(help="Calls at a time.")] = None,
    requests_per_minute: Annotated[int | None, typer.Option(help="The most calls in a minute.")] = None,
    tokens_per_minute: Annotated[int | None, typer.Option(help="The most tokens in a minute.")] = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds to wait for a reply.")] = None,
    retries: Annotated[int | None, typer.Option(help="Further tries after a retryable error.")] = None,
) -> None:
    """Save an endpoint. While its address stays the same, so do its key and the settings that are not given."""
    options = {
        "name": name,
        "base_url": base_url,
        "preset": preset,
        "api_key_env": api_key_env,
        "concurrency": concurrency,
        "requests_per_minute": requests_per_minute,
        "tokens_per_minute": tokens_per_minute,
        "timeout": timeout,
        "retries": retries,
    }
    given = {option: value for option, value in options.items() if value is not None}
    with database() as db:
        before = endpoints.saved_entries(db).get(name.strip())
        if before and preset in (None, before.endpoint.preset) and base_url in (None, before.endpoint.address):
            # A new key must not lift the limits.
            kept = before.endpoint.model_dump(exclude={"api_key_env"} if key_stdin or before.stored_key else None)
            given = kept | {option: value for option, value in given.items() if option != "base_url"}
        entry = endpoints.save_endpoint(db, given, key=_read_key() if key_stdin else None, over_http=False)
    say(f"Saved. Name its models as {entry.name}/MODEL.")
    if before and before.stored_key and not entry.stored_key:
        warn("its stored key is gone; store one again with --key-stdin.")
    if entry.lacks_key:
        warn("the variable for its key is not set here.")


@endpoints_app.command("list")
def list_endpoints() -> None:
    """List the saved endpoints."""
    with database() as db:
        emit(*(f"{name}  {printable(each.endpoint.base_url)}" for name, each in endpoints.saved_entries(db).items()))


@endpoints_app.command("test")
def test_endpoint(name: Name) -> None:
    """Check that an endpoint answers, and list its models. It spends nothing, but a service is sent one sample."""
    with database() as db:
        result = endpoints.probe(db, endpoints.find_entry(db, name))
    for heading, text in result.exchange.items():
        say(f"{heading}:", *text.splitlines(), "")
    say(result.sentence)
    emit(*(f"{name}/{one_line(model)}" for model in result.models))
    if not result.works:
        raise typer.Exit(FAILED)


@endpoints_app.command("remove")
def forget_endpoint(name: Name) -> None:
    """Forget an endpoint and its stored key. Audits that used it keep their own copy of the rest."""
    with database() as db:
        endpoints.remove_endpoint(db, name)


def _read_key() -> str:
    """Never from an argument, which the shell's history and the process list would show."""
    if sys.stdin.isatty():
        return getpass.getpass("Key (hidden): ")
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")


@prices_app.command("set")
def save_price(
    model: Model,
    input: Annotated[float | None, typer.Option(metavar="USD", help="For a million tokens of prompt.")] = None,
    output: Annotated[float | None, typer.Option(metavar="USD", help="For a million tokens of reply.")] = None,
    cached_input: Annotated[float | None, typer.Option(metavar="USD", help="By default the same as --input.")] = None,
    cache_write: Annotated[float | None, typer.Option(metavar="USD", help="By default 1.25 times --input.")] = None,
    per_call: Annotated[float | None, typer.Option(metavar="USD", help="For one call to a service.")] = None,
) -> None:
    """Save a model's price. Audits launched from now on go by it."""
    price = {"model": model, "input": input, "output": output, "cached_input": cached_input, "cache_write": cache_write}
    price = {name: value for name, value in (price | {"per_call": per_call}).items() if value is not None}
    with database() as db:
        say(f"Saved the price of {endpoints.set_price(db, price)}.")


@prices_app.command("list")
def list_prices() -> None:
    """List the saved prices, and the audited models that lack one."""
    from samework.frontend.forms.models import rate

    with database() as db:
        for model, price in endpoints.price_list(db).items():
            amounts = price.amounts if price else {}
            words = ", ".join(f"{rate(amount)} {name.replace('_', ' ')}" for name, amount in amounts.items())
            emit(f"{printable(model)}  {words or 'unknown'}")


@prices_app.command("remove")
def forget_price(model: Model) -> None:
    """Forget a model's price."""
    with database() as db:
        endpoints.remove_price(db, model)


def worker(
    queues: Annotated[
        str, typer.Option(help="Any of api (calls to endpoints), gpu (local and vllm models) and metrics.")
    ] = ",".join(Queue),
) -> None:
    """Run audits' jobs as a Celery worker, until stopped."""
    from samework.store.database import check_broker_url

    names = list(dict.fromkeys(name.strip() for name in queues.split(",")))
    check_known(names, list(Queue), "there is no queue", field="--queues")
    try:
        from samework.worker.celery_runner import CeleryRunner
    except ImportError:
        raise InputError('A worker needs Celery; run pip install ".[server]" in your clone.') from None
    with database() as db:
        check_broker_url(db.settings.broker_url)
        set_up_logs(level="info")
        CeleryRunner(db, [Queue(name) for name in names]).serve()


def migrate() -> None:
    """Bring the database up to date. Every other command does so too."""
    with database():
        say("The database is up to date.")


class Part(StrEnum):
    DATABASE = "database"
    BROKER = "broker"
    WORKERS = "workers"
    EXTRAS = "extras"
    ENDPOINTS = "endpoints"


def doctor(
    only: Annotated[list[Part] | None, typer.Option(help="Check only this. It may be given more than once.")] = None,
    here: Annotated[
        bool, typer.Option("--here", help="Ask for a worker on this machine, not one on each queue.")
    ] = False,
) -> None:
    """Check the database, broker, workers, extras and endpoints. It calls no model, and exits 1 on a fault."""
    from samework.audits.installation.doctor import Health, examine

    checks = examine(Settings.load(), only or list(Part), here=here)
    width = max((len(check.subject) for check in checks), default=0)
    emit(*(f"{c.health:<7}{c.subject:<{width}}  {one_line(c.words)}" for c in checks))
    if any(check.health is Health.FAULT for check in checks):
        raise typer.Exit(FAILED)
