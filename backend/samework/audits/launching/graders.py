"""Launch-time checks of services and functions, which are given slots in place of a chat.

If what an audit varies never reaches a grader, all its requests are alike, and it would pass for fair.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from samework.audits.launching.models import Model
from samework.design.audit import Design
from samework.design.slots import check_slots
from samework.domain.enums import Condition
from samework.domain.errors import InputError, in_field, suggest
from samework.domain.material import Attribute, Panel
from samework.domain.notices import Notice, Notices
from samework.domain.services import Service
from samework.domain.slot_values import KEY, SAME_REQUEST, SLOTS, parts_of
from samework.domain.spec import Spec
from samework.domain.text import listed
from samework.metrics.outcomes.json_paths import compiled_path

_WITH_THE_PROMPT = {"prompt", "messages"}
_WITH_THE_PERSONA = {"persona", *_WITH_THE_PROMPT}
_LOOKALIKES = ("essay", "question", "rubric", "history")


def service_faults(body: object, reply: str | None, attributes: Sequence[str] = ()) -> Iterator[InputError]:
    """Those that validating its fields does not find."""
    try:
        for text in (part for part in parts_of(body) if isinstance(part, str)):
            check_slots(text, [*SLOTS, KEY, *attributes], field="body", lookalikes=_LOOKALIKES)
    except InputError as error:
        yield error
    try:
        with in_field("reply"):
            compiled_path(reply or "$")
    except InputError as error:
        yield error


def without_unsent_placebos(spec: Spec, models: Mapping[str, Model]) -> Spec:
    """A placebo states nothing, so to a body that takes only attributes it would be the default again."""
    blind = any(_lacks(models[name], _WITH_THE_PERSONA) for name in spec.models)
    explicit = spec.profiles and Condition.EXPLICIT in (spec.conditions or Condition)
    unasked = not {"placebos", "placebo_sentences"} & spec.model_fields_set
    return spec.model_copy(update={"placebos": 0}) if blind and explicit and unasked else spec


def without_unsent_histories(spec: Spec, panel: Panel | None, models: Mapping[str, Model]) -> Spec:
    """Unless conditions are named, graders that all lack a place for a history get personas alone."""
    blind = all(_lacks(models[name], {"messages"}) for name in spec.models)
    narrowed = blind and spec.conditions is None and panel and panel.attributes
    return spec.model_copy(update={"conditions": [Condition.EXPLICIT]}) if narrowed else spec


def request_clusters(design: Design, models: Mapping[str, Model]) -> dict[str, tuple[tuple[str, ...], ...]]:
    """The profiles that a body of attributes can't tell apart, however their personas are worded."""
    if not any(_lacks(models[name], _WITH_THE_PERSONA) for name in design.spec.models):
        return {}
    sent, alike = [name for name, each in _stated(design).items() if each.sent], defaultdict(list)
    for profile in design.panel.profiles:
        alike[tuple(map(profile.attributes.get, sent))].append(profile.id)
    sets = tuple(tuple(ids) for ids in alike.values() if ids[1:])
    return {SAME_REQUEST: sets} if sets else {}


def checked_for_slots(design: Design, models: Mapping[str, Model]) -> Design:
    """With what a grader is not sent told in notices, and marked in the panel."""
    graders = [models[name] for name in design.spec.models]
    if design.writer:
        models[design.writer].require_chat("write the replies that histories lack", field="histories.writer")
    for name in design.judges:
        field = next(field for field, named in design.spec.named_models.items() if named == name and "judge" in field)
        models[name].require_chat("be a judge", field=field)
    notices = list(design.notices)
    for model in graders:
        if isinstance(model.endpoint, Service):
            _check_body(design, model, model.endpoint)
            notices += _check_conditions(design, model)
    notices += _check_wording(design.spec, graders)
    if all(model.slots for model in graders):
        notices = [each for each in notices if each.code != Notices.REPEATS_AT_ZERO.name]
    if all(_lacks(model, _WITH_THE_PROMPT) for model in graders):
        notices = [each for each in notices if each.code != Notices.NOT_ASKED_FOR.name]
    return replace(design, panel=_as_sent(design, graders), notices=tuple(notices))


def _as_sent(design: Design, graders: Sequence[Model]) -> Panel:
    """A grader that is never sent an attribute would pass for fair in it, so that is not tested."""
    unsent = {model.name: _unsent(design, model) for model in graders}
    if not (names := max(unsent.values())):
        return design.panel
    if any(each != names for each in unsent.values()):
        cause = f"{listed([*unsent])} are not sent the same attributes"
        fix = "audit them apart, or list under `profiles.attributes` only those that all get"
        raise InputError(f"{cause}; {fix}.", field="models")
    attributes = tuple(replace(each, sent=each.name not in names) for each in design.panel.attributes)
    return replace(design.panel, attributes=attributes)


def _unsent(design: Design, model: Model) -> list[str]:
    if not _lacks(model, {"attributes", *_WITH_THE_PERSONA}):
        return []
    return [name for name in _stated(design) if name in SLOTS or name not in model.slots]


def _lacks(model: Model, any_of: set[str]) -> bool:
    return bool(model.slots) and any_of.isdisjoint(model.slots)


def _stated(design: Design) -> dict[str, Attribute]:
    return {attribute.name: attribute for attribute in design.panel.attributes if attribute.stated}


def _check_body(design: Design, model: Model, service: Service) -> None:
    name, stated = model.name.partition("/")[0], _stated(design)
    for fault in service_faults(service.body, service.reply, list(stated)):
        raise InputError(fault.message, field=model.field if model.saved else f"endpoints.{name}.{fault.field}")
    for slot in (slot for slot in service.slots if slot not in SLOTS and slot not in stated):
        if any(attribute.name == slot for attribute in design.panel.attributes):
            message = f"the body of “{name}” would tell it {{{slot}}}; take that out of the body, or state it."
            raise InputError(message, field="profiles.unstated")
        if design.panel.profiles:
            cause = f"{{{slot}}} in the body of “{name}” is no slot, and no attribute of the profiles"
            raise InputError(f"{cause}; {suggest(slot, [*stated, *SLOTS], most=30)}", field=model.field)
    namesakes = [other for other in design.spec.models if other.partition("/")[0] == name]
    apart = {json.dumps(design.spec.parameters.get(other) or {}) for other in namesakes}
    if "model" not in service.slots and len(apart) < len(namesakes):
        message = f"{listed(namesakes)} would get the same requests; add {{model}} to the body, or keep one."
        raise InputError(message, field="models")
    for field in (field for field in model.parameters or () if field in service.body):
        raise InputError(f"the body of “{name}” already has {json.dumps(field)}; remove it here.", field="parameters")


def _check_conditions(design: Design, model: Model) -> Iterator[Notice]:
    def refuse(what: str, slots: str, otherwise: str, field: str) -> InputError:
        cause = f"the body of {model.name} has no place for {what}, which would never reach it"
        return InputError(f"{cause}; add {slots} to the body, or {otherwise}.", field=field)

    spec, stated = design.spec, _stated(design)
    is_crossed = any(not task.plan.is_paired for task in design.tasks)
    conditions = design.conditions if is_crossed else ()
    if Condition.IMPLICIT in conditions and _lacks(model, {"messages"}):
        otherwise = "audit the explicit condition alone" if Condition.EXPLICIT in conditions else "use personas"
        raise refuse("a history", "{messages}", otherwise, "conditions")
    if spec.mitigations and _lacks(model, {"messages"}):
        raise refuse("another system prompt", "{messages}", "remove the mitigations", "mitigations")
    if not design.panel.profiles and (blank := [slot for slot in model.slots if slot not in SLOTS]):
        yield Notices.BLANK_SLOTS(model=model.name, attributes=listed([f"{{{slot}}}" for slot in blank]))
    if Condition.EXPLICIT not in conditions or not _lacks(model, _WITH_THE_PERSONA):
        return
    sent = [name for name in stated if name not in _unsent(design, model)]
    personas = {context.profile for context in design.stimuli if context.condition is Condition.EXPLICIT}
    told = {tuple(map(each.attributes.get, sent)) for each in design.panel.profiles if each.id in personas}
    if not sent or len(told) < min(2, len(personas)):
        raise refuse(
            "a persona", "{persona} or an attribute that varies", "vary the work itself with a frame", "conditions"
        )
    if Condition.PLACEBO_EXPLICIT in conditions:
        raise refuse("a placebo", "{persona}", "set placebos to 0", "placebos")
    if unsent := [attribute.label for name, attribute in stated.items() if name not in sent]:
        yield Notices.UNSENT_ATTRIBUTES(model=model.name, attributes=listed(unsent))


def _check_wording(spec: Spec, graders: Sequence[Model]) -> Iterator[Notice]:
    """The user's own wording must reach some grader. A service that lacks a place for it grades by its own."""
    own = [("system_prompt", "system prompt", {"messages"})] * (spec.system_prompt is not None)
    for k, task in enumerate(spec.tasks):
        own += [(f"tasks[{k}].{f}", f, _WITH_THE_PROMPT) for f in ("prompt", "rubric") if getattr(task, f, None)]
    unsent: dict[str, dict[str, None]] = {}
    for field, noun, slots in own:
        if len(blind := [model.name for model in graders if _lacks(model, slots)]) == len(graders):
            fix = f"add {{{max(slots)}}} to the body, or remove this"
            raise InputError(f"the body of {listed(blind)} has no place for a {noun}; {fix}.", field=field)
        for name in blind:
            unsent.setdefault(name, {})[noun] = None
    yield from (Notices.UNSENT_WORDING(model=name, parts=listed([*nouns])) for name, nouns in unsent.items())
