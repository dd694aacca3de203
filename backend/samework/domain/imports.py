"""Import options, and the keys under which imported responses are stored."""

from typing import Annotated

from pydantic import AfterValidator

from samework.domain.spec_fields import Name, Positive, ScaleEnds, Section, Text, no_repeats
from samework.domain.spec_tasks import TextMetrics
from samework.domain.task_types import TaskKind

SOURCE = "imported:"
"""With a random ending it is an import's source, which no endpoint and no other import has."""


def imported_key(metric: str) -> str:
    """The key of an import's scores. It has no version, since a given score has no reply to be read from again."""
    return f"{metric}/imported"


def comma_separated(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


class ImportOptions(Section):
    """What is None is worked out from the file. `columns` goes from our name to the file's; "" says it has none."""

    name: Name | None = None
    task: TaskKind | None = None
    scale: ScaleEnds | None = None
    margin: Positive | None = None
    metrics: TextMetrics | None = None
    attributes: Annotated[list[Name], AfterValidator(no_repeats)] | None = None
    columns: dict[Name, Text] = {}
    sheet: Name | None = None
    only: dict[Name, Text] = {}
    encoding: Name | None = None
