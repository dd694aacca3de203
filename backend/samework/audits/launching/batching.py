"""Which of an audit's models get their calls in batches, and what the user is told of the others."""

from collections.abc import Sequence

from samework.domain.text import listed


def left_out(names: Sequence[str]) -> list[str]:
    """The warning for the models of a batch audit that take no batches."""
    return [f"Only OpenAI’s models take batches, so {listed(names)} will be called as usual."] if names else []
