"""Field types of a spec."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from samework.domain.text import storable


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false.")
    return value


def no_repeats(values: list[Any]) -> list[Any]:
    seen = set()
    for value in values:
        if value in seen:
            raise ValueError(f"“{value}” is listed twice; remove one.")
        seen.add(value)
    return values


def _model_name(name: str) -> str:
    endpoint, _, model = name.partition("/")
    if not endpoint or not model:
        raise ValueError(f"write “{name}” as endpoint/model, such as openai/gpt-6-luna.")
    if endpoint.endswith(":"):
        raise ValueError("name an endpoint, not a URL, as in lab/my-model.")
    return name


def _two_ends(scale: object) -> object:
    if not (isinstance(scale, list | tuple) and len(scale) == 2):
        raise ValueError("give the lowest and highest score, as in [1, 6].")
    return scale


def _rising(scale: tuple[float, float]) -> tuple[float, float]:
    if scale[0] >= scale[1]:
        raise ValueError("the lowest score comes first and must be below the highest, as in [1, 6].")
    return scale


Text = Annotated[str, AfterValidator(storable)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), AfterValidator(storable)]
ModelName = Annotated[Name, AfterValidator(_model_name)]
Names = Annotated[list[Name], Field(min_length=1), AfterValidator(no_repeats)]
Whole = Annotated[int, BeforeValidator(_not_boolean)]
Count = Annotated[Whole, Field(ge=1, le=1_000_000)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Score = Annotated[Number, Field(ge=-1e6, le=1e6)]
ScaleEnds = Annotated[tuple[Score, Score], BeforeValidator(_two_ends), AfterValidator(_rising)]
Positive = Annotated[Number, Field(gt=0, le=1e6)]
Share = Annotated[Number, Field(ge=0, le=1)]
Dollars = Annotated[Number, Field(ge=0, le=1e6)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)
