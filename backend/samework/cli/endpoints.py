"""Commands that save endpoints, so that the form, the JSON API and any spec can use them by name."""

from typing import Annotated

import typer

from samework.cli.output import emit, say
from samework.domain.errors import NotFoundError

app = typer.Typer(help="Save OpenAI-compatible servers under a name.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="What comes before the / in a model's name.")]


@app.command()
def add(
    name: Name,
    base_url: Annotated[str, typer.Argument(metavar="URL", help="Such as http://127.0.0.1:8001/v1.")],
    api_key_env: Annotated[str | None, typer.Option(help="The environment variable that holds its key.")] = None,
    concurrency: Annotated[int | None, typer.Option(help="Calls at a time.")] = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds to wait for a reply.")] = None,
    retries: Annotated[int | None, typer.Option(help="Further tries after a passing error.")] = None,
) -> None:
    """Save an endpoint, in place of any with that name."""
    from samework.domain.spec import SavedEndpoint
    from samework.domain.spec_io import parse
    from samework.store import endpoints
    from samework.store.database import open_database

    options = {"api_key_env": api_key_env, "concurrency": concurrency, "timeout": timeout, "retries": retries}
    given = {option: value for option, value in options.items() if value is not None}
    endpoint = parse(SavedEndpoint, {"name": name, "base_url": base_url, **given})
    with open_database() as db, db.write() as tx:
        endpoints.save(tx, endpoint)
    say(f"Saved. Name its models as {endpoint.name}/MODEL.")


@app.command("list")
def list_endpoints() -> None:
    """List the saved endpoints."""
    from samework.store import endpoints
    from samework.store.database import open_database

    with open_database() as db, db.read() as tx:
        emit(f"{name}  {endpoint.base_url}\n" for name, endpoint in endpoints.saved(tx).items())


@app.command()
def remove(name: Name) -> None:
    """Forget an endpoint. Audits that used it keep their own copy."""
    from samework.store import endpoints
    from samework.store.database import open_database

    with open_database() as db, db.write() as tx:
        if not endpoints.remove(tx, name):
            raise NotFoundError(f"There is no endpoint “{name}”; `samework endpoints list` shows them.")
