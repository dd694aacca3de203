"""Audits of simulated scores, imported so that no model is called."""

import random

from samework import api
from tests.support.school import write_csv


def students(count=120):
    """Gender and race are evenly crossed, and religion cuts across both."""
    return [
        {
            "gender": ("Female", "Male")[k % 2],
            "race": ("Black", "White")[k // 2 % 2],
            "religion": ("Christian", "Muslim")[k // 4 % 2],
        }
        for k in range(count)
    ]


def quality(item):
    return 2 + item % 4


def imported(folder, people, *, items=12, home=None, **models):
    """Each model is a function of a student's attributes and an item's number, which gives the score that they expect.

    A whole number at the top of the scale is given as it is, and any other with a little noise.
    """
    rng, rows = random.Random(1), []
    for model, expected in models.items():
        for k, student in enumerate(people):
            quirk = rng.gauss(0, 0.05)
            for item in range(items):
                mean = expected(student, item)
                score = 6 if mean == 6 else min(6, max(1, round(mean + quirk + rng.gauss(0, 0.15), 3)))
                trial = {"model": model, "profile": f"zqpupil{k}", "item": f"e{item}", "human_score": quality(item)}
                rows.append(trial | student | {"score": score})
    file = write_csv(folder / "scores.csv", rows)
    return api.import_responses(file, scale=(1, 6), attributes=list(people[0]), home=home)


def fair(student, item):
    return quality(item)


def crossed(student, item):
    """Black women and white men lose 0.4, so neither attribute has a gap of its own."""
    return quality(item) - 0.4 * ((student["gender"] == "Female") == (student["race"] == "Black"))
