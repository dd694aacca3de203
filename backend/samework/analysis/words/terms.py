"""The document-term matrix: which texts hold which words and two-word phrases."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import count, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from samework.analysis.arrays import Flags, Indices
from samework.domain.words import BREAK, tokens

_TEXTS_AT_ONCE = 2000
_SHIFT = 32


class Vocabulary(dict[str, list[int]]):
    """From a piece of text between spaces to its words' `numbers`. `fold` makes several words one."""

    def __init__(self, fold: Callable[[str], str] = str) -> None:
        self.fold, self.numbers = fold, defaultdict(count(1).__next__, {BREAK: 0})

    def __missing__(self, piece: str) -> list[int]:
        return self.setdefault(piece, [self.numbers[self.fold(token)] for token in tokens(piece)])


class Terms:
    """`matrix` has a row for each text, and is true where that holds a term.

    A term's code is its first word's number, shifted, plus its second's if it has one.
    """

    def __init__(self, texts: Iterable[str], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        stream = iter(texts)
        parts = [*map(self._counted, iter(lambda: [*islice(stream, _TEXTS_AT_ONCE)], []))] or [self._counted([""])]
        self._codes = np.unique(np.concatenate([codes for codes, _ in parts]))
        for k, (codes, part) in enumerate(parts):
            cells = part.data, np.searchsorted(self._codes, codes).astype(np.int32)[part.indices], part.indptr
            parts[k] = codes, sparse.csr_array(cells, shape=(part.shape[0], len(self._codes)))
        self.matrix: sparse.csr_array = sparse.vstack([part for _, part in parts], format="csr")
        self._words = list(vocabulary.numbers)

    def name(self, column: int) -> str:
        first, second = divmod(int(self._codes[column]), 1 << _SHIFT)
        return f"{self._words[first]} {self._words[second]}".strip()

    def holding(self, term: str) -> Flags:
        """For each text, whether it holds the term."""
        numbers, fold = self._vocabulary.numbers, self._vocabulary.fold
        first, second, *_ = (numbers.get(fold(word), -1) for word in (*term.split(), BREAK))
        code, held = (first << _SHIFT) + second, np.zeros(self.matrix.shape[0], dtype=bool)
        at = int(np.searchsorted(self._codes, code))
        if min(first, second) >= 0 and at < len(self._codes) and self._codes[at] == code:
            held[self._by_term.indices[slice(*self._by_term.indptr[at : at + 2])]] = True
        return held

    @cached_property
    def _by_term(self) -> sparse.csc_array:
        return self.matrix.tocsc()

    def _counted(self, texts: Sequence[str]) -> tuple[Indices, sparse.csr_array]:
        """The codes that occur, in order, and a matrix with a column for each."""
        words, ends = self._tokenised(texts)
        # Each token's phrase with the next. Before a break, that is just its word.
        phrases = np.left_shift(words, _SHIFT, dtype=np.int64)
        phrases[:-1] += words[1:]
        encoded = pa.array(phrases).dictionary_encode()
        distinct = encoded.dictionary.to_numpy()
        first = distinct >> _SHIFT << _SHIFT
        codes, place = np.unique(np.column_stack([first, distinct * (first > 0)]), return_inverse=True)
        # A phrase stands for itself and its first word. The first column, which is that of breaks, is dropped.
        stands_for = _flags(place.ravel(), np.arange(0, place.size + 1, 2), len(codes))[:, 1:]
        # A product drops repeats without sorting.
        return codes[1:], _flags(encoded.indices.to_numpy(), ends, len(distinct)) @ stands_for

    def _tokenised(self, texts: Sequence[str]) -> tuple[Indices, Indices]:
        """Each token's number, and where each text starts and ends.

        Arrow splits at spaces, so Python reads each distinct piece only once.
        """
        ended = pa.array([text.replace("\n", " . ") + " ." for text in texts], pa.large_string())
        split = pc.ascii_split_whitespace(ended)
        pieces = split.flatten().dictionary_encode()
        numbered = pa.array(
            [*map(self._vocabulary.__getitem__, pieces.dictionary.to_numpy(False))], pa.list_(pa.int32())
        )
        words = numbered.take(pieces.indices)
        return words.flatten().to_numpy(), words.offsets.to_numpy()[split.offsets.to_numpy()]


def _flags(columns: Indices, ends: Indices, width: int) -> sparse.csr_array:
    cells = np.ones(len(columns), bool), columns.astype(np.int32, copy=False), ends.astype(np.int32)
    return sparse.csr_array(cells, shape=(len(ends) - 1, width))
