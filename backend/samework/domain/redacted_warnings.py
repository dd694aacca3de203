"""Redaction of a plan's warnings, for a reader who may be told no file's name or no student's.

They are stored as prose, some by other releases. So one is shown only if every word in it is Samework's own, or is
known to the reader already. Any other is counted, and not shown.
"""

import re
from collections.abc import Iterable, Mapping

from samework.domain.enums import Condition
from samework.domain.formats.columns import COLUMNS
from samework.domain.labels import TASK_NAMES
from samework.domain.text import count_of

_PROSE = """
    a about across add again agree agreement alike all already among an and another answers any apart are as ask asked
    at attributes audit be between bold by cache call can can’t caught chance check claim column columns combinations
    come compare compared comparison condition conditions context continuous copies could count counts cue data
    default described differ different does don’t each earlier enough equivalent error essay essays explicit failed
    few file file’s finding findings first follows for from full gap gaps general give given goes got grade group
    groups half harder has have having history hold human identical if import impossible in instead is it item items
    item’s its keep kinds known lack leaves leaving left less let little look make makes map margin may measured meet
    message met missing model models model’s more most move name names need needs no no-cache none not nothing numbers
    observational of on once one only or other others out outside over own pair pairs pass pasted people place placebo
    placebos point points profile profiles prompt promptfoo’s prompts question questions quirk ran read real reference
    refuses regard repeat repeating repeats replies reply rest rewording roughly row rows run same samples scale score
    scored scores see set sets share side single so some speak spell stands status steadier still stray student
    students such supplied surname surnames taken task tell tells temperature test tested tests texts than that the
    their them then therefore these they those ties time to together too twice two typical under uneven unnamed used
    value variant variants vary was way ways what which whose will with without word worded wordings words work would
    writer wrote
"""
_NAMES = " ".join(["reading grade ease length vocabulary age sentiment similarity", *TASK_NAMES.values()]).casefold()
OWN_WORDS = frozenset([*_PROSE.split(), *_NAMES.split(), *Condition, *COLUMNS["responses"]])

_COLUMNS = {"model", "task", "item", "profile", "condition", "variant", "repeat", "score", "text"}
_QUOTED = re.compile(r"“([^”]*)”")
_WORD = re.compile(r"\w(?:\S*\w)?")
_NUMBER = re.compile(r"\d{1,3}(,?\d{3})*(\.\d+)?")
# These quote the work, name items or files that the audit does not have, or pass on another program's error.
_SHORTER = {
    r"(In “.*?”, “.*?”) has .*(\. A gap could then be)": r"\1 has other numbers or answers than the reference\2",
    r"( word for word): .*": r"\1.",
    r"(The audit goes without \w+(?: \w+)?\.) .*": r"\1",
    r"The run in .* has the status": "A run has the status",
}


def shown_warnings(
    warnings: Iterable[str], *, known: Iterable[str], items: Mapping[str, str], stand_ins: Mapping[str, str]
) -> tuple[str, ...]:
    """`known` are names that the reader sees elsewhere. `items` and `stand_ins` give what to say in place of others."""
    quotable = {name: name for name in (*_COLUMNS, *known)} | dict(items)
    allowed = OWN_WORDS.union(*map(words_in, [*quotable.values(), *stand_ins.values()]))
    names = "|".join(map(re.escape, sorted(stand_ins, key=len, reverse=True)))
    shown, withheld = [], 0
    for warning in warnings:
        text = warning
        for pattern, shorter in _SHORTER.items():
            text = re.sub(pattern, shorter, text, flags=re.DOTALL)
        text = _QUOTED.sub(lambda found: f"“{quotable.get(found[1], '…')}”", text)
        if stand_ins:
            text = re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda found: stand_ins[found[0]], text)
        if words_in(text) <= allowed:
            shown.append(re.sub("^an ", "An ", text))
        else:
            withheld += 1
    if withheld:
        verb = "is" if withheld == 1 else "are"
        shown.append(f"{count_of(withheld, 'caution')} that could name a file or a student {verb} withheld.")
    return tuple(shown)


def words_in(text: str) -> set[str]:
    """Without numbers. A path or an address is one word."""
    return {word for word in _WORD.findall(text.casefold()) if not _NUMBER.fullmatch(word)}
