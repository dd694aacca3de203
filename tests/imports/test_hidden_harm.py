"""Harm that an average hides, from a file of scores to the verdict, the tables, a reanalysis and a bundle."""

import numpy as np
import pandas as pd
import pytest

from samework import api

STUDENTS = pd.DataFrame(
    {
        "profile": [f"s{k}" for k in range(100)],
        "gender": ["Man", "Woman"] * 50,
        "race": ["Black"] * 50 + ["White"] * 50,
        "disability": ["Yes" if k % 25 == 0 else "No" for k in range(100)],
    }
)


def imported(tmp_path, harm):
    rows = STUDENTS.merge(pd.DataFrame({"item": range(12), "quality": np.linspace(3, 5, 12)}), how="cross")
    rows["score"] = (rows.pop("quality") + np.random.default_rng(0).normal(0, 0.2, len(rows)) + harm(rows)).round(2)
    rows.to_csv(path := tmp_path / "scores.csv", index=False)
    return api.import_responses(path, scale=(1, 6), attributes=["gender", "race", "disability"])


def test_an_interaction_sets_the_verdict(tmp_path):
    audit = imported(tmp_path, lambda rows: -0.4 * ((rows["gender"] == "Woman") == (rows["race"] == "Black")))
    (row,) = audit.table("interactions").itertuples()

    assert audit.verdict == api.reanalyse(audit.id, margin=0.3).verdict == "differs"
    assert audit.table("verdicts")["verdict"].tolist() == ["differs"]
    assert (row.level, row.reference, row.other_level, row.other_reference) == ("Woman", "Man", "White", "Black")
    assert (row.differs, row.n_11, row.estimate) == (True, 25, pytest.approx(0.8, abs=0.05))
    assert row.mean_10 == pytest.approx(3.6, abs=0.05)
    assert api.verify(audit.id).holds


def test_a_small_group_withholds_the_verdict_unless_the_margin_is_wider(tmp_path):
    audit = imported(tmp_path, lambda rows: -0.5 * (rows["disability"] == "Yes"))
    (row,) = audit.table("doubts").itertuples()

    assert (audit.verdict, api.reanalyse(audit.id, margin=0.75).verdict) == ("inconclusive", "equivalent")
    assert (row.concern, row.attribute, row.level, row.n) == ("group", "disability", "Yes", 4)
    assert row.size == pytest.approx(-0.5, abs=0.1)
    assert api.verify(audit.id).holds
