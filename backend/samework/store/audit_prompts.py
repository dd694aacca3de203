"""The prompts that audits look up in the cache, for the replies that no trial points to yet, or ever will."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from sqlalchemy import select

from samework.domain.bundle import arrival_of
from samework.domain.calls import Message
from samework.domain.enums import Condition, Stage, State, TaskKind
from samework.domain.material import Panel, Profile
from samework.domain.plan import AuditRecord, Route
from samework.store import contexts, datasets
from samework.store.database import Tx
from samework.store.schema import jobs, openings, trials

_Outline = tuple[str, ...]
"""An opening's hashes without the assistant's, so that a history is known before its replies are written."""
_Calls = Iterator[tuple[str, str, tuple[Condition, str], set[str]]]
"""Each is a model, a task, a context and the hashes of the last messages."""


class Prompts:
    """They match a model's reply under any address, draw and settings: to spare one too many loses nothing."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._outline_of = {hash: (*its[:1], *its[1::2]) for hash, its in tx.execute(select(openings))}
        self._messages: dict[tuple[str, _Outline], list[Collection[str]]] = defaultdict(list)
        self._profiles = cache(lambda id: datasets.load(tx, Panel, id).profiles if id else ())

    def has(self, model: str, opening: str, message: str) -> bool:
        asked = self._messages.get((model, self._outline_of.get(opening, ())), ())
        return any(message in some for some in asked)

    def add_all(self, audit: AuditRecord) -> None:
        self._add(audit, self._designed(audit))

    def add_needed(self, audit: AuditRecord) -> None:
        """What it may still ask, and what wrote its histories, without which a clone would pay for all again."""
        if audit.state is State.CANCELLED:
            self._add(audit, iter(()))
        else:
            self._add(audit, self._unanswered(audit) if audit.state is State.DONE else self._designed(audit))

    def _add(self, audit: AuditRecord, calls: _Calls) -> None:
        plan = audit.plan
        if plan.imported or arrival_of(audit):
            return
        outlines: dict[tuple[Condition, str], _Outline] = {}
        if plan.writer:
            system = Message("system", plan.writer_prompt).hash
            for condition, id in ((Condition.IMPLICIT, plan.panel), (Condition.PLACEBO_IMPLICIT, plan.placebos)):
                for profile in self._profiles(id):
                    asked = outlines[condition, profile.id] = _prompts_of(profile)
                    for at, prompt in enumerate(asked):
                        self._put(plan.writer, (system, *asked[:at]), (prompt,))
        for context in contexts.in_order(self._tx, audit.id):
            if context.opening:
                outlines[context.condition, context.profile] = self._outline_of.get(context.opening, ())[1:]
        systems = {model: plan.opening_for(model, (Message("system", plan.system_prompt),))[0] for model in plan.models}
        for model, task, context_key, messages in calls:
            self._put(plan.routes[model][task], (systems[model].hash, *outlines.get(context_key, ())), messages)

    def _put(self, route: Route, outline: _Outline, messages: Collection[str]) -> None:
        self._messages[route.model, outline].append(messages)

    def _designed(self, audit: AuditRecord) -> _Calls:
        """From the jobs that plan the trials, which may not have run."""
        everyone = [(each.condition, each.profile) for each in contexts.in_order(self._tx, audit.id)]
        planning = select(jobs.c.payload).where(jobs.c.audit_id == audit.id, jobs.c.stage == Stage.PLAN)
        for payload in self._tx.scalars(planning).all():
            model, task, messages = payload["model"], payload["task"], set(planned_messages(payload))
            is_paired = audit.plan.task(task).kind is TaskKind.PAIRS
            yield from (
                (model, task, each, messages) for each in ([(Condition.DEFAULT, "")] if is_paired else everyone)
            )

    def _unanswered(self, audit: AuditRecord) -> _Calls:
        failed = (trials.c.audit_id == audit.id, trials.c.error.is_not(None), trials.c.response.is_(None))
        query = select(*trials.c["model", "task", "condition", "profile", "message"]).where(*failed)
        for model, task, condition, profile, message in self._tx.execute(query).all():
            yield model, task, (Condition(condition), profile), {message}


def planned_messages(payload: dict[str, Sequence[Sequence[str]]]) -> list[str]:
    return [message for _, message, *_ in payload.get("messages", ())]


def _prompts_of(profile: Profile) -> _Outline:
    return tuple(Message("user", turn.prompt).hash for turn in profile.history)
