"""Statistical thresholds: the significance level, and the sample sizes that a verdict needs."""

ALPHA = 0.05
RATE_MARGIN = 0.05
"""The margin for a share of missing values."""
MIN_GROUP = 10
"""Profiles that each side of a contrast needs."""
MIN_SCREENED = 3
"""Profiles that a group needs for the screen before `equivalent` to look at it."""
INTERACTION_SHARE = 0.2
"""Their share of the error rate, however many they are, so that they can't drown the gaps between groups."""
SMALL_GROUP = 50
"""Under this many profiles, skew makes intervals too short, so equivalence asks for a 99% one."""
MIN_ITEMS = 10
"""Items, or matched pairs, that a claim about work in general needs."""
