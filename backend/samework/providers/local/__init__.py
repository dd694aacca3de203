"""The local provider: models that run in this process, through transformers.

Only `runner` and the modules under it import PyTorch, and only the model's thread imports `runner`,
so the dashboard comes up without waiting for it.
"""

from samework.domain.money import FREE
from samework.providers.base import ProviderInfo
from samework.providers.local.provider import LocalProvider


def describe(_: None) -> ProviderInfo:
    return ProviderInfo(
        summary="Runs a Hugging Face model with transformers.",
        hint="its name on Hugging Face",
        open=lambda **_: LocalProvider(),
        identity=None,
        price=FREE,
        pinned=True,
        loads_weights=True,
        concurrency=64,
    )
