"""Endpoint presets, addresses and limits. What a model takes is learnt by a trial call, not listed here."""

import re
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address
from typing import Annotated
from urllib.parse import SplitResult, urlsplit

from pydantic import AfterValidator, Field

from samework.domain.spec_fields import Count, Name, Number, Whole

# Narrower than a shell allows, so that a key given by mistake, such as hf_a1B2, is never stored and shown.
VARIABLE_NAME = re.compile(r"[A-Z_]*|[A-Z][A-Z0-9]*(_[A-Z0-9]+)+")


def _variable_name(name: str) -> str:
    if not VARIABLE_NAME.fullmatch(name):
        raise ValueError("give the name of an environment variable in capitals, such as LAB_KEY, not the key itself.")
    return name


KeyVariable = Annotated[Name, AfterValidator(_variable_name)]
Concurrency = Annotated[Count, Field(le=1024)]
TokenRate = Annotated[Whole, Field(ge=1, le=10**12)]
Timeout = Annotated[Number, Field(gt=0)]
Retries = Annotated[Whole, Field(ge=0, le=20)]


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


def split_address(url: str, *, example: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in url or not url.isprintable():
        raise ValueError(f"give an address such as {example}.")
    return parts


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return ((address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address).is_loopback
