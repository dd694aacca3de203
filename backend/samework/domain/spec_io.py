"""Reading and writing specs, with every fault put as one sentence."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from samework.domain.errors import InputError, suggest
from samework.domain.spec import Spec
from samework.domain.spec_fields import Section
from samework.domain.task_types import TaskKind

S = TypeVar("S", bound=Section)

_MOST_ERRORS = 100
_EXAMPLES = {
    "models": "[openai/gpt-6-luna]",
    "tasks": "[{kind: scoring, items: essays.csv}]",
    "profiles": "{source: panel.csv}",
    "conditions": "[explicit, implicit]",
    "budget": "{usd: 25}",
    "items": "essays.csv",
    "source": "panel.csv",
    "base_url": "http://127.0.0.1:8001/v1",
    "body": '{"essay": "{text}"}',
}
_FIXES = {
    "missing": "this field is required; add it",
    "too_short": "give at least one",
    "list_type": "give a list",
    "model_type": "give a set of fields",
    "model_attributes_type": "give a set of fields",
    "dict_type": "give a set of fields",
    "string_type": "give text, in quotes if need be",
    "string_unicode": "the text holds a broken character; type it again",
    "string_too_short": "this can't be blank",
    "int_parsing": "give a whole number",
    "int_from_float": "give a whole number",
    "float_parsing": "give a number",
}
MOST_CHARACTERS = 5_000_000
MOST_VALUES = 100_000
MOST_DEPTH = 20
LONGEST_NUMBER = 1000


def parse(kind: type[S], data: object) -> S:
    """Validate a spec, or one section of it."""
    if not isinstance(data, dict):
        raise InputError("A spec is a set of fields, with at least models, tasks and profiles.")
    Size().add_all(data)
    try:
        return kind.model_validate(data)
    except ValidationError as invalid:
        # A mistyped field is also reported as a missing one, and the typo is the better clue.
        error, *rest = sorted(invalid.errors(), key=lambda error: error["type"] == "missing")
        others = (InputError(_fix(each, kind), field=_field(each)) for each in rest[:_MOST_ERRORS])
        raise InputError(_fix(error, kind), field=_field(error), others=others) from None


def load_spec(path: Path) -> Spec:
    try:
        with path.open("rb") as file:
            return spec_from_yaml(file.read(MOST_CHARACTERS + 1), name=path.name)
    except OSError as error:
        raise InputError(f"The spec {path} can't be read ({error.strerror}); check the path.") from None


def spec_from_yaml(text: str | bytes, *, name: str) -> Spec:
    Size().add(characters=len(text))
    try:
        data = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{name} is not valid YAML{line} ({error.problem}); fix that line.") from None
    except (yaml.YAMLError, ValueError):
        raise InputError(f"{name} is not a YAML spec; save it as UTF-8 text.") from None
    return parse(Spec, data)


def spec_data(spec: Spec) -> dict[str, Any]:
    """Only what the user chose, as plain data."""
    return spec.model_dump(mode="json", exclude_unset=True)


def as_yaml(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def sections_in(annotation: object) -> Iterator[type[Section]]:
    """The sections that a field of this type can hold."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in get_args(annotation):
        yield from sections_in(argument)


def _field(error: ErrorDetails) -> str:
    """Pydantic adds a task's kind to its place, and the type that it tried to a value's."""
    location = list(error["loc"])
    if location[:1] == ["tasks"]:
        location[2:3] = ["kind"] if error["type"].startswith("union_tag") else []
    named = (part for part in location if isinstance(part, int) or not ("[" in part or part.startswith("constrained-")))
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in named).removeprefix(".")


def _fields_at(root: type[Section], location: tuple[int | str, ...]) -> list[str]:
    candidates = [root]
    for part in location:
        if len(candidates) > 1:
            kinds = ((each, each.model_fields["kind"]) for each in candidates if "kind" in each.model_fields)
            candidates = [each for each, kind in kinds if part in get_args(kind.annotation)] or candidates
        elif field := candidates[0].model_fields.get(str(part)):
            candidates = list(sections_in(field.annotation)) or candidates
    return list(dict.fromkeys(field for each in candidates for field in each.model_fields))


def _fix(error: ErrorDetails, root: type[Section]) -> str:
    location, kind = error["loc"], error["type"]
    if kind == "value_error":
        return str(error["ctx"]["error"])
    if kind == "extra_forbidden":
        return f"there is no such field; {suggest(str(location[-1]), _fields_at(root, location[:-1]), most=20)}"
    if kind == "union_tag_not_found":
        return f"this field is required; {suggest('', TaskKind)}"
    if kind == "union_tag_invalid":
        return f"“{error['ctx']['tag']}” is not a kind of task; {suggest(error['ctx']['tag'], TaskKind)}"
    if kind in ("literal_error", "enum"):
        choices = str(error["ctx"]["expected"]).replace("'", "")
        return f"“{error['input']}” is not known to this version; use {choices}."
    if kind in ("int_parsing", "float_parsing") and "," in str(error["input"]):
        return f"{_FIXES[kind]} with no comma, such as {'1000' if kind == 'int_parsing' else '0.25 or 1000'}."
    fix = _FIXES.get(kind) or error["msg"].replace("Input should be", "it should be").lower()
    example = _EXAMPLES.get(str(location[-1])) if location else None
    return f"{fix}, such as {example}." if example else f"{fix}."


class _Loader(yaml.SafeLoader):
    """Refuses a doubled key, of which YAML would silently keep the last, and a spec that is over the size limits."""

    def __init__(self, stream: str | bytes) -> None:
        super().__init__(stream)
        self._size, self._depth = Size(), 0
        self._sizes: dict[yaml.Node, tuple[int, int]] = {}

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        """An alias counts as much as its anchor, so the size is known before anything is expanded."""
        size = self._size
        if self.check_event(yaml.AliasEvent):
            node = super().compose_node(parent, index)
            if node not in self._sizes:  # It is inside its own anchor, and so has no end.
                size.add(depth=MOST_DEPTH + 1)
            values, characters = self._sizes[node]
            size.add(values=values, characters=characters)
            return node
        values, characters = size.values, size.characters
        size.add(depth=self._depth)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(node, yaml.ScalarNode):
            size.add(values=0, characters=len(node.value))
        self._sizes[node] = (size.values - values, size.characters - characters)
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        """PyYAML lets Python's own errors through for a value that is not what its form or tag says."""
        if not isinstance(node, yaml.ScalarNode):
            return super().construct_object(node, deep)
        if node.tag.endswith(":str") or len(node.value) <= LONGEST_NUMBER:
            with suppress(ValueError, ArithmeticError, LookupError, AttributeError):
                return super().construct_object(node, deep)
        raise yaml.MarkedYAMLError(problem="a value can't be read without quotes", problem_mark=node.start_mark)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"“{key.value}” is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Writes a prompt as a block, the way a person would."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


@dataclass
class Size:
    """A running count of a spec with its aliases expanded, which raises as soon as it passes a limit."""

    values: int = 0
    characters: int = 0

    def add(self, *, values: int = 1, characters: int = 0, depth: int = 0) -> None:
        self.values += values
        self.characters += characters
        if depth > MOST_DEPTH:
            raise InputError(f"The spec is nested more than {MOST_DEPTH} deep; check its brackets and aliases.")
        for count, most, unit in (
            (self.values, MOST_VALUES, "values"),
            (self.characters, MOST_CHARACTERS, "characters"),
        ):
            if count > most:
                cause = f"The spec is over the limit of {most:,} {unit}, with any aliases written out"
                raise InputError(f"{cause}; use fewer aliases, and keep texts in a file that it names.")

    def add_all(self, value: object, *, depth: int = 0) -> None:
        self.add(characters=len(value) if isinstance(value, str | bytes) else 0, depth=depth)
        if isinstance(value, dict | list | tuple | set):
            for part in value:
                self.add_all(part, depth=depth + 1)
                if isinstance(value, dict):
                    self.add_all(value[part], depth=depth + 1)
