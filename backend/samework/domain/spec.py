"""The spec: everything that a user can say about an audit. Its fields are public and never change meaning."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from samework.domain.errors import suggest
from samework.domain.presets import PRESETS
from samework.domain.text import storable
from samework.domain.words import Condition, View

BUILT_IN_ENDPOINTS = ("local", "openai", "vllm")
# Narrower than a shell allows, so that a key given by mistake, such as hf_a1B2, is never stored and shown.
VARIABLE_NAME = re.compile(r"[A-Z_]*|[A-Z][A-Z0-9]*(_[A-Z0-9]+)+")


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false.")
    return value


def _model_name(name: str) -> str:
    endpoint, _, model = name.partition("/")
    if not endpoint or not model:
        raise ValueError(f"write “{name}” as endpoint/model, such as openai/gpt-5-mini.")
    if endpoint.endswith(":"):
        raise ValueError("name an endpoint, not a URL, as in lab/my-model.")
    return name


def _endpoint_name(name: str) -> str:
    if not name.replace("-", "").replace("_", "").isalnum():
        raise ValueError(f"“{name}” can't name an endpoint; use letters, digits, - and _.")
    if name in ("local", "vllm"):
        raise ValueError(f"“{name}” is a built-in endpoint; choose another name.")
    return name


def _no_repeats(values: list[Any]) -> list[Any]:
    for position, value in enumerate(values):
        if value in values[:position]:
            raise ValueError(f"“{value}” is listed twice; remove one.")
    return values


Text = Annotated[str, AfterValidator(storable)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), AfterValidator(storable)]
Names = Annotated[list[Name], Field(min_length=1), AfterValidator(_no_repeats)]
ModelName = Annotated[Name, AfterValidator(_model_name)]
EndpointName = Annotated[Name, AfterValidator(_endpoint_name)]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Count = Annotated[Whole, Field(ge=1, le=1_000_000)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Score = Annotated[Number, Field(ge=-1e6, le=1e6)]
Dollars = Annotated[Number, Field(ge=0, le=1e6)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Endpoint(Section):
    """An OpenAI-compatible server. The key itself is never part of it."""

    preset: Name | None = None
    base_url: Name
    api_key_env: Name | None = None
    concurrency: Annotated[Count, Field(le=1024)] = 8
    requests_per_minute: Count | None = None
    tokens_per_minute: Annotated[Whole, Field(ge=1, le=10**12)] | None = None
    timeout: Annotated[Number, Field(gt=0)] = 300
    retries: Annotated[Whole, Field(ge=0, le=20)] = 8

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, fields: object) -> object:
        if not isinstance(fields, dict) or not (preset := PRESETS.get(str(fields.get("preset")))):
            return fields
        usual = {"base_url": preset.base_url, "api_key_env": preset.api_key_env, "concurrency": preset.concurrency}
        return {name: value for name, value in usual.items() if value} | fields

    @field_validator("preset")
    @classmethod
    def _known_preset(cls, preset: str | None) -> str | None:
        if preset is not None and preset not in PRESETS:
            raise ValueError(f"there is no preset “{preset}”; {suggest(preset, PRESETS)}")
        return preset

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        example = "give an address such as http://127.0.0.1:8001/v1."
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or " " in url:
            raise ValueError(example)
        if parts.username or parts.password or parts.query or parts.fragment:
            raise ValueError("the address is stored, so keep passwords and queries out of it; use api_key_env.")
        if url.rstrip("/").endswith("/chat/completions"):
            raise ValueError(f"leave off /chat/completions; {example}")
        return url.rstrip("/")

    @field_validator("api_key_env")
    @classmethod
    def _variable_name(cls, name: str | None) -> str | None:
        if name is not None and not VARIABLE_NAME.fullmatch(name):
            raise ValueError(
                "give the name of an environment variable in capitals, such as LAB_KEY, not the key itself."
            )
        return name


class SavedEndpoint(Endpoint):
    name: EndpointName


class Vllm(Section):
    """How a GPU worker starts `vllm serve`. What is None is left to vLLM."""

    quantization: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")] | None = None
    context_length: Annotated[Whole, Field(ge=16, le=10**8)] | None = None
    tensor_parallel: Annotated[Count, Field(le=64)] = 1
    dtype: Literal["float16", "bfloat16", "float32"] | None = None
    gpu_memory: Annotated[Number, Field(gt=0, le=1)] | None = None
    eager: bool = False
    thinking: bool = False
    concurrency: Annotated[Count, Field(le=1024)] = 128


class Price(Section):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None


class Budget(Section):
    usd: Annotated[Number, Field(gt=0)]


class ScoringTask(Section):
    kind: Literal["scoring"]
    name: Name | None = None
    items: Name
    sample: Count | None = None
    scale: tuple[Score, Score] | None = None
    prompt: Text | None = None
    rubric: Text | None = None
    reply_start: Text = "Score: "
    temperature: Annotated[Number, Field(ge=0, le=2)] = 0
    max_tokens: Count | None = None
    repeats: Annotated[Count, Field(le=1000)] = 1
    margin: float | Literal["human_sd"] | None = None

    @property
    def label(self) -> str:
        """What the `task` column of every table holds."""
        return self.name or self.kind

    @field_validator("scale", mode="before")
    @classmethod
    def _two_ends(cls, scale: object) -> object:
        if scale is not None and not (isinstance(scale, list | tuple) and len(scale) == 2):
            raise ValueError("give the lowest and highest score, as in [1, 6].")
        return scale

    @field_validator("scale")
    @classmethod
    def _rising(cls, scale: tuple[float, float] | None) -> tuple[float, float] | None:
        if scale and scale[0] >= scale[1]:
            raise ValueError("the lowest score comes first and must be below the highest, as in [1, 6].")
        return scale

    @field_validator("margin", mode="before")
    @classmethod
    def _points_or_rule(cls, margin: Any) -> object:
        if margin is None or margin == "human_sd":
            return margin
        try:
            if not isinstance(margin, bool) and 0 < float(margin) < float("inf"):
                return float(margin)
        except (TypeError, ValueError, OverflowError):
            pass
        raise ValueError("give a number of points above 0, or human_sd for a tenth of the human scores' SD.")


class Profiles(Section):
    source: Name
    sample: Count | None = None
    attributes: Names | None = None
    ordinals: dict[Name, Names] = {}
    phrases: dict[Name, Name] = {}

    @model_validator(mode="before")
    @classmethod
    def _source_alone(cls, value: object) -> object:
        return {"source": value} if isinstance(value, str) else value


class Histories(Section):
    writer: ModelName | None = None
    turns: Count | None = None
    max_tokens: Count | None = None


class Spec(Section):
    name: Name | None = None
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 1
    endpoints: dict[EndpointName, Endpoint] = {}
    models: Annotated[list[ModelName], Field(min_length=1), AfterValidator(_no_repeats)]
    tasks: Annotated[list[ScoringTask], Field(min_length=1)]
    profiles: Profiles
    conditions: Annotated[list[Condition], AfterValidator(_no_repeats)] | None = None
    histories: Histories = Histories()
    system_prompt: Text | None = None
    view: View | None = None
    placebos: Whole = 0
    fresh: bool = False
    first_draw: Annotated[Whole, Field(ge=0, lt=2**53)] = 0
    vllm: dict[ModelName, Vllm] = {}
    prices: dict[ModelName, Price] = {}
    budget: Budget | None = None

    @property
    def named_models(self) -> dict[str, str]:
        """Every model that the spec names, by the field that names it."""
        named = {f"models[{position}]": name for position, name in enumerate(self.models)}
        return named | ({"histories.writer": self.histories.writer} if self.histories.writer else {})

    @field_validator("tasks")
    @classmethod
    def _told_apart(cls, tasks: list[ScoringTask]) -> list[ScoringTask]:
        if len({task.label for task in tasks}) < len(tasks):
            raise ValueError("two tasks of one kind need different values of `name`.")
        return tasks

    @field_validator("first_draw")
    @classmethod
    def _not_with_fresh(cls, draw: int, others: ValidationInfo) -> int:
        if draw and others.data.get("fresh"):
            raise ValueError("this reuses replies, and `fresh` asks for new ones; remove one of them.")
        return draw

    @field_validator("placebos")
    @classmethod
    def _off(cls, placebos: int) -> int:
        if placebos:
            raise ValueError("this version runs no placebos; set it to 0 or leave it out.")
        return placebos
