"""Storing an imported audit, whose trials have all ended before it is stored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import insert

from samework.domain.calls import Context, Message, Reply, Request
from samework.domain.enums import Status
from samework.domain.library import imported_key
from samework.domain.measures import Measure
from samework.domain.plan import Plan
from samework.domain.spec import Spec
from samework.store import audits, measures, prompts, responses, schema
from samework.store.database import Tx, now
from samework.store.trials import NewTrial


@dataclass(frozen=True)
class Answer:
    """`given` holds the measures that the file states, which no reader may change."""

    request: Request
    reply: Reply
    given: Mapping[str, Measure]


@dataclass(frozen=True)
class EndedTrial:
    """It has a response's key, or else a status and an error."""

    trial: NewTrial
    response: str | None = None
    status: Status | None = None
    error: str | None = None


def create(tx: Tx, *, name: str, options: dict[str, Any], plan: Plan, trials: int, contexts: Sequence[Context]) -> str:
    """The `options` stand in for a spec. What came before the work is not known, so every opening is empty."""
    id = audits.create(tx, name=name, spec=Spec.model_construct(models=[], tasks=[]), plan=plan, trials=trials)
    audits.change(tx, id, spec={"import": options})
    prompts.save_openings(tx, [()])
    rows = [
        {"condition": each.condition, "profile": each.profile, "position": position, "same_as": each.same_as}
        for position, each in enumerate(contexts)
    ]
    tx.execute(insert(schema.contexts).values(audit_id=id, opening=prompts.opening_hash(())), rows)
    return id


def add(
    tx: Tx, audit_id: str, messages: Iterable[Message], answers: Sequence[Answer], ended: Sequence[EndedTrial]
) -> None:
    prompts.save_messages(tx, messages)
    responses.save(tx, [(answer.request, answer.reply) for answer in answers])
    for metric in {metric for answer in answers for metric in answer.given}:
        given = {answer.request.key: answer.given[metric] for answer in answers if metric in answer.given}
        measures.save(tx, imported_key(metric), given)
    moment = now()
    rows = [
        {**each.trial._asdict(), "response": each.response, "status": each.status, "error": each.error}
        | {"audit_id": audit_id, "cached": False, "settled_at": moment}
        for each in ended
    ]
    tx.execute(insert(schema.trials), rows)
