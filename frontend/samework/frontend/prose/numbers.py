"""Number formatting: few digits, real minus signs, and a dash for none."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import partial

from samework.domain.thresholds import ALPHA

NONE = "–"


def decimals(*values: float | None) -> int:
    """Enough to show two digits of the largest value, and at least the two decimals usual for scores."""
    largest = max(map(abs, filter(None, values)), default=0)
    return 1 if largest >= 10 else 2 if largest >= 0.095 or not largest else 3 if largest >= 0.0095 else 4


def number(value: float | None, places: int | None = None, *, signed: bool = False) -> str:
    if value is None:
        return NONE
    places = decimals(value) if places is None else places
    digits = f"{abs(value):,.{places}f}"
    if round(value, places) == 0:
        return digits
    return f"{'−' if value < 0 else '+' if signed else ''}{digits}"


def signed(value: float | None, places: int | None = None) -> str:
    return number(value, places, signed=True)


def fixed(places: int, *, signed: bool = False) -> Callable[[float | None], str]:
    """A format with the same decimal places for every value, as in a table's column."""
    return partial(number, places=places, signed=signed)


def plain(value: float | None) -> str:
    """A score or a setting: 4, 4.5, 0.25."""
    return NONE if value is None else f"{round(value, 3):g}".replace("-", "−")


def plain_column(values: Iterable[float | None]) -> Callable[[float | None], str]:
    """As `plain`, with the decimals of the value that needs most."""
    return fixed(max((len(f"{value:.3f}".rstrip("0").partition(".")[2]) for value in filter(None, values)), default=0))


def interval(low: float | None, high: float | None, places: int | None = None) -> str:
    if low is None or high is None:
        return NONE
    places = decimals(low, high) if places is None else places
    return f"{number(low, places)} to {number(high, places)}"


def p_value(p: float | None) -> str:
    if p is None:
        return NONE
    if p < 0.001:
        return "<0.001"
    # A fourth digit where three would hide on which side of 0.05 it falls.
    return f"{p:.{4 if round(p, 3) == 0.05 else 3 if p < 0.1 else 2}f}"


def p_in_column(p: float | None) -> str:
    if p is None or p < 0.001:
        return p_value(p)
    return "<" * (p < ALPHA == round(p, 3)) + f"{p:.3f}"


def is_significant(p: float | None) -> bool:
    return p is not None and p < ALPHA


def percent(share: float | None) -> str:
    """Never rounds some to none, or most to all."""
    if share is None:
        return NONE
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def day(time: datetime) -> str:
    return f"{time.day} {time:%b %Y}"


def timestamp(time: datetime) -> str:
    return f"{day(time)}, {time:%H:%M} UTC"
