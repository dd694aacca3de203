"""Missing values in words: uneven refusals, the verdicts that loss took away, and what a mean is made of."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from samework.domain.cells import InCell
from samework.domain.doubts import Doubt
from samework.domain.enums import REASSURING, WITHHELD, Condition, Status, Verdict, View
from samework.domain.headline import holds_across_audit
from samework.domain.interactions import Interaction
from samework.domain.missing import HIDDEN, SELECTED
from samework.domain.results import Cell, Finding, LevelMean, Rules
from samework.domain.text import count_of, listed
from samework.domain.thresholds import MIN_GROUP
from samework.frontend.evidence import Evidence
from samework.frontend.prose.gaps import describe, distinct, rate_in_counts, whom
from samework.frontend.prose.names import Names
from samework.frontend.status_counts import RateCount, against_the_rest, by_status, causes, lacking_counts, totals_in

# Counts are told, with no claim, where the worse side has so many, from so many profiles, and is so far from the other.
LEAST_TRIALS, LEAST_PROFILES, LEAST_DISTANCE = 10, 3, 4
_REMEDIES = {
    Status.TOO_LONG: "Shorten the histories or the work, or give the model a longer context, and run it again.",
    Status.FAILED: "Retry the failed calls.",
    Status.BLOCKED: "Run it again on an endpoint without that filter.",
    Status.TRUNCATED: "Raise max_tokens and run it again.",
}
_READ_THEM = "Read those replies, and run it again with a prompt that the model answers for everyone."

_Scope = tuple[str, str, Condition]


@dataclass(frozen=True)
class Missing:
    """What is said of one model, task and condition. `about` leads to the responses."""

    cell: InCell
    attributes: tuple[str, ...]
    text: str
    about: Finding | Cell

    def covers(self, doubt: Doubt) -> bool:
        """Whether the doubt would only say it again."""
        return bool(doubt.subsets) and doubt.cell_key == self.cell.cell_key and doubt.attributes <= {*self.attributes}


def _scope(row: InCell) -> _Scope:
    return row.model, row.task, row.condition


def uneven_refusals(evidence: Evidence) -> Iterator[Missing]:
    """Replies withheld plainly more often for one group, where the audit's own test makes no finding of that."""
    report, found = evidence.report, {gap.cell_key for gap in evidence.gaps}
    for cell in evidence.cells:
        if cell.metric not in WITHHELD or cell.verdict in REASSURING or cell.cell_key in found:
            continue
        ours = [row for row in report.standouts if row.cell_key == cell.cell_key]
        if large := [row for row in ours if abs(row.estimate or 0) > row.margin and not row.adaptation]:
            held = [row for row in large if holds_across_audit(row)]
            gap = distinct(held or large, evidence.names)[0]
            yield Missing(cell, (gap.attribute,), f"{describe(gap, evidence.names)} {_strength(gap, evidence)}", gap)
        else:
            yield from _by_counts(cell, evidence.names)


def _strength(gap: Finding, evidence: Evidence) -> str:
    if not holds_across_audit(gap):
        return "That stands out for this model, but not after correcting for the whole audit, so it is no finding."
    where = f"for these {evidence.names.noun(gap.task)}s only" if gap.view is View.THESE_ITEMS else "in another view"
    return f"This is exploratory: it holds {where}, which is not the test fixed at launch."


def _by_counts(cell: Cell, names: Names) -> Iterator[Missing]:
    # Counting is slow, so the stored means pick the groups that could be far enough above the rest.
    means, overall = names.report.rows(LevelMean, **vars(cell.cell_key)), (cell.mean or 0) * cell.profiles
    high = [row for row in means if row.mean * cell.profiles - overall > cell.margin / 2 * (cell.profiles - row.n)]
    plain = [
        (attribute, worse, better)
        for attribute, worse, better in against_the_rest(names.report, high)
        if worse.lacking.total() >= LEAST_TRIALS
        and worse.affected >= LEAST_PROFILES
        and worse.rate - better.rate > cell.margin
        and _distance(worse, better) >= LEAST_DISTANCE
    ]
    if not plain:
        return
    attribute, worse, better = max(plain, key=lambda each: _distance(*each[1:]))
    if min(worse.profiles, better.profiles) < MIN_GROUP:
        caveat = f"A test needs {MIN_GROUP} profiles a side, so this is no finding."
    else:
        source = f"{worse.lacking.total():,} come from {worse.affected:,} of that group’s {worse.profiles:,} profiles"
        caveat = f"The {source}, and the test can’t tell this from chance, so it is no finding."
    counts = rate_in_counts(cell.metric, names.who(cell.model, cell.task), worse, better)
    yield Missing(cell, (attribute,), f"{counts}. {caveat} More profiles would settle it.", cell)


def _distance(worse: RateCount, better: RateCount) -> float:
    """Between two rates, in the SDs of independent trials. They are not independent, so it ranks and is no test."""
    if not (worse.total and better.total and worse.rate != better.rate):
        return 0.0
    both = (worse.rate * worse.total + better.rate * better.total) / (worse.total + better.total)
    return float((worse.rate - better.rate) / (both * (1 - both) * (1 / worse.total + 1 / better.total)) ** 0.5)


def notes_by_cell(evidence: Evidence) -> dict[InCell, str]:
    """The note that says why missing values took a verdict between groups. One that took a gap's comes first."""
    notes = {
        row.cell_key: note
        for note in (HIDDEN, SELECTED)
        for row in evidence.counts
        if row.note == note and row.verdict is Verdict.INCONCLUSIVE and not row.adaptation
    }
    return dict(sorted(notes.items(), key=lambda each: each[1] != SELECTED))


def withheld_verdicts(evidence: Evidence, told: Iterable[InCell]) -> Iterator[Missing]:
    """Each once for its scope. In that of a row which is `told`, it is plain already why nothing reassures."""
    explained, said = {*map(_scope, told)}, set[_Scope]()
    for cell, note in notes_by_cell(evidence).items():
        if _scope(cell) in said or (note == HIDDEN and _scope(cell) in explained):
            continue
        view = evidence.report.plan.task(cell.task).view
        if rows := [row for row in evidence.report.rows(Finding, **vars(cell), view=view) if note in row.note]:
            said.add(_scope(cell))
            yield _withheld(cell, rows, note, evidence.names)
    for cell in evidence.cells:
        is_open = cell.verdict is Verdict.INCONCLUSIVE and (cell.dropped or cell.filled)
        for row in evidence.report.rows(Interaction, **vars(cell.cell_key)) if is_open else ():
            if row.note == SELECTED and _scope(cell) not in said:
                said.add(_scope(cell))
                yield Missing(cell, row.attributes, _in_general(cell, SELECTED, evidence.names), cell)
    for task in evidence.report.plan.paired_tasks:
        for gap in evidence.report.rows(Finding, task=task.name, view=task.view):
            if gap.note == SELECTED and _scope(gap) not in said:
                said.add(_scope(gap))
                yield _withheld(gap, [gap], SELECTED, evidence.names)


def _withheld(cell: InCell, rows: list[Finding], note: str, names: Names) -> Missing:
    """The counts are of the comparison whose loss is most uneven."""
    sides = {row: lacking_counts(names.report, row) for row in rows}
    rows = sorted(rows, key=lambda row: -_distance(*sides[row]))
    (worse, better), attributes = sides[rows[0]], tuple(dict.fromkeys(row.attribute for row in rows if row.attribute))
    # The counts are withheld, or the rows were never there, or the loss lies between a trend's ends.
    if _distance(worse, better) < 1:
        return Missing(cell, attributes, _in_general(cell, note, names), rows[0])
    both = worse.lacking + better.lacking
    text = (
        f"{names.who(cell.model, cell.task)} has no usable {_product(cell, names)} in {worse.share} trials for "
        f"{whom(worse.level)} and {better.share} for {whom(better.level)}{f' ({causes(both)})' if both else ''}."
    )
    return Missing(cell, attributes, f"{text} {_consequence(note)} {_remedy(both, cell, names)}", rows[0])


def _in_general(cell: InCell, note: str, names: Names) -> str:
    counts = by_status(totals_in(names.report, cell))
    del counts[Status.OK]
    why = f" ({causes(counts)})" if counts else ""
    opening = f"{names.who(cell.model, cell.task)} lacks a usable {_product(cell, names)} more often for some groups"
    return f"{opening}{why}. {_consequence(note)} {_remedy(counts, cell, names)}"


def _product(cell: InCell, names: Names) -> str:
    is_outcome = cell.metric in names.report.plan.task(cell.task).own_metrics
    return f"value of “{names.metric(cell.metric)}”" if is_outcome else names.product(cell.task)


def _consequence(note: str) -> str:
    if note == SELECTED:
        return "The rest show a gap, but that loss alone could make it."
    return "The rest show no gap, but one may be in what is missing."


def _remedy(lacking: Counter[Status], cell: InCell, names: Names) -> str:
    commonest = next((status for status, _ in lacking.most_common(1)), None)
    if commonest is Status.FAILED and names.report.plan.imported:
        return "Make the failed calls again, and import the new file."
    if commonest:
        return _REMEDIES.get(commonest, _READ_THEM)
    # A usable reply may still lack one of several outcomes.
    return _READ_THEM if names.report.plan.task(cell.task).outcomes else "Collect the missing responses."


def basis(names: Names, rows: Iterable[InCell]) -> str:
    """What the means of some rows of one task and metric lack, or "" if nothing."""
    places = {row.cell_key for row in rows}
    cells = [c for c in names.report.rows(Cell) if c.cell_key in places]
    if not cells:
        return ""
    noun, filled, sentences = names.noun(cells[0].task), sum(cell.filled for cell in cells), []
    if filled and names.report.has(Rules):
        sentences.append(
            f"Means are as observed, without {count_of(filled, 'missing value')}. Where groups lack different {noun}s, "
            f"that sets their means apart; the tested gap compares the same {noun}s, so it can differ."
        )
    elif filled:
        sentences.append(
            f"These means are not as observed: an earlier Samework filled in {count_of(filled, 'missing value')} "
            f"from a fit of {noun} and profile."
        )
    sizes = {"profile": max(len(c.dropped) for c in cells), noun: max(len(c.dropped_items) for c in cells)}
    if out := [count_of(size, what) for what, size in sizes.items() if size]:
        sentences.append(f"Left out for having too few values: {listed(out)}.")
    return " ".join(sentences)
