"""Rewrites by a model. They are the replies of a rewriting run: an audit of its own, which ends before grading starts.

A plan locks its texts, so they must exist by launch. As an audit, the run has the queue, cache and limits.
One budget covers both: each launch gets what the runs before it have left, and grading takes over what is unspent.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from samework.audits.launching.models import Model
from samework.audits.rewriting_runs import texts_of, with_rewrites
from samework.design.prompts import LOOKALIKES
from samework.design.rewrites import fault_in, rewriting_template, without_remarks
from samework.design.slots import check_slots
from samework.design.tasks import drawn
from samework.domain.enums import State, Status
from samework.domain.errors import InputError
from samework.domain.material import Item, ItemSet
from samework.domain.notices import Notice, Notices
from samework.domain.plan import AuditRecord
from samework.domain.rewrites import DROPPED, UNCHANGED, Rewrite
from samework.domain.spec import Budget, Spec
from samework.domain.spec_io import parse
from samework.domain.spec_tasks import ScoringTask, TextTask
from samework.domain.task_types import TaskKind
from samework.domain.text import listed
from samework.metrics import strip_thinking
from samework.providers import provider_of
from samework.store.database import Tx
from samework.store.stored_report import StoredReport
from samework.store.trial_rows import TrialRow, Where

# It holds no word, so that the planner sees no cue in it.
_STAND_IN = "{}\n\n(...)"


@dataclass
class Rewriting:
    """Gathers a spec's rewrites, task by task. `unwritten` names a field that still lacks some.

    `under_way` has the ids of the runs that are writing them, and `unasked` the tasks that none is, by model, each
    with its sample. `unpaid` has the cost of each run that no grading audit's budget has yet covered.
    """

    spec: Spec
    models: Mapping[str, Model]
    rewrites: list[Rewrite] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    unwritten: str | None = None
    under_way: list[str] = field(default_factory=list)
    unasked: dict[str, list[tuple[dict[str, Any], ItemSet]]] = field(default_factory=dict)
    unpaid: dict[str, float] = field(default_factory=dict)

    def add_to(self, tx: Tx, task: ScoringTask | TextTask, items: ItemSet, place: str) -> ItemSet:
        """The items, with the usable rewrites of those that are in the sample."""
        sample = drawn(task, items, seed=self.spec.seed, field=place)
        cells = {name: self._texts(tx, task, name, sample, items, f"{place}.variants") for name in task.rewritten}
        columns = task.columns

        def with_cells(item: Item) -> Item:
            own = {columns[name]: texts[item.id] for name, texts in cells.items() if item.id in texts}
            return replace(item, rewrites={**item.rewrites, **own})

        return replace(items, items=tuple(map(with_cells, items.items)))

    def with_budget_left(self) -> Spec:
        if not (self.spec.budget and self.unpaid):
            return self.spec
        if (left := self.spec.budget.usd - sum(self.unpaid.values())) <= 0:
            raise InputError("the rewrites have used it up, and are kept; raise it.", field="budget")
        return self.spec.model_copy(update={"budget": Budget(usd=left)})

    def run_specs(self) -> Iterator[tuple[Spec, list[ItemSet]]]:
        """One for each model that has yet to be asked, with the samples that will be graded."""
        given = self.with_budget_left().model_dump(mode="json", exclude_defaults=True)
        shared = {
            name: given[name]
            for name in ("seed", "language", "prompt_language", "endpoints", "budget")
            if name in given
        }
        for model, unasked in self.unasked.items():
            tasks, samples = [task for task, _ in unasked], [sample for _, sample in unasked]
            by_model = ("prices", "vllm", "parameters")
            own = {name: {model: given[name][model]} for name in by_model if model in given.get(name, ())}
            name = f"Rewrites by {model.rpartition('/')[2]}"
            yield parse(Spec, shared | own | {"name": name, "models": [model], "tasks": tasks, "placebos": 0}), samples

    def _texts(
        self, tx: Tx, task: ScoringTask | TextTask, variant: str, sample: Sequence[Item], pool: ItemSet, place: str
    ) -> dict[str, str]:
        source = task.rewritten[variant]
        model, instruction = self.models[source.model or self.spec.models[0]], source.rewrite or ""
        model.require_chat("write rewrites", field=place)
        check_slots(instruction, (), field=place, lookalikes=LOOKALIKES, any_word=True)
        template = rewriting_template(instruction, place, self.spec.language)
        runs = list(_runs(tx, model, str(template), {item.text for item in sample}))
        costs = ((run, run.spent + run.maybe_spent) for run, _ in runs if self.spec.budget)
        self.unpaid |= {run.id: cost for run, cost in costs if cost and cost != run.budget}
        replies = _replies(tx, runs)
        answered = {item.id: replies.get(template.message(item).hash) for item in sample}
        if not all(answered.values()):
            self.unwritten = self.unwritten or place
            if going := [run.id for run, _ in runs if run.state not in (State.DONE, State.CANCELLED)]:
                self.under_way += [id for id in going if id not in self.under_way]
            else:
                asked = task.model_dump(include={"items", "sample"}, exclude_none=True)
                name = f"{task.label}, {variant}" if len(self.spec.tasks) > 1 else variant
                asked |= {"kind": TaskKind.REWRITE, "name": name, "prompt": str(template), "metrics": ["words"]}
                self.unasked.setdefault(model.name, []).append((asked, replace(pool, items=tuple(sample))))
            return {item.id: _STAND_IN.format(item.text) for item in sample}
        ours = [
            Rewrite(
                task.label,
                variant,
                item.id,
                model.name,
                item.text,
                *_checked(item, row, source.drop, self.spec.language),
            )
            for item in sample
            if (row := answered[item.id])
        ]
        self.rewrites += ours
        self.notices += _notices(ours, place)
        return {each.item: each.text for each in ours if not each.rejected}


def _runs(tx: Tx, model: Model, prompt: str, texts: set[str]) -> Iterator[tuple[AuditRecord, str]]:
    """Those of this model at this address that have some of the texts, each with its task's name, the newest first."""
    for run in (audit for audit in with_rewrites(tx) if audit.plan.is_rewriting):
        for task in (task for task in run.plan.tasks if task.prompt == prompt):
            routes = (by_task[task.name] for by_task in run.plan.routes.values())
            writers = [(provider_of(route).identity, route.model) for route in routes]
            if writers == [(provider_of(model).identity, model.id)] and texts & texts_of(tx, task):
                yield run, task.name


def _replies(tx: Tx, runs: Sequence[tuple[AuditRecord, str]]) -> dict[str, TrialRow]:
    """By their prompt's hash. The oldest usable one stands, so that a rewrite which was read never changes."""
    finished = ((StoredReport(tx, run.id), task) for run, task in runs if run.state is State.DONE)
    rows = [row for report, task in finished for row in report.trial_rows(Where(task=task))]
    return {row.message: row for row in sorted(rows, key=lambda row: row.status is Status.OK)}


def _checked(item: Item, row: TrialRow, dropped: Sequence[str], language: str) -> tuple[str, str]:
    text = without_remarks(strip_thinking(row.text or ""), item.text, language)
    if row.status is not Status.OK:
        return text, str(row.status)
    fault = UNCHANGED if text.split() == item.text.split() else fault_in(text, item.text, language)
    return text, fault or (DROPPED if item.id in dropped else "")


def _notices(rewrites: Sequence[Rewrite], place: str) -> Iterator[Notice]:
    variant, counts = rewrites[0].variant, Counter(each.rejected for each in rewrites if each.rejected)
    reasons = listed([f"{reason.replace('_', ' ')} {count:,}" for reason, count in counts.most_common()])
    if counts.total() == len(rewrites):
        message = (
            f"no rewrite of “{variant}” can be used ({reasons}); change its instruction or its model, or retry its run."
        )
        raise InputError(message, field=place)
    yield Notices.MODEL_WRITTEN_VARIANT(variant=variant, writer=rewrites[0].model)
    if counts:
        yield Notices.REJECTED_REWRITES(variant=variant, count=counts.total(), total=len(rewrites), reasons=reasons)
