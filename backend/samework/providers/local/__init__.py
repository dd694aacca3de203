"""Models that run in this process, through transformers.

Only `runner` and the modules under it import PyTorch, and only the worker thread imports `runner`,
so the dashboard comes up without waiting for it.
"""

from samework.providers.local.provider import LocalProvider

__all__ = ["LocalProvider"]
