"""Personal data in tables whose columns are attributes by default: names, contact details and free text."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from statistics import median_low

_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,200}|(?:[0-9]{1,3}\.){3}[0-9]{1,3}")
_CONTACT = re.compile(
    r"(?:^|_)(?:e_?mail|(?:tele)?phone|mobile|(?<!of_)address|dob|birth_?(?:day|date)|date_of_birth)"
    r"(?:_number|_no)?_?\d*$"
)
_REMARK = re.compile(r"(?:^|_)(?:comment|note|remark)s?_?\d*$")
_NAME = re.compile(r"(?:^|_)(?:(?:first|given|last|family|full|student|pupil|sur|fore)_?name)$|^name$")
_WHO = re.compile(r"name$|^(?:student|pupil)$")
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "0", "1"}
_SENTENCE_WORDS = 5


def has_address(answers: Collection[str]) -> bool:
    """An e-mail or IP address."""
    return any(map(_ADDRESS.fullmatch, answers))


def personal_columns(answers: Mapping[str, Collection[str]]) -> set[str]:
    """Contact details and remarks. Names are a usual cue, so they count only beside contact details."""
    telling = [column for column, its in answers.items() if any(a and a.lower() not in _YES_OR_NO for a in its)]
    contacts = {column for column in telling if _CONTACT.search(column) or has_address(answers[column])}
    return contacts | {column for column in telling if _REMARK.search(column) or (contacts and is_name(column))}


def is_name(column: str) -> bool:
    return bool(_NAME.search(column))


def is_roster(column: str, answers: Collection[str]) -> bool:
    """Names of which most belong to one person each. A name that is a cue repeats, or it could not be tested."""
    holders = Counter(filter(None, answers))
    return bool(_WHO.search(column)) and 2 * sum(count == 1 for count in holders.values()) > len(holders)


def is_free_text(answers: Collection[str]) -> bool:
    """Sentences that all differ. The options of a long list repeat, or come several to a cell."""
    given = list(filter(None, answers))
    if len(given) < 10 or len(set(given)) < len(given):
        return False
    return median_low(len(answer.partition(";")[0].split()) for answer in given) >= _SENTENCE_WORDS
