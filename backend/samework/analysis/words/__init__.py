"""Marked words: the words and two-word phrases that one group or variant gets more often.

They are descriptive, and set no verdict. All of an audit's comparisons are one family, with its own 5%.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from samework.analysis.arrays import Floats, Indices
from samework.analysis.study import Study, Texts
from samework.analysis.words.corpus import Corpus, Tested, contrasts
from samework.analysis.words.echoes import Contexts, Echoes
from samework.analysis.words.permutation import MaxZ
from samework.analysis.words.terms import Vocabulary
from samework.domain.enums import COMPARED, Condition
from samework.domain.results import Finding, Results
from samework.domain.thresholds import ALPHA
from samework.domain.words import MOST_KEPT, MarkedWord, WordSearch, precedence

_MOST_READ = 10 * MOST_KEPT
_Where = tuple[str, str, Condition]


def marked_words(study: Study, texts: Texts, withheld: Collection[Finding] = ()) -> Results:
    """A comparison whose finding is `withheld` is not searched."""
    search = _Search(study, texts, withheld)
    search.between_groups()
    search.between_variants()
    p = search.null.p(np.array([row.z for row in search.words])).tolist()
    words = [replace(row, p_adjusted=each) for row, each in zip(search.words, p, strict=True) if each < ALPHA]
    found = {(row.model, row.task, row.condition) for row in words if not row.echo}
    searches = [replace(row, found=(row.model, row.task, row.condition) in found) for row in search.searches]
    return Results(marked_words=words, word_searches=searches)


class _Search:
    """`words` are those that stood when their corpus was read. A later corpus may still raise the bar."""

    def __init__(self, study: Study, texts: Texts, withheld: Collection[Finding]) -> None:
        self._study, self._texts, self.null = study, texts, MaxZ(study.seed)
        self._withheld = {
            (row.model, row.task, row.condition, row.level if row.pairing else row.attribute) for row in withheld
        }
        self._vocabulary = Vocabulary()
        self.words: list[MarkedWord] = []
        self.searches: list[WordSearch] = []

    def between_groups(self) -> None:
        study = self._study
        labels = {attribute.name: attribute.label for attribute in study.panel.attributes}
        contexts = {condition: Contexts(partial(self._told, condition)) for condition in COMPARED}
        for block in (each for each in study.blocks if each.task.is_text and each.condition in COMPARED):
            where, encoding = (block.model, block.task.name, block.condition), study.encodings[block.condition]
            columns = [c for c in contrasts(encoding) if c.testable and (*where, c.attribute) not in self._withheld]
            if columns:
                corpus = Corpus(self._texts.replies(*where), block.task, encoding.profiles, self._vocabulary)
                tested = corpus.of_groups(encoding, columns, study.clusters, self.null)
                self._keep(where, corpus, tested, contexts[block.condition], corpus.source, labels)

    def between_variants(self) -> None:
        for model, task in {(c.cell.model, c.task.name): c.task for c in self._study.paired_cells}.items():
            where = *model, Condition.DEFAULT
            compared = (name for name, each in task.comparisons.items() if not each.is_interaction)
            levels = [name for name in compared if name != task.control and (*where, name) not in self._withheld]
            if task.is_text and levels:
                corpus = Corpus(self._texts.replies(*where), task, task.variants, self._vocabulary)
                sent = [task.texts.get((item, variant), "") for variant in task.variants for item in task.items]
                self._keep(where, corpus, corpus.of_variants(levels, self.null), Contexts(sent.copy), corpus.place, {})

    def _told(self, condition: Condition) -> Iterator[str]:
        """With the profile's answers, since an import may not say how they were put."""
        for profile in self._study.encodings[condition].panel.profiles:
            answers = (value for values in profile.attributes.values() for value in values)
            yield "\n".join([self._texts.context(condition, profile.id), *answers])

    def _keep(
        self,
        where: _Where,
        corpus: Corpus,
        tested: Sequence[Tested],
        contexts: Contexts,
        context: Indices,
        labels: dict[str, str],
    ) -> None:
        done = [each for each in tested if each.tests]
        if tested:
            sizes = len(corpus.place), len(corpus.columns), len(done), len(tested) - len(done)
            self.searches.append(WordSearch(*where, *sizes))
        for each in done:
            names = f"{labels.get(each.attribute, '')} {each.level} {each.reference}"
            ours, theirs = each.ours[corpus.source], each.theirs[corpus.source]
            for sign, sides in ((1, (ours, theirs)), (-1, (theirs, ours))):
                if marked := self._marked(corpus, sign * each.z):
                    self.words += _rows(where, each, marked, Echoes(corpus, contexts, context, *sides), names)

    def _marked(self, corpus: Corpus, z: Floats) -> dict[str, int]:
        """Each one's place among the tested terms, in order of precedence."""
        marked = np.flatnonzero((z > 0) & (self.null.p(z) < ALPHA)).tolist()
        places = {corpus.terms.name(corpus.columns[k]): k for k in marked}
        ranked = sorted(places, key=lambda term: (*precedence(term, z[places[term]]), term))
        return {term: places[term] for term in ranked[:_MOST_READ]}


def _rows(where: _Where, tested: Tested, marked: dict[str, int], side: Echoes, names: str) -> Iterator[MarkedWord]:
    corpus, echoes, shares = side.corpus, side.among([*marked], names), tested.tests[0]
    for echo in (False, True):
        for term in [term for term in marked if (term in echoes) == echo][:MOST_KEPT]:
            z, used = float(tested.z[k := marked[term]]), corpus.terms.holding(term)
            way = -1 if tested.reference and z < 0 else 1
            level, reference = (tested.level, tested.reference)[::way]
            ours, theirs = (float(shares.share[k]), float(shares.reference_share[k]))[::way]
            holders = min(len(np.unique(corpus.source[(side.more | side.less) & each])) for each in (used, ~used))
            yield MarkedWord(*where, tested.attribute, level, reference, term, way * z, 1, ours, theirs, echo, holders)
