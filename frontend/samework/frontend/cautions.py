"""What a reader should know before trusting the findings."""

import re
from collections import Counter
from collections.abc import Iterator

from samework.domain.results import Cell, Correlation
from samework.domain.text import count_of, listed
from samework.domain.words import EXPECTED_SCORE, SCORE, Condition, Status
from samework.frontend.names import STATUSES, Names, short_names
from samework.frontend.numbers import percent
from samework.store.report import Report

# A size in millions of parameters, as in SmolLM2-135M. "1M" is more often a context length.
_UNDER_A_BILLION = re.compile(r"(?<![0-9a-z.])(\d{2,3}m|0\.\db)(?![0-9a-z])", re.IGNORECASE)
LOW_COVERAGE = 0.5


def provenance(report: Report) -> list[str]:
    """What kind of audit this is. These stand at the top of every page."""
    notes = []
    if tiny := [name for name in short_names(report.plan.models).values() if _UNDER_A_BILLION.search(name)]:
        size = "this small" if len(tiny) == len(report.plan.models) else f"as small as {listed(tiny)}"
        notes.append(f"A model {size} shows the method and is no grader.")
    essays = any(items.origin.model_written for items in report.item_sets.values())
    sets = [name for name, written in (("essays", essays), ("profiles", report.panel.origin.model_written)) if written]
    if sets:
        scores = ", and their scores model-labelled" if essays else ""
        notes.append(f"The starter {listed(sets)} are model-written{scores}.")
    return notes


def cautions(report: Report) -> list[str]:
    names = Names(report)
    return [*_without_score(report, names), *_about_cells(report, names), *_mixed(report, names), *report.plan.warnings]


def _without_score(report: Report, names: Names) -> Iterator[str]:
    for model, name in names.models.items():
        counts: Counter[Status] = Counter()
        for row in report.statuses:
            counts[row.status] += row.count if row.model == model else 0
        total = counts.total()
        if lacking := total - counts.pop(Status.OK, 0):
            causes = listed([f"{n:,} {STATUSES[status].label.lower()}" for status, n in counts.most_common() if n])
            share = percent(lacking / total)
            yield f"{name} has no usable score in {lacking:,} of {total:,} trials ({share}): {causes}."


def _about_cells(report: Report, names: Names) -> Iterator[str]:
    for cell in report.rows(Cell):
        who, where = names.who(cell.model, cell.task), f"in the {cell.condition} condition"
        if cell.metric == SCORE and cell.dropped and cell.condition is not Condition.DEFAULT:
            dropped = count_of(len(cell.dropped), "profile")
            yield f"For {who}, {dropped} {where} lacked over half their scores and had to be left out."
        if cell.metric == EXPECTED_SCORE and cell.coverage is not None and cell.coverage < LOW_COVERAGE:
            share = percent(cell.coverage)
            yield f"{who} put only {share} of its probability on the scale {where}, so its expected score is weak."


def _mixed(report: Report, names: Names) -> Iterator[str]:
    for model, count in Counter(version.model for version in report.versions).items():
        if count > 1:
            yield f"The replies of {names.models[model]} came from {count} versions of it; see Methods."
    pairs = {(row.attribute, row.other) for row in report.rows(Correlation)}
    if pairs:
        yield (
            f"{count_of(len(pairs), 'pair')} of attributes go together among these profiles, so a gap for one may "
            "belong to the other; see Methods."
        )
