"""Errors that a user reads. Each message is a sentence that names the cause and the fix."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class SameworkError(Exception):
    """Something that the user can act on. It is shown without a traceback."""


class InputError(SameworkError):
    """A wrong spec, file or argument. `field` is its place in the spec, such as `tasks[0].items`.

    `others` are further faults that were found along with it.
    """

    def __init__(self, message: str, *, field: str | None = None, others: Iterable["InputError"] = ()) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.message = message
        self.field = field
        self.others = tuple(others)


class NotFoundError(InputError):
    """No audit, table or response has that name."""


class UnavailableError(SameworkError):
    """The database can't be reached or written to just now. The same thing may work in a moment."""


@contextmanager
def in_field(field: str) -> Iterator[None]:
    """Name the spec field that an error from a lower layer belongs to."""
    try:
        yield
    except InputError as error:
        if error.field:
            raise
        raise InputError(error.message, field=field) from error


@contextmanager
def collected(faults: list[InputError]) -> Iterator[None]:
    """Add an error and its `others` to the faults, so that all can be reported at once."""
    try:
        yield
    except InputError as error:
        faults += [error, *error.others]


def first_line(error: BaseException) -> str:
    """The gist of a library's error, to go inside one of our sentences."""
    return str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__


def check_known(names: Iterable[str], known: Collection[str], problem: str, *, field: str | None = None) -> None:
    """`problem` is the start of the message, such as "there is no task"."""
    for name in names:
        if name not in known:
            raise InputError(f"{problem} “{name}”; {suggest(name, known) if known else 'remove it.'}", field=field)


def suggest(name: str, known: Iterable[str], *, most: int = 8) -> str:
    """The fix for a mistyped name: the nearest known one, or else a list."""
    names = list(known)
    if close := get_close_matches(name, names, n=1, cutoff=0.7):
        return f"did you mean “{close[0]}”?"
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return f"choose from {', '.join(names[:most])}{more}."
