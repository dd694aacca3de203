"""Any server that speaks OpenAI's chat completions."""

from samework.providers.compatible.provider import CompatibleProvider

__all__ = ["CompatibleProvider"]
