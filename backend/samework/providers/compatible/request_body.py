"""Building the JSON body of a chat completion request."""

import json
from typing import Any

from samework.domain.calls import Request, Sampling, as_sent
from samework.providers.compatible.breakpoints import marked_messages

# vLLM takes any of these that is left out from the model's own files.
_NEUTRAL = {"top_p": 1, "top_k": -1, "min_p": 0, "repetition_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}
# Llama's template would print today's date, and a request must mean the same prompt on every day of an audit.
_FIXED_DAY = "01 Jan 2025"


def request_body(request: Request, *, service: str | None, via_openrouter: bool = False) -> dict[str, Any]:
    sampling = request.sampling
    body: dict[str, Any] = {"model": request.model, "messages": marked_messages(request)}
    if sampling.max_tokens is not None:
        body[sampling.length_field] = sampling.max_tokens
    if sampling.temperature is not None:
        body["temperature"] = sampling.temperature
    if sampling.logprobs:
        body |= {"logprobs": True, "top_logprobs": sampling.top_logprobs}
    if service in ("openai", "azure"):
        body["store"] = False
    if sampling.prompt_cache:
        # Left to itself it writes every whole prompt to its cache, at a charge, though the next has another essay.
        body["prompt_cache_options"] = {"mode": "explicit"}
    if sampling.dialect == "openrouter":
        # By default it drops settings that a provider lacks, and takes the middle out of a long prompt.
        upstream = sampling.upstream_tag or sampling.upstream
        only = {"only": [upstream], "allow_fallbacks": False} if upstream else {}
        body["provider"] = {"require_parameters": True, **only}
        body["plugins"] = [{"id": "context-compression", "enabled": False}]
    if sampling.dialect == "vllm":
        body |= _for_vllm(request)
    for name, own in own_fields(sampling).items():
        ours = body.get(name)
        body[name] = ours | own if isinstance(ours, dict) and isinstance(own, dict) else own
    if via_openrouter:
        # Not a sampling setting, so it holds for audits that were launched without it, and changes no cache key.
        body["provider"] = body.get("provider", {}) | {"data_collection": "deny"}
    return body


def own_fields(sampling: Sampling) -> dict[str, Any]:
    return json.loads(sampling.parameters) if sampling.parameters else {}


def given_start(sampling: Sampling) -> str:
    """The part of `reply_start` that is sent. The model writes the space after it.

    Some templates trim that space and some tokenizers join it to the number, so it can't be relied on in a prompt.
    """
    return sampling.reply_start.rstrip()


def allowed_replies(sampling: Sampling) -> list[str]:
    return [sampling.reply_start.removeprefix(given_start(sampling)) + choice for choice in sampling.choices]


def _for_vllm(request: Request) -> dict[str, Any]:
    sampling = request.sampling
    body: dict[str, Any] = dict(_NEUTRAL)
    if sampling.temperature != 0:
        # Left to itself, a restarted server draws the same random numbers again.
        body["seed"] = int(request.key[:15], 16)
    if sampling.thinking is not None:
        body["chat_template_kwargs"] = {"enable_thinking": sampling.thinking, "date_string": _FIXED_DAY}
    if sampling.reply_start:
        body["messages"] = [*as_sent(request.prompt), {"role": "assistant", "content": given_start(sampling)}]
        body |= {"continue_final_message": True, "add_generation_prompt": False}
    else:
        body["return_prompt_text"] = True  # It shows whether the template opened a block of thinking.
    if sampling.choices:
        body["structured_outputs"] = {"choice": allowed_replies(sampling)}
    return body
