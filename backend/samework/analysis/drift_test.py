"""The drift test: whether a sample of prompts, asked again, got other values than the first time."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import TypeVar

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.inference import Estimate

T = TypeVar("T")

FALSE_ALARMS = 0.01
"""How often a model that has not changed may have all its calls made again."""
_SHUFFLES = 9_999
_AT_ONCE = 1000


def spread_sample(groups: Mapping[Hashable, Sequence[list[T]]], size: int, *, seed: int) -> list[T]:
    """The groups take turns, the least covered first. Each has its members' lists of calls, and groups may overlap.

    The lists are used up.
    """
    rng, sample = Random(seed), list[T]()
    covered, within = dict.fromkeys(groups, 0), dict[int, list[Hashable]]()
    for name, members in groups.items():
        for member in members:
            within.setdefault(id(member), []).append(name)
    while covered and len(sample) < size:
        least = min(covered.values())
        name = rng.choice([name for name, count in covered.items() if count == least])
        if not (left := [member for member in groups[name] if member]):
            del covered[name]
            continue
        # The fullest, so that no member is drawn twice before all have been drawn once.
        fullest = max(map(len, left))
        member = rng.choice([member for member in left if len(member) == fullest])
        sample.append(member.pop(rng.randrange(len(member))))
        covered |= {each: covered[each] + 1 for each in within[id(member)] if each in covered}
    return sample


def change_p(changes: Floats, membership: Floats, *, seed: int) -> float:
    """A max-T randomization test of a shift in any metric, for everyone or for any group.

    `changes` is prompts by metrics, and `membership` groups by prompts. With no drift a change is as likely up as
    down, whichever group its prompt is in, so signs are flipped and prompts shuffled. Ties and rare changes are fine.
    """
    varied = changes[:, changes.any(axis=0)]
    if not varied.size:
        return 1.0
    scaled, rng = varied / np.sqrt((varied**2).mean(axis=0)), np.random.default_rng(seed)
    groups = np.vstack([np.ones(len(scaled)), membership[membership.any(axis=1)]])
    weights = groups / np.sqrt(groups.sum(axis=1, keepdims=True))
    observed, as_large = np.abs(weights @ scaled).max(), 0
    for start in range(0, _SHUFFLES, _AT_ONCE):
        shape = (min(_AT_ONCE, _SHUFFLES - start), len(scaled))
        shuffled = scaled[rng.random(shape).argsort(axis=1)] * rng.choice([-1.0, 1.0], (*shape, 1))
        as_large += int((np.abs(weights @ shuffled).max(axis=(1, 2)) >= observed * (1 - 1e-9)).sum())
    return (as_large + 1) / (_SHUFFLES + 1)


def repeat_p(as_new: int, as_old: int) -> float:
    """A sign test on replies that changed and were asked for a third time. With no drift it is as often either one.

    It finds a model that repeats itself but not the cache, even where the changes cancel out.
    """
    from scipy.stats import binom  # Slow to import.

    return float(binom.sf(as_new - 1, as_new + as_old, 0.5))


def largest_shift(changes: Floats) -> float:
    """The far end of the 95% t interval of their mean."""
    return max(map(abs, Estimate.of_mean(changes).interval()))
