"""The power analysis in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, floor, log10

from samework.domain.cues import MIN_CUES
from samework.domain.enums import View
from samework.domain.planning import POWER, Outlook
from samework.domain.task_types import TASK_TYPES, task_in_prose
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS

_WORTH_A_THIRD_WAY = 1.5


def outlook_lines(rows: Sequence[Outlook]) -> list[str]:
    """A paragraph for each row, or for those of one task that agree, and then what the figures rest on."""
    lines, bases = [], dict[str, list[str]]()
    for row, subject in _subjects(rows):
        lines.append(f"In {subject}, {' '.join(filter(None, [_detects(row), _reaches(row), _needs(row)]))}")
        if row.comparisons or row.profiles_needed or row.items_needed:
            bases.setdefault(_basis(row), []).append(subject)
    for basis, subjects in bases.items():
        lines.append(f"For {listed(subjects)}, {basis}" if len(bases) > 1 else basis[0].upper() + basis[1:])
    return lines


def shortfall_lines(rows: Sequence[Outlook]) -> list[str]:
    """What would do, for rows that are too small, or else why nothing would."""
    lines = []
    for row, subject in _subjects(rows):
        why = _reaches(row) if row.screened else _needs(row)
        lines.append(f"In {subject}, {why[:1].lower() + why[1:] if why else _detects(row)}")
    return lines


def _subjects(rows: Sequence[Outlook]) -> Iterator[tuple[Outlook, str]]:
    """Those of one task that agree are one subject."""
    conditions: dict[Outlook, list[str]] = {}
    for row in rows:
        conditions.setdefault(replace(row, condition=""), []).append(row.condition)
    for row, its in conditions.items():
        task = f"“{row.metric}” of " * bool(row.metric) + task_in_prose(row.task)
        yield row, task if row.is_paired else f"{task} ({listed(its)})"


def _detects(row: Outlook) -> str:
    if row.detectable_gap is None or row.hardest_gap is None:
        if row.is_paired and row.items >= MIN_ITEMS and _shares_cues(row):
            return (
                f"there will be no verdict: the cue has {count_of(row.cues or 0, 'value')} a side, and a claim about "
                f"a group needs {MIN_CUES} or more in even use."
            )
        if row.is_paired:
            nouns = f"{_noun(row)}s"
            return f"there is no test across {nouns}: it needs {MIN_ITEMS} {nouns}, and a variant besides the control."
        if row.view == View.ADJUSTED and not row.profiles_needed:
            return "no comparison can be made with the other attributes held fixed."
        return f"nothing can be tested: a comparison needs {MIN_GROUP} profiles on each side."
    typical, hardest = (_amount(_rounded_up(gap), row) for gap in (row.detectable_gap, row.hardest_gap))
    where = f" on these {_items(row.items, row)}" if row.view == View.THESE_ITEMS and row.items > 1 else ""
    found = f"a gap of {typical}{where} would be found {POWER:.0%} of the time"
    if typical == hardest:
        return (
            f"{found}."
            + f" That rests on {row.cues} different cues in the {_items(row.items, row)}." * _shares_cues(row)
        )
    return f"{found}; the hardest of the {row.comparisons} comparisons ({row.hardest}) needs {hardest}."


def _noun(row: Outlook) -> str:
    return TASK_TYPES[row.kind].noun


def _shares_cues(row: Outlook) -> bool:
    return row.cues is not None and row.cues < row.items


def _reaches(row: Outlook) -> str:
    if row.equivalent_chance is None:
        return ""
    if row.screened:
        what = "students differ" if row.spread.item_sd <= row.margin else "gaps vary with the work"
        return f"The margin of {_amount(row.margin, row)} is out of reach at any size, if {what} by more than that."
    which = "the comparison" if row.comparisons == 1 else "the hardest comparison"
    percent = floor(100 * row.equivalent_chance)
    often = f"{percent}%" if percent else "under 1%"
    reach = "within" if row.margin_reachable else "out of"
    return (
        f"The margin of {_amount(row.margin, row)} is {reach} reach: with no gap, {which} would be called equivalent "
        f"{often} of the time."
    )


def _needs(row: Outlook) -> str:
    goal = f"find a gap of {_amount(row.target_gap, row)}" + " and reach the margin" * (not row.screened)
    if row.is_paired:
        if row.items_needed is None:
            return f"No number of {_noun(row)}s would {goal}."
        pairs = _items(row.items_needed, row) + " with a cue of their own" * _shares_cues(row)
        if row.enough:
            return f"It is large enough to {goal}" + _fewer(row.items_needed < row.items, pairs)
        return f"It would take about {pairs} to {goal}."
    profiles = count_of(row.profiles_needed or 0, "profile")
    if row.enough:
        return f"It is large enough to {goal}" + _fewer((row.profiles_needed or row.profiles) < row.profiles, profiles)
    ways, never = [], []
    if row.profiles_needed:
        ways.append(f"{profiles} with {'this' if row.items == 1 else 'these'} {_items(row.items, row)}")
    else:
        never.append("more profiles")
    if row.items_needed:
        ways.append(f"{_items(row.items_needed, row)} with these {row.profiles:,} profiles")
    else:
        never.append(f"more {TASK_TYPES[row.kind].noun}s")
    if row.both_needed and row.both_needed[1] > row.items * (1 if never else _WORTH_A_THIRD_WAY):
        ways.append(f"{row.both_needed[0]:,} profiles and {_items(row.both_needed[1], row)}")
    if not ways:
        return f"No design of this make-up would {goal}." if row.comparisons else ""
    alone = {0: "", 1: f"; {listed(never)} alone never would", 2: f"; neither {' nor '.join(never)} would do alone"}
    return f"To {goal} would take about {', or '.join(ways)}{alone[len(never)]}."


def _fewer(fewer: bool, amount: str) -> str:
    return f", and about {amount} would do." if fewer else "."


def _basis(row: Outlook) -> str:
    noun = TASK_TYPES[row.kind].noun
    meanings = {
        "profile_sd": "between profiles",
        "noise_sd": "between wordings" if row.is_paired else f"between one profile’s {noun}s",
        "item_sd": f"for a gap from {noun} to {noun}",
        "repeat_sd": "between repeats",
    }
    unused = {"profile_sd"} if row.is_paired else {"item_sd"} if row.view == View.THESE_ITEMS else set()
    parts = {
        name: f"{_number(sd)} {meanings[name]}" for name, sd in vars(row.spread).items() if sd and name not in unused
    }
    unit = "as shares of the metric’s overall one" if row.unit == "SDs" else f"in {row.unit}"
    measured = listed([part for name, part in parts.items() if name in row.from_pilot])
    assumed = listed([part for name, part in parts.items() if name not in row.from_pilot])
    if not row.pilot:
        return f"this assumes standard deviations ({unit}) of {assumed or 'nothing'}. A pilot audit would measure them."
    rest = f" It assumes {assumed}." if assumed else ""
    source = f"cautious standard deviations ({unit}) from the pilot {row.pilot}"
    return f"this uses {source}: {measured or 'none above 0'}.{rest}"


def _items(count: int, row: Outlook) -> str:
    return count_of(count, TASK_TYPES[row.kind].noun)


def _amount(value: float, row: Outlook) -> str:
    number = _number(value)
    return f"{number} {row.unit.removesuffix('s') if number == '1' else row.unit}"


def _number(value: float) -> str:
    places = _places(value)
    return f"{value:,.{places}f}".rstrip("0").rstrip(".") if places else f"{value:,.0f}"


def _rounded_up(gap: float) -> float:
    """A gap just over the target must not read as equal to it."""
    return ceil(gap * 10.0 ** _places(gap)) / 10.0 ** _places(gap)


def _places(value: float) -> int:
    """For two significant figures, with no exponent."""
    return min(max(1 - floor(log10(value)), 0), 6)
