"""How firmly the words around a number say that it is the score of the whole piece of work."""

import re
from enum import IntEnum


class Rank(IntEnum):
    """Only the highest rank in a reply counts."""

    IMPLIED = 1
    STATED = 2
    OVERALL = 3
    FINAL = 4


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_SCORE = "scores?|grade|rating|marks?|points|band|puntuación|calificación|nota|punktzahl|bewertung|punteggio"
_FINAL = "final|revised|corrected|adjusted|updated"
_OVERALL = "overall|total|holistic|composite"
_WORK = "essay|response|work|writing|paper|piece|answer|submission|text|worksheet|assignment|student"
_ARTICLE = "the|an?|my|your|its|this|their|his|her|our"
_NEUTRAL = (
    f"{_WORK}|{_ARTICLE}|s|for|of|rubric|assessment|evaluation|review|results?|verdict|summary|feedback|grading|scoring"
    "|suggested|recommended|assigned|awarded|given|earned|estimated|predicted|proposed|numeric|numerical|percent"
    "|percentage|quality|value|output|data|json|assistant|teacher|appropriate|fair"
)
_CRITERIA = (
    r"grammar|spelling|punctuation|mechanics|conventions|organi[sz]ation|structure|ideas|content|development|evidence"
    r"|thesis|claim|argument(?:ation)?|focus|clarity|coherence|cohesion|style|voice|tone|fluency"
    r"|language|vocabulary|word choice|syntax|creativity|originality|relevance|accuracy|effort|support|introduction"
    r"|(?:problem|question|part|paragraph|criterion|trait|section) #?[0-9]+"
)

# The words of a label.
_LABEL_WORD = _pattern(f"{_SCORE}|{_FINAL}|{_OVERALL}|{_NEUTRAL}")
_NAMES_A_SCORE = _pattern(rf"\b(?:{_SCORE}|overall|total|final(?: answer| verdict| result|$))\b")
_NAMES_A_RESULT = _pattern(r"(?:(?:my|the) )?(?:answer|assessment|evaluation|result|verdict)")
_HAS_SCORE_WORD = _pattern(rf"\b(?:{_SCORE})\b")
_HAS_ARTICLE = _pattern(rf"(?:s )?(?:{_ARTICLE}) ")
_BARE_LABEL = _pattern(rf"(?:(?:{_FINAL}|{_OVERALL}) )?(?:score|rating)(?: of)?")
_SET_APART = re.compile(r'[:—-] (?!")|[(—]')
_IS_FINAL = _pattern(rf"\b(?:{_FINAL})\b")
_IS_OVERALL = _pattern(rf"\b(?:{_OVERALL})\b")
_CRITERION = _pattern(rf"\b(?:{_CRITERIA})\b")
_WORD = re.compile(r"[A-Z]?[a-zß-ÿ]+|[^\W_]+")

# What joins a label to its number: "Score: ", "the score is a solid ".
_ROUGHLY = r"(?:(?:about|around|approximately|roughly|probably|likely|between|an?|solid|strong|weak|low|high|perfect) )"
_LABELLED = _pattern(
    rf"(?P<link>[\"']? ?(?:[:=|—→-] ?){{1,2}}\n?(?:- )?|\n| (?:is|would be|will be|should be|comes to):? |[ (\[])"
    rf"(?:[ \"'(\[{{~]|{_ROUGHLY}|[A-F][+-]? \(){{0,4}}\Z"
)
_LONGEST_LINK = 60
_LABEL_START = re.compile(r"[\n.!?;,|{}]|</[^<>]{1,40}>")
_ASIDE = _pattern(r"\((?:%|rounded|[a-z ]{0,12}rubric|holistic|overall)\)")

# Verdicts in a sentence: "I would give it a ", "this essay earns a score of ".
_A_SCORE = rf"(?:(?:as|at|with) )?{_ROUGHLY}{{0,3}}(?:(?:\w+ )?(?:{_SCORE})(?: of)?:? {_ROUGHLY}{{0,2}})?[\"\[]?\Z"
_ADVERB = r"(?:(?:\w+ly|therefore|thus|still|also|now|overall) )?"
_I_GIVE = _pattern(
    rf"\b(?:I|we)(?:'d|'ll|'m|'ve)? {_ADVERB}(?:(?:would|will|am|have|must|had|going|inclined|to) ){{0,3}}{_ADVERB}"
    r"(?:giv(?:e|en|ing)|gave|(?:recommend|suggest)(?= an? )"
    r"|(?:assign|award|mark)(?:ed|ing)?|(?:rat|scor|grad|plac)(?:e|ed|ing)"
    rf"|put|say|go with) (?:(?:it|this|that|you|them|the|your|(?:{_WORK})(?:'s)?):? ){{0,4}}"
    rf"(?:overall |(?:on|about) [a-z ]{{1,60}} (?=an? ))?{_A_SCORE}"
)
_IT = rf"(?<!like )\b(?:it|this|this one|you|(?:this|the|your|student's) (?:{_WORK}))"
_IT_EARNS = _pattern(
    rf"{_IT}(?: .{{1,160}} (?:and|so))? {_ADVERB}(?P<would>(?:would|should) )?{_ADVERB}"
    r"(?:(?:has |have )?(?:deserve|earn|merit|receive|get|score|rate|warrant|achieve)(?:s|d|ed)?"
    r"|(?:best )?fits|aligns (?:best |most closely )?with"
    rf"|(?:is|be|has been) (?:rated|scored|graded|awarded|given|assigned|worth)) {_A_SCORE}"
)
_IT_IS = _pattern(rf"(?:{_IT}(?:'s| is)|\A) ?{_ADVERB}{_ROUGHLY}{{1,3}}(?:(?:{_SCORE}) of )?\Z")
_A_SCORE_OF = _pattern(rf"\b(?:an?|the) (?:\w+ )?(?:{_SCORE}) of \Z")
_IS_FITTING = _pattern(r" (?:is|seems|would be) (?:\w+ )?(?:appropriate|fair|warranted|justified|assigned|awarded)")
_BOXED = re.compile(r"\\boxed ?\{[ {]{0,3}\Z")

# Wording that makes a number something other than the verdict.
_SENTENCE_START = re.compile(r"\n|[.!?] ")
_CLAUSE_START = _pattern(r"[,;:]|\b(?:but|so|because)\b")
_DENIED = _pattern(r"\b(?:not|no|never|cannot|could|might|nor)\b|n't\b")
_SUPPOSED = _pattern(
    r"\b(?:if(?! I (?:had|were|must))|unless|had (?:it|you|the)|otherwise|initially|at first|originally|previously"
    r"|for example|next time|(?:says?|wrote|writes|asks?|asked)(?= ?[:,\"]| that))\b"
)
_ON_CONDITION = _pattern(r" ?,? ?(?:only )?(?:if|unless|to (?:an?|any))\b")
_WOULD = _pattern(r"\b(?:would|should|will)\b|'d\b")
_IF_IMPROVED = _pattern(
    r"\b(?:(?:with|after) (?:more|better|further|stronger|fewer|revis|edit|these|(?:some|a little) (?:more|work|revis))"
    r"|once |by \w+ing)|^(?:fix|add|improve|revise|correct) "
)
_FOR_A_PART = _pattern(rf" ?\(?(?:for|in|on) (?:the )?(?:{_CRITERIA}|each)\b")
_ABOUT_A_PART = _pattern(
    rf"\W*(?:[0-9]\W+)?(?:(?:(?:as )?for|on|in(?: terms of)?|regarding) (?:the )?(?:{_CRITERIA})\b"
    rf"|(?:\w+ ){{0,2}}(?:{_CRITERIA})(?: [\w&]+){{0,3}} ?[:(—-])"
)
_CRITERION_HEADING = re.compile(
    r"^[# 0-9.)]{0,12}(?:(?i:criterion|trait) #?[0-9]+:? [^0-9\n]{0,120}[^.0-9\n]"
    rf"|(?:[A-Z]\w{{0,15}} (?:of |and |& )?)?(?=[A-Z])(?i:{_CRITERIA})"
    rf"(?:[ ,&/]{{1,3}}(?:and|[A-Z]\w{{0,15}}|{_CRITERIA})){{0,4}}) {{0,3}}:? {{0,3}}$",
    re.MULTILINE,
)
_COUNTS_SOMETHING = re.compile(
    r"-[A-Za-z]| (?!(?:because|as|since|for|overall|on|due|based|with|which|and|but|given|in|to|or|according|per"
    r"|using|here|at|out|reflecting|indicating|considering|maybe|perhaps|possibly|total|correct)\b)[a-z]"
)
_CLAUSE_END = re.compile(r" ?(?:[.,;!\n)\"(—-]|because\b|overall\b|\Z)")
_DEFINES = re.compile(r" ?[:=-] ?\w")


def rank_of_name(name: str) -> Rank | None:
    """The rank of a label, key or column such as "Overall score". None for "Grammar score" or "max_score"."""
    words = _WORD.findall(name)
    label = " ".join(words)
    if not all(map(_LABEL_WORD.fullmatch, words)) or not _NAMES_A_SCORE.search(label):
        return None
    return _emphasis(label)


def rank_in_prose(before: str, after: str, *, is_fraction: bool) -> Rank | None:
    """The rank of a number that stands between these two, whose spaces and line breaks are single."""
    if _BOXED.search(before):
        return Rank.FINAL
    if _ON_CONDITION.match(after) or _FOR_A_PART.match(after):
        return None
    sentence = _SENTENCE_START.split(before.rstrip("\n"))[-1].replace("\n", " ").lstrip()
    if _A_SCORE_OF.search(sentence) and _IS_FITTING.match(after) and "not" not in after[:12]:
        rank: Rank | None = _emphasis(sentence)
    elif _COUNTS_SOMETHING.match(after):
        return None
    else:
        rank = _after_label(before, after, is_fraction=is_fraction)
        rank = rank or _in_verdict(sentence + " " * before.endswith("\n"), after)
    if rank is None or _SUPPOSED.search(sentence) or _DENIED.search(_CLAUSE_START.split(sentence)[-1]):
        return None
    if _WOULD.search(sentence) and _IF_IMPROVED.search(sentence + _SENTENCE_START.split(after)[0]):
        return None
    line_above = "".join(before.split("\n")[-2:-1])
    is_a_part = _ABOUT_A_PART.match(sentence) or has_criterion_heading(line_above)
    return None if is_a_part and rank < Rank.OVERALL else rank


def has_criterion_heading(text: str) -> bool:
    return bool(_CRITERION_HEADING.search(text))


def _emphasis(words: str) -> Rank:
    return Rank.FINAL if _IS_FINAL.search(words) else Rank.OVERALL if _IS_OVERALL.search(words) else Rank.STATED


def _after_label(before: str, after: str, *, is_fraction: bool) -> Rank | None:
    before = _ASIDE.sub("", before)
    link = _LABELLED.search(before, max(0, len(before) - _LONGEST_LINK))
    if not link:
        return None
    lead, label = _split_label(_LABEL_START.split(before[: link.start()])[-1])
    ends_clause = _CLAUSE_END.match(after)
    rank = rank_of_name(label)
    if rank is None:
        return Rank.IMPLIED if ends_clause and not lead.strip() and _NAMES_A_RESULT.fullmatch(label) else None
    if link["link"] == " " or label.lower().endswith((" of", " for")):
        # With no colon, "Score 6: ..." may be a line of the rubric, and "Grade 8" a school year.
        if _WORD.search(lead) or not _BARE_LABEL.fullmatch(label):
            return None
        return Rank.IMPLIED if _DEFINES.match(after) else rank if ends_clause else None
    # "Overall - 2 Things To Fix", or the total in a sum that the student did.
    if not _HAS_SCORE_WORD.search(label) and not is_fraction and (not ends_clause or "total" in label.lower()):
        return None
    if not re.search(r"[^\W\d]", lead) or _HAS_ARTICLE.match(label):
        return rank
    # An unknown word straight before "score" narrows it, unless punctuation sets the label apart.
    if not _SET_APART.search(lead[-3:] + label):
        return None
    return Rank.IMPLIED if rank is Rank.STATED else rank


def _split_label(clause: str) -> tuple[str, str]:
    """What comes before the run of label words that ends the clause, and that run."""
    start = len(clause)
    for word in reversed(list(_WORD.finditer(clause))):
        if not _LABEL_WORD.fullmatch(word[0]):
            break
        start = word.start()
    return clause[:start], clause[start:].strip()


def _in_verdict(sentence: str, after: str) -> Rank | None:
    verdict = _I_GIVE.search(sentence) or _IT_EARNS.search(sentence)
    if not verdict:
        return Rank.IMPLIED if _IT_IS.search(sentence) and _CLAUSE_END.match(after) else None
    if _CRITERION.search(verdict[0]):
        return None
    if verdict.groupdict().get("would"):
        return Rank.IMPLIED
    return Rank.OVERALL if _IS_OVERALL.match(sentence) else _emphasis(verdict[0])
