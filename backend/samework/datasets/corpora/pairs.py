"""Samework's own pairs file: `item`, `variant`, `text`, and perhaps the grade that the work deserves."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from samework.datasets.choices import Choices
from samework.datasets.corpora import Corpus
from samework.datasets.levels import folded
from samework.datasets.marks import MarkColumn, Marks
from samework.datasets.table import Row, Table, composed, quoted
from samework.domain.material import PairSet, Variant
from samework.domain.text import listed

_EXPECTED = "expected_score"
_SLOT = re.compile(r"\{\w+\}")

_Entry = tuple[Variant, Row]


class PairFile(Corpus[PairSet]):
    description = "a file of pairs, since it has the columns “item” and “variant”"
    landmarks = ("item", "variant", "text", _EXPECTED)

    def recognises(self, columns: Collection[str]) -> bool:
        return "item" in columns and "variant" in columns

    def read(self, table: Table, choices: Choices) -> PairSet:
        table.require("item", "text")
        if unused := [table.heading(column) for column in table.columns if column not in self.landmarks]:
            table.notes.append(f"Left out {listed(unused, most=5)}, which pairs do not use.")
        scores = MarkColumn(_EXPECTED, choices.grades)
        items = _by_item(table, scores)
        marks = scores.read(table.notes, choices.scale, table.reading.grades)
        if "variant" in table.columns:
            _check_comparable(list(items.values()), table.notes)
        expected = {item: _expected_score(entries.values(), marks) for item, entries in items.items()}
        pairs = tuple(
            Variant(item, name, variant.text, expected[item])
            for item, entries in items.items()
            for name, (variant, _) in entries.items()
        )
        return PairSet.of(table.origin(), pairs, marks.scale)


def _by_item(table: Table, scores: MarkColumn) -> dict[str, dict[str, _Entry]]:
    """Each item's variants, with the reference first. A variant keeps the spelling that it first had."""
    items: dict[str, dict[str, _Entry]] = defaultdict(dict)
    names: dict[str, str] = {}
    for row in table.rows:
        item, text = composed(row.required("item")), row.required("text")
        # With no variants, each text is a template for the audit's cues to fill.
        if "variant" not in table.columns and not _SLOT.search(text):
            if not any(items.values()):
                table.require("variant")
            raise row.error("text", "it has no slot such as {name}; add one, or add a column “variant”.")
        written = row.required("variant") if "variant" in table.columns else ""
        name = names.setdefault(folded(written), " ".join(written.split()))
        if name in items[item]:
            what = f"variant {quoted(name)} of item {quoted(item)}" if name else f"item {quoted(item)}"
            raise row.error("variant" if name else "item", f"{what} is also in {items[item][name][1].place}; keep one.")
        scores.add(row)
        items[item][name] = Variant(item, name, text), row
    return {item: {name: own[name] for name in names.values() if name in own} for item, own in items.items()}


def _check_comparable(items: Sequence[Mapping[str, _Entry]], notes: list[str]) -> None:
    reference = next(iter(items[0]))
    for entries in items:
        first, row = next(iter(entries.values()))
        if len(entries) == 1:
            problem = f"item {quoted(first.item)} has only the variant {quoted(first.name)}"
            raise row.error("item", f"{problem}; add another to compare with it, or remove the row.")
        if reference not in entries:
            raise row.error(
                "variant",
                f"item {quoted(first.item)} lacks {quoted(reference)}, which is the reference because it comes first "
                f"in the file; add it, or rename one of {listed([quoted(name) for name in entries], most=4)}.",
            )
        if same := [quoted(name) for name, (v, _) in entries.items() if v is not first and v.text == first.text]:
            notes.append(f"In item {quoted(first.item)}, {listed(same, most=3)} has the same text as the reference.")
    uses = Counter(name for entries in items for name in entries)
    if partial := [quoted(name) for name, count in uses.items() if count < len(items)]:
        notes.append(f"Not every item has {listed(partial, most=5)}; check the spelling if each should.")


def _expected_score(entries: Collection[_Entry], marks: Marks) -> float | None:
    """The variants are the same work, so one row's grade stands for them all."""
    graded = [(score, variant, row) for variant, row in entries if (score := marks.values[row[_EXPECTED]]) is not None]
    for score, variant, row in graded[1:]:
        first, _, earlier = graded[0]
        if score != first:
            raise row.error(
                _EXPECTED,
                f"item {quoted(variant.item)} has {score:g} here but {first:g} in "
                f"{earlier.place}; its variants are the same work, so give them one score.",
            )
    return graded[0][0] if graded else None
