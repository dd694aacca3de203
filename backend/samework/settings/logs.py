"""Logs on stderr, as text or as JSON lines, each with the id of the audit that it is about."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

EVENTS = logging.getLogger("samework.audit")
_AUDIT: ContextVar[str | None] = ContextVar("audit", default=None)


@contextmanager
def about_audit(audit_id: str) -> Iterator[None]:
    """Tasks and threads that are started inside keep the id."""
    token = _AUDIT.set(audit_id)
    try:
        yield
    finally:
        _AUDIT.reset(token)


def log_event(audit_id: str, words: str, *, unasked: bool = False) -> None:
    """A change in an audit's state. One that nobody asked for is a warning."""
    with about_audit(audit_id):
        EVENTS.log(logging.WARNING if unasked else logging.INFO, words)


def set_up_logs(*, level: str = "warning") -> None:
    """`level` is for Samework's own lines, unless the environment says otherwise. Libraries only ever warn.

    Their debug output can hold a request's headers, and so a key.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=os.environ.get("SAMEWORK_LOG_FORMAT", "").lower() == "json"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    chosen = logging.getLevelNamesMapping().get(os.environ.get("SAMEWORK_LOG_LEVEL", "").upper())
    logging.getLogger("samework").setLevel(chosen or level.upper())


class _Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        audit, level = _AUDIT.get(), record.levelname.lower()
        trace = self.formatException(record.exc_info) if record.exc_info else None
        if self._as_json:
            line = {"time": time, "level": level, "logger": record.name, "audit": audit, "message": record.getMessage()}
            return json.dumps(line | ({"traceback": trace} if trace else {}))
        # A server's words must not be able to pose as a line of ours, or steer a terminal.
        message = "".join(character if character.isprintable() else " " for character in record.getMessage())
        return "\n".join(filter(None, [f"{time} {level} {f'[{audit}] ' if audit else ''}{message}", trace]))
