"""The vectors that an audit's topics are made from. Not getting them never fails the audit."""

from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from samework.domain.enums import Condition
from samework.domain.errors import SameworkError, first_line
from samework.domain.material import Panel
from samework.domain.plan import Plan
from samework.domain.thresholds import MIN_GROUP
from samework.domain.topics import BY_WORDS
from samework.metrics import release_models
from samework.metrics.embeddings import embed
from samework.metrics.text.sources import ModelSource, source_of

if TYPE_CHECKING:
    from samework.analysis.topics.clusters import Clustering


def history_topics(plan: Plan, panel: Panel) -> "Clustering | None":
    """None where there would be no gap to look into."""
    count, model = plan.topics.count, plan.topics.model
    histories = {profile.history for profile in panel.profiles if profile.history and profile.attributes}
    if count < 2 or Condition.IMPLICIT not in plan.conditions or len(histories) < 2 * MIN_GROUP:
        return None

    from samework.analysis.topics.clusters import Clustering

    if model == BY_WORDS:
        return Clustering(count)
    texts = tuple(sorted({turn.prompt for profile in panel.profiles for turn in profile.history}))
    try:
        return Clustering(count, _vectors(texts, source_of(model)), model)
    except Exception as error:  # A broken install can raise anything.
        ours = isinstance(error, SameworkError)
        why = str(error).replace("text_models", "topics.model") if ours else first_line(error)
        return Clustering(count, note=f"“{model}” could not be used. {why.rstrip('.')}.")
    finally:
        release_models()


@lru_cache(maxsize=1)
def _vectors(texts: tuple[str, ...], source: ModelSource) -> Mapping[str, Sequence[float]]:
    """Early looks, retries and exploratory analyses all ask for the same ones."""
    return {text: array("d", vector) for text, vector in zip(texts, embed(texts, source), strict=True)}
