"""Authentication and authorisation. Every request passes here before its body is read."""

from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samework.audits.accounts import viewer_with
from samework.domain.accounts import LOCAL, STRANGER, CredentialKind, Viewer
from samework.domain.errors import InputError, SameworkError
from samework.frontend.render import render, seen_by
from samework.store import accounts
from samework.web.errors import respond
from samework.web.security import origins, sessions
from samework.web.security.access import ACCESS, Who

_MOST_ANONYMOUS_BYTES = 16 * 1024
_CHALLENGE = {"WWW-Authenticate": "Bearer"}
_NOT_YOURS = "Only the audit’s owner or an admin can do that. You can clone it, and change the clone."
_REFUSALS = {
    None: "This route is not in the table of who may do what (samework/web/security/access.py), so nobody may use it.",
    Who.OWNER: _NOT_YOURS,
    Who.SHARE_OWNER: _NOT_YOURS,
    Who.ADMIN: "Only an admin can do that.",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request = Request(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                origins.add_headers(request, MutableHeaders(scope=message))
            await send(message)

        # Nobody is looked up for a share link, so it needs no thread.
        shared = origins.is_shared(request)
        viewer, refusal = _authorise(request) if shared else await run_in_threadpool(_authorise, request)
        with seen_by(viewer):
            return await (refusal or self._app)(scope, receive, send_with_headers)


def _authorise(request: Request) -> tuple[Viewer, Response | None]:
    viewer, login = STRANGER, request.app.state.login
    if not login and (words := origins.refusal_without_login(request)):
        return viewer, PlainTextResponse(words, status_code=403)
    try:
        who, id = _rule(request)
        viewer, by_cookie = _identify(request, who)
        if login and (words := origins.refusal_of_forgery(request, request.app.state.origin, by_cookie=by_cookie)):
            raise HTTPException(403, words)
        if who is Who.ANYONE:
            _limit_body(request)
        elif who and viewer.role is None:
            return viewer, _ask_to_sign_in(request) if login else _ask_for_token(request)
        elif not login and sessions.is_link(request):
            return viewer, request.app.state.token.follow_link(request)
        elif not _allows(request, who, viewer, id):
            raise HTTPException(403, _REFUSALS[who])
    except (HTTPException, SameworkError) as error:
        with seen_by(viewer):
            return viewer, respond(request, error)
    return viewer, None


def _rule(request: Request) -> tuple[Who | None, str]:
    """The rule of the route that the router will choose, and that route's `{id}`."""
    method = "GET" if request.method == "HEAD" else request.method
    for route in request.app.routes:
        match, found = route.matches(request.scope)
        if match is Match.FULL:
            return ACCESS.get(f"{method} {route.path}"), str(found["path_params"].get("id", ""))
    # The router will only say that there is no such route.
    return Who.ANYONE if origins.is_shared(request) else Who.RESEARCHER, ""


def _identify(request: Request, who: Who | None) -> tuple[Viewer, bool]:
    """The viewer, and whether a cookie says so. A public page is the same for everyone."""
    state = request.app.state
    if origins.is_shared(request) or (state.login and who is Who.ANYONE):
        return STRANGER, False
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    bearer = token.strip() if scheme.lower() == "bearer" else None
    if not state.login:
        return LOCAL if state.token.admits(request, bearer) else STRANGER, False
    # A token opens only the API, so one that leaks can't make another, invite anyone or redirect a key.
    if bearer is not None and _is_api(request):
        return viewer_with(state.db, bearer, CredentialKind.API_TOKEN), False
    secret = sessions.SIGN_IN.read(request)
    return (viewer_with(state.db, secret, CredentialKind.SIGN_IN), True) if secret else (STRANGER, False)


def _allows(request: Request, who: Who | None, viewer: Viewer, id: str) -> bool:
    if who is Who.SHARE_OWNER:
        with request.app.state.db.read() as tx:
            return viewer.may_change(accounts.audit_of_share(tx, id) or "")
    return who is Who.RESEARCHER or (who is Who.OWNER and viewer.may_change(id)) or bool(who and viewer.is_admin)


def _limit_body(request: Request) -> None:
    """A form is stored as it arrives, and a stranger must not be able to fill the disk."""
    length = request.headers.get("content-length", "0")
    short = length.isdecimal() and len(length) < 10 and int(length) <= _MOST_ANONYMOUS_BYTES
    if origins.is_write(request) and (not short or "transfer-encoding" in request.headers):
        raise HTTPException(413, "That is more than this form takes.")


def _ask_to_sign_in(request: Request) -> Response:
    if _is_api(request):
        words = "This needs a valid API token; make one on your Account page, and send it as `Authorization: Bearer`."
        return respond(request, HTTPException(401, words, _CHALLENGE))
    here = quote(request.scope["path"]) + (f"?{query}" if (query := request.url.query) else "")
    back = "" if origins.is_write(request) or here == "/" else f"?{urlencode({'next': here})}"
    return RedirectResponse(f"/sign-in{back}", status_code=303)


def _ask_for_token(request: Request) -> Response:
    with seen_by(STRANGER):
        if _is_api(request):
            words = "This needs the dashboard's token. A browser gets it from the link that Samework printed."
            how = "A program sends SAMEWORK_TOKEN, or else the data folder's file `token`, as `Authorization: Bearer`."
            return respond(request, HTTPException(401, f"{words} {how}", _CHALLENGE))
        wrong = InputError("that is not this dashboard’s token.", field=sessions.PARAMETER)
        page = render(
            "token.html",
            error=wrong if sessions.is_link(request) else None,
            not_done=origins.is_write(request),
            parameters=sessions.other_parameters(request),
        )
    return HTMLResponse(page, 401, _CHALLENGE)


def _is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))
