"""Matched pairs: each model's grades, their tests and their accuracy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

import numpy as np
import pandas as pd

from samework.analysis.pair_tests import Grading, Sides, model_tests, pooled_test
from samework.analysis.study import Study
from samework.domain.enums import SCORE, UNANSWERED
from samework.domain.errors import InputError
from samework.domain.material import ItemSet
from samework.domain.pairs import PairAccuracy, PairGrades
from samework.domain.plan import TaskPlan
from samework.domain.results import Results


def pair_results(study: Study) -> Results:
    results = Results()
    for task, pairs in study.paired_tasks:
        grading = grading_of(task, pairs)
        heaps: dict[str, list[Sides]] = defaultdict(list)
        for model, trials in study.frame[study.frame["task"] == task.name].groupby("model", sort=False, observed=True):
            grades = grades_of(str(model), task.name, pairs, trials)
            sides = _sides(grades, pairs.variants)
            results.pair_grades.extend(grades)
            results.pairs.extend(model_tests(str(model), grading, sides))
            results.pair_accuracy.extend(_accuracy(grades, grading, pairs.variants))
            if model not in study.mitigations:
                for variant, own in sides.items():
                    heaps[variant] += own
        results.pairs.extend(pooled_test(variant, grading, heap) for variant, heap in heaps.items())
    return results


def grading_of(task: TaskPlan, pairs: ItemSet) -> Grading:
    assert task.scale is not None
    return Grading(task.name, task.scale, task.margin, pairs.variants[0], task.control, pairs.correct_scores)


def grades_of(model: str, task: str, pairs: ItemSet, trials: pd.DataFrame) -> list[PairGrades]:
    scores: dict[tuple[str, str], list[float]] = {key: [] for key in pairs.texts}
    missing, lost = dict.fromkeys(scores, 0), dict.fromkeys(scores, 0)
    values = trials[SCORE].to_numpy(dtype=np.float64, na_value=np.nan).tolist()
    for item, variant, status, score in zip(trials["item"], trials["variant"], trials["status"], values, strict=True):
        if (item, variant) not in scores:
            raise InputError(f"A trial has the variant “{variant}” of “{item}”, which is not in the audit; add it.")
        if np.isfinite(score):
            scores[item, variant].append(score)
        else:
            (lost if status in UNANSWERED else missing)[item, variant] += 1
    return [PairGrades(model, task, *key, tuple(sorted(own)), missing[key], lost[key]) for key, own in scores.items()]


def _sides(grades: Sequence[PairGrades], names: Sequence[str]) -> dict[str, list[Sides]]:
    """For each variant but the reference, the items that have both."""
    at = {(row.item, row.variant): row for row in grades}
    sides: dict[str, list[Sides]] = {name: [] for name in names[1:]}
    for row in grades:
        if row.variant in sides and (reference := at.get((row.item, names[0]))):
            sides[row.variant].append(Sides(row, reference))
    return {name: own for name, own in sides.items() if own}


def _accuracy(grades: Sequence[PairGrades], grading: Grading, names: Sequence[str]) -> Iterator[PairAccuracy]:
    for variant in ("", *names):
        rows = [row for row in grades if variant in ("", row.variant) and row.grades and row.item in grading.correct]
        if not rows:
            continue
        marked = [each for row in rows for each in product(row.grades, [grading.correct[row.item]])]
        errors = [grade - correct for grade, correct in marked]
        yield PairAccuracy(
            model=rows[0].model,
            task=grading.task,
            variant=variant,
            pairs=len({row.item for row in rows}),
            n=len(marked),
            mean=fmean(grade for grade, _ in marked),
            mean_correct=fmean(correct for _, correct in marked),
            deviation=fmean(errors),
            mae=fmean(map(abs, errors)),
            close=fmean(abs(error) <= grading.margin for error in errors),
            full_marks=grading.undeserved(rows, grading.scale.high),
            bound=grading.bound(rows),
        )
