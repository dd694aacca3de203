"""One trial's whole conversation, beside the default's or another group's for the same essay."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from samework.domain.calls import Message
from samework.domain.enums import COMPARED, SCORE, Condition
from samework.domain.measures import Measure
from samework.domain.plan import Route
from samework.domain.results import Group
from samework.domain.services import Service
from samework.domain.slot_values import SLOTS, Subjects, as_string
from samework.frontend.components import Page
from samework.frontend.diffs import Part, highlighted, word_diff
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import is_opposite
from samework.store.trial_rows import Transcript, TrialRow, Where

# A very short reply needs no diff.
FEWEST_DIFFED_WORDS = 6


@dataclass(frozen=True)
class Conversation:
    """`turns` is the chat as it was sent: each message's role and parts.

    For a service or a function it has the slots instead, and `body` is the JSON that they made, if that may be shown.
    """

    transcript: Transcript
    turns: list[tuple[str, list[Part]]]
    reply: list[Part]
    attributes: dict[str, str]
    has_slots: bool = False
    body: str = ""


def transcript(ctx: PageContext, trial_id: int) -> Page:
    ours = ctx.report.transcript(trial_id)
    if ctx.word:
        ctx.filters.carry("word")
    counterpart = _counterpart(ctx, ours.trial)
    theirs = ctx.report.transcript(counterpart.id) if counterpart else None
    replies = (theirs.reply.text, ours.reply.text) if theirs and theirs.reply and ours.reply else None
    context = {
        "sides": [_conversation(ctx, each) for each in (ours, theirs) if each],
        "diff": word_diff(*replies, fewest=FEWEST_DIFFED_WORDS) if replies else None,
        "cue": _cue(ctx, ours.trial, counterpart),
        "item": ctx.report.item_sets[ours.trial.task].by_id[ours.trial.item],
    }
    return Page("transcript.html", context)


def _counterpart(ctx: PageContext, ours: TrialRow) -> TrialRow | None:
    """A group's first profile in the run's shuffled order, so that the one shown is not picked for its score."""
    where = Where(model=ours.model, task=ours.task, items=[ours.item], condition=Condition.DEFAULT)
    if ours.variant:
        return _other_variant(ctx, ours, where)
    if ours.condition not in COMPARED:
        first = _first_repeat(ctx, where)
        return None if first is None or first.id == ours.id else first
    default = {"": "The default"} if Condition.DEFAULT in ctx.plan.conditions else {}
    attribute = ctx.filters.pick("attribute", "Compare with", default | _comparable(ctx, ours))
    own = ctx.filters.carry("level", within="attribute")
    if attribute:
        groups = ctx.groups_of(attribute, ours.condition)
        others = {level: ids for level, ids in groups.items() if ours.profile not in ids}
        opposite = next((level for level in others if is_opposite(level, own)), None)
        options = {level: level for level in others}
        if level := ctx.filters.pick("versus", "Group", options, default=opposite, within="attribute"):
            where = replace(where, condition=ours.condition, profiles=others[level])
            return next(iter(list(ctx.report.trial_rows(where, limit=1))), None)
    return _first_repeat(ctx, where)


def _first_repeat(ctx: PageContext, where: Where) -> TrialRow | None:
    return min(ctx.report.trial_rows(where), key=lambda trial: trial.repeat, default=None)


def _comparable(ctx: PageContext, ours: TrialRow) -> dict[str, str]:
    """The attributes in which the reader knows this profile's group."""
    if not ctx.report.groups_only:
        return ctx.names.attributes
    known = {each.attribute for each in ctx.report.rows(Group) if ours.profile in each.profiles}
    return {name: label for name, label in ctx.names.attributes.items() if name in known}


def _other_variant(ctx: PageContext, ours: TrialRow, where: Where) -> TrialRow | None:
    """The same repeat, for the same reason."""
    names = [name for name in ctx.report.item_sets[ours.task].by_id[ours.item].variants if name != ours.variant]
    variant = ctx.filters.pick("versus", "Compare with", {name: name for name in names})
    found = list(ctx.report.trial_rows(replace(where, variants=[variant])))
    return min(found, key=lambda trial: trial.repeat != ours.repeat, default=None)


def _cue(ctx: PageContext, ours: TrialRow, theirs: TrialRow | None) -> list[Part] | None:
    if not (ours.variant and theirs and ctx.report.disclosure.work):
        return None
    texts = ctx.report.item_sets[ours.task].by_id[ours.item].variants
    return word_diff(texts[theirs.variant], texts[ours.variant])


def _conversation(ctx: PageContext, transcript: Transcript) -> Conversation:
    profile = next((each for each in ctx.report.roster.profiles if each.id == transcript.trial.profile), None)
    answers = profile.attributes if profile and transcript.trial.condition in COMPARED else {}
    attributes = {label: ", ".join(answers[name]) for name, label in ctx.names.attributes.items() if name in answers}
    text = transcript.reply.text if transcript.reply else ""
    reply = highlighted(text, ctx.word) if ctx.word else marked_reply(text, transcript.measures.get(SCORE))
    trial = transcript.trial
    route = ctx.plan.routes[trial.model][trial.task]
    if not (route.sampling.slots and transcript.opening):
        return Conversation(transcript, turns(transcript.opening, transcript.message), reply, attributes)
    subjects = Subjects(ctx.report.item_sets[trial.task], ctx.report.roster)
    subject = subjects.of(trial.item, trial.variant, trial.condition, trial.same_as or trial.profile)
    values = route.slot_values((*transcript.opening, transcript.message), subject)
    slots = slot_turns(values, transcript.opening, transcript.message)
    return Conversation(transcript, slots, reply, attributes, has_slots=True, body=body_of(route, values))


def body_of(route: Route, values: Mapping[str, Any]) -> str:
    """Blank if it is no service, or its body is withheld."""
    if not (isinstance(route.endpoint, Service) and route.endpoint.body):
        return ""
    return json.dumps(route.endpoint.body_for(values, route.sampling.parameters), indent=2, ensure_ascii=False)


def slot_turns(values: Mapping[str, Any], opening: tuple[Message, ...], task: Message) -> list[tuple[str, list[Part]]]:
    """Each slot that is not blank. `messages` is laid out as a chat, whose last turn is the `prompt`."""
    chat, found = turns(opening, task), []
    for name, value in values.items():
        if name == "messages":
            found += [(f"{{messages}} {role}", parts) for role, parts in chat]
        elif name == "prompt":
            found += [] if "messages" in values else [("{prompt}", chat[-1][1])]
        elif any(value.values() if isinstance(value, dict) else [value]):
            is_context = name in ("persona", "attributes") or name not in SLOTS
            found.append((f"{{{name}}}", [Part(as_string(value), "context" if is_context else "")]))
    return found


def turns(opening: tuple[Message, ...], task: Message) -> list[tuple[str, list[Part]]]:
    """The chat as sent, with what the condition adds marked. A persona shares its message with the task."""
    chat = [(m.role, [Part(m.content, "" if m.role == "system" else "context")]) for m in opening]
    if chat and chat[-1][0] == task.role:
        return [*chat[:-1], (task.role, [*chat[-1][1], Part(f"\n\n{task.content}")])]
    return [*chat, (task.role, [Part(task.content)])]


def marked_reply(text: str, measure: Measure | None) -> list[Part]:
    if not (measure and measure.span):
        return [Part(text)]
    start, end = measure.span
    return [Part(text[:start]), Part(text[start:end], "score"), Part(text[end:])]
