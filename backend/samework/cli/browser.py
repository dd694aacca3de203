"""Opening a link that holds a secret in the desktop's browser, through a redirect file."""

import html
import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from samework.cli.output import say

_SECONDS_TO_OPEN = 120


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
