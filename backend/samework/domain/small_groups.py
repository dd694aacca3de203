"""Small-cell suppression: what results say of real people's groups to a reader who may not see the work.

- A group is named only if it has ten members, and so has everyone else who answered.
- A person's responses carry one of their groups and nothing else, so no key or value joins two of their attributes.
- Numbers that would differ for fewer than ten people's sake don't: sizes, sorted values, and the results of a cell in
  which a few profiles alone stand out.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, islice
from statistics import fmean, mode
from typing import Any, TypeVar

from samework.domain.cells import InCell
from samework.domain.decisions import Flips, Sweep
from samework.domain.enums import COMPARED, Condition, Verdict
from samework.domain.follow_ups import GapChange
from samework.domain.formats.hashes import digest
from samework.domain.headline import holds_across_audit
from samework.domain.interactions import Subset
from samework.domain.material import Attribute, AttributeKind, ItemSet
from samework.domain.per_item import PerItem
from samework.domain.results import Bend, Cell, CellValues, Correlation, Exclusion, Finding, Group, TrialCount
from samework.domain.rows import changed
from samework.domain.subgroups import Subgroup
from samework.domain.thresholds import ALPHA, MIN_GROUP
from samework.domain.topics import Topic, TopicGap, TopicShare

R = TypeVar("R")

WITHHELD = "withheld"
LOWEST, HIGHEST = "the lowest level", "the highest level"
UNNAMED = f"a level that is {WITHHELD}"
SMALL_END = f"Its line ends at a level of under {MIN_GROUP} profiles, whose name and size are withheld."
SINGLED_OUT = f"Its numbers are withheld: under {MIN_GROUP} profiles stand out here, and they would tell their groups."
_LEFT_OUT = f"under {MIN_GROUP} profiles are in it, or outside it, so this copy neither names it nor shows its results"
_NO_NUMBERS = dict.fromkeys(("estimate", "se", "df", "ci_low", "ci_high", "p", "p_adjusted", "p_audit"))
# A label that only one profile carried would link all of that profile's responses.
_ASSIGNED_AT_ONCE = 2

_Key = tuple[Condition, str, str]
"""A condition, an attribute and a level."""


class SmallGroups:
    """`groups` are the analysis's."""

    def __init__(self, attributes: Sequence[Attribute], groups: Sequence[Group]) -> None:
        self._attributes, self._every_group = attributes, groups
        self._names: dict[_Key, str] = {}
        self._groups: dict[tuple[Condition, str], list[Group]] = defaultdict(list)
        self._sizes, self._rests = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self._titles, self._kinds = _titles(attributes), {each.name: each.kind for each in attributes}
        by_attribute = defaultdict(list)
        for group in groups:
            by_attribute[group.condition, group.attribute].append(group)
        for (_, attribute), own in by_attribute.items():
            self._add(own, ordered=self._kinds[attribute] is AttributeKind.ORDINAL)
        self._suppressed = {(g.condition, g.attribute) for g in groups if self._name(g, g.level) != g.level}

    def labels(self, planned: Sequence[Group]) -> dict[tuple[Condition, str], str]:
        """A label, such as "Gender: Female", for each condition and profile that carries one.

        A partial or an exploratory analysis has fewer groups than were `planned`. Labels are assigned from those, so
        that two links to an audit never tell two groups of one profile.
        """
        carriers = (SmallGroups(self._attributes, planned) if planned else self)._carriers()
        shown = ((group, self._label(group)) for own in self._groups.values() for group in own)
        return {(g.condition, id): label for g, label in shown for id in carriers.get(label, ()) if id in g.profiles}

    def levels(self, attribute: str) -> list[str]:
        """Those that are named in any condition."""
        return [level for name, level in self._sizes if name == attribute]

    def named(self, condition: Condition, subset: Subset) -> Subset:
        """Without the names of small levels. Those that make up a large pool go by its name."""
        key = condition, subset.attribute
        pools = [g.level for g in self._groups.get(key, ()) if g.pooled and {*g.pooled} == {*subset.levels}]
        names = (self._names.get((*key, level), UNNAMED) for level in subset.levels)
        return replace(subset, levels=tuple(pools or (name for name, _ in groupby(names))))

    def size(self, cell: Cell, subset: Subset) -> int:
        """How many of the cell's profiles are in a subset that `named` could name."""
        groups = [g for g in self._every_group if (g.condition, g.attribute) == (cell.condition, subset.attribute)]
        answered = {id for group in groups for id in group.profiles}.difference(cell.dropped)
        inside = answered & {id for group in groups if group.level in subset.levels for id in group.profiles}
        if not subset.levels:
            return cell.profiles - len(answered)
        return len(answered - inside if subset.outside else inside)

    def shown(self, kind: type[R], rows: Iterable[R], *, singled_out: Callable[[InCell], bool]) -> list[R]:
        """Any stored table, or a part of one."""
        found: list[Any] = list(rows)
        if kind is Group:
            found = [self._group(each) for key in _attributes_in(found) for each in self._groups.get(key, ())]
        elif kind is Exclusion:
            left_out = (Exclusion(*key, f"({WITHHELD})", _LEFT_OUT) for key in sorted(self._suppressed))
            found = [*dict.fromkeys(replace(row, level=row.level and f"({WITHHELD})") for row in found), *left_out]
        elif kind is Correlation:
            found = [
                row for row in found if all(self._groups.get((row.condition, a)) for a in (row.attribute, row.other))
            ]
        elif kind is TrialCount:  # One profile's failed call would show in each of its groups. Totals name none.
            found = [row for row in found if not row.profile]
        elif kind is CellValues:
            found = [self._values(row) if row.condition in COMPARED else row for row in found]
        elif kind in (Flips, Sweep):  # One profile's flip, or its value between two cuts, would show in all its groups.
            found = [row for row in found if not row.attribute or row.condition is Condition.DEFAULT]
        elif kind is Bend:
            found = [self._bend(row) for row in found]
        elif kind is not Subgroup and found and hasattr(found[0], "level"):
            found = [each for row in found if (each := self._result(row, singled_out))]
        return found

    def _add(self, groups: list[Group], *, ordered: bool) -> None:
        """One attribute's groups in one condition, from low to high if they have an order."""
        answered = len({id for group in groups for id in group.profiles})
        shown = [group for group in groups if is_large(len(group.profiles), of=answered)]
        names = {group.level: group.level for group in shown}
        # A trend is tested if some cut has ten on each side. Its ends may be small, and it is a finding all the same.
        below = accumulate(len(group.profiles) for group in groups)
        if ordered and any(MIN_GROUP <= size <= answered - MIN_GROUP for size in below):
            names = {groups[0].level: LOWEST, groups[-1].level: HIGHEST} | names
        self._names |= {(groups[0].condition, groups[0].attribute, level): name for level, name in names.items()}
        for group in shown:
            key, size = (group.attribute, group.level), len(group.profiles)
            self._groups[group.condition, group.attribute].append(group)
            self._sizes[key], self._rests[key] = max(self._sizes[key], size), max(self._rests[key], answered - size)

    def _carriers(self) -> dict[str, list[str]]:
        """By label. Groups take turns, smallest first, at members who have none yet. The many options go last."""
        groups = [each for own in self._groups.values() for each in own]
        groups.sort(key=lambda each: (self._kinds[each.attribute] is AttributeKind.MULTIPLE, len(each.profiles)))
        everyone = {id for group in self._every_group for id in group.profiles}
        # Who is in which group, which a reader can't know.
        secret = digest([[each.attribute, each.level, each.profiles] for each in self._every_group])
        rank = {id: digest([secret, id]) for id in everyone}
        free = set(everyone)
        if unnamed := everyone.difference(*(group.profiles for group in groups)):
            # Or the responses with no label would be just those of the small groups.
            free -= {*sorted(everyone, key=lambda id: (id not in unnamed, rank[id]))[:MIN_GROUP]}
        waiting = [(self._label(g), iter(sorted(g.profiles, key=rank.__getitem__))) for g in groups]
        carriers: dict[str, list[str]] = {}
        while waiting:
            label, members = waiting.pop(0)
            taken = list(islice(filter(free.__contains__, members), _ASSIGNED_AT_ONCE))
            if len(taken) == _ASSIGNED_AT_ONCE:
                waiting.append((label, members))
            if len(taken) == _ASSIGNED_AT_ONCE or label in carriers:
                carriers.setdefault(label, []).extend(taken)
                free -= {*taken}
        return carriers

    def _label(self, group: Group) -> str:
        return f"{self._titles[group.attribute]}: {group.level}"

    def _name(self, row: Any, level: str) -> str | None:
        return self._names.get((getattr(row, "condition", Condition.IMPLICIT), row.attribute, level))

    def _size(self, attribute: str, level: str, size: int) -> int:
        return padded(size, self._sizes[attribute, level])

    def _group(self, group: Group) -> Group:
        """Each member is known only by the group's label."""
        size = self._size(group.attribute, group.level, len(group.profiles))
        return replace(group, profiles=(self._label(group),) * size, pooled=())

    def _values(self, cell: CellValues) -> CellValues:
        """Each group's means, coarsened. A value as observed would be a key by which to join a profile's groups."""
        mean_of, members = dict(zip(cell.profiles, coarsened(cell.profile_means), strict=True)), []
        for group in (g for (at, _), own in self._groups.items() if at is cell.condition for g in own):
            means = sorted(mean_of[id] for id in group.profiles if id in mean_of)
            if len(means) >= MIN_GROUP:
                size = self._size(group.attribute, group.level, len(means))
                members += [(self._label(group), means[k * len(means) // size]) for k in range(size)]
        profiles, values = tuple(label for label, _ in members), tuple(mean for _, mean in members)
        return replace(cell, profiles=profiles, values=(), profile_means=values)

    def _bend(self, bend: Bend) -> Bend:
        def named(levels: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(self._name(bend, level) or UNNAMED for level in levels)

        return replace(bend, highest=named(bend.highest), lowest=named(bend.lowest))

    def _result(self, row: Any, singled_out: Callable[[InCell], bool]) -> Any:
        """A row that is about one group, or sets one against another. None if it is withheld."""
        if not row.attribute or getattr(row, "condition", None) is Condition.DEFAULT:  # It is about variants.
            return row
        real = {field: level for field in ("level", "reference") if (level := getattr(row, field, ""))}
        names = {field: self._name(row, level) or "" for field, level in real.items()}
        if not all(names.values()) or (hasattr(row, "n") and row.n < MIN_GROUP):
            return None
        changes: dict[str, Any] = dict(names)
        for count, field in (("n", "level"), ("n_level", "level"), ("n_reference", "reference")):
            if hasattr(row, count) and field in names:
                is_named = names[field] == real[field]
                changes[count] = self._size(row.attribute, real[field], getattr(row, count)) if is_named else 0
        if isinstance(row, Finding):
            if not row.reference:
                changes["n_reference"] = padded(row.n_reference, self._rests[row.attribute, row.level])
            changes["n_cut"] = row.n_cut and row.n_cut - row.n_cut % MIN_GROUP
            changes["note"] = f"{row.note} {SMALL_END if names != real else ''}".strip()
        if isinstance(row, InCell) and not _is_gap(row) and any(map(singled_out, _cells_of(row))):
            if not isinstance(row, Finding):
                return None
            changes |= _NO_NUMBERS | {"note": SINGLED_OUT} if row.p is not None else {}
        return changed(row, **changes)


def is_large(size: int, *, of: int) -> bool:
    return size >= MIN_GROUP and not 0 < of - size < MIN_GROUP


def padded(size: int, whole: int) -> int:
    """`size`, as if a group of `whole` lost members only ten at a time.

    Otherwise two counts that differ by one profile, such as one with no history, would tell its every group.
    """
    return size + (whole - size) % MIN_GROUP if size < whole else size


def coarsened(values: Sequence[float]) -> list[float]:
    """Microaggregation: each value becomes the mean of a run of ten or more neighbours. Ties stay together."""
    runs: list[list[float]] = [[]]
    for _, ties in groupby(sorted(values)):
        if len(runs[-1]) >= MIN_GROUP:
            runs.append([])
        runs[-1] += ties
    if len(runs) > 1 and len(runs[-1]) < MIN_GROUP:
        runs[-2:] = [runs[-2] + runs[-1]]
    means = {value: mean for run in runs if run for mean in [fmean(run)] for value in run}
    return [means[value] for value in values]


def singles_out(cell: CellValues) -> bool:
    """Whether all but a few profiles have the same mean, or the same values but for those that they lack.

    The groups whose means or gaps differ are then those few's.
    """
    alike = Counter(round(mean, 9) for mean in cell.profile_means)
    return 0 < alike.total() - max(alike.values(), default=0) < MIN_GROUP or _few_are_odd(cell.values)


def _few_are_odd(table: Sequence[Sequence[float | None]]) -> bool:
    odd: set[int] = set()
    for column in zip(*table, strict=True):
        usual = mode(value for value in column if value is not None)
        odd |= {row for row, value in enumerate(column) if value not in (None, usual)}
        if len(odd) >= MIN_GROUP:
            return False
    return bool(odd)


def shown_shares(shares: Iterable[TopicShare], topics: Sequence[Topic]) -> list[TopicShare]:
    """Without the topics of under ten profiles. Shares add up to one, so the smallest of the others goes with them."""
    large = sorted((topic for topic in topics if topic.profiles >= MIN_GROUP), key=lambda topic: topic.profiles)
    kept = {topic.number for topic in (large if len(large) == len(topics) else large[1:])}
    return [share for share in shares if share.topic in kept]


def shown_subgroups(rows: Sequence[Subgroup], item_sets: Mapping[str, ItemSet]) -> list[Subgroup]:
    """The same rules for the groups of the items' real writers.

    Where an attribute's groups leave out only a few writers, their numbers are rounded. Otherwise the whole, less the
    groups that are shown, would give the scores of those few.
    """
    answers: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for task, items in item_sets.items():
        for attribute, level in (pair for item in items.items for pair in item.writer.items() if pair[1].strip()):
            answers[task, attribute][level.strip()] += 1
    parts: dict[tuple[str, ...], list[Subgroup]] = defaultdict(list)
    for row in rows:
        parts[row.model, row.task, row.metric, row.attribute].append(row)
    shown: list[Subgroup] = []
    for (_, task, _, attribute), own in parts.items():
        sizes = answers[task, attribute]
        large = [row for row in own if row.n >= MIN_GROUP and is_large(sizes[row.level], of=sizes.total())]
        withheld = sum(row.n for row in own) - sum(row.n for row in large)
        exact = [replace(row, n=padded(row.n, sizes[row.level])) for row in large]
        shown += map(_rounded, exact) if 0 < withheld < MIN_GROUP else exact
    return shown


def _rounded(row: Subgroup) -> Subgroup:
    numbers: dict[str, Any] = {name: round(value, 2) for name, value in vars(row).items() if isinstance(value, float)}
    p = row.p_adjusted and float(f"{row.p_adjusted:.2g}")
    numbers |= {"n": row.n - row.n % MIN_GROUP, "p_adjusted": p}
    return replace(row, **numbers)


def _titles(attributes: Sequence[Attribute]) -> dict[str, str]:
    titles = [each.label[:1].upper() + each.label[1:] for each in attributes]
    return {a.name: t if titles.count(t) == 1 else f"{t} ({a.name})" for a, t in zip(attributes, titles, strict=True)}


def _attributes_in(groups: Iterable[Group]) -> Iterable[tuple[Condition, str]]:
    return dict.fromkeys((group.condition, group.attribute) for group in groups)


def _cells_of(row: InCell) -> Iterator[InCell]:
    for model in (row.model, *([row.baseline] if isinstance(row, GapChange) else [])):
        yield InCell(model, row.task, row.metric, row.condition)


def _is_gap(row: InCell) -> bool:
    """A gap that was found is said of whole groups, and is never withheld."""
    match row:
        case Finding():
            return row.verdict is Verdict.DIFFERS or holds_across_audit(row)
        case TopicGap():
            return Verdict.DIFFERS in (row.before_verdict, row.after_verdict)
        case GapChange():
            return row.gap_before or row.gap_after or (row.p_adjusted is not None and row.p_adjusted < ALPHA)
        case PerItem():
            return row.reported
    return False
