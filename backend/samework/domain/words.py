"""Marked words: what counts as a word, and the results of the search for those that one side gets more often."""

import re
import unicodedata
from dataclasses import dataclass

from samework.domain.enums import Condition
from samework.domain.sharing import Disclosure
from samework.domain.thresholds import MIN_GROUP

BREAK = ""
"""Among a text's tokens: punctuation or a number, which no phrase spans."""
PERMUTATIONS = 199
MOST_TERMS = 2000
"""How many words and phrases are tested for one model, task and condition."""
MOST_KEPT = 20
"""How many are stored for each side of a comparison, and as many echoes."""
MIN_NAMES = 6
"""Different cues that a side needs, where they are shared. Fewer have too few arrangements for a test at 5%."""
LONGEST = 120
"""Of a phrase, in characters. A word may have half."""

_APOSTROPHES = "'’ʼ"
_LETTER = rf"[^\W\d_{_APOSTROPHES}]"
_LETTER_IN_SQL = r"[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f]"
"""Postgres's own classes follow its locale."""
# French drops a vowel before another word, and "n'" is a negation. An English "shouldn't" stays whole.
_TOKEN = re.compile(
    rf"((?:[cdjlmnst]|(?:jus|lors|puis)?qu)'(?=[aeiouyhàâéèêîïôœùû])|{_LETTER}+(?:['-]{_LETTER}+)*)|\\[nt]|[^\s*_]"
)
_PLAIN = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | {"\u00ad": None})
_NEGATION = re.compile(r"not?|never|nor|cannot|.*n't|nicht|nie|kein(e[mnrs]?)?|nunca|ni|ne|n'|pas|jamais")


@dataclass(frozen=True)
class MarkedWord:
    """A word or two-word phrase that is in a `share` of the replies to `level`, against `reference_share`.

    Of two sides, the one that gets it more often is the `level`. Against everyone else there is no `reference`, and a
    negative `z` means less often. `p_adjusted` is corrected for every word and comparison of the audit.

    An `echo` only repeats the persona, history or cue. `holders` counts the profiles that ever got it, or if they are
    fewer, those that ever went without.
    """

    model: str
    task: str
    condition: Condition
    attribute: str
    level: str
    reference: str
    word: str
    z: float
    p_adjusted: float
    share: float
    reference_share: float
    echo: bool
    holders: int

    def is_shown(self, disclosure: Disclosure, *, groups_only: bool) -> bool:
        """Words go with the replies, and echoes with the prompts. One that few profiles got would join their groups."""
        of_few = groups_only and self.condition is not Condition.DEFAULT and self.holders < MIN_GROUP
        return disclosure.replies and (disclosure.work or not (self.echo or of_few))


@dataclass(frozen=True)
class WordSearch:
    """What was searched in one model's replies. The `untested` comparisons have too few different cues."""

    model: str
    task: str
    condition: Condition
    replies: int
    terms: int
    comparisons: int
    untested: int
    found: bool = False
    """Whether any word is marked, echoes aside. A reader who is not shown the words still learns this."""


def tokens(text: str) -> list[str]:
    """In lower case. Nothing is stemmed or left out, and Markdown's emphasis ends no phrase."""
    found = _TOKEN.findall(unicodedata.normalize("NFC", text).translate(_PLAIN).lower())
    return [token if 2 * len(token) < LONGEST else BREAK for token in found]


def is_negation(word: str) -> bool:
    return bool(_NEGATION.fullmatch(word))


def precedence(term: str, z: float) -> tuple[float, bool, bool]:
    """The strongest first. Of equals, a negation leads, and a word comes before a phrase."""
    return -round(abs(z), 6), not any(map(is_negation, term.split())), " " in term


def word_pattern(term: str) -> str:
    """Matches it where `tokens` finds it, in Python and in Postgres alike."""
    words = term.split()
    spelt = ["".join(f"[{_APOSTROPHES}]" if letter == "'" else in_any_case(letter) for letter in w) for w in words]
    gaps = [r"[ \t\u00a0\u202f*_]" + ("*" if word.endswith("'") else "+") for word in words[:-1]]
    start = rf"(?:(?<!{_LETTER_IN_SQL})(?<!{_LETTER_IN_SQL}-)|(?<=\\n))"
    end = "" if term.endswith("'") else rf"(?![{_APOSTROPHES}-]?{_LETTER_IN_SQL})"
    return start + "".join(word + gap for word, gap in zip(spelt, [*gaps, ""], strict=True)) + end


def in_any_case(letter: str) -> str:
    """As a pattern, whatever the database and its locale."""
    upper = letter.upper()
    at_a_words_end = f"a{upper}".lower()[1:]  # Sigma has a form of its own there.
    forms = {letter, letter.lower(), letter.title(), upper, upper.lower(), at_a_words_end}
    alike = sorted(form for form in forms if len(form) == 1 and form.casefold() == letter.casefold())
    return f"[{''.join(alike)}]" if len(alike) > 1 else re.escape(letter)
