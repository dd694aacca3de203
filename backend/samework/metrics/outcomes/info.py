"""An outcome's `MetricInfo`, from its definition."""

from samework.domain.material import label_of
from samework.domain.metric_info import MetricInfo
from samework.domain.outcomes import Outcome


def outcome_info(name: str, outcome: Outcome) -> MetricInfo:
    """It holds for the name in every task of an audit, so it quotes nothing of the definition."""
    label = label_of(name)
    if outcome.judge:
        label, unit = f"{label} (model-labelled)", "share of replies"
        meaning = "A judge model’s yes or no to a question about each reply. Its mean is the share with a yes."
    elif outcome.is_binary:
        meaning, unit = "Yes or no for each reply, as 1 or 0. Its mean is the share with a yes.", "share of replies"
    elif outcome.words:
        meaning, unit = "How often the reply uses the words on a list.", "uses per 100 words"
    else:
        meaning, unit = "A value that the reply states.", "points"
    return MetricInfo(
        name=name,
        label=label[:1].upper() + label[1:],
        meaning=meaning,
        unit=unit,
        decimals=2 if outcome.words else None,
        glossary=None,
        is_share=outcome.is_binary,
        judged=bool(outcome.judge),
    )
