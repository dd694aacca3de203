"""Parameters: fields of the user's own that are added to the body of a model's requests."""

import json
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, JsonValue

from samework.domain.calls import Sampling

MOST_CHARACTERS = 20_000
_RESERVED = {
    **dict.fromkeys(("max_tokens", "max_completion_tokens", "max_output_tokens"), "set the task’s `max_tokens`"),
    **dict.fromkeys(("n", "best_of"), "set the task’s `repeats`"),
    **dict.fromkeys(("model", "models"), "name each model under `models`"),
    # Gateways take these from a body, and only an endpoint may say where students' work goes.
    **dict.fromkeys(("api_base", "base_url", "api_key", "extra_body"), "give the address and the key in an endpoint"),
    **dict.fromkeys(("messages", "stream", "logprobs", "top_logprobs", "store"), "remove it"),
    **dict.fromkeys(("cache_control", "prompt_cache_options"), "Samework sets it, so remove it"),
    "system": "set `system_prompt`",
    "temperature": "set the task’s `temperature`",
}
_REPLY_FORMATS = frozenset({"response_format", "structured_outputs", "json_schema", "grammar", "output_format"})


def _checked(fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
    for name in (name for name in fields if name in _RESERVED):
        raise ValueError(f"“{name}” can’t be a parameter; {_RESERVED[name]}.")
    if not isinstance(fields.get("provider", {}), dict):
        raise ValueError("write `provider` as a mapping, such as {only: [deepinfra/fp8]}.")
    if len(json.dumps(fields, allow_nan=False)) > MOST_CHARACTERS:
        raise ValueError(f"these are over the limit of {MOST_CHARACTERS:,} characters; shorten them.")
    return fields


Parameters = Annotated[dict[str, JsonValue], AfterValidator(_checked)]


def with_parameters(sampling: Sampling, fields: Parameters, *, is_graded: bool) -> Sampling:
    """A reply format is the grader's, and would spoil a history, a rewrite or a judge's answer.

    Only the outer fields are sorted, since the order of a schema's properties is the order in which they are written.
    """
    sent = {name: fields[name] for name in sorted(fields) if is_graded or name not in _REPLY_FORMATS}
    if not is_graded and isinstance(config := sent.get("output_config"), dict):  # Anthropic's also holds the effort.
        sent["output_config"] = {name: value for name, value in config.items() if name != "format"}
        sent = {name: value for name, value in sent.items() if name != "output_config" or value}
    if sent.keys() & _REPLY_FORMATS:
        sampling = replace(sampling, reply_start="", choices=())
    return replace(sampling, parameters=json.dumps(sent, ensure_ascii=False)) if sent else sampling
