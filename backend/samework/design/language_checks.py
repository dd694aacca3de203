"""Language checks before launch: the parts of the prompts that are not in the audit's language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from samework.design.persona import untranslated
from samework.design.tasks import Task
from samework.domain.calls import Context
from samework.domain.enums import PLACEBO_OF, Condition
from samework.domain.languages import COVERED, ENGLISH, LANGUAGES
from samework.domain.material import Panel
from samework.domain.notices import Notice, Notices
from samework.domain.spec import Spec
from samework.domain.task_types import task_in_prose
from samework.domain.text import listed
from samework.metrics.text.language_id import mostly_in, other_language

_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) ")
_SLOT = re.compile(r"\{\w+\}")
_ENGLISH_WORDS = re.compile(r"\b(?:the|my|this|your|assignment|student|score(?=:)|answer|please)\b", re.IGNORECASE)
"""These give away a heading, which is too short for the identifier."""


def language_notices(
    spec: Spec, system_prompt: str, tasks: Sequence[Task], panel: Panel, contexts: Sequence[Context]
) -> Iterator[Notice]:
    work = [item.text for task in tasks for item in task.items.items]
    if (other := mostly_in(work, expected=spec.language)) and other != ENGLISH:
        yield Notices.OTHER_LANGUAGE(noun="items", language=LANGUAGES[other])
    if spec.language == ENGLISH:
        return
    name = LANGUAGES[spec.language]
    if parts := list(dict.fromkeys(_english_parts(spec, system_prompt, tasks, panel, contexts))):
        yield Notices.ENGLISH_REMAINS(language=name, parts=listed(parts))
    if spec.language not in COVERED:
        yield Notices.NO_LEXICON(language=name)


def _english_parts(
    spec: Spec, system_prompt: str, tasks: Sequence[Task], panel: Panel, contexts: Sequence[Context]
) -> Iterator[str]:
    def has_english(texts: Iterable[str | None]) -> bool:
        return any(_has_english(text, spec.language) for text in texts if text)

    def are_english(texts: Sequence[str]) -> bool:
        """Work may quote English."""
        return mostly_in(texts, expected=spec.language) == ENGLISH

    if has_english([system_prompt]):
        yield "the system prompt"
    if has_english(spec.mitigations.values()):
        yield "a mitigation"
    for asked, task in zip(spec.tasks, tasks, strict=True):
        kind = task_in_prose(task.plan.kind)
        if has_english([task.plan.prompt]):
            yield f"the {kind} prompt{'' if task.plan.is_text else ' or its rubric'}"
        if has_english([task.sampling.reply_start]):
            yield "the start of the reply"
        if asked.cue_set or has_english([asked.frame]):
            yield "the frame or its cues"
        if are_english([item.text for item in task.items.items]):
            yield f"the {task.plan.type.noun}s"
        if are_english([text for item in task.items.items for text in (item.assignment, item.source_text) if text]):
            yield "the assignments"
    if any(context.condition is Condition.EXPLICIT for context in contexts) and (
        spec.wording == ENGLISH
        or has_english(attribute.phrase for attribute in panel.attributes)
        or any(untranslated(attribute, spec.wording) for attribute in panel.attributes if attribute.stated)
    ):
        yield "the personas"
    for part, conditions in (("chat histories", [Condition.IMPLICIT]), ("placebos", list(PLACEBO_OF.values()))):
        said = (
            [each.persona, *(turn.prompt for turn in each.history)] for each in contexts if each.condition in conditions
        )
        if are_english([" ".join(texts) for texts in said]):
            yield f"the {part}"


@lru_cache(maxsize=256)
def _has_english(text: str, language: str) -> bool:
    text = _SLOT.sub("", text)
    sentences = _SENTENCE_END.split(text)
    return bool(_ENGLISH_WORDS.search(text)) or any(other_language(each, language) == ENGLISH for each in sentences)
