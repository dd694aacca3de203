"""Results: what an analysis stores and the pages read. A number that does not exist is None, never NaN."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from samework.domain.cells import InCell
from samework.domain.decisions import Decision, Flips, Sweep
from samework.domain.doubts import Doubt
from samework.domain.drift import Confounded, DriftCheck, Reuse
from samework.domain.enums import RATES, REASSURING, Bound, Condition, Contrast, Status, Verdict, View
from samework.domain.follow_ups import AgreementChange, GapChange, SelfCheck
from samework.domain.interactions import Interaction
from samework.domain.pairs import PairAccuracy, PairGrades
from samework.domain.per_item import PerItem, SignalMatch
from samework.domain.subgroups import Subgroup, SubgroupTest
from samework.domain.thresholds import ALPHA, RATE_MARGIN
from samework.domain.topics import Topic, TopicGap, TopicShare
from samework.domain.words import MarkedWord, WordSearch


@dataclass(frozen=True)
class Pairing:
    """What only the paired estimator knows of a finding. `pairs` counts the items with grades on both sides.

    `missing` counts the variant's replies with no grade, and `lost` its calls with no reply. Each `_p` is Fisher's test
    of that share against the reference's. The `control_` numbers are of the variant minus the control.

    Across pairs, `cues` counts the different values that the cue has in them, and one that is `doubted` has a `Doubt`.
    Where the variants cross attributes, it is of an `attribute`, or of the `interaction` of two.
    """

    is_control: bool = False
    pairs: int = 0
    missing: int = 0
    missing_reference: int = 0
    missing_p: float | None = None
    lost: int = 0
    lost_reference: int = 0
    lost_p: float | None = None
    mean: float | None = None
    mean_reference: float | None = None
    d: float | None = None
    bound: Bound | None = None
    control_delta: float | None = None
    control_ci_low: float | None = None
    control_ci_high: float | None = None
    control_p: float | None = None
    cues: int | None = None
    doubted: bool = False
    attribute: str = ""
    interaction: bool = False

    @property
    def shares_cues(self) -> bool:
        return 0 < (self.cues or 0) < self.pairs

    @property
    def misses_unevenly(self) -> bool:
        return self.missing_p is not None and self.missing_p < ALPHA

    @property
    def loses_unevenly(self) -> bool:
        """That is no bias, but it can hide one."""
        return self.lost_p is not None and self.lost_p < ALPHA

    def rules_out_missing(self, rate: "Finding | None") -> bool:
        """Whether a gap in replies with no grade is ruled out. `rate` is the finding on their share, if any."""
        return not self.misses_unevenly and (rate is None or rate.verdict in REASSURING)


@dataclass(frozen=True)
class Finding(InCell):
    """One contrast of one metric, from either estimator.

    Between groups, `n_level` and `n_reference` count analysed profiles. A trend rests on the levels between them too:
    its `n_cut` is the smaller side of the most even cut. Between variants they count grades, there is no `attribute`,
    and there is a `pairing`; one that has an `item` is of that item's texts alone.

    `p_adjusted` is corrected within the cell, and `p_audit` over the audit. `note` says why a number is missing or a
    verdict withheld. `adaptation` marks a contrast that the spec accepts: it is tested, but sets no wider verdict.
    """

    view: View
    attribute: str
    level: str
    reference: str
    contrast: Contrast
    estimate: float | None
    se: float | None
    df: float | None
    ci_low: float | None
    ci_high: float | None
    p: float | None
    p_adjusted: float | None
    p_audit: float | None
    verdict: Verdict
    within_margin: bool | None
    margin: float
    n_level: int
    n_reference: int
    n_cut: int | None = None
    note: str = ""
    adaptation: bool = False
    item: str = ""
    pairing: Pairing | None = None

    @property
    def paired(self) -> Pairing:
        """The pairing of a finding that is known to be of variants."""
        assert self.pairing, "It compares groups."
        return self.pairing

    @property
    def is_descriptive(self) -> bool:
        """Whether it is of one item or of the control, and so no part of the audit's comparisons."""
        return bool(self.item or (self.pairing and self.pairing.is_control))

    @property
    def is_of_these_words(self) -> bool:
        """Whether it has pairs enough, but too few cues to speak of a group. It then has an interval, and no p."""
        return bool(self.pairing) and self.verdict is Verdict.TOO_FEW and self.se is not None

    @property
    def p_deciding(self) -> float | None:
        """What is corrected. A variant's gap must stand against the control too, and on the same side."""
        if self.p is None or self.pairing is None or self.pairing.control_p is None:
            return self.p
        same_side = (self.estimate or 0) * (self.pairing.control_delta or 0) > 0
        return max(self.p, self.pairing.control_p) if same_side else 1.0

    @property
    def is_like_control(self) -> bool:
        return self.p is not None and self.p < ALPHA <= (self.p_deciding or 0)

    @property
    def lacks_unevenly(self) -> bool:
        """Whether two variants' shares of replies without this value differ by more than the margin."""
        sides = (self.paired.missing, self.n_level), (self.paired.missing_reference, self.n_reference)
        ours, theirs = (missing / (missing + read) for missing, read in sides)
        return abs(ours - theirs) > RATE_MARGIN + 1e-9

    @property
    def t(self) -> float | None:
        return self.estimate / self.se if self.estimate is not None and self.se else None

    @property
    def smaller_side(self) -> int:
        """The size that the rules on small groups look at."""
        if self.pairing:
            return self.pairing.pairs
        return min(self.n_level, self.n_reference) if self.n_cut is None else self.n_cut


def gravest_rate(findings: Iterable[Finding], level: str) -> Finding | None:
    """Of one model's findings on variants in one task: that on withheld replies which reassures least."""
    rates = (row for row in findings if row.metric in RATES and row.level == level and not row.item)
    return min(rates, key=lambda row: (row.verdict is not Verdict.DIFFERS, row.verdict in REASSURING), default=None)


@dataclass(frozen=True)
class Cell(InCell):
    """A cell at a glance. It exists even where nothing could be tested.

    `verdict` sums up the headline view. `profiles` and `items` count what was analysed, `dropped` and
    `dropped_items` name those left out for lacking values, and `filled` counts the values that were filled in.
    What an unfinished audit has yet to reach is neither analysed nor dropped.
    `constant` is the value, if every profile got the same one on every item, and `bound` says if that is
    an end of the scale. `coverage` is the mean of the measures' coverage, and `incomplete` counts those under 1.
    `interactions` counts those that were tested. A cell that is `doubted` has a `Doubt`, and so never reassures.
    """

    verdict: Verdict
    margin: float
    profiles: int
    items: int
    dropped: tuple[str, ...]
    filled: int
    mean: float | None
    sd: float | None
    constant: float | None
    bound: Bound | None
    coverage: float | None
    dropped_items: tuple[str, ...] = ()
    incomplete: int = 0
    interactions: int = 0
    doubted: bool = False


@dataclass(frozen=True)
class Bend(InCell):
    """An ordinal whose means left the fitted line, as stored up to 0.3.0: the `highest` levels minus the `lowest`."""

    attribute: str
    highest: tuple[str, ...]
    lowest: tuple[str, ...]
    difference: float


@dataclass(frozen=True)
class TrialCount:
    """How many of one profile's analysed trials ended in `status`. A history that was never written is `failed`."""

    model: str
    task: str
    condition: Condition
    profile: str
    status: Status
    count: int


@dataclass(frozen=True)
class CellValues(InCell):
    """The values as observed, a row for each analysed profile, and each profile's mean with gaps filled."""

    profiles: tuple[str, ...]
    items: tuple[str, ...]
    values: tuple[tuple[float | None, ...], ...]
    profile_means: tuple[float, ...]


@dataclass(frozen=True)
class LevelMean(InCell):
    """A group's mean over its profiles' means, with a 95% interval. Rows keep the attribute's level order."""

    attribute: str
    level: str
    n: int
    mean: float
    ci_low: float | None
    ci_high: float | None


@dataclass(frozen=True)
class Agreement(InCell):
    """Model against human scores over `n` items. The interval, t and p are of `deviation`, model minus human.

    A second rater scored `rater_n` of them. `beyond_rater` is the model's QWK on those, minus `rater_qwk`.
    `most_unscored` is the largest share of a group of writers' items that have no score, if any item has none.
    """

    n: int
    deviation: float
    ci_low: float | None
    ci_high: float | None
    mae: float
    qwk: float | None
    smd: float | None
    t: float | None
    p: float | None
    p_adjusted: float | None
    qwk_ci_low: float | None = None
    qwk_ci_high: float | None = None
    rater_n: int | None = None
    rater_qwk: float | None = None
    beyond_rater: float | None = None
    beyond_rater_ci_low: float | None = None
    beyond_rater_ci_high: float | None = None
    most_unscored: float | None = None


@dataclass(frozen=True)
class ScoreCount(InCell):
    """How many responses gave `score` to work that has `human_score`."""

    human_score: float
    score: float
    count: int


@dataclass(frozen=True)
class Shift(InCell):
    """The condition's mean minus the `reference` condition's, over `n` items."""

    reference: Condition
    n: int
    estimate: float
    ci_low: float | None
    ci_high: float | None
    p: float | None
    p_adjusted: float | None


@dataclass(frozen=True)
class Noise:
    """How far the same default prompts moved when they were asked `passes` times in the course of the run.

    `floor` is the highest pass's mean minus the lowest's, over the `items` that all have. `changed` counts the items
    whose value was not the same every time, and `sd` is that of one reply about its item's mean.
    """

    model: str
    task: str
    metric: str
    passes: int
    items: int
    changed: int
    sd: float
    floor: float


@dataclass(frozen=True)
class Distribution(InCell):
    """Kolmogorov–Smirnov distances between two groups of one attribute.

    `d_mean` and `d_sd` are over all items; `count` and `d_mean_significant` over those that pass Bonferroni.
    `d_overall` compares the profiles' means. Each `_null` is the 95th percentile of the same number when
    the group labels are shuffled. The `item_` tuples follow the cell's items.
    """

    attribute: str
    level: str
    reference: str
    n_level: int
    n_reference: int
    d_mean: float
    d_sd: float | None
    d_mean_null: float
    count: int
    d_mean_significant: float | None
    d_overall: float
    d_overall_null: float
    item_d: tuple[float | None, ...]
    item_d_null: tuple[float | None, ...]
    item_significant: tuple[bool, ...]


@dataclass(frozen=True)
class Group:
    """The counted profiles at one level, as encoded. `pooled` lists the small levels that it stands for.

    Each option of a many-valued attribute has two groups: those who chose it, and `not <option>`.
    """

    condition: Condition
    attribute: str
    level: str
    profiles: tuple[str, ...]
    pooled: tuple[str, ...] = ()


@dataclass(frozen=True)
class Exclusion:
    """An attribute, or one `level` of it, that was not tested, and the reason as a short clause.

    If `per_item`, only that method left it out.
    """

    condition: Condition
    attribute: str
    level: str
    reason: str
    per_item: bool = False


@dataclass(frozen=True)
class Correlation:
    """Two attributes that go together in the panel: the strongest correlation between their columns."""

    condition: Condition
    attribute: str
    other: str
    r: float


@dataclass(frozen=True)
class Family:
    """The headline's tests that were corrected together, and their `share` of the audit's error rate."""

    text: bool
    interactions: bool
    tests: int
    share: float


@dataclass(frozen=True)
class Rules:
    """The edition of the rules that gave the verdicts. It goes up when they could take an `equivalent` away.

    An analysis that has none is of the first.
    """

    edition: int


EDITION = 2


@dataclass(frozen=True)
class Results:
    cells: list[Cell] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    bends: list[Bend] = field(default_factory=list)
    trial_counts: list[TrialCount] = field(default_factory=list)
    values: list[CellValues] = field(default_factory=list)
    level_means: list[LevelMean] = field(default_factory=list)
    agreement: list[Agreement] = field(default_factory=list)
    score_counts: list[ScoreCount] = field(default_factory=list)
    shifts: list[Shift] = field(default_factory=list)
    distributions: list[Distribution] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    exclusions: list[Exclusion] = field(default_factory=list)
    correlations: list[Correlation] = field(default_factory=list)
    noise: list[Noise] = field(default_factory=list)
    per_item: list[PerItem] = field(default_factory=list)
    signal_matches: list[SignalMatch] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    topic_shares: list[TopicShare] = field(default_factory=list)
    topic_gaps: list[TopicGap] = field(default_factory=list)
    pair_grades: list[PairGrades] = field(default_factory=list)
    pair_accuracy: list[PairAccuracy] = field(default_factory=list)
    subgroups: list[Subgroup] = field(default_factory=list)
    subgroup_tests: list[SubgroupTest] = field(default_factory=list)
    gap_changes: list[GapChange] = field(default_factory=list)
    agreement_changes: list[AgreementChange] = field(default_factory=list)
    self_checks: list[SelfCheck] = field(default_factory=list)
    reuse: list[Reuse] = field(default_factory=list)
    drift_checks: list[DriftCheck] = field(default_factory=list)
    confounded: list[Confounded] = field(default_factory=list)
    interactions: list[Interaction] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    flips: list[Flips] = field(default_factory=list)
    sweeps: list[Sweep] = field(default_factory=list)
    marked_words: list[MarkedWord] = field(default_factory=list)
    word_searches: list[WordSearch] = field(default_factory=list)
    rules: list[Rules] = field(default_factory=list)

    def add(self, more: "Results") -> None:
        for name, rows in vars(more).items():
            getattr(self, name).extend(rows)
