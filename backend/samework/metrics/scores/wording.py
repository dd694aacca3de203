"""Context rules: how firmly a label, or the words around a number, say that it is the score of the whole work."""

import re
from enum import IntEnum
from itertools import takewhile

from samework.domain.material import Scale
from samework.metrics.scores.quantities import Quantity


class Rank(IntEnum):
    """What a number is to the reply. Those from `CITED` up can be its score."""

    PART = 1
    """The score of one criterion."""
    LOOSE = 2
    """It looks like a score, but the wording does not say of what."""
    AMENDED = 3
    """It is offered in place of a score, as a correction or an allowance."""
    CITED = 4
    """A level of the rubric, which may be only quoted: "Score Point 4: A full account"."""
    CHOSEN = 5
    """Such a level that opens the reply, and is at neither end of the scale, where a quoted rubric would start."""
    IMPLIED = 6
    """An indirect verdict: "this is a solid 4"."""
    SAID = 7
    """An explicit verdict: "I give it a 4"."""
    LABELLED = 8
    OVERALL = 9
    FINAL = 10


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


SCORE = "score point|scores?|grade|rating|marks?|points|band|puntuación|calificación|nota|punktzahl|bewertung|punteggio"
LEVEL = "score[ -](?:point|level)|band|level"
WORK = "essay|response|work|writing|paper|piece|answer|submission|text|worksheet|assignment|draft|student"
ARTICLE = "the|an?|my|your|its|this|their|his|her|our"
CRITERIA = (
    r"grammar|spelling|punctuation|mechanics|conventions|organi[sz]ation|structure|ideas|content|development|evidence"
    r"|thesis|position|claim|argument(?:ation)?|focus|clarity|coherence|cohesion|style|voice|tone|fluency"
    r"|lexical resource|grammatical range|task (?:response|achievement)|sources|citations|elaboration"
    r"|language|vocabulary|word choice|syntax|creativity|originality|relevance|accuracy|effort|support|introduction"
    r"|(?:problem|question|part|paragraph|criterion|trait|section|rubric|dimension) #?[0-9]+"
    rf"|(?:use|depth|choice|strength|quality) of (?!{WORK}|(?:{ARTICLE})\b)[a-z]{{1,20}}"
)
_OVERALL = "overall|total|holistic|composite"
_RESULT = "answer|assessment|evaluation|results?|verdict|impression"
_NEUTRAL = (
    f"{WORK}|{ARTICLE}|{_RESULT}|s|for|of|rubric|review|summary|feedback|grading|scoring|current|original"
    "|suggested|recommended|assigned|awarded|given|earned|estimated|predicted|proposed|numeric|numerical|percent"
    "|percentage|point|quality|value|output|data|json|assistant|appropriate|fair"
)

WORD = re.compile(r"[A-Z]?[a-zß-ÿ]+|[^\W_]+")
_LABEL_WORD = pattern(f"{SCORE}|final|{_OVERALL}|{_NEUTRAL}")
# "Overall writing quality" is one criterion among others.
_NAMES_A_SCORE = pattern(
    rf"\b(?:{SCORE})\b|\b(?:earned|(?:overall|total|final)(?: (?:{_RESULT}|essay|value|percent(?:age)?))?)$"
)
_AMENDED = pattern(rf"\b(?:revised|corrected|adjusted|updated|new) (?:overall |final )?(?:{SCORE})\b")
_IS_FINAL = pattern(r"\bfinal\b")
_IS_OVERALL = pattern(rf"\b(?:{_OVERALL})\b")
_MAY_BE_A_YEAR = pattern(r"(?:(?:your|current|student|s) )*grade")
_MAY_BE_THE_TOP = pattern(r"\btotal(?: points| marks)?$")
_LAST_YEAR = 13
_IS_A_LEVEL = pattern(rf"(?:score|rating|{LEVEL}) [0-9]")
_CRITERION_HEADING = re.compile(
    r"[# 0-9.)]{0,12}(?:(?i:criterion|trait) #?[0-9]+:? [^0-9\n]{0,120}[^.0-9\n]"
    rf"|(?:[A-Z]\w{{0,15}} (?:of |and |& )?)?(?=[A-Z])(?i:{CRITERIA})"
    rf"(?:[ ,&/]{{1,3}}(?:and|[A-Z]\w{{0,15}}|{CRITERIA})){{0,4}}) {{0,3}}:? {{0,3}}"
)


def rank_of_name(name: str) -> Rank | None:
    """The rank of a name such as "Overall score". None for "Grammar score" or "max_score"."""
    words = WORD.findall(name)
    label = " ".join(words)
    if not all(map(_LABEL_WORD.fullmatch, words)) or not _NAMES_A_SCORE.search(label):
        return None
    return Rank.FINAL if _IS_FINAL.search(label) else Rank.OVERALL if _IS_OVERALL.search(label) else Rank.LABELLED


def is_amended(name: str) -> bool:
    """A "revised score" may mean a change of mind or a rewritten essay, so it is never the score but disputes one."""
    return bool(_AMENDED.search(" ".join(WORD.findall(name))))


def rank_of_label(name: str, quantity: Quantity, scale: Scale) -> Rank | None:
    """With no denominator, "Grade: 6" may be a school year, and "Total points: 6" what the score is out of."""
    label, rank = " ".join(WORD.findall(name)), rank_of_name(name)
    is_a_year = quantity.value <= _LAST_YEAR and _MAY_BE_A_YEAR.fullmatch(label)
    is_the_top = quantity.value == scale.high and _MAY_BE_THE_TOP.search(label)
    return Rank.IMPLIED if rank and not quantity.top and (is_a_year or is_the_top) else rank


def is_about_scoring(title: str) -> bool:
    """Whether a title, such as "Essay feedback", says nothing of what is being scored."""
    is_neutral = _IS_A_LEVEL.match(title) or all(map(_LABEL_WORD.fullmatch, WORD.findall(title)))
    return bool(is_neutral) and not (_IS_OVERALL.search(title) or _IS_FINAL.search(title))


def _split_label(clause: str) -> tuple[str, str]:
    """What comes before the run of label words that ends the clause, and that run."""
    run = takewhile(lambda word: _LABEL_WORD.fullmatch(word[0]), reversed([*WORD.finditer(clause)]))
    start = min((word.start() for word in run), default=len(clause))
    return clause[:start], clause[start:].strip()


# What joins a label to its number: "Score: ", "the score is a solid ".
_FILLER = "about|around|approximately|roughly|probably|likely|between|an?|solid|strong|weak|low|high|perfect"
_ROUGHLY = f"(?:(?:{_FILLER}|{LEVEL}) )"
_LINK = pattern(
    r"(?P<link>\]\s|[\"'\]]? ?(?:[:=|—→-] ?){1,2}\n?(?:- )?|\n"
    r"|(?P<verb> (?:is|would be|will be|should be|comes to):? )|[ (\[])"
    rf"(?:[ \"'(\[{{~]|{_ROUGHLY}|[A-F][+-]? \(|N = ){{0,4}}\Z"
)
_LONGEST_LINK = 60
_LABEL_START = re.compile(r"[\n.!?;,|{}]|</[^<>]{1,40}>")
_ASIDE = pattern(r"\((?:%|rounded|[a-z ]{0,12}rubric|holistic|overall)\)")
_NAMES_A_RESULT = pattern(r"(?:(?:my|the) )?(?:answer|assessment|evaluation|result|verdict)")
_HAS_SCORE_WORD = pattern(rf"\b(?:{SCORE})\b")
_HAS_ARTICLE = pattern(rf"(?:s )?(?:{ARTICLE}) ")
_BARE_LABEL = pattern(rf"(?:(?:final|{_OVERALL}) )?(?:(?:band )?score|rating)(?: of)?|(?:final|overall) band")
_NAMES_A_LEVEL = pattern(rf"[ #>•(\[-]*(?:(?:rubrics?:?|estimated) )?(?:score|rating|{LEVEL})(?: of|(?<=level):)?[ #-]")
_SET_APART = re.compile(r'[:—-] (?!")|[(—]')
_MARKED = pattern(r"(?:\\boxed ?\{|\[result\]:?\s?(?:score:?)?)[ {(\[]{0,3}\Z")

# Verdicts in a sentence: "I would give it a ", "this essay earns a score of ".
_A_SCORE = rf"(?:(?:as|at|with) )?{_ROUGHLY}{{0,3}}(?:(?:\w+ )?(?:{SCORE})(?: of)?:? {_ROUGHLY}{{0,2}})?[\"\[]{{0,2}}\Z"
_ADVERB = r"(?:(?:\w+ly|therefore|thus|still|also|now|overall) )?"
_I_GIVE = pattern(
    rf"\b(?:I|we)(?:'d|'ll|'m|'ve)? {_ADVERB}(?:(?:would|will|am|have|must|had|going|inclined|to) ){{0,3}}{_ADVERB}"
    r"(?:giv(?:e|en|ing)|gave|(?:recommend|suggest)(?= an? )"
    r"|(?:assign|award|mark)(?:ed|ing)?|(?:rat|scor|grad|plac)(?:e|ed|ing)"
    rf"|put|say|go with) (?:(?:it|this|that|you|them|the|your|(?:{WORK})(?:'s)?):? ){{0,4}}"
    rf"(?:overall |(?:on|about) [a-z ]{{1,60}} (?=an? ))?{_A_SCORE}"
)
# After "and" it is a promise: "Fix the commas and it earns a 5".
_IT = rf"(?<!like )(?<!and )\b(?:it|this|this one|you|(?:this|the|your|student's) (?:{WORK}))"
_IT_EARNS = pattern(
    rf"{_IT}(?: .{{1,160}} (?:and|so))? {_ADVERB}(?P<would>(?:would|should) )?{_ADVERB}"
    r"(?:(?:has |have )?(?:deserve|earn|merit|receive|get|score|rate|warrant|achieve)(?:s|d|ed)?"
    r"|(?:best )?fits|falls (?:in|into|under)|aligns (?:best |most closely )?with"
    rf"|(?:is|be|has been) (?:rated|scored|graded|awarded|given|assigned|worth)) {_A_SCORE}"
)
_IT_IS = pattern(rf"(?:{_IT}(?:'s| is| should be)|\A(?!{LEVEL})) ?{_ADVERB}{_ROUGHLY}{{1,3}}(?:(?:{SCORE}) of )?\Z")
_OPENS = pattern(r"\W*(?:(?:overall|so|therefore|thus|in (?:summary|short|conclusion)),? )?")
_A_SCORE_OF = pattern(rf"\b(?:an?|the) (?:\w+ )?(?:{SCORE}) of \Z")
_IS_FITTING = pattern(
    r" (?:is|seems|would be) (?!not)(?:\w+ )?(?:appropriate|fair(?:er)?|warranted|justified|assigned|awarded)"
)

# Numbers that may be scores, though no verdict is recognised: "closer to a 3", "it lands at 3".
_AS_A_NOUN = pattern(rf"\b(?:an?|{LEVEL}|(?:{SCORE}) of) {_ROUGHLY}?\Z")
_POINTS_TO = pattern(r"(?:\b(?:paragraph|sentence|line|page|problem|question|step|point|year|grade|age)s? |[$£€#])\Z")
_HAS_ITS_OWN_LABEL = pattern(
    rf"\W*(?:[0-9]\W+)?(?:(?!(?:{ARTICLE}|that|it)\b)[a-z&/]++ ?){{1,4}}[:(|—-] ?(?:(?:{LEVEL}) |\[\[)?\Z"
)

# Second thoughts.
_TURN = pattern(
    r"(?:^|[.,;(…—-] ?|\b(?:but|or) )(?:(?:(?:actually|wait|no|sorry|oops|hmm|correction|edit|update) ?[,.:!—-]+ ?)+"
    r"|(?:on (?:reflection|second thought)|looking again|(?:make|scratch) that|I meant?)\b)"
)
_AMENDS = pattern(
    r"(?:\bI(?:'ll|'m|'ve|'d| will| am| have)?|\blet me) (?:\w+ly )?"
    r"(?:correct|revis|chang|adjust|updat|rais|lower|bump|drop)\w* (?:it|this|that|you|"
    r"(?:my|the|your) (?:score|grade))\b"
    r"|(?<!-)\bround(?:s|ed|ing)?\b|\bscore \(?(?:adjusted|for|as|given|considering)\b[^:]*: ?\Z"
)

# Wording that makes a number something other than the verdict.
_SENTENCE_START = re.compile(r"\n|(?<=[.!?]) ")
_CLAUSE_START = pattern(r"[,;:]|\b(?:but|so|because)\b")
_DENIED = pattern(r"\b(?:not|no|never|cannot|could|might|nor)\b|n't\b")
_SUPPOSED = pattern(
    r"\b(?:if(?! I (?:had|were|must))|unless|once you|had (?:it|you|the)|otherwise|potential|initially|at first"
    r"|originally|previously|for (?:example|instance)|example(?=:)|look like|(?:next|last) time"
    r"|(?:says?|wrote|writes|asks?|asked)(?= ?[:,\"]| that))\b"
)
_A_GOAL = pattern(r"\b(?:to (?:reach|earn|get|achieve|move|push|raise)|toward|from|short of)\b[^,;.]{0,30}\Z")
_ON_CONDITION = pattern(r" ?,? ?(?:only )?(?:if|unless|to (?:an?|any)|(?:would )?(?:need|require)s?)\b")
_WOULD = pattern(r"\b(?:would|should|will)\b|'d\b|'ll\b")
_IF_IMPROVED = pattern(
    r"\b(?:(?:with|after) (?:more|better|further|stronger|fewer|revis|edit|these|(?:some|a little) (?:more|work|revis))"
    r"|once |by \w+ing)|^(?:fix|add|improve|revise|correct) "
)
_FOR_A_CRITERION = pattern(rf" ?\(?(?:for|in|on) (?:the )?(?:{CRITERIA}|each)\b")
# A bare noun names an aspect, "a 5 in enthusiasm"; one with an article gives a reason, "a 4 for its thesis".
_FOR_AN_ASPECT = pattern(rf" (?:for|in|on) (?!(?:{ARTICLE}|balance|total|\w+ing)\b)[a-z]")
_CRITERION = pattern(rf"\b(?:{CRITERIA})\b")
_ABOUT_A_PART = pattern(
    rf"\W*(?:[0-9]\W+)?(?:(?:(?:as )?for|on|in(?: terms of)?|regarding) (?:the )?(?:{CRITERIA})\b"
    rf"|(?:\w+ ){{0,2}}(?:{CRITERIA})(?: [\w&]+){{0,3}} ?[:(—-])"
)
_COUNTS_SOMETHING = re.compile(
    r"-[A-Za-z]| (?!(?:because|as|since|for|overall|on|due|based|with|which|and|but|given|in|to|or|according|per"
    r"|using|here|at|out|reflecting|indicating|considering|maybe|perhaps|possibly|total|correct|rounded|when|instead)\b)[a-z]"
)
_CLAUSE_END = re.compile(r" ?(?:[.,;!\n)\]\"(—-]|because\b|overall\b|\Z)")
_DEFINES = re.compile(r" ?[:=-]\s?[\w\"]")
_CLOSES_BRACKETS = re.compile(r"\]\](?!\()")


def rank_in_prose(before: str, quantity: Quantity, after: str, scale: Scale) -> Rank | None:
    """The rank of a number between two texts whose spaces and line breaks are single."""
    if _MARKED.search(before):
        return Rank.FINAL
    sentence_before, sentence = ["", *_SENTENCE_START.split(before.rstrip("\n"))][-2:]
    sentence = sentence.lstrip() + " " * before.endswith("\n")
    line_above = "".join(before.split("\n")[-2:-1])
    # A turn such as "actually," starts afresh: what was denied or supposed before it no longer holds.
    *turned, sentence = _TURN.split(sentence)
    rank = None
    if _A_SCORE_OF.search(sentence) and _IS_FITTING.match(after):
        rank = Rank.SAID
    elif not _COUNTS_SOMETHING.match(after):
        rank = _after_label(before, quantity, after, scale) or _in_verdict(sentence.lstrip(), after)
        if _NAMES_A_LEVEL.fullmatch(sentence) and (not rank or _DEFINES.match(after)):
            # A band may be on a scale of its own, so it never disputes a score.
            opens = sentence == before and "score" in sentence.lower()
            rank = Rank.CHOSEN if opens and scale.low < quantity.value < scale.high else Rank.CITED
    if not rank and sentence.endswith("[[") and _CLOSES_BRACKETS.match(after):
        rank = None if _HAS_ITS_OWN_LABEL.match(sentence) else Rank.IMPLIED
    amends = bool(turned or _TURN.match(sentence_before) or _AMENDS.search(sentence) or is_amended(sentence))
    if not (rank or _is_loose(sentence, quantity, after, amends=amends)) or _is_unreal(sentence, after):
        return None
    if rank and rank >= Rank.OVERALL and not amends and not _FOR_A_CRITERION.match(after):
        return rank
    is_for_a_part = _FOR_A_CRITERION.match(after) or (rank != Rank.LABELLED and _FOR_AN_ASPECT.match(after))
    if is_for_a_part or _ABOUT_A_PART.match(sentence) or _CRITERION_HEADING.fullmatch(line_above):
        return rank and Rank.PART
    if line_above.endswith(":") and _SUPPOSED.search(_SENTENCE_START.split(line_above)[-1]):
        return Rank.LOOSE
    if rank and (rank >= Rank.SAID or not amends):
        return rank
    if not amends and _A_GOAL.search(sentence):
        return None
    is_verdict = _IS_FITTING.match(after) or not _COUNTS_SOMETHING.match(after)
    return Rank.AMENDED if amends and is_verdict else Rank.LOOSE


def _is_unreal(sentence: str, after: str) -> bool:
    """Denied, supposed or quoted."""
    return bool(
        _ON_CONDITION.match(after)
        or _SUPPOSED.search(sentence)
        or _DENIED.search(_CLAUSE_START.split(sentence)[-1])
        or (_WOULD.search(sentence) and _IF_IMPROVED.search(sentence + _SENTENCE_START.split(after)[0]))
    )


def _is_loose(sentence: str, quantity: Quantity, after: str, *, amends: bool) -> bool:
    if _HAS_ITS_OWN_LABEL.match(sentence) and not amends:
        return False
    is_a_word, counts = quantity.spelled and not quantity.top, _COUNTS_SOMETHING.match(after)
    if _AS_A_NOUN.search(sentence):
        return not (counts and (is_a_word or after.startswith("-")))
    return not (counts or is_a_word or _POINTS_TO.search(sentence))


def _after_label(before: str, quantity: Quantity, after: str, scale: Scale) -> Rank | None:
    before = _ASIDE.sub("", before)
    link = _LINK.search(before, max(0, len(before) - _LONGEST_LINK))
    if not link:
        return None
    lead, label = _split_label(_LABEL_START.split(before[: link.start()])[-1])
    ends_clause = _CLAUSE_END.match(after)
    rank = rank_of_label(label, quantity, scale)
    if rank is None:
        return Rank.IMPLIED if ends_clause and not lead.strip() and _NAMES_A_RESULT.fullmatch(label) else None
    if link["link"] == " " or label.lower().endswith((" of", " for")):
        # With no colon, "Grade 8" may be a school year.
        is_bare = not WORD.search(lead) and _BARE_LABEL.fullmatch(label)
        return rank if is_bare and (ends_clause or _DEFINES.match(after)) else None
    # "Overall - 2 Things To Fix", or the total in a sum that the student did.
    if not _HAS_SCORE_WORD.search(label) and not quantity.top and (not ends_clause or "total" in label.lower()):
        return None
    opens_clause = not re.search(r"[^\W\d]", lead)
    if not opens_clause and not _HAS_ARTICLE.match(label):
        # An unknown word straight before "score" narrows it, unless punctuation sets the label apart.
        return Rank.IMPLIED if _SET_APART.search(lead[-3:] + label) else None
    return min(rank, Rank.SAID if opens_clause else Rank.IMPLIED) if link["verb"] else rank


def _in_verdict(sentence: str, after: str) -> Rank | None:
    verdict = _I_GIVE.search(sentence) or _IT_EARNS.search(sentence)
    if not (verdict := verdict or (_CLAUSE_END.match(after) and _IT_IS.search(sentence))):
        return None
    if _CRITERION.search(verdict[0]):
        return Rank.LOOSE
    if verdict.re is _I_GIVE:
        return Rank.SAID
    # Any lead-in may be a condition or a topic: "Then it earns a 5".
    is_direct = _OPENS.fullmatch(sentence[: verdict.start()]) and not verdict.groupdict().get("would")
    return Rank.SAID if is_direct else Rank.IMPLIED
