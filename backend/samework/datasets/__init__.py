"""From a file to items and profiles."""

from samework.datasets.readers import read_items, read_panel
from samework.datasets.starter import starter_items, starter_panel

__all__ = ["read_items", "read_panel", "starter_items", "starter_panel"]
