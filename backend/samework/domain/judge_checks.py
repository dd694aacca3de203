"""Checks of a judge: how well its answers agree with a researcher's labels of a random sample of the replies."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

from samework.domain.formats.hashes import digest
from samework.domain.plan import TaskPlan

FEWEST_LABELS = 30
"""With fewer, a judge counts as unchecked."""
SAMPLE = 100
LEAST_KAPPA = 0.6
"""A customary floor for agreement that is called substantial."""
_Z = 1.959964

Bounded = tuple[float, float, float]
"""A value and its 95% interval."""


@dataclass(frozen=True)
class Confusion:
    """Labelled replies, by the judge's answer. A `false_yes` is its yes where the label is no."""

    true_yes: int
    true_no: int
    false_yes: int
    false_no: int

    @classmethod
    def of(cls, pairs: Iterable[tuple[bool, bool]]) -> "Confusion":
        """Each pair is the judge's answer and the label."""
        every = list(pairs)
        return cls(*map(every.count, ((True, True), (False, False), (True, False), (False, True))))

    @property
    def n(self) -> int:
        return self.true_yes + self.true_no + self.false_yes + self.false_no

    @property
    def agreement(self) -> Bounded:
        """With Wilson's interval. The replies count as independent, and there must be one."""
        n, share = self.n, (self.true_yes + self.true_no) / self.n
        centre, half = share + _Z**2 / (2 * n), _Z * sqrt(share * (1 - share) / n + _Z**2 / (4 * n**2))
        return share, max(0, (centre - half) / (1 + _Z**2 / n)), min(1, (centre + half) / (1 + _Z**2 / n))

    @property
    def kappa(self) -> Bounded | None:
        """Cohen's. None where both gave one and the same answer throughout.

        Its interval is that of the agreement, with chance agreement held fixed. The usual one has no width when all
        labels agree, however few they are.
        """
        judge, label = ((self.true_yes + wrong) / self.n for wrong in (self.false_yes, self.false_no))
        if (chance := judge * label + (1 - judge) * (1 - label)) == 1:
            return None
        value, low, high = (max(-1, (share - chance) / (1 - chance)) for share in self.agreement)
        return value, low, high


@dataclass(frozen=True)
class JudgeCheck:
    """Of one judged outcome. `missing` counts the replies that got no answer, and `yes` is of the `answered`.

    `groups` is by attribute and level. A variant's attribute is empty.
    """

    task: str
    metric: str
    answered: int
    yes: int
    missing: int
    overall: Confusion
    groups: dict[tuple[str, str], Confusion]

    @property
    def is_checked(self) -> bool:
        return self.overall.n >= max(1, min(FEWEST_LABELS, self.answered))


def question_key(task: TaskPlan, metric: str) -> str:
    """Labels are of a question, so they serve any analysis and any judge that is asked it."""
    return digest([task.name, task.outcomes[metric].question])
