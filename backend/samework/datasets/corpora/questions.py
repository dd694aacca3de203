"""Questions from Stack Exchange: ELQA, and tables of posts. Title and body make the item."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from samework.datasets.choices import Choices
from samework.datasets.corpora.items import finish_items
from samework.datasets.corpora.markup import plain_text, unescaped
from samework.datasets.numerals import score_on
from samework.datasets.table import Row, Table, quoted
from samework.domain.material import Item, ItemSet, Origin
from samework.domain.text import count_of, listed

_IDS = ("post_id", "id", "question_id", "qa_id")


@dataclass(frozen=True)
class Questions:
    """An author's name is credit, not a group, and a post's score is votes, not a grade. Neither is read."""

    title: str
    credit: str
    heading: str
    body: str
    telling: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        return f"questions from {self.title}"

    @property
    def landmarks(self) -> tuple[str, ...]:
        """Not a plain "title", which may well label a line above the header."""
        return tuple(column for column in (self.heading, self.body, *self.telling) if "_" in column)

    def recognises(self, columns: Collection[str]) -> bool:
        own = not self.telling or any(column in columns for column in self.telling)
        return own and self.heading in columns and self.body in columns and "text" not in columns

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        return {"id": next((column for column in _IDS if column in columns), "id"), "text": self.body}

    def read(self, table: Table, choices: Choices) -> ItemSet:
        id_column = self.fields(table.columns)["id"]
        table.require(id_column, self.body)
        # Each site numbers its own posts.
        posts: dict[tuple[str, str], tuple[Item, str]] = {}
        for row in table.rows:
            item = self._item(row, id_column, choices)
            if (key := (row["host"], item.id)) in posts:
                raise row.error(
                    id_column, f"{quoted(item.id)} is also the id of {posts[key][1]}; give each row its own."
                )
            posts[key] = item, row.place

        uses = Counter(post_id for _, post_id in posts)
        if shared := [quoted(post_id) for post_id, count in uses.items() if count > 1]:
            used = f"{count_of(len(shared), 'id')} ({listed(shared, most=3)})"
            table.notes.append(f"Posts on different sites share {used}; all are kept, each with its site in front.")
        items = [replace(i, id=f"{host}/{i.id}") if uses[i.id] > 1 else i for (host, _), (i, _) in posts.items()]
        finished = finish_items(items, table, score_column="human_score")
        return ItemSet(Origin(table.name, credit=self.credit, notes=tuple(table.notes)), finished, choices.scale)

    def _item(self, row: Row, id_column: str, choices: Choices) -> Item:
        text = "\n\n".join(filter(None, [unescaped(row[self.heading]), plain_text(row[self.body])]))
        if not text:
            raise row.error(self.body, "the question has no title and no body; fill it in or remove the row.")
        human_score = score_on(row, "human_score", choices.scale)
        writer = {column: row[column] for column in choices.attributes}
        return Item(row.required(id_column), text, human_score, row["assignment"], row["source_text"], writer)


_POSTS = "Stack Exchange posts, each by the author whom the file names, CC BY-SA"
ELQA = Questions("ELQA", f"ELQA (Behzad et al. 2022): {_POSTS}", "title", "body", ("original_post_id", "answers"))
STACK_EXCHANGE = Questions("Stack Exchange", _POSTS, "question_title", "question_body")
DATA_EXPLORER = Questions(
    "Stack Exchange", _POSTS, "title", "body", ("post_type_id", "owner_user_id", "answer_count", "tags")
)
