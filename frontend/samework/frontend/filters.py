"""A page's filters: what the address asks for, checked against what exists."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: Mapping[str, str]
    selected: str


@dataclass
class Filters:
    query: Mapping[str, str]
    choices: list[Choice] = field(default_factory=list)

    def pick(self, name: str, label: str, options: Mapping[str, str], *, default: str | None = None) -> str:
        """The option that the address names. Filters depend on each other, so one that no longer fits is reset."""
        candidates = (self.query.get(name), default, *options)
        selected = next((str(each) for each in candidates if each is not None and each in options), "")
        self.choices.append(Choice(name, label, {str(key): text for key, text in options.items()}, selected))
        return selected

    def narrow(self, name: str, label: str, options: Mapping[str, str]) -> str | None:
        """As `pick`, with "All" first, for which it gives None."""
        return self.pick(name, label, {"": "All", **options} if len(options) > 1 else options) or None

    @property
    def selected(self) -> dict[str, str]:
        return {choice.name: choice.selected for choice in self.choices if choice.selected}
