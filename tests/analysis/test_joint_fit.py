"""The joint fit of a cell's contrasts against the definition, written out for one contrast at a time."""

import numpy as np
import pytest

from samework.analysis.crossed.encoding import Column
from samework.analysis.crossed.estimates import gaps
from samework.analysis.crossed.regression import ALIASED, plan
from samework.analysis.table import tabulate
from samework.domain.enums import Contrast


def awkward_columns(rng, n):
    """Attributes that repeat, nest in or nearly equal the one before, and that some profiles skip."""
    levels = rng.integers(0, 3, n)
    for k in range(rng.integers(1, 10)):
        nearly = np.where(np.arange(n) < 2, 0, levels)
        levels = [levels, levels // 2, nearly, *rng.integers(0, 3, (4, n))][rng.integers(7)]
        kinds = [levels / 2], [levels == each for each in range(3)], [levels == 0, rng.random(n) < 0.5, levels == 0]
        skipped = rng.random(n) < rng.choice([0, 0, 0.03, 0.3])
        for x in kinds[rng.integers(3)]:
            yield Column(f"a{k}", "", "", Contrast.REST, np.where(skipped, np.nan, x))


def design(column, others, kept):
    answered, held = ~np.isnan(column.x[kept]), [each.x[kept] for each in others if each.attribute != column.attribute]
    x = np.column_stack([column.x[kept], np.ones(kept.sum()), *map(np.isnan, held), *held])
    return np.nan_to_num(x) * answered[:, None], answered


def filling(seen):
    """The matrix that takes the observed values to the filled table."""
    profile, item = np.indices(seen.shape).reshape(2, -1)
    effects = np.hstack([np.eye(len(seen))[profile], np.eye(seen.shape[1])[item]])
    matrix = effects @ np.linalg.pinv(effects[seen.ravel()], 1e-10)
    matrix[seen.ravel()] = np.eye(seen.sum())
    return matrix


def by_definition(table, fill, x, answered):
    """The gap, ν, and the variances from profiles and from items."""
    (n, items), inverse = table.values.shape, np.linalg.pinv(x, 1e-10)
    z = (fill @ table.values[table.seen]).reshape(n, items)
    z -= z.mean(axis=0)
    m, w, rest = z.mean(axis=1), inverse[0], np.eye(n) - x @ inverse
    e, r = rest @ m * answered, z - m[:, None]
    inflation = (rest.diagonal() > 1e-9) / np.maximum(rest.diagonal(), 1e-9)
    a, weights = w**2 * inflation, np.zeros((n, items))
    weights[table.seen] = np.repeat(w, items) / items @ fill
    robust = inflation @ (weights * (e[:, None] + r)).sum(axis=1) ** 2
    classical = w @ w * (e @ e) / (answered.sum() - np.linalg.matrix_rank(x))
    excess = ((weights * r).sum(axis=0) ** 2).sum() - inflation @ ((weights * (rest @ r)) ** 2).sum(axis=1)
    shares = (w @ weights) ** 2
    effective = shares.sum() ** 2 / (shares @ shares)
    of_items = max(excess, 0) * effective / max(effective - 1, 1)
    return w @ m, (w @ w) ** 2 / (a @ rest**2 @ a), max(robust, classical), of_items


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("items", [1, 3, 12])
def test_awkward_panels_get_the_numbers_of_the_definition(items, missing):
    rng, compared = np.random.default_rng(items), 0
    for n in rng.integers(24, 60, 6):
        columns = list(awkward_columns(rng, n))
        values = np.round(rng.normal(size=(n, items)) + rng.normal(size=(n, 1)))
        values[:, 2:3] = 3
        table = tabulate(np.where(rng.random(values.shape) < missing, np.nan, values), tolerance=0)
        fits, fill = {}, filling(table.seen)
        for each in (each for each in plan(columns, table.profiles) if each.alone):
            fits[each.alone] = design(each.column, [], table.profiles)
            fits[each.adjusted] = x, _ = design(each.column, columns, table.profiles)
            assert (each.obstacle == ALIASED) == (np.linalg.matrix_rank(x) == np.linalg.matrix_rank(x[:, 1:]))
        fits.pop(None, None)
        if not fits:
            continue
        found = gaps(table, list(fits))
        for k, (fit, case) in enumerate(fits.items()):
            ours = found.value[k], fit.nu, found.profile_variance[k], found.item_variance[k]
            assert ours == pytest.approx(by_definition(table, fill, *case), abs=1e-10)
        compared += len(fits)
    assert compared > 10
