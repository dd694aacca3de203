"""The spec: everything that a user can say about an audit. Its fields are public and never change meaning."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from samework.domain.endpoints import PRESETS, Concurrency, KeyVariable, Retries, Timeout, TokenRate, split_address
from samework.domain.enums import PLACEBO_OF, Condition, View
from samework.domain.errors import suggest
from samework.domain.languages import ENGLISH, Language
from samework.domain.metric_info import TextModels
from samework.domain.panels import PanelRecipe
from samework.domain.parameters import Parameters
from samework.domain.per_item import PerItemSettings
from samework.domain.planning import PlanningSettings
from samework.domain.services import Service
from samework.domain.spec_fields import Count, Dollars, ModelName, Name, Names, Number, Section, Text, Whole, no_repeats
from samework.domain.spec_tasks import TaskSpec, TextMetrics
from samework.domain.topics import TopicSettings

MOST_PLACEBOS = 100


def _endpoint_name(name: str) -> str:
    if not name.replace("-", "").replace("_", "").isalnum():
        raise ValueError(f"“{name}” can't name an endpoint; use letters, digits, - and _.")
    return name


EndpointName = Annotated[Name, AfterValidator(_endpoint_name)]


class Endpoint(Section):
    """An OpenAI-compatible server. The key itself is never part of it."""

    preset: Name | None = None
    base_url: Name
    api_key_env: KeyVariable | None = None
    concurrency: Concurrency = 8
    requests_per_minute: Count | None = None
    tokens_per_minute: TokenRate | None = None
    timeout: Timeout = 300
    retries: Retries = 8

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
        example = "http://127.0.0.1:8001/v1"
        parts = split_address(url, example=example)
        if parts.username or parts.password or parts.query or parts.fragment:
            raise ValueError("the address is stored, so keep passwords and queries out of it; use api_key_env.")
        if url.rstrip("/").endswith("/chat/completions"):
            raise ValueError(f"leave off /chat/completions; give an address such as {example}.")
        return url.rstrip("/")

    @property
    def address(self) -> str:
        return self.base_url


def endpoint_kind(fields: object) -> type[Endpoint | Service]:
    """Any of a service's own fields makes it one."""
    own = Service.model_fields.keys() - Endpoint.model_fields.keys()
    return Service if isinstance(fields, dict) and own & fields.keys() else Endpoint


def _of_its_kind(fields: object) -> Endpoint | Service:
    """A plain union would report each fault along with all those of the other kind."""
    return fields if isinstance(fields, Endpoint | Service) else endpoint_kind(fields).model_validate(fields)


AnyEndpoint = Annotated[Endpoint | Service, BeforeValidator(_of_its_kind)]


class SavedEndpoint(Endpoint):
    name: EndpointName


class SavedService(Service):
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
    concurrency: Concurrency = 128


class Price(Section):
    """US dollars for a million tokens, with those read from a server's cache and written to it; or else `per_call`."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None
    per_call: Dollars | None = None

    @property
    def amounts(self) -> dict[str, float]:
        """Those that were given."""
        return {"per_call": self.per_call} if self.per_call else self.model_dump(exclude_none=True)

    @model_validator(mode="before")
    @classmethod
    def _with_no_tokens(cls, fields: object) -> object:
        if isinstance(fields, dict) and fields.get("per_call") is not None:
            return {"input": 0, "output": 0} | fields
        return fields

    @field_validator("per_call")
    @classmethod
    def _not_with_tokens(cls, amount: float | None, others: ValidationInfo) -> float | None:
        if amount is not None and any(others.data.values()):
            raise ValueError("give a price for tokens or one for a call, not both.")
        return amount or None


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
    endpoints: dict[EndpointName, AnyEndpoint] = {}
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
