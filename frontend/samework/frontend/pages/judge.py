"""The Judge page: what each judge was asked, and how well it agrees with a researcher's labels."""

from samework.domain.judge_checks import FEWEST_LABELS, SAMPLE
from samework.frontend.components import Page
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose import judges
from samework.frontend.urls import Links


def judge(ctx: PageContext) -> Page:
    report = ctx.report
    if not report.judge_checks:
        return Page("judge.html", {"check": None})
    task = ctx.pick_task([each for each in ctx.plan.tasks if each.judged])
    metric = ctx.filters.pick("metric", "Outcome", {name: ctx.names.metric_labels[name] for name in task.judged})
    check = next(each for each in report.judge_checks if (each.task, each.metric) == (task.name, metric))
    number = report.exploration.number if report.exploration else None
    context = {
        "check": check,
        "outcome": task.outcomes[metric],
        "groups": [(ctx.names.attributes.get(of, "Variant"), level, its) for (of, level), its in check.groups.items()],
        "words": judges,
        "sizes": (FEWEST_LABELS, SAMPLE),
        "to_label": Links(f"/audits/{report.audit.id}").page("label", task=task.name, metric=metric, analysis=number),
    }
    return Page("judge.html", context)
