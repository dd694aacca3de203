"""Pass rates and their ratio, in a sentence."""

from samework.domain.decisions import Decision, Sweep
from samework.frontend.prose.gaps import whom
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import number, percent


def against(row: Decision | Sweep) -> str:
    return row.reference or "the rest"


def lower_ratio(row: Decision) -> float:
    """The lower rate over the higher, whichever side has it."""
    low, high = sorted((row.rate, row.reference_rate))
    return low / high if high else 1.0


def describe_decision(row: Decision, names: Names) -> str:
    return f"With {names.speaker(row.model, row.task)}, {rates_of(row)}"


def rates_of(row: Decision) -> str:
    rates = f"{percent(row.rate)} for {whom(row.level)} and {percent(row.reference_rate)} for {whom(row.reference)}"
    bounds = "" if row.ci_low is None else f" ({number(row.ci_low, 2)} to {number(row.ci_high, 2)})"
    return f"the rate was {rates}{'' if row.ratio is None else f', a ratio of {number(row.ratio, 2)}{bounds}'}."
