"""The headers on every answer, and keeping links' secrets out of logs."""

import logging
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import Request

_EVERYWHERE = {
    # Plotly styles its figures inline, and saves them through blob and data addresses.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # A page on another port of this host is sent our cookies, and could tell from an embedded answer what is here.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Referrer-Policy": "same-origin",
}
_SHARED = {"Referrer-Policy": "no-referrer", "Cache-Control": "no-store"}
# A link's viewer also fetches the static files, and those lines would tell who they are.
_UNLOGGED = re.compile(r'"\w+ /(s/|join/|static/|favicon|\S*[?&]token=)')


def is_shared(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/s/"))


def add_headers(request: Request, headers: MutableHeaders) -> None:
    headers.update(_EVERYWHERE | (_SHARED if is_shared(request) else {}))
    if request.app.state.login:
        headers.setdefault("Cache-Control", "no-store")


def keep_links_out_of_logs() -> None:
    """`samework serve` keeps no access log, but uvicorn does when it is started by hand."""
    logging.getLogger("uvicorn.access").addFilter(_may_be_logged)


def _may_be_logged(record: logging.LogRecord) -> bool:
    return not _UNLOGGED.search(record.getMessage())
