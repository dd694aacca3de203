"""Error responses: a sentence on a page for a browser, and as JSON for the API."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from samework.domain.accounts import STRANGER
from samework.domain.errors import InputError, NotFoundError, SameworkError, UnavailableError
from samework.domain.text import storable
from samework.frontend.render import render, seen_by, viewer
from samework.web.security.origins import add_headers, is_shared

_HEADINGS = {403: "Not allowed", 404: "Not found", 500: "Something broke"}


def respond(request: Request, error: Exception) -> Response:
    status, message, field = _explain(error)
    message, headers = storable(message), error.headers if isinstance(error, HTTPException) else None
    # An error that nothing expects is answered outside the guard, where the viewer is not known.
    someone = STRANGER if status == 500 and (request.app.state.login or is_shared(request)) else viewer()
    if status == 503 and someone.role is None:
        message = "Samework can't reach its database just now; try again in a moment."
    response: Response
    if request.url.path.startswith(("/api/", "/healthz")):
        response = JSONResponse({"error": message, "field": field and storable(field)}, status, headers)
    else:
        with seen_by(someone):
            page = render("error.html", heading=_HEADINGS.get(status, "That can’t be done"), message=message)
        response = HTMLResponse(page, status, headers)
    add_headers(request, response.headers)
    return response


def _explain(error: Exception) -> tuple[int, str, str | None]:
    if isinstance(error, InputError):
        return 404 if isinstance(error, NotFoundError) else 422, str(error), error.field
    if isinstance(error, SameworkError):
        return 503 if isinstance(error, UnavailableError) else 409, str(error), None
    if isinstance(error, HTTPException):
        return error.status_code, "Nothing is at this address." if error.status_code == 404 else error.detail, None
    return 500, "Samework hit an error of its own. Nothing stored is lost, and its log has the details.", None
