"""Age of acquisition: the mean age at which a reply's words, or their base forms, are learnt."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial

from samework.domain.citations import work_of
from samework.domain.enums import Status
from samework.domain.languages import ENGLISH
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.domain.text import count_of
from samework.metrics.base import MetricSettings, Scorer, required
from samework.metrics.text.answers import PROSE, ProseMetric
from samework.metrics.text.prose import Prose

NO_NORMS = (
    "Age of acquisition needs the norms of Kuperman, Stadthagen-Gonzalez and Brysbaert (2012), whose terms forbid "
    "bundling; download them from the supplement to doi.org/10.3758/s13428-012-0210-4, then add the file on the "
    "Data page or with samework add FILE --kind norms."
)
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")


def _age_of_acquisition(given: MetricSettings) -> ProseMetric:
    norms = required(given.norms, NO_NORMS)
    return ProseMetric(
        f"aoa/1/{PROSE}/{norms.hash}",
        f"The mean age of acquisition of every word that “{norms.origin.name}” ({count_of(len(norms.norms), 'word')}) "
        "rates as written or else in its base form, with thinking and markdown removed.",
        partial(_mean_age, dict(norms.norms)),
    )


def _mean_age(rated: Mapping[str, float], prose: Prose) -> Measure:
    written = _WORD.findall(prose.text.lower().replace("’", "'"))
    words = [part for word in written for part in ([word] if word in rated else word.split("-"))]
    ages = [next((rated[form] for form in base_forms(word) if form in rated), None) for word in words]
    known = [age for age in ages if age is not None]
    if not known:
        return Measure(Status.UNPARSED, how="The norms rate none of the reply's words.", coverage=0.0)
    how = f"The norms rate {len(known):,} of the reply's {count_of(len(ages), 'word')}."
    return Measure(Status.OK, math.fsum(known) / len(known), how, coverage=len(known) / len(ages))


_FORMS = {
    "a": "an", "be": "am is are was were been being", "have": "has had", "do": "does did done", "go": "goes went gone",
    "can": "cannot can't could", "will": "won't would", "shall": "should", "may": "might", "it": "its",
    "become": "became", "begin": "began begun", "break": "broke broken",
    "bring": "brought", "build": "built", "buy": "bought", "catch": "caught", "child": "children",
    "choose": "chose chosen", "come": "came", "draw": "drew drawn", "drive": "drove driven", "eat": "ate eaten",
    "feel": "felt", "find": "found", "foot": "feet", "forget": "forgot forgotten", "get": "got gotten",
    "give": "gave given", "grow": "grew grown", "hear": "heard", "hold": "held", "keep": "kept", "know": "knew known",
    "lead": "led", "learn": "learnt", "lose": "lost", "make": "made", "man": "men", "mean": "meant", "meet": "met",
    "pay": "paid", "run": "ran", "say": "said", "see": "saw seen", "send": "sent", "show": "shown", "sit": "sat",
    "speak": "spoke spoken", "spend": "spent", "stand": "stood", "take": "took taken", "teach": "taught",
    "tell": "told", "think": "thought", "understand": "understood", "win": "won", "woman": "women",
    "write": "wrote written",
}  # fmt: skip
_IRREGULAR = {form: base for base, forms in _FORMS.items() for form in forms.split()}
_CLITIC = re.compile(r"(?:n't|'(?:s|re|ve|ll|d|m))\Z")
_ENDING = re.compile(r"(?:ing|ed|est|er)\Z")
_SHORT_SYLLABLE = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
_SHORTEST = 3


def base_forms(word: str) -> Iterator[str]:
    """The word itself, then what it may be a form of, the likeliest first. The norms rate “argue”, not “argued”."""
    yield word
    if word not in _IRREGULAR:
        word = _CLITIC.sub("", word)
        yield word
    if word in _IRREGULAR:
        yield _IRREGULAR[word]
    elif len(word) > _SHORTEST:
        yield from _regular(word)


def _regular(word: str) -> Iterator[str]:
    if ending := _ENDING.search(word):
        stem = word[: ending.start()]
        if stem.endswith("i"):
            yield stem[:-1] + "y"
        # “Hoping” is of “hope”, as “hop” would have doubled its p.
        yield from [stem + "e"] if _SHORT_SYLLABLE.fullmatch(stem) else [stem, stem + "e"] if len(stem) > 1 else []
        if len(stem) > _SHORTEST and stem[-1] == stem[-2]:
            yield stem[:-1]
    elif word.endswith("s") and not word.endswith("ss"):
        yield word[:-1]
        if word.endswith("ies"):
            yield word[:-3] + "y"
        elif word.endswith("ves"):
            yield from (word[:-3] + "fe", word[:-3] + "f")
        elif word.endswith(("ses", "xes", "zes", "hes", "oes")):
            yield word[:-2]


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
        languages=(ENGLISH,),
        needs_norms=True,
        tokens_a_second=150_000,
    ),
    _age_of_acquisition,
)
