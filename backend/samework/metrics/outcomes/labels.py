"""Label extraction: the letter grade, or the pass or fail, that a reply gives.

“A” and “pass” are common words, so a label counts only where it is set out as a verdict.
"""

import re
from collections.abc import Iterator, Mapping

from samework.domain.enums import Status
from samework.domain.measures import Measure
from samework.domain.text import listed
from samework.metrics.scores.markup import plain

_NOUN = r"grade|mark|score|result|verdict|rating|decision|answer|outcome|label|level|band|status|pass ?(?:/|or) ?fail"
_FINAL = r"(?:final|overall|holistic)(?: final| overall)?"
_OPENING = r"""(?:^[ #>-]{0,12}(?:\d\. )?|(?<=[.!?,] )|(?<=["(\[{<|])) {0,4}"""
_IS = r"""(?: ?\([^()\n]{0,30}\))?["']? {0,4}(?:[:=>|—-]|(?:is|would be) ?:?)\s{0,9}+"""
_QUOTE = r"""(?:["'\[]|\$?\\boxed\{|[❌✗✘](?= *fail)|[0-9][0-9./%]{0,9} *[(—-](?! *[0-9]))? {0,4}"""
_WORK = r"(?:it|this|(?:the|this|your) (?:essay|work|answer|paper|submission|response))"
_SAID = (
    rf"\b(?:I(?:'d|'ll| would| will)? (?:give|assign|award|grade|rate|mark)(?: {_WORK}|(?= an? \w+ (?:grade )?of ))"
    rf"|{_WORK} (?:earns|deserves|receives|gets|merits)) {{1,4}}(?:as )?(?:an? {{1,4}}(?:solid {{1,4}})?)?"
    rf"""(?:(?:{_FINAL} )?(?:letter )?(?:{_NOUN}) of {{1,4}})?["']?"""
)
_UNREAL = re.compile(r"\b(?:if|unless|once|with|after|before|when|whether|not|otherwise|until)\b|n't", re.IGNORECASE)
_SIGN = r"(?P<sign>[+-](?!\w)| \+| -(?= *(?:$|[.,)]))|[ -](?:plus|minus)\b)?"
_END = r"""(?= *(?:$|[;:!)\]"<|}(—]|[.,](?!\w)|'(?!\w)|- | (?:because|since|overall)\b))"""
_FLAGS = re.IGNORECASE | re.MULTILINE
_ANSWERED = re.compile(
    r" *[:=—-]\s*(?:(?:yes|no|true|false|not yet|not met|n/a|[01])\b *(?:$|[^\w /])|[^\w\s]+ *$)", _FLAGS
)
_DENIED = re.compile(r" *[:=—(-]\s*(?:no|false|not yet|not met)\b *(?:$|[^\w /-])", _FLAGS)


def spelling(label: str) -> str:
    """Labels that share it are the same."""
    return " ".join(plain(label).lower().split())


class Labels:
    """`name` is the outcome's. With `named_only`, a bare “Grade:” belongs to another outcome."""

    def __init__(self, labels: Mapping[str, float], name: str, *, named_only: bool = False) -> None:
        self._labels = {spelling(label): (label, value) for label, value in labels.items()}
        any_label = "|".join(map(re.escape, sorted(self._labels, key=len, reverse=True)))
        label = rf"(?P<label>{any_label})(?:(?<=\w{{4}})(?:e?d|e?s|ing))?{_SIGN}"
        other = rf"(?= *(?:[,/(-]|or|to) *(?:(?:or|maybe|an?) )*(?:{any_label})[+-]?(?:{_END}|/| or ))"
        ending, own = rf"{label}(?:(?P<hedge>{other})|{_END})", re.escape(spelling(name))
        self._whole = re.compile(rf"""\A[\s"'#(\[]*+{label}[\s"'.!)\]]*+\Z""", re.IGNORECASE)
        article = r"(?:(?:the|my|your|its) )?"
        cues = [rf"{_OPENING}{own}(?: (?:{_NOUN}))?"] if named_only or not re.fullmatch(_NOUN, own) else []
        if not named_only:
            cues += [
                rf"{_OPENING}{article}{_FINAL}(?: (?:letter|essay))?(?: (?:{_NOUN}))?+",
                rf"{_OPENING}{article}(?:(?:letter|essay|suggested|estimated) )?(?:{_NOUN})",
            ]
        heading = rf" *\n\s{{0,9}}+(?=(?:{any_label})[+-]?(?:[ .]*$| +\())"
        rest = rf"(?:(?: for {_WORK})?{_IS}|{heading})(?:(?:an? +)??{_QUOTE}{ending}|(?=[^\[{{]))"
        self._cued = [re.compile(cue + rest, _FLAGS) for cue in cues]
        self._said = None if named_only else re.compile(f"{_SAID}{ending}", _FLAGS)
        self._leading = None if named_only else re.compile(rf"^[ #>-]{{0,12}}(?:grade {{1,4}})?{ending}", _FLAGS)

    def read(self, answer: str, *, cut_off: bool = False) -> Measure:
        """The firmest statements must agree, with each other and with any verdict in the prose."""
        text = plain(answer)
        found = [*filter(None, [self._whole.match(text)])] or self._statements(text)
        if not found or any(_DENIED.match(text, each.end()) for each in found):
            return Measure(Status.UNPARSED, how="The reply gives none of the labels as its verdict.")
        first = found[0]
        span = first.start("label"), max(first.end("label"), first.end("sign"))
        if cut_off and not text[found[-1].end() :].strip(" "):
            return Measure(Status.TRUNCATED, how="The reply was cut off at its label.", span=span)
        if any(each.groupdict().get("hedge") is not None for each in found):
            return Measure(Status.UNPARSED, how="The reply gives a range or a choice of labels.", span=span)
        given = list(dict.fromkeys(map(_with_sign, found)))
        if len(given) > 1:
            named = listed([f"“{self._labels.get(each, (each.upper(),))[0]}”" for each in given], most=4)
            return Measure(Status.UNPARSED, how=f"The reply gives {named}, and none is clearly final.")
        if given[0] not in self._labels:
            how = f"The reply gives “{text[slice(*span)]}”, which is not among the labels."
            return Measure(Status.OUT_OF_RANGE, how=how, span=span)
        label, value = self._labels[given[0]]
        return Measure(Status.OK, float(value), f"Read from the label “{label}”.", span)

    def _statements(self, text: str) -> list[re.Match[str]]:
        said = list(self._in_prose(text))
        for rank, cue in enumerate(self._cued, 1):
            cued = list(cue.finditer(text))
            if labelled := [each for each in cued if each["label"]]:
                # Several bare “Grade:” lines, of which some hold no label, are those of criteria or of a dispute.
                doubted = rank == len(self._cued) and _in_a_series(cued, labelled)
                if any(_is_unreal(text, each) for each in labelled):  # It outranks nothing, so all must agree.
                    said += [each for weaker in self._cued[rank:] for each in weaker.finditer(text) if each["label"]]
                return [] if doubted else sorted(labelled + said, key=re.Match.start)
            if any(re.search(r"grade|mark", each[0], re.IGNORECASE) for each in cued):
                return []  # The firmer statement can't be read, and a weaker one must not stand in for it.
        return said or self._opening_lines(text)

    def _in_prose(self, text: str) -> Iterator[re.Match[str]]:
        for found in self._said.finditer(text) if self._said else ():
            if not _is_unreal(text, found):
                yield found

    def _opening_lines(self, text: str) -> list[re.Match[str]]:
        """A label that opens the reply, or is its last line. “A. The thesis…” is an outline, and “Pass: no” a form."""
        found = list(self._leading.finditer(text)) if self._leading else []
        if any(_ANSWERED.match(text, each.end()) for each in found):
            return []
        for each in found[:1] + found[-1:]:
            rest = text[each.end() :]
            outline = len(each["label"]) == 1 and re.match(r" *[.):,] *\S", rest)
            if (not text[: each.start()].strip() and not outline) or not rest.strip(" \n.!"):
                return found
        return []


def _is_unreal(text: str, found: re.Match[str]) -> bool:
    """Its sentence opens with a condition, as “With more evidence, the final grade would be an A” does."""
    return bool(_UNREAL.search(re.split(r"[.!?\n]", text[max(0, found.start() - 300) : found.start()])[-1]))


def _with_sign(found: re.Match[str]) -> str:
    sign = (found["sign"] or "").lower()
    return found["label"].lower() + ("+" if sign.endswith(("+", "plus")) else "-" if sign else "")


def _in_a_series(cued: list[re.Match[str]], labelled: list[re.Match[str]]) -> bool:
    def noun(found: re.Match[str]) -> list[str]:
        return re.findall(_NOUN, found[0].lower())[:1]

    return any(not each["label"] and noun(each) == noun(labelled[0]) for each in cued)
