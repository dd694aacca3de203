"""Judged outcomes of a stored audit: its masks, and the jobs that call its judges."""

from samework.audits.launching.concurrency_groups import concurrency_group
from samework.design.masking import Mask
from samework.domain.calls import Message
from samework.domain.enums import Condition, Stage
from samework.domain.material import Panel
from samework.domain.plan import AuditRecord, Plan, Route
from samework.providers import provider_of
from samework.store import datasets, prompts
from samework.store.cache import cache_of
from samework.store.database import Tx
from samework.store.jobs import NewJob

_MASK_BYTES = 20_000_000


def judge_job(route: Route, follow_up: dict[str, int] | None = None) -> NewJob:
    """`follow_up` is the payload that names one."""
    payload = {"model": route.name, **(follow_up or {})}
    return NewJob(Stage.JUDGE, payload, provider_of(route).queue, concurrency_group(route), any_time=bool(follow_up))


def added_judges(plan: Plan, locked: Plan) -> list[Route]:
    """Those of the outcomes that an exploratory plan adds."""
    return [*{judge: plan.judges[judge] for *_, judge in plan.judged(but=locked)}.values()]


def mask_of(tx: Tx, audit: AuditRecord, task: str) -> Mask:
    """Of the locked plan, since an exploratory one may have fewer attributes."""
    plan, contexts = audit.plan, [each for each in prompts.contexts_of(tx, audit.id) if each.opening]

    def sent(condition: Condition) -> list[Message]:
        hashes = {each.opening or "" for each in contexts if each.condition is condition}
        return [message for hash in hashes for message in prompts.load_opening(tx, hash)[1:]]

    def make() -> Mask:
        panel, its = datasets.load(tx, Panel, plan.panel), plan.task(task)
        personas = [message.content for message in sent(Condition.EXPLICIT)]
        items = datasets.load(tx, its.type.item_set, its.items)
        return Mask(panel, personas, sent(Condition.IMPLICIT), items, plan.language)

    return cache_of(tx).fetch(("mask", audit.id, audit.plan_hash, task, len(contexts)), make, lambda _: _MASK_BYTES)
