"""Age-of-acquisition norms: Kuperman's, in the layouts that were published, or a plain `word` and `aoa`."""

from collections.abc import Collection, Mapping

from samework.datasets.choices import Choices
from samework.datasets.corpora import Corpus
from samework.datasets.numerals import score
from samework.datasets.table import Row, Table, composed, quoted
from samework.domain.errors import InputError
from samework.domain.material import Norms
from samework.domain.text import count_of, listed

_CREDIT = "Age-of-acquisition ratings (Kuperman, Stadthagen-Gonzalez and Brysbaert 2012), for non-commercial use"
_RATING, _OWN, _LEMMA = "rating_mean", "aoa_kup", "aoa_kup_lem"
_OLDEST = 100


class Kuperman(Corpus[Norms]):
    title = description = "Kuperman's age-of-acquisition norms"
    landmarks = (_RATING, _OWN, _LEMMA)

    def recognises(self, columns: Collection[str]) -> bool:
        return "word" in columns and any(column in columns for column in self.landmarks)

    def fields(self, columns: Collection[str]) -> Mapping[str, str]:
        return {"aoa": next((column for column in self.landmarks if column in columns), _RATING)}

    def read(self, table: Table, choices: Choices) -> Norms:
        column = self.fields(table.columns)["aoa"]
        # The longer list has inflected forms, which were not rated themselves.
        if column == _OWN and _LEMMA in table.columns:
            table.notes.append("A word with no rating of its own has that of its dictionary form.")
        return _norms(table, column, fallback=_LEMMA, credit=_CREDIT)


class NormFile(Corpus[Norms]):
    description = "a file of word norms, since it has the columns “word” and “aoa”"
    landmarks = ("word", "aoa")

    def recognises(self, columns: Collection[str]) -> bool:
        return all(column in columns for column in self.landmarks)

    def read(self, table: Table, choices: Choices) -> Norms:
        return _norms(table, "aoa")


def _norms(table: Table, column: str, *, fallback: str = "", credit: str = "") -> Norms:
    table.require("word", column)
    rated: dict[str, tuple[str, float, str]] = {}
    unrated, cased = [], []
    for row in table.rows:
        written = composed(row.required("word"))
        word = written.lower()
        age = _age(row, column) or _age(row, fallback)
        if age is None:
            unrated.append(quoted(word))
            continue
        spelling, first, place = rated.setdefault(word, (written, age, row.place))
        if first != age:
            if spelling == written:
                raise row.error("word", f"{quoted(written)} has another age in {place}; keep one.")
            # "March" and "march" are two words, but replies are looked up in lower case.
            cased.append(quoted(word))
            if written == word:
                rated[word] = written, age, row.place
    if not rated:
        raise InputError(f"{table.name} gives no word an age; fill in column {quoted(column)}.")
    if unrated:
        table.notes.append(f"Skipped {count_of(len(unrated), 'word')} with no rating: {listed(unrated, most=3)}.")
    if cased:
        table.notes.append(f"Where a word is rated in two cases, the lower case counts: {listed(cased, most=3)}.")
    return Norms(table.origin(credit), tuple((word, age) for word, (_, age, _) in rated.items()))


def _age(row: Row, column: str) -> float | None:
    age = score(row, column)
    if age is not None and not 0 < age < _OLDEST:
        raise row.error(column, f"{age:g} is not an age in years; correct or clear it.")
    return age
