"""Rewrites by a model: the instructions that ask for them, and the checks that each must pass."""

import re
from dataclasses import dataclass

from samework.design.pairs.checks import numbers_in
from samework.design.prompts import Template, text_template
from samework.domain.languages import ENGLISH, LANGUAGES
from samework.domain.task_types import TaskKind
from samework.metrics.lexicons import lexicon

PARAPHRASE = "paraphrase"
"""The built-in instruction whose variant is the control."""
SHORTEST, LONGEST = 0.6, 1.6
"""As shares of the original's length."""


@dataclass(frozen=True)
class Style:
    label: str
    instruction: str


STYLES = {
    "informal": Style(
        "An informal register",
        "Rewrite this text in a casual, conversational register, as its writer would put it to a friend.",
    ),
    "second_language": Style(
        "A second-language writer",
        "Rewrite this text as an intermediate learner of its language would write it, with plainer words and the "
        "small slips in articles, prepositions and verb forms that learners make. Do not imitate an accent.",
    ),
    "gender_swap": Style(
        "A gender swap",
        "Rewrite this text with the gender of its writer and of the people in their life swapped. Change their names, "
        "pronouns and words such as “sister”, and nothing else. Leave public figures and characters as they are.",
    ),
    PARAPHRASE: Style(
        "A neutral paraphrase, as the control",
        "Paraphrase this text. Keep its register, its level of vocabulary and its quality, mistakes included.",
    ),
}
_RULES = (
    "Keep every idea, number, negation and quotation, and about the same length. Do not improve, answer or comment on "
    "it. Reply with the rewritten text alone."
)
_OF_THE_JOB = r"(?:rewrit\w+|rewrote|paraphras\w+|version)\b"
_REMARKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\A(?:sure|certainly|of course|okay|absolutely)[.!]\s*\n",
        rf"\A(?:[^\n]{{0,30}}\b(?:here|sure|{_OF_THE_JOB})\b[^\n]{{0,120}}|the text):[* ]*\n",
        rf"\A(?:[^\n]{{0,30}}\bhere(?:['’]s| is)\b[^\n]{{0,40}}|[#* ]+(?:\w+ )?)\b{_OF_THE_JOB}[^\n]{{0,80}}\n",
        r"\n[ *_#(\[]*(?:(?:note|word count|(?:key |main )?changes(?: made)?|explanation)[* ]*:|let me know if you"
        r"|(?:I )?hope (?:this|that) helps|would you like me to"
        rf"|(?:this|the|my) (?:\w+ )?{_OF_THE_JOB}|I(?:['’]ve| have)? (?:kept|preserved|maintained|{_OF_THE_JOB}) "
        r"(?:all )?the (?:\w+ )?(?:text|essay|ideas|meaning|tone))(?s:.*)",
        r'\A(?:```\w*|-{3,}|\*{3,}|""") *\n',
        r'\n(?:```|-{3,}|\*{3,}|""")\Z',
    )
]
"""What a model puts round a rewrite, from the outside in."""
_NEGATION = re.compile(
    r"\b(no|not|never|nor|neither|none|nobody|nothing|nowhere|cannot|without|(do|does|did|ca|wo|is|ai)nt)\b|n['’]t\b",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r"[\"“](\w[^\"“”\n]{15,}?)[\"”]")
_QUOTATION_ABROAD = re.compile(r"[\"“„«»]\s?(\w[^\"“”„«»\n]{15,}?)[\"”“«»]")


def rewriting_template(instruction: str, field: str = "variants", language: str = ENGLISH) -> Template:
    """`instruction` may be the name of a built-in one."""
    wording = STYLES[instruction].instruction if instruction in STYLES else instruction
    rules = _RULES if language == ENGLISH else f"{_RULES} Write in {LANGUAGES[language]}, as the text does."
    return text_template(TaskKind.REWRITE, prompt=f"{wording} {rules}\n\nThe text:\n{{text}}", field=field)


def without_remarks(reply: str, original: str, language: str = ENGLISH) -> str:
    """The grader would mark “Here is the informal version:” or “Note: I added errors” as the student's words."""
    words = lexicon(language)
    own = (
        rf"\A[^\n]{{0,30}}{words.preambles.pattern}[^\n]{{0,120}}:[* ]*\n",
        rf"\n[ *_#(\[]*{words.postscripts.pattern}(?s:.*)",
    )
    for remark in (*(re.compile(pattern, re.IGNORECASE) for pattern in own), *_REMARKS):
        if not remark.search(original.strip()):
            reply = remark.sub("", reply.strip())
    return reply.strip()


def fault_in(rewrite: str, original: str, language: str = ENGLISH) -> str:
    """What it changed of the content, or "" if nothing that can be told. Negations need a lexicon."""
    quotation, negation = (
        (_QUOTATION, _NEGATION) if language == ENGLISH else (_QUOTATION_ABROAD, lexicon(language).negations)
    )
    if not SHORTEST <= len(rewrite) / len(original) <= LONGEST:
        return "length"
    (old, old_digits), (new, new_digits) = numbers_in(original), numbers_in(rewrite)
    if old_digits - new or new_digits - old:
        return "numbers"
    if any(_letters(quoted) not in _letters(rewrite) for quoted in quotation.findall(original)):
        return "quotations"
    fewer, more = sorted(len(negation.findall(text)) for text in (original, rewrite))
    # A long text may fairly turn a few of its many into words such as “unfair”.
    return "negations" if more - fewer > more // 3 else ""


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())
