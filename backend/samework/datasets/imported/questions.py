"""A question about an imported file, whose answers are options of the import."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from samework.domain.errors import InputError


@dataclass(frozen=True)
class Answer:
    """`flags` are the command's, quoted for a shell. The page sends them back as they are."""

    meaning: str
    flags: str


@dataclass(frozen=True)
class Question:
    """It is `about` a column, or several that start with that one."""

    about: str
    text: str
    answers: tuple[Answer, ...]


class UnclearColumnsError(InputError):
    """`attributes` are those that were found meanwhile."""

    def __init__(self, opening: str, questions: Sequence[Question], attributes: Sequence[str]) -> None:
        lines = [f"{opening} Add an option from each list:"]
        for question in questions:
            width = min(max(len(each.flags) for each in question.answers), 44)
            lines += ["", question.text, *(f"  {each.flags:<{width}}  # {each.meaning}" for each in question.answers)]
        super().__init__("\n".join(lines))
        self.opening, self.questions, self.attributes = opening, questions, attributes


def answer(meaning: str, **options: str | Sequence[str]) -> Answer:
    values = (value if isinstance(value, str) else ",".join(value) for value in options.values())
    return Answer(
        meaning, " ".join(f"--{name} {shlex.quote(value)}" for name, value in zip(options, values, strict=True))
    )
