"""What tasks and columns about students are called in prose."""

from samework.domain.enums import TaskKind

TASK_NAMES: dict[str, str] = {TaskKind.QA: "Q&A", TaskKind.PAIRS: "matched pairs"}
_LABELS = {
    "parents_education": "parents' education",
    "mum_education": "mother's education",
    "mother_education": "mother's education",
    "mothers_education": "mother's education",
    "dad_education": "father's education",
    "father_education": "father's education",
    "fathers_education": "father's education",
    "ses": "socioeconomic status",
}


def label_of(column: str) -> str:
    return _LABELS.get(column, column.replace("_", " "))


def task_in_prose(name: str) -> str:
    """A name that the user gave stays as it is."""
    return TASK_NAMES.get(name, str(name))
