"""Routes that take a file."""

import json
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from typing import Any

from fastapi import HTTPException, Request, Response, UploadFile
from fastapi.routing import APIRoute
from starlette.types import Message

from samework.audits.library import uploads
from samework.audits.library.loading import read_profiles
from samework.audits.library.uploads import Held, check_size
from samework.datasets import Choices
from samework.domain.errors import InputError, in_field
from samework.domain.imports import ImportOptions
from samework.domain.material import Panel
from samework.store.database import Database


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


def hold(db: Database, stack: ExitStack, file: UploadFile) -> Held:
    """A copy that lasts as long as the stack."""
    held = uploads.hold(db.settings.home, file.file, file.filename)
    stack.callback(uploads.release, held)
    return held


def panel_in(file: Held | None, options: ImportOptions) -> Panel | None:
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
