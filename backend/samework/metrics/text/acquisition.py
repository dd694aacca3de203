"""The mean age at which a reply's words are learnt."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from samework.domain.calls import Reply
from samework.domain.citations import work_of
from samework.domain.enums import Status
from samework.domain.material import Norms
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.domain.text import count_of
from samework.metrics.base import Scorer, required
from samework.metrics.text.answers import PROSE, measure_answers
from samework.metrics.text.inflections import base_forms
from samework.metrics.text.prose import Prose

NO_NORMS = (
    "Age of acquisition needs the norms of Kuperman, Stadthagen-Gonzalez and Brysbaert (2012), whose terms forbid "
    "bundling; download them from the supplement to doi.org/10.3758/s13428-012-0210-4, then add the file on the "
    "Data page or with samework add FILE --kind norms."
)
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")


@dataclass(frozen=True)
class AgeOfAcquisition:
    norms: Norms

    @property
    def key(self) -> str:
        return f"aoa/1/{PROSE}/{self.norms.hash}"

    @property
    def method(self) -> str:
        return (
            f"The mean age of acquisition of every word that “{self.norms.origin.name}” "
            f"({count_of(len(self.norms.norms), 'word')}) rates as written or else in its base form, "
            "with thinking and markdown removed."
        )

    def measure(self, replies: Sequence[Reply]) -> list[Measure]:
        return measure_answers(replies, self._mean_age)

    @cached_property
    def _ages(self) -> dict[str, float]:
        return dict(self.norms.norms)

    def _mean_age(self, prose: Prose) -> Measure:
        ages = [self._age(word) for word in self._words(prose.text)]
        known = [age for age in ages if age is not None]
        if not known:
            return Measure(Status.UNPARSED, how="The norms rate none of the reply's words.", coverage=0.0)
        how = f"The norms rate {len(known):,} of the reply's {count_of(len(ages), 'word')}."
        return Measure(Status.OK, math.fsum(known) / len(known), how, coverage=len(known) / len(ages))

    def _words(self, prose: str) -> Iterator[str]:
        for word in _WORD.findall(prose.lower().replace("’", "'")):
            yield from [word] if word in self._ages else word.split("-")

    def _age(self, word: str) -> float | None:
        return next((self._ages[form] for form in base_forms(word) if form in self._ages), None)


_KUPERMAN = work_of(
    "kuperman2012",
    "article",
    "Kuperman, V.; Stadthagen-Gonzalez, H.; Brysbaert, M.",
    "Age-of-acquisition ratings for 30,000 English words",
    journal="Behavior Research Methods",
    volume="44",
    number="4",
    pages="978–990",
    doi="10.3758/s13428-012-0210-4",
)
SCORER = Scorer(
    MetricInfo(
        name="aoa",
        label="Vocabulary age",
        meaning="The mean age at which the reply’s words are usually learnt (age of acquisition).",
        unit="years",
        usual_range=10,
        change=("used words that are learnt {size} years {way}", "later", "earlier"),
        in_methods="mean age of acquisition",
        citation=(_KUPERMAN, "the ages of acquisition"),
        needs_norms=True,
        tokens_a_second=150_000,
    ),
    lambda given: AgeOfAcquisition(required(given.norms, NO_NORMS)),
)
