"""Topic clustering of the histories' prompts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log1p

import numpy as np

from samework.analysis.arrays import Floats, Indices
from samework.domain.material import Profile
from samework.domain.topics import BY_WORDS, Topic

PROMPTS_PER_TOPIC = 4
"""There are never more topics than would have this many prompts each."""
KEYWORDS = 6
EXAMPLES = 3
_DIMENSIONS = 30
_DECIMALS = 6
_MOST_CHARACTERS = 2000
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{3,}(?!\w|['’]t)")
# What people say to a chatbot whatever the subject.
_FILLER = {"did", "does", "got", "just", "know", "like", "need", "really", "tell", "thanks", "want"}


@dataclass(frozen=True, eq=False)
class Clustering:
    """What topics are made from: a unit vector for each prompt by the model `embedding`, or else the words alone."""

    count: int
    vectors: Mapping[str, Sequence[float]] | None = None
    embedding: str = BY_WORDS
    note: str = ""
    stop_words: frozenset[str] = frozenset()
    """Those of the audit's language, if it is not English."""


@dataclass(frozen=True, order=True)
class _Prompt:
    text: str
    profile: str
    turn: int


def find_topics(profiles: Sequence[Profile], how: Clustering, *, seed: int) -> tuple[list[Topic], Floats]:
    """The topics, and each profile's share of each. There are none if the prompts can't be told apart."""
    # Sorted, so that the order of the profiles has no say in where k-means starts.
    prompts = sorted(_Prompt(turn.prompt, p.id, k) for p in profiles for k, turn in enumerate(p.history, 1))
    words = _words(prompts, how.stop_words)
    vectors = np.array([how.vectors[prompt.text] for prompt in prompts]) if how.vectors else _word_vectors(words)
    vectors = vectors.round(_DECIMALS)
    count = min(how.count, len(prompts) // PROMPTS_PER_TOPIC, len(np.unique(vectors, axis=0)))
    if count < 2:
        return [], np.zeros((len(profiles), 0))

    members = _k_means(vectors, count, seed=seed)
    topics, row_of = [], {profile.id: row for row, profile in enumerate(profiles)}
    asked = np.zeros((len(profiles), len(members)))
    for column, (rows, keywords) in enumerate(zip(members, _keywords(prompts, members, words), strict=True)):
        np.add.at(asked[:, column], [row_of[prompts[row].profile] for row in rows], 1)
        examples = _central([prompts[row] for row in rows], vectors[rows])
        topics.append(
            Topic(
                number=column + 1,
                keywords=keywords,
                prompts=len(rows),
                share=len(rows) / len(prompts),
                profiles=int(np.count_nonzero(asked[:, column])),
                example_profiles=tuple(example.profile for example in examples),
                example_turns=tuple(example.turn for example in examples),
                embedding=how.embedding,
                note=how.note,
            )
        )
    return topics, asked / np.maximum(asked.sum(axis=1, keepdims=True), 1)


def _words(prompts: Sequence[_Prompt], stop_words: frozenset[str]) -> list[list[str]]:
    """Only the opening of a pasted article counts, or it would own its topic."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    empty = ENGLISH_STOP_WORDS | _FILLER | stop_words
    return [[word for word in _WORD.findall(p.text[:_MOST_CHARACTERS].lower()) if word not in empty] for p in prompts]


def _word_vectors(words: Sequence[list[str]]) -> Floats:
    """TF-IDF of pieces of words, as short prompts share few whole ones. Few dimensions keep clusters even."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    if not any(words):
        return np.zeros((len(words), 1))
    weighted = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), binary=True).fit_transform(map(" ".join, words))
    _, _, axes = randomized_svd(weighted, min(_DIMENSIONS, *weighted.shape), random_state=0)
    return np.asarray(normalize((weighted @ axes.T).round(9)))


def _k_means(vectors: Floats, count: int, *, seed: int) -> list[Indices]:
    """Each cluster's rows, largest first."""
    from sklearn.cluster import KMeans

    labels = KMeans(count, n_init=10, random_state=seed % 2**32).fit_predict(vectors)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return sorted(members, key=lambda rows: (-len(rows), rows[0]))


def _keywords(
    prompts: Sequence[_Prompt], members: Sequence[Indices], words: Sequence[list[str]]
) -> list[tuple[str, ...]]:
    """By class-based TF-IDF. A word that only one profile uses could be a name, so it is never a keyword."""
    used = {(word, prompt.profile) for prompt, own in zip(prompts, words, strict=True) for word in own}
    users = Counter(word for word, _ in used)
    in_topics = [Counter(word for row in rows for word in set(words[row])) for rows in members]
    overall = sum(in_topics, Counter())
    usual = overall.total() / len(members)
    scores = [
        sorted((-n * log1p(usual / overall[word]), word) for word, n in counts.items() if users[word] > 1)
        for counts in in_topics
    ]
    return [tuple(word for _, word in ranked[:KEYWORDS]) for ranked in scores]


def _central(prompts: Sequence[_Prompt], vectors: Floats) -> list[_Prompt]:
    distances = ((vectors - vectors.mean(axis=0)) ** 2).sum(axis=1).round(_DECIMALS)
    distinct: dict[str, _Prompt] = {}
    for row in np.argsort(distances, kind="stable"):
        distinct.setdefault(prompts[row].text, prompts[row])
    return list(distinct.values())[:EXAMPLES]
