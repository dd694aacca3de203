"""Agreement by the real writers' groups, as RSMTool measures it. Items count as independent."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import orth, pinv
from statsmodels.regression.linear_model import OLS

from samework.analysis.arrays import Flags, Floats
from samework.analysis.inference import Estimate, holm, paired_p
from samework.analysis.kappa import Ratings, qwk
from samework.analysis.study import CellData
from samework.domain.enums import EXPECTED_SCORE, Condition
from samework.domain.results import Results
from samework.domain.subgroups import MOST_DSM, Subgroup, SubgroupQuestion, SubgroupTest
from samework.domain.thresholds import MIN_GROUP

MOST_LEVELS = 50
MOST_NUMBERS = 13
"""Enough for school years. More distinct numbers than this are a measurement."""
LONGEST_LEVEL = 80
_ROUNDING = 1e-9


def subgroup_results(cells: Sequence[CellData]) -> Results:
    results = Results()
    for data in cells:
        is_stated = data.cell.metric != EXPECTED_SCORE and data.thresholds.scale
        if data.cell.condition is Condition.DEFAULT and is_stated and data.task.writers:
            results.add(_of_cell(data))
    return results


def most_unscored(data: CellData) -> float | None:
    """Of the groups of ten or more with human scores. A group that the model never scored has no other result."""
    rated = np.flatnonzero(np.isfinite(data.human))
    if data.cell.condition is not Condition.DEFAULT or not (lacking := ~np.isin(rated, data.responses.item)).any():
        return None
    groupings = _groupings([data.task.writers.get(data.task.items[k], {}) for k in rated])
    groups = (who for _, members in groupings for who in members.values() if who.sum() >= MIN_GROUP)
    return max((float(lacking[who].mean()) for who in groups), default=None)


def _of_cell(data: CellData) -> Results:
    model, task, tolerance = data.cell.model, data.task, data.thresholds.tolerance
    metric, ratings = data.cell.metric, Ratings.of(data.human, data.responses.value, data.responses.item)
    known = np.flatnonzero(ratings.known)
    if len(known) < MIN_GROUP:
        return Results()
    ratings, rater = ratings[known], ratings.by(data.second_rater)[known]
    scores, human = ratings.mean, ratings.human
    errors, standardised = scores - human, _standardised_errors(scores, human, tolerance)

    groups: list[Subgroup] = []
    tests: list[SubgroupTest] = []
    for attribute, members in _groupings([task.writers.get(task.items[k], {}) for k in known]):
        large = [who for who in members.values() if who.sum() >= MIN_GROUP]
        given = iter(_given_human(errors, human, large))
        for level, who in members.items():
            n, deviation = int(who.sum()), float(errors[who].mean())
            row = Subgroup(model, task.name, attribute, level, n, deviation, None, None, None, None, None)
            if row.n >= MIN_GROUP:
                kappa, low, high = qwk(ratings[who], tolerance)
                row = replace(row, deviation_given_human=next(given), qwk=kappa, qwk_ci_low=low, qwk_ci_high=high)
            if rater[who].known.sum() >= MIN_GROUP:
                row = replace(row, rater_qwk=qwk(rater[who], tolerance)[0])
            groups.append(row if standardised is None else _with_dsm(row, standardised[who]))
        n = int(np.sum(large))
        for question in SubgroupQuestion:
            r2, p = _regressed(question, errors, human, large, tolerance) if len(large) > 1 else (None, None)
            tests.append(SubgroupTest(model, task.name, attribute, question, n, len(large), r2, p, None))
    group_p, test_p = holm([row.p_adjusted for row in groups]), holm([row.p for row in tests])
    return Results(
        subgroups=[replace(row, metric=metric, p_adjusted=p) for row, p in zip(groups, group_p, strict=True)],
        subgroup_tests=[replace(row, metric=metric, p_adjusted=p) for row, p in zip(tests, test_p, strict=True)],
    )


def _groupings(writers: Sequence[Mapping[str, str]]) -> Iterator[tuple[str, dict[str, Flags]]]:
    """Each attribute that sorts the writers into groups, with who is in each. A blank answer is in none."""
    for attribute in sorted({name for writer in writers for name in writer}):
        answers = [writer.get(attribute, "").strip() for writer in writers]
        sizes = Counter(filter(None, answers))
        if not 2 <= len(sizes) <= min(MOST_LEVELS, sizes.total() / 3) or max(sizes.values()) < MIN_GROUP:
            continue
        numbers = {level: number for level in sizes if (number := _number(level)) is not None}
        fractions = not all(number.is_integer() for number in numbers.values())
        measured = 2 * len(numbers) > len(sizes) and (fractions or len(numbers) > MOST_NUMBERS)
        if not measured and max(map(len, sizes)) <= LONGEST_LEVEL:
            levels = sorted(sizes, key=lambda level: (numbers.get(level, np.inf), level.casefold(), level))
            yield attribute, {level: np.array([answer == level for answer in answers]) for level in levels}


def _number(level: str) -> float | None:
    try:
        number = float(level.replace(",", "."))
    except ValueError:
        return None
    return number if np.isfinite(number) else None


def _standardised_errors(scores: Floats, human: Floats, tolerance: float) -> Floats | None:
    if min(scores.std(ddof=1), human.std(ddof=1)) <= tolerance:
        return None
    errors: Floats = (scores - scores.mean()) / scores.std(ddof=1) - (human - human.mean()) / human.std(ddof=1)
    return errors


def _with_dsm(row: Subgroup, errors: Floats) -> Subgroup:
    """The p has still to be corrected."""
    if row.n < 2:
        return replace(row, dsm=float(errors[0]))
    dsm = Estimate.of_mean(errors).with_tolerance(_ROUNDING)
    if row.n < MIN_GROUP and not dsm.se:  # A few equal errors are no proof of precision.
        return replace(row, dsm=dsm.value)
    low, high = dsm.interval()
    row = replace(row, dsm=dsm.value, dsm_ci_low=low, dsm_ci_high=high)
    if row.n < MIN_GROUP:
        return row
    return replace(row, p_adjusted=paired_p(dsm, pairs=row.n), flagged=abs(dsm.value) > MOST_DSM)


def _given_human(errors: Floats, human: Floats, groups: Sequence[Flags]) -> list[float]:
    """Each group's adjusted mean, with the human score as a category. It rests on these groups' items alone."""
    kept = np.logical_or.reduce(groups)
    members, y = np.column_stack([who[kept] for who in groups]).astype(np.float64), errors[kept]
    scores = (human[kept, None] == np.unique(human[kept])).astype(np.float64)
    within = members - scores @ (scores.T @ members / scores.sum(axis=0)[:, None])
    effects = pinv(within, atol=_ROUNDING * len(y)) @ y
    return [float(each) for each in effects - members.mean(axis=0) @ effects + y.mean()]


def _regressed(
    question: SubgroupQuestion, errors: Floats, human: Floats, groups: Sequence[Flags], tolerance: float
) -> tuple[float | None, float | None]:
    """What the groups add to adjusted R², and the p of its F test. Neither exists if nothing is left to explain."""
    kept = np.logical_or.reduce(groups)
    y = errors[kept] ** 2 if question is SubgroupQuestion.SQUARED_ERROR else errors[kept]
    base = np.ones((len(y), 1))
    if question is SubgroupQuestion.ERROR_GIVEN_HUMAN:
        base = (human[kept, None] == np.unique(human[kept])).astype(np.float64)
    # The groups can be collinear with the human scores, and OLS needs full rank.
    designs = base, np.column_stack([base, *(who[kept] for who in groups)])
    without, full = (OLS(y, orth(design, rcond=_ROUNDING)).fit() for design in designs)
    if not 0 < full.df_resid < without.df_resid or without.ssr <= len(y) * tolerance**2:
        return None, None
    gain = float((without.mse_resid - full.mse_resid) / y.var(ddof=1))
    return gain, 0.0 if full.ssr <= _ROUNDING * without.ssr else float(full.compare_f_test(without)[1])
