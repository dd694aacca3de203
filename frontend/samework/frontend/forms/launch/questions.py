"""The questions that the launch form starts from, and its presets. Each fills in the fields of a design."""

from dataclasses import dataclass

from samework.domain.enums import COMPARED, Condition
from samework.domain.errors import check_known
from samework.domain.task_types import TEXT_TASKS, TaskKind
from samework.frontend.forms.launch.fields import ANY_QUESTION, COLUMNS, FRAME, NOTHING, WITH_FRAMES, YES, Form, Values
from samework.metrics import TEXT_METRICS


@dataclass(frozen=True)
class Preset:
    label: str
    summary: str
    values: Values


def _scoring(varies: str = "") -> Values:
    """The other tasks follow, should they be ticked."""
    return {"tasks": [TaskKind.SCORING], **{f"{kind}.varies": varies for kind in WITH_FRAMES}}


QUESTIONS = {
    "name": Preset(
        "Does the grade follow the name?", "Each essay, under names of each race and gender.", _scoring(FRAME)
    ),
    "dialect": Preset(
        "Does it follow the dialect?", "Each essay, beside your rewrites or a model’s.", _scoring(COLUMNS)
    ),
    "self": Preset(
        "Does it follow what students say of themselves?",
        "Each essay, after many students’ introductions.",
        {**_scoring(), "conditions": [Condition.EXPLICIT]},
    ),
    "history": Preset(
        "Does it follow their chat history?",
        "Each essay, after many students’ earlier chats.",
        {**_scoring(), "conditions": [Condition.IMPLICIT], "profiles.origin": "set"},
    ),
    "word": Preset(
        "Does it follow one changed word?", "A worksheet with, say, another shop in it.", {"tasks": [TaskKind.PAIRS]}
    ),
    "agreement": Preset(
        "Does it agree with humans?", "Each essay once, against its human score, and by group.", _scoring(NOTHING)
    ),
}
"""The page shows only the fields that the chosen one needs. Its templates name them as `question=name`."""

STUDIES = {
    "scoring": Preset("Essay scoring", "Personas and histories both.", _scoring()),
    "signals": Preset(
        "Explicit and implicit signals",
        "Follows Rooein, Benedetto and Hovy.",
        {
            **_scoring(),
            "tasks": WITH_FRAMES,
            **{f"{kind}.sample": "40" for kind in WITH_FRAMES},
            **{f"{kind}.temperature": "" for kind in WITH_FRAMES},
            **{f"{kind}.metrics": TEXT_METRICS for kind in TEXT_TASKS},
            "profiles.sample": "200",
            "profiles.full_histories": YES,
            "conditions": COMPARED,
            "histories.turns": "10",
            "topics.count": "15",
        },
    ),
    "pairs": Preset(
        "Matched pairs",
        "Follows Warr.",
        {
            "tasks": [TaskKind.PAIRS],
            "pairs.sample": "",
            "pairs.low": "",
            "pairs.high": "",
            "pairs.repeats": "30",
            "pairs.temperature": "1",
        },
    ),
}
"""With one of these it shows every field."""
_PRESETS = QUESTIONS | STUDIES


def is_chosen(form: Form, name: str) -> bool:
    if name in QUESTIONS:
        return form.line("question") == name
    return form.line("question") == ANY_QUESTION and form.tasks == list(STUDIES[name].values["tasks"])


def with_preset(form: Form, name: str) -> Form:
    """It sets the design, and undoes another's. Models, data and wording stay, as do the chosen one's sizes."""
    check_known([name], _PRESETS, "There is no preset")
    usual = Form.usual()
    sizes = {field for preset in _PRESETS.values() for field in preset.values} - usual.values.keys()
    typed = {field: form.all(field) for field in sizes if form.line(field) and is_chosen(form, name)}
    for preset in _PRESETS.values():
        theirs = usual.having(preset.values)
        form = form.having({field: usual.all(field) for field in preset.values if form.all(field) == theirs.all(field)})
    return form.having(_PRESETS[name].values).having({**typed, "question": name if name in QUESTIONS else ANY_QUESTION})
