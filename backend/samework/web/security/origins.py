"""Cross-site protection: checks of where a request comes from, and the security headers of every response.

Listening on loopback is not enough. Any site can make a visitor's browser post to 127.0.0.1, or point a name of its
own at it and read the answers. The first shows in the Origin header, and the second in Host.
"""

import logging
import re
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request

from samework.domain.endpoints import is_loopback
from samework.domain.errors import InputError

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
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_NEEDS_LOGIN = "to serve it to others, with a login, set SAMEWORK_PUBLIC_URL to its address."
_FOREIGN = "Samework takes no requests from other sites' pages; use its own."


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


def public_origin(url: str) -> str:
    """The address as a browser gives it in Origin."""
    try:
        parts = urlsplit(url)
        plain = parts.hostname and parts.port != 0 and url.lower() == f"{parts.scheme}://{parts.netloc}".lower()
    except ValueError:
        plain = False
    if not plain or parts.scheme not in _USUAL_PORTS or not url.isascii() or set(url) & set("@ "):
        message = "give the address that people open, with no path, such as https://audits.example.org."
        raise InputError(message, field="SAMEWORK_PUBLIC_URL")
    return url.lower().removesuffix(_USUAL_PORTS[parts.scheme])


def refusal_without_login(request: Request) -> str | None:
    """Only this machine's own browser and programs get an answer."""
    headers, (socket, _) = request.headers, request.scope.get("server") or ("", 0)
    host = headers.get("host", "")
    try:
        address = urlsplit(f"//{host}")
        ours = is_loopback(address.hostname or "") and address.netloc == host and "@" not in host
    except ValueError:
        ours = False
    if not (ours and is_loopback(socket)):
        return f"Samework answers only at a loopback address, such as http://127.0.0.1 with its port; {_NEEDS_LOGIN}"
    # A bare nginx proxy adds no header, but it passes a browser's request on in HTTP/1.0.
    relayed = request.scope.get("http_version") == "1.0" and headers.get("user-agent", "").startswith("Mozilla")
    if relayed or any(name in headers for name in _PROXY_HEADERS):
        return f"This request came through a proxy, and Samework has no login here; {_NEEDS_LOGIN}"
    foreign = headers.get("origin") not in (None, f"{request.scope['scheme']}://{host}")
    return _FOREIGN if foreign or (is_write(request) and not _from_our_page(request)) else None


def refusal_of_forgery(request: Request, public: str, *, by_cookie: bool) -> str | None:
    """A browser says where a change comes from, and no page can alter that. One that a cookie vouches for must say."""
    if not is_write(request):
        return None
    origin, host = request.headers.get("origin"), request.headers.get("host", "")
    if origin is None and "sec-fetch-site" not in request.headers:
        return "A change needs a browser that sends Origin; a program needs an API token." if by_cookie else None
    ours = (None, public, f"https://{host}", f"{request.scope['scheme']}://{host}")
    vouched = request.headers.get("sec-fetch-site") == "same-origin"
    return None if vouched or (origin in ours and _from_our_page(request)) else _FOREIGN


def is_write(request: Request) -> bool:
    return request.method not in ("GET", "HEAD")


def _from_our_page(request: Request) -> bool:
    return request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
