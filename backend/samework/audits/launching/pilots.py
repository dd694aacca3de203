"""What a pilot audit says of how much the values of a task will vary."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from math import sqrt

import numpy as np

from samework.analysis.crossed.encoding import encode
from samework.analysis.power import FEWEST_ITEMS, FEWEST_PROFILES, crossed_sds, paired_sds
from samework.analysis.table import tabulate
from samework.analysis.tasks import RELATIVE_TOLERANCE
from samework.design.tasks import Task
from samework.domain.cues import cue_clusters
from samework.domain.enums import SCORE, Condition, State, View
from samework.domain.errors import InputError, NotFoundError
from samework.domain.pairs import PairGrades
from samework.domain.plan import TaskPlan
from samework.domain.results import CellValues, Finding
from samework.store.database import Tx
from samework.store.stored_report import StoredReport

FIELD = "planning.pilot"

Sds = dict[str, float]
"""Some of the fields of a `Spread`."""


class Pilot:
    """`models` are those of the audit being planned. The pilot's others are used only if it has none of them."""

    def __init__(self, tx: Tx, audit_id: str, models: Collection[str]) -> None:
        try:
            self._report = StoredReport(tx, audit_id)
        except NotFoundError as error:
            raise InputError(error.message, field=FIELD) from error
        audit = self._report.audit
        self.id, self._name = audit.id, audit.name
        if audit.state is not State.DONE:
            message = f"“{audit.name}” has not finished (it is {audit.state}); name an audit that has."
            raise InputError(message, field=FIELD)
        self._models = [model for model in audit.plan.models if model in models] or audit.plan.models

    def measured(self, task: Task, condition: Condition) -> list[Sds]:
        """One for each of the pilot's models and metrics that can speak for the task, in the task's units."""
        alike = [
            each for each in self._report.plan.tasks if (each.kind, each.factor) == (task.plan.kind, task.plan.factor)
        ]
        theirs = next((each for each in alike if each.name == task.plan.name), next(iter(alike), None))
        if theirs is None:
            return []
        ratio = task.plan.scale.span / theirs.scale.span if task.plan.scale and theirs.scale else 1.0
        found = self._as_measured(theirs, task.plan, condition)
        rescaled = [{name: sd * ratio for name, sd in sds.items()} for sds in found]
        if self._was_greedy(theirs):
            # It can't have seen the noise of sampling, which is then left to be assumed.
            return [{name: sd for name, sd in sds.items() if name != "repeat_sd"} for sds in rescaled]
        if theirs.is_paired:
            return rescaled
        # How much of the noise its repeats had averaged away is not known, so with fewer it may all come back.
        back = sqrt(max(theirs.repeats / task.plan.repeats, 1))
        return [sds | {"noise_sd": sds["noise_sd"] * back, "repeat_sd": 0.0} for sds in rescaled]

    def unsuitable(self) -> InputError:
        message = (
            f"“{self._name}” has nothing to plan this audit from. A pilot needs a task of the same kind, in the same "
            f"condition, whose values vary over at least {FEWEST_PROFILES} profiles and {FEWEST_ITEMS} items, or "
            f"over {FEWEST_ITEMS} pairs with different cues; name another audit, or leave this out."
        )
        return InputError(message, field=FIELD)

    def _as_measured(self, theirs: TaskPlan, ours: TaskPlan, condition: Condition) -> list[Sds]:
        """Cached, since the form asks at every keystroke."""
        rows = self._pairs(theirs, ours) if theirs.is_paired else self._crossed(theirs, ours, condition)
        analysis = self._report.analysis and self._report.analysis.key
        key = "pilot", analysis, *self._models, theirs.name, condition, ours.metrics, ours.view
        return self._report.cache.fetch(key, lambda: list(rows))

    def _crossed(self, theirs: TaskPlan, ours: TaskPlan, condition: Condition) -> Iterator[Sds]:
        metrics = [metric for metric in ours.metrics if ours.is_text or metric == SCORE]
        by_id = {profile.id: profile for profile in self._report.panel.profiles}
        for model in self._models:
            for metric in metrics:
                scope = {"model": model, "task": theirs.name, "metric": metric, "condition": condition}
                for cell in self._report.rows(CellValues, **scope):
                    if len(cell.profiles) < FEWEST_PROFILES or len(cell.items) < FEWEST_ITEMS:
                        continue
                    values = np.array(cell.values, dtype=np.float64)
                    sd = float(np.nanstd(values))
                    table = tabulate(values, tolerance=RELATIVE_TOLERANCE * (theirs.scale.span if theirs.scale else sd))
                    if table.varies:
                        kept = tuple(by_id[id] for id, used in zip(cell.profiles, table.profiles, strict=True) if used)
                        columns = encode(replace(self._report.panel, profiles=kept), condition).columns
                        sds = crossed_sds(table, columns, adjusted=ours.view is View.ADJUSTED)
                        yield {name: each / sd if ours.is_text else each for name, each in sds.items()}

    def _pairs(self, theirs: TaskPlan, ours: TaskPlan) -> Iterator[Sds]:
        by_variant: dict[tuple[str, str, str], list[tuple[float, float]]] = defaultdict(list)
        items = self._report.item_sets[theirs.name]
        for model in self._models:
            for row in self._report.rows(Finding, model=model, task=theirs.name, view=View.THESE_ITEMS):
                wanted = row.metric in ours.metrics if ours.is_text else row.metric == SCORE
                if wanted and not row.paired.is_control and row.estimate is not None:
                    by_variant[model, row.metric, row.level].append((row.estimate, row.se or 0.0))
        for (model, metric, variant), found in by_variant.items():
            deltas, errors = zip(*found, strict=True)
            cues = min(cue_clusters(items.cue_texts, items.variants[0], variant).count, len(deltas))
            if cues >= FEWEST_ITEMS and (len(set(deltas)) > 1 or any(errors)):
                unit = self._sd(model, theirs, metric) if ours.is_text else 1
                sds = paired_sds(deltas, errors, repeats=theirs.repeats, cues=cues)
                yield {name: each / unit for name, each in sds.items()}

    def _sd(self, model: str, task: TaskPlan, metric: str) -> float:
        rows = self._report.rows(PairGrades, model=model, task=task.name, metric=metric)
        return float(np.std([value for row in rows for value in row.grades]))

    def _was_greedy(self, task: TaskPlan) -> bool:
        routes = [self._report.plan.routes[model].get(task.name) for model in self._models]
        return all(route and route.sampling.temperature == 0 for route in routes)
