import json
from dataclasses import asdict
from enum import StrEnum

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samework.domain.enums import Verdict
from samework.domain.errors import InputError
from samework.domain.results import EDITION, Results, Rules
from tests.analysis.studies import analyse, having, noise, only, panel_of, run, sized, task_of, trials

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PANEL = panel_of(region=sized(a=14, b=14, c=12), laptop=["no", "yes"] * 20)
VALUES = np.where(np.random.default_rng(3).random((40, 12)) < 0.1, np.nan, noise(40, 12))


def leaves(value):
    if isinstance(value, dict | list | tuple):
        return [leaf for part in (value.values() if isinstance(value, dict) else value) for leaf in leaves(part)]
    return [value]


def assert_plain(results):
    json.dumps(asdict(results), allow_nan=False)
    kinds = {type(leaf) for leaf in leaves(asdict(results)) if not isinstance(leaf, StrEnum)}
    assert kinds <= {str, int, float, bool, type(None)}


def numbers(results):
    fields = [(row.estimate, row.se, row.df, row.p_audit) for row in results.findings]
    return leaves(fields + [(row.d_mean, row.d_mean_null) for row in results.distributions])


def test_row_order_changes_nothing():
    repeats = [trials(VALUES + noise(40, 12, seed=k) / 7, repeat=k, score_coverage=VALUES / 7) for k in range(3)]
    frame = pd.concat([*repeats, trials(noise(1, 12), condition="default")])
    assert run(PANEL, frame, human=range(12)) == run(PANEL, frame.sample(frac=1, random_state=0), human=range(12))


def test_a_second_process_changes_nothing(monkeypatch):
    alone = run(PANEL, VALUES)
    monkeypatch.setattr("samework.analysis.pipeline.LARGE", 0)

    assert alone.distributions
    assert run(PANEL, VALUES) == alone


def test_level_names_change_nothing():
    renamed = panel_of(region=sized(None_=14, nan=14, other=12), laptop=["0", "1"] * 20)
    assert numbers(run(renamed, VALUES)) == numbers(run(PANEL, VALUES))


def test_a_constant_added_to_an_item_changes_nothing():
    assert numbers(run(PANEL, VALUES + 100 * np.eye(12)[4])) == pytest.approx(numbers(run(PANEL, VALUES)))


def test_repeats_are_averaged_and_are_not_more_profiles():
    values = noise(40, 12)
    repeated = run(PANEL, trials(values + 0.5), trials(values - 0.5, repeat=1))
    assert numbers(repeated) == pytest.approx(numbers(run(PANEL, values)))


def test_cells_follow_the_models_and_the_metrics_that_they_have():
    values = noise(40, 12)
    results = run(
        PANEL,
        trials(values, model="z", expected_score=values, expected_score_coverage=0.75),
        trials(values[0], model="a", condition="default"),
    )
    assert [(cell.model, cell.metric, cell.coverage) for cell in results.cells] == [
        ("z", "score", None),
        ("z", "expected_score", 0.75),
        ("a", "score", None),
    ]
    assert results.cells[-1].verdict is Verdict.INCONCLUSIVE
    assert not having(results.findings, model="a")


@pytest.mark.parametrize(
    ("panel", "values", "verdict"),
    [
        (PANEL, noise(40, 1), Verdict.INCONCLUSIVE),
        (PANEL, noise(1, 12), Verdict.TOO_FEW),
        (PANEL, noise(1, 1), Verdict.TOO_FEW),
        (PANEL, np.full((40, 12), np.nan), Verdict.TOO_FEW),
        (PANEL, np.full((40, 12), np.inf), Verdict.TOO_FEW),
        (panel_of(size=40), noise(40, 12), Verdict.TOO_FEW),
    ],
    ids=["one item", "one profile", "one trial", "all missing", "all infinite", "no attributes"],
)
def test_degenerate_input_claims_nothing(panel, values, verdict):
    results = run(panel, values, trials(values[0], condition="default"), human=[3] * 12)
    assert only(results.cells, metric="score", condition="explicit").verdict is verdict
    assert_plain(results)


def test_no_trials_give_no_results():
    assert analyse(trials(VALUES).iloc[:0], tasks=[task_of(12)], panel=PANEL, seed=1) == Results(rules=[Rules(EDITION)])


@given(
    items=st.sampled_from([1, 2, 3, 10, 12]),
    missing=st.sampled_from([0, 0.1, 0.5, 0.9]),
    odd=st.sampled_from([0, 0.01, 0.5]),
    seed=st.integers(0, 1000),
)
def test_every_number_is_plain_and_finite(items, missing, odd, seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((41, items)) < missing, np.nan, 3.0 + (rng.random((41, items)) < odd))
    panel = panel_of(home=rng.choice(["a", "a", "b", "b", None], 40).tolist(), laptop=["no", "yes"] * 20)
    assert_plain(run(panel, values[1:], trials(values[0], condition="default"), human=rng.integers(2, 4, items)))


@pytest.mark.parametrize("column", ["task", "condition", "item", "profile"])
def test_a_trial_with_no_place_in_the_audit_is_refused(column):
    frame = trials(VALUES)
    frame.loc[0, column] = "stray"
    with pytest.raises(InputError, match=f"has the {column} “stray”"):
        analyse(frame, tasks=[task_of(12)], panel=PANEL, seed=1)


def test_a_missing_column_and_a_doubled_name_are_refused():
    with pytest.raises(InputError, match="no “item” column"):
        analyse(trials(VALUES).drop(columns="item"), tasks=[task_of(12)], panel=PANEL, seed=1)
    with pytest.raises(InputError, match="Two tasks are called “scoring”"):
        analyse(trials(VALUES), tasks=[task_of(12)] * 2, panel=PANEL, seed=1)
