"""Commands that save endpoints, so that the form, the JSON API and any spec can use them by name."""

import getpass
import sys
from typing import Annotated

import typer

from samework.cli.output import FAILED, emit, printable, say, warn
from samework.domain.presets import PRESETS

app = typer.Typer(help="Save OpenAI-compatible servers under a name.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="What comes before the / in a model's name.")]


@app.command()
def add(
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
    from samework.audits.installation.endpoints import save_endpoint, saved_entries
    from samework.store.database import open_database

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
    with open_database() as db:
        before = saved_entries(db).get(name.strip())
        if before and preset in (None, before.endpoint.preset) and base_url in (None, before.endpoint.base_url):
            # A new key must not lift the limits.
            kept = before.endpoint.model_dump(exclude={"api_key_env"} if key_stdin or before.stored_key else None)
            given = kept | given
        entry = save_endpoint(db, given, key=_read_key() if key_stdin else None, over_http=False)
    say(f"Saved. Name its models as {entry.name}/MODEL.")
    if before and before.stored_key and not entry.stored_key:
        warn(["its stored key is gone; store one again with --key-stdin."])
    if entry.lacks_key:
        warn(["the variable for its key is not set here."])


@app.command("list")
def list_endpoints() -> None:
    """List the saved endpoints."""
    from samework.store import endpoints
    from samework.store.database import open_database

    with open_database() as db, db.read() as tx:
        emit(f"{name}  {printable(endpoint.base_url)}\n" for name, endpoint in endpoints.saved(tx).items())


@app.command()
def test(name: Name) -> None:
    """Check that an endpoint answers, and list its models. It spends nothing."""
    from samework.audits.installation.endpoints import find_entry, probe
    from samework.store.database import open_database

    with open_database() as db:
        result = probe(db, find_entry(db, name))
    say(result.sentence)
    emit(f"{name}/{printable(' '.join(model.split()))}\n" for model in result.models)
    if not result.works:
        raise typer.Exit(FAILED)


@app.command()
def remove(name: Name) -> None:
    """Forget an endpoint and its stored key. Audits that used it keep their own copy of the rest."""
    from samework.audits.installation.endpoints import remove_endpoint
    from samework.store.database import open_database

    with open_database() as db:
        remove_endpoint(db, name)


def _read_key() -> str:
    """Never from an argument, which the shell's history and the process list would show."""
    if sys.stdin.isatty():
        return getpass.getpass("Key (hidden): ")
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
