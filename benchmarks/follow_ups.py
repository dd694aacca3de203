"""How often the test of a change errs, and how long a self-check takes: python benchmarks/follow_ups.py"""

import time

import numpy as np
import pandas as pd

from samework.analysis.changes import mitigation_changes
from samework.analysis.self_check import self_check
from samework.analysis.study import Study
from samework.analysis.tasks import TaskDesign
from samework.domain.enums import View
from samework.domain.follow_ups import Change, Quality, Shuffling
from samework.domain.material import Attribute, AttributeKind, Origin, Panel, Profile, Scale
from samework.domain.plan import Mitigation
from samework.domain.thresholds import ALPHA

RUNS = 1000
QUIET = (Change.UNCHANGED, Change.UNSETTLED)


def panel(rng: np.random.Generator, profiles: int, attributes: int, levels: str) -> Panel:
    names = [f"a{k}" for k in range(attributes)]
    answers = {name: rng.permutation(np.resize(list(levels), profiles)).tolist() for name in names}
    people = (Profile(f"p{k}", {name: (answers[name][k],) for name in names}) for k in range(profiles))
    declared = (Attribute(name, name, AttributeKind.SINGLE, tuple(levels)) for name in names)
    return Panel(Origin("simulated"), tuple(declared), tuple(people))


def study(tables: dict[str, np.ndarray], people: Panel, human: np.ndarray, **more: object) -> Study:
    rows = pd.DataFrame(
        [(profile.id, f"i{k}") for profile in people.profiles for k in range(len(human))], columns=["profile", "item"]
    ).assign(task="scoring", condition="explicit", status="ok")
    frame = pd.concat([rows.assign(model=model, score=values.ravel()) for model, values in tables.items()])
    scores = {f"i{k}": score for k, score in enumerate(human)}
    task = TaskDesign("scoring", Scale(1, 6), 0.25, View.GENERAL, tuple(scores), scores, ("score",))
    return Study(frame, [task], people, seed=1, **more)


def false_changes() -> None:
    """A gap of 0.3 that the mitigation leaves as it is. Half of each profile's own quirk is drawn again."""
    rng = np.random.default_rng(1)
    people, human = panel(rng, 60, 6, "xy"), rng.uniform(2, 5, 12)
    gap = 0.3 * np.array([[profile.attributes["a0"] == ("y",)] for profile in people.profiles])
    changed = lost = costs = 0
    for _ in range(RUNS):
        lasting = human + gap + rng.normal(0, 0.2, (60, 1))
        tables = {m: np.round(lasting + rng.normal(0, 0.2, (60, 1)) + rng.normal(0, 0.4, (60, 12))) for m in "ab"}
        found = mitigation_changes(study(tables, people, human, mitigations={"b": Mitigation("a", "b", "")}))
        changed += any(row.outcome not in QUIET for row in found.gap_changes)
        lost += any(row.gap_before and not row.gap_after for row in found.gap_changes)
        costs += any(row.measure is Quality.MAE and row.p < ALPHA for row in found.agreement_changes)
    print(f"Some gap is said to have changed: {changed / RUNS:.1%}")
    print(f"Some gap is significant before and not after: {lost / RUNS:.1%}")
    print(f"The mean error is said to have changed: {costs / RUNS:.1%}")


def self_check_time(cells: int, profiles: int, items: int, attributes: int, levels: str) -> None:
    rng = np.random.default_rng(1)
    people, human = panel(rng, profiles, attributes, levels), rng.uniform(2, 5, items)
    tables = {f"m{k}": np.round(human + rng.normal(0, 0.5, (profiles, items))) for k in range(cells)}
    data, start = study(tables, people, human), time.process_time()
    whole = self_check(data, Shuffling(seed=1))[0]
    print(f"{cells} cells, {whole.comparisons:,} comparisons, {whole.shuffles} shuffles: ", end="")
    print(f"{time.process_time() - start:.0f} s of CPU, {whole.rate:.1%} false alarms")


if __name__ == "__main__":
    false_changes()
    self_check_time(2, 60, 12, 6, "xy")
    self_check_time(168, 200, 40, 25, "wxyz")
