"""Anthropic's Messages API, as a translation of chat completions. Its own compatible endpoint caches no prompts."""

from typing import Any

from pydantic import AliasPath, BaseModel, Field

from samework.domain.calls import Request
from samework.providers.compatible.breakpoints import marked_messages
from samework.providers.compatible.connection import Connection
from samework.providers.compatible.request_body import own_fields
from samework.providers.compatible.responses import Maybe, OrDefault, TokenCount

MESSAGES = "/messages"


class AnthropicConnection(Connection):
    def _headers(self, method: str, path: str) -> dict[str, str]:
        """Anthropic's own API, to which its list of models belongs, takes the key differently."""
        headers = super()._headers(method, path)
        if method == "GET" or path == MESSAGES:
            headers.pop("authorization", None)
            headers |= {"anthropic-version": "2023-06-01", **({"x-api-key": self.key} if self.key else {})}
        return headers


def messages_body(request: Request) -> dict[str, Any]:
    sampling, messages = request.sampling, marked_messages(request)
    body: dict[str, Any] = {"model": request.model, "max_tokens": sampling.max_tokens}
    if messages[0]["role"] == "system":
        body["system"] = messages.pop(0)["content"]
    if sampling.temperature is not None:
        body["temperature"] = sampling.temperature
    return own_fields(sampling) | body | {"messages": messages}


class _Block(BaseModel):
    type: str
    text: OrDefault[str] = ""
    thinking: OrDefault[str] = ""


class _Usage(BaseModel):
    """`input_tokens` leaves out those that were read from the cache, or written to it."""

    input_tokens: Maybe[TokenCount] = None
    cache_read_input_tokens: OrDefault[TokenCount] = 0
    cache_creation_input_tokens: OrDefault[TokenCount] = 0
    output_tokens: Maybe[TokenCount] = None
    thought: OrDefault[TokenCount] = Field(
        default=0, validation_alias=AliasPath("output_tokens_details", "thinking_tokens")
    )


class _Message(BaseModel):
    content: list[_Block]
    model: OrDefault[str] = ""
    stop_reason: OrDefault[str] = ""
    usage: OrDefault[_Usage] = _Usage()


def as_completion(body: object) -> dict[str, Any]:
    """Raises ValueError for anything but a message."""
    message = _Message.model_validate(body)
    said = {
        "content": "".join(block.text for block in message.content if block.type == "text"),
        "reasoning": "".join(block.thinking for block in message.content),
    }
    usage = message.usage
    read, written = usage.cache_read_input_tokens, usage.cache_creation_input_tokens
    prompt = None if usage.input_tokens is None else usage.input_tokens + read + written
    counts = {
        "prompt_tokens": prompt,
        "completion_tokens": usage.output_tokens,
        "total_tokens": prompt and usage.output_tokens and prompt + usage.output_tokens,
        "prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
        "completion_tokens_details": {"reasoning_tokens": usage.thought},
    }
    return {
        "model": message.model,
        "choices": [{"message": said, "finish_reason": message.stop_reason}],
        "usage": counts,
    }
