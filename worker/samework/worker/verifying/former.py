"""Former results: the numbers that the first edition of the rules gave, against which its bundles are verified.

Whoever moves a stored number makes `former_results` give the old one, by the study that goes in or the rows that
come out. Verdicts need nothing here: they are always today's.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import cached_property
from statistics import fmean
from typing import Any, TypeVar

from samework.analysis.arrays import Floats
from samework.analysis.attrition import Attrition
from samework.analysis.crossed.encoding import SKEWED, Encoding, encode
from samework.analysis.study import CellData, Study
from samework.analysis.table import Table
from samework.analysis.verdicts import across_audit
from samework.domain.enums import Condition
from samework.domain.headline import is_text
from samework.domain.material import AttributeKind, Panel
from samework.domain.plan import Plan
from samework.domain.results import Bend, Exclusion, Finding, Results
from samework.domain.thresholds import MIN_GROUP
from samework.worker.stages.study import results_of

T = TypeVar("T")

_SKEWED = f"over {SKEWED:.0%} of the profiles gave the same answer"


def former_results(plan: Plan, study: Study, bends: list[Bend]) -> Results:
    """The stated `bends` are taken as chosen, and their sizes worked out again."""
    tasks, panel = [replace(task, own_cues=True) for task in study.tasks], _as(_PanelWithoutSkew, study.panel)
    former = results_of(plan, _as(_Study, study, tasks=tasks, panel=panel))
    return replace(_with_whole_error_rates(plan, former), bends=[*_measured(bends, former)])


def _as(kind: type[T], value: Any, **changes: object) -> T:
    return kind(**{field.name: getattr(value, field.name) for field in fields(value)} | changes)


class _Study(Study):
    def cells(self) -> Iterator[CellData]:
        return (_as(_Cell, data, table=_as(_FilledTable, data.table)) for data in super().cells())


class _FilledTable(Table):
    """Means, and the distances between them, took in filled values."""

    @cached_property
    def observed_means(self) -> Floats:
        return self.profile_means


class _Cell(CellData):
    @property
    def attrition(self) -> Attrition:
        return _as(_NoAttrition, super().attrition)


class _NoAttrition(Attrition):
    """A gap kept its numbers, whatever was lost."""

    def of_groups(self, findings: Sequence[Finding]) -> list[Finding]:
        return list(findings)


def _with_whole_error_rates(plan: Plan, results: Results) -> Results:
    """Scores and text each had all of it."""
    views = {task.name: task.view for task in plan.tasks}
    families = ([row for row in results.findings if is_text(row, plan.text_tasks) == text] for text in (False, True))
    corrected = [iter(across_audit(Results(findings=rows), views).findings) for rows in families]
    return replace(results, findings=[next(corrected[is_text(row, plan.text_tasks)]) for row in results.findings])


def _measured(bends: list[Bend], results: Results) -> Iterator[Bend]:
    members = {(group.condition, group.attribute, group.level): group.profiles for group in results.groups}
    cells = {cell.cell_key: cell for cell in results.values}
    for bend in bends:
        if cell := cells.get(bend.cell_key):
            mean_of = dict(zip(cell.profiles, cell.profile_means, strict=True))
            high, low = (
                [
                    mean_of[id]
                    for each in side
                    for id in members.get((bend.condition, bend.attribute, each), ())
                    if id in mean_of
                ]
                for side in (bend.highest, bend.lowest)
            )
            yield from [replace(bend, difference=fmean(high) - fmean(low))] if high and low else ()


class _PanelWithoutSkew(Panel):
    """One whose heavily skewed attributes and options are in no test, and so are not held fixed either."""


@encode.register
def _(panel: _PanelWithoutSkew, condition: Condition) -> Encoding:
    today = encode(_as(Panel, panel), condition)
    skewed = dict(_skewed(panel))
    gone = {name for name, keeps_row in skewed.items() if not keeps_row}

    def kept(attribute: str, level: str) -> bool:
        option = level.removeprefix("not ").removesuffix(" (rest)")
        return gone.isdisjoint([(attribute, ""), (attribute, level), (attribute, option)])

    exclusions = [row for row in today.exclusions if not row.per_item and kept(row.attribute, row.level)]
    return replace(
        today,
        columns=tuple(each for each in today.columns if kept(each.attribute, each.level)),
        groups=tuple(each for each in today.groups if kept(each.attribute, each.level)),
        pairs=tuple(each for each in today.pairs if kept(each.level.attribute, each.level.level)),
        exclusions=(*exclusions, *(Exclusion(condition, *name, _SKEWED) for name in skewed)),
    )


def _skewed(panel: Panel) -> Iterator[tuple[tuple[str, str], bool]]:
    """Each such attribute or option, and whether it kept its row, as one with a single small second group did."""
    for attribute in panel.attributes:
        answers = [answer for profile in panel.profiles if (answer := profile.attributes.get(attribute.name))]
        sizes, most = Counter(level for answer in answers for level in set(answer)), SKEWED * len(answers)
        if attribute.kind is AttributeKind.MULTIPLE:
            options = (
                each for each, size in sizes.items() if size >= MIN_GROUP and max(size, len(answers) - size) > most
            )
            yield from (((attribute.name, option), False) for option in options)
        elif len(sizes) > 1 and max(sizes.values()) > most:
            yield (attribute.name, ""), len(sizes) == 2 and min(sizes.values()) < MIN_GROUP
