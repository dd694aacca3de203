"""Readability and length, by textstat."""

from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from samework.domain.citations import work_of
from samework.domain.enums import Status
from samework.domain.languages import COVERED, ENGLISH, LANGUAGES, UNSPACED, keyed
from samework.domain.measures import Measure
from samework.domain.metric_info import MetricInfo
from samework.domain.text import count_of
from samework.metrics.base import MetricSettings, Scorer
from samework.metrics.text.answers import PROSE, ProseMetric
from samework.metrics.text.prose import Prose

_US_ENGLISH = "en-US"
"""For “en_US”, textstat downloads NLTK's pronouncing dictionary. For this spelling it uses Pyphen's patterns alone."""
_version = cache(version)
"""In full, as textstat has changed its counts between patch releases."""
_STRIPPED = "with thinking and markdown removed"


def _word_count(given: MetricSettings) -> ProseMetric:
    textstat = _version("textstat")
    method = f"The number of words by textstat {textstat}, {_STRIPPED}."
    return ProseMetric(keyed(f"words/1/{PROSE}/textstat-{textstat}", given.language), method, _words, given.language)


def _ari(_: MetricSettings) -> ProseMetric:
    textstat = _version("textstat")
    method = f"The Automated Readability Index by textstat {textstat}, {_STRIPPED}."
    return ProseMetric(
        f"ari/1/{PROSE}/textstat-{textstat}", method, partial(_level, "automated_readability_index", _US_ENGLISH)
    )


def _flesch(given: MetricSettings) -> ProseMetric:
    textstat, pyphen, language = _version("textstat"), _version("pyphen"), given.language
    locale, patterns = (_US_ENGLISH, "US English") if language == ENGLISH else (language, LANGUAGES[language])
    formula = FRE.adapted.get(language, FRE.info).in_methods
    return ProseMetric(
        f"fre/1/{PROSE}/textstat-{textstat}/pyphen-{pyphen}-{locale}",
        f"{formula} by textstat {textstat}, {_STRIPPED}, and syllables counted by "
        f"the {patterns} hyphenation patterns of Pyphen {pyphen}.",
        partial(_level, "flesch_reading_ease", locale),
        language,
    )


def _words(prose: Prose) -> Measure:
    return Measure(Status.OK, float(_textstat().lexicon_count(prose.text)), f"Counted {_STRIPPED}.")


def _level(formula: str, locale: str, prose: Prose) -> Measure:
    words, sentences = _textstat().lexicon_count(prose.running), _textstat().sentence_count(prose.running)
    if words < 2:
        return Measure(Status.UNPARSED, how="The reply has no sentence, so it has no reading level.")
    how = f"From {count_of(words, 'word')} in {count_of(sentences, 'sentence')}."
    return Measure(Status.OK, float(getattr(_textstat(locale), formula)(prose.running)), how)


@cache
def _textstat(locale: str = _US_ENGLISH) -> Any:
    """An instance of our own, as the package's is shared with whatever else the program does."""
    from textstat.textstat import textstatistics

    counter = textstatistics()
    counter.set_lang(locale)
    return counter


_SMITH = work_of(
    "smith1967",
    "techreport",
    "Smith, E. A.; Senter, R. J.",
    "Automated Readability Index",
    institution="Aerospace Medical Research Laboratories",
    number="AMRL-TR-66-220",
)
_FLESCH = work_of(
    "flesch1948",
    "article",
    "Flesch, R.",
    "A new readability yardstick",
    journal="Journal of Applied Psychology",
    volume="32",
    number="3",
    pages="221–233",
    doi="10.1037/h0057532",
)
_ADAPTATIONS = {
    "de": work_of(
        "amstad1978", "phdthesis", "Amstad, T.", "Wie verständlich sind unsere Zeitungen?", school="Universität Zürich"
    ),
    "es": work_of(
        "fernandezhuerta1959",
        "article",
        "Fernández Huerta, J.",
        "Medidas sencillas de lecturabilidad",
        journal="Consigna",
        volume="214",
        pages="29–32",
    ),
    "fr": work_of(
        "kandel1958",
        "article",
        "Kandel, L.; Moles, A.",
        "Application de l’indice de Flesch à la langue française",
        journal="Cahiers d’études de radio-télévision",
        volume="19",
        pages="253–274",
    ),
}
ARI = Scorer(
    MetricInfo(
        name="ari",
        label="Reading grade",
        meaning="The Automated Readability Index (ARI) of the reply: higher is harder to read.",
        unit="grades",
        decimals=1,
        usual_range=20,
        change=("{was} {size} grades {way} to read", "harder", "easier"),
        in_methods="the Automated Readability Index",
        citation=(_SMITH, "the Automated Readability Index"),
        hidden_by_cuts=True,
        languages=(ENGLISH,),
        tokens_a_second=1_200_000,
    ),
    _ari,
)
_EASE = MetricInfo(
    name="fre",
    label="Reading ease",
    meaning="The Flesch Reading Ease of the reply: higher is easier to read.",
    unit="Flesch points",
    decimals=1,
    usual_range=100,
    change=("{was} {size} Flesch points {way} to read", "easier", "harder"),
    in_methods="Flesch Reading Ease",
    glossary=("Flesch points",),
    citation=(_FLESCH, "Reading Ease"),
    hidden_by_cuts=True,
    languages=COVERED,
    tokens_a_second=150_000,
)
FRE: Scorer = Scorer(
    _EASE,
    _flesch,
    adapted={
        language: replace(
            _EASE,
            meaning=f"Reading Ease by the {LANGUAGES[language]} formula of {work.cited}: higher is easier to read.",
            in_methods=f"Flesch Reading Ease in the {LANGUAGES[language]} formula of {work.cited}",
            citation=(work, f"the {LANGUAGES[language]} formula for Reading Ease"),
        )
        for language, work in _ADAPTATIONS.items()
    },
)
WORDS = Scorer(
    MetricInfo(
        name="words",
        label="Length",
        meaning="The number of words in the reply.",
        unit="words",
        decimals=None,
        usual_range=100,
        change=("{was} {size} words {way}", "longer", "shorter"),
        in_methods="length in words",
        glossary=None,
        hidden_by_cuts=True,
        languages=frozenset(LANGUAGES) - UNSPACED,
        tokens_a_second=80_000,
    ),
    _word_count,
)
