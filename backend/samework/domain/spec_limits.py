"""Size limits on a spec. They count what it comes to with its aliases expanded, which a few lines can make huge."""

from dataclasses import dataclass

from samework.domain.errors import InputError

MOST_CHARACTERS = 5_000_000
MOST_VALUES = 100_000
MOST_DEPTH = 20
LONGEST_NUMBER = 1000


@dataclass
class Size:
    """A running count, which raises as soon as it passes a limit."""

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
