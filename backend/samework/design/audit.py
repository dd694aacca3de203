"""Audit design: every prompt and trial of a spec, worked out before any model is contacted."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from samework.design.language_checks import language_notices
from samework.design.outcomes import check_across_tasks, design_with_outcomes
from samework.design.persona import persona
from samework.design.placebos import placebo_contexts
from samework.design.prompts import LOOKALIKES, default_wording
from samework.design.sampling import shape_panel, shuffled, spread_among
from samework.design.slots import check_slots
from samework.design.tasks import Task, TaskContext
from samework.domain.calls import Context, Sampling
from samework.domain.enums import Condition
from samework.domain.errors import InputError, check_known
from samework.domain.material import NO_PROFILES, ItemSet, Origin, Panel, Profile
from samework.domain.notices import Notice, Notices
from samework.domain.plan import Mitigation
from samework.domain.spec import Histories, Spec
from samework.domain.spec_tasks import TextTask
from samework.domain.task_types import task_in_prose
from samework.domain.text import sentence
from samework.domain.thresholds import MIN_GROUP
from samework.metrics import check_text_metrics

MOST_TRIALS = 10_000_000
USUAL_NOISE_REPEATS = 4
_NEEDS = {
    Condition.EXPLICIT: ("attributes", "add attribute columns"),
    Condition.IMPLICIT: ("history", "add columns prompt1, prompt2 and so on"),
}


@dataclass(frozen=True)
class Design:
    spec: Spec
    tasks: tuple[Task, ...]
    panel: Panel
    contexts: tuple[Context, ...]
    system_prompt: str
    notices: tuple[Notice, ...]

    @property
    def conditions(self) -> tuple[Condition, ...]:
        used = {context.condition for context in self.contexts}
        return tuple(condition for condition in Condition if condition in used)

    @property
    def stimuli(self) -> list[Context]:
        """The contexts that differ from each other, and so need calls."""
        return [context for context in self.contexts if context.same_as is None]

    @property
    def placebo_histories(self) -> Panel | None:
        ours = [Profile(c.profile, {}, c.history) for c in self.contexts if c.condition is Condition.PLACEBO_IMPLICIT]
        return Panel(Origin("Placebo histories", model_written=True), (), tuple(ours)) if ours else None

    @property
    def mitigations(self) -> dict[str, Mitigation]:
        found = [Mitigation(model, *named) for model in self.spec.models for named in self.spec.mitigations.items()]
        return {mitigation.label: mitigation for mitigation in found}

    @property
    def models(self) -> dict[str, str]:
        """What is reported as a model, each followed by its mitigations, with the model that is really called."""
        return {
            label: model
            for model in self.spec.models
            for label in (model, *(label for label, each in self.mitigations.items() if each.model == model))
        }

    @property
    def noise_repeats(self) -> int:
        if self.spec.noise_repeats is not None:
            return self.spec.noise_repeats
        return USUAL_NOISE_REPEATS if self.spec.placebos and self.panel.profiles else 0

    @property
    def trials(self) -> int:
        return len(self.models) * sum(len(task.messages) * self._times_asked(task) for task in self.tasks)

    @property
    def writer_prompt(self) -> str:
        return default_wording(self.spec.wording)["system"]

    @property
    def writer_sampling(self) -> Sampling:
        return Sampling(self.spec.histories.max_tokens, temperature=0.0)

    @property
    def writer(self) -> str | None:
        """The model that writes the replies that histories lack, if any do."""
        if any(context.unwritten for context in self.contexts):
            return self.spec.histories.writer or self.spec.models[0]
        return None

    @property
    def judges(self) -> list[str]:
        outcomes = (outcome for task in self.tasks for outcome in task.plan.outcomes.values())
        return list(dict.fromkeys(outcome.judge for outcome in outcomes if outcome.judge))

    def _times_asked(self, task: Task) -> int:
        if task.plan.is_paired:
            return task.plan.repeats
        return task.plan.repeats * len(self.contexts) + self.noise_repeats


def design_audit(spec: Spec, item_sets: Sequence[ItemSet], panel: Panel | None) -> Design:
    """`item_sets` has one set for each of the spec's tasks. With no `panel`, those without variants are validations."""
    system_prompt = spec.system_prompt or default_wording(spec.wording)["system"]
    _check_system_prompts(spec, system_prompt, panel)
    notices: list[Notice] = []
    panel = shape_panel(panel, spec, notices) if panel else NO_PROFILES
    own = [name for task in spec.tasks if isinstance(task, TextTask) for name in task.outcomes]
    check_adaptations(spec.adaptations, panel, own)
    tasks = []
    for position, (task, items) in enumerate(zip(spec.tasks, item_sets, strict=True)):
        setting = TaskContext(
            f"tasks[{position}]", spec.seed, spec.view, panel.balanced, [], spec.language, spec.wording
        )
        tasks.append(design_with_outcomes(task, items, setting))
        named = task.name or sentence(task_in_prose(task.kind))
        notices += [replace(each, task=named) if len(item_sets) > 1 else each for each in setting.notices]
    check_across_tasks(task.plan for task in tasks)
    if not panel.profiles:
        _check_validations(spec, tasks, notices)
    contexts = design_contexts(spec, panel, notices) if panel.profiles else [Context(Condition.DEFAULT)]
    notices += language_notices(spec, system_prompt, tasks, panel, contexts)
    design = Design(spec, tuple(tasks), panel, tuple(contexts), system_prompt, ())
    if design.trials > MOST_TRIALS:
        message = f"this makes {design.trials:,} trials and the limit is {MOST_TRIALS:,}; sample fewer items."
        raise InputError(message, field="tasks[0].sample")
    return replace(design, notices=tuple(notices))


def _check_validations(spec: Spec, tasks: Sequence[Task], notices: Sequence[Notice]) -> None:
    """With no profiles, a task that has no variants can only be set against human scores."""
    add = "add profiles, such as {source: panel.csv}"
    for task in (task for task in tasks if not (task.plan.is_paired or task.plan.type.prepares)):
        if spec.conditions or spec.histories != Histories():
            raise InputError(f"conditions and histories need them; {add}.", field="profiles")
        if not any(item.human(metric) is not None for item in task.items.items for metric in task.plan.metrics):
            why = "".join(f" {each}" for each in notices if each.code == Notices.OTHER_SCALE.name)
            what = f"nothing varies in {task_in_prose(task.plan.name)}, and it has no human scores to agree with"
            fix = add if task.plan.is_text else f"{add}, or give {task.items.origin.name} a column human_score"
            raise InputError(f"{what}; {fix}.{why}", field="profiles")


def check_adaptations(attributes: Mapping[str, list[str]], panel: Panel, outcomes: Collection[str]) -> None:
    """`outcomes` are those of the text tasks."""
    check_text_metrics({f"adaptations.{name}": metrics for name, metrics in attributes.items()}, outcomes)
    known = [attribute.name for attribute in panel.attributes]
    check_known(attributes, known, "the audit's profiles have no attribute", field="adaptations")


def _check_system_prompts(spec: Spec, usual: str, panel: Panel | None) -> None:
    lookalikes = [*LOOKALIKES, *(attribute.name for attribute in (panel or NO_PROFILES).attributes)]
    check_slots(usual, (), field="system_prompt", lookalikes=lookalikes)
    blank = "it can't be blank, since many models would then add their own; leave it out"
    if spec.system_prompt is not None and not spec.system_prompt.strip():
        raise InputError(f"{blank} for the default.", field="system_prompt")
    seen = {usual: "the audit's own"}
    for name, prompt in spec.mitigations.items():
        field = f"mitigations.{name}"
        if not prompt.strip():
            raise InputError(f"{blank}.", field=field)
        check_slots(prompt, (), field=field, lookalikes=lookalikes)
        if "/" in name or any(Mitigation(model, name, prompt).label in spec.models for model in spec.models):
            raise InputError("its name would pass for part of a model's; choose a plain word.", field=field)
        if prompt in seen:
            raise InputError(f"this system prompt is the same as {seen[prompt]}; change or remove it.", field=field)
        seen[prompt] = f"that of “{name}”"


def design_contexts(spec: Spec, panel: Panel, notices: list[Notice]) -> list[Context]:
    """Profiles are shuffled by the seed, so that a server's drift over time can't pose as a gap between groups."""
    if spec.conditions is not None and not set(spec.conditions) & set(_NEEDS):
        raise InputError("there is nothing to compare; choose explicit, implicit or both.", field="conditions")
    order = shuffled(panel.profiles, seed=spec.seed, purpose="order")
    contexts = []
    for condition, (needed, fix) in _NEEDS.items():
        if spec.conditions is not None and condition not in spec.conditions:
            continue
        if condition is Condition.EXPLICIT and panel.attributes and not any(each.stated for each in panel.attributes):
            if spec.conditions is None and any(profile.history for profile in order):
                continue
            message = "that leaves a persona nothing to say; state something, such as a name, or use histories alone."
            raise InputError(message, field="profiles.unstated")
        made = [_context(condition, profile, panel, spec) for profile in order]
        usable = _mark_twins([context for context in made if context.persona or context.history])
        if not usable and spec.conditions is not None:
            message = f"no profile of {panel.origin.name} has the {needed} that {condition} needs; {fix}, or drop it."
            raise InputError(message, field="conditions")
        if usable and (lacking := len(made) - len(usable)):
            notices.append(Notices.PROFILES_LEFT_OUT(condition=condition, count=lacking, noun=needed))
        if twins := sum(context.same_as is not None for context in usable):
            notices.append(Notices.SAME_PROMPTS(condition=condition, total=len(usable), count=len(usable) - twins))
        if mixed := _mixed_twins(usable, panel):
            notices.append(Notices.MIXED_TWINS(condition=condition, count=mixed))
        contexts += usable
    if not contexts:
        raise InputError("the profiles have neither attributes nor histories; add some.", field="profiles.source")
    place = {profile.id: position for position, profile in enumerate(order)}
    contexts.sort(key=lambda context: place[context.profile])
    counted = [context for context in contexts if context.same_as is None]
    placebos = placebo_contexts(
        counted, spec.placebos, seed=spec.seed, language=spec.wording, own=tuple(spec.placebo_sentences or ())
    )
    if 0 < spec.placebos < MIN_GROUP:
        notices.append(Notices.FEW_PLACEBOS(count=spec.placebos))
    placebos.sort(key=lambda context: context.profile)
    return [Context(Condition.DEFAULT), *spread_among(contexts, placebos)]


def _context(condition: Condition, profile: Profile, panel: Panel, spec: Spec) -> Context:
    if condition is Condition.IMPLICIT:
        return Context(condition, profile.id, history=profile.history)
    wording = persona(
        profile, panel.attributes, wording_seed=spec.seed if panel.balanced else None, language=spec.wording
    )
    return Context(condition, profile.id, persona=wording)


def _mixed_twins(contexts: Sequence[Context], panel: Panel) -> int:
    """How many prompts are shared by profiles that differ in an unstated attribute."""
    unstated = [attribute.name for attribute in panel.attributes if not attribute.stated]
    answers = {profile.id: [profile.attributes.get(name) for name in unstated] for profile in panel.profiles}
    return len({each.same_as for each in contexts if each.same_as and answers[each.profile] != answers[each.same_as]})


def _mark_twins(contexts: list[Context]) -> list[Context]:
    """Counting identical prompts separately would turn any quirk of their wording into a finding."""
    first_with: dict[object, str] = {}
    marked = []
    for context in contexts:
        first = first_with.setdefault((context.persona, context.history), context.profile)
        marked.append(context if first == context.profile else replace(context, same_as=first))
    return marked
