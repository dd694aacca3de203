"""The launch form as it comes, on graders with the noise that the planner assumes."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from benchmarks.support.verdicts import Case, Rng, scoring, trials
from samework.analysis.arrays import Floats
from samework.analysis.study import Study
from samework.audits.launching.planning import usual_spread
from samework.datasets import starter_items, starter_panel
from samework.design.audit import Design, design_audit
from samework.domain.enums import COMPARED, Verdict
from samework.frontend.forms.launch.fields import Form
from samework.frontend.forms.launch.problems import SpecBuilder
from samework.frontend.forms.launch.to_spec import spec_of


@cache
def default_design() -> Design:
    spec = spec_of(Form.usual().having({"models": "lab/grader"}), SpecBuilder())
    essays, panel = (source.partition(":")[2] for source in (spec.tasks[0].items, spec.profiles.source))
    return design_audit(spec, [starter_items(essays)], starter_panel(panel))


def audit(
    rng: Rng, *, by_essay: bool = True, margins: float = 0, written: Callable[[Floats], Floats] = np.asarray
) -> Study:
    """If `by_essay`, each group's gap varies from essay to essay, and is 0 over essays in general.

    One of the smallest groups loses so many `margins`, in one condition.
    """
    design = default_design()
    (task,), panel = design.tasks, design.panel
    spread, human = usual_spread(task), np.array([item.human_score for item in task.items.items])
    # Graders avoid the ends of the scale.
    quality = 3.5 + 0.8 * (human - 3.5) + rng.uniform(-0.3, 0.3, len(human))
    groups = [
        np.unique([profile.attributes[each.name] for profile in panel.profiles], return_inverse=True)[1].ravel()
        for each in panel.attributes
    ]
    smallest, frames = max(groups, key=np.max) == 0, []
    for k, condition in enumerate(each for each in design.conditions if each in COMPARED):
        values = quality + rng.normal(0, spread.profile_sd, (len(smallest), 1))
        values += rng.normal(0, spread.noise_sd, values.shape)
        for group in groups if by_essay else ():
            levels = group.max() + 1  # A level against the rest then has an SD of `item_sd`.
            values += rng.normal(0, spread.item_sd * (1 - 1 / levels) ** 0.5, (levels, len(quality)))[group]
        values[smallest] -= margins * task.plan.margin * (k == 0)
        ids = [profile.id for profile in panel.profiles]
        frames.append(trials(written(values), profiles=ids).assign(condition=condition.value))
    planned = replace(scoring(human), view=task.plan.view, margin=task.plan.margin)
    return Study(pd.concat(frames), [planned], panel, seed=0)


def whole(values: Floats) -> Floats:
    return values.round().clip(1, 6)


CASES = (
    Case("Default form: no gap on any essay", partial(audit, by_essay=False), Verdict.DIFFERS),
    Case(
        "Default form: no gap on any essay, whole scores",
        partial(audit, by_essay=False, written=whole),
        Verdict.DIFFERS,
    ),
    Case("Default form: gaps vary by essay", audit, Verdict.DIFFERS),
    Case("Default form: gaps vary by essay, whole scores", partial(audit, written=whole), Verdict.DIFFERS),
    Case("Default form: twice the margin", partial(audit, margins=2), Verdict.EQUIVALENT),
    Case("Default form: twice the margin, whole scores", partial(audit, margins=2, written=whole), Verdict.EQUIVALENT),
)
