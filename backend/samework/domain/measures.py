"""A number taken from a reply."""

from dataclasses import dataclass

from samework.domain.enums import Status


@dataclass(frozen=True)
class Measure:
    """`value` is None unless `status` is ok.

    `how` is a sentence on how the value was read, or why there is none. `span` is where it stands in the
    reply's text. `coverage` is the share of the evidence that the value rests on: for an expected score,
    the probability that the scale's values had.
    """

    status: Status
    value: float | None = None
    how: str = ""
    span: tuple[int, int] | None = None
    coverage: float | None = None
