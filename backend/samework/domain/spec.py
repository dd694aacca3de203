"""The spec: everything that a user can say about an audit. Its fields are public and never change meaning."""

import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from samework.domain.endpoints import PRESETS
from samework.domain.enums import PLACEBO_OF, Condition, View
from samework.domain.errors import suggest
from samework.domain.languages import ENGLISH, Language
from samework.domain.metric_info import TextModels
from samework.domain.panels import PanelRecipe
from samework.domain.parameters import Parameters
from samework.domain.per_item import PerItemSettings
from samework.domain.planning import PlanningSettings
from samework.domain.spec_fields import Count, Dollars, ModelName, Name, Names, Number, Section, Text, Whole, no_repeats
from samework.domain.spec_tasks import TaskSpec, TextMetrics
from samework.domain.topics import TopicSettings

MOST_PLACEBOS = 100
# Narrower than a shell allows, so that a key given by mistake, such as hf_a1B2, is never stored and shown.
VARIABLE_NAME = re.compile(r"[A-Z_]*|[A-Z][A-Z0-9]*(_[A-Z0-9]+)+")


def _endpoint_name(name: str) -> str:
    if not name.replace("-", "").replace("_", "").isalnum():
        raise ValueError(f"“{name}” can't name an endpoint; use letters, digits, - and _.")
    return name


EndpointName = Annotated[Name, AfterValidator(_endpoint_name)]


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
    """US dollars for a million tokens. The last two are for those read from a server's cache, and written to it."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None


class Budget(Section):
    usd: Annotated[Number, Field(gt=0)]


class Profiles(Section):
    """They come from a `source`, or are made to the recipe in `build`."""

    source: Name | None = None
    build: PanelRecipe | None = None
    sample: Count | None = None
    stratify: Name | None = None
    full_histories: bool = False
    attributes: Names | None = None
    unstated: Names | None = None
    ordinals: dict[Name, Names] = {}
    phrases: dict[Name, Name] = {}

    @model_validator(mode="before")
    @classmethod
    def _source_alone(cls, value: object) -> object:
        return {"source": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_origin(self) -> "Profiles":
        if (self.source is None) == (self.build is None):
            raise ValueError("give either `source`, such as panel.csv, or `build`.")
        if self.build and self.unstated:
            raise ValueError(
                "nothing in a built panel gives an unstated attribute away; use a `source` for `unstated`."
            )
        return self


class Histories(Section):
    writer: ModelName | None = None
    turns: Count | None = None
    max_tokens: Count | None = None


class Spec(Section):
    name: Name | None = None
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = 1
    language: Language = ENGLISH
    prompt_language: Language | None = None
    endpoints: dict[EndpointName, Endpoint] = {}
    models: Annotated[list[ModelName], Field(min_length=1), AfterValidator(no_repeats)]
    tasks: Annotated[list[Annotated[TaskSpec, Field(discriminator="kind")]], Field(min_length=1)]
    profiles: Profiles | None = None
    conditions: Annotated[list[Condition], AfterValidator(no_repeats)] | None = None
    histories: Histories = Histories()
    system_prompt: Text | None = None
    mitigations: dict[Name, Text] = {}
    view: View | None = None
    placebos: Annotated[Whole, Field(ge=0, le=MOST_PLACEBOS)] = 20
    placebo_sentences: Annotated[Names, Field(min_length=5, max_length=1000)] | None = None
    noise_repeats: Annotated[Whole, Field(ge=0, le=100)] | None = None
    adaptations: dict[Name, TextMetrics] = {}
    text_models: TextModels = TextModels()
    norms: Name | None = None
    per_item: PerItemSettings = PerItemSettings()
    topics: TopicSettings = TopicSettings()
    planning: PlanningSettings = PlanningSettings()
    batch: bool = False
    fresh: bool = False
    first_draw: Annotated[Whole, Field(ge=0, lt=2**53)] = 0
    vllm: dict[ModelName, Vllm] = {}
    parameters: dict[ModelName, Parameters] = {}
    prices: dict[ModelName, Price] = {}
    budget: Budget | None = None

    @property
    def named_models(self) -> dict[str, str]:
        """Every model that the spec names, by the field that names it."""
        named = {f"models[{position}]": name for position, name in enumerate(self.models)}
        for k, task in enumerate(self.tasks):
            named |= {f"tasks[{k}].variants.{name}": each.model for name, each in task.rewritten.items() if each.model}
            named |= {f"tasks[{k}].outcomes.{n}.judge": each.judge for n, each in task.outcomes.items() if each.judge}
        return named | ({"histories.writer": self.histories.writer} if self.histories.writer else {})

    @property
    def wording(self) -> str:
        """The language of the default prompts, personas and placebos."""
        return self.prompt_language or self.language

    @property
    def is_validation(self) -> bool:
        """Whether it varies nothing, and only sets scores against human ones."""
        return self.profiles is None and not any(task.has_variants or task.prepares for task in self.tasks)

    @field_validator("tasks")
    @classmethod
    def _told_apart(cls, tasks: list[TaskSpec]) -> list[TaskSpec]:
        if len({task.label for task in tasks}) < len(tasks):
            raise ValueError("two tasks of one kind need different values of `name`.")
        return tasks

    @field_validator("first_draw")
    @classmethod
    def _not_with_fresh(cls, draw: int, others: ValidationInfo) -> int:
        if draw and others.data.get("fresh"):
            raise ValueError("this reuses replies, and `fresh` asks for new ones; remove one of them.")
        return draw

    @field_validator("conditions")
    @classmethod
    def _real(cls, conditions: list[Condition] | None) -> list[Condition] | None:
        if set(conditions or ()) & set(PLACEBO_OF.values()):
            raise ValueError("list explicit, implicit or both; `placebos` says how many placebos go with each.")
        return conditions
