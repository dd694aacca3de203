"""With no login, the dashboard answers only to this machine's own browser and programs.

Listening on loopback is not enough. Any site can make a visitor's browser post to 127.0.0.1, or point a name of its
own at it and read the answers. The first shows in the Origin header, and the second in Host.
"""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    # Plotly styles its figures inline, and saves them through blob and data addresses.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        app = PlainTextResponse(refusal, status_code=403) if refusal else self._app
        await app(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    try:
        address = urlsplit(f"//{host}")
        ours = is_loopback(address.hostname or "") and address.netloc == host and "@" not in host
    except ValueError:
        ours = False
    if not ours:
        return "Samework answers only at a loopback address; open it at http://127.0.0.1 with its port."
    foreign = headers.get("origin") not in (None, f"{scope['scheme']}://{host}")
    changes = scope["method"] not in ("GET", "HEAD")
    if foreign or (changes and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")):
        return "Samework takes no requests from other sites' pages; use its own."
    return None
