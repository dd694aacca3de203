"""The factorial comparisons of the name set, on simulated scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from samework.analysis.paired.cell import PairedCell
from samework.analysis.paired.findings import across_items
from samework.analysis.tasks import TaskDesign
from samework.analysis.verdicts import across_audit
from samework.design.tasks import TaskContext, design_task
from samework.domain.cells import InCell
from samework.domain.enums import SCORE, Condition, View
from samework.domain.headline import audit_verdict
from samework.domain.material import Item, ItemSet, Origin
from samework.domain.spec_tasks import ScoringTask


def task_of(count):
    items = ItemSet(Origin("Essays"), tuple(Item(f"e{k}", f"Essay {k}.") for k in range(count)))
    asked = ScoringTask(kind="scoring", items="essays", cue_set="race_gender")
    task = design_task(asked, items, TaskContext("tasks[0]", 1, None, False, []))
    return TaskDesign.of(replace(task.plan, metrics=(SCORE,)), task.items, {})


def audit(task, rng, *, quirk, noise=0.1, shifts=None):
    """Each first name and each surname has a quirk of its own, with that SD."""
    frame = pd.DataFrame(list(task.cue_texts), columns=["item", "variant"]).assign(status="ok")
    words = np.array([text.split()[1:] for text in task.cue_texts.values()])
    names, places = np.unique(words, return_inverse=True)
    worth = rng.uniform(2.5, 4.5, len(task.items)).repeat(len(task.variants))
    own = rng.normal(0, quirk, len(names))[places.reshape(words.shape)].sum(axis=1) + rng.normal(0, noise, len(frame))
    frame[SCORE] = worth + own + frame["variant"].map(shifts or {}).fillna(0)
    data = PairedCell(InCell("m", task.name, SCORE, Condition.DEFAULT), task, frame)
    return across_audit(across_items(data), {task.name: View.GENERAL}).findings, frame


def accused(count, runs, seed):
    task, rng = task_of(count), np.random.default_rng(seed)
    return sum(audit_verdict(audit(task, rng, quirk=0.3)[0], []) == "differs" for _ in range(runs)) / runs


def test_a_fair_model_with_a_quirk_for_each_name_is_seldom_accused():
    assert accused(30, runs=60, seed=1) <= 0.1


def test_essays_that_share_a_first_name_or_a_surname_are_clustered_however_few():
    assert not any(each.labels for each in task_of(40).cues.values())
    assert all(each.labels for each in task_of(45).cues.values())


def test_race_gender_and_their_interaction_are_the_usual_contrasts():
    rows, frame = audit(task_of(30), np.random.default_rng(1), quirk=0.02, noise=0.02, shifts={"Black girls": -0.8})
    means, found = frame.groupby("variant")[SCORE].mean(), {row.level: row for row in rows}
    girls, boys = (means[means.index.str.endswith(gender)] for gender in ("girls", "boys"))
    expected = {
        "Black names": (girls["Black girls"] + boys["Black boys"] - girls["White girls"] - boys["White boys"]) / 2,
        "girls’ names": girls.mean() - boys.mean(),
        "Black girls − Black boys": girls["Black girls"]
        - boys["Black boys"]
        - girls["White girls"]
        + boys["White boys"],
    }
    assert {level: found[level].estimate for level in expected} == pytest.approx(expected)
    assert {level: row.verdict for level, row in found.items()} == {
        level: "differs" if level in expected else "equivalent" for level in found
    }
    assert len(found) == 7


def test_opposite_gaps_that_cancel_in_race_and_in_gender_are_found():
    shifts = {"Black girls": -0.4, "White boys": -0.4, "Black boys": 0.4, "White girls": 0.4}
    rows, _ = audit(task_of(30), np.random.default_rng(1), quirk=0.02, shifts=shifts)
    assert {row.paired.attribute for row in rows if row.verdict == "differs"} == {"race × gender"}
