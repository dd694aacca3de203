"""Cookies. With a login, one holds a sign-in's secret, and one marks a browser that has signed in before."""

from dataclasses import dataclass
from datetime import timedelta

from starlette.requests import Request
from starlette.responses import Response

from samework.audits.accounts import BROWSER_IS_KNOWN, SIGN_IN_LASTS

# Browsers let no neighbouring host, such as another of a university's, set a cookie with this prefix.
_SECURE = "__Host-"


@dataclass(frozen=True)
class Cookie:
    name: str
    lasts: timedelta

    def read(self, request: Request) -> str:
        plain = "" if _is_https(request) else request.cookies.get(self.name, "")
        return request.cookies.get(_SECURE + self.name, plain)

    def write(self, request: Request, response: Response, secret: str) -> Response:
        """An empty secret removes the cookie."""
        # A proxy may have ended the encryption without saying so, but the browser knows.
        secure = _is_https(request) or request.headers.get("origin", "").startswith("https://")
        seconds = int(self.lasts.total_seconds()) if secret else 0
        name = _SECURE + self.name if secure else self.name
        response.set_cookie(name, secret, max_age=seconds, secure=secure, httponly=True, samesite="lax")
        return response


SIGN_IN = Cookie("samework", SIGN_IN_LASTS)
BROWSER = Cookie("samework-browser", BROWSER_IS_KNOWN)


def _is_https(request: Request) -> bool:
    return bool(request.scope["scheme"] == "https" or request.app.state.origin.startswith("https://"))
