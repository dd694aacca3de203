"""The progress page: how a running audit stands."""

from samework.domain.enums import Stage
from samework.domain.money import FREE
from samework.frontend.components import Page
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.names import STAGES
from samework.providers import provider_of
from samework.store.stored_report import StoredReport

LATEST_REPLIES = 6


def progress(ctx: PageContext) -> Page:
    report, plan, order = ctx.report, ctx.plan, list(Stage)
    assert isinstance(report, StoredReport), "A link has no such page."
    skipped = {Stage.HISTORIES: not plan.writer, Stage.CHECK: report.audit.stage is not Stage.CHECK}
    skipped[Stage.JUDGE] = not plan.judges
    stages = {stage: label for stage, label in STAGES.items() if not skipped.get(stage)}
    context = {
        "stages": stages,
        "passed": [stage for stage in stages if order.index(stage) < order.index(report.audit.stage)],
        "latest": report.trials.latest(LATEST_REPLIES),
        "loads_models": any(provider_of(route).loads_weights for route in plan.all_routes),
        "saved_endpoints": any(route.saved for route in plan.all_routes),
        "whole_cost": _whole_cost(report),
        "costs_money": any(route.price != FREE for route in plan.all_routes),
    }
    return Page("progress.html", context)


def _whole_cost(report: StoredReport) -> float | None:
    """If the trials to come cost what the paid ones did."""
    audit, done = report.audit, report.progress
    paid = done.done - sum(model.cached for model in done.models)
    used = audit.spent + audit.maybe_spent - report.batches.set_aside
    return used * (1 + (done.total - done.done) / paid) if paid else None
