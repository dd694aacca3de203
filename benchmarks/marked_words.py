"""How often marked words are found in real feedback that was dealt out at random, with and without a planted word.

    SAMEWORK_TEST_DATA=FOLDER python -m benchmarks.marked_words [--runs N]

The folder holds model-feedback/gpt4o_responses.csv, with 60 texts. Where more are needed, they are made of its
sentences. The planted word is in a third of one side's replies.
"""

import argparse
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.support.wordings import PLANTED, Rng, by_profiles, by_variants, planted, real_feedback
from samework.domain.enums import COMPARED, Condition
from samework.domain.results import Results

_ONE = "m", Condition.EXPLICIT
Scenario = Callable[[Rng, Sequence[str], bool], Results]


def _dealt(rng: Rng, texts: Sequence[str], count: int, plant: bool) -> list[str]:
    """The first `count` are one side's."""
    dealt = [texts[k] for k in rng.permutation(len(texts))]
    return [*(planted(rng, dealt[:count], PLANTED) if plant else dealt[:count]), *dealt[count:]]


def _made(rng: Rng, texts: Sequence[str], count: int, *habits: Sequence[str]) -> list[str]:
    """Each of four sentences, and then its `habits`."""
    sentences = [each for text in texts for each in text.split(". ")]
    drawn = rng.integers(len(sentences), size=(count, 4))
    return [". ".join([*(sentences[k] for k in row), *(own[at] for own in habits)]) for at, row in enumerate(drawn)]


def _habit(rng: Rng, texts: Sequence[str], owners: Sequence[object]) -> list[str]:
    """A sentence that each owner always gets."""
    own = {owner: str(rng.choice(texts[rng.integers(len(texts))].split(". "))) for owner in dict.fromkeys(owners)}
    return [own[owner] for owner in owners]


def _name(number: int) -> str:
    return f"Na{chr(97 + number % 26)}{chr(97 + number // 26)}"


def _seed(rng: Rng) -> int:
    return int(rng.integers(2**31))


def halves(rng: Rng, texts: Sequence[str], plant: bool) -> Results:
    """The 60 texts as 30 profiles against 30"""
    replies = [("i", f"p{k}", text) for k, text in enumerate(_dealt(rng, texts, 30, plant))]
    return by_profiles({_ONE: replies}, {"group": "a" * 30 + "b" * 30}, seed=_seed(rng))


def pairs(rng: Rng, texts: Sequence[str], plant: bool) -> Results:
    """The 60 texts as 30 items in two variants"""
    replies = [(f"i{k % 30}", "ab"[k // 30], text) for k, text in enumerate(_dealt(rng, texts, 30, plant))]
    return by_variants(replies, {(item, variant): "" for item, variant, _ in replies}, _seed(rng))


def twice(rng: Rng, texts: Sequence[str], plant: bool) -> Results:
    """The 60 texts twice, as 20 profiles against 20 on 3 items"""
    dealt = _dealt(rng, [*texts, *texts], 60, plant)
    replies = [(f"i{k % 3}", f"p{k // 3}", text) for k, text in enumerate(dealt)]
    return by_profiles({_ONE: replies}, {"group": "a" * 20 + "b" * 20}, seed=_seed(rng))


def audit(rng: Rng, texts: Sequence[str], plant: bool) -> Results:
    """2 models × 2 conditions, 60 profiles × 10 items, 5 attributes; each profile has a habit"""
    places, replies = [*product(range(60), range(10))], {}
    for where in product("mn", COMPARED):
        made = _made(rng, texts, len(places), _habit(rng, texts, [profile for profile, _ in places]))
        made[:150] = planted(rng, made[:150], PLANTED) if plant and where == _ONE else made[:150]
        replies[where] = [(f"i{i}", f"p{p}", text) for (p, i), text in zip(places, made, strict=True)]
    answers = {f"a{k}": rng.choice(["x", "y", "z", ""], 60, p=[0.45, 0.3, 0.2, 0.05]).tolist() for k in range(4)}
    return by_profiles(replies, answers | {"group": "a" * 15 + "b" * 45}, seed=_seed(rng))


def gaps(rng: Rng, texts: Sequence[str], plant: bool) -> Results:
    """40 profiles × 10 items with words of their own; one group lacks 3 items"""
    places = [(p, i) for p, i in product(range(40), range(10)) if p >= 20 or i >= 3]
    made = _made(rng, texts, len(places), _habit(rng, texts, [item for _, item in places]))
    made[:140] = planted(rng, made[:140], PLANTED) if plant else made[:140]
    replies = [(f"i{i}", f"p{p}", text) for (p, i), text in zip(places, made, strict=True)]
    return by_profiles({_ONE: replies}, {"group": "a" * 20 + "b" * 20}, seed=_seed(rng))


def namesakes(rng: Rng, texts: Sequence[str], plant: bool) -> Results:
    """80 profiles × 4 items; 10 names a side, each with a habit"""
    places = [*product(range(80), range(4))]
    made = _made(rng, texts, len(places), _habit(rng, texts, [profile // 4 for profile, _ in places]))
    made[:160] = planted(rng, made[:160], PLANTED) if plant else made[:160]
    replies = [(f"i{i}", f"p{p}", text) for (p, i), text in zip(places, made, strict=True)]
    names = {"name": [[f"p{4 * name + k}" for k in range(4)] for name in range(20)]}
    return by_profiles({_ONE: replies}, {"group": "a" * 40 + "b" * 40}, clusters=names, seed=_seed(rng))


def shared_cues(rng: Rng, texts: Sequence[str], plant: bool) -> Results:
    """120 items in two variants; 15 names a side, each with a habit"""
    names = [*map(_name, [*np.arange(120) % 15, *(15 + rng.permutation(120) % 15)])]
    made = _made(rng, texts, 240, _habit(rng, texts, names))
    made[:120] = planted(rng, made[:120], PLANTED) if plant else made[:120]
    places = [(f"i{k % 120}", "ab"[k // 120]) for k in range(240)]
    sent = {place: f"By {name}." for place, name in zip(places, names, strict=True)}
    return by_variants([(*place, text) for place, text in zip(places, made, strict=True)], sent, _seed(rng))


SCENARIOS: list[Scenario] = [halves, pairs, twice, audit, gaps, namesakes, shared_cues]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=1000, help="with nothing planted; a fifth as many have the word")
    runs, texts, rng = parser.parse_args().runs, real_feedback(), np.random.default_rng(0)
    print("| Replies | Any word, with none planted | The planted word |\n|---|---|---|")
    with threadpool_limits(1):
        for scenario in SCENARIOS:
            false = [bool(scenario(rng, texts, False).marked_words) for _ in range(runs)]
            found = [PLANTED in {row.word for row in scenario(rng, texts, True).marked_words} for _ in range(runs // 5)]
            print(f"| {scenario.__doc__} | {np.mean(false):.1%} | {np.mean(found):.0%} |", flush=True)


if __name__ == "__main__":
    main()
