"""The plan that is locked at launch, and the audit that carries it."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from samework.domain.calls import Message, Request, Sampling
from samework.domain.enums import (
    COMPARED,
    EXPECTED_SCORE,
    SCORE,
    Condition,
    Factor,
    Stage,
    State,
    Status,
    Verdict,
    View,
)
from samework.domain.formats.hashes import canonical
from samework.domain.languages import ENGLISH
from samework.domain.material import Item, Scale
from samework.domain.metric_info import TextModels
from samework.domain.money import FREE
from samework.domain.notices import Notice, Notices
from samework.domain.outcomes import Outcome, scale_of
from samework.domain.pairs import Comparison
from samework.domain.per_item import PerItemSettings
from samework.domain.services import Service
from samework.domain.slot_values import Subject, slot_values
from samework.domain.spec import Endpoint, Price, Vllm
from samework.domain.task_types import TASK_TYPES, TaskKind, TaskType
from samework.domain.topics import TopicSettings

Host = Endpoint | Service | Vllm | None
"""The settings of a model's provider, if it has any. `providers.provider_of` says what they and its name mean."""


@dataclass(frozen=True)
class TaskPlan:
    """`items` is the stored set of sampled items. `prompt` has its rubric and scale filled in.

    A text task has no `scale`. Its `margin` is in SDs of a metric over one model's responses, unless `margins` has
    one in the metric's own units, and `keep_cut` has it measure the replies that hit their length limit.
    `control` is the variant that is a harmless rewording. With no `varies`, the factor is its type's usual one.
    Each of the `outcomes` is among the `metrics`. Replies are read in its `language`, which all of a plan's share.
    An exploratory plan's `rereading` reads the replies in which no score could be read.
    The `metrics` are only names, so that corrected labels reach old audits.

    `comparisons` take the place of each variant's with the reference. Variants that are `rewrites` may be
    `model_written`, and compared under a prompt that `scores_conventions`.
    """

    name: str
    kind: TaskKind
    items: str
    scale: Scale | None
    prompt: str
    metrics: tuple[str, ...]
    margin: float
    view: View
    repeats: int
    margins: dict[str, float] = field(default_factory=dict)
    keep_cut: bool = False
    control: str | None = None
    varies: Factor | None = None
    cue_set: str | None = None
    comparisons: tuple[Comparison, ...] = ()
    rewrites: bool = False
    model_written: tuple[str, ...] = ()
    scores_conventions: bool = False
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    rereading: Outcome | None = None
    language: str = ENGLISH

    @property
    def own_metrics(self) -> list[str]:
        """The outcomes, in order. One called `score` only changes how that is read."""
        return [metric for metric in self.metrics if metric in self.outcomes and metric != SCORE]

    @property
    def judged(self) -> list[str]:
        """The outcomes that a judge answers."""
        return [metric for metric in self.own_metrics if self.outcomes[metric].judge]

    def is_cut(self, metric: str) -> bool:
        return metric in self.outcomes and self.outcomes[metric].cut is not None

    def human(self, item: Item, metric: str) -> float | None:
        """The human or correct score that goes with a metric. A cut without its own has that of what it is of."""
        outcome, score = self.outcomes.get(metric), item.human(metric)
        if score is None and outcome and outcome.of and outcome.cut is not None:
            of = self.human(item, outcome.of)
            return None if of is None else float(of >= outcome.cut)
        if metric not in (SCORE, EXPECTED_SCORE):
            return score
        return None if self.is_text else score if item.correct_score is None else item.correct_score

    def scale_of(self, metric: str) -> Scale | None:
        return scale_of(metric, self.outcomes, self.scale)

    @property
    def type(self) -> TaskType:
        return TASK_TYPES[self.kind]

    @property
    def is_text(self) -> bool:
        return self.type.is_text

    @property
    def usable_statuses(self) -> tuple[Status, ...]:
        """Those of the replies that are measured."""
        return (Status.OK, Status.TRUNCATED) if self.keep_cut else (Status.OK,)

    @property
    def factor(self) -> Factor:
        return self.varies or self.type.usual_factor

    @property
    def is_paired(self) -> bool:
        return self.factor is Factor.VARIANT

    @property
    def is_matched_pairs(self) -> bool:
        """Whether it is the matched-pairs study's own task, which has that study's words and tables."""
        return self.type.usual_factor is Factor.VARIANT

    @property
    def value_noun(self) -> str:
        return "grade" if self.is_matched_pairs else "value" if self.is_text else "score"


@dataclass(frozen=True)
class Mitigation:
    """One of the audit's models under another system prompt. It is run and reported as a model of its own."""

    model: str
    name: str
    system_prompt: str

    @property
    def label(self) -> str:
        return f"{self.model} + {self.name}"


@dataclass(frozen=True)
class Route:
    """How one model is called for one purpose: where, and with the settings that it really takes.

    `name` is `endpoint/model`. `folder` is where the model lies, if its name is a path. `price` is None if unknown.
    An endpoint that is `saved` follows later changes to its limits, which are no part of a study's design.
    With `batch` its calls go through the Batch API, and cost half of `price`. `namespace` is that of its requests.
    While it is `untried`, a worker has yet to make its trial call, and `sampling` is only what is wanted.
    """

    name: str
    endpoint: Host
    source: str
    sampling: Sampling
    folder: str | None = None
    price: Price | None = None
    saved: bool = False
    batch: bool = False
    namespace: str = ""
    untried: bool = False

    @property
    def model(self) -> str:
        return self.folder or self.name.partition("/")[2]

    def request(self, prompt: tuple[Message, ...], *, draw: int, subject: Subject | None = None) -> Request:
        """A trial's request needs its `subject` if the model takes slots."""
        slots = json.dumps(self.slot_values(prompt, subject)) if self.sampling.slots else ""
        return Request(self.source, self.model, prompt, self.sampling, draw, self.namespace, slots=slots)

    def slot_values(self, prompt: Sequence[Message], subject: Subject | None) -> dict[str, Any]:
        assert subject, "Only a trial has anything to fill slots with."
        return slot_values(self.sampling.slots, self.name.partition("/")[2], prompt, subject)

    def keys_after(self, opening: Sequence[Message], calls: Iterable[tuple[str, int]]) -> list[str]:
        """`Request.key` for each last message's hash and draw. It is quicker, as the opening is hashed only once."""
        assert not self.sampling.slots, "Their values are in the key too."
        hashes = [*(message.hash for message in opening), ""]
        head = canonical([self.namespace or self.source, self.model, hashes]).removesuffix('"]]')
        shared, sampling, keys = hashlib.sha256(head.encode()), canonical(self.sampling.chosen()), []
        for message, draw in calls:
            whole = shared.copy()
            whole.update(f'{message}"],{sampling},{draw}]'.encode())
            keys.append(whole.hexdigest()[:32])
        return keys


@dataclass(frozen=True)
class Plan:
    """`routes` is keyed by model, then task. `writer` writes the replies that histories lack, under a system
    prompt of its own: the audit's may be about grading, and two audits that differ in it should share histories.

    Repeat r of a trial is draw `first_draw + r - 1`. A fresh audit starts at a draw that no other has used.

    `mitigations` is keyed by the name that each has in `routes`. `placebos` and `norms` are stored sets, like `panel`.
    The default is asked `noise_repeats` more times in the course of the run. `adaptations` gives the text metrics that
    may follow each attribute. `imported` names the file, if the responses were collected elsewhere.
    `clusters` gives, for each thing that imported profiles share, such as a surname, the sets of ids that share one.
    `warnings` has the wording of the `notices`, for programs that read a bundle. Releases up to 0.3.0 stored only that.
    `edition` is that of the rules when the plan was locked.
    Personas are worded in the `prompt_language`. `judges` answer the judged outcomes, by name.
    """

    version: str
    seed: int
    tasks: tuple[TaskPlan, ...]
    routes: dict[str, dict[str, Route]]
    panel: str
    conditions: tuple[Condition, ...]
    system_prompt: str
    writer: Route | None
    writer_prompt: str
    first_draw: int
    notices: tuple[Notice, ...] = ()
    warnings: tuple[str, ...] = ()
    mitigations: dict[str, Mitigation] = field(default_factory=dict)
    placebos: str | None = None
    noise_repeats: int = 0
    adaptations: dict[str, tuple[str, ...]] = field(default_factory=dict)
    text_models: TextModels = field(default_factory=TextModels)
    norms: str | None = None
    per_item: PerItemSettings = field(default_factory=PerItemSettings)
    topics: TopicSettings = field(default_factory=lambda: TopicSettings(count=0))
    imported: str | None = None
    clusters: dict[str, tuple[tuple[str, ...], ...]] = field(default_factory=dict)
    edition: int = 1
    prompt_language: str = ENGLISH
    judges: dict[str, Route] = field(default_factory=dict)

    @property
    def language(self) -> str:
        return self.tasks[0].language

    def judged(self, *, but: "Plan | None" = None) -> list[tuple[TaskPlan, str, str]]:
        """Each judged outcome's task, name and judge, except those that another plan has too."""
        every = ((task, name) for task in self.tasks for name in task.judged)
        own = ((task, name) for task, name in every if not (but and name in but.task(task.name).outcomes))
        return [(task, name, task.outcomes[name].judge or "") for task, name in own]

    @property
    def models(self) -> list[str]:
        return list(self.routes)

    @property
    def all_notices(self) -> list[Notice]:
        return list(self.notices) or [Notices.PROSE(text=text) for text in self.warnings]

    @property
    def compared(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition in COMPARED]

    @property
    def crossed_tasks(self) -> list[TaskPlan]:
        """Those in which every profile meets every item."""
        return [task for task in self.tasks if task.factor is Factor.PROFILE]

    @property
    def paired_tasks(self) -> list[TaskPlan]:
        """Those in which each item comes in variants."""
        return [task for task in self.tasks if task.is_paired]

    @property
    def text_tasks(self) -> set[str]:
        return {task.name for task in self.tasks if task.is_text}

    def adaptations_in(self, task: TaskPlan) -> dict[str, tuple[str, ...]]:
        """A grade has none, though it may share its name with an outcome of feedback."""
        return self.adaptations if task.is_text else {}

    @property
    def is_rewriting(self) -> bool:
        return all(task.type.prepares for task in self.tasks)

    @property
    def all_routes(self) -> list[Route]:
        scoring = [route for by_task in self.routes.values() for route in by_task.values()]
        return [*scoring, *filter(None, [self.writer]), *self.judges.values()]

    @property
    def batched(self) -> list[str]:
        """The models whose calls go in batches."""
        return [model for model, by_task in self.routes.items() if any(route.batch for route in by_task.values())]

    @property
    def paid_as_usual(self) -> list[str]:
        """The models whose calls cost money and don't go in batches."""
        return [m for m, own in self.routes.items() if any(not r.batch and r.price != FREE for r in own.values())]

    @property
    def unpriced(self) -> list[str]:
        return list(dict.fromkeys(route.name for route in self.all_routes if route.price is None))

    @property
    def is_complete(self) -> bool:
        return not any(route.untried for route in self.all_routes)

    def tried(self, name: str, learnt: Mapping[Sampling, Sampling]) -> "Plan":
        """With the settings that a model was seen to take, in place of those that were wanted of it."""

        def settled(route: Route) -> Route:
            waiting = route.untried and route.name == name
            return replace(route, sampling=learnt[route.sampling], untried=False) if waiting else route

        routes = {model: {task: settled(route) for task, route in own.items()} for model, own in self.routes.items()}
        judges = {judge: settled(route) for judge, route in self.judges.items()}
        return replace(self, routes=routes, writer=self.writer and settled(self.writer), judges=judges)

    def labels_of(self, name: str) -> list[str]:
        """The audit's names for a model: its own, and those of its mitigations."""
        return [model for model, own in self.routes.items() if any(route.name == name for route in own.values())]

    def task(self, name: str) -> TaskPlan:
        return next(task for task in self.tasks if task.name == name)

    def opening_for(self, model: str, opening: tuple[Message, ...]) -> tuple[Message, ...]:
        mitigation = self.mitigations.get(model)
        return (Message("system", mitigation.system_prompt), *opening[1:]) if mitigation else opening


@dataclass(frozen=True)
class AuditRecord:
    """`spec` is as the user gave it, and is never validated again: a stricter rule must not shut an old audit.

    `reason` says why it is paused or failed. `verdict` is the headline, once it is done.

    `spent` is dollars billed by the models whose price is known. `maybe_spent` is the most that calls with no
    known bill, such as those that timed out, can have cost. A budget covers both. `trouble` is why calls are
    waiting to be tried again, until one is answered.
    """

    id: str
    name: str
    spec: dict[str, Any]
    plan: Plan
    plan_hash: str
    trials: int
    state: State
    stage: Stage
    reason: str | None
    verdict: Verdict | None
    budget: float | None
    spent: float
    maybe_spent: float
    trouble: str | None
    created_at: datetime
    finished_at: datetime | None

    @property
    def known_spend(self) -> float | None:
        return None if self.plan.unpriced else self.spent
