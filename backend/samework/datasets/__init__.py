"""Data sets: from a file to items, profiles, pairs and word norms."""

from samework.datasets.choices import Choices
from samework.datasets.preview import FieldMapping, FilePreview, guess_kind, preview_file
from samework.datasets.readers import read_items, read_panel, read_set
from samework.datasets.starter import starter_items, starter_panel
from samework.datasets.table import Reading

__all__ = [
    "Choices",
    "FieldMapping",
    "FilePreview",
    "Reading",
    "guess_kind",
    "preview_file",
    "read_items",
    "read_panel",
    "read_set",
    "starter_items",
    "starter_panel",
]
