"""Echoes: marked words that only repeat what the model was told in a persona, a history or a cue."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samework.analysis.arrays import Flags, Indices
from samework.analysis.words.corpus import Corpus
from samework.analysis.words.terms import Terms, Vocabulary
from samework.domain.words import is_negation, tokens

_STEM = 6


def stem(word: str) -> str:
    """Enough to match "Nigerian" with "Nigeria" and "Jamal's" with "Jamal", in any language."""
    return word if len(word) < 4 else word.removesuffix("'s").removesuffix("s")[:_STEM]


@dataclass(eq=False)
class Contexts:
    """What each profile or variant told the model. It is read only once a word is marked."""

    texts: Callable[[], Iterable[str]]

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.texts(), Vocabulary(stem))


@dataclass(frozen=True, eq=False)
class Echoes:
    """Of the side whose replies `more` flags. `context` has each reply's place among the `contexts`."""

    corpus: Corpus
    contexts: Contexts
    context: Indices
    more: Flags
    less: Flags

    def among(self, marked: Sequence[str], names: str) -> set[str]:
        """Of the terms that this side gets more often. `names` are those of the attribute and its levels.

        A negation is never one, and a phrase is one if a word of it is. The rest of a phrase that quotes the prompt
        goes with it, as "language" does in "language learner".
        """
        named = {*map(stem, tokens(names))}
        words = {word for term in marked for word in term.split() if not is_negation(word)}
        words = {word for word in words if word in marked or self._leans(word)}
        echoes = {word for word in words if stem(word) in named or self._is_told(word)}
        phrases = [term for term in marked if " " in term]
        quoted = [each for each in phrases if not echoes.isdisjoint(each.split()) and self._is_told(each, alike=True)]
        for phrase in quoted:
            echoes |= {w for w in words.intersection(phrase.split()) if 2 * self._surplus(phrase) > self._surplus(w)}
        return echoes | {each for each in phrases if not echoes.isdisjoint(each.split()) or self._is_told(each)}

    def _leans(self, word: str) -> bool:
        used = self.corpus.terms.holding(word)
        return bool(used[self.more].mean() >= 2 * used[self.less].mean())

    def _surplus(self, term: str) -> float:
        used = self.corpus.terms.holding(term)
        return float(used[self.more].mean() - used[self.less].mean())

    def _is_told(self, term: str, *, alike: bool = False) -> bool:
        """Whether most of its uses follow a prompt that holds it, and, unless `alike`, the other side's does not."""
        told, item = self.contexts.terms.holding(term)[self.context], self.corpus.item
        usual = np.bincount(item, told & self.less) / np.maximum(np.bincount(item, self.less), 1)
        uses = self.corpus.terms.holding(term) & self.more
        return bool((told - usual[item] * (not alike))[uses].sum() > uses.sum() / 2)
