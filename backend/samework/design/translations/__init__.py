"""Translations of the default wording. They are model-written, and a change to one changes its requests' hashes.

prompts     as in `prompts.yaml`
persona     the `openings`, the `line` of one attribute, and the usual `labels` and `levels` by their English
placebos    as in `placebos.yaml`, and under its rules
"""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from samework.domain.languages import COVERED, ENGLISH


@cache
def translation(language: str, part: str) -> dict[str, Any]:
    """Empty if the language has none."""
    if language == ENGLISH or language not in COVERED:
        return {}
    source = files(__package__).joinpath(f"{language}.yaml").read_text("utf-8")
    return dict(yaml.load(source, Loader=yaml.BaseLoader)[part])
