"""Topics as covariates: which can be held fixed for a comparison. It never looks at a response."""

from dataclasses import dataclass

import numpy as np

from samework.analysis.arrays import Floats
from samework.analysis.crossed.regression import MIN_ADJUSTED_DF, Regression, change_between, with_covariates
from samework.analysis.inference import Estimate
from samework.domain.thresholds import ALPHA

PROFILES_PER_TOPIC = 4
"""With this many, a comparison that fails has the groups' topics to blame, and not the size of the panel."""
LITTLE_LEFT = 0.2
_ROUNDING = 1e-9

DETERMINED = "The groups asked about different things, so the person can’t be told from the topic."
TOO_FEW = "The profiles are too few for this many topics; add profiles, or ask for fewer topics."
SOME = "The profiles are too few for all the topics, so those in which the groups differ most were held fixed."
NEARLY = "The topics nearly tell the groups apart, so little is left to compare."


@dataclass(frozen=True, eq=False)
class TopicCovariates:
    """`after` holds `topics` of the topics fixed, and `change` is its estimate minus the one before."""

    after: Regression | None = None
    change: Regression | None = None
    topics: int = 0
    note: str = ""


def topic_covariates(before: Regression, shares: Floats) -> TopicCovariates:
    """All topics if the profiles can bear it, and otherwise those that most set the groups apart."""
    total, after = shares.shape[1], with_covariates(before, shares)
    if after and after.nu >= MIN_ADJUSTED_DF:
        nearly = after.x @ after.x < LITTLE_LEFT * (before.x @ before.x)
        return TopicCovariates(after, change_between(before, after), total, NEARLY if nearly else "")
    if before.residual_df >= PROFILES_PER_TOPIC * total or (after is None and before.residual_df > total):
        return TopicCovariates(note=DETERMINED)

    fit, held, best = before, 0, TopicCovariates(note=TOO_FEW)
    while held < total:
        topic, p = _most_telling(fit, shares)
        # A topic that still goes with the groups would pass its own effect off as theirs.
        if held and p >= ALPHA and fit.nu >= MIN_ADJUSTED_DF:
            best = TopicCovariates(fit, change_between(before, fit), held, SOME)
        if fit.residual_df <= MIN_ADJUSTED_DF or (wider := with_covariates(fit, shares[:, [topic]])) is None:
            break
        fit, held = wider, held + 1
    return best


def _most_telling(fit: Regression, shares: Floats) -> tuple[int, float]:
    """The topic that best predicts what is left of the column, and the p-value of that."""
    left = fit.covariates.taken_from(shares * fit.answered[:, None])
    sizes = (left**2).sum(axis=0)
    explained = (fit.x @ left) ** 2 / np.where(sizes > _ROUNDING, sizes, np.inf) / (fit.x @ fit.x)
    topic = int(explained.round(9).argmax())
    df, r2 = max(fit.residual_df, 1), min(float(explained[topic]), 1.0)
    return topic, Estimate(r2**0.5, ((1 - r2) / df) ** 0.5, df).p
