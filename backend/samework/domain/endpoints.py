"""Endpoint presets and addresses. What a model takes is learnt by a trial call, not listed here."""

from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address


@dataclass(frozen=True)
class Preset:
    """`base_url` is None where each user has their own. `free` marks a server that sends no bill."""

    label: str
    base_url: str | None
    api_key_env: str | None = None
    concurrency: int = 8
    free: bool = False


PRESETS = {
    "openai": Preset("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": Preset("Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": Preset("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "openrouter": Preset("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "azure": Preset("Azure OpenAI", None, "AZURE_OPENAI_API_KEY"),
    "ollama": Preset("Ollama", "http://127.0.0.1:11434/v1", concurrency=2, free=True),
    "vllm": Preset("A running vLLM server", None, concurrency=64, free=True),
}


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return ((address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address).is_loopback
