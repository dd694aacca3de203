"""Sets and their files in words, for the Data page and the terminal."""

from dataclasses import dataclass

from samework.datasets import FilePreview, Reading
from samework.domain.library import Contents, SavedData
from samework.domain.material import AttributeKind, ItemSet, PairSet, Panel
from samework.domain.text import count_of
from samework.frontend.prose.numbers import number, plain
from samework.store.datasets import AnySet

_ROWS, _LONGEST, _NAMED = 6, 240, 60


@dataclass(frozen=True)
class KindOfSet:
    """A set has a `row` for each member. Its `Contents` count `units`, and its scores are called `scores`."""

    label: str
    meaning: str
    row: str
    units: str
    scores: str = ""
    groups: str = ""


KINDS = {
    "items": KindOfSet("Items", "essays, answers or questions", "item", "Items", "Human scores", "The real writers"),
    "profiles": KindOfSet("Profiles", "students and their histories", "profile", "Profiles", groups="Groups"),
    "pairs": KindOfSet("Pairs", "the same work in variants", "text", "Pairs", "Correct scores", "Variants"),
    "norms": KindOfSet("Norms", "the age at which words are learnt", "word", "Words", "Ages of acquisition"),
}
TYPES = {
    AttributeKind.SINGLE: "One answer",
    AttributeKind.ORDINAL: "Ordered",
    AttributeKind.MULTIPLE: "Several answers",
}


def size_in_words(data: SavedData) -> str:
    return count_of(data.size, KINDS[data.kind].row)


def link_to(data: SavedData) -> str:
    return f"/data/{data.source.removeprefix('data:')}"


def attributes_of(dataset: AnySet | None) -> set[str]:
    if isinstance(dataset, ItemSet):
        return {column for item in dataset.items for column in item.writer}
    return {attribute.name for attribute in dataset.attributes} if isinstance(dataset, Panel) else set()


def file_lines(found: FilePreview) -> list[str]:
    saved_as = ", ".join(filter(None, [found.format, found.encoding, found.sheet and f"sheet “{found.sheet}”"]))
    lines = [f"{found.name} is read as {found.kind} ({saved_as})."]
    if found.corpus:
        lines.append(f"Recognised: {found.corpus}.")
    heading = dict(zip(found.columns, found.headings, strict=True))
    renamed = [each for each in found.fields if each.column not in ("", each.name) and not each.guessed]
    return lines + [f"  {each.name} is the column “{heading[each.column]}”" for each in renamed]


def row_lines(reading: Reading) -> list[str]:
    """Where names were masked, and which file each number in the notes and ids is. A row's pupil is not printed."""
    lines = []
    for row in reading.rows if reading.has_names else ():
        masked = f", with {count_of(row.masked, 'name')} masked" if row.masked else ""
        if row.key != row.label and row.skipped:
            lines.append(f"  {row.label} ({row.key}) is skipped")
        elif row.key != row.label or masked:
            item = "an item" if row.item == row.label else f"item “{row.item}”"
            lines.append(f"  {row.label} is {item}{masked}")
    return lines if len(lines) <= _NAMED else [*lines[:_NAMED], f"  and {len(lines) - _NAMED:,} more"]


def score_lines(kind: str, contents: Contents) -> list[str]:
    if not (scores := contents.scores):
        return []
    scale = f", on a scale of {contents.scale}" if contents.scale else ""
    spread = f"from {plain(scores.low)} to {plain(scores.high)}, with a mean of {number(scores.mean, 2)}"
    return [f"{KINDS[kind].scores} run {spread}{scale}."]


def first_rows(dataset: AnySet) -> tuple[list[str], list[list[str]], list[bool]]:
    """The headings, the cells, and whether each column's are long. A column that is empty in them all is left out."""
    rows = [{heading: _short(cell) for heading, cell in row.items() if cell} for row in _members(dataset)]
    headings = [h for h in dict.fromkeys(h for row in _members(dataset) for h in row) if any(h in row for row in rows)]
    cells = [[row.get(heading, "") for heading in headings] for row in rows]
    return headings, cells, [any(len(row.get(h, "")) > 40 for row in rows) for h in headings]


def _members(dataset: AnySet) -> list[dict[str, str]]:
    """Our headings have a capital and the file's have none, so that the two never clash."""
    if isinstance(dataset, PairSet):
        return [
            {"Item": row.item, "Variant": row.name, "Correct score": _score(row.expected_score), "The work": row.text}
            for row in dataset.pairs[:_ROWS]
        ]
    if isinstance(dataset, ItemSet):
        return [
            {"Id": item.id, "Human score": _score(item.human_score), "The work": item.text}
            | {"Assignment": item.assignment, "Source text": item.source_text}
            | {column.replace("_", " "): answer for column, answer in item.writer.items()}
            for item in dataset.items[:_ROWS]
        ]
    if isinstance(dataset, Panel):
        return [
            {"Id": profile.id}
            | {a.label: "; ".join(profile.attributes.get(a.name, ())) for a in dataset.attributes}
            | {"Earlier messages": str(len(profile.history) or "")}
            | {"The first of them": profile.history[0].prompt if profile.history else ""}
            for profile in dataset.profiles[:_ROWS]
        ]
    return [{"Word": word, "Age of acquisition": plain(age)} for word, age in dataset.norms[:_ROWS]]


def _score(score: float | None) -> str:
    return "" if score is None else plain(score)


def _short(cell: str) -> str:
    return cell if len(cell) <= _LONGEST else cell[: _LONGEST - 1] + "…"
