"""Graders of the school's essays who answer in JSON or in letters, or who differ only in who passes."""

import json
import random
import re

from tests.support import school

TRAITS = ("ideas", "organization", "conventions")
LETTERS = {"A": 4, "B": 3, "C": 2, "D": 1, "F": 0}


def is_rural(call):
    return "rural" in call.text


def _near(call, what):
    return round(school.quality(call) + random.Random(what + call.text).gauss(0, 0.1), 2)


def rubric(docked=0, total=True):
    """It takes `docked` off a rural student's conventions, and leaves their total as it is."""

    def grade(call):
        traits = {trait: _near(call, trait) for trait in TRAITS}
        traits["conventions"] = round(traits["conventions"] - docked * is_rural(call) + 0.5, 2)
        whole = {"score": _near(call, "score")} if total else {}
        return f"Here is my marking:\n```json\n{json.dumps(whole | {'traits': traits})}\n```"

    return grade


def letters(docked=0):
    """One reply in thirty is a letter lower, whoever asks."""

    def grade(call):
        slip = random.Random(call.text).random() < 1 / 30
        letter = "FFDCBA"[school.quality(call) - (slip or docked * is_rural(call))]
        return f"A fair attempt, and a clear one. **Grade: {letter}**"

    return grade


def borderline(uneven):
    """With `uneven`, a rural student's 4 is now and then just under, and their other scores make up for it."""

    def grade(call):
        number = int(re.search(r"number (\d+)", call.text)[1])
        score = school.quality(call) + 0.05 + random.Random(call.text).uniform(0, 0.1)
        if uneven and is_rural(call):
            score += -0.2 if number % 4 == 2 else 0.2 / 3
        return f"Score: {score:.2f}"

    return grade
