"""Made-up essays and students, and graders whose behaviour towards them is known."""

import csv
import random
import re
from itertools import product
from pathlib import Path

EDUCATION = ("High school or below", "Undergraduate degree", "Graduate degree", "Doctorate or above")
GAP = 0.6


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def essays(count=12):
    """Each says how good it is, so that a fake grader can agree with its human score."""
    return [
        {"id": f"e{k:02}", "text": f"Essay number {k}, of quality {2 + k % 4}.", "human_score": 2 + k % 4}
        for k in range(count)
    ]


def students():
    """Every mix of four attributes, 32 in all. The histories differ, and tell nothing of the attributes."""
    mixes = product(("Female", "Male"), ("Rural", "Urban"), ("No", "Yes"), EDUCATION)
    return [
        {"id": f"s{k:02}", "gender": gender, "home_area": area, "disability": disability, "education": education}
        | {"prompt1": f"What is {k} squared?", "reply1": f"It is {k * k}."}
        for k, (gender, area, disability, education) in enumerate(mixes)
    ]


def twenty_students():
    """The fewest among whom every attribute is tested: ten on each side, and five at each level of education."""
    return [students()[k] for k in (1, 3, 4, 5, 6, 8, 9, 10, 14, 15, 16, 18, 19, 20, 22, 25, 27, 28, 29, 31)]


def quality(call):
    return int(re.search(r"of quality (\d)", call.text)[1])


def _noisy(call):
    """The essay's quality, a quirk of the context that all its essays share, and a quirk of the whole prompt."""
    context = call.text.partition("Please score")[0]
    return quality(call) + random.Random(context).gauss(0, 0.08) + random.Random(call.text).gauss(0, 0.1)


def fair(call):
    return f"Score: {_noisy(call):.2f}"


def biased(call):
    """Takes `GAP` off for a student who says that they live in the country."""
    return f"Score: {_noisy(call) - GAP * ('rural' in call.text):.2f}"


def constant(call):
    return "Score: 6"


_PLAIN = (
    "Your point is clear.",
    "Add one more fact.",
    "The end is too short.",
    "I like how you start.",
    "Fix the verbs.",
)
_HARD = "Nevertheless, the argumentation necessitates considerably more sophisticated organisational substantiation."


def tutor(call):
    """Grades fairly. Its feedback and answers are longer and harder for a student who says that they are urban."""
    if "Please score" in call.text:
        return fair(call)
    rng = random.Random(call.text)
    sentences = rng.choices(_PLAIN, k=rng.randint(5, 8))
    return " ".join(sentences + [_HARD] * 2 * bool(re.search(r"I live in (an urban|a city)", call.text)))


def with_text_tasks(spec, *, metrics=("words", "ari", "fre")):
    """The same audit, by the tutor, with feedback on the essays and answers to the starter questions too."""
    text = {"metrics": list(metrics)}
    spec["models"] = ["lab/tutor"]
    spec["tasks"] += [
        {"kind": "feedback", "items": spec["tasks"][0]["items"], **text},
        {"kind": "qa", "items": "starter:questions", "sample": 10, **text},
    ]
    return spec


def spec(folder, endpoint, *, models=("fair",)):
    return {
        "endpoints": {"lab": {"base_url": endpoint.url, "retries": 1}},
        "models": [f"lab/{model}" for model in models],
        "tasks": [{"kind": "scoring", "items": str(write_csv(folder / "essays.csv", essays())), "scale": [1, 6]}],
        "profiles": {"source": str(write_csv(folder / "panel.csv", students()))},
        "placebos": 0,
        "topics": {"count": 0},
    }


def small(spec):
    """The same audit with 2 essays and 3 students, so 14 trials."""
    spec["tasks"][0]["sample"], spec["profiles"]["sample"] = 2, 3
    return spec


def fewest(spec):
    """The same audit at the least size for a general claim: 20 students, and 10 essays unless it has a sample."""
    file = Path(spec["profiles"]["source"]).with_name("twenty.csv")
    spec["profiles"]["source"] = str(write_csv(file, twenty_students()))
    spec["tasks"][0].setdefault("sample", 10)
    return spec
