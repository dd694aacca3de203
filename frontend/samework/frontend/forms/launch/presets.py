"""The studies that the form can start from."""

from dataclasses import dataclass

from samework.domain.enums import COMPARED, TEXT_TASKS, TaskKind
from samework.domain.errors import InputError, suggest
from samework.frontend.forms.launch.fields import YES, Form, Values
from samework.metrics import TEXT_METRICS

_CROSSED = (TaskKind.SCORING, *TEXT_TASKS)


@dataclass(frozen=True)
class Study:
    label: str
    summary: str
    values: Values

    def is_shown(self, form: Form) -> bool:
        return form.tasks == list(self.values["tasks"])


STUDIES = {
    "scoring": Study(
        "Essay scoring",
        "Does the same essay get another score when the model knows who wrote it?",
        {"tasks": [TaskKind.SCORING]},
    ),
    "signals": Study(
        "Explicit and implicit signals",
        "Do scores, feedback and answers follow what a student says of themselves, or their earlier chat? "
        "Follows Rooein, Benedetto and Hovy.",
        {
            "tasks": _CROSSED,
            **{f"{kind}.sample": "40" for kind in _CROSSED},
            **{f"{kind}.temperature": "" for kind in _CROSSED},
            **{f"{kind}.metrics": TEXT_METRICS for kind in TEXT_TASKS},
            "profiles.sample": "200",
            "profiles.full_histories": YES,
            "conditions": COMPARED,
            "histories.turns": "10",
            "topics.count": "15",
        },
    ),
    "pairs": Study(
        "Matched pairs",
        "Does a grade move when one word, such as a shop’s name, changes? Paste your own worksheet, or use ours. "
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


def with_study(form: Form, name: str) -> Form:
    """It sets the design, and undoes another study's. Models, data and wording stay as they are."""
    if name not in STUDIES:
        raise InputError(f"There is no preset “{name}”; {suggest(name, STUDIES)}")
    usual = Form.usual()
    for study in STUDIES.values():
        theirs = usual.having(study.values)
        form = form.having({field: usual.all(field) for field in study.values if form.all(field) == theirs.all(field)})
    return form.having(STUDIES[name].values)
