"""The document-term matrix: which texts hold which words and two-word phrases."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, count, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from samework.analysis.arrays import Flags, Indices
from samework.domain.words import BREAK, tokens

_TEXTS_AT_ONCE = 1000
_SHIFT = 32


class Terms:
    """`matrix` has a row for each text, and is true where that holds a term. `fold` makes several words one.

    A term's code is its first word's number, shifted, plus its second's if it has one.
    """

    def __init__(self, texts: Iterable[str], fold: Callable[[str], str] = str) -> None:
        self._fold, self._numbers = fold, defaultdict(count(1).__next__, {BREAK: 0})
        self._pieces: dict[str, list[int]] = {}
        stream = iter(texts)
        parts = [*map(self._counted, iter(lambda: [*islice(stream, _TEXTS_AT_ONCE)], []))] or [self._counted([])]
        self._codes = np.unique(np.concatenate([codes for codes, _ in parts]))
        for codes, part in parts:
            part.resize((part.shape[0], len(self._codes)))
            part.indices[:] = np.searchsorted(self._codes, codes)[part.indices]
        self.matrix: sparse.csr_array = sparse.vstack([part for _, part in parts], format="csr")
        self._words = list(self._numbers)

    def name(self, column: int) -> str:
        first, second = divmod(int(self._codes[column]), 1 << _SHIFT)
        return f"{self._words[first]} {self._words[second]}".strip()

    def holding(self, term: str) -> Flags:
        """For each text, whether it holds the term."""
        first, second, *_ = (self._numbers.get(self._fold(word), -1) for word in (*term.split(), BREAK))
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
        words, rows = self._tokenised(texts)
        starts, is_pair = words << _SHIFT, (words[:-1] > 0) & (words[1:] > 0)
        encoded = pa.array(np.concatenate([starts[words > 0], (starts[:-1] + words[1:])[is_pair]])).dictionary_encode()
        codes, place = np.unique(encoded.dictionary.to_numpy(), return_inverse=True)
        rows = np.concatenate([rows[words > 0], rows[:-1][is_pair]])
        cells = rows, place.astype(np.int32)[encoded.indices.to_numpy()]
        # By way of columns, which sorts in linear time.
        return codes, sparse.csc_array((np.ones(len(rows), bool), cells), shape=(len(texts), len(codes))).tocsr()

    def _tokenised(self, texts: Sequence[str]) -> tuple[Indices, Indices]:
        """Each token's number and its text's. Arrow splits at spaces, so Python reads each distinct piece only once."""
        ended = pa.array([text.replace("\n", " . ") + " ." for text in texts], pa.large_string())
        split = pc.ascii_split_whitespace(ended)
        pieces = split.flatten().dictionary_encode()
        numbered, which = [*map(self._numbered, pieces.dictionary.to_pylist())], pieces.indices.to_numpy()
        sizes = np.fromiter(map(len, numbered), np.intp)
        lengths = sizes[which]
        places = np.repeat(np.cumsum(sizes)[which] - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        rows = np.repeat(pc.list_parent_indices(split).to_numpy().astype(np.int32), lengths)
        return np.fromiter(chain.from_iterable(numbered), np.int64)[places], rows

    def _numbered(self, piece: str) -> list[int]:
        if (known := self._pieces.get(piece)) is None:
            known = self._pieces[piece] = [self._numbers[self._fold(token)] for token in tokens(piece)]
        return known
