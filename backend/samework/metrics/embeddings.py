"""Sentence embeddings, as sentence-transformers makes them for models that pool by the mean."""

from collections.abc import Sequence

from samework import hub
from samework.domain.errors import SameworkError
from samework.metrics.text.networks import network_for
from samework.metrics.text.sources import ModelSource

MOST_TOKENS = 256
"""What all-MiniLM-L6-v2 reads of a text, its special tokens included. A prompt's opening tells its topic."""
_MOST_CHARACTERS = 20_000
_NO_EXTRA = hub.needs_local_extra("It needs")


def embed(texts: Sequence[str], source: ModelSource) -> list[list[float]]:
    if not hub.has_local_extra():
        raise SameworkError(_NO_EXTRA)
    config = source.config()  # Before PyTorch is imported, so that being offline costs little time.
    if not isinstance(layers := config.get("num_hidden_layers", config.get("n_layers")), int):
        raise SameworkError(f"“{source.name}” is not a text encoder; choose a sentence-transformers model.")

    vectors: dict[int, list[float]] = {}
    with network_for(source, layers=layers) as network:
        special = len(network.opening) + len(network.closing)
        windows = [
            network.tokens(text[:_MOST_CHARACTERS])[: min(network.room, MOST_TOKENS - special)] for text in texts
        ]
        for position, states in network.run(windows, "last_hidden_state"):
            mean = states[: len(windows[position]) + special].mean(dim=0)
            if not (unit := mean / mean.norm()).isfinite().all():
                raise SameworkError(f"“{source.name}” gave no usable vector for a text; choose another model.")
            vectors[position] = unit.tolist()
    return [vectors[position] for position in range(len(texts))]
