"""The Hugging Face models behind the text metrics."""

from collections.abc import Mapping

from samework.domain.spec_fields import Name, Section

LIGHT_BERTSCORE = "distilbert-base-uncased"
BERTSCORE_CHOICES: Mapping[str, str] = {
    "roberta-large": "RoBERTa large: the usual choice, 1.4 GB",
    LIGHT_BERTSCORE: "DistilBERT: several times faster, 0.3 GB",
}
"""The models that the form offers, each with its label. A spec may name any other encoder."""
LIGHTER = {"bertscore": LIGHT_BERTSCORE}
"""A faster model to suggest, by the field that names one."""


class TextModels(Section):
    """Each is a Hugging Face id, which `@revision` pins, or a folder."""

    sentiment: Name = "nlptown/bert-base-multilingual-uncased-sentiment"
    bertscore: Name = "roberta-large"
