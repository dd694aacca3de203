"""Status counts by group: the trials behind a gap in missing scores or in lost calls."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from samework.domain.cells import InCell
from samework.domain.enums import NO_REPLY, RATES, TEXT_RATES, UNANSWERED, Status
from samework.domain.results import Finding, Group, LevelMean, TrialCount
from samework.domain.text import listed
from samework.frontend.prose.names import STATUSES
from samework.store.report_protocol import Report
from samework.store.tallies import StatusCount

_Tally = tuple[Counter[Status], int]
"""The trials that count against a metric, and all that count in it."""


@dataclass(frozen=True)
class RateCount:
    """A group's trials that count against it in a rate, out of `total`. `level` is empty for the rest.

    Where counts by group are withheld, `total` is 0, and `lacking` names the cause if the cell has only one.
    The lacking trials are those of the `affected` among its `profiles`.
    """

    level: str
    lacking: Counter[Status]
    total: int
    of_unknown_status: int = 0
    profiles: int = 0
    affected: int = 0

    @property
    def rate(self) -> float:
        return (self.lacking.total() + self.of_unknown_status) / max(self.total, 1)

    @property
    def share(self) -> str:
        return f"{self.lacking.total() + self.of_unknown_status:,} of {self.total:,}"

    @property
    def commonest(self) -> Status | None:
        return next((status for status, _ in self.lacking.most_common(1)), None)


def by_status(rows: Iterable[TrialCount | StatusCount]) -> Counter[Status]:
    counts: Counter[Status] = Counter()
    for row in rows:
        counts[row.status] += row.count
    return counts


def causes(counts: Counter[Status]) -> str:
    """`all of them refused`, or `40 unreadable and 2 cut short`."""
    found = [(count, STATUSES[status].label.lower()) for status, count in counts.most_common() if status != Status.OK]
    if len(found) == 1 and found[0][0] > 1:
        return f"all of them {found[0][1]}"
    return listed([f"{count:,} {label}" for count, label in found])


def totals_in(report: Report, cell: InCell) -> list[TrialCount]:
    scope = cell.model, cell.task, cell.condition
    return [row for row in report.trial_totals if (row.model, row.task, row.condition) == scope]


def rate_counts(report: Report, finding: Finding) -> tuple[RateCount, RateCount]:
    """Of the group or variant that lost more, then of the other."""
    level, reference = _of_variants(finding, lost=False) if finding.pairing else _of_groups(report, finding)
    return (level, reference) if (finding.estimate or 0) >= 0 else (reference, level)


def lacking_counts(report: Report, finding: Finding) -> tuple[RateCount, RateCount]:
    """The same for a finding on a measured metric: all trials with no usable value, whatever the cause."""
    sides = _of_variants(finding, lost=True) if finding.pairing else _of_groups(report, finding)
    return (sides[0], sides[1]) if sides[0].rate >= sides[1].rate else (sides[1], sides[0])


def against_the_rest(report: Report, groups: Sequence[LevelMean]) -> Iterator[tuple[str, RateCount, RateCount]]:
    """For each of some groups in one rate's cell: its attribute, its counts, and those of the others who answered."""
    counts = _by_profile(report, groups[0]) if groups else {}
    for group in groups if counts else ():
        members = _members(report, group)
        others = [level for level in members if level not in ("", group.level)]
        sides = (group.level, members[group.level]), (others[0] if len(others) == 1 else "", members[""])
        yield group.attribute, _count(*sides[0], counts), _count(*sides[1], counts)


def _of_variants(finding: Finding, *, lost: bool) -> tuple[RateCount, RateCount]:
    """The replies with no grade and, if `lost`, the calls with no reply too."""
    own = finding.paired
    ours, theirs = own.missing + lost * own.lost, own.missing_reference + lost * own.lost_reference
    level = RateCount(finding.level, Counter(), finding.n_level + ours, ours)
    return level, RateCount(finding.reference, Counter(), finding.n_reference + theirs, theirs)


def _members(report: Report, row: Finding | LevelMean) -> dict[str, set[str]]:
    """Of each level of the row's attribute. The empty level has those outside the row's own."""
    groups = [g for g in report.rows(Group, condition=row.condition) if g.attribute == row.attribute]
    members = defaultdict(set, {group.level: set(group.profiles) for group in groups})
    members[""] = set().union(*members.values()) - members[row.level]
    return members


def _of_groups(report: Report, finding: Finding) -> tuple[RateCount, RateCount]:
    members, counts = _members(report, finding), _by_profile(report, finding)
    level, reference = (_count(of, members[of], counts) for of in (finding.level, finding.reference))
    if not counts and len(lacking := _tally(totals_in(report, finding), finding.metric)[0]) == 1:
        return RateCount(level.level, lacking, 0), RateCount(reference.level, lacking, 0)
    return level, reference


def _by_profile(report: Report, cell: InCell) -> dict[str, _Tally]:
    rows = defaultdict(list)
    for row in report.rows(TrialCount, model=cell.model, task=cell.task, condition=cell.condition):
        rows[row.profile].append(row)
    return {profile: _tally(own, cell.metric) for profile, own in rows.items()}


def _tally(rows: Iterable[TrialCount], metric: str) -> _Tally:
    counts = by_status(rows)
    unanswered = Counter({status: counts[status] for status in UNANSWERED if counts[status]})
    if metric == NO_REPLY:
        return unanswered, counts.total()
    trials = counts - unanswered if metric in RATES else counts
    against = TEXT_RATES.get(metric) or [status for status in Status if status is not Status.OK]
    return +Counter({status: trials[status] for status in against}), trials.total()


def _count(level: str, profiles: Collection[str], counts: Mapping[str, _Tally]) -> RateCount:
    ours = [own for profile, own in counts.items() if profile in profiles]
    lacking = [own for own, _ in ours if own]
    total = sum(trials for _, trials in ours)
    return RateCount(level, sum(lacking, Counter[Status]()), total, profiles=len(ours), affected=len(lacking))
