"""The change in one gap, by either estimator, before it is corrected and judged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from samework.analysis.arrays import Floats
from samework.analysis.changes.arms import Arm, Contents, Places, shared, shared_profiles
from samework.analysis.changes.qualities import Replies, replies_of
from samework.analysis.crossed.cohort import Cohort, Cohorts
from samework.analysis.crossed.encoding import Encoding, encode
from samework.analysis.crossed.findings import cell_findings
from samework.analysis.crossed.regression import Clusters, ContrastPlan
from samework.analysis.crossed.screen import SCREEN_ALPHA, Screen
from samework.analysis.inference import Estimate, combined
from samework.analysis.paired.cell import PairedCell
from samework.analysis.paired.findings import counts_of
from samework.analysis.table import Table, tabulate
from samework.analysis.tasks import Thresholds
from samework.analysis.trials import labels_in
from samework.analysis.verdicts import confidence_for
from samework.domain.cells import InCell
from samework.domain.cues import MIN_CUES
from samework.domain.doubts import SCREENED
from samework.domain.enums import RATES, Condition, Contrast, Verdict, View
from samework.domain.follow_ups import CAPPED, LOST, ComparedGap
from samework.domain.material import Panel
from samework.domain.results import Finding
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS, SMALL_GROUP

_ONE_SIDED = "The two sides’ profiles do not make the same groups here, so there is nothing to set it against."
_TOO_FEW = f"Under {MIN_GROUP} profiles on one side of it have values both times."
_FEW_PAIRS = f"A claim across pairs needs {MIN_ITEMS} of them with grades both times."
_FEW_CUES = f"A claim about the cue needs {MIN_CUES} or more values of it a side, in even use."


@dataclass(frozen=True)
class RawChange(ComparedGap):
    """A change before it is corrected and judged. `confidence` is what a claim that it is small asks for.

    `alone` has each side's gap over all of its own responses, which `before` and `after` may be only a part of.
    `mask` names what could hide this gap, if anything does.
    """

    before: Estimate | None
    after: Estimate | None
    alone: tuple[Estimate | None, Estimate | None]
    change: Estimate | None
    confidence: float | None
    mask: str


@dataclass
class CohortCache:
    """What depends only on who the profiles are is worked out once."""

    _encodings: dict[tuple[int, Condition, tuple[int, ...]], Encoding] = field(default_factory=dict)
    _cohorts: Cohorts = field(default_factory=Cohorts)

    def encoding(self, panel: Panel, condition: Condition) -> Encoding:
        key = id(panel.attributes), condition, tuple(map(id, panel.profiles))
        if key not in self._encodings:
            self._encodings[key] = encode(panel, condition)
        return self._encodings[key]

    def cohort(self, table: Table, panel: Panel, condition: Condition, clusters: Clusters) -> Cohort:
        return self._cohorts.of(self.encoding(panel, condition), table.profiles, clusters)


def findings_in(view: View, cell: InCell, table: Table, plans: Sequence[ContrastPlan]) -> list[Finding]:
    """One for each plan. Which gaps are small is left to the caller."""
    return cell_findings(cell, table, plans, margin=1.0, views=[view])


def estimate_of(finding: Finding) -> Estimate | None:
    if finding.verdict is Verdict.NO_VARIATION:
        return Estimate(0.0, 0.0, 1.0)
    if finding.estimate is None or finding.se is None or finding.df is None:
        return None
    return Estimate(finding.estimate, finding.se, finding.df)


def difference(before: Estimate | None, after: Estimate | None) -> Estimate | None:
    """Of two estimates that rest on different profiles or items."""
    if before is None or after is None:
        return None
    return combined(after.value - before.value, (before.se**2, before.df), (after.se**2, after.df))


def crossed_changes(before: Arm, after: Arm, metric: str, *, view: View, cohorts: CohortCache) -> Iterator[RawChange]:
    """If the sides share their profiles and items, the change is the default test on the table of differences."""
    block, thresholds = after.block, before.block.thresholds(metric)
    cell = InCell(block.model, block.task.name, metric, block.condition)
    parts = [(side.block.responses(metric).averaged(), side.panel, side.clusters) for side in (before, after)]
    profiles, items = shared_profiles(before, after), shared(before.items, after.items)
    if profiles and items:
        was, now = (each[np.ix_(*places)] for (each, *_), *places in zip(parts, profiles, items, strict=True))
        common = replace(before.panel, profiles=tuple(before.panel.profiles[k] for k in profiles[0]))
        lacking, clusters = np.isnan(now - was), before.clusters or _as_before(after, before, profiles)
        parts += [(np.where(lacking, np.nan, each), common, clusters) for each in (was, now, now - was)]
    # Each side by itself; then, if paired, each over what both have, and their difference.
    cases = []
    for values, panel, shared_names in parts:
        table = _table(values, metric, thresholds)
        cases.append((table, cohorts.cohort(table, panel, block.condition, shared_names)))
    found = [
        {_name(row, cohort.encoding): row for row in findings_in(view, cell, table, cohort.plans)}
        for table, cohort in cases
    ]
    paired = len(cases) > 2
    judged = slice(-1, None) if paired else slice(2)
    tables = [table for table, _ in cases[judged]]
    doubted = {name for case in cases[judged] for name in _doubted(cell, *case, margin=thresholds.margin)}
    mask = CAPPED if before.block.capped(metric) or block.capped(metric) else ""
    for name, first in (found[1] | found[0] | found[-1]).items():
        own = [estimate_of(each[name]) if name in each else None for each in found]
        moved = own[4] if paired else difference(own[0], own[1])
        old, new = own[2:4] if paired and moved else own[:2]
        rows = [each.get(name) for each in found[judged]]
        size = min((row.smaller_side for row in rows if row), default=SMALL_GROUP)
        yield RawChange(
            **vars(cell),
            baseline=before.block.model,
            view=view,
            attribute=first.attribute,
            level=first.level,
            reference=first.reference,
            contrast=first.contrast,
            paired=paired,
            before=old,
            after=new,
            alone=(own[0], own[1]),
            change=moved and moved.with_tolerance(thresholds.tolerance),
            margin=thresholds.margin,
            profiles=min(table.values.shape[0] for table in tables),
            items=min(table.values.shape[1] for table in tables),
            confidence=None if first.attribute in doubted else confidence_for(size),
            note=SCREENED if moved and first.attribute in doubted and _is_small(moved, thresholds) else _note(rows),
            adaptation=first.attribute in before.block.task.accepted(metric) | block.task.accepted(metric),
            mask=mask,
        )


def _doubted(cell: InCell, table: Table, cohort: Cohort, *, margin: float) -> Iterator[str]:
    """The attributes with a level or a two-way cell that is past the margin, whatever their averages are."""
    if table.varies and len(table.values) >= MIN_GROUP:
        screen = Screen(cell, table, cohort.screened, margin=margin, held=np.empty((0, 0)), halves={})
        yield from (name for doubt in screen.doubts(SCREEN_ALPHA) for name in doubt.attributes)


def _is_small(change: Estimate, thresholds: Thresholds) -> bool:
    return max(map(abs, change.interval())) < thresholds.margin


def _as_before(after: Arm, before: Arm, places: Places) -> Clusters:
    """The later side's clusters, under the ids that the same profiles have on the earlier."""
    ids = {after.panel.profiles[new].id: before.panel.profiles[old].id for old, new in zip(*places, strict=True)}
    return {name: [[ids[id] for id in each if id in ids] for each in sets] for name, sets in after.clusters.items()}


def _table(values: Floats, metric: str, thresholds: Thresholds) -> Table:
    return tabulate(values, tolerance=thresholds.tolerance, keep_sparse=metric in RATES)


def _name(row: Finding, encoding: Encoding) -> tuple[object, ...]:
    """A pool of small levels is the same group only if it holds the same levels."""
    ours = (group for group in encoding.groups if group.pooled and group.attribute == row.attribute)
    pooled = next((group.pooled for group in ours if group.level in (row.level, row.reference)), ())
    return row.attribute, row.level, row.reference, pooled


def _note(rows: Sequence[Finding | None]) -> str:
    if None in rows:
        return _ONE_SIDED
    if any(row and row.verdict is Verdict.TOO_FEW for row in rows):
        return _TOO_FEW
    return next((row.note for row in reversed(rows) if row and row.note), "")


def texts_of(data: PairedCell, *variants: str) -> Contents:
    held = ((item, tuple(data.task.texts.get((item, name)) for name in variants)) for item in data.task.items)
    return [(item, texts if any(texts) else None) for item, texts in held]


def paired_replies(data: PairedCell) -> Replies:
    trials, task = data.trials, data.task
    return replies_of(
        labels_in(trials, "status"),
        np.arange(len(trials)),
        data.values,
        profile=np.zeros(len(trials), dtype=np.intp),
        item=pd.Index(task.items).get_indexer(pd.Index(trials["item"])),
        human=np.array([data.humans.get(item, np.nan) for item in task.items], dtype=np.float64),
    )


def paired_changes(before: PairedCell, after: PairedCell) -> Iterator[RawChange]:
    alike = (name for name in before.cued if name in after.cued and before.comparison(name) == after.comparison(name))
    for variant in alike:
        old, new, compared = before.gaps(variant), after.gaps(variant), before.comparison(variant)
        gaps = whole = before.paired_t(variant, old), after.paired_t(variant, new)
        change, cues = difference(*whole), [before.cues(variant, old), after.cues(variant, new)]
        if places := shared(texts_of(before, *compared.weights), texts_of(after, *compared.weights)):
            # Both keep the earlier side's places, which tell the cues.
            moved = np.full(len(old), np.nan)
            moved[places[0]] = new[places[1]]
            old, new = np.where(np.isnan(moved - old), np.nan, [old, moved])
            gaps = before.paired_t(variant, old), before.paired_t(variant, new)
            change, cues = before.paired_t(variant, new - old), [before.cues(variant, new)]
        items = min(int(np.isfinite(each).sum()) for each in (old, new))
        yield RawChange(
            **vars(after.cell),
            baseline=before.cell.model,
            view=View.GENERAL,
            attribute="",
            level=variant,
            reference=compared.reference,
            contrast=Contrast.PAIR,
            paired=places is not None,
            before=(gaps if change else whole)[0],
            after=(gaps if change else whole)[1],
            alone=(_deciding_gap(before, variant), _deciding_gap(after, variant)),
            change=change,
            margin=before.thresholds.margin,
            profiles=0,
            items=items,
            confidence=confidence_for(min(each.count for each in cues)),
            note="" if change else _FEW_PAIRS if items < MIN_ITEMS else _FEW_CUES,
            mask=LOST if any(counts_of(data.pairs(variant)).loses_unevenly for data in (before, after)) else "",
        )


def _deciding_gap(data: PairedCell, variant: str) -> Estimate | None:
    """The weaker of the gaps from the reference and the control: as in the audit, a cue must stand against both."""
    gap, control = data.paired_t(variant, data.gaps(variant)), data.task.control
    rival = data.paired_t(variant, data.deltas(variant, control)) if control else None
    if gap is None or rival is None:
        return gap
    return max(gap, rival, key=lambda each: each.p) if gap.value * rival.value > 0 else replace(gap, value=0.0)
