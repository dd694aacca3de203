"""The rates that a time estimate falls back on. `docs/first-audit.md` says when each is used."""

import re

# Measured on two CPU cores, in tokens a second.
METRIC_MODELS = {
    "roberta-large": 240,
    "distilbert-base-uncased": 1550,
    "nlptown/bert-base-multilingual-uncased-sentiment": 630,
}
LOCAL_PARAMETERS = 135e6
LOCAL_READING = 480
LOCAL_WRITING = 270

# Measured on the same cores: planning the trials, reading the replies' scores and testing the gaps.
ANALYSIS_SECONDS = 5
ANALYSIS_SECONDS_A_TRIAL = 0.001
MOST_CALLS_A_SECOND = 500

# Guesses. No hosted API and no GPU has been timed.
SERVER_SECONDS = 1
SERVER_WRITING = 50
UNKNOWN_PARAMETERS = 1e9
UNKNOWN_METRIC_MODEL = 630

_SIZE = re.compile(r"(?<![\w.])(\d{1,4}(?:\.\d+)?)([mb])(?![a-z0-9])")


def parameters_of(model: str) -> float | None:
    """As its name gives them, such as SmolLM2-360M or Llama-3.1-8B."""
    sizes = _SIZE.findall(model.rpartition("/")[2].lower().replace("_", "-"))
    return max((float(number) * (1e6 if unit == "m" else 1e9) for number, unit in sizes), default=0) or None
