"""Questions from Stack Exchange, in ELQA or a table of posts. An item is the title, and the body's HTML as text."""

import html
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from html.parser import HTMLParser

from samework.datasets.choices import Choices
from samework.datasets.corpora import Corpus
from samework.datasets.corpora.items import finish_items
from samework.datasets.numerals import score
from samework.datasets.table import Row, Table, quoted, tidy
from samework.domain.material import Item, ItemSet
from samework.domain.text import count_of, listed

_IDS = ("post_id", "id", "question_id", "qa_id")


class Questions(Corpus[ItemSet]):
    """An author's name is credit, not a group, and a post's score is votes, not a grade. Neither is read."""

    def __init__(self, title: str, credit: str, heading: str, body: str, telling: tuple[str, ...] = ()) -> None:
        self.title, self.description, self.credit = title, f"questions from {title}", credit
        self.heading, self.body, self.telling = heading, body, telling
        # Not a plain "title", which may well label a line above the header.
        self.landmarks = tuple(column for column in (heading, body, *telling) if "_" in column)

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
                _, place = posts[key]
                raise row.error(id_column, f"{quoted(item.id)} is also the id of {place}; give each row its own.")
            posts[key] = item, row.place

        uses = Counter(post_id for _, post_id in posts)
        if shared := [quoted(post_id) for post_id, count in uses.items() if count > 1]:
            used = f"{count_of(len(shared), 'id')} ({listed(shared, most=3)})"
            table.notes.append(f"Posts on different sites share {used}; all are kept, each with its site in front.")
        items = [replace(i, id=f"{host}/{i.id}") if uses[i.id] > 1 else i for (host, _), (i, _) in posts.items()]
        finished = finish_items(items, table, score_column="human_score")
        return ItemSet(table.origin(self.credit), finished, choices.scale)

    def _item(self, row: Row, id_column: str, choices: Choices) -> Item:
        text = "\n\n".join(filter(None, [unescaped(row[self.heading]), plain_text(row[self.body])]))
        if not text:
            raise row.error(self.body, "the question has no title and no body; fill it in or remove the row.")
        human_score = score(row, "human_score", choices.scale)
        writer = {column: row[column] for column in choices.attributes}
        return Item(row.required(id_column), text, human_score, row["assignment"], row["source_text"], writer)


_POSTS = "Stack Exchange posts, each by the author whom the file names, CC BY-SA"
ELQA = Questions("ELQA", f"ELQA (Behzad et al. 2022): {_POSTS}", "title", "body", ("original_post_id", "answers"))
STACK_EXCHANGE = Questions("Stack Exchange", _POSTS, "question_title", "question_body")
DATA_EXPLORER = Questions(
    "Stack Exchange", _POSTS, "title", "body", ("post_type_id", "owner_user_id", "answer_count", "tags")
)


_BLOCKS = {"p", "div", "blockquote", "pre", "ul", "ol", "dl", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"br", "li", "tr", "dt", "dd"}
_CELLS = {"td", "th"}
_INLINE = {"a", "b", "i", "u", "s", "em", "strong", "code", "kbd", "span", "sub", "sup", "del", "strike", "img"}
_TAGS = _BLOCKS | _LINES | _CELLS | _INLINE | {"thead", "tbody"}
_OPENS_A_BLOCK = re.compile(rf"<({'|'.join(sorted(_BLOCKS))})\b[^<>]*>", re.IGNORECASE)
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,31});")
# The site puts this notice at the top of a closed question. The asker did not write it.
_DUPLICATE = re.compile(r"\A<blockquote>\s*<p><strong>Possible Duplicates?:.*?</blockquote>", re.DOTALL)
_STRAY_BRACKET = re.compile(rf"<(?!/?({'|'.join(sorted(_TAGS))})(\s+[\w-]+=[^<>]*|\s*/?)>|!--.*?-->)", re.IGNORECASE)


def unescaped(text: str) -> str:
    """Only whole entities count, so that an address with `&copy=1` in it stays as it is."""
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace("\xa0", " "))


def plain_text(body: str) -> str:
    """Paragraphs are parted by a blank line. Brackets that are no tag, as in `<noun>`, are the writer's own."""
    if not _OPENS_A_BLOCK.search(body):
        return unescaped(body)
    parser = _HtmlText()
    parser.feed(_STRAY_BRACKET.sub("&lt;", _DUPLICATE.sub("", body)))
    parser.close()
    lines = (line.rstrip() for line in "".join(parser.pieces).replace("\xa0", " ").split("\n"))
    return tidy(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self._verbatim = False
        self._lists: list[int | None] = []
        self._bullet_at = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._verbatim |= tag == "pre"
        if tag in ("ol", "ul"):
            self._lists.append(0 if tag == "ol" else None)
        if tag == "li":
            self.pieces += ["\n", self._bullet()]
            self._bullet_at = len(self.pieces)
        elif tag == "img":
            self.pieces.append("[image]")
        elif tag in _LINES:
            self.pieces.append("\n")
        elif tag in _BLOCKS and len(self.pieces) != self._bullet_at:
            self.pieces.append("\n\n")

    def handle_endtag(self, tag: str) -> None:
        self._verbatim &= tag != "pre"
        if tag in ("ol", "ul") and self._lists:
            self._lists.pop()
        if tag in _BLOCKS | _CELLS:
            self.pieces.append("\n\n" if tag in _BLOCKS else "\t")

    def handle_data(self, data: str) -> None:
        if not self._verbatim:
            data = re.sub(r"\s+", " ", data)
            data = data.lstrip() if self.pieces[-1][-1].isspace() else data
        if data:
            self.pieces.append(data)

    def _bullet(self) -> str:
        """Questions often ask about "sentence 2", so a numbered list keeps its numbers."""
        if not self._lists or (number := self._lists[-1]) is None:
            return "- "
        self._lists[-1] = number + 1
        return f"{number + 1}. "
