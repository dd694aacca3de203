"""Commands that start the dashboard, and open it in a browser."""

import errno
import gc
import html
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from samework.cli.common import database, make_output_private, say
from samework.domain.errors import InputError, SameworkError

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from samework.store.database import Database

USUAL_PORT = 8000
PORTS_TO_TRY = 20

Host = Annotated[str, typer.Option(help="On any but a loopback address, people must sign in.")]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help=f"By default the first free one from {USUAL_PORT}; 0 for any.")
]
_SECONDS_TO_OPEN = 120


def serve(host: Host = "127.0.0.1", port: Port = None) -> None:
    """Start the dashboard. Unless a broker is set, it also runs its audits and any that were interrupted."""
    _serve(host, port, starter=False, browser=False)


def demo(
    host: Host = "127.0.0.1",
    port: Port = None,
    browser: Annotated[bool, typer.Option(help="Open the audit in a browser, where there is a desktop.")] = True,
) -> None:
    """Open the dashboard on a recorded audit, and run a live one on a small local model beside it."""
    _serve(host, port, starter=True, browser=browser and has_desktop())


@contextmanager
def _collector_off() -> Iterator[None]:
    """Imports leave next to no garbage, and the search for it would take a twentieth of the start."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_off()
def _serve(host: str, port: int | None, *, starter: bool, browser: bool) -> None:
    import uvicorn

    from samework.audits.accounts import first_admins_token
    from samework.domain.endpoints import is_loopback
    from samework.store.database import redacted_url
    from samework.web.front import Front

    def load_the_rest() -> "ASGIApp":
        from samework.web.app import create_app
        from samework.worker.runner import EmbeddedRunner

        app = create_app(db, login=state.login)
        # A thread waits this long for its turn after each row and packet, so at 5 ms one heatmap delays every page.
        sys.setswitchinterval(0.001)
        gc.freeze()
        gc.enable()
        if not db.settings.broker_url:
            running.enter_context(EmbeddedRunner(db))
        if starter:
            # Launching asks the Hub for the model's revision, which the recorded audit must not wait for.
            threading.Thread(target=_launch_live_audit, args=(db, site), daemon=True).start()
        return app

    with database() as db, _listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        front = Front(db, login=not is_loopback(bound))
        state = front.app.state
        if token := state.token:
            # “localhost” also names the other family's address, where another user could listen for the token.
            host = bound
        address = "127.0.0.1" if ip_address(bound).is_unspecified else f"[{host}]" if ":" in host else host
        site = state.origin or f"http://{address}:{port}"
        url = f"{site}/audits/{_recorded_audit(db)}" if starter else f"{site}/"
        url = token.link(url) if token else url
        # An access log would hold share links, and the addresses of those who open them.
        config = uvicorn.Config(front, lifespan="off", log_config=None, access_log=False, timeout_graceful_shutdown=3)
        config.load()
        server = uvicorn.Server(config)
        if token:
            make_output_private(sys.stdout)
        print(f"Samework is at {url}", flush=True)
        place = redacted_url(db.engine.url) if db.settings.database_url else db.settings.home
        say(f"Its data is in {place}. Stop it with Ctrl-C.")
        if token:
            source = token.file or "SAMEWORK_TOKEN"
            say(f"Keep the link to yourself: its token opens everything. Programs find the token in {source}.")
        else:
            private = state.origin and (site.startswith("https:") or is_loopback(urlsplit(site).hostname or ""))
            _explain_login(site, first_admins_token(db), in_the_clear=not private)
        # uvicorn raises the signal again once it has stopped, and a plain SIGTERM would end the runner in mid-call.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with (
            suppress(KeyboardInterrupt),
            opened_in_browser(url) if browser else nullcontext(),
            ExitStack() as running,
            front.loading(load_the_rest, on_failure=lambda: setattr(server, "should_exit", True)),
        ):
            server.run([listener])


def _recorded_audit(db: "Database") -> str:
    from samework.audits.bundles import open_example

    return open_example(db).id


def _launch_live_audit(db: "Database", site: str) -> None:
    from samework.audits.launching.presets import starter_audit

    try:
        say(f"A live audit of a small model is at {site}/audits/{starter_audit(db)}")
    except SameworkError as error:
        say(f"No live audit was started. {error.message if isinstance(error, InputError) else error}")


def _explain_login(site: str, token: str | None, *, in_the_clear: bool) -> None:
    if in_the_clear:
        say("Plain http shows passwords to the network. Put an https proxy in front, and set SAMEWORK_PUBLIC_URL.")
    if token:
        make_output_private(sys.stderr)
        say(f"People must sign in. Create the first admin, within a day, at {site}/join/{token}")


def _listen(host: str, port: int | None) -> socket.socket:
    """The socket is open before the link is printed, so the link works at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(USUAL_PORT, USUAL_PORT + PORTS_TO_TRY) if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family)
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL or (error.errno or 0) < 0:
                fix = "give one of its addresses, or 0.0.0.0 for all"
                raise InputError(f"“{host}” is not this machine; {fix}.", field="--host") from None
            cause = os.strerror(error.errno or 0)
    raise InputError(f"port {candidate} can't be used ({cause}); choose another.", field="--port")


def has_desktop() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    return sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """Every user can see a browser's command line, so it is given a private file that leads to the link."""
    with ExitStack() as cleanup:
        try:
            # Ubuntu's browsers are snaps, which can read neither /tmp nor a hidden folder such as the data folder.
            handle, name = tempfile.mkstemp(prefix="samework-open-", suffix=".html", dir=Path.home())
            file = Path(name)
            cleanup.callback(file.unlink, missing_ok=True)
            with open(handle, "w", encoding="utf-8") as page:
                page.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(url)}">')
                page.write(f'<title>Samework</title><a href="{html.escape(url)}">Open Samework</a>')
        except OSError as error:
            say(f"No browser was opened, as your home folder can't be written to ({error.strerror}); open the link.")
        else:
            timer = threading.Timer(_SECONDS_TO_OPEN, file.unlink, kwargs={"missing_ok": True})
            cleanup.callback(timer.cancel)
            timer.start()
            webbrowser.open(file.as_uri())
        yield
