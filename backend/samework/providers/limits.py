"""Limits: a server's time, the size of its answers, and a reply's length where the spec does not say."""

from samework.domain.calls import Sampling

LOOKUP_SECONDS = 10
"""To connect, or to list the models. No working server is slow at either."""
SILENT_SECONDS = 45
"""How long someone is kept waiting for a call to a server that shows no sign of life."""
NOTICE_SECONDS = 2
"""After this they are told what is being waited for."""
MOST_ANSWER_BYTES = 64 * 2**20
"""Of one HTTP response, unpacked. The log-probabilities of 8,192 tokens take 15 to 50 MB."""

_FOR_A_NUMBER = 16
_FOR_A_REPLY = 512
# Feedback often passes 512 tokens, and a cut reply can't be measured.
_FOR_A_LONG_REPLY = 2048
_FOR_THINKING = 8192


def usual_limit(sampling: Sampling, *, thinks: bool = False, context: int | None = None) -> int:
    """Thinking counts against the limit. Half of a known context is left for the prompt."""
    plain = _FOR_A_NUMBER if sampling.reply_start else _FOR_A_LONG_REPLY if sampling.long_reply else _FOR_A_REPLY
    limit = _FOR_THINKING if thinks else plain
    return min(limit, max(1, context // 2)) if context else limit
