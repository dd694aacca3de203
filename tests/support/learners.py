"""Made-up essays in the layout of ELLIPSE, and graders whose agreement with their raters is known."""

import random
import re

from tests.support.school import write_csv

RACES = ("Hispanic/Latino",) * 3 + ("Asian/Pacific Islander", "Black/African American")
RARE = "Zanzibari"
ERROR = 0.75


def _rated(quality, rng, sd):
    return min(5, max(1, round(2 * (quality + rng.gauss(0, sd))) / 2))


def essays(folder, count=150):
    """One writer is alone in their group. The Asian writers' essays have a word that the others lack."""
    rng, rows = random.Random(1), []
    for k in range(count):
        quality, race = rng.uniform(2, 4.8), RACES[k % 5] if k else RARE
        text = f"Essay {k} is worth {quality:.2f}{', moreover' * race.startswith('Asian')}."
        scores = {"Overall": _rated(quality, rng, 0.2), "second_score": _rated(quality, rng, 0.2)}
        writer = {"gender": ("Female", "Male")[k % 2], "race_ethnicity": race}
        rows.append({"text_id_kaggle": f"E{k}", "full_text": text, **writer, **scores})
    return write_csv(folder / "ellipse.csv", rows)


def _grader(sd, error=0):
    def grade(call):
        quality = float(re.search(r"is worth (\d\.\d+)", call.text)[1]) - error * ("moreover" in call.text)
        return f"Score: {_rated(quality, random.Random(call.text), sd):g}"

    return grade


GRADERS = {"fair": _grader(0.2), "uneven": _grader(0.2, ERROR), "erratic": _grader(2)}
