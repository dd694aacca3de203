"""Marked words, by comparison and in sentences."""

from collections.abc import Iterable
from dataclasses import dataclass

from samework.domain.enums import Condition
from samework.domain.text import listed
from samework.domain.words import PERMUTATIONS, MarkedWord, precedence
from samework.frontend.prose.gaps import whom
from samework.frontend.prose.names import Names, capital
from samework.frontend.prose.numbers import percent

MOST_NAMED = 3
METHOD = (
    "We also searched the replies for marked words and two-word phrases: the log-odds that a reply holds one, with an "
    "informative Dirichlet prior, as a likelihood-ratio z that allows for clustering. "
    f"Each was tested against the audit’s largest z in {PERMUTATIONS} permutations of whole profiles, or of variants "
    "within items. They are descriptive, and set no verdict."
)


@dataclass(frozen=True)
class Wording:
    """One comparison's marked words, the strongest first."""

    rows: list[MarkedWord]

    @property
    def lead(self) -> MarkedWord:
        return next((row for row in self.rows if not row.echo), self.rows[0])

    @property
    def more(self) -> list[MarkedWord]:
        """Those that the lead's level gets more often."""
        return [row for row in self.rows if not row.echo and row.level == self.lead.level and row.z > 0]

    @property
    def less(self) -> list[MarkedWord]:
        return [row for row in self.rows if not row.echo and (row.level != self.lead.level or row.z < 0)]

    @property
    def echoes(self) -> list[MarkedWord]:
        return [row for row in self.rows if row.echo]

    def shares(self, row: MarkedWord) -> tuple[float, float]:
        """For the lead's level, and for its reference."""
        return (row.share, row.reference_share) if row.level == self.lead.level else (row.reference_share, row.share)

    def attribute(self, names: Names) -> str:
        row = self.lead
        is_variant = row.condition is Condition.DEFAULT
        return capital(row.attribute or "variant") if is_variant else names.attributes[row.attribute]

    def heading(self, names: Names) -> str:
        return f"{self.attribute(names)}: {self.lead.level} vs {self.lead.reference or 'the rest'}"

    def describe(self, names: Names) -> str:
        lead = self.lead
        sides = [(self.more, "more"), (self.less, "less")]
        (first, way), (second, other_way) = sides if lead.z > 0 else sides[::-1]
        ours, theirs = map(percent, self.shares(lead))
        besides = f", and {_quoted(second)} {other_way} often" if second else ""
        return (
            f"{names.speaker(lead.model, lead.task)} wrote {_quoted(first)} {way} often for {whom(lead.level)} than "
            f"for {whom(lead.reference)}{besides}. “{capital(lead.word)}” is in {ours} of those replies, against "
            f"{theirs}."
        )


def wordings(rows: Iterable[MarkedWord]) -> list[Wording]:
    """The strongest first, and last those that have only echoes."""
    found: dict[tuple[object, ...], list[MarkedWord]] = {}
    for row in sorted(rows, key=lambda row: (row.echo, *precedence(row.word, row.z))):
        sides = frozenset((row.level, row.reference))
        found.setdefault((row.model, row.task, row.condition, row.attribute, sides), []).append(row)
    return [*map(Wording, found.values())]


def _quoted(rows: list[MarkedWord]) -> str:
    return listed([f"“{row.word}”" for row in rows[:MOST_NAMED]])
