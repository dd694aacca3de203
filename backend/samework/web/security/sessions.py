"""Sessions: their cookies, and the token that stands in for a login on loopback, where any local user can connect.

With a login, one cookie holds a session's secret, and one marks a browser that has signed in before. With none, a
program sends the token as a bearer token. A browser brings it once, in a link, and gets a session cookie for it.
"""

import base64
import hmac
import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote, urlencode

from cryptography.fernet import Fernet, InvalidToken
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from samework.audits.accounts import BROWSER_IS_KNOWN, SIGN_IN_LASTS
from samework.domain.errors import InputError
from samework.settings import Settings
from samework.store.secret_files import stored_secret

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


PARAMETER = "token"
_SHORTEST, _LONGEST = 16, 256


class LocalToken:
    def __init__(self, settings: Settings) -> None:
        self.file: Path | None = None if settings.token else settings.home / "token"
        self.secret = stored_secret(self.file).strip() if self.file else settings.token
        if not re.fullmatch(f"[!-~]{{{_SHORTEST},{_LONGEST}}}", self.secret):
            rule = f"a token is {_SHORTEST} to {_LONGEST} ASCII characters with no space"
            fix = f"{'delete the file' if self.file else 'unset it'}, and Samework makes a random one"
            raise InputError(f"{rule}; {fix}.", field=str(self.file or "SAMEWORK_TOKEN"))
        # Browsers send a host's cookies to all of its ports. So each token's cookie has a name of its own, and its
        # value is only a signed date, from which the token can't be had.
        self._cookie = Cookie(f"samework-{self._derived('name').hex()[:8]}", SIGN_IN_LASTS)
        self._signer = Fernet(base64.urlsafe_b64encode(self._derived("key")))

    def link(self, url: str) -> str:
        return f"{url}?{urlencode({PARAMETER: self.secret})}"

    def admits(self, request: Request, bearer: str | None) -> bool:
        if bearer is not None:
            return self._matches(bearer)
        return (is_link(request) and self._matches(request.query_params[PARAMETER])) or self._has_session(request)

    def follow_link(self, request: Request) -> Response:
        """To the same address without the token, so that it is not bookmarked or passed on with the page."""
        query = urlencode(other_parameters(request))
        # With the host, or a path that starts with two slashes would name another site.
        here = f"{request.scope['scheme']}://{request.headers['host']}{quote(request.scope['path'])}"
        response = RedirectResponse(f"{here}?{query}" if query else here, 303, {"Cache-Control": "no-store"})
        if self._matches(request.query_params[PARAMETER]):
            self._cookie.write(request, response, self._signer.encrypt(b"").decode())
        return response

    def _matches(self, given: str) -> bool:
        return hmac.compare_digest(given.strip().encode(errors="replace"), self.secret.encode())

    def _has_session(self, request: Request) -> bool:
        try:
            self._signer.decrypt(self._cookie.read(request).encode(), ttl=int(self._cookie.lasts.total_seconds()))
        except InvalidToken:
            return False
        return True

    def _derived(self, purpose: str) -> bytes:
        return hmac.digest(self.secret.encode(), f"cookie {purpose}".encode(), "sha256")


def is_link(request: Request) -> bool:
    return request.method in ("GET", "HEAD") and PARAMETER in request.query_params


def other_parameters(request: Request) -> list[tuple[str, str]]:
    return [(name, value) for name, value in request.query_params.multi_items() if name != PARAMETER]
