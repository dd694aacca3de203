"""The provider for Python functions: `python/grader.py:grade`, called in a process of its own."""

from samework.domain.calls import Sampling
from samework.domain.money import FREE
from samework.domain.slot_values import SLOTS
from samework.providers.base import ProviderInfo
from samework.providers.python.provider import FunctionProvider


def describe(_: None) -> ProviderInfo:
    return ProviderInfo(
        summary="Calls a function of yours, such as python/grader.py:grade.",
        open=lambda **_: FunctionProvider(),
        identity=None,
        price=FREE,
        # Its code is hashed, but not the weights, data or models that it uses.
        pinned=False,
        own_sampling=Sampling(slots=SLOTS),
        runs_code=True,
        concurrency=1,
        retries=0,
    )
