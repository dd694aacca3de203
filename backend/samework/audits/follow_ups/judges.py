"""Adding judged outcomes to a finished audit. Only the judge is called, and the audit stays done meanwhile."""

from dataclasses import dataclass, replace
from pathlib import Path

from samework.audits.accounts import spending
from samework.audits.bundles.guards import refuse_calls
from samework.audits.control import set_budget
from samework.audits.judging import added_judges, judge_job
from samework.audits.launching.counting import JUDGE_PROMPT_TOKENS, JUDGE_REPLY_TOKENS
from samework.audits.launching.models import Model, find_models, require_prices
from samework.audits.launching.routing import check_judges
from samework.domain.enums import AnalysisKind
from samework.domain.errors import InputError
from samework.domain.formats.bundle import arrival_of
from samework.domain.money import CHARACTERS_PER_TOKEN, UnbookedCost, cost
from samework.domain.plan import AuditRecord, Plan, Route
from samework.domain.spec import Price, Spec, Vllm, endpoint_kind
from samework.domain.spec_io import parse
from samework.providers import provider_of
from samework.store import audits, follow_ups, judgements
from samework.store.database import Database, Tx
from samework.store.follow_ups import FollowUp, Question


@dataclass(frozen=True)
class JudgeEstimate:
    """At most, since some answers may be cached. `address` is None for a model that runs here."""

    judge: str
    address: str | None
    calls: int
    usd: float | None


def find_judges(db: Database, question: Question, *, folder: Path | None) -> dict[str, Model]:
    """Those of the outcomes that it adds. An address from the audit's spec is not used over HTTP, or a bundle's."""
    with db.read() as tx:
        audit, plan = audits.get(tx, question.audit_id), question.settings
    assert isinstance(plan, Plan)
    own = {} if arrival_of(audit) else audit.spec
    found = {}
    for task, name, judge in plan.judged(but=audit.plan):
        spec = Spec.model_construct(
            models=[judge],
            tasks=[],
            endpoints={
                key: parse(endpoint_kind(each), each) for key, each in own.get("endpoints", {}).items() if folder
            },
            prices={key: parse(Price, each) for key, each in own.get("prices", {}).items() if key == judge},
            parameters={key: each for key, each in own.get("parameters", {}).items() if key == judge},
            vllm={key: parse(Vllm, each) for key, each in own.get("vllm", {}).items() if key == judge},
        )
        field = f"by_task.{task.name}.outcomes.{name}.judge"
        try:
            found[judge] = replace(find_models(db, spec, folder=folder)[judge], field=field)
        except InputError as error:
            raise InputError(error.message, field=field) from None
        found[judge].require_chat("be a judge", field=field)
    return found


def estimate_judges(db: Database, question: Question, judges: dict[str, Model]) -> list[JudgeEstimate]:
    plan, found = question.settings, []
    assert isinstance(plan, Plan)
    with db.read() as tx:
        locked = audits.get(tx, question.audit_id).plan
        for judge, model in judges.items():
            calls, tokens = 0, 0.0
            for task in (task for task, _, its in plan.judged(but=locked) if its == judge):
                replies, characters = judgements.size(tx, question.audit_id, task)
                calls += replies
                tokens += replies * JUDGE_PROMPT_TOKENS + characters / CHARACTERS_PER_TOKEN
            usd = cost(model.price, prompt=tokens, completion=calls * JUDGE_REPLY_TOKENS) if model.price else None
            found.append(JudgeEstimate(judge, provider_of(model).address, calls, usd))
    return found


def queue_with_judges(db: Database, question: Question, judges: dict[str, Model], budget: float | None) -> FollowUp:
    """Check the judges, at the cost of a trial call each, and leave the rest to a runner."""
    plan, unbooked = question.settings, UnbookedCost()
    assert isinstance(plan, Plan)
    with db.write() as tx:
        audit = _fit_budget(tx, question.audit_id, list(judges.values()), budget)
    unbooked.budget = audit.budget and max(audit.budget - audit.spent - audit.maybe_spent, 1e-12)
    try:
        routes = check_judges(db, judges, unbooked, draw=plan.first_draw)
    finally:
        with db.write() as tx:
            audits.add_spend(tx, audit.id, spent=unbooked.spent, maybe_spent=unbooked.maybe_spent)
    with db.write() as tx:
        return _queue(tx, replace(question, settings=replace(plan, judges=plan.judges | routes)))


def retry_judges(db: Database, id: str, exploration: int, *, budget: float | str | None = None) -> FollowUp:
    """Go on with an exploratory analysis's judges, and ask again where they gave no answer."""
    with db.write() as tx:
        refuse_calls(audit := audits.get(tx, id, lock=True))
        question = follow_ups.get(tx, id, AnalysisKind.EXPLORATORY, exploration).question
        assert isinstance(question.settings, Plan)
        if not (routes := added_judges(question.settings, audit.plan)):
            raise InputError("This analysis adds no judged outcome, so it has no call to make again.")
        _fit_budget(tx, id, routes, budget)
        return _queue(tx, question)


def stop_judges(db: Database, id: str, exploration: int) -> None:
    """Calls under way are finished and kept."""
    with db.write() as tx:
        audits.lock(tx, [id])
        asked = follow_ups.get(tx, id, AnalysisKind.EXPLORATORY, exploration)
        follow_ups.stop_judging(tx, asked, "It was stopped on request.")


def _fit_budget(tx: Tx, id: str, judges: list[Model] | list[Route], budget: float | str | None) -> AuditRecord:
    audit = audits.get(tx, id, lock=True)
    if budget is not None:
        set_budget(tx, audit, budget, judges)
    spending.fit_budget(tx, id, judges)
    if (audit := audits.get(tx, id)).budget:
        require_prices([judge.name for judge in judges if judge.price is None])
    return audit


def _queue(tx: Tx, question: Question) -> FollowUp:
    plan, audit = question.settings, audits.get(tx, question.audit_id, lock=True)
    assert isinstance(plan, Plan)
    routes = added_judges(plan, audit.plan)
    _fit_budget(tx, audit.id, routes, None)
    if (earlier := follow_ups.same_as(tx, question)) and not earlier.analysis_id:
        return earlier
    keys = judgements.keys_of(plan, but=audit.plan)
    if not judgements.reopen(tx, audit.id, keys) and earlier and not judgements.still_open(tx, audit.id, keys, 1):
        return earlier
    new = follow_ups.add(tx, question)
    follow_ups.hand_on(tx, new, judge_job(routes[0], {follow_ups.PAYLOAD: new.id}))
    return new
