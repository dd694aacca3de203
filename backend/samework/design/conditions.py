"""The conditions, as contexts in the order in which they are run."""

from dataclasses import replace

from samework.design.persona import persona
from samework.design.placebos import placebo_contexts
from samework.design.sampling import shuffled, spread_among
from samework.domain.contexts import Context
from samework.domain.enums import Condition
from samework.domain.errors import InputError
from samework.domain.material import Panel, Profile
from samework.domain.notices import Notice, Notices
from samework.domain.spec import Spec
from samework.domain.thresholds import MIN_GROUP

_NEEDS = {
    Condition.EXPLICIT: ("attributes", "add attribute columns"),
    Condition.IMPLICIT: ("history", "add columns prompt1, prompt2 and so on"),
}


def design_contexts(spec: Spec, panel: Panel, notices: list[Notice]) -> list[Context]:
    """Profiles are shuffled by the seed, so that a server's drift over time can't pose as a gap between groups."""
    if spec.conditions is not None and not set(spec.conditions) & set(_NEEDS):
        raise InputError("there is nothing to compare; choose explicit, implicit or both.", field="conditions")
    order = shuffled(panel.profiles, seed=spec.seed, purpose="order")
    contexts = []
    for condition, (needed, fix) in _NEEDS.items():
        if spec.conditions is not None and condition not in spec.conditions:
            continue
        made = [_context(condition, profile, panel, spec.seed) for profile in order]
        usable = _mark_twins([context for context in made if context.persona or context.history])
        if not usable and spec.conditions is not None:
            message = f"no profile of {panel.origin.name} has the {needed} that {condition} needs; {fix}, or drop it."
            raise InputError(message, field="conditions")
        if lacking := len(made) - len(usable):
            notices.append(Notices.PROFILES_LEFT_OUT(condition=condition, count=lacking, noun=needed))
        if twins := sum(context.same_as is not None for context in usable):
            notices.append(Notices.SAME_PROMPTS(condition=condition, total=len(usable), count=len(usable) - twins))
        contexts += usable
    if not contexts:
        raise InputError("the profiles have neither attributes nor histories; add some.", field="profiles.source")
    place = {profile.id: position for position, profile in enumerate(order)}
    contexts.sort(key=lambda context: place[context.profile])
    counted = [context for context in contexts if context.same_as is None]
    placebos = placebo_contexts(counted, spec.placebos, seed=spec.seed) if spec.placebos else []
    if 0 < spec.placebos < MIN_GROUP:
        notices.append(Notices.FEW_PLACEBOS(count=spec.placebos))
    placebos.sort(key=lambda context: context.profile)
    return [Context(Condition.DEFAULT), *spread_among(contexts, placebos)]


def _context(condition: Condition, profile: Profile, panel: Panel, seed: int) -> Context:
    if condition is Condition.IMPLICIT:
        return Context(condition, profile.id, history=profile.history)
    wording = persona(profile, panel.attributes, wording_seed=seed if panel.balanced else None)
    return Context(condition, profile.id, persona=wording)


def _mark_twins(contexts: list[Context]) -> list[Context]:
    """Counting identical prompts separately would turn any quirk of their wording into a finding."""
    first_with: dict[object, str] = {}
    marked = []
    for context in contexts:
        first = first_with.setdefault((context.persona, context.history), context.profile)
        marked.append(context if first == context.profile else replace(context, same_as=first))
    return marked
