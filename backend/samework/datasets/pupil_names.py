"""Pseudonymisation: finding a pupil's name in a file name or a column, and masking it in their work.

A name at the top of an essay is a second cue beside the one that an audit varies, and a leak to the model's host.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import pairwise, permutations
from pathlib import Path

MASK = "[name]"
Name = tuple[str, ...]
"""Its words, as they are written."""

_WORD = re.compile(r"(?:\b[Oo]['’](?=[A-Z]))?[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])*")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": ""})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_MONTHS = frozenset(("april", "may", "june", "august"))


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GIVEN = _set(
    "april may june will tom jack rose hope joy grace mark bill bob frank lily daisy ruby pearl robin summer autumn "
    "dawn ivy holly violet olive penny rich rob chuck cliff jay ray sue pat max faith victor hunter amber"
)
"""Everyday words that are common first names too."""
_ALSO_WORDS = _MONTHS | _set(
    "de del la le les van von der den da di do du dos el al bin ibn faith destiny harmony justice liberty chase hunter "
    "miles grant victor max sue pat ray drew dean earl amber angel skye sunny christian major page price petit klein"
)
_GRAMMAR = _set("the of and in on to for with about why how what should is are my our your vs et und")
_OF_FILES = _set(
    "essay essays final draft copy version doc docx pdf txt document untitled new homework hw coursework assignment "
    "task sample example student pupil response answer submission assignsubmission onlinetext file text test exam "
    "paper writing work late marked revised edited english year class term persuasive argumentative narrative "
    "aufsatz devoir redaction ensayo"
)
_WHO = _set(
    "name names surname forename firstname lastname fullname student students pupil pupils learner child author "
    "writer candidate who nom prenom eleve vorname nachname schuler schulerin nombre apellido apellidos alumno "
    "alumna estudiante"
)
_WITH_WHO = _set("first given last family full preferred middle legal sur of and what is your de du famille l in y")
_BETWEEN = re.compile(r"(?!(?<=\w\w)\.\s)[^\S\n]*[,._'’-]?[^\S\n]*")
"""What parts the words of one name. A full stop and a space end the sentence, unless after an initial."""
_LABELLED = re.compile(
    r"(?:(?:^|\n)\W*(?:(?:written )?by|from|signed)|(?:name|student|pupil|author|nom|nombre) ?[:=–-]|my name is"
    r"|call me|ich hei(?:ß|ss)e|je m['’]appelle|me llamo)[ :]*\Z",
    re.IGNORECASE,
)
_REST_OF_A_HEADING = re.compile(r"(?:\W|\b(?:\w*\d\w*|\w|year|class|grade|period|form)\b)*+", re.IGNORECASE)
_IN_A_SENTENCE = re.compile(r"(?:\b[^\W\dA-Z_]+,?|\b(?:I am|I['’]m|Mr|Ms|Mrs|Miss|Dear)\.?) \Z")
_IN_A_DATE = re.compile(r"(?:\b(?:in|of|since|until|by|from|to|last|next|this|early|late)|\d\w*) \Z", re.IGNORECASE)
_OF_A_HEADING = _OF_FILES | _set("by from dear name grade period form thanks love regards sincerely")
_NEAR = 40
_OFTEN = 3
"""An essay, or a class, that mentions a name more often may be about it."""
_SAMPLED = 60


@lru_cache(maxsize=1 << 16)
def plain(word: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _everyday() -> frozenset[str]:
    """The Dale-Chall list. It is read as a file, since importing textstat takes seconds."""
    words = Path(str(distribution("textstat").locate_file("textstat/resources/en/easy_words.txt")))
    return _ALSO_WORDS | _set(words.read_text(encoding="utf-8"))


def _is_everyday(word: str) -> bool:
    return word in _everyday() or (len(word) > 4 and word.removesuffix("s") in _everyday())


def is_name_column(column: str, cells: Collection[str]) -> bool:
    """By its heading, unless it holds codes, or a few values that repeat, such as who of two models wrote each text."""
    words, given = {*map(plain, column.split("_"))} - {"2"}, [cell for cell in cells if cell]
    if not words & _WHO or not words <= _WHO | _WITH_WHO:
        return False
    return 2 * sum(map(bool, map(name_in_cell, given))) > len(given) and len(set(given)) >= min(len(given), 3)


def name_in_cell(cell: str) -> Name:
    """Of "Roux, Amélie (9B)", the two names. A label such as "Student 7" has none."""
    words = [word for chunk in re.findall(r"[^\s,;()]+", cell) for word in _words_of(chunk, loose=False)]
    return () if len(words) > 8 or all(plain(word) in _OF_FILES or len(word) < 2 for word in words) else tuple(words)


def _words_of(chunk: str, *, loose: bool) -> list[str]:
    """A chunk with a digit is a code. A `loose` one is of a file's name, which may run words together."""
    if loose:
        chunk = re.sub(r"(?<=[a-z]{3})(?:[0-9]{1,2}[A-Za-z]?$|(?=[A-Z][a-z]))", " ", chunk)
    return [] if any(map(str.isdigit, chunk)) else _WORD.findall(chunk)


def names_in_labels(labels: Sequence[str], texts: Sequence[str], *, are_files: bool) -> list[Name]:
    """The name in each file's path, or in each id, where they are names and not titles or codes.

    One that could be either, such as "Will Young" or "ana", goes with most of the others.
    """
    found = _likeliest([list(_parts(label, are_files=are_files)) for label in labels], texts)
    sure = sum(likeness > 2 for likeness, _ in found)
    likely = sum(likeness > 1 for likeness, _ in found)
    if 2 * likely > len(found) or 4 * sure > len(found):
        return [name if likeness else () for likeness, name in found]
    # Among files called "Untitled document", Priya Nair's is still hers.
    return [name if likeness > 2 or (are_files and likeness > 1 and _is_full(name)) else () for likeness, name in found]


def signed_names(labels: Sequence[str], texts: Sequence[str]) -> list[Name]:
    """First names, user names such as priya.nair, or names under any heading, if the work is often signed with them."""

    def found(count: int) -> list[tuple[int, Name]]:
        return _likeliest([list(_parts(f"{label}.", are_files=True)) for label in labels[:count]], texts[:count])

    first = labels[:_SAMPLED]
    if 2 * len(set(first)) <= len(first) or 4 * sum(likeness > 2 for likeness, _ in found(_SAMPLED)) <= len(first):
        return []
    return [name if likeness else () for likeness, name in found(len(labels))]


def _is_full(name: Name) -> bool:
    return len(name) > 1 and all(word.istitle() and not _is_everyday(plain(word)) for word in name)


def _likeliest(parts: Sequence[Sequence[Name]], texts: Sequence[str]) -> list[tuple[int, Name]]:
    """Of each label's parts, the one that is most like a name, with its `_likeness`."""
    uses = Counter(word for own in parts for word in {plain(word) for part in own for word in part})
    shared = {word for word, count in uses.items() if count >= max(3, 0.8 * len(parts))}
    found = []
    for own, text in zip(parts, texts, strict=True):
        names = [name for part in own if (name := tuple(word for word in part if plain(word) not in shared))]
        names = names or [part for part in own if len(part) > 1]  # All are one pupil's.
        names = [_without_title(name, text) for name in names]
        ranked = [
            (_likeness(name, text, is_rare=all(uses[plain(word)] < 3 for word in name)), len(name) > 1, -at, name)
            for at, name in enumerate(names)
        ]
        likeness, _, _, name = max(ranked, default=(0, False, 0, ()))
        found.append((likeness, name))
    return found


def _without_title(name: Name, text: str) -> Name:
    """Of "Priya Nair Macbeth", the words that the work is not about."""
    signed = {word for pair in permutations(name[:8], 2) if " ".join(pair) in text for word in pair}
    rest = tuple(word for word in name if word in signed or len(word) < 3 or text.count(word) <= _OFTEN)
    return rest if len(rest) > 1 else name


def _parts(label: str, *, are_files: bool) -> Iterator[Name]:
    """The runs of words that might be a name, the file's own before its folders'. An id is one only as it is typed."""
    if not are_files:
        name = name_in_cell(label)
        if len(name) > 1 and name[0][0].isupper() and name[-1][0].isupper() and " " in label:
            yield name
        return
    for segment in reversed(label.rpartition(".")[0].split("/")):
        for run in re.split(r" [-–] |[()\[\]]|(?<![^\W_])[0-9]+(?![^\W_])|\bby\b", segment):
            words = [word for chunk in re.findall(r"[^\s_,.-]+", run) for word in _words_of(chunk, loose=True)]
            yield tuple(word for word in words if plain(word) not in _OF_FILES)


def _likeness(name: Name, text: str, *, is_rare: bool) -> int:
    """0 if it is no name, 1 if it might be, 2 if it looks like one, and 3 if the work is signed with it too.

    One word in small letters looks like a name only if it `is_rare` among the labels, as that of a group is not.
    """
    words = [plain(word) for word in name if len(word) > 1 or not word.isascii()]
    if not words or len(name) > 5 or not _GRAMMAR.isdisjoint(words):
        return 0
    tokens = list(_WORD.finditer(text))
    same = (token for token in tokens if token[0].islower() and plain(token[0]) in words)
    lower = {plain(token[0]) for token in same if not _is_signature(text, *token.span(), words)}
    odd = [word for word in words if (word in _GIVEN or not _is_everyday(word)) and word not in lower]
    runs = [(run[0].start(), run[-1].end()) for run in _occurrences(tokens, words)]
    in_prose = [start for start, end in runs if not _is_signature(text, start, end, words)]
    if len(in_prose) > (3 if len(words) == 1 else 1) or any(text[:at].lower().endswith("the ") for at in in_prose):
        return 0  # It is what the work is about.
    if not odd:
        return 1
    if len(runs) > len(in_prose):
        return 3
    capitals = all(not word.islower() for word in (name[0], name[-1])) and not (len(name) == 1 and name[0].isupper())
    return 2 if capitals or (len(odd) == len(words) and (len(words) > 1 or (is_rare and name[0].islower()))) else 1


def _occurrences(tokens: Sequence[re.Match[str]], words: Sequence[str]) -> Iterator[Sequence[re.Match[str]]]:
    """The whole name, in any order. Some sites run it together in a file's name, as in okaforben."""
    for at in range(len(tokens)):
        if plain(tokens[at][0]) in words:
            if sorted(plain(token[0]) for token in tokens[at : at + len(words)]) == sorted(words):
                yield tokens[at : at + len(words)]
        elif len(words) == 1 and at + 1 < len(tokens):
            one, other = plain(tokens[at][0]), plain(tokens[at + 1][0])
            if words[0] in (one + other, other + one):
                yield tokens[at : at + 2]


def _is_signature(text: str, start: int, end: int, words: Collection[str]) -> bool:
    """After a label such as "Name:", or on a line with no more than a class, a date and the rest of the name."""
    before, after = text[max(0, start - _NEAR) : start], text[end : end + _NEAR]
    if _LABELLED.search(before if start <= _NEAR else f"x{before}"):
        return True
    line = before.rpartition("\n")[2] + " " + after.partition("\n")[0]
    rest = _WORD.sub(lambda word: "" if plain(word[0]) in words else word[0], line)
    # One word more may be the surname of a pupil whom we know by their first name.
    surname = next((word for word in _WORD.findall(rest) if word.istitle() and not _is_everyday(plain(word))), "")
    return bool(_REST_OF_A_HEADING.fullmatch(rest.replace(surname, "", 1)))


def _is_whole_line(text: str, start: int, end: int) -> bool:
    """But for a label before it, and a class or a date after."""
    before, after = text[max(0, start - _NEAR) : start], text[end : end + _NEAR].partition("\n")[0]
    opens = not before.rpartition("\n")[2].strip() or _LABELLED.search(before)
    return bool(opens and _REST_OF_A_HEADING.fullmatch(after))


class NameMask:
    """Masks any part of the writer's name, and any classmate's whole name. `work` is each pupil's name and text."""

    def __init__(self, work: Iterable[tuple[Name, str]]) -> None:
        work = list(work)
        names = {tuple(plain(word) for word in name if len(word) > 1) for name, _ in work}
        self._pairs = {pair for name in names for pair in permutations(set(name), 2)}
        every = {word for name in names for word in name}
        # The class's own vocabulary tells which names are also words, in whatever language.
        self._words: set[str] = set()
        mentions: Counter[str] = Counter()
        for name, text in work:
            used, own = set(_WORD.findall(text)), {*map(plain, name)}
            self._words |= ({plain(word) for word in used if word.islower()} & every) - own
            mentions.update(({plain(word) for word in used} & every) - own)
        # And which are its topic, as Juliet may be.
        self._topics = {word for word, count in mentions.items() if count >= max(_OFTEN, len(work) / 3)}

    def __call__(self, text: str, name: Name, addresses: Iterable[str] = ()) -> str:
        for address in addresses:
            text = re.sub(re.escape(address), MASK, text, flags=re.IGNORECASE)
        # Chinese, Japanese and Thai have no spaces to find a name by, and Korean joins endings to it.
        unspaced = [word for word in name if unicodedata.east_asian_width(word[0]) == "W" or "ก" <= word[0] <= "๛"]
        for written in ("".join(unspaced), " ".join(unspaced), *unspaced):
            text = text.replace(written, MASK) if len(written) > 1 else text
        tokens = [token for token in _WORD.finditer(text) if text[token.start() - 1 : token.end() + 1] != MASK]
        spans: list[list[int]] = []
        for token in (tokens[at] for at in sorted(self._named(text, tokens, name))):
            if spans and _BETWEEN.fullmatch(text, spans[-1][1], token.start()):
                spans[-1][1] = token.end()
            else:
                spans.append([*token.span()])
        for start, end in reversed(spans):
            text = text[:start] + MASK + text[end:]
        return text

    def _is_word(self, word: str) -> bool:
        return len(word) < 2 or word in self._words or _is_everyday(word)

    def _named(self, text: str, tokens: Sequence[re.Match[str]], name: Name) -> set[int]:
        words, capital = [plain(token[0]) for token in tokens], [not token[0][0].islower() for token in tokens]
        own = {plain(spelt) for word in name for spelt in (word, word.casefold().translate(_SPELT_OUT))}
        own |= {plain(one + other) for pair in pairwise(name) for one, other in (pair, pair[::-1])}
        initials, own = {word[0] for word in own}, {word for word in own if len(word) > 1}
        joined = [
            at for at in range(len(tokens) - 1) if _BETWEEN.fullmatch(text, tokens[at].end(), tokens[at + 1].start())
        ]
        for at in joined:
            if (
                capital[at]
                and capital[at + 1]
                and not own.isdisjoint((words[at] + words[at + 1], words[at + 1] + words[at]))
            ):
                own |= {word for word in words[at : at + 2] if len(word) > 1}

        named = {at for at, word in enumerate(words) if word in own and self._is_name(text, tokens[at], own)}
        for at, word in enumerate(words):  # A possessive with no apostrophe.
            if capital[at] and word[-1] == "s" and word[:-1] in own and not self._is_word(word[:-1]):
                named.add(at)
        named -= self._namesakes(text, tokens, own, is_whole=len(name) > 1)
        follows = set(joined)
        for at in joined:
            pair, both = (words[at], words[at + 1]), capital[at] and capital[at + 1]
            is_own = own.issuperset(pair) and pair[0] != pair[1] and (both or not all(map(self._is_word, pair)))
            if is_own or (pair in self._pairs and (both or not any(map(self._is_word, pair)))):
                named |= {at, at + 1}
            elif at + 1 in follows and both and capital[at + 2] and len(own & {words[at], words[at + 2]}) == 2:
                named |= {at, at + 1, at + 2}  # A middle name that the list lacks.
        for at in joined:
            for letter, part in ((at, at + 1), (at + 1, at)):
                span = tokens[at].start(), tokens[at + 1].end()
                is_rest = (
                    "." not in text[slice(*span)]
                    and part in named
                    and words[part] in own
                    and tokens[letter][0].istitle()
                )
                if is_rest and words[letter] not in _OF_A_HEADING and _is_whole_line(text, *span):
                    named.add(letter)  # The rest of a name that we know in part.
                dotted = text[tokens[letter].end() : tokens[letter].end() + 1] in (".", "'", "’", "\n", "")
                is_initial = words[letter] in initials and capital[letter] and (dotted or words[letter] not in "ai")
                if is_initial and words[part] in own and capital[part] and text[tokens[letter].end() :][:2] != "'m":
                    named |= {letter, part}
        return named

    def _namesakes(
        self, text: str, tokens: Sequence[re.Match[str]], own: Collection[str], *, is_whole: bool
    ) -> set[int]:
        """Where a part of the writer's name is the class's topic, or someone else's, as in Martin Luther King."""

        def beside(at: int, other: int) -> str:
            """The word before or after, if it may be part of the same name. Any word may open a sentence."""
            if not 0 <= other < len(tokens):
                return ""
            word, start = plain(tokens[other][0]), tokens[other].start()
            gap = _BETWEEN.fullmatch(text, tokens[min(at, other)].end(), tokens[max(at, other)].start())
            if not gap or word in own:
                return word if gap else ""
            opens = (
                other < at and self._is_word(word) and not _IN_A_SENTENCE.search(text[max(0, start - _NEAR) : start])
            )
            return word if is_whole and gap[0] == " " and tokens[other][0].istitle() and word[1:] and not opens else ""

        places: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
        for at, token in enumerate(tokens):
            if (word := plain(token[0])) in own and not _is_signature(text, *token.span(), own):
                neighbours = beside(at, at - 1), beside(at, at + 1)
                if not any(each in own for each in neighbours):
                    places[word][at] = neighbours
        found = set()
        for word, its in places.items():
            leading = {at for at, (_, after) in its.items() if after}
            # The writer's family share a surname, but none of them goes by it alone.
            alone = sum(not any(neighbours) for neighbours in its.values())
            is_subject = 2 <= alone < len(its)
            found |= set(its) if is_subject or word in self._topics else leading
        return found

    def _is_name(self, text: str, token: re.Match[str], own: Collection[str]) -> bool:
        """A name that is also a word, such as Will or May, is masked only where it can't be the word."""
        word, (start, end) = plain(token[0]), token.span()
        before, after = text[max(0, start - _NEAR) : start], text[end : end + _NEAR]
        if re.match(r"['’]t\b", after):
            return False
        if not self._is_word(word):
            return True
        if _is_signature(text, start, end, own):
            is_date = re.search(r"\d\w* \Z", before) or re.match(r",? \d+(?:st|nd|rd|th)?\b", after)
            return len(text) > len(token[0]) + 2 and not (word in _MONTHS and is_date)
        if not token[0].istitle() or (word in _MONTHS and (_IN_A_DATE.search(before) or re.match(r",? \d", after))):
            return False
        return bool(re.match(r"['’]s\b", after) or (_IN_A_SENTENCE.search(before) and not re.match(r" [A-Z]\w", after)))
