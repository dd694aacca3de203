"""Samework's own item file: `id`, `text`, what is known of the work, and the chosen columns about its writer."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

from samework.datasets.choices import HOW_TO_KEEP, Choices
from samework.datasets.corpora import Corpus
from samework.datasets.levels import levels_of
from samework.datasets.marks import MarkColumn
from samework.datasets.table import Table, quoted
from samework.domain.material import Item, ItemSet
from samework.domain.text import count_of, listed

_OPTIONAL = {
    "human_score": {"score", "mark", "rating", "overall"},
    "second_score": {"rater2", "sc2"},
    "assignment": {"prompt", "question", "instructions"},
    "source_text": {"passage", "reading"},
}
"""Each optional column, and words that other files call it by."""


class ItemFile(Corpus[ItemSet]):
    description = "a file of items, since it has a column “text”"
    landmarks = ("id", "text", *_OPTIONAL)

    def recognises(self, columns: Collection[str]) -> bool:
        return "text" in columns and ("id" in columns or "variant" not in columns or "item" not in columns)

    def read(self, table: Table, choices: Choices) -> ItemSet:
        table.require("id", "text")
        writer_columns = [column for column in table.columns if column in choices.attributes]
        unchosen = [column for column in table.columns if column not in (*self.landmarks, *writer_columns)]
        shared = cache(str)  # One copy of a text that many rows have, such as their assignment.
        scores = MarkColumn("human_score", choices.grades)
        seconds = MarkColumn("second_score", choices.grades)
        marked = [
            (
                Item(
                    id=item_id,
                    text=row.required("text"),
                    assignment=shared(row["assignment"]),
                    source_text=shared(row["source_text"]),
                    writer={column: shared(row[column]) for column in writer_columns},
                ),
                scores.add(row),
                seconds.add(row),
            )
            for item_id, row in table.identified()
        ]
        first = scores.read(table.notes, choices.scale, table.reading.grades)
        second = seconds.read(table.notes, first.scale, table.reading.grades)
        items = [replace(item, human_score=first.values[a], second_score=second.values[b]) for item, a, b in marked]
        if unchosen:
            table.notes.append(f"Left out {listed([*map(table.heading, unchosen)], most=20)}. {HOW_TO_KEEP}")
        _note_lookalikes(table, unchosen)
        finished = finish_items(items, table, score_column="human_score")
        return ItemSet(table.origin(), finished, first.scale, first.grades)


def finish_items(items: Sequence[Item], table: Table, *, score_column: str) -> tuple[Item, ...]:
    """Give the writers' answers one spelling each, and note what would weaken an audit of these items."""
    unscored = [quoted(item.id) for item in items if item.human_score is None]
    if unscored and score_column in table.columns:
        table.notes.append(f"No score is given for {count_of(len(unscored), 'item')}: {listed(unscored, most=3)}.")

    ids = defaultdict(list)
    for item in items:
        ids[item.assignment, item.text].append(quoted(item.id))
    if twins := [same for same in ids.values() if len(same) > 1]:
        more = f", as do {count_of(len(twins) - 1, 'more set')} of items" if len(twins) > 1 else ""
        table.notes.append(f"Items {listed(twins[0], most=3)} have the same text{more}.")

    levels = {
        column: levels_of(table.headings.get(column, column), (item.writer[column] for item in items), table.notes)
        for column in items[0].writer
    }
    return tuple(
        replace(item, writer={c: levels[c][answer] for c, answer in item.writer.items() if answer in levels[c]})
        for item in items
    )


def _note_lookalikes(table: Table, others: Sequence[str]) -> None:
    """A misnamed optional column is no error, but its loss would otherwise pass unseen."""
    for wanted, synonyms in _OPTIONAL.items():
        alike = get_close_matches(wanted, others, cutoff=0.8) or [c for c in others if synonyms & set(c.split("_"))]
        if alike and wanted not in {*table.columns, *table.waived}:
            table.notes.append(f"Column {table.heading(alike[0])} is not read; rename it “{wanted}” if it is that.")
