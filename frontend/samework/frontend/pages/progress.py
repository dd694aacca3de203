"""Is it healthy?"""

from samework.domain.words import Stage
from samework.frontend.exhibits import Page
from samework.frontend.names import STAGES
from samework.frontend.pages.visit import Visit

LATEST_REPLIES = 6


def progress(visit: Visit) -> Page:
    stages = {stage: label for stage, label in STAGES.items() if stage is not Stage.HISTORIES or visit.plan.writer}
    order = list(Stage)
    passed = [stage for stage in stages if order.index(stage) < order.index(visit.report.audit.stage)]
    routes = [visit.plan.writer, *(route for by_task in visit.plan.routes.values() for route in by_task.values())]
    context = {
        "stages": stages,
        "passed": passed,
        "latest": visit.report.latest(LATEST_REPLIES),
        "runs_locally": any(route and route.endpoint is None for route in routes),
    }
    return Page("running.html", context)
