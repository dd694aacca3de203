"""Size limits on the replies that metrics read. A larger one is stored and shown, but gets no value."""

MOST_REPLY_CHARACTERS = 1_000_000
"""With its thinking."""
MOST_ANSWER_CHARACTERS = 100_000
"""Without it. That is about 25,000 tokens."""
MOST_NUMBERS = 1000
"""In an answer that is read for a score, since the wording around each one has to be judged."""
