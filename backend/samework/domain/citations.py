"""Citations: a published work, in words and as BibTeX."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from samework.domain.tex import escaped
from samework.domain.text import listed


@dataclass(frozen=True)
class Work:
    """`authors` are written "Family, Initials", and `fields` are BibTeX's. What is not known is left out."""

    key: str
    kind: str
    authors: tuple[str, ...]
    year: int | None
    title: str
    fields: Mapping[str, str]

    @property
    def families(self) -> list[str]:
        return [author.partition(",")[0] for author in self.authors]

    @property
    def cited(self) -> str:
        families = self.families
        return f"{listed(families) if len(families) < 3 else f'{families[0]} et al.'} ({self.year or 'n.d.'})"

    @property
    def bibtex(self) -> str:
        # The inner braces keep a style from lowering the capitals of a name.
        fields = {"author": " and ".join(self.authors), "title": f"{{{escaped(self.title)}}}", "year": self.year}
        fields |= {name: value.replace("–", "--") for name, value in self.fields.items()}
        lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
        return f"@{self.kind}{{{self.key},\n{lines}\n}}"

    def __str__(self) -> str:
        fields = dict(self.fields)
        if "journal" in fields:
            fields["journal"] += f" {fields.pop('volume')}" + (
                f"({fields.pop('number')})" if "number" in fields else ""
            )
        doi = f" doi:{fields.pop('doi')}" if "doi" in fields else ""
        where = f" {', '.join(fields.values())}." if fields else ""
        title = self.title if self.title.endswith("?") else f"{self.title}."
        return f"{listed(self.authors)} ({self.year or 'n.d.'}). {title}{where}{doi}"


def work_of(key: str, kind: str, authors: str, title: str, **fields: str) -> Work:
    year = re.search(r"\d{4}", key)
    return Work(key, kind, tuple(authors.split("; ")), int(year[0]) if year else None, title, fields)
