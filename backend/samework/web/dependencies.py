"""What the routes share: FastAPI dependencies, form fields, uploads, pages and redirects."""

import json
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.types import Message

from samework.audits.library import uploads
from samework.audits.library.loading import read_profiles
from samework.audits.library.uploads import Upload, check_size
from samework.datasets import Choices
from samework.domain.accounts import Viewer
from samework.domain.endpoints import is_loopback
from samework.domain.errors import InputError, in_field
from samework.domain.library import ImportOptions
from samework.domain.material import Panel
from samework.domain.text import storable
from samework.frontend.render import render, viewer
from samework.store.database import Database


def _database(request: Request) -> Database:
    db: Database = request.app.state.db
    return db


def _site_url(request: Request) -> str:
    return request.app.state.origin or f"{request.url.scheme}://{request.url.netloc}"


def _has_login(request: Request) -> bool:
    return bool(request.app.state.login)


def _is_reachable(request: Request) -> bool:
    return _has_login(request) and not is_loopback(urlsplit(request.app.state.origin).hostname or "")


async def text_fields(request: Request, **limits: int) -> list[tuple[str, str]]:
    """Those of a posted form, without its files, or else those of the address. `limits` are Starlette's."""
    fields = await request.form(**limits) if request.method == "POST" else request.query_params
    return [(name, value) for name, value in fields.multi_items() if isinstance(value, str)]


async def _fields(request: Request) -> list[tuple[str, str]]:
    return [(name, storable(value)) for name, value in await text_fields(request)]


def html_page(template: str, status: int = 200, /, **context: object) -> Response:
    return HTMLResponse(render(template, **context), status)


def redirect(url: str) -> Response:
    return RedirectResponse(url, status_code=303)


Text = Annotated[str, Form()]
Fields = Annotated[list[tuple[str, str]], Depends(_fields)]
Db = Annotated[Database, Depends(_database)]
Me = Annotated[Viewer, Depends(viewer)]
# What a link that is handed to someone else starts with. It has no slash at its end.
SiteUrl = Annotated[str, Depends(_site_url)]
HasLogin = Annotated[bool, Depends(_has_login)]
# False when its links open only on this machine.
Reachable = Annotated[bool, Depends(_is_reachable)]


class UploadRoute(APIRoute):
    """A form is copied to disk before its route is called, so one that is too large is stopped as it arrives."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def limited(request: Request) -> Response:
            declared, arrived = request.headers.get("content-length", ""), 0
            _check(int(declared) if declared.isdecimal() else 0)

            async def receive() -> Message:
                nonlocal arrived
                message = await request.receive()
                arrived += len(message.get("body", b""))
                _check(arrived)
                return message

            return await handle(Request(request.scope, receive))

        return limited


def temporary_upload(db: Database, stack: ExitStack, file: UploadFile) -> Upload:
    """A copy that lasts as long as the stack."""
    upload = uploads.save(db.settings.home, file.file, file.filename)
    stack.callback(uploads.discard, upload)
    return upload


def panel_in(file: Upload | None, options: ImportOptions) -> Panel | None:
    choices = Choices(attributes=tuple(options.attributes or ()), encoding=options.encoding)
    with in_field("profiles"):
        return read_profiles(file.path, choices, name=file.name) if file else None


def options_in(text: str, *, example: str) -> dict[str, Any]:
    """A form's field `options`, which holds a JSON object."""
    try:
        given = json.loads(text)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError(f"give a JSON object, such as {example}.", field="options")
    return given


def _check(size: int) -> None:
    try:
        check_size(size)
    except InputError as error:  # FastAPI takes any other error in reading a form for a broken form.
        raise HTTPException(413, str(error)) from None
