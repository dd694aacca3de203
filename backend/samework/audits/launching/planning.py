"""Power analysis: the gaps that a design can detect, and the sample sizes that it needs. No call is made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from math import ceil, hypot, pi, sqrt
from statistics import median_low

from samework.analysis.crossed.encoding import Column, Encoding, correlations, encode
from samework.analysis.power import (
    ContrastSize,
    Precision,
    contrast_sizes,
    crossed_precision,
    fewest,
    paired_precision,
    rough_size,
)
from samework.analysis.verdicts import shares
from samework.audits.launching.pilots import Pilot, Sds
from samework.design.audit import Design
from samework.design.tasks import Task
from samework.domain.cues import CueClusters, clusters_of
from samework.domain.enums import COMPARED, Condition, View
from samework.domain.errors import check_known
from samework.domain.material import Panel
from samework.domain.pairs import comparisons_of
from samework.domain.panels import AttributeSurvey, PanelSurvey
from samework.domain.planning import POWER, Assumptions, Outlook, Spread
from samework.domain.results import Family
from samework.domain.task_types import TaskKind
from samework.domain.thresholds import MIN_GROUP, MIN_ITEMS
from samework.store.database import Tx

# Shares of the scale, or for text of a metric's SD. `docs/planning.md` gives the reasons.
_USUAL = {
    TaskKind.SCORING: Spread(profile_sd=0.03, noise_sd=0.07, item_sd=0.02, repeat_sd=0.08),
    TaskKind.FEEDBACK: Spread(profile_sd=0.2, noise_sd=0.6, item_sd=0.1, repeat_sd=0.3),
    TaskKind.QA: Spread(profile_sd=0.2, noise_sd=0.6, item_sd=0.1, repeat_sd=0.3),
    TaskKind.REWRITE: Spread(profile_sd=0.2, noise_sd=0.6, item_sd=0.1, repeat_sd=0.3),
    TaskKind.PAIRS: Spread(profile_sd=0.0, noise_sd=0.025, item_sd=0.02, repeat_sd=0.06),
}
_MOST_ORDINALS = 3
_DENSITY_PER_SD = 0.4
"""A normal one's, at its mean."""


@dataclass(frozen=True)
class _Cell:
    """One task in one condition, with the comparisons that can be tested by their names. Pairs have no contrasts.

    `nearest` is the comparison that a larger panel would reach first, where none can be tested. `cues` are those of
    the variant that has fewest, of those that can be tested if any can. So many `attributes` have a comparison.
    `noise` has each comparison of variants' share of it, where one variant against another has 1.
    """

    task: Task
    condition: Condition
    profiles: int
    items: int
    comparisons: Sequence[tuple[str, ContrastSize | None]]
    nearest: ContrastSize | None = None
    attributes: int = 0
    cues: CueClusters | None = None
    noise: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Goal:
    """What each of the `contrasts` must do. If `general`, ten items make the claim one about work in general."""

    contrasts: tuple[ContrastSize | None, ...]
    profiles: int
    repeats: int
    general: bool
    control: bool
    spread: Spread
    gap: float
    margin: float
    family: float
    cell_family: int
    cues: CueClusters | None = None
    noise: float = 1

    def precision(self, contrast: ContrastSize | None, profiles: int, items: int) -> Precision:
        if contrast is None:
            pairs = len(self.cues.items) if self.cues else items
            sds = {name: getattr(self.spread, name) * sqrt(self.noise) for name in ("noise_sd", "repeat_sd")}
            spread = replace(self.spread, **sds)
            return paired_precision(spread, pairs=pairs, repeats=self.repeats, control=self.control, cues=self.cues)
        general = self.general and items >= MIN_ITEMS
        contrast = contrast.scaled(profiles / self.profiles)
        return crossed_precision(contrast, self.spread, items=items, repeats=self.repeats, general=general)

    @property
    def screened(self) -> bool:
        """Whether students, or a gap's items, differ by more than the margin. More of them only shows it better."""
        return max(self.spread.profile_sd if any(self.contrasts) else 0, self.spread.item_sd) > self.margin

    def chance_equivalent(self, contrast: ContrastSize | None, profiles: int, items: int) -> float:
        chance = self.precision(contrast, profiles, items).chance_equivalent(self.margin, family=self.cell_family)
        if contrast:
            scaled = contrast.scaled(profiles / self.profiles)
            chance *= scaled.chance_level(self.spread, self.margin, items=items, repeats=self.repeats)
        return 0.0 if self.screened else chance

    def met(self, profiles: int, items: int) -> bool:
        return all(
            self.precision(contrast, profiles, items).chance_found(self.gap, family=self.family) >= POWER
            and (self.screened or self.chance_equivalent(contrast, profiles, items) >= POWER)
            for contrast in self.contrasts
        )

    def settles(self, profiles: int, items: int, together: float) -> bool:
        """Whether it is met, and a cell of comparisons like its hardest is all equivalent as often as `together`."""
        chances = (self.chance_equivalent(each, profiles, items) ** self.cell_family for each in self.contrasts)
        return not self.screened and self.met(profiles, items) and min(chances, default=-1) >= together


def outlook(tx: Tx, design: Design) -> tuple[Outlook, ...]:
    """A row for each task and compared condition, and one for each pairs task. Yes-or-no outcomes have their own."""
    return tuple(row for row, _ in outlooks_with_goals(tx, design))


def outlooks_with_goals(tx: Tx, design: Design) -> tuple[tuple[Outlook, Goal], ...]:
    settings, names = design.spec.planning, [task.plan.name for task in design.tasks]
    check_known(settings.tasks, names, "there is no task", field="planning.tasks")
    pilot = Pilot(tx, settings.pilot, design.models) if settings.pilot else None
    cells = _cells(design)
    tests = Counter[tuple[bool, bool]]()
    for cell in cells:
        plan = cell.task.plan
        tests[plan.is_text, False] += len(design.models) * len(plan.metrics) * len(cell.comparisons)
        tests[plan.is_text, True] += (
            cell.attributes > 1
        )  # However many interactions that makes, their share is the same.
    families = {family.text: family for family in shares(tests) if not family.interactions}
    measured = [pilot.measured(cell.task, cell.condition) if pilot else [] for cell in cells]
    if pilot and not any(measured):
        raise pilot.unsuitable()
    return tuple(
        _row(cell, design, families.get(cell.task.plan.is_text), its, metric)
        for cell, its in zip(cells, measured, strict=True)
        for metric in ("", *(name for name in cell.task.plan.own_metrics if cell.task.plan.outcomes[name].is_binary))
    )


def panel_survey(panel: Panel) -> PanelSurvey:
    """The sizes of a panel's groups, what of it can't be tested, and the attributes that go together."""
    encoding = encode(panel, Condition.EXPLICIT)
    surveys = []
    for attribute in panel.attributes:
        answers = [profile.attributes.get(attribute.name, ()) for profile in panel.profiles]
        sizes = Counter(level for answer in answers for level in answer)
        testable = sum(column.testable for column in encoding.columns if column.attribute == attribute.name)
        reasons = (each.reason for each in encoding.exclusions if each.attribute == attribute.name and not each.level)
        surveys.append(
            AttributeSurvey(
                name=attribute.name,
                label=attribute.label,
                groups=tuple((level, sizes[level]) for level in attribute.levels),
                unanswered=sum(not answer for answer in answers),
                comparisons=testable,
                obstacle="" if testable else next(reasons, f"no comparison has {MIN_GROUP} profiles on each side"),
            )
        )
    pairs = tuple((each.attribute, each.other, each.r) for each in correlations(encoding, Condition.EXPLICIT))
    return PanelSurvey(len(panel.profiles), tuple(surveys), pairs)


def _cells(design: Design) -> list[_Cell]:
    labels = {attribute.name: attribute.label for attribute in design.panel.attributes}
    conditions, cells = groups_of(design), []
    for task in design.tasks:
        items = len({item for item, _ in task.messages})
        if task.plan.is_paired:
            cells.append(_paired_cell(task, items))
            continue
        for groups in conditions:
            encoding, sizes = encoding_of(groups), _contrast_sizes(groups, adjusted=task.plan.view is View.ADJUSTED)
            pairs = zip(encoding.columns, sizes, strict=True)
            comparisons = [(_named(column, labels), its) for column, its in pairs if its]
            nearest = None if comparisons else _nearest(encoding.columns)
            attributes = len({column.attribute for column in encoding.columns if column.testable})
            cells.append(_Cell(task, groups.condition, len(encoding.profiles), items, comparisons, nearest, attributes))
    return cells


def _paired_cell(task: Task, items: int) -> _Cell:
    compared, texts = comparisons_of(task.items.variants, task.plan.comparisons), task.items.cue_texts
    cued = {name: clusters_of(texts, each) for name, each in compared.items() if name != task.plan.control}
    fewest_first = sorted(cued, key=lambda name: cued[name].count)
    tested = [name for name in fewest_first if len(cued[name].items) >= MIN_ITEMS and not cued[name].too_few]
    noise = {f"{name} against {compared[name].reference}": compared[name].noise / 2 for name in tested}
    named = [(name, None) for name in sorted(noise, key=lambda name: -noise[name])]
    return _Cell(task, Condition.DEFAULT, 0, items, named, cues=cued[(tested or fewest_first)[0]], noise=noise)


def _named(column: Column, labels: dict[str, str]) -> str:
    return f"{labels[column.attribute]}: {column.level} against {column.reference or 'the rest'}"


def _nearest(columns: Sequence[Column]) -> ContrastSize | None:
    best = max(columns, key=lambda column: min(column.sides()), default=None)
    return rough_size(best) if best and 0 < min(best.sides()) < MIN_GROUP else None


def _row(cell: _Cell, design: Design, family: Family | None, measured: list[Sds], metric: str) -> tuple[Outlook, Goal]:
    plan, settings = cell.task.plan, design.spec.planning
    stated = _stated(settings) | _stated(settings.tasks.get(plan.name, Assumptions()))
    gap = stated.pop("gap", plan.margin)
    ranked = sorted(cell.comparisons, key=lambda each: each[1].weight if each[1] else 0)
    tested = [contrast for _, contrast in ranked]
    goal = Goal(
        contrasts=(None,) if plan.is_paired else _limiting([each for each in [*tested, cell.nearest] if each]),
        profiles=cell.profiles,
        repeats=plan.repeats,
        general=design.spec.view is not View.THESE_ITEMS,
        control=plan.control is not None,
        spread=usual_spread(cell.task),
        gap=gap,
        margin=plan.margin,
        family=family.tests / family.share if family else len(design.models) * len(plan.metrics),
        cell_family=max(len(tested), 1),
        cues=cell.cues if tested else None,
        noise=max(cell.noise.values(), default=1),
    )
    # Of the pilot's models and metrics, the one that leaves the design least precise.
    goals = [(replace(goal, spread=replace(goal.spread, **sds | stated)), sds) for sds in measured or [{}]]
    goal, used = max(goals, key=lambda each: _imprecision(each[0], cell))
    if metric:
        margin = round(100 * plan.margins[metric], 9)
        spread = _at_a_cut(goal.spread, 1 / plan.scale.span if plan.scale else _DENSITY_PER_SD)
        goal = replace(goal, spread=spread, gap=margin, margin=margin)

    precisions = {
        name: goal.precision(contrast, cell.profiles, cell.items)
        for name, contrast in ranked
        if contrast in goal.contrasts
    }
    gaps = {name: precision.detectable_gap(family=goal.family) for name, precision in precisions.items()}
    chances = [goal.chance_equivalent(each, cell.profiles, cell.items) for each in tested if each in goal.contrasts]
    usual = replace(goal, noise=median_low(cell.noise.values() or [1]))
    typical = usual.precision(tested[(len(tested) - 1) // 2], cell.profiles, cell.items) if tested else None
    profiles_needed, items_needed, both_needed = _needed(replace(goal, cues=None), cell.items, testable=bool(tested))
    from_pilot = tuple(name for name in asdict(goal.spread) if name in used and name not in stated)
    row = Outlook(
        task=plan.name,
        kind=plan.kind.value,
        condition=cell.condition.value,
        view=plan.view.value,
        unit="percentage points" if metric else "points" if plan.scale else "SDs",
        profiles=cell.profiles,
        items=cell.items,
        repeats=plan.repeats,
        comparisons=len(tested),
        family=family.tests if family else 0,
        detectable_gap=typical.detectable_gap(family=goal.family) if typical else None,
        hardest_gap=max(gaps.values(), default=None),
        hardest=max(gaps, key=gaps.__getitem__, default=""),
        margin=goal.margin,
        equivalent_chance=min(chances, default=None),
        margin_reachable=min(chances, default=0) >= POWER,
        target_gap=goal.gap,
        enough=bool(tested) and goal.met(cell.profiles, cell.items),
        profiles_needed=profiles_needed,
        items_needed=items_needed,
        both_needed=both_needed,
        spread=goal.spread,
        pilot=settings.pilot if from_pilot else None,
        from_pilot=from_pilot,
        screened=goal.screened,
        cues=cell.cues.count if cell.cues else None,
        factor=plan.factor.value,
        metric=metric,
    )
    return row, goal


def _at_a_cut(spread: Spread, density: float) -> Spread:
    """In percentage points of passes, where the work has that `density` at the cut.

    A shift carries its share of the work across. Normal noise gives a decision the variance density · SD / √π.
    """
    variances = (density * sd / sqrt(pi) for sd in (hypot(spread.noise_sd, spread.repeat_sd), spread.repeat_sd))
    whole, of_repeats = variances
    sds = density * spread.profile_sd, sqrt(whole - of_repeats), density * spread.item_sd, sqrt(of_repeats)
    return Spread(*(100 * sd for sd in sds))


def _stated(assumptions: Assumptions) -> Sds:
    return assumptions.model_dump(include=set(Assumptions.model_fields), exclude_none=True)


def usual_spread(task: Task) -> Spread:
    unit = task.plan.scale.span if task.plan.scale else 1.0
    usual = Spread(**{name: round(share * unit, 12) for name, share in asdict(_USUAL[task.plan.kind]).items()})
    return replace(usual, repeat_sd=0.0) if task.sampling.temperature == 0 else usual


def _limiting(found: Sequence[ContrastSize]) -> tuple[ContrastSize, ...]:
    """The few that can be the hardest: the least precise, the fewest df, the smallest side, and ordinals."""
    if not found:
        return ()
    by_weight = sorted(found, key=lambda each: -round(each.weight, 12))
    worst = by_weight[0], min(by_weight, key=lambda each: round(each.nu, 6)), min(by_weight, key=lambda each: each.side)
    ordinals = sorted((each for each in by_weight if each.levels), key=lambda each: min(each.levels))
    return tuple(dict.fromkeys([*worst, *ordinals[:_MOST_ORDINALS]]))


def _imprecision(goal: Goal, cell: _Cell) -> float:
    return sum(goal.precision(contrast, cell.profiles, max(cell.items, 2)).sd for contrast in goal.contrasts[:1])


@lru_cache(maxsize=64)
def _needed(goal: Goal, items: int, *, testable: bool) -> tuple[int | None, int | None, tuple[int, int] | None]:
    """The profiles that would do with these items, the items with these profiles, and both grown in step."""
    found = [contrast for contrast in goal.contrasts if contrast]
    if not found:
        return None, fewest(lambda pairs: goal.met(0, pairs), MIN_ITEMS) if goal.contrasts else None, None
    least = max(
        ceil(goal.profiles * max(MIN_GROUP / each.side, (each.spent + MIN_GROUP) / each.answered)) for each in found
    )
    least = min(least, goal.profiles) if testable else least

    def with_these_profiles(count: int) -> bool:
        return testable and goal.met(goal.profiles, count)

    def in_step(profiles: int) -> int:
        return ceil(items * profiles / max(goal.profiles, least))

    # Ten items change the view to a harder one, so the numbers on either side are searched apart.
    few = fewest(with_these_profiles, 1, MIN_ITEMS - 1) if items < MIN_ITEMS else None
    both = fewest(lambda profiles: goal.met(profiles, in_step(profiles)), max(goal.profiles, least))
    return (
        fewest(lambda profiles: goal.met(profiles, items), least),
        few or fewest(with_these_profiles, MIN_ITEMS),
        (both, in_step(both)) if both else None,
    )


@dataclass(frozen=True)
class ConditionGroups:
    """Those of a panel's `profiles` that count in one condition. Two are equal if their panels' hashes are.

    What follows from them is cached: the form asks at every keystroke, and few of those change them.
    """

    panel: Panel = field(compare=False)
    panel_hash: str
    profiles: frozenset[str]
    condition: Condition


def groups_of(design: Design) -> list[ConditionGroups]:
    found = []
    for condition in (each for each in design.conditions if each in COMPARED):
        counted = frozenset(context.profile for context in design.stimuli if context.condition is condition)
        found.append(ConditionGroups(design.panel, design.panel.hash, counted, condition))
    return found


@lru_cache(maxsize=8)
def encoding_of(groups: ConditionGroups) -> Encoding:
    profiles = tuple(profile for profile in groups.panel.profiles if profile.id in groups.profiles)
    return encode(replace(groups.panel, profiles=profiles), groups.condition)


@lru_cache(maxsize=8)
def _contrast_sizes(groups: ConditionGroups, *, adjusted: bool) -> list[ContrastSize | None]:
    """One for each of the encoding's columns."""
    return contrast_sizes(encoding_of(groups).columns, adjusted=adjusted)
