"""The self-check in sentences: the test's false-alarm rate and power."""

from collections.abc import Iterator, Sequence

from samework.domain.follow_ups import SelfCheck
from samework.frontend.prose.numbers import NONE, percent
from samework.metrics import TEXT_METRICS

ENOUGH_POWER = 0.8
_FAMILIES = {"scores": "In the scores, a", "text": "In the text tasks, a"}
_SIZES = ("the margin’s size", "twice the margin", "three times the margin")


def rate(share: float | None) -> str:
    return NONE if share is None else f"{share:.1%}"


def self_check_lines(rows: Sequence[SelfCheck]) -> list[str]:
    """`rows` has the audit's own first."""
    if not rows:
        return [
            "The audit could test no comparison, as it had too few profiles or pairs, or nothing varied. "
            "There is no test to check."
        ]
    return [_false_alarms(rows[0]), *_cells(rows), *_powers(rows)]


def _false_alarms(whole: SelfCheck) -> str:
    alarms = f"reported a gap in {whole.false_alarms:,} of them" if whole.false_alarms else "reported none"
    found = (
        f"The labels were shuffled {whole.shuffles:,} times, which leaves no true gap. The audit’s headline {alarms}: "
        f"a false-alarm rate of {rate(whole.rate)} ({rate(whole.ci_low)} to {rate(whole.ci_high)})."
    )
    promise = f"the {percent(whole.promised)} that the test allows itself"
    promise += ", 5% for the scores and 5% for the text tasks" if whole.promised > 0.05 else ""
    if whole.too_many:
        return f"{found} That is more than {promise}, so doubt any finding whose corrected p is near 0.05."
    if whole.ci_high <= whole.promised:
        return f"{found} That is within {promise}."
    rough = " With so few shuffles, twice that is not ruled out." if whole.ci_high > 2 * whole.promised else ""
    return f"{found} That is in line with {promise}.{rough}"


def _cells(rows: Sequence[SelfCheck]) -> list[str]:
    cells = [row for row in rows if row.scope == "cell"]
    if not (high := sum(row.too_many for row in cells)) or len(cells) == 1:
        return []
    return [
        f"Taken alone, {high:,} of the {len(cells):,} combinations of model, metric and condition raised clearly more "
        "false alarms than 5%. Up to one in 40 will by chance."
    ]


def _powers(rows: Sequence[SelfCheck]) -> Iterator[str]:
    """Scores and text apart, as one may be far more sensitive than the other."""
    for row in [row for row in rows if row.scope in _FAMILIES] or rows[:1]:
        if not (powers := [power for power in row.headline_powers if power is not None]):
            continue
        planted = (
            f"{_FAMILIES.get(row.scope, 'A')} planted gap the size of the margin reached the headline "
            f"{percent(powers[0])} of the time, one of twice that {percent(powers[1])}, and one of three times "
            f"{percent(powers[2])}."
        )
        enough = next((k for k, power in enumerate(powers) if power >= ENOUGH_POWER), None)
        if enough is None:
            yield f"{planted} So even large gaps can be missed, and where none is shown, that says little."
            continue
        meaning = f"So a gap of {_SIZES[enough]} would probably have been found"
        meaning += ", but a smaller one can go unseen." if enough else "."
        cells = [cell for cell in rows if cell.scope == "cell"]
        if row.scope in _FAMILIES:
            cells = [cell for cell in cells if (cell.metric in TEXT_METRICS) == (row.scope == "text")]
        weakest = min(power for cell in cells if (power := cell.headline_powers[enough]) is not None)
        average = f" That is an average: for one model, metric and condition it is only {percent(weakest)}."
        yield f"{planted} {meaning}{average * (weakest < ENOUGH_POWER)}"
