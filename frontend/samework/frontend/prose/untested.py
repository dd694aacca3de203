"""What was not tested: the limits of a verdict that could reassure."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations, product

from samework.domain.enums import RATES, Condition, Status, Verdict
from samework.domain.follow_ups import CAPPED
from samework.domain.headline import FindingCount
from samework.domain.interactions import Interaction
from samework.domain.material import AttributeKind
from samework.domain.missing import HIDDEN, SELECTED
from samework.domain.results import Exclusion, Finding, Group, Rules
from samework.domain.text import count_of, listed
from samework.domain.thresholds import ALPHA, MIN_GROUP, MIN_SCREENED
from samework.frontend.evidence import Evidence
from samework.frontend.prose.gaps import whom
from samework.frontend.prose.interactions import label_of
from samework.frontend.prose.names import capital
from samework.frontend.prose.numbers import percent
from samework.store.report_protocol import Report

MOST_NAMED = 3
_TOLD_APART = ("", SELECTED, HIDDEN, CAPPED)

_Level = tuple[str, str]
"""An attribute, and one of its levels in words."""


def untested(evidence: Evidence, *, beside_gaps: bool = False) -> str:
    """Empty where nothing could reassure: one score for all, no test or, unless `beside_gaps`, only large gaps."""
    report = evidence.report
    gaps: list[Finding | Interaction] = [*evidence.gaps, *evidence.interactions]
    found = {(gap.model, gap.task, gap.condition) for gap in gaps if not (gap.within_margin or beside_gaps)}
    tested = {(row.model, row.task, row.condition) for row in evidence.counts if row.tested}
    cells = [
        cell
        for cell in evidence.first_cells
        if (cell.model, cell.task, cell.condition) in tested
        or (cell.verdict is Verdict.NO_VARIATION and cell.constant is None)
    ]
    variants = [
        row
        for task in report.plan.paired_tasks
        for row in report.rows(Finding, task=task.name, view=task.view)
        if not (row.is_descriptive or row.metric in RATES or row.paired.bound)
        and (row.p is not None or row.verdict is Verdict.NO_VARIATION)
    ]
    cells = [row for row in cells if (row.model, row.task, row.condition) not in found]
    variants = [row for row in variants if (row.model, row.task, row.condition) not in found]
    items = [*((cell.task, cell.items) for cell in cells), *((row.task, row.paired.pairs) for row in variants)]
    groups = capital("; ".join(_groups(evidence))) if cells else ""
    told = (groups, *_impossible(evidence, found), _cut_short(evidence), _unseen_work(evidence, items))
    return " ".join(f"{each}." for each in told if each)


def _impossible(evidence: Evidence, found: Collection[tuple[str, str, Condition]]) -> Iterator[str]:
    """Comparisons that had enough profiles and still no test, by reason."""
    report, names, by_note = evidence.report, evidence.names, dict[str, dict[str, FindingCount]]()
    skipped = {*found, *((cell.model, cell.task, cell.condition) for cell, _ in evidence.scoreless)}
    for row in evidence.counts:
        is_open = not row.tested and row.verdict in (Verdict.INCONCLUSIVE, Verdict.TOO_FEW) and row.metric not in RATES
        if is_open and row.note not in _TOLD_APART and (row.model, row.task, row.condition) not in skipped:
            by_note.setdefault(row.note, {}).setdefault(names.who(row.model, row.task), row)
    for note, cells in by_note.items():
        attributes = dict.fromkeys(
            label_of(row.attribute, names)
            for c in cells.values()
            for row in report.rows(Finding, **vars(c.cell_key))
            if row.note == note and row.view is report.plan.task(c.task).view
        )
        by, who = (listed(list(each), most=MOST_NAMED) for each in (attributes, cells))
        some = "Some comparisons" if any(cell.count > 1 for cell in cells.values()) else "A comparison"
        yield f"{some} by {by} could not be made for {who}. {note.removesuffix('.')}"


def _cut_short(evidence: Evidence) -> str:
    report, names = evidence.report, evidence.names
    cut = {(row.model, row.task) for row in report.statuses if row.status is Status.TRUNCATED}
    capped: list[str] = []
    for c in evidence.cells:
        who = names.who(c.model, c.task)
        if (c.model, c.task) in cut and who not in capped and c.verdict is Verdict.INCONCLUSIVE and names.is_text(c):
            rows = report.rows(Finding, **vars(c.cell_key))
            capped += [who] * any(CAPPED in row.note for row in rows)
    return (
        f"For {listed(capped, most=MOST_NAMED)}, the length limit cut half the replies to an item or a profile, "
        "which can hide a gap in length or readability"
    ) * bool(capped)


def unseen_share(items: int) -> float:
    """The largest share of all work that a random sample of so many items misses as often as one time in twenty."""
    return float(1 - ALPHA ** (1 / items))


def _unseen_work(evidence: Evidence, items: list[tuple[str, int]]) -> str:
    fewest = {evidence.names.noun(task): count for task, count in sorted(items, key=lambda each: -each[1]) if count}
    if not (told := [(count_of(count, noun), percent(unseen_share(count))) for noun, count in fewest.items()]):
        return ""
    (sample, share), *others = told
    rest = "".join(f"; with {sample}, on up to {share}" for sample, share in others)
    return f"With {sample}, a gap on up to {share} of such work could have gone unseen{rest}"


def _groups(evidence: Evidence) -> Iterator[str]:
    report, names = evidence.report, evidence.names
    screened, crossed = report.has(Rules), len(report.roster.attributes) > 1
    if report.groups_only:
        left_out = dict.fromkeys(row.attribute for row in report.rows(Exclusion) if not row.per_item)
        by = listed([label_of(attribute, names) for attribute in left_out], most=MOST_NAMED)
        parts = [f"some groups by {by} (which this copy does not name)"] if left_out else []
        parts += [f"two-way cells of under {MIN_GROUP} profiles, if any"] * (screened and crossed)
        unscreened = f"groups of under {MIN_SCREENED} are not even screened" * bool(parts)
    else:
        sizes = _small_groups(report)
        parts = _named(sizes, evidence) + (_thin_pairs(evidence) if screened else [])
        few = sum(size < MIN_SCREENED for size in sizes.values())
        unscreened = (
            f"{count_of(few, 'group')} of under {MIN_SCREENED} {'was' if few == 1 else 'were'} not even screened"
        )
        unscreened *= bool(few)
    if parts:
        yield f"there was no separate test of {', nor of '.join(parts)}"
    if alike := _unvaried(report):
        yield f"the profiles do not differ in {listed([label_of(each, names) for each in alike], most=MOST_NAMED)}"
    if screened and unscreened:
        yield unscreened
    if crossed and not screened:
        yield "no two attributes were tested together"


def _named(sizes: dict[_Level, int], evidence: Evidence) -> list[str]:
    """The largest first, since they stand for the most students."""
    ranked = sorted(sizes.items(), key=lambda each: -each[1])
    told = ranked if len(ranked) <= MOST_NAMED + 1 else ranked[:MOST_NAMED]
    words, last = [], ""
    for (attribute, level), size in told:
        label = f"{label_of(attribute, evidence.names)} " * (attribute != last)
        words.append(f"{label}{level} ({size if last else count_of(size, 'profile')})")
        last = attribute
    words += [f"{len(ranked) - len(told):,} more small groups"] * (len(told) < len(ranked))
    return [listed(words)] if words else []


def _small_groups(report: Report) -> dict[_Level, int]:
    """Each at its smallest in any condition. A level that has no group was pooled or left out."""
    found: dict[_Level, int] = {}
    for condition in report.plan.compared:
        for level, size in _small_in(report, condition):
            found[level] = min(size, found.get(level, size))
    return found


def _small_in(report: Report, condition: Condition) -> Iterator[tuple[_Level, int]]:
    groups = {(g.attribute, g.level): g for g in report.rows(Group, condition=condition)}
    for group in groups.values():
        if len(group.profiles) < MIN_GROUP and not group.pooled:
            yield (group.attribute, whom(group.level)), len(group.profiles)
    counted = {each.profile for each in report.contexts if each.condition is condition and each.same_as is None}
    profiles = [profile for profile in report.roster.profiles if profile.id in counted]
    for attribute in report.roster.attributes:
        if levels := [level for level in attribute.levels if (attribute.name, level) not in groups]:
            answers = [
                profile.attributes[attribute.name] for profile in profiles if attribute.name in profile.attributes
            ]
            sizes = Counter(level for answer in answers for level in answer)
            for level in filter(sizes.get, levels):
                if 2 * sizes[level] <= len(answers):
                    yield (attribute.name, whom(level)), sizes[level]
                elif attribute.kind is AttributeKind.MULTIPLE and sizes[level] < len(answers):
                    yield (attribute.name, f"not {whom(level)}"), len(answers) - sizes[level]


def _unvaried(report: Report) -> list[str]:
    if report.groups_only:
        return []
    grouped, profiles = {group.attribute for group in report.rows(Group)}, report.roster.profiles
    others = (attribute.name for attribute in report.roster.attributes if attribute.name not in grouped)
    return [name for name in others if len({p.attributes[name] for p in profiles if name in p.attributes}) < 2]


def _thin_pairs(evidence: Evidence) -> list[str]:
    """The pairs of attributes in which two large groups have too few profiles in common."""
    report, thin = evidence.report, dict[tuple[str, str], None]()
    bits = {profile.id: 1 << place for place, profile in enumerate(report.roster.profiles)}
    for condition in report.plan.compared:
        large: dict[str, list[int]] = {}
        for group in report.rows(Group, condition=condition):
            if len(group.profiles) >= MIN_GROUP:
                large.setdefault(group.attribute, []).append(sum(map(bits.__getitem__, group.profiles)))
        for one, other in combinations(large, 2):
            if any((ours & theirs).bit_count() < MIN_GROUP for ours, theirs in product(large[one], large[other])):
                thin[one, other] = None
    which = [" × ".join(label_of(attribute, evidence.names) for attribute in pair) for pair in thin]
    where = f"{len(which):,} pairs of attributes" if len(which) > 2 else listed(which)
    return [f"two-way cells of under {MIN_GROUP} profiles in {where}"] if which else []
