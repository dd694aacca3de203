"""What columns about students are called in prose."""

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
